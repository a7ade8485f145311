//! Changes to a level that has waves already.

use super::clear_rate;
use crate::player::{Builder, Counted, Halt, Judge, Ledger, LevelReport, Simulator, Stage, Verdict};
use crate::search::Progress;
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::{Draft, Order, Walk};
use crate::search::rules::Constraints;
use crate::sim::Lineup;

/// The most times that waves which the report calls off are refitted again.
const FURTHER_REFITS: u32 = 3;

pub struct Mended {
    pub lineups: Vec<Lineup>,
    pub curve_scale: f64,
    /// A locked wave that no refit could keep as it was. The waves are then those from before.
    pub blocked_by: Option<usize>,
}

/// The level's waves with those in `moved` fitted to their targets again, and as little else changed as possible.
pub fn refit(stage: &Stage, judge: &dyn Judge, moved: &[usize], progress: &Progress) -> Result<Vec<Lineup>, Halt> {
    progress.begin(1);
    let (seed, judge) = (stage.level.search.seed, &Counted::new(judge));
    let players = training_players(stage, Fit::Close, seed);
    let training = Training { share: 1.0, ..Training::new(stage, &players, judge, progress) };
    refit_from(training, seed, &stage.lineups(), (moved, &[]), &[]).map(|draft| draft.lineups)
}

fn refit_from(
    training: Training,
    seed: u32,
    current: &[Lineup],
    (moved, left_alone): (&[usize], &[usize]),
    pays_as: &[Lineup],
) -> Result<Draft, Halt> {
    let passes = Vec::from_iter(pays_as.iter().map(Order::Pass));
    let as_it_was = Draft::of(Training { share: 0.0, ..training }, (seed, 0), &passes, |_| ())?;
    let overpaid = current.iter().zip(pays_as).position(|(now, before)| now != before);
    let first = moved.iter().copied().chain(overpaid).min().unwrap_or(0);
    let orders = current.iter().enumerate().map(|(index, lineup)| match index {
        _ if moved.contains(&index) => Order::Centre(lineup),
        _ if (index < first || left_alone.contains(&index)) && lineup.size() > 0 => Order::Pass(lineup),
        _ => Order::Keep(lineup),
    });
    let mut draft = Draft::of(training, (seed, 0), &Vec::from_iter(orders), |walk| walk.pays_as = as_it_was.earned)?;
    draft.sweep(training, seed)?;
    Ok(draft)
}

/// A [`refit`] that also meets the level's clear rate and spares its locked waves. It is measured in the `ledger`, and
/// repeated for the waves that are off while that makes them fewer.
pub fn mend(stage: &Stage, ledger: &Ledger, moved: &[usize], progress: &Progress) -> Result<Mended, Halt> {
    let (seed, judge, before) = (stage.level.search.seed, &Counted::new(&Simulator), &stage.lineups());
    progress.begin(1);
    let players = training_players(stage, Fit::Close, seed);
    let training = Training { share: 0.4, ..Training::new(stage, &players, judge, progress) };
    if stage.level.wanted_clear_rate().is_none() {
        let mut draft = refit_from(training, seed, before, (moved, &[]), &[])?;
        let so_far = draft.lineups.clone();
        draft.retry(training, seed, &Vec::from_iter(so_far.iter().map(Order::Keep)))?;
        let mut mending = Mending::new(training, ledger, before, draft.lineups.clone())?;
        mending.give_up_on_the_misses_of(&draft);
        return mending.finish(seed, moved);
    }
    let found = clear_rate::refit_in_two_steps(training, seed, before)?;
    let training = Training { stage: &stage.with_curve_scale(found.factor), ..training };
    let mut mending = Mending::new(training, ledger, before, found.draft.lineups.clone())?;
    // Other waves would change the clear rate.
    mending.left_alone = (0..before.len()).collect();
    mending.finish(seed, &[])
}

/// Measures waves that were put in the place of those from `before`, and mends those of the `free` that are off.
pub fn confirm(
    stage: &Stage,
    ledger: &Ledger,
    before: &[Lineup],
    free: &[usize],
    progress: &Progress,
) -> Result<Mended, Halt> {
    progress.begin(1);
    let (players, judge) = (training_players(stage, Fit::Close, 0), &Counted::new(&Simulator));
    let training = Training { share: 0.4, ..Training::new(stage, &players, judge, progress) };
    let mut mending = Mending::new(training, ledger, before, stage.lineups())?;
    mending.left_alone = (0..before.len()).filter(|wave| !free.contains(wave)).collect();
    mending.finish(stage.level.search.seed, &[])
}

