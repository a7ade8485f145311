//! The simulated players of a crowd.
//!
//! A `member` has a `character`: a skill and a `taste`. In its turn it goes `shopping` by the playbook, with mistakes
//! that grow as its skill falls. A skilled one first has a `rehearsal` of the fight that is coming.

mod character;
pub mod fitted;
mod member;
mod rehearsal;
mod shopping;
mod taste;

pub use character::Preference;
pub use member::Member;
pub use taste::Taste;
