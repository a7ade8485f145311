//! How the crowd's players judge purchases, and the search's rule against cheap play.

use serde_json::{Value, json};
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Builder, Draw, Run, Stage};

use crate::abilities::with;
use crate::support::{Folder, assessed, fixture, merged, stage, straight, tell, three_guns};

/// The ids of the towers that each player ends with.
fn towers_built(project: &Project) -> Vec<Vec<String>> {
    let stage = Stage::new(project, 0).unwrap();
    let built = |player: &Builder| {
        let world =
            tell(&stage, player, Run::new(&stage, player.dice), || wavewright::unstable::sim::Ticks::NEVER).run.world;
        world.towers().iter().map(|tower| stage.compiled[tower.kind].id.to_string()).collect()
    };
    Builder::draw(&stage, &stage.level.player, Draw::Reported).iter().map(built).collect()
}

fn crowd(skill: f64) -> Value {
    json!({"kind": "crowd", "size": 15, "skill": skill, "spread": 0})
}

fn share_of(id: &str, project: &Project) -> f64 {
    let all = towers_built(project).concat();
    all.iter().filter(|own| *own == id).count() as f64 / all.len() as f64
}

#[test]
fn nobody_buys_a_booster_that_boosts_nothing() {
    let mut project = fixture("useless-booster.json");
    project.levels[0].player = serde_json::from_value(json!({"kind": "crowd", "size": 21})).unwrap();
    assert_eq!(share_of("banner", &project), 0.0);
    let report = assessed(&Stage::new(&project, 0).unwrap()).report;
    assert!(report.waves.iter().all(|wave| wave.measured == 0.0));
}

#[test]
fn the_skilled_see_through_a_tower_that_is_only_good_on_paper() {
    // Its shell is too slow to land on anything, and does not home.
    let dud = json!({"damage": 60, "projectile_speed": 0.3, "homing": false});
    let share = |skill| share_of("b", &three_guns(dud.clone(), json!({"player": crowd(skill)})));
    assert!(share(0.9) < 0.05, "{}", share(0.9));
}

#[test]
fn the_more_skilled_keep_more_to_the_best_tower() {
    let share = |skill| share_of("b", &three_guns(json!({"damage": 28}), json!({"player": crowd(skill)})));
    let (novices, veterans) = (share(0.1), share(0.9));
    assert!(veterans > 0.8 && novices < veterans - 0.2, "{novices} and {veterans}");
}

#[test]
fn players_answer_what_leaked() {
    let wave = |enemy: &str| json!({"target": 0, "groups": [{"enemy": enemy, "count": 6}]});
    let towers =
        json!([{"id": "gun", "damage": 30, "range": 2, "hits": "ground"}, {"id": "flak", "range": 2, "hits": "air"}]);
    let mut project = straight(
        json!([{}, {"id": "bird", "flying": true}]),
        towers,
        json!({"gold": 20, "wave_bonus": 10, "player": crowd(0.5)}),
    );
    project.levels[0].map = three_guns(json!({}), json!({})).levels.remove(0).map;
    let mut flak_after = |enemies: [&str; 4]| {
        project.levels[0].waves = serde_json::from_value(json!(enemies.map(wave))).unwrap();
        share_of("flak", &project)
    };
    assert!(flak_after(["e", "bird", "bird", "bird"]) > flak_after(["e"; 4]) + 0.1);
}

/// The mean number of `b` that the strong third of a crowd ends with, and the lives that it loses.
fn bought_by_the_strong(mut project: Project) -> (f64, f64) {
    project.levels[0].player = serde_json::from_value(json!({"kind": "crowd", "size": 21})).unwrap();
    let strong = &towers_built(&project)[14..];
    let lives = assessed(&Stage::new(&project, 0).unwrap()).report.crowd.unwrap().lives_lost[2];
    (strong.concat().iter().filter(|id| *id == "b").count() as f64 / 7.0, lives)
}

