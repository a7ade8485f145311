//! What an export says of its waves, what it refuses, and the part of a level that it can be asked for.

use serde_json::{Value, json};

use crate::support::{Folder, fixture_json, straight, three_guns};

fn numbers(export: &Value) -> Vec<u64> {
    export["levels"][0]["waves"].as_array().unwrap().iter().map(|wave| wave["number"].as_u64().unwrap()).collect()
}

#[test]
fn waves_that_are_off_are_written_with_a_warning() {
    let folder = Folder::with("in.json", fixture_json("drifted.json").to_string());
    let ran = folder.run("export in.json --out waves.json");
    assert!(ran.status == 0 && ran.stderr.contains("10 of 10 waves off target: wave 1 measures"), "{}", ran.stderr);
    assert_eq!(numbers(&folder.json("waves.json")).len(), 10);
    assert!(folder.run("export in.json --out waves.csv").stderr.contains("10 of 10 waves off target"));
    assert_eq!(folder.run("export preset:classic --out waves.json").stderr, "Wrote waves.json\n");
}

#[test]
fn some_waves_are_exported_under_their_own_numbers() {
    let folder = Folder::new();
    let export = |flags: &str| folder.run(&format!("export preset:classic {flags}"));
    export("--level three --out all.json");
    export("--level three --waves 3-5 --out part.json");
    let [all, part] = ["all.json", "part.json"].map(|name| folder.json(name));
    assert_eq!(numbers(&part), [3, 4, 5]);
    assert_eq!(part["levels"][0]["waves"][0], all["levels"][0]["waves"][2]);

    export("--level three --waves 4 --table curve --out part.csv");
    assert_eq!(Vec::from_iter(folder.text("part.csv").lines().skip(1).map(|line| &line[..8])), ["three,4,"]);
    for (flags, cause) in [
        ("--waves 3-5 --out x.json", "--level"),
        ("--level three --waves 9-11 --out x.json", "no wave 11"),
        ("--level three --waves 5-3 --out x.json", "as in 3-5"),
        ("--level three --waves 0-3 --out x.json", "from 1"),
        ("--level three --waves 1 --out x.tmx", "tables of waves"),
    ] {
        let ran = export(flags);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
}

#[test]
fn an_export_past_the_limit_is_refused_and_can_be_made_in_parts() {
    let wave = json!({"target": 0, "groups": [{"enemy": "e", "count": 20_000, "spacing": 0.1}]});
    let folder = Folder::saved(&straight(json!([{}]), json!([{}]), json!({"waves": vec![wave; 51]})));
    let ran = folder.run("export in.json --out waves.json");
    assert!(ran.status == 2 && ran.stderr.contains("1020000 spawns, but the limit is 1000000"), "{}", ran.stderr);
    assert!(wavewright::Project::load(folder.path("in.json")).unwrap().export_json().is_err());
    assert_eq!(folder.run("export in.json --level level --waves 2 --out waves.json").status, 0);
    assert_eq!(numbers(&folder.json("waves.json")), [2]);
}

#[test]
fn variants_that_are_missing_or_out_of_date_fail_the_check_and_reach_no_tester() {
    let level = json!({
        "player": {"kind": "crowd", "size": 9}, "tolerance": 100, "search": {"candidates": 1},
        "difficulties": [{"name": "easy", "clear_rate": 0.9}],
    });
    let folder = Folder::saved(&three_guns(json!({}), level));
    let fails_as = |state: &str| {
        let ran = folder.run("check in.json");
        assert!(ran.status == 1 && ran.stderr.contains(&format!("are {state}")), "{}", ran.stderr);
    };
    fails_as("missing");
    folder.run("generate in.json --out in.json");
    assert_eq!(folder.run("check in.json").status, 0);

    let mut project = folder.json("in.json");
    project["enemies"][0]["hp"] = json!(300);
    project["levels"][0]["difficulties"][0]["waves"][0]["groups"] = json!([{"enemy": "e", "count": 777}]);
    folder.put("in.json", project.to_string());
    fails_as("out of date");
    let ran = folder.run("playtest in.json --out blind --compare level --compare level:easy");
    assert!(ran.status == 2 && ran.stderr.contains("out of date"), "{}", ran.stderr);
    let ran = folder.run("export in.json --out waves.json");
    assert!(ran.status == 0 && ran.stderr.contains("out of date"), "{}", ran.stderr);
    assert!(ran.stderr.contains("\"level-easy\" has 1 of 4 waves off target: wave 1"), "{}", ran.stderr);
}

#[test]
fn a_pool_that_is_out_of_date_is_exported_with_what_it_measures_now() {
    let send = |count: u32| json!([{"enemy": "e", "count": count}]);
    let pool = json!([{"groups": send(1), "measured": 9}, {"groups": send(3), "measured": 1}]);
    let wave = json!({"target": 1, "groups": send(1), "alternatives": pool});
    let folder = Folder::saved(&straight(json!([{}]), json!([{}]), json!({"pool_size": 3, "waves": [wave, wave]})));
    let ran = folder.run("export in.json --out waves.json");
    assert!(ran.stderr.contains("2 of its pools' waves off target"), "{}", ran.stderr);
    let pool = &folder.json("waves.json")["levels"][0]["waves"][1]["alternatives"];
    assert_eq!(json!([pool[0]["measured"], pool[1]["measured"]]), json!([1, 3]));
}

#[test]
fn no_cell_is_a_formula_under_any_separator_and_each_is_read_back() {
    let names = ["a;=1+1", "a\t@SUM(1)", "a; +1;-2", "a\n=1", "a;\"=1", "a;'b", "=1", "a;b", "#1;#2"];
    let enemies = names.iter().enumerate().map(|(at, name)| {
        json!({"id": if at == 0 { "e".to_owned() } else { format!("e{at}") }, "name": name, "multipliers": {"x;=1": 2}})
    });
    let folder = Folder::saved(&straight(enemies.collect(), json!([{}]), json!({})));
    folder.run("export in.json --table enemies --out enemies.csv");
    for cell in folder.text("enemies.csv").split([',', ';', '\t', '\n']) {
        assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{cell}");
    }
    let ran = folder.run("import preset:blank --enemies enemies.csv --out back.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert_eq!(folder.json("back.json")["enemies"], folder.json("in.json")["enemies"]);
}

#[test]
fn a_table_of_waves_keeps_their_rules_and_comes_back_without_a_warning() {
    let groups = json!([{"enemy": "e", "count": 4}]);
    let waves = json!([{"target": 1, "groups": groups, "size": [3, 9], "duration": [2.5, 30]}, {"target": 2, "groups": groups}]);
    let folder = Folder::saved(&straight(json!([{}]), json!([{}]), json!({"waves": waves})));
    folder.put("bare.json", json!(straight(json!([{}]), json!([{}]), json!({}))).to_string());
    folder.run("export in.json --out waves.csv");
    let ran = folder.run("import bare.json --waves waves.csv --out back.json");
    assert!(ran.status == 0 && !ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_eq!(folder.json("back.json")["levels"], folder.json("in.json")["levels"]);
}
