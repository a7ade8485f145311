//! The event-driven engine. It visits only the ticks at which something can happen.
//!
//! Every prediction here is a lower bound: waking early costs time and changes nothing, and nothing wakes late.

mod census;
mod sight;
mod skirmish;
mod wheel;

use std::cell::RefCell;

use super::battle::{Battle, Engine, Limit, Setup};
use super::body::{Body, BodyId};
use super::cover::around;
use super::{Distance, Observer, Point, Ticks};
use census::Census;
use sight::{Sighting, Watch};
use skirmish::Alarms;
use wheel::Wheel;

thread_local! {
    static AGENDA: RefCell<Agenda> = RefCell::default();
}

/// When to look at things again. It follows from the battle, so it is no part of a world, and each run starts afresh.
#[derive(Default)]
struct Agenda {
    wheel: Wheel,
    census: Census,
    /// By body: no later than its next leak or death by burning.
    due: Vec<Ticks>,
    next_due: Ticks,
    /// The bodies whose time came in this tick.
    called: Vec<BodyId>,
    /// Those that have been knocked back since the guns were last told.
    pushed: Vec<BodyId>,
    alarms: Alarms,
}

pub fn run(setup: &Setup, battle: &mut Battle, limit: &Limit, observer: &mut impl Observer) {
    AGENDA.with_borrow_mut(|agenda| {
        battle.troops.released.clear();
        agenda.wake_everything(setup, battle);
        let engine = &mut Lazy { agenda, observer };
        loop {
            tick(setup, battle, engine);
            battle.now += Ticks::ONE;
            if battle.has_reached(limit) {
                return;
            }
            let next_of_waves = battle.waves.next_spawn.min(battle.waves.next_end);
            let next_on_field = engine.agenda.next_due.min(battle.next_landing).min(next_of_waves);
            let next_on_field = next_on_field.min(battle.healing.next().max(battle.now));
            let next_skirmish = engine.agenda.alarms.next.max(battle.now);
            battle.now = engine.agenda.wheel.next(battle.now).min(next_on_field).min(next_skirmish).min(limit.before);
            if battle.now == limit.before {
                return;
            }
        }
    })
}

/// A whole tick, for only those bodies and guns whose time has come.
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
            if battle.bodies[id].alive {
                engine.agenda.expect(id, &battle.bodies[id]);
            }
        }
    }

    battle.heal_if_due(setup, engine);
    battle.land_due_shots(setup, engine);
    let mut first_to_fire = 0;
    loop {
        heed_pushes(setup, battle, engine.agenda, first_to_fire);
        let Some(gun) = engine.agenda.wheel.take(battle.now) else { break };
        wake_gun(setup, battle, engine, gun);
        first_to_fire = gun + 1;
    }

    if engine.agenda.alarms.next <= battle.now {
        battle.land_due_casts(setup, engine);
        heed_pushes(setup, battle, engine.agenda, usize::MAX);
        skirmish::tick(setup, battle, engine);
    }

    let before_splits = battle.bodies.len();
    battle.remove_fallen(setup, engine);
    if battle.bodies.len() > before_splits {
        for twins in battle.bodies[before_splits..].chunk_by(|a, b| (a.kind, a.along) == (b.kind, b.along)) {
            alert(setup, battle, engine.agenda, &twins[0], usize::MAX);
        }
    }
    battle.end_due_waves(setup, engine);
    skirmish::heed_releases(setup, battle, &mut engine.agenda.alarms);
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
    let mut alarm = battle.turrets[gun].ready_at;
    if alarm <= battle.now {
        alarm = match sight::look(setup, battle, engine, gun) {
            Sighting::Target(target) => {
                battle.engage(setup, engine, gun, target);
                battle.turrets[gun].ready_at
            }
            Sighting::NothingBefore(tick) => {
                battle.turrets[gun].lock = None;
                tick
            }
        };
    }
    engine.agenda.wheel.set(gun, battle.now, alarm);
}

