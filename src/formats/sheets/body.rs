//! Which of the rows below a header are data, and which are units, types, labels, comments or sums.

use super::Table;
use super::columns::COUNT_OF;
use super::read::Cell;
use super::units::{is_unit, parts};
use crate::formats::number::{self, DecimalMark};
use crate::formats::words::{is_among, squash, words};
use crate::model::Project;

const COMMENT_MARKS: [&str; 2] = ["#", "//"];
const TOTAL_WORDS: &str = "total totals grandtotal subtotal sum average mean avg summe gesamt insgesamt somme suma soma totale totaal итого всего 합계 총합 合計 合计 总计 \
    mittelwert durchschnitt moyenne promedio среднее 평균 平均";
const TYPE_WORDS: &str = "int integer uint long short float double decimal number num real string str text bool f i u";
/// A sum that a sheet shows to two decimals is this near to the real one.
const SUM_ROUNDING: f64 = 0.005;

type Row = (usize, Vec<Cell>);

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

fn is_comment(cells: &[Cell]) -> bool {
    let Some(Cell::Text(text)) = cells.iter().find(|cell| **cell != Cell::Empty) else { return false };
    // `#3` is a wave's or a row's number.
    COMMENT_MARKS
        .iter()
        .filter_map(|mark| text.strip_prefix(mark))
        .any(|rest| !rest.starts_with(|own: char| own.is_ascii_digit()))
}

fn is_row_of_units(cells: &[Cell]) -> bool {
    let is_one = |text: String| !text.contains(|own: char| own.is_ascii_digit()) && is_unit(&text);
    cells.len() > 1
        && cells.iter().all(|cell| is_one(cell.text()))
        && (squash(&cells[0].text()).is_empty() || cells[0].text().starts_with(['(', '[', '#']))
}

fn is_called_a_total(cells: &[Cell]) -> bool {
    cells.iter().find(|cell| **cell != Cell::Empty).is_some_and(|cell| is_among(&squash(&cell.text()), TOTAL_WORDS))
}

impl Table {
    /// Takes out the rows that are no data, and notes each.
    pub(super) fn keep_data(&mut self, header: &[Cell], project: &Project) {
        let numeric = Vec::from_iter(
            (0..self.columns.len())
                .filter(|&at| self.columns[at].key().is_some_and(|key| self.kind.holds(key).is_numeric())),
        );
        let mut rows = std::mem::take(&mut self.sheet.rows);
        // A first column of colours such as `#ff0000` makes no row a comment.
        let has_comments = rows.iter().any(|row| !is_comment(&row.1));
        rows.retain(|row| row.1 != header);
        let (mut labels, mut totals, mut data) = (Vec::new(), Vec::new(), Vec::<Row>::new());
        let last_with_numbers = rows.iter().rposition(|row| self.numbers_in(&row.1, &numeric) > 0);
        for (at, (row, cells)) in rows.into_iter().enumerate() {
            let is_above = data.is_empty() && last_with_numbers.is_some_and(|last| at < last);
            if data.is_empty() && is_row_of_units(&cells) {
                self.take_units(&cells);
            } else if (has_comments && is_comment(&cells)) || self.is_label(&cells, &numeric, is_above) {
                labels.push(row);
            } else if is_called_a_total(&cells) {
                totals.push(row);
            } else {
                data.push((row, cells));
            }
        }
        for at in [data.len().saturating_sub(1), 0] {
            if data.len() > 1 && self.sheet.places.is_empty() && self.adds_up(&data, at, &numeric, project) {
                let place = self.place(data.remove(at).0);
                self.notes.warnings.push(format!(
                    "Left out {place}, since it holds the sums of the other rows. If it is data, move it among them."
                ));
            }
        }
        self.notes.warnings.extend(self.doubt_of_last_row(&data));
        self.sheet.rows = data;
        for (what, rows) in [("the labels or comments", labels), ("the totals", totals)] {
            let listed = Vec::from_iter(rows.iter().take(12).map(usize::to_string)).join(", ");
            let (plural, more) =
                (if rows.len() > 1 { "s" } else { "" }, if rows.len() > 12 { " and more" } else { "" });
            self.notes
                .facts
                .extend((!rows.is_empty()).then(|| format!("Left out {what} in row{plural} {listed}{more}.")));
        }
    }

