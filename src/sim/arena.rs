//! The compile step: all in a level that stays the same while it is played, but for what its waves send.

use std::collections::{HashMap, HashSet};
use std::ops::Index;

use super::road::{self, Road, Segment};
use super::{EnemyKind, EnemyStats, Gold, RoadIndex, Ticks, TowerKind, TowerStats};
use crate::model::{BuildTime, DelayFrom, EnemyId, Invalid, Level, PathId, Project, TowerId};

#[derive(Clone, Debug)]
pub struct Arena {
    pub enemies: Vec<EnemyStats>,
    pub towers: Vec<TowerStats>,
    pub roads: Vec<Road>,
    pub(super) segments: Vec<Segment>,
    pub terms: Terms,
    /// Whether any row of the tables leaves anything to chance.
    pub(super) has_chance: bool,
    enemy_kinds: HashMap<EnemyId, EnemyKind>,
    tower_kinds: HashMap<TowerId, TowerKind>,
}

/// The level's clock and economy.
#[derive(Clone, Debug)]
pub struct Terms {
    pub delay_from: DelayFrom,
    pub building: BuildTime,
    /// By wave.
    pub delays: Vec<Ticks>,
    pub bonuses: Vec<Gold>,
    pub time_limit: Ticks,
    pub gold: Gold,
    /// Coins a second.
    pub income: f64,
    /// Coins for each second by which a wave is called early, if it may be.
    pub early_bonus: Option<f64>,
    pub interest: f64,
    pub refund: f64,
    pub tower_limit: usize,
}

impl Terms {
    fn of(level: &Level) -> Self {
        Self {
            delay_from: level.delay_from,
            building: level.building,
            delays: level.waves.iter().map(|wave| Ticks::from_seconds(wave.delay)).collect(),
            bonuses: level.waves.iter().map(|wave| Gold::from_coins(level.wave_bonus + wave.bonus)).collect(),
            time_limit: Ticks::from_seconds(level.time_limit),
            gold: Gold::from_coins(level.gold),
            income: level.income,
            early_bonus: level.early_bonus,
            interest: level.interest,
            refund: level.refund,
            tower_limit: level.tower_limit(),
        }
    }
}

impl Arena {
    /// Validates first, so every id in the level can be looked up in the arena.
    pub fn compile(project: &Project, level: usize) -> Result<Self, Invalid> {
        project.validate([level])?;
        let level = &project.levels[level];
        let (roads, segments) = road::compile(&level.map.paths);
        let enemy_kinds: HashMap<_, _> =
            project.enemies.iter().zip(0..).map(|(row, at)| (row.id.clone(), EnemyKind(at))).collect();
        let tower_kinds: HashMap<_, _> =
            project.towers.iter().zip(0..).map(|(row, at)| (row.id.clone(), TowerKind(at))).collect();
        let mut types: Vec<_> = project.towers.iter().map(|tower| tower.damage_type.as_ref()).chain([None]).collect();
        types.sort();
        types.dedup();

        let mut enemies: Vec<_> =
            project.enemies.iter().map(|enemy| EnemyStats::compile(enemy, &types, |id| enemy_kinds[id])).collect();
        pass_to_parents(&mut enemies, |enemy| &mut enemy.brings_swarm);
        pass_to_parents(&mut enemies, |enemy| &mut enemy.brings_dodging);
        let pool: Option<HashSet<_>> = level.tower_pool.as_ref().map(|pool| pool.iter().collect());
        let towers = project.towers.iter().map(|tower| {
            let base = tower.upgrades_from.as_ref().map(|base| tower_kinds[base]);
            TowerStats::compile(tower, &types, base, pool.as_ref().is_none_or(|pool| pool.contains(&tower.id)))
        });
        let towers: Vec<_> = towers.collect();
        let has_chance = towers.iter().any(|own| own.has_chance) || enemies.iter().any(|own| own.brings_dodging);
        Ok(Self { enemies, towers, roads, segments, terms: Terms::of(level), has_chance, enemy_kinds, tower_kinds })
    }

    pub fn enemy_kind(&self, id: &EnemyId) -> EnemyKind {
        self.enemy_kinds[id]
    }

    pub fn tower_kind(&self, id: &TowerId) -> TowerKind {
        self.tower_kinds[id]
    }

    pub fn road_index(&self, id: Option<&PathId>) -> RoadIndex {
        RoadIndex(self.roads.iter().position(|road| Some(&road.id) == id).unwrap_or(0))
    }

    /// The towers that the level lets a player buy.
    pub fn tower_pool(&self) -> impl Iterator<Item = TowerKind> {
        (0..self.towers.len()).map(TowerKind).filter(|&kind| self[kind].is_in_pool)
    }

    /// Those of the pool.
    pub fn upgrades_of(&self, base: TowerKind) -> impl Iterator<Item = TowerKind> {
        self.tower_pool().filter(move |&kind| self[kind].upgrades_from == Some(base))
    }

    /// What selling a tower of this kind returns.
    pub fn refund(&self, kind: TowerKind) -> Gold {
        let steps = std::iter::successors(Some(kind), |&step| self[step].upgrades_from);
        steps.fold(Gold::ZERO, |sum, step| sum + self[step].cost).scaled(self.terms.refund)
    }

    pub fn wave_count(&self) -> usize {
        self.terms.delays.len()
    }
}

/// Sets a flag on every enemy that splits, however many steps later, into one that has it.
fn pass_to_parents(enemies: &mut [EnemyStats], flag: impl Fn(&mut EnemyStats) -> &mut bool) {
    let mut marked: Vec<usize> = (0..enemies.len()).filter(|&kind| *flag(&mut enemies[kind])).collect();
    while let Some(child) = marked.pop() {
        for (kind, parent) in enemies.iter_mut().enumerate() {
            if parent.splits.iter().any(|split| split.0.0 == child) && !std::mem::replace(flag(parent), true) {
                marked.push(kind);
            }
        }
    }
}

macro_rules! index_by {
    ($($index:ty => $field:ident: $row:ty),*) => {$(
        impl Index<$index> for Arena {
            type Output = $row;
            #[inline]
            fn index(&self, index: $index) -> &$row {
                &self.$field[index.0]
            }
        }
    )*};
}

index_by!(EnemyKind => enemies: EnemyStats, TowerKind => towers: TowerStats, RoadIndex => roads: Road);
