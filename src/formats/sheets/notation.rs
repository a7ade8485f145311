//! Lists and nested settings in one cell, with no JSON: `when: every, interval: 6, spawn: imp x2`.
//!
//! Commas part the settings of one thing, semicolons or lines part things, and brackets hold one thing inside another.

use serde_json::{Map, Value, json};

use super::read::Cell;
use super::{terms, units, waves};
use crate::formats::number;
use crate::model::{Ability, Field, Swarm, TrackStep, Troop, Unit, Units, effects};

/// Brackets within brackets. A zone in a track's step needs five.
const DEEPEST: usize = 8;

/// What the value of a key is.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// A number, a yes or a no, or else a word.
    Plain,
    Text,
    /// One of a few words, in any case.
    Word,
    Words,
    /// Enemies, each with a count.
    Counted,
    Thing,
    /// A thing whose keys are the designer's own words.
    Factors,
    Things,
}

fn shape_of(key: &str) -> Shape {
    match key {
        "id" | "name" | "apply" | "become" | "tag" | "damage_type" | "colour" | "image" => Shape::Text,
        "when" | "to" | "hits" | "shape" => Shape::Word,
        "tags" | "weapon_of" => Shape::Words,
        "splits" | "spawn" => Shape::Counted,
        "soldiers" | "swarm" | "look" | "zone" | "custom" => Shape::Thing,
        "bonus" | "multipliers" => Shape::Factors,
        "abilities" | "tracks" | "steps" => Shape::Things,
        _ => Shape::Plain,
    }
}

/// JSON is read too.
pub fn read(key: &str, text: &str, units: Units) -> Result<Value, String> {
    if text.starts_with(['[', '{']) || shape_of(key) == Shape::Plain {
        return serde_json::from_str(text).map_err(|error| format!("should be JSON, as in the project file: {error}"));
    }
    value_of(key, text, 0, units)
}

/// Whether it starts with one of our settings for a list of things, so that it is no prose, whatever is wrong with it.
pub fn is_meant(key: &str, text: &str) -> bool {
    let first = text.split_once([':', '=']).map(|(name, _)| name.trim().to_lowercase());
    shape_of(key) == Shape::Things && matches!(first.as_deref(), Some("when" | "id" | "name" | "steps"))
}

/// Whether it is the one thing, or the list of things, that the key takes.
pub fn fits(key: &str, value: &Value) -> bool {
    match value.as_array().filter(|_| shape_of(key) == Shape::Things) {
        Some(things) => things.iter().all(Value::is_object),
        None => value.is_object(),
    }
}

/// As JSON only if it would not be read back the same, as with an id that has a comma in it.
pub fn write(key: &str, value: &Value) -> String {
    let text = text_of(key, value);
    let is_same = |read: Value| text_of(key, &read) == text && has_shape_of(&read, value);
    let is_nothing = text.is_empty() || terms::is_nothing(&Cell::Text(text.clone()));
    if !is_nothing && read(key, &text, Units::default()).is_ok_and(is_same) { text } else { value.to_string() }
}

/// Whether two values are the same, but for how their numbers are kept.
fn has_shape_of(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(these), Value::Array(those)) => {
            these.len() == those.len() && these.iter().zip(those).all(|(a, b)| has_shape_of(a, b))
        }
        (Value::Object(these), Value::Object(those)) => {
            these.len() == those.len()
                && these.iter().all(|(key, a)| those.get(key).is_some_and(|b| has_shape_of(a, b)))
        }
        _ => one == other || one.as_f64().is_some_and(|number| Some(number) == other.as_f64()),
    }
}

fn text_of(key: &str, value: &Value) -> String {
    let joined = |parts: Vec<String>, between: &str| parts.join(between);
    match (shape_of(key), value) {
        (Shape::Counted, Value::Array(all)) => joined(
            all.iter().map(|split| format!("{} x{}", text_of("id", &split["enemy"]), split["count"])).collect(),
            " + ",
        ),
        (Shape::Words, Value::Array(all)) => joined(all.iter().map(|word| text_of("id", word)).collect(), " + "),
        (_, Value::Array(all)) => joined(all.iter().map(|thing| text_of("", thing)).collect(), "; "),
        (_, Value::Object(settings)) => {
            let setting = |(key, value): (&String, &Value)| match (shape_of(key), text_of(key, value)) {
                (Shape::Thing | Shape::Things, text) => format!("{key}: ({text})"),
                (_, text) => format!("{key}: {text}"),
            };
            joined(settings.iter().map(setting).collect(), ", ")
        }
        (_, Value::String(text)) => text.clone(),
        (_, Value::Number(number)) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        (_, other) => other.to_string(),
    }
}

