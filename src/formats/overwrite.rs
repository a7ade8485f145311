//! The one guard on what a designer's files may be replaced by: only by our own output of the same kind.

use std::fmt;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::sheets::{self, Kind};
use super::{FileError, StagedFile, files, grid_output, playtest_folder, tiled};
use crate::model::{FORMAT, PLAYLIST_FORMAT, RUN_FORMAT, limits};
use crate::wfc::{Picture, TILES_FORMAT};

/// Above the largest export. A file past it is taken for someone else's.
const MOST_BYTES: u64 = 512 << 20;
/// Pieces that every release's report has.
const REPORT_MARKS: [&str; 2] =
    ["<!doctype html>\n<html lang=\"en\"><head>", "</title><style>body{font:15px/1.5 system-ui"];

/// The kinds of file that we write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Project,
    Export,
    Run,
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

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Project => "project",
            Self::Export => "export of waves",
            Self::Run => "run",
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

/// What may be replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replace {
    /// An empty file, or our own of the same kind.
    #[default]
    OwnKind,
    /// The designer has said so.
    Anything,
}

/// A file that is in the way.
#[derive(Debug, thiserror::Error)]
#[error("{}: the {new} would replace {}", path.display(), match old {
    Some(old) => format!("the {old} there"),
    None => "a file that another program wrote or changed".to_owned(),
})]
pub struct Occupied {
    path: PathBuf,
    new: FileKind,
    old: Option<FileKind>,
}

impl Replace {
    /// For use before long work. It also finds a file that cannot be written.
    pub fn check(self, path: &Path, new: FileKind) -> Result<(), FileError> {
        self.stage(path, new, &[]).map(drop)
    }

    /// Writes all of them, or none.
    pub fn write(self, files: &[(PathBuf, FileKind, Vec<u8>)]) -> Result<(), FileError> {
        let staged = files.iter().map(|(path, kind, bytes)| self.stage(path, *kind, bytes));
        staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(StagedFile::commit)
    }

    pub fn write_one(self, path: &Path, kind: FileKind, contents: impl Into<Vec<u8>>) -> Result<(), FileError> {
        self.write(&[(path.to_owned(), kind, contents.into())])
    }

    fn stage(self, path: &Path, new: FileKind, contents: &[u8]) -> Result<StagedFile, FileError> {
        if matches!(new, FileKind::Project | FileKind::TileSet | FileKind::Playlist)
            && contents.len() as u64 > limits::FILE_BYTES
        {
            let limit = limits::FILE_BYTES >> 20;
            let cause = format!("the {new} is past the limit of {limit} MB, so it would not open again; split it");
            return Err(FileError::of(path)(cause));
        }
        let staged = StagedFile::new(path, contents)?;
        if self == Self::OwnKind && path.is_file() {
            let bytes = files::read_bytes(path, MOST_BYTES).ok();
            let old = bytes.as_deref().and_then(recognise);
            if old != Some(new) && !bytes.is_some_and(|bytes| bytes.trim_ascii().is_empty()) {
                return Err(Occupied { path: path.to_owned(), new, old }.into());
            }
        }
        Ok(staged)
    }
}

/// If it is one of ours.
pub fn kind_of_file(path: &Path) -> Option<FileKind> {
    recognise(&files::read_bytes(path, MOST_BYTES).ok()?)
}

/// The kind of one of our files, as this or an earlier release wrote it.
fn recognise(bytes: &[u8]) -> Option<FileKind> {
    if is_our_picture(bytes) == Some(true) {
        return Some(FileKind::Picture);
    }
    if let Some(kind) = playtest_folder::kind_of(bytes) {
        return Some(kind);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Git on Windows checks text out with other line ends.
    let text = if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text };
    (tiled::is_ours(&text).then_some(FileKind::Map))
        .or_else(|| REPORT_MARKS.iter().all(|mark| text.contains(mark)).then_some(FileKind::Report))
        .or_else(|| sheets::write::kind_of(bytes).map(FileKind::Table))
        .or_else(|| json_kind(&text))
}

fn json_kind(text: &str) -> Option<FileKind> {
    #[derive(Deserialize)]
    struct Asset {
        generator: String,
    }
    #[derive(Deserialize)]
    struct Header {
        format: Option<String>,
        asset: Option<Asset>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[expect(dead_code, reason = "only the shape matters")]
    enum Grid {
        Tiles(Vec<Vec<String>>),
        Layers(Vec<Vec<Vec<IgnoredAny>>>),
    }

    let Header { format, asset } = serde_json::from_str(text).ok()?;
    match format.as_deref() {
        Some(FORMAT) => Some(FileKind::Project),
        Some(super::export::FORMAT) => Some(FileKind::Export),
        Some(RUN_FORMAT) => Some(FileKind::Run),
        Some(PLAYLIST_FORMAT) => Some(FileKind::Playlist),
        Some(TILES_FORMAT) => Some(FileKind::TileSet),
        _ if asset.is_some_and(|own| own.generator == "Wavewright") => Some(FileKind::Model),
        _ => serde_json::from_str::<Grid>(text).ok().map(|_| FileKind::Grid),
    }
}

/// Our pictures carry no mark, but no other program packs the same pixels into the same bytes.
fn is_our_picture(bytes: &[u8]) -> Option<bool> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let size = reader.output_buffer_size().filter(|&size| size as u64 <= MOST_BYTES)?;
    let mut pixels = vec![0; size];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let (width, height) = (frame.width as usize, frame.height as usize);
    let picture = Picture { width, height, pixels: pixels.as_chunks().0.to_vec() };
    Some(size == width * height * 4 && grid_output::png(&picture) == bytes)
}
