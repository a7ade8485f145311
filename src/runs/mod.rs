//! Recorded runs: replayed, summed up, and used to fit a crowd.

mod calibration;
mod crowd_fit;
mod likelihood;
mod played;
mod summary;
mod taste_fit;
mod versions;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

pub use calibration::{Calibration, Errors, Finding, calibrate};
pub use played::{Difference, PlayedRun};
pub use summary::{People, SiteUse, Summary, TowerUse};
pub use versions::{Age, Version};

use crate::expert::{Effort, Watch};
use crate::formats::FileError;
use crate::formats::run_file::RunFile;
use crate::model::Project;
use crate::player::Halt;

/// Those of one level, in an order that their contents settle.
pub struct LevelRuns {
    /// The level's place in the project.
    pub level: usize,
    /// The one with most runs first.
    pub versions: Vec<Version>,
}

#[derive(Default)]
pub struct Study {
    pub levels: Vec<LevelRuns>,
    /// Runs that the project has no place for.
    pub skipped: Vec<FileError>,
    /// Those that repeat another file.
    pub copies: Vec<PathBuf>,
}

impl LevelRuns {
    pub fn runs(&self) -> impl Iterator<Item = &PlayedRun> {
        self.versions.iter().flat_map(|version| &version.runs)
    }
}

impl Study {
    /// Replays every run, for an effort of 1 in all.
    pub fn of(project: &Project, files: &[Arc<RunFile>], watch: Watch) -> Result<Self, Halt> {
        let versions::Sorted { groups, skipped, copies } = versions::sort(project, files);
        let mut study = Self { levels: Vec::new(), skipped, copies };
        for (level, mut version, members) in groups {
            let runs = members.into_par_iter().map(|file| {
                (watch.spent)(Effort(1.0 / files.len() as f64));
                PlayedRun::replay(&version, file, watch.cancel)
            });
            version.runs = runs.collect::<Result<_, _>>()?;
            match study.levels.last_mut().filter(|own| own.level == level) {
                Some(own) => own.versions.push(version),
                None => study.levels.push(LevelRuns { level, versions: vec![version] }),
            }
        }
        Ok(study)
    }
}