fn with_b(b: Value, statuses: Value, hidden: bool) -> Project {
    let mut project = json!(three_guns(json!({}), json!({"gold": 100, "wave_bonus": 25, "lives": 50})));
    project["towers"][1] = merged(project["towers"][1].take(), &b);
    project["enemies"][1]["hidden"] = json!(hidden);
    with(three_guns(json!({}), json!({})), merged(project, &json!({"statuses": statuses})))
}

#[test]
fn the_strong_buy_a_detector_of_any_kind_when_hidden_enemies_come_and_not_otherwise() {
    let statuses = json!([{"id": "seen", "duration": 1, "hidden": false}, {"id": "keen", "detects": true}]);
    let detectors = [
        json!({"damage": 9, "detects": true}),
        json!({"damage": 0, "abilities": [{"when": "every", "interval": 0.5, "to": "enemies", "apply": "seen"}]}),
        json!({"damage": 0, "abilities": [{"when": "standing", "to": "towers", "apply": "keen"}]}),
    ];
    let blind = bought_by_the_strong(with_b(json!({"damage": 0}), json!([]), true)).1;
    for detector in detectors {
        let [(needless, _), (needed, lives)] =
            [false, true].map(|hidden| bought_by_the_strong(with_b(detector.clone(), statuses.clone(), hidden)));
        assert!(
            needless < 0.2 && needed >= 1.0 && lives < blind / 2.0,
            "{detector}: {needless}, {needed}, {lives} of {blind}"
        );
    }
}

#[test]
fn the_strong_buy_a_marker_when_it_pays() {
    let marker =
        json!({"damage": 1, "interval": 0.3, "abilities": [{"when": "hit", "to": "target", "apply": "marked"}]});
    let bought = |factor: f64| {
        let statuses = json!([{"id": "marked", "duration": 3, "damage_taken": factor}]);
        bought_by_the_strong(with_b(marker.clone(), statuses, false)).0
    };
    assert!(bought(1.03) < 0.2 && bought(2.0) >= 1.0, "{} and {}", bought(1.03), bought(2.0));
}

#[test]
fn skill_orders_the_thirds_and_a_cheaper_cannon_does_not_hurt_them() {
    let mut project = fixture("released/outpost.json");
    let thirds = |project: &Project| {
        let stage = stage(project, "outpost", |level| {
            level.player = serde_json::from_value(json!({"kind": "crowd", "size": 15})).unwrap();
            level.metric = wavewright::unstable::model::Metric::Lives;
        });
        assessed(&stage).report.crowd.unwrap().lives_lost
    };
    let [weak, median, strong] = thirds(&project);
    assert!(weak > median && median >= strong && strong <= 2.0, "{weak}, {median}, {strong}");
    project.towers.iter_mut().find(|tower| tower.id.0 == "cannon").unwrap().cost = 50.0;
    assert!(thirds(&project)[2] <= strong + 1.0);
}

#[test]
fn the_search_names_a_tower_that_no_wave_can_resist() {
    let notes = |second: Value, rules: Value| {
        let waves = Vec::from_iter([0.6, 0.7, 0.7, 0.8].map(|target| json!({"target": target})));
        let level = json!({"player": crowd(0.7), "metric": "load", "waves": waves, "rules": rules});
        Folder::saved(&three_guns(second, level)).run("generate in.json --candidates 1").stderr
    };
    let named = notes(json!({"damage": 70}), json!({"hp_scale": [0.2, 20], "hp_step": 1}));
    assert!(named.contains("cheap play, since b alone holds") && named.contains("see Balance"), "{named}");
    assert!(!notes(json!({}), json!({"hp_scale": [0.2, 20], "hp_step": 1})).contains("cheap play"));
    assert!(!notes(json!({"damage": 70}), json!({"resist_cheap_play": false})).contains("cheap play"));
}

fn thirds(project: &Project, level: &str) -> [f64; 3] {
    let stage = stage(project, level, |level| {
        level.player = serde_json::from_value(json!({"kind": "crowd", "size": 21})).unwrap();
        level.metric = wavewright::unstable::model::Metric::Lives;
    });
    assessed(&stage).report.crowd.unwrap().lives_lost
}

