//! The abilities that fire by the clock. While nobody is hurt, a healer costs no time, however often it would heal.

use super::battle::{Battle, Engine, Setup};
use super::enemy::EnemyIndex;
use super::firing::Actor;
use crate::model::Trigger;
use crate::sim::compiled::abilities::Abilities;
use crate::sim::{AbilityKind, CompiledLevel, Interval, Ticks};

/// In practice fights, an ability that waits to be used first fires no later than this.
const FIRST_USE: Interval = Interval(5 * 60 * Interval::TICK.0);
const SPENT: Interval = Interval(i64::MAX / 2);

#[derive(Clone, Copy, Debug)]
struct Timer {
    due: Interval,
    owner: Actor,
    /// `None` for the end of a zone.
    ability: Option<AbilityKind>,
    repeats: bool,
    only_mends: bool,
}

#[derive(Clone, Debug)]
pub struct Timers {
    /// In the order they were set, which is the order they fire in. One that only mends falls behind while nobody is hurt.
    list: Vec<Timer>,
    /// No timer is due before these: of the others, and of those that only mend.
    earliest: [Ticks; 2],
    /// All who lack HP and can be healed, and some who no longer do.
    pub wounded: Vec<EnemyIndex>,
    /// Abilities that wait to be used fire by themselves, as in a practice fight.
    pub uses_freely: bool,
}

impl Default for Timers {
    fn default() -> Self {
        Self { list: Vec::new(), earliest: [Ticks::NEVER; 2], wounded: Vec::new(), uses_freely: false }
    }
}

impl Timers {
    /// No later than the next that does anything.
    #[inline]
    pub fn next(&self) -> Ticks {
        if self.wounded.is_empty() { self.earliest[0] } else { self.earliest[0].min(self.earliest[1]) }
    }

    fn set(&mut self, timer: Timer) {
        let earliest = &mut self.earliest[usize::from(timer.only_mends)];
        *earliest = timer.due.ticks().min(*earliest);
        self.list.push(timer);
    }

    /// `None` ends the zone that owns it.
    pub fn set_once(&mut self, owner: Actor, ability: Option<AbilityKind>, at: Ticks) {
        self.set(Timer { due: Interval::TICK * at, owner, ability, repeats: false, only_mends: false });
    }

    /// Starts those that repeat, for an owner that is there from that tick.
    pub fn start(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, from: Ticks) {
        let used = abilities
            .on(Trigger::Use)
            .filter(|_| self.uses_freely)
            .map(|kind| (kind, compiled[kind].interval.min(FIRST_USE)));
        let used = Vec::from_iter(used);
        for (kind, wait) in abilities.on(Trigger::Every).map(|kind| (kind, compiled[kind].interval)).chain(used) {
            let (due, only_mends) = (Interval::TICK * from + wait, compiled[kind].only_mends);
            self.set(Timer { due, owner, ability: Some(kind), repeats: true, only_mends });
        }
    }

    /// The same for a tower or a soldier, which comes by a command, and whose `spawn` therefore waits for the fight.
    pub fn start_with_spawn(&mut self, compiled: &CompiledLevel, owner: Actor, abilities: &Abilities, from: Ticks) {
        abilities.on(Trigger::Spawn).for_each(|kind| self.set_once(owner, Some(kind), from));
        self.start(compiled, owner, abilities, from);
    }

    pub fn stop(&mut self, owner: Actor) {
        self.list.iter_mut().filter(|timer| timer.owner == owner).for_each(|timer| timer.due = SPENT);
    }

    pub fn renumber(&mut self, new: impl Fn(EnemyIndex) -> Option<EnemyIndex>) {
        self.list.retain_mut(|timer| match &mut timer.owner {
            Actor::Enemy(id) => new(*id).map(|place| *id = place).is_some(),
            _ => timer.due < SPENT,
        });
        self.wounded = self.wounded.iter().filter_map(|&id| new(id)).collect();
        if self.list.is_empty() {
            (self.list, self.earliest) = (Vec::new(), [Ticks::NEVER; 2]);
        }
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
        self.discharge_the_healthy();
        let (mut index, this_tick) = (0, Interval::TICK * self.now - Interval::TICK.scaled(0.5));
        while let Some(&Timer { due, owner, ability, repeats, .. }) = self.timers.list.get(index) {
            if due >= this_tick + Interval::TICK {
                index += 1;
                continue;
            }
            let interval =
                ability.filter(|_| repeats && self.is_there(owner)).map(|kind| setup.compiled[kind].interval);
            let missed = interval.filter(|_| due < this_tick);
            self.timers.list[index].due = match (interval, missed) {
                (_, Some(interval)) => due + interval * Ticks::to_cover((this_tick - due).0, interval.0),
                (Some(interval), None) => due + interval,
                (None, None) => SPENT,
            };
            match (ability, owner) {
                _ if missed.is_some() || !self.is_there(owner) => {}
                (Some(kind), _) => self.fire_timed(setup, engine, owner, kind, due),
                (None, Actor::Zone(zone)) => self.end_zone(setup.compiled, zone),
                (None, _) => {}
            }
            self.fire_pending(setup, engine);
        }
        let (timers, mut earliest) = (&mut self.timers, [SPENT; 2]);
        timers.list.retain(|timer| {
            let least = &mut earliest[usize::from(timer.only_mends)];
            *least = timer.due.min(*least);
            timer.due < SPENT
        });
        timers.earliest = earliest.map(|due| due.ticks().min(Ticks::NEVER));
    }

    /// A tower's timers are stopped as it goes.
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
        if !body.is_wounded && !compiled[body.kind].heal_immune {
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
