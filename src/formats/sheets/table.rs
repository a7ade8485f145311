//! A sheet's header, and what each of its columns means.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Kind;
use super::columns::{COUNT_OF, squash};
use super::read::{Cell, Sheet};
use super::values::is_unit;
use crate::model::Project;

/// The header is looked for in this many rows with anything in them.
const HEADER_DEPTH: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub header: String,
    /// One of [`Kind::keys`], or `None` to leave the column out.
    pub key: Option<String>,
    /// As written; empty for our own.
    pub unit: String,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub kind: Kind,
    pub columns: Vec<Column>,
    /// Only the rows below the header.
    pub(super) sheet: Sheet,
    /// Those with more cells than the header.
    pub(super) overlong_rows: HashSet<usize>,
    /// Which of several fitting sheets was read, in words.
    pub(super) choice: Option<String>,
}

/// A sheet's likeliest header.
struct Header<'a> {
    sheet: &'a Sheet,
    /// An index into its rows.
    at: usize,
    columns: Vec<Column>,
    /// The columns that are known, and what breaks a tie.
    score: (usize, usize),
}

impl<'a> Header<'a> {
    fn find(sheet: &'a Sheet, names: &[(String, String, &str)]) -> Option<Self> {
        let rows = sheet.rows.iter().enumerate().take(HEADER_DEPTH).map(|(at, (_, cells))| {
            let columns: Vec<_> = cells.iter().map(|cell| column(&cell.text(), names)).collect();
            let score = match (columns.iter().filter(|column| column.key.is_some()).count(), cells.len()) {
                (0, width) => (0, width),
                // A title can look like a header of one column, and then the real one is below it.
                (1, 1) => (1, at),
                (1, _) => (1, HEADER_DEPTH),
                (known, _) => (known, 0),
            };
            Self { sheet, at, columns, score }
        });
        rows.min_by_key(|header| Reverse(header.score))
    }
}

/// Some sheets have their units in a row of their own, below the header.
fn is_row_of_units(cells: &[Cell]) -> bool {
    let is_one = |text: String| !text.contains(|own: char| own.is_ascii_digit()) && is_unit(&text);
    cells.len() > 1
        && cells.iter().all(|cell| is_one(cell.text()))
        && (cells[0] == Cell::Empty || cells[0].text().starts_with(['(', '[']))
}

/// A column called by the key itself beats one with another name for it. Beside a name, a bare `type` is a category.
fn drop_weaker_claims(columns: &mut [Column]) {
    let is_exact = |own: &Column| own.key.as_deref().is_some_and(|key| squash(&own.header).starts_with(&squash(key)));
    let exact: HashSet<_> = columns.iter().filter(|own| is_exact(own)).map(|own| own.key.clone()).collect();
    let has_names = columns.iter().any(|own| own.key.as_deref() == Some("name"));
    for column in columns {
        if (exact.contains(&column.key) && !is_exact(column)) || (has_names && squash(&column.header) == "type") {
            column.key = None;
        }
    }
}

impl Table {
    /// The sheet and row with the most headers that this kind of table knows. Of several such sheets, the one named
    /// after the level, or else after the kind, is taken.
    pub fn find(sheets: &[Sheet], kind: Kind, project: &Project, level: Option<usize>) -> Result<Self, String> {
        let (names, level) = (kind.names(project), level.and_then(|level| project.levels.get(level)));
        let mut headers = Vec::from_iter(sheets.iter().filter_map(|sheet| Header::find(sheet, &names)));
        headers.sort_by_key(|header| {
            let name = squash(&header.sheet.name);
            let is_the_levels = level.is_some_and(|level| {
                !name.is_empty() && [&level.id.0, &level.name].iter().any(|own| squash(own) == name)
            });
            Reverse((header.score.0, is_the_levels, name.contains(&kind.name()[..4]), header.score))
        });
        let rivals = headers.iter().filter(|own| own.score.0 == headers[0].score.0 && !own.sheet.name.is_empty());
        let choice = match &Vec::from_iter(rivals.map(|own| format!("\"{}\"", own.sheet.name)))[..] {
            [first, rest @ ..] if !rest.is_empty() => {
                Some(format!("Read the sheet {first}, and not {}, which would also fit.", rest.join(", ")))
            }
            _ => None,
        };
        let Header { sheet, at, mut columns, .. } = headers.into_iter().next().ok_or("there is nothing in it")?;
        if let Some(row) = sheet.open_quote {
            return Err(format!("row {row}: a quote is never closed"));
        }
        drop_weaker_claims(&mut columns);
        let (mut body, (header_row, header)) = (sheet.clone(), &sheet.rows[at]);
        body.rows.drain(..=at);
        body.rows.retain(|(_, cells)| cells != header && !(cells.len() == 1 && cells[0].text().starts_with('#')));
        if let Some(units) = body.rows.first().map(|own| &own.1).filter(|cells| is_row_of_units(cells)) {
            let unlabelled = columns.iter_mut().zip(units).filter(|own| own.0.unit.is_empty() || own.0.unit == "?");
            unlabelled.filter(|own| *own.1 != Cell::Empty).for_each(|(column, unit)| column.unit = unit.text());
            body.rows.remove(0);
        }
        // A separator at the end of every row is a habit. At the end of only some, it means that cells have shifted.
        let is_wider = |row: &usize| sheet.widths.get(row) > sheet.widths.get(header_row);
        let is_habit = body.rows.len() > 1 && body.rows.iter().all(|own| is_wider(&own.0));
        let overlong =
            body.rows.iter().filter(|(row, cells)| is_wider(row) && (!is_habit || cells.len() > columns.len()));
        Ok(Self { kind, overlong_rows: overlong.map(|own| own.0).collect(), columns, sheet: body, choice })
    }

