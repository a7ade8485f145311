//! Curves and hand-made waves from a table: a row a group, a row a wave, or a column an enemy.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::columns::COUNT_OF;
use super::read::Cell;
use super::remarks::{column_flag, warn_of_empty_cells};
use super::table::names_level;
use super::terms::is_nothing;
use super::values::{Reader, Record};
use super::{Kind, intent, whole_wave};
use crate::formats::notes::{Notes, flags, quoted, with_value};
use crate::formats::words::did_you_mean;
use crate::model::{Enemy, EnemyId, Group, Level, Project, Status, Wave, limits};

/// Rows, with those for a span of waves counted once for each.
const MOST_RECORDS: usize = 200_000;

pub fn update(reader: &Reader, project: &mut Project, level: Option<usize>, notes: &mut Notes) -> Result<(), String> {
    let has_groups = reader.has("enemy") || reader.has("groups") || reader.has(COUNT_OF);
    match reader.table.kind {
        Kind::Curve if !reader.has("target") => {
            return Err(reader.lacks("target", "there is no column of targets; call it target or difficulty"));
        }
        Kind::Waves if !has_groups && !intent::KEYS.iter().any(|key| reader.has(key)) => {
            return Err(
                reader.lacks("enemy", "there is no column of enemies; call it enemy, groups, or by an enemy's id")
            );
        }
        _ => {}
    }
    let (mut new_without_target, mut wholes) = (0, whole_wave::Doubts::default());
    let waves = by_wave(reader, project, level, notes)?;
    if reader.has("enemy") && !reader.has("count") {
        let table = reader.table;
        let mut numbers =
            table.left_out().filter(|own| table.cells(own.0).any(|cell| super::body::number_in(cell).is_some()));
        let text = "There is no column of counts, so each row is one enemy.";
        match numbers.next().map(|own| &own.1.header) {
            None => notes.facts.push(text.to_owned()),
            Some(header) => notes
                .warnings
                .push(format!("{text} If the count is in \"{header}\", say so{}.", column_flag(header, "count", ""))),
        }
    }
    for (index, level) in project.levels.iter_mut().enumerate() {
        if (1..=level.waves.len().max(1)).all(|number| waves.contains_key(&(index, number))) {
            intent::forget_level_wide(reader, level);
        }
    }
    for (&(index, number), records) in &waves {
        let (level, row) = (&mut project.levels[index], records[0].row);
        if number > level.waves.len() + 1 || number > limits::WAVES {
            return Err(reader.fault(
                row,
                "wave",
                format_args!("wave {number} follows no wave {}, or is past the limit of {}", number - 1, limits::WAVES),
            ));
        }
        if number > level.waves.len() {
            level.waves.push(Wave::new(0.0));
            new_without_target +=
                usize::from(records.iter().all(|record| record.get("target").is_none_or(Value::is_null)));
        }
        let mut wave = json!(level.waves[number - 1]);
        let by_row = records.iter().map(|record| groups(reader, record, (&project.enemies, &project.statuses), level));
        let mut by_row = by_row.collect::<Result<Vec<_>, _>>()?;
        whole_wave::Rows { number, records, groups: &mut by_row }.set(reader, &mut wave, &mut wholes)?;
        let mut groups = by_row.concat();
        if !reader.has("count") && reader.has("enemy") {
            join_runs(&mut groups);
        }
        if groups.iter().all(|group| group.count == 0) {
            groups.clear();
        }
        let says_what_comes =
            |(key, _): &(&str, Value)| ["enemy", "count", "groups"].contains(key) || key.starts_with(COUNT_OF);
        if records.iter().flat_map(|record| &record.values).any(says_what_comes) {
            wave["groups"] = json!(groups);
        }
        level.waves[number - 1] = serde_json::from_value(wave).map_err(|error| reader.fault(row, "", error))?;
        intent::read(reader, records, &project.enemies, level, number - 1)?;
    }
    let levels = BTreeSet::from_iter(waves.keys().map(|own| own.0))
        .into_iter()
        .map(|index| format!("\"{}\"", project.levels[index].id));
    wholes.warn(reader, notes);
    warn_of_empty_cells(&wholes.kept, notes);
    notes.facts.insert(0, format!("Set {} waves of level {}.", waves.len(), Vec::from_iter(levels).join(", ")));
    notes.facts.extend(
        (new_without_target > 0)
            .then(|| format!("{new_without_target} new waves have no target yet; Adopt Measured gives them one.")),
    );
    Ok(())
}

