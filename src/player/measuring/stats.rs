//! Statistics over the players' results.

use crate::player::builder::Builder;

/// Standard errors to either side in a 95% interval.
pub(super) const REACH: f64 = 1.96;

/// How many results become one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// For a crowd.
    Median,
    /// For the plays of one player.
    Mean,
}

impl Statistic {
    pub fn of(players: &[Builder]) -> Self {
        if players[0].character().is_some() { Self::Median } else { Self::Mean }
    }
}

/// Never empty.
#[derive(Clone, Debug)]
pub struct Sample {
    sorted: Vec<f64>,
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        Self { sorted }
    }
}

impl Sample {
    pub(super) fn rank(&self, share: f64) -> usize {
        ((self.sorted.len() - 1) as f64 * share.clamp(0.0, 1.0)).round() as usize
    }

    /// The value that this share of the players stay at or below.
    pub fn quantile(&self, share: f64) -> f64 {
        self.sorted[self.rank(share)]
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The median, which is halfway between two values if there is an even number.
    pub fn middle(&self) -> f64 {
        self.sorted[(self.sorted.len() - 1) / 2].midpoint(self.sorted[self.sorted.len() / 2])
    }

    /// The mean distance from `target` of the values from one quantile to another.
    pub fn mean_distance(&self, target: f64, from: f64, to: f64) -> f64 {
        let values = &self.sorted[self.rank(from)..=self.rank(to)];
        values.iter().map(|value| (value - target).abs()).sum::<f64>() / values.len() as f64
    }

    /// Exactly their value, if all are the same.
    pub fn mean(&self) -> f64 {
        let least = self.sorted[0];
        least + self.sorted.iter().map(|value| value - least).sum::<f64>() / self.sorted.len() as f64
    }

    pub fn figure(&self, statistic: Statistic) -> f64 {
        match statistic {
            Statistic::Median => self.median(),
            Statistic::Mean => self.mean(),
        }
    }

    /// The figure's 95% interval: distribution-free for the median, and by the standard error for the mean.
    pub fn interval(&self, statistic: Statistic) -> [f64; 2] {
        let count = self.sorted.len() as f64;
        match statistic {
            Statistic::Median => [-1.0, 1.0].map(|side| self.quantile(0.5 + side * (REACH / 2.0 / count.sqrt()))),
            Statistic::Mean => {
                let mean = self.mean();
                let squares: f64 = self.sorted.iter().map(|value| (value - mean) * (value - mean)).sum();
                let reach = REACH * (squares / (count - 1.0).max(1.0) / count).sqrt();
                [(mean - reach).max(0.0), mean + reach]
            }
        }
    }

    /// How far that interval reaches in the direction of `target`.
    pub fn error_towards(&self, statistic: Statistic, target: f64) -> f64 {
        let figure = self.figure(statistic);
        (self.interval(statistic)[usize::from(target > figure)] - figure).abs()
    }
}
