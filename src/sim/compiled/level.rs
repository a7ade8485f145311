//! The compile step: all in a level that stays the same while it is played, but for what its waves send.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::abilities::{AbilityKind, AbilityStats, Linker, StatusStats, ZoneStats};
use super::families;
use super::stats::{HeroStats, SpellStats};
use super::tower::Penetration;
use crate::model::{BuildTime, DelayFrom, EnemyId, Ground, Invalid, Level, Map, Maze, Path, PathId, Project, Tower};
use crate::model::{StatusId, TowerId, Trigger, Troop, limits};
use crate::seed::branch;
use crate::sim::{
    Distance, EnemyKind, EnemyStats, Gold, HeroKind, Hp, Point, RoadIndex, Routes, SpellKind, StatusKind,
};
use crate::sim::{Ticks, TowerKind, TowerStats, TroopKind, TroopStats, ZoneKind};

#[derive(Clone, Debug)]
pub struct CompiledLevel {
    pub enemies: Vec<EnemyStats>,
    /// By enemy kind: the HP that was entered, and that a game is told.
    pub(super) listed_hp: Vec<Hp>,
    pub towers: Vec<TowerStats>,
    /// By tower kind, in the designer's units.
    pub tower_rows: Vec<Tower>,
    /// How many of the tower kinds are rows of the table, or mixes of their tracks.
    pub table_length: usize,
    pub troops: Vec<TroopStats>,
    pub heroes: Vec<HeroStats>,
    pub spells: Vec<SpellStats>,
    pub statuses: Vec<StatusStats>,
    pub abilities: Vec<AbilityStats>,
    pub zones: Vec<ZoneStats>,
    pub paths: Vec<Path>,
    /// Before any tower stands.
    pub routes: Arc<Routes>,
    pub maze: Option<Maze>,
    pub ground: Ground,
    /// The map with nothing but its size.
    bounds: Map,
    pub terms: Terms,
    /// Whether any row of the tables leaves anything to chance.
    pub(in crate::sim) has_chance: bool,
    pub(in crate::sim) has_attacks: bool,
    pub(in crate::sim) has_cost_growth: bool,
    pub(in crate::sim) has_menders: bool,
    /// Whether anything of the player's has abilities that go on between waves.
    pub(in crate::sim) has_clockwork: bool,
    /// That of damage which no tower deals.
    pub(in crate::sim) penetration: Penetration,
    /// No part of an enemy is further than the first from its point of the road, nor its centre than the second.
    pub(in crate::sim) slack: Distance,
    pub(in crate::sim) astray: Distance,
    /// The most that statuses can multiply a range by, if they can change any.
    pub(in crate::sim) most_range_factor: Option<f64>,
    /// How far the furthest `standing` ability reaches, if there is one.
    pub(in crate::sim) standing_reach: Option<Distance>,
    enemy_kinds: FxHashMap<EnemyId, EnemyKind>,
    tower_kinds: FxHashMap<TowerId, TowerKind>,
}

/// The level's clock and economy.
#[derive(Clone, Debug)]
pub struct Terms {
    pub delay_from: DelayFrom,
    pub building: BuildTime,
    /// By wave.
    pub delays: Vec<Ticks>,
    pub bonuses: Vec<Gold>,
    pub bonus_lives: Vec<u32>,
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
            bonus_lives: level.waves.iter().map(|wave| wave.bonus_lives).collect(),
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

impl CompiledLevel {
    /// Validates first, so every id in the level can be looked up in it.
    pub fn compile(project: &Project, level: usize) -> Result<Self, Invalid> {
        project.validate([level])?;
        Ok(Self::of_valid(project, &project.levels[level]))
    }