/// By level and wave number. An empty level or wave is that of the row above, as under a merged cell.
fn by_wave<'a>(
    reader: &Reader<'a>,
    project: &Project,
    chosen: Option<usize>,
    notes: &mut Notes,
) -> Result<BTreeMap<(usize, usize), Vec<Record<'a>>>, String> {
    let records = reader.records().collect::<Result<Vec<_>, _>>()?;
    let is_one_level = BTreeSet::from_iter(records.iter().filter_map(|record| record.text("level"))).len() <= 1;
    let span_of = |record: &Record| serde_json::from_value::<[usize; 2]>(record.get("wave")?.clone()).ok();
    let shift = usize::from(records.iter().filter_map(span_of).any(|[first, _]| first == 0));
    notes.facts.extend((shift > 0).then(|| "The table counts waves from 0, so its wave 0 is wave 1 here.".to_owned()));
    let (mut waves, mut level) = (BTreeMap::<_, Vec<_>>::new(), chosen.or((project.levels.len() == 1).then_some(0)));
    let (mut span, mut count) = ([0, 0], 0);
    let ids = || Vec::from_iter(project.levels.iter().map(|level| level.id.as_ref())).join(", ");
    if let Some(chosen) = chosen {
        name_other_levels(reader, &records, project, chosen, notes);
    }
    for record in records {
        if let Some(id) = record.text("level").filter(|_| chosen.is_none() || !is_one_level) {
            let found = find(&project.levels, id, |level| [&level.id.0, &level.name]);
            let found = found.ok_or_else(|| {
                let near = did_you_mean(id, project.levels.iter().map(|level| &level.id.0));
                reader.fault(
                    record.row,
                    "level",
                    format_args!("there is no level \"{id}\"{near}; the levels are: {}", ids()),
                )
            })?;
            span = if level.replace(found) == Some(found) { span } else { [0, 0] };
        }
        let level = level.ok_or_else(|| {
            format!("say which level this is for, with --level or a level column; the levels are: {}", ids())
        })?;
        span = match span_of(&record) {
            Some(own) => own.map(|number| number + shift),
            None if !reader.has("wave") => [span[1] + 1; 2],
            None if span[0] > 0 => span,
            None => return Err(reader.fault(record.row, "wave", "has no wave number")),
        };
        if span[0] > span[1] {
            return Err(reader.fault(record.row, "wave", "the span of waves ends before it starts"));
        }
        count += span[1] - span[0] + 1;
        if count > MOST_RECORDS {
            return Err(reader.fault(
                record.row,
                "wave",
                format_args!("the spans come to more than the limit of {MOST_RECORDS} rows"),
            ));
        }
        for number in (span[0]..=span[1]).filter(|_| chosen.is_none_or(|chosen| chosen == level)) {
            waves.entry((level, number)).or_default().push(record.clone());
        }
    }
    if waves.is_empty() { Err("no row is for this level".to_owned()) } else { Ok(waves) }
}

/// Says so if the table is about levels other than the one that it goes into.
fn name_other_levels(reader: &Reader, records: &[Record], project: &Project, chosen: usize, notes: &mut Notes) {
    let (table, levels) = (reader.table, &project.levels);
    let Some(into) = levels.get(chosen) else { return };
    let index = |name: &str| find(levels, name, |level| [&level.id.0, &level.name]);
    let mut named = BTreeSet::from_iter(records.iter().filter_map(|record| record.text("level")));
    if named.is_empty() && !names_level(&table.sheet, into) {
        named.extend(levels.iter().find(|level| names_level(&table.sheet, level)).map(|level| level.id.as_ref()));
    }
    let others = Vec::from_iter(named.iter().filter(|name| index(name) != Some(chosen)));
    match others[..] {
        [] => {}
        [other] if named.len() == 1 => {
            let flag = |at: usize| flags(with_value("--level", &levels[at].id.0));
            let advice =
                index(other).map(|at| format!(" If they belong to \"{other}\", choose that level{}.", flag(at)));
            notes.warnings.push(format!(
                "The table is of level \"{other}\", but its waves went into \"{}\".{}",
                into.id,
                advice.unwrap_or_default()
            ));
        }
        _ => if table.is_ours { &mut notes.facts } else { &mut notes.warnings }
            .push(format!("Left out the rows of other levels: {}.", quoted(others))),
    }
}

pub(super) fn no_enemy(name: &str, enemies: &[Enemy]) -> String {
    let near = did_you_mean(name, enemies.iter().flat_map(|enemy| [&enemy.id.0, &enemy.name]));
    format!("there is no enemy \"{name}\"{near}")
}

pub(super) fn no_path(name: &str, level: &Level) -> String {
    format!("the map has no path \"{name}\"{}", did_you_mean(name, level.map.paths.iter().map(|path| &path.id.0)))
}

/// By id as it is written, or else by id or name in any case.
pub(super) fn find<Row>(rows: &[Row], wanted: &str, names: impl Fn(&Row) -> [&String; 2]) -> Option<usize> {
    let loosely = |at: usize| rows.iter().position(|row| names(row)[at].eq_ignore_ascii_case(wanted));
    rows.iter().position(|row| names(row)[0] == wanted).or_else(|| loosely(0)).or_else(|| loosely(1))
}

