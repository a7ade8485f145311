//! All that can be said of a wave without fighting it.
//!
//! `constraints` works the level's rules out for each wave. `history` is what the waves so far have sent, `shape` the
//! rules that the next must keep, and `habits` what makes it look hand-made. `review` judges a whole level by those.

mod character;
mod constraints;
mod habits;
mod history;
mod review;
mod shape;
mod timing;

pub use character::{Leaning, SEEDS_TO_A_LEANING, describe_candidates};
pub use constraints::{Constraints, WaveConstraints};
pub use habits::oddness;
pub use history::{History, LaterSends, Role, difference, has_same_types};
pub use review::{Review, review, roles};
pub use shape::{Breach, check, least_count};
pub use timing::{duration, stretches};
