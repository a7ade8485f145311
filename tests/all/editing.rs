//! Edits of curves, waves, levels and maps.

use std::path::Path;

use serde_json::{Value, json};
use wavewright::unstable::editor::roads::{self, Handle, Scope};
use wavewright::unstable::editor::{curve, levels, metric};
use wavewright::unstable::formats::{presets, project_file};
use wavewright::unstable::model::{Level, Map, Metric, Player, Project, Severity, Spot};

use crate::support::straight;

fn every_preset() -> impl Iterator<Item = Project> {
    let load = |name| project_file::load(Path::new(&format!("preset:{name}"))).unwrap();
    presets::ALL.iter().map(move |preset| load(preset.name)).filter(|project| !project.enemies.is_empty())
}

fn targets(level: &Level) -> Vec<f64> {
    level.waves.iter().map(|wave| wave.target).collect()
}

#[test]
fn a_curve_converted_to_or_from_load_can_be_played_and_keeps_its_order() {
    for Project { levels, enemies, .. } in every_preset() {
        let level = &levels[0];
        let others = if level.metric == Metric::Load { vec![Metric::Leaks, Metric::Lives] } else { vec![Metric::Load] };
        for metric in others {
            let new = metric::same_shape(level, &enemies, metric);
            assert_eq!(metric::flaw(&new, &enemies), None, "{} in {metric:?}", level.id);
            let mut pairs = Vec::from_iter(targets(level).into_iter().zip(targets(&new)));
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert!(pairs.is_sorted_by_key(|pair| pair.1) && pairs[0].1 < pairs[pairs.len() - 1].1, "{pairs:?}");
        }
    }
}

#[test]
fn leaks_become_what_they_cost_and_back() {
    let wave = |enemy: &str| json!({"target": 2, "groups": [{"enemy": enemy, "count": 5}]});
    let level = json!({"waves": [wave("e"), wave("boss"), {"target": 2}]});
    let project = straight(json!([{}, {"id": "boss", "lives": 3}]), json!([{}]), level);
    let in_lives = metric::same_shape(&project.levels[0], &project.enemies, Metric::Lives);
    assert_eq!(targets(&in_lives), [2.0, 6.0, 2.0]);
    assert_eq!(metric::flaw(&in_lives, &project.enemies).unwrap(), "It costs 10 lives, and the level has 10.");
    assert_eq!(metric::same_shape(&in_lives, &project.enemies, Metric::Leaks), project.levels[0]);
}

#[test]
fn playtest_marks_go_with_the_metric_and_from_a_changed_wave_on() {
    let played = &every_preset().next().unwrap().levels[0];
    let marks = |change: fn(&mut Level)| {
        let mut level = played.clone();
        change(&mut level);
        curve::playtest_marks(&level, played, &[1.0, 2.0, 3.0]).map(<[f64]>::len)
    };
    assert_eq!(marks(|level| level.waves[0].target += 1.0), Some(3));
    assert_eq!(marks(|level| level.waves[2].groups[0].count += 1), Some(2));
    assert_eq!(marks(|level| level.metric = Metric::Lives), None);
}

#[test]
fn a_level_added_to_any_preset_has_its_settings_and_no_errors() {
    for mut project in every_preset() {
        assert_eq!(levels::add(&mut project, 0), Ok(1..2));
        let [old, new] = [0, 1].map(|index| &project.levels[index]);
        let settings = |own: &Level| json!([own.gold, own.metric, own.building, own.spells, own.player, targets(own)]);
        assert_eq!(settings(new), settings(old));
        assert!(
            new.id != old.id && !new.has_groups() && new.candidates.is_empty() && new.map.paths == Map::starter().paths
        );
        assert!(project.problems().iter().all(|own| own.severity != Severity::Error), "{:?}", project.problems());
    }
}

#[test]
fn a_new_level_leaves_behind_what_was_made_for_the_old_map() {
    let rules = json!({"enemies": [{"enemy": "e", "cap": 9, "debut": 1, "paths": ["road"]}]});
    let player = json!({"kind": "fixed", "builds": [{"tower": "t", "at": [5, 1], "wave": 1}]});
    let mut project = straight(json!([{}]), json!([{}]), json!({"rules": rules, "player": player}));
    levels::add(&mut project, 0).unwrap();
    assert!(matches!(project.levels[1].player, Player::Crowd(_)));
    assert_eq!(json!(project.levels[1].rules.enemies), json!([{"enemy": "e", "cap": 9}]));
}

/// The points of the roads after an edit, which is given the handle of the first road's second point.
fn edited(roads: Value, edit: impl FnOnce(&mut Map, Handle)) -> Value {
    let path = |(points, id): (&Value, u32)| json!({"id": id.to_string(), "points": points});
    let paths = Vec::from_iter(roads.as_array().unwrap().iter().zip(0..).map(path));
    let mut map: Map = serde_json::from_value(json!({"width": 10, "height": 10, "paths": paths})).unwrap();
    let handle = Handle::near(&map, 0, map.paths[0].points[1]).unwrap();
    edit(&mut map, handle);
    json!(Vec::from_iter(map.paths.iter().map(|path| Vec::from_iter(path.points.iter().map(|point| point.tile())))))
}

fn dragged(roads: Value, scope: Scope) -> Value {
    edited(roads, |map, handle| {
        let held = roads::take_hold(map, handle, scope);
        roads::move_points(map, &held, (6, 6).into());
    })
}

#[test]
fn roads_that_meet_are_dragged_together_unless_one_is_taken_alone() {
    let merging = json!([[[0, 0], [4, 4], [9, 4]], [[0, 8], [4, 4], [9, 4]]]);
    assert_eq!(dragged(merging.clone(), Scope::Shared), json!([[[0, 0], [6, 6], [9, 4]], [[0, 8], [6, 6], [9, 4]]]));
    assert_eq!(dragged(merging, Scope::Alone), json!([[[0, 0], [6, 6], [9, 4]], [[0, 8], [4, 4], [9, 4]]]));

    // Where one joins in the middle of the other's leg, either may be dragged.
    let (side, main) = (json!([[4, 0], [4, 4]]), json!([[0, 4], [9, 4]]));
    assert_eq!(dragged(json!([side, main]), Scope::Shared), json!([[[4, 0], [6, 6]], [[0, 4], [6, 6], [9, 4]]]));
    assert_eq!(dragged(json!([main, side]), Scope::Shared), json!([[[0, 4], [4, 4], [6, 6]], side]));
}

#[test]
fn a_point_is_added_to_and_removed_from_every_road_that_shares_it() {
    let merging = json!([[[0, 0], [4, 4], [9, 4]], [[0, 8], [4, 4], [9, 4]]]);
    let at = Spot::from((7, 4));
    assert_eq!(
        edited(merging.clone(), |map, _| roads::add_point(map, 0, at, at, Scope::Shared)),
        json!([[[0, 0], [4, 4], [7, 4], [9, 4]], [[0, 8], [4, 4], [7, 4], [9, 4]]])
    );
    let removed = |scope| edited(merging.clone(), |map, handle| roads::remove_point(map, handle, scope));
    assert_eq!(removed(Scope::Shared), json!([[[0, 0], [9, 4]], [[0, 8], [9, 4]]]));
    assert_eq!(removed(Scope::Alone), json!([[[0, 0], [9, 4]], merging[1]]));
}
