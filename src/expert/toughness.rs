//! Multipliers on the HP of every wave.

use std::sync::Arc;

use crate::model::limits;
use crate::sim::{Schedule, Script};

pub const LEAST_MULTIPLIER: f64 = 0.01;

pub fn in_hundredths(multiplier: f64) -> f64 {
    (multiplier * 100.0).round() / 100.0
}

/// With every wave's HP scale multiplied.
pub fn toughened(script: &Script, multiplier: f64) -> Script {
    Script(
        script.0.iter().map(|wave| Arc::new(Schedule::clone(wave).with_hp_scale(wave.hp_scale * multiplier))).collect(),
    )
}

/// The most that leaves every wave's HP scale within its bounds.
pub fn highest_multiplier(script: &Script) -> f64 {
    let highest_scale = script.0.iter().map(|wave| wave.hp_scale).fold(1.0, f64::max);
    (limits::HP_SCALE / highest_scale * 100.0 - 1e-6).floor().max(100.0) / 100.0
}
