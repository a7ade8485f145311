//! `play` and `playtest` up to where a window would open.

use std::path::Path;
use std::process::Command;

use serde_json::json;
use wavewright::unstable::formats::playtest_folder;
use wavewright::unstable::model::{Difficulty, Level, Playlist, WavesOf};

use crate::recording::preset;
use crate::support::{Folder, three_guns};

/// Gives what it says on refusing.
fn refusal_of(program: &Path, folder: &Folder, arguments: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder.path("")).env("WAVEWRIGHT_HOME", folder.path("home"));
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

fn refusal(folder: &Folder, arguments: &str) -> String {
    refusal_of(Path::new(env!("CARGO_BIN_EXE_wavewright")), folder, arguments)
}

#[test]
fn what_cannot_be_played_is_refused_by_name_and_leaves_nothing() {
    let mut project = three_guns(json!({}), json!({}));
    project.levels.push(Level::new("empty"));
    project.levels.push(Level { id: "broken".into(), lives: 0, ..project.levels[0].clone() });
    let folder = Folder::saved(&project);
    for (arguments, cause) in [
        ("play preset:blank", "preset:blank: no level has any waves to play"),
        ("play missing.json", "missing.json: cannot be read"),
        ("play .", "playtest.json: cannot be read"),
        ("play in.json --level lost", "there is no level \"lost\"; the levels are: level, empty, broken"),
        ("play in.json --level empty", "in.json: level \"empty\" has no waves to play"),
        ("play in.json", "levels[2].lives"),
        ("play in.json --level level --record in.json", "in.json: cannot be written: it is a file"),
        ("play in.json --level level --record in.json/runs", "runs: cannot be written"),
        ("playtest preset:blank --out out", "no level has any waves"),
        ("playtest preset:classic --out out --compare three", "from 2 to 8 versions, but this has 1"),
        ("playtest preset:classic --out out --compare three --compare three", "two versions are named"),
        ("playtest preset:classic --out out --compare three --compare three:1", "play exactly alike"),
        ("playtest preset:classic --out out --compare three --compare three:9", "the versions are: three, three:1,"),
    ] {
        let said = refusal(&folder, arguments);
        assert!(said.contains(cause), "{arguments}: {said}");
    }
    assert_eq!(folder.file_count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn play_with_no_display_says_so_and_leaves_nothing() {
    let folder = Folder::new();
    assert!(refusal(&folder, "play preset:classic").contains("the game's window cannot open"));
    assert_eq!(folder.file_count(), 0);
}

#[test]
fn a_playlist_keeps_names_and_scenery_and_none_of_the_aims() {
    let mut project = preset("outpost");
    let waves = project.levels[0].candidates[1].waves.clone();
    project.levels[0].difficulties =
        vec![Difficulty::new("unfound", 0.9), Difficulty { waves, ..Difficulty::new("hard", 0.3) }];
    let (list, own) = (Playlist::of_levels(&project, &[0]).unwrap(), &project.levels[0]);
    let level = &list.entries[0].level;
    assert_eq!((&list.project.enemies, &list.project.towers), (&project.enemies, &project.towers));
    assert_eq!((&level.name, &level.map), (&own.name, &own.map));
    assert!(level.waves.iter().zip(&own.waves).all(|(a, b)| a.sends_the_same(b) && a.target == 0.0 && b.target > 0.0));
    let text = serde_json::to_string(&list).unwrap();
    assert!(!["candidates", "difficulties", "crowd", "debut", "escort"].iter().any(|word| text.contains(word)));

    let versions = project.versions();
    let (first, hard) = (versions[0].clone(), versions[versions.len() - 1].clone());
    assert_eq!((versions.len(), hard.name.as_str(), hard.waves), (5, "River outpost, hard", WavesOf::Difficulty(1)));
    assert!(Playlist::comparing(&project, &[first.clone(), hard.clone()]).is_err(), "they were never found");
    let mut found = project.clone();
    found.levels[0].difficulties[0].waves.clone_from(&own.candidates[0].waves);
    found.levels[0].variants_basis = found.basis_of_variants(own);
    let blind = Playlist::comparing(&found, &[first, hard]).unwrap();
    assert!(blind.entries.iter().all(|entry| entry.level.id == own.id && entry.level.name.is_empty()));
    assert!(blind.entries[1].level.uses(&own.candidates[1]));
}

#[test]
fn the_levels_are_found_beside_the_program_or_its_bundle_unless_they_are_a_project() {
    let folder = Folder::with(
        "playtest.json",
        serde_json::to_string(&Playlist::of_levels(&preset("classic"), &[0]).unwrap()).unwrap(),
    );
    let found = |program| playtest_folder::file_beside(&folder.path(program));
    for program in ["Play", "Wavewright.app/Contents/MacOS/wavewright"] {
        assert_eq!(found(program), Some(folder.path("playtest.json")));
    }
    assert_eq!(found("target/x/debug/wavewright"), None);
    folder.put("playtest.json", include_str!("../../presets/classic.json"));
    assert_eq!(found("wavewright"), None);
}

#[test]
#[cfg(all(feature = "gui", target_os = "linux"))]
fn a_folder_is_made_again_without_losing_runs_or_a_designers_files() {
    let folder = Folder::new();
    assert_eq!(folder.run("playtest preset:classic --out sent/a --level five").status, 0);
    let program = folder.path("sent/a/Play");
    assert!(refusal_of(&program, &folder, "").contains("the game's window cannot open"));
    assert!(folder.path("sent/a/runs").is_dir() && folder.file_count() == 1);
    assert!(refusal_of(&program, &folder, "playtest preset:classic --out sent/a").contains("Wavewright itself is in"));
    assert!(refusal(&folder, "play sent/a --level five").contains("played whole"));

    folder.put("sent/a/runs/old.json", "a run");
    let again = folder.run("playtest preset:classic --out sent/a --compare five --compare five:2");
    assert!(
        again.status == 0 && again.stderr.contains("1 in \"runs\"") && folder.text("sent/a/runs/old.json") == "a run"
    );
    let levels = folder.text("sent/a/playtest.json");
    assert!(playtest_folder::load(&folder.path("sent/a/playtest.json")).unwrap().is_blind());

    for (name, contents) in [("README.txt", "Mine"), ("Play", "\x7fELF of another game"), ("playtest.json", "{}")] {
        std::fs::create_dir(folder.path("own")).unwrap();
        folder.put(&format!("own/{name}"), contents);
        assert!(refusal(&folder, "playtest preset:classic --out own").contains(&format!("{name}: the ")));
        assert_eq!(
            (folder.text(&format!("own/{name}")).as_str(), folder.path("own").read_dir().unwrap().count()),
            (contents, 1)
        );
        std::fs::remove_dir_all(folder.path("own")).unwrap();
    }
    folder.put("sent/a/playtest.json", levels.replacen("\"lives\":", "\"lifes\":", 1));
    assert!(refusal_of(&program, &folder, "").contains("playtest.json: entries[0].level.lifes"));
}
