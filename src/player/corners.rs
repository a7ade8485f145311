//! The paper's player: a fixed shopping list, built at the road's bends first.

use std::cmp::Reverse;

use super::{Run, Stage};
use crate::model::{Action, Path, TowerId};
use crate::sim::{Distance, Point, Refusal, TowerKind, Wake, road_in_range};

pub struct Corners {
    order: Vec<TowerKind>,
    slots: Vec<Point>,
}

impl Corners {
    pub fn new(stage: &Stage, order: &[TowerId]) -> Self {
        let map = &stage.level.map;
        let bends: Vec<Point> = map.paths.iter().flat_map(bends).collect();
        let mut slots: Vec<Point> = map.slots.iter().map(|&slot| slot.into()).collect();
        slots.sort_by_cached_key(|&slot| {
            let to_bend = bends.iter().map(|&bend| slot.squared_distance(bend)).min();
            let road: f64 = road_in_range(&stage.arena, slot, Distance::from_tiles(1.5)).iter().sum();
            (to_bend, Reverse((road * 1e3).round() as i64), slot.x, slot.y)
        });
        slots.dedup();
        Self { order: order.iter().map(|id| stage.arena.tower_kind(id)).collect(), slots }
    }

    pub fn act(&self, stage: &Stage, run: &mut Run) -> Wake {
        if !run.world.may_build(&stage.arena) {
            return Wake::NEVER;
        }
        stage.if_building_goes_on(
            self.build(stage, run).map_or(Wake::NEVER, |next| Wake::with_gold(stage.arena[next].cost)),
        )
    }

    /// An upgrade in the list goes on the oldest tower that takes it. An entry with nowhere to go is skipped.
    /// Gives the tower that it is saving for.
    fn build(&self, stage: &Stage, run: &mut Run) -> Option<TowerKind> {
        let mut skipped = 0;
        while skipped < self.order.len() {
            let (kind, towers) = (self.order[run.cursor], run.world.towers());
            let (action, site) = match stage.arena[kind].upgrades_from {
                Some(base) => (Action::Upgrade, towers.iter().find(|own| own.kind == base).map(|own| own.at)),
                None => (Action::Build, self.slots.get(towers.len()).copied()),
            };
            match site.map(|at| run.act(stage, action, kind, at)) {
                Some(Ok(())) => skipped = 0,
                Some(Err(Refusal::TooDear)) => return Some(kind),
                _ => skipped += 1,
            }
            run.cursor = (run.cursor + 1) % self.order.len();
        }
        buy_cheapest_upgrades(stage, run)
    }
}

/// Gives the one that it cannot afford.
fn buy_cheapest_upgrades(stage: &Stage, run: &mut Run) -> Option<TowerKind> {
    loop {
        let towers = run.world.towers().iter();
        let offers = towers.flat_map(|own| stage.arena.upgrades_of(own.kind).map(|kind| (kind, own.at)));
        let (kind, at) = offers.min_by_key(|&(kind, _)| stage.arena[kind].cost)?;
        if run.act(stage, Action::Upgrade, kind, at).is_err() {
            return Some(kind);
        }
    }
}

/// The points at which the path changes direction.
fn bends(path: &Path) -> Vec<Point> {
    let mut points: Vec<Point> = path.points.iter().map(|&spot| spot.into()).collect();
    points.dedup();
    let turns = points.windows(3).filter(|three| {
        let leg = |from: Point, to: Point| ((to.x - from.x).0, (to.y - from.y).0);
        let ((ax, ay), (bx, by)) = (leg(three[0], three[1]), leg(three[1], three[2]));
        ax * by != ay * bx || ax * bx + ay * by < 0
    });
    turns.map(|three| three[1]).collect()
}
