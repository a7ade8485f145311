//! Figures that have been measured, kept on this computer for the next command or session.
//!
//! They only save time. One that cannot be read or written is measured again.

use std::path::{Path, PathBuf};

use super::Stamp;
use crate::player::{Digest, Ledger, Page, Shelf};

/// Past this many files, the older half go.
const MOST_FILES: usize = 400;

struct FigureFiles {
    folder: PathBuf,
    /// Stands for this build of the program, since another may measure otherwise.
    program: Digest,
}

/// The folder for preferences, recovery files and figures.
pub fn home() -> PathBuf {
    let usual = || dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("wavewright");
    std::env::var_os("WAVEWRIGHT_HOME").map_or_else(usual, PathBuf::from)
}

pub fn ledger_in(home: &Path) -> Ledger {
    let Ok(program) = std::env::current_exe() else { return Ledger::default() };
    Ledger::on(FigureFiles { folder: home.join("figures"), program: Digest::of(Stamp::of(&program)) })
}

impl FigureFiles {
    fn path(&self, level: Digest) -> PathBuf {
        self.folder.join(format!("{:016x}.json", Digest::of((self.program, level)).0))
    }

    fn make_room(&self) -> std::io::Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        let mut files = Vec::from_iter(std::fs::read_dir(&self.folder)?.flatten());
        if files.len() >= MOST_FILES {
            files.sort_by_cached_key(|file| file.metadata().and_then(|about| about.modified()).ok());
            files[..MOST_FILES / 2].iter().try_for_each(|file| std::fs::remove_file(file.path()))?;
        }
        Ok(())
    }
}

impl Shelf for FigureFiles {
    fn take(&self, level: Digest) -> Option<Page> {
        let (check, page): (Digest, Page) = serde_json::from_slice(&std::fs::read(self.path(level)).ok()?).ok()?;
        (check == checksum(&page)).then_some(page)
    }

    fn put(&self, level: Digest, page: &Page) {
        let _ = self
            .make_room()
            .and_then(|()| std::fs::write(self.path(level), serde_json::to_vec(&(checksum(page), page))?));
    }
}

/// A file that is half written, damaged or edited does not have it.
fn checksum(page: &Page) -> Digest {
    Digest::of(serde_json::to_vec(page).ok())
}
