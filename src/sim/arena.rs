//! The compile step: a level's tables and paths in ticks and fixed point.

use std::collections::HashMap;
use std::ops::Index;

use super::road::{self, Road, Segment};
use super::{Distance, Gold, Hp, RoadIndex, Ticks};
use crate::model::{DamageType, Enemy, EnemyId, Hits, Invalid, PathId, Project, Swarm, Targeting, Tower, TowerId};

/// A row of the enemy table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnemyKind(pub usize);

/// A row of the tower table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TowerKind(pub usize);

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct EnemyStats {
    pub id: EnemyId,
    pub hp: Hp,
    pub shield: Hp,
    pub step: Distance,
    /// `1 / step`.
    pub(super) pace: f64,
    pub reward: Gold,
    pub spacing: Ticks,
    pub lives: u32,
    pub armour: Hp,
    pub resist: f64,
    /// By index of damage type; empty if all are 1.
    multipliers: Vec<f64>,
    pub slow_immune: bool,
    pub flying: bool,
    pub taunt: bool,
    pub regen: Hp,
    pub heal: Hp,
    pub heal_range: Distance,
    pub heal_interval: Ticks,
    pub heal_immune: bool,
    pub splits: Vec<(EnemyKind, u32)>,
    pub swarm: Option<Swarm>,
    /// It is a swarm, or splits into one however many steps later.
    pub(super) brings_swarm: bool,
}

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct TowerStats {
    pub id: TowerId,
    pub damage: Hp,
    pub interval: Ticks,
    pub range: Distance,
    pub cost: Gold,
    pub upgrades_from: Option<TowerKind>,
    pub targeting: Targeting,
    pub hits: Hits,
    /// 0 is untyped.
    damage_type: usize,
    pub splash: Distance,
    pub slow: f64,
    pub slow_time: Ticks,
    pub dot: Hp,
    pub dot_time: Ticks,
    pub projectile_step: Distance,
    pub aura: bool,
    pub chain: u32,
    pub chain_range: Distance,
    pub chain_factor: f64,
    pub boost: f64,
    pub boost_flat: Hp,
    pub strip: Hp,
    pub strip_time: Ticks,
}

impl EnemyStats {
    /// What this enemy multiplies that tower's damage by.
    #[inline]
    pub fn multiplier(&self, tower: &TowerStats) -> f64 {
        self.multipliers.get(tower.damage_type).copied().unwrap_or(1.0)
    }

    /// What is left of a hit after flat and percentage armour.
    #[inline]
    pub fn after_armour(&self, damage: Hp, stripped: Hp) -> Hp {
        let through = (damage - (self.armour - stripped).max(Hp::ZERO)).max(Hp::ZERO);
        if self.resist > 0.0 { through.scaled(1.0 - self.resist) } else { through }
    }
}

impl TowerStats {
    #[inline]
    pub fn hits_several(&self) -> bool {
        self.aura || self.splash > Distance::ZERO || self.chain > 0
    }

    /// Whether a hit does anything besides damage.
    pub fn has_effect(&self) -> bool {
        self.slow > 0.0 || self.dot > Hp::ZERO || self.strip > Hp::ZERO
    }
}

#[derive(Clone, Debug)]
pub struct Arena {
    pub enemies: Vec<EnemyStats>,
    pub towers: Vec<TowerStats>,
    pub roads: Vec<Road>,
    pub(super) segments: Vec<Segment>,
    pub time_limit: Ticks,
    enemy_kinds: HashMap<EnemyId, EnemyKind>,
    tower_kinds: HashMap<TowerId, TowerKind>,
}