/// A push may also have torn an enemy from a soldier.
#[inline(always)]
fn heed_pushes(setup: &Setup, battle: &mut Battle, agenda: &mut Agenda, first_to_fire: usize) {
    while let Some(id) = agenda.pushed.pop() {
        alert(setup, battle, agenda, &battle.bodies[id], first_to_fire);
        skirmish::heed_releases(setup, battle, &mut agenda.alarms);
    }
}

/// Idle guns and soldiers went to sleep not knowing that `body` would be where it is. The guns from `first_to_fire` on
/// have yet to have their turn in this tick.
fn alert(setup: &Setup, battle: &Battle, agenda: &mut Agenda, body: &Body, first_to_fire: usize) {
    agenda.alarms.alert_soldiers(setup, &battle.troops.soldiers, body);
    for (index, gun) in setup.coverage.guns.iter().enumerate() {
        if gun.fires && battle.turrets[index].ready_at <= battle.now && setup.arena[gun.kind].can_hit(body) {
            let wait = Watch::of(setup, gun).wait_for(body.along, body.pace);
            agenda.wheel.bring_forward(index, battle.now, battle.now + wait.max(Ticks((index < first_to_fire).into())));
        }
    }
}

impl Agenda {
    fn wake_everything(&mut self, setup: &Setup, battle: &Battle) {
        self.wheel.reset(setup.coverage.guns.len());
        for (index, _) in setup.coverage.guns.iter().enumerate().filter(|(_, gun)| gun.fires) {
            self.wheel.set(index, battle.now, battle.now);
        }
        self.census.reset(battle.now);
        self.called.clear();
        self.pushed.clear();
        self.alarms.reset(battle);
        self.next_due = Ticks::NEVER;
        self.due.clear();
        self.due.resize(battle.bodies.len(), Ticks::NEVER);
        for &id in &battle.field {
            self.census.note(&battle.bodies[id]);
            self.expect(id, &battle.bodies[id]);
        }
    }

    #[inline]
    fn expect(&mut self, id: BodyId, body: &Body) {
        self.due[id] = body.next_event();
        self.next_due = self.next_due.min(self.due[id]);
    }
}

#[inline(always)]
fn is_near(setup: &Setup, battle: &Battle, id: BodyId, centre: Point, radius: Distance) -> bool {
    let body = &battle.bodies[id];
    body.alive && centre.is_within(radius, body.position(setup.routes, battle.now))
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

    #[inline(always)]
    fn position(&self, setup: &Setup, battle: &Battle, id: BodyId) -> Point {
        battle.bodies[id].position(setup.routes, battle.now)
    }

    fn find_near(&mut self, setup: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>) {
        let by_census = setup.routes.segments.len() < battle.field.len() && self.agenda.census.prepare(battle);
        if !by_census {
            for &id in &battle.field {
                if is_near(setup, battle, id, centre, radius) {
                    found.push(id);
                }
            }
            return;
        }
        for (first, last) in around(setup.routes, centre, radius) {
            let listed = self.agenda.census.behind(battle, last).take_while(|(furthest, _)| *furthest >= first);
            for (_, id) in listed {
                if (first..=last).contains(&battle.bodies[id].along_at(battle.now))
                    && is_near(setup, battle, id, centre, radius)
                {
                    found.push(id);
                }
            }
        }
        found.sort_unstable();
        found.extend(self.agenda.census.newcomers(battle).filter(|&id| is_near(setup, battle, id, centre, radius)));
    }

    #[inline]
    fn entered(&mut self, _: &Setup, id: BodyId, body: &mut Body) {
        self.agenda.census.note(body);
        self.agenda.alarms.note(id, body);
        self.agenda.due.push(Ticks::NEVER);
        self.agenda.expect(id, body);
    }

    #[inline]
    fn hurt(&mut self, id: BodyId, body: &Body) {
        if body.burn.until > body.as_of {
            self.agenda.expect(id, body);
        }
    }

    fn pushed_back(&mut self, _: &Setup, id: BodyId, _: &mut Body) {
        self.agenda.census.forget();
        self.agenda.pushed.push(id);
        self.agenda.alarms.ring_attacker(id);
    }

    fn held(&mut self, id: BodyId) {
        self.agenda.alarms.ring_attacker(id);
    }
}
