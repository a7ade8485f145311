//! A wave's fates as a few curves, and how far two sets of those are apart.
//!
//! No enemy of ours is any one of the game's, so each measure is sorted within a kind: the shortest life is held
//! against the shortest, and so on.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::runs::{End, Outcome};
use crate::model::{Cell, Spot};
use crate::player::Stage;
use crate::sim::{Distance, EnemyKind, RoadIndex, Routes, World};

/// A kind's sorted values are averaged in at most so many steps.
const STEPS: usize = 12;

/// What is compared: the leaks; how far along its road each enemy got, and how long it lasted; how fast it went; and
/// how far from the middle of the road it was.
pub const MEASURES: usize = 5;
pub const LEAKS: usize = 0;
pub const REACH: usize = 1;
/// By measure: a gap below this is rounding, or too small to matter.
pub const FLOORS: [f64; MEASURES] = [0.15, 0.01, 0.015, 0.012, 0.05];
/// The share of a floor within which two values are as good as the same, when their odds are taken.
const GRAIN: f64 = 0.3;
/// Odds are taken of no more of a wave's runs than this.
const MOST_RUNS: usize = 8;
/// The measure that each of an enemy's values belongs to.
const MEASURE_OF: [usize; 5] = [REACH, 2, 3, 4, 4];

type Values = [f64; MEASURE_OF.len()];

/// Measures the fates of one wave. It is the same for the game and for every replay.
pub struct Ruler {
    /// As they were entered and, in a maze, with all equally short ways.
    roads: Routes,
    ways: Option<Routes>,
    /// One of those ways for each cell that any passes, which saves trying them all.
    way_through: FxHashMap<Cell, RoadIndex>,
    /// Their mean, tile by tile. These two are empty unless the map has one path, and that is a maze.
    middle: Vec<Spot>,
    /// Those that the game's fates have.
    kinds: Vec<Kind>,
}

struct Kind {
    enemy: EnemyKind,
    /// As listed, in tiles a second.
    speed: f64,
    flying: bool,
    steps: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub leaks: f64,
    /// By measure: the variance of the runs, if it is a mean of several.
    pub variance: Option<[f64; MEASURES]>,
    /// Those runs, if they differ.
    runs: Vec<Profile>,
    /// By kind of the ruler's, and by step. It is empty for a kind that did not enter.
    curves: Vec<Vec<Values>>,
}

/// Between the game and some replays with different dice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    /// By measure: the mean product of two replays' differences, which is the square of what their dice do not explain.
    pub lasting: [f64; MEASURES],
    /// The mean of those differences' squares.
    pub whole: [f64; MEASURES],
    /// The square of how much more the replays vary than the game's runs do, or less, if there are several.
    pub of_chance: [f64; MEASURES],
    /// By measure: how unlike the replays each of those runs is. It is an energy score on a logarithmic scale, so a
    /// fate that is nearly the same each time tells as much as one that varies widely.
    pub unlikeness: [f64; MEASURES],
    /// The replays' mean, and the variance of one.
    pub leaks: [f64; 2],
    /// Their mean of [`Profile::reach`].
    pub reach: f64,
}

impl Gap {
    /// By measure: that of one replay.
    pub fn variance(&self) -> [f64; MEASURES] {
        std::array::from_fn(|measure| (self.whole[measure] - self.lasting[measure]).max(0.0))
    }
}

impl Ruler {
    pub fn new(opening: &World, stage: &Stage, wandering: &Stage, outcomes: &[&Outcome]) -> Self {
        let kinds = BTreeSet::from_iter(outcomes.iter().flat_map(|outcome| &outcome.ends).map(|end| end.enemy));
        let kinds = Vec::from_iter(kinds.into_iter().map(|kind| {
            let counts = outcomes.iter().map(|outcome| outcome.ends.iter().filter(|end| end.enemy == kind).count());
            let (stats, steps) = (&stage.compiled[kind], counts.max().unwrap_or(1).min(STEPS));
            Kind { enemy: kind, speed: stats.step.tiles() * 60.0, flying: stats.flying, steps }
        }));
        let ways = (!kinds.is_empty()).then(|| opening.routes_under(&wandering.compiled)).flatten();
        let of_way = |ways: &Routes, way: RoadIndex| ways.cells(way).into_iter().map(move |cell| (cell, way));
        let is_one_maze = |ways: &&Routes| ways.paths == 1;
        let cells = ways
            .iter()
            .filter(is_one_maze)
            .flat_map(|ways| (ways.lanes..ways.entries).flat_map(move |way| of_way(ways, RoadIndex(way))));
        let all = Vec::from_iter(
            ways.iter()
                .filter(is_one_maze)
                .flat_map(|ways| (ways.lanes..ways.entries).map(|way| ways.cells(RoadIndex(way)))),
        );
        let middle = (0..all.first().map_or(0, Vec::len)).map(|step| {
            let sum = all.iter().fold([0.0; 2], |[x, y], way| [x + f64::from(way[step].0), y + f64::from(way[step].1)]);
            Spot::from(sum.map(|part| part / all.len() as f64))
        });
        Self { roads: opening.routes().clone(), way_through: cells.collect(), middle: middle.collect(), ways, kinds }
    }