    /// With what was matched to the designer's game laid over the tables. The level may be of another project, if
    /// that differs in nothing else.
    pub fn of_valid(entered: &Project, level: &Level) -> Self {
        let (project, paths) = (&*entered.matched_tables(), entered.matched.paths(&level.map.paths));
        let maze = Maze::of(&level.map);
        let routes = Routes::new(&paths, maze.as_ref().map(Maze::router).as_mut());
        let routes = routes.expect("a valid maze has its routes");
        let tracked = project.tracked_towers();
        let forces = Forces::of(project.towers.iter().chain(tracked.iter().map(|tracked| &tracked.tower)), level);
        let table_length = forces.of_towers.len();
        let enemy_kinds = project.enemies.iter().zip(0..).map(|(row, at)| (row.id.clone(), EnemyKind(at))).collect();
        let tower_kinds: FxHashMap<_, _> =
            forces.rows[..table_length].iter().zip(0..).map(|(row, at)| (row.id.clone(), TowerKind(at))).collect();
        let mut types: Vec<_> = forces.rows.iter().map(|tower| tower.damage_type.as_ref()).chain([None]).collect();
        types.sort();
        types.dedup();

        let linker = &mut Linker::new(project, level);
        let zones = linker.zones();
        let mut enemies =
            Vec::from_iter(project.enemies.iter().map(|enemy| EnemyStats::compile(enemy, &types, linker)));
        let longest = (0..routes.paths).map(|path| routes[RoadIndex(path)].length()).max().unwrap_or_default();
        families::link(&mut enemies, &linker.abilities, longest);
        let rows = forces.rows.iter().zip(0..);
        let mut towers =
            Vec::from_iter(rows.map(|(row, at)| TowerStats::compile(row, TowerKind(at), project, &types, linker)));
        let pool: Option<FxHashSet<_>> = level.tower_pool.as_ref().map(|pool| pool.iter().collect());
        for (at, (row, &troop)) in forces.rows.iter().zip(&forces.of_towers).enumerate() {
            towers[at].upgrades_from = row.upgrades_from.as_ref().map(|base| tower_kinds[base]);
            towers[at].is_in_pool = row.weapon_of.is_empty() && pool.as_ref().is_none_or(|pool| pool.contains(&row.id));
            towers[at].troop = troop;
            row.weapon_of.iter().for_each(|owner| towers[tower_kinds[owner].0].weapons.push(TowerKind(at)));
        }
        for (tracked, at) in tracked.iter().zip(project.towers.len()..) {
            towers[at].track_bases = tracked.bases.iter().map(|(base, _)| tower_kinds[base]).collect();
            towers[at].track_steps.clone_from(&tracked.steps);
            towers[at].tracks_of = Some(TowerKind(tracked.row));
            towers[at].is_in_pool = towers[tracked.row].is_in_pool;
            towers[at].weapons = towers[tracked.row].weapons.clone();
        }
        (0..towers.len()).rev().for_each(|at| take_on_parts(&mut towers, at, &forces.troops, &enemies));

        let (statuses, abilities) = (std::mem::take(&mut linker.statuses), std::mem::take(&mut linker.abilities));
        let of_ranges = statuses.iter().filter(|status| status.row.range != 1.0);
        let most_range_factor = of_ranges.map(|status| libm::pow(status.row.range.max(1.0), status.row.stacks.into()));
        Self {
            listed_hp: entered.enemies.iter().map(|enemy| Hp::from_points(enemy.hp)).collect(),
            has_cost_growth: towers.iter().any(|tower| tower.cost_growth > 0.0),
            has_menders: abilities.iter().any(|ability| ability.only_mends),
            has_attacks: enemies.iter().any(|enemy| enemy.attack.is_some()),
            has_chance: towers.iter().any(|tower| tower.has_chance) || enemies.iter().any(|enemy| enemy.brings_chance),
            has_clockwork: towers.iter().any(|tower| tower.abilities.lingers) || !zones.is_empty(),
            penetration: Penetration::of(project),
            slack: enemies.iter().map(|enemy| enemy.radius + enemy.astray).max().unwrap_or_default(),
            astray: enemies.iter().map(|enemy| enemy.astray).max().unwrap_or_default(),
            most_range_factor: most_range_factor.reduce(|all, one| all * one).map(|all| all.min(limits::RANGE_FACTOR)),
            standing_reach: abilities.iter().filter(|it| it.when == Trigger::Standing).map(|it| it.radius).max(),
            statuses,
            abilities,
            zones,
            enemies,
            towers,
            tower_rows: forces.rows,
            table_length,
            troops: forces.troops,
            heroes: forces.heroes,
            spells: forces.spells,
            paths,
            routes: routes.into(),
            maze,
            ground: Ground::of(&level.map),
            bounds: Map::bare(level.map.width, level.map.height),
            terms: Terms::of(level),
            enemy_kinds,
            tower_kinds,
        }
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

    pub fn status_kind(&self, id: &StatusId) -> StatusKind {
        // The project's own come before those of flat fields, which may have the same ids.
        StatusKind(self.statuses.iter().position(|status| status.row.id == *id).expect("the level is valid") as u32)
    }

    /// A tower's own, and then its further ones.
    pub fn weapons_of(&self, kind: TowerKind) -> impl Iterator<Item = TowerKind> {
        std::iter::once(kind).chain(self[kind].weapons.iter().copied())
    }

    /// The furthest that any weapon or ability of a tower reaches.
    pub fn reach_of(&self, kind: TowerKind) -> Distance {
        let of_weapon = |weapon: TowerKind| {
            let TowerStats { range, abilities, .. } = &self[weapon];
            abilities
                .on(Trigger::Every)
                .chain(abilities.on(Trigger::Use))
                .map(|it| self[it].radius)
                .fold(*range, Distance::max)
        };
        self.weapons_of(kind).map(of_weapon).max().unwrap_or_default()
    }

    /// Whether a tower or its soldiers have an ability that the player uses.
    pub fn can_be_used(&self, kind: TowerKind) -> bool {
        let blows = self[kind].troop.map(|troop| self[troop].weapon);
        self.weapons_of(kind).chain(blows).any(|weapon| self[weapon].abilities.has(Trigger::Use))
    }

    /// These enemies and all that can come of them or of these towers, sorted.
    pub fn with_offspring(&self, sent: impl Iterator<Item = EnemyKind>, towers: &[TowerKind]) -> Vec<EnemyKind> {
        let made = towers.iter().flat_map(|&kind| &self[kind].abilities.offspring).map(|offspring| offspring.enemy);
        let (mut unread, mut all) = (Vec::from_iter(sent.chain(made)), std::collections::BTreeSet::new());
        while let Some(kind) = unread.pop() {
            if all.insert(kind) {
                unread.extend(self[kind].abilities.offspring.iter().map(|offspring| offspring.enemy));
            }
        }
        all.into_iter().collect()
    }

    pub fn has_stealth(&self) -> bool {
        self.enemies.iter().any(|enemy| enemy.hidden) || self.statuses.iter().any(|own| own.row.hidden == Some(true))
    }

    /// Whether walkers choose their routes by chance.
    pub fn has_wandering(&self) -> bool {
        self.routes.entries > self.routes.lanes
    }

    pub fn road_index(&self, id: Option<&PathId>) -> RoadIndex {
        RoadIndex(self.paths.iter().position(|path| Some(&path.id) == id).unwrap_or(0))
    }

    /// The same with swarms walking in file, which takes a small part of the time to fight.
    pub fn without_flocking(&self) -> Self {
        let mut compiled = self.clone();
        compiled.enemies.iter_mut().for_each(|enemy| (enemy.swarm, enemy.brings_swarm) = (None, false));
        compiled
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
    fn of<'a>(towers: impl Iterator<Item = &'a Tower> + Clone, level: &Level) -> Self {
        let mut own = Self { rows: towers.clone().cloned().collect(), ..Self::default() };
        for tower in towers {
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

/// A tower answers for its further weapons, its soldiers, and the enemies that it makes.
fn take_on_parts(towers: &mut [TowerStats], at: usize, troops: &[TroopStats], enemies: &[EnemyStats]) {
    let blows = towers[at].troop.map(|troop| troops[troop.0].weapon);
    for (part, is_weapon) in
        towers[at].weapons.clone().into_iter().map(|kind| (kind, true)).chain(blows.map(|kind| (kind, false)))
    {
        let TowerStats { key, earns, has_chance, ref abilities, .. } = towers[part.0];
        let (lingers, key) = (abilities.lingers, if is_weapon { Some(key) } else { abilities.key });
        let tower = &mut towers[at];
        tower.key = key.into_iter().fold(tower.key, branch);
        tower.earns += earns;
        tower.has_chance |= has_chance;
        tower.abilities.lingers |= lingers;
    }
    let tower = &mut towers[at];
    for enemy in tower.abilities.offspring.iter().map(|offspring| &enemies[offspring.enemy.0]) {
        tower.key = branch(tower.key, enemy.key);
        tower.has_chance |= enemy.brings_chance;
        tower.abilities.lingers |= enemy.abilities.lingers;
    }
}

macro_rules! index_by {
    ($($index:ty => $field:ident: $row:ty),*) => {$(
        impl Index<$index> for CompiledLevel {
            type Output = $row;
            #[inline]
            fn index(&self, index: $index) -> &$row {
                &self.$field[index.0 as usize]
            }
        }
    )*};
}

index_by!(EnemyKind => enemies: EnemyStats, TowerKind => towers: TowerStats, TroopKind => troops: TroopStats);
index_by!(HeroKind => heroes: HeroStats, SpellKind => spells: SpellStats, ZoneKind => zones: ZoneStats);
index_by!(StatusKind => statuses: StatusStats, AbilityKind => abilities: AbilityStats);
