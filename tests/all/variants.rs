//! Clear rates, difficulties, pools and endless play.

use std::collections::HashSet;

use serde_json::{Value, json};
use wavewright::unstable::model::{Crowd, Difficulty, Endless, EnemyRule, Level, Metric, Player, Span};

use crate::search::{add_lane, generated};
use crate::support::{Folder, assessed, fixture, stage, straight};

fn crowd(seed: u32, size: u32) -> Player {
    Player::Crowd(Crowd { seed, size, ..Crowd::default() })
}

#[test]
fn a_fresh_crowd_clears_the_level_as_often_as_was_asked_and_the_drawn_curve_stays() {
    for (id, wanted) in [("load", 0.4), ("load", 0.85), ("crowd", 0.4)] {
        let found =
            generated("traps.json", id, |level| (level.clear_rate, level.search.candidates) = (Some(wanted), 1));
        let drawn = |level: &Level| Vec::from_iter(level.waves.iter().map(|wave| wave.target));
        let fresh = stage(&fixture("traps.json"), id, |level| {
            assert_eq!(drawn(level), drawn(&found.level));
            *level = Level { player: crowd(77, 501), ..found.level.clone() };
        });
        let report = assessed(&fresh).report;
        assert!((report.clear_rate().unwrap() - wanted).abs() <= 0.08, "{id}: {:?}", report.clear_rate());
        assert_eq!(report.waves[3].target, found.level.waves[3].target * found.level.curve_scale);
    }
}

/// A level with bosses, on which the gold that waves pay works against the factor.
fn assert_southport_is_cleared_by(wanted: f64, seed: u32) {
    let found = generated("southport.json", "southport", |level| {
        (level.clear_rate, level.search.candidates) = (Some(wanted), 1);
        (level.search.seed, level.player) = (seed, crowd(seed, 41));
    });
    let fresh = stage(&fixture("southport.json"), "southport", |level| {
        *level = Level { player: crowd(77, 501), metric: Metric::Lives, ..found.level.clone() };
    });
    let cleared = assessed(&fresh).report.clear_rate().unwrap();
    assert!((cleared - wanted).abs() <= 0.08, "{cleared}");
}

#[test]
fn an_eased_level_still_pays_for_its_boss() {
    assert_southport_is_cleared_by(0.85, 1);
}

#[test]
fn a_level_is_made_harder_even_where_the_first_steps_only_pay_more() {
    assert_southport_is_cleared_by(0.4, 14);
}

