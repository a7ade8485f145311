//! The checks here know the article's rules and the blocks' shapes by heart, and use nothing of the solver's.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use wavewright::unstable::formats::tile_file;
use wavewright::unstable::mapgen::{self, Recipe, Region};
use wavewright::unstable::model::{Map, Span, Spot, Terrain};
use wavewright::unstable::wfc::{Request, Rules, Size, TileSet, Unsolved, solve};

use crate::support::{Folder, merged};

fn names(set: &TileSet, size: &str, seed: u32) -> Result<Value, Unsolved> {
    let rules = Rules::new(set).unwrap();
    let solution = solve(
        &Request { rules: &rules, size: size.parse().unwrap(), seed, pins: Vec::new() },
        &AtomicBool::new(false),
    )?;
    Ok(serde_json::from_str(&tile_file::solution_text(&rules, &solution)).unwrap())
}

fn rows(set: &TileSet, size: &str, seed: u32) -> Vec<Vec<String>> {
    serde_json::from_value(names(set, size, seed).unwrap()["tiles"].take()).unwrap()
}

fn terrain_with(changes: Value) -> TileSet {
    serde_json::from_value(merged(json!(tile_file::built_in()[0]), &changes)).unwrap()
}

fn new_map(old: &Map, recipe: Recipe, seed: u32) -> Result<Map, Unsolved> {
    mapgen::generate(old, recipe, &Rules::new(&tile_file::built_in()[0]).unwrap(), seed, &AtomicBool::new(false))
}

fn reach<Place: Copy + Eq + std::hash::Hash>(start: Place, next: impl Fn(Place) -> Vec<Place>) -> HashSet<Place> {
    let (mut seen, mut stack) = (HashSet::from([start]), vec![start]);
    while let Some(place) = stack.pop() {
        stack.extend(next(place).into_iter().filter(|&other| seen.insert(other)));
    }
    seen
}

fn check_terrain(map: &Map) {
    let rank = |x: u32, y: u32| "~:.tF".find(map.terrain[y as usize].as_bytes()[x as usize] as char).unwrap();
    for (x, y) in (0..map.width).flat_map(|x| (0..map.height).map(move |y| (x, y))) {
        assert!(
            rank(x, y).abs_diff(rank(x.saturating_sub(1), y)) <= 1
                && rank(x, y).abs_diff(rank(x, y.saturating_sub(1))) <= 1,
            "at {x}, {y}"
        );
    }
}

fn check_map(map: &Map, recipe: Recipe) {
    check_terrain(map);
    let is_open = |(x, y): (i32, i32)| b".:".contains(&map.terrain[y as usize].as_bytes()[x as usize]);
    let mut road = HashSet::new();
    for path in &map.paths {
        let mut tiles = vec![(path.points[0].x as i32, path.points[0].y as i32)];
        for point in &path.points[1..] {
            while let Some(&(x, y)) = tiles.last().filter(|&&own| own != (point.x as i32, point.y as i32)) {
                assert!(x == point.x as i32 || y == point.y as i32);
                tiles.push((x + (point.x as i32 - x).signum(), y + (point.y as i32 - y).signum()));
            }
        }
        assert!((recipe.length.0..=recipe.length.1).contains(&(tiles.len() as u32 - 1)), "{} tiles", tiles.len());
        let touching = |(at, a): (usize, &(i32, i32))| {
            tiles.iter().skip(at + 2).any(|b| (a.0 - b.0).abs() + (a.1 - b.1).abs() <= 1)
        };
        assert!(!tiles.iter().enumerate().any(touching) && tiles.iter().all(|&tile| is_open(tile)));
        assert_eq!(path.points.last(), map.paths[0].points.last());
        road.extend(tiles);
    }
    assert_eq!((map.paths.len(), map.width, map.height), (recipe.roads, recipe.width, recipe.height));
    assert!(
        !map.slots.is_empty()
            && map
                .slots
                .iter()
                .map(|slot| (slot.x as i32, slot.y as i32))
                .all(|tile| is_open(tile) && !road.contains(&tile))
    );
}

