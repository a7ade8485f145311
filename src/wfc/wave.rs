//! What each cell may still hold. It propagates every restriction, and can take them back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::Bits;
use super::global::Globals;
use super::grid::Neighbours;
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
    neighbours: Neighbours,
    /// By byte of a cell and that byte's value.
    sums: Vec<[Sums<WORDS>; 256]>,
    stack: Vec<usize>,
    /// Block, entropy and cell, from the high bits down. An entry is stale unless its entropy matches `queued`.
    queue: BinaryHeap<Reverse<u64>>,
    queued: Vec<u32>,
    /// The trail up to here is in the queue.
    noted: usize,
    /// Every undecided cell before this one is in the queue.
    untouched: usize,
    /// By cell, if the cells are decided block by block.
    blocks: Vec<u32>,
    everything: Bits<WORDS>,
    /// The same few sets of variants come up all the time, so their entropies are kept, by digest.
    entropies: Vec<(Bits<WORDS>, u32)>,
}

const NOT_QUEUED: u32 = u32::MAX;
const DIGEST_BITS: u32 = 10;
const CELL_BITS: u32 = Size::MOST_CELLS.ilog2();
/// Entropy is in millionths, and that of the most variants allowed is below 7.
const ENTROPY_BITS: u32 = 23;
const MOST_ENTROPY: u32 = (1 << ENTROPY_BITS) - 1;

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
            neighbours: Neighbours::of(size),
            sums,
            stack: (0..size.cells()).rev().collect(),
            queue: BinaryHeap::new(),
            queued: vec![NOT_QUEUED; size.cells()],
            noted: 0,
            untouched: 0,
            blocks: Vec::new(),
            everything: Bits::of(0..count),
            entropies: vec![(Bits::NONE, 0); 1 << DIGEST_BITS],
        }
    }

    /// From now on, no cell is chosen while one in an earlier block is undecided.
    pub fn order_by(&mut self, blocks: Vec<u32>) {
        self.blocks = blocks;
        self.queue.clear();
        self.queued.fill(NOT_QUEUED);
        (0..self.cells.len()).for_each(|cell| self.enqueue(cell));
        self.untouched = self.cells.len();
    }

    #[inline]
    pub fn block_of(&self, cell: usize) -> u32 {
        self.blocks.get(cell).copied().unwrap_or(0)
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
                let (own, mut partners) = (self.cells[cell], [Bits::NONE; 6]);
                for (byte, table) in self.sums.iter().enumerate() {
                    partners
                        .iter_mut()
                        .zip(&table[own.byte(byte)].partners)
                        .for_each(|(sum, more)| *sum = *sum | *more);
                }
                for (face, allowed) in Face::ALL.into_iter().zip(partners) {
                    if let Some(other) = self.neighbours.beside(cell, face) {
                        self.restrict(other, allowed).map_err(|_| Conflict::Empty(other, Some((cell, face))))?;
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
        for &(cell, old) in self.trail[length..].iter().rev() {
            self.globals.widened(std::mem::replace(&mut self.cells[cell as usize], old), old);
        }
        // Only now, so that a cell that changed several times is queued once.
        for index in length..self.trail.len() {
            self.enqueue(self.trail[index].0 as usize);
        }
        self.trail.truncate(length);
        self.noted = self.noted.min(length);
    }

    /// Makes the changes so far final.
    pub fn forget_trail(&mut self) {
        self.enqueue_changed();
        self.trail.clear();
        self.noted = 0;
    }

    /// Gives the cells within `radius` of `centre` all that `given` has for them. The trail must be empty. Call
    /// [`Self::propagate`] next.
    pub fn reopen(&mut self, centre: usize, radius: u32, given: &[Bits<WORDS>]) {
        for cell in self.size.around(centre, [radius; 3]) {
            self.globals.widened(std::mem::replace(&mut self.cells[cell], given[cell]), given[cell]);
            self.enqueue(cell);
        }
        self.globals.respace(&self.cells, centre, radius);
        self.stack.extend(self.size.around(centre, [radius + 1; 3]));
    }

    /// The undecided cell of lowest entropy among those that anything has touched, or else the first undecided one.
    /// Ties go to the earlier cell, which keeps the decided region compact and its conflicts recent.
    pub fn most_constrained(&mut self) -> Option<usize> {
        self.enqueue_changed();
        while let Some(Reverse(entry)) = self.queue.pop() {
            let cell = (entry % Size::MOST_CELLS) as usize;
            if self.queued[cell] == (entry >> CELL_BITS) as u32 & MOST_ENTROPY {
                self.queued[cell] = NOT_QUEUED;
                return Some(cell);
            }
        }
        self.untouched += self.cells[self.untouched..].iter().position(|own| own.has_several())?;
        Some(self.untouched)
    }

    #[inline]
    fn entropy(&mut self, own: Bits<WORDS>) -> u32 {
        let kept = &mut self.entropies[(own.digest() >> (u64::BITS - DIGEST_BITS)) as usize];
        if kept.0 != own {
            let sums = self.sums.iter().enumerate().map(|(byte, table)| &table[own.byte(byte)]);
            let (weight, weighted_log) = sums.fold((0.0, 0.0), |(a, b), sum| (a + sum.weight, b + sum.weighted_log));
            *kept = (own, ((libm::log(weight) - weighted_log / weight) * 1e6) as u32);
        }
        kept.1
    }

    fn enqueue_changed(&mut self) {
        for index in std::mem::replace(&mut self.noted, self.trail.len())..self.trail.len() {
            self.enqueue(self.trail[index].0 as usize);
        }
    }

    #[inline]
    fn enqueue(&mut self, cell: usize) {
        let own = self.cells[cell];
        if !own.has_several() {
            self.queued[cell] = NOT_QUEUED;
            return;
        }
        // A block grows from what is decided, so cells that nothing has touched come last in it.
        let entropy = if own == self.everything && !self.blocks.is_empty() { MOST_ENTROPY } else { self.entropy(own) };
        if std::mem::replace(&mut self.queued[cell], entropy) != entropy {
            let rank = u64::from(self.block_of(cell)) << ENTROPY_BITS | u64::from(entropy);
            self.queue.push(Reverse(rank << CELL_BITS | cell as u64));
        }
    }
}
