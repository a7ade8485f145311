//! Tries waves on the training players, and carries those players from one wave to the next.

use std::sync::Arc;

use rayon::prelude::*;

use super::aim::Aim;
use super::feature;
use super::forecast::Forecast;
use super::poll::{Poll, Spread, Voter, median_load, sparseness};
use super::reading::Reading;
use super::training::{Training, spread_over};
use crate::model::{Metric, limits};
use crate::player::{Builder, Halt, Judge, Outcome, Play, Run, Sample, Simulator, Statistic, grade};
use crate::search::rules::Constraints;
use crate::sim::{EnemyKind, Lineup, Rung, Schedule, Script, load_near};

/// The few of a crowd, and of one player's plays, who meet a wave before all do.
const PANEL: [usize; 2] = [7, 3];
/// As logarithms: how closely a panelist's load is found, and a whole crowd's where all are alike.
const WIDTHS: [f64; 2] = [0.25, 0.02];
/// A crowd is polled in batches of about so many.
const BATCH: usize = 40;
/// A crowd's leaks are whole numbers, so the mean of this much of it on each side of the median shows the way.
const MIDDLE: f64 = 0.12;

/// The training players as one wave starts.
pub struct Evaluator<'a> {
    pub training: Training<'a>,
    pub constraints: &'a Constraints<'a>,
    /// Those that look ahead have yet to act.
    runs: Vec<Run>,
    pub panel: Vec<usize>,
    /// The waves before this one.
    sent: Script,
    /// Those after it, where waves overlap. One that is not known yet is taken to be like the one being tried.
    later: Vec<Option<Arc<Schedule>>>,
}

/// The gold of a middling player.
#[derive(Clone, Copy)]
pub struct Means {
    pub earned: f64,
    pub spent: f64,
}

impl Means {
    /// Whether more gold would buy more. Players who keep much of theirs have nothing left to buy.
    pub fn is_spending(self) -> bool {
        self.spent >= 0.6 * self.earned
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(training: Training<'a>, constraints: &'a Constraints<'a>) -> Self {
        let (stage, players, sent) = (training.stage, training.players, Script::default());
        let runs = players.par_iter().map(|player| ready(&training, player, Run::new(stage, player.dice), &sent));
        let panel = spread_over(players.len(), PANEL[usize::from(!training.is_crowd())]);
        Self { training, constraints, runs: runs.collect(), panel, sent, later: Vec::new() }
    }

    /// `later` has an entry for each wave after this one.
    pub fn expect<'b>(&mut self, later: impl Iterator<Item = Option<&'b Lineup>>) {
        let stage = self.training.stage;
        let schedules = later.map(|lineup| lineup.map(|lineup| Arc::new(Schedule::new(&stage.compiled, lineup))));
        self.later = if stage.level.waves_overlap() { schedules.collect() } else { Vec::new() };
    }

    /// The one that is starting, counted from 0.
    pub fn wave(&self) -> usize {
        self.sent.0.len()
    }

    /// By the median player.
    pub fn earned(&self) -> f64 {
        Sample::from_iter(self.runs.iter().map(|run| run.world.earned().coins())).median()
    }

    pub fn means(&self) -> Means {
        let purses = self.panel.iter().map(|&player| {
            let mut run = self.runs[player].clone();
            run.take_turn(self.training.stage, &self.training.players[player], &self.sent);
            [run.world.earned(), run.world.earned() - run.world.gold()].map(|gold| gold.coins().max(1.0))
        });
        let purses = Vec::from_iter(purses);
        let [earned, spent] = [0, 1].map(|part| Sample::from_iter(purses.iter().map(|purse| purse[part])).median());
        Means { earned, spent }
    }

    /// The share of the players that have a life left.
    pub fn survivors(&self) -> f64 {
        let is_alive = |run: &&Run| self.training.stage.lives_left(&run.world) > 0;
        self.runs.iter().filter(is_alive).count() as f64 / self.runs.len() as f64
    }

    /// Has so many of the panel fight the wave, and the forecast learn from their loads. Gives the logarithm of the
    /// load for all the players that those suggest.
    pub fn teach(&self, forecast: &mut Forecast, lineup: &Lineup, pupils: usize) -> Result<f64, Halt> {
        let (script, guesses) = (&self.script(lineup), forecast.for_the_panel(lineup));
        let load = |place: usize| {
            let voter = Voter::new(self.play(self.panel[place], script)?);
            Ok((place, median_load(&mut [voter], guesses[place] + WIDTHS[0] / 2.0, WIDTHS[0], &mut Spread::default())?))
        };
        let loads =
            spread_over(self.panel.len(), pupils).into_par_iter().map(load).collect::<Result<Vec<_>, Halt>>()?;
        Ok(forecast.learn_from_the_panel(lineup, &loads))
    }

    pub fn batches(&self) -> usize {
        (self.runs.len() / BATCH).max(1)
    }

