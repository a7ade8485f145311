//! What the name of a layer, an object or a class suggests.

use std::fmt;

use crate::formats::words::{is_among, words};
use crate::model::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    Road,
    Slots,
    /// As in `Plots`: a slot only on a map that has no others, and with a warning.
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
const TOWER: &str = "tower turret";
const BUILD: &str = "build buildable spot placement placeable placable place placing constructible";
const PERHAPS_BUILD: &str = "plot pad site socket foundation platform emplacement construction construct deploy deployment mount defense defence";
const ROAD: &str = "road path route lane way waypoint wp track trail walkway walkable pathway checkpoint node street";
const WALL: &str = "wall obstacle";
const SOLID: &str =
    "collision collider collidable solid blocked blocker blocking barrier fence physic hitbox impassable";
const SPAWN: &str = "spawn spawner start entry entrance begin source origin";
const BASE: &str = "base goal exit end finish despawn destination target home castle core";
const SCENERY: &str = "scenery deco decor decoration decorative prop doodad ornament detail tree bush rock ruin ruined rubble \
    house foliage shadow light lighting camera bound boundary border edge outline sound audio trigger note comment ui hud debug hero";
/// What a map's artwork is called, beside its scenery.
const GROUND: &str =
    "ground terrain background bg foreground fg floor grass water sea lake river sand land cliff overlay art";
const NEGATION: &str = "no not non un cannot cant forbidden forbid ban banned restricted disallowed disabled prohibited \
    exclude excluded exclusion blocked block";
/// Words that may stand beside another and leave its meaning as it is.
const FILLERS: &str = "zone area point pos position location grid layer tile cell marker can is allow allowed free empty \
    valid here enemy player building air ground main a b c d";
const ALL: [&str; 12] = [SLOT, TOWER, BUILD, PERHAPS_BUILD, ROAD, WALL, SOLID, SPAWN, BASE, SCENERY, NEGATION, FILLERS];
/// The words that a mistyped one is compared with.
const OFTEN_MEANT: [(&str, Role); 6] = [
    ("slot slots tower towers turret turrets build buildable placement", Role::Slots),
    ("road roads path paths route routes waypoint waypoints", Role::Road),
    ("wall walls obstacle obstacles", Role::Walls),
    ("spawn spawns spawner", Role::Spawn),
    ("base goal exit", Role::Base),
    ("nobuild unbuildable forbidden", Role::NoSlots),
];

/// A word that is a slip of the finger away from one that gives a role.
pub struct Typo {
    written: String,
    meant: &'static str,
    pub role: Role,
}

/// As a sentence that follows another.
impl fmt::Display for Typo {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, " Is \"{}\" meant to be \"{}\"?", self.written, self.meant)
    }
}

pub fn typo(names: &str) -> Option<Typo> {
    words(names).into_iter().filter(|word| word.len() > 3 && known(word).is_none()).find_map(|written| {
        let all = OFTEN_MEANT.iter().flat_map(|&(list, role)| list.split(' ').map(move |meant| (meant, role)));
        let alike = all.filter(|own| written.starts_with(&own.0[..1]) && written.len().abs_diff(own.0.len()) <= 2);
        let slips = alike.map(|(meant, role)| (strsim::osa_distance(&written, meant), meant, role));
        let (_, meant, role) = slips.filter(|own| own.0 <= 1 + own.1.len() / 9).min_by_key(|own| own.0)?;
        Some(Typo { written, meant, role })
    })
}

pub fn names_a_road(names: &str) -> bool {
    names.split(", ").any(|name| of_one(name, true) == Some(Clue::Road))
}

pub fn names_artwork(names: &str) -> bool {
    let is_ground =
        |word: &String| is_among(word, GROUND) || word.strip_suffix('s').is_some_and(|own| is_among(own, GROUND));
    of(names, true) == Some(Clue::Scenery) || words(names).iter().any(is_ground)
}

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

/// Of several names with commas between them, the first that suggests anything; but one about slots comes first,
/// and a road that cannot be built on is a road.
/// A layer or a class `is_deliberate`: its name is about the game more often than an object's is.
pub fn of(names: &str, is_deliberate: bool) -> Option<Clue> {
    let all = Vec::from_iter(names.split(", ").filter_map(|name| of_one(name, is_deliberate)));
    if all.contains(&Clue::NoSlots) {
        return all
            .into_iter()
            .find(|own| matches!(own, Clue::Road | Clue::Spawn | Clue::Base))
            .or(Some(Clue::NoSlots));
    }
    all.iter().find(|&&own| own == Clue::Slots).or(all.first()).copied()
}

/// A tile's tags, or a value and its group, come in no order: the one that says most about the game counts.
pub fn of_tile(names: &str) -> Option<Clue> {
    let all = Vec::from_iter(names.split(", ").filter_map(|name| of_one(name, true)));
    let is_forbidden = all.contains(&Clue::NoSlots);
    let by_weight = [Clue::Slots, Clue::Spawn, Clue::Base, Clue::Road, Clue::NoSlots, Clue::Wall, Clue::Solid];
    let mut allowed = by_weight.into_iter().filter(|&own| own != Clue::Slots || !is_forbidden);
    allowed.find(|own| all.contains(own)).or(all.first().copied())
}

fn of_one(name: &str, is_deliberate: bool) -> Option<Clue> {
    let written = words(&name.replace(['\'', '’'], ""));
    let all =
        Vec::from_iter(written.iter().filter(|word| !word.starts_with(char::is_numeric)).flat_map(|word| split(word)));
    let has = |list: &str| all.iter().any(|word| is_among(word, list));
    let is_plain = all.iter().all(|word| known(word).is_some());
    let builds = has(BUILD) || has(TOWER);
    let is_about_building = has(SLOT) || builds || has("building");
    Some(match () {
        () if has(WALL) && (has(NEGATION) || !has(SLOT)) && !has("not") => Clue::Wall,
        () if has(NEGATION) && is_about_building => Clue::NoSlots,
        () if has(SOLID) && !has("not no non") => Clue::Solid,
        () if has("forbidden restricted prohibited") => Clue::NoSlots,
        () if has(NEGATION) => return None,
        () if has(SLOT) => Clue::Slots,
        () if has(SCENERY) || (has("background bg") && builds) || (has("player") && has(SPAWN) && !builds) => {
            Clue::Scenery
        }
        () if has(SPAWN) && has(BASE) => return None,
        () if (has(SPAWN) && !has(TOWER)) || (has("enemy") && has("base home castle")) => Clue::Spawn,
        () if (builds && is_plain) || (has(BUILD) && is_deliberate) => Clue::Slots,
        () if has(BASE) && !builds => Clue::Base,
        () if has(ROAD) && !builds => Clue::Road,
        () if (has(PERHAPS_BUILD) && is_plain) || ((builds || has(PERHAPS_BUILD)) && is_deliberate) => {
            Clue::PerhapsSlots
        }
        () => return None,
    })
}
