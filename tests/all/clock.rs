//! When waves start, when builds happen and what is paid, worked out by hand. See `fights` for the set-up.

use serde_json::{Value, json};
use wavewright::unstable::model::{Crowd, Player, Project};
use wavewright::unstable::player::{Builder, Draw, Run, Stage};
use wavewright::unstable::sim::{Command, Ticks};

use crate::fights::{Fight, defended, fight_in, file};
use crate::support::{Folder, assessed, fixture_path, merged, straight, tell};

/// Each sends its enemies a second apart.
fn waves(counts: &[u32], delay: f64) -> Value {
    counts.iter().map(|&count| json!({"target": 0, "delay": delay, "groups": file(count, 1.0)})).collect()
}

fn with_builds(towers: Value, builds: Value, level: Value) -> Project {
    straight(json!([{}]), towers, merged(json!({"player": {"kind": "fixed", "builds": builds}}), &level))
}

fn starts(fight: &Fight) -> Vec<i64> {
    fight.story.waves.iter().map(|wave| fight.tick(wave.start)).collect()
}

fn history(project: &Project) -> Vec<i64> {
    let fight = Fight::of(project);
    fight.story.run.history.iter().map(|recorded| fight.tick(recorded.tick)).collect()
}

#[test]
fn a_delay_counts_from_the_clear_the_last_spawn_or_the_start() {
    for (from, second) in [("clear", 720 + 180), ("last_spawn", 120 + 180), ("first_spawn", 180)] {
        let fight = fight_in(json!([{}]), json!([{}]), &[], json!({"delay_from": from, "waves": waves(&[3, 1], 3.0)}));
        assert_eq!((fight.outcome.start.0, starts(&fight)), (180, vec![0, second]), "{from}");
    }
}

#[test]
fn towers_keep_their_cooldowns_only_where_waves_share_the_field() {
    let leaks = |from: &str| {
        let level = json!({"delay_from": from, "waves": waves(&[1, 1], 5.0)});
        fight_in(json!([{"hp": 10}]), json!([{"interval": 60}]), &[5.0], level).story.waves[1].leaks
    };
    assert_eq!([leaks("clear"), leaks("first_spawn")], [0, 1]);
}

#[test]
fn a_leak_counts_for_the_wave_of_its_ancestor_whose_bonus_waits_for_it() {
    // The parent dies at 240. Its child walks on from x = 4 until 600, long after the empty second wave.
    let enemies = json!([{"hp": 10, "splits": [{"enemy": "child", "count": 1}]}, {"id": "child", "hp": 999}]);
    let builds = json!([{"tower": "t", "at": [5, 0], "wave": 1}, {"tower": "dear", "at": [1, 2], "wave": 1}]);
    let mut waves = waves(&[1, 0], 5.0);
    waves[0]["bonus"] = json!(50);
    let level = json!({"gold": 10, "delay_from": "first_spawn", "building": "any_time", "waves": waves});
    let mut project = with_builds(json!([{}, {"id": "dear", "cost": 55}]), builds, level);
    project.levels[0].waves.push(wavewright::unstable::model::Wave::new(0.0));
    project.enemies = straight(enemies, json!([]), json!({})).enemies;
    assert_eq!(Vec::from_iter(Fight::of(&project).story.waves.iter().map(|wave| wave.leaks)), [1, 0, 0]);
    assert_eq!(history(&project), [0, 601]);
}

#[test]
fn a_build_happens_at_the_first_chance_that_the_level_gives() {
    // The first enemy dies at 360, which pays for the second tower.
    let builds = json!([{"tower": "t", "at": [5, 0], "wave": 1}, {"tower": "t", "at": [8, 0], "wave": 1}]);
    let times = |level: Value| {
        let level =
            merged(json!({"gold": 15, "waves": [{"target": 0, "groups": file(2, 9.0)}, {"target": 0}]}), &level);
        history(&with_builds(json!([{}]), builds.clone(), level))
    };
    assert_eq!(times(json!({})), [0, 900 + 600]);
    assert_eq!(times(json!({"building": "any_time"})), [0, 361]);
    // 13 gold after the first break, so 7 more are needed, at 0.3 a second, but the kill brings 5 of them.
    assert_eq!(times(json!({"building": "any_time", "gold": 10, "income": 0.3})), [0, 400]);
}

