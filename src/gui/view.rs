//! What the panels share besides the document: where the designer is looking, and what they asked for.

use std::ops::Range;
use std::sync::Arc;

use super::command::Command;
use crate::editor::metric::Offer;
use crate::editor::viewing::Opponent;
use crate::model::Building;
use crate::player::Stage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Waves,
    Replay,
    Playtest,
    /// Only while runs are open.
    Runs,
    Map,
    Enemies,
    Towers,
    Balance,
    Campaign,
    Tiles,
    Flock,
}

impl Tab {
    pub const ALL: [Self; 11] = [
        Self::Waves,
        Self::Replay,
        Self::Playtest,
        Self::Runs,
        Self::Map,
        Self::Enemies,
        Self::Towers,
        Self::Balance,
        Self::Campaign,
        Self::Tiles,
        Self::Flock,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Waves => "Waves",
            Self::Replay => "Replay",
            Self::Playtest => "Playtest",
            Self::Runs => "Runs",
            Self::Map => "Map",
            Self::Enemies => "Enemies",
            Self::Towers => "Towers",
            Self::Balance => "Balance",
            Self::Campaign => "Campaign",
            Self::Tiles => "Tiles",
            Self::Flock => "Flock",
        }
    }

    pub fn shows_a_level(self) -> bool {
        matches!(self, Self::Waves | Self::Replay | Self::Playtest | Self::Runs | Self::Map | Self::Balance)
    }
}

/// Adjacent rows of a table, from where the choice began to where it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    anchor: usize,
    pub head: usize,
}

impl Selection {
    pub fn one(row: usize) -> Self {
        Self { anchor: row, head: row }
    }

    pub fn of(rows: Range<usize>) -> Self {
        Self { anchor: rows.start, head: rows.end.saturating_sub(1).max(rows.start) }
    }

    pub fn go_to(&mut self, row: usize, extend: bool) {
        *self = Self { anchor: if extend { self.anchor } else { row }, head: row };
    }

    pub fn keep_within(&mut self, rows: usize) {
        let last = rows.saturating_sub(1);
        *self = Self { anchor: self.anchor.min(last), head: self.head.min(last) };
    }

    /// Those that a table of this length has.
    pub fn rows(self, length: usize) -> Range<usize> {
        self.anchor.min(self.head).min(length)..(self.anchor.max(self.head) + 1).min(length)
    }
}

#[derive(Default)]
pub struct View {
    pub tab: Tab,
    pub waves: Selection,
    pub enemies: Selection,
    pub towers: Selection,
    pub beside_waves: BesideWaves,
    /// Whose play Replay and the preview show.
    pub opponent: Opponent,
    pub shows_problems: bool,
    /// The designer's own results in their last playtest, with the level as it was then.
    pub playtest_results: Option<(Arc<Stage>, Vec<f64>)>,
    /// Open from when another metric is picked until the designer says what becomes of the curve.
    pub metric_offer: Option<Offer>,
    /// The name of the tile set in the Tiles tab.
    pub tile_set: String,
    /// The next click on the map places it.
    pub building_in_hand: Option<Building>,
    /// Run at the end of the frame, when every widget has stored its edit.
    pub commands: Vec<Command>,
}

/// What the Waves tab's side panel shows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BesideWaves {
    #[default]
    Candidates,
    Forms,
    Wave,
}
