//! Windows does not replace a file that another program holds open, as Excel does for long and a virus scanner briefly.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);
/// Windows' own codes.
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

/// Tries again for a moment while a file is in use.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let error = match attempt() {
            Err(error) => error,
            done => return done,
        };
        match error.raw_os_error().filter(|_| cfg!(windows)) {
            Some(ACCESS_DENIED | SHARING_VIOLATION) if Instant::now() < deadline => std::thread::sleep(POLL),
            Some(SHARING_VIOLATION) => return Err(io::Error::other("another program has it open; close it there")),
            _ => return Err(error),
        }
    }
}

/// Fails where replacing this file would, so that it is known before any of a command's files is replaced.
#[cfg(windows)]
pub fn check(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Storage::FileSystem::DELETE;
    patiently(|| std::fs::File::options().access_mode(DELETE).open(path).map(drop))
}

#[cfg(not(windows))]
pub fn check(_: &Path) -> io::Result<()> {
    Ok(())
}
