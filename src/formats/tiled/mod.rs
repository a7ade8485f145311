//! Maps of the Tiled editor, as TMX or as JSON. Both are read into, and written from, the JSON form.

mod document;
mod import;
mod tmx;
mod write;

pub use import::{Imported, load, parse};
pub use write::files;

pub const EXTENSIONS: &[&str] = &["tmx", "tmj", "json"];

/// The tile set of our own maps. Its tiles are the kinds of terrain in order, then the road, and then the wall.
const TILE_SET: &str = "wavewright";
