//! Files and pasted text as grids of cells.

use std::collections::HashMap;
use std::path::Path;

use super::workbook;
use crate::formats::{FileError, files};

pub const EXTENSIONS: &[&str] = &["csv", "tsv", "txt", "xlsx", "xlsm", "ods"];
pub(super) const MOST_BYTES: u64 = 16 << 20;
const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1_024;
const MOST_CELLS: usize = 500_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    Number(f64),
    /// Shown as a percentage and stored as a share.
    Share(f64),
    Date,
}

impl Cell {
    pub fn of_text(text: &str) -> Self {
        if text.trim().is_empty() { Self::Empty } else { Self::Text(text.trim().to_owned()) }
    }

    /// Without the apostrophe that keeps text from being a formula.
    pub fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => {
                text.strip_prefix('\'').filter(|rest| super::write::needs_guard(rest)).unwrap_or(text).to_owned()
            }
            Self::Number(value) | Self::Share(value) => value.to_string(),
            Self::Date => "a date".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Empty for text.
    pub name: String,
    /// Those that hold anything, each with its number as the spreadsheet shows it.
    pub rows: Vec<(usize, Vec<Cell>)>,
    /// Semicolons come with decimal commas.
    pub has_semicolons: bool,
    /// For text: each row's number of cells, the empty ones included.
    pub widths: HashMap<usize, usize>,
    /// For text: the row in which a quote is never closed.
    pub open_quote: Option<usize>,
    cells: usize,
    text_bytes: usize,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Rows and columns count from 0, and cells come in reading order.
    pub fn put(&mut self, row: usize, column: usize, cell: Cell) -> Result<(), String> {
        if cell == Cell::Empty {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.0 != row + 1) {
            self.rows.push((row + 1, Vec::new()));
        }
        let Some((_, cells)) = self.rows.last_mut() else { return Ok(()) };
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

/// A workbook's sheets, or a text file read with each usual separator.
pub fn load(path: &Path) -> Result<Vec<Sheet>, FileError> {
    let sheets = match files::expect_extension(path, EXTENSIONS)?.as_str() {
        "xlsx" | "xlsm" => workbook::xlsx(&files::read_bytes(path, MOST_BYTES)?),
        "ods" => workbook::ods(&files::read_bytes(path, MOST_BYTES)?),
        _ => from_text(&files::read_text_within(path, MOST_BYTES)?),
    };
    sheets.map_err(|cause| FileError::Content { path: path.to_owned(), cause })
}

/// One sheet for each separator. The one whose header makes most sense is used.
pub fn from_text(text: &str) -> Result<Vec<Sheet>, String> {
    let read = |separator: u8| {
        let mut sheet = Sheet { has_semicolons: separator == b';', ..Sheet::default() };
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
