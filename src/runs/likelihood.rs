//! Finds the weights under which a set of choices was likeliest: a conditional logit, by Newton's method.

const MOST_STEPS: usize = 40;
/// A step that gains less than this, in the logarithm of the likelihood, is the last.
const SETTLED: f64 = 1e-4;
const MOST_HALVINGS: i32 = 20;

/// An option's odds are e to the power of its `offset` and of its weighted cues.
pub struct Alternative {
    pub offset: f64,
    /// Each with its weight's place.
    pub cues: Vec<(usize, f64)>,
}

pub struct Decision {
    pub alternatives: Vec<Alternative>,
    pub taken: usize,
}

impl Alternative {
    fn appeal(&self, weights: &[f64]) -> f64 {
        self.offset + self.cues.iter().map(|&(at, cue)| weights[at] * cue).sum::<f64>()
    }
}

impl Decision {
    /// The logarithm of each alternative's chance.
    fn log_chances(&self, weights: &[f64]) -> Vec<f64> {
        let appeals = Vec::from_iter(self.alternatives.iter().map(|own| own.appeal(weights)));
        let all = log_of_sum(&appeals);
        appeals.into_iter().map(|own| own - all).collect()
    }

    pub fn log_likelihood(&self, weights: &[f64]) -> f64 {
        self.log_chances(weights)[self.taken]
    }
}

/// The logarithm of the sum of e to the power of each.
pub fn log_of_sum(logs: &[f64]) -> f64 {
    let most = logs.iter().copied().fold(f64::MIN, f64::max);
    most + libm::log(logs.iter().map(|own| libm::exp(own - most)).sum())
}

/// Before any choice is seen, each weight is taken to be within about its `reach` of 0.
pub fn likeliest(decisions: &[Decision], reaches: &[f64]) -> Vec<f64> {
    let score = |weights: &[f64]| {
        let doubt: f64 = weights.iter().zip(reaches).map(|(weight, reach)| (weight / reach) * (weight / reach)).sum();
        decisions.iter().map(|own| own.log_likelihood(weights)).sum::<f64>() - doubt / 2.0
    };
    let mut weights = vec![0.0; reaches.len()];
    let mut best = score(&weights);
    for _ in 0..MOST_STEPS {
        let step = newton_step(decisions, reaches, &weights);
        let mut tries = (0..MOST_HALVINGS).map(|halvings| {
            let tried =
                Vec::from_iter(weights.iter().zip(&step).map(|(own, step)| own + libm::ldexp(*step, -halvings)));
            (score(&tried), tried)
        });
        let Some((better, tried)) = tries.find(|own| own.0 > best) else { break };
        weights = tried;
        if better - std::mem::replace(&mut best, better) < SETTLED {
            break;
        }
    }
    weights
}

fn newton_step(decisions: &[Decision], reaches: &[f64], weights: &[f64]) -> Vec<f64> {
    let size = weights.len();
    let mut slope = Vec::from_iter(weights.iter().zip(reaches).map(|(weight, reach)| -weight / (reach * reach)));
    let mut curvature = vec![vec![0.0; size]; size];
    reaches.iter().enumerate().for_each(|(at, reach)| curvature[at][at] = 1.0 / (reach * reach));
    for decision in decisions {
        let mut mean = vec![0.0; size];
        for (own, log_chance) in decision.alternatives.iter().zip(decision.log_chances(weights)) {
            let chance = libm::exp(log_chance);
            for &(row, cue) in &own.cues {
                mean[row] += chance * cue;
                own.cues.iter().for_each(|&(column, other)| curvature[row][column] += chance * cue * other);
            }
        }
        decision.alternatives[decision.taken].cues.iter().for_each(|&(at, cue)| slope[at] += cue);
        let used = Vec::from_iter(mean.into_iter().enumerate().filter(|own| own.1 != 0.0));
        for &(row, cue) in &used {
            slope[row] -= cue;
            used.iter().for_each(|&(column, other)| curvature[row][column] -= cue * other);
        }
    }
    solve(curvature, slope)
}

/// By elimination, in one order of sums on every machine. A curvature needs no pivoting.
fn solve(mut rows: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let own = rows[pivot].clone();
        for row in (0..rows.len()).filter(|&row| row != pivot) {
            let factor = rows[row][pivot] / own[pivot];
            rows[row].iter_mut().zip(&own).for_each(|(cell, above)| *cell -= factor * above);
            right[row] -= factor * right[pivot];
        }
    }
    right.iter().enumerate().map(|(at, own)| own / rows[at][at]).collect()
}
