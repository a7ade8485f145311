//! How long a designer waits: for Generate's first wave, and for a clear rate against a refit.

use std::path::Path;
use std::time::{Duration, Instant};

use wavewright::unstable::editor::Document;
use wavewright::unstable::model::{Level, Project};
use wavewright::unstable::player::{Ledger, Simulator};
use wavewright::unstable::search::{Progress, generate, mend};

use super::{SEEDS, median, stage};

pub fn run() {
    for name in ["outpost", "frontier", "garrison", "labyrinth", "siege"] {
        let project = Document::open(Path::new(&format!("preset:{name}"))).unwrap().project;
        let seeds = || SEEDS.take(3);
        let first = seeds().map(|seed| until_the_first_wave(&project, seed)).fold(0.0, f64::max);
        println!("{name}: the first wave after {first:.2} s at most");
        if name != "siege" {
            let raised = |level: &mut Level| level.waves.iter_mut().for_each(|wave| wave.target += 0.1);
            let refit = median(seeds().map(|seed| refitting(&project, seed, raised)));
            let rate = median(seeds().map(|seed| refitting(&project, seed, |level| level.clear_rate = Some(0.4))));
            println!("  a refit of every wave {refit:.1} s, a clear rate {rate:.1} s, or {:.1} times", rate / refit);
        }
    }
}

fn until_the_first_wave(project: &Project, seed: u32) -> f64 {
    let (started, progress) = (Instant::now(), &Progress::default());
    let stage = &stage(project, &project.levels[0].id.0, |level| level.search.seed = seed);
    std::thread::scope(|scope| {
        let search = scope.spawn(|| generate(stage, &Simulator, &Ledger::default(), progress));
        while progress.shown(0).is_none() && !search.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        progress.abandon();
        started.elapsed().as_secs_f64()
    })
}

/// The seconds until the refitted level has been measured.
fn refitting(project: &Project, seed: u32, change: impl FnOnce(&mut Level)) -> f64 {
    let (started, ledger) = (Instant::now(), &Ledger::default());
    let stage = &stage(project, &project.levels[0].id.0, |level| {
        level.search.seed = seed;
        change(level);
    });
    let mended = mend(stage, ledger, &Vec::from_iter(0..stage.level.waves.len()), &Progress::default()).unwrap();
    ledger.measure(&stage.with_curve_scale(mended.curve_scale), &mended.lineups, usize::MAX, &false.into()).unwrap();
    started.elapsed().as_secs_f64()
}
