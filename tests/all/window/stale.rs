//! Nothing on screen speaks of a level, a wave or a game as it no longer is.

use egui::PointerButton::Primary;
use wavewright::unstable::model::Player;

use super::Window;

#[test]
fn a_changed_level_shows_no_verdict_until_it_is_measured_again() {
    let mut window = Window::on_changed("preset:classic", |level| level.waves[0].target = 9.0);
    assert!(window.shows("⚠ off") && window.shows("1 of 10 waves off target") && window.shows("wave 1: "));
    window.click(&["Live"]);
    window.level().waves[0].target = 1.0;
    // This starts the measuring, and the next frame is drawn before its result is taken.
    window.editor().update(false);
    window.harness.step();
    assert!(window.shows("Measuring…") && window.shows("measuring…"));
    assert!(
        !window.shows("⚠ off")
            && !window.shows("on target")
            && !window.shows("off target")
            && !window.shows("wave 1: ")
    );
    window.settle();
    assert!(window.shows("Every wave on target") && !window.shows("easuring…"));
}

#[test]
fn a_note_is_shown_only_on_its_own_wave() {
    let mut window = Window::on_changed("preset:classic", |level| level.waves[0].target = 9.0);
    assert!(window.shows("wave 1: "));
    window.click(&["Point 8"]);
    assert!(!window.shows("wave 1: "));
}

#[test]
fn a_refusal_goes_once_the_game_has_moved_on() {
    let mut window = Window::on_changed("preset:outpost", |level| {
        level.waves.truncate(1);
        (level.gold, level.player) = (0.0, Player::fixed(Vec::new()));
    });
    window.tab("Playtest");
    let slot = window.level().map.slots[1];
    window.stroke_tiles("Playtest map", Primary, &[[slot.x as f32, slot.y as f32]]);
    assert!(window.shows("Not done"));
    window.click(&["Send Wave", "Skip"]);
    assert!(window.shows("You ") && !window.shows("Not done"));
}
