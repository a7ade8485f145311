//! Simulated players, and a whole level played through.
//!
//! A `Builder` decides, a `Run` is its world with what it remembers, and a `Judge` says how each wave goes from there.

mod builder;
mod corners;
mod firepower;
mod fixed;
mod judge;
mod mazing;
mod measure;
mod outlook;
mod persona;
mod playthrough;
mod report;
mod run;
mod sites;
mod stage;
mod stats;
mod survey;
mod tactics;
mod taste;
mod walls;

pub use builder::{Builder, Draw, PLAYTEST_DICE};
pub use fixed::layout_of;
pub use judge::{Counted, Halt, Judge, Outcome, Play, grade};
pub use measure::{measure, run_before};
pub use playthrough::{Playthrough, Simulator};
pub use report::{LevelReport, Source, Standing, WaveReport, variance};
pub use run::Run;
pub use stage::Stage;
pub use stats::{Sample, Statistic};
pub use taste::Taste;
