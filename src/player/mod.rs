//! Simulated players, and a whole level played through.
//!
//! A `Builder` decides, a `Run` is its world with what it remembers, and a `Judge` says how each wave goes from there.

mod appraisal;
mod builder;
mod choices;
mod corners;
mod drills;
mod experience;
mod firepower;
mod fixed;
mod forecast;
mod formula;
pub mod habits;
mod judge;
mod mazing;
mod measure;
mod offers;
mod options;
mod outlook;
mod persona;
mod plan;
mod playthrough;
mod report;
mod run;
mod shopping;
mod sites;
mod stage;
mod stats;
mod survey;
mod tactics;
mod taste;
mod vote;
mod walls;

pub use appraisal::worths;
pub use builder::{Builder, Draw, PLAYTEST_DICE};
pub use choices::{Choice, Choices};
pub use drills::Losses;
pub use fixed::layout_of;
pub use judge::{Counted, Halt, Judge, Outcome, Play, grade};
pub use measure::{measure, measure_first, run_before};
pub use options::{BuyingOption, PlacingOption, Surroundings};
pub use plan::Step;
pub use playthrough::{Playthrough, Simulator};
pub use report::{LevelReport, Source, Standing, Verdict, WaveReport, variance};
pub use run::Run;
pub use stage::Stage;
pub use stats::{Sample, Statistic};
pub use taste::Taste;
pub use vote::{figure, figures};
