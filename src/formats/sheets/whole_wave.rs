//! The values that hold for a whole wave, from rows that each hold a group.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Kind;
use super::remarks::column_flag;
use super::rows::clear;
use super::values::{Reader, Record};
use crate::formats::notes::Notes;
use crate::model::Group;

const KEYS: [&str; 7] = ["target", "hp_scale", "delay", "bonus", "bonus_lives", "locked", "keep_groups"];
/// Columns, and the wave's fields that they hold. Games' own tables use the fields' names for other things.
pub const RULES: [(&str, &str); 2] = [("size_rule", "size"), ("duration_rule", "duration")];
const NAMED_WAVES: usize = 12;

/// Those of one wave.
pub struct Rows<'a> {
    pub number: usize,
    pub records: &'a [Record<'a>],
    /// For each record.
    pub groups: &'a mut [Vec<Group>],
}

#[derive(Default)]
pub struct Doubts {
    /// By key: the waves whose groups differ in it, each with the value that it got.
    mixed: BTreeMap<&'static str, BTreeSet<(usize, String)>>,
    /// What empty cells have left in place.
    pub kept: Vec<String>,
}

impl Rows<'_> {
    pub fn set(&mut self, reader: &Reader, wave: &mut Value, doubts: &mut Doubts) -> Result<(), String> {
        for (key, field) in RULES.into_iter().filter(|rule| reader.has(rule.0)) {
            match self.records.iter().filter_map(|record| record.get(key)).find(|value| !value.is_null()) {
                Some(span) => wave[field] = span.clone(),
                None => clear(wave, field),
            }
        }
        let records = self.records;
        for key in KEYS.into_iter().filter(|key| reader.has(key)) {
            let said = || records.iter().filter_map(|record| Some((record.row, record.get(key)?)));
            let Some((first, value)) = said().find(|own| !own.1.is_null()) else {
                match (said().next().is_some(), key) {
                    (true, "target") => doubts.kept.push(format!("target of wave {}", self.number)),
                    (false, "target") => {}
                    // We export a default as an empty cell.
                    (says_none, _) if says_none || reader.table.is_ours => clear(wave, key),
                    _ => doubts.kept.extend(wave.get(key).map(|_| format!("{key} of wave {}", self.number))),
                }
                continue;
            };
            let other = said().find(|own| !own.1.is_null() && own.1 != value);
            if let Some((row, _)) = other.filter(|_| reader.table.kind == Kind::Curve) {
                let cause = format_args!("wave {} has another {key} in {}", self.number, reader.table.place(first));
                return Err(reader.fault(row, key, cause));
            }
            wave[key] = value.clone();
            let is_a_scale = key == "hp_scale";
            let is_a_groups_own = other.is_some() || (is_a_scale && first != self.records[0].row);
            if is_a_scale && is_a_groups_own {
                clear(wave, key);
                self.scale_each_group();
                continue;
            }
            // A row that repeats its wave's number, but not its HP scale, may not share it.
            let lacks = |record: &Record| record.get("wave").is_some() && record.get(key).is_none_or(Value::is_null);
            if is_a_groups_own || (is_a_scale && self.records.iter().any(lacks)) {
                let got = wave[key].as_f64().map_or(wave[key].to_string(), |own| own.to_string());
                doubts.mixed.entry(key).or_default().insert((self.number, got));
            }
        }
        Ok(())
    }

    fn scale_each_group(&mut self) {
        for (record, groups) in self.records.iter().zip(&mut *self.groups) {
            let Some(scale) = record.get("hp_scale").and_then(Value::as_f64).filter(|&scale| scale != 1.0) else {
                continue;
            };
            groups.iter_mut().for_each(|group| group.hp_scale = Some(scale * group.hp_scale.unwrap_or(1.0)));
        }
    }
}

impl Doubts {
    pub fn warn(&self, reader: &Reader, notes: &mut Notes) {
        for (&key, waves) in &self.mixed {
            let Some(column) = reader.table.index_of(key).map(|at| &reader.table.columns[at]) else { continue };
            let header = &column.header;
            let got =
                Vec::from_iter(waves.iter().take(NAMED_WAVES).map(|(wave, got)| format!("wave {wave} has {got}")));
            let more = if waves.len() > NAMED_WAVES { ", and so on" } else { "" };
            let advice = match key == "delay" && !reader.has("start") {
                true => format!(
                    " If it is each group's start, say so{}.",
                    column_flag(header, "start", &column.meaning.unit)
                ),
                false => String::new(),
            };
            notes.warnings.push(format!(
                "Groups differ in \"{header}\", but a wave has one {key} for all its groups: {}{more}.{advice}",
                got.join(", ")
            ));
        }
    }
}
