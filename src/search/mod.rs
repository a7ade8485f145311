//! Finds waves that follow the curve.
//!
//! `evolve` goes through a level, and has `fit` breed each wave. A `population` draws its children from `variation`,
//! screens them with the `queue_model`, tries the promising ones on the `crowd`, and ranks them by `cost`.

mod assess;
mod candidates;
mod causes;
mod character;
mod cheap_play;
mod clear_rate;
mod constraints;
mod cost;
mod crowd;
mod evolve;
mod feature;
mod fit;
mod funding;
mod paper;
mod poll;
mod population;
mod progress;
mod queue_model;
mod reasons;
mod repair;
mod rework;
mod shape;
mod surrogate;
mod training;
mod variants;
mod variation;

pub use assess::{Assessment, assess, faults_of_variants, missed_clear_rate};
pub use candidates::{Found, generate};
pub use character::describe_candidates;
pub use cost::Parts;
pub use progress::{Generation, Progress, Trace};
pub use reasons::{Concern, Note, explain};
pub use rework::{correct, mend, refit, reroll};
pub use shape::{Breach, Review, review};
pub use variants::{Variants, endless_falls, find_variants, with_pools_measured};
