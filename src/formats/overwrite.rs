//! The one guard on a designer's files. Unless they say otherwise, we replace only an empty file, the project that was
//! read, or our own untouched output of the same kind.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::fingerprint::{self, Finding, Origin, Place};
use super::sheets::Kind;
use super::staging::{StagedFile, Turn};
use super::{FileError, Stamp, files, presets};
use crate::model::limits;

/// Above the largest export. A file past it is taken for someone else's.
const MOST_BYTES: u64 = 512 << 20;
/// A signed program can take no fingerprint. Every copy of this one holds these words, since it looks for them.
const PROGRAM_MARK: &str = "This program is Wavewright, and a playtest may replace it.";
/// Endings that promise something other than a project.
const OTHER_ENDINGS: [&str; 12] =
    ["csv", "tsv", "xls", "xlsx", "xlsm", "ods", "tmx", "tmj", "ldtk", "html", "png", "gltf"];

/// The kinds of file that we write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Project,
    Export,
    Playlist,
    Instructions,
    Program,
    TileSet,
    Grid,
    Model,
    Picture,
    Map,
    Report,
    Table(Kind),
}

/// These words go into fingerprints, so they must stay as they are.
impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Project => "project",
            Self::Export => "export of waves",
            Self::Playlist => "playtest",
            Self::Instructions => "note for testers",
            Self::Program => "copy of Wavewright",
            Self::TileSet => "tile set",
            Self::Grid => "grid",
            Self::Model => "model",
            Self::Picture => "picture",
            Self::Map => "Tiled map",
            Self::Report => "report",
            Self::Table(Kind::Curve) => "table of targets",
            Self::Table(kind) => return write!(f, "table of {}", kind.name()),
        })
    }
}

impl FileKind {
    /// The bytes with their fingerprint.
    pub fn sealed(self, bytes: Vec<u8>) -> Vec<u8> {
        self.sealed_as(Origin::of(&self.to_string()), bytes)
    }

    fn sealed_as(self, origin: Origin, bytes: Vec<u8>) -> Vec<u8> {
        let place = match self {
            Self::Program => return bytes,
            Self::Map | Self::Report if bytes.starts_with(b"<") => Place::Comment,
            Self::Model => Place::JsonExtras,
            Self::Table(_) => Place::LastHeader,
            Self::Picture => Place::PngText,
            Self::Instructions => Place::LastLine,
            _ => Place::JsonField,
        };
        fingerprint::seal(bytes, place, origin)
    }
}

/// What may be replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replace {
    /// Only what holds no work.
    #[default]
    Untouched,
    /// The designer has said so.
    Anything,
}

/// A file that is in the way.
#[derive(Debug, thiserror::Error)]
#[error("{}: the {new} would replace {}", path.display(), match (old, new) {
    (Finding::Changed, _) => "a file that has been changed since Wavewright wrote it",
    (Finding::Unmarked, _) => "a file that may hold your work",
    (Finding::Untouched(_), FileKind::Project) => "a file that was made from other input",
    (Finding::Untouched(_), _) => "a file of another kind",
})]
pub struct Occupied {
    path: PathBuf,
    new: FileKind,
    old: Finding,
}

/// A file that is to be written.
#[derive(Clone, Debug)]
pub struct Target {
    pub path: PathBuf,
    kind: FileKind,
    replace: Replace,
    /// With none it is the designer's own work, which gets no fingerprint, so that no later command takes it for ours.
    origin: Option<Origin>,
    /// How the file must still be.
    seen: Option<Stamp>,
}

impl Target {
    pub fn new(path: &Path, kind: FileKind, replace: Replace) -> Self {
        Self { path: path.to_owned(), kind, replace, origin: Some(Origin::of(&kind.to_string())), seen: None }
    }

    /// A project that has been worked on, under a new name.
    pub fn saved_as(path: &Path, replace: Replace) -> Self {
        Self { origin: None, ..Self::new(path, FileKind::Project, replace) }
    }

    /// A project's own file, which was like this when it was read.
    pub fn in_place(path: &Path, seen: Stamp) -> Self {
        Self { seen: Some(seen), ..Self::saved_as(path, Replace::Anything) }
    }

