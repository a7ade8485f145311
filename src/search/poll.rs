//! A crowd's median load at one fight a player. Each is asked whether it holds the wave at the load that seems likeliest,
//! and its answer moves the estimate: by much while that is unsure, and then by less and less.

use rayon::prelude::*;

use super::constraints::Constraints;
use super::crowd::{CrowdState, LEAST_LOAD, PlayerResult};
use super::training::Training;
use super::variation::difference;
use crate::model::limits;
use crate::player::{Halt, Judge};
use crate::sim::{Lineup, Script, Squad};

/// How a crowd's loads usually spread, as the scale of a logistic curve over their logarithm.
const SPREAD: f64 = 0.17;
/// The standard error of the queue model's guess at a new wave, as a logarithm.
const GUESS_ERROR: f64 = 0.3;
/// Its error for a changed wave: for each e-fold change in a group's count or spacing, and at least for other groups.
const AMOUNT_ERROR: f64 = 0.25;
const REARRANGED_ERROR: f64 = 0.12;
/// An estimate is sure once it is worth this many answers, and so many more for each player beyond the usual number.
/// Fewer players are asked only that often each.
const ENOUGH_ANSWERS: f64 = 100.0;
const ANSWERS_A_PLAYER: f64 = 2.5;
const USUAL_PLAYERS: f64 = 177.0;
/// A poll goes on to this many times that, so that the wave can still be nudged.
const TO_SPARE: f64 = 1.05;
const LEAST_ANSWERS: f64 = 8.0;
/// One player is asked at a time for each so many answers that the estimate is worth.
const ANSWERS_A_HELPER: f64 = 16.0;
/// A player whose load seems to be below the first is taken to leak nothing. The second is for where clear rates count.
const SAFE_LOADS: [f64; 2] = [1.0, 0.5];

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub load: f64,
    /// Of its logarithm.
    variance: f64,
}

fn variance_of_an_answer() -> f64 {
    (2.0 * SPREAD).powi(2)
}

impl Estimate {
    pub fn guess(load: f64) -> Self {
        Self { load, variance: GUESS_ERROR.powi(2) }
    }

    /// For a wave that is bred from this one's, and guessed to have this load. Load follows the HP scale exactly.
    pub fn inherited(self, constraints: &Constraints, [parent, child]: [&Lineup; 2], load: f64) -> Self {
        let without_amounts = |squad: &Squad| Squad { count: 0, spacing: None, ..*squad };
        let error = if parent.squads.iter().map(without_amounts).eq(child.squads.iter().map(without_amounts)) {
            let (arena, hp) =
                (&constraints.stage.arena, |squads: &[Squad]| constraints.total(squads, |family| family.hp));
            let changes = parent.squads.iter().zip(&child.squads).filter(|(old, new)| old != new).map(|(old, new)| {
                let by_count = libm::log(f64::from(new.count) / f64::from(old.count)).abs();
                let by_gap = libm::log(new.gap(arena).0.max(1) as f64 / old.gap(arena).0.max(1) as f64).abs();
                (by_count + by_gap) * (hp(&[*new]) / hp(&child.squads)).sqrt()
            });
            AMOUNT_ERROR * changes.sum::<f64>() / f64::from(constraints.copies).sqrt()
        } else {
            REARRANGED_ERROR + GUESS_ERROR * difference(parent, child)
        };
        Self { load, variance: (self.variance + error * error).min(Self::guess(load).variance) }
    }

    pub fn standard_error(self) -> f64 {
        self.load.min(1.0) * self.variance.sqrt()
    }

    /// How many answers it is worth.
    fn weight(self) -> f64 {
        variance_of_an_answer() / self.variance
    }

    pub fn is_sure(self, training: &Training) -> bool {
        self.weight() >= enough_answers(training)
    }
}

fn enough_answers(training: &Training) -> f64 {
    let players = training.players.len() as f64;
    let wanted = ENOUGH_ANSWERS + ANSWERS_A_PLAYER * (players - USUAL_PLAYERS).max(0.0);
    wanted.min(ANSWERS_A_PLAYER * players).max(2.0 * LEAST_ANSWERS)
}