fn value_of(key: &str, text: &str, depth: usize, units: Units) -> Result<Value, String> {
    let text = text.trim();
    let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|_| depth > 0).unwrap_or(text);
    Ok(match shape_of(key) {
        _ if depth > DEEPEST => return Err(format!("has brackets more than {DEEPEST} deep")),
        Shape::Plain => plain(text),
        Shape::Text => text.into(),
        Shape::Word if text.contains(',') => {
            return Err(format!(
                "\"{text}\" is more than a word for {key}; each setting needs a name, a colon and a value"
            ));
        }
        Shape::Word => text.to_lowercase().replace(' ', "_").into(),
        Shape::Words => text.split([',', ';', '+', '|']).map(str::trim).filter(|word| !word.is_empty()).collect(),
        Shape::Counted => {
            let listed = waves::listed(text).ok_or_else(|| format!("\"{text}\" is not a list such as \"slime(2)\""))?;
            listed.into_iter().map(|(enemy, count)| json!({"enemy": enemy, "count": count})).collect()
        }
        Shape::Thing | Shape::Factors => thing(key, inside, depth, units)?,
        Shape::Things => {
            let things = outside_brackets(inside, |mark, _| matches!(mark, ';' | '\n'));
            things.into_iter().map(|text| thing(key, text, depth, units)).collect::<Result<_, _>>()?
        }
    })
}

fn plain(text: &str) -> Value {
    let word = || terms::yes_or_no(text).map_or_else(|| text.into(), Value::Bool);
    number::parse(text).map_or_else(|_| word(), tidied)
}

fn tidied(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// That of a setting of this kind of thing, if it is an amount.
fn unit_of(thing: &str, key: &str) -> Option<Unit> {
    fn among<Row>(fields: &[Field<Row>], key: &str) -> Option<Unit> {
        fields.iter().find(|field| field.key == key).map(|field| field.unit)
    }
    let of_effect = || effects::ALL.iter().find(|about| about.key == key && shape_of(key) == Shape::Plain);
    match thing {
        "abilities" => among(Ability::FIELDS, key).or_else(|| Some(of_effect()?.unit)),
        "zone" if key == "duration" => Some(Unit::Seconds),
        "zone" => among(effects::Zone::FIELDS, key),
        "steps" => among(TrackStep::FIELDS, key),
        "soldiers" => among(Troop::FIELDS, key),
        "swarm" => among(Swarm::FIELDS, key),
        _ => (shape_of(thing) == Shape::Factors).then_some(Unit::Factor),
    }
}

/// A number, with its unit if that is not the usual one. A factor may be a change, as in `+30%`.
fn amount(text: &str, wanted: Unit, units: Units) -> Result<Value, String> {
    let (ends, unit) = units::parts(text.trim_start_matches(['x', '×', ' ']));
    let (&[written], true) = (&ends[..], units::is_unit(unit)) else {
        return Err(format!("\"{text}\" is not a number, or its unit is unknown"));
    };
    let written = number::parse(written).map_err(|error| error.to_string())?;
    let value = if unit.is_empty() { written } else { units::convert(written, unit, wanted, units)? };
    let is_a_change = wanted == Unit::Factor && units::is_percent(unit) && text.starts_with(['+', '-', '−']);
    Ok(tidied(if is_a_change { units::tidy(1.0 + value) } else { value }))
}

fn thing(key: &str, text: &str, depth: usize, units: Units) -> Result<Value, String> {
    // A comma that no key follows is a decimal mark, or part of a list.
    let starts_a_setting = |rest: &str| rest.split([',', '(']).next().is_some_and(|next| next.contains([':', '=']));
    let has_own_words = matches!(key, "custom") || shape_of(key) == Shape::Factors;
    let mut settings = Map::new();
    for setting in outside_brackets(text, |mark, rest| mark == ',' && starts_a_setting(rest)) {
        let (name, value) = setting.split_once([':', '=']).ok_or_else(|| {
            format!(
                "\"{}\" is not a setting; write a name, a colon and a value, as in \"{}\"",
                setting.trim(),
                example_of(key)
            )
        })?;
        let (name, value) = (name.trim(), value.trim());
        let name = if has_own_words { name.to_owned() } else { name.to_lowercase().replace(' ', "_") };
        let value = match unit_of(key, &name) {
            Some(unit) => amount(value, unit, units).map_err(|cause| format!("{name}: {cause}"))?,
            // What it means is the game's business, so `007` and `no` stay as they are.
            None if has_own_words => serde_json::from_str(value).unwrap_or_else(|_| value.into()),
            None => value_of(&name, value, depth + 1, units)?,
        };
        if settings.insert(name.clone(), value).is_some() {
            return Err(format!("gives {name} twice; put a semicolon between two of them"));
        }
    }
    Ok(settings.into())
}

fn example_of(key: &str) -> &'static str {
    match key {
        "abilities" => "when: every, interval: 6, spawn: imp x2",
        "bonus" => "undead: 1.5",
        _ => "count: 3, hp: 60",
    }
}

/// The parts between the marks that are in no brackets. Empty ones are left out.
fn outside_brackets(text: &str, is_a_mark: impl Fn(char, &str) -> bool) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, symbol) in text.char_indices() {
        depth += i32::from(symbol == '(') - i32::from(symbol == ')');
        if depth == 0 && is_a_mark(symbol, &text[at + symbol.len_utf8()..]) {
            parts.push(&text[std::mem::replace(&mut start, at + symbol.len_utf8())..at]);
        }
    }
    parts.push(&text[start..]);
    parts.retain(|part| !part.trim().is_empty());
    parts
}
