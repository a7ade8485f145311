//! The library's stable face.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::formats::{FileKind, Replace, Stamp, Target, is_same_file, project_file};
use crate::search::Progress;
use crate::workflow::{Exported, Failure, Measured, Opened, WaveRange};

/// One enemy table, one tower table and their levels.
#[derive(Clone, Debug)]
pub struct Project {
    opened: Opened,
    /// Its own file, as this program last read or wrote it.
    seen: Arc<Mutex<Stamp>>,
}

/// What went wrong. Its message names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// How one level's waves play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// The mean squared difference between target and measured.
    pub variance: f64,
    /// The fights behind these figures.
    pub simulations: u64,
    pub waves: Vec<WaveMeasurement>,
}

/// One wave, in its level's metric.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaveMeasurement {
    pub target: f64,
    pub measured: f64,
    /// Whether it is further from its target than the level's tolerance allows.
    pub misses: bool,
}

impl Project {
    /// Reads a project file, or a built-in one such as `preset:classic`.
    pub fn load(source: impl AsRef<Path>) -> Result<Self, Error> {
        let seen = Arc::new(Stamp::of(source.as_ref()).into());
        let project = project_file::load(source.as_ref()).map_err(plain)?;
        Ok(Self { opened: Opened::new(project, source.as_ref()), seen })
    }

    /// Writes the file in one step, or leaves it as it was. It replaces only an empty file, the file that was loaded if
    /// no other program has changed it, or an untouched earlier save of that same input. A project that would be too
    /// large to open is saved without the search's other candidates.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write(path.as_ref(), Replace::Untouched)
    }

    /// As [`Self::save`], but whatever the file holds is replaced.
    pub fn save_over(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write(path.as_ref(), Replace::Anything)
    }

    fn write(&self, path: &Path, replace: Replace) -> Result<(), Error> {
        let (text, _) = project_file::to_save(&self.opened.project, path);
        if !is_same_file(path, &self.opened.source) {
            return Target::made_from([&*self.opened.source], path, replace).write(text).map(drop).map_err(plain);
        }
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let expected = if replace == Replace::Anything { Stamp::of(path) } else { *seen };
        *seen = Target::in_place(path, expected).write(text).map_err(plain)?;
        Ok(())
    }

    pub fn level_ids(&self) -> Vec<String> {
        self.opened.project.levels.iter().map(|level| level.id.0.clone()).collect()
    }

    /// Searches for waves that follow the level's curve, and makes the best found its waves.
    pub fn generate(&mut self, level_id: &str, seed: u32) -> Result<Measurement, Error> {
        let level = self.level(level_id)?;
        self.opened.project.levels[level].search.seed = seed;
        let mut measured = self.opened.generate(level, &Progress::default()).map_err(plain)?;
        self.opened.find_variants(level, &mut measured, &Progress::default()).map_err(plain)?;
        Ok(measurement(measured))
    }

    /// Measures the level's waves as they stand.
    pub fn simulate(&self, level_id: &str) -> Result<Measurement, Error> {
        self.opened.measure(self.level(level_id)?).map(measurement).map_err(plain)
    }

    /// The JSON that a game loads, for every level.
    pub fn export_json(&self) -> Result<String, Error> {
        let (levels, progress) = (self.opened.levels(None).map_err(plain)?, Progress::default());
        let text = self.opened.waves_for_a_game(&levels, &WaveRange::ALL, &progress, &mut Exported::default());
        let text = text.map_err(plain)?;
        Ok(String::from_utf8(FileKind::Export.sealed(text.into())).expect("a fingerprint is text"))
    }

    fn level(&self, id: &str) -> Result<usize, Error> {
        Ok(self.opened.levels(Some(id)).map_err(plain)?[0])
    }
}

fn plain(failure: impl Into<Failure>) -> Error {
    Error(failure.into().to_string())
}

fn measurement(measured: Measured) -> Measurement {
    let report = measured.assessment.report;
    let waves = (report.waves.iter())
        .map(|wave| WaveMeasurement { target: wave.target, measured: wave.measured, misses: wave.misses() })
        .collect();
    Measurement { variance: report.variance(), simulations: report.fights, waves }
}
