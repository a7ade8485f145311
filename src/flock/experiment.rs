//! The paper's experiment: an hour in the tank, with the groups counted every 30 seconds.

use rayon::prelude::*;

use super::{Tank, TankSettings};
use crate::seed::mix;

const STEPS_PER_SAMPLE: u64 = 300;
const SAMPLES: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// Groups seen of size 1, 2 and so on.
    groups: Vec<u64>,
    /// At each sample.
    pub polarisation: Vec<f64>,
    /// When all the fish were first seen in one group.
    minutes_to_unite: Option<f64>,
}

impl Observations {
    pub const SAMPLE_MINUTES: f64 = 0.5;

    /// The share of groups of size 1, 2 and so on.
    pub fn group_sizes(&self) -> Vec<f64> {
        let total = self.groups.iter().sum::<u64>().max(1) as f64;
        self.groups.iter().map(|&count| count as f64 / total).collect()
    }
}

/// One step, and a sample if one is due.
pub fn observe(tank: &mut Tank, seen: &mut Observations) {
    tank.step();
    if tank.steps.is_multiple_of(STEPS_PER_SAMPLE) {
        let groups = tank.groups();
        seen.groups.resize(tank.fish.len(), 0);
        groups.iter().for_each(|group| seen.groups[group.len() - 1] += 1);
        seen.polarisation.push(tank.polarisation());
        let minutes = seen.polarisation.len() as f64 * Observations::SAMPLE_MINUTES;
        seen.minutes_to_unite = seen.minutes_to_unite.or((groups.len() == 1).then_some(minutes));
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Findings {
    /// The share of groups of size 1, 2 and so on, over all runs.
    pub group_sizes: Vec<f64>,
    /// The mean over all samples.
    pub polarisation: f64,
    /// For each run in which all the fish met: when they first did.
    pub minutes_to_unite: Vec<f64>,
}

pub fn run_experiment(settings: TankSettings, runs: u32, seed: u64) -> Findings {
    let run = |number: u32| {
        let (mut tank, mut seen) = (Tank::new(settings, mix(seed) ^ u64::from(number)), Observations::default());
        while seen.polarisation.len() < SAMPLES {
            observe(&mut tank, &mut seen);
        }
        seen
    };
    let all: Vec<_> = (0..runs).into_par_iter().map(run).collect();
    let groups = (0..settings.fish as usize).map(|size| all.iter().map(|seen| seen.groups[size]).sum()).collect();
    Findings {
        group_sizes: Observations { groups, ..Observations::default() }.group_sizes(),
        polarisation: all.iter().flat_map(|seen| &seen.polarisation).sum::<f64>() / (all.len() * SAMPLES) as f64,
        minutes_to_unite: all.iter().filter_map(|seen| seen.minutes_to_unite).collect(),
    }
}
