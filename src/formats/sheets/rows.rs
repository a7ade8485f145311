//! Enemies and towers from a table.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Kind;
use super::values::{Reader, Record};
use crate::model::limits;

/// Rows are changed as JSON, so that one routine serves both tables.
pub fn update<Row: Serialize + DeserializeOwned>(
    reader: &Reader,
    table: &mut Vec<Row>,
    notes: &mut Vec<String>,
) -> Result<(), String> {
    if !reader.has("id") && !reader.has("name") {
        return Err(reader.lacks("id", "there is no column of ids or names"));
    }
    // What a new row must give, and what it gets if the table has no such column.
    let (needed, usual, limit) = match reader.table.kind {
        Kind::Enemies => (&["hp", "speed", "reward", "spacing"], json!({"reward": 0, "spacing": 1}), limits::ENEMIES),
        _ => (&["damage", "interval", "range", "cost"], json!({}), limits::TOWERS),
    };
    let (mut rows, before, mut seen) =
        (Vec::from_iter(table.iter().map(|row| json!(row))), table.len(), HashMap::new());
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
                let missing = || match format!("the new \"{id}\" has no {field}") {
                    cause if reader.has(field) => reader.fault(line, field, cause),
                    cause => reader.lacks(field, &format!("{cause}, since no column gives it")),
                };
                row[field] = usual.get(field).filter(|_| !reader.has(field)).ok_or_else(missing)?.clone();
                let note = format!("There is no column for {field}, so new rows have {}.", row[field]);
                notes.extend((!notes.contains(&note)).then_some(note));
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
        record.values.into_iter().filter(|own| own.0 != key).for_each(|(field, value)| rows[index][field] = value);
        let row = serde_path_to_error::deserialize(&rows[index]).map_err(|error| {
            reader.fault(line, &error.path().iter().next().map(ToString::to_string).unwrap_or_default(), error.inner())
        })?;
        table.splice(index..(index + 1).min(table.len()), [row]);
    }
    let added = table.len() - before;
    notes.insert(0, format!("Added {added} and updated {} {}.", seen.len() - added, reader.table.kind.name()));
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
