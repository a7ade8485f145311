//! Tables in and out.
//!
//! `read`, `workbook` and `json` give plain grids. `table` finds the header, `headers` and `contents` what each column
//! means, and `body` and `totals` which rows are data. `values` and `notation` turn cells into our units, and `rows` and `waves` put
//! them into a project. `remarks` and `doubts` say what was left out or guessed.

mod body;
mod cell_formats;
mod clock;
mod columns;
mod contents;
mod damage_types;
mod doubts;
mod guard;
mod headers;
mod intent;
mod json;
mod json_keys;
mod marks;
mod notation;
mod read;
mod remarks;
mod rows;
mod table;
mod terms;
mod totals;
mod units;
mod values;
mod waves;
mod whole_wave;
mod workbook;
pub mod write;

pub use columns::Kind;
pub use headers::Column;
pub use read::{EXTENSIONS, MOST_BYTES, Sheet, from_text, load};
pub use table::Table;

use super::Notes;
use crate::model::{Enemy, Project, Status, Tower};

impl Table {
    /// Updates rows by id and waves by number, and removes nothing.
    /// `level` is where waves go if the table does not say. An error leaves the project half changed.
    pub fn apply(&self, project: &mut Project, level: Option<usize>) -> Result<Notes, String> {
        if self.is_ours && self.sheet.rows.is_empty() && self.notes.warnings.is_empty() {
            return Ok(Notes { facts: vec!["It has no rows, so nothing was changed.".to_owned()], ..Notes::default() });
        }
        let (reader, mut notes) = (values::Reader::new(self, project)?, Notes::default());
        match self.kind {
            Kind::Enemies => rows::update::<Enemy>(&reader, &mut project.enemies, &mut notes)?,
            Kind::Towers => rows::update::<Tower>(&reader, &mut project.towers, &mut notes)?,
            Kind::Statuses => rows::update::<Status>(&reader, &mut project.statuses, &mut notes)?,
            Kind::Waves | Kind::Curve => waves::update(&reader, project, level, &mut notes)?,
        }
        notes.warnings.extend(project.resolve_names());
        remarks::add(&reader, &mut notes);
        doubts::add_warnings(&reader, &mut notes);
        Ok(notes)
    }
}
