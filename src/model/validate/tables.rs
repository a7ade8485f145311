//! Checks the enemy and tower tables.

use std::collections::HashSet;

use super::{Checker, Section, troops};
use crate::model::{Bounds, Enemy, Prey, Swarm, Tower, limits};

/// Says whether the project is within the limits, and so cheap enough to check further.
pub fn check_sizes(checker: &mut Checker) -> bool {
    let project = checker.project;
    let enemies = checker.length("enemies", project.enemies.len(), limits::ENEMIES);
    let towers = checker.length("towers", project.towers.len(), limits::TOWERS);
    checker.length("levels", project.levels.len(), limits::LEVELS) && enemies && towers
}

/// Returns how many bodies each enemy makes, itself and all that it splits into.
pub fn check(checker: &mut Checker) -> Vec<u64> {
    let bodies = check_enemies(checker);
    check_towers(checker);
    let mut ids = HashSet::new();
    for (index, level) in checker.project.levels.iter().enumerate() {
        checker.enter(Section::Level(index));
        checker.id("id", &level.id.0, &mut ids);
    }
    bodies
}

fn check_enemies(checker: &mut Checker) -> Vec<u64> {
    let project = checker.project;
    let damage_types = project.damage_types();
    let mut ids = HashSet::new();
    let mut children = Vec::new();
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
        checker.number("lives", enemy.lives, Bounds(0.0, 100_000.0));
        for (damage_type, &multiplier) in &enemy.multipliers {
            checker.number(format_args!("multipliers.{damage_type}"), multiplier, Bounds(0.0, 100.0));
            if !damage_types.contains(damage_type) {
                checker.warning(format_args!("multipliers.{damage_type}"), "is a damage type that no tower deals");
            }
        }
        if enemy.heal > 0.0 && enemy.heal_range == 0.0 {
            checker.warning("heal_range", "is 0, so the healing reaches almost nobody");
        }
        let splits = enemy.splits.iter().enumerate().filter_map(|(at, split)| {
            Some((checker.enemy(format_args!("splits[{at}].enemy"), &split.enemy)?, u64::from(split.count)))
        });
        children.push(splits.collect::<Vec<_>>());
    }

    let bodies = count_bodies(&children);
    for (index, bodies) in bodies.iter().enumerate() {
        checker.enter(Section::Enemy(index));
        match *bodies {
            None => checker.error("splits", "lead into a cycle, so the splitting would never end"),
            Some(bodies) if bodies > limits::WAVE_BODIES => {
                checker.error("splits", format_args!("make more than {} enemies out of one", limits::WAVE_BODIES));
            }
            Some(_) => {}
        }
    }
    bodies.into_iter().map(|bodies| bodies.unwrap_or(1)).collect()
}

/// `None` for an enemy whose splits reach a cycle.
fn count_bodies(children: &[Vec<(usize, u64)>]) -> Vec<Option<u64>> {
    fn visit(enemy: usize, children: &[Vec<(usize, u64)>], entered: &mut [bool], bodies: &mut [Option<u64>]) {
        if std::mem::replace(&mut entered[enemy], true) {
            return;
        }
        bodies[enemy] = children[enemy].iter().try_fold(1_u64, |sum, &(child, count)| {
            visit(child, children, entered, bodies);
            Some(sum.saturating_add(bodies[child]?.saturating_mul(count)))
        });
    }
    let (mut entered, mut bodies) = (vec![false; children.len()], vec![None; children.len()]);
    (0..children.len()).for_each(|enemy| visit(enemy, children, &mut entered, &mut bodies));
    bodies
}

fn check_towers(checker: &mut Checker) {
    let towers = &checker.project.towers;
    let mut ids = HashSet::new();
    let mut bases = Vec::new();
    for (index, tower) in towers.iter().enumerate() {
        checker.enter(Section::Tower(index));
        checker.id("id", &tower.id.0, &mut ids);
        checker.fields("", tower, Tower::FIELDS);
        checker.number("chain", tower.chain, Bounds(0.0, 100.0));
        checker.number("pierce", tower.pierce, Bounds(0.0, 1_000.0));
        if let Some(troop) = &tower.soldiers {
            troops::check(checker, "soldiers.", troop);
        }
        bases.push(tower.upgrades_from.as_ref().and_then(|base| checker.tower("upgrades_from", base)));
        let pairs = [
            ("slow", tower.slow, "slow_time", tower.slow_time),
            ("dot", tower.dot, "dot_time", tower.dot_time),
            ("chain", tower.chain.into(), "chain_range", tower.chain_range),
        ];
        for (effect, strength, field, extent) in pairs {
            if strength > 0.0 && extent == 0.0 {
                checker.warning(field, format_args!("is 0, so `{effect}` does nothing"));
            }
        }
        if tower.aura && (tower.splash > 0.0 || tower.chain > 0 || tower.pierce > 0 || tower.projectile_speed > 0.0) {
            let cause = "hits everything in range at once, so splash, chain, pierce and shot speed are ignored";
            checker.warning("aura", cause);
        } else if !tower.homing && tower.projectile_speed > 0.0 && tower.splash == 0.0 && tower.pierce == 0 {
            checker.warning("homing", "is off and there is no splash, so only an enemy that stands still is hit");
        }
        if tower.min_range > tower.range {
            checker.warning("min_range", format_args!("is past the range of {}, so it never fires", tower.range));
        }
    }
    for index in 0..towers.len() {
        if std::iter::successors(bases[index], |&base| bases[base]).take(towers.len()).any(|base| base == index) {
            checker.enter(Section::Tower(index));
            checker.error("upgrades_from", "leads back to this tower, so it could never be built");
        }
    }
}
