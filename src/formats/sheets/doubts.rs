//! Values that can be read, but are more likely in another unit.

use super::body::number_in;
use super::clock;
use super::columns::Holds;
use super::read::Cell;
use super::remarks::column_flag;
use super::units::parts;
use super::values::{Mapped, Reader};
use crate::formats::notes::Notes;
use crate::formats::words::squash;
use crate::model::Unit;

/// Maps are some tens of tiles wide, and tiles 16 to 128 pixels.
const LONGEST_REACH: f64 = 20.0;
const FASTEST_WALK: f64 = 12.0;
const FASTEST_SHOT: f64 = 60.0;
const SLOWEST_WALK: f64 = 0.12;
/// Seconds between two shots or two spawns.
const LONGEST_BEAT: f64 = 12.0;
const SHORTEST_BEAT: f64 = 0.02;
/// From here on, a time is more likely in milliseconds than in ticks.
const LEAST_MILLISECONDS: f64 = 200.0;
const LONGEST_WAIT: f64 = 600.0;

/// The unit that a value with none is likely in, if it is implausible in ours.
pub fn likely_unit(key: &str, wanted: Unit, value: f64) -> Option<&'static str> {
    let is_a_beat = key.ends_with("interval") || key == "spacing";
    match wanted {
        Unit::Tiles if value > LONGEST_REACH => Some("px"),
        Unit::TilesPerSecond if value > if key == "speed" { FASTEST_WALK } else { FASTEST_SHOT } => Some("px/s"),
        Unit::TilesPerSecond if value > 0.0 && value < SLOWEST_WALK => Some("tiles/tick"),
        Unit::Seconds if value > if is_a_beat { LEAST_MILLISECONDS } else { LONGEST_WAIT } => Some("ms"),
        Unit::Seconds if is_a_beat && value > LONGEST_BEAT => Some("ticks"),
        Unit::Share if value > 1.0 => Some("%"),
        _ => None,
    }
}

pub fn advice(header: &str, key: &str, unit: &str) -> String {
    format!("give the column that unit, or add ({unit}) to its header{}", column_flag(header, key, unit))
}

pub fn add_warnings(reader: &Reader, notes: &mut Notes) {
    let table = reader.table;
    for Mapped { index, key, holds, marks, .. } in &reader.mapped {
        let column = &table.columns[*index];
        let guess = marks.guess(table, *index).filter(|_| holds.is_numeric());
        notes.warnings.extend(guess.map(|text| {
            format!(
                "In {}, the mark in \"{text}\" is taken for thousands, since the other numbers are whole.",
                table.describe(*index)
            )
        }));
        notes.warnings.extend(table.sheet.scaled.contains(index).then(|| {
            format!("In {}, the number format hides thousands. The numbers are read as shown.", table.describe(*index))
        }));
        let Holds::Number(wanted, _) = *holds else { continue };
        let clocks = Vec::from_iter(table.filled(*index).map(Cell::text).filter(|own| clock::seconds(own) > Some(0.0)));
        if let Some(first) = clocks.first().filter(|_| clocks.iter().all(|own| clock::may_be_minutes(own))) {
            let place = table.describe(*index);
            notes.warnings.push(format!("In {place}, {first} is hours, minutes and seconds; {}.", clock::ADVICE));
        }
        let has_no_unit = |cell: &&Cell| {
            matches!(cell, Cell::Number(_))
                || matches!(cell, Cell::Text(text) if parts(text).1.is_empty() && !text.contains(':'))
        };
        let mut values =
            Vec::from_iter(table.cells(*index).filter(has_no_unit).filter_map(number_in).filter(|&own| own != 0.0));
        values.sort_by(f64::total_cmp);
        // One tower that reaches the whole map says nothing of the unit.
        let Some(&usual) = values.get(values.len() / 2) else { continue };
        let (header, unit) = (&column.header, &column.meaning.unit);
        if let Some(likely) = likely_unit(key, wanted, usual).filter(|_| unit.is_empty()) {
            let (ours, advice) = (wanted.symbol(), advice(header, key, likely));
            notes
                .warnings
                .push(format!("\"{header}\" is read in {ours}, but {usual} looks like {likely}. If it is, {advice}."));
        }
        let is_called_a_rate = ["rate", "rof", "frequency"].iter().any(|name| squash(header).contains(name))
            && !header.contains(['/', '(']);
        if *key == "interval" && unit == "/s" && is_called_a_rate {
            let other = if 1.0 / usual < SHORTEST_BEAT { likely_unit(key, wanted, usual).unwrap_or("s") } else { "s" };
            let text = format!(
                "\"{header}\" is read as shots a second. If it is the time between shots, in {other}, {}.",
                advice(header, key, other)
            );
            if other != "s" || !hardest_hitter_is_slowest(reader, *index) {
                &mut notes.warnings
            } else {
                &mut notes.facts
            }
            .push(text);
        }
    }
}

/// As a rule it is, which shows that the numbers are rates.
fn hardest_hitter_is_slowest(reader: &Reader, rates: usize) -> bool {
    let Some(damage) = reader.mapped.iter().find(|own| own.key == "damage") else { return false };
    let numbers = |column| reader.table.cells(column).map(number_in);
    let towers = Vec::from_iter(
        numbers(damage.index)
            .zip(numbers(rates))
            .filter_map(|(damage, rate)| damage.zip(rate))
            .filter(|own| own.1 > 0.0),
    );
    let by_damage = |a: &&(f64, f64), b: &&(f64, f64)| a.0.total_cmp(&b.0);
    towers
        .iter()
        .max_by(by_damage)
        .zip(towers.iter().min_by(by_damage))
        .is_some_and(|(hardest, softest)| hardest.1 < softest.1)
}
