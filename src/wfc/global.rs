//! Counts, spacing and connectivity: the constraints that reach beyond a cell's neighbours.

use super::bits::Bits;
use super::network::Network;
use super::wave::Conflict;
use super::{Rules, Size};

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
    pub network: Option<Network<WORDS>>,
    /// The tally of the network's members, if they are counted.
    members: Option<usize>,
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
        let network = Network::of(rules, size);
        Self { size, tallies: tallies.collect(), spacings, newly_spaced, network, members: None }
    }

    /// From now on, keeps count of the cells that must be in the network.
    pub fn count_members(&mut self, cells: &[Bits<WORDS>]) {
        let Some(group) = self.network.as_ref().map(|network| network.members) else { return };
        let certain = cells.iter().filter(|own| own.is_within(group)).count();
        let possible = cells.iter().filter(|own| own.meets(group)).count();
        self.members = Some(self.tallies.len());
        self.tallies.push(Tally { group, min: 0, max: usize::MAX, certain, possible });
    }

    /// With the number of cells that must be in it.
    pub fn counted_network(&self) -> Option<(&Network<WORDS>, usize)> {
        Some((self.network.as_ref()?, self.tallies[self.members?].certain))
    }

    /// Has the spacings hold again for the cells within `radius` of `centre`, which have been given variants back.
    pub fn respace(&mut self, cells: &[Bits<WORDS>], centre: usize, radius: u32) {
        for (index, &(group, distance)) in self.spacings.iter().enumerate() {
            let near = self.size.around(centre, [radius + distance, radius + distance, radius]);
            self.newly_spaced.extend(near.filter(|&cell| cells[cell].is_within(group)).map(|cell| (cell, index)));
        }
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
            let (group, distance) = self.spacings[index];
            let near = self.size.around(cell, [distance.saturating_sub(1), distance.saturating_sub(1), 0]);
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
}
