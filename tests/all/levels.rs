//! Random levels with every rule on: maps, tables, clocks, waves and players.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::model::{Action, Build, BuildTime, Call, Crowd, DelayFrom, Enemy, Group, Hits, Level, Path};
use wavewright::unstable::model::{Ground, Hero, Layout, Map, Order, OrderKind, Prey, Spell, Troop};
use wavewright::unstable::model::{Player, Project, Split, Spot, Swarm, Targeting, Tower, Wave};

const ENEMIES: usize = 4;
/// Rows from this one on are upgrades, each of the row this many before it.
const BASES: usize = 5;
const TOWERS: usize = 8;

pub struct Dice(pub Rng);

/// The ground that a level is fought on.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Slots,
    Maze,
    Open,
}

/// One in five has only roads, slots and guns. About half have abilities.
pub fn random_project(seed: u64) -> Project {
    let mut dice = Dice::new(seed);
    let field = [Field::Slots, Field::Slots, Field::Slots, Field::Slots, Field::Maze, Field::Maze, Field::Open];
    let (field, has_troops) = (field[dice.below(field.len())], dice.chance(0.3));
    let mut project = dice.project(field, has_troops);
    // A crowd first fights a drill for each pair of rows, which takes far longer than the level.
    if dice.chance(if project.levels[0].player.is_crowd() { 0.15 } else { 0.6 }) {
        dice.add_abilities(&mut project);
    }
    project
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::seed_from_u64(seed))
    }

    /// Often a round number, since ties and exact boundaries are where engines part.
    pub fn number(&mut self, least: f64, most: f64) -> f64 {
        let value = self.0.random_range(least..most);
        if self.chance(0.6) { ((value * 2.0).round() / 2.0).clamp(least, most) } else { value }
    }

    fn sometimes(&mut self, least: f64, most: f64) -> f64 {
        if self.chance(0.25) { self.number(least, most) } else { 0.0 }
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    pub fn spot(&mut self) -> Spot {
        Spot { x: self.number(0.0, 9.0), y: self.number(0.0, 6.0) }
    }

    fn enemy(&mut self, index: usize) -> Enemy {
        let split = (index > 0 && self.chance(0.25))
            .then(|| Split { enemy: format!("{}", self.below(index)).as_str().into(), count: 2 });
        Enemy {
            hp: self.number(5.0, 150.0),
            speed: self.number(0.5, 6.0),
            reward: self.number(0.0, 20.0),
            spacing: self.number(0.0, 2.0),
            lives: self.below(3) as u32,
            armour: self.sometimes(1.0, 8.0),
            resist: self.sometimes(0.1, 1.0),
            shield: self.sometimes(5.0, 60.0),
            dodge: self.sometimes(0.1, 0.6),
            multipliers: [("fire".into(), self.number(0.0, 2.0))].into(),
            slow_immune: self.chance(0.2),
            stun_immune: self.chance(0.2),
            knockback_immune: self.chance(0.2),
            flying: self.chance(0.3),
            taunt: self.chance(0.15),
            regen: self.sometimes(1.0, 20.0),
            heal: self.sometimes(1.0, 30.0),
            heal_range: self.number(0.0, 3.0),
            heal_interval: self.number(0.01, 2.0),
            heal_immune: self.chance(0.2),
            splits: split.into_iter().collect(),
            swarm: self.chance(0.04).then(Swarm::default),
            ..Enemy::new(&index.to_string())
        }
    }

    fn tower(&mut self, index: usize) -> Tower {
        use Targeting::{Closest, Fastest, First, Last, Locked, Random, Strongest, Weakest};
        Tower {
            damage: self.number(0.0, 40.0),
            interval: if self.chance(0.05) { 20.0 } else { self.number(0.01, 2.0) },
            range: self.number(0.5, 4.0),
            cost: self.number(0.0, 60.0),
            upgrades_from: index.checked_sub(BASES).map(|base| base.to_string().as_str().into()),
            targeting: [Locked, Locked, First, Last, Strongest, Weakest, Closest, Fastest, Random][self.below(9)],
            hits: [Hits::Both, Hits::Both, Hits::Ground, Hits::Air][self.below(4)],
            damage_type: self.chance(0.3).then(|| "fire".into()),
            splash: self.sometimes(0.5, 2.0),
            splash_factor: 1.0 - self.sometimes(0.1, 1.0),
            slow: self.sometimes(0.1, 1.0),
            slow_time: self.number(0.0, 3.0),
            dot: self.sometimes(1.0, 30.0),
            dot_time: self.number(0.0, 4.0),
            projectile_speed: self.sometimes(0.5, 12.0),
            homing: self.chance(0.6),
            aura: self.chance(0.15),
            chain: self.sometimes(1.0, 4.0) as u32,
            chain_range: self.number(0.5, 3.0),
            chain_factor: self.number(0.3, 1.0),
            pierce: self.sometimes(1.0, 4.0) as u32,
            pierce_width: self.number(0.0, 2.0),
            boost: self.sometimes(0.1, 1.0),
            boost_flat: self.sometimes(1.0, 5.0),
            strip: self.sometimes(1.0, 6.0),
            strip_time: self.number(0.0, 3.0),
            min_range: self.sometimes(0.5, 2.0),
            wind_up: self.sometimes(0.01, 1.0),
            ramp: self.sometimes(0.1, 1.0),
            damage_spread: self.sometimes(0.1, 1.0),
            interval_spread: self.sometimes(0.1, 1.0),
            miss_chance: self.sometimes(0.1, 0.6),
            crit_chance: self.sometimes(0.1, 0.6),
            stun: self.sometimes(0.1, 1.5),
            stun_chance: 1.0 - self.sometimes(0.1, 0.9),
            knockback: self.sometimes(0.1, 3.0),
            earns: self.sometimes(1.0, 40.0),
            ..Tower::new(&index.to_string())
        }
    }

    fn wave(&mut self, paths: &[Path]) -> Wave {
        let groups = (0..self.below(5)).map(|_| {
            let start = self.chance(0.3).then(|| self.number(0.0, 8.0));
            Group {
                path: Some(paths[self.below(paths.len())].id.clone()),
                spacing: self.chance(0.3).then(|| self.number(0.0, 1.0)),
                mix: start.is_none() && self.chance(0.2),
                start,
                ..Group::new(&self.below(ENEMIES).to_string(), self.0.random_range(0..12))
            }
        });
        let groups = groups.collect();
        let delay = if self.chance(0.2) { 0.0 } else { self.number(0.0, 6.0) };
        Wave { groups, hp_scale: self.number(0.5, 2.0), delay, bonus: self.sometimes(1.0, 30.0), ..Wave::new(0.0) }
    }

    /// Valid in its order, but with times that may come in any.
    fn fixed(&mut self, level: &Level, towers: &[Tower], slots: &[Spot]) -> Player {
        let waves = level.waves.len();
        let mut standing: Vec<Option<usize>> = vec![None; slots.len()];
        let count = 2 * slots.len();
        let builds = (0..count).map(|index| {
            let slot = self.below(slots.len());
            let (action, tower) = match standing[slot] {
                None => (Action::Build, self.below(BASES)),
                Some(base) if base + BASES < TOWERS && self.chance(0.8) => (Action::Upgrade, base + BASES),
                Some(there) => (Action::Sell, there),
            };
            standing[slot] = Some(tower).filter(|_| action != Action::Sell);
            let wave = (2 * index).saturating_sub(count) * waves / count + 1;
            let time = if index > count / 3 { self.sometimes(0.0, 12.0) } else { 0.0 };
            let (at, row) = (slots[slot], &towers[tower]);
            let rally = Some(self.spot())
                .filter(|&to| row.soldiers.is_some() && action != Action::Sell && row.can_rally(at, to));
            Build { time, action, rally, ..Build::new(row.id.clone(), at, wave as u32) }
        });
        let builds = builds.collect();
        let calls = (2..=waves as u32).map(|wave| Call { wave, early: self.sometimes(0.0, 8.0) });
        let calls = calls.collect();
        let heroes = level.heroes.iter().map(|hero| (OrderKind::Move, &hero.id.0));
        let named = Vec::from_iter(heroes.chain(level.all_spells().map(|own| (OrderKind::Cast, &own.0.id.0))));
        let orders = (0..4 * named.len()).map(|index| {
            let (action, id) = named[self.below(named.len())];
            let wave = (index * waves / (4 * named.len()) + 1) as u32;
            Order { action, id: id.clone(), at: Some(self.spot()), wave, time: self.number(0.0, 8.0) }
        });
        Player::Fixed(Layout { builds, calls, orders: orders.collect(), ..Layout::default() })
    }

    fn troop(&mut self) -> Troop {
        Troop {
            count: 1 + self.below(3) as u32,
            holds: self.below(4) as u32,
            hp: self.number(5.0, 80.0),
            damage: self.number(0.0, 15.0),
            interval: self.number(0.05, 2.0),
            reach: self.number(0.3, 2.0),
            range: self.sometimes(1.0, 4.0),
            armour: self.sometimes(1.0, 5.0),
            regen: self.number(0.0, 20.0),
            respawn: self.number(0.1, 6.0),
            speed: self.number(0.5, 8.0),
            hits: [Hits::Both, Hits::Ground, Hits::Ground, Hits::Air][self.below(4)],
            damage_type: self.chance(0.3).then(|| "fire".into()),
            ..Troop::default()
        }
    }

    fn spell(&mut self, id: String) -> Spell {
        Spell {
            id: id.as_str().into(),
            cooldown: self.number(0.5, 8.0),
            delay: self.sometimes(0.1, 2.0),
            radius: self.number(0.5, 4.0),
            damage: self.number(0.0, 40.0).floor() * f64::from(self.chance(0.7)),
            stun: self.sometimes(0.1, 1.5),
            slow: self.sometimes(0.1, 1.0),
            slow_time: self.number(0.0, 3.0),
            knockback: self.sometimes(0.1, 3.0),
            soldiers: self.chance(0.4).then(|| self.troop()),
            lasts: self.number(0.1, 8.0),
            ..Spell::default()
        }
    }

    fn add_troops(&mut self, level: &mut Level, enemies: &mut [Enemy], towers: &mut [Tower]) {
        for tower in towers {
            tower.soldiers = self.chance(0.4).then(|| self.troop());
            tower.durability = self.number(0.0, 100.0) * f64::from(self.chance(0.5));
        }
        for enemy in enemies {
            enemy.unblockable = self.chance(0.15);
            enemy.attack_targets = [Prey::Soldiers, Prey::Soldiers, Prey::Towers, Prey::Both][self.below(4)];
            enemy.attack_damage = self.number(1.0, 30.0) * f64::from(self.chance(0.7));
            enemy.attack_interval = self.number(0.05, 3.0);
            enemy.attack_range = self.number(0.5, 3.0) * f64::from(self.chance(0.6));
            enemy.attack_pause = self.sometimes(0.1, 2.0);
            enemy.disable_time = self.sometimes(0.1, 4.0);
        }
        level.spells = (0..self.below(3)).map(|index| self.spell(format!("spell-{index}"))).collect();
        let heroes = (0..self.below(3)).map(|index| Hero {
            id: index.to_string().as_str().into(),
            name: String::new(),
            at: self.spot(),
            unit: Troop { count: 1, ..self.troop() },
            ability: self.chance(0.7).then(|| self.spell(format!("ability-{index}"))),
        });
        level.heroes = heroes.collect();
    }

    /// Most paths become mazes, and those walls stay that cut none off. Gives cells for a fixed player to build on.
    fn make_maze(&mut self, map: &mut Map) -> Vec<Spot> {
        (map.width, map.height) = (10, 7);
        for (index, path) in map.paths.iter_mut().enumerate().filter(|(index, _)| *index < 2) {
            path.points = vec![(0, 3 * index as i32).into()];
            path.points.extend((0..self.below(3)).map(|_| Spot::from(self.spot().tile())));
            path.points.push((9, 3).into());
            path.maze = true;
        }
        for _ in 0..self.below(20) {
            map.walls.push(self.spot().tile().into());
            if map.walks([]).contains(&None) {
                map.walls.pop();
            }
        }
        map.slots = (0..self.below(30)).map(|_| self.spot().tile().into()).collect();
        map.slots.push((8, 3).into());
        map.slots.sort_by_key(|slot| slot.key());
        map.slots.dedup();
        let cells = if self.chance(0.5) { std::mem::take(&mut map.slots) } else { map.slots.clone() };
        let ground = Ground::of(map);
        let is_a_stop = |cell: &Spot| map.paths.iter().any(|path| path.points.contains(cell));
        cells.into_iter().filter(|cell| ground.obstacle(*cell, 0.5).is_none() && !is_a_stop(cell)).collect()
    }

    /// Gives points at which any tower has room.
    fn open_up(&mut self, map: &mut Map, towers: &mut [Tower]) -> Vec<Spot> {
        (map.free_placement, map.road_width) = (true, self.number(0.1, 1.0));
        map.walls = (0..self.below(6)).map(|_| self.spot().tile().into()).collect();
        towers.iter_mut().for_each(|tower| tower.footprint = self.number(0.1, 0.6));
        let (ground, mut sites) = (Ground::of(map), Vec::<Spot>::new());
        for at in (0..30).map(|_| self.spot()) {
            let is_clear = ground.obstacle(at, 0.6).is_none() && sites.iter().all(|other| other.distance(at) > 1.2);
            sites.extend(is_clear.then_some(at));
        }
        sites
    }

    pub fn project(&mut self, field: Field, has_troops: bool) -> Project {
        let mut level = Level::new("random");
        level.map.paths = (0..=self.below(3))
            .map(|index| {
                let bends: Vec<_> = (0..=self.below(5)).map(|_| self.spot()).collect();
                Path::new(&index.to_string(), [vec![Spot { x: -1.0, y: 3.0 }], bends].concat())
            })
            .collect();
        let slots = if self.chance(0.04) { 100 } else { 1 + self.below(12) };
        level.map.slots = (0..slots).map(|_| self.spot()).collect();
        level.map.slots.sort_by_key(|slot| slot.key());
        level.map.slots.dedup_by_key(|slot| slot.key());
        level.waves = (0..=self.below(4)).map(|_| self.wave(&level.map.paths)).collect();
        level.gold = self.number(0.0, 50.0) * slots as f64;
        level.max_towers = self.chance(0.2).then(|| self.below(8) as u32);
        level.wave_bonus = self.sometimes(1.0, 30.0);
        level.income = self.sometimes(0.1, 9.0);
        level.interest = self.sometimes(0.01, 0.5);
        level.early_bonus = self.chance(0.5).then(|| self.number(0.0, 12.0));
        level.time_limit = Some(self.number(3.0, 30.0));
        level.delay_from = [DelayFrom::Clear, DelayFrom::LastSpawn, DelayFrom::FirstSpawn][self.below(3)];
        level.building = [BuildTime::Breaks, BuildTime::AnyTime, BuildTime::AnyTime][self.below(3)];
        let mut towers: Vec<_> = (0..TOWERS).map(|at| self.tower(at)).collect();
        let mut enemies: Vec<_> = (0..ENEMIES).map(|at| self.enemy(at)).collect();
        if has_troops {
            self.add_troops(&mut level, &mut enemies, &mut towers);
        }
        let sites = match field {
            Field::Slots => level.map.slots.clone(),
            Field::Maze => self.make_maze(&mut level.map),
            Field::Open => self.open_up(&mut level.map, &mut towers),
        };
        let some_towers = |dice: &mut Self| Vec::from_iter((0..6).map(|_| towers[dice.below(TOWERS)].id.clone()));
        level.tower_pool = self.chance(0.15).then(|| some_towers(self));
        level.player = match self.below(4) {
            0 => Player::Corners { order: some_towers(self) },
            1 => Player::Crowd(Crowd { size: 3, seed: self.0.random(), ..Crowd::default() }),
            _ => self.fixed(&level, &towers, &sites),
        };
        Project::new(enemies, towers, vec![level])
    }
}
