//! `fast` runs the rules at the ticks at which something can happen. `every_tick` is the oracle that it is tested by.

pub mod every_tick;
pub mod fast;
