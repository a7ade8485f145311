//! Tables as CSV that imports again unchanged.

use std::ops::Range;

use serde_json::{Value, json};

use super::columns::Holds;
use super::damage_types::{self, MULTIPLIER};
use super::{Kind, guard, intent, notation, whole_wave};
use crate::model::{Enemy, Level, Project, Unit};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The columns that are written even if they are empty.
const ALWAYS: [&str; 13] =
    ["id", "name", "hp", "speed", "reward", "damage", "interval", "range", "cost", "wave", "target", "enemy", "count"];

/// It starts with a byte-order mark, without which Excel misreads names in other scripts. Its last column is
/// empty, for the fingerprint.
pub fn to_csv(kind: Kind, project: &Project, levels: &[usize], waves: &Range<usize>) -> Vec<u8> {
    // A type that is no plain word could not stand safely in a header, so then all share one column.
    let types = damage_types::known(project);
    let are_plain = types.iter().all(|word| word.to_string().chars().all(|it| it.is_alphanumeric() || it == '_'));
    let rows: Vec<Value> = match kind {
        Kind::Enemies if are_plain => project.enemies.iter().map(enemy_row).collect(),
        Kind::Enemies => project.enemies.iter().map(|enemy| json!(enemy)).collect(),
        Kind::Statuses => project.statuses.iter().map(|status| json!(status)).collect(),
        Kind::Towers => project.towers.iter().map(|tower| json!(tower)).collect(),
        Kind::Waves | Kind::Curve => {
            levels.iter().flat_map(|&level| wave_rows(&project.levels[level], kind, waves)).collect()
        }
    };
    let fields = kind.fields();
    let types = Vec::from_iter(types.iter().filter(|_| are_plain).map(|kind| format!("{MULTIPLIER}{kind}")));
    let last = fields.iter().position(|(key, _)| *key == "multipliers");
    let (before, after) = fields.split_at(last.unwrap_or(fields.len()));
    let of_types = types.iter().filter(|_| last.is_some()).map(|key| (key.as_str(), Holds::Text));
    let mut fields = Vec::from_iter(before.iter().copied().chain(of_types).chain(after.iter().copied()));
    let is_always =
        |key: &str| (ALWAYS.contains(&key) && kind != Kind::Statuses) || key == "id" || key.starts_with(MULTIPLIER);
    fields.retain(|(key, _)| is_always(key) || rows.iter().any(|row| !row[key].is_null()));
    let lines = rows.iter().map(|row| Vec::from_iter(fields.iter().map(|field| cell(field.0, &row[field.0]))));
    let mut writer = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    [fields.iter().map(header).collect()]
        .into_iter()
        .chain(lines)
        .try_for_each(|line: Vec<String>| writer.write_record(line.iter().map(String::as_str).chain([""])))
        .expect("memory takes every write");
    writer.into_inner().expect("memory takes every write")
}

/// With a key for each damage type.
fn enemy_row(enemy: &Enemy) -> Value {
    let mut row = json!(Enemy { multipliers: Default::default(), ..enemy.clone() });
    enemy.multipliers.iter().for_each(|(kind, &factor)| row[format!("{MULTIPLIER}{kind}")] = factor.into());
    row
}

fn header(&(key, holds): &(&str, Holds)) -> String {
    match holds {
        Holds::Number(unit @ (Unit::Tiles | Unit::TilesPerSecond | Unit::Seconds | Unit::HpPerSecond), _) => {
            format!("{key} ({})", unit.symbol())
        }
        _ => key.to_owned(),
    }
}

fn cell(key: &str, value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => guard::add(text),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Bool(flag) => flag.to_string(),
        other => guard::add(&notation::write(key, other)),
    }
}

/// A row for each group, or one for a wave that has none.
fn wave_rows(level: &Level, kind: Kind, waves: &Range<usize>) -> Vec<Value> {
    let mut rows = Vec::new();
    for (wave, number) in level.waves.iter().zip(1_usize..).take(waves.end).skip(waves.start) {
        let groups = Vec::from_iter(wave.groups.iter().filter(|_| kind == Kind::Waves).map(|group| json!(group)));
        let (own, mut said) = (json!(wave), intent::cells(level, number - 1));
        said.extend(whole_wave::RULES.map(|(key, field)| (key, own[field].clone())));
        let own = Vec::from_iter(own.as_object().into_iter().flatten().filter(|own| !own.1.is_array()));
        for mut row in if groups.is_empty() { vec![json!({})] } else { groups } {
            row["group_hp_scale"] = row["hp_scale"].take();
            own.iter().for_each(|&(key, value)| row[key] = value.clone());
            said.iter().for_each(|(key, value)| row[key] = value.clone());
            (row["level"], row["wave"]) = (json!(level.id), json!(number));
            rows.push(row);
        }
    }
    rows
}
