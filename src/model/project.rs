//! The whole document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::is_default;
use super::{Enemy, EnemyId, Level, Tower, TowerId};

pub const FORMAT: &str = "wavewright-project";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Project {
    #[schemars(extend("const" = FORMAT))]
    format: String,
    #[schemars(range(min = 1, max = VERSION))]
    version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub units: super::Units,
    pub enemies: Vec<Enemy>,
    pub towers: Vec<Tower>,
    pub levels: Vec<Level>,
    /// One with the name of a built-in set takes its place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tile_sets: Vec<crate::wfc::TileSet>,
}

impl Default for Project {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new(), Vec::new())
    }
}

impl Project {
    pub fn new(enemies: Vec<Enemy>, towers: Vec<Tower>, levels: Vec<Level>) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            name: String::new(),
            units: Default::default(),
            enemies,
            towers,
            levels,
            tile_sets: Vec::new(),
        }
    }

    pub fn enemy_index(&self, id: &EnemyId) -> Option<usize> {
        self.enemies.iter().position(|enemy| enemy.id == *id)
    }

    pub fn tower_index(&self, id: &TowerId) -> Option<usize> {
        self.towers.iter().position(|tower| tower.id == *id)
    }

    /// A digest of the tables and of all in the level that bears on a candidate's figures.
    pub fn basis(&self, level: &Level) -> u32 {
        let tables = serde_json::json!([self.enemies, self.towers]);
        let curve: Vec<_> = level.waves.iter().map(|wave| [wave.target, wave.delay, wave.bonus]).collect();
        let economy: Vec<_> = Level::FIELDS.iter().map(|field| (field.get)(level)).collect();
        let ground = (&level.map.paths, &level.map.slots, level.max_towers);
        let all = serde_json::json!([tables, curve, economy, ground, level.metric, level.enemy_pool, level.player]);
        // FNV-1a, because the digest is saved and must not change with a dependency.
        all.to_string().bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }
}
