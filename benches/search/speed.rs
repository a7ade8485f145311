//! How long a designer waits.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Builder, Draw, Simulator, measure};
use wavewright::unstable::search::{Progress, refit};

use super::{best, fixture, median, stage};

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn run() {
    let traps = fixture("traps.json");
    let search = |seed, candidates| {
        let stage = stage(&traps, "crowd", |level| (level.search.seed, level.search.candidates) = (seed, candidates));
        seconds(|| best(&stage, &Progress::default()))
    };
    println!("crowd, one candidate: {:.2} s", median((1..=9).map(|seed| search(seed, 1))));

    let [one, two] = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let pairs: Vec<_> = (1..=5).map(|seed| [&one, &two].map(|pool| pool.install(|| search(seed, 4)))).collect();
    let [alone, together] = [0, 1].map(|at| pairs.iter().map(|pair| pair[at]).sum::<f64>() / pairs.len() as f64);
    println!(
        "crowd, four candidates: {alone:.2} s on one thread, {together:.2} s on two, {:.2} times",
        alone / together
    );

    refits(&traps, "crowd", 1.0);
    refits(&traps, "load", 0.1);
    refits(&fixture("released/siege.json"), "siege", 0.1);

    for name in ["outpost", "siege", "frontier"] {
        let project = project_file::load(Path::new(&format!("preset:{name}"))).unwrap();
        let stage = stage(&project, name, |_| ());
        let mut misses = 0;
        let taken = seconds(|| misses = best(&stage, &Progress::default()).report.misses());
        println!("{name}, {} candidates: {taken:.1} s, {misses} waves miss", stage.level.search.candidates);
    }
}

/// Moves each point of the curve in turn.
fn refits(project: &Project, id: &str, by: f64) {
    let found = best(&stage(project, id, |_| ()), &Progress::default()).candidates.remove(0);
    let times = (0..found.waves.len()).step_by(found.waves.len().div_ceil(10)).map(|wave| {
        let stage = stage(project, id, |level| {
            level.apply(&found);
            level.waves[wave].target += by;
        });
        let mut lineups = Vec::new();
        let fitting = seconds(|| lineups = refit(&stage, &Simulator, &[wave], &Progress::default()).unwrap());
        let players = || Builder::draw(&stage, &stage.level.player, Draw::Reported);
        [fitting, seconds(|| measure(&stage, &Simulator, &players(), &lineups, &AtomicBool::new(false)))]
    });
    let times = Vec::from_iter(times);
    let [fitting, measuring] = [0, 1].map(|at| median(times.iter().map(|own| own[at])) * 1e3);
    let waves = found.waves.len();
    println!("{id}, one of {waves} points moved: {fitting:.0} ms to refit, and {measuring:.0} ms to measure");
}
