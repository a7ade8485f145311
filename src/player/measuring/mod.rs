//! What a level's waves do to its players.
//!
//! A `judge` answers for one player, and `playthrough` is our simulator as one. A `sitting` takes a draw of players
//! through the level, and `vote` finds their loads. `verdict` measures one wave, `measure` a level, and `ledger` keeps
//! what has been measured.

mod judge;
mod ledger;
mod measure;
mod playthrough;
mod report;
mod sitting;
mod stats;
mod verdict;
mod vote;

pub use judge::{Counted, Judge, Outcome, Play, grade};
pub use ledger::{Digest, Ledger, Page, Shelf};
pub use measure::{Figures, figures, measure, run_before};
pub use playthrough::{Playthrough, Simulator};
pub use report::{LevelReport, Source, Standing, Verdict, WaveReport, variance};
pub use stats::{Sample, Statistic};
