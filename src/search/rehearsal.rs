//! Tries waves on the training players, and carries those players from one wave to the next.

use std::sync::Arc;

use rayon::prelude::*;

use super::cheap_play::Rivals;
use super::{Progress, TracePoint};
use crate::model::Metric;
use crate::player::{Builder, Counted, Halt, Judge, Outcome, Run, Sample, Stage, Statistic, grade};
use crate::sim::{Lineup, Schedule, Script, World, load_near};

/// Where in the crowd the scouts stand: the few players that a wave meets before it meets them all.
const SCOUTS: [f64; 5] = [0.3, 0.4, 0.5, 0.6, 0.7];

/// All that the search for one candidate works with.
pub struct Rehearsal<'a> {
    pub stage: &'a Stage,
    pub players: &'a [Builder],
    pub judge: Counted<'a>,
    /// Then the scouts fight in our simulator, and only the whole party before the judge.
    pub is_judge_slow: bool,
    pub progress: &'a Progress,
    /// Which of the progress's candidates this is.
    pub slot: usize,
}

impl<'a> Rehearsal<'a> {
    pub fn new(stage: &'a Stage, players: &'a [Builder], judge: &'a dyn Judge, progress: &'a Progress) -> Self {
        Self { stage, players, judge: Counted::new(judge), is_judge_slow: false, progress, slot: 0 }
    }

    /// A crowd, or one player with several throws of the dice.
    pub fn has_many_plays(&self) -> bool {
        self.players.len() > 1
    }

    pub fn figure(&self, turns: &[Turn]) -> f64 {
        turns.iter().map(|turn| turn.value).collect::<Sample>().figure(Statistic::of(self.players))
    }

    /// The budget is shared evenly among the waves, and what one leaves passes to the next.
    pub fn is_over_budget(&self, wave: usize) -> bool {
        let level = &self.stage.level;
        let allowance = |budget| u64::from(budget) * (wave as u64 + 1) / level.waves.len() as u64;
        level.search.budget.is_some_and(|budget| self.judge.fights() >= allowance(budget))
    }

    /// `best` and `mean` are sums of closeness over the waves.
    pub fn record(&self, done: f64, best: f64, mean: f64) {
        let waves = self.stage.level.waves.len() as f64;
        let point = TracePoint { fights: self.judge.fights(), best: best / waves, mean: mean / waves };
        self.progress.record(self.slot, done, point);
    }
}

/// What one wave did to one player.
#[derive(Clone, Copy)]
pub struct Turn {
    pub value: f64,
    /// Whether the player holds it at the fair HP.
    pub held: bool,
    /// The load of many plays is found without it.
    pub outcome: Option<Outcome>,
}

/// The waves after the one that is being tried, as far as they can bear on it: only where waves overlap.
pub struct LaterWaves(Vec<Option<Arc<Schedule>>>);

impl LaterWaves {
    /// A wave that is not known yet is taken to be like the one being tried.
    pub fn new<'a>(stage: &Stage, lineups: impl Iterator<Item = Option<&'a Lineup>>) -> Self {
        let schedules = lineups.map(|lineup| lineup.map(|lineup| Arc::new(Schedule::new(&stage.arena, lineup))));
        Self(if stage.level.waves_overlap() { schedules.collect() } else { Vec::new() })
    }
}

/// The training players as one wave starts.
#[derive(Clone)]
pub struct Party {
    /// Made ready for trials. Those that look ahead have yet to act.
    runs: Vec<Run>,
    /// The waves before this one.
    sent: Script,
    /// By player: how badly it has done lately, as a rank.
    weakness: Vec<f64>,
    pub rivals: Rivals,
}

impl Party {
    pub fn new(rehearsal: &Rehearsal) -> Self {
        let (stage, players) = (rehearsal.stage, rehearsal.players);
        let runs = players
            .par_iter()
            .map(|player| ready(rehearsal, player, Run::new(stage, player.dice), &Script::default()))
            .collect();
        let weakness = players.iter().map(|player| player.character().map_or(0.5, |(skill, _)| 1.0 - skill)).collect();
        let rivals = if rehearsal.is_judge_slow { Rivals::default() } else { Rivals::new(stage) };
        Self { runs, sent: Script::default(), weakness, rivals }
    }

