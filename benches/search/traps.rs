//! The levels on which a naive search goes wrong, each over 20 seeds with the default settings.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use wavewright::unstable::model::{Crowd, Player, Project};
use wavewright::unstable::player::{Builder, Draw, LevelReport, Simulator, Stage, measure};
use wavewright::unstable::search::{Found, Progress, review};
use wavewright::unstable::workflow::Opened;

use super::{SEEDS, best, fixture, mean, outsiders, stage};

pub fn run() {
    let (published, traps) = (fixture("published.json"), fixture("traps.json"));
    for (project, id) in [(&published, "three"), (&published, "five"), (&published, "seven"), (&traps, "runaway")] {
        let results = search(project, id);
        let exact = results.iter().filter(|(_, found)| found.candidates[0].variance == 0.0).count();
        println!("{id}: exact in {exact} of {}; {}", results.len(), rules(&results));
    }
    for id in ["crowd", "load"] {
        crowd(id, &search(&traps, id));
    }

    let (mut opened, started) = (Opened::new(traps, "traps.json"), Instant::now());
    let level = opened.levels(Some("impossible")).unwrap()[0];
    let notes = opened.generate(level, &Progress::default()).unwrap().assessment.notes;
    println!("impossible: after {:.2} s, {}", started.elapsed().as_secs_f64(), notes[0]);
}

fn search(project: &Project, id: &str) -> Vec<(Stage, Found)> {
    let searches = SEEDS.map(|seed| {
        let stage = stage(project, id, |level| level.search.seed = seed);
        let found = best(&stage, &Progress::default());
        (stage, found)
    });
    searches.collect()
}

fn rules(results: &[(Stage, Found)]) -> String {
    let keeping = results.iter().filter(|(stage, found)| review(stage, &found.lineups).breaches.is_empty()).count();
    let smallest = results.iter().flat_map(|(_, found)| &found.lineups).map(|lineup| lineup.size()).min();
    format!("every shape rule kept in {keeping}; smallest wave {}", smallest.unwrap_or(0))
}

/// A draw that played no part in the search, nor in choosing among its candidates.
pub fn on_fresh_crowd(stage: &Stage, found: &[wavewright::unstable::sim::Lineup], seed: u32) -> LevelReport {
    let crowd = Player::Crowd(Crowd { seed: 1_000 + seed, ..Crowd::default() });
    let players = Builder::draw(stage, &crowd, Draw::Reported);
    measure(stage, &Simulator, &players, found, &AtomicBool::new(false)).unwrap()
}

fn crowd(id: &str, results: &[(Stage, Found)]) {
    let fresh: Vec<_> =
        results.iter().zip(SEEDS).map(|((stage, found), seed)| on_fresh_crowd(stage, &found.lineups, seed)).collect();
    let spread = |values: Vec<f64>| {
        format!("mean {:.3}, worst {:.3}", mean(values.clone()), values.into_iter().fold(0.0, f64::max))
    };
    let passes = results.iter().filter(|(_, found)| found.report.misses() == 0).count();
    println!("{id}: no wave misses in {passes} of {}; {}", results.len(), rules(results));
    println!("  error as reported: {}", spread(results.iter().map(|(_, found)| found.report.mean_error()).collect()));
    println!("  error on a fresh crowd: {}", spread(fresh.iter().map(LevelReport::mean_error).collect()));
    let unfair = fresh.iter().flat_map(|report| &report.waves).filter(|wave| wave.is_unfair()).count();
    println!(
        "  unfair waves on a fresh crowd: {unfair} of {}",
        fresh.iter().map(|report| report.waves.len()).sum::<usize>()
    );
    if id == "crowd" {
        let share = |report: &LevelReport| report.crowd.as_ref().unwrap().best_tenth_lives_lost / report.lives_lost;
        println!("  best tenth's lives lost over the median's: {}", spread(fresh.iter().map(share).collect()));
    }
    for school in outsiders::SCHOOLS {
        let errors = results.iter().map(|(stage, found)| outsiders::error(stage, &found.lineups, school));
        println!("  error on {school:?}: {}", spread(errors.collect()));
    }
}
