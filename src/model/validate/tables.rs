//! Checks all that is not in a level.

use std::collections::HashSet;

use super::{Checker, Section, abilities, families, towers};
use crate::model::{Bounds, Enemy, Frames, Owner, Prey, Project, Swarm, limits};

/// Says whether the project is within the limits, and so cheap enough to check further.
pub fn check_sizes(checker: &mut Checker) -> bool {
    let project = checker.project;
    let enemies = checker.length("enemies", project.enemies.len(), limits::ENEMIES);
    let towers = checker.length("towers", project.towers.len(), limits::TOWERS);
    let statuses = checker.length("statuses", project.statuses.len(), limits::STATUSES);
    let levels = checker.length("levels", project.levels.len(), limits::LEVELS);
    let totals = [
        ("towers", project.tracked_count(), "mixes of their tracks' steps", limits::TRACKED_TOWERS),
        ("abilities", project.abilities().count(), "entries in all", limits::ALL_ABILITIES),
    ];
    let excess = totals.into_iter().find(|&(_, count, _, limit)| count > limit);
    excess.inspect(|(field, _, what, limit)| {
        checker.error(field, format_args!("have more {what} than the limit of {limit}"))
    });
    levels && enemies && towers && statuses && excess.is_none()
}

/// Returns how many bodies each enemy makes, itself and all that it splits into.
pub fn check(checker: &mut Checker) -> Vec<u64> {
    let project = checker.project;
    checker.fields("", project, Project::FIELDS);
    if let Some(frames) = &project.frames {
        checker.fields("frames.", frames, Frames::FIELDS);
        checker.fields("frames.", frames, Frames::COUNTS);
    }
    abilities::check_statuses(checker);
    check_enemies(checker);
    let bodies = families::check(checker);
    towers::check(checker);
    let mut ids = HashSet::new();
    for (index, level) in checker.project.levels.iter().enumerate() {
        checker.enter(Section::Level(index));
        checker.id("id", &level.id.0, &mut ids);
    }
    bodies
}

fn check_enemies(checker: &mut Checker) {
    let project = checker.project;
    let damage_types = project.damage_types();
    let mut ids = HashSet::new();
    let can_be_seen = checker.all_towers().any(|tower| tower.detects)
        || project.troops().any(|troop| troop.detects)
        || project.statuses.iter().any(|status| status.hidden == Some(false) || status.detects == Some(true));
    for (index, enemy) in project.enemies.iter().enumerate() {
        checker.enter(Section::Enemy(index));
        checker.id("id", &enemy.id.0, &mut ids);
        checker.fields("", enemy, Enemy::FIELDS);
        if let Some(swarm) = &enemy.swarm {
            checker.fields("swarm.", swarm, Swarm::FIELDS);
        }
        if enemy.attack_targets != Prey::Soldiers && enemy.is_armed() && enemy.attack_range == 0.0 {
            checker.warning("attack_range", "is 0, so it never reaches a tower; 1 reaches those beside the road");
        }
        checker.fields("", enemy, Enemy::COUNTS);
        for (damage_type, &multiplier) in &enemy.multipliers {
            checker.number(format_args!("multipliers.{damage_type}"), multiplier, Bounds(0.0, 100.0));
            if !damage_types.contains(damage_type) {
                checker.warning(format_args!("multipliers.{damage_type}"), "is a damage type that no tower deals");
            }
        }
        if enemy.heal > 0.0 && enemy.heal_range == 0.0 {
            checker.warning("heal_range", "is 0, so the healing reaches almost nobody");
        }
        for (at, split) in enemy.splits.iter().enumerate() {
            checker.enemy(format_args!("splits[{at}].enemy"), &split.enemy);
        }
        abilities::check(checker, "", Owner::Enemy, &enemy.abilities);
        if enemy.hidden && !can_be_seen {
            checker.warning("hidden", "is on, but nothing detects or reveals, so no tower can target it");
        }
    }
}
