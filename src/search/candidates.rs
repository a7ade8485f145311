//! Runs one search for each candidate, side by side, and measures each on players that no wave was bred on.

use rayon::prelude::*;

use super::character::{Leaning, SEEDS_TO_A_LEANING};
use super::clear_rate::{self, Scaled};
use super::evolve::{Breeder, Draft};
use super::rework::{completed, replaced};
use super::training::{Training, training_players};
use super::{Progress, feature, paper, review};
use crate::model::{Candidate, CandidateWave, Level, Method, Wave};
use crate::player::{
    Builder, Counted, Draw, Halt, Judge, Ledger, LevelReport, Stage, Verdict, WaveReport, figures, variance,
};
use crate::seed::{self, Purpose};
use crate::sim::{Lineup, Script};

/// Where loads are polled, the candidates are compared on one in so many of the reported players, and on at least so
/// many. All of them measure the best.
const SAMPLE: (usize, usize) = (3, 21);
/// So many times, the best one's waves that are not on target are bred again: if there are at most two, or this
/// share of all, and none is beyond so many tolerances. Other misses are not bad luck.
const SECOND_TRIES: u32 = 3;
const UNLUCKY_SHARE: f64 = 0.1;
const UNLUCKY_TOLERANCES: f64 = 4.0;

pub struct Found {
    /// By variance, then by shape. Never empty.
    pub candidates: Vec<Candidate>,
    /// Of the first.
    pub lineups: Vec<Lineup>,
    /// Of the first. Its `fights` are all that were run, for every candidate.
    pub report: LevelReport,
}

struct Entrant {
    candidate: Candidate,
    lineups: Vec<Lineup>,
    report: Option<LevelReport>,
}

/// Searches by the `judge`, with the level's own settings. The best is then measured in the `ledger`, and so in our
/// simulator. It is cancelled only if it was stopped before it had one wave.
pub fn generate(stage: &Stage, judge: &dyn Judge, ledger: &Ledger, progress: &Progress) -> Result<Found, Halt> {
    let (settings, judge) = (&stage.level.search, Counted::new(judge));
    progress.begin(settings.candidates as usize);
    let players = training_players(stage);
    let reported = Builder::draw(stage, &stage.level.player, Draw::Reported);
    let training = Training::new(stage, &players, &judge, progress);
    let (one_in, least) = SAMPLE;
    let most = (reported.len() / one_in).max(least) | 1;
    let sample = feature::spread_over(reported.len(), if training.polls() { most } else { usize::MAX });
    let sample = Vec::from_iter(sample.into_iter().map(|player| reported[player].clone()));

    let searches = (0..settings.candidates as usize).into_par_iter().with_max_len(1).map(|slot| {
        let own_count = Counted::new(&judge);
        let training = Training { slot, judge: &own_count, ..training };
        let Some(mut entrant) = find(training, seed_of(settings.seed, slot))? else { return Ok(None) };
        if settings.candidates > 1 {
            let (stage, script) = (entrant.stage(stage), Script::new(&stage.arena, &entrant.lineups));
            entrant.note(&stage, figures(&stage, &judge, &sample, &script, &progress.abandoned)?);
            entrant.candidate.sample = (sample.len() < reported.len()).then_some(sample.len() as u32);
            progress.finish(slot, entrant.candidate.clone());
        }
        Ok(Some(entrant))
    });
    let mut all: Vec<Entrant> = Vec::new();
    for entrant in searches.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten() {
        if all.iter().all(|kept| kept.lineups != entrant.lineups) {
            all.push(entrant);
        }
    }
    loop {
        all.sort_by(|Entrant { candidate: a, .. }, Entrant { candidate: b, .. }| {
            a.variance.total_cmp(&b.variance).then(b.shape.total_cmp(&a.shape))
        });
        let best = all.first_mut().ok_or(Halt::Cancelled)?;
        if let Some(report) = best.report.take() {
            let (lineups, report) = (best.lineups.clone(), LevelReport { fights: judge.fights(), ..report });
            return Ok(Found { candidates: all.into_iter().map(|own| own.candidate).collect(), lineups, report });
        }
        let stage = &best.stage(stage);
        let has_second_tries = training.polls() && settings.method == Method::Evolve;
        best.measure(Training { stage, ..training }, ledger, if has_second_tries { SECOND_TRIES } else { 0 })?;
    }
}

/// The first candidate has the level's seed, and each of the others one with the next leaning.
fn seed_of(first: u32, slot: usize) -> u32 {
    let leaning = (first / SEEDS_TO_A_LEANING + slot as u32) % Leaning::COUNT;
    let rest = seed::derive(first.into(), Purpose::Candidate, &[slot as u64]) % u64::from(SEEDS_TO_A_LEANING);
    if slot == 0 { first } else { leaning * SEEDS_TO_A_LEANING + rest as u32 }
}

impl Entrant {
    /// With its own targets.
    fn stage(&self, stage: &Stage) -> Stage {
        stage.with_curve_scale(self.candidate.curve_scale)
    }