    /// The median load of one batch. `guess` is a logarithm.
    pub fn poll(
        &self,
        lineup: &Lineup,
        batch: usize,
        guess: f64,
        looks_for_a_gap: bool,
        spread: &mut Spread,
    ) -> Result<Poll, Halt> {
        let (script, asked) = (&self.script(lineup), Vec::from_iter((batch..self.runs.len()).step_by(self.batches())));
        let voters = asked.par_iter().map(|&player| self.play(player, script).map(Voter::new));
        let mut voters = voters.collect::<Result<Vec<_>, _>>()?;
        let hasty = median_load(&mut voters, guess, WIDTHS[1], &mut spread.clone())?;
        // Those who would have rehearsed are asked again, where doing better could move the middle.
        let again = voters
            .par_iter_mut()
            .zip(&asked)
            .filter(|(voter, player)| voter.below > hasty.max(guess) && self.would_rehearse(**player));
        again.try_for_each(|(voter, &player)| {
            self.play_with_care(player, script).map(|play| *voter = Voter::new(play))
        })?;
        // A report gives the first rung that leaks, which is on average half a rung beyond what a player can take.
        let load = median_load(&mut voters, guess, WIDTHS[1], spread)? + libm::log(Rung(Rung::ONE.0 + 1).load()) / 2.0;
        let sparseness = if looks_for_a_gap { sparseness(&mut voters, guess, *spread)? } else { 1.0 };
        let bounds = asked.into_iter().zip(&voters).map(|(player, voter)| (player, voter.below)).collect();
        Ok(Poll { load, doubt: spread.standard_error(voters.len()), sparseness, bounds })
    }

    /// Has everyone play the wave. `enemies` and the logarithm `guess` are the forecast's.
    pub fn play_out(&self, lineup: &Lineup, aim: &Aim, (guess, enemies): (f64, f64)) -> Result<Reading, Halt> {
        let script = &self.script(lineup);
        let mut reading = self.results(script, aim.fair_hp, (aim.target, guess))?;
        reading.load = if aim.metric == Metric::Load {
            libm::log(reading.value.max(1.0 / limits::LOAD))
        } else if reading.value == 0.0 && reading.fine_value > 0.0 {
            // Nearly half leak. The load is taken to be as far below 1 as their share is below a half.
            let leaking = reading.outcomes.iter().flatten().filter(|outcome| !outcome.is_held()).count();
            (leaking as f64 / self.runs.len() as f64 - 0.5).min(0.0)
        } else if reading.fine_value > 0.0 {
            Aim::load_of_leaking(reading.fine_value, enemies)
        } else {
            let voters = self.panel.iter().map(|&player| self.play(player, script).map(Voter::holding));
            median_load(&mut voters.collect::<Result<Vec<_>, _>>()?, -WIDTHS[0], WIDTHS[0], &mut Spread::default())?
                .min(0.0)
        };
        Ok(reading)
    }

    /// The same for its `value` alone: no fight is spent on fairness, or on how far a wave is from leaking.
    pub fn play_plainly(&self, lineup: &Lineup, target: f64) -> Result<Reading, Halt> {
        self.results(&self.script(lineup), None, (target, libm::log(target.max(1.0 / limits::LOAD))))
    }

