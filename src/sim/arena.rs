//! The compile step: all in a level that stays the same while it is played, but for what its waves send.

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::sync::Arc;

use super::stats::{HeroStats, SpellStats};
use super::{EnemyKind, EnemyStats, Gold, HeroKind, Point, RoadIndex, Routes, SpellKind, Ticks, TowerKind, TowerStats};
use super::{Placed, TroopKind, TroopStats};
use crate::model::{Action, TowerId, Troop};
use crate::model::{BuildTime, DelayFrom, EnemyId, Ground, Invalid, Level, Map, Maze, Path, PathId, Project, Tower};
use crate::seed::branch;

#[derive(Clone, Debug)]
pub struct Arena {
    pub enemies: Vec<EnemyStats>,
    pub towers: Vec<TowerStats>,
    /// By tower kind, in the designer's units.
    pub tower_rows: Vec<Tower>,
    /// How many of the tower kinds are rows of the table.
    pub table_length: usize,
    pub troops: Vec<TroopStats>,
    pub heroes: Vec<HeroStats>,
    pub spells: Vec<SpellStats>,
    pub paths: Vec<Path>,
    /// Before any tower stands.
    pub routes: Arc<Routes>,
    pub maze: Option<Maze>,
    pub ground: Ground,
    /// The map with nothing but its size.
    bounds: Map,
    pub terms: Terms,
    /// Whether any row of the tables leaves anything to chance.
    pub(super) has_chance: bool,
    pub(super) has_attacks: bool,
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
    pub time_limit: Option<Ticks>,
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
            time_limit: level.time_limit.map(Ticks::from_seconds),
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
        let maze = Maze::of(&level.map);
        let routes = Routes::new(&level.map.paths, maze.as_ref().map(Maze::router).as_mut());
        let forces = Forces::of(project, level);
        let enemy_kinds: HashMap<_, _> =
            project.enemies.iter().zip(0..).map(|(row, at)| (row.id.clone(), EnemyKind(at))).collect();
        let tower_kinds: HashMap<_, _> =
            project.towers.iter().zip(0..).map(|(row, at)| (row.id.clone(), TowerKind(at))).collect();
        let mut types: Vec<_> = forces.rows.iter().map(|tower| tower.damage_type.as_ref()).chain([None]).collect();
        types.sort();
        types.dedup();

