//! No file that we write costs the designer another.

use serde_json::json;
use wavewright::unstable::formats::{Replace, Target, project_file};
use wavewright::unstable::model::{Candidate, Group, limits};

use crate::support::{Folder, fixture, fixture_path, straight};

/// Each writes a kind of its own, to the name that it ends with.
const COMMANDS: [&str; 9] = [
    "map preset:classic --level three --size 9x7 --road 9..20 --out file.json",
    "export preset:classic --level three --out file.json",
    "wfc preset:terrain --size 4x4 --out file.json",
    "wfc preset:terrain --size 4x4 --out file.png",
    "wfc preset:building --size 6x6x4 --out file.gltf",
    "export preset:classic --table enemies --out file.csv",
    "export preset:classic --table curve --out file.csv",
    "export preset:classic --level three --out file.tmx",
    "export preset:classic --level three --out file.tmj",
];

#[test]
fn only_an_empty_file_or_our_own_kind_is_replaced_without_force() {
    let name = |command: &'static str| command.rsplit_once(' ').unwrap().1;
    let ours = COMMANDS.map(|command| {
        let folder = Folder::new();
        assert_eq!(folder.run(command).status, 0, "{command}");
        std::fs::read(folder.path(name(command))).unwrap()
    });
    let theirs = ["imports/road_tiles.tmx", "imports/type_row.csv", "imports/json_towers.json", "game.xlsx"];
    let mut picture = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(4, 4).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    // As Tiled saves one of ours again.
    let edited = String::from_utf8(ours[7].clone()).unwrap().replace("\n<", "\n <").into_bytes();
    let theirs = Vec::from_iter(
        theirs.map(|own| std::fs::read(fixture_path(own)).unwrap()).into_iter().chain([picture.into_inner(), edited]),
    );
    for (at, command) in COMMANDS.into_iter().enumerate() {
        let folder = Folder::new();
        for (other, old) in ours.iter().chain(&theirs).enumerate() {
            folder.put(name(command), old);
            let (ran, is_same_kind) =
                (folder.run(command), other == at || [at, other].iter().all(|own| (7..9).contains(own)));
            assert_eq!(ran.status, if is_same_kind { 0 } else { 2 }, "{command} over {other}: {}", ran.stderr);
            assert!(
                is_same_kind
                    || (ran.stderr.contains("--force") && std::fs::read(folder.path(name(command))).unwrap() == *old)
            );
        }
        assert_eq!(folder.run(&format!("{command} --force")).status, 0);
        assert_eq!(std::fs::read(folder.path(name(command))).unwrap(), ours[at]);
        folder.put(name(command), "");
        assert_eq!(folder.run(command).status, 0);
    }
}

