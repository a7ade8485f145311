//! Scales the drawn curve by one factor, until the wanted share of the crowd clears the level.

use rayon::prelude::*;

use super::evolve::{Breeder, Draft, Order};
use super::fit::Likeness;
use super::knob;
use super::training::Training;
use crate::model::{CrowdModel, Metric, Player};
use crate::player::{Builder, Halt, Judge, Run, Stage};
use crate::sim::{Lineup, Script};

/// The training players are too few to tell a clear rate by. This many others check it once theirs is this near.
const CHECKERS: u32 = 801;
const PRACTISING_CHECKERS: u32 = 401;
const WORTH_CHECKING: f64 = 0.07;
const NEAR_ENOUGH: f64 = 0.02;
/// This near will do once the factor would move by too little to change the waves.
const FAIRLY_NEAR: f64 = 0.03;
const IDLE_CHANGE: f64 = 0.015;
/// As a logarithm: the change of the factor below which a wave's groups are kept.
const SLIGHT_CHANGE: f64 = 0.12;
const MOST_ROUNDS: usize = 14;
/// Easier waves pay less gold, which can make a level harder. It gives up if all of its first so many steps lose ground.
const WRONG_STEPS: usize = 3;
/// By how much the logarithm of the factor moves the logit of the clear rate, until two rounds have shown it.
const SLOPE_FOR_LOAD: f64 = 5.0;
const SLOPE_FOR_LEAKS: f64 = 1.5;
/// The most that one round changes the factor by, as a share of that slope, and the least and most that it can be.
const LONGEST_STEP: f64 = 2.5;
const FACTORS: [f64; 2] = [0.005, 200.0];
/// Rates of 0 and 1 have no logit.
const RATES: [f64; 2] = [0.01, 0.99];

/// A level's waves for one factor.
#[derive(Clone)]
pub struct Scaled {
    pub factor: f64,
    /// The one for which the waves' groups were chosen.
    pub chosen_for: f64,
    pub lineups: Vec<Lineup>,
    /// The share of the training players who clear it.
    pub survivors: f64,
}

impl Scaled {
    /// Whether the counts alone should follow: other enemies at the same load can cost many more lives.
    pub fn is_near(&self, factor: f64) -> bool {
        libm::log(factor / self.chosen_for).abs() < SLIGHT_CHANGE
    }
}

/// A factor to start from, for a level that has no waves to go by.
pub fn first_factor(stage: &Stage) -> f64 {
    let level = &stage.level;
    let drawn = level.waves.iter().map(|wave| wave.target);
    let factor = match level.metric {
        _ if level.wanted_clear_rate().is_none() => 1.0,
        Metric::Load => 1.0 / drawn.fold(1.0, f64::max),
        _ => f64::from(level.lives) / drawn.sum::<f64>().max(1e-9),
    };
    rounded(factor)
}

/// `refit` makes waves for a stage with another factor, out of the nearest found so far. A search that is stopped
/// gives the best that it has.
pub fn meet(
    training: Training,
    wanted: f64,
    first: Scaled,
    refit: impl Fn(Training, &Scaled) -> Result<(Vec<Lineup>, f64), Halt>,
) -> Result<Scaled, Halt> {
    let stage = training.stage;
    let Player::Crowd(crowd) = &stage.level.player else { return Ok(first) };
    let size = if crowd.model == CrowdModel::Formula { CHECKERS } else { PRACTISING_CHECKERS };
    let checkers = Builder::checkers(stage, crowd, size);
    let slope = if stage.level.metric == Metric::Load { SLOPE_FOR_LOAD } else { SLOPE_FOR_LEAKS };
    // What the checkers' rate was last found to be, less the training players'.
    let mut offset = 0.0;
    let (mut tries, mut latest) = (Vec::<Try>::new(), first);
    for round in 1..=MOST_ROUNDS {
        let is_close = (latest.survivors + offset - wanted).abs() <= WORTH_CHECKING;
        let checked = is_close.then(|| clear_rate(&training, &checkers, &latest.lineups)).transpose();
        let Ok(checked) = checked else { return nearest(tries, wanted, offset).map_or(Ok(latest), Ok) };
        offset = checked.map_or(offset, |rate| rate - latest.survivors);
        tries.push(Try { scaled: latest, checked });
        if knob("LOG", 0.0) > 0.0 { let t = tries.last().unwrap(); eprintln!("slot {} factor {} train {:.3} checked {:?} fights {}", training.slot, t.scaled.factor, t.scaled.survivors, t.checked, training.fights()); }
        let factor = next_factor(&tries, wanted, offset, slope);
        let is_idle = libm::log(factor / tries[round - 1].scaled.factor).abs() < IDLE_CHANGE;
        let is_met = checked.is_some_and(|rate| (rate - wanted).abs() <= if is_idle { FAIRLY_NEAR } else { NEAR_ENOUGH });
        let errors = Vec::from_iter(tries.iter().map(|own| own.rate(offset) - wanted));
        let is_lost = errors.len() > WRONG_STEPS && errors[1..].iter().all(|error| error / errors[0] > 1.0);
        if is_met || is_lost || round == MOST_ROUNDS || tries.iter().any(|own| own.scaled.factor == factor) {
            break;
        }
        let distance = |own: &&Try| libm::log(own.scaled.factor / factor).abs();
        let start = tries.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("one was just added");
        let chosen_for = if start.scaled.is_near(factor) { start.scaled.chosen_for } else { factor };
        match refit(Training { stage: &stage.with_curve_scale(factor), ..training }, &start.scaled) {
            Ok((lineups, survivors)) => latest = Scaled { factor, chosen_for, lineups, survivors },
            Err(Halt::Cancelled) => break,
            Err(failure) => return Err(failure),
        }
    }
    Ok(nearest(tries, wanted, offset).expect("there was a round"))
}

