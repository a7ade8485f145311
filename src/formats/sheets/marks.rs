//! Whether the mark in a number such as `25,000` or `1.500` is for decimals or for thousands.

use super::Table;
use super::columns::Holds;
use super::read::Cell;
use super::units::parts;
use crate::formats::number::{self, DecimalMark};
use crate::model::Unit;

/// What the other numbers of a column and of its table show.
#[derive(Clone, Copy)]
pub struct Marks {
    column: Option<DecimalMark>,
    table: Option<DecimalMark>,
    separator: Option<u8>,
    is_whole: bool,
    /// It holds HP, gold, counts, pixels or milliseconds, which reach thousands and seldom have decimals.
    is_large: bool,
    /// Some number in the column has no mark at all.
    has_plain: bool,
}

fn texts(table: &Table, column: usize) -> impl Iterator<Item = &str> {
    table.cells(column).flat_map(|cell| if let Cell::Text(text) = cell { parts(text).0 } else { Vec::new() })
}

/// The decimal mark of these columns, if they show one and agree.
pub fn evident(table: &Table, columns: impl Iterator<Item = usize>) -> Option<DecimalMark> {
    let mut marks = columns.flat_map(|column| texts(table, column)).filter_map(number::evident_mark);
    marks.next().filter(|&first| marks.all(|other| other == first))
}

impl Marks {
    pub fn of(table: &Table, column: usize, holds: Holds, in_the_table: Option<DecimalMark>) -> Self {
        let (is_whole, unit) = (matches!(holds, Holds::Whole(_)), table.columns[column].meaning.unit.to_lowercase());
        Self {
            column: evident(table, [column].into_iter()),
            table: in_the_table,
            separator: table.sheet.separator,
            is_whole,
            is_large: is_whole
                || matches!(holds, Holds::Number(Unit::Hp | Unit::Gold, _))
                || ["ms", "px"].contains(&unit.as_str()),
            has_plain: texts(table, column).any(|text| text.trim().parse::<u64>().is_ok()),
        }
    }

    /// The decimal mark to read this text by, or `None` where nothing settles it.
    pub fn settle(&self, text: &str) -> Option<DecimalMark> {
        let (own, other) = if text.contains('.') {
            (DecimalMark::Point, DecimalMark::Comma)
        } else {
            (DecimalMark::Comma, DecimalMark::Point)
        };
        let (is_point, among_commas) = (own == DecimalMark::Point, self.separator == Some(b','));
        let is_round = self.is_large && (!is_point || text.trim_end().ends_with('0'));
        // Nothing that writes decimals pads one number with zeros and leaves the next without.
        let looks_grouped = is_round && (self.has_plain || (among_commas && !is_point));
        match (self.column, self.table) {
            (Some(mark), _) => Some(mark),
            (_, Some(mark)) => Some(mark).filter(|_| mark == other || !looks_grouped),
            _ if looks_grouped => Some(other),
            _ if !among_commas && (is_round || (self.is_large && self.has_plain)) => None,
            _ => Some(own).filter(|_| is_point && !self.is_whole && self.separator != Some(b';')),
        }
    }

    /// The first text whose mark is taken for thousands only because the column's other numbers are whole.
    pub fn guess<'a>(&self, table: &'a Table, column: usize) -> Option<&'a str> {
        let is_guessed = |text: &&str| {
            let is_conventional = self.separator == Some(b',') && text.contains(',');
            let value = number::parse_with(text, self.settle(text));
            number::parse_with(text, None).is_err() && value.is_ok_and(|own| own.abs() >= 1e3) && !is_conventional
        };
        texts(table, column).filter(|_| self.column.or(self.table).is_none()).find(is_guessed)
    }
}
