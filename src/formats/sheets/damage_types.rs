//! Columns of enemies that each hold one damage type's multiplier, or the share of it that is resisted.

use std::collections::BTreeSet;

use serde_json::Value;

use super::columns::Holds;
use super::headers::Claim;
use super::units::{is_percent, is_unit, tidy};
use crate::formats::words::{is_among, squash, words};
use crate::model::{Bounds, Meaning, Project, Unit};

/// A key is one of these and the type.
pub const MULTIPLIER: &str = "multipliers.";
const RESIST: &str = "resist.";

const MULTIPLIER_WORDS: &str = "multiplier multipliers mult multi mul factor factors modifier modifiers mod mods \
    vs versus taken weakness weaknesses vulnerability";
const RESIST_WORDS: &str = "resist resists resistance resistances res";
const BESIDE_TYPES: &str = "damage dmg type from to against stats";
/// Other things that games multiply or resist.
const NO_TYPES: &str = "size scale score xp exp level wave boss difficulty cost slow stun knockback crit heal";

/// Those that the project deals, and those that its enemies have multipliers for.
pub fn known(project: &Project) -> Vec<String> {
    let taken = project.enemies.iter().flat_map(|enemy| enemy.multipliers.keys());
    Vec::from_iter(BTreeSet::from_iter(project.damage_types().into_iter().chain(taken).map(|own| own.0.clone())))
}

/// The known type that this is, whatever its case.
pub fn spelled<'a>(name: &str, known: &'a [String]) -> Option<&'a str> {
    let loosely = || known.iter().find(|own| !squash(own).is_empty() && squash(own) == squash(name));
    known.iter().find(|own| *own == name).or_else(loosely).map(String::as_str)
}

pub fn keys(damage_type: &str) -> [String; 2] {
    [MULTIPLIER, RESIST].map(|start| format!("{start}{damage_type}"))
}

/// What a column with this key holds, if it is a damage type's.
pub fn holds(key: &str) -> Option<Holds> {
    let is = |start| key.strip_prefix(start).is_some_and(|rest: &str| !rest.is_empty());
    let multiplier = is(MULTIPLIER).then_some(Holds::Number(Unit::Factor, Bounds(0.0, 100.0)));
    // A negative resistance is a weakness.
    multiplier.or(is(RESIST).then_some(Holds::Number(Unit::Share, Bounds(-1.0, 1.0))))
}

/// A type beside a word such as `multiplier` or `resist`. It is a guess if the project has no such type, or if the
/// type stands alone. A word that `is_taken` by another field names no type.
pub fn of_header(
    text: &str,
    bracketed: &str,
    known: &[String],
    is_taken: impl Fn(&str) -> bool,
) -> Option<(Meaning, Claim)> {
    let mut all = words(text);
    let unit = if is_unit(bracketed) { bracketed } else { "" };
    all.extend(if unit.is_empty() { words(bracketed) } else { Vec::new() });
    let unit =
        if all.pop_if(|last| last != "share" && is_percent(last)).is_some() || text.contains('%') { "%" } else { unit };
    let has = |list| all.iter().any(|word| is_among(word, list));
    let (multiplies, resists) = (has(MULTIPLIER_WORDS), has(RESIST_WORDS));
    all.retain(|word| ![MULTIPLIER_WORDS, RESIST_WORDS, BESIDE_TYPES].iter().any(|list| is_among(word, list)));
    let (name, claim) = match (spelled(&all.concat(), known), &all[..]) {
        _ if multiplies && resists => return None,
        (Some(name), _) if multiplies || resists => (name, Claim::Loose),
        (Some(name), _) if squash(name) == squash(text).trim_end_matches('%') => (name, Claim::Guess),
        (None, [word]) if (multiplies || resists) && !is_among(word, NO_TYPES) && !is_taken(word) => {
            (word.as_str(), Claim::Guess)
        }
        _ => return None,
    };
    let field = format!("{}{name}", if resists { RESIST } else { MULTIPLIER });
    Some((Meaning { field: Some(field), unit: unit.to_owned() }, claim))
}

/// Puts the value among an enemy's multipliers, if the key is a damage type's.
pub fn set(enemy: &mut Value, key: &str, value: &Value) {
    let (name, multiplier) = match (key.strip_prefix(MULTIPLIER), key.strip_prefix(RESIST)) {
        (Some(name), _) => (name, value.as_f64()),
        (_, Some(name)) => (name, value.as_f64().filter(|&share| share != 0.0).map(|share| tidy(1.0 - share))),
        _ => return,
    };
    let Some(fields) = enemy.as_object_mut() else { return };
    let all = fields.entry("multipliers").or_insert(Value::Object(Default::default()));
    match (all.as_object_mut(), multiplier) {
        (Some(all), Some(multiplier)) => _ = all.insert(name.to_owned(), multiplier.into()),
        (Some(all), None) => _ = all.remove(name),
        // What a column of JSON put there is refused when the row is read.
        (None, _) => {}
    }
}
