//! What each cell may still hold. It propagates every restriction, and can take them back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::Bits;
use super::global::Globals;
use super::{Face, Rules, Size};

/// Why the cells cannot all be filled as things stand.
#[derive(Clone, Copy, Debug)]
pub enum Conflict {
    /// With the neighbour that ruled out its last variant, and that neighbour's face towards it.
    Empty(usize, Option<(usize, Face)>),
    /// An index into the tile set's counts.
    Count(usize),
    CutOff(usize),
}

/// What eight variants add up to, so that a whole cell is summed in a few look-ups.
#[derive(Clone, Copy)]
struct Sums<const WORDS: usize> {
    partners: [Bits<WORDS>; 6],
    weight: f64,
    weighted_log: f64,
}

pub struct Wave<const WORDS: usize> {
    pub size: Size,
    pub cells: Vec<Bits<WORDS>>,
    pub globals: Globals<WORDS>,
    /// Each change, with what the cell held before.
    pub trail: Vec<(u32, Bits<WORDS>)>,
    /// Changes made so far, those taken back included.
    pub work: u64,
    faces: &'static [Face],
    /// By byte of a cell and that byte's value.
    sums: Vec<[Sums<WORDS>; 256]>,
    stack: Vec<usize>,
    /// Entropy in the high half and the cell in the low. An entry is stale unless it matches `queued`.
    queue: BinaryHeap<Reverse<u64>>,
    queued: Vec<u32>,
    /// The trail up to here is in the queue.
    noted: usize,
    /// Every undecided cell before this one is in the queue.
    untouched: usize,
}

const NOT_QUEUED: u32 = u32::MAX;

impl<const WORDS: usize> Wave<WORDS> {
    pub fn new(rules: &Rules, size: Size) -> Self {
        let (count, nothing) =
            (rules.variants.len(), Sums { partners: [Bits::NONE; 6], weight: 0.0, weighted_log: 0.0 });
        let mut sums = vec![[nothing; 256]; count.div_ceil(8)];
        for (index, variant) in rules.variants.iter().enumerate() {
            let partners: Vec<_> =
                rules.partners.iter().map(|by_variant| Bits::of(by_variant[index].iter().copied())).collect();
            let (table, bit) = (&mut sums[index / 8], 1 << (index % 8));
            for lower in 0..bit {
                let mut sum = table[lower];
                sum.partners.iter_mut().zip(&partners).for_each(|(sum, own)| *sum = *sum | *own);
                sum.weight += variant.weight;
                sum.weighted_log += variant.weight * libm::log(variant.weight);
                table[lower | bit] = sum;
            }
        }
        Self {
            size,
            cells: vec![Bits::of(0..count); size.cells()],
            globals: Globals::new(rules, size),
            trail: Vec::new(),
            work: 0,
            faces: rules.faces(),
            sums,
            stack: (0..size.cells()).rev().collect(),
            queue: BinaryHeap::new(),
            queued: vec![NOT_QUEUED; size.cells()],
            noted: 0,
            untouched: 0,
        }
    }

    /// Leaves the cell only these variants. Call [`Self::propagate`] next.
    #[inline]
    pub fn restrict(&mut self, cell: usize, allowed: Bits<WORDS>) -> Result<(), Conflict> {
        let (old, new) = (self.cells[cell], self.cells[cell] & allowed);
        if new.is_empty() {
            return Err(Conflict::Empty(cell, None));
        }
        if new != old {
            self.trail.push((cell as u32, old));
            self.cells[cell] = new;
            self.globals.narrowed(cell, old, new);
            self.stack.push(cell);
            self.work += 1;
        }
        Ok(())
    }

    pub fn propagate(&mut self) -> Result<(), Conflict> {
        loop {
            while let Some(cell) = self.stack.pop() {
                let (own, neighbours, mut partners) = (self.cells[cell], self.size.neighbours(cell), [Bits::NONE; 6]);
                for (byte, table) in self.sums.iter().enumerate() {
                    partners
                        .iter_mut()
                        .zip(&table[own.byte(byte)].partners)
                        .for_each(|(sum, more)| *sum = *sum | *more);
                }
                for &face in self.faces {
                    if let Some(other) = neighbours[face as usize] {
                        self.restrict(other, partners[face as usize])
                            .map_err(|_| Conflict::Empty(other, Some((cell, face))))?;
                    }
                }
            }
            let consequences = self.globals.consequences(&self.cells)?;
            if consequences.is_empty() {
                return Ok(());
            }
            self.work += consequences.len() as u64 / 8;
            consequences.into_iter().try_for_each(|(cell, allowed)| self.restrict(cell, allowed))?;
        }
    }

    /// Takes back every change after the first `length` of the trail.
    pub fn rewind(&mut self, length: usize) {
        self.stack.clear();
        while self.trail.len() > length {
            let Some((cell, old)) = self.trail.pop() else { break };
            self.globals.widened(std::mem::replace(&mut self.cells[cell as usize], old), old);
            self.enqueue(cell as usize);
        }
        self.noted = self.noted.min(length);
    }

    /// The undecided cell of lowest entropy among those that anything has touched, or else the first undecided one.
    /// Ties go to the earlier cell, which keeps the decided region compact and its conflicts recent.
    pub fn most_constrained(&mut self) -> Option<usize> {
        for index in std::mem::replace(&mut self.noted, self.trail.len())..self.trail.len() {
            self.enqueue(self.trail[index].0 as usize);
        }
        while let Some(Reverse(entry)) = self.queue.pop() {
            let cell = entry as u32 as usize;
            if self.queued[cell] == (entry >> 32) as u32 {
                self.queued[cell] = NOT_QUEUED;
                return Some(cell);
            }
        }
        self.untouched += self.cells[self.untouched..].iter().position(|own| own.has_several())?;
        Some(self.untouched)
    }

    #[inline]
    fn enqueue(&mut self, cell: usize) {
        let own = self.cells[cell];
        if !own.has_several() {
            self.queued[cell] = NOT_QUEUED;
            return;
        }
        let sums = self.sums.iter().enumerate().map(|(byte, table)| &table[own.byte(byte)]);
        let (weight, weighted_log) = sums.fold((0.0, 0.0), |(a, b), sum| (a + sum.weight, b + sum.weighted_log));
        let entropy = ((libm::log(weight) - weighted_log / weight) * 1e6) as u32;
        if std::mem::replace(&mut self.queued[cell], entropy) != entropy {
            self.queue.push(Reverse(u64::from(entropy) << 32 | cell as u64));
        }
    }
}
