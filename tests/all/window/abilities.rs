//! Abilities from the gallery, as sentences, in the arena and in a playtest.

use egui::{Key, Modifiers};
use wavewright::unstable::model::Owner;
use wavewright::unstable::model::gallery::GALLERY;

use super::Window;

#[test]
fn a_summoner_from_the_gallery_is_edited_as_a_sentence_and_undone_whole() {
    let mut window = Window::on("preset:classic");
    window.tab("Enemies");
    let before = window.project().clone();
    assert!(!window.shows("Arena") && !window.shows("Testers read"));
    window.click(&["Add Ability", "Summoner"]);
    assert!(window.shows("Arena") && window.shows("Every 6 s, summon 2 Imp"));
    window.fill("Count 1 of ability 1", "3");
    assert!(window.shows("summon 3 Imp"));
    assert_eq!(window.project().enemies[0].abilities[0].spawn.as_ref().unwrap()[0].count, 3);
    window.ctrl(Key::Z);
    window.ctrl(Key::Z);
    assert_eq!(window.project().enemies, before.enemies);
}

#[test]
fn every_ready_ability_plays_in_the_arena() {
    let mut window = Window::on("preset:classic");
    for ready in GALLERY {
        window.tab(if ready.owner == Owner::Enemy { "Enemies" } else { "Towers" });
        window.click(&["Add Ability", ready.name]);
        assert!(window.shows("Arena") && window.shows("HP ×"), "{}", ready.name);
        window.ctrl(Key::Z);
        assert!(!window.shows("Arena"), "{}", ready.name);
    }
}

#[test]
fn a_blank_ability_can_be_removed_and_leaves_the_row_simple() {
    let mut window = Window::on("preset:classic");
    window.tab("Towers");
    window.click(&["Add Ability", "Write Your Own"]);
    assert_eq!(window.project().towers[0].abilities.len(), 1);
    window.click(&["Remove ability 1"]);
    assert!(window.project().towers[0].abilities.is_empty() && !window.shows("Arena"));
}

#[test]
fn a_towers_ability_is_used_by_its_key_and_then_cools_down() {
    let mut window = Window::on("preset:classic");
    let ability = serde_json::json!({"name": "Tithe", "when": "use", "cooldown": 500, "gold": 7});
    window
        .project()
        .towers
        .iter_mut()
        .for_each(|tower| tower.abilities.push(serde_json::from_value(ability.clone()).unwrap()));
    window.tab("Playtest");
    let slot = window.level().map.slots[0];
    window.press(Modifiers::NONE, Key::Num1);
    window.stroke_tiles("Playtest map", egui::PointerButton::Primary, &[[slot.x as f32, slot.y as f32]]);
    window.press(Modifiers::NONE, Key::N);
    assert!(window.shows("Tithe") && window.shows("ready"));
    window.press(Modifiers::NONE, Key::Z);
    assert!(!window.shows("ready"));
}

#[test]
fn statuses_go_out_as_a_table_and_come_back_to_their_tab() {
    let mut window = Window::with_a_small_crowd("preset:coven");
    window.click(&["File", "Export Other*", "Statuses as CSV*"]);
    window.give_path("statuses.csv");
    let before = window.project().statuses.clone();
    window.project().statuses[0].damage_taken = 9.0;
    window.drop_file("statuses.csv");
    window.click(&["Import"]);
    assert_eq!(window.project().statuses, before);
    assert!(window.shows("Add Status"));
}
