//! Who plays a level, and how it goes for them. Each part uses only those listed before it.
//!
//! - `playbook`: what simulated players know of a level, all of it from practice fights.
//! - `stage` is a level that is ready to play, `tactics` gives orders, and a `run` is one player's way through.
//! - `scripted`: players who do as they are told.
//! - `crowd`: simulated players.
//! - `builder`: any of those players, and how a level's are drawn.
//! - `measuring`: each wave's figure and verdict.

mod blur;
mod builder;
mod crowd;
mod halt;
mod measuring;
mod memory;
mod playbook;
mod run;
mod scripted;
mod stage;
mod tactics;

pub use builder::{Builder, Draw, PLAYTEST_DICE};
pub use crowd::Taste;
pub use crowd::fitted::{BuyingOption, Choice, Choices, PlacingOption, Surroundings, habits};
pub use halt::Halt;
pub use measuring::*;
pub use playbook::Pack;
pub use run::Run;
pub use scripted::{Step, layout_of};
pub use stage::Stage;
