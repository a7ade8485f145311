//! One table: the sheet and the header that fit best, with the designer's choices on top.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::body::number_in;
use super::headers::{Claim, Headers, drop_weaker_claims, with_ends_below};
use super::read::{Cell, Sheet};
use super::{Column, Kind};
use crate::formats::notes::{Notes, flags, quoted};
use crate::formats::words::squash;
use crate::model::{Choices, Level, Meaning, Project};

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
            // Many columns that loosely name one field are one piece of evidence.
            let keys: HashSet<_> = columns.iter().filter_map(Column::key).collect();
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

    /// The sheet and row with the most headers that this kind of table knows. Of several such sheets, the one named
    /// after the level, or else after the kind, is taken.
    fn best(mut all: Vec<Self>, kind: Kind, level: Option<&Level>, notes: &mut Notes) -> Option<Self> {
        if all.iter().any(|own| !own.sheet.is_hidden && own.score.0 >= FITTING_COLUMNS) {
            all.retain(|own| !own.sheet.is_hidden);
        }
        all.sort_by_cached_key(|header| {
            let (sheet, known) = (header.sheet, header.score.0);
            let is_json = !sheet.places.is_empty();
            let steps = Vec::from_iter([&*sheet.name].into_iter().chain(sheet.name.split('/')).map(squash));
            let names = level.into_iter().flat_map(|level| [squash(&level.id.0), squash(&level.name)]);
            let is_the_levels = names.into_iter().any(|name| !name.is_empty() && steps.contains(&name));
            let is_the_kinds = steps
                .last()
                .is_some_and(|last| last.contains(&kind.name()[..4]) && !(is_json && last.ends_with(char::is_numeric)));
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
        let mut all = all.into_iter();
        let best = all.next()?;
        let name = &best.sheet.name;
        let rivals =
            all.filter(|own| own.score.0 == best.score.0 && ![name.as_str(), ""].contains(&own.sheet.name.as_str()));
        let rivals = quoted(rivals.map(|own| &own.sheet.name));
        let what = if best.sheet.places.is_empty() { "sheet" } else { "table" };
        notes.facts.extend(
            (!rivals.is_empty())
                .then(|| format!("Read the {what} \"{name}\", and not {rivals}, which would also fit.")),
        );
        notes.warnings.extend(best.sheet.is_hidden.then(|| format!("The sheet \"{name}\" is hidden in the workbook.")));
        Some(best)
    }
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
        let (header_row, header) = &sheet.rows[at];
        let mut table = Self { kind, overlong_rows: HashSet::new(), columns, sheet: sheet.clone(), notes };
        table.sheet.rows.drain(..=at);
        table.keep_data(header, project);
        table.find_ids();
        table.drop_ranks(project, level);

        // A separator at the end of every row is a habit. At the end of only some, it means that cells have shifted.
        let (rows, width) = (&table.sheet.rows, table.columns.len());
        let is_wider = |row: &usize| sheet.widths.get(row) > sheet.widths.get(header_row);
        let is_habit = rows.len() > 1 && rows.iter().all(|own| is_wider(&own.0));
        let overlong = rows.iter().filter(|(row, cells)| is_wider(row) && (!is_habit || cells.len() > width));
        table.overlong_rows = overlong.map(|own| own.0).collect();
        Ok(table)
    }

    /// With no column of ids or names, the first that has a different word in each row gives them.
    fn find_ids(&mut self) {
        if self.kind.is_of_waves() || self.has("id") || self.has("name") || self.known_columns() == 0 {
            return;
        }
        let holds_ids = |&at: &usize| {
            let mut seen = HashSet::new();
            let is_id = |cell: &Cell| {
                matches!(cell, Cell::Text(_) | Cell::Error(_)) && number_in(cell).is_none() && seen.insert(cell.text())
            };
            self.columns[at].key().is_none() && self.columns[at].claim != Claim::Chosen && self.cells(at).all(is_id)
        };
        if let Some(at) = (0..self.columns.len()).find(holds_ids) {
            self.columns[at].meaning.field = Some("id".to_owned());
            self.notes.facts.push(format!("Took the ids from {}.", self.describe(at)));
        }
    }

    /// In a table of one level's waves, `level` is often the enemy's strength. It then names none of the project's
    /// levels, and the waves' numbers run on where it changes.
    fn drop_ranks(&mut self, project: &Project, level: Option<usize>) {
        let (Some(at), Some(wave)) = (self.index_of("level"), self.index_of("wave")) else { return };
        let is_a_level =
            |cell: &Cell| super::waves::find(&project.levels, &cell.text(), |own| [&own.id.0, &own.name]).is_some();
        let filled = || self.cells(at).filter(|cell| **cell != Cell::Empty);
        // With no level named, only numbers are taken for ranks.
        let is_for_one_level =
            level.is_some() || (project.levels.len() == 1 && filled().all(|cell| number_in(cell).is_some()));
        let runs_on = self.cells(wave).filter_map(number_in).is_sorted();
        if is_for_one_level && runs_on && self.columns[at].claim != Claim::Chosen && !filled().any(is_a_level) {
            self.columns[at].meaning = Meaning::default();
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.index_of(key).is_some()
    }

    pub(super) fn index_of(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.key() == Some(key))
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

    pub(super) fn left_out(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.columns.iter().enumerate().filter(|(_, own)| own.key().is_none() && !squash(&own.header).is_empty())
    }

    /// An error for a column that is needed and not there.
    pub(super) fn lacks(&self, key: &str, cause: &str) -> String {
        match self.left_out().next() {
            None => cause.to_owned(),
            Some(_) => format!(
                "{cause}. These columns were left out: {}. If one is the {key}, say so{}",
                quoted(self.left_out().map(|own| &own.1.header)),
                flags(format_args!("--column \"HEADER={key}\""))
            ),
        }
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
            Some(own) => format!("column {letters} (\"{}\")", own.header),
            None => format!("column {letters}"),
        }
    }
}
