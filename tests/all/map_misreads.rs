//! Maps that are easy to misread, and what an import says of all that it guesses or leaves out.

mod ldtk;
mod roads;

use serde_json::{Value, json};
use wavewright::unstable::formats::maps;

use crate::import_kinds::{assert_imports, assert_misreads_are_mended, import};
use crate::map_imports::{LINE, SLOT, assert_map, layer, map};
use crate::support::{Folder, fixture_path};

fn objects(layer: &str, inside: &str) -> String {
    format!(r#"<objectgroup name="{layer}">{inside}</objectgroup>"#)
}

/// Imports again with the first such flag that the message gives, split into words as a shell would.
fn follow_advice(folder: &Folder, file: &str, flag: &str, expect: &Value) {
    let said = import(folder, "map", file, &[]).0.stderr;
    let advice = &said[said.find(flag).unwrap_or_else(|| panic!("no {flag} in {said}"))..];
    let words = Vec::from_iter(shlex::Shlex::new(advice).take(2));
    let words = Vec::from_iter(words.iter().map(|word| word.trim_end_matches([',', ']', '.'])));
    assert_imports(folder, "map", file, &words[..if words[0].contains('=') { 1 } else { 2 }], expect);
}

#[test]
fn every_misread_map_gives_what_is_expected() {
    assert_misreads_are_mended(true, 10);
}

#[test]
fn leftover_objects_are_named_and_never_become_slots() {
    for (layer, own, named) in [
        ("Village", "", "Village"),
        ("Things", r#"name="Barn""#, "Things/Barn"),
        ("Things", r#"name="Water tower""#, "Water tower"),
        ("Watchtowers", "", "Watchtowers"),
        ("Walls", r#"width="10" height="10""#, "Walls"),
        ("Slots", r#"class="Wall""#, "Slots/Wall"),
        ("Trees", "", "Trees"),
    ] {
        let text = map(6, 4, &(objects(layer, &format!(r#"<object {own} x="45" y="35"/>"#)) + LINE));
        assert_map(&text, &[], json!({"slots": 0, "warns": named}));
    }
}

#[test]
fn a_warning_gives_flags_that_use_a_layer_or_leave_it_out_with_no_more_said() {
    for name in ["Huts", "-spare", "Bob's $5 &quot;huts&quot;", "a=b", ""] {
        let text = map(6, 4, &(objects(name, r#"<object x="45" y="35"/>"#) + LINE + SLOT));
        let folder = Folder::with("map.tmx", text);
        follow_advice(&folder, "map.tmx", "--layer", &json!({"slots": 2, "warns": false}));
    }
    let text = map(6, 4, &(objects("Huts", r#"<object x="45" y="35"/>"#) + LINE + SLOT));
    assert_map(&text, &["--layer", "Huts=nothing"], json!({"slots": 1, "warns": false}));
    assert_map(&text, &["--layer", "Hutts=nothing"], json!({"refused": "Is \"huts\" meant?"}));
}

#[test]
fn a_mistyped_name_gets_the_nearest_known_one() {
    let dots = "...... ...... .x.... ......";
    let flagged = r#"<tileset firstgid="1"><tile id="0" type="biuldable"/></tileset>"#;
    let setting = r#"<properties><property name="free_placment" value="true"/></properties>"#;
    for (inside, meant) in [
        (objects("Solts", r#"<object x="45" y="35"/>"#), "\"slots\""),
        (layer("Placment", dots, "x"), "\"placement\""),
        (flagged.to_owned() + &layer("Ground", dots, ".x"), "\"buildable\""),
        (setting.to_owned(), "\"free_placement\""),
    ] {
        assert_map(&map(6, 4, &(inside + LINE + SLOT)), &[], json!({"slots": 1, "warns": meant}));
    }
    let folder =
        Folder::with("map.tmx", map(4, 2, &(layer("Moat", "xxxx x...", "x") + &layer("Raod", ".... xxx.", "x"))));
    assert_imports(&folder, "map", "map.tmx", &[], &json!({"refused": "Is \"raod\" meant to be \"road\"?"}));
    follow_advice(&folder, "map.tmx", "--layer", &json!({"paths": [[[0, 1], [2, 1]]]}));
}

#[test]
fn a_guess_is_a_warning_until_it_is_confirmed() {
    for (inside, name, choice) in [
        (SLOT.replace("Slots", "Plots") + LINE, "Plots", "Plots=slots"),
        (SLOT.replace("Slots", "Bell towers") + LINE, "Bell towers", "Bell towers=slots"),
        (LINE.replace("Paths", "Linien") + SLOT, "Linien", "Linien=road"),
    ] {
        assert_map(&map(6, 4, &inside), &[], json!({"slots": 1, "path_count": 1, "warns": name}));
        assert_map(&map(6, 4, &inside), &["--layer", choice], json!({"slots": 1, "path_count": 1, "warns": false}));
    }
}

#[test]
fn tiles_that_are_left_out_are_warned_of_unless_they_are_artwork() {
    let with = |name, picture: &str| map(6, 8, &(layer(name, picture, "x") + LINE + SLOT));
    let row = |at: usize| format!("{}xxxxxx{}", ".".repeat(6 * at), ".".repeat(6 * (7 - at)));
    for text in [with("Ebene 1", &"x".repeat(48)), with("Deco", &row(7)), with("Water", &row(7)), with("Road", &row(1))]
    {
        assert_map(&text, &[], json!({"status": 0, "warns": false}));
    }
    assert_map(&with("Sockel", &row(7)), &[], json!({"warns": "6 tiles of \"Sockel\""}));
    assert_map(&with("Road", &row(7)), &[], json!({"warns": "where no path goes"}));
}

#[test]
fn clean_maps_and_our_own_give_no_warning() {
    let folder = Folder::with_samples();
    let clean = ["road_tiles.tmx", "road_rectangles.tmx", "waypoints_layer.tmx", "forbidden_layer.tmx", "ldtk.ldtk"];
    clean.iter().for_each(|name| folder.put(name, std::fs::read(fixture_path(&format!("imports/{name}"))).unwrap()));
    for name in clean.into_iter().chain(["forest.tmx", "marsh.tmx"]) {
        assert_imports(&folder, "map", name, &[], &json!({"status": 0, "warns": false}));
    }
    for preset in ["outpost", "labyrinth", "garrison", "frontier"] {
        for name in ["tmx", "tmj"].map(|ending| format!("{preset}.{ending}")) {
            assert_eq!(folder.run(&format!("export preset:{preset} --out {name}")).status, 0);
            let text = folder.text(&name);
            let marked = match text.strip_suffix('}') {
                Some(open) => format!(r#"{open},"fingerprint":"0123"}}"#),
                None => text + "<!-- 0123 -->\n",
            };
            folder.put(&name, marked);
            assert_imports(&folder, "map", &name, &[], &json!({"status": 0, "warns": false}));
        }
    }
}

#[test]
fn our_terrain_survives_a_new_name_for_its_layer() {
    let folder = Folder::new();
    folder.run("export preset:outpost --out ours.tmx");
    let terrain = import(&folder, "map", "ours.tmx", &[]).1["levels"][0]["map"]["terrain"].take();
    assert!(terrain[0].is_string());
    assert_map(&folder.text("ours.tmx").replace("\"terrain\"", "\"Boden\""), &[], json!({"terrain": terrain}));
}

#[test]
fn a_file_that_is_neither_xml_nor_json_is_not_called_broken_xml() {
    assert_map(" ", &[], json!({"refused": "it is empty"}));
    assert_map("// level 1\n{}", &[], json!({"refused": "it starts with \"/\""}));
}

#[test]
fn a_choice_for_a_layer_that_is_gone_is_warned_of() {
    let text = |name| map(6, 4, &(objects(name, r#"<object x="45" y="35"/>"#) + LINE + SLOT));
    let folder = Folder::with("map.tmx", text("Stones"));
    assert_imports(&folder, "map", "map.tmx", &["--layer", "Stones=slots"], &json!({"slots": 2}));
    folder.put("map.tmx", text("Stone"));
    let said = folder.run("import out.json --map map.tmx --out out.json").stderr;
    assert!(said.contains("chosen for \"Stones\", which the map does not have. Is \"stone\" meant?"), "{said}");
}

#[test]
fn a_tile_object_is_where_tiled_draws_it() {
    let offset = r#"<tileoffset x="5" y="-10"/>"#;
    for (set, size, slot) in [
        (format!(r#"tilewidth="10" tileheight="10">{offset}"#), r#"width="10" height="10""#, json!([2.5, 1])),
        (format!(r#"tilewidth="10" tileheight="10">{offset}"#), "", json!([2.5, 1])),
        (format!(r#"tilewidth="20" tileheight="20">{offset}"#), r#"width="10" height="10""#, json!([2.25, 1.5])),
        (
            format!(r#"tilewidth="90">{offset}<tile id="0"><image width="5" height="10"/></tile>"#),
            r#"width="10" height="10""#,
            json!([3, 1]),
        ),
    ] {
        let slots = objects("Slots", &format!(r#"<object gid="1" x="20" y="30" {size}/>"#));
        let text = map(6, 4, &format!(r#"<tileset firstgid="1" {set}</tileset>{slots}{LINE}"#));
        assert_map(&text, &[], json!({"slots": [slot], "warns": false}));
    }
}

#[test]
fn a_doctype_is_passed_over_and_nothing_in_it_is_expanded() {
    let with = |doctype: &str| format!("<!DOCTYPE map {doctype}>{}", map(6, 4, &(LINE.to_owned() + SLOT)));
    for doctype in ["", "SYSTEM 'map.dtd'", "PUBLIC \"-//x//y\" \"map.dtd\"[]"] {
        assert_map(&with(doctype), &[], json!({"path_count": 1, "warns": false}));
    }
    for doctype in [r#"[<!ENTITY a "aaaa">]"#, "[<!-- ' -->]"] {
        assert_map(&with(doctype), &[], json!({"refused": "DOCTYPE"}));
    }
}

#[test]
fn an_id_that_xml_cannot_hold_does_not_break_the_map() {
    let folder = Folder::with("map.tmx", map(6, 4, &(LINE.to_owned() + SLOT)));
    let mut project = import(&folder, "map", "map.tmx", &["preset:outpost"]).1;
    project["levels"][0]["map"]["paths"][0]["id"] = json!("a\u{fffe}b\u{ffff}");
    folder.put("in.json", project.to_string());
    assert_eq!(folder.run("export in.json --out ours.tmx").status, 0);
    let back = import(&folder, "map", "ours.tmx", &[]).1;
    assert_eq!(back["levels"][0]["map"]["paths"][0]["id"], "a\u{fffd}b\u{fffd}");
}

#[test]
fn a_drawing_lists_the_files_that_it_needs() {
    let inside =
        format!(r#"<tileset firstgid="1" source="a.tsx"/>{}"#, objects("Slots", r#"<object template="b.tx"/>"#));
    let folder = Folder::with("map.tmx", map(6, 4, &inside));
    folder.put("a.tsx", "<tileset/>");
    folder.put("b.tx", r#"<template><tileset firstgid="1" source="missing.tsx"/><object gid="1"/></template>"#);
    let drawing = maps::load(&folder.path("map.tmx"), &Default::default(), &[]).unwrap();
    assert_eq!(drawing.linked, ["a.tsx", "b.tx", "missing.tsx"].map(|name| folder.path(name)));
    assert_imports(&folder, "map", "map.tmx", &[], &json!({"refused": "missing.tsx is not there"}));
}

#[test]
fn buildings_stay_on_a_map_that_comes_back_and_are_not_removed_in_silence() {
    let folder = Folder::with("other.tmx", map(6, 4, &(LINE.to_owned() + SLOT)));
    let mut project = import(&folder, "map", "other.tmx", &[]).1;
    let buildings = json!([{"at": [4, 3], "storeys": ["1"], "tile_set": "building", "layers": 3, "seed": 1}]);
    project["levels"][0]["map"]["buildings"] = buildings.clone();
    folder.put("in.json", project.to_string());
    folder.put("wider.tmx", map(7, 4, &(LINE.to_owned() + SLOT)));
    for (name, kept) in [("other", buildings), ("wider", Value::Null)] {
        let said = folder.run(&format!("import in.json --map {name}.tmx --out {name}.json")).stderr;
        assert_eq!(folder.json(&format!("{name}.json"))["levels"][0]["map"]["buildings"], kept);
        assert_eq!(said.contains("buildings are removed"), kept.is_null(), "{said}");
    }
}
