//! The project's rules and tables as a game gets them.

use schemars::JsonSchema;
use serde::Serialize;

use super::abilities::{Ability, Status, Zone};
use super::rows::{Context, exported};
use crate::model::{
    self, Custom, DamageType, EnemyId, Hits, LengthUnit, Prey, Project, SpellId, Split, Tag, Targeting,
};
use crate::model::{TimeUnit, TowerId};

#[derive(Serialize, JsonSchema)]
pub struct Tables {
    units: Units,
    /// The least share of a hit that gets through flat armour.
    min_damage: f64,
    /// If true, what gets through flat armour is rounded up to a whole point.
    whole_damage: bool,
    /// If true, every timer is rounded up to whole `frames`.
    has_frames: bool,
    frames: Frames,
    statuses: Vec<Status>,
    /// An ability's `zone` is a place in this list.
    zones: Vec<Zone>,
    enemies: Vec<Enemy>,
    /// Those of the table, and then one for each mix of their tracks' steps.
    towers: Vec<Tower>,
    custom: Custom,
}

/// Speeds are in `length` for each unit of `time`.
#[derive(Serialize, JsonSchema)]
struct Units {
    length: LengthUnit,
    time: TimeUnit,
    /// Pixels to a tile; 0 if the project does not say.
    tile_size: f64,
    tick_rate: f64,
}

#[derive(Serialize, JsonSchema)]
struct Multiplier {
    damage_type: DamageType,
    factor: f64,
}

#[derive(Serialize, JsonSchema)]
struct Bonus {
    tag: Tag,
    factor: f64,
}

/// A further tower that a mix of tracks is one step on from, and the cost of that step.
#[derive(Serialize, JsonSchema)]
struct Base {
    tower: TowerId,
    cost: f64,
}

#[derive(Serialize, JsonSchema)]
struct Track {
    id: String,
    steps: Vec<TrackStep>,
}

exported!(Frames of model::Frames, |row, context| [late: u32] [rate] {});

exported!(Swarm of model::Swarm, |row, context| [] [avoidance interaction turn_rate noise goal_weight body corridor] {});

exported!(Enemy of model::Enemy, |row, context|
    [id: EnemyId, name: String, lives: u32, flying: bool, taunt: bool, slow_immune: bool, heal_immune: bool,
     stun_immune: bool, knockback_immune: bool, unblockable: bool, attack_targets: Prey, splits: Vec<Split>,
     hidden: bool, tags: Vec<Tag>, custom: Custom]
    [hp speed reward spacing armour resist shield regen heal heal_range heal_interval dodge
     attack_damage attack_interval attack_range attack_pause disable_time regen_share body_radius sway speed_spread hp_spread
     corpse_time]
    {
        multipliers: Vec<Multiplier> = row.multipliers.iter().map(|(kind, &factor)| Multiplier { damage_type: kind.clone(), factor }).collect(),
        is_swarm: bool = row.swarm.is_some(),
        swarm: Swarm = Swarm::of(&row.swarm.unwrap_or_default(), context),
        abilities: Vec<Ability> = Ability::all(&row.abilities, context)
    }
);

exported!(Tower of model::Tower, |row, context|
    [id: TowerId, name: String, targeting: Targeting, hits: Hits, aura: bool, chain: u32, homing: bool, pierce: u32,
     detects: bool, targets: u32, keeps_target: bool, aims_early: bool, jams: bool, chain_branches: u32, collides: bool, leads: bool,
     leads_blindly: bool, splash_fades: bool, fizzles: bool, chases: bool, chain_fades_once: bool, ring: bool,
     weapon_of: Vec<TowerId>, tags: Vec<Tag>, custom: Custom]
    [damage interval range cost splash slow slow_time dot dot_time projectile_speed chain_range chain_factor boost
     boost_flat strip strip_time min_range wind_up ramp ramp_limit splash_factor pierce_width damage_spread
     interval_spread miss_chance crit_chance crit_factor stun stun_chance knockback earns footprint durability
     armour_pierce cone beam shot_radius overshoot scatter cost_growth turn_time muzzle]
    {
        upgrades_from: TowerId = row.upgrades_from.clone().unwrap_or_default(),
        other_bases: Vec<Base> = Vec::new(),
        weapons: Vec<TowerId> = Vec::new(),
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default(),
        has_soldiers: bool = row.soldiers.is_some(),
        soldiers: Troop = Troop::of(&row.troop().unwrap_or_default(), context),
        bonus: Vec<Bonus> = row.bonus.iter().map(|(tag, &factor)| Bonus { tag: tag.clone(), factor }).collect(),
        tracks: Vec<Track> = row.tracks.iter().map(|track| Track::of(track, context)).collect(),
        abilities: Vec<Ability> = Ability::all(&row.abilities, context)
    }
);

exported!(TrackStep of model::TrackStep, |row, context|
    [detects: bool]
    [cost damage fire_rate range]
    {abilities: Vec<Ability> = Ability::all(&row.abilities, context)}
);

exported!(Troop of model::Troop, |row, context|
    [count: u32, holds: u32, hits: Hits, detects: bool, tags: Vec<Tag>]
    [hp damage interval reach range armour regen respawn speed]
    {
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default(),
        abilities: Vec<Ability> = Ability::all(&row.abilities, context)
    }
);

exported!(Spell of model::Spell, |row, context|
    [id: SpellId, name: String, hits: Hits]
    [cooldown delay radius damage stun slow slow_time knockback lasts]
    {
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default(),
        has_soldiers: bool = row.soldiers.is_some(),
        soldiers: Troop = Troop::of(&row.troop().unwrap_or_default(), context)
    }
);

impl Track {
    fn of(track: &model::Track, context: &Context) -> Self {
        Self { id: track.id.clone(), steps: track.steps.iter().map(|step| TrackStep::of(step, context)).collect() }
    }
}

fn towers_of(project: &Project, context: &Context) -> Vec<Tower> {
    let armed = |tower: &model::Tower, row: usize| {
        let weapons = project.towers.iter().flat_map(|weapon| {
            weapon.weapon_of.iter().filter(|owner| **owner == project.towers[row].id).map(|_| weapon.id.clone())
        });
        Tower { weapons: weapons.collect(), ..Tower::of(tower, context) }
    };
    let mixes = project.tracked_towers().into_iter().map(|mut mix| {
        mix.bases.pop();
        let other_bases = mix.bases.into_iter().map(|(tower, cost)| Base { tower, cost }).collect();
        Tower { other_bases, ..armed(&mix.tower, mix.row) }
    });
    project.towers.iter().zip(0..).map(|(tower, row)| armed(tower, row)).chain(mixes).collect()
}

impl Tables {
    pub fn of(project: &Project) -> Self {
        let (units, context) = (&project.units, &Context::of(project));
        Self {
            units: Units {
                length: units.length,
                time: units.time,
                tile_size: units.tile_size.unwrap_or(0.0),
                tick_rate: units.tick_rate(),
            },
            min_damage: project.min_damage,
            whole_damage: project.whole_damage,
            has_frames: project.frames.is_some(),
            frames: Frames::of(&project.frames.unwrap_or_default(), context),
            statuses: project.statuses.iter().map(|row| Status::of(row, context)).collect(),
            zones: context.zones.iter().map(|zone| Zone::of(zone, context)).collect(),
            enemies: project.enemies.iter().map(|row| Enemy::of(row, context)).collect(),
            towers: towers_of(project, context),
            custom: project.custom.clone(),
        }
    }
}
