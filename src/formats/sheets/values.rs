//! Cells as values in our units.

use serde_json::{Value, json};

use super::columns::{COUNT_OF, Holds, LOOSELY_USED, squash};
use super::read::Cell;
use super::{Kind, Table};
use crate::formats::number::{self, DecimalMark};
use crate::model::{Prey, Unit, Units};

/// A unit that can stand on either side of a slash.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    /// A count of anything, such as shots, gold or HP.
    Plain,
    Percent,
    Tile,
    Pixel,
    /// So many of it make a second.
    Time(f64),
    Tick,
}

fn base(word: &str) -> Option<Base> {
    Some(match word {
        "" | "1" | "x" | "×" | "share" | "hp" | "points" | "dmg" | "damage" | "gold" | "g" | "coins" | "shot"
        | "shots" | "attacks" | "hits" | "leaks" | "lives" | "load" => Base::Plain,
        "%" | "percent" | "pct" => Base::Percent,
        "tile" | "tiles" | "cell" | "cells" | "칸" => Base::Tile,
        "px" | "pixel" | "pixels" => Base::Pixel,
        "s" | "sec" | "secs" | "second" | "seconds" | "초" => Base::Time(1.0),
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => Base::Time(1_000.0),
        "min" | "minute" | "minutes" => Base::Time(1.0 / 60.0),
        "tick" | "ticks" | "frame" | "frames" => Base::Tick,
        _ => return None,
    })
}

/// What is counted, and what it is per.
fn unit(text: &str) -> Option<(Base, Option<Base>)> {
    let text = squash(&text.to_lowercase().replace(" a ", "/"));
    let text = text.strip_prefix("in").filter(|rest| !rest.is_empty()).unwrap_or(&text);
    let text = match text {
        "hz" | "dps" => "/s",
        "rpm" => "/min",
        "pxs" | "pps" => "px/s",
        "tiless" => "tiles/s",
        other => other,
    };
    let ratio = || {
        text.split_once('/')
            .or(text.split_once("per"))
            .and_then(|(top, bottom)| Some((base(top)?, Some(base(bottom)?))))
    };
    base(text).map(|own| (own, None)).or_else(ratio)
}

pub fn is_unit(text: &str) -> bool {
    unit(text).is_some()
}

fn convert(value: f64, written: &str, wanted: Unit, units: Units) -> Result<f64, String> {
    let usual = wanted.symbol();
    if written == "?" {
        return Err("could be seconds between shots or shots a second; add (s) or (shots/s) to the header".to_owned());
    }
    let (top, bottom) = unit(written).ok_or_else(|| {
        format!("the unit \"{written}\" is unknown; use {usual}, or pixels, ticks or ms where they fit")
    })?;
    let per_second =
        |base| if let Base::Time(count) = base { Some(count) } else { (base == Base::Tick).then(|| units.tick_rate()) };
    let tiles = || match top {
        Base::Pixel => units
            .tile_size
            .map(|size| value / size)
            .ok_or("pixels need the project's tile size; set it, or pass --tile-size".to_owned()),
        _ => Ok(value),
    };
    let converted = match (wanted, top, per_second(top), bottom.map(per_second)) {
        _ if written.is_empty() => return Ok(value),
        (Unit::Tiles, Base::Tile | Base::Pixel, _, None) => tiles()?,
        (Unit::TilesPerSecond, Base::Tile | Base::Pixel, _, Some(Some(rate))) => tiles()? * rate,
        (Unit::Seconds, _, Some(rate), None | Some(None)) => value / rate,
        (Unit::Seconds, Base::Plain, _, Some(Some(rate))) => 1.0 / (value * rate),
        (Unit::HpPerSecond, Base::Plain, _, Some(Some(rate))) => value * rate,
        (Unit::Share | Unit::Factor, Base::Percent, _, None) => value / 100.0,
        (Unit::Hp | Unit::Gold | Unit::Share | Unit::Factor, Base::Plain, _, None) => value,
        _ => return Err(format!("\"{written}\" cannot be turned into {usual}")),
    };
    Ok(converted)
}

/// A cell's number or numbers, and the unit after them: `120 px`, `8-18`, `$20`.
fn parts(text: &str) -> (Vec<&str>, &str) {
    let text = text.trim_start_matches(['$', '€', '£', '₩', '¥', ' ']);
    let (numbers, unit) =
        text.split_at(text.rfind(|own: char| own.is_ascii_digit()).map_or(text.len(), |last| last + 1));
    let dashes =
        numbers.match_indices(['-', '–', '~']).chain(numbers.match_indices("..")).chain(numbers.match_indices(" to "));
    let dash = dashes.into_iter().find(|(at, _)| numbers[..*at].trim_end().ends_with(|own: char| own.is_ascii_digit()));
    let ends = dash.map_or(vec![numbers], |(at, dash)| vec![&numbers[..at], &numbers[at + dash.len()..]]);
    (ends, unit.trim_matches(['$', '€', '£', '₩', '¥', ' ', '\u{a0}', '.']))
}

