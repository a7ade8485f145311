//! One enemy on the field, and what time does to it.
//!
//! Its state is true as of tick `as_of`. The rules of time are closed forms over any number of ticks, so they can be
//! applied one tick at a time, or only when something touches the body.

use std::sync::atomic::{AtomicU32, Ordering};

use super::road::Segment;
use super::soldier::SoldierId;
use super::swarm::Member;
use super::{Arena, Distance, EnemyKind, Hp, Interval, Point, RoadIndex, Routes, Tag, Ticks};

/// A place in the battle's list of bodies, so the lower id is the earlier spawn. It holds until the next wave starts.
pub type BodyId = usize;

/// A slow, a burn or stripped armour. It covers the ticks up to and including `until`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lasting<Strength> {
    pub strength: Strength,
    pub until: Ticks,
}

impl<Strength: Copy + Ord> Lasting<Strength> {
    /// Effects do not stack: an equal one refreshes, a stronger one takes over, and a weaker one is ignored.
    #[inline]
    pub fn apply(&mut self, strength: Strength, now: Ticks, duration: Ticks) {
        if self.until <= now || strength >= self.strength {
            let kept = if strength == self.strength { self.until } else { now };
            *self = Self { strength, until: kept.max(now + duration) };
        }
    }
}

/// How many of the `elapsed` ticks after `from` come no later than `until`.
#[inline]
fn ticks_until(until: Ticks, from: Ticks, elapsed: Ticks) -> Ticks {
    (until - from).min(elapsed).max(Ticks::ZERO)
}

/// The segment that a body was last seen on, from which to look for its position. Atomic only so that threads can
/// share a world that they clone.
#[derive(Debug)]
pub struct SegmentHint(AtomicU32);

impl SegmentHint {
    pub fn new(segment: u32) -> Self {
        Self(segment.into())
    }

    #[inline]
    pub fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for SegmentHint {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

/// In the order of use, so that what a searching tower reads lies together.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Body {
    pub as_of: Ticks,
    /// Its place on the roads' axis.
    pub along: Distance,
    pub step: Distance,
    /// The strength is the part of `step` that is lost.
    pub slow: Lasting<Distance>,
    /// It stands still up to this tick: stunned, held, or stopping to attack.
    pub stopped_until: Ticks,
    pub road_end: Distance,
    /// False once it has died or leaked.
    pub alive: bool,
    pub flying: bool,
    pub taunt: bool,
    /// Its position follows from `at`: it is a swarm's member, or it fell on a road that has since gone.
    pub is_off_road: bool,
    pub segment: SegmentHint,
    pub pace: f64,
    /// Its point on the road. Kept only while every tick is run, and so always for a swarm's member.
    pub at: Point,
    pub kind: EnemyKind,
    pub hp: Hp,
    pub max_hp: Hp,
    pub shield: Hp,
    pub regen: Hp,
    pub burn: Lasting<Hp>,
    pub strip: Lasting<Hp>,
    /// Whether it is on the list of those that healers look at.
    pub is_wounded: bool,
    pub tag: Tag,
    /// What its rolls depend on: its wave and spawn, and its place in each split since.
    pub dice_key: u64,
    pub member: Option<Member>,
    pub stunned_until: Ticks,
    pub paused_until: Ticks,
    pub next_attack: Ticks,
    pub carried: Interval,
    pub holder: Option<SoldierId>,
    /// The least road, and the least HP and shield, that it has had left at a look for headway.
    pub least_left: Option<(Distance, Hp)>,
}

impl Body {
    /// The share that is left of all that it takes to kill it and what it splits into.
    pub fn health(&self, stats: &super::EnemyStats) -> f64 {
        let scale = self.max_hp.points() / stats.hp.max(Hp(1)).points();
        let children = stats.bulk - (stats.hp + stats.shield).points();
        ((self.hp.max(Hp::ZERO) + self.shield).points() / scale + children) / stats.bulk.max(Hp(1).points())
    }

    /// A slow runs on under a stun.
    #[inline]
    fn along_after(&self, elapsed: Ticks) -> Distance {
        let slowed = ticks_until(self.slow.until, self.as_of, elapsed);
        if self.stopped_until <= self.as_of {
            return self.along + self.step * elapsed - self.slow.strength * slowed;
        }
        let stunned = ticks_until(self.stopped_until, self.as_of, elapsed);
        self.along + self.step * (elapsed - stunned) - self.slow.strength * (slowed - stunned).max(Ticks::ZERO)
    }

