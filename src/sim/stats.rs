//! Enemies, towers, troops and spells, in ticks and fixed point.

use super::effects::Effect;
use super::{Distance, Gold, Hp, Interval, Point, Ticks};
use crate::model::{DamageType, Enemy, EnemyId, Hits, Prey, Swarm, Targeting, Tower, TowerId, Troop};

/// A row of the enemy table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnemyKind(pub usize);

/// A row of the tower table or, past its end, the weapon of a troop or a spell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TowerKind(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TroopKind(pub usize);

/// A place among the level's heroes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeroKind(pub usize);

/// A place among the level's spells, and then its heroes' abilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpellKind(pub usize);

#[derive(Clone, Debug)]
pub struct Attack {
    pub prey: Prey,
    pub damage: Hp,
    pub interval: Interval,
    pub range: Distance,
    pub pause: Ticks,
    pub disable: Ticks,
}

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct TroopStats {
    pub count: u32,
    pub holds: u32,
    pub hp: Hp,
    pub armour: Hp,
    pub regen: Hp,
    pub step: Distance,
    pub reach: Distance,
    pub respawn: Ticks,
    pub weapon: TowerKind,
}

#[derive(Clone, Debug)]
pub struct HeroStats {
    pub troop: TroopKind,
    pub start: Point,
}

/// Its cooldown is its weapon's interval.
#[derive(Clone, Debug)]
pub struct SpellStats {
    pub weapon: TowerKind,
    /// Whose ability it is.
    pub hero: Option<HeroKind>,
    pub delay: Ticks,
    pub troop: Option<TroopKind>,
    pub lasts: Ticks,
}

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct EnemyStats {
    pub id: EnemyId,
    /// As [`TowerStats::key`].
    pub key: u64,
    pub hp: Hp,
    pub shield: Hp,
    /// The HP and shield, in points, of it and all that it splits into.
    pub bulk: f64,
    pub step: Distance,
    /// `1 / step`.
    pub(super) pace: f64,
    pub reward: Gold,
    pub spacing: Ticks,
    pub lives: u32,
    pub(super) armour: Hp,
    pub(super) resist: f64,
    pub(super) dodge: f64,
    /// By index of damage type; empty if all are 1.
    pub(super) multipliers: Vec<f64>,
    pub(super) slow_immune: bool,
    pub(super) stun_immune: bool,
    pub(super) knockback_immune: bool,
    pub flying: bool,
    pub taunt: bool,
    pub regen: Hp,
    pub heal: Hp,
    pub heal_range: Distance,
    pub heal_interval: Interval,
    pub heal_immune: bool,
    pub splits: Vec<(EnemyKind, u32)>,
    pub swarm: Option<Swarm>,
    /// It is a swarm, or splits into one however many steps later.
    pub(super) brings_swarm: bool,
    /// The same for dodging.
    pub brings_dodging: bool,
    /// The same for attacking towers.
    pub brings_siege: bool,
    pub can_be_held: bool,
    pub attack: Option<Attack>,
}

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct TowerStats {
    pub id: TowerId,
    /// Stands for what it does, whatever its id, row and price. Players sort by it and key their dice to it, so that
    /// renaming or reordering changes no figure.
    pub key: u64,
    pub cost: Gold,
    pub earns: Gold,
    pub upgrades_from: Option<TowerKind>,
    /// Whether the level lets it be bought.
    pub is_in_pool: bool,
    pub has_chance: bool,

    pub targeting: Targeting,
    pub hits: Hits,
    pub range: Distance,
    pub min_range: Distance,
    pub interval: Interval,
    pub(super) interval_spread: f64,
    pub(super) wind_up: Ticks,

    pub projectile_step: Distance,
    pub(super) homing: bool,
    pub(super) miss_chance: f64,
    pub aura: bool,
    pub splash: Distance,
    pub(super) splash_factor: f64,
    pub(super) chain: u32,
    pub(super) chain_range: Distance,
    pub(super) chain_factor: f64,
    pub(super) pierce: u32,
    pub(super) pierce_width: Distance,

    pub damage: Hp,
    /// 0 is untyped.
    pub(super) damage_type: usize,
    pub(super) damage_spread: f64,
    pub(super) crit_chance: f64,
    pub(super) crit_factor: f64,
    pub ramp: f64,
    pub(super) ramp_limit: f64,
    pub(super) effects: Vec<Effect>,
    /// The HP that one shot burns before the next.
    pub(super) burn_per_shot: f64,

    pub boost: f64,
    pub boost_flat: Hp,

    /// In tiles.
    pub footprint: f64,
    pub durability: Hp,
    pub troop: Option<TroopKind>,
}

/// The damage types that towers deal, sorted, with `None` first.
pub(super) type DamageTypes<'a> = [Option<&'a DamageType>];

/// A hash of a row without its names, its look and the fields in `ignored`.
fn key_of(row: &impl serde::Serialize, ignored: &[&str]) -> u64 {
    let mut row = serde_json::json!(row);
    if let Some(fields) = row.as_object_mut() {
        fields.retain(|name, _| !["id", "name", "look"].iter().chain(ignored).any(|other| other == name));
    }
    row.to_string().bytes().fold(0, |key, byte| crate::seed::branch(key, byte.into()))
}

impl EnemyStats {
    /// Whether its point is what it does for other enemies.
    pub fn is_support(&self) -> bool {
        self.heal > Hp::ZERO
    }

