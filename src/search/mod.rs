//! Finds waves that follow the curve. Each part uses only those listed before it.
//!
//! - `progress`: what a running search shows, and how it is stopped.
//! - `rules`: all that can be said of a wave without fighting it.
//! - `genes`: what a wave may be, and how it is varied and sized.
//! - `evaluator`: what a wave does to the training players, by fights or by a forecast that learns from them.
//! - `evolve`: the genetic algorithm. `paper` is the published one.
//! - `uses`: Generate, Refit, clear rates, other forms and the rest, as uses of those.
//! - `notes`: what is said of the waves as they stand.

mod evaluator;
mod evolve;
mod genes;
mod notes;
mod paper;
mod progress;
mod rules;
mod uses;

pub use evolve::Parts;
pub use notes::*;
pub use progress::{Generation, Progress, Trace};
pub use rules::{Breach, Review, Role, describe_candidates, review, roles};
pub use uses::*;
