//! Adding, renaming and removing a level's heroes and spells. The orders that name them follow.

use super::map_edit::nearest_cell;
use crate::model::{Hero, Level, OrderKind, Spell, Troop, unused_id};

/// At the base, and a few times as strong as a soldier.
pub fn add_hero(level: &mut Level) {
    let id = unused_id("hero", level.heroes.iter().map(|hero| hero.id.as_ref()));
    let base = level.map.paths.first().and_then(|path| path.points.last()).copied().unwrap_or_default();
    let unit = Troop { hp: 300.0, damage: 20.0, holds: 2, regen: 20.0, respawn: 15.0, ..Troop::default() };
    let at = nearest_cell(&level.map, base);
    level.heroes.push(Hero { id: id.as_str().into(), name: String::new(), at, unit, ability: None });
}

/// A blast, with an id that no spell or ability of the level has.
pub fn new_spell(level: &Level, wanted: &str) -> Spell {
    let id = unused_id(wanted, level.all_spells().map(|own| own.0.id.as_ref()));
    Spell { id: id.as_str().into(), damage: 60.0, ..Spell::default() }
}

/// Makes a change to the heroes or the spells: one rename or any removals. A rename to a taken id is undone.
pub fn edit(level: &mut Level, change: impl FnOnce(&mut Level)) {
    let ids = |level: &Level| {
        let heroes = level.heroes.iter().map(|hero| (OrderKind::Move, hero.id.0.clone()));
        Vec::from_iter(heroes.chain(level.all_spells().map(|own| (OrderKind::Cast, own.0.id.0.clone()))))
    };
    let (before, saved) = (ids(level), (level.heroes.clone(), level.spells.clone()));
    change(level);
    let after = ids(level);
    for (index, (kind, id)) in before.iter().enumerate().filter(|(_, old)| !after.contains(old)) {
        let new = Some(&after[..]).filter(|after| after.len() == before.len()).map(|after| &after[index]);
        if new.is_some_and(|new| new.1.is_empty() || before.contains(new)) {
            return (level.heroes, level.spells) = saved;
        }
        level.redirect_orders(*kind, id, new.map(|new| new.1.as_str()));
    }
}
