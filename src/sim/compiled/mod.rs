//! The model in ticks and fixed point, with every id looked up.
//!
//! `level` puts it together from `enemy`, `tower`, `stats` and `abilities`. `families` says what comes of each enemy,
//! `upgrades` what each tower leads to and costs, and `schedule` what a wave sends.

pub mod abilities;
pub mod enemy;
pub mod families;
pub mod level;
pub mod schedule;
pub mod stats;
pub mod tower;
mod upgrades;
