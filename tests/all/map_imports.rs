//! Roads, slots and walls in the forms that maps from Tiled and LDtk have them.

use serde_json::{Value, json};

use crate::import_kinds::assert_imports;
use crate::support::{Folder, fixture_json};

pub const LINE: &str =
    r#"<objectgroup name="Paths"><object x="5" y="15"><polyline points="0,0 50,0"/></object></objectgroup>"#;
pub const SLOT: &str = r#"<objectgroup name="Slots"><object x="15" y="25"/></objectgroup>"#;

/// Its tiles are 10 pixels wide.
pub fn map(width: usize, height: usize, inside: &str) -> String {
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="{width}" height="{height}" tilewidth="10" tileheight="10">{inside}</map>"#
    )
}

/// From rows with spaces between them. The cells with one of `marks` are painted.
pub fn layer(name: &str, picture: &str, marks: &str) -> String {
    let ids = Vec::from_iter(
        picture.chars().filter(|&own| own != ' ').map(|own| if marks.contains(own) { "1" } else { "0" }),
    );
    format!(r#"<layer name="{name}"><data encoding="csv">{}</data></layer>"#, ids.join(","))
}

pub fn assert_map(text: &str, more: &[&str], expect: Value) {
    assert_imports(&Folder::with("map.tmx", text), "map", "map.tmx", more, &expect);
}

/// `#` is road, `S` a spawn and `B` a base on it, and `b` a base beside it.
pub fn painted(picture: &str) -> String {
    let layers =
        [("Dirt road", "#SB"), ("Start", "S"), ("Goal", "Bb")].map(|(name, marks)| layer(name, picture, marks));
    map(picture.find(' ').unwrap(), picture.split(' ').count(), &(layers.concat() + SLOT))
}

#[test]
fn a_painted_road_is_walked_down_its_middle() {
    for (picture, paths) in [
        ("###B #... S...", json!([[[0, 2], [0, 0], [3, 0]]])),
        ("##.. .#.. .##b", json!([[[0, 0], [1, 0], [1, 2], [3, 2]]])),
        ("S... .#.. ..##", json!([[[0, 0], [2, 2], [3, 2]]])),
        ("#.... ####B #....", json!([[[0, 0], [0, 1], [4, 1]], [[0, 2], [0, 1], [4, 1]]])),
        ("..### ..#.# S#### ..#.. ..B..", json!([[[0, 2], [4, 2], [4, 0], [2, 0], [2, 4]]])),
        ("....... ######. S#####. ######. ...###. ...###. ...###. ...###.", json!([[[0, 2], [4, 2], [4, 7]]])),
    ] {
        assert_map(&painted(picture), &[], json!({"paths": paths, "warns": false}));
    }
    let wide = painted("...... #####. #####. ...##. ...##. ...##.");
    assert_map(&wide, &[], json!({"paths": [[[0, 1.5], [3.5, 1.5], [3.5, 5]]], "message_mentions": "--reverse-roads"}));
    assert_map(&wide, &["--reverse-roads"], json!({"paths": [[[3.5, 5], [3.5, 1.5], [0, 1.5]]]}));
    assert_map(&painted("S####B .#..#. .#..#. .#..#. .####."), &[], json!({"message_mentions": "No path takes"}));
    assert_map(&painted("S##.##B ....... ......."), &[], json!({"status": 2, "message_mentions": "gap"}));
}

#[test]
fn waypoints_rectangles_and_polygons_give_the_same_road() {
    let property =
        |name: &str, value: &str| format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#);
    let points = |layer: &str, all: [(&str, String); 3]| {
        // The middle one comes first in the file.
        let objects = all.into_iter().zip([(35, 15, 7), (5, 15, 8), (35, 35, 9)]);
        let objects = objects
            .map(|((own, inside), (x, y, id))| format!(r#"<object id="{id}" {own} x="{x}" y="{y}">{inside}</object>"#));
        format!(r#"<objectgroup name="{layer}">{}</objectgroup>"#, String::from_iter(objects))
    };
    let named = |layer, names: [&'static str; 3]| points(layer, names.map(|own| (own, String::new())));
    let ends = r#"<object name="EnemySpawn" x="5" y="15"/><object class="Castle" x="35" y="35"/>"#;
    for road in [
        named("Objects", [r#"name="wp_09""#, r#"name="wp_1""#, r#"name="wp_10""#]),
        named("Object Layer 1", [r#"name="2""#, r#"name="1""#, r#"name="3""#]),
        format!(
            r#"<objectgroup>{ends}</objectgroup><objectgroup name="Waypoints"><object x="35" y="15"/></objectgroup>"#
        ),
        named("route", ["", r#"name="start""#, r#"name="end""#]),
        points("Things", ["1", "0", "2"].map(|own| (r#"type="PathNode""#, property("Order", own)))),
        points("Checkpoints", ["9", "7", "0"].map(|own| ("", property("next", own)))),
        format!(
            r#"<objectgroup name="Things">{ends}<object class="road" x="0" y="10" width="40" height="10"/><object class="road" x="30" y="20" width="10" height="20"/></objectgroup>"#
        ),
        format!(
            r#"<objectgroup name="Lane">{ends}<object x="0" y="10"><polygon points="0,0 40,0 40,30 30,30 30,10 0,10"/></object></objectgroup>"#
        ),
        format!(
            r#"<objectgroup name="Road">{ends}<object name="top" x="0" y="10" width="40" height="10"/><object name="leg" x="30" y="20" width="10" height="20"/></objectgroup><objectgroup><object name="checkpoint"/></objectgroup>"#
        ),
        r#"<objectgroup name="Path"><object x="5" y="15"><polygon points="0,0 30,0 30,20"/></object></objectgroup>"#
            .to_owned(),
    ] {
        assert_map(&map(6, 4, &(road + SLOT)), &[], json!({"paths": [[[0, 1], [3, 1], [3, 3]]], "slots": 1}));
    }
}

#[test]
fn only_what_is_meant_as_a_slot_or_a_road_is_one() {
    let object =
        |layer: &str, own: &str| format!(r#"<objectgroup {layer}><object {own} x="45" y="35"/></objectgroup>"#);
    let line = |layer: &str| {
        format!(
            r#"<objectgroup name="{layer}"><object x="5" y="35"><polyline points="0,0 20,0"/></object></objectgroup>"#
        )
    };
    let forbidding = ["NoBuild", "unbuildable", "Can't build", "no_towers", "Build forbidden", "Non-buildable"];
    let others = [
        object(r#"name="Props""#, r#"name="tower""#),
        object(r#"name="Things""#, r#"name="Water tower""#),
        object(r#"name="Things""#, r#"name="spotlight""#),
        object(r#"name="Slots""#, r#"visible="0""#),
        format!(r#"<group visible="0">{}</group>"#, object(r#"name="Tower spots""#, "")),
        line("Colliders"),
        line("Flussufer"),
    ];
    for other in forbidding.map(|name| object(&format!("name=\"{name}\""), "")).into_iter().chain(others) {
        assert_map(&map(6, 4, &(other + LINE + SLOT)), &[], json!({"paths": [[[0, 1], [5, 1]]], "slots": [[1, 2]]}));
    }
    for name in ["TowerSpots", "buildzones", "Turret pads", "placeable", "Plots"] {
        assert_map(
            &map(6, 4, &(layer(name, "...... ...... .x.... ......", "x") + LINE)),
            &[],
            json!({"slots": [[1, 2]]}),
        );
    }
    let platform = SLOT.replace("<object ", r#"<object class="base" "#);
    assert_map(&map(6, 4, &(platform + LINE)), &[], json!({"slots": [[1, 2]]}));
    // Logic is often hidden, and then it is all there is.
    assert_map(&map(6, 4, &(SLOT.replace("name=", r#"visible="0" name="#) + LINE)), &[], json!({"slots": [[1, 2]]}));
    let set = r#"<tileset firstgid="1"><tile id="0"><properties><property name="canBuild" type="bool" value="true"/></properties></tile></tileset>"#;
    let grass =
        [layer("Ground", "xxx xxx", "x"), layer("Road", "... xxx", "x"), layer("No build", "x.. ...", "x")].concat();
    assert_map(
        &map(3, 2, &format!("{set}{grass}")),
        &[],
        json!({"paths": [[[0, 1], [2, 1]]], "slots": [[1, 0], [2, 0]]}),
    );
}

#[test]
fn an_unclear_map_is_asked_about_and_the_answer_is_remembered() {
    let text =
        |tiles: &str| map(3, 2, &format!(r#"<layer name="Ebene 1"><data encoding="csv">{tiles}</data></layer>"#));
    let folder = Folder::with("map.tmx", text("1,7,1,5,5,5"));
    assert_imports(
        &folder,
        "map",
        "map.tmx",
        &[],
        &json!({"status": 2, "message_mentions": "the layers are \"Ebene 1\""}),
    );
    assert_imports(
        &folder,
        "map",
        "map.tmx",
        &["--layer", "Dirt=road"],
        &json!({"status": 2, "message_mentions": "no layer \"Dirt\""}),
    );
    let flags = ["--layer", "ebene 1/tile 5=road", "--layer", "tile 7=Slots"];
    assert_imports(&folder, "map", "map.tmx", &flags, &json!({"paths": [[[0, 1], [2, 1]]], "slots": [[1, 0]]}));
    folder.put("map.tmx", text("5,5,5,7,1,7"));
    assert_eq!(folder.run("import out.json --map map.tmx --out out.json").status, 0);
    assert_eq!(folder.json("out.json")["levels"][0]["map"]["slots"], json!([[0, 1], [2, 1]]));
}

#[test]
fn templates_tile_sets_and_infinite_maps_are_read_as_the_tiled_crate_reads_them() {
    let chunk = |x: i32, tiles: &str| format!(r#"<chunk x="{x}" y="-1" width="2" height="2">{tiles}</chunk>"#);
    let text = format!(
        r#"<map version="1.8" orientation="orthogonal" width="30" height="20" tilewidth="10" tileheight="10" infinite="1">
        <tileset firstgid="5" source="sets/all.tsx"/><layer name="Ground" width="4" height="2"><data encoding="csv">{}{}</data></layer>
        <objectgroup name="Things"><object template="sets/pad.tx" x="5" y="-5"/><object template="sets/pad.tx" name="moved" x="15" y="-5"/>
        <object name="spawn" x="15" y="5"/></objectgroup></map>"#,
        chunk(-2, "5,5,6,6"),
        chunk(0, "5,5,6,6")
    );
    let folder = Folder::with("map.tmx", &text);
    std::fs::create_dir(folder.path("sets")).unwrap();
    folder.put("sets/all.tsx", r#"<tileset name="all" tilewidth="10" tileheight="10" tilecount="3" columns="3" objectalignment="center"><tile id="1" class="road"/><tile id="2" type="slot"/></tileset>"#);
    folder.put(
        "sets/pad.tx",
        r#"<template><tileset firstgid="1" source="all.tsx"/><object gid="3" width="10" height="10"/></template>"#,
    );
    let theirs = tiled::Loader::new().load_tmx_map(folder.path("map.tmx")).unwrap();
    let objects = theirs.get_layer(1).unwrap().as_object_layer().unwrap().objects();
    let is_a_slot = |own: &tiled::Object| {
        own.get_tile().and_then(|tile| tile.get_tile()).is_some_and(|tile| tile.user_type == "slot")
    };
    let slots = Vec::from_iter(objects.filter(is_a_slot).map(|own| [(own.x + 15.0) / 10.0, (own.y + 5.0) / 10.0]));
    assert_eq!(slots.len(), 2);
    let expect = json!({"width": 4, "height": 2, "paths": [[[3, 1], [0, 1]]], "slots": slots, "warns": false});
    assert_imports(&folder, "map", "map.tmx", &[], &expect);

    // The same as JSON, which that crate does not read.
    let chunk = |x: i32| json!({"x": x, "y": -1, "width": 2, "height": 2, "data": [5, 5, 6, 6]});
    let objects = json!([{"template": "sets/pad.tj", "x": 5, "y": -5}, {"template": "sets/pad.tj", "x": 15, "y": -5}, {"name": "spawn", "x": 15, "y": 5}]);
    let tmj = json!({"width": 30, "height": 20, "tilewidth": 10, "tileheight": 10, "infinite": true, "tilesets": [{"firstgid": 5, "source": "sets/all.tsj"}],
        "layers": [{"name": "Ground", "chunks": [chunk(-2), chunk(0)]}, {"objects": objects}]});
    folder.put("map.json", tmj.to_string());
    folder.put(
        "sets/all.tsj",
        json!({"objectalignment": "center", "tiles": [{"id": 1, "type": "road"}, {"id": 2, "class": "slot"}]})
            .to_string(),
    );
    folder.put(
        "sets/pad.tj",
        json!({"tileset": {"firstgid": 1, "source": "all.tsj"}, "object": {"gid": 3, "width": 10, "height": 10}})
            .to_string(),
    );
    assert_imports(&folder, "map", "map.json", &[], &expect);

    folder.put("sets/pad.tx", r#"<template><object template="pad.tx"/></template>"#);
    assert_imports(&folder, "map", "map.tmx", &[], &json!({"status": 0}));
    std::fs::remove_file(folder.path("sets/pad.tx")).unwrap();
    assert_imports(&folder, "map", "map.tmx", &[], &json!({"slots": 0, "message_mentions": "pad.tx is not there"}));
}

#[test]
fn an_ldtk_level_is_chosen_and_can_have_its_own_file_and_a_line_of_points() {
    let mut project = fixture_json("imports/ldtk.ldtk");
    let mut cave = project["levels"][0].clone();
    cave["identifier"] = json!("Cave");
    cave["layerInstances"][0]["entityInstances"][0]["fieldInstances"] =
        json!([{"__identifier": "Route", "__value": [{"cx": 0, "cy": 5}, {"cx": 9, "cy": 5}]}]);
    let folder = Folder::with("Cave.ldtkl", cave.to_string());
    (cave["layerInstances"], cave["externalRelPath"]) = (Value::Null, json!("Cave.ldtkl"));
    project["levels"].as_array_mut().unwrap().push(cave);
    folder.put("game.ldtk", project.to_string());
    assert_imports(
        &folder,
        "map",
        "game.ldtk",
        &[],
        &json!({"paths": [[[0, 1], [4, 1], [4, 5], [9, 5]]], "message_mentions": "and not \"Cave\""}),
    );
    assert_imports(
        &folder,
        "map",
        "game.ldtk",
        &["--sheet", "cave"],
        &json!({"paths": [[[0, 1], [0, 5], [9, 5]]], "slots": 4}),
    );
}

#[test]
fn our_maps_have_the_fields_that_tiled_always_writes() {
    let folder = Folder::new();
    folder.run("export preset:outpost --out map.tmj");
    folder.run("export preset:outpost --out map.tmx");
    let (map, text) = (folder.json("map.tmj"), folder.text("map.tmx"));
    let paths = &map["layers"][2];
    for (owner, key) in [(&map, "infinite"), (&map, "tiledversion"), (paths, "draworder")]
        .into_iter()
        .chain(["width", "height", "rotation"].map(|key| (&paths["objects"][0], key)))
    {
        assert!(!owner[key].is_null() && text.contains(&format!(" {key}=")), "{key}");
    }
    assert!(!tiled::Loader::new().load_tmx_map(folder.path("map.tmx")).unwrap().infinite());
}
