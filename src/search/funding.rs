//! The gold that waves must pay, so that the defence is ready for an enemy that a later wave must bring in.

use super::fit::Task;
use super::variation::Variation;
use crate::model::Metric;
use crate::player::{Halt, Sample};
use crate::sim::{Lineup, Squad};

/// One such enemy alone should have this share of its wave's load, which leaves room for an escort.
const LONE_SHARE: f64 = 0.85;

/// What this wave's kills should pay at least. A defence is taken to grow with its gold, and by the same share each wave.
pub fn least_bounty(task: &Task) -> Result<f64, Halt> {
    let (Task { training, constraints, crowd, history, .. }, now) = (task, task.wave.index);
    let level = &training.stage.level;
    let later = constraints.waves[now + 1..].iter().filter(|_| level.metric == Metric::Load);
    let mut due = later.flat_map(|wave| wave.required.iter().map(move |&enemy| (wave, enemy)));
    let Some((wave, enemy)) = due.find(|&(_, enemy)| !history.has_seen(enemy)) else { return Ok(0.0) };

    let variation = Variation::new(constraints, wave, None);
    let roads = variation.roads(enemy).iter().take(variation.copies as usize);
    let squads = roads.map(|&road| Squad { enemy, count: 1, road, ..Squad::default() });
    let script = task.script(&Lineup { squads: squads.collect(), hp_scale: variation.hp_scale.0 });
    let panel = crowd.panel(None);
    let loads = panel.iter().map(|&player| Ok(crowd.result(training, training.judge, player, &script, None)?.value));
    let load = loads.collect::<Result<Sample, Halt>>()?.median();
    let growth = libm::pow(load / (LONE_SHARE * wave.target).max(level.tolerance()), 1.0 / (wave.index - now) as f64);
    Ok((crowd.gold_earned(panel[panel.len() / 2]) * (growth - 1.0) - level.wave_bonus).max(0.0))
}
