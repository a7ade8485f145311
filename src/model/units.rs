//! The game's own units. The project itself always counts in tiles and seconds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unit;
use super::omit::is_default;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Units {
    /// Pixels to a tile.
    #[serde(skip_serializing_if = "is_default")]
    pub tile_size: Option<f64>,
    /// The game's ticks to a second; 60 if unset.
    #[serde(skip_serializing_if = "is_default")]
    pub tick_rate: Option<f64>,
    /// What the export counts in.
    #[serde(skip_serializing_if = "is_default")]
    pub length: LengthUnit,
    #[serde(skip_serializing_if = "is_default")]
    pub time: TimeUnit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LengthUnit {
    #[default]
    Tiles,
    Pixels,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum TimeUnit {
    #[default]
    Seconds,
    Milliseconds,
    Ticks,
}

impl Units {
    pub fn tick_rate(&self) -> f64 {
        self.tick_rate.unwrap_or(60.0)
    }

    /// A value of ours in the export's units, to nine decimals.
    pub fn exported(&self, value: f64, unit: Unit) -> f64 {
        let length = if self.length == LengthUnit::Pixels { self.tile_size.unwrap_or(1.0) } else { 1.0 };
        let time = [1.0, 1_000.0, self.tick_rate()][self.time as usize];
        let factor = match unit {
            Unit::Tiles => length,
            Unit::TilesPerSecond => length / time,
            Unit::Seconds => time,
            Unit::HpPerSecond | Unit::GoldPerSecond | Unit::RadiansPerSecond | Unit::SharePerSecond => 1.0 / time,
            Unit::Hp
            | Unit::Gold
            | Unit::Share
            | Unit::Factor
            | Unit::Bodies
            | Unit::Radians
            | Unit::Degrees
            | Unit::Count => 1.0,
        };
        if factor == 1.0 { value } else { (value * factor * 1e9).round() / 1e9 }
    }
}
