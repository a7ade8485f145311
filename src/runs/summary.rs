//! What the runs of one version add up to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{PlayedRun, Version};
use crate::model::{Ending, Metric, Spot};
use crate::player::{Sample, Statistic};
use crate::sim::TowerKind;

/// How one wave went for the people who met it. Those who had already lost count as doing worse than any of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct People {
    pub played: usize,
    /// `None` once half of them had lost.
    pub median: Option<f64>,
    /// From 10% to 90% of them, or to the worst who still played.
    pub band: [f64; 2],
    /// The median's, at 95%. Its top is infinite where that takes in people who had lost.
    pub interval: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TowerUse {
    pub kind: TowerKind,
    /// Standing at a run's end, as a mean.
    pub standing: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SiteUse {
    pub at: Spot,
    /// The share of the runs that ended with a tower on this tile, and the commonest.
    pub share: f64,
    pub kind: TowerKind,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub runs: usize,
    pub won: usize,
    pub left: usize,
    /// Those that have no orders, and are replayed with a simulated player's.
    pub borrowing_orders: usize,
    /// By wave, as far as anyone got.
    pub waves: Vec<People>,
    /// By wave: the runs that lost their last life in it, and those that first differ from our replay in it.
    pub lost: Vec<usize>,
    pub differences: Vec<usize>,
    /// The commonest first.
    pub towers: Vec<TowerUse>,
    pub sites: Vec<SiteUse>,
}

impl People {
    /// `None` if none of them played this wave.
    fn of(runs: &[Arc<PlayedRun>], wave: usize) -> Option<Self> {
        let values = Vec::from_iter(runs.iter().filter_map(|run| run.value_in(wave)));
        let played = values.iter().filter(|own| own.is_finite());
        let (count, worst) = (played.clone().count(), played.copied().reduce(f64::max)?);
        let sample = Sample::from_iter(values);
        Some(Self {
            played: count,
            median: Some(sample.middle()).filter(|own| own.is_finite()),
            band: [0.1, 0.9].map(|share| sample.quantile(share).min(worst)),
            interval: sample.interval(Statistic::Median),
        })
    }
}

impl PlayedRun {
    /// Infinite if it had lost by then, and `None` if the player had left.
    pub fn value_in(&self, wave: usize) -> Option<f64> {
        self.values.get(wave).copied().or(self.lost_in.map(|_| f64::INFINITY))
    }
}

impl Summary {
    pub fn in_words(&self) -> String {
        let counts = [(self.won, "won"), (self.runs - self.won - self.left, "lost"), (self.left, "left")];
        let counts = counts.into_iter().filter(|own| own.0 > 0).map(|(count, what)| format!("{count} {what}"));
        format!("{} {}: {}", self.runs, if self.runs == 1 { "run" } else { "runs" }, Vec::from_iter(counts).join(", "))
    }

    pub fn borrowing_in_words(&self) -> Option<String> {
        let runs = match self.borrowing_orders {
            0 => return None,
            1 => "1 run has no orders, and is".to_owned(),
            count => format!("{count} runs have no orders, and are"),
        };
        Some(format!("{runs} replayed with a simulated player's, which explain the leaks better than none."))
    }

    pub fn highest_median(&self) -> f64 {
        self.waves.iter().filter_map(|wave| wave.median).fold(0.0, f64::max)
    }

    pub fn wave_in_words(&self, wave: usize, metric: Metric) -> Option<String> {
        let People { played, median, interval: [least, most], .. } = *self.waves.get(wave)?;
        let figure = match median.map(|own| metric.format(own)) {
            None => "Half of the runs were lost before it, so it has no median.".to_owned(),
            Some(median) if most.is_finite() => {
                format!("The median is {median}, and at 95% from {} to {}.", metric.format(least), metric.format(most))
            }
            Some(median) => format!("The median is {median}, and at 95% {} or more.", metric.format(least)),
        };
        Some(format!("Wave {} was played in {played} of the runs, and ended {}.\n{figure}", wave + 1, self.lost[wave]))
    }

    pub fn of(Version { runs, script, .. }: &Version) -> Self {
        let count = |ending| runs.iter().filter(|run| run.ending == ending).count();
        let by_wave = |wave_of: fn(&PlayedRun) -> Option<usize>| {
            let mut counts = vec![0; script.0.len()];
            runs.iter().filter_map(|run| wave_of(run)).for_each(|wave| counts[wave] += 1);
            counts
        };
        let mut by_kind = BTreeMap::<TowerKind, usize>::new();
        let mut by_tile = BTreeMap::<(i32, i32), BTreeMap<TowerKind, usize>>::new();
        for tower in runs.iter().flat_map(|run| &run.towers) {
            *by_kind.entry(tower.kind).or_default() += 1;
            *by_tile.entry(Spot::from(tower.at).tile()).or_default().entry(tower.kind).or_default() += 1;
        }
        let share = |count: usize| count as f64 / runs.len() as f64;
        let mut towers = Vec::from_iter(by_kind.into_iter().map(|(kind, own)| TowerUse { kind, standing: share(own) }));
        towers.sort_by(|a, b| b.standing.total_cmp(&a.standing));
        let sites = by_tile.into_iter().filter_map(|(tile, kinds)| {
            let (&kind, _) = kinds.iter().max_by_key(|own| own.1)?;
            Some(SiteUse { at: tile.into(), share: share(kinds.values().sum()).min(1.0), kind })
        });
        Self {
            runs: runs.len(),
            won: count(Ending::Won),
            left: count(Ending::Left),
            borrowing_orders: runs.iter().filter(|run| run.borrowed_orders.is_some()).count(),
            waves: (0..script.0.len()).map_while(|wave| People::of(runs, wave)).collect(),
            lost: by_wave(|run| run.lost_in),
            differences: by_wave(|run| run.difference.map(|own| own.wave)),
            towers,
            sites: sites.collect(),
        }
    }
}
