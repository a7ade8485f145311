//! No file that we write costs the designer another.

use serde_json::json;
use wavewright::unstable::formats::{FileKind, Replace, project_file};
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
    folder.run("import preset:blank --enemies enemies.csv --towers towers.csv --map forest.tmx --out game.json");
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
        let (text, note) = project_file::within_the_limit(project);
        Replace::OwnKind.write_one(&folder.path("game.json"), FileKind::Project, text).map(|()| note.is_some())
    };
    let opened = || project_file::load(&folder.path("game.json")).unwrap();
    let candidate: Candidate = serde_json::from_value(json!({"seed": 1, "variance": 0, "shape": 0, "simulations": 1, "basis": 1, "waves": [{"groups": [], "measured": 0}]})).unwrap();
    project.levels[0].candidates = vec![candidate];
    project.levels[0].candidates[0].waves[0].groups = vec![Group::new("N", 1); 2_000];
    let room = limits::FILE_BYTES as usize - serde_json::to_string(&project).unwrap().len();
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
