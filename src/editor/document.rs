//! A project with its undo history and its file.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::formats::{FileError, Replace, Stamp, Target, is_same_file, presets, project_file};
use crate::model::Project;

const UNDO_STEPS: usize = 500;

pub struct Document {
    /// Edit this freely; [`Self::observe`] notices.
    pub project: Project,
    /// The project when it was last observed. Background jobs work on this.
    snapshot: Arc<Project>,
    /// The project at the end of the last undo step.
    settled: Arc<Project>,
    undo: VecDeque<Arc<Project>>,
    redo: Vec<Arc<Project>>,
    /// What closing would fall back to; `None` for recovered work.
    saved: Option<Arc<Project>>,
    path: Option<PathBuf>,
    stamp: Stamp,
}

impl Document {
    pub fn new(project: Project) -> Self {
        let snapshot = Arc::new(project.clone());
        let (settled, saved) = (snapshot.clone(), Some(snapshot.clone()));
        Self {
            project,
            snapshot,
            settled,
            undo: VecDeque::new(),
            redo: Vec::new(),
            saved,
            path: None,
            stamp: Stamp::default(),
        }
    }

    /// A preset opens with no file of its own.
    pub fn open(source: &Path) -> Result<Self, FileError> {
        let path = presets::name_in(source).is_none().then(|| absolute(source));
        let stamp = path.as_deref().map(Stamp::of).unwrap_or_default();
        Ok(Self { path, stamp, ..Self::new(project_file::load(source)?) })
    }

    /// A file that is newer than the work counts as changed on disk.
    pub fn recovered(project: Project, path: Option<PathBuf>, written: SystemTime) -> Self {
        let stamp = path.as_deref().map(Stamp::of).filter(|own| !own.is_after(written)).unwrap_or_default();
        Self { saved: None, stamp, path, ..Self::new(project) }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn title(&self) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        file.unwrap_or_else(|| {
            if self.project.name.is_empty() { "Untitled".to_owned() } else { self.project.name.clone() }
        })
    }

    pub fn snapshot(&self) -> &Arc<Project> {
        &self.snapshot
    }

    /// Takes a new snapshot if the project has been edited.
    pub fn observe(&mut self) {
        if *self.snapshot != self.project {
            self.snapshot = Arc::new(self.project.clone());
        }
    }

    /// Ends an undo step. Edits that add up to no change are no step.
    pub fn settle(&mut self) {
        self.observe();
        if !Arc::ptr_eq(&self.snapshot, &self.settled) {
            let before = std::mem::replace(&mut self.settled, self.snapshot.clone());
            if before != self.settled {
                self.undo.push_back(before);
                self.undo.drain(..self.undo.len().saturating_sub(UNDO_STEPS));
                self.redo.clear();
            }
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || !Arc::ptr_eq(&self.snapshot, &self.settled)
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.settle();
        if let Some(before) = self.undo.pop_back() {
            let after = self.go_to(before);
            self.redo.push(after);
        }
    }

    pub fn redo(&mut self) {
        self.settle();
        if let Some(after) = self.redo.pop() {
            let before = self.go_to(after);
            self.undo.push_back(before);
        }
    }

    fn go_to(&mut self, state: Arc<Project>) -> Arc<Project> {
        (self.project, self.snapshot) = ((*state).clone(), state.clone());
        std::mem::replace(&mut self.settled, state)
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_deref() != Some(&self.project)
    }

    /// A failure leaves the file, the work and the modified mark as they were. Says what was left out, if anything.
    pub fn save_to(&mut self, path: &Path, replace: Replace) -> Result<Option<String>, FileError> {
        self.settle();
        let (text, shortened) = project_file::to_save(&self.project, path);
        let is_in_place = self.path().is_some_and(|file| is_same_file(file, path));
        let target = if is_in_place { Target::in_place(path, self.stamp) } else { Target::saved_as(path, replace) };
        self.stamp = target.write(text)?;
        (self.saved, self.path) = (Some(self.snapshot.clone()), Some(absolute(path)));
        Ok(shortened)
    }

    /// Whether another program has written or removed the file since it was opened or saved.
    pub fn changed_on_disk(&self) -> bool {
        self.path().is_some_and(|path| Stamp::of(path) != self.stamp)
    }

    /// Takes the file's contents, as one step that can be undone.
    pub fn reload(&mut self) -> Result<(), FileError> {
        let Some(path) = &self.path else { return Ok(()) };
        let (stamp, project) = (Stamp::of(path), project_file::load(path)?);
        self.settle();
        self.project = project;
        self.settle();
        (self.saved, self.stamp) = (Some(self.snapshot.clone()), stamp);
        Ok(())
    }

    /// Keeps the work, which now counts as unsaved, over what is on disk.
    pub fn ignore_disk(&mut self) {
        (self.saved, self.stamp) = (None, self.path().map(Stamp::of).unwrap_or_default());
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
