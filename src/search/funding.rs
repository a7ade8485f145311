//! The gold that waves should pay, so that the defence suits the enemies that later waves are to bring in.

use super::constraints::{Constraints, WaveConstraints};
use super::fit::Task;
use super::variation::Variation;
use crate::model::{Metric, Span};
use crate::player::{Halt, Sample, Stage};
use crate::sim::{EnemyKind, Lineup, Squad};

/// One such enemy alone should have at most this share of its wave's load, which leaves room for an escort. All that a
/// wave may send of a boss should have at least the second, or else it cannot carry the wave.
const LONE_SHARE: f64 = 0.85;
const BOSS_SHARE: f64 = 0.7;
/// No wave is asked to pay less than this share of the gold so far.
const LEAST_CEILING: f64 = 0.04;
/// An enemy with a higher cap than this is no boss: it can make up for a strong defence by its numbers.
const BOSS_CAP: u32 = 3;

/// A wave keeps its groups if they pay this share of what later waves need.
const ENOUGH_BOUNTY: f64 = 0.7;
/// These three are for a search that needs gold. At the first, as a lone enemy's load, weak players hold it too.
const SAFE_LOAD: f64 = 0.3;
const ENOUGH_IN_NEED: f64 = 0.9;
/// For a guess that pays e times too little. It outweighs the looks of a wave.
const PULL_TO_GOLD: f64 = 40.0;

pub const ANY_BOUNTY: Span<f64> = Span(0.0, f64::MAX);

pub fn has_enemies_to_fund(stage: &Stage) -> bool {
    stage.level.metric == Metric::Load && Constraints::new(stage).waves.iter().any(|wave| !wave.required.is_empty())
}

/// What this wave's kills should pay.
pub fn wanted_bounty(task: &Task) -> Result<Span<f64>, Halt> {
    let Task { training, constraints, crowd, history, .. } = task;
    let (level, later) = (&training.stage.level, &constraints.waves[task.wave.index + 1..]);
    if level.metric != Metric::Load {
        return Ok(ANY_BOUNTY);
    }
    let mut required = later.iter().flat_map(|wave| wave.required.iter().map(move |&enemy| (wave, enemy)));
    let mut unseen = required.clone().filter(|&(_, enemy)| !history.has_seen(enemy));
    let toughness = |(wave, enemy): &(&WaveConstraints, EnemyKind)| {
        constraints.families[enemy.0].hp / wave.target.max(level.tolerance())
    };
    let (first, toughest) = (unseen.next(), unseen.max_by(|a, b| toughness(a).total_cmp(&toughness(b))));
    let mut growth = 0.0_f64;
    for (wave, enemy) in first.into_iter().chain(toughest) {
        let load = (LONE_SHARE * wave.target).min(if training.needs_gold { SAFE_LOAD } else { f64::MAX });
        growth = growth.max(growth_for(task, wave, (enemy, 1), load)?);
    }

    let cap = |enemy: EnemyKind| constraints.allowances[enemy.0].cap;
    let boss = required.rfind(|&(_, enemy)| cap(enemy) <= BOSS_CAP);
    let ceiling = boss.map(|(wave, enemy)| growth_for(task, wave, (enemy, cap(enemy)), BOSS_SHARE * wave.target));
    let ceiling = ceiling.transpose()?;
    let bounty = |growth: f64| crowd.gold_earned(training.players.len() / 2) * growth - level.wave_bonus;
    let most = ceiling.map_or(f64::MAX, |own| bounty(own.max(growth).max(LEAST_CEILING)).max(1.0));
    Ok(Span(bounty(growth).max(0.0), most))
}

pub fn pays_too_little(task: &Task, lineup: &Lineup) -> bool {
    let enough = if task.training.needs_gold { ENOUGH_IN_NEED } else { ENOUGH_BOUNTY };
    task.bounty(lineup) < enough * task.wanted_bounty.0
}

/// Added to a guess alone: a wave that has been fought must not give up its target for gold.
pub fn pull_to_gold(task: &Task, gold: f64) -> f64 {
    if !task.training.needs_gold {
        return 0.0;
    }
    PULL_TO_GOLD * task.shortfall(gold)
}

/// The share by which the gold must grow with each wave, for so many of this enemy to have the `wanted` load. A defence
/// is taken to grow with its gold.
fn growth_for(task: &Task, wave: &WaveConstraints, (enemy, count): (EnemyKind, u32), wanted: f64) -> Result<f64, Halt> {
    let Task { training, constraints, crowd, .. } = task;
    let variation = Variation::new(constraints, wave, None);
    let roads = variation.roads(enemy).iter().take(variation.copies as usize);
    let squads = roads.map(|&road| Squad { enemy, count: count.div_ceil(variation.copies), road, ..Squad::default() });
    let script = task.script(&Lineup { squads: squads.collect(), hp_scale: variation.hp_scale.0 });
    let loads = (crowd.panel(None).into_iter().step_by(2))
        .map(|player| Ok(crowd.result(training, training.judge, player, &script, None)?.value));
    let load = loads.collect::<Result<Sample, Halt>>()?.median();
    let wanted = wanted.max(training.stage.level.tolerance());
    Ok(libm::pow(load / wanted, 1.0 / (wave.index - task.wave.index) as f64) - 1.0)
}