        let mut enemies: Vec<_> =
            project.enemies.iter().map(|enemy| EnemyStats::compile(enemy, &types, |id| enemy_kinds[id])).collect();
        pass_to_parents(&mut enemies, |enemy| &mut enemy.brings_swarm);
        pass_to_parents(&mut enemies, |enemy| &mut enemy.brings_dodging);
        pass_to_parents(&mut enemies, |enemy| &mut enemy.brings_siege);
        let bulks = over_families(&enemies, |kind, children: &[(f64, f64)]| {
            let own = (enemies[kind.0].hp + enemies[kind.0].shield).points();
            own + children.iter().map(|(bulk, count)| bulk * count).sum::<f64>()
        });
        enemies.iter_mut().zip(bulks).for_each(|(enemy, bulk)| enemy.bulk = bulk);
        let keys = over_families(&enemies, |kind, children: &[(u64, f64)]| {
            children.iter().fold(enemies[kind.0].key, |key, &(child, count)| branch(branch(key, child), count as u64))
        });
        enemies.iter_mut().zip(keys).for_each(|(enemy, key)| enemy.key = key);
        let pool: Option<HashSet<_>> = level.tower_pool.as_ref().map(|pool| pool.iter().collect());
        let towers = forces.rows.iter().enumerate().map(|(row, tower)| {
            let base = tower.upgrades_from.as_ref().map(|base| tower_kinds[base]);
            let is_in_pool = row < project.towers.len() && pool.as_ref().is_none_or(|pool| pool.contains(&tower.id));
            let troop = forces.of_towers.get(row).copied().flatten();
            TowerStats::compile(tower, &types, base, is_in_pool, troop)
        });
        let towers: Vec<_> = towers.collect();
        let has_chance = towers.iter().any(|own| own.has_chance) || enemies.iter().any(|own| own.brings_dodging);
        Ok(Self {
            has_attacks: enemies.iter().any(|own| own.attack.is_some()),
            enemies,
            towers,
            tower_rows: forces.rows,
            table_length: project.towers.len(),
            troops: forces.troops,
            heroes: forces.heroes,
            spells: forces.spells,
            paths: level.map.paths.clone(),
            routes: routes.expect("a valid maze has its routes").into(),
            maze,
            ground: Ground::of(&level.map),
            bounds: Map::bare(level.map.width, level.map.height),
            terms: Terms::of(level),
            has_chance,
            enemy_kinds,
            tower_kinds,
        })
    }

    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point.into())
    }

    pub fn path_id(&self, path: RoadIndex) -> &PathId {
        &self.paths[path.0].id
    }

    pub fn enemy_kind(&self, id: &EnemyId) -> EnemyKind {
        self.enemy_kinds[id]
    }

    pub fn tower_kind(&self, id: &TowerId) -> TowerKind {
        self.tower_kinds[id]
    }

    pub fn road_index(&self, id: Option<&PathId>) -> RoadIndex {
        RoadIndex(self.paths.iter().position(|path| Some(&path.id) == id).unwrap_or(0))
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
        self.price_with_bases(kind).scaled(self.terms.refund)
    }

    pub fn price_with_bases(&self, kind: TowerKind) -> Gold {
        self.lineage(kind).fold(Gold::ZERO, |sum, step| sum + self[step].cost)
    }

    /// This tower, what it is an upgrade of, and so on.
    pub fn lineage(&self, kind: TowerKind) -> impl Iterator<Item = TowerKind> {
        std::iter::successors(Some(kind), |&step| self[step].upgrades_from)
    }

    /// A family is a tower with all its upgrades, and goes by that tower.
    pub fn family_of(&self, kind: TowerKind) -> TowerKind {
        self.lineage(kind).last().unwrap_or(kind)
    }

    /// Those of the pool.
    pub fn families(&self) -> impl Iterator<Item = TowerKind> {
        self.tower_pool().filter(|&kind| self[kind].upgrades_from.is_none())
    }

    /// Those that can be bought.
    pub fn members_of(&self, family: TowerKind) -> impl Iterator<Item = TowerKind> {
        self.buyable().filter(move |&kind| self.family_of(kind) == family)
    }

    /// The towers of the pool whose every base is in it too.
    pub fn buyable(&self) -> impl Iterator<Item = TowerKind> {
        self.tower_pool().filter(|&kind| self.lineage(kind).all(|step| self[step].is_in_pool))
    }

    /// The same in an order that no id or row bears on.
    pub fn catalogue(&self) -> Vec<TowerKind> {
        let mut kinds = Vec::from_iter(self.buyable());
        kinds.sort_by_cached_key(|&kind| {
            Vec::from_iter(self.lineage(kind).map(|step| (self[step].key, self[step].cost)))
        });
        kinds
    }

    /// The families that the start gold can buy or, if there are none, the cheapest.
    pub fn first_towers(&self) -> Vec<TowerKind> {
        let gold = self.families().map(|kind| self[kind].cost).min().unwrap_or_default().max(self.terms.gold);
        self.catalogue()
            .into_iter()
            .filter(|&kind| self[kind].upgrades_from.is_none() && self[kind].cost <= gold)
            .collect()
    }

    /// What turns `standing` into `tower`: upgrades if they lead there, or else a sale, a build and upgrades.
    pub fn steps_to(&self, standing: Option<TowerKind>, tower: Placed) -> Vec<(Action, Placed)> {
        let step = |kind: TowerKind| {
            (if self[kind].upgrades_from.is_some() { Action::Upgrade } else { Action::Build }, Placed { kind, ..tower })
        };
        let mut steps = Vec::from_iter(self.lineage(tower.kind).take_while(|&kind| Some(kind) != standing).map(step));
        if let (Some(kind), Some((Action::Build, _))) = (standing, steps.last()) {
            steps.push((Action::Sell, Placed { kind, ..tower }));
        }
        steps.reverse();
        steps
    }

    /// Less refunds.
    pub fn cost_of(&self, steps: &[(Action, Placed)]) -> Gold {
        steps.iter().fold(Gold::ZERO, |sum, &(action, tower)| match action {
            Action::Build | Action::Upgrade => sum + self[tower.kind].cost,
            Action::Sell => sum - self.refund(tower.kind),
            Action::Rally => sum,
        })
    }

    /// The same with swarms walking in file, which takes a small part of the time to fight.
    pub fn without_flocking(&self) -> Self {
        let mut arena = self.clone();
        arena.enemies.iter_mut().for_each(|enemy| (enemy.swarm, enemy.brings_swarm) = (None, false));
        arena
    }

    pub fn wave_count(&self) -> usize {
        self.terms.delays.len()
    }
}