    pub fn has(&self, key: &str) -> bool {
        self.columns.iter().any(|column| column.key.as_deref() == Some(key))
    }

    pub fn known_columns(&self) -> usize {
        self.columns.iter().filter(|column| column.key.is_some()).count()
    }

    /// The first few values of a column.
    pub fn samples(&self, column: usize) -> Vec<String> {
        self.sheet.rows.iter().take(3).map(|(_, cells)| cells.get(column).map(Cell::text).unwrap_or_default()).collect()
    }

    pub(super) fn place(&self, row: usize) -> String {
        if self.sheet.name.is_empty() {
            format!("row {row}")
        } else {
            format!("sheet \"{}\", row {row}", self.sheet.name)
        }
    }

    /// Its letter and its header.
    pub(super) fn describe(&self, column: usize) -> String {
        let digits = std::iter::successors(Some(column), |own| (own / 26).checked_sub(1))
            .map(|own| char::from(b'A' + (own % 26) as u8));
        let letters: String = Vec::from_iter(digits).into_iter().rev().collect();
        self.columns
            .get(column)
            .map_or(format!("column {letters}"), |own| format!("column {letters} (\"{}\")", own.header))
    }
}

/// A unit is in brackets, as in `Speed (px/s)`, or at the end, as in `cooldown_ms`.
fn column(header: &str, names: &[(String, String, &str)]) -> Column {
    // An enemy's column is its whole name, brackets and all, and of two that squash alike the exact one.
    let whole = squash(header);
    let counts =
        Vec::from_iter(names.iter().filter(|own| own.1.starts_with(COUNT_OF) && own.0 == whole).map(|own| &own.1));
    let is_field = names.iter().any(|own| own.0 == whole && !own.1.starts_with(COUNT_OF));
    let count = counts
        .iter()
        .find(|key| key[COUNT_OF.len()..] == *header)
        .or(counts.first().filter(|first| counts.iter().all(|key| key == *first)));
    if let Some(&key) = count.filter(|_| !is_field) {
        return Column { header: header.to_owned(), key: Some(key.clone()), unit: String::new() };
    }
    let (name, bracketed) = header
        .split_once(['(', '[', '（'])
        .map_or((header, ""), |(name, rest)| (name, rest.trim_end_matches([')', ']', '）', ' '])));
    let name = squash(name);
    let matches = names
        .iter()
        .filter(|own| !own.1.starts_with(COUNT_OF))
        .filter_map(|own| Some((own, name.strip_prefix(&own.0)?)));
    // One letter after a name is a plural as often as it is seconds, unless it stands apart.
    let stands_apart = |rest: &str| {
        rest.chars().count() > 1
            || rest == "%"
            || header.trim_end().chars().rev().nth(1).is_some_and(|own| !own.is_alphanumeric())
    };
    let found = matches
        .filter(|(_, rest)| rest.is_empty() || (is_unit(rest) && stands_apart(rest)))
        .min_by_key(|(_, rest)| rest.len());
    let unit = found.and_then(|((.., own), rest)| [bracketed, rest, own].into_iter().find(|unit| !unit.is_empty()));
    Column {
        header: header.to_owned(),
        key: found.map(|own| own.0.1.clone()),
        unit: unit.unwrap_or_default().trim().to_owned(),
    }
}
