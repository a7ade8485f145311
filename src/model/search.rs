//! The search's settings and its saved results.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::{self, is_default, sparse_serde};
use super::{Group, Level};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// A genetic search for each wave in turn, which keeps the fairness and shape rules.
    #[default]
    Evolve,
    /// The algorithm of Cho and Kang (2011), one wave at a time.
    Paper,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[schemars(rename = "SearchSettings")]
pub struct SearchSettings {
    pub method: Method,
    pub seed: u32,
    pub candidates: u32,
    /// Fights after which the search for one candidate stops improving it.
    pub budget: Option<u32>,
    pub paper: PaperSettings,
}

sparse_serde!(SearchSettings);

impl Default for SearchSettings {
    fn default() -> Self {
        Self { method: Method::Evolve, seed: 1, candidates: 4, budget: None, paper: PaperSettings::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[schemars(rename = "PaperSettings")]
pub struct PaperSettings {
    pub population: u32,
    pub parents: u32,
    pub generations: u32,
    /// The chance that a child's block is redrawn.
    pub mutation: f64,
    /// The most enemies in a block.
    pub block_size: u32,
    /// The most blocks in a chromosome.
    pub blocks: u32,
    /// The chance that crossover takes the block with the higher sum of parameters.
    pub mask_bias: f64,
}

sparse_serde!(PaperSettings);

impl Default for PaperSettings {
    fn default() -> Self {
        Self {
            population: 8,
            parents: 2,
            generations: 1_000,
            mutation: 0.01,
            block_size: 20,
            blocks: 6,
            mask_bias: 0.75,
        }
    }
}

/// One answer to a level's curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Candidate {
    /// Searching with this seed and method gives this candidate again.
    pub seed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Method,
    /// The mean squared difference between target and measured.
    pub variance: f64,
    /// From 0 to 100: how closely the waves keep the shape rules and the habits of hand-made levels.
    pub shape: f64,
    pub simulations: u64,
    /// A digest of what the figures were measured on, to tell when they are out of date.
    pub basis: u32,
    /// What it multiplies the drawn curve by, to meet the level's clear rate.
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub curve_scale: f64,
    /// Set if its figures are from only so many of the crowd, which makes its variance look higher than it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sample: Option<u32>,
    /// The share of the crowd who clear it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cleared: Option<f64>,
    /// The search's `budget`, or the limit that holds without one, ran out before it had finished with this candidate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub out_of_budget: bool,
    pub waves: Vec<CandidateWave>,
}

impl Candidate {
    /// The level's drawn curve, as this candidate scales it.
    pub fn targets(&self, level: &Level) -> Vec<f64> {
        level.waves.iter().map(|wave| wave.target * self.curve_scale).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CandidateWave {
    pub measured: f64,
    pub groups: Vec<Group>,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub hp_scale: f64,
}
