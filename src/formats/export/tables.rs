//! The enemy and tower tables as a game gets them: every field present, in the export's units.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{self, DamageType, EnemyId, Field, Hits, LengthUnit, Project, Split, Targeting, TimeUnit, TowerId};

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

/// A struct that copies these fields from the model's row of the same name, and works out the rest.
macro_rules! exported {
    ($name:ident, |$row:ident, $units:ident| [$($copied:ident: $kind:ty),*] [$($number:ident)*] {$($own:ident: $type:ty = $value:expr),*}) => {
        #[derive(Serialize, JsonSchema)]
        struct $name {
            $($copied: $kind,)*
            $($number: f64,)*
            $($own: $type,)*
        }

        impl $name {
            fn of(row: &model::$name, $units: &model::Units) -> Self {
                let $row = converted(row, model::$name::FIELDS, $units);
                Self { $($own: $value,)* $($copied: $row.$copied,)* $($number: $row.$number,)* }
            }
        }
    };
}

fn converted<Row: Clone>(row: &Row, fields: &[Field<Row>], units: &model::Units) -> Row {
    let mut copy = row.clone();
    fields.iter().for_each(|field| *(field.get_mut)(&mut copy) = units.exported((field.get)(row), field.unit));
    copy
}

#[derive(Serialize, JsonSchema)]
struct Multiplier {
    damage_type: DamageType,
    factor: f64,
}

exported!(Swarm, |row, units| [] [avoidance interaction turn_rate noise goal_weight body corridor] {});

exported!(Enemy, |row, units|
    [id: EnemyId, name: String, lives: u32, flying: bool, taunt: bool, slow_immune: bool, heal_immune: bool, splits: Vec<Split>]
    [hp speed reward spacing armour resist shield regen heal heal_range heal_interval]
    {
        multipliers: Vec<Multiplier> = row.multipliers.iter().map(|(kind, &factor)| Multiplier { damage_type: kind.clone(), factor }).collect(),
        is_swarm: bool = row.swarm.is_some(),
        swarm: Swarm = Swarm::of(&row.swarm.unwrap_or_default(), units)
    }
);

exported!(Tower, |row, units|
    [id: TowerId, name: String, targeting: Targeting, hits: Hits, aura: bool, chain: u32]
    [damage interval range cost splash slow slow_time dot dot_time projectile_speed chain_range chain_factor boost boost_flat strip strip_time]
    {
        upgrades_from: TowerId = row.upgrades_from.clone().unwrap_or_default(),
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default()
    }
);

impl Tables {
    pub fn of(project: &Project) -> Self {
        let own = &project.units;
        Self {
            units: Units {
                length: own.length,
                time: own.time,
                tile_size: own.tile_size.unwrap_or(0.0),
                tick_rate: own.tick_rate(),
            },
            enemies: project.enemies.iter().map(|enemy| Enemy::of(enemy, own)).collect(),
            towers: project.towers.iter().map(|tower| Tower::of(tower, own)).collect(),
        }
    }
}