    pub fn has_fates(&self) -> bool {
        !self.kinds.is_empty()
    }

    pub fn profile(&self, outcome: &Outcome) -> Profile {
        let curves = self.kinds.iter().map(|kind| {
            let (ends, steps) = (outcome.ends.iter().filter(|end| end.enemy == kind.enemy), kind.steps);
            let values = Vec::from_iter(ends.map(|end| self.values(end, kind)));
            let mut curve = vec![[0.0; MEASURE_OF.len()]; if values.is_empty() { 0 } else { steps }];
            for place in 0..MEASURE_OF.len() {
                let mut sorted = Vec::from_iter(values.iter().map(|values| values[place]));
                sorted.sort_by(f64::total_cmp);
                for (step, mean) in curve.iter_mut().enumerate() {
                    let first = step * sorted.len() / steps;
                    let part = &sorted[first..((step + 1) * sorted.len() / steps).max(first + 1)];
                    mean[place] = part.iter().sum::<f64>() / part.len() as f64;
                }
            }
            curve
        });
        Profile { leaks: outcome.leaks, curves: curves.collect(), ..Profile::default() }
    }

    fn values(&self, end: &End, kind: &Kind) -> Values {
        let ways = self.ways.as_ref().unwrap_or(&self.roads);
        let along = match self.way_through.get(&end.at.tile()).filter(|_| !kind.flying) {
            Some(&way) => ways.nearest_of([way].into_iter(), end.at.into()),
            None => nearest(ways, kind, end.at),
        };
        let road = &ways[RoadIndex::of(along)];
        let walked = if end.leaked { road.length() } else { along - road.start }.tiles();
        let (reach, from) = (walked / road.length().tiles(), |middle: Spot| [end.at.x - middle.x, end.at.y - middle.y]);
        let [across, down] = match self.middle.get(walked.round() as usize).filter(|_| !kind.flying) {
            _ if end.leaked => [0.0; 2],
            // In a maze, routes differ in how far they fan out early, and how far late.
            Some(&middle) => [1.0 - reach, reach].map(|share| 2.0 * share * share * end.at.distance(middle)),
            None if self.ways.is_some() => from(self.roads.point_at(nearest(&self.roads, kind, end.at)).into()),
            None => from(ways.point_at(along).into()),
        };
        // A tile is added to each, so that the first few ticks of a life do not count for much.
        let (life, way) = (libm::log(kind.speed * end.seconds + 1.0), libm::log(walked + 1.0));
        [reach, life, way - life, across, down]
    }
}

/// The place that is nearest on any road that such an enemy takes.
fn nearest(routes: &Routes, kind: &Kind, at: Spot) -> Distance {
    let is_taken = |&road: &usize| {
        let is_by_air = (routes.paths..routes.lanes).contains(&road);
        if kind.flying { !routes[RoadIndex(road)].is_in_maze() } else { !is_by_air }
    };
    routes.nearest_of((0..routes.entries).filter(is_taken).map(RoadIndex), at.into())
}

impl Profile {
    pub fn mean(all: &[Self]) -> Self {
        let curves = (0..all[0].curves.len()).map(|kind| {
            let known = Vec::from_iter(all.iter().map(|one| &one.curves[kind]).filter(|curve| !curve.is_empty()));
            let mean = |step: usize, place: usize| {
                known.iter().map(|curve| curve[step][place]).sum::<f64>() / known.len() as f64
            };
            (0..known[0].len()).map(|step| std::array::from_fn(|place| mean(step, place))).collect()
        });
        let leaks = all.iter().map(|one| one.leaks).sum::<f64>() / all.len() as f64;
        let mean = Self { leaks, curves: curves.collect(), ..Self::default() };
        let differ = all.iter().any(|one| one.curves != all[0].curves);
        let runs = all.iter().take(if differ { MOST_RUNS } else { 0 }).cloned().collect();
        Self { variance: (all.len() > 1).then(|| mean.gap_to(all).variance()), runs, ..mean }
    }

