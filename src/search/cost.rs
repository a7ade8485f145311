//! How one wave is judged. From heaviest to lightest: the designer's rules, fairness, the curve, variety, and polish.

use super::estimate::{NEAR_MEDIAN, Yardstick};
use super::rehearsal::{Rehearsal, Turn};
use super::shape::Breach;
use crate::model::Metric;
use crate::player::{Sample, Statistic};
use crate::sim::Schedule;

const RULE: f64 = 1_000.0;
const UNFAIR: f64 = 40.0;
const MISS: f64 = 6.0;
/// A mean that is within the tolerance, but so narrowly that other dice may put it outside.
const NEAR_MISS: f64 = 2.0;
const VARIETY: f64 = 4.0;
/// For each step by which one tower family leads. All of them together cost less than a miss.
const CHEAP_PLAY: f64 = 1.8;

/// The share of training players that must hold a wave at the fair HP, and the share aimed for. Both are above a
/// half, so that the median of another draw holds it too.
const HELD_AT_LEAST: f64 = 0.65;
const HELD_AIM: f64 = 0.7;
/// How hard a wave that should leak nothing is made, so that it is not a walkover.
const QUIET_LOAD: f64 = 0.7;
/// The share of the tolerance that a mean is fitted to, since it is then reported on other dice.
const MEAN_TOLERANCE: f64 = 0.7;
/// The share of the tolerance within which a wave is confirmed, once the waves that overlap it are known.
const CONFIRMED_TOLERANCE: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub rules: f64,
    pub unfair: f64,
    pub miss: f64,
    pub variety: f64,
    /// Small preferences: precision, sturdiness across players, and the habits of hand-made waves.
    pub polish: f64,
    /// The charge for the gold paid out. It steers the search, and is no fault of the level's.
    pub economy: f64,
    /// Whether it sits so squarely on the target that searching on would gain little.
    pub is_centred: bool,
}

impl Cost {
    pub fn charge(&mut self, breach: Breach, excess: f64) {
        if breach.is_variety() {
            self.variety += VARIETY * excess.min(1.4);
        } else {
            self.rules += RULE * (1.0 + excess);
        }
    }

    pub fn charge_for_cheap_play(&mut self, steps: usize) {
        self.polish += CHEAP_PLAY * steps as f64;
        self.is_centred = false;
    }

    pub fn faults(&self) -> f64 {
        self.rules + self.unfair + self.miss + self.variety
    }

    pub fn total(&self) -> f64 {
        self.faults() + self.polish + self.economy
    }

    pub fn is_ideal(&self) -> bool {
        self.faults() == 0.0 && self.is_centred
    }
}

/// What the guess has learnt from the fights of a wave and its ancestors.
#[derive(Clone, Copy)]
pub struct Calibration {
    pub toughness: f64,
    /// Grows when a wave that was guessed fair was not.
    pub caution: f64,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { toughness: 1.0, caution: 1.1 }
    }
}

/// The target of one wave, and what it means to meet it.
pub struct Aim {
    pub target: f64,
    metric: Metric,
    tolerance: f64,
    /// The level's own, which may be wider.
    reported_tolerance: f64,
    most_doubt: f64,
    pub fair_hp: Option<f64>,
    statistic: Statistic,
    /// So near the target that searching on would gain little.
    precision: f64,
}

impl Aim {
    pub fn new(rehearsal: &Rehearsal, wave: usize) -> Self {
        let level = &rehearsal.stage.level;
        let statistic = Statistic::of(rehearsal.players);
        let is_mean = rehearsal.is_judge_slow || (statistic == Statistic::Mean && rehearsal.has_many_plays());
        Self {
            target: level.waves[wave].target,
            metric: level.metric,
            tolerance: level.tolerance() * if is_mean { MEAN_TOLERANCE } else { 1.0 } + 1e-9,
            reported_tolerance: level.tolerance() + 1e-9,
            most_doubt: level.most_doubt(level.waves[wave].target),
            fair_hp: level.fair_hp(),
            statistic,
            precision: level.metric.step()
                * match (level.metric, is_mean) {
                    (Metric::Load, _) => 0.3,
                    (_, true) => 0.15,
                    (_, false) => 0.5,
                },
        }
    }

    pub fn is_crowd(&self) -> bool {
        self.statistic == Statistic::Median
    }

