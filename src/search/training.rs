//! All that the search for one candidate works with.

use super::Progress;
use super::progress::Generation;
use crate::model::{Metric, Player};
use crate::player::{Builder, Counted, Draw, Stage, Statistic};

/// The players who are polled, as a share of the crowd's size and the least and most of them.
const POLLED: (f64, [u32; 2]) = (3.0, [121, 261]);

#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub stage: &'a Stage,
    pub players: &'a [Builder],
    pub judge: &'a Counted<'a>,
    /// Then the panel fights in our simulator, and only the whole crowd before the judge.
    pub is_judge_slow: bool,
    /// Easier waves have left the players too poor for a later enemy, so waves should pay all that they can.
    pub needs_gold: bool,
    pub progress: &'a Progress,
    /// Which of the progress's candidates this is.
    pub slot: usize,
}

/// The players that a search in our simulator meets.
pub fn training_players(stage: &Stage) -> Vec<Builder> {
    // The players of a fitted crowd may differ far more than others do.
    let wants_many = stage.level.metric == Metric::Load || stage.level.fitted_taste().is_some();
    match &stage.level.player {
        Player::Crowd(crowd) if wants_many && crowd.layouts.is_empty() => {
            let (share, [least, most]) = POLLED;
            Builder::trainers(stage, crowd, ((share * f64::from(crowd.size)) as u32).clamp(least, most))
        }
        other => Builder::draw(stage, other, Draw::Training),
    }
}

impl<'a> Training<'a> {
    pub fn new(stage: &'a Stage, players: &'a [Builder], judge: &'a Counted<'a>, progress: &'a Progress) -> Self {
        Self { stage, players, judge, is_judge_slow: false, needs_gold: false, progress, slot: 0 }
    }

    /// A crowd, or one player with several throws of the dice.
    pub fn has_many_plays(&self) -> bool {
        self.players.len() > 1
    }

    pub fn statistic(&self) -> Statistic {
        Statistic::of(self.players)
    }

    /// Whether a wave's figure is found by a poll, and not from every player's own.
    pub fn polls(&self) -> bool {
        self.stage.level.metric == Metric::Load && self.statistic() == Statistic::Median && !self.is_judge_slow
    }

    pub fn fights(&self) -> u64 {
        self.judge.fights()
    }

    /// The budget is shared evenly among the waves, and what one leaves passes to the next.
    pub fn is_over_budget(&self, wave: usize) -> bool {
        let level = &self.stage.level;
        let allowance = |budget| u64::from(budget) * (wave as u64 + 1) / level.waves.len() as u64;
        level.search.budget.is_some_and(|budget| self.fights() >= allowance(budget))
    }

    pub fn record(&self, wave: usize, generation: Generation) {
        self.progress.record(self.slot, wave, generation);
    }
}
