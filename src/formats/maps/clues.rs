//! What the name of a layer, an object or a class suggests.

use crate::formats::words::{is_among, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    Road,
    Slots,
    /// As in `Water tower`: a slot only on a map that has no others.
    PerhapsSlots,
    NoSlots,
    Wall,
    /// What a game's physics stops at.
    Solid,
    Spawn,
    Base,
    Scenery,
}

const SLOT: &str = "slot";
const BUILD: &str = "tower turret build buildable spot placement placeable placable place placing constructible";
const PERHAPS_BUILD: &str = "plot pad site socket foundation platform emplacement construction construct deploy deployment mount defense defence";
const ROAD: &str = "road path route lane way waypoint wp track trail walkway walkable pathway checkpoint node street";
const WALL: &str = "wall obstacle";
const SOLID: &str =
    "collision collider collidable solid blocked blocker blocking barrier fence physic hitbox impassable";
const SPAWN: &str = "spawn spawner start entry entrance begin source origin";
const BASE: &str = "base goal exit end finish despawn destination target home castle core";
const SCENERY: &str = "scenery deco decor decoration decorative prop doodad ornament detail tree bush rock ruin ruined rubble \
    foliage shadow light lighting camera bound boundary border edge outline sound audio trigger note comment ui hud debug hero";
const NEGATION: &str = "no not non un cannot cant forbidden forbid ban banned restricted disallowed disabled prohibited \
    exclude excluded exclusion blocked block";
/// Words that may stand beside another and leave its meaning as it is.
const FILLERS: &str = "zone area point pos position location grid layer tile cell marker can is allow allowed free empty \
    valid here enemy player building air ground main a b c d";
const ALL: [&str; 11] = [SLOT, BUILD, PERHAPS_BUILD, ROAD, WALL, SOLID, SPAWN, BASE, SCENERY, NEGATION, FILLERS];

/// The word as it is listed, without a plural's ending.
fn known(word: &str) -> Option<&str> {
    let spellings = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    spellings.into_iter().flatten().find(|own| ALL.iter().any(|list| is_among(own, list)))
}

/// `nobuild` and `towerspots` are two words each.
fn split(word: &str) -> Vec<&str> {
    let halves = |at: usize| Some(vec![known(word.get(..at)?)?, known(word.get(at..)?)?]);
    known(word)
        .map(|own| vec![own])
        .or_else(|| (2..word.len().saturating_sub(1)).find_map(halves))
        .unwrap_or(vec![word])
}

/// Of several names with commas between them, the first that suggests anything; but one about slots comes first.
/// A layer or a class `is_deliberate`: its name is about the game more often than an object's is.
pub fn of(names: &str, is_deliberate: bool) -> Option<Clue> {
    let all = Vec::from_iter(names.split(", ").filter_map(|name| of_one(name, is_deliberate)));
    [Clue::NoSlots, Clue::Slots].into_iter().find(|own| all.contains(own)).or(all.first().copied())
}

fn of_one(name: &str, is_deliberate: bool) -> Option<Clue> {
    let written = words(&name.replace(['\'', '’'], ""));
    let all =
        Vec::from_iter(written.iter().filter(|word| !word.starts_with(char::is_numeric)).flat_map(|word| split(word)));
    let has = |list: &str| all.iter().any(|word| is_among(word, list));
    let is_plain = all.iter().all(|word| known(word).is_some());
    let holds_a_slot_word = all
        .iter()
        .any(|word| ["slot", "tower", "build", "spot"].iter().any(|part| word.replace("building", "").contains(part)));
    let is_about_building = has(SLOT) || has(BUILD) || has("building");
    Some(match () {
        () if has(WALL) && (has(NEGATION) || !has(SLOT)) && !has("not") => Clue::Wall,
        () if has(NEGATION) && is_about_building => Clue::NoSlots,
        () if has(SOLID) && !has("not no non") => Clue::Solid,
        () if has("forbidden restricted prohibited") => Clue::NoSlots,
        () if has(NEGATION) => return None,
        () if has(SLOT) => Clue::Slots,
        () if has(SCENERY) || (has("background bg") && has(BUILD)) || (has("player") && has(SPAWN) && !has(BUILD)) => {
            Clue::Scenery
        }
        () if has(SPAWN) && has(BASE) => return None,
        () if (has(SPAWN) && !has("tower turret")) || (has("enemy") && has("base home castle")) => Clue::Spawn,
        () if has(BUILD) && (is_plain || is_deliberate) => Clue::Slots,
        () if has(BASE) && !has(BUILD) => Clue::Base,
        () if has(ROAD) && !has(BUILD) => Clue::Road,
        () if holds_a_slot_word || has(BUILD) || has(PERHAPS_BUILD) => Clue::PerhapsSlots,
        () => return None,
    })
}