#[test]
fn a_timed_build_is_due_that_long_into_its_wave_or_at_its_end_and_holds_up_the_rest() {
    let times = |time: f64, building: &str| {
        let builds =
            json!([{"tower": "t", "at": [1, 2], "wave": 1, "time": time}, {"tower": "t", "at": [3, 2], "wave": 1}]);
        history(&with_builds(json!([{}]), builds, json!({"building": building, "waves": waves(&[1, 1], 5.0)})))
    };
    assert_eq!([times(2.5, "any_time"), times(99.0, "any_time"), times(2.5, "breaks")], [[150; 2], [601; 2], [900; 2]]);
}

#[test]
fn a_new_tower_is_ready_at_once_and_an_upgrade_keeps_its_cooldown() {
    let builds = json!([
        {"tower": "t", "at": [5, 0], "wave": 1, "time": 4.25},
        {"tower": "big", "at": [5, 0], "wave": 1, "time": 4.5, "action": "upgrade"},
    ]);
    let towers = json!([{}, {"id": "big", "damage": 15, "interval": 0.5, "upgrades_from": "t"}]);
    let fight = Fight::of(&with_builds(towers, builds, json!({"building": "any_time"})));
    assert_eq!(fight.hits(), [(255, 0, 10.0), (315, 0, 15.0), (345, 0, 5.0)]);
}

#[test]
fn a_shot_in_flight_is_unchanged_by_an_upgrade_or_a_sale() {
    for (tower, action) in [("big", "upgrade"), ("t", "sell")] {
        let builds = json!([
            {"tower": "t", "at": [5, 0], "wave": 1},
            {"tower": tower, "at": [5, 0], "wave": 1, "time": 4.5, "action": action},
        ]);
        let towers =
            json!([{"projectile_speed": 1, "interval": 60}, {"id": "big", "damage": 99, "upgrades_from": "t"}]);
        assert_eq!(Fight::of(&with_builds(towers, builds, json!({"building": "any_time"}))).hits(), [(300, 0, 10.0)]);
    }
}

#[test]
fn a_booster_helps_from_when_it_is_built_until_it_is_sold() {
    let builds = json!([
        {"tower": "t", "at": [5, 0], "wave": 1}, {"tower": "drum", "at": [5, 1], "wave": 1, "time": 4.5},
        {"tower": "drum", "at": [5, 1], "wave": 1, "time": 5.5, "action": "sell"},
    ]);
    let towers = json!([{"damage": 4}, {"id": "drum", "damage": 0, "boost": 0.5}]);
    let hits = Fight::of(&with_builds(towers, builds, json!({"building": "any_time"}))).hits();
    assert_eq!(hits, [(240, 0, 4.0), (300, 0, 6.0), (360, 0, 4.0)]);
}

#[test]
fn interest_is_paid_on_what_is_left_after_the_purchases() {
    let level = json!({"gold": 110, "interest": 0.1, "waves": waves(&[1, 1, 1], 5.0)});
    let report = assessed(&Stage::new(&defended(json!([{}]), json!([{}]), &[5.0], level), 0).unwrap()).report;
    assert_eq!(Vec::from_iter(report.waves.iter().map(|wave| wave.unspent)), [100.0, 115.0, 131.5]);
}

