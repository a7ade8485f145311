//! The levels that a tester is given to play, and the versions of a level that can be compared.

use serde::{Deserialize, Serialize};

use super::omit::is_default;
use super::{Fingerprint, Invalid, Level, LevelId, Project, Wave, limits};

pub const PLAYLIST_FORMAT: &str = "wavewright-playtest";
pub const PLAYLIST_VERSION: u32 = 1;
/// The tile set whose images maps are drawn with.
const TERRAIN_SET: &str = "terrain";

/// It holds nothing of the designer's aims.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Playlist {
    format: String,
    version: u32,
    /// With no levels, since the versions of one level share its id.
    pub project: Project,
    pub entries: Vec<Entry>,
    #[serde(default, skip_serializing)]
    fingerprint: Fingerprint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The designer's name for it. Every entry of a blind comparison has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub compared_as: Option<String>,
    pub level: Level,
}

/// One set of waves for one of a project's levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub name: String,
    pub level: usize,
    pub waves: WavesOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WavesOf {
    Level,
    Candidate(usize),
    Difficulty(usize),
}

#[derive(Debug, thiserror::Error)]
pub enum Unplayable {
    #[error("no level has any waves to play; generate some first")]
    NoLevels,
    #[error("level \"{0}\" has no waves to play; generate some first")]
    NoWaves(LevelId),
    #[error(
        "the difficulties of level \"{0}\" are out of date, since it has changed after they were found; generate, or \
         Find Variants in the editor, finds them again"
    )]
    StaleDifficulty(LevelId),
    #[error("a comparison takes from 2 to {most} versions, but this has {0}", most = limits::COMPARED)]
    VersionCount(usize),
    #[error("every version in a comparison needs a name")]
    Unnamed,
    #[error("two versions are named \"{0}\"")]
    SameName(String),
    #[error("\"{0}\" and \"{1}\" play exactly alike, so there is nothing to compare")]
    Alike(String, String),
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

impl Level {
    pub fn sends_enemies(&self) -> bool {
        !self.waves.iter().all(Wave::is_empty)
    }
}

impl Project {
    /// Level by level: its present waves, its candidates, and the difficulties that have been found.
    pub fn versions(&self) -> Vec<Version> {
        let mut all = Vec::new();
        for (index, level) in self.levels.iter().enumerate() {
            let is_shared = self.levels.iter().filter(|other| other.title() == level.title()).count() > 1;
            let title = if is_shared { &level.id.0 } else { level.title() };
            let present = level.sends_enemies().then(|| (title.to_owned(), WavesOf::Level));
            let candidates = (0..level.candidates.len())
                .map(|at| (format!("{title}, candidate {}", at + 1), WavesOf::Candidate(at)));
            let found = level.difficulties.iter().enumerate().filter(|(_, own)| !own.waves.is_empty());
            let difficulties = found.map(|(at, own)| (format!("{title}, {}", own.name), WavesOf::Difficulty(at)));
            let versions = present.into_iter().chain(candidates).chain(difficulties);
            all.extend(versions.map(|(name, waves)| Version { name, level: index, waves }));
        }
        all
    }
}

impl Version {
    /// It keeps the level's id, which its runs then carry.
    fn level_in(&self, project: &Project) -> Level {
        let mut level = project.levels[self.level].clone();
        let source = &project.levels[self.level];
        match self.waves {
            WavesOf::Level => {}
            WavesOf::Candidate(at) => level.take_waves(&source.candidates[at].waves),
            WavesOf::Difficulty(at) => level.take_waves(&source.difficulties[at].waves),
        }
        level
    }
}

impl Playlist {
    fn new(project: &Project, entries: impl Iterator<Item = Entry>) -> Result<Self, Unplayable> {
        let stripped = |Entry { compared_as, level }| {
            let name = if compared_as.is_some() { String::new() } else { level.name.clone() };
            let bare = project.as_played(&level).levels.remove(0);
            Entry { compared_as, level: Level { name, map: level.map, ..bare } }
        };
        let mut tables = project.with_levels(Vec::new());
        tables.name.clone_from(&project.name);
        tables.tile_sets.extend(project.tile_sets.iter().find(|set| set.name == TERRAIN_SET).cloned());
        let (format, entries) = (PLAYLIST_FORMAT.to_owned(), entries.map(stripped).collect());
        let list = Self { format, version: PLAYLIST_VERSION, project: tables, entries, fingerprint: Fingerprint };
        list.check().map(|()| list)
    }

    pub fn of_levels(project: &Project, levels: &[usize]) -> Result<Self, Unplayable> {
        project.validate(levels.iter().copied())?;
        Self::new(project, levels.iter().map(|&at| Entry { compared_as: None, level: project.levels[at].clone() }))
    }

    pub fn comparing(project: &Project, versions: &[Version]) -> Result<Self, Unplayable> {
        if versions.is_empty() {
            return Err(Unplayable::VersionCount(0));
        }
        project.validate(std::collections::BTreeSet::from_iter(versions.iter().map(|own| own.level)))?;
        let difficulties = versions.iter().filter(|version| matches!(version.waves, WavesOf::Difficulty(_)));
        let mut levels = difficulties.map(|version| &project.levels[version.level]);
        if let Some(level) = levels.find(|level| project.variants_are_stale(level)) {
            return Err(Unplayable::StaleDifficulty(level.id.clone()));
        }
        let entry =
            |own: &Version| Entry { compared_as: Some(own.name.trim().to_owned()), level: own.level_in(project) };
        Self::new(project, versions.iter().map(entry))
    }

    pub fn is_blind(&self) -> bool {
        self.entries.iter().any(|entry| entry.compared_as.is_some())
    }

    /// The tables with that one level.
    pub fn project_of(&self, entry: &Entry) -> Project {
        self.project.with_levels(vec![entry.level.clone()])
    }

    pub fn check(&self) -> Result<(), Unplayable> {
        if self.entries.is_empty() {
            return Err(Unplayable::NoLevels);
        }
        for entry in &self.entries {
            self.project_of(entry).validate([0])?;
            if !entry.level.sends_enemies() {
                return Err(Unplayable::NoWaves(entry.level.id.clone()));
            }
        }
        if self.is_blind() { self.check_comparison() } else { Ok(()) }
    }

    fn check_comparison(&self) -> Result<(), Unplayable> {
        if !(2..=limits::COMPARED).contains(&self.entries.len()) {
            return Err(Unplayable::VersionCount(self.entries.len()));
        }
        let mut seen = Vec::<(String, Level)>::new();
        for entry in &self.entries {
            let name = entry.compared_as.clone().filter(|name| !name.is_empty()).ok_or(Unplayable::Unnamed)?;
            let level = Level { id: LevelId::default(), ..entry.level.clone() };
            match seen.iter().find(|other| other.0 == name || other.1 == level) {
                Some(other) if other.0 == name => return Err(Unplayable::SameName(name)),
                Some(other) => return Err(Unplayable::Alike(other.0.clone(), name)),
                None => seen.push((name, level)),
            }
        }
        Ok(())
    }
}
