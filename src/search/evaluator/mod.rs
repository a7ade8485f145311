//! What a wave does to the training players at one place in the level.
//!
//! `fights` finds that out, and `poll` is how it finds loads. An `aim` says what the wave should do. A `forecast`
//! learns from the fights, and guesses at the many waves that are never fought.

mod aim;
pub mod feature;
mod fights;
mod forecast;
mod poll;
mod reading;
mod training;

pub use aim::Aim;
pub use fights::{Evaluator, Means};
pub use forecast::{Forecast, Peak};
pub use poll::Poll;
pub use reading::Reading;
pub use training::{Fit, Training, spread_over, training_players};
