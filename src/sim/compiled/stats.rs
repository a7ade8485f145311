//! What compiled rows share, and the small ones: troops, heroes and spells.

use crate::model::{DamageType, Troop};
use crate::seed::branch;
use crate::sim::{Distance, Hp, Point, Ticks};

/// A row of the tower table or, past its end, a mix of tracks and then the weapon of a troop or a spell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TowerKind(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placed {
    pub kind: TowerKind,
    pub at: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TroopKind(pub usize);

/// A place among the level's heroes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeroKind(pub usize);

/// A place among the level's spells, and then its heroes' abilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpellKind(pub usize);

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct TroopStats {
    pub count: u32,
    pub holds: u32,
    pub hp: Hp,
    pub armour: Hp,
    pub regen: Hp,
    pub step: Distance,
    pub reach: Distance,
    pub respawn: Ticks,
    pub weapon: TowerKind,
}

#[derive(Clone, Debug)]
pub struct HeroStats {
    pub troop: TroopKind,
    pub start: Point,
}

/// Its cooldown is its weapon's interval.
#[derive(Clone, Debug)]
pub struct SpellStats {
    pub weapon: TowerKind,
    /// Whose ability it is.
    pub hero: Option<HeroKind>,
    pub delay: Ticks,
    pub troop: Option<TroopKind>,
    pub lasts: Ticks,
}

/// The damage types that towers deal, sorted, with `None` first.
pub(super) type DamageTypes<'a> = [Option<&'a DamageType>];

/// A hash of a row without its names, its look and the fields in `ignored`.
pub(super) fn key_of(row: &impl serde::Serialize, ignored: &[&str]) -> u64 {
    let mut row = serde_json::json!(row);
    if let Some(fields) = row.as_object_mut() {
        fields.retain(|name, _| {
            !["id", "name", "look", "custom", "abilities"].iter().chain(ignored).any(|other| other == name)
        });
        if let Some(troop) = fields.get_mut("soldiers").and_then(|troop| troop.as_object_mut()) {
            troop.shift_remove("abilities");
        }
    }
    row.to_string().bytes().fold(0, |key, byte| branch(key, byte.into()))
}

/// The flat fields that stand for abilities, and so count by those.
pub(super) const SHORTHAND: &[&str] = &[
    "heal",
    "heal_range",
    "heal_interval",
    "splits",
    "slow",
    "slow_time",
    "dot",
    "dot_time",
    "strip",
    "strip_time",
    "stun",
    "stun_chance",
    "knockback",
    "boost",
    "boost_flat",
    "earns",
];

impl TroopStats {
    pub(super) fn compile(troop: &Troop, weapon: TowerKind) -> Self {
        Self {
            count: troop.count,
            holds: troop.holds,
            hp: Hp::from_points(troop.hp),
            armour: Hp::from_points(troop.armour),
            regen: Hp::from_points(troop.regen / 60.0),
            step: Distance::from_tiles(troop.speed / 60.0),
            reach: Distance::from_tiles(troop.reach),
            respawn: Ticks::from_seconds(troop.respawn),
            weapon,
        }
    }
}
