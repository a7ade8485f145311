//! What the waves that the search makes must look like, and what it may vary.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::{is_default, sparse_serde};
use super::{EnemyId, PathId};

/// The least and the most, both included. Written `[8, 60]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Span<T>(pub T, pub T);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
#[schemars(rename = "Rules")]
pub struct Rules {
    /// Switches the eight rules that follow on and off together.
    pub shape: bool,
    /// Enemies in a wave.
    pub size: Span<u32>,
    /// Seconds from a wave's first spawn to its last.
    pub duration: Option<Span<f64>>,
    pub max_types: u32,
    /// Types that may appear for the first time in one wave, after the first wave.
    pub max_new_types: u32,
    /// The share of waves whose most numerous type may be that of the wave before.
    pub max_repeats: f64,
    pub whole_pool: bool,
    /// No two adjacent groups send the same enemy down the same path.
    pub distinct_neighbours: bool,
    /// Where the designer has set no `delay`, the pauses between waves follow the curve.
    pub pauses: bool,

    /// On for a crowd and off for one player, unless set.
    pub fairness: Option<bool>,
    pub fair_hp: f64,
    /// Prefers waves that no one tower family holds much better than a mix. On for a crowd, unless set.
    pub resist_cheap_play: Option<bool>,
    pub enemies: Vec<EnemyRule>,

    /// Lets the search set each group's spacing, in seconds.
    pub spacing: Option<Span<f64>>,
    pub lanes: Lanes,
    /// Lets a group start before the one ahead of it has finished.
    pub overlap: bool,
    /// Lets a group be woven into the one ahead of it.
    pub interleave: bool,
    /// Lets the search set each wave's `hp_scale`.
    pub hp_scale: Option<Span<f64>>,
    /// The share by which a searched `hp_scale` may differ from that of the wave before.
    pub hp_step: f64,
    /// All enemies of a wave enter the same time apart.
    pub one_gap: bool,
}

sparse_serde!(Rules);

impl Default for Rules {
    fn default() -> Self {
        Self {
            shape: true,
            size: Span(8, 60),
            duration: None,
            max_types: 3,
            max_new_types: 1,
            max_repeats: 0.5,
            whole_pool: true,
            distinct_neighbours: true,
            pauses: true,
            fairness: None,
            fair_hp: 0.6,
            resist_cheap_play: None,
            enemies: Vec::new(),
            spacing: None,
            lanes: Lanes::Any,
            overlap: false,
            interleave: false,
            hp_scale: None,
            hp_step: 0.15,
            one_gap: false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EnemyRule {
    pub enemy: EnemyId,
    /// Counted from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_wave: Option<u32>,
    /// The most in one wave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cap: Option<u32>,
    /// The wave in which it first appears, as that wave's feature. Counted from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub debut: Option<u32>,
    /// It appears only in waves that name it as their feature, debut, escort or requirement: a boss.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_where_named: bool,
    /// The paths that it may take; any if empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paths: Vec<PathId>,
    /// The difficulties that have it. If any is named, the others and the level's own waves do not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub difficulties: Vec<String>,
}

/// Which paths the search sends enemies down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Lanes {
    First,
    /// It chooses a path for each group.
    Any,
    /// Every enemy enters on every path at the same moment.
    Mirrored,
}
