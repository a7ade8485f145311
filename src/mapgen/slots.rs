//! Slots beside the roads, as far from each other as their number allows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::model::{Map, Spot, limits};
use crate::wfc::Size;

/// A slot crowds the tiles within this many mean gaps between slots, and within these bounds in tiles.
const REACH_IN_GAPS: f64 = 1.5;
const REACH: std::ops::RangeInclusive<f64> = 3.0..=32.0;
/// How much a slot crowds the tile next to it. It falls with the fourth power of the distance.
const CROWDING: i64 = 1 << 30;
/// Rounds in which each slot may move to a less crowded tile nearby.
const ROUNDS: usize = 8;

/// On this share of the roadside tiles, and on at least one unless the share is 0.
pub fn spread(map: &Map, share: f64, random: &mut impl Rng) -> Vec<Spot> {
    let size = Size::flat(map.width, map.height);
    let cell_of = |tile: Spot| size.cell([tile.x as u32, tile.y as u32, 0]);
    let mut roadside = Vec::from_iter(map.roadside_tiles().into_iter().filter_map(cell_of));
    roadside.shuffle(random);
    let wanted = ((share * roadside.len() as f64).round() as usize).clamp(usize::from(share > 0.0), limits::SLOTS);
    let reach = (REACH_IN_GAPS / share).clamp(*REACH.start(), *REACH.end()) as u32;
    let mut field = Field { size, reach, crowding: vec![0; size.cells()], is_free: vec![false; size.cells()] };
    roadside.iter().for_each(|&cell| field.is_free[cell] = true);

    // Each goes on the least crowded tile. Crowding only rises, so an entry that is out of date is put back.
    let (mut slots, mut queue) = (Vec::new(), BinaryHeap::from_iter((0..roadside.len()).map(|at| Reverse((0, at)))));
    while let Some(Reverse((known, at))) = queue.pop().filter(|_| slots.len() < wanted) {
        let cell = roadside[at];
        if known == field.crowding[cell] {
            field.toggle(cell);
            slots.push(cell);
        } else {
            queue.push(Reverse((field.crowding[cell], at)));
        }
    }
    for _ in 0..ROUNDS {
        for slot in &mut slots {
            field.toggle(*slot);
            let near = size.around(*slot, [reach, reach, 0]).filter(|&cell| field.is_free[cell]);
            *slot = near.min_by_key(|&cell| field.crowding[cell]).unwrap_or(*slot);
            field.toggle(*slot);
        }
    }
    let mut places = Vec::from_iter(slots.into_iter().map(|cell| size.place(cell)));
    places.sort_unstable();
    places.into_iter().map(|[x, y, _]| Spot { x: x.into(), y: y.into() }).collect()
}

struct Field {
    size: Size,
    reach: u32,
    /// By cell.
    crowding: Vec<i64>,
    is_free: Vec<bool>,
}

impl Field {
    /// Puts a slot on a free cell, or takes it away again.
    fn toggle(&mut self, cell: usize) {
        let (sign, [x, y, _]) = (if self.is_free[cell] { 1 } else { -1 }, self.size.place(cell));
        self.is_free[cell] ^= true;
        for other in self.size.around(cell, [self.reach, self.reach, 0]).filter(|&other| other != cell) {
            let [far_x, far_y, _] = self.size.place(other);
            let squared = i64::from(x.abs_diff(far_x).pow(2) + y.abs_diff(far_y).pow(2));
            self.crowding[other] += sign * (CROWDING / (squared * squared));
        }
    }
}
