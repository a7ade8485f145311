//! Starting, talking to and stopping the designer's game.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::{Value, json};
use wavewright::unstable::game::{GameSettings, trial};
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Halt, Stage};
use wavewright::unstable::search::Progress;

use crate::support::{Folder, Ran, straight};

/// Only a test that fails ever waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// A game that runs `before` ahead of each answer, whose fields after the id are `fields`.
fn game(before: &str, fields: &str) -> String {
    format!(
        r#"read -r level
while read -r line; do
  id=${{line##*\"id\":}}; id=${{id%%,*}}
  {before}
  printf '{{"id": %s, %s}}\n' "$id" '{fields}'
done
"#
    )
}

fn one_leak(before: &str) -> String {
    game(before, r#""waves": [{"leaks": 1, "gold": 0}]"#)
}

fn one_enemy() -> Project {
    straight(json!([{}]), json!([{}]), json!({}))
}

fn folder_with(project: &Project, script: &str) -> Folder {
    let folder = Folder::saved(project);
    folder.put("game.sh", script);
    folder
}

fn words(arguments: &str) -> Vec<&str> {
    arguments.split(' ').chain(["in.json", "--game", "sh game.sh", "--game-seeds", "1"]).collect()
}

fn run(project: &Project, script: &str, arguments: &str) -> Ran {
    folder_with(project, script).run_words(&words(arguments), 1)
}

fn leaks(ran: &Ran) -> Value {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.json()["levels"][0]["waves"][0]["measured"].clone()
}

fn wait_for(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A child of the launcher that is deaf to SIGTERM and holds a named pipe open, so that its end can be seen.
const STRAGGLER: &str = "(trap '' TERM; exec sleep 100) >alive &\n";

/// Returns once `work` is done and the straggler, which must have started, has gone.
fn outliving_a_straggler<T>(folder: &Folder, work: impl FnOnce(&dyn Fn()) -> T) -> T {
    let pipe = folder.path("alive");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let opening = std::thread::spawn(|| std::fs::File::open(pipe).unwrap());
    let result = work(&|| wait_for("the launcher's child to start", || opening.is_finished()));
    wait_for("the launcher's child to have started", || opening.is_finished());
    let reading = std::thread::spawn(|| opening.join().unwrap().read_to_end(&mut Vec::new()));
    wait_for("the launcher's child to end", || reading.is_finished());
    result
}

#[test]
fn a_launchers_children_end_when_we_finish() {
    let folder = folder_with(&one_enemy(), &format!("{STRAGGLER}{}", one_leak("")));
    assert_eq!(leaks(&outliving_a_straggler(&folder, |_| folder.run_words(&words("simulate --json"), 1))), 1.0);
}

#[test]
fn a_launchers_children_end_when_the_game_fails() {
    for (rest, arguments, expected) in [
        ("wait", "check --game-timeout 1", "gave no answer"),
        ("wait", "check --game-timeout 1 --game-socket", "did not connect"),
        // The second child holds the output open.
        ("sleep 100 & exit 3", "check", "exit status: 3"),
    ] {
        let folder = folder_with(&one_enemy(), &format!("{STRAGGLER}{rest}"));
        let ran = outliving_a_straggler(&folder, |_| folder.run_words(&words(arguments), 1));
        assert!(ran.status == 2 && ran.stderr.contains(expected), "{}", ran.stderr);
    }
}

#[test]
fn a_signal_ends_us_as_ever_and_the_game_with_us() {
    for (signal, arguments) in
        [(Signal::SIGINT, "check"), (Signal::SIGTERM, "check --game-socket"), (Signal::SIGKILL, "check")]
    {
        // It waits to be spoken to, where that is over the pipe.
        let greeted = "[ -n \"$WAVEWRIGHT_PORT\" ] || read -r level\n";
        let folder = folder_with(&one_enemy(), &format!("{greeted}{STRAGGLER}wait"));
        let status = outliving_a_straggler(&folder, |started| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_wavewright"));
            command.args(words(arguments)).current_dir(folder.0.path()).stderr(Stdio::null());
            let mut ours = command.process_group(0).spawn().unwrap();
            started();
            // To the whole group, as a terminal does.
            killpg(Pid::from_raw(ours.id() as i32), signal).unwrap();
            ours.wait().unwrap()
        });
        assert_eq!(status.signal(), Some(signal as i32));
    }
}

#[test]
fn cancelling_ends_a_game_that_is_being_waited_for() {
    for socket in [false, true] {
        let (project, folder, progress) = (one_enemy(), Folder::new(), Progress::default());
        folder.put("game.sh", format!("cd \"$(dirname \"$0\")\"\n{STRAGGLER}wait"));
        let command = format!("sh '{}'", folder.path("game.sh").display());
        let settings = GameSettings { command, socket, ..GameSettings::default() };
        let stage = Stage::new(&project, 0).unwrap();
        let report = outliving_a_straggler(&folder, |started| {
            std::thread::scope(|scope| {
                let running = scope.spawn(|| trial(&settings, &project, &stage, false, &progress));
                started();
                progress.abandon();
                running.join().unwrap().map_err(Halt::from).and_then(|trial| trial.report)
            })
        });
        assert!(matches!(report, Err(Halt::Cancelled)), "{report:?}");
    }
}

#[test]
fn a_game_may_print_and_save_after_its_input_ends() {
    let farewell = "sleep 0.3; yes '{\"log\": 1}' | head -n 20000 && echo done >saved";
    let launched = format!("exec 3<&0\n({}{farewell}) <&3 &", one_leak(""));
    for script in [one_leak("") + farewell, launched] {
        let folder = folder_with(&one_enemy(), &script);
        assert_eq!(leaks(&folder.run_words(&words("simulate --json"), 1)), 1.0);
        assert_eq!(folder.text("saved"), "done\n");
    }
}

#[test]
fn a_game_that_hangs_is_warned_before_it_is_killed() {
    let folder = folder_with(&one_enemy(), "trap 'echo done >saved; exit' TERM; sleep 100 & wait");
    folder.run_words(&words("check --game-timeout 1"), 1);
    assert_eq!(folder.text("saved"), "done\n");
}

#[test]
fn logs_of_any_kind_and_size_are_passed_over() {
    for log in [
        r#"echo '{"level": "info", "msg": "starting"}'; echo '{main} ready'; echo '{}'"#,
        r#"echo "{\"id\": $id, \"event\": \"spawn\", \"leaks\": 0}"; printf '%s\n' "$line""#,
        r"printf '\357\273\277'",
        r"printf 'caf\351 \377\376\n{\377\n'; printf '\377\n' >&2",
        "yes loading | head -n 30000; yes loading | head -n 30000 >&2",
        r#"yes '{"frame": 1}' | head -n 30000"#,
        // A line that is too long is not taken up again part of the way along.
        r#"head -c 16777216 /dev/zero | tr '\0' x; echo '{"id": 1, "waves": [{"leaks": 0, "gold": 0}]}'"#,
    ] {
        assert_eq!(leaks(&run(&one_enemy(), &one_leak(log), "simulate --json")), 1.0, "{log}");
    }
}

#[test]
fn an_answer_that_was_taken_for_a_log_is_named_when_no_other_comes() {
    let ran = run(&one_enemy(), &game("", r#""results": [{"leaks": 1, "gold": 0}]"#), "check --game-timeout 1");
    assert!(ran.status == 2 && ran.stderr.contains("missing field `waves`"), "{}", ran.stderr);
}

/// The test plays the game. The program that is started passes on the port and token, and exits when it is told to.
#[test]
fn the_socket_takes_marks_and_logs_and_waits_for_the_exit() {
    let script = "echo $WAVEWRIGHT_PORT $WAVEWRIGHT_TOKEN >part; mv part told
until [ -e leave ]; do sleep 0.05; done; echo done >saved";
    let folder = folder_with(&one_enemy(), script);
    std::thread::scope(|scope| {
        let running = scope.spawn(|| folder.run_words(&words("simulate --json --game-socket"), 1));
        wait_for("the port", || folder.path("told").exists());
        let told = folder.text("told");
        let (port, token) = told.trim().split_once(' ').unwrap();
        let mut game = TcpStream::connect(("127.0.0.1", port.parse().unwrap())).unwrap();
        write!(game, "\u{feff}{token}\r\n").unwrap();
        for line in BufReader::new(game.try_clone().unwrap()).lines().map_while(Result::ok).skip(1) {
            let id = &serde_json::from_str::<Value>(&line).unwrap()["id"];
            writeln!(game, "{}\n\u{feff}{}", json!({"log": id}), json!({"id": id, "waves": [{"leaks": 1, "gold": 0}]}))
                .unwrap();
        }
        folder.put("leave", "");
        assert_eq!(leaks(&running.join().unwrap()), 1.0);
        assert_eq!(folder.text("saved"), "done\n");
    });
}

#[test]
fn no_more_can_leak_than_was_sent_or_can_split_off() {
    // A queen leaves 2 eggs of 3 midges each, so that 2 queens and 4 midges are at worst 16 leaks. What a leak costs
    // in lives is for the game to say.
    let enemies = json!([
        {"id": "queen", "lives": 10, "splits": [{"enemy": "egg", "count": 2}]},
        {"id": "egg", "splits": [{"enemy": "midge", "count": 3}]},
        {"id": "midge", "swarm": {}},
    ]);
    let wave = json!({"target": 0, "groups": [{"enemy": "queen", "count": 2}, {"enemy": "midge", "count": 4}]});
    let project = straight(enemies, json!([{}]), json!({"waves": [wave, wave]}));
    let first =
        |fields: &str| (format!(r#""waves": [{{"gold": 0, {fields}}}, {{"gold": 0, "leaks": 0}}]"#), "simulate");
    let play = |one: u32, two: u32| {
        let waves = json!([{"leaks": one, "gold": 0}, {"leaks": two, "gold": 0}]);
        (format!(r#""waves": {waves}"#), "simulate --game-protocol 2")
    };
    for ((fields, arguments), refusal) in [
        (first(r#""leaks": 16, "lives": 24"#), None),
        (first(r#""leaks": 17"#), Some("17, where at most 16")),
        (first(r#""leaks": 6, "lives": 25"#), None),
        (first(r#""leaks": 19, "lives": 50, "added": 3"#), None),
        (first(r#""leaks": 20, "added": 3"#), Some("20, where at most 19")),
        (play(0, 32), None),
        (play(17, 0), Some("by the end of wave 1: 17")),
        (play(16, 17), Some("by the end of wave 2: 33")),
    ] {
        let ran = run(&project, &game("", &fields), arguments);
        assert_eq!(ran.status, if refusal.is_some() { 2 } else { 0 }, "{fields}: {}", ran.stderr);
        assert!(ran.stderr.contains(refusal.unwrap_or_default()), "{}", ran.stderr);
    }
}

#[test]
fn no_level_is_called_on_target_once_the_game_has_crashed() {
    let mut project = straight(json!([{}]), json!([{}]), json!({"waves": [{"target": 8}]}));
    project.levels.push(project.levels[0].clone());
    project.levels[1].id = "second".into();
    let ran = run(&project, "exit 3", "generate");
    assert!(ran.status == 1 && !ran.stdout.contains("on target"), "{}", ran.stdout);
    assert_eq!(ran.stdout.matches("no verdict, since the game failed").count(), 2);
    assert_eq!(run(&project, "exit 3", "generate --json").json()["levels"][1]["game_failed"], true);
}

#[test]
fn check_fails_a_level_with_no_enemies_and_mentions_an_empty_wave() {
    let check =
        |waves: Value| Folder::saved(&straight(json!([{}]), json!([{}]), json!({"waves": waves}))).run("check in.json");
    let ran = check(json!([{"target": 0}, {"target": 0, "groups": [{"enemy": "e", "count": 0}]}]));
    assert!(ran.status == 1 && ran.stderr.contains("every wave is empty"), "{}", ran.stderr);
    assert!(!ran.stdout.contains("on target"), "{}", ran.stdout);

    let full = json!({"target": 1, "groups": [{"enemy": "e", "count": 1}]});
    let ran = check(json!([full, {"target": 0}, {"target": 0, "locked": true}]));
    assert!(ran.status == 0 && ran.stderr.contains("wave 2: it is empty"), "{}", ran.stderr);
    assert!(!ran.stderr.contains("wave 3: it is empty"));
}
