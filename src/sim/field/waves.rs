//! The waves that are under way: how far each has got, and what it has done.

use crate::model::Level;
use crate::sim::{CompiledLevel, Gold, Script, Ticks};

/// Where a level has no time limit, a wave is looked at this often after its last spawn, and ends if it has stalled.
/// The first look has nothing to compare with, so the second is the first that can end it.
const LOOK_EVERY: Ticks = Ticks(Level::STALL_SECONDS as i64 * 60 / 2);
/// Headway at a pace that would take more looks than this, which is a day, is none.
pub const MOST_LOOKS: i64 = 288;

/// What one wave has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Counted from 0.
    pub wave: usize,
    pub start: Ticks,
    /// The tick in which its last enemy went.
    pub end: Ticks,
    /// Splits and summons included.
    pub entered: u32,
    pub killed: u32,
    pub leaks: u32,
    pub lives: u32,
    /// The rewards of its dead, and what abilities paid.
    pub gold: Gold,
    /// It stalled, ran out of time or summoned past the limit, and its survivors were counted as leaks.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug)]
pub struct Active {
    pub tally: Tally,
    /// How many of its spawns have entered.
    pub spawned: usize,
    /// Multiplies its HP, on top of its own scale.
    pub hp_multiplier: f64,
    /// How many looks have found headway, and whether any of it has gone since the last. The summoned do not count.
    pub looks: i64,
    pub has_lost_any: bool,
    /// How many have come by abilities: in any way, and by those that can fire again and again.
    pub forms: u32,
    /// How often abilities have reached its enemies.
    pub reached: u64,
    pub summons: u32,
    /// One of those is past its limit, so it ends with its last spawn.
    pub is_overrun: bool,
}

impl Active {
    #[inline]
    pub fn next_spawn(&self, script: &Script) -> Ticks {
        script[self.tally.wave].spawns.get(self.spawned).map_or(Ticks::NEVER, |spawn| self.tally.start + spawn.tick)
    }

    #[inline]
    pub fn is_cleared(&self) -> bool {
        self.tally.killed + self.tally.leaks == self.tally.entered
    }

    /// When it may end if no more of it die or leak: at once if nothing is left of it, or else when its time is up or
    /// it is next looked at.
    pub fn next_end(&self, compiled: &CompiledLevel, script: &Script) -> Ticks {
        let schedule = &script[self.tally.wave];
        let is_over = self.is_cleared() && self.spawned == schedule.spawns.len();
        let allowed = compiled.terms.time_limit.unwrap_or(LOOK_EVERY * Ticks(self.looks + 1));
        let allowed = if self.is_overrun { Ticks::ZERO } else { allowed };
        self.tally.start + if is_over { Ticks::ZERO } else { schedule.last_spawn() + allowed }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Waves {
    /// In the order they started.
    pub active: Vec<Active>,
    pub started: usize,
    /// The least of each over the active waves, as of the last [`Self::look_ahead`].
    pub next_spawn: Ticks,
    pub next_end: Ticks,
}

impl Waves {
    pub fn start(&mut self, now: Ticks) {
        let tally = Tally { wave: self.started, start: now, ..Tally::default() };
        self.active.push(Active {
            tally,
            spawned: 0,
            hp_multiplier: 1.0,
            looks: 0,
            has_lost_any: false,
            forms: 0,
            reached: 0,
            summons: 0,
            is_overrun: false,
        });
        self.started += 1;
    }

    /// Its place among the active waves.
    #[inline]
    pub fn find(&self, wave: usize) -> Option<usize> {
        self.active.binary_search_by_key(&wave, |own| own.tally.wave).ok()
    }

    #[inline]
    pub fn look_ahead(&mut self, compiled: &CompiledLevel, script: &Script) {
        self.next_spawn = self.active.iter().map(|own| own.next_spawn(script)).min().unwrap_or(Ticks::NEVER);
        self.next_end = self.active.iter().map(|own| own.next_end(compiled, script)).min().unwrap_or(Ticks::NEVER);
    }

    /// For one that may now end sooner.
    #[inline]
    pub fn look_ahead_to_end(&mut self, wave: usize, compiled: &CompiledLevel, script: &Script) {
        self.next_end = self.next_end.min(self.active[wave].next_end(compiled, script));
    }
}
