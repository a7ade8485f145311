//! Writing that never leaves half a file, and never lets two writers into one folder at once.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::{FileError, files, in_use};

/// Added to a file's name while it is on its way. The next write of that file takes over whatever is left there.
const UNFINISHED: &str = "wavewright-part";
/// Far longer than any write takes. Whoever holds a folder past this is no writer of ours.
const LONGEST_TURN: Duration = Duration::from_secs(20);

/// The right to write in a folder, until it is dropped or the program ends.
pub struct Turn(#[expect(dead_code, reason = "it is held for its lock")] Option<File>);

impl Turn {
    /// On a disk that has no locks, writers do not wait for each other.
    pub fn wait_for(folder: &Path) -> Self {
        let (lock, deadline) = (lock_of(folder).ok(), Instant::now() + LONGEST_TURN);
        let is_taken = |lock: &File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        while lock.as_ref().is_some_and(is_taken) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        Self(lock)
    }
}

#[cfg(not(windows))]
fn lock_of(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows locks no folder, so a file stands for it, which the system removes however the program ends.
#[cfg(windows)]
fn lock_of(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;
    let mut options = File::options();
    options.write(true).create(true).truncate(false).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    in_use::patiently(|| options.open(folder.join("wavewright.lock")))
}

/// New contents, complete on disk beside the file that they will replace. Hold the folder's [`Turn`] meanwhile.
pub struct StagedFile {
    unfinished: TempPath,
    /// Until it is committed it has no name, where the system allows that, so that a killed program leaves nothing.
    nameless: Option<File>,
    path: PathBuf,
}

impl StagedFile {
    pub fn new(name: &Path, contents: &[u8]) -> io::Result<Self> {
        if super::presets::name_in(name).is_some() {
            return Err(io::Error::other("presets are built in; give a file name"));
        }
        let path = files::resolve(name)?;
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let unfinished = TempPath::try_from_path(path.with_added_extension(UNFINISHED))?;
        // Mostly there is none. One that will not go is reported when its name is needed.
        let _ = fs::remove_file(&unfinished);
        let nameless = nameless::create(path.parent().unwrap_or(&path)).ok();
        let mut file = nameless.as_ref().map_or_else(|| File::create_new(&unfinished), File::try_clone)?;
        file.write_all(contents)?;
        if let Some(old) = old {
            in_use::check(&path)?;
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        Ok(Self { unfinished, nameless, path })
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.nameless.iter().try_for_each(|file| nameless::name(file, &self.unfinished))?;
        // Unlike tempfile's `persist`, this can replace a file that is being read on Windows.
        in_use::patiently(|| fs::rename(&self.unfinished, &self.path))?;
        self.unfinished.disable_cleanup(true);
        Ok(())
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};

    use super::{File, Path, fs, io};

    const OPEN_FILES: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> io::Result<File> {
        fs::metadata(OPEN_FILES)?;
        File::options().write(true).custom_flags(OFlag::O_TMPFILE.bits()).open(folder)
    }

    pub fn name(file: &File, name: &Path) -> io::Result<()> {
        let link = Path::new(OPEN_FILES).join(file.as_raw_fd().to_string());
        Ok(nix::unistd::linkat(AT_FDCWD, &link, AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn name(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// For files that only we write, such as preferences. A designer's go through [`super::Target`].
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    let _turn = Turn::wait_for(&files::folder_of(path));
    StagedFile::new(path, contents.as_ref()).and_then(StagedFile::commit).map_err(FileError::writing(path))
}
