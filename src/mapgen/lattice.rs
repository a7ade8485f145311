//! The lines that roads may follow. They are at least two tiles apart, so roads that share no node never touch.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::model::{Cell, Map};

/// A column line and a row line.
pub type Node = (usize, usize);

pub struct Lattice<'a> {
    pub columns: Vec<i32>,
    pub rows: Vec<i32>,
    /// The chance that a road keeps its direction without considering a turn.
    pub straight_on: f64,
    pub map: &'a Map,
    pub blocked: &'a HashSet<Cell>,
}

impl Lattice<'_> {
    pub fn tile(&self, (column, row): Node) -> Cell {
        (self.columns[column], self.rows[row])
    }

    pub fn node_at(&self, (x, y): Cell) -> Option<Node> {
        self.columns.binary_search(&x).ok().zip(self.rows.binary_search(&y).ok())
    }

    pub fn distance(&self, a: Node, b: Node) -> i32 {
        tiles_between(self.tile(a), self.tile(b))
    }

    fn is_clear(&self, from: Cell, to: Cell) -> bool {
        self.blocked.is_empty() || line([from, to]).iter().all(|tile| !self.blocked.contains(tile))
    }

    pub fn steps(&self, from: Node) -> Vec<Node> {
        let (column, row) = from;
        let around =
            [(column + 1, row), (column.wrapping_sub(1), row), (column, row + 1), (column, row.wrapping_sub(1))];
        let inside = around.into_iter().filter(|to| to.0 < self.columns.len() && to.1 < self.rows.len());
        inside.filter(|&to| self.is_clear(self.tile(from), self.tile(to))).collect()
    }

    /// The one of `free` that the walk goes on to.
    pub fn choose_step(&self, walk: &[Node], free: &[Node], random: &mut impl Rng) -> Option<Node> {
        let ahead = walk
            .last_chunk()
            .map(|[last, head]| ((head.0 * 2).wrapping_sub(last.0), (head.1 * 2).wrapping_sub(last.1)));
        let straight_on = ahead.filter(|node| free.contains(node) && random.random_bool(self.straight_on));
        straight_on.or_else(|| free.choose(random).copied())
    }

    /// The tiles on the map's edge from which a straight road reaches an outer node, each with that node.
    pub fn gates(&self) -> Vec<(Cell, Node)> {
        let (right, bottom) = (self.map.width as i32 - 1, self.map.height as i32 - 1);
        let (last_column, last_row) = (self.columns.len() - 1, self.rows.len() - 1);
        let sides =
            (self.rows.iter().enumerate()).flat_map(|(row, &y)| [((0, y), (0, row)), ((right, y), (last_column, row))]);
        let ends = (self.columns.iter().enumerate())
            .flat_map(|(column, &x)| [((x, 0), (column, 0)), ((x, bottom), (column, last_row))]);
        sides.chain(ends).filter(|&(gate, node)| self.is_clear(gate, self.tile(node))).collect()
    }
}

pub fn tiles_between(a: Cell, b: Cell) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

/// Every tile along these points, of which each shares a row or a column with the next.
pub fn line(points: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut tiles = Vec::new();
    for to in points {
        while let Some(&(x, y)) = tiles.last().filter(|&&last: &&Cell| last != to) {
            tiles.push((x + (to.0 - x).signum(), y + (to.1 - y).signum()));
        }
        if tiles.is_empty() {
            tiles.push(to);
        }
    }
    tiles
}
