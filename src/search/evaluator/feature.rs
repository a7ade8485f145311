//! Whether a wave is about its feature: what is left of its load once the feature's groups are taken out.

use crate::player::{Builder, Halt, Judge, Run, Sample, Stage};
use crate::sim::{EnemyKind, Lineup, Script, load_near};

/// The most that may be left.
pub const MOST_LEFT: f64 = 0.75;
/// It is checked on so many of the players.
pub const SAMPLE: usize = 15;
/// A wave that is to leak has about this load, which is where the search for it starts.
const USUAL_LOAD: f64 = 0.8;

pub fn without(lineup: &Lineup, feature: EnemyKind) -> Lineup {
    let squads = lineup.squads.iter().filter(|squad| squad.enemy != feature).copied().collect();
    Lineup { squads, hp_scale: lineup.hp_scale }
}

/// A wave's load for one player.
#[derive(Clone, Copy)]
pub struct FeatureLoads {
    whole: f64,
    without_feature: f64,
}

/// As a report would show it: of the median load. A feature carries none of a wave that has no load.
pub fn share_left(players: &[FeatureLoads]) -> f64 {
    let median = |part: fn(&FeatureLoads) -> f64| Sample::from_iter(players.iter().map(part)).median();
    let whole = median(|own| own.whole);
    if whole > 0.0 { median(|own| own.without_feature) / whole } else { 1.0 }
}

/// The same for the median player's own share, if that is more. A small sample can mislead in either.
pub fn cautious_share_left(players: &[FeatureLoads]) -> f64 {
    Sample::from_iter(players.chunks(1).map(share_left)).median().max(share_left(players))
}

/// For one player, whose `run` is at the start of the wave in question.
pub fn loads(
    stage: &Stage,
    judge: &dyn Judge,
    (player, run): (&Builder, &Run),
    script: &Script,
    feature: EnemyKind,
) -> Result<FeatureLoads, Halt> {
    let wave = run.world.wave();
    let rest = without(&Lineup { squads: script[wave].squads.clone(), hp_scale: script[wave].hp_scale }, feature);
    if rest.squads.is_empty() {
        return Ok(FeatureLoads { whole: USUAL_LOAD, without_feature: 0.0 });
    }
    let load = |script: &Script, near: f64| {
        let mut play = judge.play(stage, player, run, script)?;
        load_near(near, |multiplier| play.holds(multiplier))
    };
    let whole = load(script, USUAL_LOAD)?;
    Ok(FeatureLoads { whole, without_feature: load(&script.with(&stage.compiled, wave, &rest), whole * MOST_LEFT)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_carries_nothing_of_a_wave_with_no_load() {
        assert_eq!(share_left(&[FeatureLoads { whole: 0.0, without_feature: 0.0 }]), 1.0);
        assert_eq!(share_left(&[FeatureLoads { whole: 0.8, without_feature: 0.2 }]), 0.25);
    }
}
