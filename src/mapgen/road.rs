//! Winding roads of a set length. They run along the lines of an uneven lattice, so that they never brush themselves.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{LONGEST_ROAD, Recipe};
use crate::model::{Map, Span, Spot};

/// The best-looking of this many layouts is kept.
const LAYOUTS: usize = 24;
const TRIES: usize = 120;

/// A column line and a row line.
type Node = (usize, usize);

struct Lattice<'a> {
    columns: Vec<i32>,
    rows: Vec<i32>,
    blocked: &'a HashSet<(i32, i32)>,
}

/// Each road's corners, from its spawn to the base that they share.
pub fn lay(map: &Map, recipe: Recipe, random: &mut impl Rng) -> Option<Vec<Vec<Spot>>> {
    let obstacles = map.pinned.iter().filter(|&&tile| !map.terrain_under(tile).is_buildable()).map(|tile| tile.tile());
    let blocked = obstacles.flat_map(|(x, y)| [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]).collect();
    let (area, Span(least, most)) = (f64::from(map.width * map.height), recipe.length);
    let shortest = f64::from(least.max(1));
    let layouts = (0..TRIES).filter_map(|tried| {
        // Later tries pack tighter, and aim nearer the shortest length allowed.
        let slack = 1.0 - (tried as f64 * 1.5 / TRIES as f64).min(1.0);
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
        Lattice { columns, rows, blocked: &blocked }.roads(length as i32, recipe.roads, random)
    });
    layouts.take(LAYOUTS).max_by(|a, b| appeal(map, a).total_cmp(&appeal(map, b)))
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
        .map(|(spawn, base)| 0.4 * spawn.distance(base) - 2.0 * inland(spawn) - 0.3 * inland(base));
    ends.sum::<f64>() - probes.map(gap).sum::<f64>() * 0.12
}

impl Lattice<'_> {
    fn tile(&self, (column, row): Node) -> (i32, i32) {
        (self.columns[column], self.rows[row])
    }

    fn distance(&self, a: Node, b: Node) -> i32 {
        let (a, b) = (self.tile(a), self.tile(b));
        (a.0 - b.0).abs() + (a.1 - b.1).abs()
    }

    fn steps(&self, from: Node) -> Vec<Node> {
        let (column, row) = from;
        let around =
            [(column + 1, row), (column.wrapping_sub(1), row), (column, row + 1), (column, row.wrapping_sub(1))];
        let is_clear = |&to: &Node| {
            let (a, b) = (self.tile(from), self.tile(to));
            (a.0.min(b.0)..=a.0.max(b.0))
                .all(|x| (a.1.min(b.1)..=a.1.max(b.1)).all(|y| !self.blocked.contains(&(x, y))))
        };
        around.into_iter().filter(|to| to.0 < self.columns.len() && to.1 < self.rows.len()).filter(is_clear).collect()
    }

    /// Every road after the first grows backwards from a junction with the first.
    fn roads(&self, length: i32, count: usize, random: &mut impl Rng) -> Option<Vec<Vec<Spot>>> {
        let spawn = (0, random.random_range(0..self.rows.len() as u32) as usize);
        let trunk = self.wander(spawn, length, &HashSet::new(), random)?;
        let (mut taken, mut roads): (HashSet<_>, _) =
            (trunk.iter().copied().collect(), vec![self.tiles(&trunk, length)]);
        for _ in 1..count {
            let is_junction = |&at: &usize| self.steps(trunk[at]).iter().any(|node| !taken.contains(node));
            let &junction =
                Vec::from_iter(((trunk.len() / 4).max(1)..trunk.len() * 2 / 3).filter(is_junction)).choose(random)?;
            let before: i32 = trunk[..=junction].windows(2).map(|leg| self.distance(leg[0], leg[1])).sum();
            let branch = self.wander(trunk[junction], before, &taken, random)?;
            let shared = roads[0][before as usize + 1..].to_vec();
            roads.push(self.tiles(&branch, before).into_iter().rev().chain(shared).collect());
            taken.extend(branch);
        }
        Some(roads.iter().map(|tiles| corners(tiles)).collect())
    }

    /// A walk of at least this length that visits no node twice. At a dead end it joins its own side and turns its
    /// tail round (the backbite move), which gives it a new end to grow from.
    fn wander(&self, start: Node, length: i32, taken: &HashSet<Node>, random: &mut impl Rng) -> Option<Vec<Node>> {
        let (mut walk, mut visited, mut walked) = (vec![start], HashSet::from([start]), 0);
        for _ in 0..length * 4 + 20 {
            let head = walk[walk.len() - 1];
            let steps = self.steps(head);
            let free =
                Vec::from_iter(steps.iter().copied().filter(|node| !visited.contains(node) && !taken.contains(node)));
            let ahead = walk
                .len()
                .checked_sub(2)
                .map(|at| ((head.0 * 2).wrapping_sub(walk[at].0), (head.1 * 2).wrapping_sub(walk[at].1)));
            let straight_on = ahead.filter(|node| free.contains(node) && random.random_bool(0.35));
            if let Some(next) = straight_on.or_else(|| free.choose(random).copied()) {
                walked += self.distance(head, next);
                walk.push(next);
                visited.insert(next);
                if walked >= length {
                    return Some(walk);
                }
            } else if let Some(at) = steps.choose(random).and_then(|side| walk.iter().position(|node| node == side)) {
                walked += self.distance(walk[at], head) - self.distance(walk[at], walk[at + 1]);
                walk[at + 1..].reverse();
            }
        }
        None
    }

    /// Every tile of the walk's first `length`.
    fn tiles(&self, walk: &[Node], length: i32) -> Vec<(i32, i32)> {
        let legs = walk.windows(2).flat_map(|leg| {
            let (from, to) = (self.tile(leg[0]), self.tile(leg[1]));
            (1..=self.distance(leg[0], leg[1]))
                .map(move |step| (from.0 + (to.0 - from.0).signum() * step, from.1 + (to.1 - from.1).signum() * step))
        });
        [self.tile(walk[0])].into_iter().chain(legs.take(length as usize)).collect()
    }
}

fn corners(tiles: &[(i32, i32)]) -> Vec<Spot> {
    let bends =
        tiles.windows(3).filter(|three| three[0].0 != three[2].0 && three[0].1 != three[2].1).map(|three| three[1]);
    [tiles[0]].into_iter().chain(bends).chain([tiles[tiles.len() - 1]]).map(Spot::from).collect()
}