#[test]
fn a_wave_called_early_pays_for_each_second_skipped_but_waits_for_its_countdown() {
    let called = |from: &str, early: f64, bonus: Value| {
        let player = json!({"kind": "fixed", "builds": [], "calls": [{"wave": 2, "early": early}]});
        let level = json!({"delay_from": from, "early_bonus": bonus, "player": player, "waves": waves(&[3, 1], 5.0)});
        let fight = fight_in(json!([{}]), json!([{}]), &[], level);
        (starts(&fight)[1], fight.story.run.world.gold().coins() - 1_000.0)
    };
    assert_eq!(called("last_spawn", 2.0, json!(3)), (120 + 180, 6.0));
    assert_eq!(called("last_spawn", 99.0, json!(3)), (120, 15.0));
    assert_eq!(called("clear", 2.0, json!(3)), (720 + 180, 6.0));
    assert_eq!(called("last_spawn", 2.0, Value::Null), (120 + 300, 0.0));
}

#[test]
fn each_wave_has_its_own_time_limit() {
    let level = json!({"delay_from": "first_spawn", "time_limit": 8, "waves": waves(&[1, 1], 1.0)});
    let fight = fight_in(json!([{}]), json!([{}]), &[], level);
    assert_eq!(
        Vec::from_iter(fight.story.waves.iter().map(|wave| (wave.leaks, fight.tick(wave.end)))),
        [(1, 480), (1, 540)]
    );
}

fn loads(project: &Project) -> Vec<f64> {
    assessed(&Stage::new(project, 0).unwrap()).report.waves.iter().map(|wave| wave.measured).collect()
}

#[test]
fn load_multiplies_one_wave_alone() {
    // Shots come at 240, 300, 360 and 420. The first enemy takes two, so the second, a second behind, gets two.
    let level = json!({"metric": "load", "delay_from": "first_spawn", "waves": waves(&[1, 1], 1.0)});
    let loads = loads(&defended(json!([{"hp": 15}]), json!([{}]), &[5.0], level));
    assert!((loads[0] - 15.0 / 30.0).abs() < 0.01 && (loads[1] - 15.0 / 20.0).abs() < 0.01, "{loads:?}");
}

#[test]
fn load_replays_the_purchases_as_they_fell() {
    // The first enemy's reward buys the tower at x = 8 in tick 241. A tougher one would not have paid for it by then,
    // but the tower is there all the same, so each enemy can be dealt 60 HP.
    let builds = json!([{"tower": "t", "at": [5, 0], "wave": 1}, {"tower": "t", "at": [8, 0], "wave": 1}]);
    let level = json!({"metric": "load", "gold": 15, "building": "any_time", "waves": [{"target": 0, "groups": file(2, 20.0)}]});
    let mut project = with_builds(json!([{}]), builds, level);
    project.enemies[0].hp = 10.0;
    assert!((loads(&project)[0] - 10.0 / 60.0).abs() < 0.002, "{:?}", loads(&project));
}

fn crowd_history(towers: Value, level: Value) -> (Stage, Vec<wavewright::unstable::sim::RecordedCommand>) {
    let mut project =
        straight(json!([{"hp": 10}]), towers, merged(json!({"gold": 20, "waves": waves(&[8; 8], 9.0)}), &level));
    project.levels[0].map.slots = (0..10).map(|x| (x, 1).into()).collect();
    project.levels[0].player = Player::Crowd(Crowd { size: 21, ..Crowd::default() });
    let stage = Stage::new(&project, 0).unwrap();
    let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    let history =
        players.iter().flat_map(|own| tell(&stage, own, Run::new(&stage, 0), || Ticks::NEVER).run.history).collect();
    (stage, history)
}

#[test]
fn simulated_players_buy_during_waves_only_where_the_level_allows_it() {
    let during = |building: &str| {
        crowd_history(json!([{"range": 2}]), json!({"building": building}))
            .1
            .iter()
            .filter(|recorded| recorded.offset.0 > 0)
            .count()
    };
    assert!(during("breaks") == 0 && during("any_time") > 42, "{}", during("any_time"));
}

