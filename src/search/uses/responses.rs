//! Each wave at many sizes, with what each would measure. With those, a new target is a look-up.

use crate::model::{CandidateWave, Level, Metric, Wave};
use crate::player::{Counted, Halt, Simulator, Stage};
use crate::search::Progress;
use crate::search::evaluator::{Aim, Fit, Training, training_players};
use crate::search::evolve::{Order, Walk};
use crate::search::rules::Constraints;

/// Loads are fitted this logarithm apart, and forecast at these between.
const LOAD_STEP: f64 = 0.2;
const BETWEEN: [f64; 8] = [-0.1, -0.075, -0.05, -0.025, 0.025, 0.05, 0.075, 0.1];
/// They reach from this load to so many times the curve's top, which is as far as its plot does.
const LEAST_LOAD: f64 = 0.25;
const HEADROOM: f64 = 1.3;
/// A wave stays as it was while it is within this share of the tolerance.
const NO_NEED: f64 = 0.4;

pub struct Responses(Vec<Response>);

struct Response {
    /// The wave as it was comes first.
    sizes: Vec<Size>,
    /// The gold before it, if more would buy more towers.
    gold: Option<f64>,
}

struct Size {
    wave: CandidateWave,
    bounty: f64,
}

/// `figures` are what its waves measure as they stand.
pub fn responses(stage: &Stage, figures: &[f64], progress: &Progress) -> Result<Responses, Halt> {
    progress.begin(1);
    let mut stage = stage.clone();
    stage.level.search.budget = None;
    let (stage, level) = (&stage, &stage.level);
    let (players, judge) = (training_players(stage, Fit::Provisional, level.search.seed), Counted::new(&Simulator));
    let (constraints, lineups) = (Constraints::new(stage), stage.lineups());
    let orders = Vec::from_iter(lineups.iter().map(Order::Pass));
    let mut walk = Walk::new(Training::new(stage, &players, &judge, progress), &constraints, level.search.seed, 0);
    let responses = lineups.iter().zip(&level.waves).zip(figures).map(|((lineup, wave), &measured)| {
        let as_it_is = CandidateWave { measured, groups: wave.groups.clone(), hp_scale: wave.hp_scale };
        let mut sizes = vec![Size { wave: as_it_is, bounty: constraints.bounty(&lineup.squads) }];
        let mut means = None;
        for targets in targets_around(level, measured).iter().filter(|_| !wave.locked && lineup.size() > 0) {
            let mut place = walk.place(&orders);
            place.surroundings.aim = Aim::at(&place.surroundings.evaluator.training, measured);
            means = Some(place.surroundings.means);
            for (lineup, value) in place.refit_to_each(lineup, targets, &BETWEEN)? {
                sizes.push(Size {
                    wave: lineup.saved(&stage.compiled, value),
                    bounty: constraints.bounty(&lineup.squads),
                });
            }
        }
        walk.step(&orders)?;
        Ok(Response { sizes, gold: means.filter(|means| means.is_spending()).map(|means| means.earned) })
    });
    responses.collect::<Result<_, _>>().map(Responses)
}

/// Those above this figure and those below it, each from the nearest.
fn targets_around(level: &Level, figure: f64) -> [Vec<f64>; 2] {
    let top = |least: f64| HEADROOM * level.targets().into_iter().fold(least, f64::max);
    let (bottom, top, figure) = match level.metric {
        Metric::Load => (LEAST_LOAD, top(1.0), figure.clamp(LEAST_LOAD, top(1.0)) * libm::exp(LOAD_STEP / 2.0)),
        _ => (0.0, top(6.0).ceil(), figure.min(top(6.0)).round() + 1.0),
    };
    let next = |value: f64, way: f64| match level.metric {
        Metric::Load => value * libm::exp(way * LOAD_STEP),
        _ => value + way * (value * LOAD_STEP / 2.0).round().max(1.0),
    };
    let above = std::iter::successors(Some(figure), |&value| Some(next(value, 1.0))).take_while(|&value| value <= top);
    let below = std::iter::successors(Some(figure), |&value| Some(next(value, -1.0))).skip(1);
    [above.collect(), below.take_while(|&value| value >= bottom).collect()]
}

impl Responses {
    /// For each of these waves, the size that is nearest to its target now, with what it should measure. A wave is left
    /// out if it is no longer one that they were found for.
    pub fn look_up(&self, level: &Level, moved: impl Fn(usize) -> bool) -> Vec<(usize, CandidateWave)> {
        let (mut found, mut more_gold) = (Vec::new(), 0.0);
        for (index, (wave, response)) in level.waves.iter().zip(&self.0).enumerate() {
            let Some(mut size) = response.nearest_to(wave).filter(|_| self.0.len() == level.waves.len()) else {
                continue;
            };
            if moved(index) && !wave.locked {
                // A defence grows with its gold.
                let gold = response.gold.filter(|_| level.metric == Metric::Load);
                let factor = gold.map_or(1.0, |gold| gold / (gold + more_gold).max(gold / 2.0));
                let error = |size: &&Size| (size.wave.measured * factor - level.target(index)).abs();
                let nearest = response.sizes.iter().min_by(|a, b| error(a).total_cmp(&error(b)));
                let as_it_was = response.sizes.first().filter(|size| error(size) <= NO_NEED * level.tolerance());
                size = as_it_was.or(nearest).unwrap_or(size);
                found.push((index, CandidateWave { measured: size.wave.measured * factor, ..size.wave.clone() }));
            }
            more_gold += size.bounty - response.sizes[0].bounty;
        }
        found
    }
}

impl Response {
    /// The size that the wave is, or else one with the same enemies and about as many.
    fn nearest_to(&self, wave: &Wave) -> Option<&Size> {
        let is_alike =
            |size: &&Size| size.wave.groups.iter().map(|it| &it.enemy).eq(wave.groups.iter().map(|it| &it.enemy));
        let distance = |size: &&Size| -> u32 {
            size.wave.groups.iter().zip(&wave.groups).map(|(a, b)| a.count.abs_diff(b.count)).sum()
        };
        self.sizes.iter().filter(is_alike).min_by_key(distance)
    }
}
