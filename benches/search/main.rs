//! How well and how fast the search does its job.
//! `cargo bench --bench search [traps|frontier|labyrinth|garrison|skill|intent|felt|drag|waits|methods|speed]`

mod drag;
mod felt;
mod intent;
mod methods;
mod outsiders;
mod presets;
mod speed;
mod traps;
mod waits;

use std::path::Path;

use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Level, Project};
use wavewright::unstable::player::{Simulator, Stage};
use wavewright::unstable::search::{Found, Progress, generate};

const SEEDS: std::ops::RangeInclusive<u32> = 1..=20;

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benches: [(&str, fn()); 11] = [
        ("traps", traps::run),
        ("frontier", || presets::fit("frontier")),
        ("labyrinth", || presets::fit("labyrinth")),
        ("garrison", || presets::fit("garrison")),
        ("skill", presets::skill),
        ("intent", intent::run),
        ("felt", felt::run),
        ("drag", drag::run),
        ("waits", waits::run),
        ("methods", methods::run),
        ("speed", speed::run),
    ];
    for (name, run) in benches {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}

fn fixture(name: &str) -> Project {
    project_file::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

fn stage(project: &Project, id: &str, change: impl FnOnce(&mut Level)) -> Stage {
    let mut project = project.clone();
    let index = project.levels.iter().position(|level| level.id.0 == id).unwrap();
    change(&mut project.levels[index]);
    Stage::new(&project, index).unwrap()
}

fn best(stage: &Stage, progress: &Progress) -> Found {
    generate(stage, &Simulator, &Default::default(), progress).unwrap()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().collect::<wavewright::unstable::player::Sample>().median()
}
