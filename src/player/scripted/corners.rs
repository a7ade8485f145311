//! The paper's player: a fixed shopping list, built at the road's bends first.

use std::cmp::Reverse;

use crate::model::{Action, Spot, TowerId};
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{Distance, Gold, Placed, Point, Refusal, RoadIndex, TowerKind, Wake, road_in_range};

pub struct Corners {
    order: Vec<TowerKind>,
    slots: Vec<Point>,
}

impl Corners {
    pub fn new(stage: &Stage, order: &[TowerId]) -> Self {
        let routes = &stage.compiled.routes;
        let walks = stage
            .level
            .map
            .paths
            .iter()
            .zip(0..)
            .map(|(path, road)| if path.maze { routes.corners(RoadIndex(road)) } else { path.points.clone() });
        let bends: Vec<Point> = walks.flat_map(|walk| bends(&walk)).collect();
        let mut slots = stage.sites().to_vec();
        slots.sort_by_cached_key(|&slot| {
            let to_bend = bends.iter().map(|&bend| slot.squared_distance(bend)).min();
            let road: f64 = road_in_range(routes, slot, Distance::from_tiles(1.5)).iter().sum();
            (to_bend, Reverse((road * 1e3).round() as i64), slot.x, slot.y)
        });
        Self { order: order.iter().map(|id| stage.compiled.tower_kind(id)).collect(), slots }
    }

    pub fn act(&self, stage: &Stage, run: &mut Run) -> Wake {
        if !run.world.may_build(&stage.compiled) {
            return Wake::NEVER;
        }
        let for_gold = self.build(stage, run).map_or(Wake::NEVER, Wake::with_gold);
        stage.if_building_goes_on(for_gold.or(Wake::on_losing_a_tower(&run.world)))
    }

    /// An upgrade in the list goes on the oldest tower that takes it. An entry with nowhere to go is skipped.
    /// Gives the price that it is saving for.
    fn build(&self, stage: &Stage, run: &mut Run) -> Option<Gold> {
        let mut skipped = 0;
        while skipped < self.order.len() {
            let (kind, towers) = (self.order[run.cursor], run.world.towers());
            let (action, site) = match stage.compiled[kind].upgrades_from {
                Some(_) => (
                    Action::Upgrade,
                    towers.iter().find(|own| stage.compiled.is_upgrade(Some(own.kind), kind)).map(|own| own.at),
                ),
                None => (Action::Build, self.free_slot(stage, run, kind)),
            };
            match site.map(|at| run.act(stage, action, kind, at)) {
                Some(Ok(())) => skipped = 0,
                Some(Err(Refusal::TooDear)) => {
                    return site.map(|at| run.world.price(&stage.compiled, Placed { kind, at }));
                }
                _ => skipped += 1,
            }
            run.cursor = (run.cursor + 1) % self.order.len();
        }
        buy_cheapest_upgrades(stage, run)
    }

    /// As many as there are towers have been used, and the first of them come last, in case a tower has fallen.
    fn free_slot(&self, stage: &Stage, run: &Run, kind: TowerKind) -> Option<Point> {
        let (used, fresh) = self.slots.split_at(run.world.towers().len().min(self.slots.len()));
        let is_worth_a_look =
            run.world.has_room(&stage.compiled) && !fresh.is_empty() && stage.compiled[kind].is_in_pool;
        let mut slots = fresh.iter().chain(used).copied().take_while(|_| is_worth_a_look);
        slots.find(|&at| run.world.preview(&stage.compiled, Action::Build, Placed { kind, at }).is_ok())
    }
}

/// Gives the price of the one that it cannot afford.
fn buy_cheapest_upgrades(stage: &Stage, run: &mut Run) -> Option<Gold> {
    loop {
        let towers = run.world.towers().iter();
        let offers = towers.flat_map(|own| stage.compiled.upgrades_of(own.kind).map(|kind| (kind, own.at)));
        let offers = offers.filter(|&(kind, at)| run.world.check_ground(&stage.compiled, Placed { kind, at }).is_ok());
        let priced = offers.map(|(kind, at)| (run.world.price(&stage.compiled, Placed { kind, at }), kind, at));
        let (price, kind, at) = priced.min_by_key(|&(price, kind, _)| (price, stage.compiled[kind].key))?;
        if run.act(stage, Action::Upgrade, kind, at).is_err() {
            return Some(price);
        }
    }
}

/// The points at which a walk changes direction.
fn bends(walk: &[Spot]) -> Vec<Point> {
    let mut points: Vec<Point> = walk.iter().map(|&spot| spot.into()).collect();
    points.dedup();
    let turns = points.windows(3).filter(|three| {
        let leg = |from: Point, to: Point| ((to.x - from.x).0, (to.y - from.y).0);
        let ((ax, ay), (bx, by)) = (leg(three[0], three[1]), leg(three[1], three[2]));
        ax * by != ay * bx || ax * bx + ay * by < 0
    });
    turns.map(|three| three[1]).collect()
}
