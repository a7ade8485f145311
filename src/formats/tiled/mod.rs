//! Maps of the Tiled editor, as TMX or as JSON. Both are read into, and written from, the JSON form.

mod document;
mod linked;
mod palette;
mod properties;
mod read;
mod tmx;
mod write;

pub use read::drawing;
pub use write::{files, image_beside};

/// The tile set of our own maps. Its tiles are the kinds of terrain in order, then the road, and then the wall.
const TILE_SET: &str = "wavewright";
