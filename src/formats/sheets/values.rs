//! Cells as values in our units.

use serde_json::{Value, json};

use super::columns::{COUNT_OF, Holds, LOOSELY_USED};
use super::headers::Claim;
use super::marks::{self, Marks};
use super::read::Cell;
use super::units::{SHARE, convert, parts, tidy};
use super::{Table, doubts, waves};
use crate::formats::notes::{Notes, quoted};
use crate::formats::number;
use crate::model::{Bounds, Prey, Unit, Units};

/// Multipliers, where 1 changes nothing. In these, `+30%` is 1.3.
const MULTIPLIERS: [&str; 5] = ["hp_scale", "crit_factor", "ramp_limit", "chain_factor", "splash_factor"];
const NOTHING: [&str; 7] = ["-", "–", "—", "n/a", "na", "null", "none"];

/// A column that is read.
#[derive(Clone, Copy)]
pub struct Mapped<'a> {
    pub index: usize,
    pub key: &'a str,
    pub holds: Holds,
    pub marks: Marks,
    /// Its percentages are changes to a multiplier.
    holds_changes: bool,
}

pub struct Reader<'a> {
    pub table: &'a Table,
    units: Units,
    pub mapped: Vec<Mapped<'a>>,
    /// For each column that is left out for what it holds: where, and why.
    unreadable: Vec<String>,
}

/// The filled cells of one row, by key. A wave's number is a span, such as `[1, 3]`.
#[derive(Clone)]
pub struct Record<'a> {
    pub row: usize,
    pub values: Vec<(&'a str, Value)>,
}

