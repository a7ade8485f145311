//! Run files: reading them, telling their versions apart, and holding them against our replay.

pub mod calibration;
pub mod testers;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use wavewright::unstable::expert::Watch;
use wavewright::unstable::formats::run_file::{self, Reader, RunFile};
use wavewright::unstable::model::{Ending, Project, Recording, limits};
use wavewright::unstable::runs::{Age, Difference, Study};

use crate::support::{Folder, merged, straight};

/// Three waves of 2, 3 and 4 enemies of 10 HP, and 6 lives. A tower at [5, 1] stops them all.
pub fn small() -> Project {
    let waves = [2, 3, 4].map(|count| json!({"target": 0, "groups": [{"enemy": "e", "count": count}]}));
    straight(json!([{"hp": 10}]), json!([{"range": 2}]), json!({"lives": 6, "waves": waves}))
}

pub fn run(changes: Value) -> Value {
    merged(json!({"format": "wavewright-run", "version": 1, "level": "level", "builds": [], "leaks": [2]}), &changes)
}

fn defended(changes: Value) -> Value {
    run(merged(json!({"builds": [{"tower": "t", "at": [5, 1], "wave": 1}], "leaks": [0, 0, 0]}), &changes))
}

pub fn study_of(project: &Project, runs: impl IntoIterator<Item = Recording>) -> Study {
    let files = runs
        .into_iter()
        .zip(1..)
        .map(|(recording, number)| Arc::new(RunFile { path: format!("{number}.json").into(), recording }));
    Study::of(project, &Vec::from_iter(files), Watch::silent(&AtomicBool::new(false))).unwrap()
}

fn study(project: &Project, runs: &[Value]) -> Study {
    let mut reader = Reader::default();
    study_of(project, runs.iter().map(|run| reader.parse(&run.to_string()).unwrap()))
}

#[test]
fn a_run_is_read_as_games_write_it_and_written_whole() {
    let clean = Reader::default().parse(&defended(json!({})).to_string()).unwrap();
    let pointed = r#"{"leaks": [0.0, 0.0, 0.0], "builds": [{"tower": "t", "at": [5.0, 1.0], "wave": 1.0, "time": 0.0}],
        "level": "level", "version": 1.0, "format": "wavewright-run", "build_of_the_game": "0.3", "ending": null}"#;
    assert_eq!(Reader::default().parse(pointed).unwrap(), clean);

    let (project, mut whole) = (small(), clean);
    whole.played = Some(project.as_played(&project.levels[0]).into());
    whole.answers.fun = Some(4);
    assert_eq!(Reader::default().parse(&run_file::to_text(&whole)).unwrap(), whole);
    // With no builds it fits on one line.
    whole.builds.clear();
    assert_eq!(Reader::default().parse(&run_file::to_text(&whole)).unwrap(), whole);
}

