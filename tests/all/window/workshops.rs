use egui::Key;
use egui::PointerButton::Primary;
use wavewright::unstable::model::Terrain;

use super::Window;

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
