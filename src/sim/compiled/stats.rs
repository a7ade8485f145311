//! Enemies, towers, troops and spells, in ticks and fixed point.

use super::abilities::{Abilities, AbilityKind, Bearer, Linker, TagKind};
use crate::model::{
    Ability, DamageType, Enemy, EnemyId, Hits, Prey, Project, Reach, Swarm, Tag, Targeting, Tower, TowerId,
};
use crate::model::{Trigger, Troop};
use crate::seed::branch;
use crate::sim::{Distance, EnemyKind, Gold, Hp, Interval, Point, Ticks};

/// A row of the tower table or, past its end, a mix of tracks and then the weapon of a troop or a spell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TowerKind(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placed {
    pub kind: TowerKind,
    pub at: Point,
}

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
    /// The HP and shield, in points, of it and all that comes of it.
    pub bulk: f64,
    /// What a living one has of that, beyond its own HP and shield.
    pub(in crate::sim) bulk_to_come: f64,
    pub step: Distance,
    /// One over the longest step that it can be rolled.
    pub(in crate::sim) pace: f64,
    pub(in crate::sim) speed_spread: f64,
    pub(in crate::sim) hp_spread: f64,
    pub radius: Distance,
    pub(in crate::sim) corpse_time: Ticks,
    /// In tiles.
    pub(in crate::sim) sway: f64,
    /// More than it ever is from the middle of its road, or else 0.
    pub(in crate::sim) astray: Distance,
    pub reward: Gold,
    pub spacing: Ticks,
    pub lives: u32,
    pub(in crate::sim) armour: Hp,
    pub(in crate::sim) resist: f64,
    pub(in crate::sim) dodge: f64,
    /// By index of damage type; empty if all are 1.
    pub(in crate::sim) multipliers: Vec<f64>,
    pub(in crate::sim) slow_immune: bool,
    pub(in crate::sim) stun_immune: bool,
    pub(in crate::sim) knockback_immune: bool,
    pub flying: bool,
    pub taunt: bool,
    pub hidden: bool,
    pub regen: Hp,
    pub(in crate::sim) regen_share: f64,
    pub heal_immune: bool,
    pub(in crate::sim) tags: Vec<TagKind>,
    pub abilities: Abilities,
    /// What comes of it at one step. Where that can be any number, the count is a guess.
    pub(super) children: Vec<(EnemyKind, f64)>,
    pub swarm: Option<Swarm>,
    /// It is a swarm, or leads to one however many steps later.
    pub(in crate::sim) brings_swarm: bool,
    /// The same for leaving anything to chance.
    pub brings_chance: bool,
    /// The same for summoning or changing form again and again.
    pub brings_any_number: bool,
    /// Whether its point is what it does for other enemies.
    pub is_support: bool,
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
    pub cost_growth: f64,
    pub upgrades_from: Option<TowerKind>,
    /// For a mix of tracks: all that it is one step on from, its steps by track, and the row that has the tracks.
    pub(super) track_bases: Vec<TowerKind>,
    pub(super) track_steps: Vec<usize>,
    pub tracks_of: Option<TowerKind>,
    /// Those beside its own.
    pub weapons: Vec<TowerKind>,
    /// Whether the level lets it be bought.
    pub is_in_pool: bool,
    pub has_chance: bool,

    pub targeting: Targeting,
    pub(in crate::sim) keeps_target: bool,
    pub(in crate::sim) aims_early: bool,
    pub(in crate::sim) targets: u32,
    pub hits: Hits,
    pub detects: bool,
    pub range: Distance,
    pub min_range: Distance,
    pub interval: Interval,
    pub(in crate::sim) interval_spread: f64,
    pub(in crate::sim) wind_up: Ticks,
    pub(in crate::sim) turn_time: Ticks,

    pub projectile_step: Distance,
    pub(in crate::sim) homing: bool,
    pub collides: bool,
    pub(in crate::sim) ring: bool,
    pub(in crate::sim) leads: bool,
    pub(in crate::sim) leads_blindly: bool,
    pub(in crate::sim) scatter: Distance,
    pub(in crate::sim) shot_radius: Distance,
    pub(in crate::sim) overshoot: Distance,
    pub(in crate::sim) muzzle: Distance,
    /// Half its angle, in radians.
    pub cone: f64,
    pub beam: Distance,
    /// Whether a shot can hit more than its target.
    pub(in crate::sim) hits_several: bool,
    pub(in crate::sim) miss_chance: f64,
    pub aura: bool,
    pub splash: Distance,
    pub(in crate::sim) splash_factor: f64,
    pub(in crate::sim) splash_fades: bool,
    pub(in crate::sim) fizzles: bool,
    pub(in crate::sim) chases: bool,
    pub(in crate::sim) chain_fades_once: bool,
    pub(in crate::sim) chain: u32,
    pub(in crate::sim) chain_branches: u32,
    pub(in crate::sim) chain_range: Distance,
    pub(in crate::sim) chain_factor: f64,
    pub(in crate::sim) pierce: u32,
    pub(in crate::sim) pierce_width: Distance,

    pub damage: Hp,
    /// 0 is untyped.
    pub(in crate::sim) damage_type: usize,
    pub(in crate::sim) damage_spread: f64,
    pub(in crate::sim) crit_chance: f64,
    pub(in crate::sim) crit_factor: f64,
    pub ramp: f64,
    pub(in crate::sim) ramp_limit: f64,
    /// By enemy kind; empty if all are 1.
    pub(in crate::sim) bonus: Vec<f64>,
    pub(in crate::sim) penetration: Penetration,
    pub(in crate::sim) tags: Vec<TagKind>,
    pub abilities: Abilities,

    /// In tiles.
    pub footprint: f64,
    pub durability: Hp,
    pub troop: Option<TroopKind>,
}

