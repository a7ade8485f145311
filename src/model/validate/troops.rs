//! Checks soldiers, heroes and spells.

use std::collections::HashSet;

use super::{Checker, abilities};
use crate::model::{Level, Owner, Spell, Troop, limits};

pub fn check(checker: &mut Checker, prefix: &str, troop: &Troop) {
    checker.fields(prefix, troop, Troop::FIELDS);
    checker.number(format_args!("{prefix}count"), troop.count, Troop::COUNT);
    checker.number(format_args!("{prefix}holds"), troop.holds, Troop::HOLDS);
    abilities::check(checker, prefix, Owner::Troop, &troop.abilities);
}

pub fn check_heroes_and_spells(checker: &mut Checker, level: &Level) {
    if !checker.length("heroes", level.heroes.len(), limits::HEROES)
        || !checker.length("spells", level.spells.len(), limits::SPELLS)
    {
        return;
    }
    let (mut hero_ids, mut spell_ids) = (HashSet::new(), HashSet::new());
    for (index, spell) in level.spells.iter().enumerate() {
        check_spell(checker, &format!("spells[{index}]."), spell, &mut spell_ids);
    }
    for (index, hero) in level.heroes.iter().enumerate() {
        let field = |name: &str| format!("heroes[{index}].{name}");
        checker.id(field("id"), &hero.id.0, &mut hero_ids);
        checker.spot_on(&level.map, field("at"), hero.at);
        check(checker, &field("unit."), &hero.unit);
        if hero.unit.count > 1 {
            checker.error(field("unit.count"), format_args!("is {}, but a hero is one unit", hero.unit.count));
        }
        if let Some(ability) = &hero.ability {
            check_spell(checker, &field("ability."), ability, &mut spell_ids);
        }
    }
}

fn check_spell<'a>(checker: &mut Checker, prefix: &str, spell: &'a Spell, ids: &mut HashSet<&'a str>) {
    checker.id(format_args!("{prefix}id"), &spell.id.0, ids);
    checker.fields(prefix, spell, Spell::FIELDS);
    if spell.slow > 0.0 && spell.slow_time == 0.0 {
        checker.warning(format_args!("{prefix}slow_time"), "is 0, so `slow` does nothing");
    }
    let Some(troop) = &spell.soldiers else {
        if spell.damage + spell.stun + spell.slow + spell.knockback == 0.0 {
            checker.warning(format_args!("{prefix}damage"), "is 0, and the spell does nothing else");
        }
        return;
    };
    check(checker, &format!("{prefix}soldiers."), troop);
    let (at_once, limit) = (f64::from(troop.count) * (spell.lasts / spell.cooldown).ceil(), limits::REINFORCEMENTS);
    if at_once > limit {
        let cause = format_args!("lets {at_once} of its soldiers stand at once, but the limit is {limit}");
        checker.error(format_args!("{prefix}lasts"), cause);
    }
}
