//! What is said of a level's waves as they stand: why they miss, which rules gave way, and who feels the curve.

mod assess;
mod causes;
mod cheap_play;
mod feel;
mod reasons;

pub use assess::{Assessment, assess, faults_of_variants, missed_clear_rate};
pub use feel::{Feel, feel};
pub use reasons::{Concern, Note, explain};
