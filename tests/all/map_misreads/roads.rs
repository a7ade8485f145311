//! Waypoints, terrains and spurs in Tiled.

use serde_json::json;

use super::{follow_advice, objects};
use crate::import_kinds::{assert_imports, import};
use crate::map_imports::{SLOT, assert_map, map, painted};
use crate::support::Folder;

/// The road is [0, 1], [3, 1] and [3, 3], with the ids 1, 2 and 3. The file has its middle point first.
fn waypoints([first, middle, last]: [&str; 3], more: &str) -> String {
    let points = [(2, 35, 15, middle), (1, 5, 15, first), (3, 35, 35, last)].map(|(id, x, y, properties)| {
        format!(r#"<object id="{id}" x="{x}" y="{y}"><properties>{properties}</properties></object>"#)
    });
    map(6, 4, &(objects("Nodes", &(points.concat() + more)) + SLOT))
}

fn number(name: &str, value: i32) -> String {
    format!(r#"<property name="{name}" type="int" value="{value}"/>"#)
}

fn link(name: &str, id: i32) -> String {
    number(name, id).replace("int\"", "object\"")
}

fn links(name: &str, ids: &[i32]) -> String {
    let items = String::from_iter(ids.iter().map(|id| format!(r#"<item type="object" value="{id}"/>"#)));
    format!(r#"<property name="{name}" type="list">{items}</property>"#)
}

#[test]
fn waypoints_go_by_their_links_or_numbers_and_any_doubt_is_named() {
    let member = |value| {
        format!(r#"<property name="data" type="class"><properties>{}</properties></property>"#, number("Index", value))
    };
    let none = String::new;
    for (properties, warns) in [
        ([none(), number("wp_index", 10), number("wp_index", 20)], json!(false)),
        ([none(), member(1), member(2)], json!(false)),
        ([links("NextNodes", &[2]), links("NextNodes", &[3]), links("NextNodes", &[])], json!(false)),
        ([link("prev", 0), link("prev", 1), link("prev", 2)], json!(false)),
        ([links("route", &[2, 3]), none(), none()], json!(false)),
        ([number("step", 0) + &link("looks_at", 3), number("step", 1), number("step", 2)], json!(false)),
        ([number("step", 0), none(), number("step", 2)], json!("taken for number 1")),
        ([number("Folge", 1), number("Folge", 2), number("Folge", 3)], json!("Folge")),
        ([link("weiter", 2), link("weiter", 3), none()], json!("weiter")),
        ([link("next", 2), link("next", 3), link("next", 77)], json!("links to no waypoint")),
    ] {
        let text = waypoints(properties.each_ref().map(String::as_str), "");
        assert_map(&text, &[], json!({"paths": [[[0, 1], [3, 1], [3, 3]]], "warns": warns}));
    }
    for (properties, warns) in [
        ([none(), none(), number("order", 2)], "have no number"),
        ([number("order", 1), number("order", 1), number("order", 2)], "the same number"),
        ([link("next", 2), link("next", 3), link("next", 1)], "ring"),
        ([link("next", 2), none(), none()], "point at [3, 3]"),
    ] {
        assert_map(&waypoints(properties.each_ref().map(String::as_str), ""), &[], json!({"warns": warns}));
    }
}

#[test]
fn each_way_down_a_fork_of_links_is_a_path_in_xml_and_in_json() {
    let expect = json!({"paths": [[[0, 1], [3, 1], [3, 3]], [[0, 1], [3, 1], [5, 1]]], "warns": false});
    let text =
        waypoints([&link("next", 2), &links("next", &[3, 4]), ""], r#"<object id="4" class="Exit" x="55" y="15"/>"#);
    let text = text.replace(r#"<object id="3" "#, r#"<object id="3" class="Exit" "#);
    assert_map(&text, &[], expect.clone());

    let point = |id: u32, x: u32, y: u32, next: &[u32]| {
        let items = Vec::from_iter(next.iter().map(|id| json!({"type": "object", "value": id})));
        json!({"id": id, "x": x, "y": y, "properties": [{"name": "next", "type": "list", "value": items}]})
    };
    let points = [point(2, 35, 15, &[3, 4]), point(1, 5, 15, &[2]), point(3, 35, 35, &[]), point(4, 55, 15, &[])];
    let layers = json!([{"name": "Route", "objects": points}, {"name": "Slots", "objects": [{"x": 15, "y": 25}]}]);
    let tmj = json!({"width": 6, "height": 4, "tilewidth": 10, "tileheight": 10, "layers": layers});
    assert_imports(&Folder::with("map.tmj", tmj.to_string()), "map", "map.tmj", &[], &expect);
}

#[test]
fn the_ids_that_we_make_can_name_godot_nodes_and_groups_follow_them() {
    let lane = |name, y| objects(name, &format!(r#"<object x="5" y="{y}"/><object x="55" y="{y}"/>"#));
    let lanes =
        |second| map(6, 4, &format!(r#"<group name="Roads">{}{}</group>{SLOT}"#, lane("West", 5), lane(second, 35)));
    let folder = Folder::with("map.tmx", lanes("St. Ann: 50%"));
    let mut project = import(&folder, "map", "map.tmx", &["preset:outpost"]).1;
    let level = &mut project["levels"][0];
    assert_eq!([0, 1].map(|at| level["map"]["paths"][at]["id"].clone()), ["Roads_West", "Roads_St_ Ann_ 50_"]);

    level["map"]["paths"][1]["id"] = json!("Roads/St. Ann: 50%");
    level["waves"][0]["groups"][0]["path"] = json!("Roads/St. Ann: 50%");
    folder.put("old.json", project.to_string());
    assert!(!folder.run("import old.json --map map.tmx --out old.json").stderr.contains("has no path"));
    assert_eq!(folder.json("old.json")["levels"][0]["waves"][0]["groups"][0]["path"], "Roads_St_ Ann_ 50_");
    folder.put("map.tmx", lanes("East"));
    assert!(
        folder.run("import old.json --map map.tmx --out old.json").stderr.contains("no path \"Roads_St_ Ann_ 50_\"")
    );
}

#[test]
fn a_spur_is_no_lane() {
    for (picture, path) in [
        ("..#... #####B ......", json!([[0, 1], [5, 1]])),
        (".#.... #####B ......", json!([[0, 1], [5, 1]])),
        ("...... S##### ....#.", json!([[0, 1], [5, 1]])),
        ("...#.. ###### ..#...", json!([[0, 1], [5, 1]])),
        ("...... ###### ....#.", json!([[0, 1], [5, 1]])),
        ("#####. ...#.. ...#.. ...B..", json!([[0, 0], [3, 0], [3, 3]])),
        ("...#.... ######## ######## ........", json!([[0, 1.5], [7, 1.5]])),
    ] {
        assert_map(&painted(picture), &[], json!({"paths": [path], "warns": "dead end"}));
    }
    assert_map(&painted("..#... ..#... #####B"), &[], json!({"path_count": 2, "warns": false}));
    assert_map(&painted("..S... S####B ......"), &[], json!({"path_count": 2, "warns": false}));
    assert_map(&painted("S###B....... ............ ...........b"), &[], json!({"warns": "away from the painted road"}));
}

#[test]
fn terrains_paint_roads_on_every_tile_that_they_touch_and_slots_on_those_that_they_fill() {
    // Grass; grass above a road; a road above grass; and grass beside water.
    let corners = [[1, 1, 1, 1], [1, 1, 2, 2], [2, 2, 1, 1], [1, 3, 1, 3]];
    let names = ["Buildable grass", "Trail", "Water"];
    let data = [1, 4, 4, 4, 2, 2, 2, 2, 3, 3, 3, 3];
    let wang_id = |[a, b, c, d]: [u32; 4]| [0, b, 0, d, 0, c, 0, a];
    let commas = |numbers: &[u32]| Vec::from_iter(numbers.iter().map(u32::to_string)).join(",");
    let each = |tile: &dyn Fn(usize, [u32; 4]) -> String| String::from_iter((0..4).map(|id| tile(id, corners[id])));
    let new = format!(
        "<wangsets><wangset>{}{}</wangset></wangsets>",
        names.map(|name| format!(r#"<wangcolor name="{name}"/>"#)).concat(),
        each(&|id, own| format!(r#"<wangtile tileid="{id}" wangid="{}"/>"#, commas(&wang_id(own))))
    );
    let old = format!(
        "<terraintypes>{}</terraintypes>{}",
        names.map(|name| format!(r#"<terrain name="{name}"/>"#)).concat(),
        each(&|id, own| format!(r#"<tile id="{id}" terrain="{}"/>"#, commas(&own.map(|terrain| terrain - 1))))
    );
    let tmx = |set: &str| {
        let layer = format!(r#"<layer name="Ground"><data encoding="csv">{}</data></layer>"#, commas(&data));
        map(4, 3, &format!(r#"<tileset firstgid="1">{set}</tileset>{layer}"#))
    };
    let expect = json!({"paths": [[[0, 1.5], [3, 1.5]]], "slots": [[0, 0]]});
    assert_map(&tmx(&new), &[], expect.clone());
    assert_map(&tmx(&old), &[], expect.clone());

    let tiles = Vec::from_iter((0..4).map(|id| json!({"tileid": id, "wangid": wang_id(corners[id])})));
    let set =
        json!({"firstgid": 1, "wangsets": [{"colors": names.map(|name| json!({"name": name})), "wangtiles": tiles}]});
    let tmj = json!({"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10, "tilesets": [set], "layers": [{"name": "Ground", "data": data}]});
    assert_imports(&Folder::with("map.tmj", tmj.to_string()), "map", "map.tmj", &[], &expect);

    let unnamed = tmx(&new.replace("Trail", "Dirt"));
    assert_map(&unnamed, &["--layer", "Ground/dirt=road"], expect);
    follow_advice(&Folder::with("map.tmx", unnamed), "map.tmx", "--layer", &json!({"path_count": 1}));
}

#[test]
fn waypoints_whose_names_are_in_another_order_than_the_files_get_a_warning() {
    for (names, warns) in [(["A", "B", "C"], json!(false)), (["C", "A", "B"], json!("the file's order"))] {
        let point = |(name, x)| format!(r#"<object name="{name}" x="{x}" y="15"><point/></object>"#);
        let points = String::from_iter(names.into_iter().zip([5, 25, 45]).map(point));
        assert_map(&map(6, 4, &(objects("Waypoints", &points) + SLOT)), &[], json!({"warns": warns}));
    }
}
