//! Simulated players, and a whole level played through.

mod builder;
mod corners;
mod fixed;
mod measure;
mod outlook;
mod persona;
mod run;
mod stage;
mod stats;
mod survey;

pub use builder::{Builder, Draw};
pub use measure::{CrowdReport, Halt, LevelReport, Standing, WaveReport, defence_before, grade, measure, variance};
pub use persona::Taste;
pub use run::{Refusal, Run};
pub use stage::Stage;
pub use stats::Sample;
pub use survey::victims;
