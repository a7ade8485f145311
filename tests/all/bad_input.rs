//! A bad project gets a message that names the file, the place and the cause; exit status 2; and no file touched.

use serde_json::{Value, json};
use wavewright::unstable::formats::{presets, project_file};

use crate::support::{Folder, fixture, fixture_json};

fn assert_refused(contents: impl AsRef<[u8]>, expected: &[&str]) {
    let folder = Folder::with("in.json", &contents);
    for command in [
        "generate in.json --out in.json --export waves.json",
        "simulate in.json",
        "check in.json",
        "export in.json --out w.json",
    ] {
        let ran = folder.run(command);
        let is_named = expected.iter().chain(&["in.json: "]).all(|part| ran.stderr.contains(part));
        assert!(
            ran.status == 2 && is_named && ran.stdout.is_empty(),
            "{command}: wanted {expected:?}, got {}",
            ran.stderr
        );
        assert_eq!(
            (folder.file_count(), std::fs::read(folder.path("in.json")).unwrap()),
            (1, contents.as_ref().to_vec())
        );
    }
}

fn changed(pointer: &str, value: Value) -> String {
    let (mut project, (parent, key)) = (fixture_json("published.json"), pointer.rsplit_once('/').unwrap());
    project.pointer_mut(parent).unwrap()[key] = value;
    project.to_string()
}

#[test]
fn broken_json() {
    assert_refused("{\n  \"format\": \"wavewright-project\",,", &["broken JSON", "line 2"]);
    assert_refused("", &["broken JSON"]);
    assert_refused(b"{\n\"name\": \"\xff\"}", &["line 2", "UTF-8"]);
    assert_refused("[".repeat(100_000), &[]);
}

#[test]
fn bad_values() {
    for (pointer, value, expected) in [
        ("/enemies/1/sped", json!(2), ["enemies[1]", "unknown field `sped`"]),
        ("/enemies/1/hp", json!("ten"), ["enemies[1].hp", "expected a number"]),
        ("/enemies/1/id", json!("L"), ["enemies[1].id", "duplicate"]),
        ("/enemies/2/speed", json!(0), ["enemies[2].speed", "is 0"]),
        ("/enemies/2/reward", json!(-5), ["enemies[2].reward", "negative"]),
        ("/enemies/2/hp", json!(1e300), ["enemies[2].hp", "at most"]),
        ("/enemies/0/splits", json!([{"enemy": "L", "count": 1}]), ["enemies[0].splits", "cycle"]),
        ("/towers/0/interval", json!(0), ["towers[0].interval", "is 0"]),
        ("/towers/0/upgrades_from", json!("rapid"), ["towers[0].upgrades_from", "leads back"]),
        ("/levels/1/id", json!("three"), ["levels[1].id", "duplicate"]),
        ("/levels/0/map/paths/0/points", json!([]), ["levels[0].map.paths[0].points", "empty"]),
        ("/levels/0/player/order", json!([]), ["levels[0].player.order", "empty"]),
        ("/levels/0/player/order", json!(["laser"]), ["levels[0].player.order[0]", "laser"]),
        ("/levels/2/waves/3/groups/0/enemy", json!("Q"), ["levels[2].waves[3].groups[0].enemy", "\"Q\""]),
        ("/levels/2/waves/3/groups/0/count", json!(-1), ["levels[2].waves[3].groups[0].count", "whole number"]),
        ("/levels/2/waves/3/groups/0/count", json!(4_000_000_000_u32), ["levels[2].waves[3].groups", "limit"]),
        ("/levels/0/rules", json!({"size": [9, 3]}), ["levels[0].rules.size", "smaller number first"]),
        ("/levels/0/rules", json!({"sise": [3, 9]}), ["levels[0].rules", "unknown field `sise`"]),
    ] {
        assert_refused(changed(pointer, value), &expected);
    }
}

#[test]
fn a_newer_version_is_named_before_its_unknown_fields() {
    assert_refused(
        r#"{"novelty": 1, "format": "wavewright-project", "version": 3}"#,
        &["version is 3", "newer Wavewright"],
    );
}

#[test]
fn a_byte_order_mark_and_utf16_read_like_the_plain_file() {
    let text = format!("\u{feff}{}", project_file::to_text(&fixture("published.json")).replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let folder = Folder::with("in.json", bytes);
        assert_eq!(project_file::load(&folder.path("in.json")).unwrap(), fixture("published.json"));
    }
}

#[test]
fn unused_rules_are_left_out_of_a_saved_file() {
    let saved: Value = serde_json::from_str(&project_file::to_text(&fixture("published.json"))).unwrap();
    assert_eq!(saved, crate::support::merged(fixture_json("published.json"), &serde_json::json!({"version": 2})));
}

#[test]
fn presets_have_no_problems_and_survive_a_round_trip() {
    for preset in presets::ALL {
        let project = project_file::load(format!("preset:{}", preset.name).as_ref()).unwrap();
        assert_eq!(project.problems().is_empty(), preset.name != "blank");
        assert_eq!(project_file::parse(&project_file::to_text(&project)).unwrap(), project);
    }
}

#[test]
fn whole_numbers_may_be_written_with_a_point() {
    let text = project_file::to_text(&fixture("published.json"));
    let pointed = text.replace("\"version\": 2", "\"version\": 2.0").replace("\"lives\": 40", "\"lives\": 40.0");
    assert!(pointed.len() > text.len() + 2);
    assert_eq!(project_file::parse(&pointed), Ok(fixture("published.json")));
    let error = project_file::parse(&pointed.replacen("40.0", "40.5", 1)).unwrap_err();
    assert!(error.contains("levels[0].lives") && error.contains("whole number"), "{error}");
}
