//! Measures waves on the reported players, and mends those that are off for them.

use super::changes::Changes;
use super::forms::forms_of;
use crate::model::Metric;
use crate::player::{Halt, Ledger, LevelReport, Verdict, WaveReport};
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::Draft;
use crate::search::rules::review;
use crate::sim::Lineup;

/// The most times that waves which the report calls off are refitted again.
const FURTHER_REFITS: u32 = 3;
/// After the first of those, the reported players have this share of the say in a load.
const REPORTS_SAY: f64 = 0.5;

pub struct Mended {
    pub lineups: Vec<Lineup>,
    pub curve_scale: f64,
    /// A locked wave that no refit could keep as it was. The waves are then those from before.
    pub blocked_by: Option<usize>,
}

/// Waves with their report.
pub(super) struct Mending<'a> {
    training: Training<'a>,
    ledger: &'a Ledger,
    /// The waves as they were, and each locked one's distance from its target then.
    before: &'a [Lineup],
    locks: Vec<(usize, f64)>,
    /// The waves that are not tried again.
    pub left_alone: Vec<usize>,
    /// Whether the designer is waiting to draw on, so that a wave that is only uncertain gets one try.
    pub is_hurried: bool,
    pub lineups: Vec<Lineup>,
    pub report: LevelReport,
    pub reported_fights: u64,
}

impl<'a> Mending<'a> {
    pub fn new(
        training: Training<'a>,
        ledger: &'a Ledger,
        before: &'a [Lineup],
        lineups: Vec<Lineup>,
    ) -> Result<Self, Halt> {
        let Training { stage, progress, .. } = training;
        let locked =
            (0..lineups.len()).filter(|&wave| stage.level.waves[wave].locked && before[..wave] != lineups[..wave]);
        let locked = Vec::from_iter(locked);
        let then =
            locked.last().map(|last| ledger.measure(stage, before, last + 1, &progress.abandoned)).transpose()?;
        let locks = then.iter().flat_map(|then| locked.iter().map(|&wave| (wave, error(then, wave)))).collect();
        let report = ledger.measure(stage, &lineups, usize::MAX, &progress.abandoned)?;
        Ok(Self {
            training,
            ledger,
            before,
            locks,
            left_alone: Vec::new(),
            is_hurried: false,
            lineups,
            reported_fights: report.fights,
            report,
        })
    }

    /// A wave that the training players found off too is no bad luck, and has had its search. Nor has one whose whole
    /// leaks they left in doubt any more to gain.
    pub fn give_up_on_the_misses_of(&mut self, draft: &Draft) {
        let is_load = self.training.stage.level.metric == Metric::Load;
        let costs = draft.results.iter().map(|(cost, _)| cost).enumerate();
        let misses = costs.filter(|(_, cost)| !cost.plays_as_drawn() || (cost.risk > 0.0 && !is_load));
        self.left_alone.extend(misses.map(|(wave, _)| wave));
    }

    pub fn finish(mut self, seed: u32, moved: &[usize]) -> Result<Mended, Halt> {
        // Earlier waves have paid another sum of gold, so they are fitted again to pay what they did.
        for attempt in 0..=FURTHER_REFITS {
            let (Some(lock), before) = (self.moved_lock(&self.report), self.before) else { break };
            self.try_again(seed.wrapping_add(attempt), moved, &before[..lock], 0.0)?;
        }
        self.go_on(seed)?;
        let (level, blocked_by) = (&self.training.stage.level, self.moved_lock(&self.report));
        let lineups = if blocked_by.is_some() { self.before.to_vec() } else { self.lineups };
        Ok(Mended { lineups, curve_scale: level.curve_scale, blocked_by })
    }

