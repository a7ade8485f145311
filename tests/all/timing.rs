//! Intervals that are no whole number of ticks, and fights that go on for long.

use serde_json::{Value, json};
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Builder, Draw, Run, Stage};
use wavewright::unstable::sim::{Event, Ticks, World};

use crate::support::{Folder, Story, fixture_json, merged, straight, tell};

/// Both engines must tell the same.
fn story(project: &Project) -> Story {
    let stage = Stage::new(project, 0).unwrap();
    let player = &Builder::draw(&stage, &stage.level.player, Draw::Reported)[0];
    let world = World::new(&stage.compiled, 1);
    let [fast, plain] = [world.clone(), world.running_every_tick()]
        .map(|world| tell(&stage, player, Run::in_world(&stage, world), || Ticks::NEVER));
    fast.assert_is(&plain, 1);
    fast
}

fn with_a_tower(enemies: Value, tower: Value, level: Value) -> Story {
    let player = json!({"player": {"kind": "fixed", "builds": [{"tower": "t", "at": [1, 0], "wave": 1}]}});
    story(&straight(enemies, json!([tower]), merged(player, &level)))
}

#[test]
fn every_interval_holds_on_average() {
    for interval in [0.004, 0.01, 0.025, 0.04, 0.11, 0.5] {
        let soldiers = json!({"interval": interval, "damage": 1, "range": 30, "holds": 0, "hp": 1e9});
        let healer = json!({
            "id": "healer", "hp": 1e6, "heal": 0.001, "heal_range": 30, "heal_interval": interval,
            "attack_damage": 1, "attack_range": 30, "attack_interval": interval,
        });
        let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "healer", "count": 1, "start": 0}]);
        let tower = json!({"interval": interval, "damage": 1, "range": 30, "soldiers": soldiers});
        let story =
            with_a_tower(json!([{"hp": 1e6}, healer]), tower, json!({"waves": [{"target": 0, "groups": groups}]}));
        let from = story.waves[0].start + Ticks::from_seconds(1.0);
        let events = story.events.iter().filter(|(tick, _)| (from..from + Ticks::from_seconds(8.0)).contains(tick));
        let mut counts = [0.0; 4];
        for (_, event) in events {
            match event {
                Event::Fired { .. } => counts[0] += 1.0,
                Event::Landed { tower, .. } if tower.kind.0 > 0 => counts[1] += 1.0,
                Event::Attacked { .. } => counts[2] += 1.0,
                Event::Healed { .. } => counts[3] += 1.0,
                _ => {}
            }
        }
        assert!(counts.iter().all(|count: &f64| (count - 8.0 / interval).abs() <= 1.0), "{interval}: {counts:?}");
    }
}

#[test]
fn a_fast_gun_is_as_strong_as_a_slow_one_with_the_same_damage_a_second() {
    let load = |damage: f64, interval: f64| {
        let mut project = fixture_json("fast-gun.json");
        (project["towers"][0]["damage"], project["towers"][0]["interval"]) = (json!(damage), json!(interval));
        let results = Folder::with("in.json", project.to_string()).run("simulate in.json --json").json();
        results["levels"][0]["waves"][0]["measured"].as_f64().unwrap()
    };
    assert!((load(1.0, 0.025) / load(2.0, 0.05) - 1.0).abs() < 0.015);
}

#[test]
fn a_boss_that_walks_is_no_leak_unless_the_designer_set_a_limit_which_is_then_named() {
    let mut project = fixture_json("slow-boss.json");
    let folder = Folder::with("in.json", project.to_string());
    assert_eq!(folder.run("check in.json").status, 0);
    project["levels"][0]["time_limit"] = json!(600);
    folder.put("in.json", project.to_string());
    let ran = folder.run("check in.json");
    assert!(ran.status == 1 && ran.stderr.contains("time limit ends it"), "{}", ran.stderr);
}

#[test]
fn with_no_limit_only_a_fight_without_headway_is_ended() {
    let end = |enemy: Value, tower: Value, count: u32| {
        let waves = json!({"waves": [{"target": 0, "groups": [{"enemy": "e", "count": count, "spacing": 0}]}]});
        let wave = with_a_tower(json!([enemy]), tower, waves).waves[0];
        (wave.leaks, (wave.end - wave.start).seconds().round(), wave.is_cut_short)
    };
    let tar = |damage: f64| json!({"damage": damage, "slow": 1, "slow_time": 5, "range": 3, "aura": true});
    assert_eq!(end(json!({"hp": 1000}), tar(1.0), 1), (0, 999.0, false), "it is worn down");
    assert_eq!(end(json!({"hp": 1000, "regen": 5}), tar(1.0), 1), (1, 600.0, true), "it heals");
    assert_eq!(end(json!({"hp": 1e9}), tar(0.01), 1), (1, 600.0, true), "it would take years");
    assert_eq!(end(json!({"speed": 0.01}), json!({"damage": 0}), 1), (1, 1000.0, false), "it walks");
    let pushed = end(json!({"hp": 1e9}), json!({"damage": 0, "knockback": 3, "range": 9, "interval": 1.7}), 5);
    assert!(pushed.2 && pushed.1 <= 3000.0, "the last of them is pushed back for ever: {pushed:?}");
}
