//! A guess at any wave's load, learned from the fights of this level so far. It knows no rule of the game.
//!
//! Each enemy is so much work for the towers, and gives them a window of so many seconds to do it in. A stretch of the
//! wave has the load of its work over its seconds and that window, and the wave has the load of its worst stretch.

use std::ops::Range;

use super::poll::Spread;
use crate::model::Metric;
use crate::player::{Sample, Stage};
use crate::search::rules::stretches;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad};

/// Before any fight: the share of its road for which an enemy is under fire, and the HP a second that a coin stops.
const UNDER_FIRE: f64 = 0.4;
const STOPPED_BY_A_COIN: f64 = 0.2;
/// Variances of logarithms: of what all enemies share, of what is one enemy's or one road's, and of a panelist's ways.
const AT_FIRST: [f64; 3] = [2.0, 0.3, 0.05];
/// What the formula cannot tell of one wave, and of one panelist against it.
const UNEXPLAINED: [f64; 2] = [0.01, 0.03];
/// What an enemy's variance grows by with each wave, and with each e-fold growth of the defence.
const DRIFT: [f64; 2] = [0.003, 0.08];

/// The places of the beliefs that all enemies share. The panel may be stronger or weaker than all the players.
const WORK: usize = 0;
const WINDOW: usize = 1;
const PANEL: usize = 2;
const SHARED: usize = 3;

/// Logarithms, each with its variance.
#[derive(Clone)]
struct Beliefs(Vec<(f64, f64)>);

impl Beliefs {
    /// Shares an error out among the beliefs that it came from, by their weights in it and by how unsure they are.
    /// This is a Kalman filter that keeps no covariances.
    fn learn(&mut self, weights: &[(usize, f64)], error: f64, noise: f64) {
        let total = noise + weights.iter().map(|&(at, weight)| weight * weight * self.0[at].1).sum::<f64>();
        for &(at, weight) in weights {
            let (mean, variance) = &mut self.0[at];
            let gain = weight * *variance / total;
            *mean += gain * error;
            *variance *= 1.0 - gain * weight;
        }
    }

    fn sum(&self, weights: &[(usize, f64)]) -> f64 {
        weights.iter().map(|&(at, weight)| weight * self.0[at].0).sum()
    }
}

#[derive(Clone)]
pub struct Forecast<'a> {
    stage: &'a Stage,
    /// The shared ones, then each enemy's work and window, and then each road's work.
    beliefs: Beliefs,
    /// The same as plain factors.
    factors: Vec<f64>,
    /// By panelist: how much harder than the others it finds each enemy, and then every wave.
    ways: Vec<Beliefs>,
    /// As of which wave it holds, and the gold that was spent by then.
    wave: usize,
    spent: f64,
    pub spread: Spread,
}

/// A wave's worst stretch.
pub struct Peak {
    /// As a logarithm.
    pub load: f64,
    /// It is as good as so many enemies of one type, each of which costs 1 in the metric.
    pub enemies: f64,
    work: f64,
    /// The share of its time that is the window. Load follows its counts by this power.
    pub window_share: f64,
    parts: Vec<Part>,
}

#[derive(Clone)]
struct Part {
    groups: Range<usize>,
    first: f64,
    last: f64,
    /// Sums over its enemies: of their work, of that times their windows, and of its squares.
    sums: [f64; 3],
}

impl<'a> Forecast<'a> {
    pub fn new(stage: &'a Stage, panel: usize) -> Self {
        let (compiled, [shared, own, ways]) = (&stage.compiled, AT_FIRST);
        let under_fire = UNDER_FIRE * compiled.routes[RoadIndex(0)].length().tiles();
        let mut beliefs = vec![(-libm::log(STOPPED_BY_A_COIN), shared), (0.0, own), (0.0, ways)];
        for enemy in &compiled.enemies {
            let window = under_fire / (60.0 * enemy.step.tiles()).max(1e-3);
            beliefs.extend([(libm::log(enemy.bulk.max(1e-3)), own), (libm::log(window.max(0.1)), own / 2.0)]);
        }
        beliefs.extend(compiled.paths.iter().map(|_| (0.0, if compiled.paths.len() > 1 { own } else { 0.0 })));
        let ways = vec![Beliefs(vec![(0.0, ways); compiled.enemies.len() + 1]); panel];
        let mut forecast = Self {
            stage,
            beliefs: Beliefs(beliefs),
            factors: Vec::new(),
            ways,
            wave: 0,
            spent: 1.0,
            spread: Spread::default(),
        };
        forecast.update_factors();
        forecast
    }

