//! Other waves that could take one wave's place.

use crate::model::CandidateWave;
use crate::player::{Counted, Halt, Judge, Ledger, Simulator, Stage, WaveReport};
use crate::search::Progress;
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::{Order, Walk};
use crate::search::rules::Constraints;
use crate::sim::Lineup;

/// Up to `count`, for each of these waves, which are in order. Each is within the tolerance for the reported players,
/// after the `current` earlier waves. Locked waves, kept groups and empty waves have none.
pub(super) fn forms_of(
    training: Training,
    ledger: &Ledger,
    current: &[Lineup],
    waves: impl Iterator<Item = usize>,
    count: usize,
) -> Result<Vec<Vec<CandidateWave>>, Halt> {
    let stage = training.stage;
    let (constraints, orders) = (Constraints::new(stage), Vec::from_iter(current.iter().map(Order::Pass)));
    let mut walk = Walk::new(training, &constraints, stage.level.search.seed, 0);
    let forms = waves.map(|wave| {
        (walk.draft.lineups.len()..wave).try_for_each(|_| walk.step(&orders))?;
        let (mut found, is_free) = (Vec::new(), !stage.level.waves[wave].locked && current[wave].size() > 0);
        walk.place(&orders).other_forms(&current[wave], if is_free { count } else { 0 }, |lineup| {
            let (WaveReport { measured, .. }, fights) =
                measure_in_place(stage, ledger, current, (wave, lineup.clone()), training.progress)?;
            training.judge.add(fights);
            let is_on = stage.level.tolerates(measured, stage.level.target(wave));
            found.extend(is_on.then(|| lineup.saved(&stage.compiled, measured)));
            Ok(is_on)
        })?;
        Ok(found)
    });
    forms.collect()
}

/// This wave's report with another in its place, and about how many fights that took.
pub(super) fn measure_in_place(
    stage: &Stage,
    ledger: &Ledger,
    current: &[Lineup],
    (wave, lineup): (usize, Lineup),
    progress: &Progress,
) -> Result<(WaveReport, u64), Halt> {
    let mut lineups = current.to_vec();
    lineups[wave] = lineup;
    let report = ledger.measure(stage, &lineups, wave + 1, &progress.abandoned)?;
    Ok((report.waves[wave].clone(), report.fights / report.waves.len() as u64))
}

/// Up to `count` other forms of one wave that are on its target.
pub fn other_forms(
    stage: &Stage,
    ledger: &Ledger,
    wave: usize,
    count: usize,
    progress: &Progress,
) -> Result<Vec<CandidateWave>, Halt> {
    progress.begin(1);
    let (players, judge) = (training_players(stage, Fit::Close, stage.level.search.seed), Counted::new(&Simulator));
    let training = Training { share: 0.5, ..Training::new(stage, &players, &judge, progress) };
    Ok(forms_of(training, ledger, &stage.lineups(), [wave].into_iter(), count)?.concat())
}

/// The level's waves with one of them replaced by a different wave for the same target, if there is one.
pub fn reroll(
    stage: &Stage,
    judge: &dyn Judge,
    wave: usize,
    seed: u32,
    progress: &Progress,
) -> Result<Vec<Lineup>, Halt> {
    progress.begin(1);
    let (players, judge, mut current) =
        (training_players(stage, Fit::Close, seed), Counted::new(judge), stage.lineups());
    let (constraints, given) = (Constraints::new(stage), current.clone());
    let mut orders = Vec::from_iter(given.iter().map(Order::Pass));
    let training = Training { share: 1.0, ..Training::new(stage, &players, &judge, progress) };
    let (mut walk, wave) = (Walk::new(training, &constraints, seed, 0), wave.min(given.len() - 1));
    (0..wave).try_for_each(|_| walk.step(&orders))?;
    if given[wave].size() == 0 || stage.level.waves[wave].keep_groups {
        orders[wave] = Order::Centre(&given[wave]);
        return walk.step(&orders).map(|()| walk.draft.completed(current).lineups);
    }
    if let Some(other) = walk.place(&orders).other_forms(&given[wave], 1, |_| Ok(true))?.pop() {
        current[wave] = other;
    }
    Ok(current)
}
