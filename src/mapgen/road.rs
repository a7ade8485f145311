//! Winding roads of a set length. They run along the lines of an uneven lattice, so that they never brush themselves.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::lattice::{Lattice, Node, line};
use super::{LONGEST_ROAD, Recipe, branch};
use crate::model::{Cell, Map, Span, Spot, limits};

/// As many tries as let the further roads search this many tiles in all, within these bounds.
const SEARCHED_TILES: usize = 1 << 20;
const TRIES: Span<usize> = Span(6, 120);
/// The best-looking layout is kept, of one for so many tries.
const TRIES_PER_LAYOUT: usize = 5;
/// Of a road that has no need to save corners.
const STRAIGHT_ON: f64 = 0.35;
/// Dead ends add corners too, so a road aims at this share of those that it may have.
const CORNER_SHARE: f64 = 0.5;

/// Each road's corners, from its spawn on the map's edge to the base that they share.
pub fn lay(map: &Map, recipe: Recipe, random: &mut impl Rng, cancel: &AtomicBool) -> Option<Vec<Vec<Spot>>> {
    let obstacles = map.pinned.iter().filter(|&&tile| !map.terrain_under(tile).is_buildable()).map(|tile| tile.tile());
    let blocked = obstacles.flat_map(|(x, y)| [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]).collect();
    let (area, Span(least, most)) = (f64::from(map.width * map.height), recipe.length);
    let shortest = f64::from(least.max(1));
    let tries = (SEARCHED_TILES / (area as usize * (recipe.roads - 1)).max(1)).clamp(TRIES.0, TRIES.1);
    let layouts = (0..tries).take_while(|_| !cancel.load(Ordering::Relaxed)).filter_map(|tried| {
        // Later tries pack tighter, and aim nearer the shortest length allowed.
        let slack = 1.0 - (tried as f64 * 1.5 / tries as f64).min(1.0);
        let longest = f64::from(most.min(LONGEST_ROAD)).min(area * 0.3).max(shortest);
        let length = (shortest + (longest - shortest) * slack * random.random::<f64>()).round();
        let pitch = (slack * 0.72 * area / (length * (1.0 + 0.5 * (recipe.roads - 1) as f64)))
            .clamp(2.0, (area.sqrt() / 4.0).max(2.0));
        let mut lines = |side: u32| {
            let margin = i32::from(slack > 0.0 && side > 6);
            let next = |&line: &i32| Some(line + (pitch + random.random_range(-0.5..0.99) * slack).max(2.0) as i32);
            Vec::from_iter(std::iter::successors(Some(margin), next).take_while(|&line| line < side as i32 - margin))
        };
        let (mut columns, mut rows) = (lines(map.width), lines(map.height));
        columns[0] = 0;
        let spare = map.height as i32 - 1 - rows[rows.len() - 1] - rows[0];
        rows.iter_mut().for_each(|row| *row += spare / 2);
        let corners = CORNER_SHARE * (limits::PATH_POINTS / recipe.roads) as f64;
        let straight_on = (1.0 - pitch * corners / length).max(STRAIGHT_ON);
        let lattice = Lattice { columns, rows, straight_on, map, blocked: &blocked };
        let roads = roads(&lattice, length as i32, recipe, random)?;
        (roads.iter().map(Vec::len).sum::<usize>() <= limits::PATH_POINTS).then_some(roads)
    });
    layouts.take(tries.div_ceil(TRIES_PER_LAYOUT)).max_by(|a, b| appeal(map, a).total_cmp(&appeal(map, b)))
}

/// Roads look best when they spread over the map, and end far from where they start.
fn appeal(map: &Map, roads: &[Vec<Spot>]) -> f64 {
    let (width, height) = (f64::from(map.width), f64::from(map.height));
    let probes = (0..25)
        .map(|at| Spot { x: (f64::from(at % 5) + 0.5) * width / 5.0, y: (f64::from(at / 5) + 0.5) * height / 5.0 });
    let gap = |probe: Spot| {
        roads
            .iter()
            .flat_map(|road| road.windows(2))
            .map(|leg| probe.distance_to_segment(leg[0], leg[1]))
            .fold(f64::MAX, f64::min)
    };
    let inland = |spot: Spot| spot.x.min(spot.y).min(width - 1.0 - spot.x).min(height - 1.0 - spot.y);
    let ends = roads
        .iter()
        .map(|road| (road[0], road[road.len() - 1]))
        .map(|(spawn, base)| 0.4 * spawn.distance(base) - 0.3 * inland(base));
    ends.sum::<f64>() - probes.map(gap).sum::<f64>() * 0.12
}

/// The first road starts on the left, and each of the others joins one that is there.
fn roads(lattice: &Lattice, length: i32, recipe: Recipe, random: &mut impl Rng) -> Option<Vec<Vec<Spot>>> {
    let spawn = (0, random.random_range(0..lattice.rows.len() as u32) as usize);
    let trunk = wander(lattice, spawn, length, random)?;
    let mut roads = vec![line(trunk.iter().map(|&node| lattice.tile(node)))];
    roads[0].truncate(length as usize + 1);
    for _ in 1..recipe.roads {
        roads.push(branch::lay(lattice, &roads, *trunk.last()?, recipe.length, random)?);
    }
    Some(roads.iter().map(|tiles| corners(tiles)).collect())
}

/// A walk of at least this length that visits no node twice. At a dead end it joins its own side and turns its
/// tail round (the backbite move), which gives it a new end to grow from.
fn wander(lattice: &Lattice, start: Node, length: i32, random: &mut impl Rng) -> Option<Vec<Node>> {
    let (mut walk, mut visited, mut walked) = (vec![start], HashSet::from([start]), 0);
    for _ in 0..length * 4 + 20 {
        let head = walk[walk.len() - 1];
        let steps = lattice.steps(head);
        let free = Vec::from_iter(steps.iter().copied().filter(|node| !visited.contains(node)));
        if let Some(next) = lattice.choose_step(&walk, &free, random) {
            walked += lattice.distance(head, next);
            walk.push(next);
            visited.insert(next);
            if walked >= length {
                return Some(walk);
            }
        } else if let Some(at) = steps.choose(random).and_then(|side| walk.iter().position(|node| node == side)) {
            walked += lattice.distance(walk[at], head) - lattice.distance(walk[at], walk[at + 1]);
            walk[at + 1..].reverse();
        }
    }
    None
}

fn corners(tiles: &[Cell]) -> Vec<Spot> {
    let bends =
        tiles.windows(3).filter(|three| three[0].0 != three[2].0 && three[0].1 != three[2].1).map(|three| three[1]);
    [tiles[0]].into_iter().chain(bends).chain([tiles[tiles.len() - 1]]).map(Spot::from).collect()
}
