//! When an ability fires, and whom it reaches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::effects::{Zone, with_effects};
use crate::model::field::{choices, fields};
use crate::model::omit::{self, is_default};
use crate::model::{Bounds, Choice, Field, Level, Project, Tag};

choices! {
    pub enum Trigger {
        #[default]
        Spawn, "spawn", "As it enters or is built, and as a soldier returns.";
        Every, "every", "Each `interval` seconds from then on, first after one interval.";
        Hit, "hit", "After its hit has done its damage, for each enemy that is hit. On an enemy, after it is hit.";
        Shot, "shot", "Once for each shot or blow as it lands, however many that hits.";
        HpBelow, "hp_below", "Once, when its HP first falls below `share` of the most.";
        Death, "death", "As it dies or is destroyed, and as a zone ends.";
        Kill, "kill", "As it kills or destroys.";
        Use, "use", "When the player chooses, and then not again for `cooldown` seconds.";
        Standing, "standing", "For as long as the tower stands. It can only give a status to towers.";
        WaveEnd, "wave_end", "Whenever a wave ends. It is for towers, and can only pay gold.";
    }
}

choices! {
    pub enum Reach {
        #[default]
        Itself, "self", "The one that has the ability.";
        Target, "target", "The other side of the hit, the shot or the kill.";
        Enemies, "enemies", "The other enemies within `radius`, hidden or not.";
        Towers, "towers", "The other towers within `radius`.";
        Troops, "troops", "The other soldiers and heroes within `radius`.";
        Road, "road", "The nearest point of a road, if it is within `radius`. It is for leaving a zone there.";
    }
}

/// What has an ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Enemy,
    Tower,
    Troop,
    Zone,
}

impl Owner {
    pub fn triggers(self) -> &'static [Trigger] {
        use Trigger::{Death, Every, Hit, HpBelow, Kill, Shot, Spawn, Use};
        match self {
            Self::Enemy => &[Spawn, Every, Hit, HpBelow, Death, Kill],
            Self::Tower => Trigger::ALL,
            Self::Troop => &[Spawn, Every, Hit, Shot, HpBelow, Death, Kill, Use],
            Self::Zone => &[Spawn, Every, Death],
        }
    }

    pub fn name(self) -> &'static str {
        ["an enemy", "a tower", "a troop", "a zone"][self as usize]
    }
}

impl Trigger {
    pub fn has_target(self) -> bool {
        matches!(self, Self::Hit | Self::Shot | Self::Kill)
    }

    /// Whether one enemy can set it off any number of times.
    pub fn repeats(self) -> bool {
        !matches!(self, Self::Spawn | Self::HpBelow | Self::Death)
    }

    /// The key of the number that says when it fires.
    pub fn timing(self) -> Option<&'static str> {
        match self {
            Self::Every => Some("interval"),
            Self::HpBelow => Some("share"),
            Self::Use => Some("cooldown"),
            _ => None,
        }
    }
}

impl Reach {
    /// Whether it is all those of one side within a radius.
    pub fn is_area(self) -> bool {
        matches!(self, Self::Enemies | Self::Towers | Self::Troops)
    }

    pub fn has_radius(self) -> bool {
        self.is_area() || self == Self::Road
    }
}

macro_rules! ability {
    ($($key:ident: $effect:ident),*) => {
        /// It has one or more effects, which happen in the order of these fields.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct Ability {
            #[serde(default, skip_serializing_if = "is_default")]
            pub name: String,
            pub when: Trigger,
            #[serde(default, skip_serializing_if = "is_default")]
            pub interval: f64,
            #[serde(default, skip_serializing_if = "is_default")]
            pub share: f64,
            #[serde(default, skip_serializing_if = "is_default")]
            pub cooldown: f64,
            #[serde(default, skip_serializing_if = "is_default")]
            pub to: Reach,
            #[serde(default, skip_serializing_if = "is_default")]
            pub radius: f64,
            #[serde(default, skip_serializing_if = "is_default")]
            pub most: u32,
            /// It reaches only those whose `tags` have this word.
            #[serde(default, skip_serializing_if = "is_default")]
            pub tag: Option<Tag>,
            #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
            pub chance: f64,
            $(
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $key: Option<<super::effects::$effect as super::effects::Effect>::Value>,
            )*
        }

        impl Ability {
            /// With no effect yet.
            pub fn new(when: Trigger, to: Reach) -> Self {
                Self {
                    name: String::new(),
                    when,
                    interval: 0.0,
                    share: 0.0,
                    cooldown: 0.0,
                    to,
                    radius: 0.0,
                    most: 0,
                    tag: None,
                    chance: 1.0,
                    $($key: None,)*
                }
            }
        }
    };
}

