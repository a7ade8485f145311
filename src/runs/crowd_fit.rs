//! Fits a crowd to runs: its taste by their choices, and then its skill until it holds waves as well as they did.

use std::sync::Arc;

use rayon::prelude::*;

use super::{PlayedRun, Version, taste_fit};
use crate::expert::Watch;
use crate::model::Crowd;
use crate::player::{Builder, Choices, Halt, Play, Playthrough, Run, Stage, Surroundings};
use crate::sim::{Script, load_near};

/// Simulated players behind each try. Those with a fitted taste take far less time.
const PLAYERS: u32 = 81;
const PLAYERS_WITH_A_TASTE: u32 = 161;
/// Skill is moved by these steps in turn: from what the choices suggest, or from the middle if there is no taste.
const FINE_STEPS: [f64; 4] = [0.08, 0.08, 0.04, 0.02];
const COARSE_STEPS: [f64; 4] = [0.25, 0.15, 0.1, 0.05];
const SPREADS: [f64; 3] = [0.1, 0.25, 0.4];
/// Standard errors by which people may rank above or below a crowd before its taste is doubted.
const DOUBTED: f64 = 3.0;
/// More of a run's choices than this are thinned out evenly.
const CHOICES_A_RUN: usize = 150;

/// One player's wave.
#[derive(Clone, Copy)]
struct WaveResult {
    leaks: f64,
    /// Unknown for a run that does not replay as it was recorded.
    load: Option<f64>,
}

/// All that a fit needs of one run.
pub struct Evidence {
    /// Its place among the fit's versions.
    version: usize,
    results: Vec<WaveResult>,
    choices: Choices,
}

/// How people rank among a crowd's players, from 0 for better than all to 1 for worse.
#[derive(Clone, Copy)]
struct Standing {
    /// Their mean rank, less a half.
    weakness: f64,
    standard_error: f64,
    /// Their ranks' standard deviation, less that of the crowd's own players.
    excess_spread: f64,
}

/// By version, player and wave.
type Results = Arc<Vec<Vec<Vec<WaveResult>>>>;

pub struct Fitter<'a> {
    versions: &'a [&'a Version],
    /// The level as it stands, and its crowd.
    stage: &'a Stage,
    crowd: &'a Crowd,
    watch: Watch<'a>,
    tried: Vec<(Crowd, Results)>,
}

type Fallible<T> = Result<T, Halt>;

impl Evidence {
    pub fn of(
        versions: &[&Version],
        version: usize,
        around: Option<&Surroundings>,
        run: &PlayedRun,
        watch: Watch,
    ) -> Fallible<Self> {
        let (stage, script) = (&*versions[version].stage, &run.script);
        let (layout, is_faithful) = (run.layout(), run.difference.is_none());
        let player = Builder::fixed(stage, &layout);
        let replayed = results(stage, script, &player, run.leaks.len(), watch)?;
        let results = replayed
            .iter()
            .zip(&run.leaks)
            .map(|(own, &leaks)| WaveResult { leaks, load: own.load.filter(|_| is_faithful) });
        // A game that records no builds says nothing of taste.
        let mut choices = Choices::default();
        if let Some(around) = around.filter(|_| is_faithful || !layout.builds.is_empty()) {
            let history = Run::new(stage, player.dice).finish(stage, &player, script, &mut (), watch.cancel)?.history;
            choices = Choices::of(stage, around, script, player.dice, &history, run.end);
            thin_out(&mut choices.buying);
            thin_out(&mut choices.placing);
        }
        Ok(Self { version, results: results.collect(), choices })
    }
}

fn thin_out<T>(all: &mut Vec<T>) {
    let (stride, mut places) = (all.len().div_ceil(CHOICES_A_RUN), 0..);
    all.retain(|_| places.next().is_some_and(|place| place % stride == 0));
}

fn results(stage: &Stage, script: &Script, player: &Builder, waves: usize, watch: Watch) -> Fallible<Vec<WaveResult>> {
    let mut play = Playthrough::new(stage, player, Run::new(stage, player.dice), script);
    let results = (0..waves).map(|_| {
        watch.check()?;
        let leaks = play.tally().leaks.into();
        let load =
            load_near(1.0, |multiplier| if multiplier == 1.0 { Ok(leaks == 0.0) } else { play.holds(multiplier) })?;
        play.next_wave()?;
        Ok(WaveResult { leaks, load: Some(load) })
    });
    results.collect()
}

