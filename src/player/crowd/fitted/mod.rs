//! A taste that was fitted to recorded runs: the `options` that it weighs, how `habits` choose among them, and how
//! `choices` are read from a run.

mod choices;
pub mod habits;
mod options;

pub use choices::{Choice, Choices};
pub use options::{BuyingOption, PlacingOption, Surroundings};
