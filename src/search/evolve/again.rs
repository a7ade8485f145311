//! Walking a level again, since a wave can be wrong because of others.

use super::walk::{Draft, Order, Walk};
use crate::player::Halt;
use crate::search::evaluator::Training;
use crate::search::rules::Constraints;

/// A level is walked again from before a fault until so many tries have not helped: for one player, and for a crowd.
const VAIN_RETRIES: [usize; 2] = [5, 1];
/// By this logarithm, each such try aims for a weaker defence if the wave was too easy, or else for a stronger one.
const CAUTION: f64 = 0.4;
/// A crowd's fights are too dear to go through again unless a wave is off by this logarithm of its load.
const FAR_OFF: f64 = 0.1;
/// Where waves overlap: the most times that a level is walked again, to mend what later waves did to earlier ones.
const SWEEPS: usize = 8;

impl Draft {
    /// One walk through the level.
    pub fn of(
        training: Training,
        (seed, attempt): (u32, usize),
        orders: &[Order],
        prepare: impl FnOnce(&mut Walk),
    ) -> Result<Self, Halt> {
        let constraints = Constraints::new(training.stage);
        let mut walk = Walk::new(training, &constraints, seed, attempt);
        prepare(&mut walk);
        walk.finish(orders).map(|()| walk.draft)
    }

    /// Whether no more than a quarter of the waves miss, so that other gold could be all that they lack.
    pub fn is_nearly_met(&self) -> bool {
        self.results.iter().filter(|(cost, _)| cost.miss > 0.0).count() * 4 <= self.results.len()
    }

    /// A wave may have a fault because of the gold that earlier waves paid, or the enemies that they used. `orders`
    /// are those that the draft came from. `boldness` multiplies how much the gold is changed by.
    pub fn retry(&mut self, training: Training, seed: u32, orders: &[Order], boldness: f64) -> Result<(), Halt> {
        let (is_crowd, mut caution, mut vain) = (training.is_crowd(), 0.0, 0);
        for attempt in 1.. {
            let has_fault = |&wave: &usize| match (self.results[wave], orders[wave]) {
                ((cost, _), Order::Breed) if !is_crowd => cost.faults() > 0.0,
                ((cost, excess), _) => wave > 0 && cost.miss > 0.0 && excess.abs() > FAR_OFF,
            };
            let Some(trouble) = (0..orders.len()).find(has_fault) else { break };
            if vain == VAIN_RETRIES[usize::from(is_crowd)] || training.is_over_budget(orders.len() - 1) {
                break;
            }
            let (cost, excess) = self.results[trouble];
            caution -= if cost.miss > 0.0 { (boldness * CAUTION).copysign(excess) } else { 0.0 };
            let goes_far_back = cost.miss > 0.0 && (is_crowd || attempt > 1);
            let kept = if goes_far_back { trouble / 4 } else { trouble.saturating_sub(2 * attempt) };
            let orders =
                Vec::from_iter(self.lineups[..kept].iter().map(Order::Pass).chain(orders[kept..].iter().copied()));
            let training = Training { share: training.share / 4.0, ..training };
            let mut again =
                Self::of(training, (seed, attempt), &orders, |walk| walk.caution = Some((caution, trouble)))?;
            again.results[..kept].copy_from_slice(&self.results[..kept]);
            let misses = |draft: &Self| draft.results.iter().filter(|(cost, _)| cost.faults() > cost.risk).count();
            // A crowd is too dear to walk again for less than half of its misses.
            let has_helped = misses(&again) < misses(self) && (!is_crowd || 2 * misses(&again) <= misses(self));
            vain += usize::from(!has_helped);
            // Waves that a designer had are not changed for anything less than a wave that is mended.
            let is_new = matches!(orders[trouble], Order::Breed);
            if again.faults() < self.faults() && (is_new || misses(&again) < misses(self)) {
                *self = again;
            }
        }
        Ok(())
    }

    /// Where waves overlap, each was fitted before those after it were known. So the whole level is walked again, and
    /// mended, until that changes nothing and all are on target. For a crowd, only what its report finds off is mended.
    pub fn sweep(&mut self, training: Training, seed: u32) -> Result<(), Halt> {
        let sweeps = if training.is_crowd() { usize::from(training.is_in_game) } else { SWEEPS };
        for sweep in (1..=sweeps).filter(|_| training.stage.level.waves_overlap()) {
            let orders = Vec::from_iter(self.lineups.iter().map(Order::Keep));
            let again = Self::of(Training { share: 0.0, ..training }, (seed, sweep), &orders, |_| ())?;
            let is_met = again.results.iter().all(|(cost, _)| cost.plays_as_drawn());
            if std::mem::replace(self, again).lineups == self.lineups && (is_met || training.is_in_game) {
                break;
            }
        }
        Ok(())
    }
}
