//! What a player can tell from the map and the tables before any fight.

use std::collections::{BTreeSet, HashMap};

use super::Stage;
use crate::sim::damage::{MeanShot, victims};
use crate::sim::{Distance, EnemyKind, EnemyStats, Hp, Point, TowerKind, TowerStats, road_covered, road_in_range};

/// Slots that a player considers for each road, beyond one for each tower that it may build.
const SHORTLIST: usize = 120;
/// A road that only touches the circle still gets a shot.
const BY_EYE: f64 = 0.02;

pub struct Survey {
    pub slots: Vec<Point>,
    pub slot_index: HashMap<Point, usize>,
    /// By slot, tower kind and road.
    reach: Vec<f64>,
    /// By tower kind and enemy kind.
    bite: Vec<Vec<f64>>,
    kinds: usize,
    roads: usize,
}

impl Survey {
    pub fn new(stage: &Stage) -> Self {
        let arena = &stage.arena;
        let slots = shortlist(stage);
        let reach = slots.iter().flat_map(|&slot| {
            arena.towers.iter().flat_map(move |tower| road_covered(arena, slot, tower, Distance::from_tiles(BY_EYE)))
        });
        Self {
            // More road is worth less than its length, since a busy tower cannot fire any faster.
            reach: reach.map(|tiles| libm::pow(tiles, 0.85)).collect(),
            bite: arena
                .towers
                .iter()
                .map(|tower| arena.enemies.iter().map(|enemy| bite(tower, enemy)).collect())
                .collect(),
            slot_index: slots.iter().copied().zip(0..).collect(),
            slots,
            kinds: arena.towers.len(),
            roads: arena.roads.len(),
        }
    }

    /// How much of each road this tower would cover from this slot.
    pub fn reach(&self, slot: usize, kind: TowerKind) -> &[f64] {
        &self.reach[(slot * self.kinds + kind.0) * self.roads..][..self.roads]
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
    let sites: BTreeSet<_> =
        stage.level.map.slots.iter().map(|&slot| Point::from(slot)).map(|at| (at.x, at.y)).collect();
    let sites: Vec<Point> = sites.into_iter().map(|(x, y)| Point { x, y }).collect();
    let mut ranges: Vec<_> = stage.arena.tower_pool().map(|kind| stage.arena[kind].range).collect();
    ranges.sort();
    let usual_range = ranges.get(ranges.len() / 2).copied().unwrap_or_default() + Distance::from_tiles(BY_EYE);
    let cover: Vec<_> = sites.iter().map(|&site| road_in_range(&stage.arena, site, usual_range)).collect();
    let mut kept = BTreeSet::new();
    for road in 0..stage.arena.roads.len() {
        let mut ranked: Vec<usize> = (0..sites.len()).collect();
        let score = |site: usize| cover[site][road] * cover[site].iter().sum::<f64>();
        ranked.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        kept.extend(ranked.into_iter().take(SHORTLIST + stage.level.tower_limit()));
    }
    kept.into_iter().map(|site| sites[site]).collect()
}

fn bite(tower: &TowerStats, enemy: &EnemyStats) -> f64 {
    let shot = MeanShot::of(tower, enemy, tower.strengths.strip);
    let without_overkill = shot.hit.min(enemy.hp.max(Hp(1)).scaled(2.0).points());
    (without_overkill + shot.burn) / tower.interval.seconds() * victims(tower, enemy) * shot.lands
}
