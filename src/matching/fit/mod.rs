//! The search for the fewest changes that explain the runs.
//!
//! It adds the change that gains most, tunes its amount, and keeps it only if it gains clearly with other dice too.
//! An early change may have covered for what was found later, so `doubt` tries each without, and against its rivals.
//! The first way to explain the runs may not be the best, so `restart` looks for others.

mod doubt;
mod restart;

use super::bench::{Bench, Guess, Round};
use super::loss::Aim;
use super::moves::{self, Move, Tier, cost};
use super::race::Gain;
use super::sample::Sample;
use super::trials::{To, Trials, news};
use crate::model::matched::{Amount, Change, Kind, Scope};
use crate::player::Halt;

/// How many times larger and smaller each sweep tries a number.
const FACTORS: [&[f64]; 2] = [&[1.15, 1.6], &[1.07, 1.3, 3.0]];
/// The first sweep's, where there is work to spare.
const FINE_FACTORS: [f64; 3] = [1.15, 1.35, 1.6];
const MOST_CHANGES: usize = 40;
/// The standard errors by which the first change must gain, since the game may not differ at all.
const FIRST_CLARITY: f64 = 3.3;
/// A gain in fewer waves than this may be luck. Where the runs are few, it is half as many.
const LEAST_WAVES: f64 = 3.6;
/// The moves of one sweep that are looked at more closely.
const SHORTLIST: usize = 20;
/// A game that differs in so many ways is likelier to have one more rule of its own than one wrong number.
const FEW_CHANGES: usize = 3;

pub struct Fit<'b, 'a> {
    trials: Trials<'b, 'a>,
    pub best: Guess,
    /// Changes that have been held against their rivals, each with whether any did about as well.
    contested: Vec<(Change, bool)>,
    /// Whether the runs still differed from `best` when that was last weighed, though it has changes.
    is_much_unexplained: bool,
    /// The shortlist of the family tier, once this sweep has needed it.
    of_one_row: Option<Vec<Move>>,
    /// What a first fit found for single rows. The first shortlist of the family tier has these too.
    hints: Vec<Move>,
}

/// How a descent chooses among moves.
#[derive(Clone, Copy, Default)]
struct Course<'c> {
    /// Its first sweep leaves these out.
    barred: &'c [Change],
    /// It goes by gains alone, and not by what is usual in games.
    is_impartial: bool,
}

impl<'b, 'a> Fit<'b, 'a> {
    /// From a first fit's changes, if there has been one, until nothing more is found or the bench has done so much work.
    pub fn search(
        bench: &'b mut Bench<'a>,
        sample: &'b Sample,
        from: Option<&[Change]>,
        until: u64,
    ) -> Result<Self, Halt> {
        // With work to spare, the second fit goes its own way, and the first is only a rival.
        let is_impartial = bench.care > 1 && from.is_some();
        // What singles out a row may have covered for a rule that more runs will show, so it must be found again.
        let is_general =
            |change: &&Change| (change.of == Scope::All && !is_impartial) || change.rule.kind == Kind::Movement;
        let (general, of_rows): (Vec<_>, Vec<_>) =
            from.into_iter().flatten().filter(|change| !change.stands_in).partition(is_general);
        let hints = of_rows.into_iter().filter(|_| !is_impartial).map(|change| vec![change.clone()]).collect();
        let best = bench.guess(general.into_iter().cloned().collect());
        let for_strengths = until.saturating_sub(bench.work) / 7;
        let mut fit = Self {
            trials: Trials::new(bench, sample, until - for_strengths),
            best,
            contested: Vec::new(),
            is_much_unexplained: false,
            of_one_row: None,
            hints,
        };
        if !fit.best.changes.is_empty() {
            fit.tidy()?;
        }
        fit.descend(Course { barred: &[], is_impartial }, true)?;
        fit.try_other_ways(from)?;
        fit.trials.until = fit.trials.bench.work.max(until - for_strengths) + for_strengths;
        fit.prune()?;
        if fit.add_partners()? {
            fit.add(Tier::General, FACTORS[0], Course::default())?;
        }
        for factors in FACTORS {
            if !fit.best.changes.is_empty() && fit.differs()? {
                fit.add(Tier::StandIn, factors, Course::default())?;
            }
        }
        Ok(fit)
    }

    fn weigh(&mut self, round: Round) -> Result<(), Halt> {
        self.trials.weigh(&self.best, round)?;
        self.is_much_unexplained =
            !self.best.changes.is_empty() && self.trials.sample.differs(self.trials.bench, &self.best, round);
        Ok(())
    }

