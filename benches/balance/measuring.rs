//! What measuring costs after an edit, and how far its verdicts can be trusted.

use cpu_time::ProcessTime;
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Group, Player, Project};
use wavewright::unstable::player::{Ledger, Verdict};
use wavewright::unstable::search::{Progress, assess};
use wavewright::unstable::workflow::Opened;

use super::{NEVER, all_presets, fixture, levels_of, stage};

/// So many waves of a level are edited in turn, evenly spread.
const EDITS: usize = 5;
const SEEDS: [u32; 3] = [101, 102, 103];
const LARGE_CROWD: u32 = 501;

/// With one ledger for each level, as the editor has. `files` are projects; without any, it takes the presets.
pub fn edits(files: &[String]) {
    println!("| Project | Cold, CPU s | After an edit |\n|---|---|---|");
    let named = files.iter().map(|file| (file.clone(), project_file::load(file.as_ref()).unwrap()));
    for (name, project) in named.chain(all_presets().filter(|_| files.is_empty())) {
        let (mut cold, mut edited) = (0.0, 0.0);
        for (_, mut project) in levels_of([(name.clone(), project)].into_iter(), &[]) {
            let ledger = Ledger::default();
            let seconds = |project: &Project| {
                let start = ProcessTime::now();
                assess(&stage(project), &ledger, &NEVER).unwrap();
                start.elapsed().as_secs_f64()
            };
            cold += seconds(&project);
            for edit in 0..EDITS {
                let waves = &mut project.levels[0].waves;
                let wave = (2 * edit + 1) * waves.len() / (2 * EDITS);
                waves[wave].groups.push(Group::new(&project.enemies[0].id.0, 1));
                edited += seconds(&project) / EDITS as f64;
            }
        }
        println!("| {name} | {cold:.4} | {edited:.4} |");
    }
}

/// Each level with a crowd is generated from new seeds, and then measured on a large crowd of other players.
pub fn verdicts(ids: &[String]) {
    println!("| Level | Seed | Waves | Uncertain | Off | On {LARGE_CROWD} others: uncertain | Off |");
    println!("|---|---|---|---|---|---|---|");
    let examples = ["southport", "released/outpost"].map(|name| (name.to_owned(), fixture(name)));
    for (name, project) in levels_of(all_presets().chain(examples), ids) {
        for seed in SEEDS.into_iter().filter(|_| project.levels[0].player.is_crowd()) {
            let mut opened = Opened::new(project.clone(), &name);
            let search = &mut opened.project.levels[0].search;
            (search.seed, search.candidates) = (seed, 1);
            let reported = opened.generate(0, &Progress::default()).unwrap().assessment.report;
            if let Player::Crowd(crowd) = &mut opened.project.levels[0].player {
                (crowd.seed, crowd.size) = (seed, LARGE_CROWD);
            }
            let others = opened.measure(0).unwrap().assessment.report;
            let counts = [&reported, &others]
                .map(|report| format!("{} | {}", report.count(Verdict::Uncertain), report.count(Verdict::Off)));
            println!("| {name} | {seed} | {} | {} |", reported.waves.len(), counts.join(" | "));
        }
    }
}
