//! A world as it is drawn, and a level that is watched again.

pub mod replay;
pub mod scene;