    /// A project that a command makes from these files. They are known by their way from it, which holds on any machine.
    pub fn made_from<'a>(inputs: impl IntoIterator<Item = &'a Path>, path: &Path, replace: Replace) -> Self {
        let way_to = |input: &Path| match presets::name_in(input) {
            Some(name) => format!("preset:{}", name.to_lowercase()),
            None => {
                // How far up the way leads is how deep the output lies, which may differ elsewhere.
                let way = files::way_to(input, &files::folder_of(path));
                way.strip_prefix("../").map_or(way.clone(), |rest| format!("../{}", rest.trim_start_matches("../")))
            }
        };
        let origin = Origin::of(&Vec::from_iter(inputs.into_iter().map(way_to)).join("\n"));
        Self { origin: Some(origin), seen: Some(Stamp::of(path)), ..Self::saved_as(path, replace) }
    }

    /// For use before long work. It also finds a file that cannot be written.
    pub fn check(&self) -> Result<(), FileError> {
        let _turn = Turn::wait_for(&files::folder_of(&self.path));
        self.stage(&[]).map(drop)
    }

    /// Gives the file's state as this write left it.
    pub fn write(&self, contents: impl Into<Vec<u8>>) -> Result<Stamp, FileError> {
        write_all(vec![(self.clone(), contents.into())]).map(|stamps| stamps[0])
    }

    fn stage(&self, contents: &[u8]) -> Result<StagedFile, FileError> {
        let (path, new) = (&self.path, self.kind);
        if matches!(new, FileKind::Project | FileKind::TileSet | FileKind::Playlist)
            && contents.len() as u64 > limits::FILE_BYTES
        {
            let limit = limits::FILE_BYTES >> 20;
            let cause = format!("the {new} is past the limit of {limit} MB, so it would not open again; split it");
            return Err(FileError::of(path)(cause));
        }
        let staged = StagedFile::new(path, contents).map_err(FileError::writing(path))?;
        if self.seen.is_some_and(|seen| path.exists() && Stamp::of(path) != seen) {
            return Err(FileError::ChangedMeanwhile(path.clone()));
        }
        if let Some(old) = self.work_in_the_way() {
            return Err(Occupied { path: path.clone(), new, old }.into());
        }
        self.check_ending().map(|()| staged)
    }

    fn work_in_the_way(&self) -> Option<Finding> {
        if self.replace == Replace::Anything || !self.path.is_file() {
            return None;
        }
        let Ok(bytes) = files::read_bytes(&self.path, MOST_BYTES) else { return Some(Finding::Unmarked) };
        let mark = std::hint::black_box(PROGRAM_MARK).as_bytes();
        let is_our_program = || bytes.windows(mark.len()).any(|part| part[0] == mark[0] && part == mark);
        if bytes.trim_ascii().is_empty() || (self.kind == FileKind::Program && is_our_program()) {
            return None;
        }
        Some(fingerprint::examine(bytes)).filter(|old| Some(old) != self.origin.map(Finding::Untouched).as_ref())
    }

    /// JSON does not go under a name that promises another format. Unity loads text as `.txt` or `.bytes`.
    fn check_ending(&self) -> Result<(), FileError> {
        let ending = files::extension(&self.path);
        let is_wrong = match self.kind {
            FileKind::Export => !["json", "txt", "bytes", "dat", ""].contains(&ending.as_str()),
            FileKind::Project => OTHER_ENDINGS.contains(&ending.as_str()),
            _ => false,
        };
        let cause = format!(
            "the {} is JSON, not .{ending}; end its name in .json (`export` also writes .csv tables, which any \
             spreadsheet opens, .tmx and .tmj maps, and .html reports)",
            self.kind
        );
        if is_wrong && !self.is_in_place() { Err(FileError::of(&self.path)(cause)) } else { Ok(()) }
    }

    fn is_in_place(&self) -> bool {
        self.origin.is_none() && self.seen.is_some()
    }
}

/// Writes all of them, or none. Gives each file's state as this write left it.
pub fn write_all(files: Vec<(Target, Vec<u8>)>) -> Result<Vec<Stamp>, FileError> {
    // In one order for all writers, so that none waits for another that waits for it.
    let folders = BTreeSet::from_iter(files.iter().map(|(target, _)| files::folder_of(&target.path)));
    let _turns = Vec::from_iter(folders.iter().map(|folder| Turn::wait_for(folder)));
    let mut staged = Vec::new();
    for (target, mut bytes) in files {
        if let Some(origin) = target.origin {
            bytes = target.kind.sealed_as(origin, bytes);
        }
        staged.push((target.stage(&bytes)?, target.path));
    }
    let commit = |(file, path): (StagedFile, PathBuf)| {
        file.commit().map(|()| Stamp::of(&path)).map_err(FileError::writing(&path))
    };
    staged.into_iter().map(commit).collect()
}
