//! The target of one wave, as a load. That gives every metric one scale, on which a wave can be twice too hard.

use super::forecast::Peak;
use super::training::Training;
use crate::model::Metric;

/// A wave that should leak nothing is made a near miss, and no walkover.
const NEAR_MISS: f64 = 0.8;
/// How many times within the fair load a crowd's median is kept, so that other players hold the wave too.
const FAIR_MARGIN: f64 = 1.1;

#[derive(Clone, Copy)]
pub struct Aim {
    /// The level's, or less if fairness calls for that.
    pub target: f64,
    pub metric: Metric,
    pub tolerance: f64,
    pub fair_hp: Option<f64>,
    /// The load that the wave should have, unless that depends on how many enemies it has to leak.
    pub load: Option<f64>,
}

impl Aim {
    pub fn new(training: &Training, wave: usize) -> Self {
        Self::at(training, training.stage.level.target(wave))
    }

    pub fn at(training: &Training, mut target: f64) -> Self {
        let level = &training.stage.level;
        let (metric, fair_hp) = (level.metric, level.fair_hp());
        let is_whole = training.is_crowd() || training.players.len() == 1;
        let load = if metric == Metric::Load {
            let margin = if training.is_crowd() { FAIR_MARGIN } else { FAIR_MARGIN.sqrt() };
            target = target.min(fair_hp.map_or(f64::MAX, |hp| 1.0 / (hp * margin)));
            Some(target.max(level.tolerance() / 2.0).max(1e-3))
        } else {
            // A curve that a clear rate has scaled down to nothing must still get easier.
            let is_quiet = target < if is_whole { 0.5 } else { 1e-9 };
            is_quiet.then(|| NEAR_MISS * level.target_factor().min(1.0).sqrt().sqrt())
        };
        Self { target, metric, tolerance: level.tolerance() + 1e-9, fair_hp, load }
    }

    /// The logarithm of the load at which a wave leaks so much, if it is as good as so many like `enemies`. Past a
    /// load of 1, the enemies that the towers have no time for get through.
    pub fn load_of_leaking(value: f64, enemies: f64) -> f64 {
        libm::log1p(value / enemies)
    }

    /// As a logarithm.
    pub fn wanted_load(&self, enemies: f64) -> f64 {
        self.load.map_or_else(|| Self::load_of_leaking(self.target, enemies), libm::log)
    }

    /// The logarithm of how many times too hard a wave is forecast to be.
    pub fn excess(&self, peak: &Peak) -> f64 {
        peak.load - self.wanted_load(peak.enemies)
    }

    /// What a wave is expected to measure, from the logarithm of its load.
    pub fn value_at(&self, load: f64, enemies: f64) -> f64 {
        if self.metric == Metric::Load { libm::exp(load) } else { libm::expm1(load).max(0.0) * enemies }
    }

    /// By how much, as a logarithm, this load is past what is safely fair.
    pub fn beyond_fair(&self, load: f64) -> f64 {
        self.fair_hp.map_or(0.0, |hp| (load + libm::log(hp * FAIR_MARGIN)).max(0.0))
    }
}
