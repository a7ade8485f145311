//! Judges a level's towers by how the best play changes with and without each, and proposes better prices.
//!
//! `check` fills in the `figures`: from the expert's searches within `limits`, from the `shares` of the best play, and
//! from the practice fights of `matchups`. `tower_faults` and `level_faults` make each `finding` from those. `prices`
//! tries the costs that `repricing` proposes.

mod check;
mod figures;
mod finding;
mod level_faults;
mod limits;
mod matchups;
mod prices;
mod repricing;
mod shares;
mod tower_faults;

pub use check::Depth;
pub use figures::{Balance, Branch, Family};
pub use finding::{Fault, Finding, Proof};
pub use matchups::Matchups;
pub use prices::{PriceChange, Suggestion, suggest};
pub use shares::Shares;
