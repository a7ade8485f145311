//! Changes to a level that has waves already.

use super::Progress;
use super::evolve::{Breeder, Draft, Order};
use super::fit::Likeness;
use super::training::{Training, training_players};
use crate::player::{Builder, Counted, Halt, Judge, Ledger, Simulator, Stage};
use crate::sim::Lineup;

/// The most times that [`mend`] refits what its first refit has left off target.
const FURTHER_REFITS: u32 = 3;

/// The level's waves with those in `moved` fitted to their targets again, and as little else changed as possible.
pub fn refit(stage: &Stage, judge: &dyn Judge, moved: &[usize], progress: &Progress) -> Result<Vec<Lineup>, Halt> {
    progress.begin(1);
    refit_from(&stage.lineups(), stage, judge, moved, stage.level.search.seed, progress)
}

/// A [`refit`] that is measured in the `ledger`, and repeated for the waves that are off while that makes them fewer.
pub fn mend(stage: &Stage, ledger: &Ledger, moved: &[usize], progress: &Progress) -> Result<Vec<Lineup>, Halt> {
    let with_misses = |lineups: Vec<Lineup>| {
        let report = ledger.measure(stage, &lineups, usize::MAX, &progress.abandoned)?;
        let can_change = |wave: usize| !stage.level.waves[wave].locked && !lineups[wave].squads.is_empty();
        let off = Vec::from_iter((0..lineups.len()).filter(|&wave| report.waves[wave].misses() && can_change(wave)));
        Ok::<_, Halt>((lineups, off))
    };
    let (mut best, mut off) = with_misses(refit(stage, &Simulator, moved, progress)?)?;
    for attempt in 1..=FURTHER_REFITS {
        if off.is_empty() {
            break;
        }
        let seed = stage.level.search.seed.wrapping_add(attempt);
        match refit_from(&best, stage, &Simulator, &off, seed, progress).and_then(with_misses) {
            Ok(again) if again.1.len() < off.len() => (best, off) = again,
            Ok(_) | Err(Halt::Cancelled) => break,
            Err(failure) => return Err(failure),
        }
    }
    Ok(best)
}

fn refit_from(
    current: &[Lineup],
    stage: &Stage,
    judge: &dyn Judge,
    moved: &[usize],
    seed: u32,
    progress: &Progress,
) -> Result<Vec<Lineup>, Halt> {
    let (players, judge, mut draft) = (training_players(stage), Counted::new(judge), Draft::default());
    let mut breeder = Breeder::new(Training::new(stage, &players, &judge, progress), seed);
    let first = moved.iter().copied().min().unwrap_or(0);
    let orders = breeder.orders(current, |index| match &current[index] {
        lineup if lineup.squads.is_empty() => Order::Fit(Likeness::Any),
        lineup if moved.contains(&index) => Order::Fit(Likeness::Near(lineup)),
        lineup if index < first => Order::Pass(lineup),
        lineup => Order::Keep(lineup),
    });
    breeder.play(&mut draft, &orders)?;
    breeder.sweep(&mut draft, |lineup| Order::Keep(lineup))?;
    Ok(draft.lineups())
}

/// The level's waves with one of them replaced by a different wave for the same target.
pub fn reroll(
    stage: &Stage,
    judge: &dyn Judge,
    wave: usize,
    seed: u32,
    progress: &Progress,
) -> Result<Vec<Lineup>, Halt> {
    progress.begin(1);
    let (players, judge, current) = (training_players(stage), Counted::new(judge), stage.lineups());
    let mut breeder = Breeder::new(Training::new(stage, &players, &judge, progress), seed);
    let orders = breeder.orders(&current, |index| match &current[index] {
        lineup if index == wave => Order::Fit(Likeness::Unlike(lineup)),
        lineup => Order::Pass(lineup),
    });
    let mut draft = Draft::default();
    (0..=wave.min(current.len() - 1)).try_for_each(|_| breeder.step(&mut draft, &orders))?;
    Ok(completed(draft.lineups(), current))
}

/// `current`, with other waves that pay the same in these places, where such are found. The places are in order.
pub(super) fn replaced(
    training: Training,
    seed: u32,
    current: &[Lineup],
    waves: &[usize],
) -> Result<Vec<Lineup>, Halt> {
    let (mut breeder, mut draft) = (Breeder::new(training, seed), Draft::default());
    let orders = breeder.orders(current, |index| match waves.contains(&index) {
        true => Order::Fit(Likeness::InPool(&current[index..=index])),
        false => Order::Pass(&current[index]),
    });
    (0..waves.last().map_or(0, |last| last + 1)).try_for_each(|_| breeder.step(&mut draft, &orders))?;
    let (found, mut lineups) = (draft.lineups(), current.to_vec());
    for &wave in waves.iter().filter(|&&wave| draft.cost(wave).is_sound()) {
        lineups[wave].clone_from(&found[wave]);
    }
    Ok(lineups)
}

/// The level's waves, each changed until it meets its target before a slow `judge`. Our simulator proposes.
/// If something halts that, the waves that it did not get to stay as they are.
pub fn correct(
    stage: &Stage,
    players: &[Builder],
    judge: &dyn Judge,
    progress: &Progress,
) -> (Vec<Lineup>, Option<Halt>) {
    progress.begin(1);
    let (judge, current) = (Counted::new(judge), stage.lineups());
    let training = Training { is_judge_slow: true, ..Training::new(stage, players, &judge, progress) };
    let (mut breeder, mut draft) = (Breeder::new(training, stage.level.search.seed), Draft::default());
    let played =
        breeder.play(&mut draft, &breeder.orders(&current, |index| Order::Fit(Likeness::From(&current[index]))));
    let halt = played.and_then(|()| breeder.sweep(&mut draft, |lineup| Order::Keep(lineup))).err();
    (completed(draft.lineups(), current), halt)
}

/// `first`, and then the rest of `current`.
pub(super) fn completed(mut first: Vec<Lineup>, current: Vec<Lineup>) -> Vec<Lineup> {
    first.extend(current.into_iter().skip(first.len()));
    first
}
