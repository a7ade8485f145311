//! The enemy and tower tables as a game gets them: in the export's units, and every row with the same fields.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{self, DamageType, EnemyId, Field, Hits, LengthUnit, Prey, Project, SpellId, Split, Targeting};
use crate::model::{TimeUnit, TowerId};

#[derive(Serialize, JsonSchema)]
pub struct Tables {
    units: Units,
    enemies: Vec<Enemy>,
    towers: Vec<Tower>,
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

/// A struct that copies these fields from a row of the model, and works out the rest.
macro_rules! exported {
    ($name:ident of $model:ident, |$row:ident, $units:ident| [$($copied:ident: $kind:ty),*] [$($number:ident)*] {$($derived:ident: $type:ty = $value:expr),*}) => {
        #[derive(Serialize, JsonSchema)]
        pub(super) struct $name {
            $($copied: $kind,)*
            $($number: f64,)*
            $($derived: $type,)*
        }

        impl $name {
            pub(super) fn of(row: &model::$model, $units: &model::Units) -> Self {
                let $row = converted(row, model::$model::FIELDS, $units);
                Self { $($derived: $value,)* $($copied: $row.$copied,)* $($number: $row.$number,)* }
            }
        }
    };
}

fn converted<Model: Clone>(row: &Model, fields: &[Field<Model>], units: &model::Units) -> Model {
    let mut copy = row.clone();
    fields.iter().for_each(|field| *(field.get_mut)(&mut copy) = units.exported((field.get)(row), field.unit));
    copy
}

#[derive(Serialize, JsonSchema)]
struct Multiplier {
    damage_type: DamageType,
    factor: f64,
}

exported!(Swarm of Swarm, |row, units| [] [avoidance interaction turn_rate noise goal_weight body corridor] {});

exported!(Enemy of Enemy, |row, units|
    [id: EnemyId, name: String, lives: u32, flying: bool, taunt: bool, slow_immune: bool, heal_immune: bool,
     stun_immune: bool, knockback_immune: bool, unblockable: bool, attack_targets: Prey, splits: Vec<Split>]
    [hp speed reward spacing armour resist shield regen heal heal_range heal_interval dodge
     attack_damage attack_interval attack_range attack_pause disable_time]
    {
        multipliers: Vec<Multiplier> = row.multipliers.iter().map(|(kind, &factor)| Multiplier { damage_type: kind.clone(), factor }).collect(),
        is_swarm: bool = row.swarm.is_some(),
        swarm: Swarm = Swarm::of(&row.swarm.unwrap_or_default(), units)
    }
);

exported!(Tower of Tower, |row, units|
    [id: TowerId, name: String, targeting: Targeting, hits: Hits, aura: bool, chain: u32, homing: bool, pierce: u32]
    [damage interval range cost splash slow slow_time dot dot_time projectile_speed chain_range chain_factor boost
     boost_flat strip strip_time min_range wind_up ramp ramp_limit splash_factor pierce_width damage_spread
     interval_spread miss_chance crit_chance crit_factor stun stun_chance knockback earns footprint durability]
    {
        upgrades_from: TowerId = row.upgrades_from.clone().unwrap_or_default(),
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default(),
        has_soldiers: bool = row.soldiers.is_some(),
        soldiers: Troop = Troop::of(&row.troop().unwrap_or_default(), units)
    }
);

exported!(Troop of Troop, |row, units|
    [count: u32, holds: u32, hits: Hits]
    [hp damage interval reach range armour regen respawn speed]
    {damage_type: DamageType = row.damage_type.clone().unwrap_or_default()}
);

exported!(Spell of Spell, |row, units|
    [id: SpellId, name: String, hits: Hits]
    [cooldown delay radius damage stun slow slow_time knockback lasts]
    {
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default(),
        has_soldiers: bool = row.soldiers.is_some(),
        soldiers: Troop = Troop::of(&row.troop().unwrap_or_default(), units)
    }
);

impl Tables {
    pub fn of(project: &Project) -> Self {
        let units = &project.units;
        Self {
            units: Units {
                length: units.length,
                time: units.time,
                tile_size: units.tile_size.unwrap_or(0.0),
                tick_rate: units.tick_rate(),
            },
            enemies: project.enemies.iter().map(|row| Enemy::of(row, units)).collect(),
            towers: project.towers.iter().map(|row| Tower::of(row, units)).collect(),
        }
    }
}
