//! Couzin's rules of flocking, and the tank experiment of Yoo, Lee and Kim (2010). It knows nothing of towers.
//!
//! Lengths are in body lengths. The only trigonometry is `libm`'s and neighbours are summed in fixed point, so the
//! results are the same on every platform.

mod experiment;
mod neighbours;
mod steering;
mod tank;

pub use experiment::{Findings, Observations, observe, run_experiment};
pub use neighbours::{Grid, Sensed, sense_all_pairs};
pub use steering::{Agent, Steering, Turner, Vector};
pub use tank::{Rule, Tank, TankSettings, Walls};
