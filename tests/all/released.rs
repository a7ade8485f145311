//! What the first release stored still opens whole, and the export has every field that it had then.
//!
//! That release wrote the JSON files in `fixtures/released`: its presets, and `keep.json` with a playtest and a run.
//! `export-fields.txt` is from its schema: a line has the place of a kind of object, and then its fields.

use serde_json::{Value, json};
use wavewright::unstable::formats::run_file::{self, Reader};
use wavewright::unstable::formats::{playtest_folder, project_file};
use wavewright::unstable::model::Player;

use crate::support::{Folder, fixture, fixture_json, fixture_path, merged};

/// The places of the values in `stored` that `saved` lacks or has changed.
fn lost(stored: &Value, saved: &Value, place: &str) -> Vec<String> {
    match stored {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| lost(field, &saved[key], &format!("{place}/{key}"))).collect()
        }
        Value::Array(items) if saved.as_array().map(Vec::len) == Some(items.len()) => {
            items.iter().enumerate().flat_map(|(at, item)| lost(item, &saved[at], &format!("{place}/{at}"))).collect()
        }
        _ if stored == saved || (stored.is_number() && stored.as_f64() == saved.as_f64()) => Vec::new(),
        _ => vec![place.to_owned()],
    }
}

fn lost_on_saving(name: &str) -> Vec<String> {
    let name = format!("released/{name}.json");
    lost(&fixture_json(&name), &serde_json::from_str(&project_file::to_text(&fixture(&name))).unwrap(), "")
}

#[test]
fn a_project_is_saved_with_all_but_its_version_and_model() {
    for preset in ["blank", "classic", "hive", "outpost", "siege"] {
        assert_eq!(lost_on_saving(preset), ["/version"], "{preset}");
    }
    assert_eq!(lost_on_saving("keep"), ["/version", "/levels/0/player/model"]);
}

#[test]
fn a_playtest_and_a_run_open_whole() {
    let list = playtest_folder::load(&fixture_path("released/playtest.json")).unwrap();
    assert_eq!(lost(&fixture_json("released/playtest.json"), &json!(list), ""), ["/project/version"]);
    let run = Reader::default().read(&fixture_path("released/run.json")).unwrap().recording;
    let saved = serde_json::from_str(&run_file::to_text(&run)).unwrap();
    assert_eq!(lost(&fixture_json("released/run.json"), &saved, ""), ["/played/version"]);
}

#[test]
fn a_run_still_counts_as_one_of_the_level_as_it_stands() {
    let folder = Folder::with("in.json", fixture_json("released/keep.json").to_string());
    folder.put("run.json", fixture_json("released/run.json").to_string());
    let report = folder.run("calibrate in.json run.json --out out.json --json").json();
    assert_eq!(["runs", "older", "differing", "unused"].map(|count| &report["levels"][0][count]), [1, 0, 0, 0]);
}

#[test]
fn variants_are_out_of_date_until_they_are_generated_again() {
    let folder = Folder::with("in.json", fixture_json("released/keep.json").to_string());
    assert!(folder.run("check in.json").stderr.contains("are out of date"));
    folder.run("generate in.json --level gate --out in.json");
    let project = project_file::load(&folder.path("in.json")).unwrap();
    assert!(project.levels[0].has_variants() && !project.variants_are_stale(&project.levels[0]));
}

#[test]
fn any_model_is_dropped_under_either_version() {
    for version in [1, 2] {
        for model in [json!(1), json!(2), json!(3), json!("new"), json!(null), json!({"of": [1]})] {
            let mut stored = fixture_json("released/keep.json");
            stored["version"] = json!(version);
            for level in stored["levels"].as_array_mut().unwrap() {
                level["player"]["model"] = model.clone();
            }
            let project = project_file::parse(&stored.to_string()).unwrap();
            assert_eq!(project, fixture("released/keep.json"), "{model}");
            assert!(!project_file::to_text(&project).contains("model"));
        }
    }
}

