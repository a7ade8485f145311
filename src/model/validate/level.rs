//! Checks a level's economy and waves.

use std::collections::HashSet;

use super::{Checker, Section, abilities, intent, map, player, settings, troops};
use crate::model::{Bounds, CandidateWave, DelayFrom, Group, Level, Metric, Path, Tower, Wave, limits};

pub fn check(checker: &mut Checker, index: usize, bodies: &[u64]) {
    let level = &checker.project.levels[index];
    checker.enter(Section::Level(index));
    checker.fields("", level, Level::FIELDS);
    checker.number("lives", level.lives, Bounds(1.0, 1e9));
    checker.number("tolerance", level.tolerance(), Bounds::AMOUNT);
    for (at, id) in level.enemy_pool.iter().flatten().enumerate() {
        checker.enemy(format_args!("enemy_pool[{at}]"), id);
    }
    if level.enemy_pool.as_ref().map_or(checker.project.enemies.is_empty(), Vec::is_empty) {
        checker.error("enemy_pool", "has no enemy to make waves from");
    }
    checker.number("early_bonus", level.early_bonus.unwrap_or(0.0), Bounds(0.0, 1e6));
    level.time_limit.inspect(|&limit| checker.number("time_limit", limit, Level::TIME_LIMIT));
    checker.number("rolls", level.rolls, Bounds(1.0, limits::ROLLS.into()));
    check_tower_pool(checker, level);
    troops::check_heroes_and_spells(checker, level);
    if level.waves.is_empty() {
        checker.error("waves", "is empty; a level needs at least one wave");
    }
    if let Some(lost) = level.fatal_curve(&checker.project.enemies) {
        let (lives, lost) = (level.lives, Metric::Lives.format(lost));
        let cause = format!("is {lives}, but the targets add up to {lost} lives lost, so a player on the curve loses");
        checker.warning("lives", cause);
    }
    if checker.length("waves", level.waves.len(), limits::WAVES) {
        let mut extents = Vec::new();
        for (number, wave) in level.waves.iter().enumerate() {
            checker.enter(Section::Wave { level: index, wave: number });
            intent::check_wave(checker, level, number);
            check_open_paths(checker, level, number);
            extents.push(check_wave(checker, level, wave, bodies));
        }
        check_overlap(checker, index, &extents);
    }
    intent::check_level(checker, index);
    checker.enter(Section::Level(index));
    for (at, difficulty) in level.difficulties.iter().enumerate() {
        check_saved_waves(checker, level, &format!("difficulties[{at}].waves"), &difficulty.waves, bodies);
    }
    checker.enter(Section::Map(index));
    let maze = map::check(checker, &level.map);
    checker.enter(Section::Player(index));
    player::check(checker, level, maze);
    checker.enter(Section::Rules(index));
    settings::check_rules(checker, level);
    intent::check_enemy_rules(checker, level);
    checker.enter(Section::Search(index));
    settings::check_search(checker, &level.search);
}

fn check_open_paths(checker: &mut Checker, level: &Level, wave: usize) {
    for (at, group) in level.waves[wave].groups.iter().enumerate().filter(|(_, group)| group.count > 0) {
        let path = level.map.paths.iter().find(|path| group.path.as_ref().is_none_or(|id| *id == path.id));
        if let Some(Path { id, opens_at: Some(first), .. }) = path.filter(|path| !path.is_open_in(wave)) {
            checker.warning(
                format_args!("groups[{at}].path"),
                format_args!("is \"{id}\", which opens only at wave {first}"),
            );
        }
    }
}

fn check_tower_pool(checker: &mut Checker, level: &Level) {
    let Some(pool) = &level.tower_pool else { return };
    if pool.is_empty() {
        checker.warning("tower_pool", "is empty, so nothing can be built");
    }
    let offered: HashSet<_> = pool.iter().collect();
    for (at, id) in pool.iter().enumerate() {
        let row = checker.listed_tower(format_args!("tower_pool[{at}]"), id);
        let base = row.and_then(|row| checker.project.towers[row].upgrades_from.as_ref());
        if let Some(base) = base.filter(|base| !offered.contains(base)) {
            checker.warning(
                format_args!("tower_pool[{at}]"),
                format_args!("upgrades \"{base}\", which is not in the pool"),
            );
        }
    }
}

/// How much a wave sends, and for how long.
#[derive(Default)]
struct Extent {
    bodies: u64,
    /// Seconds into the wave.
    last_spawn: f64,
    /// Tiles a second.
    slowest: f64,
}

