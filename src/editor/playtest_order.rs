//! What the designer has chosen to send to testers, and the job that writes it.

use std::path::{Path, PathBuf};

use super::{Editor, Job, Lane};
use crate::formats::playtest_folder::{self, Written};
use crate::formats::{FileError, Replace};
use crate::model::{Playlist, Project, Unplayable, Version, WavesOf, limits};

/// One line of a list that is chosen from.
pub struct Tick {
    pub version: Version,
    pub is_on: bool,
}

pub struct PlaytestOrder {
    pub is_blind: bool,
    pub levels: Vec<Tick>,
    pub versions: Vec<Tick>,
}

impl PlaytestOrder {
    /// It starts from the present waves of the level in view.
    pub fn new(project: &Project, level: usize) -> Self {
        let tick =
            |version: Version| Tick { is_on: (version.level, version.waves) == (level, WavesOf::Level), version };
        let versions = project.versions();
        let levels = versions.iter().filter(|own| own.waves == WavesOf::Level).cloned().map(tick).collect();
        Self { is_blind: false, levels, versions: versions.into_iter().map(tick).collect() }
    }

    fn chosen(&self) -> impl Iterator<Item = &Version> {
        let ticks = if self.is_blind { &self.versions } else { &self.levels };
        ticks.iter().filter(|tick| tick.is_on).map(|tick| &tick.version)
    }

    pub fn count(&self) -> usize {
        self.chosen().count()
    }

    pub fn is_complete(&self) -> bool {
        if self.is_blind { (2..=limits::COMPARED).contains(&self.count()) } else { self.count() > 0 }
    }

    pub fn playlist(&self, project: &Project) -> Result<Playlist, Unplayable> {
        match self.is_blind {
            true => Playlist::comparing(project, &Vec::from_iter(self.chosen().cloned())),
            false => Playlist::of_levels(project, &Vec::from_iter(self.chosen().map(|own| own.level))),
        }
    }
}

impl Editor {
    /// Beside the project, and named after it.
    pub fn usual_playtest_folder(&self) -> PathBuf {
        let Some(project) = self.document.path() else {
            return super::starting_folder().join("playtest");
        };
        project.with_file_name(format!("{}-playtest", project.file_stem().unwrap_or_default().display()))
    }

    pub fn make_playtest(&self, list: Playlist, folder: &Path, replace: Replace) -> Job<Result<Written, FileError>> {
        let folder = folder.to_owned();
        self.workers.spawn(Lane::Quick, move |_| Ok(playtest_folder::write(&folder, &list, replace)))
    }
}
