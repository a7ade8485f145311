use egui::PointerButton::{Middle, Primary, Secondary};
use egui::{Event, Key, Modifiers};
use wavewright::unstable::model::{Metric, Player, Spot, Terrain};

use super::Window;

#[test]
fn waves_are_copied_pasted_moved_and_deleted() {
    let mut window = Window::on("preset:classic");
    window.click(&["Point 4"]);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    let text = window.copy();
    window.click(&["Point 1"]);
    window.send(Event::Paste(text));
    assert_eq!(window.targets()[..5], [1.0, 2.0, 3.0, 1.0, 1.0]);
    window.press(Modifiers::ALT, Key::ArrowUp);
    window.ctrl(Key::D);
    assert_eq!(window.targets()[..5], [2.0, 3.0, 2.0, 3.0, 1.0]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.targets().len(), 12);
    window.send(Event::Paste("[{\"targt\": 1}]".to_owned()));
    assert!(window.shows("does not hold waves") && window.targets().len() == 12);
}

#[test]
fn the_keyboard_moves_down_a_column() {
    let mut window = Window::on("preset:classic");
    window.node("Target of wave 1").focus();
    window.settle();
    for (text, key) in [("5", Key::Enter), ("2,5", Key::ArrowDown), ("6", Key::ArrowUp)] {
        window.type_over(text);
        window.press(Modifiers::NONE, key);
    }
    assert_eq!(window.targets()[..4], [5.0, 2.5, 6.0, 2.0]);
    assert!(window.is_focused("Target of wave 2"));
}

#[test]
fn references_follow_a_rename_and_a_delete_names_them() {
    let mut window = Window::on("preset:classic");
    window.tab("Towers");
    let first = window.project().towers[0].id.clone();
    window.level().player = Player::Corners { order: vec![first, "power".into()] };
    window.fill("Id of row 1", "gatling");
    assert!(matches!(&window.level().player, Player::Corners { order } if order.contains(&"gatling".into())));
    window.fill("Id of row 2", "gatling");
    assert!(window.shows("already in use") && window.editor().problems.is_empty());
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.click(&["Delete"]);
    assert!(window.shows("Three enemies: the player"));
    window.click(&["Delete Anyway"]);
    assert!(window.project().tower_index(&"gatling".into()).is_none() && window.editor().problems.is_empty());
}

#[test]
fn pasted_rows_get_ids_of_their_own() {
    let mut window = Window::on("preset:classic");
    window.tab("Enemies");
    let text = window.copy();
    window.send(Event::Paste(text));
    let enemies = window.project().enemies.clone();
    assert_eq!((enemies[1].id.0.clone(), enemies[1].hp), (format!("{}-2", enemies[0].id), enemies[0].hp));
}

#[test]
fn a_problem_leads_to_its_field() {
    let mut window = Window::on("preset:classic");
    window.project().enemies[4].heal_interval = 0.0;
    window.project().levels[2].rules.fair_hp = 7.0;
    window.settle();
    window.click(&["2 problems*", "heal_interval*"]);
    assert!(window.is_focused("Heal every"));
    window.click(&["fair_hp*"]);
    window.harness.run_steps(8);
    assert!(window.is_focused("Fair HP") && window.editor().level == 2);
}

#[test]
fn a_changed_tower_marks_every_level_and_one_action_refits_them() {
    let mut window = Window::on("preset:classic");
    window.click(&["Generate", "Five enemies*", "Generate"]);
    window.tab("Towers");
    window.fill("Damage of power", "75");
    window.tab("Campaign");
    assert!(window.count("Drifted in") >= 2);
    window.click(&["Refit Drifted Levels"]);
    assert_eq!(window.count("Drifted in"), 0);
    window.click(&["Duplicate", "Move Down"]);
    let ids: Vec<_> = window.project().levels.iter().map(|level| level.id.0.clone()).collect();
    assert_eq!(ids, ["three", "five", "seven", "five-2"]);
}

