//! How one wave is judged. From heaviest to lightest: the designer's rules, fairness, the curve, variety, and polish.
//!
//! The unit of every weight is about the oddness of a very odd wave. Distances are counted in [`Aim::steps`].

use super::crowd::{LEAST_LOAD, PlayerResult};
use super::poll::Estimate;
use super::queue_model::{Calibration, Loads, NEAR_MEDIAN, QueueModel};
use super::shape::Breach;
use super::training::Training;
use crate::model::Metric;
use crate::player::{Sample, Statistic};
use crate::sim::Schedule;

/// A rule outweighs any unfairness, unfairness any miss, and a miss the worst lack of variety.
const RULE: f64 = 1_000.0;
const UNFAIR: f64 = 40.0;
const MISS: f64 = 6.0;
const VARIETY: f64 = 4.0;
const WORST_VARIETY: f64 = 1.4;
/// A mean that is within the tolerance, but so narrowly that other dice may put it outside.
const NEAR_MISS: f64 = 2.0;
/// For each step by which one tower family leads. All of them together cost less than a miss.
const CHEAP_PLAY: f64 = 1.8;
/// The figure's distance from the target, against the look of the wave.
const ERROR: f64 = 3.0;
/// The distance of the players on each side of the median: with few near the target, another draw has another median.
const MIDDLE_PLAYERS: f64 = 2.5;
/// The same for the better players, so that a curve drawn for this crowd roughly holds for a stronger one.
const BETTER_PLAYERS: f64 = 2.5;
const BETTER_QUANTILES: [f64; 2] = [0.12, 0.3];
/// The distance of each of one player's plays: a mean that is right because the plays agree holds for other dice too.
const PLAYS: f64 = 5.0;
/// The log of the ratio between a crowd's high and low loads, which is what makes its median unsure.
const LOAD_SPREAD: f64 = 1.5;
/// The same before any fight, for the standard deviation of that log over a few players' defences. It flattens out
/// past the usual, so that it never outweighs variety.
const GUESSED_SPREAD: f64 = 5.0;
const USUAL_DEVIATION: f64 = 0.15;
/// For a guessed load that is e times off. Steps alone flatten out there, and would not outweigh the spread.
const FAR_OFF: f64 = 20.0;
/// The share of its standard error that counts against a guess, so that a line that is well known is kept to.
const DOUBT_IN_A_GUESS: f64 = 0.7;
/// Good players should lose at most this share of the target, or else skill is not rewarded.
const REWARDED_SHARE: f64 = 0.7;
/// What poor players lose beyond the target.
const POOR_PLAYERS: f64 = 0.7;
/// For each share of the players short of [`HELD_AIM`].
const FAIRNESS_MARGIN: f64 = 6.0;
/// How far from leaking a wave is that leaks nothing: if it should not, and if it should.
const WALKOVER: f64 = 0.7;
const FAR_FROM_LEAKING: f64 = 3.0;

/// The share of training players that must hold a wave at the fair HP, and the share aimed for. Both are above a
/// half, so that the median of another draw holds it too.
const HELD_AT_LEAST: f64 = 0.65;
const HELD_AIM: f64 = 0.7;
/// Both are this much lower for a fitted crowd, and for its panel. Where players differ much, a wider margin than the rule
/// itself leaves few waves that leak at all, and a panel that is as strict lets none of them be bred from.
const FITTED_RELIEF: [f64; 2] = [0.135, 0.235];
/// The same for a poll: by how many times the median load must be fair.
const FAIR_LOAD_MARGIN: f64 = 1.1;
/// Until a poll is sure, a wave is no miss within so many standard errors of the tolerance.
const POLL_LEEWAY: f64 = 2.0;
/// The panel stands between these quantiles, and the crowd's middle is taken to be the same.
const PANEL_QUANTILES: [f64; 2] = [0.3, 0.7];
/// How hard a wave that should leak nothing is made, so that it is not a walkover.
const QUIET_LOAD: f64 = 0.7;
/// Factors on toughness that stand for a better and a poorer player.
const BETTER_TOUGHNESS: f64 = 0.8;
const POORER_TOUGHNESS: f64 = 1.4;
/// The share of the tolerance that a mean is fitted to, since it is then reported on other dice.
const MEAN_TOLERANCE: f64 = 0.7;
/// The share of the tolerance within which a wave is confirmed, once the waves that overlap it are known.
const CONFIRMED_TOLERANCE: f64 = 0.5;
/// The share of a report's allowance for sampling that a crowd's median gets. The rest is for the report's own draw.
const SAMPLING_LEEWAY: f64 = 0.5;
/// In the metric's steps: so near the target that searching on would gain little.
const LOAD_PRECISION: f64 = 0.3;
const MEAN_PRECISION: f64 = 0.15;
const MEDIAN_PRECISION: f64 = 0.5;
/// The same for the players around the median, and for each play: a share of the target, and a least distance.
const MIDDLE_PRECISION: (f64, f64) = (0.1, 0.25);
const PLAYS_PRECISION: (f64, f64) = (0.05, 0.15);

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// These four are faults.
    pub rules: f64,
    pub unfair: f64,
    pub miss: f64,
    pub variety: f64,
    /// Nearness to the target, and sturdiness across players.
    pub imprecision: f64,
    pub fairness_margin: f64,
    /// The habits of hand-made waves, and likeness to the wave that it replaces.
    pub style: f64,
    /// The charge for the gold paid out. It steers the search, and is no fault of the level's.
    pub gold: f64,
    /// Whether it sits so squarely on the target that searching on would gain little.
    pub is_centred: bool,
}