    pub(super) fn compile(enemy: &Enemy, types: &DamageTypes, kind_of: impl Fn(&EnemyId) -> EnemyKind) -> Self {
        let step = Distance::from_tiles(enemy.speed / 60.0);
        let multiplier = |name: &Option<_>| name.and_then(|name| enemy.multipliers.get(name)).copied().unwrap_or(1.0);
        let splits = enemy.splits.iter().filter(|split| split.count > 0);
        Self {
            id: enemy.id.clone(),
            key: key_of(enemy, &["splits"]),
            hp: Hp::from_points(enemy.hp),
            shield: Hp::from_points(enemy.shield),
            bulk: 0.0,
            step,
            pace: 1.0 / step.0 as f64,
            reward: Gold::from_coins(enemy.reward),
            spacing: Ticks::from_seconds(enemy.spacing),
            lives: enemy.lives,
            armour: Hp::from_points(enemy.armour),
            resist: enemy.resist,
            dodge: enemy.dodge,
            multipliers: if enemy.multipliers.is_empty() { Vec::new() } else { types.iter().map(multiplier).collect() },
            slow_immune: enemy.slow_immune,
            stun_immune: enemy.stun_immune,
            knockback_immune: enemy.knockback_immune,
            flying: enemy.flying,
            taunt: enemy.taunt,
            regen: Hp::from_points(enemy.regen / 60.0),
            heal: Hp::from_points(enemy.heal),
            heal_range: Distance::from_tiles(enemy.heal_range),
            heal_interval: Interval::as_typed(enemy.heal_interval),
            heal_immune: enemy.heal_immune,
            splits: splits.map(|split| (kind_of(&split.enemy), split.count)).collect(),
            swarm: enemy.swarm,
            brings_swarm: enemy.swarm.is_some(),
            brings_dodging: enemy.dodge > 0.0,
            brings_siege: enemy.is_armed() && enemy.attack_targets.takes_towers(),
            can_be_held: !enemy.flying && !enemy.unblockable,
            attack: enemy.is_armed().then(|| Attack {
                prey: enemy.attack_targets,
                damage: Hp::from_points(enemy.attack_damage),
                interval: Interval::as_typed(enemy.attack_interval),
                range: Distance::from_tiles(enemy.attack_range),
                pause: Ticks::from_seconds(enemy.attack_pause),
                disable: Ticks::from_seconds(enemy.disable_time),
            }),
        }
    }
}

impl TroopStats {
    pub(super) fn compile(troop: &Troop, weapon: TowerKind) -> Self {
        Self {
            count: troop.count,
            holds: troop.holds,
            hp: Hp::from_points(troop.hp),
            armour: Hp::from_points(troop.armour),
            regen: Hp::from_points(troop.regen / 60.0),
            step: Distance::from_tiles(troop.speed / 60.0),
            reach: Distance::from_tiles(troop.reach),
            respawn: Ticks::from_seconds(troop.respawn),
            weapon,
        }
    }
}

impl TowerStats {
    pub(super) fn compile(
        tower: &Tower,
        types: &DamageTypes,
        upgrades_from: Option<TowerKind>,
        is_in_pool: bool,
        troop: Option<TroopKind>,
    ) -> Self {
        let least_step = Distance((tower.projectile_speed > 0.0).into());
        let interval = Interval::as_typed(tower.interval);
        Self {
            id: tower.id.clone(),
            key: key_of(tower, &["cost", "upgrades_from"]),
            cost: Gold::from_coins(tower.cost),
            earns: Gold::from_coins(tower.earns),
            upgrades_from,
            is_in_pool,
            has_chance: tower.has_chance(),
            targeting: tower.targeting,
            hits: tower.hits,
            range: Distance::from_tiles(tower.range),
            min_range: Distance::from_tiles(tower.min_range),
            interval,
            interval_spread: tower.interval_spread,
            wind_up: Ticks::from_seconds(tower.wind_up),
            projectile_step: Distance::from_tiles(tower.projectile_speed / 60.0).max(least_step),
            homing: tower.homing,
            miss_chance: tower.miss_chance,
            aura: tower.aura,
            splash: Distance::from_tiles(tower.splash),
            splash_factor: tower.splash_factor,
            chain: tower.chain,
            chain_range: Distance::from_tiles(tower.chain_range),
            chain_factor: tower.chain_factor,
            pierce: tower.pierce,
            pierce_width: Distance::from_tiles(tower.pierce_width),
            damage: Hp::from_points(tower.damage),
            damage_type: types.partition_point(|name| *name < tower.damage_type.as_ref()),
            damage_spread: tower.damage_spread,
            crit_chance: tower.crit_chance,
            crit_factor: tower.crit_factor,
            ramp: tower.ramp,
            ramp_limit: tower.ramp_limit,
            burn_per_shot: tower.dot * tower.dot_time.min(tower.interval),
            effects: Effect::all_of(tower),
            boost: tower.boost,
            boost_flat: Hp::from_points(tower.boost_flat),
            footprint: tower.footprint,
            durability: Hp::from_points(tower.durability),
            troop,
        }
    }

    #[inline]
    pub fn hits_several(&self) -> bool {
        self.aura || self.splash > Distance::ZERO || self.chain > 0 || self.pierce > 0
    }

    /// Whether it has a reason to shoot.
    pub fn fires(&self) -> bool {
        self.damage > Hp::ZERO || !self.effects.is_empty()
    }

    pub fn boosts(&self) -> bool {
        self.boost > 0.0 || self.boost_flat > Hp::ZERO
    }
}
