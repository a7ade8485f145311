//! Checks a level's player.

use std::collections::HashSet;

use serde_json::json;

use super::{Checker, builds};
use crate::model::{Bounds, Call, FittedTaste, Ground, Layout, Level, Maze, Order, OrderKind, Player, limits};

pub fn check(checker: &mut Checker, level: &Level, maze: Option<Maze>) {
    let ground = std::cell::LazyCell::new(|| Ground::of(&level.map));
    let check_layout = |checker: &mut Checker, prefix: &str, layout: &Layout| {
        check_layout(checker, level, &ground, maze.as_ref(), prefix, layout)
    };
    match &level.player {
        Player::Corners { order } => {
            if order.is_empty() {
                checker.error("order", "is empty; the player needs at least one tower to buy");
            }
            checker.length("order", order.len(), limits::BUILDS);
            for (at, id) in order.iter().enumerate() {
                checker.tower(format_args!("order[{at}]"), id);
                builds::check_is_offered(checker, level, format_args!("order[{at}]"), id);
            }
        }
        Player::Fixed(layout) => check_layout(checker, "", layout),
        Player::Crowd(crowd) => {
            checker.number("size", crowd.size, Bounds(3.0, limits::CROWD.into()));
            checker.number("skill", crowd.skill, Bounds::SHARE);
            checker.number("spread", crowd.spread, Bounds::SHARE);
            crowd.taste.iter().for_each(|taste| check_taste(checker, level, taste));
            if checker.project.towers.is_empty() {
                checker.error("kind", "is a crowd, but the project has no tower for it to build");
            }
            if checker.length("layouts", crowd.layouts.len(), limits::CROWD as usize) {
                for (at, layout) in crowd.layouts.iter().enumerate() {
                    check_layout(checker, &format!("layouts[{at}]."), layout);
                }
            }
        }
    }
    if level.map.slots.is_empty() && !level.map.is_open() && !matches!(level.player, Player::Fixed(_)) {
        checker.warning("kind", "builds on slots, but the map has none");
    }
}

pub fn check_layout(
    checker: &mut Checker,
    level: &Level,
    ground: &Ground,
    maze: Option<&Maze>,
    prefix: &str,
    layout: &Layout,
) {
    builds::check(checker, level, ground, maze, &format!("{prefix}builds"), &layout.builds);
    check_calls(checker, level, &format!("{prefix}calls"), &layout.calls);
    check_orders(checker, level, &format!("{prefix}orders"), &layout.orders);
    if let Some(skill) = layout.borrowed_orders {
        let field = format!("{prefix}borrowed_orders");
        checker.number(&field, skill, Bounds::SHARE);
        if !layout.orders.is_empty() {
            checker.error(&field, "is set beside `orders`; a player follows its own or borrows them, so remove one");
        }
    }
}

fn check_taste(checker: &mut Checker, level: &Level, taste: &FittedTaste) {
    if checker.length("taste.towers", taste.towers.len(), limits::TOWERS) {
        for (at, own) in taste.towers.iter().enumerate() {
            checker.tower(format_args!("taste.towers[{at}].tower"), &own.tower);
            checker.number(format_args!("taste.towers[{at}].liking"), own.liking, FittedTaste::WEIGHT);
        }
    }
    let buying = taste.buying.iter().map(|(cue, weight)| ("buying", json!(cue), weight));
    for (list, cue, &weight) in buying.chain(taste.placing.iter().map(|(cue, weight)| ("placing", json!(cue), weight)))
    {
        checker.number(format_args!("taste.{list}.{}", cue.as_str().unwrap_or_default()), weight, FittedTaste::WEIGHT);
    }
    if level.map.has_maze() {
        checker.warning("taste", "is not used in a maze");
    }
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

fn check_orders(checker: &mut Checker, level: &Level, list: &str, orders: &[Order]) {
    if !checker.length(list, orders.len(), limits::ORDERS) {
        return;
    }
    for (index, order) in orders.iter().enumerate() {
        let field = |name: &str| format!("{list}[{index}].{name}");
        builds::check_time(checker, &field, order.wave, order.time);
        if index > 0 && order.wave < orders[index - 1].wave && !level.waves_overlap() {
            checker.warning(
                field("wave"),
                format_args!("is {}, but it waits for the later order listed before it", order.wave),
            );
        }
        if order.action == OrderKind::Use && order.at.is_some() {
            checker.tower(field("id"), &order.id.as_str().into());
        }
        let heroes = level.heroes.iter().map(|hero| (hero.id.as_ref(), true));
        let spells = level.all_spells().map(|(spell, hero)| (spell.id.as_ref(), hero.is_none()));
        let (what, known): (_, Vec<(&str, bool)>) = match order.action {
            OrderKind::Move => ("hero", heroes.collect()),
            OrderKind::Cast => ("spell", spells.collect()),
            OrderKind::Use if order.at.is_some() => ("tower", vec![(&order.id, true)]),
            OrderKind::Use => ("hero or spell", heroes.chain(spells).map(|(id, _)| (id, false)).collect()),
        };
        match (known.iter().find(|own| own.0 == order.id), order.at) {
            (None, _) => checker.unknown(field("id"), what, &order.id, known.iter().map(|own| own.0)),
            (Some((_, true)), None) => {
                checker.error(field("at"), format_args!("is missing, but the {what} needs a place"))
            }
            (_, Some(at)) => checker.spot_on(&level.map, field("at"), at),
            (_, None) => {}
        }
    }
}
