//! Those who fight on foot for the player: a tower's soldiers, heroes and reinforcements. And the player's spells.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{fields, flags};
use super::omit::{is_default, sparse_serde};
use super::{Ability, Bounds, DamageType, Field, HeroId, Hits, Level, SpellId, Spot, Tag, Targeting, Tower};

/// [`Troop::FIELDS`] gives the meaning and unit of each number, which are those of one soldier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Troop {
    pub count: u32,
    /// Ground enemies that each can hold at once.
    pub holds: u32,
    pub hp: f64,
    pub damage: f64,
    pub interval: f64,
    pub reach: f64,
    pub range: f64,
    pub armour: f64,
    pub regen: f64,
    pub respawn: f64,
    pub speed: f64,
    pub hits: Hits,
    #[serde(skip_serializing_if = "is_default")]
    pub damage_type: Option<DamageType>,
    #[serde(skip_serializing_if = "is_default")]
    pub detects: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Ability>,
}

impl Default for Troop {
    fn default() -> Self {
        Self {
            count: 1,
            holds: 1,
            hp: 100.0,
            damage: 10.0,
            interval: 1.0,
            reach: 0.8,
            range: 0.0,
            armour: 0.0,
            regen: 5.0,
            respawn: 10.0,
            speed: 2.0,
            hits: Hits::Ground,
            damage_type: None,
            detects: false,
            tags: Vec::new(),
            abilities: Vec::new(),
        }
    }
}

impl Troop {
    pub const COUNT: Bounds = Bounds(1.0, 20.0);
    pub const HOLDS: Bounds = Bounds(0.0, 100.0);
    pub const FIELDS: &[Field<Self>] = fields! {
        hp, "Own HP", Hp, Basics, Bounds(0.001, 1e9), "Damage that it takes to kill one.";
        damage, "Blow", Hp, Basics, Bounds::AMOUNT, "Damage of one blow.";
        interval, "Blow every", Seconds, Basics, Bounds(0.001, 3_600.0), "Time between two blows.";
        reach, "Reach", Tiles, Basics, Bounds(0.05, 2_000.0), "It holds and strikes enemies this near to where it stands.";
        range, "Shoots to", Tiles, Basics, Bounds::RADIUS, "It also strikes enemies this near, but does not hold them.";
        armour, "Own armour", Hp, Basics, Bounds::AMOUNT, "Taken off every attack on it.";
        regen, "Heals", HpPerSecond, Basics, Bounds::AMOUNT, "HP that it regains, from a second after it last fought.";
        respawn, "Returns in", Seconds, Basics, Bounds(0.1, 3_600.0), "Time from its death until it is back.";
        speed, "Walks at", TilesPerSecond, Basics, Bounds(0.01, 1_000.0), "How fast it goes to where it is sent.";
    };
    pub const FLAGS: &[Field<Self, bool>] = flags! {
        detects, "Detects", Basics, "It can hold and strike hidden enemies.";
    };

    /// With the type of damage of the tower or spell that sends it, unless it has its own.
    fn sent_by(&self, damage_type: &Option<DamageType>) -> Self {
        Self { damage_type: self.damage_type.clone().or_else(|| damage_type.clone()), ..self.clone() }
    }

    /// One soldier's blows, as the tower that would deal them.
    pub fn weapon(&self, id: &str, name: &str) -> Tower {
        Tower {
            name: name.to_owned(),
            damage: self.damage,
            interval: self.interval,
            range: self.reach.max(self.range),
            cost: 0.0,
            targeting: Targeting::First,
            hits: self.hits,
            damage_type: self.damage_type.clone(),
            detects: self.detects,
            tags: self.tags.clone(),
            abilities: self.abilities.clone(),
            ..Tower::new(id)
        }
    }
}

/// One soldier who is there from the start, and whom the player moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hero {
    pub id: HeroId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Where it starts.
    pub at: Spot,
    #[serde(default)]
    pub unit: Troop,
    /// Cast where the hero stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ability: Option<Spell>,
}

impl Hero {
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id.0 } else { &self.name }
    }
}

/// [`Spell::FIELDS`] gives the meaning and unit of each number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[schemars(rename = "Spell")]
pub struct Spell {
    pub id: SpellId,
    pub name: String,
    pub cooldown: f64,
    pub delay: f64,
    pub radius: f64,
    pub damage: f64,
    pub damage_type: Option<DamageType>,
    pub hits: Hits,
    pub stun: f64,
    pub slow: f64,
    pub slow_time: f64,
    pub knockback: f64,
    /// Reinforcements. They stay for `lasts`, and do not return.
    pub soldiers: Option<Troop>,
    pub lasts: f64,
}

