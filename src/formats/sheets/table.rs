//! One table: the sheet and the header that fit best, with the designer's choices on top.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::headers::{Claim, Headers, drop_weaker_claims, with_ends_below};
use super::read::{Cell, Sheet};
use super::remarks::column_flag;
use super::{Column, Kind};
use crate::formats::notes::{Notes, flags, quoted, with_value};
use crate::formats::words::squash;
use crate::model::{Choices, Level, Project};

/// The header is looked for in this many rows with anything in them.
const HEADER_DEPTH: usize = 30;
/// A visible sheet with this many known columns is taken before any hidden one.
const FITTING_COLUMNS: usize = 2;

#[derive(Clone, Debug)]
pub struct Table {
    pub kind: Kind,
    pub columns: Vec<Column>,
    /// Only its rows of data.
    pub(super) sheet: Sheet,
    /// Those with more cells than the header.
    pub(super) overlong_rows: HashSet<usize>,
    /// We exported it, though it may have been edited since.
    pub(super) is_ours: bool,
    /// On which sheet, rows and columns were taken.
    pub(super) notes: Notes,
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
    fn find(sheet: &'a Sheet, headers: &Headers, choices: &Choices) -> Option<Self> {
        let depth = if sheet.places.is_empty() { HEADER_DEPTH } else { 1 };
        let rows = sheet.rows.iter().enumerate().take(depth).map(|(at, (_, cells))| {
            let mut columns =
                headers.columns(&with_ends_below(cells, sheet.rows.get(at + 1).map_or(&[], |own| &own.1)));
            for column in &mut columns {
                let loosely =
                    || choices.columns.iter().find(|own| own.0.eq_ignore_ascii_case(&column.header)).map(|own| own.1);
                if let Some(meaning) = choices.columns.get(&column.header).or_else(loosely) {
                    column.is_an_end &= column.meaning.field == meaning.field;
                    (column.meaning, column.claim) = (meaning.clone(), Claim::Chosen);
                }
            }
            // Many columns that loosely name one field are one piece of evidence, and many guesses at it are none.
            let is_evidence = |own: &&Column| {
                own.claim > Claim::Guess || columns.iter().filter(|other| other.key() == own.key()).nth(1).is_none()
            };
            let keys: HashSet<_> = columns.iter().filter(is_evidence).filter_map(Column::key).collect();
            let score = match (keys.len(), cells.len()) {
                (0, width) => (0, width),
                // A title can look like a header of one column, and then the real one is below it.
                (1, 1) => (1, at),
                (1, _) => (1, HEADER_DEPTH),
                (known, _) => (known, columns.iter().filter(|own| own.claim > Claim::Loose).count()),
            };
            Self { sheet, at, columns, score }
        });
        rows.min_by_key(|header| Reverse(header.score))
    }

    /// The objects around a JSON table, and those inside its entries, also look like tables, but have fewer of these.
    fn known_cells(&self) -> usize {
        let cells = self.sheet.rows[self.at + 1..].iter().flat_map(|row| row.1.iter().zip(&self.columns));
        cells.filter(|(cell, column)| **cell != Cell::Empty && column.key().is_some()).count()
    }

    /// Whether its sheet is named after the level, and whether after the kind.
    fn is_named_after(&self, kind: Kind, level: Option<&Level>) -> (bool, bool) {
        let last = squash(self.sheet.name.rsplit('/').next().unwrap_or_default());
        let is_an_entry = !self.sheet.places.is_empty() && last.ends_with(char::is_numeric);
        (level.is_some_and(|level| names_level(self.sheet, level)), last.contains(&kind.name()[..4]) && !is_an_entry)
    }

    /// Says which other sheets were passed over, though they would also fit.
    fn name_rivals(&self, others: &[Self], kind: Kind, level: Option<&Level>, notes: &mut Notes) {
        let (name, is_json) = (&self.sheet.name, !self.sheet.places.is_empty());
        let is_inside = |inner: &str, outer: &str| outer.is_empty() || inner.starts_with(&format!("{outer}/"));
        let is_apart = |own: &str| own != name && !is_inside(own, name) && !is_inside(name, own);
        let has_rows = |own: &Self| {
            let has = |key| own.columns.iter().any(|column| column.key() == Some(key));
            (has("hp") && has("speed")) || (has("damage") && has("range"))
        };
        let rivals = Vec::from_iter(
            others.iter().filter(|own| is_apart(&own.sheet.name) && (own.score.0 == self.score.0 || has_rows(own))),
        );
        let named = self.is_named_after(kind, level);
        let doubt = rivals.iter().find(|own| has_rows(own) || own.is_named_after(kind, level) >= named);
        let (what, listed) =
            (if is_json { "table" } else { "sheet" }, quoted(rivals.iter().map(|own| &own.sheet.name)));
        let text = format!("Read the {what} \"{name}\", and not {listed}, which would also fit.");
        match doubt {
            Some(other) => {
                let flag = flags(with_value("--sheet", &other.sheet.name));
                notes.warnings.push(format!("{text} To read another, choose it{flag}."));
            }
            None => notes.facts.extend((!rivals.is_empty()).then_some(text)),
        }
    }