/// A cost as the designer sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts {
    pub curve: f64,
    pub fairness: f64,
    pub shape: f64,
}

impl Parts {
    pub fn total(&self) -> f64 {
        self.curve + self.fairness + self.shape
    }

    pub fn mean(all: impl Iterator<Item = Self> + Clone) -> Self {
        let count = all.clone().count().max(1) as f64;
        let mean = |part: fn(Self) -> f64| all.clone().map(part).sum::<f64>() / count;
        Self { curve: mean(|own| own.curve), fairness: mean(|own| own.fairness), shape: mean(|own| own.shape) }
    }
}

impl Cost {
    pub fn charge(&mut self, breach: Breach, excess: f64) {
        if breach.is_variety() {
            self.variety += VARIETY * excess.min(WORST_VARIETY);
        } else {
            self.rules += RULE * (1.0 + excess);
        }
    }

    pub fn charge_for_cheap_play(&mut self, steps: usize) {
        self.style += CHEAP_PLAY * steps as f64;
    }

    pub fn charge_for_spread(&mut self, loads: &Loads) {
        self.imprecision += GUESSED_SPREAD * libm::log1p(loads.deviation / USUAL_DEVIATION);
    }

    pub fn faults(&self) -> f64 {
        self.rules + self.unfair + self.miss + self.variety
    }

    pub fn parts(&self) -> Parts {
        Parts {
            curve: self.miss + self.imprecision + self.gold,
            fairness: self.unfair + self.fairness_margin,
            shape: self.rules + self.variety + self.style,
        }
    }

    pub fn total(&self) -> f64 {
        self.parts().total()
    }

    /// On target and fair, whatever it looks like.
    pub fn plays_as_drawn(&self) -> bool {
        self.miss + self.unfair == 0.0
    }

    /// The same, and within the designer's rules.
    pub fn is_sound(&self) -> bool {
        self.rules == 0.0 && self.plays_as_drawn()
    }

    pub fn is_ideal(&self) -> bool {
        self.faults() == 0.0 && self.is_centred
    }
}

/// The target of one wave, and what it means to meet it.
#[derive(Clone, Copy)]
pub struct Aim {
    pub target: f64,
    metric: Metric,
    tolerance: f64,
    /// The level's own, which may be wider.
    reported_tolerance: f64,
    most_doubt: f64,
    pub fair_hp: Option<f64>,
    /// Added to the share that holds a wave: of the crowd, and of a panel.
    relief: [f64; 2],
    statistic: Statistic,
    precision: f64,
    quiet_load: f64,
}

