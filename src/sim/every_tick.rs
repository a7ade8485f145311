//! The engine that wakes every enemy and every tower at every tick, and looks at the whole field.
//!
//! Swarms need it, since where they will be cannot be foreseen. It is also what the fast engine must agree with.

use super::battle::{Battle, Engine, Limit, Setup};
use super::body::{Body, BodyId};
use super::swarm::{Flocks, Member};
use super::{Distance, Observer, Point, Ticks};

pub fn run(setup: &Setup, battle: &mut Battle, limit: &Limit, observer: &mut impl Observer) {
    // The fallen matter only as the targets of shots.
    for id in battle.field.iter().copied().chain(battle.shots.iter().map(|shot| shot.target)) {
        let body = &mut battle.bodies[id];
        if body.alive {
            body.catch_up(battle.now - Ticks::ONE);
        }
        if !body.is_off_road {
            locate(setup, body);
        }
    }
    let mut flocks = battle.waves.have_swarms(setup.script).then(Flocks::default);
    let engine = &mut Plain { observer };
    loop {
        if let Some(flocks) = &mut flocks {
            flocks.fly(setup, battle);
        }
        tick(setup, battle, engine);
        battle.now += Ticks::ONE;
        if battle.now >= limit.before || battle.has_reached(limit) {
            return;
        }
    }
}

fn tick(setup: &Setup, battle: &mut Battle, engine: &mut Plain<impl Observer>) {
    for index in 0..battle.field.len() {
        let id = battle.field[index];
        battle.age(id, Ticks::ONE);
        locate(setup, &mut battle.bodies[id]);
    }

    battle.admit_due(setup, engine);
    battle.heal_if_due(setup, engine);

    battle.land_due_shots(setup, engine);
    for (index, gun) in setup.coverage.guns.iter().enumerate() {
        while battle.turrets[index].ready_at <= battle.now && gun.fires {
            let Some(target) = choose_target(setup, battle, engine, index) else {
                battle.turrets[index].lock = None;
                break;
            };
            battle.engage(setup, engine, index, target);
        }
    }

    battle.land_due_casts(setup, engine);
    (0..battle.troops.soldiers.len()).for_each(|soldier| battle.soldier_acts(setup, engine, soldier));
    for index in (0..battle.field.len()).take_while(|_| setup.arena.has_attacks) {
        while battle.enemy_attacks(setup, engine, battle.field[index]).is_some() {}
    }

    battle.remove_fallen(setup, engine);
    battle.end_due_waves(setup, engine);
    battle.troops.released.clear();
}

fn choose_target(setup: &Setup, battle: &Battle, engine: &Plain<impl Observer>, index: usize) -> Option<BodyId> {
    let gun = &setup.coverage.guns[index];
    let stats = &setup.arena[gun.kind];
    let in_range =
        |id: &BodyId| position_near(setup, &battle.bodies[*id], gun.at, gun.range).is_some_and(|at| gun.reaches(at));
    battle.locked_target(stats, index).filter(in_range).or_else(|| {
        (battle.field.iter().copied())
            .filter(|id| in_range(id) && stats.can_hit(&battle.bodies[*id]))
            .min_by_key(|&id| battle.rank(setup, engine, index, id, battle.bodies[id].along))
    })
}

#[inline]
fn locate(setup: &Setup, body: &mut Body) {
    body.at = body.point_at(&setup.routes.segments, body.along);
}

/// `None` for one that is surely further than `radius` from `centre`, since a member's position is slow to work out.
#[inline]
fn position_near(setup: &Setup, body: &Body, centre: Point, radius: Distance) -> Option<Point> {
    let reach = radius + body.member.map_or(Distance::ZERO, Member::most_astray);
    centre.is_within(reach, body.at).then(|| body.last_position(setup.routes))
}

struct Plain<'a, O> {
    observer: &'a mut O,
}

impl<O: Observer> Engine for Plain<'_, O> {
    type Observer = O;

    fn observer(&mut self) -> &mut O {
        self.observer
    }

    fn position(&self, setup: &Setup, battle: &Battle, body: BodyId) -> Point {
        battle.bodies[body].last_position(setup.routes)
    }

    fn find_near(&mut self, setup: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>) {
        let is_near = |body: &Body| {
            body.alive && position_near(setup, body, centre, radius).is_some_and(|at| centre.is_within(radius, at))
        };
        found.extend(battle.field.iter().filter(|&&id| is_near(&battle.bodies[id])));
    }

    fn entered(&mut self, setup: &Setup, _: BodyId, body: &mut Body) {
        locate(setup, body);
    }

    fn held(&mut self, _: BodyId) {}

    fn hurt(&mut self, _: BodyId, _: &Body) {}

    fn pushed_back(&mut self, setup: &Setup, _: BodyId, body: &mut Body) {
        locate(setup, body);
    }
}
