//! A wave's genes, and all that changes them. Nothing here fights.
//!
//! A `genome` says what the waves of one place may be, and `repair` keeps them so. `variation` draws, crosses and
//! mutates them, and `sizing` makes one as hard as is asked.

mod genome;
mod repair;
mod sizing;
mod variation;

pub use genome::{Freedom, Genes, Genome, scaled};
pub use variation::Variation;
