//! Unsaved work, kept on disk until it is saved or given up.
//!
//! Each running editor holds a lock beside its recovery file. A file whose lock is free was left by a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::formats::{FileError, project_file, write_atomically};
use crate::model::Project;

#[derive(Serialize, Deserialize)]
struct Contents {
    path: Option<String>,
    project: Value,
}

/// Work that an editor left behind.
pub struct Orphan {
    pub project: Project,
    /// The file that it belongs in.
    pub path: Option<PathBuf>,
    pub written: SystemTime,
    file: PathBuf,
    /// Held, so that no other editor offers it too.
    lock: File,
}

impl Orphan {
    /// Oldest first.
    pub fn find_all(folder: &Path) -> Vec<Self> {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut orphans: Vec<_> =
            files.filter(|file| file.extension().is_some_and(|own| own == "json")).filter_map(Self::claim).collect();
        orphans.sort_by_key(|orphan| orphan.written);
        orphans
    }

    fn claim(file: PathBuf) -> Option<Self> {
        let lock = take_lock(&file).ok()?;
        let contents: Contents = serde_json::from_str(&fs::read_to_string(&file).ok()?).ok()?;
        let (project, written) =
            (project_file::parse(&contents.project.to_string()).ok()?, fs::metadata(&file).ok()?.modified().ok()?);
        Some(Self { project, path: contents.path.map(PathBuf::from), written, file, lock })
    }

    pub fn discard(self) {
        remove(&self.file, Some(self.lock));
    }
}

/// The work to keep, or `None` when there is none.
type Order = Option<(Arc<Project>, Option<String>)>;

pub(super) struct Autosave {
    orders: Option<Sender<Order>>,
    failures: Receiver<FileError>,
    writer: Option<JoinHandle<()>>,
}

impl Autosave {
    pub fn new(folder: &Path) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        Self::at(folder.join(format!("{started}-{}.json", std::process::id())), None)
    }

    /// Carries on in the orphan's own file, so that its work is on disk at every moment.
    pub fn adopt(orphan: Orphan) -> (Self, Project, Option<PathBuf>) {
        (Self::at(orphan.file, Some(orphan.lock)), orphan.project, orphan.path)
    }

    fn at(file: PathBuf, mut lock: Option<File>) -> Self {
        let ((orders, inbox), (complaints, failures)) = (mpsc::channel::<Order>(), mpsc::channel());
        let writer = std::thread::spawn(move || {
            while let Ok(order) = inbox.recv() {
                match inbox.try_iter().last().unwrap_or(order) {
                    None => remove(&file, lock.take()),
                    Some((project, path)) => {
                        if let Err(failure) =
                            write(&file, &mut lock, &Contents { path, project: serde_json::json!(project) })
                        {
                            let _ = complaints.send(failure);
                        }
                    }
                }
            }
        });
        Self { orders: Some(orders), failures, writer: Some(writer) }
    }

    pub fn keep(&self, project: &Arc<Project>, path: Option<&Path>) {
        self.send(Some((project.clone(), path.and_then(Path::to_str).map(str::to_owned))));
    }

    pub fn clear(&self) {
        self.send(None);
    }

    pub fn failure(&self) -> Option<FileError> {
        self.failures.try_iter().last()
    }

    fn send(&self, order: Order) {
        self.orders.iter().for_each(|orders| drop(orders.send(order.clone())));
    }
}

/// Waits for the last order. It does not clear the file, since a panic drops it too.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.orders = None;
        self.writer.take().map(JoinHandle::join);
    }
}

fn write(file: &Path, lock: &mut Option<File>, contents: &Contents) -> Result<(), FileError> {
    if lock.is_none() {
        let taken = fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| take_lock(file));
        *lock = Some(taken.map_err(|cause| FileError::Write { path: file.to_owned(), cause })?);
    }
    write_atomically(file, serde_json::json!(contents).to_string())
}

fn take_lock(file: &Path) -> std::io::Result<File> {
    let lock = File::create(file.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

/// A file that cannot be removed is at worst offered once more.
fn remove(file: &Path, lock: Option<File>) {
    let _ = fs::remove_file(file);
    drop(lock);
    let _ = fs::remove_file(file.with_extension("lock"));
}
