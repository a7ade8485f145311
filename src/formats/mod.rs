//! Files in and out.

pub mod colours;
pub mod export;
mod files;
pub mod json;
pub mod number;
pub mod presets;
pub mod project_file;

pub use files::{FileError, StagedFile, is_same_file, write_atomically};
