//! Cells as values in our units.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::columns::{Holds, LOOSELY_USED};
use super::headers::Claim;
use super::marks::{self, Marks};
use super::read::Cell;
use super::remarks::column_flag;
use super::rows::PACES;
use super::terms::{self, is_nothing};
use super::units::{convert, is_percent, is_unit, parts, tidy};
use super::{Kind, Table, clock, damage_types, doubts, notation};
use crate::formats::number;
use crate::formats::words::did_you_mean;
use crate::model::{Bounds, Hits, Prey, Project, Unit, Units};

/// Multipliers, where 1 changes nothing. In these, `+30%` is 1.3.
const MULTIPLIERS: [&str; 6] =
    ["hp_scale", "group_hp_scale", "crit_factor", "ramp_limit", "chain_factor", "splash_factor"];
/// Amounts whose default is not 0, so that the word "none" and a dash differ.
const NONE_IS_ZERO: [&str; 4] = ["lives", "delay", "stun_chance", "target"];
/// Texts that name something, or nothing.
const REFERENCES: [&str; 4] = ["status", "upgrades_from", "damage_type", "path"];

/// A column that is read.
#[derive(Clone, Copy)]
pub struct Mapped<'a> {
    pub index: usize,
    pub key: &'a str,
    pub holds: Holds,
    pub marks: Marks,
    /// Its percentages are changes to a multiplier.
    pub holds_changes: bool,
    /// It says yes in another way, as with `O`, so that an `X` is no tick.
    cross_is_no: bool,
}

pub struct Reader<'a> {
    pub table: &'a Table,
    pub units: Units,
    /// The towers, damage types and paths that a cell can name.
    names: BTreeSet<String>,
    damage_types: Vec<String>,
    pub mapped: Vec<Mapped<'a>>,
    /// For each column that is left out for what it holds: where, and why.
    pub unreadable: Vec<String>,
}

