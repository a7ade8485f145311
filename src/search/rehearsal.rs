//! Tries waves on the training players, and carries those players from one wave to the next.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Progress, TracePoint};
use crate::model::Metric;
use crate::player::{Builder, Halt, Run, Stage, grade};
use crate::sim::{Counted, Defence, Fighter, Lineup, Outcome, Schedule, load_near};

/// Where in the crowd the scouts stand: the few players that a wave meets before it meets them all.
const SCOUTS: [f64; 5] = [0.3, 0.4, 0.5, 0.6, 0.7];

/// All that the search for one candidate works with.
pub struct Rehearsal<'a> {
    pub stage: &'a Stage,
    pub players: &'a [Builder],
    pub fighter: Counted<'a>,
    /// A cheap stand-in for a slow `fighter`. The scouts fight in it, and the whole party in `fighter`.
    pub understudy: Option<&'a dyn Fighter>,
    pub progress: &'a Progress,
    /// Which of the progress's candidates this is.
    pub slot: usize,
}

impl Rehearsal<'_> {
    pub fn is_crowd(&self) -> bool {
        self.players.len() > 1
    }

    /// The budget is shared evenly among the waves, and what one leaves passes to the next.
    pub fn is_over_budget(&self, wave: usize) -> bool {
        let level = &self.stage.level;
        let allowance = |budget| u64::from(budget) * (wave as u64 + 1) / level.waves.len() as u64;
        level.search.budget.is_some_and(|budget| self.fighter.fights() >= allowance(budget))
    }

    /// `best` and `mean` are sums of closeness over the waves.
    pub fn record(&self, done: f64, best: f64, mean: f64) {
        let waves = self.stage.level.waves.len() as f64;
        let point = TracePoint { fights: self.fighter.fights(), best: best / waves, mean: mean / waves };
        self.progress.record(self.slot, done, point);
    }
}

/// What one wave did to one player.
#[derive(Clone, Copy)]
pub struct Turn {
    pub value: f64,
    /// Whether the player holds it at the fair HP.
    pub held: bool,
    /// A crowd's load is found without it.
    pub outcome: Option<Outcome>,
}

/// The training players at the end of one break.
#[derive(Clone)]
pub struct Party {
    /// Those that look ahead have yet to build.
    runs: Vec<Run>,
    /// By player: how badly it has done lately, as a rank.
    weakness: Vec<f64>,
}

impl Party {
    pub fn new(rehearsal: &Rehearsal) -> Self {
        let players = rehearsal.players;
        let runs = players.par_iter().map(|player| ready(rehearsal.stage, player, Run::new(rehearsal.stage))).collect();
        let weakness = players.iter().map(|player| player.character().map_or(0.5, |(skill, _)| 1.0 - skill)).collect();
        Self { runs, weakness }
    }

    pub fn gold_earned(&self, player: usize) -> f64 {
        self.runs[player].earned.coins()
    }

    pub fn defence(&self, rehearsal: &Rehearsal, player: usize, wave: &Lineup) -> Arc<Defence> {
        if rehearsal.players[player].looks_ahead() {
            self.facing(rehearsal, player, wave).defence(rehearsal.stage).clone()
        } else {
            self.runs[player].defence(rehearsal.stage).clone()
        }
    }

    /// The players around the median: on the wave that `turns` came from, or else on the waves so far.
    pub fn scouts(&self, turns: Option<&[Turn]>) -> Vec<usize> {
        let ranked = self.ranked(turns);
        let mut scouts = SCOUTS.map(|share| ranked[((ranked.len() - 1) as f64 * share).round() as usize]).to_vec();
        scouts.dedup();
        scouts
    }

    /// `fair_hp` is the multiplier that the wave should be held at, if that is to be tested.
    pub fn turn(
        &self,
        rehearsal: &Rehearsal,
        fighter: &dyn Fighter,
        player: usize,
        (lineup, schedule): (&Lineup, &Schedule),
        fair_hp: Option<f64>,
    ) -> Result<Turn, Halt> {
        if rehearsal.progress.is_stopped() {
            return Err(Halt::Cancelled);
        }
        let (level, defence) = (&rehearsal.stage.level, self.defence(rehearsal, player, lineup));
        let holds = |multiplier| fighter.holds(schedule, &defence, multiplier, 0);
        if level.metric == Metric::Load && rehearsal.is_crowd() {
            let value = load_near(level.waves[self.runs[player].wave].target, holds)?;
            return Ok(Turn { value, held: fair_hp.is_none_or(|hp| value * hp < 1.0), outcome: None });
        }
        let (outcome, value) = grade(fighter, level.metric, schedule, &defence)?;
        let held = fair_hp.filter(|_| outcome.leaks > 0).map_or(Ok(true), holds)?;
        Ok(Turn { value, held, outcome: Some(outcome) })
    }

    /// Every player's turn. Those in `known` are not fought again.
    pub fn turns(
        &self,
        rehearsal: &Rehearsal,
        lineup: &Lineup,
        fair_hp: Option<f64>,
        known: &[(usize, Turn)],
    ) -> Result<Vec<Turn>, Halt> {
        let wave = (lineup, &Schedule::new(&rehearsal.stage.arena, lineup));
        let turn = |player| match known.iter().find(|(scout, _)| *scout == player) {
            Some(&(_, turn)) => Ok(turn),
            None => self.turn(rehearsal, &rehearsal.fighter, player, wave, fair_hp),
        };
        (0..self.runs.len()).into_par_iter().map(turn).collect()
    }

    /// The party at the end of the next break.
    pub fn after(&self, rehearsal: &Rehearsal, lineup: &Lineup, turns: &[Turn]) -> Result<Self, Halt> {
        let (stage, schedule) = (rehearsal.stage, Schedule::new(&rehearsal.stage.arena, lineup));
        let runs = turns.par_iter().enumerate().map(|(player, turn)| {
            let mut run = self.facing(rehearsal, player, lineup);
            let fight = || rehearsal.fighter.fight(&schedule, run.defence(stage), 1.0, 0);
            run.finish_wave(stage, &turn.outcome.map_or_else(fight, Ok)?);
            Ok(ready(stage, &rehearsal.players[player], run))
        });
        let mut weakness = self.weakness.clone();
        for (rank, player) in self.ranked(Some(turns)).into_iter().enumerate() {
            weakness[player] = (weakness[player] + rank as f64 / turns.len() as f64) / 2.0;
        }
        Ok(Self { runs: runs.collect::<Result<_, Halt>>()?, weakness })
    }

    fn facing(&self, rehearsal: &Rehearsal, player: usize, wave: &Lineup) -> Run {
        let mut run = self.runs[player].clone();
        if rehearsal.players[player].looks_ahead() {
            rehearsal.players[player].build(rehearsal.stage, &mut run, wave);
        }
        run
    }

    /// Strongest first.
    fn ranked(&self, turns: Option<&[Turn]>) -> Vec<usize> {
        let value = |player: usize| turns.map_or(0.0, |turns| turns[player].value);
        let mut ranked: Vec<usize> = (0..self.runs.len()).collect();
        ranked.sort_by(|&a, &b| value(a).total_cmp(&value(b)).then(self.weakness[a].total_cmp(&self.weakness[b])));
        ranked
    }
}

/// A player that does not look ahead builds once, whichever wave is then tried on it.
fn ready(stage: &Stage, player: &Builder, mut run: Run) -> Run {
    if !player.looks_ahead() {
        player.build(stage, &mut run, &Lineup::EMPTY);
    }
    run
}
