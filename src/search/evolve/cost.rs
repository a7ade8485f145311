//! What is wrong with a wave. From heaviest to lightest: the designer's rules, fairness, the curve, variety, and polish.
//!
//! The unit of every weight is about the oddness of a very odd wave.

use crate::model::Metric;
use crate::search::evaluator::{Aim, Reading, Training};
use crate::search::rules::Breach;

/// A rule outweighs any unfairness, unfairness any miss, and a miss the worst lack of variety.
const RULE: f64 = 1_000.0;
pub const UNFAIR: f64 = 40.0;
pub const MISS: f64 = 9.0;
const VARIETY: f64 = 5.0;
/// For the distance from the target, against the look of the wave.
const ERROR: f64 = 3.0;
/// A figure from many plays must be within this share of the tolerance, since it is then reported on others: a
/// crowd's load, and one player's mean.
const SAFELY_WITHIN: [f64; 2] = [0.45, 0.7];
/// A crowd's load is unsteady if its standard error is over this share of the tolerance, and of the load itself.
const WOBBLY: [f64; 2] = [0.75, 0.047];
/// For players whose leaks lie a whole leak apart around the median, which other players then move.
const UNSTEADY: f64 = 7.0;
/// So near the target, in the metric's steps or in standard errors, searching on would gain little.
const CENTRED: (f64, f64) = (0.25, 0.6);
/// A forecast that is further off than this, as a logarithm of the load, is taken for a miss.
const OUT_OF_REACH: f64 = 0.04;
/// The share of the players that must hold a wave at the fair HP, and the share that leaves room for other players.
const HELD: [f64; 2] = [0.53, 0.66];

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// These four are faults.
    pub rules: f64,
    pub unfair: f64,
    pub miss: f64,
    pub variety: f64,
    /// It may be on target and fair for these players, but too narrowly to be so for others.
    pub risk: f64,
    /// Nearness to the target, for every player, and the gold that later waves need.
    pub curve: f64,
    /// The habits of hand-made waves, and likeness to others.
    pub style: f64,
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
        Self { curve: mean(|it| it.curve), fairness: mean(|it| it.fairness), shape: mean(|it| it.shape) }
    }
}

impl Cost {
    pub fn charge(&mut self, breach: Breach, excess: f64) {
        if breach.is_variety() {
            self.variety += VARIETY * excess.min(1.5);
        } else {
            self.rules += RULE * (1.0 + excess);
        }
    }

    /// For a wave that is forecast to have a load of this logarithm, with so many enemies to leak.
    pub fn charge_forecast(&mut self, aim: &Aim, load: f64, enemies: f64) {
        let excess = (load - aim.wanted_load(enemies)).abs();
        let is_quiet = aim.metric != Metric::Load && aim.load.is_some() && load < 0.0;
        let error = (aim.value_at(load, enemies) - aim.target).abs();
        self.charge_error(aim, error, excess > OUT_OF_REACH && !is_quiet);
        self.curve += excess;
        self.unfair = UNFAIR * aim.beyond_fair(load - OUT_OF_REACH).min(1.0);
    }

    /// Says whether the wave sits so squarely on its target that other counts would gain little.
    pub fn charge_reading(&mut self, training: &Training, aim: &Aim, reading: &Reading) -> bool {
        let (error, is_load) = ((reading.value - aim.target).abs(), aim.metric == Metric::Load);
        let (is_exact, leeway) = (training.players.len() == 1, (reading.doubt / 2.0).min(aim.tolerance / 2.0));
        let fine_error = (reading.fine_value - aim.target).abs();
        self.charge_error(aim, fine_error, error > aim.tolerance + leeway);
        self.charge_for_unsteadiness(if is_load { 0.0 } else { 2.0 * reading.doubt });
        let is_whole = !is_load && (is_exact || training.is_crowd());
        let safely = SAFELY_WITHIN[usize::from(!training.is_crowd())] * aim.tolerance;
        let is_wobbly =
            training.is_a_crowds_load() && reading.doubt > (WOBBLY[0] * aim.tolerance).max(WOBBLY[1] * aim.target);
        let is_narrow = match is_whole {
            true => reading.doubt > aim.tolerance,
            false => is_wobbly || (!is_exact && error > safely.max(reading.doubt)),
        };

        self.unfair = if reading.held < HELD[0] { UNFAIR * (1.0 + HELD[0] - reading.held) } else { 0.0 };
        let lack_of_margin = ((HELD[1] - reading.held) / (HELD[1] - HELD[0])).clamp(0.0, 1.0);
        self.risk = VARIETY * (f64::from(is_narrow) + lack_of_margin) / 2.0;
        let near_enough =
            if is_exact && is_whole { 0.5 } else { CENTRED.0 * aim.metric.step().min(2.0 * aim.tolerance) };
        self.plays_as_drawn() && fine_error <= near_enough.max(CENTRED.1 * reading.doubt) + 1e-9
    }

    /// For leaks or lives that differ by so many between the middle players.
    pub fn charge_for_unsteadiness(&mut self, apart: f64) {
        self.curve += UNSTEADY * libm::log1p(apart);
    }

    fn charge_error(&mut self, aim: &Aim, error: f64, is_a_miss: bool) {
        // Logarithmic, so that one hopeless wave does not outweigh all the rest.
        let charge = ERROR * libm::log1p(error / aim.metric.step());
        if is_a_miss {
            self.miss = MISS + charge;
        } else {
            self.curve += charge;
        }
    }

    pub fn faults(&self) -> f64 {
        self.rules + self.unfair + self.miss + self.variety + self.risk
    }

    pub fn parts(&self) -> Parts {
        Parts {
            curve: self.miss + self.curve + self.risk,
            fairness: self.unfair,
            shape: self.rules + self.variety + self.style,
        }
    }

    pub fn total(&self) -> f64 {
        self.faults() + self.curve + self.style
    }

    /// Fair and within the designer's rules, on target or not.
    pub fn is_allowed(&self) -> bool {
        self.rules + self.unfair == 0.0
    }

    /// On target and fair, whatever it looks like.
    pub fn plays_as_drawn(&self) -> bool {
        self.miss + self.unfair == 0.0
    }

    /// The same, and within the designer's rules.
    pub fn is_sound(&self) -> bool {
        self.rules == 0.0 && self.plays_as_drawn()
    }
}
