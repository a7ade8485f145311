//! How well the expert and the crowd play, and what the balance check finds.
//! `cargo bench --bench balance [expert|crowd|tables|faults|presets|edits|verdicts] [CASE...]`, where a case is a
//! level's id, a table's seed, the tower with the planted fault or, for `edits`, a project's file.

mod crowd;
mod expert;
mod findings;
mod measuring;
mod tables;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use wavewright::unstable::expert::Watch;
use wavewright::unstable::formats::{presets, project_file};
use wavewright::unstable::model::{Crowd, Player, Project};
use wavewright::unstable::player::{Builder, Draw, LevelReport, Simulator, Stage, measure};

static NEVER: AtomicBool = AtomicBool::new(false);

/// Its name, and what runs it on the cases that were named.
type Bench = (&'static str, fn(&[String]));

fn main() {
    let benches: [Bench; 7] = [
        ("expert", expert::run),
        ("crowd", crowd::run),
        ("tables", tables::run),
        ("faults", findings::faults),
        ("presets", findings::presets),
        ("edits", measuring::edits),
        ("verdicts", measuring::verdicts),
    ];
    let words = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let (wanted, levels): (Vec<_>, Vec<_>) = words.partition(|word| benches.iter().any(|own| own.0 == word));
    for (name, run) in benches {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            println!("\n## {name}\n");
            run(&levels);
        }
    }
}

fn watch() -> Watch<'static> {
    Watch::silent(&NEVER)
}

fn fixture(name: &str) -> Project {
    project_file::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{name}.json"))).unwrap()
}

fn all_presets() -> impl Iterator<Item = (String, Project)> {
    let names =
        presets::ALL.iter().filter(|preset| preset.name != "blank").map(|preset| format!("preset:{}", preset.name));
    names.map(|name| (name.clone(), project_file::load(name.as_ref()).unwrap()))
}

/// Each level as a project of its own, with its name. `ids` chooses some, if it is not empty.
fn levels_of(projects: impl Iterator<Item = (String, Project)>, ids: &[String]) -> Vec<(String, Project)> {
    let levels = projects.flat_map(|(name, project)| {
        project.levels.clone().into_iter().map(move |level| {
            let (name, mut project) = (format!("{name} / {}", level.id), project.clone());
            project.levels = vec![level];
            (name, project)
        })
    });
    levels.filter(|own| ids.is_empty() || ids.contains(&own.1.levels[0].id.0)).collect()
}

fn stage(project: &Project) -> Arc<Stage> {
    Arc::new(Stage::new(project, 0).unwrap())
}

fn with_crowd(project: &Project) -> Project {
    let mut project = project.clone();
    let player = &mut project.levels[0].player;
    if !player.is_crowd() {
        *player = Player::Crowd(Crowd::default());
    }
    project
}

fn measured(project: &Project) -> LevelReport {
    let stage = stage(project);
    let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    measure(&stage, &Simulator, &players, &stage.lineups(), &NEVER).unwrap()
}

/// With the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}