    /// As a wave starts. A defence is taken to grow with the gold that is spent on it.
    pub fn follow(&mut self, wave: usize, spent: f64) {
        let growth = libm::log(spent / std::mem::replace(&mut self.spent, spent));
        self.beliefs.0[WORK].0 -= growth;
        if std::mem::replace(&mut self.wave, wave) < wave {
            let drift = DRIFT[0] + DRIFT[1] * growth.abs();
            let ways = self.ways.iter_mut().flat_map(|ways| &mut ways.0);
            self.beliefs.0.iter_mut().chain(ways).for_each(|belief| belief.1 += drift / 2.0);
            self.beliefs.0[WORK].1 += drift;
        }
        self.update_factors();
    }

    /// The variance of what is believed of this enemy's work, as a share of that before any fight.
    pub fn ignorance_of(&self, enemy: EnemyKind) -> f64 {
        self.beliefs.0[Self::work_of(enemy)].1 / AT_FIRST[1]
    }

    pub fn peak(&self, lineup: &Lineup) -> Peak {
        let parts = stretches(&self.stage.compiled, &lineup.squads).map(|stretch| {
            let sums = lineup.squads[stretch.groups.clone()].iter().map(|squad| self.sums(squad));
            Part { sums: sums.fold([0.0; 3], add), groups: stretch.groups, first: stretch.first, last: stretch.last }
        });
        let mut parts = Vec::from_iter(parts);
        parts.sort_by(|a, b| a.first.total_cmp(&b.first));
        let (mut load, mut worst, mut sums, mut window_share) = (1e-9, 0..0, [1e-9; 3], 1.0);
        for from in 0..parts.len() {
            let (mut so_far, mut last) = ([0.0; 3], 0.0_f64);
            for (to, part) in parts.iter().enumerate().skip(from) {
                (so_far, last) = (add(so_far, part.sums), last.max(part.last));
                let window = self.factors[WINDOW] * so_far[1] / so_far[0];
                let seconds = last - parts[from].first + window;
                if so_far[0] / seconds > load {
                    (load, worst, sums, window_share) = (so_far[0] / seconds, from..to + 1, so_far, window / seconds);
                }
            }
        }
        parts.truncate(worst.end);
        parts.drain(..worst.start);
        let load = libm::log(load * lineup.hp_scale * self.factors[WORK]);
        Peak { load, enemies: sums[0] * sums[0] / sums[2], work: sums[0], window_share, parts }
    }

    /// By panelist: the logarithm of the wave's load for it.
    pub fn for_the_panel(&self, lineup: &Lineup) -> Vec<f64> {
        let peak = self.peak(lineup);
        let weights = self.weights_in_ways(lineup, &peak);
        self.ways.iter().map(|ways| peak.load + self.beliefs.0[PANEL].0 + ways.sum(&weights)).collect()
    }

    /// How far the wave's load is, for the usual panelist, from what that player's other waves would have it be. It is
    /// a root mean square of logarithms.
    pub fn disagreement(&self, lineup: &Lineup, peak: &Peak) -> f64 {
        let weights = self.weights_in_ways(lineup, peak);
        let squares = self.ways.iter().map(|ways| ways.sum(&weights[1..]).powi(2));
        (squares.sum::<f64>() / self.ways.len() as f64).sqrt()
    }

    /// From the logarithm of the wave's load for all the players.
    pub fn learn(&mut self, lineup: &Lineup, load: f64) {
        let peak = self.peak(lineup);
        self.beliefs.learn(&self.weights(lineup, &peak), load - peak.load, UNEXPLAINED[0]);
        self.update_factors();
    }

    /// From how much harder the second of two like waves is, as a logarithm with this variance. That shows the windows.
    pub fn learn_slope(&mut self, waves: [&Lineup; 2], change: f64, noise: f64) {
        let [from, to] = waves.map(|lineup| self.peak(lineup));
        let mut weights = self.weights(waves[1], &to);
        self.weights(waves[0], &from).into_iter().for_each(|(at, weight)| add_weight(&mut weights, at, -weight));
        self.beliefs.learn(&weights, change - (to.load - from.load), noise + UNEXPLAINED[0] / 2.0);
        // The work makes up for another window, so that the later wave's load stays as it was believed to be.
        self.update_factors();
        self.beliefs.0[WORK].0 += to.load - self.peak(waves[1]).load;
        self.update_factors();
    }

    /// From the logarithm of how much harder the panel found a wave than all the players then did.
    pub fn learn_panel_bias(&mut self, surplus: f64) {
        let before = self.beliefs.0[PANEL].0;
        self.beliefs.learn(&[(PANEL, 1.0)], surplus, UNEXPLAINED[1]);
        self.beliefs.0[WORK].0 -= self.beliefs.0[PANEL].0 - before;
        self.update_factors();
    }

