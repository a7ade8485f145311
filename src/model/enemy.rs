//! A row of the enemy table.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{fields, flags};
use super::look::Look;
use super::omit::{self, is_default};
use super::{Ability, Bounds, Custom, DamageType, EnemyId, Field, Swarm, Tag};

/// [`Enemy::FIELDS`] gives the meaning and unit of each number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Enemy {
    pub id: EnemyId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub hp: f64,
    pub speed: f64,
    pub reward: f64,
    pub spacing: f64,
    /// Lives that the player loses when it leaks.
    #[serde(default = "omit::single", skip_serializing_if = "omit::is_single")]
    pub lives: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub armour: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resist: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shield: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dodge: f64,
    /// Damage of each type is multiplied by this; 0 is immunity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub multipliers: BTreeMap<DamageType, f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slow_immune: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stun_immune: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub knockback_immune: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flying: bool,
    /// Towers that choose a target take this one before any that does not taunt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub taunt: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub regen: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heal: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heal_range: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub heal_interval: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heal_immune: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub splits: Vec<Split>,
    /// Its members flock along the road instead of walking in file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub swarm: Option<Swarm>,
    /// No soldier can hold it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unblockable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack_targets: Prey,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack_damage: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub attack_interval: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack_range: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack_pause: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disable_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub regen_share: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub body_radius: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub corpse_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sway: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed_spread: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hp_spread: f64,
    /// Any words, for abilities and for towers' `bonus`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Vec<Ability>,
    /// Anything of the designer's own. It is kept, and exported as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub custom: Custom,
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Look,
}

/// What an enemy attacks. Heroes count as soldiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prey {
    #[default]
    Soldiers,
    Towers,
    Both,
}

impl Prey {
    pub fn takes_soldiers(self) -> bool {
        self != Self::Towers
    }

    pub fn takes_towers(self) -> bool {
        self != Self::Soldiers
    }
}

/// Enemies that appear where another is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Split {
    pub enemy: EnemyId,
    pub count: u32,
}

impl Enemy {
    pub const FIELDS: &[Field<Self>] = fields! {
        hp, "HP", Hp, Basics, Bounds(0.001, 1e9), "Damage that it takes to kill one.";
        speed, "Speed", TilesPerSecond, Basics, Bounds(0.001, 1_000.0), "How fast it moves along its path.";
        reward, "Reward", Gold, Basics, Bounds::AMOUNT, "Paid to the player when it dies.";
        spacing, "Spacing", Seconds, Basics, Bounds::SECONDS, "It enters this long after the enemy before it.";
        armour, "Armour", Hp, Protection, Bounds::AMOUNT, "Taken off every hit that gets past the shield.";
        resist, "Resist", Share, Protection, Bounds::SHARE,
            "Percentage armour: the share of a hit that is ignored, after flat armour.";
        shield, "Shield", Hp, Protection, Bounds::AMOUNT, "Absorbs hits before HP does, and does not come back.";
        dodge, "Dodge", Share, Protection, Bounds::SHARE, "The chance that a hit does nothing to it, effects included.";
        regen, "Regen", HpPerSecond, Healing, Bounds::AMOUNT, "HP that it regains by itself.";
        regen_share, "Regen share", SharePerSecond, Healing, Bounds::SHARE, "The share of its most HP that it regains as well.";
        heal, "Heal", Hp, Healing, Bounds::AMOUNT, "HP that it gives to every other enemy in its heal range.";
        heal_range, "Heal range", Tiles, Healing, Bounds::RADIUS, "How far its healing reaches.";
        heal_interval, "Heal every", Seconds, Healing, Bounds(0.001, 3_600.0), "Time between two heals.";
        attack_damage, "Attack", Hp, Attack, Bounds::AMOUNT, "Damage of one attack on a soldier or a tower.";
        attack_interval, "Attack every", Seconds, Attack, Bounds(0.001, 3_600.0), "Time between two attacks.";
        attack_range, "Attack range", Tiles, Attack, Bounds::RADIUS,
            "It attacks the nearest target this near. With 0, it attacks only the soldier that holds it.";
        attack_pause, "Stops for", Seconds, Attack, Bounds::SECONDS,
            "It stands still this long after each attack. Set it to Attack every, and it stays until the target is gone.";
        disable_time, "Disables", Seconds, Attack, Bounds::SECONDS, "What it hits can do nothing for this long.";
        body_radius, "Body radius", Tiles, Body, Bounds(0.0, 16.0), "Ranges, blasts and shots reach it when they touch this circle.";
        corpse_time, "Corpse time", Seconds, Body, Bounds(0.0, 10.0),
            "How long it lies where it died. A shot that collides with it there is wasted.";
        sway, "Sway", Tiles, Body, Bounds(0.0, 16.0), "Each walks up to this far to one side of its path, as rolled.";
        speed_spread, "Speed ±", Share, Body, Bounds(0.0, 0.99), "Each one's speed is uniform within this share either side.";
        hp_spread, "HP ±", Share, Body, Bounds(0.0, 0.99), "Each one's HP is uniform within this share either side.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        lives, "Costs", Count, Basics, Bounds(0.0, 1e5), "Lives that the player loses when it leaks.";
    };
    pub const FLAGS: &[Field<Self, bool>] = flags! {
        flying, "Flying", Basics,
            "Only towers that hit air can hit it. It follows its path like any other, and goes straight over a maze.";
        taunt, "Taunts", Basics, "Towers take it before any enemy that does not taunt.";
        hidden, "Hidden", Protection,
            "Only a tower or a troop that detects can choose it as a target. Splash, auras and zones still hurt it.";
        slow_immune, "Slow immune", Protection, "Nothing of the player's can slow it.";
        stun_immune, "Stun immune", Protection, "Nothing of the player's can stun it.";
        knockback_immune, "Immovable", Protection, "Nothing of the player's can knock it back.";
        unblockable, "Unblockable", Protection, "No soldier or hero can hold it.";
        heal_immune, "Heal immune", Healing, "Healers do nothing for it.";
    };

    /// A plain walker, with none of the optional rules.
    pub fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            hp: 100.0,
            speed: 2.0,
            reward: 10.0,
            spacing: 1.0,
            lives: 1,
            heal_interval: 1.0,
            attack_interval: 1.0,
            ..Self::default()
        }
    }

    pub fn is_armed(&self) -> bool {
        self.attack_damage > 0.0 || self.disable_time > 0.0
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id.0 } else { &self.name }
    }
}