#[test]
fn two_hundred_maps_keep_every_rule() {
    let shapes =
        [(24, 16, 40, 70, 1), (16, 10, 37, 37, 1), (30, 20, 45, 60, 3), (12, 12, 60, 70, 1), (20, 14, 30, 50, 2)];
    for (seed, (width, height, least, most, roads)) in (0..200).zip(shapes.into_iter().cycle()) {
        let recipe = Recipe { width, height, length: Span(least, most), roads, slots: 0.4, walls: None };
        check_map(
            &new_map(&Map::starter(), recipe, seed).unwrap_or_else(|cause| panic!("{recipe:?}: {cause}")),
            recipe,
        );
    }
}

#[test]
fn pins_stay_and_a_reroll_keeps_to_its_region() {
    let (mut old, recipe) =
        (Map::bare(24, 16), Recipe { width: 24, height: 16, length: Span(50, 60), roads: 1, slots: 0.4, walls: None });
    old.pinned = (10..14).map(|x| Spot::from((x, 8))).collect();
    old.pinned.clone().into_iter().for_each(|tile| old.set_terrain(tile, Terrain::Sea));
    for seed in 0..20 {
        let before = new_map(&old, recipe, seed).unwrap();
        let (mut map, tiles) = (before.clone(), Rules::new(&tile_file::built_in()[0]).unwrap());
        mapgen::reroll(&mut map, Region { least: (0, 0), most: (23, 9) }, &tiles, 77, &AtomicBool::new(false)).unwrap();
        check_map(&map, recipe);
        assert!(
            &map.terrain[8][10..14] == "~~~~"
                && map.terrain[10..] == before.terrain[10..]
                && map.terrain != before.terrain
        );
    }
}

type Block = (i32, i32, i32);

/// Unturned, north first: o is an outer wall, w a wall running through, i the open inside.
fn sides(name: &str) -> Option<Vec<char>> {
    let (kind, turn) = name.split_once(' ').unwrap_or((name, "0"));
    let mut sides: Vec<char> = match kind.trim_start_matches("broken-") {
        "wall" | "window" | "door" => "owiw",
        "corner" => "owwo",
        "inner-corner" => "wwii",
        "floor" | "stairs" | "stairwell" | "landing" | "rubble" => "iiii",
        _ => return None,
    }
    .chars()
    .collect();
    sides.rotate_left(turn.parse().unwrap());
    Some(sides)
}

fn check_building(layers: Vec<Vec<Vec<String>>>, is_ruin: bool) {
    let mut blocks = HashMap::new();
    for (layer, z) in layers.iter().zip(0..) {
        blocks.extend(
            layer
                .iter()
                .zip(0..)
                .flat_map(|(row, y)| row.iter().zip(0..).map(move |(name, x)| ((x, y, z), name.as_str()))),
        );
    }
    let at = |block: Block| blocks.get(&block).copied().unwrap_or("air");
    let around = |(x, y, z): Block| [(x, y - 1, z), (x + 1, y, z), (x, y + 1, z), (x - 1, y, z)];
    for (&(x, y, z), &name) in &blocks {
        let (below, above, is_broken) =
            (at((x, y, z - 1)), at((x, y, z + 1)), name.starts_with("broken") || name.starts_with("rubble"));
        assert!(name == "air" || z == 0 || sides(below).is_some(), "{name} floats, or stands on {below}");
        assert!(
            (z == 0 || !name.starts_with("door")) && (z > 0 || !name.starts_with("roof")) && (is_ruin || !is_broken)
        );
        let Some(own) = sides(name) else { continue };
        assert!(is_broken || above != "air", "{name} has no roof");
        for (face, other) in around((x, y, z)).into_iter().enumerate() {
            assert_eq!(
                sides(at(other)).map(|far| far[(face + 2) % 4]),
                Some(own[face]).filter(|&side| side != 'o'),
                "the wall is open at {x}, {y}, {z}"
            );
        }
    }
    let doors: Vec<Block> = blocks.iter().filter(|own| own.1.starts_with("door")).map(|own| *own.0).collect();
    let indoors = reach(doors[0], |(x, y, z)| {
        let stairs = [(z, z + 1), (z - 1, z - 1)]
            .into_iter()
            .filter(|own| at((x, y, own.0)).starts_with("stair"))
            .map(|own| (x, y, own.1));
        around((x, y, z)).into_iter().chain(stairs).filter(|&other| sides(at(other)).is_some()).collect()
    });
    assert_eq!(
        indoors.len(),
        blocks.values().filter(|name| sides(name).is_some()).count(),
        "a floor cannot be reached"
    );
    let outdoors = reach((-1, -1, 0), |block| {
        around(block)
            .into_iter()
            .filter(|&(x, y, z)| x.min(y) >= -1 && x.max(y) < 12 && sides(at((x, y, z))).is_none())
            .collect()
    });
    assert!(
        doors.iter().all(|&door| around(door).iter().any(|step| outdoors.contains(step))),
        "a door opens on a closed yard"
    );
}