fn groups(
    reader: &Reader,
    record: &Record,
    (enemies, statuses): (&[Enemy], &[Status]),
    level: &Level,
) -> Result<Vec<Group>, String> {
    let fault = |key, cause: String| reader.fault(record.row, key, cause);
    let enemy = |key, name: &str| -> Result<EnemyId, String> {
        let index = find(enemies, name, |enemy| [&enemy.id.0, &enemy.name]);
        index.map(|index| enemies[index].id.clone()).ok_or_else(|| fault(key, no_enemy(name, enemies)))
    };
    let is_an_enemy = |text: &str| find(enemies, text, |enemy| [&enemy.id.0, &enemy.name]).is_some();
    let said =
        |key| record.text(key).filter(|text| is_an_enemy(text) || !(is_nothing(&Cell::of_text(text)) || *text == "0"));
    let (mut found, count) = (Vec::new(), |value: &Value| value.as_u64().unwrap_or(0) as u32);
    match (said("enemy"), record.get("count").filter(|own| !own.is_null())) {
        (Some(name), Some(own)) => found.push((enemy("enemy", name)?, count(own))),
        (Some(name), None) if !reader.has("count") => found.push((enemy("enemy", name)?, 1)),
        (Some(name), None) => return Err(fault("count", format!("\"{name}\" has no count"))),
        (None, Some(own)) if reader.has("enemy") && count(own) > 0 => {
            return Err(fault("enemy", "has a count but no enemy".to_owned()));
        }
        _ => {}
    }
    if let Some(text) = said("groups") {
        let listed = listed(text).ok_or_else(|| {
            fault("groups", format!("\"{text}\" is not a list such as \"orc(12) bat(3)\" or \"orc x12, bat x3\""))
        })?;
        listed.into_iter().try_for_each(|(name, count)| enemy("groups", &name).map(|id| found.push((id, count))))?;
    }
    found.extend(
        record
            .values
            .iter()
            .filter_map(|(key, value)| Some((key.strip_prefix(COUNT_OF)?.into(), count(value))))
            .filter(|own| own.1 > 0),
    );

    let path = record.text("path").map(|name| {
        find(&level.map.paths, name, |path| [&path.id.0; 2]).ok_or_else(|| fault("path", no_path(name, level)))
    });
    let path = path.transpose()?.map(|index| level.map.paths[index].id.clone());
    let status = record.text("status").map(|name| {
        let row = find(statuses, name, |status| [&status.id.0, &status.name]);
        let near = || did_you_mean(name, statuses.iter().map(|status| &status.id.0));
        row.map(|row| statuses[row].id.clone())
            .ok_or_else(|| fault("status", format!("there is no status \"{name}\"{}", near())))
    });
    let status = status.transpose()?;
    let ([spacing, start], mix) = (
        ["spacing", "start"].map(|key| record.get(key).and_then(Value::as_f64)),
        record.get("mix") == Some(&json!(true)),
    );
    let group = |(at, (enemy, count))| Group {
        enemy,
        count,
        path: path.clone(),
        hp_scale: record.get("group_hp_scale").and_then(Value::as_f64),
        status: status.clone(),
        spacing,
        start: start.filter(|_| at == 0),
        mix,
    };
    Ok(found.into_iter().enumerate().map(group).collect())
}

/// Makes one group of enemies that are alike and follow one another.
fn join_runs(groups: &mut Vec<Group>) {
    groups.dedup_by(|next, run| {
        let joins = !run.mix && *next == Group { count: next.count, start: None, ..run.clone() };
        run.count += if joins { next.count } else { 0 };
        joins
    });
}

/// Names, each with a count before or after it: `S2(12) N(2)`, `orc x12, bat x3`, `12 orc + 3 bat`. Between commas, a
/// name on its own is one enemy.
pub(super) fn listed(text: &str) -> Option<Vec<(String, u32)>> {
    let item =
        |item: &str| counted(item).or_else(|| Some(vec![(item.trim().to_owned(), 1)]).filter(|_| !item.contains('(')));
    let by_items = text.split([',', ';', '+']).map(item).collect::<Option<Vec<_>>>().map(|all| all.concat());
    let has_lone_number = text.split([',', ';', '+']).any(|own| own.trim().parse::<u32>().is_ok());
    by_items.filter(|_| !has_lone_number).or_else(|| counted(text))
}

fn counted(text: &str) -> Option<Vec<(String, u32)>> {
    let spaced = text.replace(['(', ')', '×', '*', ':', ',', ';', '+'], " ");
    let count = |word: &str| word.trim_matches(['x', 'X']).parse::<u32>().ok();
    let words = Vec::from_iter(spaced.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("x")));
    let runs = Vec::from_iter(words.chunk_by(|a, b| count(a).is_none() && count(b).is_none()));
    let pair = |two: &[&[&str]]| match (count(two[0][0]), count(two.get(1)?[0])) {
        (Some(number), None) => Some((two[1].join(" "), number)),
        (None, Some(number)) => Some((two[0].join(" "), number)),
        _ => None,
    };
    runs.chunks(2).map(pair).collect()
}
