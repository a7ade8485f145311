//! A game that counts its timers in whole frames.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::fields;
use super::omit::is_default;
use super::{Bounds, Field};

/// Every interval, wind-up and duration is rounded up to whole frames.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frames {
    pub rate: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: u32,
}

impl Default for Frames {
    fn default() -> Self {
        Self { rate: 60.0, late: 0 }
    }
}

impl Frames {
    pub const FIELDS: &[Field<Self>] = fields! {
        rate, "Frame rate", Count, Basics, Bounds(1.0, 1_000.0), "The game's frames in a second.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        late, "Late by", Count, Basics, Bounds(0.0, 10.0), "Frames by which each of its timers runs long.";
    };

    /// What a timer of so many seconds really takes. One that is whole frames to four decimals is that many.
    pub fn stretch(self, seconds: f64) -> f64 {
        let frames = ((seconds - 0.000_05) * self.rate).ceil().max(1.0) + f64::from(self.late);
        if seconds > 0.0 { frames / self.rate } else { 0.0 }
    }
}
