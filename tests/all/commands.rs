//! The command line, as a game's build would use it.

use serde_json::{Value, json};

use crate::support::{Folder, fixture_json};

fn with_fixture(name: &str) -> Folder {
    Folder::with("in.json", fixture_json(name).to_string())
}

fn is_unity_friendly(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(|item| !item.is_array() && is_unity_friendly(item)),
        Value::Object(fields) => fields.values().all(is_unity_friendly),
        other => !other.is_null(),
    }
}

#[test]
fn generate_exports_the_classic_preset_without_a_display() {
    let folder = Folder::new();
    let ran = folder.run("generate preset:classic --export waves.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert!(ran.stdout.contains("three: 10 of 10 waves on target"), "{}", ran.stdout);
    let export = folder.json("waves.json");
    assert_eq!((&export["format"], &export["version"]), (&json!("wavewright-waves"), &json!(1)));
    assert!(is_unity_friendly(&export));
    let waves: Vec<_> =
        export["levels"].as_array().unwrap().iter().flat_map(|level| level["waves"].as_array().unwrap()).collect();
    assert_eq!(waves.len(), 30);
    for wave in waves {
        let times: Vec<_> =
            wave["spawns"].as_array().unwrap().iter().map(|spawn| spawn["time"].as_f64().unwrap()).collect();
        let count: u64 = wave["groups"].as_array().unwrap().iter().map(|group| group["count"].as_u64().unwrap()).sum();
        assert!(
            times.is_sorted() && times[0] == 0.0 && times.len() as u64 == count && wave["measured"] == wave["target"]
        );
    }
}

#[test]
fn export_lists_each_spawn() {
    let folder = with_fixture("published.json");
    assert_eq!(folder.run("export in.json --out waves.json --level three").status, 0);
    let export = folder.json("waves.json");
    let wave = &export["levels"][0]["waves"][0];
    assert_eq!(
        (export["levels"].as_array().unwrap().len(), &wave["number"], &wave["delay"]),
        (1, &json!(1), &json!(10))
    );
    // Twelve S2 a second apart, then an N after its own 1.5 s.
    assert_eq!(
        wave["spawns"][12],
        json!({"time": 12.5, "enemy": "N", "path": "road", "hp": 100, "group_hp_scale": 1, "status": ""})
    );
}

#[test]
fn generate_simulate_and_check_agree_and_leave_the_input_alone() {
    for (name, level) in [("published.json", "seven"), ("traps.json", "crowd")] {
        let folder = with_fixture(name);
        let generated =
            folder.run(&format!("generate in.json --level {level} --seed 3 --candidates 2 --out out.json --json"));
        let simulated = folder.run(&format!("simulate out.json --level {level} --json")).json();
        for field in ["id", "variance", "waves"] {
            assert_eq!(generated.json()["levels"][0][field], simulated["levels"][0][field]);
        }
        assert_eq!(folder.run(&format!("check out.json --level {level}")).status, generated.status);
        assert_eq!(folder.json("in.json"), fixture_json(name));
        let reseeded = folder.run(&format!("simulate out.json --level {level} --seed 9"));
        assert_eq!(
            reseeded.stdout == folder.run(&format!("simulate out.json --level {level}")).stdout,
            level == "seven"
        );
    }
}

#[test]
fn check_fails_on_a_miss_and_simulate_does_not() {
    let folder = with_fixture("published.json");
    let checked = folder.run("check in.json");
    assert!(checked.status == 1 && checked.stderr.contains("level \"three\", wave"), "{}", checked.stderr);
    assert_eq!(folder.run("simulate in.json").status, 0);
}

#[test]
fn an_impossible_target_is_explained_and_the_best_result_is_still_written() {
    let folder = with_fixture("traps.json");
    let ran = folder.run("generate in.json --level impossible --export waves.json");
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr.contains("wave 2: the most that can leak is 0, since every allowed enemy dies to one shot"),
        "{}",
        ran.stderr
    );
    assert_eq!(folder.json("waves.json")["levels"][0]["waves"][1]["measured"], 0);
}

#[test]
fn the_thread_count_changes_nothing() {
    let mut project = fixture_json("traps.json");
    project["levels"][1]["player"]["size"] = json!(15);
    let folder = Folder::with("in.json", project.to_string());
    let [one, many] = [1, 5].map(|threads| {
        let ran = folder.run_on_threads("generate in.json --level crowd --candidates 3 --out out.json --json", threads);
        (ran.stdout, folder.text("out.json"))
    });
    assert_eq!(one, many);
}

#[test]
fn outputs_are_all_written_or_none() {
    let folder = with_fixture("published.json");
    for (arguments, cause) in [
        ("generate in.json --out out.json --export missing/waves.json", "missing/waves.json: cannot be written"),
        ("generate in.json --out same.json --export ./same.json", "would replace the project"),
        ("export in.json --out in.json", "would replace the project"),
        ("generate in.json --out preset:classic", "presets are built in"),
        (
            "generate in.json --level nine --out out.json",
            "there is no level \"nine\"; the levels are: three, five, seven",
        ),
        ("generate in.json --candidates 0 --out out.json", "--candidates"),
        ("check preset:nothing", "there is no such preset"),
        ("check absent.json", "absent.json: cannot be read"),
    ] {
        let ran = folder.run(arguments);
        assert!(ran.status == 2 && ran.stderr.contains(cause) && ran.stdout.is_empty(), "{arguments}: {}", ran.stderr);
        assert_eq!((folder.file_count(), folder.json("in.json")), (1, fixture_json("published.json")));
    }
}
