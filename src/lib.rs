pub mod formats;
pub mod model;
pub mod player;
pub mod seed;
pub mod sim;
