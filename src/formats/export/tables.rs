//! The enemy and tower tables as a game gets them: in the export's units, and every row with the same fields.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{self, DamageType, EnemyId, Field, Hits, LengthUnit, Project, Split, Targeting, TimeUnit, TowerId};

#[derive(Serialize, JsonSchema)]
pub struct Tables {
    units: Units,
    enemies: Vec<Row<Enemy, EnemyOptions>>,
    towers: Vec<Row<Tower, TowerOptions>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{Always}")]
struct Row<Always, Options> {
    #[serde(flatten)]
    always: Always,
    /// Only if some row of the table sets any of these.
    #[serde(flatten)]
    options: Option<Options>,
}

fn rows<Model, Always, Options: PartialEq>(
    table: &[Model],
    plain: &Model,
    always: impl Fn(&Model) -> Always,
    options: impl Fn(&Model) -> Options,
) -> Vec<Row<Always, Options>> {
    let plain = options(plain);
    let are_used = table.iter().any(|row| options(row) != plain);
    table.iter().map(|row| Row { always: always(row), options: are_used.then(|| options(row)) }).collect()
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
    ($name:ident of $model:ident, |$row:ident, $units:ident| [$($copied:ident: $kind:ty),*] [$($number:ident)*] {$($own:ident: $type:ty = $value:expr),*}) => {
        #[derive(PartialEq, Serialize, JsonSchema)]
        struct $name {
            $($copied: $kind,)*
            $($number: f64,)*
            $($own: $type,)*
        }

        impl $name {
            fn of(row: &model::$model, $units: &model::Units) -> Self {
                let $row = converted(row, model::$model::FIELDS, $units);
                Self { $($own: $value,)* $($copied: $row.$copied,)* $($number: $row.$number,)* }
            }
        }
    };
}

fn converted<Model: Clone>(row: &Model, fields: &[Field<Model>], units: &model::Units) -> Model {
    let mut copy = row.clone();
    fields.iter().for_each(|field| *(field.get_mut)(&mut copy) = units.exported((field.get)(row), field.unit));
    copy
}

#[derive(PartialEq, Serialize, JsonSchema)]
struct Multiplier {
    damage_type: DamageType,
    factor: f64,
}

exported!(Swarm of Swarm, |row, units| [] [avoidance interaction turn_rate noise goal_weight body corridor] {});

exported!(Enemy of Enemy, |row, units|
    [id: EnemyId, name: String, lives: u32, flying: bool, taunt: bool, slow_immune: bool, heal_immune: bool, splits: Vec<Split>]
    [hp speed reward spacing armour resist shield regen heal heal_range heal_interval]
    {
        multipliers: Vec<Multiplier> = row.multipliers.iter().map(|(kind, &factor)| Multiplier { damage_type: kind.clone(), factor }).collect(),
        is_swarm: bool = row.swarm.is_some(),
        swarm: Swarm = Swarm::of(&row.swarm.unwrap_or_default(), units)
    }
);

exported!(EnemyOptions of Enemy, |row, units| [stun_immune: bool, knockback_immune: bool] [dodge] {});

exported!(Tower of Tower, |row, units|
    [id: TowerId, name: String, targeting: Targeting, hits: Hits, aura: bool, chain: u32]
    [damage interval range cost splash slow slow_time dot dot_time projectile_speed chain_range chain_factor boost boost_flat strip strip_time]
    {
        upgrades_from: TowerId = row.upgrades_from.clone().unwrap_or_default(),
        damage_type: DamageType = row.damage_type.clone().unwrap_or_default()
    }
);

exported!(TowerOptions of Tower, |row, units|
    [homing: bool, pierce: u32]
    [min_range wind_up ramp ramp_limit splash_factor pierce_width damage_spread interval_spread miss_chance crit_chance
     crit_factor stun stun_chance knockback earns]
    {}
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
            enemies: rows(
                &project.enemies,
                &model::Enemy::new(""),
                |row| Enemy::of(row, own),
                |row| EnemyOptions::of(row, own),
            ),
            towers: rows(
                &project.towers,
                &model::Tower::new(""),
                |row| Tower::of(row, own),
                |row| TowerOptions::of(row, own),
            ),
        }
    }
}