/// All that fights for the player. Each troop and spell strikes as a tower of its own would.
#[derive(Default)]
struct Forces {
    rows: Vec<Tower>,
    troops: Vec<TroopStats>,
    /// By row of the table.
    of_towers: Vec<Option<TroopKind>>,
    heroes: Vec<HeroStats>,
    spells: Vec<SpellStats>,
}

impl Forces {
    fn of(project: &Project, level: &Level) -> Self {
        let mut own = Self { rows: project.towers.clone(), ..Self::default() };
        for tower in &project.towers {
            let name = format!("{} soldiers", tower.title());
            let troop = tower.troop().map(|troop| own.add_troop(&troop, &tower.id.0, &name));
            own.of_towers.push(troop);
        }
        for hero in &level.heroes {
            let troop = own.add_troop(&hero.unit, &hero.id.0, hero.title());
            own.heroes.push(HeroStats { troop, start: hero.at.into() });
        }
        for (spell, hero) in level.all_spells() {
            let stats = SpellStats {
                weapon: own.add_weapon(spell.weapon()),
                hero: hero.map(HeroKind),
                delay: Ticks::from_seconds(spell.delay),
                troop: spell.troop().map(|troop| own.add_troop(&troop, &spell.id.0, spell.title())),
                lasts: Ticks::from_seconds(spell.lasts),
            };
            own.spells.push(stats);
        }
        own
    }

    fn add_weapon(&mut self, weapon: Tower) -> TowerKind {
        self.rows.push(weapon);
        TowerKind(self.rows.len() - 1)
    }

    fn add_troop(&mut self, troop: &Troop, id: &str, name: &str) -> TroopKind {
        let weapon = self.add_weapon(troop.weapon(id, name));
        self.troops.push(TroopStats::compile(troop, weapon));
        TroopKind(self.troops.len() - 1)
    }
}

/// A value for each enemy kind, made from the values and counts of what it splits into.
pub fn over_families<T: Clone>(enemies: &[EnemyStats], make: impl Fn(EnemyKind, &[(T, f64)]) -> T) -> Vec<T> {
    let mut values: Vec<Option<T>> = vec![None; enemies.len()];
    // Validation has refused cycles of splits, so every pass settles at least one more kind.
    while values.iter().any(Option::is_none) {
        for kind in (0..values.len()).map(EnemyKind) {
            if values[kind.0].is_none() {
                let child = |&(child, count): &(EnemyKind, u32)| Some((values[child.0].clone()?, f64::from(count)));
                let children: Option<Vec<_>> = enemies[kind.0].splits.iter().map(child).collect();
                values[kind.0] = children.map(|children| make(kind, &children));
            }
        }
    }
    values.into_iter().flatten().collect()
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

index_by!(EnemyKind => enemies: EnemyStats, TowerKind => towers: TowerStats, TroopKind => troops: TroopStats);
index_by!(HeroKind => heroes: HeroStats, SpellKind => spells: SpellStats);
