//! How much a search may do, and how it is followed and stopped.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::player::Halt;

/// How many plans a search tries, on a level of ordinary size. On one that is more work to play it tries fewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort(pub f64);

impl Effort {
    pub const GLANCE: Self = Self(1_200.0);
    pub const FULL: Self = Self(12_000.0);

    pub fn times(self, share: f64) -> Self {
        Self(self.0 * share)
    }
}

impl std::iter::Sum for Effort {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Self(parts.map(|part| part.0).sum())
    }
}

/// How long work is followed and stopped.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub cancel: &'a AtomicBool,
    /// Hears of effort as it is spent.
    pub spent: &'a (dyn Fn(Effort) + Sync),
}

impl<'a> Watch<'a> {
    pub fn silent(cancel: &'a AtomicBool) -> Self {
        Self { cancel, spent: &|_| {} }
    }

    pub fn check(self) -> Result<(), Halt> {
        if self.cancel.load(Ordering::Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }
}