    fn results(&self, script: &Script, fair_hp: Option<f64>, (target, guess): (f64, f64)) -> Result<Reading, Halt> {
        let result = |mut play: Box<dyn Play + '_>| {
            let (outcome, value) = match self.training.stage.level.metric {
                Metric::Load if self.runs.len() > 1 => {
                    (play.outcome()?, load_near(libm::exp(guess), |multiplier| play.holds(multiplier))?)
                }
                metric => grade(&mut *play, metric)?,
            };
            let held = fair_hp.filter(|_| !outcome.is_held()).map_or(Ok(true), |hp| play.holds(hp))?;
            Ok((outcome, value, held))
        };
        let mut results = match self.runs.len() {
            1 => vec![result(self.play(0, script)?)?],
            count => (0..count)
                .into_par_iter()
                .map(|player| result(self.play(player, script)?))
                .collect::<Result<Vec<_>, Halt>>()?,
        };
        // Those who would have rehearsed play again, where doing better could move the middle.
        let hasty = Sample::from_iter(results.iter().map(|result| result.1));
        if self.training.is_crowd() && hasty.quantile(0.5 + MIDDLE) >= target {
            let least = hasty.quantile(0.5 - 2.0 * MIDDLE).max(f64::MIN_POSITIVE);
            let players = results.par_iter_mut().enumerate();
            let again = players.filter(|(player, result)| self.would_rehearse(*player) && result.1 >= least);
            again.try_for_each(|(player, old)| result(self.play_with_care(player, script)?).map(|new| *old = new))?;
        }
        let (values, statistic) = (Sample::from_iter(results.iter().map(|result| result.1)), self.training.statistic());
        let value = values.figure(statistic);
        let fine_value = match statistic {
            Statistic::Median => fine_median(&values),
            Statistic::Mean => value,
        };
        let held = results.iter().filter(|result| result.2).count() as f64 / results.len() as f64;
        let [low, high] = values.interval(statistic);
        let outcomes = results.iter().map(|result| Some(result.0)).collect();
        Ok(Reading { value, fine_value, doubt: (high - low) / 4.0, load: guess, held, outcomes })
    }

    /// The share of the wave's load that is left without its feature.
    pub fn left_without(&self, lineup: &Lineup, enemy: EnemyKind) -> Result<f64, Halt> {
        let Training { stage, players, judge, is_in_game, .. } = self.training;
        let (judge, script): (&dyn Judge, _) = (if is_in_game { &Simulator } else { judge }, self.script(lineup));
        let loads = spread_over(players.len(), feature::SAMPLE)
            .into_par_iter()
            .map(|player| feature::loads(stage, judge, (&players[player], &self.runs[player]), &script, enemy));
        Ok(feature::cautious_share_left(&loads.collect::<Result<Vec<_>, _>>()?))
    }

    /// Sends the wave, and goes on to the start of the next. A `reading` of it spares fights.
    pub fn send(&mut self, lineup: &Lineup, reading: Option<&Reading>) -> Result<(), Halt> {
        let (training, script) = (&self.training, self.script(lineup));
        let sent = Script(script.0[..=self.sent.0.len()].to_vec());
        let runs = std::mem::take(&mut self.runs).into_par_iter().zip(training.players).enumerate();
        let runs = runs.map(|(place, (run, player))| {
            training.progress.go_on()?;
            let known = reading.and_then(|reading| reading.outcomes[place]);
            Ok(ready(training, player, run_after(training, player, run, &script, known)?, &sent))
        });
        (self.runs, self.sent) = (runs.collect::<Result<_, Halt>>()?, sent);
        Ok(())
    }

    /// The level with `lineup` as this wave.
    fn script(&self, lineup: &Lineup) -> Script {
        let tried = Arc::new(Schedule::new(&self.training.stage.compiled, lineup));
        let later = self.later.iter().map(|known| known.as_ref().unwrap_or(&tried));
        Script(self.sent.0.iter().chain([&tried]).chain(later).cloned().collect())
    }

    /// Whether it has left that out for the sake of a trial.
    fn would_rehearse(&self, player: usize) -> bool {
        !self.training.is_in_game && self.training.players[player].rehearses()
    }

    /// In haste: with no rehearsal.
    fn play<'b>(&'b self, player: usize, script: &'b Script) -> Result<Box<dyn Play + 'b>, Halt> {
        self.play_from(&self.runs[player], player, script)
    }

    fn play_with_care<'b>(&'b self, player: usize, script: &'b Script) -> Result<Box<dyn Play + 'b>, Halt> {
        self.play_from(&self.runs[player].clone().with_haste(false), player, script)
    }

    fn play_from<'b>(&'b self, run: &Run, player: usize, script: &'b Script) -> Result<Box<dyn Play + 'b>, Halt> {
        let Training { stage, players, judge, progress, .. } = self.training;
        progress.go_on()?;
        judge.play(stage, &players[player], run, script)
    }
}

/// The median, leaning the way that it is about to move. However much the weaker half leaks, it stays nearest the median.
fn fine_median(values: &Sample) -> f64 {
    values.mean_distance(0.0, 0.5 - MIDDLE, 0.5 + MIDDLE).clamp(values.median() - 0.5, values.median() + 0.5)
}

/// `known` is what a trial has shown of this wave.
fn run_after(
    training: &Training,
    player: &Builder,
    run: Run,
    script: &Script,
    mut known: Option<Outcome>,
) -> Result<Run, Halt> {
    let Training { stage, judge, is_in_game, .. } = *training;
    let may_hurry = player.rehearses() && stage.has_separate_fights && !is_in_game;
    if may_hurry && known.is_none() {
        known = Some(judge.play(stage, player, &run, script)?.outcome()?);
    }
    // A rehearsal would help one who leaked. For the others it changes nothing, unless they could save for interest.
    let known = known.filter(|outcome| outcome.leaks == 0.0 || !player.rehearses());
    let is_hasty = may_hurry && known.is_some() && stage.compiled.terms.interest == 0.0;
    judge.run_after(stage, player, &run.with_haste(is_hasty), script, known)
}

/// What does not depend on the wave is done once, whichever wave is then tried.
fn ready(training: &Training, player: &Builder, mut run: Run, sent: &Script) -> Run {
    if !run.world.is_over() {
        run.get_ready(training.stage, player, sent);
    }
    run.history = Vec::new();
    // Rehearsals take many fights, so a trial goes without at first.
    run.with_haste(!training.is_in_game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_past_the_weaker_players_does_not_pass_for_leaks_of_the_median_one() {
        let crowd = |holding: usize, leaks: f64| Sample::from_iter((0..61).map(|at| f64::from(at >= holding) * leaks));
        assert_eq!(fine_median(&crowd(33, 20.0)), 0.5);
        assert_eq!(fine_median(&crowd(50, 20.0)), 0.0);
        assert!((0.1..0.5).contains(&fine_median(&crowd(33, 1.0))));
    }
}
