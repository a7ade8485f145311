//! Changes to a level that has waves already.

use super::changes::Changes;
use super::clear_rate;
use super::locks::{Mended, spare_the_locks};
use super::mending::{Mending, verdicts_to_accept};
use crate::player::{Builder, Counted, Halt, Judge, Ledger, Simulator, Stage, Verdict};
use crate::search::Progress;
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::{Order, Walk};
use crate::search::rules::Constraints;
use crate::sim::Lineup;

/// The level's waves with those in `moved` fitted to their targets again, and as little else changed as possible.
pub fn refit(stage: &Stage, judge: &dyn Judge, moved: &[usize], progress: &Progress) -> Result<Vec<Lineup>, Halt> {
    progress.begin(1);
    let (seed, judge) = (stage.level.search.seed, &Counted::new(judge));
    let players = training_players(stage, Fit::Close, seed);
    let training = Training { share: 1.0, ..Training::new(stage, &players, judge, progress) };
    Changes { moved, ..Changes::default() }.made_to(&stage.lineups(), training, seed).map(|draft| draft.lineups)
}

/// A [`refit`] that also meets the level's clear rate and spares its locked waves. It is measured in the `ledger`, and
/// the waves that are off there are mended.
pub fn mend(stage: &Stage, ledger: &Ledger, moved: &[usize], progress: &Progress) -> Result<Mended, Halt> {
    let (seed, judge, before) = (stage.level.search.seed, &Counted::new(&Simulator), &stage.lineups());
    progress.begin(1);
    let players = training_players(stage, Fit::Close, seed);
    let training = Training { share: 0.4, ..Training::new(stage, &players, judge, progress) };
    if stage.level.wanted_clear_rate().is_none() {
        let mut draft = Changes { moved, ..Changes::default() }.made_to(before, training, seed)?;
        let so_far = draft.lineups.clone();
        draft.retry(training, seed, &Vec::from_iter(so_far.iter().map(Order::Keep)), 1.0)?;
        let will_do = verdicts_to_accept(&draft, stage.level.metric);
        let mending = Mending { training, ledger, will_do, fit: Fit::Close, lineups: draft.lineups };
        return spare_the_locks(mending, before, moved, seed);
    }
    let found = clear_rate::refit_in_two_steps(training, seed, before)?;
    let training = Training { stage: &stage.with_curve_scale(found.factor), ..training };
    // Other waves would change the clear rate.
    let will_do = vec![Verdict::Off; before.len()];
    let mending = Mending { training, ledger, will_do, fit: Fit::Close, lineups: found.draft.lineups };
    spare_the_locks(mending, before, &[], seed)
}

/// Measures waves that were put in the place of those from `before`, and mends each that has a worse verdict than
/// `will_do` for it.
pub fn confirm(
    stage: &Stage,
    ledger: &Ledger,
    before: &[Lineup],
    will_do: Vec<Verdict>,
    progress: &Progress,
) -> Result<Mended, Halt> {
    progress.begin(1);
    let (players, judge) = (training_players(stage, Fit::Provisional, 0), &Counted::new(&Simulator));
    let training = Training { share: 0.4, ..Training::new(stage, &players, judge, progress) };
    let mending = Mending { training, ledger, will_do, fit: Fit::Provisional, lineups: stage.lineups() };
    spare_the_locks(mending, before, &[], stage.level.search.seed)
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
    (walk.draft.completed(current).lineups, halt)
}
