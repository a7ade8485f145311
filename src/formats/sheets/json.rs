//! The tables in a JSON file, wherever and however a game keeps them, as grids of cells.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::Kind;
use super::columns::Holds;
use super::json_keys::Unrepeated;
use super::read::{Cell, MOST_COLUMNS, MOST_ROWS, Sheet};
use crate::formats::project_file;
use crate::formats::words::{is_among, squash};
use crate::model::limits;

/// Tables are looked for this far down, and fields this far into an entry.
const DEEPEST: usize = 4;
const MOST_TABLES: usize = 2_000;
/// Characters of a key that go into a header or a place.
const LONGEST_KEY: usize = 200;
/// In bytes.
const LONGEST_COPY: usize = 500;
const ID_KEYS: &str = "id key name";
const WAVE_KEYS: &str = "wave waveid wavenumber waveno wavenum waveindex number round id index";
const GROUP_KEYS: &str = "groups enemies spawns units creeps monsters mobs composition";
/// What a wave says under these, or of HP, holds for each of its groups.
const INHERITED_KEYS: &str = "path lane spacing interval spawninterval";
const MOST_INHERITED: usize = 8;
const TIER_KEYS: &str = "levels tiers ranks";

type Fields = Vec<(String, Cell)>;

/// One item of a list, or one value of an object.
struct Entry<'a> {
    key: Option<&'a str>,
    place: String,
    value: &'a Value,
}

struct Search {
    sheets: Vec<Sheet>,
    /// The fields of ours that are JSON themselves, and so stay in one cell.
    whole: Vec<&'static str>,
}

pub fn tables(text: &str) -> Result<Vec<Sheet>, String> {
    // Tables that are kept by hand have comments and trailing commas. If they cannot be blanked, the parser says where.
    let text = &mut without_fence(text).to_owned();
    let _ = json_strip_comments::strip(text);
    // A file with an entry on each line is a list too.
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let root = match project_file::from_json(text) {
        Ok(root) => project_file::from_json::<Unrepeated>(text).map(|_| root)?,
        Err(cause) => {
            let root = lines().map(serde_json::from_str::<Value>).collect::<Result<Value, _>>().map_err(|_| cause)?;
            for (line, number) in lines().zip(1..) {
                project_file::from_json::<Unrepeated>(line).map_err(|cause| format!("entry {number}: {cause}"))?;
            }
            root
        }
    };
    let fields = Kind::ALL.into_iter().flat_map(Kind::fields);
    let whole = fields.filter(|field| field.1 == Holds::Json).map(|field| field.0).collect();
    let mut search = Search { sheets: vec![Sheet::default()], whole };
    search.visit(&root, "", 0)?;
    let level = root.as_object().and_then(|top| field(top, "level levelid levelname")?.as_str()).unwrap_or_default();
    search.sheets.iter_mut().for_each(|sheet| sheet.level = format!("{level:.LONGEST_KEY$}"));
    Ok(search.sheets)
}

/// What is inside the backticks, if it was copied from a wiki or a chat with them.
fn without_fence(text: &str) -> &str {
    let inside = || text.trim().strip_prefix("```")?.strip_suffix("```");
    inside().map_or(text, |own| own.trim_start_matches(char::is_alphanumeric))
}

fn entries<'a>(value: &'a Value, path: &str) -> Vec<Entry<'a>> {
    let join = |name: &str| format!("{path}/{name:.LONGEST_KEY$}").trim_start_matches('/').to_owned();
    match value {
        Value::Array(items) => Vec::from_iter(items.iter().zip(1..=MOST_ROWS + 1).map(|(value, number)| {
            let name = value.as_object().and_then(|own| field(own, ID_KEYS)).and_then(Value::as_str);
            Entry { key: None, place: join(&name.map_or(number.to_string(), str::to_owned)), value }
        })),
        Value::Object(fields) => fields
            .iter()
            .take(MOST_ROWS + 1)
            .map(|(key, value)| Entry { key: Some(key), place: join(key), value })
            .collect(),
        _ => Vec::new(),
    }
}

/// The first of `keys` that it has, in any spelling.
fn field<'a>(object: &'a Map<String, Value>, keys: &str) -> Option<&'a Value> {
    keys.split(' ').find_map(|key| object.iter().find(|own| squash(own.0) == key)).map(|own| own.1)
}

