//! The columns of a table of waves that say what each wave is about. A cell lists enemies, such as `orc; bat`.

use serde_json::{Value, json};

use super::values::{Reader, Record};
use super::waves::{find, no_enemy, no_path};
use crate::model::{Enemy, EnemyId, Level, PathId};

pub const KEYS: [&str; 8] = ["feature", "debut", "escort", "require", "only", "ban", BOSSES, PATHS];
/// These two hold for the whole level, in whichever wave's row they stand.
const BOSSES: &str = "only_where_named";
const PATHS: &str = "enemy_paths";
const SEPARATORS: [char; 5] = [';', ',', '|', '+', '\n'];
const NOTHING: [&str; 5] = ["-", "–", "—", "none", "n/a"];

/// The filled cells of one wave's rows.
pub fn cells(level: &Level, index: usize) -> Vec<(&'static str, Value)> {
    let wave = &level.waves[index];
    let lists: [Vec<&EnemyId>; 7] = [
        wave.feature.iter().collect(),
        level.debuts(index).collect(),
        wave.escort.iter().collect(),
        wave.require.iter().collect(),
        wave.only.iter().collect(),
        wave.ban.iter().collect(),
        level.bosses_in(index).collect(),
    ];
    let lists = KEYS.into_iter().zip(lists).filter(|own| !own.1.is_empty());
    let mut cells =
        Vec::from_iter(lists.map(|(key, ids)| (key, listed(&Vec::from_iter(ids.iter().map(|id| id.0.clone()))))));
    let first_wave = |enemy| (0..level.waves.len()).find(|&wave| level.has_in(wave, enemy)).unwrap_or(0);
    let ruled = level.rules.enemies.iter().filter(|rule| !rule.paths.is_empty() && first_wave(&rule.enemy) == index);
    let pairs =
        Vec::from_iter(ruled.flat_map(|rule| rule.paths.iter().map(move |path| format!("{}@{path}", rule.enemy))));
    cells.extend((!pairs.is_empty()).then(|| (PATHS, listed(&pairs))));
    cells
}

/// As JSON, if a name could be taken for something else.
fn listed(names: &[String]) -> Value {
    let is_plain = |name: &String| !name.contains(SEPARATORS) && !name.starts_with('[') && !is_nothing(name);
    json!(if names.iter().all(is_plain) { names.join("; ") } else { json!(names).to_string() })
}

fn is_nothing(text: &str) -> bool {
    NOTHING.contains(&text.to_lowercase().as_str())
}

/// Before a table that has every one of the level's waves is read: what its level-wide columns do not say is not so.
pub fn forget_level_wide(reader: &Reader, level: &mut Level) {
    for enemy in Vec::from_iter(level.rules.enemies.iter().map(|rule| rule.enemy.clone())) {
        let is_named = (0..level.waves.len()).any(|wave| level.named_in(wave).any(|id| *id == enemy));
        level.change_rule(&enemy, |rule| {
            rule.only_where_named &= !(reader.has(BOSSES) && is_named);
            rule.paths.retain(|_| !reader.has(PATHS));
        });
    }
}

/// Gives a wave what its `records` say. An empty cell in a column that is there takes away what the wave had.
pub fn read(
    reader: &Reader,
    records: &[Record],
    enemies: &[Enemy],
    level: &mut Level,
    index: usize,
) -> Result<(), String> {
    let enemy = |name: &str| {
        let row = find(enemies, name, |enemy| [&enemy.id.0, &enemy.name]);
        row.map(|row| enemies[row].id.clone()).ok_or_else(|| no_enemy(name, enemies))
    };
    for key in KEYS.into_iter().filter(|&key| key != PATHS && reader.has(key)) {
        let ids = items(reader, records, key, enemy)?;
        let wave = &mut level.waves[index];
        match key {
            "feature" if ids.len() > 1 => {
                let cause = format!("wave {} can have one feature; put the others under require or escort", index + 1);
                return Err(reader.fault(records[0].row, key, cause));
            }
            "feature" => wave.feature = ids.into_iter().next(),
            "escort" => wave.escort = ids,
            "require" => wave.require = ids,
            "only" => wave.only = ids,
            "ban" => wave.ban = ids,
            "debut" => {
                for id in Vec::from_iter(level.debuts(index).cloned()).iter().chain(&ids) {
                    level.change_rule(id, |rule| rule.debut = ids.contains(id).then_some(index as u32 + 1));
                }
            }
            _ => {
                for id in ids {
                    level.change_rule(&id, |rule| rule.only_where_named = true);
                    if level.named_in(index).all(|named| *named != id) {
                        level.waves[index].require.push(id);
                    }
                }
            }
        }
    }
    let pair = |text: &str| -> Result<(EnemyId, PathId), String> {
        let (name, path) =
            text.rsplit_once(['@', ':']).ok_or_else(|| format!("\"{text}\" is not like \"bat@north\""))?;
        let row = find(&level.map.paths, path.trim(), |path| [&path.id.0; 2]);
        let row = row.ok_or_else(|| no_path(path.trim(), level))?;
        Ok((enemy(name.trim())?, level.map.paths[row].id.clone()))
    };
    for (id, path) in items(reader, records, PATHS, pair)? {
        level.change_rule(&id, |rule| rule.paths.extend((!rule.paths.contains(&path)).then_some(path)));
    }
    Ok(())
}

/// All that the rows list in one column, each once.
fn items<T: PartialEq>(
    reader: &Reader,
    records: &[Record],
    key: &str,
    item: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut found = Vec::new();
    for (row, text) in records.iter().filter_map(|record| Some((record.row, record.text(key)?))) {
        let names = match serde_json::from_str::<Vec<String>>(text) {
            Ok(names) => names,
            Err(_) if item(text).is_ok() => vec![text.to_owned()],
            Err(_) if is_nothing(text) => Vec::new(),
            Err(_) => {
                text.split(SEPARATORS).map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
            }
        };
        for name in names {
            let own = item(&name).map_err(|cause| reader.fault(row, key, cause))?;
            found.extend((!found.contains(&own)).then_some(own));
        }
    }
    Ok(found)
}
