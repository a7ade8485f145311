//! What was matched lies over the designer's numbers, and never takes their place.

use serde_json::{Value, json};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::Project;
use wavewright::unstable::model::matched::{Change, GameRule, Scope};
use wavewright::unstable::player::Stage;

use super::{entered, game, leaks_of};
use crate::support::{Folder, assessed, problems};

fn with_changes(changes: Value) -> Project {
    entered().with_changes(serde_json::from_value(changes).unwrap())
}

fn matched() -> Project {
    with_changes(json!([
        {"rule": "fire_rate", "of": {"family": "laser"}, "amount": 0.7},
        {"rule": "hp", "of": {"enemy": "e"}, "amount": 1.5},
        {"rule": "road_down", "amount": 0.2},
        {"rule": "min_damage", "amount": 0.1},
    ]))
}

#[test]
fn exports_and_tables_give_the_entered_numbers() {
    let exported = |project: &Project| {
        let folder = Folder::saved(project);
        folder.run("export in.json --out out.json");
        folder.run("export in.json --out towers.csv");
        let mut json = folder.project_json("out.json");
        let levels = json["levels"].take();
        let of_level = |level: &Value| {
            json!([level["map"], Vec::from_iter(level["waves"].as_array().unwrap().iter().map(|wave| &wave["spawns"]))])
        };
        let rows = Vec::from_iter(folder.text("towers.csv").lines().skip(1).map(str::to_owned));
        (json, Vec::from_iter(levels.as_array().unwrap().iter().map(of_level)), rows)
    };
    assert_eq!(exported(&matched()), exported(&entered()));
    assert_ne!(leaks_of(&matched()), leaks_of(&entered()));
}

#[test]
fn a_buff_that_is_imported_is_as_large_in_the_game() {
    let folder = Folder::saved(&matched());
    folder.put("towers.csv", "id,damage,interval,range,cost\nlaser,2,0.04,2,10\ngun,25,1,2.5,10\nmortar,10,1,1,10\n");
    folder.put("enemies.csv", "id,hp,speed,reward,spacing\ne,72,1,5,1\nfast,35,2,5,1\n");
    let ran = folder.run("import in.json --towers towers.csv --enemies enemies.csv --out in.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let project = project_file::load(&folder.path("in.json")).unwrap();
    let real = project.matched_tables();
    assert_eq!([project.enemies[0].hp, real.enemies[0].hp, real.towers[0].interval], [72.0, 108.0, 0.04 / 0.7]);
}

#[test]
fn a_change_follows_its_row_through_a_new_id() {
    let mut project = with_changes(json!([{"rule": "fire_rate", "of": {"family": "laser"}, "amount": 0.7}]));
    project.rename_tower(0, "beam".into());
    assert_eq!((leaks_of(&project), problems(&project)), (leaks_of(&game()), problems(&entered())));
}

#[test]
fn a_rule_that_the_designer_has_since_entered_does_not_count_twice() {
    let mut project = with_changes(json!([{"rule": "body_radius", "amount": 0.4}]));
    project.enemies[0].body_radius = 0.25;
    assert_eq!(Vec::from_iter(project.matched_tables().enemies.iter().map(|enemy| enemy.body_radius)), [0.25, 0.4]);
}

#[test]
fn a_tower_that_is_said_to_hit_at_once_does() {
    let project =
        with_changes(json!([{"rule": "hits_at_once", "of": {"family": "gun"}}, {"rule": "shots_fly", "amount": 4}]));
    let speeds = Vec::from_iter(project.matched_tables().towers.iter().map(|tower| tower.projectile_speed));
    assert_eq!(speeds, [4.0, 0.0, 4.0]);
    assert!(project.matched.changes[1].in_words(&project).starts_with("Each Laser and Mortar has"));
}

#[test]
fn a_ring_has_the_listed_number_of_shots_or_else_eight_and_only_a_splash_that_slows_can_do_no_damage() {
    let mut project = with_changes(
        json!([{"rule": "shots_fly", "amount": 4}, {"rule": "ring", "amount": 0.3}, {"rule": "splash_only_slows"}]),
    );
    project.towers[0].targets = 6;
    (project.towers[1].splash, project.towers[1].slow) = (1.0, 0.5);
    let tables = project.matched_tables();
    let towers = tables.towers.iter().map(|tower| (tower.ring, tower.targets, tower.splash_factor));
    assert_eq!(Vec::from_iter(towers), [(true, 6, 1.0), (true, 8, 0.0), (true, 8, 1.0)]);
}

#[test]
fn a_splash_that_needs_a_centre_is_smaller_by_a_body_if_all_are_of_one_size() {
    let mortar = |bodies: Value| {
        let project = with_changes(json!([bodies, {"rule": "blasts_need_centres"}]));
        let tower = &project.matched_tables().towers[2];
        (tower.splash, tower.range)
    };
    assert_eq!(mortar(json!({"rule": "body_radius", "amount": 0.25})), (0.75, 1.0));
    assert_eq!(mortar(json!({"rule": "body_radius", "of": {"enemy": "fast"}, "amount": 0.25})), (1.0, 1.0));
}

#[test]
fn a_change_that_cannot_hold_is_named() {
    let project = with_changes(json!([{"rule": "damage", "amount": -1}]));
    assert!(problems(&project).contains("amount") && Stage::new(&project, 0).is_err(), "{}", problems(&project));
    let text = project_file::to_text(&project).replace("\"rule\": \"damage\"", "\"rule\": \"luck\"");
    assert!(project_file::parse(&text).unwrap_err().to_string().contains("there is no rule \"luck\""));
}

#[test]
fn every_rule_plays_at_both_ends_of_its_bounds_and_has_a_sentence() {
    for preset in ["outpost", "labyrinth", "garrison"] {
        let mut project = project_file::load(format!("preset:{preset}").as_ref()).unwrap();
        project.levels[0].waves.truncate(2);
        project.levels[0].player = serde_json::from_value(json!({"kind": "crowd", "size": 3})).unwrap();
        for end in [0, 1] {
            let changes = GameRule::all().map(|rule| {
                let bounds = rule.amount.bounds();
                Change::new(rule, Scope::All, [bounds.0, bounds.1][end])
            });
            let project = project.with_changes(changes.collect());
            assert_eq!(assessed(&Stage::new(&project, 0).unwrap()).report.waves.len(), 2);
            for sentence in project.matched.changes.iter().map(|change| change.in_words(&project)) {
                assert!(sentence.starts_with(char::is_uppercase) && !sentence.contains(['{', '}']), "{sentence}");
            }
        }
    }
}
