//! One draw of players, taken through a level together.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::judge::{Judge, Outcome, Play, grade};
use super::stats::Statistic;
use super::vote::{Bracket, Voter};
use crate::model::Metric;
use crate::player::builder::Builder;
use crate::player::halt::Halt;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::Script;

pub struct Sitting<'a> {
    pub players: &'a [Builder],
    pub plays: Vec<Box<dyn Play + 'a>>,
    /// The wave that they are at.
    pub wave: usize,
}

/// What one wave did to one player.
pub struct Answer {
    pub outcome: Outcome,
    /// In the level's metric, unless it is a crowd's load, of which only the `bracket` is known.
    pub exact: Option<f64>,
    pub bracket: Bracket,
}

impl Answer {
    pub fn value(&self) -> f64 {
        self.exact.unwrap_or_else(|| self.bracket.load())
    }
}

impl<'a> Sitting<'a> {
    /// From each player's run as a wave starts, or else from the level's start.
    pub fn new(
        (stage, judge, script): (&'a Stage, &'a dyn Judge, &'a Script),
        players: &'a [Builder],
        runs: Option<&[Arc<Run>]>,
    ) -> Result<Self, Halt> {
        let plays = players.par_iter().enumerate().map(|(place, player)| match runs {
            Some(runs) => judge.play(stage, player, &runs[place], script),
            None => judge.play(stage, player, &Run::new(stage, player.dice), script),
        });
        Ok(Self { players, plays: plays.collect::<Result<_, _>>()?, wave: runs.map_or(0, |runs| runs[0].world.wave()) })
    }

    pub fn next_wave(&mut self, cancel: &AtomicBool) -> Result<(), Halt> {
        self.wave += 1;
        self.plays.par_iter_mut().try_for_each(|play| Halt::if_set(cancel).and_then(|()| play.next_wave()))
    }

    /// Each player's run as this wave starts, if the judge can take a level up again.
    pub fn checkpoint(&self) -> Option<Vec<Arc<Run>>> {
        self.plays.iter().map(|play| play.checkpoint().cloned()).collect()
    }

    pub fn answers(&mut self, metric: Metric, cancel: &AtomicBool) -> Result<Vec<Answer>, Halt> {
        let is_voted_on = metric == Metric::Load && Statistic::of(self.players) == Statistic::Median;
        let answers = self.plays.par_iter_mut().map(|play| {
            Halt::if_set(cancel)?;
            let (outcome, exact) = match is_voted_on {
                true => (play.outcome()?, None),
                false => grade(&mut **play, metric).map(|(outcome, value)| (outcome, Some(value)))?,
            };
            Ok(Answer {
                outcome,
                exact,
                bracket: if is_voted_on { Bracket::of_outcome(outcome.is_held()) } else { Bracket::UNKNOWN },
            })
        });
        answers.collect()
    }

    /// The players of all these draws.
    pub fn voters<'v>(sittings: &'v mut [Self], answers: &'v mut [Vec<Answer>]) -> Vec<Voter<'v, 'a>> {
        let plays = sittings.iter_mut().flat_map(|sitting| &mut sitting.plays);
        let voters = plays.zip(answers.iter_mut().flatten());
        voters.map(|(play, answer)| Voter { play: &mut **play, bracket: &mut answer.bracket }).collect()
    }
}
