use egui::{Event, Key, Modifiers};
use wavewright::unstable::editor::Document;

use super::Window;
use crate::support::{Folder, fixture_path};

#[test]
fn a_pasted_table_is_previewed_and_its_mapping_can_be_changed() {
    let mut window = Window::on("preset:classic");
    window.tab("Enemies");
    window.send(Event::Paste("Name\tToughness\tSpeed (px/s)\nimp\t45\t64\n".to_owned()));
    assert!(window.shows("tile size"));
    window.click(&["Set Tile size"]);
    assert!(window.shows("has no hp"));
    window.click(&["Meaning of column 2", "hp", "Import"]);
    let imp = window.project().enemies.last().unwrap().clone();
    assert_eq!((imp.id.0.as_str(), imp.hp, imp.speed), ("imp", 45.0, 2.0));
    window.ctrl(Key::Z);
    assert_eq!(window.project().enemies.len(), 7);
}

#[test]
fn dropped_maps_and_workbooks_are_imported_and_other_formats_exported() {
    let mut window = Window::in_folder(Folder::with_samples(), Some(Document::open("preset:blank".as_ref()).unwrap()));
    window.drop_file("forest.tmx");
    window.click(&["Import"]);
    window.drop_file("game.xlsx");
    window.click(&["As enemies", "Import"]);
    window.ctrl(Key::I);
    window.give_path("towers.csv");
    window.click(&["Import"]);
    assert!(
        window.editor().problems.is_empty()
            && window.project().towers.len() == 4
            && window.level().map.slots.len() == 14
    );
    for (item, name, text) in [
        ("Towers as CSV*", "out.csv", "ballista"),
        ("Map for Tiled*", "out.tmx", "<polyline"),
        ("Report as HTML*", "out.html", "<svg"),
    ] {
        window.click(&["File", "Export Other*", item]);
        window.give_path(name);
        assert!(window.folder.text(name).contains(text));
    }
}

#[test]
fn a_maps_layers_are_chosen_once_and_a_changed_file_comes_in_with_one_key() {
    let map = |slots: &str| {
        let layer = |name, tiles| format!(r#"<layer name="{name}"><data encoding="csv">{tiles}</data></layer>"#);
        format!(
            r#"<map width="3" height="2" tilewidth="8" tileheight="8">{}{}</map>"#,
            layer("Boden", "1,1,1,5,5,5"),
            layer("Türme", slots)
        )
    };
    let mut window = Window::on_a_file();
    window.folder.put("map.tmx", map("1,0,0,0,0,0"));
    window.drop_file("map.tmx");
    assert!(window.shows("named as a road") && !window.shows("--layer"));
    window.click(&[
        "Parts of Boden",
        "Role of Boden/tile 5",
        "Road",
        "Role of Türme",
        "Slots",
        "Reverse the roads",
        "Import",
    ]);
    assert_eq!((window.level().map.paths[0].points[0], window.level().map.slots.len()), ([2.0, 1.0].into(), 1));
    window.ctrl(Key::S);

    let Window { harness, folder } = window;
    drop(harness);
    folder.put("map.tmx", map("1,1,10,0,0,0"));
    let mut window = Window::in_folder(folder, None);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    assert_eq!((window.level().map.paths[0].points[0], window.level().map.slots.len()), ([2.0, 1.0].into(), 3));
    window.level().map.slots.pop();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    assert!(window.shows("No file has changed") && window.level().map.slots.len() == 2);
}

#[test]
fn an_encoding_is_chosen_in_the_preview_and_a_dropped_json_table_is_imported() {
    let mut window = Window::on("preset:classic");
    window.folder.put("json_towers.json", std::fs::read(fixture_path("imports/json_towers.json")).unwrap());
    window.folder.put("plain.csv", encoding_rs::WINDOWS_1251.encode("name,hp,speed\nорк,25,2").0);
    window.drop_file("plain.csv");
    assert!(window.shows("not UTF-8"));
    window.click(&["Encoding", "Cyrillic (windows-1251)", "Import"]);
    assert_eq!(window.project().enemies.last().unwrap().id.0, "орк");
    window.drop_file("json_towers.json");
    window.click(&["Import"]);
    assert_eq!(window.project().towers.last().unwrap().id.0, "mortar");
}

#[test]
fn an_export_over_a_hand_made_map_waits_for_a_yes() {
    let mut window =
        Window::in_folder(Folder::with_samples(), Some(Document::open("preset:classic".as_ref()).unwrap()));
    let before = window.folder.text("forest.tmx");
    for (answer, is_kept) in [("Keep It", true), ("Replace It", false)] {
        window.click(&["File", "Export Other*", "Map for Tiled*"]);
        window.give_path("forest.tmx");
        window.click(&[answer]);
        assert_eq!(window.folder.text("forest.tmx") == before, is_kept);
    }
    window.folder.put("forest.tmx", &before);
    window.ctrl(Key::E);
    assert!(window.shows("Replace this file?") && window.folder.text("forest.tmx") == before);
}

#[cfg(unix)]
#[test]
fn waves_are_fitted_to_the_designers_game_whose_command_stays_out_of_the_project() {
    let mut window = Window::on_a_file();
    window.folder.put("game.sh", crate::own_game::BY_WEIGHT);
    window.click(&["Level", "Player", "Your game"]);
    window.fill("Command", &format!("sh '{}'", window.folder.path("game.sh").display()));
    window.click(&["Fit to Game"]);
    assert!(window.shows("In your game: 10 of 10 waves on target"), "{:?}", window.measured());
    assert!(window.shows("Every wave on target") && window.shows("in your game"));
    assert_ne!(window.measured(), window.editor().reading().unwrap().simulated);
    window.ctrl(Key::S);
    assert!(
        !window.folder.text("project.json").contains("game.sh")
            && window.folder.text("home/preferences.json").contains("game.sh")
    );
    window.level().gold += 1.0;
    window.settle();
    assert_eq!(window.measured(), window.editor().reading().unwrap().simulated);
}

#[test]
fn import_again_reads_a_map_whose_tile_set_has_changed() {
    let mut window = Window::on("preset:blank");
    for name in ["external_tileset.tmx", "things.tsx"] {
        window.folder.put(name, std::fs::read(fixture_path(&format!("imports/{name}"))).unwrap());
    }
    window.drop_file("external_tileset.tmx");
    window.click(&["Import"]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    assert!(window.shows("No file has changed"));
    window.folder.put("things.tsx", window.folder.text("things.tsx") + "\n");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    assert!(window.shows("Imported external_tileset.tmx again"));
}
