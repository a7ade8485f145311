//! The best play that a search can find for a level, and how much tougher the waves could be before it fails.
//!
//! An [`Offer`] says what may be built, and a [`Plan`] what is. `starts` makes the first plans, `variation` changes one,
//! `trial` plays one on clones of the world, `climb` keeps what does better, and `proof` turns the best into a fixed
//! player's layout and checks it. `search` puts those in order.

mod climb;
mod effort;
mod means;
mod offer;
mod plan;
mod proof;
mod search;
mod starts;
mod toughness;
mod trial;
mod variation;
mod work;

pub use effort::{Effort, Watch};
pub use offer::{Offer, Quota};
pub use plan::Plan;
pub use proof::{BestPlay, lives_lost};
pub use search::{best_play, safest_play};
pub use toughness::toughened;