impl Aim {
    pub fn new(training: &Training, wave: usize) -> Self {
        let (level, statistic) = (&training.stage.level, training.statistic());
        let is_mean = training.is_judge_slow || (statistic == Statistic::Mean && training.has_many_plays());
        let precision = match (level.metric, is_mean) {
            (Metric::Load, _) => LOAD_PRECISION,
            (_, true) => MEAN_PRECISION,
            (_, false) => MEDIAN_PRECISION,
        };
        // Past this, the curve gives way to fairness.
        let fair_hp = level.fair_hp().filter(|_| training.polls());
        let most = fair_hp.map_or(f64::MAX, |hp| 1.0 / (hp * FAIR_LOAD_MARGIN) - precision * level.metric.step());
        Self {
            target: level.target(wave).min(most),
            metric: level.metric,
            tolerance: level.tolerance() * if is_mean { MEAN_TOLERANCE } else { 1.0 } + 1e-9,
            reported_tolerance: level.tolerance() + 1e-9,
            most_doubt: level.most_doubt(level.target(wave)),
            fair_hp: level.fair_hp(),
            relief: if level.fitted_taste().is_some() { FITTED_RELIEF } else { [0.0; 2] },
            statistic,
            precision: level.metric.step() * precision,
            // A curve of leaks that is scaled down to nothing must still get easier.
            quiet_load: QUIET_LOAD * level.target_factor().min(1.0).sqrt().sqrt(),
        }
    }

    pub fn is_crowd(&self) -> bool {
        self.statistic == Statistic::Median
    }

    /// Adds what fights showed, and gives the figure. `results` are the whole crowd's, or its panel's.
    pub fn judge(&self, cost: &mut Cost, results: &[PlayerResult], is_panel: bool) -> f64 {
        let values: Sample = results.iter().map(|result| result.value).collect();
        let is_load = self.metric == Metric::Load;
        let figure = values.figure(self.statistic);
        let leeway = if is_panel || is_load || !self.is_crowd() { 0.0 } else { SAMPLING_LEEWAY * self.doubt(&values) };
        self.charge_error(cost, figure, leeway);
        cost.is_centred = (figure - self.target).abs() <= self.precision.max(leeway / 2.0);

        let is_within = |distance: f64, (share, least): (f64, f64)| distance <= (share * self.target).max(least);
        if self.is_crowd() && !is_load {
            let [from, to] = if is_panel { [0.0, 1.0] } else { PANEL_QUANTILES };
            let middle = values.mean_distance(self.target, from, to);
            cost.imprecision += MIDDLE_PLAYERS * self.steps(middle);
            cost.is_centred &= is_within(middle, MIDDLE_PRECISION);
            if !is_panel {
                cost.imprecision += self.beyond_the_middle(&values);
            }
        } else if results.len() > 1 && !is_load {
            let distance = values.mean_distance(self.target, 0.0, 1.0);
            cost.imprecision += PLAYS * self.steps(distance);
            cost.is_centred &= is_within(distance, PLAYS_PRECISION);
        } else if self.is_crowd() {
            cost.imprecision +=
                LOAD_SPREAD * libm::log((values.quantile(0.9) + LEAST_LOAD) / (values.quantile(0.1) + LEAST_LOAD));
        }

        let mut held = results.iter().filter(|result| result.held).count() as f64 / results.len() as f64;
        if is_panel && held < 1.0 {
            held = PANEL_QUANTILES[0] + (PANEL_QUANTILES[1] - PANEL_QUANTILES[0]) * held;
        }
        held += self.relief[usize::from(is_panel)];
        if held < HELD_AT_LEAST {
            cost.unfair = UNFAIR * (1.0 + HELD_AT_LEAST - held);
        }
        cost.fairness_margin = FAIRNESS_MARGIN * (HELD_AIM - held).max(0.0);
        cost.is_centred &= held >= HELD_AIM;
        figure
    }

    /// The same for a poll.
    pub fn judge_estimate(&self, cost: &mut Cost, estimate: Estimate, is_sure: bool) -> f64 {
        let (error, doubt) = ((estimate.load - self.target).abs(), estimate.standard_error());
        if error > self.tolerance + if is_sure { 0.0 } else { POLL_LEEWAY * doubt } {
            cost.miss = MISS;
        }
        *if cost.miss > 0.0 { &mut cost.miss } else { &mut cost.imprecision } +=
            ERROR * self.steps(libm::hypot(error, doubt));
        cost.unfair = UNFAIR * f64::from(self.fair_hp.is_some_and(|hp| estimate.load * hp * FAIR_LOAD_MARGIN >= 1.0));
        cost.is_centred = is_sure && error <= self.precision;
        estimate.load
    }

    /// Whether polling it further may show it to be on target.
    pub fn is_within_reach(&self, estimate: Estimate) -> bool {
        (estimate.load - self.target).abs() <= self.tolerance + estimate.standard_error()
    }

