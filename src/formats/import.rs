//! One file on its way into a project: a table or a map, read as the designer has chosen.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::drawing::Drawing;
use super::notes::flags;
use super::sheets::{self, Kind, Sheet, Table};
use super::{FileError, Notes, extension, files, maps};
use crate::model::{Choices, LevelId, Project, Remembered, Subject};

/// Of tables and of maps. A `.json` file may be either.
pub const EXTENSIONS: &[&str] = &["csv", "tsv", "txt", "xlsx", "xlsm", "ods", "json", "tmx", "tmj", "ldtk"];

/// A file, and where in a project it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub path: PathBuf,
    pub subject: Subject,
    /// Unset for enemies and towers, and for waves whose table names their levels.
    pub level: Option<LevelId>,
}

pub enum Contents {
    Tables(Vec<Sheet>),
    Map(Box<Drawing>),
}

impl Contents {
    /// The other files that it was read from, such as a map's tile sets.
    pub fn linked(&self) -> &[PathBuf] {
        match self {
            Self::Tables(_) => &[],
            Self::Map(drawing) => &drawing.linked,
        }
    }
}

/// By its name or, for JSON, by what is in it.
pub fn is_a_map(path: &Path) -> bool {
    match extension(path).as_str() {
        "json" => files::read_text_within(path, sheets::MOST_BYTES, None).is_ok_and(|text| maps::is_a_map(&text)),
        other => maps::EXTENSIONS.contains(&other),
    }
}

impl Order {
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn level_in(&self, project: &Project) -> Option<usize> {
        project.levels.iter().position(|level| Some(&level.id) == self.level.as_ref())
    }

    /// What was chosen when this file was last imported.
    pub fn choices(&self, project: &Project) -> Choices {
        project.choices_for(&self.remembered(Choices::default()))
    }

    fn remembered(&self, choices: Choices) -> Remembered {
        let folder = Some(files::folder_of(&self.path).to_string_lossy().into_owned());
        Remembered { file: self.file_name(), folder, subject: self.subject, level: self.level.clone(), choices }
    }

    pub fn read(&self, project: &Project, choices: &Choices) -> Result<Contents, FileError> {
        if self.subject != Subject::Map {
            return sheets::load(&self.path, choices.encoding.as_deref()).map(Contents::Tables);
        }
        let level = self.level_in(project).map(|level| &project.levels[level]);
        let names = Vec::from_iter(level.into_iter().flat_map(|level| [level.id.as_ref(), level.name.as_str()]));
        Ok(Contents::Map(maps::load(&self.path, choices, &names)?.into()))
    }

    pub fn table(&self, sheets: &[Sheet], project: &Project, choices: &Choices) -> Result<Table, String> {
        let kind = Kind::of(self.subject).ok_or("a table is no map")?;
        Table::find(sheets, kind, project, self.level_in(project), choices)
    }

    /// The project also remembers the choices. An error leaves it half changed.
    pub fn apply(&self, contents: &Contents, choices: &Choices, project: &mut Project) -> Result<Notes, String> {
        let level = self.level_in(project);
        if let (Some(id), None) = (&self.level, level) {
            return Err(format!("the level \"{id}\" that it goes into is no longer there"));
        }
        let mut notes = match contents {
            Contents::Tables(sheets) => self.table(sheets, project, choices)?.apply(project, level)?,
            Contents::Map(drawing) => {
                drawing.roles(choices).apply(project, level.ok_or("add a level first, for the map to go into")?)?
            }
        };
        // Pasted text has no name to be known by.
        if !self.file_name().is_empty() {
            let new = self.remembered(choices.clone());
            notes.warnings.extend(doubt_about_namesakes(&new, project));
            project.remember(new);
        }
        Ok(notes)
    }
}

/// Where we cannot tell whether what was chosen before is of this file.
fn doubt_about_namesakes(new: &Remembered, project: &Project) -> Option<String> {
    let has_choices = new.choices != Choices::default();
    project.imports.iter().filter(|old| old.is_named_as(new)).find_map(|old| match &old.folder {
        None if has_choices && old.choices == new.choices && !project.knows(new) => Some(format!(
            "It is read with what was chosen for a file named \"{}\" before: {}. If that was another file, choose again{}.",
            old.file,
            super::json::compact(&old.choices).trim_end(),
            flags("--afresh")
        )),
        Some(folder) if !has_choices && !Path::new(folder).join(&old.file).exists() => Some(format!(
            "What was chosen for the \"{}\" that was in another folder is not used; if it has moved, choose again.",
            old.file
        )),
        _ => None,
    })
}
