//! What the designer's own game measured, kept with the level.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// It holds figures only. The game's command is never part of a project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    /// A digest of what the game was given. The figures count for as long as the level has the same.
    pub basis: u32,
    /// Only the figures of protocol 2, which plays whole levels, count.
    pub protocol: u32,
    /// Each player's figure is a mean over this many seeds.
    pub seeds: u32,
    pub players: u32,
    pub lives_lost: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crowd: Option<CrowdReport>,
    pub waves: Vec<JudgedWave>,
}

impl Judgement {
    pub const PROTOCOL: u32 = 2;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JudgedWave {
    pub measured: f64,
    /// The 10th and 90th percentiles over the players.
    pub band: [f64; 2],
    /// The 95% interval of `measured`.
    pub interval: [f64; 2],
}

/// How a whole level went for a crowd's weak, median and strong thirds, by skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CrowdReport {
    /// The share that clear the level.
    pub clear_rates: [f64; 3],
    /// The mean.
    pub lives_lost: [f64; 3],
    /// The most that any of the best tenth loses.
    pub best_tenth_lives_lost: f64,
}

impl CrowdReport {
    /// The members of a third, among so many in order of skill.
    pub fn third(third: usize, members: usize) -> std::ops::Range<usize> {
        third * members / 3..(third + 1) * members / 3
    }

    /// The mean over all of so many members, from the means of their thirds.
    pub fn overall(thirds: [f64; 3], members: usize) -> f64 {
        (0..3).map(|third| thirds[third] * Self::third(third, members).len() as f64).sum::<f64>() / members as f64
    }
}