    /// Whether a wave that already stands can stay: most hold it fairly, and it is on target or, by
    /// [`SAMPLING_LEEWAY`] of what a report allows for sampling, beyond it.
    pub fn accepts(&self, results: &[PlayerResult]) -> bool {
        let values: Sample = results.iter().map(|result| result.value).collect();
        let is_fair = results.iter().filter(|result| result.held).count() * 2 > results.len();
        let error = (values.figure(self.statistic) - self.target).abs();
        is_fair && error <= self.tolerance + SAMPLING_LEEWAY * self.doubt(&values)
    }

    /// How far beyond the tolerance a report would call such a sample uncertain.
    fn doubt(&self, values: &Sample) -> f64 {
        values.error_towards(self.statistic, self.target).min(self.most_doubt)
    }

    /// Whether a wave that was fitted before its neighbours were known is still well within the tolerance.
    pub fn confirms(&self, cost: &Cost, figure: f64) -> bool {
        cost.unfair == 0.0 && (figure - self.target).abs() <= CONFIRMED_TOLERANCE * self.tolerance
    }

    /// Adds what the model guesses, and gives the gold that the wave is expected to pay if it leaks. `doubt` is the
    /// standard error of a guessed load.
    pub fn guess(
        &self,
        cost: &mut Cost,
        model: &QueueModel,
        wave: &Schedule,
        calibration: &Calibration,
        doubt: impl Fn(f64) -> f64,
    ) -> Option<f64> {
        if self.metric == Metric::Load {
            let loads = model.loads(wave, calibration);
            cost.miss =
                MISS * self.steps(libm::hypot(loads.typical - self.target, DOUBT_IN_A_GUESS * doubt(self.target)));
            cost.miss += FAR_OFF * libm::log((loads.typical + LEAST_LOAD) / (self.target + LEAST_LOAD)).abs();
            cost.charge_for_spread(&loads);
            let is_unfair = self.fair_hp.is_some_and(|hp| loads.typical * hp * calibration.caution >= 1.0);
            cost.unfair = UNFAIR * f64::from(is_unfair);
            return None;
        }

        let at = |factor: f64| model.guess(wave, calibration, factor);
        let guesses = NEAR_MEDIAN.map(at);
        let error = guesses.iter().map(|guess| (guess.lost - self.target).abs()).sum::<f64>() / guesses.len() as f64;
        cost.miss = MISS * self.steps(error);
        if guesses[2].lost == 0.0 {
            // Leaks say nothing about how far from leaking a wave is.
            let (wanted, weight) =
                if self.target < 0.5 { (self.quiet_load, WALKOVER) } else { (1.0, FAR_FROM_LEAKING) };
            cost.imprecision += weight * libm::log(model.loads(wave, calibration).typical / wanted).abs();
        }
        if let Some(hp) = self.fair_hp {
            let lost = at(hp * calibration.caution).lost;
            cost.unfair = if lost > 0.0 { UNFAIR + self.steps(lost) } else { 0.0 };
        }
        if self.is_crowd() {
            cost.imprecision += BETTER_PLAYERS * self.steps((at(BETTER_TOUGHNESS).lost - self.target).abs())
                + POOR_PLAYERS * self.steps((at(POORER_TOUGHNESS).lost - self.target).max(0.0));
        }
        Some(guesses[1].gold)
    }

    fn charge_error(&self, cost: &mut Cost, value: f64, leeway: f64) {
        let error = (value - self.target).abs();
        if error > self.tolerance + leeway {
            cost.miss = if error > self.reported_tolerance + leeway { MISS } else { NEAR_MISS };
        }
        *if cost.miss > 0.0 { &mut cost.miss } else { &mut cost.imprecision } += ERROR * self.steps(error);
    }

    /// Good players should lose clearly less than the target, and poor ones not vastly more.
    fn beyond_the_middle(&self, values: &Sample) -> f64 {
        let better = values.mean_distance(self.target, BETTER_QUANTILES[0], BETTER_QUANTILES[1]);
        let unrewarded = (values.quantile(0.05) / self.target.max(1.0)).clamp(REWARDED_SHARE, 1.0) - REWARDED_SHARE;
        let excess = (values.quantile(0.9) - self.target).max(0.0);
        BETTER_PLAYERS * self.steps(better) + unrewarded + POOR_PLAYERS * self.steps(excess)
    }

    /// Logarithmic, so that one hopeless wave does not outweigh all the rest.
    fn steps(&self, difference: f64) -> f64 {
        libm::log1p(difference / self.metric.step())
    }
}
