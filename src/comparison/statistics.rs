//! The mean of answers on a short scale, and an exact test of paired ones.

use crate::model::Answers;

const STEPS: usize = Answers::TOP as usize;
/// Standard errors to either side in a 95% interval.
const REACH: f64 = 1.96;
/// Chances below this are left out, which keeps the test's work linear.
const NEGLIGIBLE: f64 = 1e-18;

/// How many gave each answer, from 1 up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub [usize; STEPS]);

impl Counts {
    pub(super) fn add(&mut self, answer: u32) {
        self.0[answer as usize - 1] += 1;
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    fn sum_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(1..).map(|(&count, answer)| count as f64 * term(f64::from(answer))).sum()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.total() > 0).then(|| self.sum_of(|answer| answer) / self.total() as f64)
    }

    /// The mean's 95% interval. It is worked out with a 1 and a 5 added, or a few who agree would look like certainty.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let (mean, mut padded) = (self.mean()?, *self);
        [1, Answers::TOP].into_iter().for_each(|end| padded.add(end));
        let (centre, count) = (padded.mean()?, padded.total() as f64);
        let reach = REACH * (padded.sum_of(|answer| (answer - centre).powi(2)) / (count - 1.0) / count).sqrt();
        Some([(centre - reach).clamp(1.0, mean), (centre + reach).clamp(mean, Answers::TOP.into())])
    }
}

/// By how much each person who rated two versions put the first above the second.
#[derive(Clone, Copy, Default)]
pub struct Differences {
    /// How many differed by 0, 1, 2 and so on, either way.
    sizes: [usize; STEPS],
    pub sum: i64,
}

impl Differences {
    pub fn add(&mut self, first: u32, second: u32) {
        self.sizes[first.abs_diff(second) as usize] += 1;
        self.sum += i64::from(first) - i64::from(second);
    }

    pub fn people(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// The chance of a sum this far from 0, if each difference were as likely to have gone the other way.
    pub fn p_value(&self) -> f64 {
        // By the sum of the differences that go the first version's way.
        let mut chances = vec![1.0];
        for (size, &count) in self.sizes.iter().enumerate().skip(1) {
            let (mut next, splits) = (vec![0.0; chances.len() + size * count], Vec::from_iter(coin_tosses(count)));
            for (sum, chance) in chances.iter().enumerate().filter(|own| *own.1 > NEGLIGIBLE) {
                splits.iter().for_each(|(heads, share)| next[sum + size * heads] += chance * share);
            }
            chances = next;
        }
        let whole = chances.len() as i64 - 1;
        let as_far = chances.iter().zip(0..).filter(|(_, sum)| (2 * sum - whole).abs() >= self.sum.abs());
        as_far.map(|own| own.0).sum::<f64>().min(1.0)
    }
}

/// Each number of heads in so many tosses, with its chance.
fn coin_tosses(tosses: usize) -> impl Iterator<Item = (usize, f64)> {
    let log_factorial = |number: usize| libm::lgamma(number as f64 + 1.0);
    let shared = log_factorial(tosses) - tosses as f64 * std::f64::consts::LN_2;
    let chance = move |heads| (heads, libm::exp(shared - log_factorial(heads) - log_factorial(tosses - heads)));
    (0..=tosses).map(chance).filter(|own| own.1 > NEGLIGIBLE)
}
