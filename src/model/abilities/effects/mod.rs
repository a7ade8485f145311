//! What abilities do. Each effect is one file, and one entry in `with_effects!`.
//!
//! The file says what value the effect takes, how it is worded and what it does to its [`Subject`]. Its place in the
//! project file, its checks, its input in the editor, its export and its line in the manual all follow from that.

mod apply;
mod damage;
mod damage_share;
mod gold;
mod heal;
mod heal_share;
mod knockback;
mod shield;
mod spawn;
mod transform;
mod value;
mod zone;

pub use apply::Apply;
pub use damage::Damage;
pub use damage_share::DamageShare;
pub use gold::Gold;
pub use heal::Heal;
pub use heal_share::HealShare;
pub use knockback::Knockback;
pub use shield::Shield;
pub use spawn::Spawn;
pub use transform::Become;
pub use value::{Input, Rows, Value};
pub use zone::{LeaveZone, Zone};

use super::Ability;
use crate::model::{Bounds, EnemyKind, Project, StatusKind, Unit, ZoneKind};

/// Hands every effect's key and type to a macro, in the order that they happen.
macro_rules! with_effects {
    ($then:ident) => {
        $then! {
            apply: Apply, damage: Damage, damage_share: DamageShare, heal: Heal, heal_share: HealShare, shield: Shield,
            knockback: Knockback, gold: Gold, zone: LeaveZone, spawn: Spawn, r#become: Become
        }
    };
}

pub(super) use with_effects;

/// Whom an effect is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lands {
    /// Each enemy, tower or troop that the ability reaches.
    OnEach,
    /// The same for enemies alone.
    OnEnemies,
    /// It happens once however many are reached.
    Once,
    /// The same, to the enemy that has the ability, or else to the one that is its target.
    OnOneEnemy,
}

impl Lands {
    pub fn is_once(self) -> bool {
        matches!(self, Self::Once | Self::OnOneEnemy)
    }
}

pub struct About {
    /// As in the project file.
    pub key: &'static str,
    pub label: &'static str,
    /// A word for an ability that has it.
    pub short: &'static str,
    pub help: &'static str,
    pub lands: Lands,
    /// Those of its number, if it is one.
    pub unit: Unit,
    pub bounds: Bounds,
}

impl About {
    /// For an effect to fill in.
    const AMOUNT: Self =
        Self { key: "", label: "", short: "", help: "", lands: Lands::OnEach, unit: Unit::Hp, bounds: Bounds::AMOUNT };
}

pub trait Effect {
    type Value: Value;
    const ABOUT: About;

    /// Reads on from "Every 6 s, ". `whom` is those that it reaches, such as "enemies within 2 tiles".
    fn words(value: &Self::Value, whom: &str, project: &Project) -> String;

    fn act(value: &<Self::Value as Value>::Linked, subject: &mut impl Subject);
}

/// One that an ability has reached, in a fight. Amounts are in the designer's units.
pub trait Subject {
    fn full_hp(&self) -> f64;
    /// As a hit does, but with no rolls, and it sets off no `hit`.
    fn hurt(&mut self, points: f64);
    fn mend(&mut self, points: f64);
    fn raise_shield_to(&mut self, points: f64);
    fn push_back(&mut self, tiles: f64);
    fn give(&mut self, status: StatusKind);
    fn summon(&mut self, enemy: EnemyKind, count: u32);
    fn turn_into(&mut self, enemy: EnemyKind);
    fn leave(&mut self, zone: ZoneKind);
    fn pay(&mut self, coins: f64);
}

macro_rules! effects {
    ($($key:ident: $effect:ident),*) => {
        pub const ALL: &[About] = &[$($effect::ABOUT),*];

        /// One effect of an ability, with the rows that it names looked up.
        #[derive(Clone, Debug)]
        pub enum Linked {
            $($effect(<<$effect as Effect>::Value as Value>::Linked)),*
        }

        impl Linked {
            pub fn lands(&self) -> Lands {
                match self {
                    $(Self::$effect(_) => $effect::ABOUT.lands),*
                }
            }

            #[inline]
            pub fn act(&self, subject: &mut impl Subject) {
                match self {
                    $(Self::$effect(value) => $effect::act(value, subject)),*
                }
            }
        }

        /// Every effect. One that the ability lacks is 0 or empty, and a `zone` is then -1.
        #[derive(serde::Serialize, schemars::JsonSchema)]
        pub struct Exported {
            $($key: <<$effect as Effect>::Value as Value>::Exported),*
        }

        impl Ability {
            /// Those that it has.
            pub fn effects(&self) -> Vec<&'static About> {
                [$(self.$key.as_ref().map(|_| &$effect::ABOUT)),*].into_iter().flatten().collect()
            }

            /// Every effect, whether it has it or not.
            pub fn inputs(&mut self) -> Vec<(&'static About, Input<'_>)> {
                vec![$((&$effect::ABOUT, Value::input(&mut self.$key))),*]
            }

            pub fn linked_effects(&self, rows: &impl Rows) -> Vec<Linked> {
                [$(self.$key.as_ref().map(|value| Linked::$effect(value.linked(rows)))),*].into_iter().flatten().collect()
            }

            /// `zones` are those of [`Project::zones`].
            pub fn exported_effects(&self, units: &crate::model::Units, zones: &[&Zone]) -> Exported {
                Exported {
                    $($key: Value::exported(self.$key.as_ref(), |value| units.exported(value, $effect::ABOUT.unit), zones)),*
                }
            }

            pub(super) fn effect_words(&self, project: &Project, whom: &str) -> Vec<String> {
                [$(self.$key.as_ref().map(|value| $effect::words(value, whom, project))),*].into_iter().flatten().collect()
            }
        }
    };
}

with_effects!(effects);
