//! Writes the runs of one sitting, each to a file of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::formats::{FileError, run_file, write_atomically};
use crate::model::{Recording, Sitting};

pub struct Recorder {
    folder: PathBuf,
    /// Drawn at random. It is longer than a sitting's id, so that two testers' files do not share a name.
    key: u64,
    runs: u32,
    /// By number: the runs whose latest state is not on disk.
    unsaved: BTreeMap<u32, Recording>,
    failure: Option<FileError>,
}

impl Recorder {
    /// Makes the folder, and finds out now whether it can be written.
    pub fn open(folder: &Path, key: u64) -> Result<Self, FileError> {
        let refuse = |cause| FileError::Write { path: folder.to_owned(), cause };
        let absolute = std::path::absolute(folder).map_err(refuse)?;
        if folder.is_file() {
            return Err(refuse(std::io::Error::other("it is a file, and runs need a folder")));
        }
        fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map_err(refuse)?;
        Ok(Self { folder: absolute, key, runs: 0, unsaved: BTreeMap::new(), failure: None })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn runs(&self) -> u32 {
        self.runs
    }

    /// Why some run is not on disk.
    pub fn failure(&self) -> Option<&FileError> {
        self.failure.as_ref()
    }

    pub(super) fn next_run(&mut self) -> Sitting {
        self.runs += 1;
        Sitting { id: self.key as u32, run: self.runs }
    }

    /// Replaces what was kept of that run before.
    pub(super) fn keep(&mut self, sitting: Sitting, recording: Recording) {
        self.unsaved.insert(sitting.run, recording);
        self.save();
    }

    /// A run that cannot be written is held, and tried again with the next.
    pub fn save(&mut self) {
        self.failure = self.write_unsaved().err();
    }

    fn write_unsaved(&mut self) -> Result<(), FileError> {
        while let Some(run) = self.unsaved.first_entry() {
            // A tester may have moved the folder away to send it.
            fs::create_dir_all(&self.folder).map_err(|cause| FileError::Write { path: self.folder.clone(), cause })?;
            let path = self.folder.join(format!("run-{:016x}-{:02}.json", self.key, run.key()));
            write_atomically(&path, run_file::to_text(run.get()))?;
            run.remove();
        }
        Ok(())
    }
}
