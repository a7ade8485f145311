//! The roads that enemies take, and the stretches of them that a circle covers.

pub mod cover;
pub mod road;
