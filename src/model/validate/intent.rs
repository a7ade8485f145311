//! Checks that what a level says of its waves and enemies names real things, and does not contradict itself.

use std::collections::HashSet;

use super::{Checker, Section};
use crate::model::{Bounds, Level, Player, limits};

const CURVE_SCALE: Bounds = Bounds(1e-3, 1e3);

pub fn check_wave(checker: &mut Checker, level: &Level, index: usize) {
    let wave = &level.waves[index];
    for (field, ids) in [("ban", &wave.ban), ("only", &wave.only)] {
        for (at, id) in ids.iter().enumerate() {
            checker.enemy(format_args!("{field}[{at}]"), id);
        }
    }
    let (banned, only): (HashSet<_>, HashSet<_>) = (wave.ban.iter().collect(), wave.only.iter().collect());
    let listed = [("require", &wave.require), ("escort", &wave.escort)]
        .into_iter()
        .flat_map(|(field, ids)| ids.iter().enumerate().map(move |(at, id)| (format!("{field}[{at}]"), id)));
    for (field, id) in listed.chain(wave.feature.iter().map(|id| ("feature".to_owned(), id))) {
        checker.enemy(&field, id);
        let debut = level.rule_for(id).and_then(|rule| rule.debut);
        if banned.contains(id) {
            checker.error(field, format_args!("asks for \"{id}\", which this wave also bans"));
        } else if !only.is_empty() && !only.contains(id) {
            checker.error(field, format_args!("asks for \"{id}\", which is not in this wave's `only`"));
        } else if let Some(debut) = debut.filter(|&debut| debut as usize > index + 1) {
            checker.error(field, format_args!("asks for \"{id}\", whose debut is not until wave {debut}"));
        }
    }
    for id in level.debuts(index) {
        if banned.contains(id) {
            checker.error("ban", format_args!("has \"{id}\", whose debut this wave is"));
        } else if !only.is_empty() && !only.contains(id) {
            checker.error("only", format_args!("lacks \"{id}\", whose debut this wave is"));
        }
    }
    if !wave.escort.is_empty() && level.features(index).next().is_none() {
        checker.warning("escort", "has no feature to go with, so it is only required");
    }
    if wave.keep_groups && wave.groups.is_empty() {
        checker.warning("keep_groups", "is set, but the wave has no groups, so the search chooses them");
    }
}

pub fn check_enemy_rules(checker: &mut Checker, level: &Level) {
    let named: HashSet<_> = (0..level.waves.len().min(limits::WAVES)).flat_map(|wave| level.named_in(wave)).collect();
    for (at, rule) in level.rules.enemies.iter().enumerate() {
        let (debut, waves) = (rule.debut.unwrap_or(1), level.waves.len());
        checker.number(format_args!("enemies[{at}].debut"), debut, Bounds(1.0, 1e9));
        if rule.debut.is_some() && debut as usize > waves {
            let cause = format_args!("is {debut}, but the level has {waves} waves, so it never appears");
            checker.warning(format_args!("enemies[{at}].debut"), cause);
        } else if rule.only_where_named && !named.contains(&rule.enemy) {
            let cause = format_args!("is set, but no wave names \"{}\", so it never appears", rule.enemy);
            checker.warning(format_args!("enemies[{at}].only_where_named"), cause);
        }
        if let Some(first) = rule.first_wave.filter(|&first| rule.debut.is_some() && first > debut) {
            let cause = format_args!("is {debut}, before its first_wave of {first}; keep one of the two");
            checker.error(format_args!("enemies[{at}].debut"), cause);
        }
        let names = level.difficulties.iter().map(|difficulty| difficulty.name.as_str());
        for (place, name) in
            rule.difficulties.iter().enumerate().filter(|(_, name)| !names.clone().any(|known| known == *name))
        {
            checker.warning(
                format_args!("enemies[{at}].difficulties[{place}]"),
                format_args!("is \"{name}\", which the level does not have"),
            );
        }
        let known = level.map.paths.iter().map(|path| path.id.as_ref());
        for (place, path) in rule.paths.iter().enumerate().filter(|own| !known.clone().any(|id| id == own.1.0)) {
            checker.unknown(format_args!("enemies[{at}].paths[{place}]"), "path", &path.0, known.clone());
        }
    }
}

/// The clear rate, and the variants' settings.
pub fn check_level(checker: &mut Checker, index: usize) {
    let level = &checker.project.levels[index];
    checker.enter(Section::Level(index));
    level.clear_rate.into_iter().for_each(|rate| check_clear_rate(checker, level, "clear_rate", rate));
    checker.number("curve_scale", level.curve_scale, CURVE_SCALE);
    checker.number("pool_size", level.pool_size, Bounds(1.0, limits::POOL.into()));
    if let Some(endless) = &level.endless {
        checker.number("endless.repeat", endless.repeat, Bounds(1.0, limits::WAVES as f64));
        checker.number("endless.hp_growth", endless.hp_growth, Bounds::SHARE);
    }
    let mut names = HashSet::new();
    checker.length("difficulties", level.difficulties.len(), limits::DIFFICULTIES);
    for (at, difficulty) in level.difficulties.iter().enumerate().take(limits::DIFFICULTIES) {
        checker.id(format_args!("difficulties[{at}].name"), &difficulty.name, &mut names);
        check_clear_rate(checker, level, &format!("difficulties[{at}].clear_rate"), difficulty.clear_rate);
        checker.number(format_args!("difficulties[{at}].curve_scale"), difficulty.curve_scale, CURVE_SCALE);
        let id = format!("{}-{}", level.id, difficulty.name);
        if checker.project.levels.iter().any(|other| other.id.0 == id) {
            let cause = format_args!("would be exported as \"{id}\", which is another level's id");
            checker.error(format_args!("difficulties[{at}].name"), cause);
        }
    }
    if let Some((wave, cause)) = level.impossible_target() {
        checker.enter(Section::Wave { level: index, wave });
        checker.warning("target", cause);
    }
}

fn check_clear_rate(checker: &mut Checker, level: &Level, field: &str, rate: f64) {
    if rate > 1.0 && rate <= 100.0 {
        checker.error(field, format_args!("is {rate}, but it is a share; for {rate}%, write {}", rate / 100.0));
    } else {
        checker.number(field, rate, Bounds::SHARE);
    }
    if !matches!(level.player, Player::Crowd(_)) {
        checker.warning(field, "needs a crowd as the level's player, and has no effect without one");
    }
}
