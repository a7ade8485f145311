//! A named bundle of changes, which abilities give to enemies, towers and troops.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::field::{fields, flags};
use crate::model::omit::sparse_serde;
use crate::model::{Bounds, Field, StatusId, Topic};

/// Different statuses multiply. The same one refreshes, and counts up to `stacks` times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[schemars(rename = "Status")]
pub struct Status {
    pub id: StatusId,
    pub name: String,
    /// Seconds; for good if left out.
    pub duration: Option<f64>,
    pub stacks: u32,
    /// Of statuses with the same word here, only the one that changes most holds.
    pub group: String,
    pub speed: f64,
    pub damage_taken: f64,
    pub armour: f64,
    pub dot: f64,
    pub regen: f64,
    /// In place of an enemy's own. If two statuses disagree, it is seen.
    pub hidden: Option<bool>,
    pub stunned: bool,
    pub damage: f64,
    pub fire_rate: f64,
    pub range: f64,
    pub boost: f64,
    pub boost_flat: f64,
    /// In place of a tower's or a troop's own. If two statuses disagree, it does not detect.
    pub detects: Option<bool>,
}

sparse_serde!(Status);

impl Default for Status {
    fn default() -> Self {
        Self {
            id: StatusId::default(),
            name: String::new(),
            duration: None,
            stacks: 1,
            group: String::new(),
            speed: 1.0,
            damage_taken: 1.0,
            armour: 0.0,
            dot: 0.0,
            regen: 0.0,
            hidden: None,
            stunned: false,
            damage: 1.0,
            fire_rate: 1.0,
            range: 1.0,
            boost: 0.0,
            boost_flat: 0.0,
            detects: None,
        }
    }
}

impl Status {
    pub const FIELDS: &[Field<Self>] = fields! {
        speed, "Speed", Factor, OnEnemies, Bounds(0.0, 100.0), "Multiplies an enemy's speed.";
        damage_taken, "Takes", Factor, OnEnemies, Bounds(0.0, 100.0),
            "Multiplies the damage that an enemy takes: to its shield, after its armour, and by burns.";
        armour, "Armour", Hp, OnEnemies, Bounds(-1e9, 1e9), "Added to an enemy's flat armour, which stays at 0 or more.";
        dot, "Burn", HpPerSecond, OnEnemies, Bounds::AMOUNT, "Damage over time. It ignores shields and armour.";
        regen, "Regen", HpPerSecond, OnEnemies, Bounds::AMOUNT, "HP that an enemy regains.";
        damage, "Damage", Factor, OnTowers, Bounds(0.0, 100.0), "Multiplies a tower's or a troop's damage.";
        fire_rate, "Fire rate", Factor, OnTowers, Bounds(0.01, 100.0), "Multiplies how fast it reloads, from the tick in which it is given.";
        range, "Range", Factor, OnTowers, Bounds(0.0, 10.0), "Multiplies its range.";
        boost, "Boost", Factor, OnTowers, Bounds(0.0, 10.0), "It deals this share more. Boosts add up.";
        boost_flat, "Flat boost", Hp, OnTowers, Bounds(0.0, 1e6), "Added to each of its hits, if it has any damage.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        stacks, "Stacks", Count, Basics, Bounds(1.0, 1_000.0), "How many times it counts, if it is given again and again.";
    };
    pub const FLAGS: &[Field<Self, bool>] = flags! {
        stunned, "Stuns", Basics, "An enemy stands still and does not attack. A tower or a troop neither fires nor acts by the clock.";
    };

    /// One that changes nothing yet.
    pub fn new(id: &str, duration: Option<f64>) -> Self {
        Self { id: id.into(), duration, ..Self::default() }
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id.0 } else { &self.name }
    }

    pub fn changes_enemies(&self) -> bool {
        self.stunned || self.hidden.is_some() || self.changed().any(|field| field.topic == Topic::OnEnemies)
    }

    /// Troops count as towers.
    pub fn changes_towers(&self) -> bool {
        self.stunned || self.detects.is_some() || self.changed().any(|field| field.topic == Topic::OnTowers)
    }

    /// The numbers that it changes.
    pub fn changed(&self) -> impl Iterator<Item = &'static Field<Self>> {
        let idle = Self::default();
        Self::FIELDS.iter().filter(move |field| (field.get)(self) != (field.get)(&idle))
    }
}
