//! Grids that are solved block by block, and the roads and slots of generated maps.

mod faults;

use std::collections::HashSet;

use serde_json::{Value, json};
use wavewright::unstable::formats::tile_file;
use wavewright::unstable::mapgen::{self, Recipe};
use wavewright::unstable::model::{Map, Span, limits};
use wavewright::unstable::wfc::{Request, Rules, Solution, TileSet, Unsolved, solve};

use crate::support::merged;

fn changed(set: &TileSet, changes: Value) -> TileSet {
    serde_json::from_value(merged(json!(set), &changes)).unwrap()
}

fn solved(set: &TileSet, size: &str, seed: u32) -> Result<Solution, Unsolved> {
    let (rules, size) = (Rules::new(set).unwrap(), size.parse().unwrap());
    let solution = solve(&Request { rules: &rules, size, seed, pins: Vec::new() }, &false.into())?;
    let names = Vec::from_iter(solution.variants.iter().map(|&own| &*rules.variants[usize::from(own)].name));
    assert_eq!(faults::in_grid(set, size, &names).first(), None, "seed {seed}");
    Ok(solution)
}

/// Each has one joint, and two joints make a domino. Decided carelessly, they leave holes of an odd size.
fn dominoes() -> TileSet {
    let set = json!({
        "name": "dominoes", "fits": [["joint", "joint"], ["edge", "edge"]],
        "tiles": [{"name": "half", "weight": 1, "sockets": ["joint", "edge", "edge", "edge"], "turns": 4}],
        "borders": {"north": "edge", "east": "edge", "south": "edge", "west": "edge"},
    });
    serde_json::from_value(set).unwrap()
}

#[test]
fn wide_and_tall_buildings_are_solved_and_fill_their_grids() {
    for (size, seed) in [("100x100x4", 1), ("32x32x32", 2)] {
        let solution = solved(&tile_file::built_in()[1], size, seed).unwrap();
        let air = solution.variants.iter().filter(|&&variant| variant == 0).count();
        assert!(air < solution.variants.len() / 2, "{size} is mostly air");
    }
}

#[test]
fn every_constraint_holds_across_the_blocks() {
    let pins = [[2, 2, 0], [45, 37, 1]].map(|at| json!({"at": at, "tiles": ["floor"]}));
    let counts = json!([{"tiles": ["door"], "min": 1, "max": 2}, {"tiles": ["roof-turret"], "min": 10, "max": 20}]);
    let spacing = json!([{"tiles": ["stairs", "stairwell"], "distance": 3}]);
    let set = changed(&tile_file::built_in()[1], json!({"pins": pins, "counts": counts, "spacing": spacing}));
    let solutions = Vec::from_iter((0..6).map(|seed| solved(&set, "48x40x4", seed).unwrap()));
    assert!(solutions[0] == solved(&set, "48x40x4", 0).unwrap() && solutions[0] != solutions[1]);
    // The editor plays the collapse from these.
    assert!(solutions[0].settled_at.iter().collect::<HashSet<_>>().len() > 1_000);
}

#[test]
fn a_large_grid_with_no_solution_says_where_it_fails() {
    solved(&dominoes(), "72x71", 1).unwrap();
    let message = solved(&dominoes(), "71x71", 1).unwrap_err().to_string();
    assert!(message.contains("no solution") && message.contains("no tile left for ["), "{message}");
}

#[test]
fn a_large_grid_can_be_cancelled() {
    let rules = Rules::new(&tile_file::built_in()[1]).unwrap();
    let request = Request { rules: &rules, size: "100x100x4".parse().unwrap(), seed: 1, pins: Vec::new() };
    assert_eq!(solve(&request, &true.into()), Err(Unsolved::Cancelled));
}

fn generated(recipe: Recipe, seed: u32) -> Map {
    let set = &tile_file::built_in()[0];
    let map = mapgen::generate(&Map::starter(), recipe, &Rules::new(set).unwrap(), seed, &false.into());
    let map = map.unwrap_or_else(|cause| panic!("{recipe:?}, seed {seed}: {cause}"));
    assert_eq!(faults::in_map(set, recipe, &map).first(), None, "{recipe:?}, seed {seed}");
    map
}

fn recipe((width, height, least, most, roads): (u32, u32, u32, u32, usize), slots: f64) -> Recipe {
    Recipe { width, height, length: Span(least, most), roads, slots, walls: None }
}

#[test]
fn the_largest_map_takes_eight_long_roads() {
    let map = generated(recipe((256, 256, 2_000, 3_000, 8), 0.1), 1);
    assert!(map.paths.iter().map(|path| path.points.len()).sum::<usize>() <= limits::PATH_POINTS);
}

#[test]
fn every_spawn_is_on_the_edge() {
    let shapes = [
        (24, 14, 40, 60, 2),
        (30, 20, 45, 45, 3),
        (16, 10, 26, 40, 4),
        (48, 40, 60, 120, 8),
        (9, 30, 20, 30, 3),
        (40, 3, 20, 30, 2),
    ];
    for (seed, shape) in (0..180).zip(shapes.into_iter().cycle()) {
        generated(recipe(shape, 0.4), seed);
    }
}

#[test]
fn slots_keep_apart_and_leave_no_stretch_bare() {
    for seed in 0..10 {
        let map = generated(recipe((30, 20, 60, 80, 1 + seed as usize % 2), 0.3), seed);
        let roadside = map.roadside_tiles();
        assert!(map.slots.iter().all(|a| map.slots.iter().all(|b| a == b || a.distance(*b) > 1.0)), "seed {seed}");
        assert!(roadside.iter().all(|tile| map.slots.iter().any(|slot| slot.distance(*tile) <= 3.0)), "seed {seed}");
    }
}