    /// The share of its road that an enemy walks, on average over the kinds.
    pub fn reach(&self) -> f64 {
        let steps = self.curves.iter().flatten();
        steps.clone().map(|step| step[0]).sum::<f64>() / steps.count().max(1) as f64
    }

    /// From the game's to these replays'.
    pub fn gap_to(&self, replays: &[Self]) -> Gap {
        let mut gap = Gap::default();
        let mut add = |measure: usize, weight: f64, differences: &mut dyn Iterator<Item = f64>| {
            let [count, sum, squares] =
                differences.fold([0.0; 3], |[count, sum, squares], one| [count + 1.0, sum + one, squares + one * one]);
            let whole = squares / count.max(1.0);
            let lasting = if count > 1.0 { (sum * sum - squares) / (count * (count - 1.0)) } else { whole };
            gap.lasting[measure] += weight * lasting;
            gap.whole[measure] += weight * whole;
            whole - lasting
        };
        // Chance moves a count by about its root.
        let variance =
            add(LEAKS, 1.0 / (self.leaks + 2.0), &mut replays.iter().map(|replay| replay.leaks - self.leaks));
        // A lone boss counts for less than a pack, but for more than one of the pack.
        let all: f64 = self.curves.iter().map(|curve| (curve.len() as f64).sqrt()).sum();
        let mut unlikeness = [0.0; MEASURES];
        for (kind, curve) in self.curves.iter().enumerate() {
            let weight = 1.0 / (all * (curve.len() as f64).sqrt());
            for (step, real) in curve.iter().enumerate() {
                let ours = replays.iter().filter_map(|replay| replay.curves[kind].get(step));
                for (place, measure) in MEASURE_OF.into_iter().enumerate() {
                    add(measure, weight, &mut ours.clone().map(|ours| ours[place] - real[place]));
                }
                if !self.runs.is_empty() {
                    let runs: SmallVec<[_; MOST_RUNS]> =
                        self.runs.iter().filter_map(|run| run.curves[kind].get(step)).collect();
                    let ours: SmallVec<[_; 64]> = ours.collect();
                    for (place, &measure) in MEASURE_OF[..3].iter().enumerate() {
                        unlikeness[measure] += weight * energy_score(&ours, &runs, place);
                    }
                }
            }
        }
        if let Some(of_game) = self.variance {
            // A few runs say little of their variance, so half as much again goes free.
            let ours = gap.variance();
            let beyond = |one: f64, other: f64| (one.sqrt() - 1.5 * other.sqrt()).max(0.0).powi(2);
            gap.of_chance = std::array::from_fn(|measure| {
                beyond(ours[measure], of_game[measure]) + beyond(of_game[measure], ours[measure])
            });
            gap.of_chance[LEAKS] = 0.0;
        }
        let mean = |part: fn(&Self) -> f64| replays.iter().map(part).sum::<f64>() / replays.len() as f64;
        Gap { leaks: [mean(|replay| replay.leaks), variance.max(0.0)], reach: mean(Self::reach), unlikeness, ..gap }
    }
}

/// The mean distance from a replay's value to a run's, less half of that to the next two replays'. Distances are
/// logarithms, so their sum takes only one.
fn energy_score(replays: &[&Values], runs: &[&Values], place: usize) -> f64 {
    let grain = GRAIN * FLOORS[MEASURE_OF[place]];
    let apart = |one: &Values, other: &Values| 1.0 + (one[place] - other[place]).abs() / grain;
    let of_replay = |(index, one): (usize, &&Values)| {
        let to_runs: f64 = runs.iter().map(|run| apart(one, run)).product();
        let to_others: f64 =
            [1, 2].map(|on| apart(one, replays[(index + on.min(replays.len() - 1)) % replays.len()])).iter().product();
        libm::log(to_runs) / runs.len().max(1) as f64 - libm::log(to_others) / 4.0
    };
    replays.iter().enumerate().map(of_replay).sum::<f64>() / replays.len().max(1) as f64
}
