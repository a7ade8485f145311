//! Whom a search meets, and before which judge.

use crate::model::{Crowd, Metric, Player};
use crate::player::{Builder, Counted, Draw, Stage, Statistic};
use crate::search::Progress;
use crate::seed::{self, Purpose};

/// The players of each [`Fit`].
const ROUGH: u32 = 61;
const PROVISIONAL: u32 = 121;
const CLOSE: u32 = 281;

/// How closely waves are fitted to a crowd. One player is always fitted closely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// On the way to a clear rate.
    Rough,
    /// For waves that will be confirmed.
    Provisional,
    Close,
}

#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub stage: &'a Stage,
    pub players: &'a [Builder],
    pub judge: &'a Counted<'a>,
    /// Whether the judge is the designer's game.
    pub is_in_game: bool,
    /// Whether a wave that cannot be made as hard as a load above 1 keeps its enemies, and falls short.
    pub may_fall_short: bool,
    pub progress: &'a Progress,
    /// Which of the progress's candidates this is, and the share of all the work that one walk through the level is.
    pub slot: usize,
    pub share: f64,
    /// The candidate's fights that `judge` has not counted, and all that it had fought as this walk began.
    pub fights_elsewhere: u64,
    pub fights_before: u64,
}

/// Each seed has players of its own, and none of them is ever reported on.
pub fn training_players(stage: &Stage, fit: Fit, seed: u32) -> Vec<Builder> {
    let level = &stage.level;
    let Player::Crowd(crowd) = &level.player else { return Builder::draw(stage, &level.player, Draw::Training) };
    let is_precise = level.metric == Metric::Load || level.fitted_taste().is_some();
    let size = match fit {
        // The designer's layouts are to weigh as much as they do in a report.
        _ if !crowd.layouts.is_empty() => crowd.size.min(CLOSE),
        Fit::Rough => ROUGH,
        Fit::Provisional => (3 * crowd.size).min(if is_precise { PROVISIONAL } else { ROUGH }),
        Fit::Close if is_precise || level.wanted_clear_rate().is_some() => CLOSE,
        Fit::Close => (3 * crowd.size / 2).clamp(ROUGH, CLOSE),
    };
    let seed = seed::fold(seed::derive(crowd.seed.into(), Purpose::TrainingCrowd, &[seed.into(), fit as u64]));
    Builder::trainers(stage, &Crowd { seed, ..crowd.clone() }, size)
}

/// So many of these players, evenly spread over their skills.
pub fn spread_over(players: usize, count: usize) -> Vec<usize> {
    let count = count.min(players);
    (0..count).map(|place| (2 * place + 1) * players / (2 * count)).collect()
}

impl<'a> Training<'a> {
    pub fn new(stage: &'a Stage, players: &'a [Builder], judge: &'a Counted<'a>, progress: &'a Progress) -> Self {
        Self {
            stage,
            players,
            judge,
            is_in_game: false,
            may_fall_short: false,
            progress,
            slot: 0,
            share: 0.0,
            fights_elsewhere: 0,
            fights_before: 0,
        }
    }

    pub fn fights(&self) -> u64 {
        self.fights_elsewhere + self.judge.fights()
    }

    pub fn statistic(&self) -> Statistic {
        Statistic::of(self.players)
    }

    pub fn is_crowd(&self) -> bool {
        self.statistic() == Statistic::Median
    }

    pub fn is_a_crowds_load(&self) -> bool {
        self.is_crowd() && self.stage.level.metric == Metric::Load
    }

    /// The budget is shared evenly among the waves, and what one leaves passes to the next. Ask only when there is
    /// more to do, since a yes is reported.
    pub fn is_over_budget(&self, wave: usize) -> bool {
        let level = &self.stage.level;
        let allowance = |budget: u32| {
            let left = u64::from(budget).saturating_sub(self.fights_before);
            self.fights_before + left * (wave as u64 + 1) / level.waves.len() as u64
        };
        let is_over = level.search.budget.is_some_and(|budget| self.fights() >= allowance(budget));
        if is_over {
            self.progress.run_out_of_budget(self.slot);
        }
        is_over
    }
}
