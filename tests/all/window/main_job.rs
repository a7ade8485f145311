use egui::PointerButton::Primary;
use egui::{Key, vec2};
use wavewright::unstable::player::Verdict;

use super::Window;

#[test]
fn draw_generate_choose_export() {
    let mut window = Window::on("preset:classic");
    let [first, fourth, last] = ["Point 1", "Point 4", "Point 10"].map(|name| window.rect(name).center());
    // From left of the first point at a height of 2, to right of the last at 5.
    let leak = first.y - fourth.y;
    window.stroke(Primary, &[first - vec2(20.0, leak), egui::pos2(last.x + 20.0, first.y - 4.0 * leak)]);
    let drawn = window.targets();
    assert_eq!(drawn, [2.0, 2.0, 3.0, 3.0, 3.0, 4.0, 4.0, 4.0, 5.0, 5.0]);

    window.click(&["Generate"]);
    let candidates = window.level().candidates.clone();
    assert!(candidates.len() > 1 && candidates.is_sorted_by(|a, b| a.variance <= b.variance));
    window.click(&[&format!("Candidate {}", candidates[1].seed), "Export…"]);
    window.give_path("waves");

    let export = window.folder.json("waves.json");
    for ((wave, found), target) in
        export["levels"][0]["waves"].as_array().unwrap().iter().zip(&candidates[1].waves).zip(drawn)
    {
        assert_eq!((wave["target"].as_f64(), wave["measured"].as_f64()), (Some(target), Some(target)));
        assert_eq!(
            wave["spawns"].as_array().unwrap().len() as u32,
            found.groups.iter().map(|group| group.count).sum::<u32>()
        );
    }
    window.fill("Target of wave 1", "9");
    window.ctrl(Key::E);
    assert_eq!(window.folder.json("waves.json")["levels"][0]["waves"][0]["target"], 9);
}

#[test]
fn a_dragged_point_moves_alone_and_is_one_undo_step() {
    let mut window = Window::on("preset:classic");
    let (before, [second, fifth, sixth]) =
        (window.targets(), ["Point 2", "Point 5", "Point 6"].map(|name| window.rect(name).center()));
    window.stroke(Primary, &[second, fifth, sixth]);
    assert_eq!(window.targets()[..5], [1.0, 4.0, 1.0, 2.0, 3.0]);
    window.ctrl(Key::Z);
    assert_eq!(window.targets(), before);
    assert!(!window.editor().document.is_modified());
    window.ctrl(Key::Y);
    assert_eq!(window.targets()[1], 4.0);
}

#[test]
fn live_mode_refits_the_moved_wave_and_leaves_earlier_ones() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate"]);
    let before = window.level().waves.clone();
    window.fill("Target of wave 6", "7");
    assert_eq!(window.measured(), window.targets());
    assert_eq!(window.level().waves[..5], before[..5]);
    window.ctrl(Key::Z);
    assert_eq!(window.level().waves, before);
}

#[test]
fn waves_change_under_the_pen_in_the_same_frame_and_are_provisional_until_it_lifts() {
    let mut window = Window::with_a_small_crowd("preset:labyrinth");
    let (before, id) = (window.level().waves.clone(), window.level().id.clone());
    window.level().waves[4].target = 0.85;
    window.editor().update(true);
    let expected = window.editor().live.provisional(&id, 4).unwrap();
    assert!((expected - 0.85).abs() <= 0.05 && !window.level().waves[4].sends_the_same(&before[4]), "{expected}");
    assert_eq!(window.level().waves[..4], before[..4]);

    window.level().waves[4].target = before[4].target;
    window.level().waves[6].target = 0.4;
    window.editor().update(true);
    window.harness.step();
    assert!(window.shows(" provisional") && !window.shows("on target"));
    assert_eq!([3, 6].map(|wave| window.editor().readings.is_stale_at(&id, wave)), [false, true]);
    window.settle();
    assert!(!window.shows("rovisional") && !window.editor().reading().unwrap().assessment.report.waves[6].misses());
    window.ctrl(Key::Z);
    assert_eq!(window.level().waves, before);
}

