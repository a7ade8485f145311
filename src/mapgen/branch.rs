//! A further road: it comes in from the map's edge, and joins a road that is there at a point that gives it its length.

use std::collections::VecDeque;

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lattice::{Lattice, Node, line, tiles_between};
use crate::model::{Cell, Span};

/// Gates are tried until this many have given a road, and the best of those is kept.
const CHOICES: usize = 3;
const MOST_GATES: usize = 24;
/// Gates are ranked in this many bands, by their distance from the spawns that there are.
const BANDS: i32 = 3;

/// The road's tiles, from its spawn to the base.
pub fn lay(lattice: &Lattice, roads: &[Vec<Cell>], span: Span<u32>, random: &mut impl Rng) -> Option<Vec<Cell>> {
    let base = *roads[0].last()?;
    let onward = roads.iter().flat_map(|road| (0..road.len()).map(move |at| &road[at..]));
    let onward = onward.filter_map(|rest| Some((lattice.node_at(rest[0])?, rest))).collect();
    let search = Search {
        lattice,
        remaining: remaining(lattice, &onward),
        onward,
        base,
        spawns: roads.iter().map(|road| road[0]).collect(),
        span: Span(span.0 as usize, span.1 as usize),
        ideal: roads[0].len() - 1,
    };
    let mut gates = lattice.gates();
    gates.retain(|(gate, node)| tiles_between(*gate, base) as usize <= search.ideal && search.is_free(*node));
    gates.shuffle(random);
    let room = |gate: Cell| search.spawns.iter().map(|&spawn| tiles_between(spawn, gate)).min().unwrap_or(0);
    let most_room = gates.iter().map(|own| room(own.0)).max()?;
    gates.sort_by_cached_key(|own| (most_room - room(own.0)) * BANDS / (most_room + 1));
    let found = gates.into_iter().take(MOST_GATES).filter_map(|(gate, node)| search.best_from(gate, node, random));
    found.take(CHOICES).min_by_key(|own| own.0).map(|own| own.1)
}

/// By node: the tiles to the base by way of the nearest road.
fn remaining(lattice: &Lattice, onward: &FxHashMap<Node, &[Cell]>) -> FxHashMap<Node, usize> {
    let mut remaining: FxHashMap<_, _> = onward.iter().map(|(&node, rest)| (node, rest.len() - 1)).collect();
    let mut queue = VecDeque::from_iter(onward.keys().copied());
    // A hash map's order differs between platforms.
    queue.make_contiguous().sort_unstable();
    while let Some(from) = queue.pop_front() {
        for to in lattice.steps(from) {
            let tiles = remaining[&from] + lattice.distance(from, to) as usize;
            remaining.entry(to).or_insert_with(|| {
                queue.push_back(to);
                tiles
            });
        }
    }
    remaining
}

struct Search<'a> {
    lattice: &'a Lattice<'a>,
    /// By node that a road passes: the tiles from there to the base.
    onward: FxHashMap<Node, &'a [Cell]>,
    remaining: FxHashMap<Node, usize>,
    base: Cell,
    spawns: Vec<Cell>,
    span: Span<usize>,
    /// The first road's length.
    ideal: usize,
}

impl Search<'_> {
    /// The base may lie between two nodes, and so right beside one that no road has.
    fn is_free(&self, node: Node) -> bool {
        !self.onward.contains_key(&node) && tiles_between(self.lattice.tile(node), self.base) > 1
    }

    /// Explores the free nodes depth first, which passes the roads by ways of many lengths. Gives the best with its flaw.
    fn best_from(&self, gate: Cell, start: Node, random: &mut impl Rng) -> Option<(usize, Vec<Cell>)> {
        let (lattice, mut best) = (self.lattice, None::<(usize, Vec<Node>)>);
        let (mut walk, mut visited) = (vec![start], FxHashSet::from_iter([start]));
        let mut walked = tiles_between(gate, lattice.tile(start)) as usize;
        while let Some(&head) = walk.last() {
            let mut steps = lattice.steps(head);
            let length_to = |node: Node| walked + lattice.distance(head, node) as usize;
            for &junction in &steps {
                let flaw = self.flaw(length_to(junction), junction);
                if let Some(flaw) = flaw.filter(|&flaw| best.as_ref().is_none_or(|best| flaw < best.0)) {
                    best = Some((flaw, [&walk[..], &[junction]].concat()));
                }
            }
            // Turning back before it is too long keeps the search among ways of about the right length.
            let is_in_reach =
                |to: Node| self.remaining.get(&to).is_some_and(|rest| length_to(to) + rest <= self.span.1);
            steps.retain(|&to| !visited.contains(&to) && self.is_free(to) && is_in_reach(to));
            if let Some(next) = lattice.choose_step(&walk, &steps, random) {
                walked = length_to(next);
                walk.push(next);
                visited.insert(next);
            } else {
                walk.pop();
                walked -= walk.last().map_or(0, |&last| lattice.distance(last, head) as usize);
            }
        }
        let (flaw, nodes) = best?;
        let own = line([gate].into_iter().chain(nodes.iter().map(|&node| lattice.tile(node))));
        Some((flaw, [&own, &self.onward[nodes.last()?][1..]].concat()))
    }

    /// How far a road that joins there is from the ideal: as long as the first, and on its own for half of the way.
    /// `None` if it cannot join there.
    fn flaw(&self, alone: usize, junction: Node) -> Option<usize> {
        let onward = self.onward.get(&junction).filter(|rest| rest.len() > 1 && !self.spawns.contains(&rest[0]))?;
        let length = alone + onward.len() - 1;
        (self.span.0..=self.span.1)
            .contains(&length)
            .then(|| 2 * length.abs_diff(self.ideal) + alone.abs_diff(length / 2))
    }
}
