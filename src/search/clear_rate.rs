//! Scales the drawn curve by one factor, until the wanted share of the crowd clears the level.

use rayon::prelude::*;

use super::constraints::Constraints;
use super::evolve::{Breeder, Draft, Order};
use super::fit::Likeness;
use super::funding::has_enemies_to_fund;
use super::shape::review;
use super::training::Training;
use crate::model::{Metric, Player};
use crate::player::{Builder, Halt, Judge, Run, Stage};
use crate::sim::{Lineup, Script, Squad};

/// The training players are too few to tell a clear rate by. This many others check it once theirs is this near.
const CHECKERS: u32 = 801;
const WORTH_CHECKING: f64 = 0.07;
const NEAR_ENOUGH: f64 = 0.02;
/// The least that the factor is moved by, as a logarithm. Less would not change the waves.
const LEAST_CHANGE: f64 = 0.025;
/// A blend takes at least this share from each side.
const LEAST_SHARE: f64 = 0.2;
const ROUNDINGS: usize = 12;
/// As a logarithm: between factors nearer than this, the rate jumps, and blends fall on either side of the jump.
const LEAST_BLENDED: f64 = 0.005;
/// A thinned group loses one in so many.
const THINNING: u32 = 3;
/// As a logarithm: the change of the factor below which a wave's groups are kept.
const SLIGHT_CHANGE: f64 = 0.12;
const MOST_ROUNDS: usize = 20;
/// Easier waves pay less gold, which can make a level harder. If easing closes less than this share of the gap, and
/// leaves more than the second, the search starts again with waves that pay all they can.
const LEAST_GAIN: f64 = 0.35;
const WORTH_FUNDING: f64 = 0.04;
/// An easier try that is further from the rate than an earlier one is a wrong step. So many in a row end the search.
const WRONG_STEPS: usize = 4;
/// The next try starts from the last good one. This scales its step, by the number of wrong ones since.
const AFTER_WRONG_STEPS: [f64; WRONG_STEPS] = [1.0, 0.6, 1.8, 0.3];
/// By how much the logarithm of the factor moves the logit of the clear rate, until tries lie on each side of it.
const SLOPE_FOR_LOAD: f64 = 5.0;
const SLOPE_FOR_LEAKS: f64 = 1.5;
/// The most that one round tries to move that logit by, and the least and most that the factor can be.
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
    fn is_near(&self, factor: f64) -> bool {
        libm::log(factor / self.chosen_for).abs() < SLIGHT_CHANGE
    }
}

/// The waves that a refit starts from.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    lineups: &'a [Lineup],
    keeps_groups: bool,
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

/// `refit` makes waves for a stage with another factor, and gives the share who clear them. A search that is stopped
/// gives the best that it has.
pub fn meet(
    mut training: Training,
    wanted: f64,
    first: Scaled,
    refit: impl Fn(Training, Start) -> Result<(Vec<Lineup>, f64), Halt>,
) -> Result<Scaled, Halt> {
    let stage = training.stage;
    let Player::Crowd(crowd) = &stage.level.player else { return Ok(first) };
    let checkers = Builder::checkers(stage, crowd, CHECKERS);
    let mut goal = Goal { wanted, offset: 0.0 };
    let (mut tries, mut set_aside, mut latest) = (Vec::<Try>::new(), Vec::new(), first);
    for round in 1..=MOST_ROUNDS {
        let is_close = (latest.survivors + goal.offset - wanted).abs() <= WORTH_CHECKING;
        let checked = is_close.then(|| clear_rate(&training, &checkers, &latest.lineups)).transpose();
        let Ok(checked) = checked else {
            return Ok(nearest(tries.into_iter().chain(set_aside), goal).unwrap_or(latest));
        };
        goal.offset = checked.map_or(goal.offset, |rate| rate - latest.survivors);
        tries.push(Try { scaled: latest, checked });
        if !training.needs_gold && is_easing_in_vain(&tries, goal) && has_enemies_to_fund(stage) {
            training.needs_gold = true;
            set_aside.extend(tries.split_off(1));
        }
        let is_met = checked.is_some_and(|rate| (rate - wanted).abs() <= NEAR_ENOUGH);
        if is_met || wrong_steps(&tries, goal) >= WRONG_STEPS || round == MOST_ROUNDS {
            break;
        }
        let mut next = next_try(training, &tries, goal, &refit);
        if matches!(next, Ok(None)) && tries.iter().any(|own| goal.error(own) * goal.error(&tries[0]) < 0.0) {
            // The rate jumps between two tries, so the nearest that is too easy goes on alone, towards other waves.
            let excess = |own: &Try| if goal.error(own) > 0.0 { goal.error(own) } else { f64::MAX };
            tries.sort_by(|a, b| excess(a).total_cmp(&excess(b)));
            set_aside.extend(tries.split_off(1));
            next = next_try(training, &tries, goal, &refit);
        }
        latest = match next {
            Ok(Some(next)) => next,
            Ok(None) | Err(Halt::Cancelled) => break,
            Err(failure) => return Err(failure),
        };
    }
    Ok(nearest(tries.into_iter().chain(set_aside), goal).expect("there was a round"))
}

