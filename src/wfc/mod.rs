//! Wave Function Collapse in two and three dimensions. It knows nothing of towers.
//!
//! A [`TileSet`] compiles to [`Rules`]. `solver` decides cells and backtracks, `wave` propagates, and `global` and
//! `network` hold the constraints that reach beyond a cell's neighbours. `sweep` takes over on large and hard grids.

mod bits;
mod global;
mod grid;
mod mesh;
mod network;
mod patches;
mod picture;
mod rules;
mod solver;
mod sweep;
mod tile_set;
mod wave;

pub use grid::{Face, Size};
pub use mesh::{Quad, quads};
pub use picture::{Picture, Viewpoint};
pub use rules::{Rules, Variant};
pub use solver::{Request, Solution, Unsolved, solve};
pub use tile_set::{Colour, Count, Image, Pin, Solid, Spacing, TILES_FORMAT, Tile, TileSet};
