use egui::PointerButton::Primary;
use egui::{Key, Modifiers};
use wavewright::unstable::model::{Action, BuildTime, DelayFrom, Metric, Player};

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
    let leaked = |waves: &[f64]| format!(" · {} leaked", waves.iter().sum::<f64>());
    let measured = window.measured();
    assert!(window.shows(&leaked(&measured[..6])) && window.shows("Result: 4 leaks") && window.shows("Wave 6 of 10"));
    let track = window.rect("Time");
    window.stroke(Primary, &[track.center(), track.left_center()]);
    assert!(window.shows(" · 0 leaked"));
    window.stroke(Primary, &[track.center(), track.right_center()]);
    assert!(window.shows(&leaked(&measured)) && window.shows("Wave 10 of 10"));
}

#[test]
fn a_playtest_kept_as_the_player_measures_what_was_played() {
    let mut window = Window::with_a_small_crowd("preset:outpost");
    window.level().waves.truncate(2);
    window.level().player = Player::fixed(Vec::new());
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
    let actions: Vec<_> =
        window.level().player.layouts()[0].builds.iter().map(|build| (build.wave, build.action)).collect();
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

#[test]
fn a_game_in_real_time_is_played_by_keys_paused_retried_and_kept() {
    let mut window = Window::with_a_small_crowd("preset:frontier");
    let level = window.level();
    level.waves.truncate(3);
    (level.player, level.metric, level.rolls, level.lives) = (Player::fixed(Vec::new()), Metric::Leaks, 1, 500);
    let slots: Vec<_> = level.map.slots.iter().map(|slot| [slot.x as f32, slot.y as f32]).collect();
    let groups = level.waves[0].groups.clone();
    window.tab("Playtest");
    let press = |window: &mut Window, keys: &[Key]| keys.iter().for_each(|&key| window.press(Modifiers::NONE, key));
    let project = window.project().clone();
    assert!(groups.iter().all(|group| window.shows(&format!(
        "{} ×{}",
        project.enemy_title(&group.enemy),
        group.count
    ))));
    press(&mut window, &[Key::N, Key::P, Key::Num2]);
    window.stroke_tiles("Playtest map", Primary, &[slots[1]]);
    assert!(window.shows("Towers 1 of"));
    press(&mut window, &[Key::R]);
    assert!(window.shows("Towers 0 of") && window.shows("waits for you"));

    press(&mut window, &[Key::N, Key::Num1]);
    window.stroke_tiles("Playtest map", Primary, &[slots[2]]);
    press(&mut window, &[Key::U]);
    while !window.shows("Call Early +") {
        window.harness.step();
    }
    press(&mut window, &[Key::N, Key::K, Key::K]);
    assert!(window.shows("You won"));
    window.click(&["Keep as Player", "Make It the Only Player"]);
    let kept = window.level().player.layouts()[0].clone();
    assert_eq!(Vec::from_iter(kept.builds.iter().map(|build| build.tower.0.as_str())), ["gunner", "gunner-2"]);
    assert!(kept.builds[0].time > 0.0 && kept.calls.len() == 1);
    let (measured, lost) = (window.measured(), window.editor().reading().unwrap().assessment.report.lives_lost);
    assert!(lost > 0.0 && window.shows(&format!("Lives {} of 500", 500.0 - lost)));
    assert!(window.shows(&format!("Wave 3: {} leaks", measured[2])));
}

#[test]
fn the_clock_is_set_in_the_level_panel_and_chance_shows_its_spread() {
    let mut window = Window::on("preset:classic");
    window.click(&["Level", "Player", "Clock", "Delay from", "its last spawn", "Building", "at any time"]);
    assert_eq!((window.level().delay_from, window.level().building), (DelayFrom::LastSpawn, BuildTime::AnyTime));
    assert!(!window.shows("Plays") && !window.shows(" ±"));
    window.project().towers.iter_mut().for_each(|tower| tower.miss_chance = 0.3);
    window.settle();
    assert!(window.shows("Plays") && window.shows("means of 16 plays") && window.shows(" ±"));
}