#[test]
fn two_hundred_buildings_and_some_ruins_keep_every_rule() {
    let (mut ruins, sizes) = (0, ["7x7x5", "5x6x4", "9x8x3", "4x4x2"]);
    for (seed, size) in (0..240).zip(sizes.into_iter().cycle()) {
        let set = TileSet { ruin: (seed >= 200).then_some(0.7), ..tile_file::built_in()[1].clone() };
        let layers = names(&set, size, seed).unwrap()["layers"].take();
        ruins += usize::from(layers.to_string().contains("broken"));
        check_building(serde_json::from_value(layers).unwrap(), seed >= 200);
    }
    assert!(ruins > 30, "{ruins}");
}

#[test]
fn counts_spacing_pins_borders_and_the_network_all_hold_at_once() {
    let set = terrain_with(json!({
        "patches": null, "connected": ["grass", "sand"], "borders": {"west": "sea"}, "pins": [{"at": [10, 3, 0], "tiles": ["forest"]}],
        "counts": [{"tiles": ["forest"], "min": 5, "max": 6}], "spacing": [{"tiles": ["forest"], "distance": 4}],
    }));
    for seed in 0..30 {
        let grid = rows(&set, "20x16", seed);
        let all = |wanted: &[&str]| {
            Vec::from_iter(
                (0..20)
                    .flat_map(|x| (0..16).map(move |y| (x, y)))
                    .filter(|&(x, y): &(usize, usize)| wanted.contains(&&*grid[y][x])),
            )
        };
        let (forests, land) = (all(&["forest"]), all(&["grass", "sand"]));
        assert!((5..=6).contains(&forests.len()) && forests.contains(&(10, 3)));
        assert!(
            forests.iter().all(|a| forests.iter().all(|b| a == b || a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) >= 4))
        );
        assert!(grid.iter().all(|row| row[0] == "sea" || row[0] == "sand"));
        assert_eq!(
            reach(land[0], |a| land.iter().copied().filter(|b| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1).collect())
                .len(),
            land.len()
        );
    }
}