    /// On all the reported players. A wave that is bred again does not meet them until it is measured.
    fn measure(&mut self, training: Training, ledger: &Ledger, second_tries: u32) -> Result<(), Halt> {
        let Training { stage, judge, progress, .. } = training;
        let measure = |lineups: &[Lineup]| {
            ledger.measure(stage, lineups, usize::MAX, &progress.abandoned).inspect(|report| judge.add(report.fights))
        };
        let mut report = measure(&self.lineups)?;
        for attempt in 1..=second_tries {
            let waves = unlucky_waves(&stage.level, &report);
            if waves.is_empty() || training.is_over_budget(self.lineups.len() - 1) {
                break;
            }
            let lineups = match replaced(training, self.candidate.seed.wrapping_add(attempt), &self.lineups, &waves) {
                Err(Halt::Cancelled) => break,
                found => found?,
            };
            if lineups == self.lineups {
                continue;
            }
            let again = measure(&lineups)?;
            let faults = |report: &LevelReport| (report.misses(), report.count(Verdict::Uncertain));
            if faults(&again) <= faults(&report) {
                (self.candidate.waves, self.candidate.shape) = (saved(stage, &lineups), review(stage, &lineups).score);
                (self.lineups, report) = (lineups, again);
            }
        }
        self.note(stage, report.waves.iter().map(|wave| wave.measured).collect());
        (self.candidate.sample, self.report) = (None, Some(report));
        Ok(())
    }

    fn note(&mut self, stage: &Stage, measured: Vec<f64>) {
        self.candidate.variance = variance(stage.level.targets().into_iter().zip(measured.iter().copied()));
        self.candidate.waves.iter_mut().zip(measured).for_each(|(wave, value)| wave.measured = value);
    }
}

/// The waves that are off or uncertain, if chance can explain that. Other waves would change a clear rate.
fn unlucky_waves(level: &Level, report: &LevelReport) -> Vec<usize> {
    let is_near = |wave: &WaveReport| (wave.measured - wave.target).abs() <= UNLUCKY_TOLERANCES * level.tolerance();
    let is_free = |wave: &Wave| !wave.locked && !wave.keep_groups;
    let are_few = report.misses() as f64 <= (UNLUCKY_SHARE * level.waves.len() as f64).max(2.0);
    let waves = report.waves.iter().zip(&level.waves).enumerate();
    let waves = waves.filter(|(_, (result, wave))| result.verdict != Verdict::On && is_near(result) && is_free(wave));
    waves.map(|own| own.0).filter(|_| are_few && level.wanted_clear_rate().is_none()).collect()
}

/// A locked wave keeps the designer's own spelling of its groups.
fn saved(stage: &Stage, lineups: &[Lineup]) -> Vec<CandidateWave> {
    let mut waves = Vec::from_iter(lineups.iter().map(|lineup| lineup.saved(&stage.arena, 0.0)));
    for (found, wave) in waves.iter_mut().zip(&stage.level.waves).filter(|(_, wave)| wave.locked) {
        found.groups.clone_from(&wave.groups);
    }
    waves
}

/// Its figures are yet to be measured.
fn find(training: Training, seed: u32) -> Result<Option<Entrant>, Halt> {
    let (stage, progress) = (training.stage, training.progress);
    // Even getting a crowd ready takes a while.
    if progress.is_stopped() && training.slot > 0 {
        return Ok(None);
    }
    let method = stage.level.search.method;
    let factor = clear_rate::first_factor(stage);
    let (lineups, survivors) = search(Training { stage: &stage.with_curve_scale(factor), ..training }, seed)?;
    let is_whole = lineups.len() == stage.level.waves.len();
    if !is_whole && (lineups.is_empty() || progress.has_finished_any()) {
        return Ok(None);
    }
    // The waves that a stopped search did not get to stay as they are.
    let mut found = Scaled { factor, chosen_for: factor, lineups: completed(lineups, stage.lineups()), survivors };
    if let Some(wanted) = stage.level.wanted_clear_rate() {
        found = clear_rate::meet(training, wanted, found, |training, start| match method {
            Method::Evolve => clear_rate::refit_all(training, seed, start),
            Method::Paper => search(training, seed).and_then(|found| progress.go_on().map(|()| found)),
        })?;
    }

    let Scaled { factor, lineups, .. } = found;
    let candidate = Candidate {
        seed,
        method,
        variance: 0.0,
        shape: review(stage, &lineups).score,
        simulations: training.fights(),
        basis: stage.basis,
        curve_scale: factor,
        sample: None,
        waves: saved(stage, &lineups),
    };
    Ok(Some(Entrant { candidate, lineups, report: None }))
}

/// The waves, which are only the first ones if it was stopped, and the share of the training players who clear them.
fn search(training: Training, seed: u32) -> Result<(Vec<Lineup>, f64), Halt> {
    if training.stage.level.search.method == Method::Paper {
        return paper::search(&training, seed);
    }
    let mut draft = Draft::default();
    match Breeder::new(training, seed).search(&mut draft) {
        Ok(()) | Err(Halt::Cancelled) => {
            Ok((draft.lineups(), draft.crowd().map_or(0.0, |crowd| crowd.survivors(training.stage))))
        }
        Err(failure) => Err(failure),
    }
}
