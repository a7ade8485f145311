//! The abilities that fire by the clock. While nobody is hurt, a healer costs no time, however often it would heal.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::battle::{Battle, Engine, Setup};
use super::enemy::EnemyIndex;
use super::firing::Actor;
use crate::model::Trigger;
use crate::sim::compiled::abilities::Abilities;
use crate::sim::{AbilityKind, CompiledLevel, Interval, Ticks};

/// In practice fights, an ability that waits to be used first fires no later than this.
const FIRST_USE: Interval = Interval(5 * 60 * Interval::TICK.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Timer {
    /// The tick of `due`. Those of one tick fire in the order in which they were set.
    tick: Ticks,
    order: u64,
    due: Interval,
    /// It repeats up to and including this tick.
    last: Ticks,
    owner: Actor,
    /// `None` for the end of a zone, or of a tower's or a soldier's status.
    ability: Option<AbilityKind>,
}

/// The sooner is the greater.
impl Ord for Timer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.tick, other.order).cmp(&(self.tick, self.order))
    }
}

impl PartialOrd for Timer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Debug)]
pub struct Timers {
    others: BinaryHeap<Timer>,
    /// Of abilities that only mend. They fall behind while nobody is hurt.
    menders: BinaryHeap<Timer>,
    /// The first ticks of those two.
    soonest: [Ticks; 2],
    ever_set: u64,
    /// All who lack HP and could be healed, and some who no longer do.
    pub wounded: Vec<EnemyIndex>,
    /// Abilities that wait to be used fire by themselves, as in a practice fight.
    pub uses_freely: bool,
}

impl Default for Timers {
    fn default() -> Self {
        let (others, menders, wounded) = Default::default();
        Self { others, menders, soonest: [Ticks::NEVER; 2], ever_set: 0, wounded, uses_freely: false }
    }
}

impl Timers {
    /// No later than the next that does anything.
    #[inline]
    pub fn next(&self) -> Ticks {
        let [other, mender] = self.soonest;
        if self.wounded.is_empty() { other } else { other.min(mender) }
    }

    #[inline]
    fn look_ahead(&mut self) {
        self.soonest =
            [&self.others, &self.menders].map(|timers| timers.peek().map_or(Ticks::NEVER, |timer| timer.tick));
    }

    fn timer(&mut self, owner: Actor, ability: Option<AbilityKind>, due: Interval, last: Ticks) -> Timer {
        self.ever_set += 1;
        Timer { tick: due.ticks(), order: self.ever_set, due, last, owner, ability }
    }

    pub fn set_once(&mut self, owner: Actor, ability: Option<AbilityKind>, at: Ticks) {
        let timer = self.timer(owner, ability, Interval::TICK * at, Ticks(-1));
        self.others.push(timer);
        self.look_ahead();
    }

    /// Starts those that repeat, for an owner that is there from the one tick to the other at most.
    pub fn start(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, [from, last]: [Ticks; 2]) {
        let uses_freely = self.uses_freely;
        for kind in abilities.on(Trigger::Every).chain(abilities.on(Trigger::Use).filter(|_| uses_freely)) {
            let stats = &compiled[kind];
            let wait = if stats.when == Trigger::Use { stats.interval.min(FIRST_USE) } else { stats.interval };
            let timer = self.timer(owner, Some(kind), Interval::TICK * from + wait, last);
            if stats.only_mends { &mut self.menders } else { &mut self.others }.push(timer);
            self.look_ahead();
        }
    }

    /// The same for a tower or a soldier, which comes by a command, and whose `spawn` therefore waits for the fight.
    pub fn start_with_spawn(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, from: Ticks) {
        abilities.on(Trigger::Spawn).for_each(|kind| self.set_once(owner, Some(kind), from));
        self.start(compiled, owner, abilities, [from, Ticks::NEVER]);
    }

    pub fn stop_abilities(&mut self, owner: Actor) {
        for timers in [&mut self.others, &mut self.menders] {
            timers.retain(|timer| timer.owner != owner || timer.ability.is_none());
        }
    }