#[test]
fn the_pen_changes_spacing_before_counts_so_that_later_waves_meet_the_same_towers_and_that_is_shown() {
    let mut window = Window::on_changed("preset:outpost", |level| {
        level.waves.truncate(4);
        level.waves[1].groups = serde_json::from_str(r#"[{"enemy": "scout", "count": 14, "spacing": 1.5}]"#).unwrap();
    });
    let target = window.measured()[1] + 0.1;
    window.level().waves[1].target = target;
    window.editor().update(true);
    let group = window.level().waves[1].groups[0].clone();
    assert!(group.count == 14 && group.spacing < Some(1.5), "{group:?}");
    window.harness.step();
    assert!(window.shows(&format!("Scout ×14 · {:.2} s", group.spacing.unwrap())));
    window.settle();
    assert!(window.shows("Scout ×14 · 1.50 s") && (window.measured()[1] - target).abs() <= 0.05);
}

#[test]
fn the_smallest_window_shows_the_whole_curve_and_the_waves_enemies() {
    let mut window = Window::with_a_small_crowd("preset:labyrinth");
    window.harness.set_size(vec2(1100.0, 720.0));
    window.settle();
    assert!(window.shows("cleared by") && window.rect("Point 10").right() < window.rect("Candidates").left());
    let first = window.level().waves[0].groups[0].count;
    assert!(window.shows(&format!(" ×{first}")));
}

#[test]
fn the_table_follows_the_pointer_in_the_frame_in_which_it_moves() {
    let mut window = Window::on("preset:classic");
    let [point, higher] = ["Point 2", "Point 6"].map(|name| window.rect(name).center());
    let press =
        egui::Event::PointerButton { pos: point, button: Primary, pressed: true, modifiers: Default::default() };
    for event in [egui::Event::PointerMoved(point), press, egui::Event::PointerMoved(point + egui::vec2(20.0, 0.0))] {
        window.harness.event(event);
        window.harness.step();
    }
    assert!(!window.shows(" provisional"));
    window.harness.event(egui::Event::PointerMoved(higher));
    window.harness.step();
    assert!(window.shows("4 provisional"));
}

#[test]
fn the_pen_leaves_a_wave_that_was_off_already_and_all_of_them_with_live_off() {
    let mut window = Window::on_changed("preset:classic", |level| level.waves[8].hp_scale = 9.0);
    let before = window.level().waves.clone();
    window.fill("Target of wave 6", "7");
    assert!(window.measured()[5] == 7.0 && window.level().waves[8] == before[8]);
    window.click(&["Live"]);
    window.fill("Target of wave 2", "4");
    assert!(window.level().waves[1].sends_the_same(&before[1]));
}

#[test]
fn the_pen_leaves_a_wave_that_was_uncertain_already_until_it_is_moved_itself() {
    let mut window = Window::with_a_small_crowd("preset:labyrinth");
    let verdict = |window: &mut Window| window.editor().reading().unwrap().assessment.report.waves[7].verdict;
    window.click(&["Live"]);
    while verdict(&mut window) == Verdict::On {
        window.level().waves[7].target += 0.01;
        window.settle();
    }
    assert_eq!(verdict(&mut window), Verdict::Uncertain);
    window.click(&["Live"]);
    let before = window.level().waves[7].clone();
    window.level().waves[6].target += 0.001;
    window.settle();
    assert_eq!(window.level().waves[7], before);
    window.level().waves[7].target += 0.001;
    window.settle();
    assert_eq!(verdict(&mut window), Verdict::On);
}

#[test]
fn a_wave_that_is_added_before_a_stroke_is_confirmed_is_measured_with_the_rest() {
    let mut window = Window::on("preset:classic");
    window.level().waves[5].target = 7.0;
    window.editor().update(true);
    let last = window.level().waves[9].clone();
    window.level().waves.push(last);
    window.settle();
    assert_eq!(window.editor().notice.as_ref().map(|notice| &notice.text), None);
    assert!(!window.shows("rovisional") && window.measured().len() == 11);
}

#[test]
fn another_form_of_a_wave_is_swapped_in_with_a_click_and_back_again() {
    let mut window = Window::on("preset:classic");
    let before = window.level().waves.clone();
    window.click(&["Point 6", "Forms", "Use form 2"]);
    assert_eq!(Vec::from_iter((0..10).filter(|&wave| window.level().waves[wave] != before[wave])), [5]);
    assert_eq!(window.measured()[5], window.targets()[5]);
    window.click(&["Use form 1"]);
    assert_eq!(window.level().waves, before);
}

#[test]
fn a_locked_wave_survives_and_a_reroll_changes_one() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate", "Lock wave 3"]);
    let locked = window.level().waves[2].clone();
    window.click(&["Generate"]);
    assert_eq!(window.level().waves[2], locked);
    let before = window.level().waves.clone();
    window.click(&["Reroll wave 8"]);
    let changed: Vec<_> = (0..10).filter(|&wave| window.level().waves[wave] != before[wave]).collect();
    assert_eq!(changed, [7]);
}

#[test]
fn a_hand_edit_is_measured_and_can_be_adopted() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate", "Edit Wave 1"]);
    window.fill("HP scale", "50");
    let leaks = window.measured()[0];
    assert!(leaks > 5.0 && window.shows("off target"));
    window.click(&["Adopt Measured"]);
    assert!(window.targets()[0] == leaks && window.shows("Every wave on target"));
}

#[test]
fn candidates_compare_side_by_side() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate", "Compare"]);
    let second = window.level().candidates[1].clone();
    window.click(&[&format!("Use Seed {}", second.seed), "Close"]);
    assert!(window.level().uses(&second));
}

#[test]
fn cancel_keeps_the_best_so_far() {
    let mut window = Window::with_a_small_crowd("preset:outpost");
    window.level().candidates.clear();
    window.level().waves.truncate(6);
    window.level().search.candidates = 64;
    window.node("Generate").click();
    while window.editor().searches.activity().is_none_or(|(_, progress)| progress.finished().is_empty()) {
        window.harness.step();
    }
    window.click(&["Cancel"]);
    assert!((1..64).contains(&window.level().candidates.len()));
}

#[test]
fn an_empty_project_leads_to_waves() {
    let mut window = Window::on("preset:classic");
    window.ctrl(Key::N);
    window.click(&["1. Add an enemy", "Waves", "2. Add a tower", "Waves", "3. Add a level", "Shape", "Ramp"]);
    assert!(window.targets().is_sorted() && window.editor().problems.is_empty());
    window.fill("Crowd size", "11");
    window.click(&["Generate"]);
    assert!(window.level().waves.iter().all(|wave| !wave.groups.is_empty()));
}

#[test]
fn no_tab_repaints_when_idle() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate"]);
    for tab in ["Replay", "Playtest", "Map", "Enemies", "Towers", "Campaign", "Tiles", "Flock", "Waves"] {
        window.tab(tab);
        assert!(window.harness.try_run().is_ok(), "{tab} keeps repainting");
    }
}