/// A rate that is still at its floor says nothing yet.
fn is_easing_in_vain(tries: &[Try], goal: Goal) -> bool {
    let gap = |own: &Try| -goal.error(own);
    let [.., before, last] = tries else { return false };
    tries.iter().all(|own| gap(own) > WORTH_FUNDING)
        && goal.rate(before) > WORTH_CHECKING
        && gap(last) > (1.0 - LEAST_GAIN) * gap(before)
}

/// How many of the latest tries were, while all are too hard. Harder waves always lower the rate in the end.
fn wrong_steps(tries: &[Try], goal: Goal) -> usize {
    let errors = Vec::from_iter(tries.iter().map(|own| goal.error(own)));
    let least = errors.iter().map(|error| error.abs()).fold(f64::MAX, f64::min);
    let are_too_hard = errors.iter().all(|&error| error < 0.0);
    errors.iter().rev().take_while(|error| are_too_hard && error.abs() > least).count()
}

/// Two tries that are on each side of the rate, and have nearly one factor, are blended. Otherwise the nearest is
/// refitted to a new factor. `None` if there is nothing new to try.
fn next_try(
    training: Training,
    tries: &[Try],
    goal: Goal,
    refit: impl Fn(Training, Start) -> Result<(Vec<Lineup>, f64), Halt>,
) -> Result<Option<Scaled>, Halt> {
    let excess = |own: &Try| logit(goal.rate(own)) - logit(goal.wanted);
    let distance = |own: &Try, factor: f64| libm::log(own.scaled.factor / factor).abs();
    let wrong = wrong_steps(tries, goal);
    let last = &tries[tries.len() - 1 - wrong];
    let other = tries.iter().rev().find(|own| excess(own) * excess(last) < 0.0);
    let share = |other: &Try| (excess(last) / (excess(last) - excess(other))).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
    let factor = match other {
        Some(other) => last.scaled.factor * libm::pow(other.scaled.factor / last.scaled.factor, share(other)),
        None => {
            let slope = if training.stage.level.metric == Metric::Load { SLOPE_FOR_LOAD } else { SLOPE_FOR_LEAKS };
            let step = (excess(last).abs().min(LONGEST_STEP) / slope).max(LEAST_CHANGE);
            last.scaled.factor * libm::exp(step.copysign(excess(last)) * AFTER_WRONG_STEPS[wrong])
        }
    };
    let factor = rounded(factor);
    if let Some(other) = other.filter(|own| distance(own, last.scaled.factor) < SLIGHT_CHANGE) {
        let [from, to] = [last, other].map(|own| own.scaled.lineups.as_slice());
        let [easy, hard] = if excess(last) > 0.0 { [from, to] } else { [to, from] };
        let roundings = if distance(other, last.scaled.factor) > LEAST_BLENDED { ROUNDINGS } else { 0 };
        let blends = (0..roundings).map(|rounding| blend([from, to], share(other), tries.len() + rounding));
        let breaches = |lineups: &[Lineup]| review(training.stage, lineups).breaches.len();
        let most_breaches = breaches(from).max(breaches(to));
        let keeps_rules = |own: &Vec<Lineup>| breaches(own) <= most_breaches;
        let mut blends = blends.chain([thin(training.stage, easy, hard)]);
        let Some(lineups) = blends.find(|own| own != from && own != to && keeps_rules(own)) else { return Ok(None) };
        let survivors = clear_rate(&training, training.players, &lineups)?;
        return Ok(Some(Scaled { factor, lineups, survivors, ..last.scaled }));
    }
    if factor == last.scaled.factor {
        return Ok(None);
    }
    let nearest = tries.iter().min_by(|a, b| distance(a, factor).total_cmp(&distance(b, factor))).unwrap_or(last);
    // A long step starts from the first waves again, so that changes to their groups do not add up.
    // Where gold decides, counts alone will not do, and each try builds on the best.
    let builds_on = training.needs_gold || wrong > 0;
    let keeps_groups = !builds_on && nearest.scaled.is_near(factor);
    let from = match (keeps_groups, builds_on) {
        (true, _) => nearest,
        (_, true) => last,
        _ => &tries[0],
    };
    let training = Training { stage: &training.stage.with_curve_scale(factor), ..training };
    let (lineups, survivors) = refit(training, Start { lineups: &from.scaled.lineups, keeps_groups })?;
    let chosen_for = if keeps_groups { from.scaled.chosen_for } else { factor };
    Ok(Some(Scaled { factor, chosen_for, lineups, survivors }))
}

