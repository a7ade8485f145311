use egui::Key;
use egui::PointerButton::Primary;
use wavewright::unstable::formats::images;
use wavewright::unstable::model::Terrain;
use wavewright::unstable::model::look::{PALETTE, Shape};

use super::Window;
use crate::looks::{RED, save_image};

#[test]
fn a_map_is_picked_from_the_gallery_rerolled_and_given_waves() {
    let mut window = Window::on("preset:classic");
    window.tab("Map");
    window.click(&["Terrain", "Sea"]);
    window.stroke_tiles("Map canvas", Primary, &[[15.0, 0.0]]);
    window.click(&["Pins"]);
    window.stroke_tiles("Map canvas", Primary, &[[15.0, 0.0]]);
    let drawn = window.level().map.clone();
    window.click(&["Generate Map", "Map 5"]);
    let picked = window.level().map.clone();
    assert!(picked.paths != drawn.paths && picked.terrain_at(15, 0) == Terrain::Sea);
    window.stroke_tiles("Map canvas", Primary, &[[0.0, 0.0], [8.0, 5.0], [15.0, 9.0]]);
    assert!(window.level().map.terrain != picked.terrain && window.level().map.paths == picked.paths);
    window.click(&["Generate"]);
    assert_eq!(window.measured(), window.targets());
}

#[test]
fn an_edited_tile_set_is_kept_in_the_project_and_a_fault_is_explained() {
    let mut window = Window::on("preset:classic");
    window.tab("Tiles");
    window.fill("Weight", "0");
    window.click(&["Export Grid…"]);
    window.give_path("grid.json");
    assert!(!window.folder.text("grid.json").contains("sea") && window.project().tile_sets[0].tiles[0].weight == 0.0);
    window.ctrl(Key::Z);
    window.fill("East", "plank");
    window.stroke(Primary, &[window.rect("Grid").center()]);
    assert!(window.shows("socket \"plank\" on the east face of tile \"sea\" has no partner"));
}

#[test]
fn a_building_on_the_map_blocks_the_slots_under_it() {
    let mut window = Window::on("preset:classic");
    window.tab("Tiles");
    window.click(&["Tile set", "building", "Place as Scenery"]);
    window.stroke_tiles("Map canvas", Primary, &[[7.0, 5.0]]);
    window.click(&["Slots", "Fill Roadsides"]);
    let map = window.level().map.clone();
    let covered = map.buildings[0].tiles();
    assert!(covered.contains(&(7, 5)) && map.slots.iter().all(|slot| !covered.contains(&slot.tile())));
    window.tab("Tiles");
    window.click(&["Use as Base"]);
    assert_eq!(Some(&window.level().map.buildings[1].at), map.paths[0].points.last());
    let removed = map.slots.len() - window.level().map.slots.len();
    assert!(removed > 1 && window.shows(&format!("Removed {removed} slots to make room for the base")));
}

#[test]
fn a_look_is_chosen_in_the_table_and_its_image_is_kept_in_the_project() {
    let mut window = Window::on("preset:classic");
    save_image(&window.folder, "orc.png", 8, RED);
    window.folder.put("words.png", "no image");
    window.tab("Enemies");
    window.click(&["Hexagon", "Colour 5", "Choose Image"]);
    window.give_path("words.png");
    assert!(window.shows("words.png: this is not a whole PNG or JPEG image"));
    window.give_path("orc.png");
    let look = window.project().enemies[0].look.clone();
    assert_eq!((look.shape, look.colour), (Some(Shape::Hexagon), Some(PALETTE[4].into())));
    assert_eq!(images::picture(&look.image.unwrap()).unwrap().pixels[0], RED);
    assert!(is_drawn_with_an_image(&window));
    window.click(&["Remove Image"]);
    assert!(window.project().enemies[0].look.image.is_none() && !is_drawn_with_an_image(&window));
}

/// Whether the last frame used a texture besides the font's.
fn is_drawn_with_an_image(window: &Window) -> bool {
    window.harness.output().shapes.iter().any(|own| own.shape.texture_id() != egui::TextureId::default())
}

#[test]
fn a_terrain_tile_with_an_image_shows_it_on_the_map() {
    let mut window = Window::on("preset:classic");
    save_image(&window.folder, "lawn.png", 8, RED);
    window.tab("Map");
    assert!(!is_drawn_with_an_image(&window));
    window.tab("Tiles");
    window.click(&["grass 3", "Choose Image"]);
    window.give_path("lawn.png");
    window.tab("Map");
    assert!(window.project().tile_sets[0].tiles[2].image.is_some() && is_drawn_with_an_image(&window));
}

#[test]
fn chips_show_names() {
    let mut window = Window::on("preset:classic");
    window.project().enemies.iter_mut().for_each(|enemy| enemy.name = "Marsh Troll".to_owned());
    window.settle();
    assert!(window.shows("Marsh Troll ×"));
}

#[test]
fn the_tank_runs_for_an_hour_and_tunes_an_enemy() {
    let mut window = Window::on("preset:classic");
    window.tab("Flock");
    window.click(&["Huddle", "1000×", "Swim"]);
    window.harness.run_steps(20);
    assert!(window.shows("60:00 min") && window.shows("% of groups are single fish"));
    window.click(&["Give It These Settings"]);
    assert_eq!(window.project().enemies[0].swarm.unwrap().interaction, 6.0);
}
