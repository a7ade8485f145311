//! The event-driven engine. It visits only the ticks at which something can happen, and allocates nothing once warm.
//!
//! Every prediction here is a lower bound: waking early costs time and changes nothing, and nothing wakes late.

mod census;
mod sight;
mod wheel;

use std::cell::RefCell;

use super::battle::{Battle, Engine, Observer, Setup};
use super::body::{Body, BodyId};
use super::cover::around;
use super::{Arena, Defence, Distance, FightError, Fighter, Outcome, Point, Schedule, Ticks};
use census::Census;
use sight::Sighting;
use wheel::Wheel;

pub struct Fast<'a>(pub &'a Arena);

thread_local! {
    static MEMORY: RefCell<(Battle, Agenda)> = RefCell::default();
}

impl Fast<'_> {
    pub fn observe(
        &self,
        wave: &Schedule,
        defence: &Defence,
        hp_multiplier: f64,
        observer: &mut impl Observer,
    ) -> Outcome {
        run(&Setup { arena: self.0, wave, defence, hp_multiplier }, observer, u32::MAX)
    }
}

impl Fighter for Fast<'_> {
    fn fight(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, _: u64) -> Result<Outcome, FightError> {
        Ok(self.observe(wave, defence, hp_multiplier, &mut ()))
    }

    fn holds(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, _: u64) -> Result<bool, FightError> {
        Ok(run(&Setup { arena: self.0, wave, defence, hp_multiplier }, &mut (), 1).leaks == 0)
    }
}

/// When to look at things again.
#[derive(Default)]
struct Agenda {
    wheel: Wheel,
    census: Census,
    /// By body: no later than its next leak, death by burning or heal.
    due: Vec<Ticks>,
    next_due: Ticks,
    /// The bodies whose time came in this tick.
    called: Vec<BodyId>,
}

fn run(setup: &Setup, observer: &mut impl Observer, enough_leaks: u32) -> Outcome {
    // Where a swarm will be cannot be foreseen.
    if setup.wave.has_swarm {
        return super::reference::run(setup, observer, enough_leaks);
    }
    MEMORY.with_borrow_mut(|(battle, agenda)| {
        battle.reset(setup);
        agenda.wheel.reset(setup.defence.guns.len());
        agenda.census.reset();
        agenda.due.clear();
        agenda.called.clear();
        agenda.next_due = Ticks::NEVER;
        let (engine, deadline) = (&mut Lazy { agenda, observer }, setup.deadline());
        loop {
            tick(setup, battle, engine);
            if battle.try_to_end(setup, engine).is_some() || battle.outcome.leaks >= enough_leaks {
                return battle.outcome;
            }
            let next_alarm = engine.agenda.wheel.next(battle.now + Ticks::ONE);
            let next_on_field = engine.agenda.next_due.min(battle.next_landing).min(battle.next_spawn(setup));
            battle.now = next_alarm.min(next_on_field).min(deadline);
        }
    })
}

/// The reference's tick, for only those bodies and guns whose time has come.
#[inline]
fn tick(setup: &Setup, battle: &mut Battle, engine: &mut Lazy<impl Observer>) {
    let any_due = engine.agenda.next_due <= battle.now;
    if any_due {
        age_due_bodies(battle, engine.agenda);
    }
    battle.admit_due(setup, engine);
    if any_due {
        for index in 0..engine.agenda.called.len() {
            let id = engine.agenda.called[index];
            battle.heal_if_due(setup, engine, id);
            if battle.bodies[id].alive {
                engine.agenda.expect(id, &battle.bodies[id]);
            }
        }
    }

    battle.land_due_shots(setup, engine);
    for word in 0..engine.agenda.wheel.words {
        let mut ringing = engine.agenda.wheel.take(battle.now, word);
        while ringing != 0 {
            wake_gun(setup, battle, engine, word * 64 + ringing.trailing_zeros() as usize);
            ringing &= ringing - 1;
        }
    }

    let before_splits = battle.bodies.len();
    battle.remove_fallen(setup, engine);
    if battle.bodies.len() > before_splits {
        alert_guns(setup, battle, &mut engine.agenda.wheel, before_splits);
    }
}

