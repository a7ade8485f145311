//! Tries waves on the training players, and carries those players from one wave to the next.

use std::sync::Arc;

use rayon::prelude::*;

use super::cheap_play::Rivals;
use super::training::Training;
use crate::model::Metric;
use crate::player::{Builder, Halt, Judge, Outcome, Run, Stage, grade};
use crate::sim::{Gold, Lineup, Schedule, Script, World, load_near};

/// Where in the crowd the panel stands: the few players that a wave meets before it meets them all.
const PANEL: [f64; 5] = [0.3, 0.4, 0.5, 0.6, 0.7];
/// A fitted crowd's players change places more from one wave to the next, so it takes more to stand for its middle.
const FITTED_PANEL: [f64; 11] = [0.3, 0.34, 0.38, 0.42, 0.46, 0.5, 0.54, 0.58, 0.62, 0.66, 0.7];
/// A load of 0 has no logarithm.
pub const LEAST_LOAD: f64 = 0.06;

/// What one wave did to one player.
#[derive(Clone, Copy)]
pub struct PlayerResult {
    pub value: f64,
    /// Whether the player holds it at the fair HP.
    pub held: bool,
    /// The load of many plays is found without it.
    pub outcome: Option<Outcome>,
    /// Whether it holds the wave by so much that there is no need to play it.
    pub is_safe: bool,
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
pub struct CrowdState {
    /// Made ready for trials. Those that look ahead have yet to act.
    runs: Vec<Run>,
    /// The waves before this one.
    sent: Script,
    /// By player: how badly it has done lately, as a rank from 0 to 1.
    weakness: Vec<f64>,
    panel: &'static [f64],
    pub rivals: Rivals,
}

impl CrowdState {
    pub fn new(training: &Training) -> Self {
        let (stage, players) = (training.stage, training.players);
        let runs = players
            .par_iter()
            .map(|player| ready(training, player, Run::new(stage, player.dice), &Script::default()))
            .collect();
        let weakness = players.iter().map(Builder::presumed_weakness).collect();
        let panel: &[f64] = if stage.level.fitted_taste().is_some() { &FITTED_PANEL } else { &PANEL };
        Self { runs, sent: Script::default(), weakness, panel, rivals: Rivals::default() }
    }

    pub fn gold_earned(&self, player: usize) -> f64 {
        self.runs[player].world.earned().coins()
    }

    /// The share of the players that have a life left.
    pub fn survivors(&self, stage: &Stage) -> f64 {
        self.runs.iter().filter(|run| stage.lives_left(&run.world) > 0).count() as f64 / self.runs.len() as f64
    }

    /// What this player would face the wave with, if it knew nothing of it.
    pub fn opening(&self, training: &Training, player: usize) -> World {
        let mut run = self.runs[player].clone();
        run.take_turn(training.stage, &training.players[player], &self.sent);
        run.world
    }

    pub fn run(&self, player: usize) -> &Run {
        &self.runs[player]
    }

    /// The level with `lineup` as this wave.
    pub fn script(&self, stage: &Stage, lineup: &Lineup, later: &LaterWaves) -> Script {
        let own = Arc::new(Schedule::new(&stage.arena, lineup));
        let later = later.0.iter().map(|known| known.as_ref().unwrap_or(&own));
        Script(self.sent.0.iter().chain([&own]).chain(later).cloned().collect())
    }

    /// The players around the median: on the wave that `results` came from, or else on the waves so far.
    pub fn panel(&self, results: Option<&[PlayerResult]>) -> Vec<usize> {
        let ranked = self.ranked(|player| results.map_or(0.0, |results| results[player].value));
        let mut panel =
            Vec::from_iter(self.panel.iter().map(|share| ranked[((ranked.len() - 1) as f64 * share).round() as usize]));
        panel.dedup();
        panel
    }

