//! Adding a level that follows another.

use std::ops::Range;

use super::rows;
use crate::model::{Crowd, Difficulty, Endless, EnemyRule, Level, Player, Project, Wave};

/// Puts it after the level in view, if there is one, and gives where it is.
pub fn add(project: &mut Project, in_view: usize) -> Result<Range<usize>, String> {
    let starter = <Level as rows::Row>::starter();
    let level = match project.levels.get(in_view) {
        Some(model) => following(model, starter),
        None => starter,
    };
    rows::insert(project, project.levels.len().min(in_view + 1), vec![level])
}

/// The model's settings and curve on the starter's map. What was made for the model's own map and waves stays behind.
fn following(model: &Level, Level { id, name, mut map, .. }: Level) -> Level {
    (map.free_placement, map.road_width) = (model.map.free_placement, model.map.road_width);
    let player = match &model.player {
        Player::Crowd(crowd) => Player::Crowd(Crowd { layouts: Vec::new(), ..crowd.clone() }),
        Player::Fixed(_) => Player::Crowd(Crowd::default()),
        corners => corners.clone(),
    };
    let unfilled = |wave: &Wave| Wave {
        delay: wave.delay,
        bonus: wave.bonus,
        bonus_lives: wave.bonus_lives,
        ..Wave::new(wave.target)
    };
    let mut level = Level {
        id,
        name,
        map,
        player,
        curve_scale: 1.0,
        waves: model.waves.iter().map(unfilled).collect(),
        difficulties: model.difficulties.iter().map(|own| Difficulty::new(&own.name, own.clear_rate)).collect(),
        endless: model.endless.clone().map(|own| Endless { falls: None, ..own }),
        variants_basis: 0,
        candidates: Vec::new(),
        judgement: None,
        ..model.clone()
    };
    for EnemyRule { enemy, .. } in &model.rules.enemies {
        level.change_rule(enemy, |rule| (rule.debut, rule.paths) = (None, Vec::new()));
    }
    let base = level.map.paths.first().and_then(|path| path.points.last().copied()).unwrap_or_default();
    level.heroes.iter_mut().for_each(|hero| hero.at = base);
    level
}
