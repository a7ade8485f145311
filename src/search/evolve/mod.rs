//! The genetic algorithm.
//!
//! A `walk` goes through the level, since each wave faces the towers that the waves before it have paid for. At each
//! `place` it writes a `brief`, which gives any wave a `cost`, with the `purse` that later waves need and the `answers`
//! that earlier ones had. The `population` breeds waves to that brief, and its best is `settle`d on all the players.
//! Where that leaves a fault, the level is walked `again`.

mod again;
mod answers;
mod brief;
mod cost;
mod place;
mod population;
mod purse;
mod settle;
mod walk;

pub use answers::compared_families;
pub use cost::Parts;
pub use walk::{Draft, Order, Walk};
