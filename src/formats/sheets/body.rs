//! Which of the rows below a header are data, and which are units, types, labels or comments.

use super::read::Cell;
use super::terms::is_nothing;
use super::units::{is_unit, parts};
use super::waves::find;
use super::{Kind, Table};
use crate::formats::number::{self, DecimalMark};
use crate::formats::words::{is_among, squash, words};
use crate::model::Project;

const TYPE_WORDS: &str = "int integer uint long short float double decimal number num real string str text bool f i u";
/// A warning names this many rows, each by this many letters.
const NAMED_ROWS: usize = 12;
const NAMED_LETTERS: usize = 40;

pub type Row = (usize, Vec<Cell>);

/// Its first number, however it is spelled.
pub fn number_in(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Number(value) | Cell::Measure { value, .. } => Some(*value),
        Cell::Text(text) => number::parse_with(parts(text).0[0], Some(DecimalMark::Point)).ok(),
        _ => None,
    }
}

/// As in `int32` or `float?`.
pub fn is_a_type(text: &str) -> bool {
    words(text).first().is_some_and(|word| is_among(word, TYPE_WORDS))
}

/// A line drawn with dashes or the like, which says nothing.
fn is_a_rule(cells: &[Cell]) -> bool {
    let is_a_stroke = |text: String| text.chars().count() > 2 && squash(&text).is_empty() && !text.contains('?');
    cells.iter().all(|cell| *cell == Cell::Empty || is_a_stroke(cell.text()))
}

fn is_row_of_units(cells: &[Cell]) -> bool {
    let is_one = |text: String| !text.contains(|own: char| own.is_ascii_digit()) && is_unit(&text);
    cells.len() > 1
        && cells.iter().all(|cell| is_one(cell.text()))
        && (squash(&cells[0].text()).is_empty() || cells[0].text().starts_with(['(', '[', '#']))
}

impl Table {
    /// Takes out the row with this index, which is the header, and the others that are no data. It names each.
    pub(super) fn keep_data(&mut self, header: usize, project: &Project) -> Result<(), String> {
        let numeric = Vec::from_iter(
            (0..self.columns.len())
                .filter(|&at| self.columns[at].key().is_some_and(|key| self.kind.holds(key).is_numeric())),
        );
        let mut above = std::mem::take(&mut self.sheet.rows);
        let mut rows = above.split_off(header + 1);
        rows.retain(|row| row.1 != above[header].1 && !is_a_rule(&row.1));
        // A title is no loss, but a row with numbers may be.
        above.truncate(header);
        above.retain(|row| row.1.iter().filter(|own| **own != Cell::Empty).count() > 1);
        above.retain(|row| self.numbers_in(&row.1, &numeric) > 0);
        self.warn_of_rows(&above, "above the header");

        let has_comments = self.sheet.places.is_empty() && rows.iter().any(|row| !self.is_comment(&row.1));
        let (mut labels, mut data) = (Vec::new(), Vec::<Row>::new());
        let last_with_numbers = rows.iter().rposition(|row| self.numbers_in(&row.1, &numeric) > 0);
        for (at, (row, cells)) in rows.into_iter().enumerate() {
            let is_above = data.is_empty() && last_with_numbers.is_some_and(|last| at < last);
            // Where waves have no numbers, a row of dashes is an empty one.
            let is_a_wave = self.kind.is_of_waves() && !self.has("wave") && cells.iter().all(is_nothing);
            if data.is_empty() && is_row_of_units(&cells) && !is_a_wave {
                self.take_units(&cells);
            } else if (has_comments && self.is_comment(&cells))
                || (self.is_label(&cells, &numeric, is_above) && !self.is_in_project(&cells, project))
            {
                labels.push((row, cells));
            } else {
                data.push((row, cells));
            }
        }
        self.warn_of_rows(&labels, "as labels or comments");
        self.sheet.rows = self.without_totals(data, &numeric, project)?;
        Ok(())
    }

    /// Names each row that is left out by its place and its first cell.
    pub(super) fn warn_of_rows(&mut self, rows: &[Row], why: &str) {
        let named = Vec::from_iter(rows.iter().take(NAMED_ROWS).map(|row| self.name_row(row))).join(", ");
        let more = rows.len().checked_sub(NAMED_ROWS + 1).map(|more| format!(" and {} more", more + 1));
        let text = format!("Left out {named}{}, {why}.", more.unwrap_or_default());
        self.notes.warnings.extend((!rows.is_empty()).then_some(text));
    }