fn age_due_bodies(battle: &mut Battle, agenda: &mut Agenda) {
    agenda.called.clear();
    agenda.next_due = Ticks::NEVER;
    for &id in &battle.field {
        if agenda.due[id] <= battle.now {
            agenda.called.push(id);
        } else {
            agenda.next_due = agenda.next_due.min(agenda.due[id]);
        }
    }
    for &id in &agenda.called {
        battle.age(id, battle.now - battle.bodies[id].as_of);
    }
}

#[inline]
fn wake_gun(setup: &Setup, battle: &mut Battle, engine: &mut Lazy<impl Observer>, gun: usize) {
    let mut alarm = battle.ready_at[gun];
    if alarm <= battle.now {
        alarm = match sight::look(setup, battle, engine, gun) {
            Sighting::Target(target) => {
                battle.fire(setup, engine, gun, target);
                battle.ready_at[gun]
            }
            Sighting::NothingBefore(tick) => {
                battle.locks[gun] = None;
                tick
            }
        };
    }
    engine.agenda.wheel.set(gun, battle.now, alarm);
}

/// Idle guns went to sleep knowing nothing of the bodies from `first_new` on, which came from splits.
fn alert_guns(setup: &Setup, battle: &Battle, wheel: &mut Wheel, first_new: BodyId) {
    for twins in battle.bodies[first_new..].chunk_by(|a, b| (a.kind, a.along) == (b.kind, b.along)) {
        let body = &twins[0];
        for (index, gun) in setup.defence.guns.iter().enumerate() {
            if battle.ready_at[index] <= battle.now && setup.arena[gun.kind].can_hit(body) {
                let wait = sight::wait_for(setup.defence.stretches(gun), body.along, body.pace);
                wheel.bring_forward(index, battle.now, battle.now + wait.max(Ticks::ONE));
            }
        }
    }
}

impl Agenda {
    #[inline]
    fn expect(&mut self, id: BodyId, body: &Body) {
        self.due[id] = body.next_event();
        self.next_due = self.next_due.min(self.due[id]);
    }
}

/// Works a position out only when asked for it.
struct Lazy<'a, O> {
    agenda: &'a mut Agenda,
    observer: &'a mut O,
}

impl<O: Observer> Engine for Lazy<'_, O> {
    type Observer = O;

    #[inline]
    fn observer(&mut self) -> &mut O {
        self.observer
    }

    #[inline]
    fn position(&self, setup: &Setup, battle: &Battle, id: BodyId) -> Point {
        let body = &battle.bodies[id];
        body.point_at(&setup.arena.segments, if body.alive { body.along_at(battle.now) } else { body.along })
    }

    fn find_near(&mut self, setup: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>) {
        let by_census = setup.arena.segments.len() < battle.field.len() && self.agenda.census.prepare(battle);
        let is_near =
            |id: BodyId| battle.bodies[id].alive && centre.is_within(radius, self.position(setup, battle, id));
        if !by_census {
            return found.extend(battle.field.iter().copied().filter(|&id| is_near(id)));
        }
        for (first, last) in around(setup.arena, centre, radius) {
            let listed = self.agenda.census.behind(battle, last).take_while(|(furthest, _)| *furthest >= first);
            let is_on_stretch = |id: BodyId| (first..=last).contains(&battle.bodies[id].along_at(battle.now));
            found.extend(listed.map(|(_, id)| id).filter(|&id| is_on_stretch(id) && is_near(id)));
        }
        found.sort_unstable();
        found.extend(self.agenda.census.newcomers(battle).filter(|&id| is_near(id)));
    }

    #[inline]
    fn entered(&mut self, _: &Setup, id: BodyId, body: &Body) {
        self.agenda.census.note(body);
        self.agenda.due.push(Ticks::NEVER);
        self.agenda.expect(id, body);
    }

    #[inline]
    fn hurt(&mut self, id: BodyId, body: &Body) {
        if body.burn.until > body.as_of {
            self.agenda.expect(id, body);
        }
    }
}