/// Asks the players in turn, about whichever waves are tried for one place in the level.
pub struct Poll<'a> {
    training: &'a Training<'a>,
    crowd: &'a CrowdState,
    /// Any stretch of it has strong and weak players alike.
    order: Vec<usize>,
    asked: usize,
    /// By player: 1 if it leaked when it was last asked, and -1 if it held.
    answers: Vec<f64>,
}

impl<'a> Poll<'a> {
    pub fn new(training: &'a Training<'a>, crowd: &'a CrowdState) -> Self {
        let ranked = crowd.ranked(|_| 0.0);
        let mut ranks = Vec::from_iter(0..ranked.len());
        ranks.sort_by_key(|&rank| ((rank + ranked.len()) - ranked.len() / 2).wrapping_rem(ranked.len()).reverse_bits());
        let order = ranks.into_iter().map(|rank| ranked[rank]).collect();
        Self { training, crowd, order, asked: 0, answers: vec![0.0; ranked.len()] }
    }

    /// Asks until the estimate is worth about twice as much, unless it is sure already.
    pub fn improve(&mut self, script: &Script, mut estimate: Estimate) -> Result<Estimate, Halt> {
        if estimate.is_sure(self.training) {
            return Ok(estimate);
        }
        let (training, crowd) = (self.training, self.crowd);
        let lacking = TO_SPARE * enough_answers(training) - estimate.weight();
        let until = self.asked + estimate.weight().min(lacking).max(LEAST_ANSWERS) as usize;
        let mut last_share = f64::NAN;
        while self.asked < until {
            training.progress.go_on()?;
            let load = estimate.load.clamp(LEAST_LOAD, limits::LOAD);
            let batch = self.asked..self.asked + 1 + (estimate.weight() / ANSWERS_A_HELPER) as usize;
            let players = Vec::from_iter(batch.map(|turn| self.order[turn % self.order.len()]));
            let holds = players.par_iter().map(|&player| {
                training
                    .judge
                    .play(training.stage, &training.players[player], crowd.run(player), script)?
                    .holds(1.0 / load)
            });
            let holds = holds.collect::<Result<Vec<_>, _>>()?;
            players
                .iter()
                .zip(&holds)
                .for_each(|(&player, &held)| self.answers[player] = if held { -1.0 } else { 1.0 });
            self.asked += players.len();

            let count = players.len() as f64;
            let share = holds.iter().filter(|&&held| !held).count() as f64 / count;
            let gain = count / (count + estimate.weight());
            estimate.load = load * libm::exp(gain * 4.0 * SPREAD * (share - 0.5));
            // While all say the same, the estimate may still be far off, unless it can go no further.
            let is_one_sided = share == last_share && share.fract() == 0.0;
            if !is_one_sided || !(LEAST_LOAD..limits::LOAD).contains(&estimate.load) {
                estimate.variance *= 1.0 - gain;
            }
            last_share = share;
        }
        Ok(estimate)
    }

    pub fn settle(&mut self, script: &Script, mut estimate: Estimate) -> Result<Estimate, Halt> {
        while !estimate.is_sure(self.training) {
            estimate = self.improve(script, estimate)?;
        }
        Ok(estimate)
    }

    /// By player: the loads of a usual crowd with this median, in the order that the answers suggest.
    pub fn results(&self, median: f64, fair_hp: Option<f64>) -> Vec<PlayerResult> {
        let safe = SAFE_LOADS[usize::from(self.training.stage.level.wanted_clear_rate().is_some())];
        let count = self.answers.len() as f64;
        let mut results = vec![PlayerResult::of_load(median, fair_hp); self.answers.len()];
        for (rank, player) in self.crowd.ranked(|player| self.answers[player]).into_iter().enumerate() {
            let load = median * libm::pow((rank as f64 + 0.5) / (count - rank as f64 - 0.5), SPREAD);
            results[player] = PlayerResult { is_safe: load < safe, ..PlayerResult::of_load(load, fair_hp) };
        }
        results
    }
}