impl<'a> Fitter<'a> {
    pub fn new(versions: &'a [&'a Version], stage: &'a Stage, crowd: &'a Crowd, watch: Watch<'a>) -> Self {
        Self { versions, stage, crowd, watch, tried: Vec::new() }
    }

    /// A taste is given up only if no skill brings its players near the people, and the crowd's own model does better.
    pub fn fit(&mut self, runs: &[&Evidence]) -> Fallible<Crowd> {
        let choosers = Vec::from_iter(runs.iter().map(|run| (&*self.versions[run.version].stage, &run.choices)));
        let mut best = None;
        if let Some(own) = taste_fit::fit(&choosers, self.stage).filter(|_| self.stage.compiled.maze.is_none()) {
            let crowd = Crowd { skill: own.skill, spread: own.spread, taste: Some(own.taste), ..self.crowd.clone() };
            let (crowd, standing) = self.fit_skill(crowd, &FINE_STEPS, runs)?;
            if standing.weakness.abs() <= DOUBTED * standing.standard_error {
                return Ok(crowd);
            }
            best = Some((crowd, standing));
        }
        let start = Crowd { skill: 0.5, spread: SPREADS[1], taste: None, ..self.crowd.clone() };
        let (crowd, standing) = self.fit_skill(start, &COARSE_STEPS, runs)?;
        if let Some(best) = best.filter(|own| own.1.weakness.abs() <= standing.weakness.abs()) {
            return Ok(best.0);
        }
        let spreads = SPREADS.into_iter().map(|spread| {
            let crowd = Crowd { spread, ..crowd.clone() };
            Ok((self.standing(&crowd, runs)?.excess_spread.abs(), crowd))
        });
        let spreads = spreads.collect::<Fallible<Vec<_>>>()?;
        Ok(spreads.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(crowd, |own| own.1))
    }

    fn fit_skill(&mut self, mut crowd: Crowd, steps: &[f64], runs: &[&Evidence]) -> Fallible<(Crowd, Standing)> {
        let mut standing = self.standing(&crowd, runs)?;
        let mut best = (crowd.clone(), standing);
        for step in steps {
            if standing.weakness.abs() <= standing.standard_error {
                break;
            }
            let skill = (crowd.skill - step.copysign(standing.weakness)).clamp(0.0, 1.0);
            crowd.skill = (skill * 1e3).round() / 1e3;
            standing = self.standing(&crowd, runs)?;
            if standing.weakness.abs() < best.1.weakness.abs() {
                best = (crowd.clone(), standing);
            }
        }
        Ok(best)
    }

    fn standing(&mut self, crowd: &Crowd, runs: &[&Evidence]) -> Fallible<Standing> {
        let results = self.results(crowd)?;
        let people = Vec::from_iter(runs.iter().map(|run| rank(&run.results, &results[run.version])));
        let peers = Vec::from_iter(results.iter().flat_map(|players| players.iter().map(|own| rank(own, players))));
        let (mean, deviation) = mean_and_deviation(&people);
        let own_deviation = mean_and_deviation(&peers).1;
        let variance = deviation * deviation / people.len() as f64 + own_deviation * own_deviation / peers.len() as f64;
        Ok(Standing { weakness: mean - 0.5, standard_error: variance.sqrt(), excess_spread: deviation - own_deviation })
    }

    fn results(&mut self, crowd: &Crowd) -> Fallible<Results> {
        if let Some(known) = self.tried.iter().find(|own| own.0 == *crowd) {
            return Ok(known.1.clone());
        }
        let watch = self.watch;
        let by_version = self.versions.iter().map(|version| {
            let players = Builder::checkers(
                &version.stage,
                crowd,
                if crowd.taste.is_some() { PLAYERS_WITH_A_TASTE } else { PLAYERS },
            );
            players
                .par_iter()
                .map(|player| results(&version.stage, &version.script, player, version.script.0.len(), watch))
                .collect()
        });
        let results = Arc::new(by_version.collect::<Fallible<Vec<_>>>()?);
        self.tried.push((crowd.clone(), results.clone()));
        Ok(results)
    }
}

/// The share of the players who did better, ties counting half: a mean over the waves, and over leaks and load.
fn rank(own: &[WaveResult], players: &[Vec<WaveResult>]) -> f64 {
    let share = |wave: usize, part: fn(WaveResult) -> Option<f64>| {
        let own = part(own[wave])?;
        let better =
            players.iter().filter_map(|other| part(other[wave])).map(|other| (own.total_cmp(&other) as i8 + 1) as f64);
        Some(better.sum::<f64>() / 2.0 / players.len() as f64)
    };
    let shares =
        (0..own.len()).flat_map(|wave| [share(wave, |own| Some(own.leaks.round())), share(wave, |own| own.load)]);
    mean_and_deviation(&Vec::from_iter(shares.flatten())).0
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|own| (own - mean) * (own - mean)).sum();
    (mean, (squares / (values.len() as f64 - 1.0).max(1.0)).sqrt())
}
