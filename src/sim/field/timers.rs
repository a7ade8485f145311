//! The abilities that fire by the clock. While nobody is hurt, a healer costs no time, however often it would heal.

use super::battle::{Battle, Engine, Setup};
use super::enemy::EnemyIndex;
use super::firing::Actor;
use crate::model::Trigger;
use crate::sim::compiled::abilities::Abilities;
use crate::sim::{AbilityKind, CompiledLevel, Interval, Ticks};

/// In practice fights, an ability that waits to be used first fires no later than this.
const FIRST_USE: Interval = Interval(5 * 60 * Interval::TICK.0);

#[derive(Clone, Copy, Debug)]
struct Timer {
    /// The tick of `due`, or never once it is spent.
    tick: Ticks,
    due: Interval,
    /// It repeats up to and including this tick.
    last: Ticks,
    owner: Actor,
    /// `None` for the end of a zone.
    ability: Option<AbilityKind>,
    /// It falls behind while nobody is hurt.
    only_mends: bool,
}

impl Timer {
    fn set(&mut self, due: Interval) {
        (self.due, self.tick) = (due, if due.ticks() <= self.last { due.ticks() } else { Ticks::NEVER });
    }
}

#[derive(Clone, Debug)]
pub struct Timers {
    /// In the order in which they were set, which is that in which those of one tick fire.
    all: Vec<Timer>,
    /// No later than the first tick of one that does more than mend, and of one that only mends.
    soonest: [Ticks; 2],
    /// No later than the first tick that a status of a tower's or a soldier's no longer covers.
    review_at: Ticks,
    /// All who lack HP and could be healed, and some who no longer do.
    pub wounded: Vec<EnemyIndex>,
    /// Abilities that wait to be used fire by themselves, as in a practice fight.
    pub uses_freely: bool,
}

impl Default for Timers {
    fn default() -> Self {
        let (all, wounded) = Default::default();
        Self { all, soonest: [Ticks::NEVER; 2], review_at: Ticks::NEVER, wounded, uses_freely: false }
    }
}

impl Timers {
    /// No later than the next that does anything.
    #[inline]
    pub fn next(&self) -> Ticks {
        let [other, mender] = self.soonest;
        if self.wounded.is_empty() { other } else { other.min(mender) }
    }

    fn add(&mut self, timer: Timer) {
        let soonest = &mut self.soonest[usize::from(timer.only_mends)];
        *soonest = timer.tick.min(*soonest);
        self.all.push(timer);
    }

    pub fn set_once(&mut self, owner: Actor, ability: Option<AbilityKind>, at: Ticks) {
        self.add(Timer { tick: at, due: Interval::TICK * at, last: Ticks(-1), owner, ability, only_mends: false });
    }

    /// A status of a tower's or a soldier's may have ended by then.
    pub fn expect_review(&mut self, tick: Ticks) {
        (self.review_at, self.soonest[0]) = (self.review_at.min(tick), self.soonest[0].min(tick));
    }

    /// Starts those that repeat, for an owner that is there from the one tick to the other at most.
    pub fn start(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, [from, last]: [Ticks; 2]) {
        let uses_freely = self.uses_freely;
        for kind in abilities.on(Trigger::Every).chain(abilities.on(Trigger::Use).filter(|_| uses_freely)) {
            let stats = &compiled[kind];
            let wait = if stats.when == Trigger::Use { stats.interval.min(FIRST_USE) } else { stats.interval };
            let due = Interval::TICK * from + wait;
            self.add(Timer { tick: due.ticks(), due, last, owner, ability: Some(kind), only_mends: stats.only_mends });
        }
    }

    /// The same for a tower or a soldier, which comes by a command, and whose `spawn` therefore waits for the fight.
    pub fn start_with_spawn(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, from: Ticks) {
        abilities.on(Trigger::Spawn).for_each(|kind| self.set_once(owner, Some(kind), from));
        self.start(compiled, owner, abilities, [from, Ticks::NEVER]);
    }

    pub fn stop_abilities(&mut self, owner: Actor) {
        self.all.iter_mut().filter(|timer| timer.owner == owner).for_each(|timer| timer.tick = Ticks::NEVER);
    }

    pub fn renumber(&mut self, new: impl Fn(EnemyIndex) -> Option<EnemyIndex>) {
        self.all.retain_mut(|timer| match &mut timer.owner {
            Actor::Enemy(id) => new(*id).map(|new| *id = new).is_some(),
            _ => timer.tick < Ticks::NEVER,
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

    #[inline(never)]
    fn run_timers(&mut self, setup: &Setup, engine: &mut impl Engine) {
        let now = self.now;
        if self.timers.soonest[1] <= now {
            self.discharge_the_healthy();
        }
        let (mut place, mut spent, mut other, mut mender) = (0, 0, Ticks::NEVER, Ticks::NEVER);
        while let Some(&Timer { tick, only_mends, .. }) = self.timers.all.get(place) {
            if tick <= now {
                self.ring(setup, engine, place);
                continue;
            }
            other = other.min(if only_mends { Ticks::NEVER } else { tick });
            mender = mender.min(if only_mends { tick } else { Ticks::NEVER });
            spent += usize::from(tick == Ticks::NEVER);
            place += 1;
        }
        if 3 * spent > place {
            self.timers.all.retain(|timer| timer.tick < Ticks::NEVER);
        }
        if self.timers.review_at <= now {
            self.timers.review_at = self.review_defenders(setup, engine);
        }
        self.timers.soonest = [other.min(self.timers.review_at), mender];
    }

    /// One that repeats is set for its next time, and skips those that it has missed.
    #[inline(never)]
    fn ring(&mut self, setup: &Setup, engine: &mut impl Engine, place: usize) {
        let Timer { tick, due, last, owner, ability, .. } = self.timers.all[place];
        let (is_there, timer) = (self.is_there(owner), &mut self.timers.all[place]);
        match ability.filter(|_| is_there && tick <= last).map(|kind| setup.compiled[kind].interval) {
            Some(interval) if tick < self.now => {
                let behind = Interval::TICK * self.now - Interval::HALF_TICK - due;
                return timer.set(due + interval * Ticks::to_cover(behind.0, interval.0));
            }
            Some(interval) => timer.set(due + interval),
            None => timer.tick = Ticks::NEVER,
        }
        match (ability, owner) {
            (Some(kind), _) if is_there => self.fire_timed(setup, engine, owner, kind, due),
            (None, Actor::Zone(zone)) => self.end_zone(setup.compiled, zone),
            _ => {}
        }
        self.fire_pending(setup, engine);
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