/// Generates and exports the level `load`.
fn exported(change: impl FnOnce(&mut Level)) -> Folder {
    let mut project = fixture("traps.json");
    project.levels.retain(|level| level.id.0 == "load");
    project.levels[0].search.candidates = 1;
    change(&mut project.levels[0]);
    let folder = Folder::saved(&project);
    let ran = folder.run("generate in.json --out out.json --export waves.json");
    assert!(ran.status < 2, "{}", ran.stderr);
    folder
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn an_enemy_of_one_difficulty_comes_there_and_nowhere_else() {
    let folder = exported(|level| {
        level.difficulties = Difficulty::usual();
        let difficulties = vec!["hard".to_owned()];
        level.rules.enemies.push(EnemyRule { enemy: "H1".into(), difficulties, ..EnemyRule::default() });
    });
    let has_it = |level: &Value| level["waves"].to_string().contains(r#""enemy":"H1""#);
    assert_eq!(
        Vec::from_iter(list(&folder.json("waves.json")["levels"]).iter().map(has_it)),
        [false, false, false, true]
    );
}

#[test]
fn an_enemy_of_one_difficulty_keeps_to_the_waves_that_name_it_and_to_open_lanes() {
    let waves_with_it = |only_where_named: bool| {
        let folder = exported(|level| {
            add_lane(level);
            level.map.paths[1].opens_at = Some(6);
            level.difficulties = vec![Difficulty::new("hard", 0.35)];
            level.waves[6].feature = only_where_named.then(|| "H1".into());
            let (difficulties, paths) = (vec!["hard".to_owned()], vec!["side".into()]);
            level.rules.enemies.push(EnemyRule {
                enemy: "H1".into(),
                difficulties,
                paths,
                only_where_named,
                ..EnemyRule::default()
            });
        });
        let levels = folder.json("waves.json")["levels"].take();
        [0, 1].map(|level| {
            let waves = list(&levels[level]["waves"]).iter().zip(1..);
            Vec::from_iter(
                waves.filter(|(wave, _)| wave.to_string().contains(r#""enemy":"H1""#)).map(|(_, number)| number),
            )
        })
    };
    assert_eq!(waves_with_it(true), [vec![], vec![7]]);
    let [own, hard] = waves_with_it(false);
    assert!(own.is_empty() && hard.first() == Some(&6), "{own:?} {hard:?}");
}

#[test]
fn difficulties_keep_the_waves_enemies_meet_their_rates_and_are_exported_together() {
    let folder =
        exported(|level| (level.difficulties, level.rules.spacing) = (Difficulty::usual(), Some(Span(0.3, 2.5))));
    let levels = folder.json("waves.json")["levels"].clone();
    let ids = Vec::from_iter(list(&levels).iter().map(|level| level["id"].as_str().unwrap()));
    assert_eq!(ids, ["load", "load-easy", "load-normal", "load-hard"]);
    for difficulty in list(&folder.json("out.json")["levels"][0]["difficulties"]) {
        let [cleared, wanted] = ["cleared", "clear_rate"].map(|key| difficulty[key].as_f64().unwrap());
        // Three standard errors of 101 players.
        assert!((cleared - wanted).abs() <= 3.0 * (wanted * (1.0 - wanted) / 101.0).sqrt(), "{cleared} for {wanted}");
    }
    let enemies =
        |wave: &Value| HashSet::<_>::from_iter(list(&wave["groups"]).iter().map(|group| group["enemy"].to_string()));
    for level in &list(&levels)[1..] {
        let pairs = list(&level["waves"]).iter().zip(list(&levels[0]["waves"]));
        assert!(pairs.filter(|(a, b)| enemies(a) == enemies(b)).count() >= 6, "{}", level["id"]);
    }

    let mut edited = folder.json("out.json");
    assert!(!folder.run("export out.json --out again.json").stderr.contains("has changed since"));
    edited["levels"][0]["gold"] = json!(500);
    folder.put("edited.json", edited.to_string());
    assert!(folder.run("export edited.json --out again.json").stderr.contains("has changed since"));
}

#[test]
fn each_wave_of_a_pool_is_another_wave_on_the_same_target() {
    let folder = exported(|level| (level.pool_size, _) = (3, level.waves.truncate(5)));
    for (index, wave) in list(&folder.json("waves.json")["levels"][0]["waves"]).iter().enumerate() {
        let pool = list(&wave["alternatives"]).iter().chain([wave]);
        assert_eq!(HashSet::<_>::from_iter(pool.map(|own| own["spawns"].to_string())).len(), 3);

        let mut swapped = folder.json("out.json");
        let own = &mut swapped["levels"][0]["waves"][index];
        own["groups"] = own["alternatives"][1]["groups"].clone();
        folder.put("swapped.json", swapped.to_string());
        let result = &folder.run("simulate swapped.json --json").json()["levels"][0]["waves"][index];
        assert_eq!(result["verdict"], "on", "{result}");
    }
}

#[test]
fn endless_play_falls_where_the_hp_outgrows_the_tower() {
    // The tower has three shots of 10 at an enemy, whose HP goes 10, 15, 22.5, 33.75. The second to leak ends it.
    let level = json!({
        "lives": 2, "endless": {"repeat": 1, "hp_growth": 0.5},
        "map": {"width": 11, "height": 3, "paths": [{"id": "road", "points": [[0, 0], [10, 0]]}], "slots": [[5, 1]]},
        "player": {"kind": "fixed", "builds": [{"tower": "t", "at": [5, 1], "wave": 1}]},
    });
    let folder = Folder::saved(&straight(json!([{"hp": 10}]), json!([{"range": 1.6}]), level));
    let ran = folder.run("simulate in.json --json");
    assert_eq!(ran.json()["levels"][0]["endless"]["falls_at"], json!([5]), "{}", ran.stderr);
}

#[test]
fn in_endless_play_the_stronger_thirds_fall_later() {
    let folder = exported(|level| level.endless = Some(Endless { hp_growth: 0.03, ..Endless::default() }));
    let falls = folder.json("out.json")["levels"][0]["endless"]["falls"]["waves"].clone();
    let falls = Vec::from_iter(list(&falls).iter().map(|wave| wave.as_u64().unwrap()));
    assert!(falls.len() == 3 && falls.is_sorted() && falls[0] < falls[2] && falls[2] > 10, "{falls:?}");
    assert_eq!(folder.json("waves.json")["levels"][0]["endless_repeat"], 5);
}
