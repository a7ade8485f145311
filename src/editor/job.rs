//! Work on other threads. A job that is dropped is abandoned, and one that panics ends in an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::player::{Halt, Ledger};
use crate::search::Progress;

#[derive(Clone, Debug, thiserror::Error)]
pub enum JobError {
    #[error(transparent)]
    Halted(#[from] Halt),
    #[error("a fault in Wavewright stopped a background job ({0}); your work is unharmed")]
    Panicked(String),
}

/// Each has threads of its own, so that a long search never holds up a measurement.
#[derive(Clone, Copy)]
pub enum Lane {
    Search,
    Quick,
}

#[derive(Clone)]
pub struct Workers {
    pools: Arc<[ThreadPool; 2]>,
    wake: Arc<dyn Fn() + Send + Sync>,
    running: Arc<AtomicUsize>,
    /// What their jobs have measured.
    pub ledger: Arc<Ledger>,
}

impl Workers {
    /// `wake` is called from another thread whenever a job ends.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let pools = [(); 2].map(|()| ThreadPoolBuilder::new().build().expect("the system can start threads"));
        Self { pools: Arc::new(pools), wake: Arc::new(wake), running: Arc::default(), ledger: Arc::default() }
    }

    pub fn are_idle(&self) -> bool {
        self.running.load(Ordering::SeqCst) == 0
    }

    pub fn spawn<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce(&Progress) -> Result<T, Halt> + Send + 'static,
    ) -> Job<T> {
        let ((sender, result), progress) = (mpsc::channel(), Arc::new(Progress::default()));
        let (workers, shared) = (self.clone(), progress.clone());
        self.running.fetch_add(1, Ordering::SeqCst);
        std::thread::spawn(move || {
            let ended = catch_unwind(AssertUnwindSafe(|| workers.pools[lane as usize].install(|| work(&shared))));
            let ended = ended.map_err(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                JobError::Panicked(text.unwrap_or("no message").to_owned())
            });
            // Nobody listens to a job that was dropped.
            let _ = sender.send(ended.and_then(|result| Ok(result?)));
            workers.running.fetch_sub(1, Ordering::SeqCst);
            (workers.wake)();
        });
        Job { result, progress }
    }
}

pub struct Job<T> {
    result: Receiver<Result<T, JobError>>,
    pub progress: Arc<Progress>,
}

impl<T> Job<T> {
    /// The result, once.
    pub fn poll(&self) -> Option<Result<T, JobError>> {
        self.result.try_recv().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.abandon();
    }
}

/// A value worked out in the background from a key, and again whenever the key changes.
pub struct Derived<Key, T> {
    key: Option<Key>,
    job: Option<Job<T>>,
    value: Option<Result<T, JobError>>,
}

impl<Key, T> Default for Derived<Key, T> {
    fn default() -> Self {
        Self { key: None, job: None, value: None }
    }
}

impl<Key: PartialEq, T: Send + 'static> Derived<Key, T> {
    /// The latest value. It is that of an earlier key until the work for this one is done.
    pub fn get(
        &mut self,
        workers: &Workers,
        key: Key,
        work: impl FnOnce(&Progress) -> Result<T, Halt> + Send + 'static,
    ) -> Option<&mut Result<T, JobError>> {
        if self.key.as_ref() != Some(&key) {
            (self.key, self.job) = (Some(key), Some(workers.spawn(Lane::Quick, work)));
        }
        if let Some(value) = self.job.as_ref().and_then(Job::poll) {
            (self.value, self.job) = (Some(value), None);
        }
        self.value.as_mut()
    }

    /// The value, if it is that of the latest key.
    pub fn fresh(&self) -> Option<&Result<T, JobError>> {
        self.value.as_ref().filter(|_| self.job.is_none())
    }

    pub fn is_for(&self, key: &Key) -> bool {
        self.key.as_ref() == Some(key)
    }

    /// Whether the value is still that of an earlier key.
    pub fn is_stale(&self) -> bool {
        self.job.is_some() && self.value.is_some()
    }
}
