//! The open document and the work that goes on behind it. Nothing here knows about windows.

mod changes;
pub mod clipboard;
pub mod curve;
mod document;
pub mod forces;
mod hand;
pub mod heat;
mod image_choice;
pub mod intent;
mod job;
pub mod map_edit;
pub mod pacing;
pub mod placing;
mod playtest;
mod preferences;
mod readings;
mod recovery;
pub mod rows;
mod searches;
mod session;
mod studies;
pub mod viewing;
pub mod waves;

pub use changes::{Change, Changes};
pub use document::Document;
pub use hand::{Hand, Intent};
pub use image_choice::Subject;
pub use job::{Derived, Job, JobError, Lane, Workers};
pub use playtest::{Ending, Playtest};
pub use preferences::{Appearance, Preferences, home};
pub use readings::{Reading, Readings};
pub use recovery::Orphan;
pub use searches::Searches;
pub use session::{Editor, ExportOrder, Notice};
pub use studies::{Expert, Studies};