struct Try {
    scaled: Scaled,
    checked: Option<f64>,
}

impl Try {
    fn rate(&self, offset: f64) -> f64 {
        self.checked.unwrap_or(self.scaled.survivors + offset)
    }
}

/// Of those that are as near, the one that was found first, which keeps closest to the drawn curve.
fn nearest(tries: Vec<Try>, wanted: f64, offset: f64) -> Option<Scaled> {
    let error = |own: &Try| (own.rate(offset) - wanted).abs();
    tries.into_iter().min_by(|a, b| error(a).total_cmp(&error(b))).map(|own| own.scaled)
}

/// Between the latest tries that were too easy and too hard or, while all were one of those, on from the last.
fn next_factor(tries: &[Try], wanted: f64, offset: f64, slope: f64) -> f64 {
    let logit = |rate: f64| libm::log(rate.clamp(RATES[0], RATES[1]) / (1.0 - rate.clamp(RATES[0], RATES[1])));
    let points = tries.iter().rev().map(|own| (libm::log(own.scaled.factor), logit(own.rate(offset)) - logit(wanted)));
    let (at, excess) = points.clone().next().expect("there was a round");
    let across = points.filter(|own| own.1 * excess < 0.0 && (own.0 - at) * excess > 0.0);
    let step = match across.min_by(|a, b| (a.0 - at).abs().total_cmp(&(b.0 - at).abs())) {
        Some((other, its_excess)) => (other - at) * excess / (excess - its_excess),
        None => excess.clamp(-LONGEST_STEP, LONGEST_STEP) / slope,
    };
    rounded(libm::exp(at + step))
}

fn rounded(factor: f64) -> f64 {
    (factor.clamp(FACTORS[0], FACTORS[1]) * 1e3).round() / 1e3
}

/// A player who has lost plays no further.
pub fn clear_rate(training: &Training, players: &[Builder], lineups: &[Lineup]) -> Result<f64, Halt> {
    let (stage, script) = (training.stage, Script::new(&training.stage.arena, lineups));
    let clears = players.par_iter().map(|player| {
        let mut run = Run::new(stage, player.dice);
        while !run.world.is_over() && stage.lives_left(&run.world) > 0 {
            training.progress.go_on()?;
            run = training.judge.run_after(stage, player, &run, &script, None)?;
        }
        Ok(usize::from(stage.lives_left(&run.world) > 0))
    });
    Ok(clears.sum::<Result<usize, Halt>>()? as f64 / players.len() as f64)
}

/// The waves of `from` refitted to the training's targets, and the share of its players who clear them.
pub fn refit_all(training: Training, seed: u32, from: &Scaled) -> Result<(Vec<Lineup>, f64), Halt> {
    let is_slight = from.is_near(training.stage.level.curve_scale);
    let (mut breeder, mut draft) = (Breeder::new(training, seed), Draft::default());
    let orders = breeder.orders(&from.lineups, |index| match &from.lineups[index] {
        lineup if lineup.squads.is_empty() => Order::Fit(Likeness::Any),
        lineup if is_slight => Order::Fit(Likeness::SameGroups(lineup)),
        lineup => Order::Rescale(lineup),
    });
    breeder.play(&mut draft, &orders)?;
    breeder.sweep(&mut draft, |lineup| Order::Keep(lineup))?;
    Ok((draft.lineups(), draft.crowd().map_or(0.0, |crowd| crowd.survivors(training.stage))))
}
