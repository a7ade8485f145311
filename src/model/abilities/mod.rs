//! Rules as data: statuses, and the abilities that give them and do all else beyond a plain hit.
//!
//! An [`Ability`] is a trigger, whom it reaches, and some `effects`. `shorthand` turns a row's flat fields into
//! abilities, so the simulator knows only these. `words` says them as sentences, and `gallery` has ready ones.

mod ability;
pub mod effects;
pub mod gallery;
mod shorthand;
mod status;
mod words;

pub use ability::{Ability, Owner, Reach, Trigger};
pub use shorthand::LongForm;
pub use status::Status;
