//! One refit: which waves move, which are left alone, and what they are to pay.

use crate::player::Halt;
use crate::search::evaluator::Training;
use crate::search::evolve::{Draft, Order, Walk};
use crate::search::rules::Constraints;
use crate::sim::Lineup;

/// Waves are counted from 0.
#[derive(Default)]
pub(super) struct Changes<'a> {
    pub moved: &'a [usize],
    pub left_alone: &'a [usize],
    /// The first waves are to pay what these do.
    pub pays_as: &'a [Lineup],
    /// Whether spacing and HP change before counts.
    pub keeps_its_gold: bool,
}

impl Changes<'_> {
    /// The waves that were moved are centred, and those after them are kept on target.
    pub fn made_to(&self, current: &[Lineup], training: Training, seed: u32) -> Result<Draft, Halt> {
        let Self { moved, left_alone, pays_as, keeps_its_gold } = *self;
        let overpaid = current.iter().zip(pays_as).position(|(now, before)| now != before);
        let first = moved.iter().copied().chain(overpaid).min().unwrap_or(0);
        let orders = Vec::from_iter(current.iter().enumerate().map(|(index, lineup)| match index {
            _ if moved.contains(&index) => Order::Centre(lineup),
            _ if (index < first || left_alone.contains(&index)) && lineup.size() > 0 => Order::Pass(lineup),
            _ => Order::Keep(lineup),
        }));
        let constraints = Constraints::new(training.stage);
        let mut walk = Walk::new(training, &constraints, seed, 0);
        walk.keeps_its_gold = keeps_its_gold;
        if !pays_as.is_empty() {
            let passes = Vec::from_iter(pays_as.iter().map(Order::Pass));
            walk.pays_as = Draft::of(Training { share: 0.0, ..training }, (seed, 0), &passes, |_| ())?.earned;
        }
        // Nobody need be taken past the last wave that may change.
        let end = orders.iter().rposition(|order| !matches!(order, Order::Pass(_))).map_or(0, |last| last + 1);
        (0..end).try_for_each(|_| walk.step(&orders))?;
        let mut draft = walk.draft.completed(current.to_vec());
        draft.sweep(training, seed)?;
        Ok(draft)
    }
}
