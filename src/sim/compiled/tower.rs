//! A row of the tower table, in ticks and fixed point.

use super::abilities::{Abilities, Bearer, Linker, TagKind};
use super::stats::{DamageTypes, SHORTHAND, TowerKind, TroopKind, key_of};
use crate::model::{Enemy, Hits, Project, Tag, Targeting, Tower, TowerId, Trigger};
use crate::seed::branch;
use crate::sim::{Distance, Gold, Hp, Interval, Ticks};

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
    pub jams: bool,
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
            jams: tower.jams && !tower.aura,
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
            collides: tower.shots_collide(),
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