/// Only such a field is copied from one row to the next.
fn is_short((_, cell): &(String, Cell)) -> bool {
    !matches!(cell, Cell::Text(text) if text.len() > LONGEST_COPY)
}

fn is_plain(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

fn is_list_of(value: &Value, is_item: fn(&Value) -> bool) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(is_item))
}

fn cell(value: &Value) -> Cell {
    match value {
        Value::Null => Cell::Empty,
        Value::String(text) => Cell::of_text(text),
        Value::Number(number) => Cell::Number(number.as_f64().unwrap_or(f64::NAN)),
        // The two ends of a roll.
        Value::Array(ends) if ends.len() == 2 && ends.iter().all(Value::is_number) => {
            Cell::Text(format!("{}..{}", ends[0], ends[1]))
        }
        Value::Array(items) if items.is_empty() => Cell::Text("none".to_owned()),
        Value::Array(items) if items.iter().all(|item| is_plain(item) || is_list_of(item, is_plain)) => {
            let words = |item: &Value| match item.as_array() {
                Some(parts) => Vec::from_iter(parts.iter().map(|part| cell(part).text())).join(" "),
                None => cell(item).text(),
            };
            Cell::of_text(&Vec::from_iter(items.iter().map(words)).join(", "))
        }
        other => Cell::Text(other.to_string()),
    }
}

