//! Files in and out.

pub mod colours;
pub mod drawing;
pub mod export;
mod files;
mod fingerprint;
mod gltf;
pub mod grid_output;
pub mod images;
pub mod import;
mod in_use;
pub mod json;
pub mod kept_figures;
mod ldtk;
pub mod maps;
mod notes;
pub mod number;
mod overwrite;
pub mod playtest_folder;
pub mod presets;
pub mod project_file;
pub mod report;
pub mod run_file;
pub mod sheets;
mod staging;
pub mod tile_file;
mod tile_images;
mod tile_xml;
pub mod tiled;
mod words;
mod xml;

pub use files::{FileError, Stamp, extension, format_of, is_same_file};
pub use notes::{Notes, without_flags};
pub use overwrite::{FileKind, Occupied, Replace, Target, write_all};
pub use staging::write_atomically;
