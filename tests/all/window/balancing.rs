//! The expert's line and the Balance tab.

use egui::Key;
use serde_json::{Value, json};
use wavewright::unstable::editor::Document;
use wavewright::unstable::model::Project;

use super::Window;
use crate::support::{Folder, fixture, three_guns};

fn window_on(project: &Project) -> Window {
    let folder = Folder::saved(project);
    let document = Document::open(&folder.path("in.json")).unwrap();
    Window::in_folder(folder, Some(document))
}

fn with_second_gun(second: Value) -> Window {
    window_on(&three_guns(second, json!({})))
}

#[test]
fn a_finding_is_watched_and_its_suggested_price_is_one_undo_step() {
    let mut window = with_second_gun(json!({"cost": 1200}));
    window.tab("Balance");
    window.click(&["Check Balance", "Watch: b is never worth buying"]);
    assert!(window.shows("The best play without b, against every wave's HP ×"));

    window.tab("Balance");
    window.click(&["Suggest Prices", "Apply Prices"]);
    assert!(window.project().towers[1].cost < 30.0);
    assert!(window.shows("No tower was found to be") && !window.shows("The level has changed"));
    window.ctrl(Key::Z);
    assert_eq!(window.project().towers[1].cost, 1200.0);
    assert!(window.shows("The level has changed"));
}

#[test]
fn a_weak_branch_is_listed_with_its_sibling_and_watched() {
    let mut project = three_guns(json!({"upgrades_from": "a", "damage": 60}), json!({"max_towers": 3}));
    project.towers[2].upgrades_from = project.towers[1].upgrades_from.clone();
    let mut window = window_on(&project);
    window.tab("Balance");
    window.click(&["Check Balance"]);
    assert!(window.shows("Upgrade branches") && !window.shows("No tower was found to be"));
    window.click(&["Watch: The upgrade to c is never worth taking"]);
    assert!(window.shows("The best play without c, against every wave's HP ×"));
}

#[test]
fn a_check_can_be_cancelled() {
    let mut window = window_on(&fixture("southport.json"));
    window.tab("Balance");
    window.node("Check Balance").click();
    window.harness.run_steps(4);
    window.click(&["Cancel"]);
    assert!(window.shows("Check Balance") && !window.shows("Findings"));
}

#[test]
fn the_expert_follows_the_level() {
    let mut window = with_second_gun(json!({}));
    let headroom = |window: &mut Window| {
        window.settle();
        let reading = window.editor().current_reading().unwrap();
        window.editor().studies.expert(&reading).map(|expert| expert.best.headroom)
    };
    window.click(&["Expert"]);
    let before = headroom(&mut window).unwrap();
    window.level().waves.iter_mut().for_each(|wave| wave.hp_scale *= 2.0);
    assert!((headroom(&mut window).unwrap() / before - 0.5).abs() < 0.05);
}

#[test]
fn the_plot_warns_of_a_fatal_curve_and_marks_a_band_that_leaves_it() {
    let mut window = window_on(&fixture("useless-booster.json"));
    assert!(window.shows("✔ Every wave on target") && !window.shows("This curve costs"));
    window.level().waves[1].target = 41.0;
    window.settle();
    assert!(window.shows("This curve costs 41 lives and the level has 40"));

    let mut project = fixture("lenient-15.json");
    project.levels[0].waves[0].target = 1.0;
    assert!(window_on(&project).shows("Wave 1 goes on above the plot"));
}
