//! How soon an enemy could be on some stretches of road.

use rustc_hash::FxHashMap;

use super::Arrival;
use crate::model::Hits;
use crate::sim::field::battle::{Battle, Setup};
use crate::sim::field::defence::Gun;
use crate::sim::field::enemy::EnemyState;
use crate::sim::ground::cover::{Stretch, add_stretches, lead_to};
use crate::sim::{AbilityStats, Distance, EnemyStats, Point, Ticks};

/// A gun that sees only a later road or only flyers would otherwise read a whole schedule at every wake.
const SPAWNS_READ: usize = 32;
/// Among more enemies than this, it costs less to look around a zone at each turn than to foresee who comes.
const CROWDED: usize = 64;
/// Up to this many, reading them in turn is quicker than halving.
const FEW_STRETCHES: usize = 8;

/// The stretches of road that a gun, a soldier or a zone minds.
pub struct Watch<'a> {
    pub stretches: &'a [Stretch],
    /// No enemy walks less than this before it is on one.
    pub lead: Distance,
}

impl<'a> Watch<'a> {
    #[inline]
    pub(super) fn of(setup: &Setup<'a>, gun: &Gun) -> Self {
        Self { stretches: setup.coverage.stretches(gun), lead: gun.lead }
    }

    /// The sooner of `limit` and the first tick at which a wanted enemy could be on one.
    pub fn first_near(
        &self,
        setup: &Setup,
        battle: &Battle,
        limit: Ticks,
        wants: impl Fn(&EnemyStats) -> bool,
        is_free: impl Fn(&EnemyState) -> bool,
    ) -> Ticks {
        let bodies = battle.field.iter().map(|&id| &battle.bodies[id]);
        let wanted = bodies.filter(|body| body.alive && is_free(body) && wants(&setup.compiled[body.kind]));
        let arrivals = wanted.map(|body| battle.now + self.wait_for(body.along_at(battle.now), body.pace));
        self.first_newcomer(setup, battle, arrivals.fold(limit, Ticks::min), wants)
    }

    /// The same for those yet to spawn.
    #[inline(always)]
    pub fn first_newcomer(
        &self,
        setup: &Setup,
        battle: &Battle,
        mut limit: Ticks,
        wants: impl Fn(&EnemyStats) -> bool,
    ) -> Ticks {
        for wave in &battle.waves.active {
            let schedule = &setup.script[wave.tally.wave];
            let earliest = wave.tally.start + whole_ticks(self.lead.0 as f64 * schedule.quickest_pace);
            limit = limit
                .min(schedule.spawns.get(wave.spawned + SPAWNS_READ).map_or(Ticks::NEVER, |own| earliest + own.tick));
            for spawn in &schedule.spawns[wave.spawned..] {
                if earliest + spawn.tick >= limit {
                    break;
                }
                let enemy = &setup.compiled[spawn.enemy];
                if wants(enemy) {
                    let road = &setup.routes[setup.routes.road_for(spawn.road, enemy.flying)];
                    let wait = match road.ways.is_empty() {
                        true => self.wait_for(road.start, enemy.pace),
                        false => whole_ticks(self.lead.0 as f64 * enemy.pace),
                    };
                    limit = limit.min(wave.tally.start + spawn.tick + wait);
                }
            }
        }
        limit
    }

    /// Ticks that an unslowed enemy needs to reach the next stretch.
    #[inline]
    pub fn wait_for(&self, along: Distance, pace: f64) -> Ticks {
        whole_ticks((next_stretch(self.stretches, along).first - along).0 as f64 * pace)
    }
}

/// The watch around each post and zone. Roads stay as they are while the engine runs.
#[derive(Default)]
pub struct Circles {
    known: FxHashMap<(Point, Distance), Circle>,
    stretches: Vec<Stretch>,
    /// By circle and by whom it is for: no later than the first tick at which one of them is there.
    quiet: FxHashMap<(Point, Distance, Hits), (Circle, Ticks)>,
}

/// A [`Watch`], with its stretches as places in the list of all.
#[derive(Clone, Copy)]
struct Circle {
    first: usize,
    end: usize,
    lead: Distance,
}

impl Circle {
    fn watch(self, stretches: &[Stretch]) -> Watch<'_> {
        Watch { stretches: &stretches[self.first..self.end], lead: self.lead }
    }
}

impl Circles {
    pub fn forget(&mut self) {
        self.known.clear();
        self.stretches.clear();
        self.quiet.clear();
    }

    /// No later than the first tick at which an ability that fires from `centre` could reach an enemy.
    pub fn first_chance(&mut self, setup: &Setup, battle: &Battle, centre: Point, ability: &AbilityStats) -> Ticks {
        let key = (centre, ability.radius, ability.hits);
        if let Some(&(_, tick)) = self.quiet.get(&key).filter(|(_, tick)| *tick > battle.now) {
            return tick;
        }
        if battle.field.len() > CROWDED {
            return battle.now;
        }
        let circle = self.circle(setup, centre, ability.radius);
        let wants = |enemy: &EnemyStats| ability.hits.reaches(enemy.flying);
        let tick = circle.watch(&self.stretches).first_near(setup, battle, Ticks::NEVER, wants, |_| true);
        if tick > battle.now {
            self.quiet.insert(key, (circle, tick));
        }
        tick
    }

    /// Says whether `body` could be in any circle before its `first_chance`.
    pub(super) fn is_disturbed_by(&mut self, body: Arrival) -> bool {
        let mut is_disturbed = false;
        self.quiet.retain(|(.., hits), (circle, tick)| {
            let arrival = body.since + circle.watch(&self.stretches).wait_for(body.along, body.pace);
            if hits.reaches(body.flying) && arrival < *tick {
                (*tick, is_disturbed) = (arrival, true);
            }
            *tick > body.since
        });
        is_disturbed
    }

    pub fn watch(&mut self, setup: &Setup, centre: Point, radius: Distance) -> Watch<'_> {
        self.circle(setup, centre, radius).watch(&self.stretches)
    }

    fn circle(&mut self, setup: &Setup, centre: Point, radius: Distance) -> Circle {
        *self.known.entry((centre, radius)).or_insert_with(|| {
            let first = self.stretches.len();
            let furthest = radius.times(setup.compiled.most_range_factor.unwrap_or(1.0)) + setup.compiled.slack;
            add_stretches(setup.routes, centre, furthest, furthest, &mut self.stretches);
            Circle { first, end: self.stretches.len(), lead: lead_to(setup.routes, &self.stretches[first..]) }
        })
    }
}

/// Rounds up, but leans low by more than floating point can be off.
#[inline]
pub fn whole_ticks(ticks: f64) -> Ticks {
    Ticks((ticks + 0.999_9) as i64).clamp(Ticks::ZERO, Ticks::NEVER)
}

/// The first stretch that is not wholly behind `along`.
#[inline]
pub fn next_stretch(stretches: &[Stretch], along: Distance) -> &Stretch {
    let passed =
        if stretches.len() > FEW_STRETCHES { stretches.partition_point(|stretch| stretch.last < along) } else { 0 };
    stretches[passed..].iter().find(|stretch| along <= stretch.last).unwrap_or(&Stretch::BEYOND)
}