impl Record<'_> {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.iter().find(|own| own.0 == key).map(|own| &own.1)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a Table, units: Units) -> Result<Self, String> {
        let keys = table.columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.key()?)));
        let keys = Vec::from_iter(keys.map(|(index, key)| (index, key, table.kind.holds(key))));
        let usual_mark = marks::evident(table, keys.iter().filter(|own| own.2.is_numeric()).map(|own| own.0));
        let mut mapped = Vec::<Mapped>::new();
        for (index, key, holds) in keys {
            let is_one_roll = |other: usize| table.columns[other].is_an_end && table.columns[index].is_an_end;
            if let Some(first) = mapped.iter().find(|own| own.key == key && !is_one_roll(own.index)) {
                let (first, second) = (table.describe(first.index), table.describe(index));
                return Err(format!("{first} and {second} both give {key}; rename or leave out one"));
            }
            let holds_changes = MULTIPLIERS.contains(&key) && table.cells(index).any(has_sign);
            mapped.push(Mapped { index, key, holds, marks: Marks::of(table, index, holds, usual_mark), holds_changes });
        }
        if table.sheet.rows.is_empty() || mapped.is_empty() {
            let usual = Vec::from_iter(table.kind.fields().iter().take(6).map(|field| field.0)).join(", ");
            let kind = table.kind.name();
            return Err(format!("found no header with rows below it; a table of {kind} has columns such as {usual}"));
        }
        let mut reader = Self { table, units, mapped, unreadable: Vec::new() };
        let faults =
            Vec::from_iter(reader.mapped.iter().filter_map(|own| Some((own.index, reader.other_meaning(own)?))));
        reader.mapped.retain(|own| faults.iter().all(|fault| fault.0 != own.index));
        reader.unreadable = faults.into_iter().map(|fault| fault.1).collect();
        Ok(reader)
    }

    /// Why a column with a loose name does not hold what we mean by it, if it does not.
    fn other_meaning(&self, column: &Mapped) -> Option<String> {
        let claim = self.table.columns[column.index].claim;
        let is_loose = claim != Claim::Chosen
            && (LOOSELY_USED.contains(&column.key) || (claim == Claim::Loose && column.holds.is_numeric()));
        self.table.sheet.rows.iter().filter(|_| is_loose).find_map(|(row, cells)| {
            let cell = cells.get(column.index).filter(|cell| !is_blank(cell, column))?;
            let cause = match self.value(cell, column) {
                Err(cause) => cause,
                Ok(value) if column.holds == Holds::Json && !value.is_object() => {
                    r#"should be JSON, such as {"count": 3, "hp": 60}"#.to_owned()
                }
                Ok(value) if column.holds == Holds::Word => serde_json::from_value::<Prey>(value).err()?.to_string(),
                Ok(_) => return None,
            };
            Some(self.fault(*row, column.key, cause))
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.mapped.iter().any(|own| own.key == key || (key == COUNT_OF && own.key.starts_with(key)))
    }

    /// An error at a row, and at the key's column if the table has one.
    pub fn fault(&self, row: usize, key: &str, cause: impl std::fmt::Display) -> String {
        self.fault_in(row, self.mapped.iter().find(|own| own.key == key), cause)
    }

    fn fault_in(&self, row: usize, column: Option<&Mapped>, cause: impl std::fmt::Display) -> String {
        let column = column.map(|own| format!(", {}", self.table.describe(own.index)));
        format!("{}{}: {cause}", self.table.place(row), column.unwrap_or_default())
    }

    /// An error for a column that is needed, with those that could have been meant.
    pub fn lacks(&self, key: &str, cause: &str) -> String {
        let unreadable =
            String::from_iter(self.unreadable.iter().map(|fault| format!(". A column was left out, since at {fault}")));
        self.table.lacks(key, cause) + &unreadable
    }

    /// Rows with nothing in a mapped column are passed over.
    pub fn records(&self) -> impl Iterator<Item = Result<Record<'a>, String>> {
        let records = self.table.sheet.rows.iter().map(|&(row, ref cells)| {
            if self.table.overlong_rows.contains(&row) {
                return Err(self.fault(row, "", "has more cells than the header; put a number with a comma in quotes"));
            }
            let mut values = Vec::<(&str, Value)>::new();
            for column in &self.mapped {
                let Some(cell) = cells.get(column.index).filter(|cell| !is_blank(cell, column)) else { continue };
                let value = self.value(cell, column).map_err(|cause| self.fault_in(row, Some(column), cause))?;
                let is_an_end = self.table.columns[column.index].is_an_end;
                match values.iter_mut().filter(|_| is_an_end).find(|own| own.0 == column.key) {
                    Some((_, other)) => *other = mean(other, &value),
                    None => values.push((column.key, value)),
                }
            }
            Ok(Record { row, values })
        });
        records.filter(|record| record.as_ref().map_or(true, |record| !record.values.is_empty()))
    }

    fn value(&self, cell: &Cell, column: &Mapped) -> Result<Value, String> {
        let text = match cell {
            Cell::Date => Err("holds a date, which a spreadsheet makes of a range such as 8-18; format the cell as text and type it again".to_owned()),
            Cell::Error(error) => Err(format!("holds the spreadsheet's error {error}")),
            Cell::Uncalculated => Err("holds a formula that was never calculated; open the workbook in a spreadsheet program and save it".to_owned()),
            _ => Ok(cell.text()),
        }?;
        Ok(match column.holds {
            Holds::Text => text.into(),
            Holds::Word => text.to_lowercase().into(),
            Holds::Json if column.key == "splits" && !text.starts_with(['[', '{']) => {
                let listed =
                    waves::listed(&text).ok_or_else(|| format!("\"{text}\" is not a list such as \"slime(2)\""))?;
                listed.into_iter().map(|(enemy, count)| json!({"enemy": enemy, "count": count})).collect()
            }
            Holds::Json => serde_json::from_str(&text)
                .map_err(|error| format!("should be JSON, as in the project file: {error}"))?,
            Holds::Flag => match text.to_lowercase().as_str() {
                "true" | "yes" | "y" | "1" | "x" | "on" | "✓" => true.into(),
                "false" | "no" | "n" | "0" | "off" => false.into(),
                _ => return Err(format!("\"{text}\" is neither yes nor no")),
            },
            Holds::Number(wanted, bounds) => json!(self.amount(cell, &text, column, wanted, bounds)?),
            Holds::Whole(_) if is_nothing(cell) => 0.into(),
            Holds::Whole(bounds) => {
                let lower = text.to_lowercase();
                let bare = ["waves", "wave", "rounds", "round", "w"]
                    .iter()
                    .find_map(|word| lower.strip_prefix(word))
                    .unwrap_or(&lower);
                let (ends, unit) = numbers(bare.trim_start_matches(['#', 'x', '×', ' ', '_']), cell, column)?;
                convert(1.0, &unit, Unit::Factor, self.units)?;
                if column.key == "wave" {
                    json!([
                        whole(ends[0], Bounds(0.0, bounds.1))?,
                        whole(ends[ends.len() - 1], Bounds(ends[0], bounds.1))?
                    ])
                } else {
                    json!(whole(ends.iter().sum::<f64>() / ends.len() as f64, bounds)?)
                }
            }
        })
    }

    /// A range gives its mean. A unit in the cell comes before the column's.
    fn amount(&self, cell: &Cell, text: &str, column: &Mapped, wanted: Unit, bounds: Bounds) -> Result<f64, String> {
        let clock = in_seconds(text).filter(|_| wanted == Unit::Seconds);
        let text = clock.as_deref().unwrap_or(text.trim_start_matches(['x', '×', ' ']));
        let ((ends, own_unit), heading) = (numbers(text, cell, column)?, &self.table.columns[column.index]);
        let unit = if own_unit.is_empty() { &heading.meaning.unit } else { &own_unit };
        let written = if let [least, most] = ends[..] { tidy(least.midpoint(most)) } else { ends[0] };
        let mut value = convert(written, unit, wanted, self.units)?;
        if column.holds_changes && (unit.contains('%') || unit == SHARE) {
            value = tidy(1.0 + value);
        }
        let Some(cause) = bounds.refuses(value) else { return Ok(value) };
        let likely = doubts::likely_unit(column.key, wanted, value).filter(|_| unit.is_empty());
        let advice =
            likely.map(|unit| format!("; if it is in {unit}, {}", doubts::advice(&heading.header, column.key, unit)));
        Err(format!("it {cause}{}", advice.unwrap_or_default()))
    }

    /// What was left out, and which units were converted.
    pub fn add_notes(&self, Notes { facts, warnings }: &mut Notes) {
        let left_out = quoted(self.table.left_out().map(|own| &own.1.header));
        facts.extend((!left_out.is_empty()).then(|| format!("Left out these columns: {left_out}.")));
        warnings.extend(self.unreadable.iter().map(|fault| format!("Left out a column, since at {fault}.")));
        facts.extend(self.table.notes.facts.iter().cloned());
        warnings.extend(self.table.notes.warnings.iter().cloned());
        for (at, &Mapped { index, key, holds, holds_changes, .. }) in self.mapped.iter().enumerate() {
            let column = &self.table.columns[index];
            let (written, header) = (&column.meaning.unit, &column.header);
            if let Some(other) = self.mapped[..at].iter().find(|own| own.key == key && key != "wave") {
                facts.push(format!(
                    "Took the mean of \"{}\" and \"{header}\" for {key}.",
                    self.table.columns[other.index].header
                ));
            } else if column.claim == Claim::Loose && holds.is_numeric() && !key.starts_with(COUNT_OF) {
                facts.push(format!("Took \"{header}\" for {key}."));
            }
            facts.extend(
                holds_changes.then(|| format!("Took the percentages in \"{header}\" for changes: +30% is 1.3.")),
            );
            if let Holds::Number(wanted, _) = holds
                && convert(2.0, written, wanted, self.units).is_ok_and(|two| two != 2.0)
            {
                let by_ticks = written.contains("tick") || written.contains("frame");
                let rate =
                    if by_ticks { format!(", at {} ticks a second", self.units.tick_rate()) } else { String::new() };
                facts.push(format!("Converted \"{header}\" from {written} to {}{rate}.", wanted.symbol()));
            }
        }
    }
}