#[test]
fn an_impossible_grid_says_why() {
    let pins = json!([{"at": [0, 0, 0], "tiles": ["sea"]}, {"at": [1, 0, 0], "tiles": ["forest"]}]);
    let lonely = json!([{"name": "pier", "weight": 1, "sockets": ["sea", "plank", "sea", "sea"]}]);
    for (changes, expected) in [
        (json!({"pins": pins}), "no tile left for"),
        (json!({"tiles": lonely}), "socket \"plank\" on the east face of tile \"pier\" has no partner"),
        (json!({"counts": [{"tiles": ["sea"], "min": 37}]}), "counts[0], of sea, cannot be met"),
        (
            json!({"counts": [{"tiles": ["sea"], "min": 10}], "spacing": [{"tiles": ["sea"], "distance": 3}]}),
            "no solution",
        ),
        (json!({"borders": {"north": "lava"}}), "the north border's socket \"lava\""),
    ] {
        let message = names(&terrain_with(changes), "6x6", 1).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

pub const PIPES: &str = r#"<set><tiles><tile name="bend" symmetry="L"/><tile name="pipe" symmetry="I" weight="0,5"/><tile name="blank"/></tiles>
<neighbors><neighbor left="bend" right="bend 1"/><neighbor left="bend" right="bend 2"/><neighbor left="bend 1" right="bend"/><neighbor left="bend 1" right="bend 3"/>
<neighbor left="bend" right="pipe"/><neighbor left="pipe" right="pipe"/><neighbor left="pipe 1" right="pipe 1"/><neighbor left="pipe 1" right="bend"/>
<neighbor left="blank" right="blank"/><neighbor left="blank" right="bend"/><neighbor left="blank" right="pipe 1"/></neighbors>
<subsets><subset name="Straight"><tile name="pipe"/><tile name="blank"/></subset></subsets></set>"#;

#[test]
fn xml_symmetries_give_pipes_that_join_and_a_subset_drops_tiles() {
    let folder = Folder::with("pipes.xml", PIPES);
    assert_eq!(folder.run("wfc pipes.xml --size 30x30 --out all.json").status, 0);
    let grid: Vec<Vec<String>> = serde_json::from_value(folder.json("all.json")["tiles"].take()).unwrap();
    let openings = HashMap::from([
        ("bend", "ne"),
        ("bend 1", "nw"),
        ("bend 2", "sw"),
        ("bend 3", "se"),
        ("pipe", "ew"),
        ("pipe 1", "ns"),
        ("blank", ""),
    ]);
    let opens = |x: usize, y: usize, side| openings[&*grid[y][x]].contains(side);
    assert!((1..30).all(|a| {
        (0..30).all(|b| opens(a - 1, b, 'e') == opens(a, b, 'w') && opens(b, a - 1, 's') == opens(b, a, 'n'))
    }));
    assert_eq!(grid.iter().flatten().collect::<HashSet<_>>().len(), 7);
    folder.run("wfc pipes.xml --subset straight --size 9x9 --out some.json");
    assert!(!folder.text("some.json").contains("bend"));
}

#[test]
fn the_commands_write_their_files_or_say_why_not() {
    let folder = Folder::with("bad.xml", PIPES.replace("right=\"bend 3\"", "right=\"bent 3\""));
    for (command, status, said) in [
        ("wfc bad.xml --size 4x4 --out no.json", 2, "line 2: \"bent 3\" is not one of the tiles"),
        ("wfc preset:terrain --size 4x4 --out no.gltf", 2, "must end in"),
        ("wfc preset:terrain --size 99999x99999 --out no.json", 2, "limit"),
        ("wfc preset:building --size 1x1x3 --out no.json", 1, "door"),
        ("map preset:classic --level three --size 8x8 --road 300..400 --out no.json", 1, "300 to 400"),
        ("map preset:classic --level three --size 8x8 --road 30..20 --out no.json", 2, "30..20"),
    ] {
        let ran = folder.run(command);
        assert!(
            ran.status == status && ran.stderr.contains(said) && folder.file_count() == 1,
            "{command}: {}",
            ran.stderr
        );
    }
    folder.run("wfc preset:terrain --size 32x16 --out land.png");
    let picture =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path("land.png")).unwrap())).read_info().unwrap();
    assert_eq!(picture.info().size(), (1_024, 512));
    assert_eq!(folder.run("map preset:classic --level three --size 18x12 --road 30..40 --out new.json").status, 0);
    assert_eq!(folder.run("generate new.json --level three").status, 0);
    assert_eq!(Size::flat(2, 3), "2 X 3".parse().unwrap());
}
