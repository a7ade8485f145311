use egui::{Event, Key};
use wavewright::unstable::editor::Document;

use super::Window;
use crate::support::Folder;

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