sparse_serde!(Spell);

impl Default for Spell {
    fn default() -> Self {
        Self {
            id: SpellId::default(),
            name: String::new(),
            cooldown: 30.0,
            delay: 0.0,
            radius: 1.5,
            damage: 0.0,
            damage_type: None,
            hits: Hits::Both,
            stun: 0.0,
            slow: 0.0,
            slow_time: 0.0,
            knockback: 0.0,
            soldiers: None,
            lasts: 15.0,
        }
    }
}

impl Spell {
    pub const FIELDS: &[Field<Self>] = fields! {
        cooldown, "Cooldown", Seconds, Basics, Bounds(0.5, 3_600.0), "Time from one cast until the next can be made.";
        delay, "Lands after", Seconds, Basics, Bounds(0.0, 60.0), "Time from the cast until it takes effect.";
        radius, "Radius", Tiles, Basics, Bounds::RADIUS, "It hits every enemy this near.";
        damage, "Blast", Hp, Basics, Bounds::AMOUNT, "Damage to each of them.";
        stun, "Stuns for", Seconds, Basics, Bounds::SECONDS, "How long they stand still.";
        slow, "Slows by", Share, Basics, Bounds::SHARE, "The share of their speed that they lose.";
        slow_time, "Slows for", Seconds, Basics, Bounds::SECONDS, "How long the slow lasts.";
        knockback, "Pushes", Tiles, Basics, Bounds::RADIUS, "How far they are pushed back along their path.";
        lasts, "Stay for", Seconds, Soldiers, Bounds(0.1, 3_600.0), "How long its soldiers stay.";
    };

    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id.0 } else { &self.name }
    }

    /// Its soldiers as they fight.
    pub fn troop(&self) -> Option<Troop> {
        self.soldiers.as_ref().map(|troop| troop.sent_by(&self.damage_type))
    }

    /// Its blast, as the tower that would deal it.
    pub fn weapon(&self) -> Tower {
        Tower {
            name: self.name.clone(),
            aura: true,
            damage: self.damage,
            interval: self.cooldown,
            range: self.radius,
            cost: 0.0,
            hits: self.hits,
            damage_type: self.damage_type.clone(),
            stun: self.stun,
            slow: self.slow,
            slow_time: self.slow_time,
            knockback: self.knockback,
            ..Tower::new(&self.id.0)
        }
    }
}

impl Tower {
    /// Its soldiers as they fight.
    pub fn troop(&self) -> Option<Troop> {
        self.soldiers.as_ref().map(|troop| troop.sent_by(&self.damage_type))
    }
}

impl Level {
    /// The level's own spells, and then the heroes' abilities, each with its hero's place.
    pub fn all_spells(&self) -> impl Iterator<Item = (&Spell, Option<usize>)> {
        let abilities =
            self.heroes.iter().enumerate().filter_map(|(at, hero)| Some((hero.ability.as_ref()?, Some(at))));
        self.spells.iter().map(|spell| (spell, None)).chain(abilities)
    }

    /// Whether the player has anything to order about in a fight.
    pub fn has_orders(&self) -> bool {
        !self.heroes.is_empty() || !self.spells.is_empty()
    }
}

impl super::Project {
    /// Those of towers, heroes and spells.
    pub fn troops(&self) -> impl Iterator<Item = &Troop> {
        self.troops_with(&self.levels)
    }

    pub(super) fn troops_with<'a>(&'a self, levels: &'a [Level]) -> impl Iterator<Item = &'a Troop> {
        (self.towers.iter().flat_map(|tower| &tower.soldiers))
            .chain(levels.iter().flat_map(|level| &level.heroes).map(|hero| &hero.unit))
            .chain(levels.iter().flat_map(Level::all_spells).flat_map(|(spell, _)| &spell.soldiers))
    }

    /// The types of damage that towers, soldiers, heroes and spells deal.
    pub fn damage_types(&self) -> std::collections::BTreeSet<&DamageType> {
        (self.towers.iter().flat_map(|tower| &tower.damage_type))
            .chain(self.troops().flat_map(|troop| &troop.damage_type))
            .chain(self.levels.iter().flat_map(Level::all_spells).flat_map(|(spell, _)| &spell.damage_type))
            .collect()
    }
}
