//! The games here are shell scripts, apart from the example, which needs Python and so runs in `.ci/run`.
#![cfg(unix)]

use crate::support::{Folder, Ran};

/// Leaks one enemy for every 400 HP sent, plus one with every third seed, and pays 100 gold.
pub const BY_WEIGHT: &str = r#"echo "Engine 1.0 starting"; read -r level
while read -r line; do
  printf '%s\n' "$line" | awk -F'"hp":' '{ hp = 0; for (i = 2; i <= NF; i++) hp += $i
    split($0, id, /"id":/); split($0, seed, /"seed":/)
    printf "{\"id\": %d.0, \"leaks\": %d, \"gold\": 100}\n", id[2], int(hp / 400) + ((seed[2] + 0) % 3 == 0) }'
done"#;

fn with_game(script: &str, arguments: &str) -> (Folder, Ran) {
    let folder = Folder::with("my game.sh", script);
    let ran = folder
        .run_words(&Vec::from_iter(arguments.split(' ').chain(["--level", "three", "--game", "sh 'my game.sh'"])), 2);
    (folder, ran)
}

#[test]
fn the_curve_is_met_in_a_game_that_our_simulator_misjudges() {
    assert_eq!(with_game(BY_WEIGHT, "check preset:classic").1.status, 1);
    assert!(with_game(BY_WEIGHT, "simulate preset:classic").1.stdout.contains("<- disagree"));
    let (folder, ran) = with_game(BY_WEIGHT, "generate preset:classic --export waves.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    for wave in folder.json("waves.json")["levels"][0]["waves"].as_array().unwrap() {
        let hp: f64 = wave["spawns"].as_array().unwrap().iter().map(|spawn| spawn["hp"].as_f64().unwrap()).sum();
        assert!(wave["target"] == (hp / 400.0).floor() && wave["measured"] == wave["target"], "{wave}");
    }
}

#[test]
fn a_noisy_game_is_averaged_over_seeds() {
    let script = BY_WEIGHT.replace("int(hp / 400) + ((seed[2] + 0) % 3 == 0)", "seed[2] * 2");
    let measured = |seeds| {
        with_game(&script, &format!("simulate preset:classic --json --game-seeds {seeds}")).1.json()["levels"][0]["waves"][0]["measured"].clone()
    };
    assert_eq!([measured(1), measured(5)], [2.0, 6.0]);
}

#[test]
fn a_crash_a_hang_or_nonsense_is_named_and_the_waves_are_kept() {
    let answering = |line: &str| format!("read -r level; read -r fight; echo '{line}'; read -r fight");
    for (script, expected) in [
        (
            BY_WEIGHT.replace("\ndone", "\nn=$((n + 1)); [ $n -lt 4 ] || { echo 'out of memory' >&2; exit 3; }\ndone"),
            "(exit status: 3); it last printed: out of memory",
        ),
        ("exec sleep 600".to_owned(), "gave no answer in 1 s"),
        ("exec yes".to_owned(), "not JSON objects"),
        (answering(r#"{"id": 1, "leaks": "many"}"#), "makes no sense"),
        (answering(r#"{"id": 77, "leaks": 1, "gold": 0}"#), "the fight's id was 1"),
        (answering(r#"{"id": 1, "leaks": -1, "gold": 0}"#), "negative"),
    ] {
        let (folder, ran) =
            with_game(&script, "generate preset:classic --out kept.json --game-timeout 1 --game-seeds 1");
        assert!(ran.status == 1 && ran.stderr.contains(expected), "{}", ran.stderr);
        assert!(
            folder.json("kept.json")["levels"][0]["waves"]
                .as_array()
                .unwrap()
                .iter()
                .all(|wave| wave["groups"].is_array())
        );
    }
    let folder = Folder::new();
    let ran = folder.run("generate preset:classic --out never.json --game no-such-game");
    assert!(ran.status == 2 && ran.stderr.contains("cannot be started") && folder.file_count() == 0);
}
