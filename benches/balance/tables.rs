//! Whether a better offer ever makes the strong third play worse, over seeded random tower tables.

use rand::{RngExt, SeedableRng};
use serde_json::json;
use wavewright::unstable::model::{CrowdModel, Metric, Project, Tower};

use super::{fixture, measured, with_crowd};

const TABLES: u64 = 24;

pub fn run(_: &[String]) {
    println!("| Model | Changes | Within the bound | Worst rise in lives lost | Strong third's lives lost, median |");
    println!("|---|---|---|---|---|");
    for model in [CrowdModel::Formula, CrowdModel::Practice] {
        let (mut changes, mut losses) = (Vec::new(), Vec::new());
        for seed in 0..TABLES {
            let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut project = with_crowd(&fixture(["released/outpost", "southport"][seed as usize % 2]), model);
            let level = &mut project.levels[0];
            (level.metric, level.tower_pool, level.rules.fairness) = (Metric::Leaks, None, Some(false));
            level.candidates.clear();
            project.towers = (0..rng.random_range(3..=5)).map(|index| tower(index, &mut rng)).collect();

            let strong = |project: &Project| measured(project).crowd.unwrap().lives_lost[2];
            let before = strong(&project);
            losses.push(before);
            let mut added = project.clone();
            added.towers.push(tower(9, &mut rng));
            let halved = (0..project.towers.len()).map(|index| {
                let mut project = project.clone();
                project.towers[index].cost /= 2.0;
                project
            });
            changes.extend(halved.chain([added]).map(|changed| (before, strong(&changed))));
            if std::env::var("V").is_ok() && model == CrowdModel::Practice { println!("{seed} {:.1?}", &changes[changes.len()-project.towers.len()-1..]); }
        }
        let excess = |&(before, after): &(f64, f64)| after - before - (before / 10.0).max(1.0);
        let worst = changes.iter().max_by(|a, b| excess(a).total_cmp(&excess(b))).unwrap();
        let within = changes.iter().filter(|own| excess(own) <= 0.0).count();
        losses.sort_by(f64::total_cmp);
        let median = losses[losses.len() / 2];
        println!("| {} | {} | {within} | {:.1} to {:.1} | {median:.1} |", model as u8, changes.len(), worst.0, worst.1);
    }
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
