//! The gold that waves must pay, so that the defence is ready for the enemies that later waves are to bring in.

use super::constraints::WaveConstraints;
use super::fit::Task;
use super::variation::Variation;
use crate::model::Metric;
use crate::player::{Halt, Sample};
use crate::sim::{EnemyKind, Lineup, Squad};

/// One such enemy alone should have this share of its wave's load, which leaves room for an escort.
const LONE_SHARE: f64 = 0.85;
/// So many of the pool's toughest types are looked out for, each with one of the hardest waves in this last share of
/// the level. None is worth more than this growth of the gold a wave, which would run away.
const TOUGHEST_TYPES: usize = 3;
const LATE_SHARE: f64 = 0.35;
const MOST_GROWTH_FOR_VARIETY: f64 = 0.1;

/// What this wave's kills should pay at least.
pub fn least_bounty(task: &Task) -> Result<f64, Halt> {
    let Task { training, constraints, crowd, history, .. } = task;
    let (level, later) = (&training.stage.level, &constraints.waves[task.wave.index + 1..]);
    if level.metric != Metric::Load {
        return Ok(0.0);
    }
    let required = later.iter().flat_map(|wave| wave.required.iter().map(move |&enemy| (wave, enemy)));
    let mut required = required.filter(|&(_, enemy)| !history.has_seen(enemy));
    let first = required.next();
    let mut growth = 0.0_f64;
    for (wave, enemy) in
        first.into_iter().chain(required.max_by(|a, b| toughness(task, *a).total_cmp(&toughness(task, *b))))
    {
        growth = growth.max(growth_for(task, wave, enemy)?);
    }

    let mut late = Vec::from_iter(later.iter().filter(|wave| constraints.through(wave) >= 1.0 - LATE_SHARE));
    late.sort_by(|a, b| b.target.total_cmp(&a.target));
    let is_left =
        |enemy: &&EnemyKind| !history.has_seen(**enemy) && later.iter().all(|own| !own.required.contains(enemy));
    let toughest = constraints.cast.iter().rev().take(if constraints.whole_pool { TOUGHEST_TYPES } else { 0 });
    for (&enemy, wave) in toughest.filter(is_left).zip(late).filter(|(enemy, wave)| wave.allowed.contains(enemy)) {
        growth = growth
            .max(Some(growth_for(task, wave, enemy)?).filter(|&own| own <= MOST_GROWTH_FOR_VARIETY).unwrap_or(0.0));
    }
    Ok((crowd.gold_earned(training.players.len() / 2) * growth - level.wave_bonus).max(0.0))
}

fn toughness(task: &Task, (wave, enemy): (&WaveConstraints, EnemyKind)) -> f64 {
    task.constraints.families[enemy.0].hp / wave.target.max(task.training.stage.level.tolerance())
}

/// The share by which the gold must grow with each wave until that one. A defence is taken to grow with its gold.
fn growth_for(task: &Task, wave: &WaveConstraints, enemy: EnemyKind) -> Result<f64, Halt> {
    let Task { training, constraints, crowd, .. } = task;
    let variation = Variation::new(constraints, wave, None);
    let roads = variation.roads(enemy).iter().take(variation.copies as usize);
    let squads = roads.map(|&road| Squad { enemy, count: 1, road, ..Squad::default() });
    let script = task.script(&Lineup { squads: squads.collect(), hp_scale: variation.hp_scale.0 });
    let loads = (crowd.panel(None).into_iter().step_by(2))
        .map(|player| Ok(crowd.result(training, training.judge, player, &script, None)?.value));
    let load = loads.collect::<Result<Sample, Halt>>()?.median();
    let bearable = (LONE_SHARE * wave.target).max(training.stage.level.tolerance());
    Ok(libm::pow(load / bearable, 1.0 / (wave.index - task.wave.index) as f64) - 1.0)
}