/// Waves with their report.
pub(super) struct Mending<'a> {
    training: Training<'a>,
    ledger: &'a Ledger,
    /// The waves as they were, and each locked one's distance from its target then.
    before: &'a [Lineup],
    locks: Vec<(usize, f64)>,
    /// The waves that are not tried again.
    left_alone: Vec<usize>,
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
            lineups,
            reported_fights: report.fights,
            report,
        })
    }

    /// A wave that the training players found off too, or unsure, is no bad luck, and has had its search.
    pub fn give_up_on_the_misses_of(&mut self, draft: &Draft) {
        self.left_alone.extend(
            (0..draft.results.len())
                .filter(|&wave| !draft.results[wave].0.plays_as_drawn() || draft.results[wave].0.risk > 0.0),
        );
    }

    fn finish(mut self, seed: u32, moved: &[usize]) -> Result<Mended, Halt> {
        // Earlier waves have paid another sum of gold, so they are fitted again to pay what they did.
        for attempt in 0..=FURTHER_REFITS {
            let (Some(lock), before) = (self.moved_lock(&self.report), self.before) else { break };
            self.try_again(seed.wrapping_add(attempt), moved, &before[..lock])?;
        }
        self.go_on(seed)?;
        let (level, blocked_by) = (&self.training.stage.level, self.moved_lock(&self.report));
        let lineups = if blocked_by.is_some() { self.before.to_vec() } else { self.lineups };
        Ok(Mended { lineups, curve_scale: level.curve_scale, blocked_by })
    }

    /// Refits the waves that are not on target, of those that may change, while that helps. One that is stopped keeps
    /// what it has.
    pub fn go_on(&mut self, seed: u32) -> Result<(), Halt> {
        let waves = &self.training.stage.level.waves;
        for attempt in 1..=FURTHER_REFITS {
            let is_due =
                |&wave: &usize| self.report.waves[wave].verdict != Verdict::On && self.lineups[wave].size() > 0;
            let due = Vec::from_iter(
                (0..waves.len()).filter(|&wave| !self.left_alone.contains(&wave) && !waves[wave].locked).filter(is_due),
            );
            if due.is_empty() || self.training.is_over_budget(waves.len() - 1) {
                break;
            }
            let (before, last_lock) = (self.before, self.locks.last().map_or(0, |lock| lock.0));
            match self.try_again(seed.wrapping_add(attempt), &due, &before[..last_lock]) {
                Ok(true) => {}
                Ok(false) | Err(Halt::Cancelled) => break,
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }

    /// On other training players. Says whether that was better.
    fn try_again(&mut self, seed: u32, moved: &[usize], pays_as: &[Lineup]) -> Result<bool, Halt> {
        let Training { stage, progress, .. } = self.training;
        let players = &training_players(stage, Fit::Close, seed);
        let draft =
            refit_from(Training { players, ..self.training }, seed, &self.lineups, (moved, &self.left_alone), pays_as)?;
        self.give_up_on_the_misses_of(&draft);
        let lineups = draft.lineups;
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

/// The level's waves, each changed until it meets its target before the designer's game. If something halts that, the
/// waves that it did not get to stay as they are.
pub fn correct(
    stage: &Stage,
    players: &[Builder],
    game: &dyn Judge,
    progress: &Progress,
) -> (Vec<Lineup>, Option<Halt>) {
    progress.begin(1);
    let (judge, current, constraints) = (Counted::new(game), stage.lineups(), Constraints::new(stage));
    let training = Training { is_in_game: true, share: 0.8, ..Training::new(stage, players, &judge, progress) };
    let mut walk = Walk::new(training, &constraints, stage.level.search.seed, 0);
    let ended = walk.finish(&Vec::from_iter(current.iter().map(Order::Centre)));
    let halt = ended.and_then(|()| walk.draft.sweep(training, stage.level.search.seed)).err();
    (completed(walk.draft.lineups, current), halt)
}

/// `first`, and then the rest of `current`.
pub(super) fn completed(mut first: Vec<Lineup>, current: Vec<Lineup>) -> Vec<Lineup> {
    first.extend(current.into_iter().skip(first.len()));
    first
}
