//! Enemies, towers and statuses from a table.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::columns::Holds;
use super::remarks::warn_of_empty_cells;
use super::values::{Reader, Record};
use super::{Kind, damage_types};
use crate::formats::Notes;
use crate::formats::words::did_you_mean;
use crate::model::{Bounds, Hits, limits};

/// Each time between two acts, with what makes the act matter.
pub const PACES: [(&str, &[&str]); 3] = [
    ("interval", &["damage", "slow", "dot", "stun", "knockback", "strip"]),
    ("attack_interval", &["attack_damage", "disable_time"]),
    ("heal_interval", &["heal"]),
];

const AIMS: [&str; 2] = ["hits_air", "hits_ground"];

/// Rows are changed as JSON, so that one routine serves all three tables.
pub fn update<Row: Serialize + DeserializeOwned>(
    reader: &Reader,
    table: &mut Vec<Row>,
    notes: &mut Notes,
) -> Result<(), String> {
    if !reader.has("id") && !reader.has("name") {
        return Err(reader.lacks("id", "there is no column of ids or names"));
    }
    // What a new row must give, and what it gets if the table has no such column.
    let (needed, usual, limit) = match reader.table.kind {
        Kind::Enemies => {
            (&["hp", "speed", "reward", "spacing"][..], json!({"reward": 0, "spacing": 1}), limits::ENEMIES)
        }
        Kind::Statuses => (&[][..], json!({}), limits::STATUSES),
        _ => (&["damage", "interval", "range", "cost"][..], json!({}), limits::TOWERS),
    };
    let (mut rows, before, mut seen) =
        (Vec::from_iter(table.iter().map(|row| json!(row))), table.len(), HashMap::new());
    let mut kept = Vec::new();
    // In a column of ticks and blanks, a blank is a no.
    let says_no = |key| reader.records().flatten().any(|record| record.get(key) == Some(&Value::Bool(false)));
    let ticked = Vec::from_iter(AIMS.into_iter().filter(|key| reader.has(key) && !says_no(key)));
    for record in reader.records() {
        let mut record = record?;
        split_name_and_id(reader, &mut record);
        let (key, line) = (if record.get("id").is_some() { "id" } else { "name" }, record.row);
        let id = record.text(key).ok_or_else(|| reader.fault(line, "id", "has no id or name"))?.to_owned();
        let matches = |field: &str, is_same: fn(&str, &str) -> bool| {
            rows.iter().position(|row| row[field].as_str().is_some_and(|own| is_same(own, &id)))
        };
        // Within one table, ids that differ in case are different rows.
        let loosely = |field| {
            matches(field, str::eq_ignore_ascii_case).filter(|index| *index < before && !seen.contains_key(index))
        };
        let index = matches("id", str::eq)
            .or_else(|| loosely("id"))
            .or_else(|| loosely("name").filter(|_| key == "name"))
            .unwrap_or(rows.len());
        if let Some(first) = seen.insert(index, line) {
            return Err(reader.fault(line, key, format_args!("\"{id}\" is already in {}", reader.table.place(first))));
        }
        if index == rows.len() {
            let mut row = json!({"id": id});
            for field in needed.iter().filter(|field| record.get(field).is_none()) {
                let missing =
                    || match format!("the new \"{id}\"{} has no {field}", did_you_mean(&id, ids(&rows[..before]))) {
                        cause if reader.has(field) => reader.fault(line, field, cause),
                        cause => reader.lacks(field, &format!("{cause}, since no column gives it")),
                    };
                row[field] = usual.get(field).filter(|_| !reader.has(field)).ok_or_else(missing)?.clone();
                let note = format!("There is no column for {field}, so new rows have {}.", row[field]);
                notes.facts.extend((!notes.facts.contains(&note)).then_some(note));
            }
            rows.push(row);
        }
        if rows.len() > limit {
            return Err(reader.fault(
                line,
                "",
                format_args!("a project holds at most {limit} {}", reader.table.kind.name()),
            ));
        }
        let empty = reader.mapped.iter().map(|own| own.key).filter(|own| record.get(own).is_none());
        for field in Vec::from_iter(empty.filter(|own| *own != "id" && !needed.contains(own) && has(&rows[index], own)))
        {
            // We export a default as an empty cell.
            match reader.table.is_ours {
                true => clear(&mut rows[index], field),
                false => kept.push(format!("{field} of {id}")),
            }
        }
        record.values.retain(|own| own.0 != key);
        let blank = Vec::from_iter(ticked.iter().filter(|aim| record.get(aim).is_none()));
        record.values.extend(blank.iter().filter(|_| blank.len() < AIMS.len()).map(|&&aim| (aim, false.into())));
        set(reader, &record, needed, &mut rows[index], notes)?;
        let row = serde_path_to_error::deserialize(&rows[index]).map_err(|error| {
            reader.fault(line, &error.path().iter().next().map(ToString::to_string).unwrap_or_default(), error.inner())
        })?;
        table.splice(index..(index + 1).min(table.len()), [row]);
    }
    let added = table.len() - before;
    warn_of_empty_cells(&kept, notes);
    notes.facts.insert(0, format!("Added {added} and updated {} {}.", seen.len() - added, reader.table.kind.name()));
    Ok(())
}

