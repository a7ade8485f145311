//! Checks the tower table.

use std::collections::HashSet;

use super::{Checker, Section, abilities, troops};
use crate::model::{Bounds, Owner, Tower, TrackStep, limits};

pub fn check(checker: &mut Checker) {
    let towers = &checker.project.towers;
    let (mut ids, mut bases, mut weapons) = (HashSet::new(), Vec::new(), vec![0; towers.len()]);
    for (index, tower) in towers.iter().enumerate() {
        checker.enter(Section::Tower(index));
        checker.id("id", &tower.id.0, &mut ids);
        checker.fields("", tower, Tower::FIELDS);
        checker.fields("", tower, Tower::COUNTS);
        if let Some(troop) = &tower.soldiers {
            troops::check(checker, "soldiers.", troop);
        }
        for (tag, &factor) in &tower.bonus {
            checker.number(format_args!("bonus.{tag}"), factor, Bounds(0.0, 100.0));
            abilities::check_tag(checker, &format!("bonus.{tag}"), tag);
        }
        abilities::check(checker, "", Owner::Tower, &tower.abilities);
        bases.push(tower.upgrades_from.as_ref().and_then(|base| checker.listed_tower("upgrades_from", base)));
        if bases[index].is_some_and(|base| !towers[base].weapon_of.is_empty()) {
            checker.error("upgrades_from", "names a weapon, which is no tower of its own");
        }
        check_weapon(checker, tower, &mut weapons);
        check_tracks(checker, tower);
        warn_of_idle_fields(checker, tower);
    }
    for index in 0..towers.len() {
        if std::iter::successors(bases[index], |&base| bases[base]).take(towers.len()).any(|base| base == index) {
            checker.enter(Section::Tower(index));
            checker.error("upgrades_from", "leads back to this tower, so it could never be built");
        }
    }
    let mut tracked_ids = HashSet::new();
    for tracked in checker.tracked.clone().iter() {
        checker.enter(Section::Tower(tracked.row));
        let (tower, id) = (&tracked.tower, &tracked.tower.id);
        let mut refusals =
            Tower::FIELDS.iter().filter_map(|field| Some((field.key, field.bounds.refuses((field.get)(tower))?)));
        let is_valid = |row: &Tower| Tower::FIELDS.iter().all(|field| field.bounds.refuses((field.get)(row)).is_none());
        if ids.contains(id.as_ref()) || !tracked_ids.insert(id.clone()) {
            return checker.error("tracks", format_args!("make a tower \"{id}\", but that id is already in use"));
        } else if let Some((key, cause)) = refusals.next().filter(|_| is_valid(&towers[tracked.row])) {
            return checker.error("tracks", format_args!("make a tower \"{id}\" whose {key} {cause}"));
        }
    }
}

/// `weapons` counts those of each tower so far.
fn check_weapon(checker: &mut Checker, tower: &Tower, weapons: &mut [usize]) {
    for (index, id) in tower.weapon_of.iter().enumerate() {
        let field = format!("weapon_of[{index}]");
        let Some(row) = checker.listed_tower(&field, id) else { continue };
        weapons[row] += 1;
        if !checker.project.towers[row].weapon_of.is_empty() {
            checker.error(field, format_args!("is \"{id}\", which is a weapon itself"));
        } else if weapons[row] > limits::WEAPONS {
            checker.error(field, format_args!("gives \"{id}\" more than {} further weapons", limits::WEAPONS));
        }
    }
    let of_a_tower = [
        ("upgrades_from", tower.upgrades_from.is_some()),
        ("soldiers", tower.soldiers.is_some()),
        ("tracks", !tower.tracks.is_empty()),
    ];
    for (field, _) in of_a_tower.into_iter().filter(|&(_, is_set)| is_set && !tower.weapon_of.is_empty()) {
        checker.error(field, "is set, but this row is a weapon of other towers; give it to those");
    }
}

fn check_tracks(checker: &mut Checker, tower: &Tower) {
    let mut ids = HashSet::new();
    for (index, track) in tower.tracks.iter().enumerate() {
        checker.id(format_args!("tracks[{index}].id"), &track.id, &mut ids);
        for (place, step) in track.steps.iter().enumerate() {
            let prefix = format!("tracks[{index}].steps[{place}].");
            checker.fields(&prefix, step, TrackStep::FIELDS);
            abilities::check(checker, &prefix, Owner::Tower, &step.abilities);
        }
    }
}

fn warn_of_idle_fields(checker: &mut Checker, tower: &Tower) {
    let pairs = [
        ("slow", tower.slow, "slow_time", tower.slow_time),
        ("dot", tower.dot, "dot_time", tower.dot_time),
        ("chain", tower.chain.into(), "chain_range", tower.chain_range),
        ("collides", f64::from(tower.collides), "projectile_speed", tower.projectile_speed),
        ("ring", f64::from(tower.ring), "projectile_speed", tower.projectile_speed),
    ];
    for (effect, strength, field, extent) in pairs {
        if strength > 0.0 && extent == 0.0 {
            checker.warning(field, format_args!("is 0, so `{effect}` does nothing"));
        }
    }
    if tower.aura && (tower.splash > 0.0 || tower.chain > 0 || tower.pierce > 0 || tower.projectile_speed > 0.0) {
        let cause = "hits everything in range at once, so splash, chain, pierce and shot speed are ignored";
        checker.warning("aura", cause);
    } else if !(tower.homing || tower.shots_collide())
        && tower.projectile_speed > 0.0
        && tower.splash == 0.0
        && tower.pierce == 0
    {
        let has_bodies = checker.project.enemies.iter().any(|enemy| enemy.body_radius > 0.0);
        if !has_bodies {
            checker.warning("homing", "is off and there is no splash, so only an enemy that stands still is hit");
        }
    }
    let aiming = [("leads", tower.leads), ("leads_blindly", tower.leads_blindly), ("scatter", tower.scatter > 0.0)];
    for (field, _) in aiming.into_iter().filter(|&(_, is_set)| is_set && tower.shots_follow_target()) {
        checker.warning(field, "does nothing, since its shots follow their target; turn `homing` off");
    }
    if tower.min_range > tower.range {
        checker.warning("min_range", format_args!("is past the range of {}, so it never fires", tower.range));
    }
}
