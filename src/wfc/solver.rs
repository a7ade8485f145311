//! Decides one cell at a time, lowest entropy first.
//!
//! A conflict takes back the last decision and bans it. When that gets nowhere, the decisions around the conflict are
//! dropped and the others replayed, over a wider area each time. When an attempt has used its budget, it restarts.
//! A grid that this does not solve goes to a [`Sweep`], and a large one goes there as soon as it gives trouble.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::bits::Bits;
use super::patches::{Landscape, affinity};
use super::sweep::Sweep;
use super::wave::{Conflict, Wave};
use super::{Rules, Size};

pub const ATTEMPTS: u32 = 8;
/// Backtracks with no progress before the area is cleared.
const PATIENCE: u32 = 24;
/// An attempt's budget, in changes to cells.
const WORK: u64 = 3_000_000;
const WORK_PER_CELL: u64 = 40;
/// A grid of more cells gets one attempt, which ends once it has taken back this many changes for each cell.
const SMALL_GRID: usize = 4_096;
const WASTE_PER_CELL: u64 = 4;
/// The network is checked about this many times on the way, so that the time stays linear in cells.
const NETWORK_CHECKS: usize = 512;

pub struct Request<'a> {
    pub rules: &'a Rules,
    pub size: Size,
    pub seed: u32,
    /// Cells, each with the variants that it may hold, on top of the tile set's own pins.
    pub pins: Vec<(usize, Vec<usize>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub size: Size,
    /// By cell.
    pub variants: Vec<u16>,
    /// By cell: how many decisions had been made when it was settled.
    pub settled_at: Vec<u32>,
    pub backtracks: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    /// The request is at fault.
    #[error("{0}")]
    Refused(String),
    #[error("there is no solution: {0}")]
    Impossible(String),
    #[error("no solution was found; in the last attempt, {0}")]
    GaveUp(String),
    #[error("cancelled")]
    Cancelled,
}

