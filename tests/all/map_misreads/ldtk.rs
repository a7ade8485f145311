//! LDtk's grids, tags, groups and references.

use serde_json::{Value, json};
use wavewright::unstable::formats::maps;

use super::follow_advice;
use crate::import_kinds::assert_imports;
use crate::support::Folder;

/// A level of 64 by 32 pixels.
fn project(defs: Value, layers: Value) -> Folder {
    let level = json!({"identifier": "One", "pxWid": 64, "pxHei": 32, "layerInstances": layers});
    Folder::with("game.ldtk", json!({"defs": defs, "levels": [level]}).to_string())
}

/// From rows of digits.
fn values(name: &str, side: u32, picture: &str) -> Value {
    let all = Vec::from_iter(picture.chars().filter_map(|own| own.to_digit(10)));
    json!({"__identifier": name, "__gridSize": side, "__cWid": 64 / side, "layerDefUid": 1, "intGridCsv": all})
}

fn assert_level(folder: &Folder, more: &[&str], expect: Value) {
    assert_imports(folder, "map", "game.ldtk", more, &expect);
}

#[test]
fn the_map_has_the_grid_of_its_road_and_other_grids_are_scaled_to_it() {
    let fine = "00000000 11111111 00000000 00000000";
    let layers =
        json!([values("No build", 16, "0000 0001"), values("Spots", 16, "0000 0101"), values("Lane", 8, fine)]);
    let expect = json!({"width": 8, "paths": [[[0, 1], [7, 1]]], "slots": [[2.5, 2.5]]});
    assert_level(&project(json!({}), layers), &[], expect);

    let layers = json!([values("Spots", 8, "00000000 00000000 00110000 00110000"), values("Lane", 16, "1111 0000")]);
    assert_level(&project(json!({}), layers), &[], json!({"width": 4, "paths": [[[0, 0], [3, 0]]], "slots": [[1, 1]]}));

    let layers = json!([values("Spots", 8, "00000000 00000000 00100000 00000000"), values("Weg", 16, "1111 0000")]);
    let expect = json!({"paths": [[[0, 0.5], [7, 0.5]]], "warns": "8 pixels"});
    assert_level(&project(json!({}), layers), &["--layer", "Weg=road"], expect);
}

#[test]
fn every_tag_of_a_tile_counts_in_any_order() {
    let tiles = Vec::from_iter(
        (0..8).map(|at| json!({"px": [at % 4 * 16, at / 4 * 16], "t": if at < 4 { 1 } else { 2 + at % 2 }})),
    );
    let layers = json!([{"__identifier": "Floor", "__gridSize": 16, "__tilesetDefUid": 3, "gridTiles": tiles}]);
    let mut tags = [("Shadow", vec![1, 2]), ("Path", vec![1]), ("CanBuild", vec![2, 3]), ("NoBuild", vec![1, 3])];
    for _ in 0..2 {
        let all = Vec::from_iter(tags.iter().map(|(name, ids)| json!({"enumValueId": name, "tileIds": ids})));
        let folder = project(json!({"tilesets": [{"uid": 3, "enumTags": all}]}), layers.clone());
        assert_level(&folder, &[], json!({"paths": [[[0, 0], [3, 0]]], "slots": [[0, 1], [2, 1]]}));
        tags.reverse();
    }
}

#[test]
fn a_value_has_its_groups_role_unless_its_own_name_says_more() {
    let value =
        |value: u32, name: Option<&str>, group: u32| json!({"value": value, "identifier": name, "groupUid": group});
    let all = [value(1, Some("rock"), 1), value(2, None, 1), value(3, Some("entry"), 1), value(4, Some("moss"), 2)];
    let groups = json!([{"uid": 1, "identifier": "Paths"}, {"uid": 2, "identifier": "Buildable"}]);
    let defs = json!({"layers": [{"uid": 1, "intGridValues": all, "intGridValuesGroups": groups}]});
    let folder = project(defs, json!([values("Collisions", 16, "1213 0400")]));
    assert_level(&folder, &[], json!({"paths": [[[3, 0], [0, 0]]], "slots": [[1, 1]], "warns": false}));
    assert_level(&folder, &["--layer", "Collisions/moss=nothing"], json!({"slots": 0}));
}

#[test]
fn a_spawn_can_list_its_waypoints_and_an_entitys_tags_count() {
    let entity = |kind: &str, iid: &str, px: [u32; 2]| json!({"__identifier": kind, "iid": iid, "px": px, "width": 16, "height": 16});
    let (mut spawn, mut stone) = (entity("Spawner", "s", [0, 0]), entity("Stone", "t", [0, 16]));
    spawn["fieldInstances"] =
        json!([{"__identifier": "Waypoints", "__value": [{"entityIid": "a"}, {"entityIid": "b"}]}]);
    stone["__tags"] = json!(["slot"]);
    let all = [entity("Node", "b", [48, 16]), entity("Node", "a", [48, 0]), spawn, stone];
    let folder = project(json!({}), json!([{"__identifier": "Things", "__gridSize": 16, "entityInstances": all}]));
    assert_level(&folder, &[], json!({"paths": [[[0, 0], [3, 0], [3, 1]]], "slots": [[0, 1]], "warns": false}));
}

#[test]
fn the_flags_that_are_suggested_work_as_typed() {
    let folder = project(json!({}), json!([values("Cells", 16, "2222 1311")]));
    follow_advice(&folder, "game.ldtk", "--layer", &json!({"paths": [[[0, 0], [3, 0]]]}));
    let folder = project(json!({}), json!([values("Road", 16, "1111 0000"), values("Cells", 16, "2222 2322")]));
    follow_advice(&folder, "game.ldtk", "--layer", &json!({"slots": [[1, 1]]}));

    let mut game = folder.json("game.ldtk");
    let mut second =
        json!({"identifier": "Two", "pxWid": 64, "pxHei": 32, "layerInstances": [values("Road", 16, "0000 1111")]});
    folder.put("Two.ldtkl", second.to_string());
    (second["layerInstances"], second["externalRelPath"]) = (Value::Null, json!("Two.ldtkl"));
    game["levels"].as_array_mut().unwrap().push(second);
    folder.put("game.ldtk", game.to_string());
    follow_advice(&folder, "game.ldtk", "--sheet", &json!({"paths": [[[0, 1], [3, 1]]]}));
    let drawing = maps::load(&folder.path("game.ldtk"), &Default::default(), &["two"]).unwrap();
    assert_eq!(drawing.linked, [folder.path("Two.ldtkl")]);
}
