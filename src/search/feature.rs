//! Whether a wave is about its feature: what is left of its load once the feature's groups are taken out.

use crate::player::{Builder, Halt, Judge, Run, Stage};
use crate::sim::{EnemyKind, Lineup, Script, load_near};

/// The most that may be left.
pub const MOST_LEFT: f64 = 0.75;
/// A wave that is to leak has about this load, which is where the search for it starts.
const USUAL_LOAD: f64 = 0.8;

pub fn without(lineup: &Lineup, feature: EnemyKind) -> Lineup {
    let squads = lineup.squads.iter().filter(|squad| squad.enemy != feature).copied().collect();
    Lineup { squads, hp_scale: lineup.hp_scale }
}

/// For one player, whose `run` is at the start of the wave in question.
pub fn share_left(
    stage: &Stage,
    judge: &dyn Judge,
    (player, run): (&Builder, &Run),
    script: &Script,
    feature: EnemyKind,
) -> Result<f64, Halt> {
    let wave = run.world.wave();
    let rest = without(&Lineup { squads: script[wave].squads.clone(), hp_scale: script[wave].hp_scale }, feature);
    if rest.squads.is_empty() {
        return Ok(0.0);
    }
    let load = |script: &Script, near: f64| {
        let mut play = judge.play(stage, player, run, script)?;
        load_near(near, |multiplier| play.holds(multiplier))
    };
    let whole = load(script, USUAL_LOAD)?;
    Ok(if whole > 0.0 { load(&script.with(&stage.arena, wave, &rest), whole * MOST_LEFT)? / whole } else { 1.0 })
}

/// So many of these players, evenly spread over their skills.
pub fn spread_over(players: usize, count: usize) -> Vec<usize> {
    let count = count.min(players);
    (0..count).map(|place| (2 * place + 1) * players / (2 * count)).collect()
}