fn ids(rows: &[Value]) -> impl Iterator<Item = &str> {
    rows.iter().filter_map(|row| row["id"].as_str())
}

fn has(row: &Value, field: &str) -> bool {
    field.strip_prefix(damage_types::MULTIPLIER).map_or(row.get(field), |kind| row["multipliers"].get(kind)).is_some()
}

/// Puts a field back to its default.
pub fn clear(row: &mut Value, field: &str) {
    damage_types::set(row, field, &Value::Null);
    row.as_object_mut().map(|fields| fields.remove(field));
}

/// Gives a row what its record says. Where that is none, a `needed` field is 0 and any other has its default.
fn set(reader: &Reader, record: &Record, needed: &[&str], row: &mut Value, notes: &mut Notes) -> Result<(), String> {
    let is_apart = |field: &str| {
        field.starts_with("hits_") || PACES.iter().any(|own| own.0 == field) || damage_types::holds(field).is_some()
    };
    for (field, value) in record.values.iter().filter(|own| !is_apart(own.0)) {
        match value {
            Value::Null if !needed.contains(field) => clear(row, field),
            Value::Null if matches!(reader.table.kind.holds(field), Holds::Number(_, Bounds(0.0, _))) => {
                row[field] = 0.into();
            }
            Value::Null => return Err(reader.fault(record.row, field, format_args!("it cannot go without {field}"))),
            _ => row[field] = value.clone(),
        }
    }
    record.values.iter().for_each(|(field, value)| damage_types::set(row, field, value));
    for (pace, effects) in PACES {
        let Some(value) = record.get(pace) else { continue };
        let effect = effects.iter().find(|effect| row[effect].as_f64() > Some(0.0));
        row[pace] = match (value.as_f64(), effect) {
            (Some(0.0) | None, None) => row.get(pace).cloned().unwrap_or(1.into()),
            (Some(0.0), Some(effect)) => {
                let cause = format_args!("it is 0, but must be more where there is {effect}");
                return Err(reader.fault(record.row, pace, cause));
            }
            (None, Some(effect)) => {
                let (place, longest) = (reader.table.place(record.row), Bounds::SECONDS.1);
                notes.warnings.push(format!(
                    "In {place}, {} has {effect} but never uses it. Its {pace} is the longest, {longest} s.",
                    row["id"]
                ));
                longest.into()
            }
            (Some(seconds), _) => seconds.into(),
        };
    }
    set_hits(reader, record, row)
}

/// From columns of yes and no for air and for ground.
fn set_hits(reader: &Reader, record: &Record, row: &mut Value) -> Result<(), String> {
    let [air, ground] = AIMS.map(|key| record.get(key).and_then(Value::as_bool));
    if air.or(ground).is_none() {
        return Ok(());
    }
    let before: Hits = serde_json::from_value(row["hits"].clone()).unwrap_or_default();
    row["hits"] = json!(match (air.unwrap_or(before.reaches(true)), ground.unwrap_or(before.reaches(false))) {
        (true, true) => Hits::Both,
        (true, false) => Hits::Air,
        (false, true) => Hits::Ground,
        _ if row["damage"] == 0.0 => before,
        _ => return Err(reader.fault(record.row, "hits_air", "it has damage, but hits neither air nor ground")),
    });
    Ok(())
}

/// The paper's NPC column holds both, as in `보스형 (B)`.
fn split_name_and_id(reader: &Reader, record: &mut Record) {
    let is_papers =
        reader.table.columns.iter().any(|own| own.header.eq_ignore_ascii_case("npc")) && !reader.has("name");
    let both = record.text("id").filter(|_| is_papers).and_then(|text| text.strip_suffix(')')?.rsplit_once('('));
    if let Some((name, id)) = both.map(|(name, id)| (Value::from(name.trim()), Value::from(id.trim()))) {
        record.values.retain(|own| own.0 != "id");
        record.values.extend([("id", id), ("name", name)]);
    }
}
