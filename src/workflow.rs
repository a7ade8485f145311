//! The steps that the commands and the library share: pick levels, measure one, generate one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::balance::{self, Balance, Depth, Suggestion};
use crate::formats::sheets::{self, Kind};
use crate::formats::{FileError, FileKind, Replace, Target, export, extension, report, tiled, write_all};
use crate::game::GameError;
use crate::model::{Invalid, LevelId, Project};
use crate::player::{Builder, Draw, Halt, Simulator, Source, Stage, measure};
use crate::search::{self, Assessment, Found, Progress};

/// Problems past this many are counted and not listed.
const LISTED_PROBLEMS: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}", list_problems(.source_path, .invalid))]
    Invalid { source_path: PathBuf, invalid: Invalid },
    #[error("{0}")]
    Request(String),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Halted(#[from] Halt),
}

fn list_problems(source: &Path, Invalid(problems): &Invalid) -> String {
    let listed = problems.iter().take(LISTED_PROBLEMS).map(|problem| format!("{}: {problem}", source.display()));
    let more = (problems.len() > LISTED_PROBLEMS).then(|| format!("and {} more", problems.len() - LISTED_PROBLEMS));
    listed.chain(more).collect::<Vec<_>>().join("\n")
}

/// A project, and where it came from for the sake of messages.
#[derive(Clone, Debug)]
pub struct Opened {
    pub project: Project,
    pub source: PathBuf,
}

pub struct Measured {
    pub stage: Stage,
    pub assessment: Assessment,
}

impl Measured {
    /// In our simulator.
    pub fn of(stage: Stage) -> Result<Self, Failure> {
        Ok(Self { assessment: search::assess(&stage, &AtomicBool::new(false))?, stage })
    }
}

impl Opened {
    pub fn load(source: &Path) -> Result<Self, Failure> {
        Ok(Self { project: crate::formats::project_file::load(source)?, source: source.to_owned() })
    }

    /// The level with this id, or all of them. They are valid.
    pub fn levels(&self, id: Option<&str>) -> Result<Vec<usize>, Failure> {
        let chosen = self.find(id)?;
        self.project.validate(chosen.iter().copied()).map_err(|invalid| self.refuse(invalid))?;
        Ok(chosen)
    }

    /// The level with this id, or all of them, valid or not.
    pub fn find(&self, id: Option<&str>) -> Result<Vec<usize>, Failure> {
        let all = &self.project.levels;
        let chosen: Vec<usize> = (0..all.len()).filter(|&index| id.is_none_or(|id| all[index].id.0 == id)).collect();
        if let (Some(id), true) = (id, chosen.is_empty()) {
            let ids: Vec<_> = all.iter().map(|level| level.id.0.as_str()).collect();
            let source = self.source.display();
            return Err(Failure::Request(format!(
                "{source}: there is no level \"{id}\"; the levels are: {}",
                ids.join(", ")
            )));
        }
        Ok(chosen)
    }

    pub fn measure(&self, level: usize) -> Result<Measured, Failure> {
        Measured::of(self.stage(level)?)
    }

    /// What the designer's game measured, if it has judged the level as it stands; otherwise what our simulator does.
    pub fn best_measure(&self, level: usize) -> Result<Measured, Failure> {
        let Measured { stage, assessment } = self.measure(level)?;
        Ok(Measured { assessment: assessment.or_judgement(&self.project, &stage.level), stage })
    }

    /// Searches, keeps the candidates in the level, and applies the best.
    pub fn generate(&mut self, level: usize, progress: &Progress) -> Result<Measured, Failure> {
        self.refuse_the_impossible(level)?;
        let Found { candidates, report, .. } = search::generate(&self.stage(level)?, &Simulator, progress)?;
        self.project.levels[level].apply(&candidates[0]);
        self.project.levels[level].candidates = candidates;
        self.project.levels[level].judgement = None;

        let stage = self.stage(level)?;
        let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
        Ok(Measured { assessment: Assessment::of(&stage, &players, report)?, stage })
    }

    /// A target that no wave can have is not searched for.
    pub fn refuse_the_impossible(&self, level: usize) -> Result<(), Failure> {
        let level = &self.project.levels[level];
        let Some((wave, cause)) = level.impossible_target() else { return Ok(()) };
        let (source, id, number) = (self.source.display(), &level.id, wave + 1);
        Err(Failure::Request(format!("{source}: level \"{id}\", wave {number}: target {cause}")))
    }

    /// Finds the difficulties and pools that the level asks for, and keeps them in it and in what was `measured` of it.
    pub fn find_variants(&mut self, level: usize, measured: &mut Measured, progress: &Progress) -> Result<(), Failure> {
        let variants = search::find_variants(&self.project, &self.stage(level)?, progress)?;
        measured.assessment.report.fights += variants.fights;
        variants.keep(&mut self.project, level);
        measured.stage = self.stage(level)?;
        Ok(())
    }

    pub fn balance(&self, levels: &[usize], progress: &Progress) -> Result<Vec<Arc<Balance>>, Failure> {
        let stages = levels.iter().map(|&level| self.stage(level)).collect::<Result<Vec<_>, _>>()?;
        progress.follow(stages.iter().map(|stage| Depth::FULL.effort(stage)).sum(), |watch| {
            stages.into_iter().map(|stage| Ok(Balance::check(stage.into(), Depth::FULL, watch)?.into())).collect()
        })
    }