#[test]
fn every_command_that_writes_is_guarded_and_a_report_replaces_a_report() {
    let folder = Folder::with_samples();
    let before = folder.text("towers.csv");
    folder.put("map-tiles.png", &before);
    for command in [
        "generate preset:classic --out towers.csv",
        "generate preset:classic --export towers.csv",
        "balance preset:classic --suggest --out towers.csv",
        "import preset:blank --map forest.tmx --out towers.csv",
        "import preset:blank --towers towers.csv --out towers.csv --force",
        "export preset:outpost --out map.tmx",
    ] {
        assert_eq!(folder.run(command).status, 2, "{command}");
    }
    assert!(
        folder.text("towers.csv") == before
            && folder.text("map-tiles.png") == before
            && !folder.path("map.tmx").exists()
    );
    folder.run(
        "import preset:blank --tile-size 32 --enemies enemies.csv --towers towers.csv --map forest.tmx --out game.json",
    );
    assert_eq!([0; 2].map(|_| folder.run("export game.json --out report.html").status), [0, 0]);
    folder.put("report.html", "<!doctype html>\n<p>Ours?");
    assert_eq!(folder.run("export game.json --out report.html").status, 2);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_missing_file_is_written_through_or_refused() {
    let folder = Folder::new();
    for (link, target, status) in
        [("a.json", "real.json", 0), ("b.json", "missing/real.json", 2), ("c.json", "c.json", 2)]
    {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        assert_eq!(folder.run(&format!("export preset:classic --out {link}")).status, status);
        assert!(folder.path(link).is_symlink());
    }
    assert_eq!(folder.json("real.json")["format"], "wavewright-waves");
}

#[cfg(unix)]
#[test]
fn an_edit_made_while_generating_is_kept_beside_the_result() {
    let classic = include_str!("../../presets/classic.json");
    let folder = Folder::with("game.json", classic);
    folder.put("edited.json", classic.replace("\"three\"", "\"edited\""));
    folder.put("game.new.json", "taken");
    // The designer's game runs in the middle of the command, so it can stand in for their editor.
    folder.put("game.sh", format!("cp edited.json game.json\n{}", crate::own_game::BY_WEIGHT));
    let ran = folder.run_words(
        &[
            "generate",
            "game.json",
            "--level",
            "three",
            "--candidates",
            "1",
            "--out",
            "game.json",
            "--game",
            "sh game.sh",
        ],
        1,
    );
    assert!(ran.stderr.contains("the result is in game.new2.json"), "{}", ran.stderr);
    assert_eq!(
        (folder.text("game.json"), folder.text("game.new.json")),
        (folder.text("edited.json"), "taken".to_owned())
    );
    assert_eq!(folder.json("game.new2.json")["levels"][0]["id"], "three");
}

#[test]
fn whatever_is_saved_opens() {
    let (folder, mut project) = (Folder::new(), fixture("released/classic.json"));
    let saved = |project: &_| {
        let (text, note) = project_file::to_save(project, &folder.path("game.json"));
        Target::saved_as(&folder.path("game.json"), Replace::Anything).write(text).map(|_| note.is_some())
    };
    let opened = || project_file::load(&folder.path("game.json")).unwrap();
    let candidate: Candidate = serde_json::from_value(json!({"seed": 1, "variance": 0, "shape": 0, "simulations": 1, "basis": 1, "waves": [{"groups": [], "measured": 0}]})).unwrap();
    project.levels[0].candidates = vec![candidate];
    project.levels[0].candidates[0].waves[0].groups = vec![Group::new("N", 1); 2_000];
    let room =
        (limits::FILE_BYTES - project_file::SPARE_BYTES) as usize - serde_json::to_string(&project).unwrap().len();
    project.name += &"n".repeat(room);
    assert!(!saved(&project).unwrap() && opened() == project, "without its layout, it fits whole");
    project.name += "n";
    assert!(saved(&project).unwrap() && opened().levels[0].waves == project.levels[0].waves);
    project.name += &"n".repeat(1 << 20);
    assert!(
        saved(&project).unwrap_err().to_string().contains("would not open")
            && opened().levels.len() == project.levels.len()
    );
}

#[test]
fn a_map_or_a_report_is_still_ours_after_git_on_windows_changes_its_line_ends() {
    let folder = Folder::saved(&straight(json!([{}]), json!([{}]), json!({})));
    for name in ["map.tmx", "report.html"] {
        let command = format!("export in.json --out {name}");
        assert_eq!(folder.run(&command).status, 0);
        let written = folder.text(name);
        folder.put(name, written.replace('\n', "\r\n"));
        assert_eq!((folder.run(&command).status, folder.text(name)), (0, written), "{name}");
    }
}

#[test]
fn a_project_is_replaced_only_by_its_own_input_and_only_until_it_is_worked_on() {
    let folder = Folder::with_samples();
    let classic = include_str!("../../presets/classic.json");
    let import = "import preset:blank --tile-size 32 --enemies enemies.csv --towers towers.csv --out game.json";
    let generate = "generate preset:classic --level three --candidates 1 --out game.json";
    let refuses = |command: &str| {
        let (before, ran) = (folder.text("game.json"), folder.run(command));
        ran.status == 2 && ran.stderr.contains("--force") && folder.text("game.json") == before
    };
    folder.put("game.json", classic);
    assert!(refuses(import) && refuses(generate));

    assert_eq!(folder.run(&format!("{import} --force")).status, 0);
    assert_eq!(folder.run(import).status, 0, "the same command again is one step");
    assert!(refuses(generate) && refuses("import preset:blank --tile-size 32 --enemies enemies.csv --out game.json"));

    let elsewhere = Folder::with_samples();
    elsewhere.put("game.json", folder.text("game.json"));
    assert_eq!(elsewhere.run(import).status, 0, "and so it is on another machine");

    assert_eq!(folder.run("import game.json --map forest.tmx --out game.json").status, 0);
    assert!(refuses(import), "something has saved it since");
}

#[test]
fn the_library_saves_only_over_what_it_loaded_or_made() {
    let classic = include_str!("../../presets/classic.json");
    let folder = Folder::with("mine.json", classic);
    let (mine, copy) = (folder.path("mine.json"), folder.path("copy.json"));
    let preset = wavewright::Project::load("preset:outpost").unwrap();
    assert!(preset.save(&mine).is_err() && folder.text("mine.json") == classic);
    assert!(preset.save(&copy).is_ok() && preset.save(&copy).is_ok());

    let loaded = wavewright::Project::load(&mine).unwrap();
    assert!(loaded.save(&copy).is_err() && loaded.save(&mine).is_ok() && loaded.save(&mine).is_ok());
    folder.put("mine.json", "edited meanwhile");
    assert!(loaded.save(&mine).is_err() && folder.text("mine.json") == "edited meanwhile");
    preset.save_over(&mine).unwrap();
    assert_eq!(wavewright::Project::load(&mine).unwrap().level_ids(), preset.level_ids());
}

#[test]
fn an_export_that_was_edited_in_its_own_layout_is_kept() {
    let folder = Folder::new();
    for (name, flags, old, new) in [
        ("enemies.csv", "--table enemies", "Lucky,10,", "Lucky,11,"),
        ("map.tmx", "--level three", "\"road\"", "\"lane\""),
        ("map.tmj", "--level three", "\"road\"", "\"lane\""),
        ("waves.json", "--level three", "Lucky", "Happy"),
    ] {
        let command = format!("export preset:classic {flags} --out {name}");
        assert_eq!([0; 2].map(|_| folder.run(&command).status), [0, 0], "{name}");
        let edited = folder.text(name).replacen(old, new, 1);
        assert_ne!(edited, folder.text(name));
        folder.put(name, &edited);
        let ran = folder.run(&command);
        assert!(ran.status == 2 && ran.stderr.contains("has been changed") && folder.text(name) == edited, "{name}");
    }
}

#[test]
fn imports_into_one_project_at_once_all_arrive() {
    let folder = Folder::new();
    let names = ["ant", "bee", "cat", "dog"];
    names.iter().for_each(|id| folder.put(&format!("{id}.csv"), format!("id,hp,speed,reward\n{id},5,1,1\n")));
    for _ in 0..8 {
        folder.put("game.json", include_str!("../../presets/classic.json"));
        std::thread::scope(|scope| {
            for id in names {
                let folder = &folder;
                let import = move || folder.run(&format!("import game.json --enemies {id}.csv --out game.json"));
                scope.spawn(move || assert_eq!(import().status, 0));
            }
        });
        let project = project_file::load(&folder.path("game.json")).unwrap();
        assert!(names.iter().all(|&id| project.enemy_index(&id.into()).is_some()));
    }
}

#[test]
fn json_is_not_written_under_the_name_of_another_format() {
    let folder = Folder::new();
    for command in [
        "export preset:classic --out x.xlsx",
        "export preset:classic --out x.ODS",
        "generate preset:classic --export x.csv",
        "map preset:classic --level three --size 9x7 --road 9..20 --out x.tmx",
    ] {
        let ran = folder.run(command);
        assert!(ran.status == 2 && ran.stderr.contains("is JSON, not"), "{command}: {}", ran.stderr);
    }
    assert_eq!(folder.file_count(), 0);
}

/// The system ends the program in the middle of its write, at a limit on the size of files.
#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_write_leaves_nothing_behind() {
    let folder = Folder::new();
    let script = "ulimit -c 0; ulimit -f 4; exec \"$0\" export preset:classic --out waves.json";
    let mut shell = std::process::Command::new("sh");
    let ran = shell.args(["-c", script, env!("CARGO_BIN_EXE_wavewright")]).current_dir(folder.0.path()).output();
    assert_eq!(ran.unwrap().status.code(), None, "it is killed");
    assert_eq!(folder.file_count(), 0);
}