    /// Where each wave has one row, a last one with no number may be sums that are out of date.
    fn doubt_of_last_row(&self, rows: &[Row]) -> Option<String> {
        let wave = self.index_of("wave").filter(|_| !self.has("enemy") && !self.has("groups"))?;
        let first_without = rows.iter().position(|row| row.1.get(wave).is_none_or(|cell| *cell == Cell::Empty))?;
        let place = Some(self.place(rows[first_without].0)).filter(|_| first_without + 1 == rows.len())?;
        Some(format!(
            "There is no wave number in {place}, so it adds to the wave above. If it holds totals, delete it."
        ))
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

    /// Above the data, a row with words where its numbers would be. Anywhere, a lone phrase: a heading, a footnote or a rule.
    fn is_label(&self, cells: &[Cell], numeric: &[usize], is_above: bool) -> bool {
        if self.numbers_in(cells, numeric) > 0 || !self.sheet.places.is_empty() {
            return false;
        }
        let filled = Vec::from_iter(cells.iter().filter(|cell| **cell != Cell::Empty).map(Cell::text));
        if let [only] = &filled[..] {
            let is_groups =
                self.columns.get(cells.len() - 1).is_some_and(|own| own.key().is_some_and(|key| key != "wave"))
                    && self.kind.is_of_waves();
            let is_a_rule = squash(only).is_empty();
            return is_a_rule
                || (is_above && is_a_type(only))
                || (numeric.len() > 1 && only.contains([' ', ':']) && !is_groups);
        }
        let worded = Vec::from_iter(
            numeric.iter().filter_map(|&at| Some((at, cells.get(at)?))).filter(|own| !super::values::is_nothing(own.1)),
        );
        let is_telling =
            |&(at, cell): &(usize, &Cell)| self.columns[at].key() == Some("wave") || is_a_type(&cell.text());
        is_above && (worded.len() > 1 || worded.iter().any(is_telling))
    }

    /// Whether this row holds the sums of the others. One sum may be chance, unless the row is not filled in like them.
    fn adds_up(&self, rows: &[Row], at: usize, numeric: &[usize], project: &Project) -> bool {
        let cells = &rows[at].1;
        let cell = |key: &str| {
            cells.get(self.columns.iter().position(|own| own.key() == Some(key))?).filter(|cell| **cell != Cell::Empty)
        };
        let mut ids = project.enemies.iter().map(|own| &own.id.0).chain(project.towers.iter().map(|own| &own.id.0));
        let is_known = |cell: &Cell| ids.any(|id| *id == cell.text());
        let has_no_number = self.has("wave") && cell("wave").is_none_or(|own| !own.text().contains(char::is_numeric));
        let is_data = match self.kind.is_of_waves() {
            true => !has_no_number || cell("enemy").or(cell("groups")).is_some(),
            false => rows.len() < 3 || cell("id").or(cell("name")).is_some_and(is_known),
        };
        if is_data {
            return false;
        }
        let (mut sums, mut series, mut gaps) = (0, 0, usize::from(has_no_number));
        for &column in numeric.iter().filter(|&&own| self.columns[own].key() != Some("wave")) {
            let value = |row: &Row| row.1.get(column).and_then(number_in);
            let others = Vec::from_iter(rows.iter().enumerate().filter(|own| own.0 != at).map(|own| value(own.1)));
            let sum: f64 = others.iter().flatten().sum();
            let is_a_count = self.columns[column].key().is_some_and(|key| key.starts_with(COUNT_OF));
            // 10, 20, 30 is a series.
            let is_a_series = !has_no_number && matches!(others[..], [Some(a), Some(b)] if a.max(b) == 2.0 * a.min(b));
            series += usize::from(is_a_series);
            match value(&rows[at]) {
                Some(own) if (own - sum).abs() > SUM_ROUNDING => return false,
                Some(_) => {
                    sums += usize::from(is_a_count || others.iter().flatten().filter(|own| **own != 0.0).count() > 1)
                }
                None => gaps += usize::from(others.iter().all(Option::is_some)),
            }
        }
        (sums > 1 && series < sums) || (sums == 1 && gaps > 0)
    }
}
