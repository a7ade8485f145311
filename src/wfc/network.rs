//! The constraint that all cells with certain sockets are joined through them.
//!
//! Two cells count as joined for as long as they still may be. [`Network::check`] looks at the whole grid, and a
//! [`Watch`] only around what has changed.

use super::bits::Bits;
use super::grid::Neighbours;
use super::wave::Conflict;
use super::{Face, Rules, Size, Variant};

pub struct Network<const WORDS: usize> {
    neighbours: Neighbours,
    /// By face: the variants whose socket there is part of the network.
    open: [Bits<WORDS>; 6],
    pub members: Bits<WORDS>,
}

impl<const WORDS: usize> Network<WORDS> {
    /// `None` if no variant has such a socket.
    pub fn of(rules: &Rules, size: Size) -> Option<Self> {
        let connected = &rules.set.connected;
        let is_open =
            |own: &Variant, face: Face| own.sockets.get(face as usize).is_some_and(|own| connected.contains(own));
        let open = Face::ALL.map(|face| Bits::of(rules.those(|own| is_open(own, face))));
        let members = open.iter().fold(Bits::NONE, |sum, &own| sum | own);
        (!members.is_empty()).then(|| Self { neighbours: Neighbours::of(size), open, members })
    }

    #[inline]
    fn for_each_joined(&self, cells: &[Bits<WORDS>], cell: usize, mut visit: impl FnMut(usize)) {
        for face in Face::ALL {
            if cells[cell].meets(self.open[face as usize])
                && let Some(other) = self.neighbours.beside(cell, face)
                && cells[other].meets(self.open[face.opposite() as usize])
            {
                visit(other);
            }
        }
    }

    /// Fails if cells that must be in the network can no longer all be joined, and names one in the smallest part.
    pub fn check(&self, cells: &[Bits<WORDS>]) -> Result<(), Conflict> {
        let (mut is_reached, mut stack, mut parts) = (vec![false; cells.len()], Vec::new(), Vec::new());
        for start in (0..cells.len()).filter(|&cell| cells[cell].is_within(self.members)) {
            let mut reached = 0;
            stack.extend((!std::mem::replace(&mut is_reached[start], true)).then_some(start));
            while let Some(cell) = stack.pop() {
                reached += 1;
                self.for_each_joined(cells, cell, |other| {
                    if !std::mem::replace(&mut is_reached[other], true) {
                        stack.push(other);
                    }
                });
            }
            parts.extend((reached > 0).then_some((reached, start)));
        }
        parts.iter().min().filter(|_| parts.len() > 1).map_or(Ok(()), |&(_, cell)| Err(Conflict::CutOff(cell)))
    }
}

/// Floods from both ends of every lost link at once, until the floods have all met or run dry. So a check costs as much
/// as the way round the change, or the smaller part if there is none, whatever the size of the grid.
pub struct Watch {
    /// By cell: the flood that reached it first.
    owners: Vec<u32>,
    /// In order, so it is also the queue.
    reached: Vec<usize>,
    floods: Vec<Flood>,
}

const DRY: u32 = u32::MAX;

struct Flood {
    /// Itself, or a flood that it has met.
    leader: usize,
    /// Its cells that are still in the queue, and those that must be in the network.
    waiting: usize,
    certain: usize,
}

impl Watch {
    pub fn new(size: Size) -> Self {
        Self { owners: vec![DRY; size.cells()], reached: Vec::new(), floods: Vec::new() }
    }

    /// By the last check.
    pub fn cells_visited(&self) -> usize {
        self.reached.len()
    }

    /// The network must have been whole before `changes`, and `certain` cells must be in it now. Gives cells that can no
    /// longer reach it.
    pub fn check<const WORDS: usize>(
        &mut self,
        network: &Network<WORDS>,
        cells: &[Bits<WORDS>],
        changes: &[(u32, Bits<WORDS>)],
        certain: usize,
    ) -> Result<Vec<usize>, Conflict> {
        self.reached.drain(..).for_each(|cell| self.owners[cell] = DRY);
        self.floods.clear();
        if certain == 0 {
            return Ok(Vec::new());
        }
        let newcomers = self.start(network, cells, changes);
        // Newcomers must also find a cell that was in the network before, if there is one.
        let mut is_anchored = newcomers == 0 || newcomers == certain;
        let (mut flowing, mut next) = (self.floods.len(), 0);
        while flowing > usize::from(is_anchored) {
            let cell = self.reached[next];
            let (own, is_certain) = (self.flood_at(cell), cells[cell].is_within(network.members));
            is_anchored |= is_certain && next >= newcomers;
            next += 1;
            network.for_each_joined(cells, cell, |other| flowing -= usize::from(self.spread(own, other)));
            let flood = &mut self.floods[own];
            (flood.waiting, flood.certain) = (flood.waiting - 1, flood.certain + usize::from(is_certain));
            match (flood.waiting, flood.certain) {
                (0, 0) => flowing -= 1,
                (0, held) if held < certain => return Err(Conflict::CutOff(cell)),
                (0, _) => {
                    let candidates = (0..cells.len()).filter(|&cell| cells[cell].meets(network.members));
                    return Ok(candidates
                        .filter(|&cell| self.owners[cell] == DRY || self.flood_at(cell) != own)
                        .collect());
                }
                _ => {}
            }
        }
        let mut pockets = Vec::new();
        for index in 0..next {
            let cell = self.reached[index];
            let flood = self.flood_at(cell);
            pockets.extend((self.floods[flood].waiting == 0).then_some(cell));
        }
        Ok(pockets)
    }

    /// Starts a flood at each cell that has just become part of the network, and counts them. Then starts one at each
    /// end of a lost link.
    fn start<const WORDS: usize>(
        &mut self,
        network: &Network<WORDS>,
        cells: &[Bits<WORDS>],
        changes: &[(u32, Bits<WORDS>)],
    ) -> usize {
        let changes = changes.iter().map(|&(cell, old)| (cell as usize, old, cells[cell as usize]));
        for (cell, old, new) in changes.clone() {
            if new.is_within(network.members) && !old.is_within(network.members) {
                self.spring(cell);
            }
        }
        let newcomers = self.reached.len();
        for (cell, old, new) in changes {
            for (face, _) in Face::ALL.into_iter().zip(network.open).filter(|own| old.meets(own.1) && !new.meets(own.1))
            {
                let ends = network.neighbours.beside(cell, face).into_iter().chain([cell]);
                ends.filter(|&end| cells[end].meets(network.members)).for_each(|end| self.spring(end));
            }
        }
        newcomers
    }

    fn spring(&mut self, cell: usize) {
        if self.owners[cell] == DRY {
            self.floods.push(Flood { leader: self.floods.len(), waiting: 0, certain: 0 });
            self.spread(self.floods.len() - 1, cell);
        }
    }

    /// Says whether the flood met another there, and took it in.
    fn spread(&mut self, flood: usize, cell: usize) -> bool {
        if self.owners[cell] == DRY {
            self.owners[cell] = flood as u32;
            self.reached.push(cell);
            self.floods[flood].waiting += 1;
            return false;
        }
        let other = self.flood_at(cell);
        if other != flood {
            self.floods[other].leader = flood;
            self.floods[flood].waiting += self.floods[other].waiting;
            self.floods[flood].certain += self.floods[other].certain;
        }
        other != flood
    }

    fn flood_at(&mut self, cell: usize) -> usize {
        let mut flood = self.owners[cell] as usize;
        while self.floods[flood].leader != flood {
            self.floods[flood].leader = self.floods[self.floods[flood].leader].leader;
            flood = self.floods[flood].leader;
        }
        flood
    }
}
