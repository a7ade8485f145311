//! Every test, in one binary so that it is linked once.

mod bad_input;
mod balance;
mod chance;
mod clock;
mod collapse;
mod combat;
mod commands;
mod damage;
mod editing;
mod engines;
mod fights;
mod flocking;
mod game_process;
mod hopeless;
mod imports;
mod intent;
mod large_grids;
mod levels;
mod looks;
mod mazes;
mod new_crowd;
mod outputs;
mod own_game;
mod placement;
mod players;
mod released;
mod search;
mod soldiers;
mod support;
mod variants;
mod verdicts;
mod weapons;
#[cfg(feature = "gui")]
mod window;
