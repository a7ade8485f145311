//! Counts, spacing and connectivity: the constraints that reach beyond a cell's neighbours.

use super::bits::Bits;
use super::wave::Conflict;
use super::{Face, Rules, Size};

pub struct Tally<const WORDS: usize> {
    pub group: Bits<WORDS>,
    pub min: usize,
    max: usize,
    /// The cells that must hold one of the group, and those that may.
    pub certain: usize,
    possible: usize,
}

pub struct Globals<const WORDS: usize> {
    size: Size,
    pub tallies: Vec<Tally<WORDS>>,
    spacings: Vec<(Bits<WORDS>, u32)>,
    /// Cells that have just become one of a spaced group, each with that spacing's index.
    newly_spaced: Vec<(usize, usize)>,
    /// By face: the variants whose socket there is part of the network.
    open: Vec<Bits<WORDS>>,
    members: Bits<WORDS>,
}

impl<const WORDS: usize> Globals<WORDS> {
    pub fn new(rules: &Rules, size: Size) -> Self {
        let (set, all) = (&rules.set, Bits::of(0..rules.variants.len()));
        let tallies = set.counts.iter().map(|count| {
            let (group, max) = (Bits::of(rules.named(&count.tiles)), count.max.map_or(usize::MAX, |max| max as usize));
            let [certain, possible] =
                [all.is_within(group), all.meets(group)].map(|holds| usize::from(holds) * size.cells());
            Tally { group, min: count.min as usize, max, certain, possible }
        });
        let spacings: Vec<_> =
            set.spacing.iter().map(|own| (Bits::of(rules.named(&own.tiles)), own.distance)).collect();
        // A spacing that covers every tile holds for the first cell from the start.
        let newly_spaced =
            (0..spacings.len()).filter(|&index| all.is_within(spacings[index].0)).map(|index| (0, index)).collect();
        let open_on = |&face: &Face| Bits::of(rules.those(|own| set.connected.contains(&own.sockets[face as usize])));
        let open: Vec<_> = rules.faces().iter().map(open_on).collect();
        let members = open.iter().fold(Bits::NONE, |sum, &own| sum | own);
        Self { size, tallies: tallies.collect(), spacings, newly_spaced, open, members }
    }

    pub fn has_network(&self) -> bool {
        !self.members.is_empty()
    }

    #[inline]
    pub fn narrowed(&mut self, cell: usize, old: Bits<WORDS>, new: Bits<WORDS>) {
        self.recount(old, new);
        for (index, &(group, _)) in self.spacings.iter().enumerate() {
            if new.is_within(group) && !old.is_within(group) {
                self.newly_spaced.push((cell, index));
            }
        }
    }

    #[inline]
    pub fn widened(&mut self, old: Bits<WORDS>, new: Bits<WORDS>) {
        self.recount(old, new);
        self.newly_spaced.clear();
    }

    #[inline]
    fn recount(&mut self, old: Bits<WORDS>, new: Bits<WORDS>) {
        for tally in &mut self.tallies {
            tally.certain =
                tally.certain + usize::from(new.is_within(tally.group)) - usize::from(old.is_within(tally.group));
            tally.possible = tally.possible + usize::from(new.meets(tally.group)) - usize::from(old.meets(tally.group));
        }
    }

    /// The restrictions that the counts and spacings now imply.
    #[inline]
    pub fn consequences(&mut self, cells: &[Bits<WORDS>]) -> Result<Vec<(usize, Bits<WORDS>)>, Conflict> {
        let mut found = Vec::new();
        if let Some((cell, index)) = self.newly_spaced.pop() {
            let ([x, y, z], (group, distance)) = (self.size.place(cell), self.spacings[index]);
            let around = |centre: u32| (centre + 1).saturating_sub(distance)..centre + distance;
            let near =
                around(y).flat_map(|y| around(x).map(move |x| [x, y, z])).filter_map(|place| self.size.cell(place));
            // The cell itself gets a restriction that changes nothing, so that propagation comes back for the next.
            found.extend(near.filter(|&other| other != cell).map(|other| (other, !group)).chain([(cell, group)]));
        }
        for (index, tally) in self.tallies.iter().enumerate() {
            if tally.certain > tally.max || tally.possible < tally.min {
                return Err(Conflict::Count(index));
            }
            if tally.possible > tally.certain && (tally.certain == tally.max || tally.possible == tally.min) {
                let allowed = if tally.certain == tally.max { !tally.group } else { tally.group };
                let undecided = (0..cells.len())
                    .filter(|&cell| cells[cell].meets(tally.group) && !cells[cell].is_within(tally.group));
                found.extend(undecided.map(|cell| (cell, allowed)));
            }
        }
        Ok(found)
    }

    /// Fails if cells that must be in the network can no longer all be joined, and names one in the smallest part.
    pub fn check_network(&self, cells: &[Bits<WORDS>]) -> Result<(), Conflict> {
        let (mut is_reached, mut stack, mut parts) = (vec![false; cells.len()], Vec::new(), Vec::new());
        for start in (0..cells.len()).filter(|&cell| cells[cell].is_within(self.members)) {
            let mut reached = 0;
            stack.extend((!std::mem::replace(&mut is_reached[start], true)).then_some(start));
            while let Some(cell) = stack.pop() {
                reached += 1;
                for ((&face, &open), other) in Face::ALL.iter().zip(&self.open).zip(self.size.neighbours(cell)) {
                    let is_joined = |&other: &usize| {
                        cells[cell].meets(open) && cells[other].meets(self.open[face.opposite() as usize])
                    };
                    if let Some(other) = other.filter(|&other| !is_reached[other]).filter(is_joined) {
                        is_reached[other] = true;
                        stack.push(other);
                    }
                }
            }
            parts.extend((reached > 0).then_some((reached, start)));
        }
        parts.iter().min().filter(|_| parts.len() > 1).map_or(Ok(()), |&(_, cell)| Err(Conflict::CutOff(cell)))
    }
}