    /// From its loads for some panelists, each with its place. Gives the load for all that they suggest.
    pub fn learn_from_the_panel(&mut self, lineup: &Lineup, loads: &[(usize, f64)]) -> f64 {
        let (peak, expected) = (self.peak(lineup), self.for_the_panel(lineup));
        let errors = Sample::from_iter(loads.iter().map(|&(place, load)| load - expected[place]));
        let error = (errors.quantile(0.3) + errors.middle() + errors.quantile(0.7)) / 3.0;
        let in_ways = self.weights_in_ways(lineup, &peak);
        for &(place, load) in loads.iter().filter(|_| loads.len() == expected.len()) {
            self.ways[place].learn(&in_ways, (load - expected[place] - error).clamp(-1.0, 1.0), UNEXPLAINED[1]);
        }
        self.beliefs.learn(&self.weights(lineup, &peak), error, UNEXPLAINED[0] + UNEXPLAINED[1] / loads.len() as f64);
        self.update_factors();
        peak.load + error
    }

    /// How much the logarithm of the load moves with each belief.
    fn weights(&self, lineup: &Lineup, peak: &Peak) -> Vec<(usize, f64)> {
        let mut weights = vec![(WORK, 1.0), (WINDOW, -peak.window_share)];
        for (squad, share) in self.shares(lineup, peak) {
            let work = Self::work_of(squad.enemy);
            for (at, weight) in [(work, share), (work + 1, -share * peak.window_share), (self.road_of(squad), share)] {
                add_weight(&mut weights, at, weight);
            }
        }
        weights
    }

    fn weights_in_ways(&self, lineup: &Lineup, peak: &Peak) -> Vec<(usize, f64)> {
        let mut weights = vec![(self.stage.compiled.enemies.len(), 1.0)];
        self.shares(lineup, peak).for_each(|(squad, share)| add_weight(&mut weights, squad.enemy.0, share));
        weights
    }

    /// The groups of the peak, each with its share of the work.
    pub fn shares<'b>(&'b self, lineup: &'b Lineup, peak: &'b Peak) -> impl Iterator<Item = (&'b Squad, f64)> {
        let squads = peak.parts.iter().flat_map(|part| &lineup.squads[part.groups.clone()]);
        squads.map(|squad| (squad, self.sums(squad)[0] / peak.work))
    }

    /// The enemy of which one is the most work.
    pub fn leader_of(&self, lineup: &Lineup) -> Option<EnemyKind> {
        let work = |enemy: &EnemyKind| self.factors[Self::work_of(*enemy)];
        lineup.squads.iter().map(|squad| squad.enemy).max_by(|a, b| work(a).total_cmp(&work(b)))
    }

    fn sums(&self, squad: &Squad) -> [f64; 3] {
        let at = Self::work_of(squad.enemy);
        let each = self.factors[at] * self.factors[self.road_of(squad)];
        let window = self.factors[at + 1];
        let cost =
            if self.stage.level.metric == Metric::Lives { self.stage.compiled[squad.enemy].lives.max(1) } else { 1 };
        let work = each * f64::from(squad.count);
        [work, work * window, work * each / f64::from(cost)]
    }

    fn work_of(enemy: EnemyKind) -> usize {
        SHARED + 2 * enemy.0
    }

    fn road_of(&self, squad: &Squad) -> usize {
        SHARED + 2 * self.stage.compiled.enemies.len() + squad.road.0
    }

    fn update_factors(&mut self) {
        self.factors = self.beliefs.0.iter().map(|belief| libm::exp(belief.0)).collect();
    }
}

fn add(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

fn add_weight(weights: &mut Vec<(usize, f64)>, at: usize, weight: f64) {
    match weights.iter_mut().find(|(other, _)| *other == at) {
        Some((_, sum)) => *sum += weight,
        None => weights.push((at, weight)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Ticks;

    /// How many times harder a file is forecast to be at a quarter of its spacing, once fights have shown this.
    fn learned(truth: f64) -> f64 {
        let project = serde_json::from_str(include_str!("../../../presets/outpost.json")).unwrap();
        let stage = Stage::new(&project, 0).unwrap();
        let [sparse, dense] = [1.0, 0.25].map(|seconds| {
            let squad = Squad { count: 40, spacing: Some(Ticks::from_seconds(seconds)), ..Squad::default() };
            Lineup { squads: vec![squad], hp_scale: 1.0 }
        });
        let mut forecast = Forecast::new(&stage, 0);
        for wave in 1..=12 {
            forecast.follow(wave, 1.0);
            forecast.learn(&sparse, 0.0);
            forecast.learn_slope([&sparse, &dense], libm::log(truth), 0.001);
        }
        libm::exp(forecast.peak(&dense).load - forecast.peak(&sparse).load)
    }

    #[test]
    fn it_learns_how_much_harder_a_denser_wave_is() {
        assert!((learned(2.0) - 2.0).abs() < 0.2, "{}", learned(2.0));
        assert!((learned(1.3) - 1.3).abs() < 0.1, "{}", learned(1.3));
    }
}