/// A cell's number, or the two ends of its range, and its own unit.
fn numbers(text: &str, cell: &Cell, column: &Mapped) -> Result<(Vec<f64>, String), String> {
    match cell {
        Cell::Measure { value, unit, .. } if matches!(column.holds, Holds::Number(..)) => {
            return Ok((vec![*value], unit.clone()));
        }
        Cell::Number(value) | Cell::Measure { value, .. } => return Ok((vec![*value], String::new())),
        _ => {}
    }
    // Korean and Japanese keyboards can type full-width digits.
    let narrow =
        |own: char| char::from_u32((own as u32).wrapping_sub(0xfee0)).filter(char::is_ascii_graphic).unwrap_or(own);
    let text = String::from_iter(text.chars().map(narrow));
    let (ends, unit) = parts(&text);
    let ends = ends.iter().map(|end| number::parse_with(end, column.marks.settle(end))).collect::<Result<_, _>>();
    Ok((ends.map_err(|error| error.to_string())?, unit.to_owned()))
}

/// `1:05` is `65 s`.
fn in_seconds(text: &str) -> Option<String> {
    let (minutes, seconds) = text.split_once(':').filter(|own| own.1.len() == 2)?;
    Some(format!("{} s", 60 * u32::from(minutes.parse::<u16>().ok()?) + u32::from(seconds.parse::<u8>().ok()?)))
}

fn whole(value: f64, bounds: Bounds) -> Result<u32, String> {
    match bounds.refuses(value) {
        Some(cause) => Err(format!("it {cause}")),
        None if value.fract() != 0.0 => Err(format!("{value} is not a whole number")),
        None => Ok(value as u32),
    }
}

/// Of the two ends of a roll. A count stays whole.
fn mean(least: &Value, most: &Value) -> Value {
    match (least.as_u64().zip(most.as_u64()), least.as_f64().zip(most.as_f64())) {
        (Some((least, most)), _) => json!((least + most).div_ceil(2)),
        (_, Some((least, most))) => json!(tidy(least.midpoint(most))),
        // The first and the last wave of a span.
        _ => json!([least[0], most[1]]),
    }
}

fn has_sign(cell: &Cell) -> bool {
    match cell {
        Cell::Text(text) => text.starts_with(['+', '-', '−']) && text.contains(|own: char| own.is_ascii_digit()),
        Cell::Measure { shows_sign, .. } => *shows_sign,
        _ => false,
    }
}

pub fn is_nothing(cell: &Cell) -> bool {
    *cell == Cell::Empty || NOTHING.contains(&cell.text().to_lowercase().as_str())
}

/// A dash says nothing, but under an enemy it counts none.
fn is_blank(cell: &Cell, column: &Mapped) -> bool {
    let is_off = column.holds.is_numeric() && cell.text().eq_ignore_ascii_case("false");
    *cell == Cell::Empty
        || is_off
        || (column.holds != Holds::Text && !column.key.starts_with(COUNT_OF) && is_nothing(cell))
}