    /// The sheet and row with the most headers that this kind of table knows. Of several such sheets, the one named
    /// after the level, or else after the kind, is taken.
    fn best(mut all: Vec<Self>, kind: Kind, level: Option<&Level>, notes: &mut Notes) -> Option<Self> {
        if all.iter().any(|own| !own.sheet.is_hidden && own.score.0 >= FITTING_COLUMNS) {
            all.retain(|own| !own.sheet.is_hidden);
        }
        all.sort_by_cached_key(|header| {
            let (sheet, known) = (header.sheet, header.score.0);
            let (is_the_levels, is_the_kinds) = header.is_named_after(kind, level);
            let is_json = !sheet.places.is_empty();
            // JSON leaves out a field that no entry needs, so there a table's name says more than its width.
            let by_name =
                (is_json && known >= FITTING_COLUMNS).then_some((is_the_levels && is_the_kinds, is_the_kinds));
            Reverse((
                by_name,
                known,
                !sheet.is_hidden,
                is_the_levels,
                is_the_kinds,
                sheet.only_for.is_some(),
                is_json.then(|| header.known_cells()),
                header.score,
            ))
        });
        let best = (!all.is_empty()).then(|| all.remove(0))?;
        let name = &best.sheet.name;
        best.name_rivals(&all, kind, level, notes);
        notes.warnings.extend(best.sheet.is_hidden.then(|| format!("The sheet \"{name}\" is hidden in the workbook.")));
        Some(best)
    }
}

/// Whether the sheet's name, or a step of a JSON table's path, is the level's.
pub(super) fn names_level(sheet: &Sheet, level: &Level) -> bool {
    let names = [squash(&level.id.0), squash(&level.name)];
    [&*sheet.name, &*sheet.level]
        .into_iter()
        .chain(sheet.name.split('/'))
        .map(squash)
        .any(|own| !own.is_empty() && names.contains(&own))
}

