//! Files by name: reading within a limit, and telling one from another.

use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use crate::model::limits;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{}: cannot be read: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: cannot be written: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Content { path: PathBuf, cause: String },
    #[error("{}: line {line} is not {encoding} text; save the file as UTF-8", path.display())]
    Encoding { path: PathBuf, line: usize, encoding: &'static str },
    #[error("{}: another program has changed it meanwhile, so it is kept as it is", .0.display())]
    ChangedMeanwhile(PathBuf),
    #[error(transparent)]
    Occupied(#[from] super::Occupied),
}

impl FileError {
    /// Puts a cause down to this file's contents.
    pub fn of(path: &Path) -> impl Fn(String) -> Self {
        |cause| Self::Content { path: path.to_owned(), cause }
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// More links in a row than this are a loop.
const MOST_LINKS: usize = 40;
/// As these systems' disks do, unless they are set up otherwise.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Enough to tell that a file has been written to, made or removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Stamp(Option<(Duration, u64)>);

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(fs::metadata(path).ok().and_then(|own| Some((since_1970(own.modified().ok()?), own.len()))))
    }

    pub fn is_after(self, time: SystemTime) -> bool {
        self.0.is_some_and(|own| own.0 > since_1970(time))
    }
}

pub(super) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| FileError::Read { path: path.to_owned(), cause })?;
    if bytes.len() as u64 > limit {
        return Err(FileError::Content {
            path: path.to_owned(),
            cause: format!("is larger than the limit of {} MB", limit >> 20),
        });
    }
    Ok(bytes)
}

pub(super) fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_within(path, limits::FILE_BYTES, None)
}

/// In UTF-8, unless a byte-order mark or else a WHATWG `label` names another encoding.
pub(super) fn read_text_within(path: &Path, limit: u64, label: Option<&str>) -> Result<String, FileError> {
    let encoding = label.map_or(Ok(encoding_rs::UTF_8), encoding).map_err(FileError::of(path))?;
    match encoding.decode(&read_bytes(path, limit)?) {
        (text, _, false) => Ok(text.into_owned()),
        (text, used, true) => {
            let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
            Err(FileError::Encoding { path: path.to_owned(), line, encoding: used.name() })
        }
    }
}

fn encoding(label: &str) -> Result<&'static encoding_rs::Encoding, String> {
    encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!("the encoding \"{label}\" is unknown; give a label such as windows-1252, euc-kr, shift_jis or gbk")
    })
}

/// The `format` that a JSON file says it has.
pub fn format_of(path: &Path) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: String,
    }
    serde_json::from_str::<Header>(&read_text(path).ok()?).ok().map(|header| header.format)
}

/// The folder that a file is or would be in, by its one true name.
pub(super) fn folder_of(path: &Path) -> PathBuf {
    let mut folder = resolve(path).unwrap_or_else(|_| path.to_owned());
    folder.pop();
    folder
}

/// From a folder as [`folder_of`] gives it, spelt alike on every system.
pub(super) fn way_to(path: &Path, from: &Path) -> String {
    let path = resolve(path).unwrap_or_else(|_| path.to_owned());
    match pathdiff::diff_paths(&path, from).unwrap_or(path) {
        way if way.as_os_str().is_empty() => ".".to_owned(),
        way if way.is_absolute() => way.to_string_lossy().into_owned(),
        way => way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// Where a [`way_to`] leads. It asks no disk, since the way may be anyone's text.
pub(super) fn follow(way: &str, from: &Path) -> PathBuf {
    Path::new(way).components().fold(from.to_owned(), |mut path, step| {
        match step {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            other => path.push(other),
        }
        path
    })
}

/// Whether writing to one would replace the other. Neither needs to exist.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(a), Ok(b)) = (resolve(a), resolve(b)) else { return false };
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    a == b || (IGNORES_CASE && lower(&a) == lower(&b))
}

/// Through a link, the file that it points to is the one to write, even if that is not there yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|missing| {
        let target = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
        let chain = Vec::from_iter(std::iter::successors(Some(std::path::absolute(path)?), target).take(MOST_LINKS));
        let Some(path) = chain.last().filter(|_| chain.len() < MOST_LINKS) else { return Err(missing) };
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
        // Some virtual drives on Windows cannot give a canonical name.
        fs::canonicalize(folder)
            .map(|own| own.join(name))
            .or_else(|cause| folder.is_dir().then(|| path.clone()).ok_or(cause))
    })
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn expect_extension(path: &Path, kinds: &[&str]) -> Result<String, FileError> {
    let cause = || format!("the name must end in one of .{}", kinds.join(", ."));
    Some(extension(path))
        .filter(|own| kinds.contains(&own.as_str()))
        .ok_or_else(|| FileError::Content { path: path.to_owned(), cause: cause() })
}
