//! Checks a level's map.

use std::collections::HashSet;

use super::Checker;
use crate::model::{Bounds, CutOff, Ground, Map, Maze, Spot, Terrain, limits};

/// Gives its maze, if it has one with no errors.
pub fn check(checker: &mut Checker, map: &Map) -> Option<Maze> {
    checker.number("width", map.width, Bounds(1.0, limits::MAP_SIDE.into()));
    checker.number("height", map.height, Bounds(1.0, limits::MAP_SIDE.into()));
    if map.paths.is_empty() {
        checker.error("paths", "is empty; enemies need a path to walk");
    }
    if !map.paths.is_empty() && !map.paths.iter().any(|path| path.is_open_in(0)) {
        checker.error("paths", "all open after the first wave, which then has none to take");
    }
    checker.length("paths", map.paths.len(), limits::PATHS);
    checker.length("paths[*].points", map.paths.iter().map(|path| path.points.len()).sum(), limits::PATH_POINTS);
    let mut ids = HashSet::new();
    for (index, path) in map.paths.iter().enumerate() {
        checker.id(format_args!("paths[{index}].id"), &path.id.0, &mut ids);
        path.opens_at.inspect(|&wave| {
            checker.number(format_args!("paths[{index}].opens_at"), wave, Bounds(1.0, limits::WAVES as f64))
        });
        if path.wanders && !path.maze {
            checker.warning(format_args!("paths[{index}].wanders"), "does nothing, since the path is no maze");
        }
        let field = format!("paths[{index}].points");
        if path.length() < 0.001 {
            checker.error(&field, format_args!("leaves path \"{}\" empty; it needs two different points", path.id));
        }
        for (at, &point) in path.points.iter().enumerate() {
            checker.spot(format_args!("{field}[{at}]"), point);
        }
    }
    if checker.length("slots", map.slots.len(), limits::SLOTS) {
        let mut taken = HashSet::new();
        for (index, &slot) in map.slots.iter().enumerate() {
            checker.spot(format_args!("slots[{index}]"), slot);
            if !map.contains(slot) {
                checker.warning(format_args!("slots[{index}]"), format_args!("is at {slot}, outside the map"));
            } else if !taken.insert(slot.key()) {
                checker.warning(format_args!("slots[{index}]"), format_args!("repeats {slot}, which holds one tower"));
            }
        }
    }
    if checker.length("buildings", map.buildings.len(), limits::BUILDINGS) {
        let slots: HashSet<_> = map.slots.iter().map(|slot| slot.tile()).collect();
        for (index, building) in map.buildings.iter().enumerate() {
            checker.spot(format_args!("buildings[{index}].at"), building.at);
            let side = building.storeys.iter().map(String::len).fold(building.storeys.len(), usize::max);
            if checker.length(format_args!("buildings[{index}].storeys"), side, limits::BUILDING_SIDE)
                && building.tiles().iter().any(|tile| slots.contains(tile))
            {
                checker.warning(format_args!("buildings[{index}]"), "stands on a slot");
            }
        }
    }
    for (row, line) in map.terrain.iter().enumerate() {
        if let Some(symbol) = line.chars().find(|&symbol| Terrain::from_symbol(symbol).is_none()) {
            let known = String::from_iter(Terrain::ALL.map(Terrain::symbol));
            checker.error(format_args!("terrain[{row}]"), format_args!("holds {symbol:?}, which is none of {known}"));
        }
    }
    checker.number("road_width", map.road_width, Map::ROAD_WIDTH);
    if checker.length("walls", map.walls.len(), limits::WALLS) {
        for (index, &wall) in map.walls.iter().enumerate() {
            check_cell(checker, map, format_args!("walls[{index}]"), wall, "a wall fills one cell");
        }
    }
    check_maze(checker, map)
}

fn check_cell(checker: &mut Checker, map: &Map, field: impl std::fmt::Display, spot: Spot, rule: &str) {
    if spot.is_whole() {
        checker.spot_on(map, field, spot);
    } else {
        checker.error(field, format_args!("is {spot}, between cells, but {rule}"));
    }
}

fn check_maze(checker: &mut Checker, map: &Map) -> Option<Maze> {
    if let Some(excess) = map.maze_excess() {
        checker.error("paths", excess);
    }
    let mazes = || map.paths.iter().enumerate().filter(|(_, path)| path.maze);
    for (index, path) in mazes() {
        for (at, &point) in path.points.iter().enumerate() {
            let field = format_args!("paths[{index}].points[{at}]");
            check_cell(checker, map, field, point, "a maze's points are whole cells");
        }
    }
    let maze = (!checker.has_errors()).then(|| Maze::of(map))??;
    let mut router = maze.router();
    for (index, path) in mazes() {
        let field = |at: usize| format!("paths[{index}].points[{at}]");
        if let Some(at) = path.points.iter().position(|point| !maze.is_open(point.tile())) {
            checker.error(field(at), format_args!("is {}, inside a wall", path.points[at]));
        } else if let Err(CutOff(at)) = router.route_of(path) {
            let (from, to) = (path.points[at - 1], path.points[at]);
            checker.error(
                field(at),
                format_args!("is {to}, but the walls leave \"{}\" no route there from {from}", path.id),
            );
        }
    }
    let ground = Ground::of(map);
    for (index, &slot) in map.slots.iter().enumerate().filter(|_| !map.is_open()) {
        if let Some(obstacle) = ground.obstacle(slot, 0.0) {
            checker.warning(format_args!("slots[{index}]"), format_args!("is {slot}, {obstacle}, so it is not used"));
        }
    }
    (!checker.has_errors()).then_some(maze)
}
