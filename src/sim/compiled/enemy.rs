//! A row of the enemy table, in ticks and fixed point.

use super::abilities::{Abilities, AbilityKind, Bearer, Linker, TagKind};
use super::stats::{DamageTypes, SHORTHAND, key_of};
use crate::model::{Ability, Enemy, EnemyId, Hits, Prey, Reach, Swarm, Trigger};
use crate::seed::branch;
use crate::sim::{Distance, EnemyKind, Gold, Hp, Interval, Ticks};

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
