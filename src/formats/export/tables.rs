//! The enemy and tower tables as a game gets them: in the export's units, and every row with the same fields.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{self, DamageType, EnemyId, Field, Hits, LengthUnit, Prey, Project, SpellId, Split, Targeting};
use crate::model::{TimeUnit, TowerId};

#[derive(Serialize, JsonSchema)]
pub struct Tables {
    units: Units,
    enemies: Vec<Row<Enemy, EnemyOptions, EnemyCombat>>,
    towers: Vec<Row<Tower, TowerOptions, TowerCombat>>,
}

/// Each of the two families of fields is there only if some row of the table sets any of it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{Always}", description = "")]
struct Row<Always, Options, Combat> {
    #[serde(flatten)]
    always: Always,
    #[serde(flatten)]
    options: Option<Options>,
    #[serde(flatten)]
    combat: Option<Combat>,
}

/// Gives one family of a row's fields, if any row has other values there than `plain`, or it `is_needed` anyway.
fn family<Model, Fields: PartialEq>(
    table: &[Model],
    plain: &Model,
    units: &model::Units,
    is_needed: bool,
    of: fn(&Model, &model::Units) -> Fields,
) -> impl Fn(&Model) -> Option<Fields> {
    let is_used = is_needed || table.iter().any(|row| of(row, units) != of(plain, units));
    move |row| is_used.then(|| of(row, units))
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
        pub(super) struct $name {
            $($copied: $kind,)*
            $($number: f64,)*
            $($own: $type,)*
        }

        impl $name {
            pub(super) fn of(row: &model::$model, $units: &model::Units) -> Self {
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

exported!(EnemyCombat of Enemy, |row, units|
    [unblockable: bool, attack_targets: Prey] [attack_damage attack_interval attack_range attack_pause disable_time] {}
);

exported!(TowerCombat of Tower, |row, units| [] [footprint durability] {
    has_soldiers: bool = row.soldiers.is_some(),
    soldiers: Troop = Troop::of(&row.troop().unwrap_or_default(), units)
});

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
        let (own, enemies, towers) = (&project.units, &project.enemies, &project.towers);
        let (enemy, tower) = (model::Enemy::new(""), model::Tower::new(""));
        let needs_footprints = project.levels.iter().any(|level| level.map.free_placement);
        let enemy_options = family(enemies, &enemy, own, false, EnemyOptions::of);
        let enemy_combat = family(enemies, &enemy, own, false, EnemyCombat::of);
        let tower_options = family(towers, &tower, own, false, TowerOptions::of);
        let tower_combat = family(towers, &tower, own, needs_footprints, TowerCombat::of);
        Self {
            units: Units {
                length: own.length,
                time: own.time,
                tile_size: own.tile_size.unwrap_or(0.0),
                tick_rate: own.tick_rate(),
            },
            enemies: (enemies.iter())
                .map(|row| Row { always: Enemy::of(row, own), options: enemy_options(row), combat: enemy_combat(row) })
                .collect(),
            towers: (towers.iter())
                .map(|row| Row { always: Tower::of(row, own), options: tower_options(row), combat: tower_combat(row) })
                .collect(),
        }
    }
}
