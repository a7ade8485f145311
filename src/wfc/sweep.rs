//! Solves a grid block by block, at a cost that grows with its area.
//!
//! Left to entropy alone, the decided part of a large grid grows arms, which meet round holes that nothing can fill.
//! Taking the blocks in reading order leaves no holes. A conflict that backtracking does not settle reopens the cells
//! around it, decided or not, and nothing else is touched. All the constraints are still held over the whole grid.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::RngExt;

use super::bits::Bits;
use super::network::Watch;
use super::solver::{ATTEMPTS, Solver, Unsolved};
use super::wave::Conflict;

/// A block is this many columns and rows, through all the layers.
const BLOCK_SIDE: u32 = 8;
/// Backtracks with no progress before cells are reopened.
const PATIENCE: u32 = 8;
/// Cells are reopened at least this far from a conflict, and up to one further for every few troubles in its block.
const LEAST_RADIUS: u32 = 2;
const TROUBLES_PER_RADIUS: u32 = 2;
/// The sweep gives up after this many troubles in one block, or after the work of all of a small grid's attempts.
const MOST_TROUBLES: u32 = 200;

pub struct Sweep<'a, 'b, const WORDS: usize> {
    solver: &'a mut Solver<'b, WORDS>,
    /// What the pins and borders leave each cell.
    given: Vec<Bits<WORDS>>,
    /// By block: how often a conflict in it has reopened cells.
    troubles: Vec<u32>,
    watch: Watch,
}

impl<'a, 'b, const WORDS: usize> Sweep<'a, 'b, WORDS> {
    /// The solver must have made no decision.
    pub fn new(solver: &'a mut Solver<'b, WORDS>) -> Self {
        let size = solver.wave.size;
        let block = |cell| {
            let [x, y, _] = size.place(cell);
            y / BLOCK_SIDE * size.width.div_ceil(BLOCK_SIDE) + x / BLOCK_SIDE
        };
        solver.commit();
        solver.wave.order_by((0..size.cells()).map(block).collect());
        solver.wave.globals.count_members(&solver.wave.cells);
        let troubles = vec![0; block(size.cells() - 1) as usize + 1];
        Self { given: solver.wave.cells.clone(), troubles, watch: Watch::new(size), solver }
    }

    pub fn run(mut self, cancel: &AtomicBool) -> Result<(), Unsolved> {
        // The most decisions that have stood since the last reopening, and the backtracks since.
        let (mut furthest, mut stuck) = (0, 0);
        let budget = self.solver.budget(ATTEMPTS);
        while let Some((cell, choice)) = self.solver.next_decision() {
            self.solver.note(cell, choice);
            let mut state = self.restrict(cell, choice);
            while let Err(conflict) = state {
                let centre = if let Conflict::Empty(emptied, _) = conflict { emptied } else { cell };
                let block = self.solver.wave.block_of(centre) as usize;
                if self.troubles[block] > MOST_TROUBLES || self.solver.wave.work > budget {
                    return Err(Unsolved::GaveUp(self.solver.explain(conflict)));
                }
                stuck += 1;
                state = match self.solver.take_back() {
                    Some(last) if stuck <= PATIENCE => self.restrict(last.cell, !last.choice),
                    _ => {
                        (furthest, stuck) = (0, 0);
                        self.troubles[block] += 1;
                        self.reopen(centre, self.troubles[block] / TROUBLES_PER_RADIUS)
                    }
                };
            }
            if self.solver.decisions.len() > furthest {
                (furthest, stuck) = (self.solver.decisions.len(), 0);
            }
            if cancel.load(Ordering::Relaxed) {
                return Err(Unsolved::Cancelled);
            }
        }
        Ok(())
    }

    /// With all that follows from it.
    fn restrict(&mut self, cell: usize, allowed: Bits<WORDS>) -> Result<(), Conflict> {
        let wave = &mut self.solver.wave;
        let mut checked = wave.trail.len();
        wave.restrict(cell, allowed)?;
        loop {
            wave.propagate()?;
            let Some((network, certain)) = wave.globals.counted_network() else { return Ok(()) };
            let stranded = self.watch.check(network, &wave.cells, &wave.trail[checked..], certain);
            let others = !network.members;
            wave.work += self.watch.cells_visited() as u64 / 8;
            let stranded = stranded?;
            if stranded.is_empty() {
                return Ok(());
            }
            checked = wave.trail.len();
            stranded.into_iter().try_for_each(|cell| wave.restrict(cell, others))?;
        }
    }

    /// The cells only gain variants, so what held before still holds.
    fn reopen(&mut self, centre: usize, further: u32) -> Result<(), Conflict> {
        let radius = LEAST_RADIUS + self.solver.random.random_range(0..=further);
        self.solver.commit();
        let wave = &mut self.solver.wave;
        wave.reopen(centre, radius, &self.given);
        wave.propagate()?;
        self.solver.commit();
        Ok(())
    }
}