    pub fn gold_earned(&self, player: usize) -> f64 {
        self.runs[player].world.earned().coins()
    }

    /// What this player would face the wave with, if it knew nothing of it.
    pub fn opening(&self, rehearsal: &Rehearsal, player: usize) -> World {
        let mut run = self.runs[player].clone();
        run.take_turn(rehearsal.stage, &rehearsal.players[player], &self.sent);
        run.world
    }

    /// The level with `lineup` as this wave.
    pub fn script(&self, stage: &Stage, lineup: &Lineup, later: &LaterWaves) -> Script {
        let own = Arc::new(Schedule::new(&stage.arena, lineup));
        let later = later.0.iter().map(|known| known.as_ref().unwrap_or(&own));
        Script(self.sent.0.iter().chain([&own]).chain(later).cloned().collect())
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
        judge: &dyn Judge,
        player: usize,
        script: &Script,
        fair_hp: Option<f64>,
    ) -> Result<Turn, Halt> {
        if rehearsal.progress.is_stopped() {
            return Err(Halt::Cancelled);
        }
        let level = &rehearsal.stage.level;
        let mut play = judge.play(rehearsal.stage, &rehearsal.players[player], &self.runs[player], script)?;
        if level.metric == Metric::Load && rehearsal.has_many_plays() {
            let value = load_near(level.waves[self.sent.0.len()].target, |multiplier| play.holds(multiplier))?;
            return Ok(Turn { value, held: fair_hp.is_none_or(|hp| value * hp < 1.0), outcome: None });
        }
        let (outcome, value) = grade(&mut *play, level.metric)?;
        let held = fair_hp.filter(|_| !outcome.is_held()).map_or(Ok(true), |hp| play.holds(hp))?;
        Ok(Turn { value, held, outcome: Some(outcome) })
    }

    /// Every player's turn. Those in `known` are not fought again.
    pub fn turns(
        &self,
        rehearsal: &Rehearsal,
        script: &Script,
        fair_hp: Option<f64>,
        known: &[(usize, Turn)],
    ) -> Result<Vec<Turn>, Halt> {
        let turn = |player| match known.iter().find(|(scout, _)| *scout == player) {
            Some(&(_, turn)) => Ok(turn),
            None => self.turn(rehearsal, &rehearsal.judge, player, script, fair_hp),
        };
        (0..self.runs.len()).into_par_iter().map(turn).collect()
    }

    /// The party as the next wave starts.
    pub fn after(&self, rehearsal: &Rehearsal, script: &Script, turns: &[Turn]) -> Result<Self, Halt> {
        let stage = rehearsal.stage;
        let sent = Script(script.0[..=self.sent.0.len()].to_vec());
        let runs = (self.runs.par_iter().zip(rehearsal.players).zip(turns)).map(|((run, player), turn)| {
            let run = rehearsal.judge.run_after(stage, player, &run.with_practice(), script, turn.outcome)?;
            Ok(ready(rehearsal, player, run, &sent))
        });
        let runs = runs.collect::<Result<_, Halt>>()?;
        let mut weakness = self.weakness.clone();
        for (rank, player) in self.ranked(Some(turns)).into_iter().enumerate() {
            weakness[player] = (weakness[player] + rank as f64 / turns.len() as f64) / 2.0;
        }
        Ok(Self { runs, sent, weakness, rivals: self.rivals.after(stage, script) })
    }

    /// Strongest first.
    fn ranked(&self, turns: Option<&[Turn]>) -> Vec<usize> {
        let value = |player: usize| turns.map_or(0.0, |turns| turns[player].value);
        let mut ranked: Vec<usize> = (0..self.runs.len()).collect();
        ranked.sort_by(|&a, &b| value(a).total_cmp(&value(b)).then(self.weakness[a].total_cmp(&self.weakness[b])));
        ranked
    }
}

/// What does not depend on the wave is done once, whichever wave is then tried.
fn ready(rehearsal: &Rehearsal, player: &Builder, mut run: Run, sent: &Script) -> Run {
    if !run.world.is_over() {
        run.get_ready(rehearsal.stage, player, sent);
    }
    if !rehearsal.is_judge_slow {
        run.stop_practising();
    }
    run.deeds = Vec::new();
    run
}