    pub fn renumber(&mut self, new: impl Fn(EnemyIndex) -> Option<EnemyIndex>) {
        let renumbered = |timer: &Timer| match timer.owner {
            Actor::Enemy(id) => new(id).map(|id| Timer { owner: Actor::Enemy(id), ..*timer }),
            _ => Some(*timer),
        };
        for timers in [&mut self.others, &mut self.menders] {
            *timers = timers.iter().filter_map(renumbered).collect();
        }
        self.wounded = self.wounded.iter().filter_map(|&id| new(id)).collect();
        self.look_ahead();
    }
}

impl Battle {
    /// Fires what this tick has set off so far, and then each timer whose time has come.
    #[inline]
    pub fn fire_due_abilities(&mut self, setup: &Setup, engine: &mut impl Engine) {
        self.fire_pending(setup, engine);
        if self.timers.next() <= self.now {
            self.run_timers(setup, engine);
        }
    }

    #[inline(never)]
    fn run_timers(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.timers.soonest[1] <= self.now {
            self.discharge_the_healthy();
        }
        while let Some(Timer { owner, ability, due, .. }) = self.take_timer(setup.compiled) {
            match (ability, owner) {
                (Some(kind), _) => self.fire_timed(setup, engine, owner, kind, due),
                (None, Actor::Zone(zone)) => self.end_zone(setup.compiled, zone),
                (None, _) => self.review_defender(setup, engine, owner),
            }
            self.fire_pending(setup, engine);
        }
        self.timers.look_ahead();
    }

    /// The next that fires in this tick. One that repeats is set for its next time, and skips those that it has missed.
    #[inline]
    fn take_timer(&mut self, compiled: &CompiledLevel) -> Option<Timer> {
        loop {
            let (mender, other) = (self.timers.menders.peek(), self.timers.others.peek());
            let (mends, timer) = (mender > other, *mender.max(other).filter(|timer| timer.tick <= self.now)?);
            let is_there = self.is_there(timer.owner);
            let mut first = if mends { &mut self.timers.menders } else { &mut self.timers.others }.peek_mut()?;
            let repeats = timer.ability.filter(|_| is_there && timer.tick <= timer.last);
            let is_missed = repeats.is_some() && timer.tick < self.now;
            let next = repeats.map(|kind| {
                let (interval, this_tick) = (compiled[kind].interval, Interval::TICK * self.now - Interval::HALF_TICK);
                let times = if is_missed { Ticks::to_cover((this_tick - timer.due).0, interval.0) } else { Ticks::ONE };
                timer.due + interval * times
            });
            match next.filter(|due| due.ticks() <= timer.last) {
                Some(due) => (first.tick, first.due) = (due.ticks(), due),
                None => _ = PeekMut::pop(first),
            }
            if is_there && !is_missed {
                return Some(timer);
            }
        }
    }

    /// A tower's timers are stopped as it goes.
    #[inline]
    fn is_there(&self, owner: Actor) -> bool {
        match owner {
            Actor::Enemy(id) => self.bodies[id].alive && !self.is_overrun(id),
            Actor::Tower(_) => true,
            Actor::Soldier(id) => {
                self.troops.find(id).is_some_and(|index| self.now < self.troops.soldiers[index].leaves_at)
            }
            Actor::Zone(id) => self.zones.find(id).is_some(),
        }
    }

    #[inline]
    pub fn note_wounded(&mut self, compiled: &CompiledLevel, id: EnemyIndex) {
        let body = &mut self.bodies[id];
        if compiled.has_menders && !body.is_wounded && !compiled[body.kind].heal_immune {
            body.is_wounded = true;
            self.timers.wounded.push(id);
        }
    }

    /// One that burns stays on the list, since it loses HP without another hit.
    pub fn discharge_the_healthy(&mut self) {
        self.timers.wounded.retain(|&id| {
            let body = &mut self.bodies[id];
            body.is_wounded = body.alive && (body.hp_at(self.now) < body.max_hp || body.is_burning(self.now));
            body.is_wounded
        });
    }
}