    /// Adds what fights showed. `turns` are the whole party's, or those of the scouts, who are its middle.
    pub fn judge(&self, cost: &mut Cost, turns: &[Turn], are_scouts: bool) -> f64 {
        let values: Sample = turns.iter().map(|turn| turn.value).collect();
        let (figure, reach) = (values.figure(self.statistic), if are_scouts { 0.5 } else { 0.2 });
        let leeway = if are_scouts || !self.is_crowd() { 0.0 } else { 0.5 * self.doubt(&values) };
        self.charge_error(cost, figure, leeway);
        cost.is_centred = (figure - self.target).abs() <= self.precision.max(leeway * 0.5);

        if self.is_crowd() && self.metric != Metric::Load {
            let middle = values.mean_distance(self.target, 0.5 - reach, 0.5 + reach);
            cost.polish += 2.5 * self.steps(middle);
            cost.is_centred &= middle <= (0.1 * self.target).max(0.25);
            if !are_scouts {
                cost.polish += 2.5 * self.steps(values.mean_distance(self.target, 0.12, 0.3));
                cost.polish += self.crowd_polish(values.quantile(0.05), values.quantile(0.9));
            }
        } else if turns.len() > 1 && self.metric != Metric::Load {
            // A mean that is right because the plays agree holds for other dice too.
            let distance = values.mean_distance(self.target, 0.0, 1.0);
            cost.polish += 5.0 * self.steps(distance);
            cost.is_centred &= distance <= (0.05 * self.target).max(0.15);
        } else if self.is_crowd() && !are_scouts {
            cost.polish += 1.5 * libm::log((values.quantile(0.9) + 0.05) / (values.quantile(0.1) + 0.05));
        }

        let held = turns.iter().filter(|turn| turn.held).count() as f64 / turns.len() as f64;
        // Scouts stand from 0.3 to 0.7 of the way through the crowd.
        let held = if are_scouts && held < 1.0 { 0.3 + 0.4 * held } else { held };
        if held < HELD_AT_LEAST {
            cost.unfair = UNFAIR * (1.0 + HELD_AT_LEAST - held);
        }
        cost.polish += 6.0 * (HELD_AIM - held).max(0.0);
        cost.is_centred &= held >= HELD_AIM;
        figure
    }

    /// Whether a wave that already stands can stay, with the same allowance for sampling that a report makes.
    pub fn accepts(&self, turns: &[Turn]) -> bool {
        let values: Sample = turns.iter().map(|turn| turn.value).collect();
        let is_fair = turns.iter().filter(|turn| turn.held).count() * 2 > turns.len();
        is_fair && (values.figure(self.statistic) - self.target).abs() <= self.tolerance + 0.6 * self.doubt(&values)
    }

    /// How far beyond the tolerance a report would call such a sample uncertain.
    fn doubt(&self, values: &Sample) -> f64 {
        values.error_towards(self.statistic, self.target).min(self.most_doubt)
    }

    /// Whether a wave that was fitted before its neighbours were known is still well within the tolerance.
    pub fn confirms(&self, cost: &Cost, figure: f64) -> bool {
        cost.unfair == 0.0 && (figure - self.target).abs() <= CONFIRMED_TOLERANCE * self.tolerance
    }

    /// Adds what the yardstick guesses, and returns the gold that it expects the wave to pay.
    pub fn guess(&self, cost: &mut Cost, yardstick: &Yardstick, wave: &Schedule, calibration: Calibration) -> f64 {
        let at = |factor: f64| yardstick.guess(wave, calibration.toughness * factor);
        if self.metric == Metric::Load {
            let load = yardstick.load(wave, calibration.toughness, self.target);
            cost.miss = MISS * self.steps((load - self.target).abs());
            cost.unfair = UNFAIR * f64::from(self.fair_hp.is_some_and(|hp| load * hp * calibration.caution >= 1.0));
            return at(1.0).gold;
        }

        let guesses = NEAR_MEDIAN.map(at);
        let error = guesses.iter().map(|guess| (guess.lost - self.target).abs()).sum::<f64>() / 3.0;
        cost.miss = MISS * self.steps(error);
        if guesses[2].lost == 0.0 {
            // Leaks say nothing about how far from leaking a wave is.
            let wanted = if self.target < 0.5 { QUIET_LOAD } else { 1.0 };
            let load = yardstick.load(wave, calibration.toughness, wanted).max(0.01);
            cost.polish += if self.target < 0.5 { 0.7 } else { 3.0 } * libm::log(load / wanted).abs();
        }
        if let Some(hp) = self.fair_hp {
            let lost = at(hp * calibration.caution).lost;
            cost.unfair = if lost > 0.0 { UNFAIR + self.steps(lost) } else { 0.0 };
        }
        if self.is_crowd() {
            cost.polish += 2.5 * self.steps((at(0.8).lost - self.target).abs())
                + 0.7 * self.steps((at(1.4).lost - self.target).max(0.0));
        }
        guesses[1].gold
    }

    fn charge_error(&self, cost: &mut Cost, value: f64, leeway: f64) {
        let error = (value - self.target).abs();
        if error > self.tolerance + leeway {
            cost.miss = if error > self.reported_tolerance + leeway { MISS } else { NEAR_MISS };
        }
        // Logarithmic, so that one hopeless wave does not outweigh all the rest.
        *if cost.miss > 0.0 { &mut cost.miss } else { &mut cost.polish } += 3.0 * self.steps(error);
    }

    /// Good players should lose clearly less than the target, and poor ones not vastly more.
    fn crowd_polish(&self, strong: f64, weak: f64) -> f64 {
        let unrewarded = (strong / self.target.max(1.0) - 0.7).max(0.0);
        1.0 * unrewarded.min(0.3) + 0.7 * self.steps((weak - self.target).max(0.0))
    }

    fn steps(&self, difference: f64) -> f64 {
        libm::log1p(difference / self.metric.step())
    }
}
