//! How a level's time runs: when its waves start, and when the player may build.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Level;

/// What a wave's `delay` is counted from, in the wave before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DelayFrom {
    /// Its end.
    #[default]
    Clear,
    LastSpawn,
    /// Its start.
    FirstSpawn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BuildTime {
    /// Only in the tick in which a wave starts.
    #[default]
    Breaks,
    AnyTime,
}

impl Level {
    /// Whether a wave can start while another is on the field.
    pub fn waves_overlap(&self) -> bool {
        self.delay_from != DelayFrom::Clear
    }

    /// Whether waves come one at a time, and the player builds only between them.
    pub fn is_turn_based(&self) -> bool {
        !self.waves_overlap() && self.building == BuildTime::Breaks
    }
}