    pub fn suggest_prices(&self, checks: &[Arc<Balance>], progress: &Progress) -> Result<Suggestion, Failure> {
        let effort = checks.iter().map(|own| Suggestion::effort(&own.stage)).sum();
        Ok(progress.follow(effort, |watch| balance::suggest(&self.project, checks, watch))?)
    }

    pub fn export(&self, to: &Destination, levels: &[usize], progress: &Progress) -> Result<Exported, Failure> {
        let (project, path, kind) = (&self.project, &to.path, to.kind());
        to.check()?;
        let is_measured = matches!(kind, FileKind::Export | FileKind::Report);
        let measured = levels
            .iter()
            .filter(|_| is_measured)
            .map(|&level| self.best_measure(level))
            .collect::<Result<Vec<_>, _>>()?;
        let only = |bytes: Vec<u8>| vec![(path.to_owned(), kind, bytes)];
        let files = match (kind, levels) {
            (FileKind::Table(table), _) => only(sheets::write::to_csv(table, project, levels)),
            (FileKind::Map, &[level]) => tiled::files(path, &project.levels[level].map, project.units.tile_size),
            (FileKind::Map, _) => {
                return Err(Failure::Request("a Tiled map holds one level; say which with --level".to_owned()));
            }
            (FileKind::Report, _) => {
                let playable = levels.iter().copied().filter(|&level| project.levels[level].has_groups());
                let checks = self.balance(&Vec::from_iter(playable), progress)?;
                let levels = measured.iter().map(|own| (&own.stage.level, &own.assessment));
                only(report::to_html(project, levels, &checks).into())
            }
            _ => only(self.export_text(&measured)?.into()),
        };
        let paths = files.iter().map(|file| file.0.clone()).collect();
        write_all(files.into_iter().map(|(path, kind, bytes)| (Target::new(&path, kind, to.replace), bytes)).collect())?;
        let misses = measured.iter().map(|level| level.assessment.report.misses()).sum();
        let judged = measured.iter().filter(|level| level.assessment.report.source != Source::Simulator);
        let judged = judged.map(|level| level.stage.level.id.clone()).collect();
        let stale = measured.iter().map(|own| &own.stage.level).filter(|level| project.variants_are_stale(level));
        let stale = stale.filter(|level| level.pool_size > 1 || !level.difficulties.is_empty());
        let stale = stale.map(|level| level.id.clone()).collect();
        Ok(Exported { paths, misses, judged, stale })
    }

    /// Each level is followed by those of its difficulties that have been found, which are measured here.
    pub fn export_text(&self, levels: &[Measured]) -> Result<String, Failure> {
        let mut all = Vec::new();
        for Measured { stage, assessment } in levels {
            all.push(export::Entry { stage: stage.clone(), report: assessment.report.clone(), difficulty: None });
            for difficulty in stage.level.difficulties.iter().filter(|own| !own.waves.is_empty()) {
                let project = self.project.with_levels(vec![stage.level.at(difficulty)]);
                let own = Stage::new(&project, 0).map_err(|invalid| self.refuse(invalid))?;
                let players = Builder::draw(&own, &own.level.player, Draw::Reported);
                let report = measure(&own, &Simulator, &players, &own.lineups(), &AtomicBool::new(false))?;
                all.push(export::Entry { stage: own, report, difficulty: Some((&stage.level.id, &difficulty.name)) });
            }
        }
        Ok(export::to_text(&self.project, &all))
    }

    pub fn stage(&self, level: usize) -> Result<Stage, Failure> {
        Stage::new(&self.project, level).map_err(|invalid| self.refuse(invalid))
    }

    fn refuse(&self, invalid: Invalid) -> Failure {
        Failure::Invalid { source_path: self.source.clone(), invalid }
    }
}

/// Where an export goes. The path's ending gives the kind of file.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub path: PathBuf,
    /// What a CSV holds.
    pub table: Kind,
    pub replace: Replace,
}

impl Destination {
    fn kind(&self) -> FileKind {
        match extension(&self.path).as_str() {
            "csv" => FileKind::Table(self.table),
            "tmx" | "tmj" => FileKind::Map,
            "html" | "htm" => FileKind::Report,
            _ => FileKind::Export,
        }
    }

    /// Whether it can and may be written.
    pub fn check(&self) -> Result<(), FileError> {
        Target::new(&self.path, self.kind(), self.replace).check()?;
        let image = (self.kind() == FileKind::Map).then(|| tiled::image_beside(&self.path));
        image.map_or(Ok(()), |image| Target::new(&image, FileKind::Picture, self.replace).check())
    }
}

pub struct Exported {
    pub paths: Vec<PathBuf>,
    /// Of the waves that were measured for it.
    pub misses: usize,
    /// The levels whose figures are those of the designer's game.
    pub judged: Vec<LevelId>,
    /// The levels that have changed since their difficulties and pools were found.
    pub stale: Vec<LevelId>,
}