    /// Mends the waves that are not on target, of those that may change, while that helps. One that is stopped keeps
    /// what it has.
    pub fn go_on(&mut self, seed: u32) -> Result<(), Halt> {
        let level = &self.training.stage.level;
        let is_polled = self.training.is_a_crowds_load();
        for attempt in 1..=FURTHER_REFITS {
            let is_free = |&wave: &usize| {
                !self.left_alone.contains(&wave) && !level.waves[wave].locked && self.lineups[wave].size() > 0
            };
            let free = (0..level.waves.len()).filter(is_free);
            let is_due = |&wave: &usize| match self.report.waves[wave].verdict {
                Verdict::Uncertain => attempt == 1 || !self.is_hurried,
                verdict => verdict != Verdict::On,
            };
            let due = Vec::from_iter(free.filter(is_due));
            if due.is_empty() || self.training.is_over_budget(level.waves.len() - 1) {
                break;
            }
            let (before, last_lock) = (self.before, self.locks.last().map_or(0, |lock| lock.0));
            // Where other training players have not helped, they differ from the reported ones, and the truth lies between.
            let say = if is_polled && attempt > 1 { REPORTS_SAY } else { 0.0 };
            match self.try_again(seed.wrapping_add(attempt), &due, &before[..last_lock], say) {
                Ok(has_helped) if has_helped || is_polled => {}
                Ok(_) | Err(Halt::Cancelled) => break,
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }

    /// On other training players, and aiming to make up for the share `say` of each moved wave's error in the report.
    /// Says whether that was better.
    fn try_again(&mut self, seed: u32, moved: &[usize], pays_as: &[Lineup], say: f64) -> Result<bool, Halt> {
        let stage = self.training.stage;
        let mut aimed = stage.clone();
        for &wave in moved.iter().filter(|_| say > 0.0) {
            let WaveReport { target, measured, .. } = self.report.waves[wave];
            let most = stage.level.tolerance();
            aimed.level.waves[wave].target +=
                (say * (target - measured)).clamp(-most, most) / stage.level.target_factor();
        }
        let training = Training { stage: &aimed, players: &training_players(stage, Fit::Close, seed), ..self.training };
        // A crowd's other waves are not judged anew by the luck of other players, so they should meet the same gold.
        let is_spared = |&wave: &usize| training.is_crowd() && wave >= pays_as.len() && !moved.contains(&wave);
        let spared = (0..self.lineups.len()).filter(is_spared);
        let left_alone = &Vec::from_iter(spared.chain(self.left_alone.iter().copied()));
        let keeps_its_gold = training.is_a_crowds_load() && say == 0.0;
        let draft = Changes { moved, left_alone, pays_as, keeps_its_gold }.made_to(&self.lineups, training, seed)?;
        self.give_up_on_the_misses_of(&draft);
        self.try_out(draft.lineups)
    }

    /// A wave that is still off, though the training players find it on target, is one on which players differ too
    /// much. So another form takes its place. One that is stopped keeps what it has.
    pub fn replace_the_misses(&mut self) -> Result<(), Halt> {
        let stage = self.training.stage;
        let is_due = |&wave: &usize| self.report.waves[wave].misses() && !self.left_alone.contains(&wave);
        let due = Vec::from_iter((0..self.lineups.len()).filter(is_due));
        if due.is_empty() || !self.training.is_a_crowds_load() || self.training.is_over_budget(self.lineups.len() - 1) {
            return Ok(());
        }
        let forms = match forms_of(self.training, self.ledger, &self.lineups, due.iter().copied(), 1) {
            Err(Halt::Cancelled) => return Ok(()),
            forms => forms?,
        };
        for (wave, form) in due.into_iter().zip(forms).filter_map(|(wave, mut forms)| Some((wave, forms.pop()?))) {
            let mut lineups = self.lineups.clone();
            lineups[wave] = Lineup::of_groups(&stage.arena, &form.groups, form.hp_scale);
            if review(stage, &lineups).breaches.len() <= review(stage, &self.lineups).breaches.len() {
                self.try_out(lineups)?;
            }
        }
        Ok(())
    }

    /// Takes these waves if their report is better, and says whether it is.
    fn try_out(&mut self, lineups: Vec<Lineup>) -> Result<bool, Halt> {
        let Training { stage, progress, .. } = self.training;
        if lineups == self.lineups {
            return Ok(false);
        }
        let report = self.ledger.measure(stage, &lineups, usize::MAX, &progress.abandoned)?;
        self.reported_fights += report.fights;
        let faults = |report: &LevelReport| {
            (self.moved_lock(report).is_some(), report.misses(), report.count(Verdict::Uncertain))
        };
        let is_better = faults(&report) < faults(&self.report);
        if is_better {
            (self.lineups, self.report) = (lineups, report);
        }
        Ok(is_better)
    }

    /// The last locked wave that is off, and clearly further than it was.
    fn moved_lock(&self, report: &LevelReport) -> Option<usize> {
        let slack = self.training.stage.level.tolerance() / 4.0;
        let has_moved =
            |&&(wave, was): &&(usize, f64)| report.waves[wave].misses() && error(report, wave) > was + slack;
        self.locks.iter().rfind(has_moved).map(|lock| lock.0)
    }
}

fn error(report: &LevelReport, wave: usize) -> f64 {
    (report.waves[wave].measured - report.waves[wave].target).abs()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Crowd, Player, Project};
    use crate::player::{Counted, Simulator, Stage};
    use crate::search::Progress;

    #[test]
    fn another_form_takes_the_place_of_a_wave_that_is_off_and_of_no_other() {
        let mut project: Project = serde_json::from_str(include_str!("../../../presets/labyrinth.json")).unwrap();
        let level = &mut project.levels[0];
        level.player = Player::Crowd(Crowd { size: 41, ..Crowd::default() });
        level.waves.truncate(3);
        level.waves[2].target += 0.2;
        let (stage, ledger, progress) = (&Stage::new(&project, 0).unwrap(), &Ledger::default(), &Progress::default());
        let (players, judge, before) =
            (&training_players(stage, Fit::Close, 1), &Counted::new(&Simulator), stage.lineups());
        progress.begin(1);
        let training = Training::new(stage, players, judge, progress);
        let mut mending = Mending::new(training, ledger, &before, before.clone()).unwrap();
        let misses = |mending: &Mending| Vec::from_iter(mending.report.waves.iter().map(WaveReport::misses));
        assert_eq!(misses(&mending), [false, false, true]);
        mending.replace_the_misses().unwrap();
        assert_eq!((misses(&mending), &mending.lineups[..2]), (vec![false; 3], &before[..2]));
    }
}
