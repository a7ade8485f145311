//! Other ways to explain the runs than the first that a search has come to.

use rand::RngExt;

use super::{Course, FACTORS, FINE_FACTORS, Fit};
use crate::matching::bench::Guess;
use crate::matching::loss::Aim;
use crate::matching::moves::{self, Tier};
use crate::matching::trials::{To, news};
use crate::model::matched::Change;
use crate::player::Halt;
use crate::seed::{self, Purpose};

/// While the runs still differ, it stops after so many ways that were no better.
const RESTARTS: usize = 6;
const TRADES_TUNED: usize = 3;

fn is_of_fights(change: &Change) -> bool {
    Aim::of(change) == Aim::Fights
}

impl Fit<'_, '_> {
    /// `earlier` is what a part of the runs has called for. Without that, this is only a first fit, and less is tried.
    pub(super) fn try_other_ways(&mut self, earlier: Option<&[Change]>) -> Result<(), Halt> {
        let is_lost = |old: &Change| {
            is_of_fights(old) && self.best.changes.iter().all(|new| (new.rule, &new.of) != (old.rule, &old.of))
        };
        if let Some(earlier) = earlier.filter(|earlier| earlier.iter().any(is_lost)) {
            self.keep_the_better(|fit| {
                fit.best = fit.trials.bench.guess(earlier.iter().filter(|change| !change.stands_in).cloned().collect());
                fit.tidy()
            })?;
        }
        let (mut failures, mut usual, mut first) = (0, Vec::new(), Vec::new());
        for turn in 0.. {
            let round = self.trials.round(To::Judge);
            self.weigh(round)?;
            let differs = self.trials.sample.differs_at_all(self.trials.bench, &self.best, round);
            let found = self.best.changes.iter().filter(|change| is_of_fights(change)).count();
            // Several changes that explain the runs may still not be the fewest that do.
            let patience = match (earlier.is_some(), differs) {
                (true, true) => RESTARTS,
                (true, false) => usize::from(found > 1),
                (false, true) => found.clamp(1, 2),
                (false, false) => 0,
            };
            if !self.trials.has_work_left() || failures >= patience {
                break;
            }
            let is_better = self.keep_the_better(|fit| match (fit.trials.bench.care > 1, turn) {
                (true, 1) if differs => fit.start_from_a_trade(),
                (true, _) if turn % 2 == 0 || !differs => fit.start_afresh(&mut first),
                _ => fit.start_from_a_usual_rule(&mut usual),
            })?;
            failures += usize::from(!is_better);
        }
        Ok(())
    }

    /// Says whether the other way was better, in which case it is followed to its end.
    fn keep_the_better(&mut self, other_way: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<bool, Halt> {
        let (known, round) = (self.best.clone(), self.trials.round(To::Judge));
        other_way(self)?;
        let other = std::mem::replace(&mut self.best, known);
        self.weigh(round)?;
        let gain = self.trials.gain(&self.best, &other, Aim::Fights, round)?;
        let is_better = self.is_beaten_by(&other, gain);
        if is_better {
            self.best = other;
            self.descend(Course::default(), true)?;
        }
        Ok(is_better)
    }

    fn without_fights(&self) -> Guess {
        self.trials.bench.guess(self.best.changes.iter().filter(|change| !is_of_fights(change)).cloned().collect())
    }

    /// With another first change than any so far. What gains most at first may only be a blend of several true ones.
    fn start_afresh(&mut self, tried: &mut Vec<Change>) -> Result<(), Halt> {
        tried.extend(self.best.changes.iter().find(|change| is_of_fights(change)).cloned());
        self.best = self.without_fights();
        let mut moves = self.shortlist(Tier::General, FACTORS[0], tried)?;
        moves.extend(self.shortlist(Tier::Family, FACTORS[0], tried)?);
        let choosing = self.trials.round(To::Choose);
        if let Some(step) = self.trials.most_telling(&self.best, &moves, choosing)? {
            self.best = self.trials.tune(self.trials.made(&self.best, &step), &step[0], Aim::Fights, choosing)?;
            tried.push(step[0].clone());
            self.descend(Course { barred: tried, is_impartial: true }, false)?;
            self.tidy()?;
        }
        Ok(())
    }

    /// Where one of a tower's numbers makes up for another, neither gains alone.
    fn start_from_a_trade(&mut self) -> Result<(), Halt> {
        let (choosing, judging) = (self.trials.round(To::Choose), self.trials.round(To::Judge));
        let base = self.without_fights();
        self.trials.weigh(&base, judging)?;
        let (trades, mut tuned) = (moves::trades(self.trials.bench, self.trials.sample, &FINE_FACTORS), Vec::new());
        for step in self.trials.screen(&base, trades, Aim::Fights, TRADES_TUNED, |_| true)? {
            let guess = self.trials.tune_all(self.trials.made(&base, &step), Aim::Fights, choosing)?;
            tuned.push(news(&self.trials.tune_all(guess, Aim::Fights, choosing)?, &base));
        }
        if let Some(guess) = self.trials.best_of(&base, &tuned, Aim::Fights, judging)? {
            self.best = guess;
            self.tidy()?;
            self.descend(Course::default(), false)?;
        }
        Ok(())
    }

    /// It forgets a part of what it has found, and takes a usual rule that was passed over, which may have lost only
    /// for upsetting some numbers.
    fn start_from_a_usual_rule(&mut self, tried: &mut Vec<Change>) -> Result<(), Halt> {
        let (known, round) = (self.best.changes.clone(), self.trials.round(To::Judge));
        let rng = &mut seed::rng(round.dice, Purpose::Matching, &[1]);
        let is_forgotten =
            |change: &Change| is_of_fights(change) && rng.random_bool(moves::clarity_needed(change, false) / 8.0);
        let (forgotten, kept): (Vec<_>, Vec<_>) = known.iter().cloned().partition(is_forgotten);
        self.best = self.trials.bench.guess(kept);
        self.trials.weigh(&self.best, round)?;
        let usual =
            moves::all(self.trials.bench, self.trials.sample, &[], &[&known[..], tried].concat(), Tier::General);
        let choosing = self.trials.round(To::Choose);
        if let Some(step) = self.trials.most_telling(&self.best, &usual, choosing)? {
            self.best = self.trials.made(&self.best, &step);
            tried.push(step[0].clone());
        }
        let course = Course { barred: &forgotten, is_impartial: false };
        self.add(Tier::Family, FACTORS[0], course)?;
        self.tidy()?;
        self.descend(course, false)
    }
}
