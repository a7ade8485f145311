//! What a wave did to all the training players.

use super::aim::Aim;
use super::fights::Evaluator;
use super::poll::Poll;
use crate::model::Metric;
use crate::player::Outcome;
use crate::search::rules::duration;
use crate::sim::{Gold, Lineup, Ticks};

#[derive(Clone)]
pub struct Reading {
    /// In the level's metric, and its standard error.
    pub value: f64,
    pub doubt: f64,
    /// For a crowd's leaks this is no whole number, and shows which way the median is about to move.
    pub fine_value: f64,
    /// The logarithm of its load or, where it leaks, of the load that its leaks suggest.
    pub load: f64,
    /// The share of the players that hold it at the fair HP.
    pub held: f64,
    /// By player, where that is known.
    pub(super) outcomes: Vec<Option<Outcome>>,
}

impl Reading {
    /// From the logarithm of the load and its standard error. Each poll comes with the logarithm of how much harder
    /// the wave is than the one that it was of.
    pub fn of_polls<'a>(
        evaluator: &Evaluator,
        lineup: &Lineup,
        aim: &Aim,
        (load, doubt): (f64, f64),
        polls: impl Iterator<Item = (&'a Poll, f64)>,
    ) -> Self {
        // Who holds it has killed all of it. How long that took matters only where time pays.
        let (stage, gold) = (evaluator.training.stage, Gold::from_coins(evaluator.constraints.bounty(&lineup.squads)));
        let sweep = Outcome {
            gold,
            duration: Ticks::from_seconds(duration(&stage.compiled, &lineup.squads)),
            ..Outcome::default()
        };
        let mut outcomes = vec![None; evaluator.training.players.len()];
        for (poll, change) in polls.filter(|_| stage.level.income == 0.0) {
            let safe = poll.bounds.iter().filter(|(_, below)| below + change + change.abs() <= 0.0);
            safe.for_each(|&(player, _)| outcomes[player] = Some(sweep));
        }
        let (is_load, plain) = (aim.metric == Metric::Load, libm::exp(load));
        let (value, doubt) = if is_load { (plain, plain * doubt) } else { (f64::from(load >= 0.0), 0.0) };
        let held = f64::from(aim.fair_hp.is_none_or(|hp| plain * hp < 1.0));
        Self { value, doubt, fine_value: value, load, held, outcomes }
    }
}