#[test]
fn what_was_chosen_for_one_file_is_not_used_for_its_namesake() {
    let folder = Folder::new();
    for (name, range) in [("a", 96), ("b", 3)] {
        std::fs::create_dir(folder.path(name)).unwrap();
        folder.put(&format!("{name}/towers.csv"), format!("id,damage,interval,range,cost\n{name},5,1,{range},10\n"));
    }
    let import = |from: &str, flags: &str| {
        let ran = folder.run(&format!("import {from} {flags} --out game.json"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        Vec::from_iter(project_file::load(&folder.path("game.json")).unwrap().towers.iter().map(|tower| tower.range))
    };
    assert_eq!(import("preset:blank", "--towers a/towers.csv --tile-size 32 --column range=range:px"), [3.0]);
    assert_eq!(import("game.json", "--towers b/towers.csv"), [3.0, 3.0]);
    folder.put("a/towers.csv", "id,damage,interval,range,cost\na,5,1,128,10\n");
    assert_eq!(import("game.json", "--towers a/towers.csv"), [4.0, 3.0]);
}

#[test]
fn choices_that_version_1_kept_by_name_are_named_when_used_and_stay_for_the_right_file() {
    let mut project = json!(straight(json!([{}]), json!([{}]), json!({})));
    project["units"] = json!({"tile_size": 32});
    let columns = json!({"range": {"field": "range", "unit": "px"}});
    project["imports"] = json!([{"file": "towers.csv", "as": "towers", "choices": {"columns": columns}}]);
    let folder = Folder::with("game.json", project.to_string());
    let import = |place: &str, range: u32, flags: &str| {
        std::fs::create_dir_all(folder.path(place)).unwrap();
        folder.put(&format!("{place}/towers.csv"), format!("id,range\nt,{range}"));
        let ran = folder.run(&format!("import game.json --towers {place}/towers.csv {flags} --out game.json"));
        (folder.json("game.json")["towers"][0]["range"].as_f64().unwrap(), ran.stderr.contains("--afresh"))
    };
    assert_eq!([import("b", 3, "--afresh"), import("b", 4, "")], [(3.0, false), (4.0, false)]);
    assert_eq!([import("a", 64, ""), import("a", 96, "")], [(2.0, true), (3.0, false)]);
}

#[test]
fn a_project_in_another_folder_is_other_input() {
    let folder = Folder::with("game.json", include_str!("../../presets/classic.json"));
    std::fs::create_dir(folder.path("v2")).unwrap();
    folder.put("v2/game.json", include_str!("../../presets/blank.json"));
    folder.put("e.csv", "id,hp,speed\nimp,5,1");
    let import = |from: &str| folder.run(&format!("import {from} --enemies e.csv --out v2/out.json")).status;
    assert_eq!(["game.json", "game.json", "v2/game.json"].map(import), [0, 0, 2]);
}
