//! The games here are shell scripts, apart from the example, which needs Python and so runs in `.ci/run`.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, fixture_json, straight};

/// Leaks one enemy for every 400 HP sent, plus one with every third seed, and pays 100 gold.
pub const BY_WEIGHT: &str = r#"echo "Engine 1.0 starting"; read -r level
while read -r line; do
  printf '%s\n' "$line" | awk -F'"number":' '{ split($0, id, /"id":/); split($0, seed, /"seed":/)
    printf "{\"id\": %d.0, \"waves\": [", id[2]
    for (w = 2; w <= NF; w++) { n = split($w, hps, /"hp":/); hp = 0; for (i = 2; i <= n; i++) hp += hps[i]
      printf "%s{\"leaks\": %d, \"gold\": 100}", (w > 2 ? "," : ""), int(hp / 400) + ((seed[2] + 0) % 3 == 0) }
    print "]}" }'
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
        let measured = wave["measured"].as_f64().unwrap();
        assert!(wave["target"] == (hp / 400.0).floor() && (measured - (hp / 400.0).floor() - 1.0 / 3.0).abs() < 1e-9);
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
    let answering = |line: &str| format!("read -r level; read -r play; echo '{line}'; read -r play");
    let negative = BY_WEIGHT.replace("int(hp / 400)", "-2");
    for (script, expected) in [
        (
            BY_WEIGHT.replace("\ndone", "\nn=$((n + 1)); [ $n -lt 4 ] || { echo 'out of memory' >&2; exit 3; }\ndone"),
            "(exit status: 3); it last printed: out of memory",
        ),
        ("exec sleep 600".to_owned(), "gave no answer in 1 s"),
        ("exec yes".to_owned(), "not JSON objects"),
        (answering(r#"{"id": 1, "waves": [{"leaks": "many"}]}"#), "makes no sense"),
        (answering(r#"{"id": 77, "waves": []}"#), "the play's id was 1"),
        (negative, "negative"),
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

/// A wave leaks one enemy for every 400 HP that it sends, and one for each wave before it that sent a `B`,
/// which leaves a spawn point behind. It keeps what it is told in `heard`.
const WITH_MEMORY: &str = r#"read -r level; printf '%s\n' "$level" >>heard
while read -r line; do
  printf '%s\n' "$line" | tee -a heard | awk -F'"number":' '{ split($0, id, /"id":/); left = 0
    printf "{\"id\": %d, \"waves\": [", id[2]
    for (w = 2; w <= NF; w++) { n = split($w, hps, /"hp":/); hp = 0; for (i = 2; i <= n; i++) hp += hps[i]
      printf "%s{\"leaks\": %d, \"gold\": 100}", (w > 2 ? "," : ""), int(hp / 400) + left; left += ($w ~ /"enemy":"B"/) }
    print "]}" }'
done"#;

fn heard(folder: &Folder) -> Vec<Value> {
    folder.text("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn in_whole_levels(project: &Value, arguments: &str) -> (Folder, Ran) {
    let folder = Folder::with("game.sh", WITH_MEMORY);
    folder.put("in.json", project.to_string());
    let words = arguments.split(' ').chain(["--game", "sh game.sh", "--game-protocol", "2"]);
    let ran = folder.run_words(&Vec::from_iter(words), 1);
    (folder, ran)
}

fn measured(results: &Value) -> Vec<f64> {
    results["levels"][0]["waves"].as_array().unwrap().iter().map(|wave| wave["measured"].as_f64().unwrap()).collect()
}

#[test]
fn whole_levels_show_what_one_wave_leaves_for_the_next() {
    let wave = |enemy: &str| json!({"target": 0, "delay": 2, "groups": [{"enemy": enemy, "count": 1}]});
    let builds = json!([{"tower": "t", "at": [5, 0], "wave": 2, "time": 1.5}]);
    let level = json!({
        "delay_from": "last_spawn", "building": "any_time", "interest": 0.1, "early_bonus": 2,
        "player": {"kind": "fixed", "builds": builds, "calls": [{"wave": 3, "early": 0.5}]},
        "waves": [wave("e"), wave("B"), wave("e")],
    });
    let project = json!(straight(json!([{}, {"id": "B"}]), json!([{}]), level));
    let (folder, ran) = in_whole_levels(&project, "simulate in.json --json --game-seeds 1");
    assert_eq!(measured(&ran.json()), [0.0, 0.0, 1.0]);
    let [greeting, play] = &heard(&folder)[..] else { panic!("a level is one request") };
    let clock = ["protocol", "delay_from", "building", "interest", "early_bonus", "gold"].map(|key| &greeting[key]);
    assert_eq!(json!(clock), json!([2, "last_spawn", "any_time", 0.1, 2.0, 1000.0]));
    assert_eq!(
        play["builds"],
        json!([{"wave": 2, "time": 1.5, "action": "build", "tower": "t", "at": {"x": 5.0, "y": 0.0}}])
    );
    assert_eq!((&play["waves"][2]["early"], &play["waves"][2]["delay"]), (&json!(0.5), &json!(2.0)));
}

#[test]
fn waves_fitted_to_whole_levels_are_reported_on_other_seeds_and_exported_with_the_games_figures() {
    let mut project = fixture_json("published.json");
    project["levels"].as_array_mut().unwrap().retain(|level| level["id"] == "seven");
    let (folder, ran) = in_whole_levels(&project, "generate in.json --out out.json --game-seeds 2 --json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let seeds = Vec::from_iter(heard(&folder).iter().filter_map(|line| line["seed"].as_u64()));
    let (fitted, reported) = seeds.split_at(seeds.iter().position(|&seed| seed <= 2).unwrap());
    assert!(!fitted.is_empty() && reported.iter().all(|seed| !fitted.contains(seed)), "{seeds:?}");

    assert!(folder.run("export out.json --out waves.json").stderr.contains("your game measured"));
    assert_eq!(folder.json("waves.json")["levels"][0]["measured_by"], "game");
    assert_eq!(measured(&folder.json("waves.json")), measured(&ran.json()));
    let ours = folder.run("simulate out.json --json");
    assert!(ours.stderr.contains("our simulator's") && measured(&ours.json()) != measured(&ran.json()));

    for (pointer, field) in [("/levels/0/waves/0", "delay"), ("/levels/0", "lives")] {
        let mut changed = folder.json("out.json");
        changed.pointer_mut(pointer).unwrap()[field] = json!(11);
        folder.put("changed.json", changed.to_string());
        folder.run("export changed.json --out waves.json");
        assert_eq!(folder.json("waves.json")["levels"][0]["measured_by"], "simulator", "{field}");
    }
}

#[test]
fn a_simulated_player_spends_what_the_game_pays() {
    let wave = json!({"target": 0, "groups": [{"enemy": "e", "count": 1}]});
    let mut project = straight(json!([{}]), json!([{"cost": 50}]), json!({"gold": 50, "waves": [wave, wave]}));
    project.levels[0].map.slots = (0..10).map(|x| (x, 1).into()).collect();
    project.levels[0].player = serde_json::from_value(json!({"kind": "corners", "order": ["t"]})).unwrap();
    let (folder, _) = in_whole_levels(&json!(project), "simulate in.json --game-seeds 1");
    let waves =
        |play: &Value| Vec::from_iter(play["builds"].as_array().unwrap().iter().map(|build| build["wave"].clone()));
    assert_eq!(waves(heard(&folder).last().unwrap()), [1, 2, 2]);
}

#[test]
fn a_simulated_player_decides_until_its_gold_agrees_with_the_games() {
    // Each wave pays 50 for every tower that stands.
    let script = r#"read -r level
while read -r line; do
  printf '%s\n' "$line" | tee -a heard | awk '{ split($0, id, /"id":/); printf "{\"id\": %d, \"waves\": [", id[2]
    for (w = 1; w <= 4; w++) { towers += gsub("\"wave\":" w, ""); printf "%s{\"leaks\": 0, \"gold\": %d}", (w > 1 ? "," : ""), 50 * towers }
    towers = 0; print "]}" }'
done"#;
    let waves = vec![json!({"target": 0, "groups": [{"enemy": "e", "count": 1}]}); 4];
    let mut project = straight(json!([{}]), json!([{"cost": 50}]), json!({"gold": 50, "waves": waves}));
    project.levels[0].map.slots = (0..10).map(|x| (x, 1).into()).collect();
    project.levels[0].player = serde_json::from_value(json!({"kind": "corners", "order": ["t"]})).unwrap();
    let folder = Folder::with("game.sh", script);
    folder.put("in.json", json!(project).to_string());
    folder.run_words(&["simulate", "in.json", "--game", "sh game.sh", "--game-protocol", "2", "--game-seeds", "1"], 1);
    let last = heard(&folder).pop().unwrap();
    let waves = Vec::from_iter(last["builds"].as_array().unwrap().iter().map(|build| &build["wave"]));
    assert_eq!(json!(waves), json!([1, 2, 3, 3, 4, 4, 4, 4]));
}

#[test]
fn load_is_asked_with_the_towers_that_the_games_gold_bought() {
    let wave = json!({"target": 0, "groups": [{"enemy": "e", "count": 1}]});
    let builds = json!([{"tower": "t", "at": [5, 0], "wave": 2}]);
    let level =
        json!({"gold": 0, "metric": "load", "player": {"kind": "fixed", "builds": builds}, "waves": [wave, wave]});
    let project = straight(json!([{}]), json!([{"cost": 100}]), level);
    let (folder, _) = in_whole_levels(&json!(project), "simulate in.json --game-seeds 1");
    let probe = heard(&folder).pop().unwrap();
    assert!(probe["free"] == true && probe["builds"][0]["wave"] == 2, "{probe}");
}

#[test]
fn wild_seeds_excuse_no_miss() {
    let script = BY_WEIGHT.replace("int(hp / 400) + ((seed[2] + 0) % 3 == 0)", "((seed[2] + 0) == 3) * 60");
    let script = script.replace("100}", r#"100, \"added\": 60}"#);
    let ran = with_game(&script, "check preset:classic").1;
    assert!(ran.status == 1 && ran.stdout.contains("0 of 10 waves on target"), "{}", ran.stdout);
}

#[test]
fn an_answer_with_too_few_waves_is_refused() {
    let script = r#"read -r level; read -r play; echo '{"id": 1, "waves": [{"leaks": 0, "gold": 0}]}'; read -r play"#;
    let (_, ran) = with_game(script, "check preset:classic --game-protocol 2 --game-seeds 1");
    assert!(ran.status == 2 && ran.stderr.contains("it has 1 waves, and 10 were sent"), "{}", ran.stderr);
}

/// The test itself plays the game, and two strangers; the program that is started only passes on the port and token.
#[test]
fn the_socket_is_on_loopback_and_admits_only_the_game() {
    let folder = Folder::with("game.sh", "echo $WAVEWRIGHT_PORT $WAVEWRIGHT_TOKEN >part; mv part told; exec sleep 60");
    let words = "simulate preset:classic --level three --json --game-socket --game-seeds 1".split(' ');
    let words = Vec::from_iter(words.chain(["--game", "sh game.sh"]));
    std::thread::scope(|scope| {
        let run = scope.spawn(|| folder.run_words(&words, 1));
        while !folder.path("told").exists() && !run.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let told = folder.text("told");
        let (port, token) = told.trim().split_once(' ').unwrap();
        let connect = || TcpStream::connect(("127.0.0.1", port.parse().unwrap())).unwrap();
        if cfg!(target_os = "linux") {
            let bound = format!("0100007F:{:04X} 00000000:0000 0A", port.parse::<u16>().unwrap());
            assert!(std::fs::read_to_string("/proc/net/tcp").unwrap().contains(&bound));
        }
        let (silent, mut wrong) = (connect(), connect());
        wrong.write_all("0".repeat(token.len()).as_bytes()).unwrap();
        assert!(BufReader::new(wrong).lines().map_while(Result::ok).next().is_none());

        let mut game = connect();
        writeln!(game, "{token}").unwrap();
        for line in BufReader::new(game.try_clone().unwrap()).lines().map_while(Result::ok).skip(1) {
            let play = serde_json::from_str::<Value>(&line).unwrap();
            let waves = vec![json!({"leaks": 2.5, "gold": 0}); play["waves"].as_array().unwrap().len()];
            writeln!(game, "{}", json!({"id": play["id"], "waves": waves})).unwrap();
        }
        assert_eq!(measured(&run.join().unwrap().json()), [2.5; 10]);
        assert!(BufReader::new(silent).lines().map_while(Result::ok).next().is_none());
    });
}

#[test]
fn a_game_that_never_connects_is_named() {
    for (script, expected) in [
        ("echo no server; exit 4", "(exit status: 4); it last printed: no server"),
        ("exec sleep 60", "did not connect in 1 s"),
    ] {
        let (_, ran) = with_game(script, "check preset:classic --game-socket --game-timeout 1");
        assert!(ran.status == 2 && ran.stderr.contains(expected), "{}", ran.stderr);
    }
}

#[test]
fn soldiers_and_orders_reach_the_game() {
    let builds = json!([{"tower": "t", "at": [5, 1], "wave": 1, "rally": [5, 0]}]);
    let orders = json!([{"action": "move", "id": "ada", "at": [3, 0], "wave": 1, "time": 2}]);
    let level = json!({
        "heroes": [{"id": "ada", "at": [9, 0]}], "player": {"kind": "fixed", "builds": builds, "orders": orders},
    });
    let project = json!(straight(json!([{}]), json!([{"soldiers": {"count": 2}}]), level));
    let (folder, _) = in_whole_levels(&project, "simulate in.json --game-seeds 1");
    let [greeting, play] = &heard(&folder)[..] else { panic!("a level is one request") };
    assert_eq!(json!([greeting["heroes"][0]["id"], greeting["towers"][0]["soldiers"]["count"]]), json!(["ada", 2]));
    assert_eq!(play["builds"][0]["rally"], json!({"x": 5.0, "y": 0.0}));
    let order = json!({"wave": 1, "time": 2.0, "action": "move", "id": "ada", "at": {"x": 3.0, "y": 0.0}});
    assert_eq!(play["orders"], json!([order]));
}

#[test]
fn borrowed_orders_and_rally_points_reach_the_game_among_the_builds_as_written() {
    let build = |tower: &str, x: u32| json!({"tower": tower, "at": [x, 1], "wave": 1});
    let builds = json!([build("t", 5), build("gun", 7), build("dear", 9)]);
    let level = json!({
        "heroes": [{"id": "ada", "at": [0, 0]}], "player": {"kind": "fixed", "builds": builds, "borrowed_orders": 1},
    });
    let towers =
        json!([{"damage": 0, "range": 3, "soldiers": {}}, {"id": "gun", "range": 1.5}, {"id": "dear", "cost": 1e6}]);
    let (folder, _) = in_whole_levels(&json!(straight(json!([{}]), towers, level)), "simulate in.json --game-seeds 1");
    let play = &heard(&folder)[1];
    let sent = play["builds"].as_array().unwrap().iter().map(|build| json!([build["action"], build["tower"]]));
    assert_eq!(
        json!(Vec::from_iter(sent)),
        json!([["build", "t"], ["build", "gun"], ["rally", "t"], ["build", "dear"]])
    );
    assert_eq!(json!([play["orders"][0]["action"], play["orders"][0]["id"]]), json!(["move", "ada"]));
}

#[test]
fn a_game_that_speaks_protocol_1_is_told_how_to_move() {
    let answers = r#"read -r level; read -r fight; echo '{"id": 1, "leaks": 0, "gold": 0}'; read -r fight"#;
    let crashes = "read -r level; read -r fight; echo \"KeyError: 'towers'\" >&2; exit 1";
    for (script, flag) in [(answers, "--game-seeds 1"), (crashes, "--game-seeds 1"), (BY_WEIGHT, "--game-protocol 1")] {
        let ran = with_game(script, &format!("check preset:classic {flag}")).1;
        assert!(ran.status == 2 && ran.stderr.contains("Moving from protocol 1"), "{}", ran.stderr);
    }
    assert!(include_str!("../../docs/your-game.md").contains("# Moving from protocol 1"));
}

#[test]
fn a_judgement_by_protocol_1_opens_but_does_not_count() {
    let (folder, _) = with_game(BY_WEIGHT, "generate preset:classic --out judged.json");
    let measured_by = |protocol: u32| {
        let mut project = folder.json("judged.json");
        project["levels"][0]["judgement"]["protocol"] = json!(protocol);
        folder.put("in.json", project.to_string());
        assert_eq!(folder.run("export in.json --level three --out waves.json").status, 0);
        folder.json("waves.json")["levels"][0]["measured_by"].clone()
    };
    assert_eq!([1, 2].map(measured_by), ["simulator", "game"]);
}

#[test]
fn our_simulator_does_not_pass_what_the_game_found_off() {
    let script = BY_WEIGHT.replace("int(hp / 400) + ((seed[2] + 0) % 3 == 0)", "1");
    let wave = json!({"target": 2, "locked": true, "groups": [{"enemy": "e", "count": 2}]});
    let folder = Folder::saved(&straight(json!([{}]), json!([{}]), json!({"waves": [wave]})));
    folder.put("game.sh", script);
    assert_eq!(folder.run("check in.json").status, 0);
    folder.run_words(&["generate", "in.json", "--out", "in.json", "--game", "sh game.sh"], 1);
    let ran = folder.run("check in.json");
    assert!(ran.status == 1 && ran.stderr.contains("the game measures 1 for a target of 2"), "{}", ran.stderr);
}