with_effects!(ability);

impl Ability {
    pub const FIELDS: &[Field<Self>] = fields! {
        interval, "Every", Seconds, Basics, Bounds::SECONDS, "For `every`: the time between two firings.";
        share, "Below", Share, Basics, Bounds::SHARE, "For `hp_below`: the share of its most HP.";
        cooldown, "Cooldown", Seconds, Basics, Bounds::SECONDS, "For `use`: the time until it can be used again.";
        radius, "Within", Tiles, Aim, Bounds::RADIUS,
            "How far it reaches. With 0, that is the range of its tower or troop, or the radius of its zone.";
        chance, "Chance", Share, Chance, Bounds::SHARE, "The chance that it fires, rolled each time.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        most, "At most", Count, Aim, Bounds(0.0, 1_000.0), "It reaches only so many, the nearest first; 0 is all.";
    };

    pub fn every(interval: f64, to: Reach) -> Self {
        Self { interval, ..Self::new(Trigger::Every, to) }
    }

    /// Gives it another trigger, with a usual number for that and none for the others.
    pub fn set_trigger(&mut self, when: Trigger) {
        let usual = |trigger: Trigger, number: f64| if when == trigger { number } else { 0.0 };
        self.when = when;
        self.interval = usual(Trigger::Every, 5.0);
        self.share = usual(Trigger::HpBelow, 0.5);
        self.cooldown = usual(Trigger::Use, 20.0);
        if self.to == Reach::Target && !when.has_target() {
            self.to = Reach::Itself;
        }
    }

    /// Itself, and the abilities of the zone that it leaves.
    pub fn with_inner(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.zone.iter().flat_map(|zone| &zone.abilities))
    }
}

impl Project {
    /// Those that the designer wrote, wherever they are, with those of their zones.
    pub fn abilities(&self) -> impl Iterator<Item = &Ability> {
        self.abilities_with(&self.levels)
    }

    fn abilities_with<'a>(&'a self, levels: &'a [Level]) -> impl Iterator<Item = &'a Ability> {
        let steps = self.towers.iter().flat_map(|tower| &tower.tracks).flat_map(|track| &track.steps);
        (self.enemies.iter().flat_map(|enemy| &enemy.abilities))
            .chain(self.towers.iter().flat_map(|tower| &tower.abilities))
            .chain(steps.flat_map(|step| &step.abilities))
            .chain(self.troops_with(levels).flat_map(|troop| &troop.abilities))
            .flat_map(Ability::with_inner)
    }

    /// Those of every row, with repeats.
    pub fn tags(&self) -> impl Iterator<Item = &Tag> {
        (self.enemies.iter().flat_map(|enemy| &enemy.tags))
            .chain(self.towers.iter().flat_map(|tower| &tower.tags))
            .chain(self.troops().flat_map(|troop| &troop.tags))
    }

    /// The different zones that the abilities of the tables and of these levels leave.
    pub fn zones<'a>(&'a self, levels: &'a [Level]) -> Vec<&'a Zone> {
        let mut zones = Vec::new();
        for zone in self.abilities_with(levels).filter_map(|ability| ability.zone.as_ref()) {
            if !zones.contains(&zone) {
                zones.push(zone);
            }
        }
        zones
    }
}
