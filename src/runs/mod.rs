//! Recorded runs: replayed, summed up, and used to fit a crowd.

mod calibration;
mod crowd_fit;
mod likelihood;
mod played;
mod summary;
mod taste_fit;
mod versions;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub use calibration::{Calibration, Errors, Finding, calibrate};
pub use played::{Difference, PlayedRun, likeliest_layout};
pub use summary::{People, SiteUse, Summary, TowerUse};
pub use versions::{Age, Sorted, Version, sort};

use crate::comparison::Analysis;
use crate::expert::{Effort, Watch};
use crate::formats::FileError;
use crate::formats::run_file::RunFile;
use crate::model::matched::Trust;
use crate::model::{LevelId, Project};
use crate::player::Halt;

/// Those of one level, in an order that their contents settle.
pub struct LevelRuns {
    /// The level's place in the project.
    pub level: usize,
    pub id: LevelId,
    /// The one with most runs first.
    pub versions: Vec<Version>,
    /// Whether the project's rules have been compared with the game as they now are, and were roughly right.
    are_rules_matched: bool,
}

#[derive(Default)]
pub struct Study {
    pub levels: Vec<LevelRuns>,
    /// Runs that the project has no place for, and copies of others.
    pub skipped: Vec<FileError>,
    /// Of all the runs, since someone who left at once may still have answered.
    pub answers: Analysis,
}

impl LevelRuns {
    pub fn runs(&self) -> impl Iterator<Item = &PlayedRun> {
        self.versions.iter().flat_map(|version| &version.runs).map(Arc::as_ref)
    }

    /// Whether most of these, of those that have builds, do not replay as they were recorded. Matched rules are seldom
    /// exact in every wave, so for those it is enough that each wave leaks about as much over all the runs.
    fn rules_differ<'a>(&self, runs: impl Iterator<Item = &'a PlayedRun> + Clone) -> bool {
        let built = runs.filter(|run| !run.file.recording.builds.is_empty());
        let (mut gaps, mut all) = (BTreeMap::<usize, f64>::new(), 0.0);
        for run in built.clone() {
            for (wave, (recorded, replayed)) in run.leaks.iter().zip(&run.replayed_leaks).enumerate() {
                *gaps.entry(wave).or_default() += recorded - replayed;
                all += recorded;
            }
        }
        let is_near = self.are_rules_matched && gaps.values().map(|gap| gap.abs()).sum::<f64>() <= Trust::NEAR * all;
        !is_near && 2 * built.clone().filter(|run| run.difference.is_some()).count() > built.count()
    }

    /// The same of those that a game recorded of the level as it stands.
    pub fn call_for_matching(&self) -> bool {
        let current =
            self.versions.iter().filter(|version| version.age == Age::Current).flat_map(|version| &version.runs);
        self.rules_differ(current.filter(|run| run.file.recording.played.is_none()).map(Arc::as_ref))
    }

    /// Failing that, the level as it stands, or else the version with most runs.
    pub fn version_named(&self, name: Option<&str>) -> &Version {
        let named = self.versions.iter().find(|own| Some(own.name.as_str()) == name);
        let current = self.versions.iter().find(|own| own.age == Age::Current && own.stage.level.id == self.id);
        named.or(current).unwrap_or(&self.versions[0])
    }
}

impl Study {
    /// Replays every run, for an effort of 1 in all.
    pub fn of(project: &Project, files: &[Arc<RunFile>], watch: Watch) -> Result<Self, Halt> {
        let versions::Sorted { groups, skipped } = versions::sort(project, files);
        let answers = Analysis::of(files.iter().map(|file| &file.recording));
        let mut study = Self { levels: Vec::new(), skipped, answers };
        let are_rules_matched = project.trust().is_roughly_right();
        for (level, mut version, members) in groups {
            let runs = members.into_par_iter().map(|(file, script)| {
                (watch.spent)(Effort(1.0 / files.len() as f64));
                PlayedRun::replay(&version.stage, file, script, watch.cancel).map(Arc::new)
            });
            version.runs = runs.collect::<Result<_, _>>()?;
            version.summary = Summary::of(&version);
            match study.levels.last_mut().filter(|own| own.level == level) {
                Some(own) => own.versions.push(version),
                None => study.levels.push(LevelRuns {
                    level,
                    id: project.levels[level].id.clone(),
                    versions: vec![version],
                    are_rules_matched,
                }),
            }
        }
        Ok(study)
    }
}
