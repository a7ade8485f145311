//! Reading within a limit, and writing without ever leaving half a file.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use tempfile::TempPath;

use super::in_use;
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
    #[error(transparent)]
    Occupied(#[from] super::Occupied),
}

impl FileError {
    /// Puts a cause down to this file's contents.
    pub fn of(path: &Path) -> impl Fn(String) -> Self {
        |cause| Self::Content { path: path.to_owned(), cause }
    }
}

/// More links in a row than this are a loop.
const MOST_LINKS: usize = 40;
/// As these systems' disks do, unless they are set up otherwise.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Enough to tell that a file has been written to, made or removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

/// New contents, complete on disk beside the file that they will replace.
pub struct StagedFile {
    temporary: TempPath,
    /// As it was given, for messages.
    name: PathBuf,
    path: PathBuf,
}

impl StagedFile {
    pub fn new(path: &Path, contents: impl AsRef<[u8]>) -> Result<Self, FileError> {
        Self::stage(path, contents.as_ref()).map_err(|cause| FileError::Write { path: path.to_owned(), cause })
    }

    fn stage(name: &Path, contents: &[u8]) -> io::Result<Self> {
        if super::presets::name_in(name).is_some() {
            return Err(io::Error::other("presets are built in; give a file name"));
        }
        let path = resolve(name)?;
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let create = |path: &Path| fs::File::create_new(path);
        let mut temporary = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
        temporary.write_all(contents)?;
        if let Some(old) = old {
            in_use::check(&path)?;
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file().sync_all()?;
        Ok(Self { temporary: temporary.into_temp_path(), name: name.to_owned(), path })
    }

    pub fn commit(self) -> Result<(), FileError> {
        let Self { mut temporary, name, path } = self;
        // Unlike tempfile's `persist`, this can replace a file that is being read on Windows.
        in_use::patiently(|| fs::rename(&temporary, &path)).map_err(|cause| FileError::Write { path: name, cause })?;
        temporary.disable_cleanup(true);
        Ok(())
    }
}

/// For the editor's own files. A designer's go through [`super::Replace`].
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    StagedFile::new(path, contents)?.commit()
}

/// Whether writing to one would replace the other. Neither needs to exist.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(a), Ok(b)) = (resolve(a), resolve(b)) else { return false };
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    a == b || (IGNORES_CASE && lower(&a) == lower(&b))
}

/// Through a link, the file that it points to is the one to write, even if that is not there yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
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
