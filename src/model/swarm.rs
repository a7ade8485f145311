//! How the members of a swarm move.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::fields;
use super::{Bounds, Field};
use crate::flock::Steering;

/// [`Swarm::FIELDS`] gives the meaning and unit of each number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Swarm {
    pub avoidance: f64,
    pub interaction: f64,
    pub turn_rate: f64,
    pub noise: f64,
    pub goal_weight: f64,
    pub body: f64,
    pub corridor: f64,
}

impl Default for Swarm {
    fn default() -> Self {
        Self {
            avoidance: 1.0,
            interaction: 6.0,
            turn_rate: 4.0,
            noise: 0.05,
            goal_weight: 0.8,
            body: 0.2,
            corridor: 1.2,
        }
    }
}

impl Swarm {
    /// The first five are those that the tank tunes.
    pub const FIELDS: &[Field<Self>] = fields! {
        avoidance, "Avoidance", Bodies, Basics, Bounds(0.0, 20.0), "A neighbour this near is avoided, and nothing else counts.";
        interaction, "Interaction", Bodies, Basics, Bounds(0.0, 50.0), "Neighbours this near are approached and aligned with.";
        turn_rate, "Turn rate", RadiansPerSecond, Basics, Bounds(0.1, 32.0), "The fastest that one can turn.";
        noise, "Noise", Radians, Basics, Bounds(0.0, 3.0), "The usual error in each step's heading.";
        goal_weight, "Goal weight", Factor, Basics, Bounds(0.0, 10.0), "How much the goal counts, against 1 for the neighbours.";
        body, "Body length", Tiles, Basics, Bounds(0.01, 5.0), "One member's length, which is the unit of the two radii.";
        corridor, "Corridor", Tiles, Basics, Bounds(0.0, 20.0), "The width, around the middle of the road, that members stay in.";
    };

    pub fn steering(&self) -> Steering {
        let Self { avoidance, interaction, turn_rate, noise, goal_weight, .. } = *self;
        Steering { avoidance, interaction, turn_rate, noise, goal_weight }
    }

    pub fn steered(self, Steering { avoidance, interaction, turn_rate, noise, goal_weight }: Steering) -> Self {
        Self { avoidance, interaction, turn_rate, noise, goal_weight, ..self }
    }
}
