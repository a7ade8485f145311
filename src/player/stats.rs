//! Order statistics over the players' results.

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

    /// The mean distance from `target` of the values from one quantile to another.
    pub fn mean_distance(&self, target: f64, from: f64, to: f64) -> f64 {
        let values = &self.sorted[self.rank(from)..=self.rank(to)];
        values.iter().map(|value| (value - target).abs()).sum::<f64>() / values.len() as f64
    }

    /// How far the median's distribution-free 95% interval reaches in the direction of `target`.
    pub fn median_error_towards(&self, target: f64) -> f64 {
        let reach = 0.98 / (self.sorted.len() as f64).sqrt();
        (self.quantile(if target > self.median() { 0.5 + reach } else { 0.5 - reach }) - self.median()).abs()
    }
}