pub struct Reader<'a> {
    pub table: &'a Table,
    units: Units,
    /// The mapped columns: index, key and what it holds.
    mapped: Vec<(usize, &'a str, Holds)>,
    mark: Option<DecimalMark>,
    /// For each column that is left out for what it holds: where, and why.
    unreadable: Vec<String>,
}

/// The filled cells of one row, by key.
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
        let (fields, mut mapped) = (table.kind.fields(), Vec::<(usize, &str, Holds)>::new());
        for (index, key) in
            table.columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.key.as_deref()?)))
        {
            if let Some(first) = mapped.iter().find(|own| own.1 == key) {
                return Err(format!(
                    "{} and {} both give {key}; rename or leave out one",
                    table.describe(first.0),
                    table.describe(index)
                ));
            }
            mapped.push((index, key, fields.iter().find(|field| field.0 == key).map_or(Kind::COUNT, |field| field.1)));
        }
        if table.sheet.rows.is_empty() || mapped.is_empty() {
            let usual = Vec::from_iter(fields.iter().take(6).map(|field| field.0)).join(", ");
            return Err(format!(
                "found no header with rows below it; a table of {} has columns such as {usual}",
                table.kind.name()
            ));
        }
        let numeric = mapped.iter().filter(|own| matches!(own.2, Holds::Number(..) | Holds::Whole(_)));
        let cells = numeric.flat_map(|own| table.sheet.rows.iter().filter_map(|(_, cells)| cells.get(own.0)));
        let texts = cells.filter_map(|cell| if let Cell::Text(text) = cell { Some(text) } else { None });
        let mut marks = texts.flat_map(|text| parts(text).0).filter_map(number::evident_mark);
        let mark = marks.next().filter(|&first| marks.all(|other| other == first));
        let mut reader = Self { table, units, mapped, mark, unreadable: Vec::new() };
        let faults =
            Vec::from_iter(reader.mapped.iter().filter_map(|&column| Some((column.0, reader.other_meaning(column)?))));
        reader.mapped.retain(|own| faults.iter().all(|fault| fault.0 != own.0));
        reader.unreadable = faults.into_iter().map(|fault| fault.1).collect();
        Ok(reader)
    }

    /// Why a column with one of the loosely used names does not hold what we mean by it, if it does not.
    fn other_meaning(&self, (index, key, holds): (usize, &str, Holds)) -> Option<String> {
        let mut rows = self.table.sheet.rows.iter().filter(|own| LOOSELY_USED.contains(&key) && !is_total(&own.1));
        rows.find_map(|(row, cells)| {
            let cell = cells.get(index).filter(|cell| !is_blank(cell, holds))?;
            let cause = match self.value(cell, holds, &self.table.columns[index].unit) {
                Err(cause) => cause,
                Ok(value) if holds == Holds::Json && !value.is_object() => {
                    r#"should be JSON, such as {"count": 3, "hp": 60}"#.to_owned()
                }
                Ok(value) if holds == Holds::Word => serde_json::from_value::<Prey>(value).err()?.to_string(),
                Ok(_) => return None,
            };
            Some(self.fault(*row, key, cause))
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.mapped.iter().any(|own| own.1 == key || (key == COUNT_OF && own.1.starts_with(key)))
    }

    /// An error at a row, and at the key's column if the table has one.
    pub fn fault(&self, row: usize, key: &str, cause: impl std::fmt::Display) -> String {
        let column = self.mapped.iter().find(|own| own.1 == key).map(|own| format!(", {}", self.table.describe(own.0)));
        format!("{}{}: {cause}", self.table.place(row), column.unwrap_or_default())
    }

    /// Rows of totals, and rows with nothing in a mapped column, are passed over.
    pub fn records(&self) -> impl Iterator<Item = Result<Record<'a>, String>> {
        let records = self.table.sheet.rows.iter().filter(|own| !is_total(&own.1)).map(|&(row, ref cells)| {
            if self.table.overlong_rows.contains(&row) {
                return Err(self.fault(row, "", "has more cells than the header; put a number with a comma in quotes"));
            }
            let filled = self
                .mapped
                .iter()
                .filter_map(|own| Some((own, cells.get(own.0).filter(|cell| !is_blank(cell, own.2))?)));
            let value = |(&(index, key, holds), cell): (&(usize, &'a str, Holds), &Cell)| {
                self.value(cell, holds, &self.table.columns[index].unit)
                    .map(|value| (key, value))
                    .map_err(|cause| self.fault(row, key, cause))
            };
            Ok(Record { row, values: filled.map(value).collect::<Result<_, _>>()? })
        });
        records.filter(|record| record.as_ref().map_or(true, |record| !record.values.is_empty()))
    }

    fn value(&self, cell: &Cell, holds: Holds, unit: &str) -> Result<Value, String> {
        if *cell == Cell::Date {
            return Err("holds a date, which a spreadsheet makes of a range such as 8-18; format the cell as text and type it again".to_owned());
        }
        let text = cell.text();
        let within = |value: f64, bounds: crate::model::Bounds| {
            bounds.refuses(value).map_or(Ok(value), |cause| Err(format!("it {cause}")))
        };
        Ok(match holds {
            Holds::Text => text.into(),
            Holds::Word => text.to_lowercase().into(),
            Holds::Json => serde_json::from_str(&text)
                .map_err(|error| format!("should be JSON, as in the project file: {error}"))?,
            Holds::Flag => match text.to_lowercase().as_str() {
                "true" | "yes" | "y" | "1" | "x" | "on" | "✓" => true.into(),
                "false" | "no" | "n" | "0" | "off" => false.into(),
                _ => return Err(format!("\"{text}\" is neither yes nor no")),
            },
            Holds::Number(wanted, bounds) => json!(within(self.number(cell, &text, unit, wanted, false)?, bounds)?),
            Holds::Whole(bounds) => {
                let bare =
                    text.to_lowercase().trim_start_matches("wave").trim_start_matches(['#', 'x', '×', ' ']).to_owned();
                let value = within(self.number(cell, &bare, "", Unit::Factor, true)?, bounds)?;
                json!(
                    Some(value as u32)
                        .filter(|_| value.fract() == 0.0)
                        .ok_or_else(|| format!("{value} is not a whole number"))?
                )
            }
        })
    }

    /// A range gives its mean. A unit in the cell comes before the column's.
    fn number(&self, cell: &Cell, text: &str, unit: &str, wanted: Unit, is_whole: bool) -> Result<f64, String> {
        match *cell {
            Cell::Number(value) => return convert(value, unit, wanted, self.units),
            Cell::Share(value) => return convert(value, "share", wanted, self.units),
            _ => {}
        }
        // Korean and Japanese keyboards can type full-width digits.
        let narrow =
            |own: char| char::from_u32((own as u32).wrapping_sub(0xfee0)).filter(char::is_ascii_graphic).unwrap_or(own);
        let text = String::from_iter(text.chars().map(narrow));
        let (ends, own_unit) = parts(&text);
        let parse = |text: &&str| {
            if self.mark.is_some() || self.table.sheet.has_semicolons || is_whole {
                number::parse_with(text, self.mark)
            } else {
                number::parse(text)
            }
        };
        let sum = ends.iter().map(parse).sum::<Result<f64, _>>().map_err(|error| error.to_string())?;
        convert(sum / ends.len() as f64, if own_unit.is_empty() { unit } else { own_unit }, wanted, self.units)
    }

    /// What was left out, and which units were converted.
    pub fn notes(&self) -> Vec<String> {
        let columns = || self.table.columns.iter().enumerate();
        let left_out = Vec::from_iter(
            columns()
                .filter(|(_, own)| own.key.is_none() && !own.header.is_empty())
                .map(|(_, own)| format!("\"{}\"", own.header)),
        );
        let mut notes =
            Vec::from_iter((!left_out.is_empty()).then(|| format!("Left out these columns: {}.", left_out.join(", "))));
        notes.extend(self.unreadable.iter().map(|fault| format!("Left out a column, since at {fault}.")));
        notes.extend(self.table.choice.clone());
        notes.extend(
            self.table
                .sheet
                .rows
                .iter()
                .filter(|own| is_total(&own.1))
                .map(|own| format!("Left out the totals in row {}.", own.0)),
        );
        for &(index, _, holds) in &self.mapped {
            let (written, header) = (&self.table.columns[index].unit, &self.table.columns[index].header);
            if let Holds::Number(wanted, _) = holds
                && convert(2.0, written, wanted, self.units).is_ok_and(|two| two != 2.0)
            {
                let by_ticks = written.contains("tick") || written.contains("frame");
                let rate =
                    if by_ticks { format!(", at {} ticks a second", self.units.tick_rate()) } else { String::new() };
                notes.push(format!("Converted \"{header}\" from {written} to {}{rate}.", wanted.symbol()));
            }
        }
        notes
    }
}

fn is_total(cells: &[Cell]) -> bool {
    let first = cells.iter().find(|cell| **cell != Cell::Empty);
    first.is_some_and(|cell| {
        ["total", "totals", "grandtotal", "sum", "average", "합계"].contains(&squash(&cell.text()).as_str())
    })
}

fn is_blank(cell: &Cell, holds: Holds) -> bool {
    *cell == Cell::Empty
        || (holds != Holds::Text
            && ["-", "–", "—", "n/a", "na", "null", "none"].contains(&cell.text().to_lowercase().as_str()))
}
