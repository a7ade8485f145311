//! The abilities that fire by the clock. While nobody is hurt, a healer costs no time, however often it would heal.
//! Nor does a mine while nobody is near.

use super::battle::{Battle, Engine, Setup};
use super::enemy::EnemyIndex;
use super::firing::Actor;
use crate::model::Trigger;
use crate::sim::compiled::abilities::Abilities;
use crate::sim::{AbilityKind, AbilityStats, CompiledLevel, Interval, Ticks};

/// In practice fights, an ability that waits to be used first fires no later than this.
const FIRST_USE: Interval = Interval(5 * 60 * Interval::TICK.0);

/// With fewer turns left than this, it costs less to take them than to foresee who comes.
const FEW_TURNS: Ticks = Ticks(4);

/// The tick of a timer that only something unforeseen can wake.
const ASLEEP: Ticks = Ticks(Ticks::NEVER.0 - 1);

#[derive(Clone, Copy, Debug)]
struct Timer {
    /// The tick of `due`, a later one while it sleeps, or never once it is spent.
    tick: Ticks,
    due: Interval,
    /// It repeats up to and including this tick.
    last: Ticks,
    owner: Actor,
    ability: AbilityKind,
}

impl Timer {
    /// Its first turn in this tick or after it.
    #[inline]
    fn turn_from(&self, tick: Ticks, interval: Interval) -> Interval {
        self.due + interval * Ticks::to_cover((Interval::TICK * tick - Interval::HALF_TICK - self.due).0, interval.0)
    }
}

#[derive(Clone, Debug)]
pub struct Timers {
    /// In the order in which they were set, which is that in which those of one tick fire.
    all: Vec<Timer>,
    spent: usize,
    any_sleeps: bool,
    /// No later than the first of them, or than either of the two below.
    soonest: Ticks,
    /// No later than the last tick of any zone.
    zone_ends_at: Ticks,
    /// No later than the first tick that a status of a tower's or a soldier's no longer covers.
    review_at: Ticks,
    /// All who lack HP and could be healed, and some who no longer do.
    pub wounded: Vec<EnemyIndex>,
    /// Abilities that wait to be used fire by themselves, as in a practice fight.
    pub uses_freely: bool,
}

impl Default for Timers {
    fn default() -> Self {
        let ([soonest, zone_ends_at, review_at], all, wounded) = ([Ticks::NEVER; 3], Vec::new(), Vec::new());
        Self { all, spent: 0, any_sleeps: false, soonest, zone_ends_at, review_at, wounded, uses_freely: false }
    }
}

impl Timers {
    /// No later than the next tick in which the clock does anything.
    #[inline]
    pub fn next(&self) -> Ticks {
        self.soonest
    }

    fn add(&mut self, owner: Actor, ability: AbilityKind, due: Interval, last: Ticks) {
        self.soonest = self.soonest.min(due.ticks());
        self.all.push(Timer { tick: due.ticks(), due, last, owner, ability });
    }

    pub fn set_once(&mut self, owner: Actor, ability: AbilityKind, at: Ticks) {
        self.add(owner, ability, Interval::TICK * at, Ticks(-1));
    }

    pub fn expect_end_of_zone(&mut self, tick: Ticks) {
        (self.zone_ends_at, self.soonest) = (self.zone_ends_at.min(tick), self.soonest.min(tick));
    }

    /// A status of a tower's or a soldier's may have ended by then.
    pub fn expect_review(&mut self, tick: Ticks) {
        (self.review_at, self.soonest) = (self.review_at.min(tick), self.soonest.min(tick));
    }

    /// Starts those that repeat, for an owner that is there from the one tick to the other at most.
    pub fn start(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, [from, last]: [Ticks; 2]) {
        let uses_freely = self.uses_freely;
        for kind in abilities.on(Trigger::Every).chain(abilities.on(Trigger::Use).filter(|_| uses_freely)) {
            let stats = &compiled[kind];
            let wait = if stats.when == Trigger::Use { stats.interval.min(FIRST_USE) } else { stats.interval };
            self.add(owner, kind, Interval::TICK * from + wait, last);
        }
    }

    /// The same for a tower or a soldier, which comes by a command, and whose `spawn` therefore waits for the fight.
    pub fn start_with_spawn(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, from: Ticks) {
        abilities.on(Trigger::Spawn).for_each(|kind| self.set_once(owner, kind, from));
        self.start(compiled, owner, abilities, [from, Ticks::NEVER]);
    }

    #[inline]
    pub fn wake_all(&mut self) {
        if std::mem::take(&mut self.any_sleeps) {
            for timer in self.all.iter_mut().filter(|timer| timer.tick < Ticks::NEVER) {
                timer.tick = timer.due.ticks();
            }
            self.soonest = Ticks::ZERO;
        }
    }