    pub(super) fn name_row(&self, (row, cells): &Row) -> String {
        let first = cells.iter().map(Cell::text).find(|text| !squash(text).is_empty()).unwrap_or_default();
        format!("{} (\"{:.NAMED_LETTERS$}\")", self.place(*row), first.lines().next().unwrap_or_default())
    }

    /// A row's cell for this key, if it is filled.
    pub(super) fn cell_of<'a>(&self, cells: &'a [Cell], key: &str) -> Option<&'a Cell> {
        cells.get(self.index_of(key)?).filter(|cell| **cell != Cell::Empty)
    }

    /// Whether the row names an enemy or a tower that the project has.
    pub(super) fn is_in_project(&self, cells: &[Cell], project: &Project) -> bool {
        let Some(name) = ["id", "name", "enemy"].into_iter().find_map(|key| self.cell_of(cells, key)).map(Cell::text)
        else {
            return false;
        };
        match self.kind {
            Kind::Towers => find(&project.towers, &name, |own| [&own.id.0, &own.name]).is_some(),
            Kind::Statuses => find(&project.statuses, &name, |status| [&status.id.0, &status.name]).is_some(),
            _ => find(&project.enemies, &name, |own| [&own.id.0, &own.name]).is_some(),
        }
    }

    fn is_comment(&self, cells: &[Cell]) -> bool {
        let Some((at, Cell::Text(text))) = cells.iter().enumerate().find(|own| *own.1 != Cell::Empty) else {
            return false;
        };
        let is_read = self.columns.get(at).is_some_and(|own| own.key().is_some());
        let is_a_colour =
            |rest: &str| [3, 4, 6, 8].contains(&rest.len()) && rest.chars().all(|own| own.is_ascii_hexdigit());
        // `#3` is a wave's or a row's number.
        let is_a_remark =
            |rest: &str| !rest.starts_with(|own: char| own.is_ascii_digit()) && (is_read || !is_a_colour(rest));
        text.starts_with("//") || text.strip_prefix('#').is_some_and(is_a_remark)
    }

    fn take_units(&mut self, cells: &[Cell]) {
        let unlabelled = self.columns.iter_mut().map(|own| &mut own.meaning.unit).zip(cells);
        for (unit, cell) in
            unlabelled.filter(|own| ["", "?"].contains(&own.0.as_str()) && !squash(&own.1.text()).is_empty())
        {
            *unit = cell.text().trim_matches(['(', ')', '[', ']', '#']).to_owned();
        }
    }

    /// Errors count, so that they are reported.
    fn numbers_in(&self, cells: &[Cell], numeric: &[usize]) -> usize {
        let is_number = |at: usize| match cells.get(at) {
            None | Some(Cell::Empty) => false,
            Some(Cell::Text(text)) if self.columns[at].key() == Some("wave") => {
                text.contains(char::is_numeric) && !words(text).iter().any(|word| is_among(word, TYPE_WORDS))
            }
            Some(Cell::Text(text)) => text
                .trim_start_matches(['$', '€', '£', '₩', '¥', '+', '-', '−', '.', 'x', '×', ' '])
                .starts_with(char::is_numeric),
            Some(_) => true,
        };
        numeric.iter().filter(|&&at| is_number(at)).count()
    }

    /// Above the data, a row with words where its numbers would be. Anywhere, a lone phrase: a heading or a footnote.
    fn is_label(&self, cells: &[Cell], numeric: &[usize], is_above: bool) -> bool {
        if self.numbers_in(cells, numeric) > 0 || !self.sheet.places.is_empty() {
            return false;
        }
        let filled = Vec::from_iter(cells.iter().filter(|cell| **cell != Cell::Empty).map(Cell::text));
        if let [only] = &filled[..] {
            let is_groups =
                self.columns.get(cells.len() - 1).is_some_and(|own| own.key().is_some_and(|key| key != "wave"))
                    && self.kind.is_of_waves();
            let is_a_mark = squash(only).is_empty() && !numeric.contains(&(cells.len() - 1));
            return is_a_mark
                || (is_above && is_a_type(only))
                || (numeric.len() > 1 && only.contains([' ', ':']) && !is_groups);
        }
        let worded = Vec::from_iter(
            numeric.iter().filter_map(|&at| Some((at, cells.get(at)?))).filter(|own| !is_nothing(own.1)),
        );
        let is_telling =
            |&(at, cell): &(usize, &Cell)| self.columns[at].key() == Some("wave") || is_a_type(&cell.text());
        // Labels differ from one another. One word throughout, such as TBD, stands for numbers that are still to come.
        is_above && (worded.iter().any(|own| own.1 != worded[0].1) || worded.iter().any(is_telling))
    }
}
