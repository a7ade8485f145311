//! A tester at play, with no widgets: which level comes next, what they are told, and the runs that they leave.

pub mod briefing;
mod recorder;
mod visit;

pub use recorder::Recorder;
pub use visit::{Attempt, Visit};
