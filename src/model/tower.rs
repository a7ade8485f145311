//! A row of the tower table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::fields;
use super::omit::{self, is_default};
use super::{Bounds, DamageType, Field, TowerId};

/// [`Tower::FIELDS`] gives the meaning and unit of each number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tower {
    pub id: TowerId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub damage: f64,
    pub interval: f64,
    pub range: f64,
    pub cost: f64,
    /// An upgrade replaces a standing tower of this type, and cannot be built on an empty slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub upgrades_from: Option<TowerId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub targeting: Targeting,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hits: Hits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage_type: Option<DamageType>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub splash: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slow: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slow_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dot: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dot_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub projectile_speed: f64,
    /// Each shot hits every enemy in range.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aura: bool,
    /// Further enemies that a hit jumps to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chain: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chain_range: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub chain_factor: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boost: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boost_flat: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub strip: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub strip_time: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Targeting {
    /// Keeps its target while it lives and is in range; otherwise as `First`.
    #[default]
    Locked,
    First,
    Last,
    Strongest,
    Weakest,
    Closest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Hits {
    #[default]
    Both,
    Ground,
    Air,
}

impl Hits {
    pub fn reaches(self, flying: bool) -> bool {
        self != if flying { Self::Ground } else { Self::Air }
    }
}

impl Tower {
    pub const FIELDS: &[Field<Self>] = fields! {
        damage, "Damage", Hp, Basics, Bounds::AMOUNT, "Damage of one hit.";
        interval, "Interval", Seconds, Basics, Bounds(0.0001, 3_600.0), "Time between two shots; at least one tick.";
        range, "Range", Tiles, Basics, Bounds::RADIUS, "From the tower's centre to the enemy's.";
        cost, "Cost", Gold, Basics, Bounds::AMOUNT, "Price to build it or, for an upgrade, the price of that step.";
        splash, "Splash", Tiles, Delivery, Bounds::RADIUS, "Every enemy this near the target takes the full hit.";
        projectile_speed, "Shot speed", TilesPerSecond, Delivery, Bounds(0.0, 10_000.0),
            "0 hits at once. A shot whose target dies on the way is wasted.";
        chain_range, "Jump range", Tiles, Delivery, Bounds::RADIUS, "How far a chain hit can jump.";
        chain_factor, "Jump damage", Share, Delivery, Bounds::SHARE, "The share of its damage that each jump keeps.";
        slow, "Slow", Share, Effects, Bounds::SHARE, "The share of its speed that a hit enemy loses.";
        slow_time, "Slow time", Seconds, Effects, Bounds::SECONDS, "How long the slow lasts.";
        dot, "Burn", HpPerSecond, Effects, Bounds::AMOUNT, "Damage over time. It ignores shields and armour.";
        dot_time, "Burn time", Seconds, Effects, Bounds::SECONDS, "How long the damage over time lasts.";
        boost, "Boost", Factor, Support, Bounds(0.0, 10.0),
            "Other towers in range deal this much more: 0.25 adds a quarter. Boosts add up.";
        boost_flat, "Flat boost", Hp, Support, Bounds(0.0, 1e6), "Added to each hit of the other towers in range.";
        strip, "Strip", Hp, Support, Bounds::AMOUNT, "Flat armour that a hit enemy loses.";
        strip_time, "Strip time", Seconds, Support, Bounds::SECONDS, "How long the armour stays off; 0 is for good.";
    };

    /// A plain gun, with none of the optional rules.
    pub fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            damage: 20.0,
            interval: 1.0,
            range: 2.0,
            cost: 50.0,
            chain_factor: 1.0,
            ..Self::default()
        }
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id.0 } else { &self.name }
    }

    /// Against one unprotected enemy that stays in range.
    pub fn damage_per_second(&self) -> f64 {
        let interval = self.interval.max(1.0 / 60.0);
        self.damage / interval + self.dot * (self.dot_time / interval).min(1.0)
    }
}
