//! The waves that are under way: how far each has got, and what it has done.

use super::{Arena, Gold, Script, Ticks};

/// What one wave has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Counted from 0.
    pub wave: usize,
    pub start: Ticks,
    /// The tick in which its last enemy went.
    pub end: Ticks,
    /// Splits included.
    pub entered: u32,
    pub killed: u32,
    pub leaks: u32,
    pub lives: u32,
    /// The rewards of its dead.
    pub gold: Gold,
}

#[derive(Clone, Debug)]
pub struct Active {
    pub tally: Tally,
    /// How many of its spawns have entered.
    pub spawned: usize,
    /// Multiplies its HP, on top of its own scale.
    pub hp_multiplier: f64,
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

    /// When it ends if no more of it die or leak: at once if nothing is left of it, or else when its time is up.
    pub fn latest_end(&self, arena: &Arena, script: &Script) -> Ticks {
        let schedule = &script[self.tally.wave];
        let is_over = self.is_cleared() && self.spawned == schedule.spawns.len();
        self.tally.start + if is_over { Ticks::ZERO } else { schedule.last_spawn() + arena.terms.time_limit }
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
        self.active.push(Active { tally, spawned: 0, hp_multiplier: 1.0 });
        self.started += 1;
    }

    /// Its place among the active waves.
    #[inline]
    pub fn find(&self, wave: usize) -> Option<usize> {
        self.active.binary_search_by_key(&wave, |own| own.tally.wave).ok()
    }

    #[inline]
    pub fn look_ahead(&mut self, arena: &Arena, script: &Script) {
        self.next_spawn = self.active.iter().map(|own| own.next_spawn(script)).min().unwrap_or(Ticks::NEVER);
        self.next_end = self.active.iter().map(|own| own.latest_end(arena, script)).min().unwrap_or(Ticks::NEVER);
    }

    pub fn have_swarms(&self, script: &Script) -> bool {
        self.active.iter().any(|own| script[own.tally.wave].has_swarm)
    }
}