    fn differs(&mut self) -> Result<bool, Halt> {
        let round = self.trials.round(To::Judge);
        self.trials.sample.differs_after_playing(self.trials.bench, &self.best, round)
    }

    /// The likelier tiers come first, and again after anything is found.
    fn descend(&mut self, mut course: Course, is_thorough: bool) -> Result<(), Halt> {
        let mut idle = 0;
        for _ in 0..12 {
            let (before, factors) = (self.best.key(), FACTORS[idle]);
            self.of_one_row = None;
            for tier in [Tier::Movement, Tier::General, Tier::Family] {
                for _ in 0..if tier == Tier::Family { 1 } else { 3 } {
                    if !self.add(tier, factors, course)? {
                        break;
                    }
                }
            }
            let is_worth_tidying = |fit: &Self| fit.best.key() != before && fit.trials.has_work_left();
            if is_worth_tidying(self) {
                self.tidy()?;
            }
            if is_thorough && self.best.key() == before && idle == 0 {
                if !self.add(Tier::Unusual, factors, course)? && !self.swap()? && !self.merge()? {
                    self.add(Tier::Upgrade, factors, course)?;
                }
                if is_worth_tidying(self) {
                    self.tidy()?;
                }
            }
            idle = if self.best.key() == before { idle + 1 } else { 0 };
            if !self.trials.has_work_left() || idle == if is_thorough { FACTORS.len() } else { 1 } {
                break;
            }
            course.barred = &[];
        }
        Ok(())
    }

    /// The most promising moves of a tier.
    fn shortlist(&mut self, tier: Tier, factors: &[f64], barred: &[Change]) -> Result<Vec<Move>, Halt> {
        let amounts = if self.trials.bench.care > 1 && factors == FACTORS[0] { &FINE_FACTORS } else { factors };
        let mut moves =
            moves::all(self.trials.bench, self.trials.sample, amounts, &[&self.best.changes, barred].concat(), tier);
        // A later sweep has nothing new to try but its factors.
        moves.retain(|step| factors == FACTORS[0] || matches!(step[0].rule.amount, Amount::Factor));
        if moves.is_empty() || !self.trials.has_work_left() {
            return Ok(Vec::new());
        }
        let round = self.trials.round(To::Judge);
        self.weigh(round)?;
        self.trials.screen(&self.best, moves, tier.aim(), SHORTLIST, |_| true)
    }

    /// Says whether it has added any.
    fn add(&mut self, tier: Tier, factors: &[f64], course: Course) -> Result<bool, Halt> {
        let (aim, before, barred) = (tier.aim(), self.best.key(), course.barred);
        let mut shortlist = self.shortlist(tier, factors, barred)?;
        if tier == Tier::Family {
            shortlist.append(&mut self.hints);
        }
        let (choosing, judging) = (self.trials.round(To::Choose), self.trials.round(To::Judge));
        let mut failures = 0;
        while self.trials.has_work_left() && failures < 3 && self.best.changes.len() < MOST_CHANGES {
            let mut finalists = self.trials.choose(&self.best, &shortlist, aim, choosing)?;
            // What seems to be wrong with all rows may be wrong with one, and later changes would hide that.
            if tier == Tier::General && !finalists.is_empty() && self.best.changes.len() < FEW_CHANGES {
                if self.of_one_row.is_none() {
                    self.of_one_row = Some(self.shortlist(Tier::Family, factors, barred)?);
                }
                let rivals =
                    self.trials.choose(&self.best, self.of_one_row.as_deref().unwrap_or_default(), aim, choosing)?;
                let bar = finalists[0].1.total() / 2.0;
                finalists.extend(rivals.into_iter().filter(|(_, gain)| gain.total() > bar));
            }
            let Some((guess, change)) = self.likeliest(finalists, course, aim, choosing)? else { break };
            for list in [&mut shortlist, &mut self.hints].into_iter().chain(&mut self.of_one_row) {
                list.retain(|step| (step[0].rule, &step[0].of) != (change.rule, &change.of));
            }
            let gain = self.trials.gain(&self.best, &guess, aim, judging)?;
            let needed = moves::clarity_needed(&change, self.is_much_unexplained)
                .max(if self.best.changes.is_empty() { FIRST_CLARITY } else { 0.0 });
            if gain.weight() <= needed || worth(&self.best, &guess, gain) <= 0.0 {
                failures += 1;
                continue;
            }
            match self.widened(&guess, &change, [choosing, judging])? {
                None if self.may_be_luck(&guess, &change, gain, judging)? => failures += 1,
                wide => {
                    self.best = wide.unwrap_or(guess);
                    self.weigh(judging)?;
                }
            }
        }
        Ok(self.best.key() != before)
    }

