//! The plain engine: every enemy and every tower, at every tick. It is what the fast engine must agree with.

use super::battle::{Battle, Engine, Observer, Setup};
use super::body::{Body, BodyId};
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
        let setup = Setup { arena: self.0, wave, defence, hp_multiplier };
        let mut stepper = Stepper::new(&setup);
        loop {
            if let Some(outcome) = stepper.tick(&setup, observer) {
                return outcome;
            }
        }
    }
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
}

impl Stepper {
    pub fn new(setup: &Setup) -> Self {
        let mut battle = Battle::default();
        battle.reset(setup);
        battle.now = Ticks(-1);
        Self { battle, positions: Vec::new() }
    }

    /// Runs the next tick, and gives the outcome if the wave ends with it.
    pub fn tick(&mut self, setup: &Setup, observer: &mut impl Observer) -> Option<Outcome> {
        let (battle, engine) = (&mut self.battle, &mut Plain { positions: &mut self.positions, observer });
        battle.now += Ticks::ONE;

        for index in 0..battle.field.len() {
            let id = battle.field[index];
            battle.age(id, Ticks::ONE);
            let body = &battle.bodies[id];
            engine.positions[id] = body.point_at(&setup.arena.segments, body.along);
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
    observer: &'a mut O,
}

impl<O: Observer> Engine for Plain<'_, O> {
    type Observer = O;

    fn observer(&mut self) -> &mut O {
        self.observer
    }

    fn position(&self, _: &Setup, _: &Battle, body: BodyId) -> Point {
        self.positions[body]
    }

    fn find_near(&mut self, _: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>) {
        let is_near = |id: &&BodyId| centre.is_within(radius, self.positions[**id]) && battle.bodies[**id].alive;
        found.extend(battle.field.iter().filter(is_near));
    }

    fn entered(&mut self, setup: &Setup, _: BodyId, body: &Body) {
        self.positions.push(body.point_at(&setup.arena.segments, body.along));
    }

    fn hurt(&mut self, _: BodyId, _: &Body) {}
}
