//! A locked wave is to play as it did, though the waves before it may pay other gold.

use super::changes::Changes;
use super::mending::Mending;
use crate::player::{Halt, Ledger, Verdict};
use crate::search::evaluator::{Fit, Training, training_players};
use crate::sim::Lineup;

/// How often the waves before a lock are fitted again to pay what they did.
const TRIES: u32 = 4;

pub struct Mended {
    pub lineups: Vec<Lineup>,
    pub curve_scale: f64,
    /// A locked wave that no refit could keep as it was. The waves are then those from before.
    pub blocked_by: Option<usize>,
}

/// Finishes the `mending` of waves that took the place of those from `before`, after the `moved` ones got new targets.
pub(super) fn spare_the_locks(
    mut mending: Mending,
    before: &[Lineup],
    moved: &[usize],
    seed: u32,
) -> Result<Mended, Halt> {
    let Mending { training, ledger, .. } = mending;
    let moved_lock = |lineups: &[Lineup]| last_moved_lock(training, ledger, before, lineups);
    let (mut blocked_by, curve_scale) = (moved_lock(&mending.lineups)?, training.stage.level.curve_scale);
    for seed in (0..TRIES).map(|attempt| seed.wrapping_add(attempt)) {
        let Some(lock) = blocked_by else { break };
        let training = Training { players: &training_players(training.stage, Fit::Close, seed), ..training };
        let later = (lock..before.len()).filter(|wave| !moved.contains(wave));
        let given_up = (0..lock).filter(|&wave| mending.will_do[wave] == Verdict::Off);
        let left_alone = &Vec::from_iter(given_up.chain(later));
        let changes =
            Changes { moved, left_alone, pays_as: &before[..lock], keeps_its_gold: training.is_a_crowds_load() };
        let repaid = changes.made_to(&mending.lineups, training, seed)?.lineups;
        if moved_lock(&repaid)?.is_none() {
            (mending.lineups, blocked_by) = (repaid, None);
        }
    }
    if blocked_by.is_some() {
        return Ok(Mended { lineups: before.to_vec(), curve_scale, blocked_by });
    }
    let (unmended, mended) = (mending.lineups.clone(), mending.finish(seed)?);
    Ok(Mended { lineups: if moved_lock(&mended)?.is_none() { mended } else { unmended }, curve_scale, blocked_by })
}

/// The last locked wave that is off `now`, and clearly further than it was `before`.
fn last_moved_lock(
    training: Training,
    ledger: &Ledger,
    before: &[Lineup],
    now: &[Lineup],
) -> Result<Option<usize>, Halt> {
    let Training { stage, progress, .. } = training;
    let mut locks = (0..now.len()).filter(|&wave| stage.level.waves[wave].locked && before[..wave] != now[..wave]);
    let Some(last) = locks.clone().next_back() else { return Ok(None) };
    let measured = |lineups| ledger.measure(stage, lineups, last + 1, &progress.abandoned).map(|report| report.waves);
    let (before, now) = (measured(before)?, measured(now)?);
    Ok(locks.rfind(|&wave| {
        let [was, is] = [&before[wave], &now[wave]].map(|report| (report.measured - report.target).abs());
        now[wave].misses() && is > was + stage.level.tolerance() / 4.0
    }))
}
