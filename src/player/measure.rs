//! Plays a level through with every player, and reports what each wave did.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{Builder, Run, Sample, Stage};
use crate::model::Metric;
use crate::sim::{Counted, Defence, FightError, Fighter, Lineup, Outcome, Schedule, load};

/// Why work stopped short.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Fight(#[from] FightError),
}

/// Where a player's result stands in the crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    Weak,
    Median,
    Strong,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WaveReport {
    pub target: f64,
    /// The median over the players.
    pub measured: f64,
    /// The 10th and 90th percentiles.
    pub band: [f64; 2],
    /// The median's sampling error, on the target's side; 0 for one player.
    pub sampling_error: f64,
    pub misses: bool,
    /// The share of players that hold the wave at the fair HP, if fairness is on.
    pub held: Option<f64>,
    /// Medians: the gold earned before the wave, the gold that it brings in, and the towers that face it.
    pub gold: f64,
    pub income: f64,
    pub towers: f64,
    /// By [`Standing`]: the player whose result is the band's top, the median, and the band's bottom.
    pub witnesses: [usize; 3],
}

impl WaveReport {
    pub fn is_unfair(&self) -> bool {
        self.held.is_some_and(|share| share < 0.5)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CrowdReport {
    /// By [`Standing`], for the thirds of the simulated players by skill: the share that clear the level.
    pub clear_rates: [f64; 3],
    /// For the same thirds: the mean of the lives lost.
    pub lives_lost: [f64; 3],
    /// The most that any of the best tenth loses.
    pub best_tenth_lives_lost: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LevelReport {
    pub waves: Vec<WaveReport>,
    /// The median over the players.
    pub lives_lost: f64,
    pub crowd: Option<CrowdReport>,
    pub fights: u64,
}

impl LevelReport {
    pub fn variance(&self) -> f64 {
        variance(self.waves.iter().map(|wave| (wave.target, wave.measured)))
    }

    pub fn mean_error(&self) -> f64 {
        self.waves.iter().map(|wave| (wave.target - wave.measured).abs()).sum::<f64>() / self.waves.len() as f64
    }

    pub fn misses(&self) -> usize {
        self.waves.iter().filter(|wave| wave.misses).count()
    }
}

/// The mean squared difference within the pairs.
pub fn variance(pairs: impl ExactSizeIterator<Item = (f64, f64)>) -> f64 {
    let count = pairs.len().max(1) as f64;
    pairs.map(|(target, measured)| (target - measured) * (target - measured)).sum::<f64>() / count
}

/// The unmultiplied fight, and the wave's value in the metric.
pub fn grade(
    fighter: &dyn Fighter,
    metric: Metric,
    wave: &Schedule,
    defence: &Defence,
) -> Result<(Outcome, f64), FightError> {
    let outcome = fighter.fight(wave, defence, 1.0, 0)?;
    let holds = |multiplier| {
        if multiplier == 1.0 { Ok(outcome.leaks == 0) } else { fighter.holds(wave, defence, multiplier, 0) }
    };
    let value = match metric {
        Metric::Leaks => outcome.leaks.into(),
        Metric::Lives => outcome.lives.into(),
        Metric::Load => load(holds)?,
    };
    Ok((outcome, value))
}

struct Turn {
    value: f64,
    held: bool,
    gold: f64,
}

pub fn measure(
    stage: &Stage,
    fighter: &dyn Fighter,
    players: &[Builder],
    lineups: &[Lineup],
    cancel: &AtomicBool,
) -> Result<LevelReport, Halt> {
    let fighter = Counted::new(fighter);
    let level = &stage.level;
    let mut runs = vec![Run::new(stage); players.len()];
    let mut waves = Vec::new();
    for (wave, lineup) in level.waves.iter().zip(lineups) {
        let schedule = Schedule::new(&stage.arena, lineup);
        let turns = runs.par_iter_mut().zip(players).map(|(run, player)| {
            if cancel.load(Ordering::Relaxed) {
                return Err(Halt::Cancelled);
            }
            player.build(stage, run, lineup);
            let (defence, gold) = (run.defence(stage), run.earned.coins());
            let (outcome, value) = grade(&fighter, level.metric, &schedule, defence)?;
            let held = level.fair_hp().map_or(Ok(true), |hp| fighter.holds(&schedule, defence, hp, 0))?;
            run.finish_wave(stage, &outcome);
            Ok(Turn { value, held, gold })
        });
        let turns = turns.collect::<Result<Vec<_>, _>>()?;
        waves.push(report_wave(stage, wave.target, &turns, &runs));
    }
    let lives_lost: Sample = runs.iter().map(|run| run.lives_lost as f64).collect();
    let crowd = report_crowd(stage, players, &runs, &lives_lost);
    Ok(LevelReport { waves, lives_lost: lives_lost.median(), crowd, fights: fighter.fights() })
}

fn report_wave(stage: &Stage, target: f64, turns: &[Turn], runs: &[Run]) -> WaveReport {
    let values: Sample = turns.iter().map(|turn| turn.value).collect();
    let (measured, sampling_error) = (values.median(), values.median_error_towards(target));
    let held = turns.iter().filter(|turn| turn.held).count() as f64 / turns.len() as f64;
    let mut ranked: Vec<usize> = (0..turns.len()).collect();
    ranked
        .sort_by(|&a, &b| turns[a].value.total_cmp(&turns[b].value).then(runs[a].lives_lost.cmp(&runs[b].lives_lost)));
    WaveReport {
        target,
        measured,
        band: [values.quantile(0.1), values.quantile(0.9)],
        sampling_error,
        // The last term forgives what floating point adds to a difference such as 0.65 - 0.6.
        misses: (measured - target).abs() > stage.level.tolerance() + sampling_error + 1e-9,
        held: stage.level.fair_hp().map(|_| held),
        gold: turns.iter().map(|turn| turn.gold).collect::<Sample>().median(),
        income: runs.iter().map(|run| run.last_income.coins()).collect::<Sample>().median(),
        towers: runs.iter().map(|run| run.towers().len() as f64).collect::<Sample>().median(),
        witnesses: [0.9, 0.5, 0.1].map(|share| ranked[values.rank(share)]),
    }
}

fn report_crowd(stage: &Stage, players: &[Builder], runs: &[Run], lives_lost: &Sample) -> Option<CrowdReport> {
    let mut by_skill: Vec<_> =
        players.iter().zip(runs).filter_map(|(player, run)| Some((player.character()?.0, run))).collect();
    by_skill.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = by_skill.len();
    let mean_by_third = |value: &dyn Fn(&Run) -> f64| {
        [0, 1, 2].map(|third| {
            let members = &by_skill[third * count / 3..(third + 1) * count / 3];
            members.iter().map(|(_, run)| value(run)).sum::<f64>() / members.len() as f64
        })
    };
    (count >= 3).then(|| CrowdReport {
        clear_rates: mean_by_third(&|run| f64::from(!run.is_lost(stage))),
        lives_lost: mean_by_third(&|run| run.lives_lost as f64),
        best_tenth_lives_lost: lives_lost.quantile(0.1),
    })
}

/// What this player has built when the last of `lineups` starts.
pub fn defence_before(
    stage: &Stage,
    fighter: &dyn Fighter,
    player: &Builder,
    lineups: &[Lineup],
) -> Result<Arc<Defence>, FightError> {
    let mut run = Run::new(stage);
    for (index, lineup) in lineups.iter().enumerate() {
        player.build(stage, &mut run, lineup);
        if index + 1 < lineups.len() {
            let outcome = fighter.fight(&Schedule::new(&stage.arena, lineup), run.defence(stage), 1.0, 0)?;
            run.finish_wave(stage, &outcome);
        }
    }
    Ok(run.defence(stage).clone())
}
