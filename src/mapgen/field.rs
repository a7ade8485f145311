//! An open field for a maze: spawns at its edges, a base across from them, and obstacles that cut nobody off.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::model::{Cell, Map, Maze, Spot};

/// The cells of one obstacle, at the least and at the most.
const OBSTACLE: std::ops::RangeInclusive<u32> = 2..=7;
/// No obstacle comes this near to a spawn or the base, in cells.
const CLEARING: i32 = 2;
/// Tries for each cell of wall that is wanted.
const PATIENCE: usize = 2;
const SIDES: [Cell; 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

/// Each path's spawn and base. The first spawn is on the left, and later ones take turns with the top and the bottom.
pub fn ends(map: &Map, count: usize, random: &mut impl Rng) -> Vec<Vec<Spot>> {
    let (width, height) = (map.width as i32, map.height as i32);
    let base = (width - 1, random.random_range(height / 3..=height * 2 / 3));
    let on_the_left = count.div_ceil(3) as i32;
    let spawns = (0..count as i32).map(|index| {
        let (side, place) = (index % 3, index / 3);
        let mut within = |length: i32| {
            ((f64::from(place) + random.random_range(0.3..0.7)) * f64::from(length) / f64::from(on_the_left)) as i32
        };
        match side {
            0 => (0, within(height)),
            1 => (within(width / 3), 0),
            _ => (within(width / 3), height - 1),
        }
    });
    spawns.map(|spawn| vec![spawn.into(), base.into()]).collect()
}

/// Walls on about this share of the cells. `None` if pinned terrain alone cuts a spawn off.
pub fn walls(map: &Map, share: f64, random: &mut impl Rng) -> Option<Vec<Spot>> {
    let is_solid = |tile: &&Spot| !map.terrain_under(**tile).is_buildable();
    let mut walls: BTreeSet<Cell> = map.pinned.iter().filter(is_solid).map(|tile| tile.tile()).collect();
    let mut maze = Maze::of(map)?.with(walls.iter().copied());
    let mut walked = routes(map, &maze)?;
    let kept: BTreeSet<Cell> = map.pinned.iter().map(|tile| tile.tile()).collect();
    let is_near_an_end = |(x, y): Cell| {
        let mut ends = map.paths.iter().flat_map(|path| &path.points).map(|point| point.tile());
        ends.any(|end| (end.0 - x).abs().max((end.1 - y).abs()) <= CLEARING)
    };
    let wanted = (share * f64::from(map.width * map.height)).round() as usize;
    for _ in 0..wanted * PATIENCE {
        let room = wanted.saturating_sub(walls.len());
        let mut cells = vec![(random.random_range(0..map.width as i32), random.random_range(0..map.height as i32))];
        for _ in 1..random.random_range(OBSTACLE) {
            let (from, side) = (cells.choose(random)?, SIDES.choose(random)?);
            cells.push((from.0 + side.0, from.1 + side.1));
        }
        cells.retain(|&cell| maze.is_open(cell) && !is_near_an_end(cell) && !kept.contains(&cell));
        cells.truncate(room);
        if cells.iter().any(|cell| walked.contains(cell)) {
            let Some(still) = routes(map, &maze.clone().with(cells.iter().copied())) else { continue };
            walked = still;
        }
        maze = maze.with(cells.iter().copied());
        walls.extend(cells);
    }
    Some(walls.into_iter().map(Spot::from).collect())
}

/// The cells that are walked on, if every spawn reaches the base.
fn routes(map: &Map, maze: &Maze) -> Option<BTreeSet<Cell>> {
    let mut router = maze.router();
    let routes = map.paths.iter().map(|path| router.route_of(path).ok()).collect::<Option<Vec<_>>>()?;
    Some(routes.into_iter().flat_map(|route| route.cells).collect())
}