/// How a hit fares against flat armour.
#[derive(Clone, Copy, Debug)]
pub struct Penetration {
    /// The share of the armour that is ignored.
    pub ignored: f64,
    /// The share of the hit that always gets through.
    pub least: f64,
    /// What gets through is rounded up to a whole point.
    pub is_whole: bool,
}

impl Penetration {
    pub(super) fn of(project: &Project) -> Self {
        Self { ignored: 0.0, least: project.min_damage, is_whole: project.whole_damage }
    }
}

/// The damage types that towers deal, sorted, with `None` first.
pub(super) type DamageTypes<'a> = [Option<&'a DamageType>];

/// A hash of a row without its names, its look and the fields in `ignored`.
pub(super) fn key_of(row: &impl serde::Serialize, ignored: &[&str]) -> u64 {
    let mut row = serde_json::json!(row);
    if let Some(fields) = row.as_object_mut() {
        fields.retain(|name, _| {
            !["id", "name", "look", "custom", "abilities"].iter().chain(ignored).any(|other| other == name)
        });
        if let Some(troop) = fields.get_mut("soldiers").and_then(|troop| troop.as_object_mut()) {
            troop.shift_remove("abilities");
        }
    }
    row.to_string().bytes().fold(0, |key, byte| branch(key, byte.into()))
}

/// The flat fields that stand for abilities, and so count by those.
const SHORTHAND: &[&str] = &[
    "heal",
    "heal_range",
    "heal_interval",
    "splits",
    "slow",
    "slow_time",
    "dot",
    "dot_time",
    "strip",
    "strip_time",
    "stun",
    "stun_chance",
    "knockback",
    "boost",
    "boost_flat",
    "earns",
];

