//! The middle line of a painted road, from each spawn to a base.
//!
//! It is found on a lattice of half tiles, since the middle of a road two tiles wide lies between them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use crate::formats::notes::{flags, quoted};
use crate::model::{Cell, Spot, limits};

pub const MOST_CELLS: usize = 1 << 16;
pub const SIDES: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
/// The last four go from centre to centre, between tiles that meet only at a corner.
const MOVES: [Cell; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (2, 2), (-2, 2), (-2, -2), (2, -2)];
/// The widest road whose ends are found with no marker, in tiles.
const WIDEST_END: i32 = 5;
/// A marker more tiles from the road than this is not on it.
const MARKER_REACH: f64 = 3.0;
const STEP_COST: u64 = 10;
/// For a step along the kerb; it falls with the square of the room on either side.
const KERB_COST: u64 = 400;
const TURN_COST: u64 = 30;
/// Enemies go straight over a crossing if that leads anywhere, so a road that loops over itself is walked whole.
const CROSSING_COST: u64 = 1 << 32;

/// A point of the lattice, in half tiles.
type Node = (i32, i32);
/// A node, and the move by which the search came to it.
type State = (Node, usize);

struct Lattice<'a> {
    cells: &'a BTreeSet<Cell>,
    /// For each node on the road: half tiles to the nearest that is not.
    room: FxHashMap<Node, u64>,
}

fn spot((x, y): Node) -> Spot {
    [x, y].map(|halves| f64::from(halves) / 2.0).into()
}

fn around((x, y): Node) -> impl Iterator<Item = Node> {
    (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| (x + dx, y + dy)))
}

/// Steps from the nearest of `starts`, corners included, through nodes that are `open`.
fn distances(starts: impl Iterator<Item = Node>, first: u64, open: impl Fn(&Node) -> bool) -> FxHashMap<Node, u64> {
    let mut queue = VecDeque::from_iter(starts);
    let mut found: FxHashMap<_, _> = queue.iter().map(|&node| (node, first)).collect();
    while let Some(node) = queue.pop_front() {
        let next = found[&node] + 1;
        for other in around(node).filter(&open) {
            found.entry(other).or_insert_with(|| {
                queue.push_back(other);
                next
            });
        }
    }
    found
}

impl<'a> Lattice<'a> {
    fn new(cells: &'a BTreeSet<Cell>) -> Self {
        let is_road = |&(x, y): &Node| {
            [(0, 0), (1, 0), (0, 1), (1, 1)].iter().all(|(dx, dy)| cells.contains(&((x + dx) >> 1, (y + dy) >> 1)))
        };
        let nodes: BTreeSet<_> = cells.iter().flat_map(|&(x, y)| around((2 * x, 2 * y))).filter(is_road).collect();
        let kerb = nodes.iter().copied().filter(|&node| around(node).any(|own| !nodes.contains(&own)));
        Self { cells, room: distances(kerb, 1, |node| nodes.contains(node)) }
    }

    fn has(&self, (x, y): Cell, (dx, dy): Cell) -> bool {
        self.cells.contains(&(x + dx, y + dy))
    }

