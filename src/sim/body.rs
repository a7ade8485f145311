//! One enemy on the field, and what time does to it.
//!
//! Its state is true as of tick `as_of`. The rules of time are closed forms over any number of ticks, so the reference
//! engine applies them one tick at a time and the fast engine only when something touches the body.

use std::cell::Cell;

use super::road::Segment;
use super::{Distance, EnemyKind, Hp, Point, Ticks};

/// Counts spawns from 0, so the lower id is the earlier spawn.
pub type BodyId = usize;

/// A slow, a burn or stripped armour. It covers the ticks up to and including `until`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect<Strength> {
    pub strength: Strength,
    pub until: Ticks,
}

impl<Strength: Copy + Ord> Effect<Strength> {
    /// Effects do not stack: an equal one refreshes, a stronger one takes over, a weaker one waits its turn in vain.
    #[inline]
    pub fn apply(&mut self, strength: Strength, now: Ticks, duration: Ticks) -> bool {
        let applies = self.until <= now || strength >= self.strength;
        if applies {
            let kept = if strength == self.strength { self.until } else { now };
            *self = Self { strength, until: kept.max(now + duration) };
        }
        applies
    }

    /// How many of the `elapsed` ticks after `from` it covers.
    #[inline]
    fn ticks(&self, from: Ticks, elapsed: Ticks) -> Ticks {
        (self.until - from).min(elapsed).max(Ticks::ZERO)
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    pub as_of: Ticks,
    /// Its place on the roads' axis.
    pub along: Distance,
    pub step: Distance,
    /// The strength is the part of `step` that is lost.
    pub slow: Effect<Distance>,
    pub road_end: Distance,
    /// False once it has died or leaked.
    pub alive: bool,
    pub flying: bool,
    pub taunt: bool,
    /// The segment that it was last seen on, from which to look for its position.
    pub segment: Cell<u32>,
    pub pace: f64,
    pub kind: EnemyKind,
    pub hp: Hp,
    pub max_hp: Hp,
    pub shield: Hp,
    pub regen: Hp,
    pub burn: Effect<Hp>,
    /// The tower whose burn it is.
    pub burned_by: usize,
    pub strip: Effect<Hp>,
    pub next_heal: Ticks,
}

impl Body {
    #[inline]
    fn along_after(&self, elapsed: Ticks) -> Distance {
        self.along + self.step * elapsed - self.slow.strength * self.slow.ticks(self.as_of, elapsed)
    }

    /// `elapsed` may not reach past its death by burning.
    #[inline]
    fn hp_after(&self, elapsed: Ticks) -> Hp {
        let burning = self.burn.ticks(self.as_of, elapsed);
        let burnt = (self.hp + (self.regen - self.burn.strength) * burning).min(self.max_hp);
        (burnt + self.regen * (elapsed - burning)).min(self.max_hp)
    }

    #[inline]
    pub fn along_at(&self, now: Ticks) -> Distance {
        self.along_after(now - self.as_of)
    }

    #[inline]
    pub fn hp_at(&self, now: Ticks) -> Hp {
        self.hp_after(now - self.as_of)
    }

    #[inline]
    pub fn pass(&mut self, elapsed: Ticks) {
        (self.along, self.hp) = (self.along_after(elapsed), self.hp_after(elapsed));
        self.as_of += elapsed;
    }

    #[inline]
    pub fn catch_up(&mut self, now: Ticks) {
        self.pass(now - self.as_of);
    }

    /// No later than the next tick at which it leaks, burns to death or heals, if nothing touches it.
    pub fn next_event(&self) -> Ticks {
        let mut wait = Ticks::to_cover((self.road_end - self.along).0, self.step.0);
        let loss = self.burn.strength - self.regen;
        if self.burn.until > self.as_of && loss > Hp::ZERO {
            let to_death = Ticks::to_cover(self.hp.0, loss.0);
            if self.as_of + to_death <= self.burn.until {
                wait = wait.min(to_death);
            }
        }
        (self.as_of + wait).min(self.next_heal)
    }

    /// Where `along` is, which may not be behind any place asked for before.
    #[inline]
    pub fn point_at(&self, segments: &[Segment], along: Distance) -> Point {
        let along = along.min(self.road_end - Distance(1));
        let mut index = self.segment.get() as usize;
        while along >= segments[index].end {
            index += 1;
            self.segment.set(index as u32);
        }
        segments[index].point_at(along)
    }
}
