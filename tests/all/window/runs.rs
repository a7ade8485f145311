//! Recorded runs in the editor. These are simulated testers' runs.

use egui::Key;
use serde_json::json;
use wavewright::unstable::editor::Document;
use wavewright::unstable::model::Project;

use super::Window;
use crate::runs::calibration::{folder_with, runs_of};
use crate::runs::testers::Kind;
use crate::runs::{run, small};
use crate::support::Folder;

fn window_in(folder: Folder) -> Window {
    let document = Document::open(&folder.path("in.json")).unwrap();
    Window::in_folder(folder, Some(document))
}

#[test]
fn a_dropped_folder_is_shown_and_its_crowd_is_taken_and_refitted() {
    let folder = folder_with(&runs_of(Kind::Random, 14));
    folder.put("runs/broken.json", "[");
    let mut window = window_in(folder);
    assert_eq!(window.count("People's curve"), 0);
    window.drop_file("runs");
    assert!(window.shows("14 runs: ") && window.shows("broken.json") && window.shows("Where they built"));
    let before = window.level().clone();

    window.click(&["Calibrate"]);
    assert!(window.shows("On runs left out of the fit") && *window.level() == before);
    window.click(&["Take It and Refit"]);
    assert!(window.level().fitted_taste().is_some() && window.level().waves != before.waves);
    window.tab("Runs");
    assert!(window.shows("These runs") || window.shows("differs in wave"));
    window.ctrl(Key::Z);
    window.ctrl(Key::Z);
    assert_eq!(*window.level(), before);
    assert!(!window.shows("differs in wave"));
    window.click(&["Close"]);
    assert!(window.shows("Difficulty curve"));
}

#[test]
fn a_run_is_replayed_on_its_own_version_and_shows_where_it_differs() {
    let mut project: Project = small();
    let played = project.as_played(&project.levels[0]);
    project.levels[0].waves.truncate(1);
    let folder = Folder::saved(&project);
    folder.put("run.json", run(json!({"leaks": [2, 1], "played": played})).to_string());
    let mut window = window_in(folder);
    window.drop_file("run.json");
    assert!(window.shows("made on another version"));
    window.click(&["⏵ Run 1  ⚠ differs in wave 2 left after wave 2"]);
    assert!(window.shows("part in wave 2: 1 leaked, and 3 in our replay") && window.shows("An older version"));
}

#[test]
fn a_folder_with_no_runs_says_so_and_opens_nothing() {
    let mut window = window_in(Folder::saved(&small()));
    std::fs::create_dir(window.folder.path("empty")).unwrap();
    window.click(&["File", "Open Runs*"]);
    window.give_path("empty");
    assert!(window.shows("There is no run there") && !window.editor().runs.are_open());
}