    fn nearest(&self, marker: Spot) -> Option<Node> {
        let (reach, centre) = (
            (2.0 * MARKER_REACH) as i32,
            Spot::from([2.0 * marker.x, 2.0 * marker.y].map(|own| own.clamp(-1e6, 1e6))).tile(),
        );
        let near = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (centre.0 + dx, centre.1 + dy)));
        // A marker anywhere in a tile of a narrow road means that tile's centre.
        let is_between_two = |&(x, y): &Node| {
            self.room[&(x, y)] == 1 && (x | y) & 1 == 1 && spot((x, y)).distance(marker) > Spot::ROUNDING
        };
        let nodes = near.filter(|node| self.room.contains_key(node) && !is_between_two(node));
        nodes.min_by(|&a, &b| spot(a).distance(marker).total_cmp(&spot(b).distance(marker)))
    }

    /// The middle of each dead end: a side of the road that is shorter than the road runs on behind it. With each,
    /// whether it is a spur: one tile behind it, the road goes more than one way.
    fn ends(&self) -> BTreeMap<Node, bool> {
        let mut ends = BTreeMap::new();
        for (&cell, (fx, fy)) in self.cells.iter().flat_map(|cell| SIDES.map(|side| (cell, side))) {
            let has = |along: i32, ahead: i32| self.has(cell, (-fy * along + fx * ahead, fx * along + fy * ahead));
            let width = (0..=WIDEST_END).take_while(|&along| has(along, 0)).count() as i32;
            let is_closed = width <= WIDEST_END && (-1..=width).all(|along| !has(along, 1)) && !has(-1, 0);
            let runs_on = || (0..width).all(|along| (1..=width).all(|behind| has(along, -behind)));
            let is_a_tip = || width == 1 && around((0, 0)).filter(|&own| self.has(cell, own)).count() == 2;
            if is_closed && (runs_on() || is_a_tip()) {
                let is_a_spur = [has(-1, -1), has(width, -1), has(0, -2)].iter().filter(|own| **own).count() > 1;
                let middle = (2 * cell.0 - fy * (width - 1), 2 * cell.1 + fx * (width - 1));
                *ends.entry(middle).or_default() |= is_a_spur && has(0, -1);
            }
        }
        ends
    }

    /// Those of `ends` that are furthest along the road from `from`. Of two as far, the straighter way wins.
    fn furthest(&self, from: &[Node], ends: &[Node]) -> Vec<Node> {
        let reach = |way: Vec<Node>| (way.len(), Reverse(simplified(way.into_iter().map(spot).collect()).len()));
        let reaches = Vec::from_iter(self.ways(from, ends).into_iter().map(|way| way.map(reach)));
        let most = reaches.iter().flatten().max();
        ends.iter().zip(&reaches).filter(|own| own.1.is_some() && own.1.as_ref() == most).map(|own| *own.0).collect()
    }

    fn cost(&self, (node, came): State, going: usize) -> Option<(Node, u64)> {
        let ((dx, dy), cell) = (MOVES[going], (node.0 >> 1, node.1 >> 1));
        let (next, is_a_centre) = ((node.0 + dx, node.1 + dy), (node.0 | node.1) & 1 == 0);
        let room = *self.room.get(&next)?;
        let is_diagonal = going >= SIDES.len();
        if is_diagonal && (!is_a_centre || self.has(cell, (dx / 2, 0)) || self.has(cell, (0, dy / 2))) {
            return None;
        }
        let is_a_crossing = || is_a_centre && around((0, 0)).all(|own| self.has(cell, own) == (own.0 * own.1 == 0));
        let turn = match came {
            _ if came == going || came == MOVES.len() => 0,
            // Turning back would get round the rule for crossings.
            _ if MOVES[came] == (-dx, -dy) => return None,
            _ if is_a_crossing() => CROSSING_COST,
            _ => TURN_COST,
        };
        Some((next, turn + (STEP_COST + KERB_COST / (room * room)) * if is_diagonal { 3 } else { 1 }))
    }

    /// For each of `to` that can be reached: the cheapest way from it to one of `from`.
    fn ways(&self, from: &[Node], to: &[Node]) -> Vec<Option<Vec<Node>>> {
        let mut queue = BinaryHeap::from_iter(from.iter().map(|&node| Reverse((0, (node, MOVES.len()), None))));
        let (mut before, mut arrival) =
            (FxHashMap::<State, Option<State>>::default(), FxHashMap::<Node, State>::default());
        while let Some(Reverse((cost, state, last))) = queue.pop() {
            if before.contains_key(&state) {
                continue;
            }
            before.insert(state, last);
            arrival.entry(state.0).or_insert(state);
            let moves =
                (0..MOVES.len()).filter_map(|going| self.cost(state, going).map(|(next, step)| ((next, going), step)));
            queue.extend(
                moves
                    .filter(|own| !before.contains_key(&own.0))
                    .map(|(next, step)| Reverse((cost + step, next, Some(state)))),
            );
        }
        let way = |node: &Node| {
            Some(std::iter::successors(Some(*arrival.get(node)?), |state| before[state]).map(|state| state.0).collect())
        };
        to.iter().map(way).collect()
    }
}

/// Only its corners.
fn simplified(mut points: Vec<Spot>) -> Vec<Spot> {
    points.dedup();
    let is_a_corner = |three: &&[Spot]| {
        let [(ax, ay), (bx, by)] = [0, 1].map(|at| (three[at + 1].x - three[at].x, three[at + 1].y - three[at].y));
        (ax * by - ay * bx).abs() > Spot::ROUNDING
    };
    points
        .first()
        .into_iter()
        .chain(points.windows(3).filter(is_a_corner).map(|three| &three[1]))
        .chain(points.last())
        .copied()
        .collect()
}