    /// The finalist that is worth most once it is tuned, for how seldom its like is true, with its change.
    fn likeliest(
        &mut self,
        finalists: Vec<(Guess, Gain)>,
        course: Course,
        aim: Aim,
        round: Round,
    ) -> Result<Option<(Guess, Change)>, Halt> {
        let mut tuned = Vec::new();
        for (guess, gain) in finalists {
            let step = news(&guess, &self.best);
            let guess = step.iter().try_fold(guess, |guess, change| self.trials.tune(guess, change, aim, round))?;
            let change = step[0].clone();
            let gain = if step.iter().all(|change| guess.changes.contains(change)) {
                gain
            } else {
                self.trials.gain(&self.best, &guess, aim, round)?
            };
            // Where no rule is quite the game's, one that is seldom true may gain more than the nearest.
            let is_foggy = self.trials.sample.differs_after_playing(self.trials.bench, &guess, round)?;
            let doubt = moves::clarity_needed(&change, false)
                * if is_foggy { moves::clarity_needed(&change, true) / 1.2 } else { 1.0 };
            tuned.push((
                worth(&self.best, &guess, gain) / if course.is_impartial { 1.0 } else { doubt },
                guess,
                change,
            ));
        }
        Ok(tuned.into_iter().max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, guess, change)| (guess, change)))
    }

    /// In a game that differs in many ways, what often comes with a change need only be worth its cost. Says
    /// whether it has added any.
    fn add_partners(&mut self) -> Result<bool, Halt> {
        let before = self.best.key();
        if self.best.changes.len() <= FEW_CHANGES {
            return Ok(false);
        }
        let (choosing, round) = (self.trials.round(To::Judge), self.trials.round(To::Settle));
        for pair in moves::half_made_pairs(&self.best.changes) {
            // The first may have been making up for the second.
            let more = self.trials.tune(self.trials.made(&self.best, &pair), &pair[1], Aim::Fights, choosing)?;
            let gain = self.trials.gain(&self.best, &more, Aim::Fights, round)?;
            if worth(&self.best, &more, gain) > 0.0 {
                self.best = more;
            }
        }
        Ok(self.best.key() != before)
    }

    /// A rule of the engine that shows in one row is taken for all, unless that is clearly worse.
    fn widened(
        &mut self,
        guess: &Guess,
        change: &Change,
        [choosing, judging]: [Round; 2],
    ) -> Result<Option<Guess>, Halt> {
        let aim = Aim::of(change);
        let Some(mut wide) = self.trials.best_of(guess, &moves::widened(change), aim, choosing)? else {
            return Ok(None);
        };
        if self.trials.bench.care > 1 {
            wide = self.trials.tune_all(wide, aim, choosing)?;
        }
        let gain = self.trials.gain(guess, &wide, aim, judging)?;
        Ok((gain.reversed().weight() < 1.0).then_some(wide))
    }

    /// Where much is left unexplained, some of all the moves will mend a wave or two by luck. Other dice
    /// do not show that in a fight with little chance in it.
    fn may_be_luck(&mut self, guess: &Guess, change: &Change, gain: Gain, round: Round) -> Result<bool, Halt> {
        let least = if self.trials.bench.care > 1 { LEAST_WAVES / 2.0 } else { LEAST_WAVES };
        // A boss may be in no more waves than that.
        let least = if change.stands_in { least.min(gain.waves_touched() as f64 / 2.0) } else { least };
        // Few rules are usual in games, so it is unlikely that one of them gains much by luck.
        let is_usual = change.of == Scope::All && moves::is_of_the_engine(change.rule);
        let is_narrow = gain.breadth() < least && !(is_usual && gain.is_large());
        Ok(is_narrow && self.trials.sample.differs_after_playing(self.trials.bench, guess, round)?)
    }
}

/// What is left of a gain once the changes that it takes are paid for.
fn worth(base: &Guess, guess: &Guess, gain: Gain) -> f64 {
    gain.total() - cost(&guess.changes) + cost(&base.changes)
}
