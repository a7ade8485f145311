use serde_json::{Value, json};

use crate::support::{Folder, fixture_json, merged};

fn weapon() -> Value {
    json!({
        "min_range": 0.5, "wind_up": 0.25, "ramp": 0.2, "ramp_limit": 4.0, "splash_factor": 0.6, "homing": false, "pierce": 2,
        "pierce_width": 0.75, "damage_spread": 0.3, "interval_spread": 0.1, "miss_chance": 0.15, "crit_chance": 0.05,
        "crit_factor": 3.0, "stun": 1.5, "stun_chance": 0.4, "knockback": 1.25, "earns": 12.0,
    })
}

fn every_rule() -> Value {
    let mut project = fixture_json("every-rule.json");
    project["towers"][0] = merged(project["towers"][0].clone(), &weapon());
    project["enemies"][0]["dodge"] = json!(0.35);
    project
}

#[test]
fn the_export_has_weapons_and_chance_in_its_units() {
    let folder = Folder::with("in.json", every_rule().to_string());
    folder.run("export in.json --out out.json --length pixels --time ticks --tile-size 32");
    let export = folder.json("out.json");
    let converted = json!({"min_range": 16.0, "wind_up": 15.0, "pierce_width": 24.0, "stun": 90.0, "knockback": 40.0});
    for (field, value) in merged(weapon(), &converted).as_object().unwrap() {
        let own = &export["towers"][0][field];
        assert!(own == value || (value.is_number() && own.as_f64() == value.as_f64()), "{field} is {own}");
    }
    assert_eq!(export["enemies"][0]["dodge"], 0.35);
}

#[test]
fn csv_tables_import_again_unchanged_and_formulas_stay_text() {
    let mut project = every_rule();
    (project["enemies"][0]["name"], project["towers"][0]["name"]) = (json!("=SUM(A1)"), json!("'-@, \"탑\""));
    let (enemy, path) = (project["enemies"][0]["id"].clone(), project["levels"][0]["map"]["paths"][0]["id"].clone());
    let groups = json!([{"enemy": enemy, "count": 3, "path": path, "spacing": 0.125, "start": 2}, {"enemy": enemy, "count": 1, "mix": true}]);
    project["levels"][0]["waves"] = json!([{"target": 1.5, "groups": groups, "hp_scale": 1.25, "locked": true, "bonus": 7}, {"target": 2, "delay": 3}]);
    let folder = Folder::with("in.json", project.to_string());
    for table in ["enemies", "towers", "waves", "curve"] {
        assert_eq!(folder.run(&format!("export in.json --out {table}.csv --table {table}")).status, 0);
    }
    assert!(folder.text("enemies.csv").contains(",'=SUM(A1),"));

    let mut empty = project.clone();
    (empty["enemies"], empty["towers"], empty["levels"][0]["waves"]) = (json!([]), json!([]), json!([]));
    folder.put("empty.json", empty.to_string());
    let ran = folder.run("import empty.json --enemies enemies.csv --towers towers.csv --waves waves.csv --curve curve.csv --out back.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let load = |name| wavewright::unstable::formats::project_file::load(&folder.path(name)).unwrap();
    assert_eq!(load("back.json"), load("in.json"));
}

#[test]
fn a_tiled_map_imports_again_with_its_terrain() {
    let folder = Folder::new();
    folder.run("map preset:outpost --level outpost --size 14x9 --road 20..30 --roads 2 --out made.json");
    let mut project = folder.json("made.json");
    project["levels"][0]["map"]["paths"][1]["id"] = json!("a <\"b\"> & c");
    folder.put("made.json", project.to_string());
    for ending in ["tmx", "tmj"] {
        assert_eq!(folder.run(&format!("export made.json --out map.{ending}")).status, 0);
        folder.run(&format!("import preset:blank --map map.{ending} --out back.json"));
        assert_eq!(folder.json("back.json")["levels"][0]["map"], project["levels"][0]["map"]);
    }
    assert!(folder.path("map-tiles.png").exists());
}

#[test]
fn the_export_can_be_in_pixels_and_ticks() {
    let folder = Folder::with("in.json", fixture_json("published.json").to_string());
    folder.run("export in.json --out ours.json");
    assert!(folder.run("export in.json --out theirs.json --length pixels").stderr.contains("tile_size"));
    folder.run("export in.json --out theirs.json --length pixels --time ticks --tile-size 30");
    let (ours, theirs) = (folder.json("ours.json"), folder.json("theirs.json"));
    for (pointer, factor, offset) in [
        ("/levels/0/waves/0/spawns/3/time", 60.0, 0.0),
        ("/levels/0/waves/0/delay", 60.0, 0.0),
        ("/enemies/0/speed", 0.5, 0.0),
        ("/towers/1/range", 30.0, 0.0),
        ("/levels/0/map/paths/0/points/1/x", 30.0, 15.0),
    ] {
        let value = |export: &Value| export.pointer(pointer).unwrap().as_f64().unwrap();
        assert!(value(&ours) > 0.0 && value(&theirs) == value(&ours) * factor + offset, "{pointer}");
    }
}

#[test]
fn the_export_has_nothing_that_unity_cannot_read() {
    fn check(value: &Value) {
        assert!(!value.is_null());
        assert!(!value.as_array().into_iter().flatten().any(Value::is_array));
        value.as_array().into_iter().flatten().for_each(check);
        value.as_object().into_iter().flat_map(|fields| fields.values()).for_each(check);
    }
    let folder = Folder::with("in.json", every_rule().to_string());
    folder.run("export in.json --out out.json");
    let export = folder.json("out.json");
    check(&export);
    let keys = |row: &Value| Vec::from_iter(row.as_object().unwrap().keys().cloned());
    assert!(
        ["enemies", "towers"].iter().all(|table| export[table]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| keys(row) == keys(&export[table][0])))
    );
}

#[test]
fn a_report_is_one_file_in_which_names_stay_text() {
    let mut project = fixture_json("published.json");
    project["levels"][0]["name"] = json!("<script>alert(1)</script>");
    let folder = Folder::with("in.json", project.to_string());
    folder.run("export in.json --level three --out report.html");
    let page = folder.text("report.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("src="));
    let (waves, balance) = page.split_once("<h3>Balance").unwrap();
    assert_eq!([waves.matches("<svg").count(), waves.matches("<tr><td>").count()], [2, 10]);
    assert!(balance.contains("<table"));
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for name in ["project", "export", "run", "tiles"] {
        let published =
            std::fs::read_to_string(format!("{}/docs/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(
            Folder::new().run(&format!("schema {name}")).json(),
            serde_json::from_str::<Value>(&published).unwrap()
        );
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let (folder, commands) = (
        Folder::new(),
        [
            "generate",
            "simulate",
            "check",
            "export",
            "import",
            "map",
            "wfc",
            "flock",
            "schema",
            "balance",
            "play",
            "playtest",
            "calibrate",
        ],
    );
    let script = folder.run("completions bash").stdout;
    for command in commands {
        assert!(
            folder.run(&format!("{command} --help")).stdout.contains(&format!("  wavewright {command} "))
                && script.contains(command)
        );
    }
}

#[test]
fn an_export_never_replaces_another_project() {
    let folder = Folder::with("other.json", fixture_json("traps.json").to_string());
    for command in ["export preset:classic --out other.json", "generate preset:classic --export other.json"] {
        assert_eq!((folder.run(command).status, folder.json("other.json")), (2, fixture_json("traps.json")));
    }
}
