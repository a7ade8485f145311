//! A further road: it comes in from the map's edge, and joins a road that is there at a point that gives it its length.

use std::collections::VecDeque;

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::lattice::{Lattice, Node, line, tiles_between};
use crate::model::{Cell, Span};

/// Gates are tried until this many have given a road, and the best of those is kept.
const CHOICES: usize = 3;
const MOST_GATES: usize = 24;
/// Gates are ranked in this many bands, by their distance from the spawns that there are.
const BANDS: i32 = 3;

/// The road's tiles, from its spawn to the base. That lies at the node `end`, or on the way to it.
pub fn lay(
    lattice: &Lattice,
    roads: &[Vec<Cell>],
    end: Node,
    span: Span<u32>,
    random: &mut impl Rng,
) -> Option<Vec<Cell>> {
    let (base, ideal) = (*roads[0].last()?, roads[0].len() - 1);
    let search =
        Search { lattice, ways: ways(lattice, roads, end), span: Span(span.0 as usize, span.1 as usize), ideal };
    let mut gates = lattice.gates();
    // Every detour adds an even number of tiles.
    let can_fit = |shortest: usize| shortest <= ideal && (span.0 < span.1 || (ideal - shortest).is_multiple_of(2));
    gates.retain(|&(gate, node)| can_fit(tiles_between(gate, base) as usize) && search.free_way(node).is_some());
    gates.shuffle(random);
    let room = |gate: Cell| roads.iter().map(|road| tiles_between(road[0], gate)).min().unwrap_or(0);
    let most_room = gates.iter().map(|own| room(own.0)).max()?;
    gates.sort_by_cached_key(|own| (most_room - room(own.0)) * BANDS / (most_room + 1));
    let found = gates.into_iter().take(MOST_GATES).filter_map(|(gate, node)| search.best_from(gate, node, random));
    found.take(CHOICES).min_by_key(|own| own.0).map(|own| own.1)
}

/// How a node reaches the base by way of the nearest road.
#[derive(Clone, Copy)]
struct Way<'a> {
    /// `None` on that road.
    next: Option<Node>,
    tiles_to_road: usize,
    /// The road's tiles from the junction on.
    shared: &'a [Cell],
}

/// Of each node that a new road may use or join.
fn ways<'a>(lattice: &Lattice, roads: &'a [Vec<Cell>], end: Node) -> FxHashMap<Node, Way<'a>> {
    let (mut ways, mut queue) = (FxHashMap::default(), VecDeque::new());
    for shared in roads.iter().flat_map(|road| (1..road.len() - 1).map(move |at| &road[at..])) {
        if let Some(node) = lattice.node_at(shared[0]).filter(|node| !ways.contains_key(node)) {
            ways.insert(node, Way { next: None, tiles_to_road: 0, shared });
            queue.push_back(node);
        }
    }
    let is_clear = |node: Node| node != end && roads.iter().all(|road| road[0] != lattice.tile(node));
    while let Some(from) = queue.pop_front() {
        let way = ways[&from];
        for to in lattice.steps(from).into_iter().filter(|&to| is_clear(to)) {
            ways.entry(to).or_insert_with(|| {
                queue.push_back(to);
                Way { next: Some(from), tiles_to_road: way.tiles_to_road + lattice.distance(from, to) as usize, ..way }
            });
        }
    }
    ways
}

struct Search<'a> {
    lattice: &'a Lattice<'a>,
    ways: FxHashMap<Node, Way<'a>>,
    span: Span<usize>,
    /// The first road's length.
    ideal: usize,
}

impl Search<'_> {
    /// `None` unless the node is off the roads.
    fn free_way(&self, node: Node) -> Option<&Way<'_>> {
        self.ways.get(&node).filter(|way| way.next.is_some())
    }

    /// Wanders over the free nodes depth first, and at each step weighs heading for the nearest road from there. Gives
    /// the best such road with its flaw.
    fn best_from(&self, gate: Cell, start: Node, random: &mut impl Rng) -> Option<(usize, Vec<Cell>)> {
        let (lattice, mut best) = (self.lattice, None::<(usize, Vec<Node>)>);
        // For each node that has been visited: whether it is still part of the walk.
        let (mut walk, mut visited) = (vec![start], FxHashMap::from_iter([(start, true)]));
        let mut walked = tiles_between(gate, lattice.tile(start)) as usize;
        while let Some(&head) = walk.last() {
            let mut steps = lattice.steps(head);
            let length_to = |node: Node| walked + lattice.distance(head, node) as usize;
            for &to in &steps {
                let onward = std::iter::successors(Some(to), |node| self.ways[node].next);
                if let Some(flaw) = self.flaw(length_to(to), to)
                    && best.as_ref().is_none_or(|best| flaw < best.0)
                    && onward.clone().all(|node| visited.get(&node) != Some(&true))
                {
                    best = Some((flaw, walk.iter().copied().chain(onward).collect()));
                }
            }
            // Turning back before it is too long keeps the search among roads of about the right length.
            let is_in_reach =
                |to: Node, way: &Way| length_to(to) + way.tiles_to_road + way.shared.len() - 1 <= self.span.1;
            steps.retain(|&to| !visited.contains_key(&to) && self.free_way(to).is_some_and(|way| is_in_reach(to, way)));
            if let Some(next) = lattice.choose_step(&walk, &steps, random) {
                walked = length_to(next);
                walk.push(next);
                visited.insert(next, true);
            } else {
                walk.pop();
                visited.insert(head, false);
                walked -= walk.last().map_or(0, |&last| lattice.distance(last, head) as usize);
            }
        }
        let (flaw, nodes) = best?;
        let own = line([gate].into_iter().chain(nodes.iter().map(|&node| lattice.tile(node))));
        Some((flaw, [&own, &self.ways[nodes.last()?].shared[1..]].concat()))
    }

    /// How far a road that takes this node's way is from the ideal: as long as the first, and on its own for half of
    /// that. `None` if its length is not allowed.
    fn flaw(&self, walked: usize, node: Node) -> Option<usize> {
        let way = self.ways.get(&node)?;
        let alone = walked + way.tiles_to_road;
        let length = alone + way.shared.len() - 1;
        (self.span.0..=self.span.1)
            .contains(&length)
            .then(|| 2 * length.abs_diff(self.ideal) + alone.abs_diff(length / 2))
    }
}
