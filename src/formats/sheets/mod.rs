//! Spreadsheets in and out.
//!
//! `read` gives plain grids, `table` finds the header and what each column means, `values` turns cells into our
//! units, and `rows` and `waves` put them into a project.

mod columns;
mod intent;
mod read;
mod rows;
mod table;
mod values;
mod waves;
mod workbook;
pub mod write;

pub use columns::Kind;
pub use read::{EXTENSIONS, Sheet, from_text, load};
pub use table::{Column, Table};

use crate::model::{Enemy, Project, Tower};

impl Table {
    /// Updates rows by id and waves by number, and removes nothing. Gives notes on what was done and left out.
    /// `level` is where waves go if the table does not say. An error leaves the project half changed.
    pub fn apply(&self, project: &mut Project, level: Option<usize>) -> Result<Vec<String>, String> {
        let (units, mut notes) = (project.units, Vec::new());
        let reader = values::Reader::new(self, units)?;
        match self.kind {
            Kind::Enemies => rows::update::<Enemy>(&reader, &mut project.enemies, &mut notes)?,
            Kind::Towers => rows::update::<Tower>(&reader, &mut project.towers, &mut notes)?,
            Kind::Waves | Kind::Curve => waves::update(&reader, project, level, &mut notes)?,
        }
        notes.extend(reader.notes());
        Ok(notes)
    }
}