/// Holds the waves that would share the field, if nothing killed them, to a limit together.
fn check_overlap(checker: &mut Checker, index: usize, extents: &[Extent]) {
    let level = &checker.project.levels[index];
    let can_be_kept = level.map.has_maze() || level.has_orders();
    let longest =
        if can_be_kept { f64::INFINITY } else { level.map.paths.iter().map(Path::length).fold(0.0, f64::max) };
    let delay = checker.project.towers.iter().map(Tower::longest_delay).fold(1.0, f64::max);
    let mut on_field: Vec<(f64, u64)> = Vec::new();
    let mut start = 0.0;
    for (number, (wave, extent)) in level.waves.iter().zip(extents).enumerate().filter(|_| level.waves_overlap()) {
        start += wave.delay;
        on_field.retain(|&(gone, _)| gone > start);
        let walk = longest / extent.slowest;
        // One that is kept in place stalls. One that only walks goes on for as long as that takes.
        let most = level.time_limit.unwrap_or(if walk.is_finite() { walk } else { 0.0 }.max(Level::STALL_SECONDS));
        on_field.push((start + extent.last_spawn + (delay * walk).min(most), extent.bodies));
        let total: u64 = on_field.iter().map(|own| own.1).sum();
        if total > limits::FIELD_BODIES {
            checker.enter(Section::Wave { level: index, wave: number });
            let limit = limits::FIELD_BODIES;
            return checker
                .error("delay", format_args!("lets {total} enemies share the field, but the limit is {limit}"));
        }
        if level.delay_from == DelayFrom::LastSpawn {
            start += extent.last_spawn;
        }
    }
}

fn check_wave(checker: &mut Checker, level: &Level, wave: &Wave, bodies: &[u64]) -> Extent {
    checker.number("target", wave.target, Bounds::AMOUNT);
    checker.fields("", wave, Wave::FIELDS);
    checker.fields("", wave, Wave::COUNTS);
    checker.span("size", wave.size, settings::SIZE);
    checker.span("duration", wave.duration, settings::DURATION);
    if checker.length("alternatives", wave.alternatives.len(), limits::POOL as usize) {
        check_saved_waves(checker, level, "alternatives", &wave.alternatives, bodies);
    }
    check_groups(checker, level, "groups", &wave.groups, bodies)
}

fn check_saved_waves(checker: &mut Checker, level: &Level, field: &str, waves: &[CandidateWave], bodies: &[u64]) {
    for (at, wave) in waves.iter().enumerate() {
        checker.number(format_args!("{field}[{at}].hp_scale"), wave.hp_scale, Bounds::HP_SCALE);
        check_groups(checker, level, &format!("{field}[{at}].groups"), &wave.groups, bodies);
    }
}

fn check_groups(checker: &mut Checker, level: &Level, field: &str, groups: &[Group], bodies: &[u64]) -> Extent {
    if !checker.length(field, groups.len(), limits::GROUPS) {
        return Extent::default();
    }

    let (mut total, mut clock, mut last_spawn) = (0_u64, 0.0, 0.0_f64);
    let mut slowest = f64::INFINITY;
    for (at, group) in groups.iter().enumerate() {
        if let Some(spacing) = group.spacing {
            checker.number(format_args!("{field}[{at}].spacing"), spacing, Bounds::SECONDS);
        }
        if let Some(scale) = group.hp_scale {
            checker.number(format_args!("{field}[{at}].hp_scale"), scale, Bounds::HP_SCALE);
        }
        if let Some(status) = &group.status {
            abilities::check_given(checker, &format!("{field}[{at}].status"), status, true);
        }
        if let Some(start) = group.start {
            checker.number(format_args!("{field}[{at}].start"), start, settings::DURATION);
            if group.mix {
                checker.error(
                    format_args!("{field}[{at}].start"),
                    "is set, but a woven group starts with the one before it",
                );
            }
        }
        let paths = level.map.paths.iter().map(|path| path.id.as_ref());
        if let Some(path) = group.path.as_ref().filter(|path| !paths.clone().any(|known| known == path.0)) {
            checker.unknown(format_args!("{field}[{at}].path"), "path", &path.0, paths);
        }
        if let Some(enemy) =
            checker.enemy(format_args!("{field}[{at}].enemy"), &group.enemy).filter(|_| group.count > 0)
        {
            slowest = slowest.min(checker.project.enemies[enemy].speed);
            total = total.saturating_add(bodies[enemy].saturating_mul(group.count.into()));
            let spacing = group.spacing.unwrap_or(checker.project.enemies[enemy].spacing);
            clock = group.start.or((at == 0).then_some(0.0)).map_or(clock, |start| start - spacing);
            clock += spacing * f64::from(group.count);
            last_spawn = last_spawn.max(clock);
        }
    }
    if total > limits::WAVE_BODIES {
        checker.error(field, format_args!("send {total} enemies, but the limit is {}", limits::WAVE_BODIES));
    } else if last_spawn > limits::WAVE_SECONDS {
        let limit = limits::WAVE_SECONDS;
        checker.error(field, format_args!("take {last_spawn:.0} s to enter, but the limit is {limit} s"));
    }
    Extent { bodies: total.min(limits::WAVE_BODIES), last_spawn, slowest }
}
