//! The curve is true of the median player. This asks how many players meet its shape, and what a new enemy does to a
//! player who did not see it coming.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::model::{Level, Metric};
use crate::player::{Builder, Draw, Halt, Judge, Run, Sample, Simulator, Stage};
use crate::search::evaluator::spread_over;
use crate::search::rules::{Role, roles};
use crate::sim::load_near;

/// So many of the reported players are asked.
const ASKED: usize = 31;
/// Two waves are drawn clearly apart if their targets differ by so many of the metric's steps.
const CLEARLY_APART: f64 = 2.0;
/// A player feels the shape if this share of such pairs come in the drawn order.
const IN_ORDER: f64 = 0.8;

#[derive(Clone, Debug, PartialEq)]
pub struct Feel {
    pub players: usize,
    /// The share of them who feel the shape. A flat curve has none.
    pub felt: Option<f64>,
    /// By wave, for a debut: its median figure for players who build only against the enemies that they have met.
    pub unprepared: Vec<Option<f64>>,
}

/// `None` unless the level has waves and a crowd.
pub fn feel(stage: &Stage, cancel: &AtomicBool) -> Result<Option<Feel>, Halt> {
    if !stage.level.player.is_crowd() || !stage.level.has_groups() {
        return Ok(None);
    }
    let mut crowd = Builder::draw(stage, &stage.level.player, Draw::Reported);
    crowd.retain(|player| player.character().is_some());
    let players = Vec::from_iter(spread_over(crowd.len(), ASKED).into_iter().map(|place| &crowd[place]));
    let every_wave = Vec::from_iter(0..stage.level.waves.len());
    let felt = players.par_iter().map(|player| Ok(feels(&stage.level, &figures(stage, player, &every_wave, cancel)?)));
    let felt: Option<Vec<bool>> = felt.collect::<Result<Vec<_>, Halt>>()?.into_iter().collect();

    let roles = roles(stage, &stage.lineups());
    let debuts = Vec::from_iter((0..roles.len()).filter(|&wave| matches!(roles[wave], Role::Debut(_))));
    let surprised = players.par_iter().filter_map(|player| player.unprepared());
    let surprised = surprised.map(|player| figures(stage, &player, &debuts, cancel)).collect::<Result<Vec<_>, _>>()?;
    let mut unprepared = vec![None; roles.len()];
    for (place, &wave) in debuts.iter().enumerate().filter(|_| !surprised.is_empty()) {
        unprepared[wave] = Some(Sample::from_iter(surprised.iter().map(|figures| figures[place])).median());
    }
    let share = |felt: Vec<bool>| felt.iter().filter(|&&feels| feels).count() as f64 / felt.len() as f64;
    Ok(Some(Feel { players: players.len(), felt: felt.filter(|felt| !felt.is_empty()).map(share), unprepared }))
}

/// One player's own, for these waves, which are in order.
fn figures(stage: &Stage, player: &Builder, waves: &[usize], cancel: &AtomicBool) -> Result<Vec<f64>, Halt> {
    let (level, script) = (&stage.level, stage.script());
    let (mut play, mut at) = (Simulator.play(stage, player, &Run::new(stage, player.dice), &script)?, 0);
    // How much harder than drawn the last wave was for it, which makes a good guess at the next.
    let mut ratio = 1.0;
    let figures = waves.iter().map(|&wave| {
        (std::mem::replace(&mut at, wave)..wave)
            .try_for_each(|_| Halt::if_set(cancel).and_then(|()| play.next_wave()))?;
        let target = level.target(wave).max(level.metric.step());
        let figure = match level.metric {
            Metric::Load => load_near(target * ratio, |multiplier| play.holds(multiplier))?,
            Metric::Leaks => play.outcome()?.leaks,
            Metric::Lives => play.outcome()?.lives,
        };
        ratio = (figure / target).clamp(0.25, 4.0);
        Ok(figure)
    });
    figures.collect()
}

/// `None` if no two waves are drawn clearly apart.
fn feels(level: &Level, figures: &[f64]) -> Option<bool> {
    let (targets, apart) = (level.targets(), CLEARLY_APART * level.metric.step() - 1e-9);
    let pairs = (0..targets.len()).flat_map(|easier| (0..targets.len()).map(move |harder| (easier, harder)));
    let pairs = pairs.filter(|&(easier, harder)| targets[harder] - targets[easier] >= apart);
    let in_order = pairs.clone().filter(|&(easier, harder)| figures[harder] > figures[easier]).count();
    Some(pairs.count()).filter(|&count| count > 0).map(|count| in_order as f64 >= IN_ORDER * count as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Wave;

    #[test]
    fn the_shape_is_felt_at_any_height_and_not_when_a_rest_is_the_hardest_wave() {
        let level = |targets: [f64; 4]| Level { waves: targets.map(Wave::new).into(), ..Level::new("level") };
        let drawn = level([0.5, 0.8, 0.55, 0.9]);
        assert_eq!(feels(&drawn, &[1.1, 1.5, 1.0, 2.0]), Some(true));
        assert_eq!(feels(&drawn, &[0.5, 0.8, 0.95, 0.9]), Some(false));
        assert_eq!(feels(&level([0.6, 0.65, 0.6, 0.62]), &[0.6; 4]), None);
    }
}