impl Arena {
    /// Validates first, so every id in the level can be looked up in the arena.
    pub fn compile(project: &Project, level: usize) -> Result<Self, Invalid> {
        project.validate([level])?;
        let level = &project.levels[level];
        let (roads, segments) = road::compile(&level.map.paths);
        let mut arena = Self {
            enemies: Vec::new(),
            towers: Vec::new(),
            roads,
            segments,
            time_limit: Ticks::from_seconds(level.time_limit),
            enemy_kinds: project.enemies.iter().zip(0..).map(|(row, at)| (row.id.clone(), EnemyKind(at))).collect(),
            tower_kinds: project.towers.iter().zip(0..).map(|(row, at)| (row.id.clone(), TowerKind(at))).collect(),
        };
        let mut types: Vec<_> = project.towers.iter().map(|tower| tower.damage_type.as_ref()).chain([None]).collect();
        types.sort();
        types.dedup();
        arena.enemies = project.enemies.iter().map(|enemy| arena.compile_enemy(enemy, &types)).collect();
        arena.towers = project.towers.iter().map(|tower| arena.compile_tower(tower, &types)).collect();
        let splits_into_swarm =
            |arena: &Self, own: &EnemyStats| own.splits.iter().any(|split| arena[split.0].brings_swarm);
        while let Some(parent) =
            arena.enemies.iter().position(|own| !own.brings_swarm && splits_into_swarm(&arena, own))
        {
            arena.enemies[parent].brings_swarm = true;
        }
        Ok(arena)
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

    pub fn tower_kinds(&self) -> impl Iterator<Item = TowerKind> + use<> {
        (0..self.towers.len()).map(TowerKind)
    }

    pub fn upgrades_of(&self, base: TowerKind) -> impl Iterator<Item = TowerKind> {
        self.tower_kinds().filter(move |&kind| self[kind].upgrades_from == Some(base))
    }

    fn compile_enemy(&self, enemy: &Enemy, types: &[Option<&DamageType>]) -> EnemyStats {
        let step = Distance::from_tiles(enemy.speed / 60.0);
        let multiplier = |name: &Option<_>| name.and_then(|name| enemy.multipliers.get(name)).copied().unwrap_or(1.0);
        let splits = enemy.splits.iter().filter(|split| split.count > 0);
        EnemyStats {
            id: enemy.id.clone(),
            hp: Hp::from_points(enemy.hp),
            shield: Hp::from_points(enemy.shield),
            step,
            pace: 1.0 / step.0 as f64,
            reward: Gold::from_coins(enemy.reward),
            spacing: Ticks::from_seconds(enemy.spacing),
            lives: enemy.lives,
            armour: Hp::from_points(enemy.armour),
            resist: enemy.resist,
            multipliers: if enemy.multipliers.is_empty() { Vec::new() } else { types.iter().map(multiplier).collect() },
            slow_immune: enemy.slow_immune,
            flying: enemy.flying,
            taunt: enemy.taunt,
            regen: Hp::from_points(enemy.regen / 60.0),
            heal: Hp::from_points(enemy.heal),
            heal_range: Distance::from_tiles(enemy.heal_range),
            heal_interval: Ticks::from_seconds(enemy.heal_interval).max(Ticks::ONE),
            heal_immune: enemy.heal_immune,
            splits: splits.map(|split| (self.enemy_kind(&split.enemy), split.count)).collect(),
            swarm: enemy.swarm,
            brings_swarm: enemy.swarm.is_some(),
        }
    }

    fn compile_tower(&self, tower: &Tower, types: &[Option<&DamageType>]) -> TowerStats {
        let least_step = Distance((tower.projectile_speed > 0.0).into());
        let (slow_time, dot_time) = (Ticks::from_seconds(tower.slow_time), Ticks::from_seconds(tower.dot_time));
        TowerStats {
            id: tower.id.clone(),
            damage: Hp::from_points(tower.damage),
            interval: Ticks::from_seconds(tower.interval).max(Ticks::ONE),
            range: Distance::from_tiles(tower.range),
            cost: Gold::from_coins(tower.cost),
            upgrades_from: tower.upgrades_from.as_ref().map(|base| self.tower_kind(base)),
            targeting: tower.targeting,
            hits: tower.hits,
            damage_type: types.partition_point(|name| *name < tower.damage_type.as_ref()),
            splash: Distance::from_tiles(tower.splash),
            slow: if slow_time > Ticks::ZERO { tower.slow } else { 0.0 },
            slow_time,
            dot: if dot_time > Ticks::ZERO { Hp::from_points(tower.dot / 60.0) } else { Hp::ZERO },
            dot_time,
            projectile_step: Distance::from_tiles(tower.projectile_speed / 60.0).max(least_step),
            aura: tower.aura,
            chain: tower.chain,
            chain_range: Distance::from_tiles(tower.chain_range),
            chain_factor: tower.chain_factor,
            boost: tower.boost,
            boost_flat: Hp::from_points(tower.boost_flat),
            strip: Hp::from_points(tower.strip),
            strip_time: if tower.strip_time > 0.0 { Ticks::from_seconds(tower.strip_time) } else { Ticks::NEVER },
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