impl Table {
    pub fn find(
        sheets: &[Sheet],
        kind: Kind,
        project: &Project,
        level: Option<usize>,
        choices: &Choices,
    ) -> Result<Self, String> {
        let (headers, mut notes) = (Headers::new(kind, project), Notes::default());
        let is_chosen =
            |sheet: &&Sheet| choices.sheet.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&sheet.name));
        let offered = sheets.iter().filter(|sheet| sheet.only_for.is_none_or(|own| own == kind)).filter(is_chosen);
        let all = offered.filter_map(|sheet| Header::find(sheet, &headers, choices)).collect();
        let best = Header::best(all, kind, level.and_then(|level| project.levels.get(level)), &mut notes);
        let Header { sheet, at, mut columns, .. } = best.ok_or_else(|| match &choices.sheet {
            Some(name) => {
                format!("there is nothing in a sheet \"{name}\"; the sheets are: {}", quoted(Sheet::names(sheets)))
            }
            None => "there is no table in it".to_owned(),
        })?;
        if let Some(row) = sheet.open_quote {
            return Err(format!("row {row}: a quote is never closed"));
        }
        drop_weaker_claims(&mut columns);
        let header_row = &sheet.rows[at].0;
        let is_ours = columns.iter().any(Column::is_the_fingerprint);
        let ends_empty = columns.pop_if(|last| last.is_the_fingerprint()).is_some();
        let mut table = Self { kind, overlong_rows: HashSet::new(), columns, sheet: sheet.clone(), is_ours, notes };
        table.keep_data(at, project)?;
        table.settle_by_contents(project, level);
        let taken: HashSet<_> = table.columns.iter().filter_map(|own| own.meaning.field.clone()).collect();
        for at in Vec::from_iter(table.left_out().map(|own| own.0)) {
            let nearest =
                || headers.nearest(&table.columns[at].header, |key| !taken.contains(key) && table.may_hold(at, key));
            table.columns[at].likeliest = table.columns[at].likeliest.clone().or_else(nearest);
        }

        // A separator at the end of every row is a habit. At the end of only some, it means that cells have shifted.
        let (rows, width) = (&table.sheet.rows, table.columns.len());
        let is_wider = |row: &usize| sheet.widths.get(row) > sheet.widths.get(header_row);
        let is_habit = rows.len() > 1 && rows.iter().all(|own| is_wider(&own.0));
        let overlong = rows.iter().filter(|(row, cells)| match cells.len() > width {
            true => is_wider(row) || ends_empty,
            false => is_wider(row) && !is_habit,
        });
        table.overlong_rows = overlong.map(|own| own.0).collect();
        Ok(table)
    }

    /// The keys to offer for its columns, with those that they have.
    pub fn keys(&self, project: &Project) -> Vec<String> {
        let mut keys = self.kind.keys(project);
        for key in self.columns.iter().filter_map(Column::key) {
            keys.extend(keys.iter().all(|own| own != key).then(|| key.to_owned()));
        }
        keys
    }

    pub fn has(&self, key: &str) -> bool {
        self.index_of(key).is_some()
    }

    pub(super) fn index_of(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.key() == Some(key))
    }

    /// Whether another column has its header, so that no flag can tell the two apart.
    pub(super) fn has_twin(&self, column: usize) -> bool {
        self.columns.iter().filter(|own| own.header.eq_ignore_ascii_case(&self.columns[column].header)).count() > 1
    }

    pub fn known_columns(&self) -> usize {
        self.columns.iter().filter_map(Column::key).count()
    }

    pub fn sheet_name(&self) -> &str {
        &self.sheet.name
    }

    /// One for each row of data.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.sheet.rows.iter().map(move |(_, cells)| cells.get(column).unwrap_or(&Cell::Empty))
    }

    /// The first few values of a column.
    pub fn samples(&self, column: usize) -> Vec<String> {
        self.cells(column).take(3).map(Cell::text).collect()
    }

    /// The cells of a column that are not empty.
    pub(super) fn filled(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.cells(column).filter(|cell| **cell != Cell::Empty)
    }

    /// The columns with a header and something under it that are not read, though the designer has not said so.
    pub(super) fn left_out(&self) -> impl Iterator<Item = (usize, &Column)> {
        // A JSON field that holds a list of objects has no cell.
        let holds_something = |at| !self.sheet.places.is_empty() || self.filled(at).next().is_some();
        self.columns.iter().enumerate().filter(move |&(at, own)| {
            own.key().is_none() && own.claim != Claim::Chosen && !own.header.is_empty() && holds_something(at)
        })
    }

    /// An error for a column that is needed and not there.
    pub(super) fn lacks(&self, key: &str, cause: &str) -> String {
        let is_numeric = self.kind.holds(key).is_numeric();
        let likeness = |&(at, column): &(usize, &Column)| {
            let meant = column.likeliest.as_ref().map(|own| own.field.as_deref() == Some(key));
            let suits = self.filled(at).all(|cell| super::body::number_in(cell).is_some() == is_numeric);
            Reverse((meant == Some(true), meant.is_none(), suits))
        };
        let Some((_, column)) = self.left_out().min_by_key(likeness) else { return cause.to_owned() };
        let meant = column.likeliest.as_ref().filter(|own| own.field.as_deref() == Some(key));
        format!(
            "{cause}. These columns were left out: {}. If \"{}\" is the {key}, say so{}",
            quoted(self.left_out().map(|own| &own.1.header)),
            column.header,
            column_flag(&column.header, key, meant.map_or("", |own| &own.unit))
        )
    }

    pub(super) fn place(&self, row: usize) -> String {
        match self.sheet.places.get(&row) {
            Some(place) => format!("entry \"{place}\""),
            None if self.sheet.name.is_empty() => format!("row {row}"),
            None => format!("sheet \"{}\", row {row}", self.sheet.name),
        }
    }

    /// Its letter and its header.
    pub(super) fn describe(&self, column: usize) -> String {
        let digits = std::iter::successors(Some(column), |own| (own / 26).checked_sub(1))
            .map(|own| char::from(b'A' + (own % 26) as u8));
        let letters: String = Vec::from_iter(digits).into_iter().rev().collect();
        match self.columns.get(column) {
            Some(own) if !self.sheet.places.is_empty() => format!("field \"{}\"", own.header),
            Some(own) if !own.header.is_empty() => format!("column {letters} (\"{}\")", own.header),
            _ => format!("column {letters}"),
        }
    }
}