pub fn solve(request: &Request, cancel: &AtomicBool) -> Result<Solution, Unsolved> {
    let Request { rules, size, .. } = request;
    // Memory grows with cells times words.
    let words = rules.variants.len().div_ceil(64).next_power_of_two();
    let most_cells = Size::MOST_CELLS as usize / words;
    if !(1..=most_cells).contains(&size.cells()) {
        return Err(Unsolved::Refused(format!(
            "the grid is too large: the limit for this tile set is {most_cells} cells"
        )));
    }
    if size.layers > 1 && !rules.set.is_3d() {
        return Err(Unsolved::Refused("these tiles have four faces, so the size is WxH, with no layers".to_owned()));
    }
    match words {
        1 => Solver::<1>::new(request).run(cancel),
        2 => Solver::<2>::new(request).run(cancel),
        4 => Solver::<4>::new(request).run(cancel),
        _ => Solver::<8>::new(request).run(cancel),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Decision<const WORDS: usize> {
    pub cell: usize,
    pub choice: Bits<WORDS>,
    /// The length of the trail before it.
    trail: usize,
}

pub(super) struct Solver<'a, const WORDS: usize> {
    request: &'a Request<'a>,
    pub wave: Wave<WORDS>,
    pub decisions: Vec<Decision<WORDS>>,
    pub random: Xoshiro256PlusPlus,
    landscape: Option<Landscape>,
    weights: Vec<(usize, f64)>,
    backtracks: u64,
    /// The decisions that are final, and by cell how many had been made when it last changed.
    committed: u32,
    settled_at: Vec<u32>,
}

impl<'a, const WORDS: usize> Solver<'a, WORDS> {
    fn new(request: &'a Request) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(request.seed.into());
        let landscape = request.rules.set.patches.map(|patch| Landscape { seed: random.random(), patch });
        Self {
            request,
            wave: Wave::new(request.rules, request.size),
            decisions: Vec::new(),
            random,
            landscape,
            weights: Vec::new(),
            backtracks: 0,
            committed: 0,
            settled_at: vec![0; request.size.cells()],
        }
    }

    fn run(mut self, cancel: &AtomicBool) -> Result<Solution, Unsolved> {
        self.apply_pins_and_borders()?;
        self.settle(true).map_err(|conflict| Unsolved::Impossible(self.explain(conflict)))?;
        let start = self.wave.trail.len();
        for _ in 0..if self.is_large() { 1 } else { ATTEMPTS } {
            match self.attempt(cancel) {
                Err(Unsolved::GaveUp(_)) => self.decisions.clear(),
                result => return result.map(|()| self.solution()),
            }
            self.wave.rewind(start);
        }
        Sweep::new(&mut self).run(cancel)?;
        Ok(self.solution())
    }

    /// The work at which so many attempts end, if they start now.
    pub fn budget(&self, attempts: u32) -> u64 {
        self.wave.work + u64::from(attempts) * (WORK + WORK_PER_CELL * self.wave.cells.len() as u64)
    }

    fn is_large(&self) -> bool {
        self.wave.cells.len() > SMALL_GRID
    }

    fn apply_pins_and_borders(&mut self) -> Result<(), Unsolved> {
        let Request { rules, size, pins, .. } = self.request;
        let mut own_pins = Vec::new();
        for (index, pin) in rules.set.pins.iter().enumerate() {
            let cell = size
                .cell(pin.at)
                .ok_or_else(|| Unsolved::Refused(format!("pins[{index}] is at {:?}, outside the grid", pin.at)))?;
            own_pins.push((cell, rules.named(&pin.tiles)));
        }
        for (cell, variants) in own_pins.iter().chain(pins) {
            let clash = |_| Unsolved::Impossible(format!("the pins at {} leave no tile for it", size.describe(*cell)));
            self.wave.restrict(*cell, Bits::of(variants.iter().copied())).map_err(clash)?;
        }
        for (&face, outside) in rules.set.borders.iter().filter(|own| rules.faces().contains(own.0)) {
            let allowed = Bits::of(rules.those(|own| rules.fit(&own.sockets[face as usize], outside)));
            for cell in (0..size.cells()).filter(|&cell| size.neighbours(cell)[face as usize].is_none()) {
                let clash = |_| {
                    Unsolved::Impossible(format!(
                        "no tile at {} fits the {} border's socket \"{outside}\"",
                        size.describe(cell),
                        face.name()
                    ))
                };
                self.wave.restrict(cell, allowed).map_err(clash)?;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, cancel: &AtomicBool) -> Result<(), Unsolved> {
        let cells = self.wave.cells.len();
        let (budget, stride) = (self.budget(1), cells / NETWORK_CHECKS + 1);
        // The most decisions that have stood, and the backtracks and clearings since.
        let (mut furthest, mut stuck, mut clearings) = (0, 0, 0);
        loop {
            let mut state = match self.next_decision() {
                Some((cell, choice)) => {
                    self.decide(cell, choice, stuck > 0 || self.decisions.len().is_multiple_of(stride))
                }
                None => match self.settle(true) {
                    Ok(()) => return Ok(()),
                    conflict => conflict,
                },
            };
            while let Err(conflict) = state {
                let Some(last) = self.decisions.last().copied() else {
                    return Err(Unsolved::Impossible(self.explain(conflict)));
                };
                let wasted = self.wave.work - self.wave.trail.len() as u64;
                if self.wave.work > budget || (self.is_large() && wasted > WASTE_PER_CELL * cells as u64) {
                    return Err(Unsolved::GaveUp(self.explain(conflict)));
                }
                (self.backtracks, stuck) = (self.backtracks + 1, stuck + 1);
                // A small grid is searched for longer each time, so that an impossible one is proved so.
                state = if stuck > PATIENCE << (clearings / 4).min(8) {
                    (stuck, clearings) = (0, clearings + 1);
                    let centre =
                        if let Conflict::Empty(cell, _) | Conflict::CutOff(cell) = conflict { cell } else { last.cell };
                    self.clear_around(centre, 1 + clearings)
                } else {
                    self.decisions.pop();
                    self.wave.rewind(last.trail);
                    self.wave.restrict(last.cell, !last.choice).and_then(|()| self.settle(true))
                };
            }
            if self.decisions.len() > furthest {
                (furthest, stuck, clearings) = (self.decisions.len(), 0, 0);
            }
            if cancel.load(Ordering::Relaxed) {
                return Err(Unsolved::Cancelled);
            }
        }
    }

    /// Tiles that a minimum count still needs are placed first, at random, so that they do not all end up in the last cells.
    pub fn next_decision(&mut self) -> Option<(usize, Bits<WORDS>)> {
        let cells = &self.wave.cells;
        if let Some(group) =
            self.wave.globals.tallies.iter().find(|tally| tally.certain < tally.min).map(|tally| tally.group)
        {
            let first = self.random.random_range(0..cells.len() as u32) as usize;
            let is_open = |&cell: &usize| cells[cell].meets(group) && !cells[cell].is_within(group);
            return (first..cells.len()).chain(0..first).find(is_open).map(|cell| (cell, group));
        }
        let (cell, rules) = (self.wave.most_constrained()?, self.request.rules);
        let height = self.landscape.as_ref().map(|landscape| {
            let [x, y, _] = self.wave.size.place(cell);
            landscape.height(x, y)
        });
        let mut total = 0.0;
        self.weights.clear();
        for variant in self.wave.cells[cell].members() {
            let lean = height.and_then(|height| Some(affinity(rules.tile(variant).level?, height)));
            total += rules.variants[variant].weight * lean.unwrap_or(1.0);
            self.weights.push((variant, total));
        }
        let drawn = self.random.random::<f64>() * total;
        let &(variant, _) = self.weights.iter().find(|own| own.1 > drawn).or(self.weights.last())?;
        Some((cell, Bits::of([variant])))
    }

    /// Records a decision that is about to be made.
    pub fn note(&mut self, cell: usize, choice: Bits<WORDS>) {
        self.decisions.push(Decision { cell, choice, trail: self.wave.trail.len() });
    }

    /// Undoes the last decision that is not final or, if there is none, every change that is not.
    pub fn take_back(&mut self) -> Option<Decision<WORDS>> {
        let last = self.decisions.pop();
        self.wave.rewind(last.map_or(0, |last| last.trail));
        self.backtracks += 1;
        last
    }

    fn decide(&mut self, cell: usize, choice: Bits<WORDS>, checks_network: bool) -> Result<(), Conflict> {
        self.note(cell, choice);
        self.wave.restrict(cell, choice)?;
        self.settle(checks_network)
    }

    fn settle(&mut self, checks_network: bool) -> Result<(), Conflict> {
        self.wave.propagate()?;
        if checks_network && let Some(network) = &self.wave.globals.network {
            self.wave.work += self.wave.cells.len() as u64 / 32;
            network.check(&self.wave.cells)?;
        }
        Ok(())
    }

    fn clear_around(&mut self, centre: usize, radius: u32) -> Result<(), Conflict> {
        let (size, last) = (self.wave.size, self.decisions.len() - 1);
        let is_near = |own: &Decision<WORDS>| {
            size.place(own.cell).into_iter().zip(size.place(centre)).all(|(a, b)| a.abs_diff(b) <= radius)
        };
        let dropped = self.decisions.split_off(self.decisions.iter().position(is_near).unwrap_or(last));
        self.wave.work += last as u64 / 8;
        self.wave.rewind(dropped[0].trail);
        // The last decision is the one that failed, wherever it is.
        for decision in dropped[..dropped.len() - 1].iter().filter(|own| !is_near(own)) {
            self.decide(decision.cell, decision.choice, false)?;
        }
        self.settle(true)
    }

    /// Makes the decisions so far final.
    pub fn commit(&mut self) {
        let mut made = 0;
        for (position, &(cell, _)) in self.wave.trail.iter().enumerate() {
            made += self.decisions[made..].iter().take_while(|decision| decision.trail <= position).count();
            self.settled_at[cell as usize] = self.committed + made as u32;
        }
        self.committed += made as u32;
        self.decisions.clear();
        self.wave.forget_trail();
    }

    fn solution(mut self) -> Solution {
        self.commit();
        let variants = self.wave.cells.iter().flat_map(|cell| cell.members()).map(|variant| variant as u16).collect();
        Solution { size: self.wave.size, variants, settled_at: self.settled_at, backtracks: self.backtracks }
    }

    pub fn explain(&self, conflict: Conflict) -> String {
        let Request { rules, size, .. } = self.request;
        let cause = match conflict {
            Conflict::Empty(cell, Some((neighbour, face))) => {
                let own = &rules.variants[self.wave.cells[neighbour].members().next().unwrap_or(0)];
                let (socket, there, here) =
                    (&own.sockets[face as usize], size.describe(neighbour), size.describe(cell));
                format!(
                    "no tile left for {here} fits socket \"{socket}\" on the {} face of \"{}\" at {there}",
                    face.name(),
                    own.name
                )
            }
            Conflict::Empty(cell, None) => format!("the counts and spacing leave no tile for {}", size.describe(cell)),
            Conflict::Count(index) => {
                format!("counts[{index}], of {}, cannot be met", rules.set.counts[index].tiles.join(", "))
            }
            Conflict::CutOff(cell) => format!(
                "{} cannot be connected to the rest through {}",
                size.describe(cell),
                rules.set.connected.join(", ")
            ),
        };
        [Some(cause), rules.orphan()].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
