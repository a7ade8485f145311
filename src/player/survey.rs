//! What a player can tell from the map and the tables before any fight.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Stage;
use crate::model::limits;
use crate::sim::damage::{MeanShot, victims};
use crate::sim::{
    Arena, Distance, EnemyKind, EnemyStats, Hp, Point, Routes, TowerKind, TowerStats, road_covered, road_in_range,
};

/// Slots that a player considers for each road, beyond one for each tower that it may build.
const SHORTLIST: usize = 120;
/// On open ground, one tower is taken to use up this many sites.
const OVERLAPPING: usize = 12;
/// A road that only touches the circle still gets a shot.
const BY_EYE: f64 = 0.02;
/// The share of the time that soldiers are taken to be alive, and to have an enemy within reach.
const SOLDIERS_UPTIME: f64 = 0.8;

#[derive(Clone)]
pub struct Survey {
    pub slots: Vec<Point>,
    pub slot_index: FxHashMap<Point, usize>,
    /// By slot, tower kind and road.
    reach: Vec<f64>,
    /// By tower kind and enemy kind.
    bite: Arc<Vec<Vec<f64>>>,
    /// By slot: the others within twice the longest range, the nearest first.
    around: Vec<OnceLock<Vec<usize>>>,
    longest_range: Distance,
    kinds: usize,
    roads: usize,
}

impl Survey {
    /// A maze has no slots here, since what they are worth changes with its route.
    pub fn new(stage: &Stage) -> Self {
        let arena = &stage.arena;
        let bite =
            arena.towers.iter().map(|tower| arena.enemies.iter().map(|enemy| bite(arena, tower, enemy)).collect());
        let slots = if arena.maze.is_some() { Vec::new() } else { shortlist(stage) };
        Self::of(arena, &arena.routes, slots, Arc::new(bite.collect()))
    }

    /// The same towers on other roads and slots.
    pub fn over(&self, arena: &Arena, routes: &Routes, slots: Vec<Point>) -> Self {
        Self::of(arena, routes, slots, self.bite.clone())
    }

    fn of(arena: &Arena, routes: &Routes, slots: Vec<Point>, bite: Arc<Vec<Vec<f64>>>) -> Self {
        let reach = slots.iter().flat_map(|&slot| {
            let towers = arena.towers[..arena.table_length].iter();
            towers.flat_map(move |tower| road_covered(routes, slot, tower, Distance::from_tiles(BY_EYE)))
        });
        Self {
            // More road is worth less than its length, since a busy tower cannot fire any faster.
            reach: reach.map(|tiles| libm::pow(tiles, 0.85)).collect(),
            bite,
            slot_index: slots.iter().copied().zip(0..).collect(),
            around: vec![OnceLock::new(); slots.len()],
            longest_range: arena.towers.iter().map(|tower| tower.range).max().unwrap_or_default(),
            slots,
            kinds: arena.table_length,
            roads: routes.lanes,
        }
    }

    /// How much of each road this tower would cover from this slot.
    pub fn reach(&self, slot: usize, kind: TowerKind) -> &[f64] {
        &self.reach[(slot * self.kinds + kind.0) * self.roads..][..self.roads]
    }

    /// The other slots within this distance of one. It may be up to twice the longest range.
    pub fn slots_around(&self, slot: usize, distance: Distance) -> impl Iterator<Item = usize> {
        let at = self.slots[slot];
        let others = self.around[slot].get_or_init(|| {
            let is_near = |other: usize| at.is_within(self.longest_range + self.longest_range, self.slots[other]);
            let mut others = Vec::from_iter((0..self.slots.len()).filter(|&other| other != slot && is_near(other)));
            others.sort_by_key(|&other| at.squared_distance(self.slots[other]));
            others
        });
        others.iter().copied().take_while(move |&other| at.is_within(distance, self.slots[other]))
    }

    /// The slots, from the one where this tower covers most road.
    pub fn by_cover(&self, kind: TowerKind) -> Vec<Point> {
        let cover = |slot: usize| self.reach(slot, kind).iter().sum::<f64>();
        let mut ranked = Vec::from_iter(0..self.slots.len());
        ranked.sort_by(|&a, &b| cover(b).total_cmp(&cover(a)));
        ranked.into_iter().map(|slot| self.slots[slot]).collect()
    }

    /// Of the slots that are free, the one from which towers would cover least.
    pub fn poorest_slot(&self, is_free: impl Fn(Point) -> bool) -> Option<Point> {
        let by_slot = self.slots.iter().zip(self.reach.chunks(self.kinds * self.roads));
        let free = by_slot.filter(|own| is_free(*own.0)).map(|(&at, reach)| (at, reach.iter().sum::<f64>()));
        free.min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    }

    /// Useful damage a second against a stream of this enemy.
    pub fn bite(&self, kind: TowerKind, enemy: EnemyKind) -> f64 {
        self.bite[kind.0][enemy.0]
    }
}

fn shortlist(stage: &Stage) -> Vec<Point> {
    let (sites, routes) = (stage.sites(), &stage.arena.routes);
    let usual_range = stage.usual_range() + Distance::from_tiles(BY_EYE);
    let cover: Vec<_> = sites.iter().map(|&site| road_in_range(routes, site, usual_range)).collect();
    let sites_to_a_tower = if stage.arena.ground.is_free() { OVERLAPPING } else { 1 };
    let mut kept = BTreeSet::new();
    for road in 0..routes.paths {
        let mut ranked: Vec<usize> = (0..sites.len()).collect();
        let score = |site: usize| cover[site][road] * cover[site].iter().sum::<f64>();
        ranked.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        kept.extend(
            ranked
                .into_iter()
                .take(SHORTLIST + (sites_to_a_tower * stage.level.tower_limit()).min(limits::STANDING_TOWERS)),
        );
    }
    kept.into_iter().map(|site| sites[site]).collect()
}

fn bite(arena: &Arena, tower: &TowerStats, enemy: &EnemyStats) -> f64 {
    let shot = MeanShot::of(tower, enemy, tower.strengths.strip);
    let without_overkill = shot.hit.min(enemy.hp.max(Hp(1)).scaled(2.0).points());
    let soldiers = tower.troop.map(|troop| &arena[troop]);
    let blows = soldiers.map_or(0.0, |own| f64::from(own.count) * bite(arena, &arena[own.weapon], enemy));
    (without_overkill + shot.burn) / tower.interval.seconds() * victims(tower, enemy) * shot.lands
        + SOLDIERS_UPTIME * blows
}