impl Search {
    fn visit(&mut self, value: &Value, path: &str, depth: usize) -> Result<(), String> {
        // As pandas writes a table.
        if let (Some(header @ Value::Array(_)), Some(Value::Array(rows))) =
            (value.get("columns"), value.get("data").or(value.get("rows")))
        {
            return self.visit(&[header].into_iter().chain(rows).cloned().collect(), path, DEEPEST);
        }
        let all = entries(value, path);
        let nested = Vec::from_iter(all.iter().filter(|own| !is_plain(own.value)));
        let objects = Vec::from_iter(nested.iter().copied().filter(|own| own.value.is_object()));
        // A version or a comment may stand beside the entries.
        if !objects.is_empty() && objects.len() == nested.len() {
            self.add(
                path,
                None,
                objects.iter().map(|entry| (entry.place.clone(), self.entry_fields(entry))).collect(),
            )?;
            self.add(path, Some(Kind::Towers), self.tiers(&objects))?;
        }
        self.add(path, Some(Kind::Waves), self.groups(&nested))?;
        self.add(path, None, of_lists(value, &all))?;
        if depth == 0 && value.is_object() && nested.len() < all.len() {
            self.add(path, None, vec![("the top".to_owned(), self.fields(value, "", 0))])?;
        }
        for entry in nested.into_iter().filter(|_| depth < DEEPEST) {
            // Past so many, only the tables at the top are still looked for.
            if self.sheets.len() < MOST_TABLES || entry.key.is_some() && depth == 0 {
                self.visit(entry.value, &entry.place, depth + 1)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &str, only_for: Option<Kind>, rows: Vec<(String, Fields)>) -> Result<(), String> {
        if rows.iter().all(|row| row.1.is_empty()) {
            return Ok(());
        }
        let mut sheet = self.sheets[self.sheets.len() - 1].followed_by(path);
        (sheet.only_for, sheet.separator) = (only_for, Some(b','));
        let mut columns = HashMap::new();
        for (header, _) in rows.iter().flat_map(|row| &row.1) {
            if !columns.contains_key(header) {
                sheet.put(0, columns.len(), Cell::Text(header.clone()))?;
                columns.insert(header.clone(), columns.len());
            }
        }
        for ((place, fields), row) in rows.into_iter().zip(1..) {
            fields.into_iter().try_for_each(|(header, cell)| sheet.put(row, columns[&header], cell))?;
            sheet.places.insert(row + 1, place);
        }
        self.sheets.push(sheet);
        Ok(())
    }

    /// Those of objects inside it are named as in `stats.hp`.
    fn fields(&self, value: &Value, prefix: &str, depth: usize) -> Fields {
        let mut fields = Vec::new();
        for (key, value) in value.as_object().into_iter().flatten() {
            let (header, is_whole) = (format!("{prefix}{key:.LONGEST_KEY$}"), self.whole.contains(&key.as_str()));
            match value {
                Value::Object(_) | Value::Array(_) if is_whole => fields.push((header, Cell::Text(value.to_string()))),
                Value::Object(_) if depth < DEEPEST => {
                    fields.extend(self.fields(value, &format!("{header}."), depth + 1))
                }
                _ if value.is_object() || is_list_of(value, Value::is_object) => fields.push((header, Cell::Empty)),
                _ => fields.push((header, cell(value))),
            }
        }
        fields
    }

    /// An entry that is filed under a key has that as its id, unless it has its own.
    fn entry_fields(&self, entry: &Entry) -> Fields {
        let mut fields = self.fields(entry.value, "", 0);
        let has_id = fields.iter().any(|own| is_among(&squash(&own.0), "id key"));
        fields.splice(..0, entry.key.filter(|_| !has_id).map(|key| ("id".to_owned(), Cell::of_text(key))));
        fields
    }

    /// A row for each level of each tower, as an upgrade of the one before.
    fn tiers(&self, towers: &[&Entry]) -> Vec<(String, Fields)> {
        let tiers_of = |tower: &'_ Entry| -> Option<Vec<Fields>> {
            let list = field(tower.value.as_object()?, TIER_KEYS).filter(|list| is_list_of(list, Value::is_object))?;
            Some(list.as_array()?.iter().map(|tier| self.fields(tier, "", 0)).collect())
        };
        let (mut rows, all) = (Vec::new(), Vec::from_iter(towers.iter().map(|tower| tiers_of(tower))));
        if all.iter().all(Option::is_none) {
            return rows;
        }
        for (tower, tiers) in towers.iter().zip(all) {
            let (mut fields, mut before) = (self.entry_fields(tower), None);
            let id = ID_KEYS.split(' ').find_map(|key| fields.iter().find(|own| squash(&own.0) == key));
            let Some(id) = id.filter(|own| is_short(own)).map(|own| own.1.text()) else { return Vec::new() };
            fields.retain(|own| !["id key", TIER_KEYS].iter().any(|keys| is_among(&squash(&own.0), keys)));
            for (mut tier, number) in
                tiers.unwrap_or(vec![Vec::new()]).into_iter().zip(1_usize..).take(limits::TOWERS + 1 - rows.len())
            {
                let own = if number == 1 { id.clone() } else { format!("{id} {number}") };
                tier.extend(before.replace(own.clone()).map(|base| ("upgrades_from".to_owned(), Cell::Text(base))));
                tier.push(("id".to_owned(), Cell::Text(own)));
                // A level keeps what it does not change.
                let changed: HashSet<_> = tier.iter().map(|own| &own.0).collect();
                fields.retain(|old| !changed.contains(&old.0));
                fields.extend(tier);
                let kept = fields.iter().filter(|own| is_short(own)).take(MOST_COLUMNS + 1).cloned().collect();
                rows.push((format!("{}/{number}", tower.place), std::mem::replace(&mut fields, kept)));
            }
        }
        rows
    }

    /// A row for each group of each wave. A wave is a list of groups, or an object that has one.
    fn groups(&self, waves: &[&Entry]) -> Vec<(String, Fields)> {
        fn list_in(wave: &Value) -> Option<&Value> {
            let Some(object) = wave.as_object() else { return Some(wave) };
            field(object, GROUP_KEYS).or_else(|| object.values().find(|own| is_list_of(own, Value::is_object)))
        }
        let is_groups = |list: &Value| list.as_array().is_some_and(|items| items.iter().all(Value::is_object));
        let is_names = |list: &Value| is_list_of(list, |own| own.is_string() || is_list_of(own, is_plain));
        let is_wave = |wave: &&Entry| list_in(wave.value).is_some_and(is_groups) || is_names(wave.value);
        // An object of lists is one of waves only if its keys number them.
        let is_numbered = |wave: &&Entry| wave.key.is_none_or(|key| key.contains(|own: char| own.is_ascii_digit()));
        if !waves.iter().all(is_wave) || !waves.iter().all(is_numbered) {
            return Vec::new();
        }
        let mut rows = Vec::new();
        for (wave, position) in waves.iter().zip(1_u32..) {
            let stated = wave.value.as_object().and_then(|own| field(own, WAVE_KEYS)).and_then(Value::as_f64);
            let keyed = || wave.key?.trim_start_matches(|own: char| !own.is_ascii_digit()).parse().ok();
            let number = stated.or_else(keyed).filter(|&own| own <= limits::WAVES as f64).unwrap_or(position.into());
            let mut shared = self.fields(wave.value, "", 0);
            shared.retain(|own| ![WAVE_KEYS, GROUP_KEYS].iter().any(|keys| is_among(&squash(&own.0), keys)));
            let is_the_list =
                |key: &str| wave.value.get(key).zip(list_in(wave.value)).is_some_and(|(a, b)| std::ptr::eq(a, b));
            shared.retain(|own| !is_the_list(&own.0));
            // A wave's own type and count are not its first group's.
            shared
                .iter_mut()
                .filter(|own| is_among(&squash(&own.0), "type count name"))
                .for_each(|own| own.0.insert_str(0, "whole "));
            let mut groups = Vec::from_iter(
                list_in(wave.value).into_iter().flat_map(|list| entries(list, &wave.place)).map(|group| {
                    let fields = if group.value.is_object() {
                        self.group_fields(group.value)
                    } else {
                        vec![(if group.value.is_array() { "groups" } else { "enemy" }.to_owned(), cell(group.value))]
                    };
                    (group.place, fields)
                }),
            );
            groups.extend(
                groups.is_empty().then(|| (wave.place.clone(), vec![("groups".to_owned(), Cell::of_text("none"))])),
            );
            let is_for_each_group = |own: &&(String, Cell)| {
                let key = squash(&own.0);
                is_short(own) && (is_among(&key, INHERITED_KEYS) || key.contains("hp") || key.contains("health"))
            };
            let inherited = Vec::from_iter(shared.iter().filter(is_for_each_group).take(MOST_INHERITED).cloned());
            for (place, fields) in groups.into_iter().take(MOST_ROWS + 1 - rows.len()) {
                let of_the_wave = std::mem::replace(&mut shared, inherited.clone());
                rows.push((place, [vec![("wave".to_owned(), Cell::Number(number))], of_the_wave, fields].concat()));
            }
        }
        rows
    }

    /// In a group, an id or a name is the enemy's. Its delay is not the wave's, and could be its start or its spacing.
    fn group_fields(&self, group: &Value) -> Fields {
        let mut fields = self.fields(group, "", 0);
        let names_the_enemy = |own: &(String, Cell)| {
            is_among(&squash(&own.0), "enemy enemyid enemytype enemyname type monster creep mob unit")
        };
        if !fields.iter().any(names_the_enemy) {
            let names = fields.iter_mut().filter(|own| is_among(&squash(&own.0), "id name key kind prefab"));
            names.take(1).for_each(|own| own.0 = "enemy".to_owned());
        }
        fields
            .iter_mut()
            .filter(|own| squash(&own.0) == "delay")
            .for_each(|own| own.0 = "delay of the group".to_owned());
        fields.iter_mut().filter(|own| squash(&own.0) == "number").for_each(|own| own.0 = "count".to_owned());
        fields
    }
}

/// Rows under a header row, columns under their keys, or one column of numbers.
fn of_lists(value: &Value, all: &[Entry]) -> Vec<(String, Fields)> {
    fn items<'a>(entry: &Entry<'a>) -> &'a [Value] {
        entry.value.as_array().map_or(&[], Vec::as_slice)
    }
    let lists = Vec::from_iter(all.iter().filter(|own| is_list_of(own.value, is_plain)));
    match &lists[..] {
        [] => Vec::new(),
        [header, rows @ ..] if value.is_array() && is_list_of(header.value, Value::is_string) => {
            let headers = Vec::from_iter(items(header).iter().map(|own| format!("{:.LONGEST_KEY$}", cell(own).text())));
            let fields = |row: &Entry| headers.iter().cloned().zip(items(row).iter().map(cell)).collect();
            rows.iter().map(|row| (row.place.clone(), fields(row))).collect()
        }
        [first, ..] if value.is_object() && lists.iter().all(|own| items(own).len() == items(first).len()) => {
            let field = |list: &Entry, at: usize| {
                (format!("{:.LONGEST_KEY$}", list.key.unwrap_or_default()), cell(&items(list)[at]))
            };
            let row =
                |at: usize| (format!("{}/{}", first.place, at + 1), lists.iter().map(|list| field(list, at)).collect());
            (0..items(first).len()).map(row).collect()
        }
        _ => Vec::new(),
    }
}