#[test]
fn a_bad_run_is_refused_with_its_place() {
    let refusals = [
        (json!({"leaks": [0, -1]}), "leaks[1] is -1"),
        (json!({"leaks": [0, "two"]}), "leaks[1]: invalid type"),
        (json!({"version": 2}), "use a newer Wavewright"),
        (json!({"format": "wavewright-project"}), "\"wavewright-run\" is needed"),
        (json!({"answers": {"fun": 6}}), "answers.fun is 6"),
        (json!({"builds": [{"tower": "t", "wave": 1}]}), "builds[0]: missing field `at`"),
        (json!({"played": {"format": "wavewright-project", "version": 1}}), "played: missing field"),
    ];
    for (change, cause) in refusals {
        let error = Reader::default().parse(&run(change).to_string()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let misfits = [
        (json!({"level": "other"}), "the project's levels are: level"),
        (json!({"leaks": []}), "no wave was played"),
        (json!({"builds": [{"tower": "x", "at": [5, 1], "wave": 1}]}), "builds[0].tower"),
        (json!({"builds": [{"tower": "t", "at": [5, 1], "wave": 0}]}), "builds[0].wave"),
        (json!({"calls": [{"wave": 0, "early": 1}]}), "calls[0].wave"),
    ];
    for (change, cause) in misfits {
        let study = study(&small(), &[run(change), defended(json!({}))]);
        assert!(study.skipped[0].to_string().starts_with("1.json: ") && study.skipped[0].to_string().contains(cause));
        assert_eq!(study.levels[0].runs().count(), 1);
    }
}

#[test]
fn an_ending_is_worked_out_and_a_wave_cut_short_is_no_difference() {
    let of = |run: Value| study(&small(), &[run]).levels[0].versions[0].runs[0].clone();
    assert_eq!(of(defended(json!({}))).ending, Ending::Won);
    assert_eq!(of(run(json!({"leaks": [2, 3]}))).ending, Ending::Left);
    // The sixth life goes with the first of the last wave's four.
    let lost = of(run(json!({"leaks": [2, 3, 1]})));
    assert_eq!((lost.ending, lost.lost_in, lost.difference), (Ending::Lost, Some(2), None));
    assert_eq!(lost.values, [2.0, 3.0, 4.0]);
    let other_rules = of(defended(json!({"leaks": [0, 2, 1]})));
    assert_eq!(other_rules.difference, Some(Difference { wave: 1, recorded: 2.0, replayed: 0.0 }));
    assert_eq!((other_rules.values.clone(), other_rules.differences().count()), (vec![0.0, 2.0, 1.0], 2));
}

#[test]
fn leaks_that_other_dice_give_are_no_difference() {
    let mut project = small();
    (project.towers[0].miss_chance, project.levels[0].lives) = (0.6, 99);
    let runs = [0, 1, 2, 50].map(|leaks| defended(json!({"leaks": [leaks]})));
    let study = study(&project, &runs);
    let differing = study.levels[0].runs().filter(|run| run.difference.is_some()).map(|run| run.leaks[0]);
    assert_eq!(Vec::from_iter(differing), [50.0]);
}

#[test]
fn a_run_of_an_older_version_is_marked_and_replays_on_that_version() {
    let mut project = small();
    let played = json!(project.as_played(&project.levels[0]));
    let sent = json!([{"count": 2, "hp": 20}, {"count": 3, "hp": 30}]);
    let runs = [run(json!({"leaks": [2, 3], "played": played})), run(json!({"leaks": [2, 3], "sent": sent}))];
    let ages = |project: &Project| {
        let study = study(project, &runs);
        Vec::from_iter(
            study.levels[0].versions.iter().map(|own| (own.age, own.runs.len(), own.runs[0].difference.is_some())),
        )
    };
    // Aims, names and players are no part of what was played.
    project.levels[0].waves[0].target = 1.0;
    project.levels[0].player = wavewright::unstable::model::Player::Crowd(Default::default());
    project.enemies[0].name = "Renamed".to_owned();
    assert_eq!(ages(&project), [(Age::Current, 2, false)]);
    project.levels[0].waves[1].groups[0].count = 5;
    assert_eq!(ages(&project), [(Age::Other, 1, false), (Age::Unknown, 1, true)]);
}

#[test]
fn a_wave_that_a_game_drew_from_a_pool_is_replayed_as_it_was_sent() {
    let mut project = small();
    let other = json!({"groups": [{"enemy": "e", "count": 1}], "hp_scale": 3, "measured": 0});
    project.levels[0].waves[0].alternatives.push(serde_json::from_value(other).unwrap());
    let study = study(&project, &[run(json!({"leaks": [1], "sent": [{"count": 1, "hp": 30.0001}]}))]);
    let version = &study.levels[0].versions[0];
    assert_eq!((version.age, &version.runs[0].replayed_leaks), (Age::Current, &vec![1.0]));
}

#[test]
fn what_a_game_sent_includes_a_groups_own_hp_scale() {
    let mut project = small();
    project.levels[0].waves[0].groups =
        serde_json::from_value(json!([{"enemy": "e", "count": 1, "hp_scale": 3}])).unwrap();
    let study = study(&project, &[run(json!({"leaks": [1], "sent": [{"count": 1, "hp": 30}]}))]);
    assert_eq!(study.levels[0].versions[0].age, Age::Current);
}

#[test]
fn those_who_lost_count_as_the_worst_and_those_who_left_do_not_count() {
    let mut project = small();
    project.levels[0].lives = 2;
    let late =
        |wave: u32, leaks: Value| run(json!({"builds": [{"tower": "t", "at": [3, 1], "wave": wave}], "leaks": leaks}));
    let summary = |runs: &[Value]| study(&project, runs).levels[0].versions[0].summary.clone();
    let (won, lost, left) = (defended(json!({})), run(json!({})), late(1, json!([0])));
    let most_won = summary(&[won.clone(), won.clone(), lost.clone(), left.clone()]);
    assert_eq!((most_won.in_words(), &most_won.lost), ("4 runs: 2 won, 1 lost, 1 left".to_owned(), &vec![1, 0, 0]));
    assert_eq!(
        Vec::from_iter(most_won.waves.iter().map(|own| (own.played, own.median))),
        [(4, Some(0.0)), (2, Some(0.0)), (2, Some(0.0))]
    );
    assert_eq!(Vec::from_iter(most_won.sites.iter().map(|own| (own.at.x, own.share))), [(3.0, 0.25), (5.0, 0.5)]);
    assert_eq!(most_won.towers[0].standing, 0.75);
    let most_lost = summary(&[won, lost.clone(), lost]);
    assert_eq!(Vec::from_iter(most_lost.waves.iter().map(|own| own.median)), [Some(2.0), None, None]);
}

#[test]
fn a_folder_sent_twice_counts_once() {
    let sat = |id: u32| defended(json!({"sitting": {"id": id, "run": 1}}));
    let study = study(&small(), &[sat(7), sat(8), sat(7), defended(json!({})), defended(json!({}))]);
    assert_eq!(study.levels[0].runs().count(), 4);
    assert_eq!(study.skipped[0].to_string(), "3.json: it is a copy of another run");
}

#[test]
fn more_runs_than_the_limit_are_refused_before_any_is_read() {
    let folder = Folder::saved(&small());
    std::fs::create_dir(folder.path("runs")).unwrap();
    (0..=limits::RUNS).for_each(|number| folder.put(&format!("runs/{number}.json"), ""));
    let ran = folder.run("calibrate in.json runs --out out.json");
    assert_eq!((ran.status, ran.stderr.lines().count()), (2, 1));
    assert!(ran.stderr.contains("more than 50000 runs") && !folder.path("out.json").exists());
}

#[test]
fn a_run_with_no_orders_borrows_them_only_if_that_explains_its_leaks_better() {
    let mut project = small();
    let spell = json!({"id": "bolt", "damage": 100, "cooldown": 1, "radius": 20});
    project.levels[0].spells = serde_json::from_value(json!([spell])).unwrap();
    project.levels[0].lives = 20;
    let cast = json!([{"action": "cast", "id": "bolt", "at": [0, 0], "wave": 3}]);
    for (changes, borrows) in [
        (json!({"leaks": [0, 0, 0]}), true),
        (json!({"leaks": [2, 3, 4]}), false),
        (json!({"leaks": [0, 0, 0], "orders": cast}), false),
    ] {
        let study = study(&project, &[run(changes.clone())]);
        let version = &study.levels[0].versions[0];
        assert_eq!(version.runs[0].borrowed_orders, borrows.then_some(0.6), "{changes}");
        assert_eq!(version.summary.borrowing_in_words().is_some(), borrows);
        assert!(!borrows || version.runs[0].replayed_leaks == [0.0; 3]);
    }
}
