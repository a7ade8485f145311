//! `preset:frontier`, whose waves overlap, over 20 seeds of the search and of the crowd.

use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::Player;
use wavewright::unstable::player::LevelReport;
use wavewright::unstable::search::{Progress, assess};

use super::{SEEDS, best, mean, stage};

pub fn run() {
    let project = project_file::load("preset:frontier".as_ref()).unwrap();
    let (mut reported, mut fresh) = (Vec::new(), Vec::new());
    for seed in SEEDS {
        let found = best(&stage(&project, "frontier", |level| level.search.seed = seed), &Progress::default());
        let other = stage(&project, "frontier", |level| {
            level.apply(&found.candidate);
            let Player::Crowd(crowd) = &mut level.player else { panic!("the preset has a crowd") };
            crowd.seed = 1_000 + seed;
        });
        reported.push(found.report);
        fresh.push(assess(&other, &false.into()).unwrap().report);
    }
    for (name, reports) in [("as reported", reported), ("on a fresh crowd", fresh)] {
        let passes = reports.iter().filter(|report| report.misses() == 0).count();
        let furthest = reports.iter().flat_map(|own| &own.waves).map(|own| (own.measured - own.target).abs());
        println!(
            "{name}: no wave misses in {passes} of {}; mean error {:.3}, worst wave {:.3}",
            reports.len(),
            mean(reports.iter().map(LevelReport::mean_error)),
            furthest.fold(0.0, f64::max)
        );
    }
}
