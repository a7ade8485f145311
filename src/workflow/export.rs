//! Exporting: what is measured for it, what is refused, and what the designer is told.

use std::ops::Range;
use std::path::PathBuf;

use super::{Failure, Measured, Opened};
use crate::formats::sheets::{self, Kind};
use crate::formats::{FileError, FileKind, Replace, Target, export, extension, report, tiled, write_all};
use crate::model::{Group, Level, limits};
use crate::player::{LevelReport, Source, Stage};
use crate::search::{Assessment, Progress, missed_clear_rate, with_pools_measured};

/// Waves that are off target are counted, and this many of them are named.
const NAMED_WAVES: usize = 12;

/// Where an export goes. The path's ending gives the kind of file.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub path: PathBuf,
    /// What a CSV holds.
    pub table: Kind,
    pub replace: Replace,
}

/// Some of a level's waves, as in `3-5` or `4`.
#[derive(Clone, Debug, PartialEq)]
pub struct WaveRange(Range<usize>);

impl WaveRange {
    pub const ALL: Self = Self(0..usize::MAX);
}

impl std::str::FromStr for WaveRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        match [first, last].map(|number| number.trim().parse::<usize>()) {
            [Ok(first), Ok(last)] if (1..=last).contains(&first) => Ok(Self(first - 1..last)),
            _ => Err("give a wave's number, from 1, or the first and the last, as in 3-5"),
        }
    }
}

#[derive(Default)]
pub struct Exported {
    pub paths: Vec<PathBuf>,
    /// What is wrong with the waves that were written.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Opened {
    pub fn export(
        &self,
        to: &Destination,
        levels: &[usize],
        waves: &WaveRange,
        progress: &Progress,
    ) -> Result<Exported, Failure> {
        let (project, path, kind) = (&self.project, &to.path, to.kind());
        to.check()?;
        self.check_range(kind, levels, waves)?;
        let mut exported = Exported::default();
        let only = |bytes: Vec<u8>| vec![(path.to_owned(), kind, bytes)];
        let files = match (kind, levels) {
            (FileKind::Table(table), _) => {
                // Past that limit, measuring would take far longer than the table is worth.
                let chosen = levels.iter().map(|&level| &project.levels[level]);
                let is_reviewed = table == Kind::Waves && self.refuse_too_many_spawns(chosen, waves).is_ok();
                for &level in levels.iter().filter(|_| is_reviewed) {
                    let Measured { stage, assessment, .. } = self.measure_up_to(self.stage(level)?, waves, progress)?;
                    exported.review(&stage.level, &assessment.report, &waves.0);
                }
                only(sheets::write::to_csv(table, project, levels, &waves.0))
            }
            (FileKind::Map, &[level]) => tiled::files(path, &project.levels[level].map, project.units.tile_size),
            (FileKind::Map, _) => {
                return Err(Failure::Request("a Tiled map holds one level; say which with --level".to_owned()));
            }
            (FileKind::Report, _) => {
                let measured = levels.iter().map(|&level| self.best_measure(level)).collect::<Result<Vec<_>, _>>()?;
                let playable = levels.iter().copied().filter(|&level| project.levels[level].has_groups());
                let checks = self.balance(&Vec::from_iter(playable), progress)?;
                let levels = measured.iter().map(|level| (&level.stage.level, &level.assessment));
                only(report::to_html(project, levels, &checks).into())
            }
            _ => only(self.waves_for_a_game(levels, waves, progress, &mut exported)?.into()),
        };
        exported.paths = files.iter().map(|file| file.0.clone()).collect();
        write_all(
            files.into_iter().map(|(path, kind, bytes)| (Target::new(&path, kind, to.replace), bytes)).collect(),
        )?;
        Ok(exported)
    }

    /// The JSON for a game. Difficulties and pools are written as they stand, with what they measure now.
    pub fn waves_for_a_game(
        &self,
        levels: &[usize],
        waves: &WaveRange,
        progress: &Progress,
        exported: &mut Exported,
    ) -> Result<String, Failure> {
        self.refuse_too_many_spawns(levels.iter().map(|&level| &self.project.levels[level]), waves)?;
        let measured = levels.iter().map(|&level| self.measure_up_to(self.stage(level)?, waves, progress));
        let mut measured = measured.collect::<Result<Vec<_>, _>>()?;
        for Measured { stage, .. } in &mut measured {
            let (level, has_pools) = (&stage.level, stage.level.pool_size > 1);
            if !self.project.variants_are_stale(level) || (!has_pools && level.difficulties.is_empty()) {
                continue;
            }
            exported.warnings.push(format!(
                "level \"{}\" has changed since its difficulties and pools were found, or they never were, so they are \
                 out of date; `generate` finds them",
                level.id
            ));
            if has_pools {
                stage.level = with_pools_measured(stage, &self.ledger, waves.0.end, progress)?;
            }
        }
        self.export_text(&measured, waves, progress, exported)
    }