/// The filled cells of one row, by key. A wave's number is a span, such as `[1, 3]`. Null is a cell that
/// says that there is none.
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
    pub fn new(table: &'a Table, project: &Project) -> Result<Self, String> {
        let keys = table.columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.key()?)));
        let keys = Vec::from_iter(keys.map(|(index, key)| (index, key, table.kind.holds(key))));
        let usual_mark = marks::evident(table, keys.iter().filter(|own| own.2.is_numeric()).map(|own| own.0));
        let mut mapped = Vec::<Mapped>::new();
        for (index, key, holds) in keys {
            let is_one_roll = |other: usize| table.columns[other].is_an_end && table.columns[index].is_an_end;
            if let Some(first) = mapped.iter().find(|own| own.key == key && !is_one_roll(own.index)) {
                let (first, second) = (table.describe(first.index), table.describe(index));
                let (header, are_alike) = (&table.columns[index].header, table.has_twin(index));
                let flag = if are_alike { String::new() } else { column_flag(header, "", "") };
                return Err(format!("{first} and {second} both give {key}; rename or leave out one{flag}"));
            }
            let is_a_factor =
                table.kind == Kind::Statuses && matches!(holds, Holds::Number(Unit::Factor, _)) && key != "boost";
            let is_a_multiplier =
                is_a_factor || MULTIPLIERS.contains(&key) || key.starts_with(damage_types::MULTIPLIER);
            let holds_changes = is_a_multiplier && table.cells(index).any(has_sign);
            let says_yes = |text: String| !terms::is_a_cross(&text) && terms::yes_or_no(&text) == Some(true);
            let cross_is_no = holds == Holds::Flag && table.cells(index).map(Cell::text).any(says_yes);
            let marks = Marks::of(table, index, holds, usual_mark);
            mapped.push(Mapped { index, key, holds, marks, holds_changes, cross_is_no });
        }
        if table.sheet.rows.is_empty() || mapped.is_empty() {
            let usual = Vec::from_iter(table.kind.fields().iter().take(6).map(|field| field.0)).join(", ");
            let kind = table.kind.name();
            return Err(format!("found no header with rows below it; a table of {kind} has columns such as {usual}"));
        }
        let damage_types = damage_types::known(project);
        let paths = project.levels.iter().flat_map(|level| &level.map.paths).map(|path| path.id.0.clone());
        let mut names = BTreeSet::from_iter(project.towers.iter().map(|tower| tower.id.0.clone()).chain(paths));
        names.extend(table.index_of("id").into_iter().flat_map(|at| table.filled(at)).map(Cell::text));
        names.extend(damage_types.iter().cloned().chain(project.statuses.iter().map(|status| status.id.0.clone())));
        let mut reader = Self { table, units: project.units, names, damage_types, mapped, unreadable: Vec::new() };
        let faults =
            Vec::from_iter(reader.mapped.iter().filter_map(|own| Some((own.index, reader.other_meaning(own)?))));
        reader.mapped.retain(|own| faults.iter().all(|fault| fault.0 != own.index));
        reader.unreadable = faults.into_iter().map(|fault| fault.1).collect();
        Ok(reader)
    }

    /// Whether its header could be that of something else.
    fn is_loose(&self, column: &Mapped) -> bool {
        let claim = self.table.columns[column.index].claim;
        claim != Claim::Chosen
            && (LOOSELY_USED.contains(&column.key) || (claim <= Claim::Loose && column.holds.is_numeric()))
    }

    /// Why a column with a loose name does not hold what we mean by it, if none of its cells does.
    fn other_meaning(&self, column: &Mapped) -> Option<String> {
        let (mut first, mut has_zeros, mut has_text) = (None, false, false);
        for (row, cells) in self.table.sheet.rows.iter().filter(|_| self.is_loose(column)) {
            let Some(cell) = cells.get(column.index).filter(|cell| !is_nothing(cell)) else { continue };
            let cause = match self.value(cell, column) {
                Err(_) if is_a_spoilt_number(cell) && column.holds.is_numeric() => return None,
                Err(_) if notation::is_meant(column.key, &cell.text()) => return None,
                Err(cause) => cause,
                Ok(value) if column.holds == Holds::Json && !notation::fits(column.key, &value) => {
                    "should be settings, such as \"count: 3, hp: 60\"".to_owned()
                }
                Ok(value) if column.holds == Holds::Word => serde_json::from_value::<Prey>(value).err()?.to_string(),
                // Resistances in points have their zeros too.
                Ok(value) if value == 0.0 && damage_types::holds(column.key).is_some() => {
                    has_zeros = true;
                    continue;
                }
                Ok(_) => return None,
            };
            has_text |= super::body::number_in(cell).is_none();
            first.get_or_insert_with(|| self.fault(*row, column.key, cause));
        }
        first.filter(|_| !(has_zeros && has_text))
    }

    pub fn has(&self, key: &str) -> bool {
        self.mapped.iter().any(|own| own.key == key || (key == super::columns::COUNT_OF && own.key.starts_with(key)))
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
        let unreadable = self.unreadable.iter().map(|fault| format!(". A column was left out, since at {fault}"));
        self.table.lacks(key, cause) + &String::from_iter(unreadable)
    }

    /// Rows with nothing in a mapped column are passed over.
    pub fn records(&self) -> impl Iterator<Item = Result<Record<'a>, String>> {
        let records = self.table.sheet.rows.iter().map(|&(row, ref cells)| {
            if self.table.overlong_rows.contains(&row) {
                return Err(self.fault(row, "", "has more cells than the header; put a number with a comma in quotes"));
            }
            let mut values = Vec::<(&str, Value)>::new();
            for column in &self.mapped {
                let Some(cell) = cells.get(column.index).filter(|cell| **cell != Cell::Empty) else { continue };
                let value = self.value(cell, column).map_err(|cause| self.bad_cell(row, column, cause))?;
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

    fn bad_cell(&self, row: usize, column: &Mapped, mut cause: String) -> String {
        if self.is_loose(column) && !crate::formats::notes::has_flags(&cause) {
            let flag = column_flag(&self.table.columns[column.index].header, "", "");
            cause += &format!("; mend it or, if the column is not the {}, leave it out{flag}", column.key);
        }
        self.fault_in(row, Some(column), cause)
    }

    /// The value of a cell such as `none` or a dash, if it is one.
    fn nothing(&self, cell: &Cell, column: &Mapped) -> Option<Value> {
        let (text, key) = (Some(cell).filter(|cell| is_nothing(cell))?.text(), column.key);
        let is_a_dash = !text.contains(char::is_alphabetic);
        match column.holds {
            Holds::Text if key == "name" => is_a_dash.then_some(Value::Null),
            Holds::Text => (REFERENCES.contains(&key) && !self.names.contains(&text)).then_some(Value::Null),
            // There, no is a change: it reveals, or blinds.
            Holds::Flag if self.table.kind == Kind::Statuses && key != "stunned" => {
                Some(terms::yes_or_no(&text).map_or(Value::Null, Value::Bool))
            }
            Holds::Flag => Some(false.into()),
            _ if NONE_IS_ZERO.contains(&key) && terms::is_none(&text) => Some(0.into()),
            _ => Some(Value::Null),
        }
    }

    fn value(&self, cell: &Cell, column: &Mapped) -> Result<Value, String> {
        let text = match cell {
            Cell::Date => Err("holds a date, which a spreadsheet makes of a range such as 8-18; format the cell as text and type it again".to_owned()),
            Cell::Error(error) => Err(format!("holds the spreadsheet's error {error}")),
            Cell::Uncalculated => Err("holds a formula that was never calculated; open the workbook in a spreadsheet program and save it".to_owned()),
            _ => Ok(cell.text()),
        }?;
        if let Some(value) = self.nothing(cell, column) {
            return Ok(value);
        }
        Ok(match column.holds {
            Holds::Text if column.key == "damage_type" && !self.table.is_ours => {
                damage_types::spelled(&text, &self.damage_types).unwrap_or(&text).into()
            }
            Holds::Text => text.into(),
            Holds::Word if column.key == "hits" => json!(terms::hits(&text).ok_or_else(|| {
                format!("\"{text}\" is not ground, air or both{}", did_you_mean(&text, ["ground", "air", "both"]))
            })?),
            Holds::Word => text.to_lowercase().into(),
            Holds::Json => notation::read(column.key, &text, self.units)?,
            Holds::Flag if column.cross_is_no && terms::is_a_cross(&text) => false.into(),
            Holds::Flag => {
                let flies = || terms::hits(&text).filter(|&own| column.key == "flying" && own != Hits::Both);
                let said = terms::yes_or_no(&text).or_else(|| Some(flies()? == Hits::Air));
                said.ok_or_else(|| format!("\"{text}\" is neither yes nor no"))?.into()
            }
            Holds::Number(wanted, bounds) => json!(self.amount(cell, &text, column, wanted, bounds)?),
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

    /// A range gives its mean. A unit in the cell comes before the column's. A rate of 0 gives no time at all.
    fn amount(
        &self,
        cell: &Cell,
        text: &str,
        column: &Mapped,
        wanted: Unit,
        bounds: Bounds,
    ) -> Result<Option<f64>, String> {
        let clock = clock::seconds(text).filter(|_| wanted == Unit::Seconds).map(|seconds| format!("{seconds:e} s"));
        let text = clock.as_deref().unwrap_or(text.trim_start_matches(['x', '×', ' ']));
        let ((ends, own_unit), heading) = (numbers(text, cell, column)?, &self.table.columns[column.index]);
        let unit = if own_unit.is_empty() { &heading.meaning.unit } else { &own_unit };
        let written = if let [least, most] = ends[..] { tidy(least.midpoint(most)) } else { ends[0] };
        let mut value = convert(written, unit, wanted, self.units).map_err(|cause| match unit.as_str() {
            "?" => cause + &column_flag(&heading.header, column.key, "shots/s"),
            _ => cause,
        })?;
        if column.holds_changes && is_percent(unit) {
            value = tidy(1.0 + value);
        }
        // Whether it may go without a pace depends on the rest of its row.
        if written == 0.0 && PACES.iter().any(|own| own.0 == column.key) {
            return Ok(value.is_finite().then_some(0.0));
        }
        let Some(cause) = bounds.refuses(value) else { return Ok(Some(value)) };
        let advice = match doubts::likely_unit(column.key, wanted, value).filter(|_| unit.is_empty()) {
            Some(unit) => format!("; if it is in {unit}, {}", doubts::advice(&heading.header, column.key, unit)),
            None if clock.is_some() && clock::may_be_minutes(&cell.text()) => format!("; {}", clock::ADVICE),
            None => String::new(),
        };
        Err(format!("it {cause}{advice}"))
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
    let ends = ends.map_err(|error| error.to_string())?;
    if !is_unit(unit) {
        return Err(format!("\"{}\" is not a number, or its unit \"{unit}\" is unknown", cell.text()));
    }
    Ok((ends, unit.to_owned()))
}

/// A spreadsheet's error, or a number with a tail that is no unit, as in `1O`.
fn is_a_spoilt_number(cell: &Cell) -> bool {
    match cell {
        Cell::Text(text) => super::body::number_in(cell).is_some() && !is_unit(parts(text).1),
        other => matches!(other, Cell::Error(_) | Cell::Uncalculated | Cell::Date),
    }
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
        _ if least.is_null() => most.clone(),
        _ if most.is_null() => least.clone(),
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
