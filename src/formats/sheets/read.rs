//! Files and pasted text as grids of cells.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;

use super::{Kind, json, workbook};
use crate::formats::{FileError, files};

pub const EXTENSIONS: &[&str] = &["csv", "tsv", "txt", "xlsx", "xlsm", "ods", "json"];
pub const MOST_BYTES: u64 = 16 << 20;
pub(super) const MOST_ROWS: usize = 100_000;
pub(super) const MOST_COLUMNS: usize = 1_024;
const MOST_CELLS: usize = 500_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    Number(f64),
    /// A number whose format shows a unit. A percentage is stored as a share.
    Measure {
        value: f64,
        unit: String,
        shows_sign: bool,
    },
    Date,
    /// An error such as `#N/A`.
    Error(String),
    /// A formula that was saved with no result.
    Uncalculated,
}

impl Cell {
    pub fn of_text(text: &str) -> Self {
        match text.trim() {
            "" => Self::Empty,
            text if is_error(text) => Self::Error(text.to_owned()),
            text => Self::Text(text.to_owned()),
        }
    }

    /// Without the apostrophe that keeps text from being a formula.
    pub fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => super::guard::remove(text),
            Self::Number(value) | Self::Measure { value, .. } => value.to_string(),
            Self::Error(text) => text.clone(),
            Self::Uncalculated => "a formula".to_owned(),
            Self::Date => "a date".to_owned(),
        }
    }
}

/// In any language, a spreadsheet's errors are `#`, capitals, and `!` or `?`; or one of a few without the mark.
fn is_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let is_shouted =
        rest.len() > 2 && rest.ends_with(['!', '?']) && !rest.contains(|own: char| own.is_lowercase() || own == ' ');
    is_shouted || ["N/A", "NV", "N/D", "N/B", "Н/Д", "GETTING_DATA"].contains(&rest.to_uppercase().as_str())
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// The level that its file says it is of.
    pub(super) level: String,
    /// Empty for text.
    pub name: String,
    /// Those that hold anything, each with its number as the spreadsheet shows it.
    pub rows: Vec<(usize, Vec<Cell>)>,
    pub is_hidden: bool,
    /// For text. Semicolons come with decimal commas, and commas with decimal points.
    pub separator: Option<u8>,
    /// For JSON: where each row is in the file.
    pub places: HashMap<usize, String>,
    /// For JSON: lists inside the entries are laid out as only this kind of table has them.
    pub only_for: Option<Kind>,
    /// For text: each row's number of cells, the empty ones included.
    pub widths: HashMap<usize, usize>,
    /// For text: the row in which a quote is never closed.
    pub open_quote: Option<usize>,
    /// For a workbook: the columns in which a format shows a thousandth of the number, and does not say of what.
    pub scaled: HashSet<usize>,
    cells: usize,
    text_bytes: usize,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Those that a designer can choose from, each once.
    pub fn names(sheets: &[Self]) -> Vec<&str> {
        let mut names = Vec::from_iter(
            sheets.iter().filter(|own| !own.name.is_empty() && !own.rows.is_empty()).map(|own| &*own.name),
        );
        names.dedup();
        names
    }

    /// Rows and columns count from 0, and cells come in reading order.
    pub fn put(&mut self, row: usize, column: usize, cell: Cell) -> Result<(), String> {
        if cell == Cell::Empty {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.0 != row + 1) {
            self.rows.push((row + 1, Vec::new()));
        }
        self.set(self.rows.len() - 1, column, cell)
    }

    /// Gives a merged cell's value to the rows below it, and a number to the columns beside it too: a title that is
    /// merged across a table is still one title.
    pub fn merge(&mut self, rows: RangeInclusive<usize>, columns: RangeInclusive<usize>) -> Result<(), String> {
        let Ok(first) = self.rows.binary_search_by_key(&(rows.start() + 1), |own| own.0) else { return Ok(()) };
        let cell = self.rows[first].1.get(*columns.start()).cloned().unwrap_or_default();
        let last = match cell {
            Cell::Empty => return Ok(()),
            Cell::Text(_) => *columns.start(),
            _ => *columns.end(),
        };
        for index in first..self.rows.partition_point(|own| own.0 <= rows.end() + 1) {
            (*columns.start()..=last).try_for_each(|column| self.set(index, column, cell.clone()))?;
        }
        Ok(())
    }

    fn set(&mut self, index: usize, column: usize, cell: Cell) -> Result<(), String> {
        let (row, cells) = (self.rows[index].0 - 1, &mut self.rows[index].1);
        self.cells += (column.saturating_add(1).saturating_sub(cells.len())).max(1);
        if row >= MOST_ROWS || column >= MOST_COLUMNS || self.cells > MOST_CELLS {
            return Err(format!(
                "row {}: past the limit of {MOST_ROWS} rows, {MOST_COLUMNS} columns and {MOST_CELLS} cells",
                row + 1
            ));
        }
        self.text_bytes += if let Cell::Text(text) = &cell { text.len() } else { 0 };
        if self.text_bytes as u64 > MOST_BYTES {
            return Err(format!("row {}: past the limit of {} MB of text", row + 1, MOST_BYTES >> 20));
        }
        cells.resize(cells.len().max(column + 1), Cell::Empty);
        cells[column] = cell;
        Ok(())
    }

    /// An empty sheet that goes on counting towards this one's limit.
    pub fn followed_by(&self, name: &str) -> Self {
        Self { cells: self.cells, text_bytes: self.text_bytes, ..Self::named(name) }
    }
}

/// A workbook's sheets, a JSON file's tables, or a text file read with each usual separator.
pub fn load(path: &Path, encoding: Option<&str>) -> Result<Vec<Sheet>, FileError> {
    let sheets = match files::expect_extension(path, EXTENSIONS)?.as_str() {
        "xlsx" | "xlsm" => workbook::xlsx(&files::read_bytes(path, MOST_BYTES)?),
        "ods" => workbook::ods(&files::read_bytes(path, MOST_BYTES)?),
        "json" => json::tables(&files::read_text_within(path, MOST_BYTES, encoding)?),
        _ => from_text(&files::read_text_within(path, MOST_BYTES, encoding)?),
    };
    sheets.map_err(FileError::of(path))
}

/// One sheet for each separator. The one whose header makes most sense is used.
pub fn from_text(text: &str) -> Result<Vec<Sheet>, String> {
    let read = |separator: u8| {
        let mut sheet = Sheet { separator: Some(separator), ..Sheet::default() };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut row, mut record) = (0, csv::StringRecord::new());
        while reader.read_record(&mut record).map_err(|error| error.to_string())? {
            // The reader skips empty lines, which a spreadsheet counts as rows.
            let start = record.position().map_or(0, |own| own.byte() as usize);
            let before =
                text[start..].bytes().take_while(|byte| b"\r\n".contains(byte)).filter(|&byte| byte == b'\n').count();
            row += before.saturating_sub(usize::from(text[..start].ends_with('\r')));
            record.iter().enumerate().try_for_each(|(column, cell)| sheet.put(row, column, Cell::of_text(cell)))?;
            row += 1;
            sheet.widths.extend(sheet.rows.last().filter(|last| last.0 == row).map(|_| (row, record.len())));
            let runs_on = record.iter().next_back().is_some_and(|last| last.contains('\n'));
            sheet.open_quote = (runs_on && !text.trim_end().ends_with('"')).then_some(row);
        }
        Ok(sheet)
    };
    [b'\t', b';', b',', b'|']
        .into_iter()
        .filter(|&own| own == b'\t' || text.as_bytes().contains(&own))
        .map(read)
        .collect()
}