#[test]
fn simulated_players_keep_to_the_pool_invest_and_call_waves() {
    let towers =
        json!([{"range": 2}, {"id": "better", "range": 3, "damage": 99}, {"id": "farm", "damage": 0, "earns": 8}]);
    let (stage, history) = crowd_history(towers, json!({"tower_pool": ["t", "farm"], "early_bonus": 1}));
    let names = history.iter().map(|recorded| match recorded.command {
        Command::Rally(..) | Command::Move(..) | Command::Cast(..) | Command::Use(..) => {
            unreachable!("the level has no soldiers")
        }
        Command::Tower(_, tower) => stage.compiled[tower.kind].id.0.as_str(),
        Command::CallWave => "call",
    });
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(names)), ["call", "farm", "t"]);
}

#[test]
fn a_mistake_in_the_clock_is_named() {
    let call = |wave: u32| json!({"wave": wave, "early": 1});
    let crowded = json!(vec![json!({"target": 0, "delay": 0, "groups": file(20_000, 0.0)}); 3]);
    for (change, expected) in [
        (
            json!({"delay_from": "last spawn"}),
            "levels[0].delay_from: unknown variant `last spawn`, expected one of `clear`",
        ),
        (json!({"interest": 20}), "levels[0].interest is 20, but may be at most 1"),
        (json!({"rolls": 0}), "levels[0].rolls is 0, but must be at least 1"),
        (json!({"early_bonus": -1}), "levels[0].early_bonus is -1"),
        (json!({"tower_pool": ["T"]}), "tower_pool[0] names the unknown tower \"T\"; did you mean \"t\"?"),
        (
            json!({"player": {"kind": "fixed", "builds": [{"tower": "t", "at": [1, 1], "wave": 1, "time": -1e6}]}}),
            "builds[0].time is -1000000",
        ),
        (json!({"player": {"kind": "fixed", "builds": [], "calls": [call(1)]}}), "calls[0].wave is 1"),
        (json!({"player": {"kind": "fixed", "builds": [], "calls": [call(2), call(2)]}}), "already called"),
        (json!({"delay_from": "first_spawn", "waves": crowded}), "waves[2].delay lets 60000 enemies share the field"),
    ] {
        let mut project = json!(straight(json!([{}]), json!([{}]), json!({})));
        project["levels"][0] = merged(project["levels"][0].clone(), &change);
        let ran = Folder::with("in.json", project.to_string()).run("simulate in.json");
        assert!(ran.status == 2 && ran.stderr.contains(expected), "{}", ran.stderr);
    }
}

#[test]
fn enemies_that_towers_can_hold_up_count_as_sharing_the_field() {
    let waves = json!(vec![json!({"target": 0, "delay": 11, "groups": file(20_000, 0.0)}); 3]);
    let is_refused = |tower: Value| {
        let project = straight(json!([{}]), json!([tower]), json!({"delay_from": "first_spawn", "waves": waves}));
        Stage::new(&project, 0).is_err()
    };
    let towers = [json!({}), json!({"stun": 1}), json!({"knockback": 1}), json!({"slow": 0.9, "slow_time": 1})];
    assert_eq!(towers.map(is_refused), [false, true, true, true]);
}

#[test]
fn a_build_outside_the_pool_is_skipped_with_those_that_follow_from_it() {
    let build = |tower: &str, x: u32, action: &str| json!({"tower": tower, "at": [x, 1], "wave": 1, "action": action});
    let builds = [build("x", 3, "build"), build("x", 3, "sell"), build("x", 5, "build"), build("t", 5, "build")];
    let project = with_builds(json!([{}, {"id": "x"}]), json!(builds), json!({"tower_pool": ["t"], "max_towers": 1}));
    let ran = Folder::with("in.json", json!(project).to_string()).run("simulate in.json");
    assert!(ran.status == 0 && ran.stderr.contains("tower pool") && !ran.stderr.contains("limit"), "{}", ran.stderr);
    assert_eq!(history(&project).len(), 1);
}

#[test]
fn levels_read_from_the_contract_by_another_program_give_its_leaks() {
    let results =
        Folder::new().run_words(&["simulate", fixture_path("clock.json").to_str().unwrap(), "--json"], 2).json();
    let variances = results["levels"].as_array().unwrap().iter().map(|level| level["variance"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(variances), [0.0; 6]);
}