/// Ends that no marker gives are the road's dead ends. A spur is one only where the road has too few others.
pub fn trace(
    cells: &BTreeSet<Cell>,
    markers: &[Vec<Spot>; 2],
    is_reversed: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Vec<Spot>>, String> {
    let (lattice, mut beyond, mut off_road) = (Lattice::new(cells), FxHashMap::default(), Vec::new());
    let [mut spawns, mut bases] = markers.each_ref().map(|markers| {
        let mut nodes = Vec::new();
        for &marker in markers {
            let node = lattice.nearest(marker);
            off_road.extend(node.is_none().then_some(marker));
            beyond.extend(node.filter(|_| !cells.contains(&marker.tile())).map(|node| (node, marker)));
            nodes.extend(node.filter(|node| !nodes.contains(node)));
        }
        nodes
    });
    warnings.extend(
        (!off_road.is_empty())
            .then(|| format!("Left out each spawn or base that is away from the painted road: {}.", quoted(off_road))),
    );
    let mut ends = lattice.ends();
    ends.retain(|end, _| spawns.iter().chain(&bases).all(|&own| spot(own).distance(spot(*end)) > 1.5));
    let all = Vec::from_iter(ends.keys().copied());
    let mut free = Vec::from_iter(all.iter().copied().filter(|end| !ends[end]));
    if spawns.is_empty() && bases.is_empty() {
        if free.is_empty() {
            free.extend(lattice.furthest(&all[..all.len().min(1)], &all).pop());
        }
        if let [only] = free[..] {
            free.extend(lattice.furthest(&[only], &all).pop().filter(|&end| end != only));
            free.sort_unstable();
        }
        bases.extend(free.pop());
        warnings.extend(bases.first().filter(|_| !is_reversed).map(|&base| {
            format!("No spawn or base is marked, so the road is taken to end at {}. If it starts there, reverse the roads{}.", spot(base), flags("--reverse-roads"))
        }));
    } else if free.is_empty() && spawns.is_empty() {
        free = lattice.furthest(&bases, &all);
    }
    if spawns.is_empty() {
        spawns = free;
    } else if bases.is_empty() {
        bases.extend(lattice.furthest(&spawns, &all).pop());
    }
    if spawns.is_empty() || bases.is_empty() || spawns.len() > limits::PATHS {
        return Err(
            "the painted road has no clear ends; put an object called spawn on one, and one called base on the other"
                .to_owned(),
        );
    }

    let mut ways = Vec::new();
    for (&spawn, way) in spawns.iter().zip(lattice.ways(&bases, &spawns)) {
        match way.filter(|way| way.len() > 1) {
            Some(way) => ways.push(way),
            None if markers[0].is_empty() => {}
            None => {
                return Err(format!(
                    "the painted road does not lead from the spawn at {} to a base; look for a gap in it",
                    spot(spawn)
                ));
            }
        }
    }
    bases.retain(|base| ways.iter().all(|way| way.last() != Some(base)));
    if !bases.is_empty() {
        let to_the_rest = lattice.ways(&spawns, &bases).into_iter().flatten().filter(|way| way.len() > 1);
        ways.extend(to_the_rest.map(|way| way.into_iter().rev().collect()));
    }
    if ways.is_empty() {
        return Err("the painted road's ends do not meet; look for a gap in it".to_owned());
    }
    warnings.extend(unwalked(&lattice, &ways).or_else(|| {
        let walked: BTreeSet<_> = ways.iter().flatten().collect();
        let unused = Vec::from_iter(all.iter().filter(|end| !walked.contains(end)).map(|&end| spot(end)));
        (!unused.is_empty()).then(|| {
            format!(
                "No path takes the dead end at {}. If enemies use it, mark it as a spawn or a base.",
                Vec::from_iter(unused.iter().take(8).map(Spot::to_string)).join(" or at ")
            )
        })
    }));
    let points = |way: &Vec<Node>| {
        let [first, last] = [way[0], way[way.len() - 1]].map(|node| beyond.get(&node).copied());
        simplified(first.into_iter().chain(way.iter().map(|&node| spot(node))).chain(last).collect())
    };
    Ok(ways.iter().map(points).collect())
}

/// A fork that joins up again, or a stretch that is cut off, gets no path.
fn unwalked(lattice: &Lattice, ways: &[Vec<Node>]) -> Option<String> {
    let away = distances(ways.iter().flatten().copied(), 0, |node| lattice.room.contains_key(node));
    let beside = 2 * lattice.room.values().max()? + 2;
    let distance = |&(x, y): &Cell| away.get(&(2 * x, 2 * y)).copied().unwrap_or(u64::MAX);
    let furthest = lattice.cells.iter().max_by_key(|cell| distance(cell)).filter(|cell| distance(cell) > beside)?;
    Some(format!(
        "No path takes the painted road at {}. If enemies do, draw a path there in the Map tab.",
        Spot::from(*furthest)
    ))
}
