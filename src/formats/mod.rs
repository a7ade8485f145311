//! Files in and out.

pub mod colours;
pub mod export;
mod files;
mod gltf;
pub mod grid_output;
pub mod images;
pub mod json;
pub mod number;
pub mod presets;
pub mod project_file;
pub mod report;
pub mod sheets;
pub mod tile_file;
mod tile_images;
mod tile_xml;
pub mod tiled;
mod xml;

pub use files::{FileError, StagedFile, extension, is_same_file, write_atomically};
