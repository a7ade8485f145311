//! Features and clear rates, judged on players that played no part in the search.

use wavewright::unstable::model::{Crowd, Level, Player, Project};
use wavewright::unstable::player::{LevelReport, Stage};
use wavewright::unstable::search::{Progress, assess};

use super::{SEEDS, best, fixture, mean, stage};

const FRESH_PLAYERS: u32 = 501;

pub fn run() {
    let (southport, outpost) = (fixture("southport.json"), fixture("released/outpost.json"));
    features(
        &southport,
        "southport",
        &[(3, "Wolf"), (7, "Gargoyle"), (9, "Shaman"), (10, "Ogre"), (14, "Dark Knight")],
    );
    features(&outpost, "outpost", &[(5, "hawk"), (8, "knight"), (13, "shaman"), (15, "ogre"), (20, "warlord")]);
    let traps = fixture("traps.json");
    for (project, id) in [(&outpost, "outpost"), (&southport, "southport"), (&traps, "load"), (&traps, "crowd")] {
        for wanted in [0.4, 0.85] {
            let reports = SEEDS.take(8).map(|seed| {
                let level = generated(project, id, seed, |level| level.clear_rate = Some(wanted));
                on_fresh_players(project, &level, |_| ())
            });
            let (rates, errors): (Vec<_>, Vec<_>) =
                reports.map(|own| (own.clear_rate().unwrap(), own.mean_error())).unzip();
            println!("{id}, asked for {wanted}: {rates:.2?}, with a mean error of {:.2}", mean(errors));
        }
    }
}

/// Waves are counted from 1.
fn features(project: &Project, id: &str, wanted: &[(usize, &str)]) {
    let (mut cuts, mut errors) = (Vec::new(), Vec::new());
    for seed in SEEDS.take(4) {
        let level = generated(project, id, seed, |level| {
            wanted.iter().for_each(|&(wave, enemy)| level.waves[wave - 1].feature = Some(enemy.into()));
        });
        let whole = on_fresh_players(project, &level, |_| ());
        for &(wave, enemy) in wanted {
            let rest = on_fresh_players(project, &level, |level| {
                level.waves[wave - 1].groups.retain(|group| group.enemy.0 != enemy);
            });
            cuts.push(1.0 - rest.waves[wave - 1].measured / whole.waves[wave - 1].measured);
        }
        errors.push(whole.mean_error());
    }
    let (least, worst) = (cuts.iter().copied().fold(1.0, f64::min), errors.iter().copied().fold(0.0, f64::max));
    println!(
        "{id}: {} features cut the load by a mean of {:.2}, and at least {least:.2}; mean error {:.3}, worst {worst:.3}",
        cuts.len(),
        mean(cuts.clone()),
        mean(errors)
    );
}

/// One candidate, with a crowd of the same seed.
fn generated(project: &Project, id: &str, seed: u32, change: impl FnOnce(&mut Level)) -> Level {
    let stage = stage(project, id, |level| {
        (level.search.seed, level.search.candidates, crowd_of(level).seed) = (seed, 1, seed);
        change(level);
    });
    let mut level = stage.level.clone();
    level.apply(&best(&stage, &Progress::default()).candidates[0]);
    level
}

pub fn on_fresh_players(project: &Project, level: &Level, change: impl FnOnce(&mut Level)) -> LevelReport {
    let mut level = level.clone();
    let crowd = crowd_of(&mut level);
    (crowd.seed, crowd.size) = (1_000 + crowd.seed, FRESH_PLAYERS);
    change(&mut level);
    assess(&Stage::new(&project.with_levels(vec![level]), 0).unwrap(), &Default::default(), &false.into())
        .unwrap()
        .report
}

fn crowd_of(level: &mut Level) -> &mut Crowd {
    let Player::Crowd(crowd) = &mut level.player else { panic!("the level has a crowd") };
    crowd
}
