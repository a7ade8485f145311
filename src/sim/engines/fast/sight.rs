//! What a ready gun can see: its target, or how long it may sleep.

use super::Lazy;
use super::watch::{Watch, next_stretch, whole_ticks};
use crate::model::Targeting;
use crate::sim::field::battle::{Battle, Engine, Setup};
use crate::sim::field::defence::Gun;
use crate::sim::field::enemy::{EnemyIndex, EnemyState};
use crate::sim::field::statuses::Arms;
use crate::sim::field::weapons::Rank;
use crate::sim::ground::cover::Stretch;
use crate::sim::{Distance, EnemyStats, Observer, RoadIndex, Ticks};

pub enum Sighting {
    Target(EnemyIndex),
    NothingBefore(Ticks),
}

#[inline(always)]
pub(super) fn look(
    setup: &Setup,
    battle: &Battle,
    engine: &mut Lazy<impl Observer>,
    index: usize,
    arms: &Arms,
) -> Sighting {
    let gun = &setup.coverage.guns[index];
    let (stats, stretches) = (&setup.compiled[gun.kind], setup.coverage.stretches(gun));
    if let Some(id) = battle.locked_target(stats, arms, index) {
        let body = &battle.bodies[id];
        let along = body.along_at(battle.now);
        if in_range(setup, gun, arms, next_stretch(stretches, along), body, along) {
            return Sighting::Target(id);
        }
    }

    let wants_the_first =
        matches!(stats.targeting, Targeting::First | Targeting::Locked) && !engine.agenda.census.has_taunters;
    let last = stretches.last().map_or(Distance(-1), |stretch| stretch.last);
    let mut view = View { gun: index, arms: *arms, wants_the_first, last, best: NO_TARGET, soonest: f64::MAX };
    if engine.agenda.census.prepare(battle) {
        view.scan_census(setup, battle, engine, gun);
    } else {
        for &id in &battle.field {
            view.consider(setup, battle, engine, gun, stretches, id);
        }
    }
    if view.best != NO_TARGET {
        return Sighting::Target(view.best.1);
    }
    let from_field = battle.now + whole_ticks(view.soonest).max(Ticks::ONE);
    let wants = |enemy: &EnemyStats| stats.hits.reaches(enemy.flying);
    Sighting::NothingBefore(Watch::of(setup, gun).first_newcomer(setup, battle, from_field, wants))
}

/// No later than the tick in which its target has walked out of its range.
pub fn first_chance_to_lose(setup: &Setup, battle: &Battle, gun: &Gun, arms: &Arms, target: EnemyIndex) -> Ticks {
    let body = &battle.bodies[target];
    let (apart, blur) = bearing(setup, gun, body, body.along_at(battle.now));
    let mut room = arms.range + body.radius - apart;
    if gun.min_range > Distance::ZERO {
        room = room.min(apart - gun.min_range);
    }
    battle.now + whole_ticks((room - blur).0 as f64 * body.pace)
}

/// How far a body's point of the road is from a gun, and how much nearer or further the body itself may be.
fn bearing(setup: &Setup, gun: &Gun, body: &EnemyState, along: Distance) -> (Distance, Distance) {
    (gun.at.distance(body.point_at(&setup.routes.segments, along)), setup.compiled[body.kind].astray + ROUNDING)
}

const NO_TARGET: Rank = (i64::MAX, 0);
/// More than the rounding of positions along a whole road can add to a distance.
pub const ROUNDING: Distance = Distance(6_000);

struct View {
    gun: usize,
    arms: Arms,
    /// Whether its rank of an enemy is just the road that the enemy has left.
    wants_the_first: bool,
    /// One that has got further has passed the gun.
    last: Distance,
    best: Rank,
    /// Ticks until an enemy that is not in range could be.
    soonest: f64,
}

impl View {
    #[inline(always)]
    fn is_outrun(&self, road_left: Distance) -> bool {
        self.wants_the_first && road_left.0 > self.best.0
    }

    #[inline(always)]
    fn consider(
        &mut self,
        setup: &Setup,
        battle: &Battle,
        engine: &impl Engine,
        gun: &Gun,
        stretches: &[Stretch],
        id: EnemyIndex,
    ) {
        let body = &battle.bodies[id];
        if body.along > self.last {
            return;
        }
        let along = body.along_at(battle.now);
        if self.is_outrun(body.road_end - along) || !self.arms.can_choose(body) {
            return;
        }
        let stretch = next_stretch(stretches, along);
        if in_range(setup, gun, &self.arms, stretch, body, along) {
            self.best = self.best.min(battle.rank(setup, engine, self.gun, id, along));
        } else if self.best == NO_TARGET {
            let mut short = stretch.first - along;
            if short <= Distance::ZERO && gun.is_loose {
                let (apart, blur) = bearing(setup, gun, body, along);
                short = (gun.min_range - apart).max(apart - self.arms.range - body.radius) - blur;
            }
            let wait = short.0 as f64 * body.pace;
            self.soonest = if wait < self.soonest { wait } else { self.soonest };
        }
    }

    /// Reads back from the end of each stretch for as long as an enemy could be a better target or, failing any, the next.
    #[inline(always)]
    fn scan_census(&mut self, setup: &Setup, battle: &Battle, engine: &Lazy<impl Observer>, gun: &Gun) {
        let (census, stretches) = (&engine.agenda.census, setup.coverage.stretches(gun));
        let pace = census.least_pace();
        census.newcomers(battle).for_each(|id| self.consider(setup, battle, engine, gun, stretches, id));
        for stretch in stretches.iter().rev() {
            let road_end = setup.routes[RoadIndex::of(stretch.last)].end;
            for (furthest, id) in census.behind(battle, stretch.last) {
                let short = (stretch.first - furthest).0;
                let is_outrun = self.is_outrun(road_end - furthest);
                if is_outrun || short > 0 && (self.best != NO_TARGET || short as f64 * pace >= self.soonest) {
                    break;
                }
                self.consider(setup, battle, engine, gun, stretches, id);
            }
        }
    }
}

#[inline(always)]
fn in_range(setup: &Setup, gun: &Gun, arms: &Arms, stretch: &Stretch, body: &EnemyState, along: Distance) -> bool {
    along >= stretch.first
        && (stretch.is_sure_at(along) || gun.reaches(arms, body, body.position_at(setup.routes, along)))
}