/// Where one wave decides the rate, nothing lies between the two. So the harder is sent with fewer enemies to leak.
fn thin(stage: &Stage, easy: &[Lineup], hard: &[Lineup]) -> Vec<Lineup> {
    let mut lineups = hard.to_vec();
    let waves = lineups.iter_mut().zip(easy).zip(Constraints::new(stage).waves).filter(|((own, easy), _)| own != easy);
    for ((lineup, _), wave) in waves {
        let spare = lineup.size().saturating_sub(wave.size.0);
        if let Some(largest) = lineup.squads.iter_mut().max_by_key(|squad| squad.count) {
            largest.count -= (largest.count / THINNING).min(spare);
        }
    }
    lineups
}

/// This share of the way from the first waves to the second: in their counts where they have the same groups, and
/// otherwise in so many of the waves. Each `rounding` favours other waves.
fn blend([from, to]: [&[Lineup]; 2], share: f64, rounding: usize) -> Vec<Lineup> {
    let waves = from.iter().zip(to).enumerate().map(|(index, (from, to))| {
        let rounding = ((index + rounding) as f64 * std::f64::consts::SQRT_2).fract();
        if from.hp_scale != to.hp_scale || !from.has_groups_of(to) {
            return if share + rounding < 1.0 { from.clone() } else { to.clone() };
        }
        let squads = from.squads.iter().zip(&to.squads).map(|(from, to)| {
            let [start, end] = [from.count, to.count].map(f64::from);
            Squad { count: (start + (end - start) * share + rounding) as u32, ..*from }
        });
        Lineup { squads: squads.collect(), ..*from }
    });
    waves.collect()
}

struct Try {
    scaled: Scaled,
    checked: Option<f64>,
}

#[derive(Clone, Copy)]
struct Goal {
    wanted: f64,
    /// What the checkers' rate was last found to be, less the training players'.
    offset: f64,
}

impl Goal {
    fn rate(self, own: &Try) -> f64 {
        own.checked.unwrap_or(own.scaled.survivors + self.offset)
    }

    /// Above 0 if the try is too easy.
    fn error(self, own: &Try) -> f64 {
        self.rate(own) - self.wanted
    }
}

/// Of those that are as near, the one that was found first, which keeps closest to the drawn curve.
fn nearest(tries: impl Iterator<Item = Try>, goal: Goal) -> Option<Scaled> {
    let error = |own: &Try| goal.error(own).abs();
    tries.min_by(|a, b| error(a).total_cmp(&error(b))).map(|own| own.scaled)
}

fn logit(rate: f64) -> f64 {
    let rate = rate.clamp(RATES[0], RATES[1]);
    libm::log(rate / (1.0 - rate))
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
pub fn refit_all(training: Training, seed: u32, from: Start) -> Result<(Vec<Lineup>, f64), Halt> {
    let (mut breeder, mut draft) = (Breeder::new(training, seed), Draft::default());
    let orders = breeder.orders(from.lineups, |index| match &from.lineups[index] {
        lineup if lineup.squads.is_empty() => Order::Fit(Likeness::Any),
        lineup if from.keeps_groups => Order::Fit(Likeness::SameGroups(lineup)),
        lineup => Order::Rescale(lineup),
    });
    breeder.play(&mut draft, &orders)?;
    breeder.sweep(&mut draft, |lineup| Order::Keep(lineup))?;
    Ok((draft.lineups(), draft.crowd().map_or(0.0, |crowd| crowd.survivors(training.stage))))
}
