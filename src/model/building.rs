//! A building that stands on a map.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Spot;
use super::omit::is_default;

/// It blocks slots, and has no effect on a fight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Building {
    /// Its centre.
    pub at: Spot,
    /// Seen from above, one string a row: a digit for each block's storeys, or a dot. A block is half a tile wide.
    pub storeys: Vec<String>,
    /// It is the base at the end of a road, not scenery.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_base: bool,
    /// Solving this tile set with these layers and this seed gives its blocks again.
    pub tile_set: String,
    pub layers: u32,
    pub seed: u32,
}

impl Building {
    /// In tiles.
    pub const BLOCK: f64 = 0.5;

    /// The centre and the storeys of each block, row by row.
    pub fn blocks(&self) -> impl Iterator<Item = (Spot, u32)> {
        let offset = |index: usize, count: usize| (index as f64 + 0.5 - count as f64 / 2.0) * Self::BLOCK;
        self.storeys.iter().enumerate().flat_map(move |(row, line)| {
            line.chars().enumerate().filter_map(move |(column, symbol)| {
                let centre =
                    Spot { x: self.at.x + offset(column, line.len()), y: self.at.y + offset(row, self.storeys.len()) };
                Some((centre, symbol.to_digit(10)?))
            })
        })
    }

    /// The tiles that any block overlaps.
    pub fn tiles(&self) -> BTreeSet<(i32, i32)> {
        let corners = |(Spot { x, y }, _)| {
            [[-0.2, -0.2], [0.2, -0.2], [-0.2, 0.2], [0.2, 0.2]].map(|[dx, dy]| Spot { x: x + dx, y: y + dy }.tile())
        };
        self.blocks().flat_map(corners).collect()
    }
}
