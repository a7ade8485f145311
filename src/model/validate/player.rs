//! Checks a level's player.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use super::Checker;
use crate::model::{Action, Bounds, Build, BuildTime, Call, Level, Player, TowerId, limits};

pub fn check(checker: &mut Checker, level: &Level) {
    match &level.player {
        Player::Corners { order } => {
            if order.is_empty() {
                checker.error("order", "is empty; the player needs at least one tower to buy");
            }
            checker.length("order", order.len(), limits::BUILDS);
            for (at, id) in order.iter().enumerate() {
                checker.tower(format_args!("order[{at}]"), id);
                check_is_offered(checker, level, format_args!("order[{at}]"), id);
            }
        }
        Player::Fixed { builds, calls } => {
            check_builds(checker, level, "builds", builds);
            check_calls(checker, level, "calls", calls);
        }
        Player::Crowd(crowd) => {
            checker.number("size", crowd.size, Bounds(3.0, limits::CROWD.into()));
            checker.number("skill", crowd.skill, Bounds::SHARE);
            checker.number("spread", crowd.spread, Bounds::SHARE);
            if checker.project.towers.is_empty() {
                checker.error("kind", "is a crowd, but the project has no tower for it to build");
            }
            if checker.length("layouts", crowd.layouts.len(), limits::CROWD as usize) {
                for (at, layout) in crowd.layouts.iter().enumerate() {
                    check_builds(checker, level, &format!("layouts[{at}].builds"), &layout.builds);
                    check_calls(checker, level, &format!("layouts[{at}].calls"), &layout.calls);
                }
            }
        }
    }
    if level.map.slots.is_empty() && !matches!(level.player, Player::Fixed { .. }) {
        checker.warning("kind", "builds on slots, but the map has none");
    }
}

fn check_is_offered(checker: &mut Checker, level: &Level, field: impl Display, id: &TowerId) -> bool {
    let is_offered = level.tower_pool.as_ref().is_none_or(|pool| pool.contains(id));
    if !is_offered {
        checker.warning(field, format_args!("is \"{id}\", which is not in the level's tower pool, so it is skipped"));
    }
    is_offered
}

fn check_calls(checker: &mut Checker, level: &Level, list: &str, calls: &[Call]) {
    if !checker.length(list, calls.len(), limits::WAVES) {
        return;
    }
    if !calls.is_empty() && level.early_bonus.is_none() {
        checker.warning(list, "are skipped, since the level has no early_bonus and so lets no wave be called");
    }
    let mut called = HashSet::new();
    for (index, call) in calls.iter().enumerate() {
        checker.number(format_args!("{list}[{index}].wave"), call.wave, Bounds(2.0, u32::MAX.into()));
        checker.number(format_args!("{list}[{index}].early"), call.early, Bounds::SECONDS);
        if !called.insert(call.wave) {
            checker
                .error(format_args!("{list}[{index}].wave"), format_args!("is {}, which is already called", call.wave));
        }
    }
}

/// Builds happen in order, so what stands where is known without playing.
fn check_builds(checker: &mut Checker, level: &Level, list: &str, builds: &[Build]) {
    if !checker.length(list, builds.len(), limits::BUILDS) {
        return;
    }
    let towers = &checker.project.towers;
    let slots: HashSet<_> = level.map.slots.iter().map(|slot| slot.key()).collect();
    let (mut standing, mut skipped) = (HashMap::new(), HashSet::new());
    for (index, build) in builds.iter().enumerate() {
        let Build { tower: id, at, .. } = build;
        let field = |name: &str| format!("{list}[{index}].{name}");
        checker.number(field("wave"), build.wave, Bounds(1.0, u32::MAX.into()));
        checker.number(field("time"), build.time, Bounds(0.0, 2.0 * limits::WAVE_SECONDS));
        checker.spot(field("at"), *at);
        let Some(tower) = checker.tower(field("tower"), id) else { continue };
        if build.action != Action::Sell && !check_is_offered(checker, level, field("tower"), id) {
            skipped.insert(at.key());
            continue;
        }
        if build.time > 0.0 && level.building == BuildTime::Breaks {
            checker.warning(
                field("time"),
                "falls in a wave, but the level allows building only in breaks, so it waits for the next",
            );
        }
        let base = towers[tower].upgrades_from.as_ref();
        match (build.action, standing.get(&at.key()).copied()) {
            (Action::Build, Some(there)) => {
                checker.error(field("at"), format_args!("is {at}, where \"{there}\" stands"))
            }
            (Action::Build, None) => {
                if let Some(base) = base {
                    checker.error(field("tower"), format_args!("is an upgrade; build \"{base}\" and upgrade that"));
                } else if standing.len() >= level.tower_limit() {
                    checker.warning(field("tower"), "is past the level's tower limit, so it is skipped");
                } else if !slots.contains(&at.key()) {
                    checker.warning(field("at"), format_args!("is {at}, which is not one of the map's slots"));
                }
                standing.insert(at.key(), id);
            }
            // It goes the way of the build that it follows.
            (_, None) if skipped.contains(&at.key()) => {}
            (_, None) => checker.error(field("at"), format_args!("is {at}, where no tower stands yet")),
            (Action::Upgrade, Some(there)) => {
                if base != Some(there) && !skipped.contains(&at.key()) {
                    checker.error(field("tower"), format_args!("is \"{id}\", which is not an upgrade of \"{there}\""));
                }
                standing.insert(at.key(), id);
            }
            (Action::Sell, Some(_)) => {
                standing.remove(&at.key());
            }
        }
    }
}