    /// To its next turn, if it has one left.
    #[inline]
    fn move_on(&mut self, place: usize, due: Option<Interval>) {
        let timer = &mut self.all[place];
        match due.filter(|due| due.ticks() <= timer.last) {
            Some(due) => (timer.due, timer.tick) = (due, due.ticks()),
            None => (timer.tick, self.spent) = (Ticks::NEVER, self.spent + 1),
        }
    }

    /// The place of the first from `from` on whose time has come. Those before it count towards `soonest`.
    #[inline]
    fn next_due(&mut self, from: usize, now: Ticks) -> Option<usize> {
        let mut soonest = self.soonest;
        let found = self.all[from..].iter().position(|timer| {
            soonest = if timer.tick > now { soonest.min(timer.tick) } else { soonest };
            timer.tick <= now
        });
        self.soonest = soonest;
        found.map(|place| from + place)
    }

    pub fn stop_abilities(&mut self, owner: Actor) {
        for place in 0..self.all.len() {
            if self.all[place].owner == owner {
                self.move_on(place, None);
            }
        }
    }

    pub fn renumber(&mut self, new: impl Fn(EnemyIndex) -> Option<EnemyIndex>) {
        self.all.retain_mut(|timer| match &mut timer.owner {
            Actor::Enemy(id) => new(*id).map(|new| *id = new).is_some(),
            _ => true,
        });
        self.wounded = self.wounded.iter().filter_map(|&id| new(id)).collect();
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

    /// Zones end after all have had their turn, and statuses are reviewed last.
    #[inline(never)]
    fn run_timers(&mut self, setup: &Setup, engine: &mut impl Engine) {
        let (now, mut from, mut has_discharged) = (self.now, 0, false);
        self.timers.soonest = Ticks::NEVER;
        while let Some(place) = self.timers.next_due(from, now) {
            let stats = &setup.compiled[self.timers.all[place].ability];
            if stats.only_mends && !std::mem::replace(&mut has_discharged, true) {
                self.discharge_the_healthy();
            }
            self.ring(setup, engine, place, stats);
            from = place;
        }
        if 3 * self.timers.spent > self.timers.all.len() {
            self.timers.all.retain(|timer| timer.tick < Ticks::NEVER);
            self.timers.spent = 0;
        }
        if self.timers.zone_ends_at <= now {
            self.timers.zone_ends_at = self.end_due_zones(setup, engine);
        }
        if self.timers.review_at <= now {
            self.timers.review_at = self.review_defenders(setup, engine);
        }
        self.timers.soonest = self.timers.soonest.min(self.timers.zone_ends_at).min(self.timers.review_at);
    }

    /// One that repeats skips the turns that it has slept through, and then sleeps again or fires.
    #[inline]
    fn ring(&mut self, setup: &Setup, engine: &mut impl Engine, place: usize, stats: &AbilityStats) {
        let (timer, now) = (self.timers.all[place], self.now);
        if !self.is_there(timer.owner) {
            return self.timers.move_on(place, None);
        }
        let repeats = timer.due.ticks() <= timer.last;
        let due = if repeats && timer.due.ticks() < now { timer.turn_from(now, stats.interval) } else { timer.due };
        if repeats && due.ticks() > now {
            return self.timers.move_on(place, Some(due));
        }
        let of_use = if repeats { self.first_use_of(setup, engine, &timer, stats) } else { now };
        if of_use > now {
            let turn = timer.turn_from(of_use, stats.interval).ticks();
            self.timers.all[place].tick = turn.min(timer.last + Ticks::ONE).min(ASLEEP);
            self.timers.any_sleeps = true;
            return;
        }
        self.timers.move_on(place, Some(due + stats.interval));
        self.fire_timed(setup, engine, timer.owner, timer.ability, due);
        self.fire_pending(setup, engine);
    }

    /// No later than the first tick at which it could do anything, unless it is woken.
    #[inline]
    fn first_use_of(&self, setup: &Setup, engine: &mut impl Engine, timer: &Timer, stats: &AbilityStats) -> Ticks {
        if stats.only_mends {
            return if self.timers.wounded.is_empty() { ASLEEP } else { self.now };
        }
        let stands_still = matches!(timer.owner, Actor::Zone(_) | Actor::Tower(_));
        let is_worth_it = || (Interval::TICK * self.now + stats.interval * FEW_TURNS).ticks() <= timer.last;
        let at =
            (stands_still && stats.needs_enemies && is_worth_it()).then(|| self.place_of(setup, engine, timer.owner));
        at.flatten().map_or(self.now, |at| engine.first_chance_to_reach(setup, self, at, stats))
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
            Actor::Zone(id) => self.zones.get(id).is_some(),
        }
    }

    #[inline]
    pub fn note_wounded(&mut self, compiled: &CompiledLevel, id: EnemyIndex) {
        let body = &mut self.bodies[id];
        if compiled.has_menders && !body.is_wounded && !compiled[body.kind].heal_immune {
            body.is_wounded = true;
            if self.timers.wounded.is_empty() {
                self.timers.wake_all();
            }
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
