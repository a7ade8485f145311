//! What the designer has said of the files that were imported, so that nobody has to say it twice.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::is_default;
use super::{LevelId, Project};

/// What a file is imported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Map,
    Statuses,
    Enemies,
    Towers,
    Curve,
    Waves,
}

impl Subject {
    /// Each may need those before it.
    pub const ALL: [Self; 6] = [Self::Map, Self::Statuses, Self::Enemies, Self::Towers, Self::Curve, Self::Waves];

    pub fn name(self) -> &'static str {
        ["map", "statuses", "enemies", "towers", "curve", "waves"][self as usize]
    }

    pub fn is_of_a_level(self) -> bool {
        !matches!(self, Self::Statuses | Self::Enemies | Self::Towers)
    }
}

/// What a layer of a map, or a part of one, stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[value(alias = "roads", alias = "path", alias = "paths")]
    Road,
    #[value(alias = "slot")]
    Slots,
    #[value(alias = "wall")]
    Walls,
    #[value(alias = "spawns", alias = "start")]
    Spawn,
    #[value(alias = "bases", alias = "end")]
    Base,
    /// Slots under it are removed.
    NoSlots,
    #[value(alias = "none")]
    Nothing,
}

/// Only what differs from how the file would be read anyway.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    /// A WHATWG label.
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
    /// A workbook's sheet, a JSON file's table or an LDtk project's level.
    #[serde(skip_serializing_if = "is_default")]
    pub sheet: Option<String>,
    /// By header.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: BTreeMap<String, Meaning>,
    /// By a layer's name, or by `layer/part`.
    #[serde(skip_serializing_if = "is_default")]
    pub layers: BTreeMap<String, Role>,
    /// Enemies walk each road the other way.
    #[serde(skip_serializing_if = "is_default")]
    pub reversed: bool,
}

impl Choices {
    pub fn set_column(&mut self, header: &str, meaning: Meaning) {
        self.columns.retain(|old, _| !old.eq_ignore_ascii_case(header));
        self.columns.insert(header.to_owned(), meaning);
    }

    /// What was said of its parts no longer holds.
    pub fn set_layer(&mut self, name: &str, role: Role) {
        let own = name.to_lowercase();
        self.layers.retain(|old, _| {
            old.to_lowercase().strip_prefix(&own).is_none_or(|rest| !rest.is_empty() && !rest.starts_with('/'))
        });
        self.layers.insert(name.to_owned(), role);
    }
}

/// What a column is taken for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Meaning {
    /// With none, the column is left out.
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<String>,
    /// As written; empty for tiles and seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub unit: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remembered {
    /// Its name, without the folder. Opening the project does not read it.
    pub file: String,
    /// The way to its folder from the project's. Without one, this is of any file of that name that has no entry of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: Option<String>,
    #[serde(rename = "as")]
    pub subject: Subject,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<LevelId>,
    pub choices: Choices,
}

impl Remembered {
    /// Whether both are of files with one name, taken for one thing.
    pub fn is_named_as(&self, other: &Self) -> bool {
        self.file == other.file && self.subject == other.subject
    }

    fn is_of(&self, other: &Self) -> bool {
        self.is_named_as(other) && self.folder == other.folder
    }
}

impl Project {
    /// Whether this very file has an entry.
    pub fn knows(&self, file: &Remembered) -> bool {
        self.imports.iter().any(|old| old.is_of(file))
    }

    /// What was said of the file for another level holds too, but for the sheet.
    pub fn choices_for(&self, file: &Remembered) -> Choices {
        let folder = file.folder.as_ref().filter(|_| self.knows(file));
        let all = || self.imports.iter().rev().filter(|old| old.is_named_as(file) && old.folder.as_ref() == folder);
        let exact = all().find(|old| old.level == file.level).map(|old| old.choices.clone());
        exact.or_else(|| all().next().map(|old| Choices { sheet: None, ..old.choices.clone() })).unwrap_or_default()
    }

    pub fn remember(&mut self, new: Remembered) {
        match self.imports.iter_mut().find(|old| old.is_of(&new) && old.level == new.level) {
            Some(old) => *old = new.clone(),
            None => self.imports.push(new.clone()),
        }
        // An entry with no choices only serves to keep another's from the file.
        let mut bearing =
            self.imports.iter().filter(|old| old.is_of(&new) || (old.is_named_as(&new) && old.folder.is_none()));
        if bearing.all(|old| is_default(&old.choices)) {
            self.imports.retain(|old| !old.is_of(&new));
        }
    }
}