    /// `elapsed` may not reach past its death by burning.
    #[inline]
    fn hp_after(&self, elapsed: Ticks) -> Hp {
        let burning = ticks_until(self.burn.until, self.as_of, elapsed);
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

    /// How far it will walk in the tick after `now`.
    pub fn step_after(&self, now: Ticks) -> Distance {
        self.along_at(now + Ticks::ONE) - self.along_at(now)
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

    /// Along its road, and no further than the start. It must be caught up.
    pub fn push_back(&mut self, routes: &Routes, distance: Distance) {
        self.put_at(routes, (self.along - distance).max(routes[RoadIndex::of(self.along)].start));
    }

    /// It must be caught up.
    pub fn put_at(&mut self, routes: &Routes, along: Distance) {
        self.along = along;
        self.road_end = routes[RoadIndex::of(along)].end;
        self.segment = SegmentHint::new(routes.segment_at(along) as u32);
    }

    /// It must be caught up.
    pub fn stun(&mut self, until: Ticks) {
        self.stunned_until = self.stunned_until.max(until);
        self.stopped_until = self.stopped_until.max(until);
    }

    pub fn pause(&mut self, now: Ticks, duration: Ticks) {
        self.catch_up(now);
        self.paused_until = now + duration;
        self.stopped_until = self.stopped_until.max(self.paused_until);
    }

    pub fn can_be_held(&self, arena: &Arena) -> bool {
        self.holder.is_none() && arena[self.kind].can_be_held
    }

    pub fn set_holder(&mut self, now: Ticks, holder: Option<SoldierId>) {
        if self.alive {
            self.catch_up(now);
        }
        self.holder = holder;
        self.stopped_until = if holder.is_some() { Ticks::NEVER } else { self.stunned_until.max(self.paused_until) };
    }

    /// Whether it is nearer to the end of its road, or to death, than at any look before, by one of so many `parts`
    /// of what was left.
    pub fn has_made_headway(&mut self, now: Ticks, parts: i64) -> bool {
        let (road, health) = (self.road_end - self.along_at(now), self.hp_at(now) + self.shield);
        let before = self.least_left;
        self.least_left = Some(before.map_or((road, health), |least| (least.0.min(road), least.1.min(health))));
        let is_less = |left: i64, least: i64| left < least - least / parts;
        before.is_none_or(|least| is_less(road.0, least.0.0) || is_less(health.0, least.1.0))
    }

    /// A stunned enemy does not attack.
    pub fn attacks_from(&self) -> Ticks {
        self.next_attack.max(self.stunned_until)
    }

    /// No later than the next tick at which it leaks or burns to death, if nothing touches it.
    pub fn next_event(&self) -> Ticks {
        let mut wait = Ticks::to_cover((self.road_end - self.along).0, self.step.0);
        let loss = self.burn.strength - self.regen;
        if self.burn.until > self.as_of && loss > Hp::ZERO {
            let to_death = Ticks::to_cover(self.hp.0, loss.0);
            if self.as_of + to_death <= self.burn.until {
                wait = wait.min(to_death);
            }
        }
        self.as_of + wait
    }

    /// Where it is at `now`, or where it was when it died or leaked.
    #[inline(always)]
    pub fn position(&self, routes: &Routes, now: Ticks) -> Point {
        if self.is_off_road {
            return self.last_position(routes);
        }
        self.point_at(&routes.segments, if self.alive { self.along_at(now) } else { self.along })
    }

    /// The same from `at`.
    #[inline]
    pub fn last_position(&self, routes: &Routes) -> Point {
        self.member.map_or(self.at, |member| member.position(routes, self))
    }

    /// Where `along` is, which may not be behind any place asked for since the body was last pushed back.
    #[inline(always)]
    pub fn point_at(&self, segments: &[Segment], along: Distance) -> Point {
        let along = along.min(self.road_end - Distance(1));
        let mut index = self.segment.get() as usize;
        while along >= segments[index].end {
            index += 1;
            self.segment.0.store(index as u32, Ordering::Relaxed);
        }
        segments[index].point_at(along)
    }
}
