//! The keys and files that differ between systems.

use egui::os::OperatingSystem;
use egui::{Key, Modifiers};
use serde_json::json;
use wavewright::unstable::formats::{import, maps, sheets};

use super::Window;

fn on(system: OperatingSystem) -> Window {
    let mut window = Window::on("preset:classic");
    window.harness.ctx.set_os(system);
    window.settle();
    window
}

#[test]
fn backspace_deletes_rows_only_on_a_mac_and_never_while_typing() {
    for (system, left) in [(OperatingSystem::Mac, 9), (OperatingSystem::Windows, 10)] {
        let mut window = on(system);
        window.click(&["Point 4"]);
        window.press(Modifiers::NONE, Key::Backspace);
        assert_eq!(window.targets().len(), left, "{system:?}");
        window.node("Target of wave 1").focus();
        window.settle();
        window.type_over("57");
        window.press(Modifiers::NONE, Key::Backspace);
        window.press(Modifiers::NONE, Key::Enter);
        assert_eq!((window.targets().len(), window.targets()[0]), (left, 5.0), "{system:?}");
    }
}

#[test]
fn on_a_mac_the_help_names_cmd_and_cmd_q_asks_about_unsaved_work() {
    let mut window = on(OperatingSystem::Mac);
    window.press(Modifiers::NONE, Key::F1);
    assert!(window.shows("Cmd+C") && !window.shows("Ctrl+"));
    window.click(&["Close"]);
    window.fill("Target of wave 1", "3");
    window.press(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::Q);
    assert!(window.shows("Save your changes?"));
}

#[test]
fn import_offers_every_file_that_it_reads_and_takes_a_tiled_map_saved_as_json() {
    for ending in maps::EXTENSIONS.iter().chain(sheets::EXTENSIONS) {
        assert!(import::EXTENSIONS.contains(ending), "the dialog hides .{ending}");
    }
    let mut window = Window::on("preset:blank");
    let layers = json!([{"name": "Road", "data": [0, 0, 0, 1, 1, 1]}, {"name": "Slots", "data": [0, 1, 0, 0, 0, 0]}]);
    let map = json!({"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": layers});
    window.folder.put("map.json", map.to_string());
    window.ctrl(Key::I);
    window.give_path("map.json");
    window.click(&["Import"]);
    assert_eq!((window.level().map.width, window.level().map.slots.len()), (3, 1));
}
