//! The one question that metrics, players and the search ask of a game.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Defence, Gold, Schedule, Ticks};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub leaks: u32,
    pub lives: u32,
    /// The rewards of the dead.
    pub gold: Gold,
    /// The tick at which the wave ended.
    pub duration: Ticks,
}

/// Why a fight has no outcome. The built-in engines always have one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FightError(pub String);

pub trait Fighter: Sync {
    /// `seed` is for games that roll dice; the built-in engines roll none.
    fn fight(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, seed: u64) -> Result<Outcome, FightError>;

    /// Whether nothing leaks. An engine may answer this at the first leak.
    fn holds(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, seed: u64) -> Result<bool, FightError> {
        Ok(self.fight(wave, defence, hp_multiplier, seed)?.leaks == 0)
    }
}

/// Counts every fight that passes through it.
pub struct Counted<'a> {
    inner: &'a dyn Fighter,
    fights: AtomicU64,
}

impl<'a> Counted<'a> {
    pub fn new(inner: &'a dyn Fighter) -> Self {
        Self { inner, fights: AtomicU64::new(0) }
    }

    pub fn fights(&self) -> u64 {
        self.fights.load(Ordering::Relaxed)
    }
}

impl Fighter for Counted<'_> {
    fn fight(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, seed: u64) -> Result<Outcome, FightError> {
        self.fights.fetch_add(1, Ordering::Relaxed);
        self.inner.fight(wave, defence, hp_multiplier, seed)
    }

    fn holds(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, seed: u64) -> Result<bool, FightError> {
        self.fights.fetch_add(1, Ordering::Relaxed);
        self.inner.holds(wave, defence, hp_multiplier, seed)
    }
}
