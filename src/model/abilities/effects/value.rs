//! The kinds of value that an effect can take.

use schemars::JsonSchema;
use serde::Serialize;

use super::Zone;
use crate::model::{EnemyId, EnemyKind, Split, StatusId, StatusKind, ZoneKind};

/// An effect's value, to check, edit or rename. `None` is for an ability that lacks the effect.
pub enum Input<'a> {
    Amount(&'a mut Option<f64>),
    Status(&'a mut Option<StatusId>),
    Enemy(&'a mut Option<EnemyId>),
    Enemies(&'a mut Option<Vec<Split>>),
    Zone(&'a mut Option<Zone>),
}

/// Looks up what a valid project names.
pub trait Rows {
    fn status(&self, id: &StatusId) -> StatusKind;
    fn enemy(&self, id: &EnemyId) -> EnemyKind;
    fn zone(&self, zone: &Zone) -> ZoneKind;
}

pub trait Value: Sized {
    /// As a fight needs it.
    type Linked: Clone + std::fmt::Debug;
    /// As a game gets it.
    type Exported: Serialize + JsonSchema;

    fn input(value: &mut Option<Self>) -> Input<'_>;
    fn linked(&self, rows: &impl Rows) -> Self::Linked;
    fn exported(value: Option<&Self>, in_units: impl Fn(f64) -> f64, zones: &[&Zone]) -> Self::Exported;
}

impl Value for f64 {
    type Linked = Self;
    type Exported = Self;

    fn input(value: &mut Option<Self>) -> Input<'_> {
        Input::Amount(value)
    }

    fn linked(&self, _: &impl Rows) -> Self {
        *self
    }

    fn exported(value: Option<&Self>, in_units: impl Fn(f64) -> f64, _: &[&Zone]) -> Self {
        in_units(value.copied().unwrap_or_default())
    }
}

/// A value that is made of ids, and so is exported as it is.
macro_rules! names {
    ($type:ty as $input:ident, $linked:ty, |$value:ident, $rows:ident| $link:expr) => {
        impl Value for $type {
            type Linked = $linked;
            type Exported = Self;

            fn input(value: &mut Option<Self>) -> Input<'_> {
                Input::$input(value)
            }

            fn linked(&self, $rows: &impl Rows) -> $linked {
                let $value = self;
                $link
            }

            fn exported(value: Option<&Self>, _: impl Fn(f64) -> f64, _: &[&Zone]) -> Self {
                value.cloned().unwrap_or_default()
            }
        }
    };
}

names!(StatusId as Status, StatusKind, |id, rows| rows.status(id));
names!(EnemyId as Enemy, EnemyKind, |id, rows| rows.enemy(id));
names!(Vec<Split> as Enemies, Vec<(EnemyKind, u32)>, |splits, rows| {
    splits.iter().filter(|split| split.count > 0).map(|split| (rows.enemy(&split.enemy), split.count)).collect()
});

impl Value for Zone {
    type Linked = ZoneKind;
    /// Its place in the export's `zones`. `JsonUtility` cannot read a type that holds itself.
    type Exported = i32;

    fn input(value: &mut Option<Self>) -> Input<'_> {
        Input::Zone(value)
    }

    fn linked(&self, rows: &impl Rows) -> ZoneKind {
        rows.zone(self)
    }

    fn exported(value: Option<&Self>, _: impl Fn(f64) -> f64, zones: &[&Zone]) -> i32 {
        zones.iter().position(|&zone| Some(zone) == value).map_or(-1, |place| place as i32)
    }
}

impl Input<'_> {
    pub fn is_set(&self) -> bool {
        match self {
            Self::Amount(value) => value.is_some(),
            Self::Status(value) => value.is_some(),
            Self::Enemy(value) => value.is_some(),
            Self::Enemies(value) => value.is_some(),
            Self::Zone(value) => value.is_some(),
        }
    }

    pub fn clear(self) {
        match self {
            Self::Amount(value) => *value = None,
            Self::Status(value) => *value = None,
            Self::Enemy(value) => *value = None,
            Self::Enemies(value) => *value = None,
            Self::Zone(value) => *value = None,
        }
    }
}
