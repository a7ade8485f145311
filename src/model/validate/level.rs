//! Checks a level's economy, map and waves.

use std::collections::HashSet;

use super::{Checker, Section, player, settings};
use crate::model::{Bounds, Level, Map, Terrain, Wave, limits};

pub fn check(checker: &mut Checker, index: usize, bodies: &[u64]) {
    let level = &checker.project.levels[index];
    checker.enter(Section::Level(index));
    checker.fields(level, Level::FIELDS);
    checker.number("lives", level.lives, Bounds(1.0, 1e9));
    checker.number("tolerance", level.tolerance(), Bounds::AMOUNT);
    for (at, id) in level.enemy_pool.iter().flatten().enumerate() {
        checker.enemy(format_args!("enemy_pool[{at}]"), id);
    }
    if level.enemy_pool.as_ref().map_or(checker.project.enemies.is_empty(), Vec::is_empty) {
        checker.error("enemy_pool", "has no enemy to make waves from");
    }
    if level.waves.is_empty() {
        checker.error("waves", "is empty; a level needs at least one wave");
    }
    if checker.length("waves", level.waves.len(), limits::WAVES) {
        for (number, wave) in level.waves.iter().enumerate() {
            checker.enter(Section::Wave { level: index, wave: number });
            check_wave(checker, level, wave, bodies);
        }
    }
    checker.enter(Section::Map(index));
    check_map(checker, &level.map);
    checker.enter(Section::Player(index));
    player::check(checker, level);
    checker.enter(Section::Rules(index));
    settings::check_rules(checker, level);
    checker.enter(Section::Search(index));
    settings::check_search(checker, &level.search);
}

fn check_map(checker: &mut Checker, map: &Map) {
    checker.number("width", map.width, Bounds(1.0, limits::MAP_SIDE.into()));
    checker.number("height", map.height, Bounds(1.0, limits::MAP_SIDE.into()));
    if map.paths.is_empty() {
        checker.error("paths", "is empty; enemies need a path to walk");
    }
    checker.length("paths", map.paths.len(), limits::PATHS);
    checker.length("paths[*].points", map.paths.iter().map(|path| path.points.len()).sum(), limits::PATH_POINTS);
    let mut ids = HashSet::new();
    for (index, path) in map.paths.iter().enumerate() {
        checker.id(format_args!("paths[{index}].id"), &path.id.0, &mut ids);
        let field = format!("paths[{index}].points");
        if path.length() < 0.001 {
            checker.error(&field, format_args!("leaves path \"{}\" empty; it needs two different points", path.id));
        }
        for (at, &point) in path.points.iter().enumerate() {
            checker.spot(format_args!("{field}[{at}]"), point);
        }
    }
    if checker.length("slots", map.slots.len(), limits::SLOTS) {
        let mut taken = HashSet::new();
        for (index, &slot) in map.slots.iter().enumerate() {
            checker.spot(format_args!("slots[{index}]"), slot);
            if !map.contains(slot) {
                checker.warning(format_args!("slots[{index}]"), format_args!("is at {slot}, outside the map"));
            } else if !taken.insert(slot.key()) {
                checker.warning(format_args!("slots[{index}]"), format_args!("repeats {slot}, which holds one tower"));
            }
        }
    }
    if checker.length("buildings", map.buildings.len(), limits::BUILDINGS) {
        let slots: HashSet<_> = map.slots.iter().map(|slot| slot.tile()).collect();
        for (index, building) in map.buildings.iter().enumerate() {
            checker.spot(format_args!("buildings[{index}].at"), building.at);
            let side = building.storeys.iter().map(String::len).fold(building.storeys.len(), usize::max);
            if checker.length(format_args!("buildings[{index}].storeys"), side, limits::BUILDING_SIDE)
                && building.tiles().iter().any(|tile| slots.contains(tile))
            {
                checker.warning(format_args!("buildings[{index}]"), "stands on a slot");
            }
        }
    }
    for (row, line) in map.terrain.iter().enumerate() {
        if let Some(symbol) = line.chars().find(|&symbol| Terrain::from_symbol(symbol).is_none()) {
            let known = String::from_iter(Terrain::ALL.map(Terrain::symbol));
            checker.error(format_args!("terrain[{row}]"), format_args!("holds {symbol:?}, which is none of {known}"));
        }
    }
}

fn check_wave(checker: &mut Checker, level: &Level, wave: &Wave, bodies: &[u64]) {
    checker.number("target", wave.target, Bounds::AMOUNT);
    checker.fields(wave, Wave::FIELDS);
    checker.span("size", wave.size, settings::SIZE);
    checker.span("duration", wave.duration, settings::DURATION);
    for (at, id) in wave.ban.iter().enumerate() {
        checker.enemy(format_args!("ban[{at}]"), id);
    }
    let banned: HashSet<_> = wave.ban.iter().collect();
    for (at, id) in wave.require.iter().enumerate() {
        checker.enemy(format_args!("require[{at}]"), id);
        if banned.contains(id) {
            checker.error(format_args!("require[{at}]"), format_args!("asks for \"{id}\", which this wave also bans"));
        }
    }
    if !checker.length("groups", wave.groups.len(), limits::GROUPS) {
        return;
    }

    let (mut total, mut clock, mut last_spawn) = (0_u64, 0.0, 0.0_f64);
    for (at, group) in wave.groups.iter().enumerate() {
        if let Some(spacing) = group.spacing {
            checker.number(format_args!("groups[{at}].spacing"), spacing, Bounds::SECONDS);
        }
        if let Some(start) = group.start {
            checker.number(format_args!("groups[{at}].start"), start, settings::DURATION);
            if group.mix {
                checker.error(
                    format_args!("groups[{at}].start"),
                    "is set, but a woven group starts with the one before it",
                );
            }
        }
        let paths = level.map.paths.iter().map(|path| path.id.as_ref());
        if let Some(path) = group.path.as_ref().filter(|path| !paths.clone().any(|known| known == path.0)) {
            checker.unknown(format_args!("groups[{at}].path"), "path", &path.0, paths);
        }
        if let Some(enemy) = checker.enemy(format_args!("groups[{at}].enemy"), &group.enemy) {
            total = total.saturating_add(bodies[enemy].saturating_mul(group.count.into()));
            let spacing = group.spacing.unwrap_or(checker.project.enemies[enemy].spacing);
            clock = group.start.or((at == 0).then_some(0.0)).map_or(clock, |start| start - spacing);
            clock += spacing * f64::from(group.count);
            last_spawn = last_spawn.max(clock);
        }
    }
    if total > limits::WAVE_BODIES {
        checker.error("groups", format_args!("send {total} enemies, but the limit is {}", limits::WAVE_BODIES));
    } else if last_spawn > limits::WAVE_SECONDS {
        let limit = limits::WAVE_SECONDS;
        checker.error("groups", format_args!("take {last_spawn:.0} s to enter, but the limit is {limit} s"));
    }
}
