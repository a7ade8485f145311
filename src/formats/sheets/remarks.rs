//! What an import says of a table's columns: which were left out, guessed at or converted.

use super::Table;
use super::columns::{COUNT_OF, Holds};
use super::headers::Claim;
use super::read::Cell;
use super::units::{convert, parts};
use super::values::{Mapped, Reader};
use crate::formats::notes::{Notes, flags, quoted, with_value};

/// The end of a sentence, with the flag that takes a column for `key` in `unit`. An empty key leaves it out.
pub fn column_flag(header: &str, key: &str, unit: &str) -> String {
    let colon = if unit.is_empty() { "" } else { ":" };
    flags(with_value("--column", &format!("{header}={key}{colon}{unit}")))
}

/// `kept` are the values, other than defaults, that an empty cell has left in place.
pub fn warn_of_empty_cells(kept: &[String], notes: &mut Notes) {
    let text = format!("Kept these, since their cells give no value: {}. To take one away, write none.", quoted(kept));
    notes.warnings.extend((!kept.is_empty()).then_some(text));
}

pub fn add(reader: &Reader, notes: &mut Notes) {
    notes.facts.extend(reader.table.notes.facts.iter().cloned());
    notes.warnings.extend(reader.table.notes.warnings.iter().cloned());
    notes.warnings.extend(reader.unreadable.iter().map(|fault| format!("Left out a column, since at {fault}.")));
    name_left_out(reader.table, &mut notes.warnings);
    for (at, column) in reader.mapped.iter().enumerate() {
        let other_end = reader.mapped[..at].iter().find(|own| own.key == column.key);
        name_meaning(reader, column, other_end, notes);
        name_conversion(reader, column, &mut notes.facts);
    }
}

fn name_left_out(table: &Table, warnings: &mut Vec<String>) {
    let mut unknown = Vec::new();
    for (_, column) in table.left_out().filter(|own| !own.1.is_explained) {
        let header = &column.header;
        match column.likeliest.as_ref().and_then(|own| Some((own.field.as_ref()?, &own.unit))) {
            Some((key, unit)) => warnings.push(format!(
                "Left out the column \"{header}\". If it gives {key}, say so{}.",
                column_flag(header, key, unit)
            )),
            None => unknown.push(header),
        }
    }
    warnings.extend(unknown.first().map(|first| {
        let (all, flag) = (quoted(&unknown), column_flag(first, "", ""));
        format!("Left out these columns: {all}. Say what each is, or that it is not needed{flag}.")
    }));
    let width = table.sheet.rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
    let has_no_header = |&at: &usize| {
        table
            .columns
            .get(at)
            .is_none_or(|own| own.header.is_empty() && own.key().is_none() && own.claim != Claim::Chosen)
    };
    for at in (0..width).filter(has_no_header) {
        warnings.extend(table.filled(at).next().map(|first| {
            format!(
                "Left out {}, which starts with \"{:.40}\", since it has no header.",
                table.describe(at),
                first.text()
            )
        }));
    }
}

fn name_meaning(
    reader: &Reader,
    &Mapped { index, key, holds, .. }: &Mapped,
    other_end: Option<&Mapped>,
    notes: &mut Notes,
) {
    let table = reader.table;
    let (column, header) = (&table.columns[index], &table.columns[index].header);
    let is_a_roll = |cell: &&Cell| matches!(cell, Cell::Text(text) if parts(text).0.len() > 1);
    let roll = match other_end {
        _ if key == "wave" || !holds.is_numeric() => None,
        Some(other) => Some(format!("\"{}\" and \"{header}\"", table.columns[other.index].header)),
        None => table
            .filled(index)
            .find(is_a_roll)
            .map(|cell| format!("each range in \"{header}\", such as {},", cell.text())),
    };
    if let Some(roll) = roll {
        let (text, spread) = (format!("Took the mean of {roll} for {key}."), format!("{key}_spread"));
        match table.kind.fields().iter().any(|field| field.0 == spread) {
            true if reader.has(&spread) => notes.facts.push(text),
            true => notes.warnings.push(format!("{text} To keep its chance, add a column {spread}.")),
            false => notes.warnings.push(text),
        }
    }
    let sense = if key == "start" { ", in seconds from the start of the wave" } else { "" };
    match column.claim {
        Claim::Guess if header.is_empty() => notes.warnings.push(format!("Took {} for {key}.", table.describe(index))),
        Claim::Guess => notes.warnings.push(format!(
            "Took \"{header}\" for {key}{sense}, which is a guess. If it is right, say so{}; or else choose another field.",
            column_flag(header, key, &column.meaning.unit)
        )),
        Claim::Loose if !key.starts_with(COUNT_OF) => notes.facts.push(format!("Took \"{header}\" for {key}.")),
        _ => {}
    }
}

fn name_conversion(reader: &Reader, column: &Mapped, facts: &mut Vec<String>) {
    let heading = &reader.table.columns[column.index];
    let (written, header) = (&heading.meaning.unit, &heading.header);
    facts.extend(
        column.holds_changes.then(|| format!("Took the percentages in \"{header}\" for changes: +30% is 1.3.")),
    );
    if let Holds::Number(wanted, _) = column.holds
        && convert(2.0, written, wanted, reader.units).is_ok_and(|two| two != 2.0)
    {
        let by_ticks = written.contains("tick") || written.contains("frame");
        let rate = if by_ticks { format!(", at {} ticks a second", reader.units.tick_rate()) } else { String::new() };
        facts.push(format!("Converted \"{header}\" from {written} to {}{rate}.", wanted.symbol()));
    }
}
