//! A smooth random landscape. Tiles lean towards their own level of it, which turns static into coasts and woods.

use crate::seed::mix;

/// How far from its level a tile is still about half as likely.
const REACH: f64 = 0.07;

pub struct Landscape {
    pub seed: u64,
    /// In cells.
    pub patch: f64,
}

impl Landscape {
    /// About 0 to 1.
    pub fn height(&self, x: u32, y: u32) -> f64 {
        let octave = |number: u64, scale: f64| {
            let [u, v] = [x, y].map(|along| f64::from(along) * scale / self.patch + 0.37 * number as f64);
            let corner = |right: u64, down: u64| {
                let key = mix(self.seed ^ number << 60 ^ (u as u64 + right) << 30 ^ (v as u64 + down));
                (key >> 11) as f64 / (1_u64 << 53) as f64
            };
            let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
            blend(blend(corner(0, 0), corner(1, 0), u.fract()), blend(corner(0, 1), corner(1, 1), u.fract()), v.fract())
        };
        (0.5 + 1.15 * (octave(1, 1.0) - 0.5) + 0.35 * (octave(2, 2.3) - 0.5)).clamp(0.0, 1.0)
    }
}

/// What a tile's weight is multiplied by.
pub fn affinity(level: f64, height: f64) -> f64 {
    let squared = (level - height) * (level - height) / (REACH * REACH);
    1.0 / (1.0 + squared * squared * squared)
}
