//! A sheet's header, and what each of its columns means.

use super::Kind;
use super::columns::squash;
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
}

impl Table {
    /// The sheet and row with the most headers that this kind of table knows.
    pub fn find(sheets: &[Sheet], kind: Kind, project: &Project) -> Result<Self, String> {
        let names = kind.names(project);
        let mut best: Option<(_, &Sheet, usize, Vec<Column>)> = None;
        for sheet in sheets {
            for (at, (_, cells)) in sheet.rows.iter().enumerate().take(HEADER_DEPTH) {
                let columns: Vec<_> = cells.iter().map(|cell| column(&cell.text(), &names)).collect();
                let known = columns.iter().filter(|column| column.key.is_some()).count();
                let is_named = squash(&sheet.name).contains(&kind.name()[..4]);
                // A title can look like a header of one column, and then the real one is below it.
                let score = (
                    known,
                    is_named && known > 0,
                    if known == 0 { cells.len() } else { 0 },
                    if known == 1 && cells.len() == 1 { at } else { 0 },
                );
                if best.as_ref().is_none_or(|(most, ..)| score > *most) {
                    best = Some((score, sheet, at, columns));
                }
            }
        }
        let (_, sheet, at, mut columns) = best.ok_or("there is nothing in it")?;
        // Of `id` and `type`, say, the one that is the key itself wins.
        for exact in columns
            .clone()
            .into_iter()
            .filter(|own| own.key.as_deref().is_some_and(|key| squash(&own.header).starts_with(&squash(key))))
        {
            let is_rival = |own: &&mut Column| {
                own.key == exact.key
                    && !own.key.as_deref().is_some_and(|key| squash(&own.header).starts_with(&squash(key)))
            };
            columns.iter_mut().filter(is_rival).for_each(|rival| rival.key = None);
        }
        let mut body = sheet.clone();
        body.rows.drain(..=at);
        let is_comment = |cells: &[Cell]| cells.len() == 1 && cells[0].text().starts_with('#');
        body.rows.retain(|(_, cells)| *cells != sheet.rows[at].1 && !is_comment(cells));
        Ok(Self { kind, columns, sheet: body })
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
    let (name, bracketed) = header
        .split_once(['(', '[', '（'])
        .map_or((header, ""), |(name, rest)| (name, rest.trim_end_matches([')', ']', '）', ' '])));
    let name = squash(name);
    let matches = names.iter().filter_map(|own| Some((own, name.strip_prefix(&own.0)?)));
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
