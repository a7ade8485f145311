//! Chance, as a hash of what is being rolled for. There is no stream, so one more shot changes no other tower's luck.

use crate::seed::branch;

/// The numbers are part of what a seed means, and never change.
#[derive(Clone, Copy)]
pub enum Roll {
    Cooldown = 1,
    Miss = 2,
    Target = 3,
    Dodge = 4,
    Damage = 5,
    Critical = 6,
    Ability = 7,
    Speed = 8,
    Health = 9,
    Sway = 10,
    Route = 11,
    ScatterAcross = 12,
    ScatterDown = 13,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dice(pub u64);

impl Dice {
    /// The dice for one part of what these are for: a wave's tower, a tower's shot, a shot's victim.
    #[inline]
    pub fn with(self, part: u64) -> Self {
        Self(branch(self.0, part))
    }

    /// From 0 up to but not including 1.
    #[inline]
    pub fn share(self, roll: u64) -> f64 {
        (self.with(roll).0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    #[inline]
    pub fn happens(self, roll: Roll, chance: f64) -> bool {
        chance > 0.0 && self.share(roll as u64) < chance
    }

    /// A factor that is uniform within `spread` either side of 1.
    #[inline]
    pub fn factor(self, roll: Roll, spread: f64) -> f64 {
        if spread > 0.0 { 1.0 + spread * (2.0 * self.share(roll as u64) - 1.0) } else { 1.0 }
    }
}
