//! What the editor remembers between runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Imported;
use crate::formats::{FileError, write_atomically};

const RECENT_FILES: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub appearance: Appearance,
    /// Leave the waves as they are while their targets are dragged.
    pub holds_waves: bool,
    /// Do not have the expert play each level as it changes.
    pub hides_expert: bool,
    /// Ask for file names in the window, not with the system's dialog.
    pub typed_paths: bool,
    pub game: crate::game::GameSettings,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// By recent project: the files that were imported into it.
    pub imported: BTreeMap<PathBuf, Vec<Imported>>,
}

impl Preferences {
    /// Missing or damaged preferences are no reason not to start.
    pub fn load(home: &Path) -> Self {
        let text = std::fs::read_to_string(home.join("preferences.json")).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub fn save(&self, home: &Path) -> Result<(), FileError> {
        write_atomically(&home.join("preferences.json"), serde_json::json!(self).to_string())
    }

    /// JSON cannot hold a path that is not Unicode, so such a file is not remembered.
    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(RECENT_FILES);
        self.imported.retain(|project, _| self.recent.contains(project));
    }
}

/// Where a project with no file is offered a place. Finder starts a program in `/`, where nothing can be saved.
pub fn starting_folder() -> PathBuf {
    let current = std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
    current.or_else(dirs::document_dir).or_else(dirs::home_dir).unwrap_or_default()
}
