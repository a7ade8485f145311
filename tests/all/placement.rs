//! Towers that stand anywhere.

use serde_json::{Value, json};
use wavewright::unstable::editor::placing::{self, Due, Misplaced};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Action, Obstacle, Project, Spot, Terrain};
use wavewright::unstable::player::{Builder, Draw, Run, Stage};
use wavewright::unstable::sim::{Command, Placed, Refusal, TowerKind, road_in_range};

use crate::levels::{Dice, Field};
use crate::support::{Folder, assessed, pinned_waves, problems, straight, tiled_map};

/// A road along row 2, a lake at [8, 0] and a wall at [8, 4].
fn meadow(builds: Value) -> Project {
    let map = json!({
        "width": 11, "height": 5, "paths": [{"id": "road", "points": [[0, 2], [10, 2]]}], "free_placement": true,
        "road_width": 0.6, "terrain": ["........~"], "walls": [[8, 4]],
    });
    let towers = json!([{"footprint": 0.4}, {"id": "big", "upgrades_from": "t", "footprint": 0.7}]);
    straight(json!([{}]), towers, json!({"map": map, "player": {"kind": "fixed", "builds": builds}}))
}

#[test]
fn a_footprint_may_touch_but_not_overlap_anything() {
    let project = meadow(json!([]));
    let stage = Stage::new(&project, 0).unwrap();
    let (mut world, mut builds) = (Run::new(&stage, 0).world, Vec::new());
    for (kind, at, obstacle) in [
        (0, [2.0, 1.35], Some(Obstacle::Road)),
        (0, [2.0, 1.3], None),
        (0, [2.75, 1.3], Some(Obstacle::Tower)),
        (0, [2.8, 1.3], None),
        (0, [5.0, -0.15], Some(Obstacle::Edge)),
        (0, [5.0, -0.1], None),
        (0, [7.15, 0.0], Some(Obstacle::Terrain(Terrain::Sea))),
        (0, [7.2, 0.8], None),
        (0, [8.0, 3.15], Some(Obstacle::Wall)),
        (1, [2.0, 1.3], Some(Obstacle::Road)),
        (0, [4.0, 3.5], None),
        (1, [4.0, 3.5], None),
        (0, [5.05, 3.5], Some(Obstacle::Tower)),
    ] {
        let (action, at) = ([Action::Build, Action::Upgrade][kind], Spot::from(at));
        let done =
            world.apply(&stage.compiled, Command::Tower(action, Placed { kind: TowerKind(kind), at: at.into() }));
        assert_eq!(done.err(), obstacle.map(Refusal::Blocked), "at {at}");
        // The Map tab agrees.
        let due = Due { wave: 1, time: 0.0 };
        let proposal = placing::propose(&project, &project.levels[0].map, &builds, &project.towers[kind], at, due);
        assert_eq!(proposal.as_ref().err(), done.err().map(Misplaced::Refused).as_ref(), "at {at}");
        builds.extend(proposal);
    }
}

#[test]
fn a_fixed_build_with_no_room_is_named() {
    let build = |x: f64, y: f64| json!({"tower": "t", "at": [x, y], "wave": 1});
    assert_eq!(problems(&meadow(json!([build(2.0, 1.3), build(2.8, 1.3)]))), "");
    assert!(
        problems(&meadow(json!([build(2.0, 1.5)])))
            .contains("builds[0].at is [2, 1.5], where \"t\" would stand on the road")
    );
    let crowded = problems(&meadow(json!([build(2.0, 1.3), build(2.5, 1.0)])));
    assert!(crowded.contains("builds[1].at is [2.5, 1], too near the \"t\" at [2, 1.3]"), "{crowded}");
}

#[test]
fn no_player_builds_on_the_road_or_in_another_tower() {
    let mut towers_seen = 0;
    for seed in 0..150 {
        let stage = Stage::new(&Dice::new(seed).project(Field::Open, false), 0).unwrap();
        let (map, player) = (&stage.level.map, &Builder::draw(&stage, &stage.level.player, Draw::Reported)[0]);
        let run = Run::new(&stage, 0).finish(&stage, player, &stage.script(), &mut (), &false.into()).unwrap();
        let shapes = Vec::from_iter(
            run.world.towers().iter().map(|own| (Spot::from(own.at), stage.compiled[own.kind].footprint - 1e-3)),
        );
        for (index, &(at, footprint)) in shapes.iter().enumerate() {
            assert!(map.contains(at) && map.distance_to_road(at) >= footprint + map.road_width / 2.0, "seed {seed}");
            assert!(map.walls.iter().all(|wall| wall.distance(at) >= footprint + 0.5), "seed {seed}");
            assert!(shapes[..index].iter().all(|other| other.0.distance(at) >= other.1 + footprint), "seed {seed}");
        }
        towers_seen += shapes.len();
    }
    assert!(towers_seen > 1_000, "{towers_seen}");
}

#[test]
fn a_crowd_finds_better_points_on_open_ground_than_the_slots_offer() {
    let mut project = project_file::load("preset:frontier".as_ref()).unwrap();
    project.levels[0].waves = pinned_waves("frontier");
    project.levels[0].player = serde_json::from_value(json!({"kind": "crowd", "size": 31})).unwrap();
    let load = |stage: &Stage| assessed(stage).report.waves.iter().map(|wave| wave.measured).sum::<f64>();
    let on_slots = load(&Stage::new(&project, 0).unwrap());
    project.levels[0].map.free_placement = true;
    project.towers.iter_mut().for_each(|tower| tower.footprint = 0.3);
    let stage = Stage::new(&project, 0).unwrap();
    assert!(load(&stage) < on_slots);
    for player in &Builder::draw(&stage, &stage.level.player, Draw::Reported) {
        let mut run = Run::new(&stage, player.dice);
        run.take_turn(&stage, player, &stage.script());
        let covers =
            |own: &Placed| road_in_range(&stage.compiled.routes, own.at, stage.compiled[own.kind].range)[0] > 2.0;
        assert!(!run.world.towers().is_empty() && run.world.towers().iter().all(covers));
    }
}

#[test]
fn a_crowd_finds_room_for_a_tower_that_is_much_larger_than_the_rest() {
    let towers = [0.3, 0.4, 0.5, 3.5]
        .map(|size| json!({"id": size.to_string(), "footprint": size, "range": 6, "damage": size * size * size}));
    let map = json!({"width": 20, "height": 20, "paths": [{"id": "road", "points": [[0, 10], [19, 10]]}], "free_placement": true});
    let project =
        straight(json!([{}]), json!(towers), json!({"map": map, "gold": 10, "player": {"kind": "crowd", "size": 3}}));
    assert_eq!(assessed(&Stage::new(&project, 0).unwrap()).report.waves[0].measured, 0.0);
}

#[test]
fn free_placement_goes_to_tiled_and_back_and_into_the_export() {
    let folder = Folder::with("in.json", project_file::to_text(&meadow(json!([]))));
    for name in ["out.tmx", "out.tmj"] {
        folder.run(&format!("export in.json --out {name}"));
        let map = tiled_map(&folder.text(name)).unwrap().0;
        assert_eq!((map.free_placement, map.road_width, map.walls), (true, 0.6, vec![Spot { x: 8.0, y: 4.0 }]));
    }
    folder.run("export in.json --out out.json");
    let export = folder.json("out.json");
    assert_eq!(
        (&export["levels"][0]["map"]["road_width"], &export["towers"][1]["footprint"]),
        (&json!(0.6), &json!(0.7))
    );
}
