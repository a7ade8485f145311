//! Makes a level's map: roads first, then slots beside them, then terrain around both by Wave Function Collapse.
//! A maze has walls in the place of the first two.

mod branch;
mod building;
mod field;
mod lattice;
mod road;
mod slots;
mod terrain;

use std::sync::atomic::{AtomicBool, Ordering};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub use building::{footprint, place};
pub use terrain::{Region, TerrainImages, reroll};

use crate::model::{Bounds, Map, Path, Span, Spot, length_of, unused_id};
use crate::wfc::{Rules, Unsolved};

pub const LARGEST_SIDE: u32 = 256;
pub const LONGEST_ROAD: u32 = 3_000;
pub const MOST_ROADS: usize = 8;
/// Pins can leave no terrain for one road and some for another.
const ATTEMPTS: usize = 8;
/// The range, in tiles, at which a slot's coverage is given.
const TYPICAL_RANGE: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub width: u32,
    pub height: u32,
    /// Of each road, from its spawn to the base, in tiles.
    pub length: Span<u32>,
    pub roads: usize,
    /// The share of roadside tiles that get a slot.
    pub slots: f64,
    /// For an open field with maze paths, which has no use for `length` and `slots`: the share of it that is walls.
    pub walls: Option<f64>,
}

impl Recipe {
    pub const USUAL_SLOTS: f64 = 0.45;
    pub const USUAL_WALLS: f64 = 0.1;
    pub const WALLS: Bounds = Bounds(0.0, 0.5);

    fn check(&self) -> Result<(), String> {
        let Span(least, most) = self.length;
        let faults = [
            (
                self.width.min(self.height) < 3 || self.width.max(self.height) > LARGEST_SIDE,
                format!("a generated map's sides run from 3 to {LARGEST_SIDE}"),
            ),
            (least > most || most == 0, format!("the road length {least}..{most} must run upwards, to at least 1")),
            (least > LONGEST_ROAD, format!("a generated road is at most {LONGEST_ROAD} tiles long")),
            (!(1..=MOST_ROADS).contains(&self.roads), format!("a generated map has 1 to {MOST_ROADS} roads")),
            (!(0.0..=1.0).contains(&self.slots), "the share of slots runs from 0 to 1".to_owned()),
            (
                self.walls.is_some_and(|share| Self::WALLS.refuses(share).is_some()),
                format!("the share of walls runs from 0 to {}", Self::WALLS.1),
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
    }
}

/// A new map that keeps `old`'s pinned tiles, its paths' ids and its free placement.
pub fn generate(old: &Map, recipe: Recipe, tiles: &Rules, seed: u32, cancel: &AtomicBool) -> Result<Map, Unsolved> {
    recipe.check().map_err(Unsolved::Refused)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    let mut attempts = (0..ATTEMPTS).map(|_| attempt(old, recipe, tiles, &mut random, cancel));
    let first = attempts.next().unwrap_or(Err(Unsolved::Cancelled));
    first.or_else(|failure| attempts.find_map(Result::ok).ok_or(failure))
}

fn attempt(
    old: &Map,
    recipe: Recipe,
    tiles: &Rules,
    random: &mut Xoshiro256PlusPlus,
    cancel: &AtomicBool,
) -> Result<Map, Unsolved> {
    let mut map = Map::bare(recipe.width, recipe.height);
    map.pinned = old.pinned.iter().copied().filter(|&tile| map.contains(tile) && old.contains(tile)).collect();
    for tile in map.pinned.clone() {
        map.set_terrain(tile, old.terrain_under(tile));
    }
    match recipe.walls {
        Some(share) => lay_field(&mut map, old, recipe.roads, share, random)?,
        None => lay_roads(&mut map, old, recipe, random, cancel)?,
    }
    let whole = Region::between(Spot::default(), Spot { x: map.width.into(), y: map.height.into() });
    reroll(&mut map, whole, tiles, random.random(), cancel)?;
    Ok(map)
}

fn add_paths(map: &mut Map, old: &Map, walks: Vec<Vec<Spot>>, maze: bool) {
    for (index, points) in walks.into_iter().enumerate() {
        let wanted = old.paths.get(index).map_or("road", |path| path.id.as_ref());
        let id = unused_id(wanted, map.paths.iter().map(|path| path.id.as_ref()));
        map.paths.push(Path { maze, ..Path::new(&id, points) });
    }
}

fn lay_field(
    map: &mut Map,
    old: &Map,
    spawns: usize,
    share: f64,
    random: &mut Xoshiro256PlusPlus,
) -> Result<(), Unsolved> {
    add_paths(map, old, field::ends(map, spawns, random), true);
    let cut_off = || Unsolved::Impossible("the pinned tiles cut a spawn off from the base".to_owned());
    map.walls = field::walls(map, share, random).ok_or_else(cut_off)?;
    Ok(())
}

fn lay_roads(
    map: &mut Map,
    old: &Map,
    recipe: Recipe,
    random: &mut Xoshiro256PlusPlus,
    cancel: &AtomicBool,
) -> Result<(), Unsolved> {
    (map.free_placement, map.road_width) = (old.free_placement, old.road_width);
    let Span(least, most) = recipe.length;
    let no_room = || {
        format!(
            "{} of {least} to {most} tiles cannot wind from the edge of this map without touching",
            if recipe.roads == 1 { "a road" } else { "so many roads" }
        )
    };
    let roads = road::lay(map, recipe, random, cancel);
    if cancel.load(Ordering::Relaxed) {
        return Err(Unsolved::Cancelled);
    }
    add_paths(map, old, roads.ok_or_else(|| Unsolved::Impossible(no_room()))?, false);
    map.slots = slots::spread(map, recipe.slots, random);
    Ok(())
}

/// The tiles of road that a tower of typical range reaches from the mean slot.
pub fn coverage(map: &Map) -> f64 {
    let (road, reach) = (map.road_tiles(), TYPICAL_RANGE as i32);
    let around = |slot: &Spot| {
        let (slot, (x, y)) = (*slot, slot.tile());
        (-reach..=reach)
            .flat_map(move |dx| (-reach..=reach).map(move |dy| (x + dx, y + dy)))
            .filter(move |&tile| slot.distance(tile.into()) <= TYPICAL_RANGE)
    };
    map.slots.iter().flat_map(around).filter(|tile| road.contains(tile)).count() as f64 / map.slots.len().max(1) as f64
}

/// The paths' lengths and what can be built on, in a line.
pub fn summary(map: &Map) -> String {
    let lengths = map
        .paths
        .iter()
        .zip(map.walks([]))
        .map(|(path, walk)| format!("{} is {} tiles long", path.id, length_of(&walk.unwrap_or_default())));
    let lengths = Vec::from_iter(lengths).join(", ");
    if map.has_maze() {
        return format!("{lengths} with no towers; {} walls", map.walls.len());
    }
    format!("{lengths}; {} slots, each covering {:.1} tiles of road", map.slots.len(), coverage(map))
}
