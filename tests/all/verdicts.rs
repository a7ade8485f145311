//! On, uncertain and off, and what else a report must not keep quiet about.

use serde_json::json;
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Stage, Verdict};

use crate::support::{Folder, assessed, fixture_json, problems, straight};

#[test]
fn sampling_error_excuses_only_the_tolerance_again_or_a_tenth_of_the_target() {
    let level = straight(json!([{}]), json!([{}]), json!({"tolerance": 1})).levels.remove(0);
    for (target, measured, interval, verdict) in [
        (5.0, 6.0, [6.0, 6.0], Verdict::On),
        (5.0, 7.0, [7.0, 7.0], Verdict::Off),
        (5.0, 7.0, [6.0, 7.0], Verdict::Uncertain),
        (5.0, 7.0, [7.0, 20.0], Verdict::Off),
        (5.0, 3.0, [3.0, 4.0], Verdict::Uncertain),
        (5.0, 8.0, [0.0, 20.0], Verdict::Off),
        (40.0, 45.0, [0.0, 60.0], Verdict::Uncertain),
        (40.0, 45.0, [42.0, 60.0], Verdict::Off),
        (40.0, 46.0, [0.0, 60.0], Verdict::Off),
    ] {
        assert_eq!(Verdict::of(&level, target, measured, interval), verdict, "{measured} in {interval:?} for {target}");
    }
}

#[test]
fn a_crowd_that_is_split_does_not_pass_a_wave_far_from_its_target() {
    for name in ["lenient-15.json", "lenient-101.json"] {
        let folder = Folder::with("in.json", fixture_json(name).to_string());
        assert_eq!(folder.run("check in.json").status, 1, "{name}");
        assert_eq!(folder.run("simulate in.json --json").json()["levels"][0]["waves"][0]["verdict"], "off");
    }
}

/// One shot, which misses half the time, decides whether the one enemy leaks.
fn toss_up(tolerance: f64) -> Project {
    let player = json!({"kind": "fixed", "builds": [{"tower": "t", "at": [5, 0], "wave": 1}]});
    let towers = json!([{"damage": 1000, "interval": 100, "miss_chance": 0.5}]);
    straight(json!([{}]), towers, json!({"player": player, "rolls": 20, "tolerance": tolerance}))
}

#[test]
fn only_a_doubtful_wave_is_measured_on_more_plays() {
    let wave = |tolerance| assessed(&Stage::new(&toss_up(tolerance), 0).unwrap()).report.waves.remove(0);
    assert_eq!([0.05, 0.95].map(wave).map(|wave| (wave.verdict, wave.plays)), [(Verdict::Off, 20), (Verdict::On, 20)]);
    let near = Vec::from_iter((40..=60).map(|hundredths| wave(f64::from(hundredths) / 100.0)));
    assert!(near.iter().any(|wave| wave.verdict == Verdict::On && wave.plays > 20));
    assert!(near.iter().all(|wave| wave.verdict != Verdict::Uncertain || wave.plays == 80));
}

#[test]
fn a_wave_is_not_called_off_on_a_few_plays_that_leave_room_for_its_target() {
    let waves = Vec::from_iter((0..=20).map(|twentieths| {
        let mut project = toss_up(0.03);
        project.levels[0].waves[0].target = f64::from(twentieths) / 20.0;
        assessed(&Stage::new(&project, 0).unwrap()).report.waves.remove(0)
    }));
    let early = Vec::from_iter(waves.iter().filter(|wave| wave.verdict == Verdict::Off && wave.plays < 80));
    assert!(!early.is_empty());
    for wave in early {
        assert!(wave.target + 0.03 < wave.interval[0] || wave.interval[1] < wave.target - 0.03, "{wave:?}");
    }
}

#[test]
fn a_wave_that_stays_uncertain_passes_the_check_which_says_so() {
    let is_uncertain =
        |project: &Project| assessed(&Stage::new(project, 0).unwrap()).report.count(Verdict::Uncertain) > 0;
    let project = (35..=60).map(|hundredths| toss_up(f64::from(hundredths) / 100.0)).find(is_uncertain).unwrap();
    let checked = Folder::saved(&project).run("check in.json");
    assert_eq!(checked.status, 0);
    assert!(checked.stdout.contains("0 of 1 waves on target, 1 uncertain"), "{}", checked.stdout);
    assert!(
        checked.stderr.contains("wave 1: uncertain") && checked.stderr.contains("after 80 plays"),
        "{}",
        checked.stderr
    );
}

#[test]
fn json_gives_the_thirds_of_a_crowd_and_their_mean() {
    let mut project = fixture_json("lenient-15.json");
    let folder = Folder::with("in.json", project.to_string());
    let players = &folder.run("simulate in.json --json").json()["levels"][0]["players"];
    for figure in ["clear_rate", "lives_lost"] {
        let [weak, median, strong, all] =
            ["weak", "median", "strong", "all"].map(|group| players[group][figure].as_f64().unwrap());
        assert!(weak != strong && (weak + median + strong - 3.0 * all).abs() < 1e-9, "{players}");
    }
    project["levels"][0]["player"] = json!({"kind": "corners", "order": ["power"]});
    folder.put("in.json", project.to_string());
    assert_eq!(folder.run("simulate in.json --json").json()["levels"][0].get("players"), None);
}

#[test]
fn a_curve_that_costs_every_life_is_warned_of() {
    let project = |metric: &str, lives_each: u32, target: f64| {
        let wave = json!({"target": target, "groups": [{"enemy": "e", "count": 5}]});
        straight(json!([{"lives": lives_each}]), json!([{}]), json!({"metric": metric, "waves": [wave, wave]}))
    };
    let is_warned = |metric, lives_each, target| problems(&project(metric, lives_each, target)).contains("add up to");
    assert!(is_warned("leaks", 1, 5.0) && is_warned("leaks", 3, 2.0) && is_warned("lives", 3, 5.0));
    assert!(!is_warned("leaks", 1, 4.0) && !is_warned("lives", 3, 4.0) && !is_warned("load", 1, 5.0));

    let ran = Folder::saved(&project("leaks", 1, 5.0)).run("check in.json");
    assert!(ran.status == 0 && ran.stderr.contains("the targets add up to 10 lives lost"), "{}", ran.stderr);
}

#[test]
fn a_missed_clear_rate_fails_the_check_though_no_wave_is_off() {
    let mut project = fixture_json("clear-rate-missed.json");
    let level = project["levels"][0].as_object_mut().unwrap();
    level.retain(|key, _| !["difficulties", "pool_size", "endless"].contains(&key.as_str()));
    level.insert("tolerance".into(), json!(0.5));
    let folder = Folder::with("in.json", project.to_string());
    let ran = folder.run("check in.json");
    let misses = Vec::from_iter(ran.stderr.lines().filter(|line| line.starts_with("missed")));
    assert!(ran.status == 1 && misses.len() == 1 && misses[0].contains("where 20% should"), "{}", ran.stderr);
    assert!(folder.run("export in.json --out waves.json").stderr.contains("off its clear rate"));
}
