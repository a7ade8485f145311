//! The library's stable face.

use std::path::Path;

use crate::formats::{FileKind, Replace, project_file};
use crate::search::Progress;
use crate::workflow::{Failure, Measured, Opened};

/// One enemy table, one tower table and their levels.
#[derive(Clone, Debug)]
pub struct Project(Opened);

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
    /// Every fight that was run.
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
        Opened::load(source.as_ref()).map(Self).map_err(plain)
    }

    /// Replaces the file in one step, whatever it holds, or leaves it as it was. A project that would be too large to
    /// open is saved without the search's other candidates.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (text, _) = project_file::within_the_limit(&self.0.project);
        Replace::Anything.write_one(path.as_ref(), FileKind::Project, text).map_err(plain)
    }

    pub fn level_ids(&self) -> Vec<String> {
        self.0.project.levels.iter().map(|level| level.id.0.clone()).collect()
    }

    /// Searches for waves that follow the level's curve, and makes the best found its waves.
    pub fn generate(&mut self, level_id: &str, seed: u32) -> Result<Measurement, Error> {
        let level = self.level(level_id)?;
        self.0.project.levels[level].search.seed = seed;
        let mut measured = self.0.generate(level, &Progress::default()).map_err(plain)?;
        self.0.find_variants(level, &mut measured, &Progress::default()).map_err(plain)?;
        Ok(measurement(measured))
    }

    /// Measures the level's waves as they stand.
    pub fn simulate(&self, level_id: &str) -> Result<Measurement, Error> {
        self.0.measure(self.level(level_id)?).map(measurement).map_err(plain)
    }

    /// The JSON that a game loads, for every level.
    pub fn export_json(&self) -> Result<String, Error> {
        let levels = self.0.levels(None).map_err(plain)?.into_iter().map(|level| self.0.best_measure(level));
        self.0.export_text(&levels.collect::<Result<Vec<_>, _>>().map_err(plain)?).map_err(plain)
    }

    fn level(&self, id: &str) -> Result<usize, Error> {
        Ok(self.0.levels(Some(id)).map_err(plain)?[0])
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
