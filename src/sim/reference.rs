//! The plain engine: every enemy and every tower, at every tick. It is what the fast engine must agree with.

use super::battle::{Battle, Engine, Observer, Setup};
use super::body::{Body, BodyId};
use super::swarm::Swarms;
use super::{Arena, Defence, Distance, FightError, Fighter, Outcome, Point, Schedule, Ticks};

pub struct Reference<'a>(pub &'a Arena);

impl Reference<'_> {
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

pub(super) fn run(setup: &Setup, observer: &mut impl Observer, enough_leaks: u32) -> Outcome {
    let mut stepper = Stepper::new(setup);
    while stepper.tick(setup, observer).is_none() && stepper.battle.outcome.leaks < enough_leaks {}
    stepper.battle.outcome
}

impl Fighter for Reference<'_> {
    fn fight(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, _: u64) -> Result<Outcome, FightError> {
        Ok(self.observe(wave, defence, hp_multiplier, &mut ()))
    }
}

/// A fight between two ticks.
#[derive(Clone)]
pub(super) struct Stepper {
    pub battle: Battle,
    /// By body.
    pub positions: Vec<Point>,
    swarms: Swarms,
}

impl Stepper {
    pub fn new(setup: &Setup) -> Self {
        let mut battle = Battle::default();
        battle.reset(setup);
        battle.now = Ticks(-1);
        Self { battle, positions: Vec::new(), swarms: Swarms::default() }
    }

    /// Runs the next tick, and gives the outcome if the wave ends with it.
    pub fn tick(&mut self, setup: &Setup, observer: &mut impl Observer) -> Option<Outcome> {
        let (battle, engine) =
            (&mut self.battle, &mut Plain { positions: &mut self.positions, swarms: &mut self.swarms, observer });
        battle.now += Ticks::ONE;
        if !engine.swarms.is_empty() {
            engine.swarms.fly(setup.arena, battle);
        }

        for index in 0..battle.field.len() {
            let id = battle.field[index];
            battle.age(id, Ticks::ONE);
            let body = &battle.bodies[id];
            engine.positions[id] = engine.locate(setup, id, body);
        }

        battle.admit_due(setup, engine);
        for index in 0..battle.field.len() {
            battle.heal_if_due(setup, engine, battle.field[index]);
        }

        battle.land_due_shots(setup, engine);
        for gun in 0..setup.defence.guns.len() {
            if battle.ready_at[gun] <= battle.now {
                match choose_target(setup, battle, engine, gun) {
                    Some(target) => battle.fire(setup, engine, gun, target),
                    None => battle.locks[gun] = None,
                }
            }
        }

        battle.remove_fallen(setup, engine);
        battle.try_to_end(setup, engine)
    }
}

fn choose_target(setup: &Setup, battle: &Battle, engine: &Plain<impl Observer>, index: usize) -> Option<BodyId> {
    let gun = &setup.defence.guns[index];
    let stats = &setup.arena[gun.kind];
    let in_range = |id: &BodyId| gun.at.is_within(gun.range, engine.positions[*id]);
    battle.locked_target(stats, index).filter(in_range).or_else(|| {
        (battle.field.iter().copied())
            .filter(|id| in_range(id) && stats.can_hit(&battle.bodies[*id]))
            .min_by_key(|&id| battle.rank(setup, engine, gun, id, battle.bodies[id].along))
    })
}

struct Plain<'a, O> {
    positions: &'a mut Vec<Point>,
    swarms: &'a mut Swarms,
    observer: &'a mut O,
}

impl<O> Plain<'_, O> {
    #[inline]
    fn locate(&self, setup: &Setup, id: BodyId, body: &Body) -> Point {
        self.swarms.position(setup.arena, id, body, body.point_at(&setup.arena.segments, body.along))
    }
}

impl<O: Observer> Engine for Plain<'_, O> {
    type Observer = O;

    fn observer(&mut self) -> &mut O {
        self.observer
    }

    fn position(&self, _: &Setup, _: &Battle, body: BodyId) -> Point {
        self.positions[body]
    }

    fn kept_position(&self, body: BodyId) -> Option<Point> {
        Some(self.positions[body])
    }

    fn find_near(&mut self, _: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>) {
        let is_near = |id: &&BodyId| centre.is_within(radius, self.positions[**id]) && battle.bodies[**id].alive;
        found.extend(battle.field.iter().filter(is_near));
    }

    fn entered(&mut self, setup: &Setup, id: BodyId, body: &Body) {
        if let Some(swarm) = &setup.arena[body.kind].swarm {
            self.swarms.admit(id, swarm);
        }
        self.positions.push(self.locate(setup, id, body));
    }

    fn hurt(&mut self, _: BodyId, _: &Body) {}
}
