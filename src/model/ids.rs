//! The names by which one part of a project refers to another.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        #[schemars(inline)]
        pub struct $name(pub String);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.to_owned())
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }
    )*};
}

ids!(EnemyId, TowerId, PathId, LevelId, HeroId, SpellId, StatusId, DamageType, Tag);

impl Tag {
    /// Tags that differ only in letter case are one.
    pub fn word(&self) -> String {
        self.0.to_lowercase()
    }
}

/// A row of the enemy table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnemyKind(pub usize);

/// A place among the project's statuses or, past their end, one that a flat field stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatusKind(pub u32);

/// A place among the project's zones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZoneKind(pub usize);

/// `wanted` if it is free, otherwise its stem with the first free number: `grunt-2`, `grunt-3`.
pub fn unused_id<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: std::collections::HashSet<&str> = taken.collect();
    let stem = match wanted.rsplit_once('-') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => wanted,
    };
    let mut id = wanted.to_owned();
    let mut number = 1;
    while taken.contains(id.as_str()) {
        number += 1;
        id = format!("{stem}-{number}");
    }
    id
}