#[test]
fn roads_slots_and_terrain_are_drawn_on_the_map() {
    let mut window = Window::on("preset:classic");
    window.tab("Map");
    window.click(&["Add Road"]);
    for tile in [[0.0, 0.0], [9.0, 0.0], [4.0, 0.0]] {
        window.stroke_tiles("Map canvas", Primary, &[tile]);
    }
    window.stroke_tiles("Map canvas", Primary, &[[9.0, 0.0], [11.0, 0.0], [12.0, 0.0]]);
    assert_eq!(window.level().map.paths[1].points, [[0.0, 0.0], [4.0, 0.0], [12.0, 0.0]].map(Spot::from));
    window.stroke_tiles("Map canvas", Secondary, &[[4.0, 0.0]]);
    assert_eq!(window.level().map.paths[1].points.len(), 2);

    window.click(&["Terrain", "Sand"]);
    window.stroke_tiles("Map canvas", Primary, &[[0.0, 9.0], [3.0, 9.0]]);
    assert!((0..4).all(|column| window.level().map.terrain_at(column, 9) == Terrain::Sand));
    window.click(&["Slots", "Clear"]);
    window.stroke_tiles("Map canvas", Primary, &[[0.0, 9.0], [2.0, 9.0]]);
    window.stroke_tiles("Map canvas", Secondary, &[[1.0, 9.0]]);
    assert_eq!(window.level().map.slots, [[0.0, 9.0], [2.0, 9.0]].map(Spot::from));

    window.click(&["Place Towers", "Switch to a Fixed Player", "Tower", "power", "Coverage"]);
    // Panned by two tiles, the slot in column 0 is where column 2 was.
    window.stroke_tiles("Map canvas", Middle, &[[5.0, 5.0], [6.0, 5.0], [7.0, 5.0]]);
    window.stroke_tiles("Map canvas", Primary, &[[2.0, 9.0]]);
    assert_eq!(window.level().player.layouts()[0].builds[0].at, Spot::from([0.0, 9.0]));
    assert!(!window.shows("up to 0.0"));
    window.fill("Height", "9");
    assert!(window.level().map.slots.is_empty());
}

#[test]
fn the_theme_is_remembered() {
    let mut window = Window::on("preset:classic");
    window.click(&["View", "Light Theme"]);
    let window = Window::in_folder(window.folder, None);
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
}

#[test]
fn a_size_dragged_down_and_back_and_a_road_edit_keep_what_they_did_not_touch() {
    let mut window = Window::on("preset:classic");
    let on_the_road = window.level().map.paths[0].points[1];
    window.level().map.slots.push(on_the_road);
    let before = window.level().map.clone();
    window.tab("Map");
    let start = window.rect("Width").center();
    window.stroke(Primary, &[0.0, -10.0, -70.0, 200.0].map(|by| start + egui::vec2(by, 0.0)));
    assert!(
        window.level().map.width > 16
            && window.level().map.slots == before.slots
            && window.level().map.paths == before.paths
    );
    window.stroke_tiles("Map canvas", Primary, &[[15.0, 9.0]]);
    assert!(window.level().map.paths != before.paths && window.level().map.slots.contains(&on_the_road));
}

#[test]
fn changing_the_metric_offers_to_convert_the_curve_in_one_step() {
    let mut window = Window::on("preset:classic");
    let before = window.level().clone();
    window.click(&["Metric", "load"]);
    assert!(window.shows("0.50 to 0.90 load") && window.shows("7 of 10 targets are above 1"));
    window.click(&["Cancel"]);
    assert_eq!(*window.level(), before);

    window.click(&["Metric", "load", "Use What Waves Measure"]);
    assert!(window.level().metric == Metric::Load && window.shows("Every wave on target"));
    window.ctrl(Key::Z);
    assert_eq!(*window.level(), before);

    window.click(&["Metric", "load", "Convert the Curve"]);
    assert_eq!(window.targets()[8..], [0.77, 0.9]);
    window.ctrl(Key::Z);
    // Here every leak costs one life, so there is nothing to ask.
    window.click(&["Metric", "lives"]);
    assert!(window.level().metric == Metric::Lives && window.level().waves == before.waves);
}

#[test]
fn a_group_is_duplicated_in_place() {
    let mut window = Window::on("preset:classic");
    let groups = window.level().waves[0].groups.clone();
    window.click(&["Edit Wave 1", "Duplicate group 1"]);
    assert_eq!(window.level().waves[0].groups, [&groups[..1], &groups].concat());
}

#[test]
fn a_new_level_is_set_up_like_the_one_in_view() {
    let mut window = Window::on_changed("preset:classic", |level| (level.gold, level.lives) = (321.0, 77));
    window.click(&["Add Level"]);
    assert_eq!((window.editor().level, window.level().gold, window.level().lives), (1, 321.0, 77));
    assert!(window.level().metric == Metric::Leaks && !window.level().has_groups());
}

#[test]
fn an_enemy_switched_to_a_swarm_enters_close_together() {
    let mut window = Window::on("preset:classic");
    window.tab("Enemies");
    let before = window.project().enemies[0].clone();
    window.click(&["Swarm"]);
    assert_eq!((before.spacing, window.project().enemies[0].spacing), (1.0, 0.03));
    window.ctrl(Key::Z);
    assert_eq!(window.project().enemies[0], before);
    window.tab("Flock");
    window.click(&["Give It These Settings"]);
    assert!(window.shows("members enter 0.03 s apart"));
}