#[test]
fn a_model_is_dropped_from_a_run_and_a_playtest() {
    let player = json!({"model": 2, "kind": "crowd"});
    let crowd = Player::Crowd(Default::default());
    let mut run = fixture_json("released/run.json");
    run["played"]["levels"][0]["player"] = player.clone();
    assert_eq!(Reader::default().parse(&run.to_string()).unwrap().played.unwrap().levels[0].player, crowd);
    let mut list = fixture_json("released/playtest.json");
    list["entries"][0]["level"]["player"] = player;
    let folder = Folder::with("playtest.json", list.to_string());
    assert_eq!(playtest_folder::load(&folder.path("playtest.json")).unwrap().entries[0].level.player, crowd);
}

#[test]
fn an_error_beside_a_model_names_its_place() {
    let text = std::fs::read_to_string(fixture_path("released/keep.json")).unwrap();
    let line = 1 + text.lines().position(|line| line.contains("\"size\": 9")).unwrap();
    for (fault, cause) in [
        ("\"size\": \"nine\"", "levels[0].player.size: invalid type"),
        ("\"sise\": 9", "levels[0].player.sise: unknown field `sise`"),
    ] {
        let error = project_file::parse(&text.replace("\"size\": 9", fault)).unwrap_err();
        assert!(error.starts_with(cause) && error.contains(&format!("at line {line} ")), "{error}");
        assert!(!error.contains("model"), "{error}");
    }
}

/// Those at a place such as `levels/waves`, through every list on the way.
fn objects_at<'a>(value: &'a Value, place: &str) -> Vec<&'a Value> {
    let (key, rest) = place.split_once('/').unwrap_or((place, ""));
    match value {
        Value::Array(items) => items.iter().flat_map(|item| objects_at(item, place)).collect(),
        _ if place.is_empty() => vec![value],
        _ => objects_at(&value[key], rest),
    }
}

fn export_of(project: &Value) -> Value {
    let folder = Folder::with("in.json", project.to_string());
    let ran = folder.run("export in.json --out out.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    folder.json("out.json")
}

/// Something is in each kind of list that an export has.
fn project_with_everything() -> Value {
    let (mut project, garrison) = (fixture_json("released/keep.json"), fixture_json("garrison.json"));
    let rules = json!({"splits": [{"enemy": "bat", "count": 1}], "multipliers": {"fire": 2}});
    project["enemies"][0] = merged(project["enemies"][0].clone(), &rules);
    let level = &mut project["levels"][1];
    level["heroes"] = json!([{"id": "ada", "at": [9, 0]}]);
    level["spells"] = garrison["levels"][0]["spells"].clone();
    level["map"]["walls"] = json!([[0, 2]]);
    level["map"]["buildings"] =
        json!([{"at": [6, 2], "storeys": ["1"], "tile_set": "building", "layers": 3, "seed": 1}]);
    project
}

#[test]
fn every_export_has_every_field_of_the_release() {
    let [full, plain] = [project_with_everything(), fixture_json("released/classic.json")].map(|it| export_of(&it));
    for line in include_str!("../fixtures/released/export-fields.txt").lines() {
        let (place, fields) = line[1..].split_once(' ').unwrap();
        assert!(!objects_at(&full, place).is_empty(), "nothing is at {place}");
        for object in [&full, &plain].into_iter().flat_map(|export| objects_at(export, place)) {
            // The release's spawner tells endless play by whether these are there.
            for field in fields.split(' ').filter(|field| !field.starts_with("endless_")) {
                assert!(!object[field].is_null(), "{place} lacks {field}");
            }
        }
    }
    assert!(plain["levels"][0].get("endless_repeat").is_none() && full.to_string().contains("\"endless_hp_factor\""));
    let unused = json!({
        "measured_by": "simulator", "difficulty_of": "", "difficulty": "",
        "heroes": [], "spells": [], "can_call_early": false, "has_time_limit": false,
        "map": {"walls": [], "free_placement": false},
    });
    assert_eq!(lost(&unused, &plain["levels"][0], ""), [""; 0]);
}
