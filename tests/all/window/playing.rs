use egui::PointerButton::Primary;
use wavewright::unstable::model::{Action, Player};

use super::Window;

#[test]
fn a_replay_ends_on_the_measured_figure() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate", "Point 6"]);
    window.tab("Replay");
    window.click(&["8×"]);
    while window.shows("Pause") {
        window.harness.step();
    }
    assert_eq!(window.measured()[5], 4.0);
    assert!(window.shows("s · 4 leaked") && window.shows("Result: 4 leaks"));
    let track = window.rect("Time");
    window.stroke(Primary, &[track.center(), track.left_center()]);
    assert!(window.shows("s · 0 leaked"));
}

#[test]
fn a_playtest_kept_as_the_player_measures_what_was_played() {
    let mut window = Window::on("preset:outpost");
    window.level().waves.truncate(2);
    window.level().player = Player::Fixed { builds: Vec::new() };
    window.level().lives = 500;
    window.click(&["Generate"]);
    window.tab("Playtest");
    let slots: Vec<_> = window.level().map.slots.iter().map(|slot| [slot.x as f32, slot.y as f32]).collect();
    window.stroke_tiles("Playtest map", Primary, &[slots[1]]);
    window.click(&["Upgrade to*"]);
    window.stroke_tiles("Playtest map", Primary, &[slots[2]]);
    window.click(&["Send Wave", "Skip", "Sell for*", "Send Wave", "Skip"]);
    assert!(window.shows("You won"));

    window.click(&["Keep as Player", "Make It the Only Player"]);
    let actions: Vec<_> = window.level().player.layouts()[0].iter().map(|build| (build.wave, build.action)).collect();
    assert_eq!(actions, [(1, Action::Build), (1, Action::Upgrade), (1, Action::Build), (2, Action::Sell)]);
    let measured = window.measured()[1];
    assert!(window.shows(&format!("Wave 2: {measured:.2} load")));
}

#[test]
fn a_playtest_with_no_towers_is_lost() {
    let mut window = Window::on("preset:classic");
    window.level().lives = 3;
    window.click(&["Generate"]);
    window.tab("Playtest");
    window.click(&["Send Wave", "Skip"]);
    assert!(window.shows("You lost at wave 1"));
}
