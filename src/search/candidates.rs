//! Runs one search for each candidate, side by side, and measures each on players that no search has met.

use rayon::prelude::*;

use super::rehearsal::Rehearsal;
use super::{Progress, evolve, paper, review};
use crate::model::{Candidate, CandidateWave, Method};
use crate::player::{Builder, Counted, Draw, Halt, Judge, LevelReport, Stage, measure};
use crate::seed::{self, Purpose};
use crate::sim::Lineup;

pub struct Found {
    pub candidate: Candidate,
    pub lineups: Vec<Lineup>,
    pub report: LevelReport,
}

pub struct Harvest {
    /// By variance, then by shape. Empty only if the search was stopped before it had one wave.
    pub found: Vec<Found>,
    /// Every fight run, those for candidates that turned out alike included.
    pub fights: u64,
}

/// Searches with the level's own settings.
pub fn generate(stage: &Stage, judge: &dyn Judge, progress: &Progress) -> Result<Harvest, Halt> {
    let (settings, judge) = (&stage.level.search, Counted::new(judge));
    let [training, reported] =
        [Draw::Training, Draw::Reported].map(|draw| Builder::draw(stage, &stage.level.player, draw));
    progress.begin(settings.candidates as usize);
    let searches = (0..settings.candidates as usize).into_par_iter().with_max_len(1).map(|slot| {
        let derived = seed::derive(settings.seed.into(), Purpose::Candidate, &[slot as u64]) % 1_000_000;
        let rehearsal = Rehearsal { slot, ..Rehearsal::new(stage, &training, &judge, progress) };
        find(&rehearsal, &reported, if slot == 0 { settings.seed } else { derived as u32 })
    });
    let mut all: Vec<Found> = searches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    all.sort_by(|a, b| {
        let (a, b) = (&a.candidate, &b.candidate);
        a.variance.total_cmp(&b.variance).then(b.shape.total_cmp(&a.shape))
    });
    let mut found: Vec<Found> = Vec::new();
    for next in all {
        if found.iter().all(|kept| kept.lineups != next.lineups) {
            found.push(next);
        }
    }
    Ok(Harvest { found, fights: judge.fights() })
}

fn find(rehearsal: &Rehearsal, reported: &[Builder], seed: u32) -> Result<Option<Found>, Halt> {
    let (stage, progress) = (rehearsal.stage, rehearsal.progress);
    // Even getting a crowd ready takes a while.
    if progress.is_stopped() && rehearsal.slot > 0 {
        return Ok(None);
    }
    let method = stage.level.search.method;
    let mut lineups = match method {
        Method::Evolve => evolve::search(rehearsal, seed)?,
        Method::Paper => paper::search(rehearsal, seed)?,
    };
    let is_whole = lineups.len() == stage.level.waves.len();
    if !is_whole && (lineups.is_empty() || progress.has_finished_any()) {
        return Ok(None);
    }
    // The waves that a stopped search did not get to stay as they are.
    lineups.extend(stage.lineups().drain(lineups.len()..));

    let report = measure(stage, &rehearsal.judge, reported, &lineups, &progress.abandoned)?;
    let waves = lineups.iter().zip(&report.waves).map(|(lineup, wave)| CandidateWave {
        measured: wave.measured,
        groups: lineup.groups(&stage.arena),
        hp_scale: lineup.hp_scale,
    });
    let mut waves: Vec<_> = waves.collect();
    // A locked wave keeps the designer's own spelling of its groups.
    for (found, wave) in waves.iter_mut().zip(&stage.level.waves).filter(|(_, wave)| wave.locked) {
        found.groups.clone_from(&wave.groups);
    }
    let candidate = Candidate {
        seed,
        method,
        variance: report.variance(),
        shape: review(stage, &lineups).score,
        simulations: rehearsal.judge.fights(),
        basis: stage.basis,
        waves,
    };
    progress.finish(rehearsal.slot, candidate.clone());
    Ok(Some(Found { candidate, lineups, report }))
}
