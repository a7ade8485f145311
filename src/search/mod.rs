//! Finds waves that follow the curve.
//!
//! `evolve` breeds whole levels, and has `fit` breed each wave of one. `fit` draws its children from `variation`,
//! screens them with `estimate`, tries the promising ones in `rehearsal`, and ranks them by `cost`.

mod assess;
mod brief;
mod candidates;
mod cheap_play;
mod cost;
mod estimate;
mod evolve;
mod fit;
mod paper;
mod progress;
mod reasons;
mod rehearsal;
mod shape;
mod understudy;
mod variation;

pub use assess::{Assessment, assess};
pub use candidates::{Found, Harvest, generate};
pub use evolve::{correct, refit, reroll};
pub use progress::{Progress, TracePoint, closeness};
pub use reasons::{Note, explain};
pub use shape::{Breach, Review, review};