    /// `fair_hp` is the multiplier that the wave should be held at, if any.
    pub fn result(
        &self,
        training: &Training,
        judge: &dyn Judge,
        player: usize,
        script: &Script,
        fair_hp: Option<f64>,
    ) -> Result<PlayerResult, Halt> {
        training.progress.go_on()?;
        let level = &training.stage.level;
        let mut play = judge.play(training.stage, &training.players[player], &self.runs[player], script)?;
        if level.metric == Metric::Load && training.has_many_plays() {
            let near = level.target(self.sent.0.len());
            return Ok(PlayerResult::of_load(load_near(near, |multiplier| play.holds(multiplier))?, fair_hp));
        }
        let (outcome, value) = grade(&mut *play, level.metric)?;
        let held = fair_hp.filter(|_| !outcome.is_held()).map_or(Ok(true), |hp| play.holds(hp))?;
        Ok(PlayerResult { value, held, outcome: Some(outcome), is_safe: false })
    }

    /// Every player's own result. Those in `known` are not fought again.
    pub fn results(
        &self,
        training: &Training,
        script: &Script,
        fair_hp: Option<f64>,
        known: &[(usize, PlayerResult)],
    ) -> Result<Vec<PlayerResult>, Halt> {
        let result = |player| match known.iter().find(|(other, _)| *other == player) {
            Some(&(_, result)) => Ok(result),
            None => self.result(training, training.judge, player, script, fair_hp),
        };
        (0..self.runs.len()).into_par_iter().map(result).collect()
    }

    /// As the next wave starts. `results` are of this wave, if it was tried, and `bounty` is all that it can pay.
    pub fn after(
        &self,
        training: &Training,
        script: &Script,
        results: Option<&[PlayerResult]>,
        bounty: f64,
    ) -> Result<Self, Halt> {
        training.progress.go_on()?;
        let (stage, wave) = (training.stage, self.sent.0.len());
        let sent = Script(script.0[..=wave].to_vec());
        // How long it lasts matters only where time pays.
        let clean_sweep =
            Outcome { gold: Gold::from_coins(bounty), duration: script[wave].last_spawn(), ..Outcome::default() };
        let known =
            |own: PlayerResult| own.outcome.or((own.is_safe && stage.level.income == 0.0).then_some(clean_sweep));
        let runs = (self.runs.par_iter().zip(training.players).enumerate()).map(|(index, (run, player))| {
            let outcome = results.and_then(|results| known(results[index]));
            // A skilled player would have done better than in the trial, had it rehearsed.
            let outcome = outcome.filter(|outcome| outcome.leaks == 0.0 || !player.rehearses());
            let run = training.judge.run_after(stage, player, &run.clone().with_haste(false), script, outcome)?;
            Ok(ready(training, player, run, &sent))
        });
        let runs = runs.collect::<Result<_, Halt>>()?;
        let mut weakness = self.weakness.clone();
        if let Some(results) = results {
            for (rank, player) in self.ranked(|player| results[player].value).into_iter().enumerate() {
                weakness[player] = (weakness[player] + rank as f64 / results.len() as f64) / 2.0;
            }
        }
        Ok(Self { runs, sent, weakness, panel: self.panel, rivals: self.rivals.after(stage, script) })
    }

    /// Strongest first: by the least value, and then by the waves so far.
    pub fn ranked(&self, value: impl Fn(usize) -> f64) -> Vec<usize> {
        let mut ranked: Vec<usize> = (0..self.runs.len()).collect();
        ranked.sort_by(|&a, &b| value(a).total_cmp(&value(b)).then(self.weakness[a].total_cmp(&self.weakness[b])));
        ranked
    }
}

impl PlayerResult {
    pub fn of_load(value: f64, fair_hp: Option<f64>) -> Self {
        Self { value, held: fair_hp.is_none_or(|hp| value * hp < 1.0), outcome: None, is_safe: false }
    }
}

/// What does not depend on the wave is done once, whichever wave is then tried.
fn ready(training: &Training, player: &Builder, mut run: Run, sent: &Script) -> Run {
    if !run.world.is_over() {
        run.get_ready(training.stage, player, sent);
    }
    run.deeds = Vec::new();
    // Where nearly half of the crowd rehearse, or more, the median depends on it.
    let is_mostly_skilled =
        2 * training.players.iter().filter(|other| other.rehearses()).count() > training.players.len() * 9 / 10;
    run.with_haste(!training.is_judge_slow && !is_mostly_skilled)
}
