//! Every test, in one binary so that it is linked once.

mod bad_input;
mod collapse;
mod combat;
mod commands;
mod engines;
mod flocking;
mod players;
mod search;
mod support;
#[cfg(feature = "gui")]
mod window;