impl EnemyStats {
    /// What it has by way of other enemies is left for `families`.
    pub(super) fn compile(enemy: &Enemy, types: &DamageTypes, linker: &mut Linker) -> Self {
        let step = Distance::from_tiles(enemy.speed / 60.0);
        let multiplier = |name: &Option<_>| name.and_then(|name| enemy.multipliers.get(name)).copied().unwrap_or(1.0);
        let abilities =
            linker.link(enemy.long_forms(), &enemy.abilities, Bearer { radius: 0.0, hits: Hits::Both, weapon: None });
        let astray = enemy.swarm.map_or(enemy.sway, |swarm| swarm.corridor / 2.0);
        let of_enemies = |kind: AbilityKind| linker.abilities[kind.0 as usize].to == Reach::Enemies;
        let hurts_towers =
            |ability: &Ability| ability.to != Reach::Itself && ability.damage.or(ability.damage_share).is_some();
        Self {
            id: enemy.id.clone(),
            key: abilities.key.into_iter().fold(key_of(enemy, SHORTHAND), branch),
            hp: Hp::from_points(enemy.hp),
            shield: Hp::from_points(enemy.shield),
            bulk: 0.0,
            bulk_to_come: 0.0,
            step,
            pace: 1.0 / step.scaled(1.0 + enemy.speed_spread).0 as f64,
            speed_spread: enemy.speed_spread,
            hp_spread: enemy.hp_spread,
            radius: Distance::from_tiles(enemy.body_radius),
            corpse_time: Ticks::from_seconds(enemy.corpse_time),
            sway: enemy.sway,
            astray: Distance::from_tiles(if astray > 0.0 { astray + 0.01 } else { 0.0 }),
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
            hidden: enemy.hidden,
            regen: Hp::from_points(enemy.regen / 60.0),
            regen_share: enemy.regen_share / 60.0,
            heal_immune: enemy.heal_immune,
            children: Vec::new(),
            swarm: enemy.swarm,
            brings_swarm: enemy.swarm.is_some(),
            brings_chance: abilities.has_chance
                || enemy.dodge + enemy.speed_spread + enemy.hp_spread + enemy.sway > 0.0,
            brings_any_number: false,
            is_support: abilities.on(Trigger::Every).any(of_enemies),
            brings_siege: (enemy.is_armed() && enemy.attack_targets.takes_towers())
                || enemy.abilities.iter().flat_map(Ability::with_inner).any(hurts_towers),
            can_be_held: !enemy.flying && !enemy.unblockable,
            attack: enemy.is_armed().then(|| Attack {
                prey: enemy.attack_targets,
                damage: Hp::from_points(enemy.attack_damage),
                interval: Interval::as_typed(linker.timed(enemy.attack_interval)),
                range: Distance::from_tiles(enemy.attack_range),
                pause: Ticks::from_seconds(linker.timed(enemy.attack_pause)),
                disable: Ticks::from_seconds(linker.timed(enemy.disable_time)),
            }),
            tags: enemy.tags.iter().map(|tag| linker.tag(tag)).collect(),
            abilities,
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
    /// What it has to do with other towers is left for the level to fill in.
    pub(super) fn compile(
        tower: &Tower,
        kind: TowerKind,
        project: &Project,
        types: &DamageTypes,
        linker: &mut Linker,
    ) -> Self {
        let least_step = Distance((tower.projectile_speed > 0.0).into());
        let interval = Interval::as_typed(linker.timed(tower.interval));
        let abilities = linker.link(
            tower.long_forms(),
            &tower.abilities,
            Bearer { radius: tower.range, hits: tower.hits, weapon: Some(kind) },
        );
        let bonus_against = |enemy: &Enemy| {
            let applies = |tag: &Tag| enemy.tags.iter().any(|other| other.word() == tag.word());
            tower.bonus.iter().filter(|(tag, _)| applies(tag)).map(|(_, factor)| factor).product()
        };
        let unkeyed = [SHORTHAND, &["cost", "upgrades_from", "weapon_of", "tracks"]].concat();
        Self {
            id: tower.id.clone(),
            key: abilities.key.into_iter().fold(key_of(tower, &unkeyed), branch),
            cost: Gold::from_coins(tower.cost),
            earns: abilities.earns,
            cost_growth: tower.cost_growth,
            upgrades_from: None,
            track_bases: Vec::new(),
            track_steps: Vec::new(),
            tracks_of: None,
            weapons: Vec::new(),
            is_in_pool: false,
            has_chance: tower.has_chance(),
            keeps_target: tower.targeting == Targeting::Locked || tower.keeps_target || tower.aims_early,
            aims_early: tower.aims_early,
            targets: if tower.aura { 1 } else { tower.targets },
            detects: tower.detects,
            targeting: tower.targeting,
            hits: tower.hits,
            range: Distance::from_tiles(tower.range),
            min_range: Distance::from_tiles(tower.min_range),
            interval,
            interval_spread: tower.interval_spread,
            wind_up: Ticks::from_seconds(linker.timed(tower.wind_up)),
            turn_time: Ticks::from_seconds(tower.turn_time),
            projectile_step: Distance::from_tiles(tower.projectile_speed / 60.0).max(least_step),
            homing: tower.homing,
            collides: tower.collides || tower.ring,
            ring: tower.ring && tower.projectile_speed > 0.0 && !tower.aura,
            leads: tower.leads,
            leads_blindly: tower.leads_blindly,
            scatter: Distance::from_tiles(tower.scatter),
            shot_radius: Distance::from_tiles(tower.shot_radius),
            overshoot: Distance::from_tiles(tower.overshoot),
            muzzle: Distance::from_tiles(tower.muzzle),
            cone: tower.cone.to_radians() / 2.0,
            beam: Distance::from_tiles(tower.beam),
            hits_several: tower.aura
                || tower.splash + tower.cone + tower.beam > 0.0
                || tower.chain > 0
                || tower.pierce > 0,
            miss_chance: tower.miss_chance,
            aura: tower.aura,
            splash: Distance::from_tiles(tower.splash),
            splash_factor: tower.splash_factor,
            splash_fades: tower.splash_fades && tower.splash > 0.0,
            fizzles: tower.fizzles,
            chases: tower.chases,
            chain_fades_once: tower.chain_fades_once,
            chain: tower.chain,
            chain_branches: tower.chain_branches,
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
            bonus: if tower.bonus.is_empty() {
                Vec::new()
            } else {
                project.enemies.iter().map(bonus_against).collect()
            },
            penetration: Penetration { ignored: tower.armour_pierce, ..Penetration::of(project) },
            tags: tower.tags.iter().map(|tag| linker.tag(tag)).collect(),
            abilities,
            footprint: tower.footprint,
            durability: Hp::from_points(tower.durability),
            troop: None,
        }
    }

    /// Whether it has a reason to shoot.
    pub fn fires(&self) -> bool {
        self.damage > Hp::ZERO || self.abilities.has(Trigger::Hit) || self.abilities.has(Trigger::Shot)
    }
}
