//! Every test, in one binary so that it is linked once.

mod bad_input;
mod collapse;
mod combat;
mod commands;
mod damage;
mod engines;
mod flocking;
mod imports;
mod outputs;
mod own_game;
mod players;
mod search;
mod support;
#[cfg(feature = "gui")]
mod window;