#[test]
fn the_strong_lose_as_little_to_one_long_wave_as_to_the_same_spawns_in_short_ones() {
    let project = fixture("one-long-wave.json");
    let [cut, long] = ["cut", "long"].map(|level| thirds(&project, level));
    assert!((cut[2] - long[2]).abs() <= 4.0 && long[0] > long[1].max(long[2]), "{cut:?} and {long:?}");
}

#[test]
fn the_strong_answer_a_very_dense_wave_with_splash() {
    // The best plan with one family loses over 60 of the 1,000 lives.
    let strong = thirds(&fixture("clock.json"), "last-spawn")[2];
    assert!(strong <= 160.0, "{strong}");
}

#[test]
fn the_strong_find_the_long_maze_that_the_slots_allow() {
    let [weak, median, strong] = thirds(&fixture("maze.json"), "between-waves");
    assert!(weak > median && median > strong && strong <= 28.0, "{weak}, {median}, {strong}");
}

#[test]
fn no_figure_depends_on_an_id_a_row_or_a_tower_that_nobody_can_afford() {
    for name in ["outpost", "labyrinth", "garrison", "frontier"] {
        let mut project =
            json!(wavewright::unstable::formats::project_file::load(format!("preset:{name}").as_ref()).unwrap());
        let level = project["levels"][0].as_object_mut().unwrap();
        level.retain(|key, _| !["candidates", "rules"].contains(&key.as_str()));
        level["waves"].as_array_mut().unwrap().truncate(6);
        level["player"]["size"] = json!(9);
        let figures = |project: &Value| {
            let report = assessed(&Stage::new(&serde_json::from_value(project.clone()).unwrap(), 0).unwrap()).report;
            (report.waves, report.crowd)
        };
        let before = figures(&project);

        let mut text = project.to_string();
        for (place, row) in
            ["towers", "enemies"].iter().flat_map(|table| project[table].as_array().unwrap()).enumerate()
        {
            for lead in [r#""id":"#, r#""enemy":"#, r#""upgrades_from":"#, r#""feature":"#, "[", ","] {
                text = text.replace(&format!("{lead}{}", row["id"]), &format!("{lead}\"row-{}\"", 99 - place));
            }
        }
        let mut changed: Value = serde_json::from_str(&text).unwrap();
        assert_ne!(changed["towers"][0]["id"], project["towers"][0]["id"]);
        ["towers", "enemies"].iter().for_each(|table| changed[table].as_array_mut().unwrap().reverse());
        let dear = json!({"id": "dear", "cost": 1e8, "damage": 1e6, "interval": 0.1, "range": 9, "footprint": 2});
        changed["towers"].as_array_mut().unwrap().insert(0, dear);
        assert_eq!(figures(&changed), before, "{name}");
    }
}

#[test]
fn the_skilled_save_for_interest_only_while_their_towers_hold() {
    let spent = |interest: f64, hp_scale: f64| {
        let mut project = three_guns(json!({}), json!({"player": crowd(1.0), "interest": interest, "gold": 80}));
        project.levels[0].waves.iter_mut().for_each(|wave| wave.hp_scale = hp_scale);
        let waves = assessed(&Stage::new(&project, 0).unwrap()).report.waves;
        waves[2].towers - waves[0].towers
    };
    assert_eq!(spent(0.2, 0.1), 0.0);
    assert!(spent(0.0, 0.1) > 0.0 && spent(0.2, 4.0) > 0.0);
}

#[test]
fn with_no_room_left_the_skilled_sell_a_tower_for_a_better_one() {
    let level = json!({"player": crowd(0.9), "max_towers": 2, "gold": 30, "wave_bonus": 120});
    let share = share_of("b", &three_guns(json!({"damage": 60, "interval": 0.3, "cost": 100}), level));
    // One or two of the fifteen are careless, and sell nothing.
    assert!(share >= 13.0 / 15.0, "{share}");
}