    /// Each level is followed by those of its difficulties that have been found, which are measured here.
    pub fn export_text(
        &self,
        levels: &[Measured],
        waves: &WaveRange,
        progress: &Progress,
        exported: &mut Exported,
    ) -> Result<String, Failure> {
        self.refuse_too_many_spawns(levels.iter().map(|level| &level.stage.level), waves)?;
        let mut all = Vec::new();
        for Measured { stage, assessment, .. } in levels {
            all.push(export::Entry { stage: stage.clone(), report: assessment.report.clone(), difficulty: None });
            for difficulty in stage.level.difficulties.iter().filter(|difficulty| !difficulty.waves.is_empty()) {
                let project = self.project.with_levels(vec![stage.level.at(difficulty)]);
                let variant = Stage::new(&project, 0).map_err(|invalid| self.refuse(invalid))?;
                let Measured { stage: variant, assessment, .. } = self.measure_up_to(variant, waves, progress)?;
                let difficulty = Some((&stage.level.id, difficulty.name.as_str()));
                all.push(export::Entry { stage: variant, report: assessment.report, difficulty });
            }
        }
        all.iter().for_each(|entry| exported.review(&entry.stage.level, &entry.report, &waves.0));
        Ok(export::to_text(&self.project, &all, &waves.0))
    }

    /// As [`Self::best_measure`], but with no causes, and no further than the last of these waves.
    fn measure_up_to(&self, stage: Stage, waves: &WaveRange, progress: &Progress) -> Result<Measured, Failure> {
        let report = self.ledger.measure(&stage, &stage.lineups(), waves.0.end, &progress.abandoned)?;
        let assessment = Assessment { report, notes: Vec::new() }.or_judgement(&self.project, &stage.level);
        Ok(Measured { stage, assessment, feel: None })
    }

    fn check_range(&self, kind: FileKind, levels: &[usize], waves: &WaveRange) -> Result<(), Failure> {
        let cause = match (kind, levels) {
            _ if *waves == WaveRange::ALL => return Ok(()),
            (FileKind::Export | FileKind::Table(Kind::Waves | Kind::Curve), &[level]) => {
                let Level { id, waves: all, .. } = &self.project.levels[level];
                if waves.0.end <= all.len() {
                    return Ok(());
                }
                format!("level \"{id}\" has {} waves, so there is no wave {}", all.len(), waves.0.end)
            }
            (_, [_]) => format!("--waves is for the JSON and for tables of waves, but this is a {kind}"),
            _ => "--waves is for one level; say which with --level".to_owned(),
        };
        Err(Failure::Request(format!("{}: {cause}", self.source.display())))
    }

    fn refuse_too_many_spawns<'a>(
        &self,
        levels: impl Iterator<Item = &'a Level>,
        waves: &WaveRange,
    ) -> Result<(), Failure> {
        let total: u64 = levels.map(|level| spawns_in(level, &waves.0)).sum();
        if total <= limits::EXPORTED_SPAWNS {
            return Ok(());
        }
        Err(Failure::Request(format!(
            "{}: the export would list {total} spawns, but the limit is {}; export it in parts, with --level and --waves",
            self.source.display(),
            limits::EXPORTED_SPAWNS
        )))
    }
}

/// With those of their pools and difficulties.
fn spawns_in(level: &Level, waves: &Range<usize>) -> u64 {
    let count = |groups: &[Group]| groups.iter().map(|group| u64::from(group.count)).sum::<u64>();
    let of_wave = |index: usize| {
        let wave = &level.waves[index];
        let variants = wave.alternatives.iter().chain(level.difficulties.iter().flat_map(|it| it.waves.get(index)));
        count(&wave.groups) + variants.map(|variant| count(&variant.groups)).sum::<u64>()
    };
    (waves.start..waves.end.min(level.waves.len())).map(of_wave).sum()
}

impl Exported {
    fn review(&mut self, level: &Level, report: &LevelReport, waves: &Range<usize>) {
        let id = &level.id;
        if report.source != Source::Simulator {
            self.notes.push(format!("level \"{id}\" has the figures that your game measured"));
        }
        if !level.has_groups() {
            return self.warnings.push(format!("level \"{id}\" has only empty waves; `generate` fills them"));
        }
        let written = Vec::from_iter(report.waves.iter().enumerate().filter(|(index, _)| waves.contains(index)));
        let off = Vec::from_iter(written.iter().filter(|(_, wave)| wave.misses()));
        if !off.is_empty() {
            let named = off.iter().take(NAMED_WAVES).map(|(index, wave)| {
                let [measured, target] = [wave.measured, wave.target].map(|value| level.metric.format(value));
                format!("wave {} measures {measured} for {target}", index + 1)
            });
            let named = Vec::from_iter(named.chain((off.len() > NAMED_WAVES).then(|| "and more".to_owned())));
            let (count, all) = (off.len(), written.len());
            self.warnings.push(format!("level \"{id}\" has {count} of {all} waves off target: {}", named.join(", ")));
        }
        let strays = written.iter().flat_map(|&(index, wave)| {
            let pool = level.waves[index].alternatives.iter().filter(|_| level.pool_size > 1);
            pool.filter(|other| !level.tolerates(other.measured, wave.target))
        });
        let strays = Some(strays.count()).filter(|&count| count > 0);
        self.warnings.extend(strays.map(|count| format!("level \"{id}\" has {count} of its pools' waves off target")));
        let clear_rate = missed_clear_rate(level, report).filter(|_| report.waves.len() == level.waves.len());
        self.warnings.extend(clear_rate.map(|miss| format!("level \"{id}\" is off its clear rate: {miss}")));
    }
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
