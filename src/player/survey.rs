//! What a player can tell from the map and the tables before any fight.

use std::collections::{BTreeSet, HashMap};

use super::Stage;
use crate::sim::{Distance, EnemyKind, EnemyStats, Hp, Point, TowerKind, TowerStats, road_in_range};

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
            arena
                .towers
                .iter()
                .flat_map(move |tower| road_in_range(arena, slot, tower.range + Distance::from_tiles(BY_EYE)))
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

    /// Useful damage a second against a stream of this enemy.
    pub fn bite(&self, kind: TowerKind, enemy: EnemyKind) -> f64 {
        self.bite[kind.0][enemy.0]
    }
}

fn shortlist(stage: &Stage) -> Vec<Point> {
    let sites: BTreeSet<_> =
        stage.level.map.slots.iter().map(|&slot| Point::from(slot)).map(|at| (at.x, at.y)).collect();
    let sites: Vec<Point> = sites.into_iter().map(|(x, y)| Point { x, y }).collect();
    let mut ranges: Vec<_> = stage.arena.towers.iter().map(|tower| tower.range).collect();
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
    if !tower.hits.reaches(enemy.flying) {
        return 0.0;
    }
    let multiplier = enemy.multiplier(tower);
    let wound = enemy.after_armour(tower.damage.scaled(multiplier), tower.strip).min(enemy.hp.max(Hp(1)).scaled(2.0));
    let burn = tower.dot.points() * multiplier * tower.dot_time.min(tower.interval).0 as f64;
    (wound.points() + burn) / tower.interval.seconds() * victims(tower, enemy)
}

/// A guess at how many enemies one shot hurts, when they come in single file.
pub fn victims(tower: &TowerStats, enemy: &EnemyStats) -> f64 {
    let gap = (enemy.step * enemy.spacing).tiles().max(0.25);
    let within = |radius: Distance| (radius.tiles() / gap).min(4.0);
    if tower.aura {
        return 1.0 + 0.7 * within(tower.range);
    }
    let jumps = (1..=tower.chain.min(6)).map(|jump| libm::pow(tower.chain_factor, jump.into()));
    1.0 + 0.7 * within(tower.splash) + 0.7 * within(tower.chain_range).min(1.0) * jumps.sum::<f64>()
}
