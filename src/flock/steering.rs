//! From what an agent senses to where it heads.

use std::ops::{Add, Mul, Sub};

use super::Sensed;
use crate::seed::mix;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
}

impl Vector {
    pub fn at_angle(radians: f32) -> Self {
        let (y, x) = libm::sincosf(radians);
        Self { x, y }
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// `None` if it is too short to have a direction.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-6).then(|| self * (1.0 / length))
    }

    /// By the angle of a unit vector.
    #[inline]
    pub fn turned(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32> for Vector {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Agent {
    pub at: Vector,
    /// A unit vector.
    pub heading: Vector,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
    /// In body lengths. A neighbour this near is avoided, and nothing else counts.
    pub avoidance: f64,
    /// In body lengths. Neighbours this near are approached and aligned with.
    pub interaction: f64,
    /// The fastest turn, in radians a second.
    pub turn_rate: f64,
    /// The standard deviation of each step's error in heading, in radians.
    pub noise: f64,
    /// How much an informed agent's goal counts, against 1 for its neighbours.
    pub goal_weight: f64,
}

impl Default for Steering {
    fn default() -> Self {
        Self { avoidance: 1.0, interaction: 2.0, turn_rate: 2.0, noise: 0.01, goal_weight: 0.5 }
    }
}

/// [`Steering`] for steps of one length.
#[derive(Clone, Copy, Debug)]
pub struct Turner {
    sharpest: Vector,
    noise: f32,
    goal_weight: f32,
}

impl Turner {
    pub fn new(steering: &Steering, step_seconds: f64) -> Self {
        let sharpest = Vector::at_angle((steering.turn_rate * step_seconds).min(std::f64::consts::PI) as f32);
        Self { sharpest, noise: steering.noise as f32, goal_weight: steering.goal_weight as f32 }
    }

    /// The paper's three rules, and then the goal of an informed agent.
    #[inline]
    pub fn wish(&self, heading: Vector, sensed: &Sensed, goal: Option<Vector>) -> Vector {
        let social = sensed.escape().or_else(|| sensed.company().map(|company| company + heading));
        let wish = social.and_then(Vector::unit).unwrap_or(heading);
        goal.and_then(|goal| (wish + goal * self.goal_weight).unit()).unwrap_or(wish)
    }

    /// The next heading: towards `wish`, with noise, as far as the turn rate allows. `dice` decides the noise.
    #[inline]
    pub fn turn(&self, heading: Vector, wish: Vector, dice: u64) -> Vector {
        // The sum of four uniform numbers is close to normal.
        let sum: u64 = (0..4).map(|part| mix(dice) >> (16 * part) & 0xffff).sum();
        let half = (sum as f32 / 65_535.0 - 2.0) * 0.866_025_4 * self.noise;
        // A turn by twice the arctangent of half the error, which needs no trigonometry.
        let wish = wish.turned(Vector { x: 1.0 - half * half, y: 2.0 * half } * (1.0 / (1.0 + half * half)));
        let is_left = heading.x * wish.y - heading.y * wish.x < 0.0;
        let sharpest = Vector { x: self.sharpest.x, y: if is_left { -self.sharpest.y } else { self.sharpest.y } };
        let turned = if heading.dot(wish) >= self.sharpest.x { wish } else { heading.turned(sharpest) };
        turned.unit().unwrap_or(heading)
    }
}
