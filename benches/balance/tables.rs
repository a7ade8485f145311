//! Whether a better offer ever makes the strong third play worse, over seeded random tower tables.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde_json::json;
use wavewright::unstable::model::{CrowdReport, Project, Tower};
use wavewright::unstable::player::{Builder, Draw, Run};

use super::{NEVER, fixture, stage, with_crowd};

/// The players were tuned with the seeds below these in view.
const SEEDS: std::ops::Range<u64> = 100..124;
/// The levels that the tables are tried on, and the HP multiplier at which each costs strong players some lives.
const LEVELS: [(&str, f64); 2] = [("released/outpost", 1.0), ("southport", 2.5)];

pub fn run(ids: &[String]) {
    println!("| Changes | Within the bound | Worst rise in lives lost | Strong third's lives lost, median |");
    println!("|---|---|---|---|");
    let seeds = if ids.is_empty() { Vec::from_iter(SEEDS) } else { ids.iter().map(|id| id.parse().unwrap()).collect() };
    let (mut changes, mut losses) = (Vec::new(), Vec::new());
    for seed in seeds.iter().copied() {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let (name, multiplier) = LEVELS[seed as usize % LEVELS.len()];
        let mut project = with_crowd(&fixture(name));
        project.levels[0].waves.iter_mut().for_each(|wave| wave.hp_scale *= multiplier);
        project.towers = (0..rng.random_range(3..=5)).map(|index| tower(index, &mut rng)).collect();

        let before = strong_third(&project);
        losses.push(before);
        let mut added = project.clone();
        added.towers.push(tower(9, &mut rng));
        let halved = (0..project.towers.len()).map(|index| {
            let mut project = project.clone();
            project.towers[index].cost /= 2.0;
            project
        });
        changes.extend(halved.chain([added]).map(|changed| (before, strong_third(&changed))));
    }
    let excess = |&(before, after): &(f64, f64)| after - before - (before / 10.0).max(1.0);
    let worst = changes.iter().max_by(|a, b| excess(a).total_cmp(&excess(b))).unwrap();
    let within = changes.iter().filter(|own| excess(own) <= 0.0).count();
    losses.sort_by(f64::total_cmp);
    let median = losses[losses.len() / 2];
    println!("| {} | {within} | {:.1} to {:.1} | {median:.1} |", changes.len(), worst.0, worst.1);
}

/// The mean of the lives that it loses.
fn strong_third(project: &Project) -> f64 {
    let stage = stage(project);
    let mut players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    players.sort_by(|a, b| a.character().unwrap().0.total_cmp(&b.character().unwrap().0));
    let (strong, script) = (&players[CrowdReport::third(2, players.len())], stage.script());
    let lost = strong.par_iter().map(|player| {
        Run::new(&stage, player.dice).finish(&stage, player, &script, &mut (), &NEVER).unwrap().world.lives_lost()
    });
    lost.sum::<u64>() as f64 / strong.len() as f64
}

/// The first of a table hits the air, so that the level can be played.
fn tower(index: usize, rng: &mut impl RngExt) -> Tower {
    let (cost, interval) = (rng.random_range(4..=16) * 10, rng.random_range(0.4..2.0));
    let splash = if rng.random_bool(0.3) { rng.random_range(0.6..1.4) } else { 0.0 };
    let per_gold = rng.random_range(0.12..0.36) / (1.0 + splash);
    let mut row = json!({
        "id": format!("tower-{index}"),
        "cost": cost,
        "range": rng.random_range(2.0..4.0),
        "damage": f64::from(cost) * per_gold * interval,
        "interval": interval,
        "splash": splash,
    });
    if index > 0 && rng.random_bool(0.3) {
        row["hits"] = json!("ground");
    }
    if rng.random_bool(0.2) {
        (row["slow"], row["slow_time"]) = (json!(rng.random_range(0.2..0.5)), json!(1.5));
    }
    serde_json::from_value(row).unwrap()
}
