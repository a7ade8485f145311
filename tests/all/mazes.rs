//! Routes, what may be built in a maze, the players who make one, and its files.

use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use wavewright::unstable::formats::{project_file, tile_file};
use wavewright::unstable::mapgen::{self, Recipe};
use wavewright::unstable::model::{Action, Map, Obstacle, Project, Span, Spot};
use wavewright::unstable::player::{Builder, Draw, Play, Playthrough, Run, Stage};
use wavewright::unstable::sim::{Command, Event, Placed, Refusal, Replay, RoadIndex, Ticks, TowerKind, World};
use wavewright::unstable::wfc::Rules;

use crate::fights::{Fight, file};
use crate::levels::{Dice, Field};
use crate::support::{Folder, assessed, fixture, merged, problems, straight, tiled_map};

/// An open field of 11 by 3, crossed from [0, 1] to [10, 1]. Its tower is harmless unless `tower` says otherwise.
fn field(enemies: Value, tower: Value, map: Value, level: Value) -> Project {
    let open = json!({"width": 11, "height": 3, "paths": [{"id": "road", "points": [[0, 1], [10, 1]], "maze": true}]});
    let level = merged(json!({"map": merged(open, &map), "building": "any_time"}), &level);
    straight(enemies, json!([merged(json!({"damage": 0}), &tower)]), level)
}

/// Each is a column, a row and the seconds into wave 1.
fn builds(builds: &[(i32, i32, f64)]) -> Value {
    let builds = builds.iter().map(|(x, y, time)| json!({"tower": "t", "at": [x, y], "wave": 1, "time": time}));
    json!({"player": {"kind": "fixed", "builds": Vec::from_iter(builds)}})
}

fn walk(enemy: Value, map: Value, towers: &[(i32, i32, f64)]) -> Fight {
    Fight::of(&field(json!([enemy]), json!({}), map, builds(towers)))
}

fn build_ticks(fight: &Fight) -> Vec<i64> {
    fight.story.run.history.iter().map(|recorded| fight.tick(recorded.tick)).collect()
}

#[test]
fn the_example_mazes_leak_just_as_an_independent_reading_of_the_rules_does() {
    let project = fixture("maze.json");
    for level in 0..project.levels.len() {
        let waves = assessed(&Stage::new(&project, level).unwrap()).report.waves;
        assert!(waves.iter().all(|wave| wave.measured == wave.target), "{waves:?}");
    }
}

#[test]
fn of_equal_routes_the_search_from_the_goal_takes_the_one_that_it_finds_first() {
    let route = |from: [i32; 2], to: [i32; 2]| {
        let map = json!({"paths": [{"id": "road", "points": [from, to], "maze": true}]});
        json!(field(json!([{}]), json!({}), map, json!({})).levels[0].map.walks([])[0])
    };
    // Left before up, up before right, and right before down.
    assert_eq!(route([0, 0], [2, 2]), json!([[0.0, 0.0], [0.0, 2.0], [2.0, 2.0]]));
    assert_eq!(route([2, 0], [0, 2]), json!([[2.0, 0.0], [0.0, 0.0], [0.0, 2.0]]));
    assert_eq!(route([2, 2], [0, 0]), json!([[2.0, 2.0], [2.0, 0.0], [0.0, 0.0]]));
}

#[test]
fn walkers_go_round_walls_and_towers_and_flyers_go_straight() {
    let walls = json!({"walls": [[3, 0], [3, 1]]});
    let towers = [(6, 1, 0.0), (6, 2, 0.0)];
    assert_eq!(walk(json!({}), walls.clone(), &[]).end().2, 12 * 60);
    assert_eq!(walk(json!({}), walls.clone(), &towers).end().2, 14 * 60);
    assert_eq!(walk(json!({"flying": true}), walls, &towers).end().2, 10 * 60);
}

#[test]
fn an_enemy_passes_each_point_in_turn_even_when_its_route_changes() {
    let there_and_back = json!({"paths": [{"id": "road", "points": [[0, 1], [10, 1], [5, 1]], "maze": true}]});
    assert_eq!(walk(json!({}), there_and_back.clone(), &[]).end().2, 15 * 60);
    assert_eq!(walk(json!({}), there_and_back.clone(), &[(7, 1, 2.5)]).end().2, 19 * 60);
    assert_eq!(walk(json!({}), there_and_back, &[(7, 1, 10.5)]).end().2, 17 * 60);
}

#[test]
fn a_build_waits_while_an_enemy_is_leaving_or_entering_its_cell() {
    // It enters cell 3 from tick 120 and has left it at tick 240. The player acts before enemies move.
    assert_eq!(build_ticks(&walk(json!({}), json!({}), &[(3, 1, 2.0)])), [120]);
    assert_eq!(build_ticks(&walk(json!({}), json!({}), &[(3, 1, 2.5), (9, 0, 0.0)])), [241, 241]);
    assert_eq!(build_ticks(&walk(json!({"flying": true}), json!({}), &[(3, 1, 2.5)])), [150]);
}

#[test]
fn a_build_that_would_shut_an_enemy_in_waits_until_it_is_out() {
    // A lane along the top, whose ends are shut behind it and then ahead of it. The spawn can still go below.
    let lane = json!({
        "paths": [{"id": "road", "points": [[0, 0], [10, 0]], "maze": true}],
        "walls": Vec::from_iter((2..=8).map(|x| [x, 1])),
    });
    assert_eq!(build_ticks(&walk(json!({}), lane, &[(2, 0, 4.5), (8, 0, 4.5)])), [270, 541]);
}

#[test]
fn a_build_that_would_close_the_route_is_never_made_and_is_warned_of() {
    let project =
        field(json!([{}]), json!({}), json!({}), builds(&[(5, 0, 0.0), (5, 1, 0.0), (5, 2, 0.0), (8, 0, 0.0)]));
    assert_eq!(build_ticks(&Fight::of(&project)), [0, 0]);
    assert!(problems(&project).contains("builds[2].at is [5, 2], which would close the route of \"road\""));
}

#[test]
fn each_refusal_has_its_reason() {
    let project = field(json!([{}]), json!({}), json!({"walls": [[5, 0], [5, 1]], "terrain": ["..~"]}), json!({}));
    let stage = Stage::new(&project, 0).unwrap();
    let mut world = Run::new(&stage, 0).world;
    let mut build = |x: f64, y: f64| {
        world
            .apply(
                &stage.compiled,
                Command::Tower(Action::Build, Placed { kind: TowerKind(0), at: Spot { x, y }.into() }),
            )
            .err()
    };
    assert_eq!([build(5.0, 2.0), build(0.0, 1.0), build(10.0, 1.0)], [Some(Refusal::ClosesRoute); 3]);
    assert_eq!(build(5.0, 1.0), Some(Refusal::Blocked(Obstacle::Wall)));
    assert_eq!(build(1.5, 1.0), Some(Refusal::Blocked(Obstacle::BetweenCells)));
    assert_eq!(build(11.0, 1.0), Some(Refusal::Blocked(Obstacle::Edge)));
    assert_eq!(build(2.0, 0.0).unwrap().to_string(), "it would stand on sea");
    assert_eq!(build(2.0, 1.0), None);
}

#[test]
fn selling_or_losing_a_tower_opens_the_short_way_at_once() {
    let walls = json!({"walls": [[5, 0]]});
    let mut level = builds(&[(5, 1, 0.0), (5, 1, 0.5)]);
    level["player"]["builds"][1]["action"] = json!("sell");
    assert_eq!(walk(json!({}), walls.clone(), &[(5, 1, 0.0)]).end().2, 12 * 60);
    let sold = Fight::of(&field(json!([{}]), json!({}), json!({"walls": [[5, 0], [0, 2], [1, 2]]}), level));
    assert_eq!(sold.end().2, 10 * 60);
    let sapper = json!([{"attack_targets": "towers", "attack_damage": 9, "attack_range": 9}]);
    let walls = json!({"walls": [[5, 0], [0, 2], [1, 2]]});
    assert_eq!(Fight::of(&field(sapper, json!({"durability": 9}), walls, builds(&[(5, 1, 0.0)]))).end().2, 10 * 60);
}

#[test]
fn the_first_enemy_is_the_one_with_the_shortest_way_left() {
    // The second path's enemy starts nearer to the goal as the crow flies, but behind a wall.
    let map = json!({
        "paths": [
            {"id": "road", "points": [[5, 2], [10, 2]], "maze": true},
            {"id": "side", "points": [[10, 0], [10, 2]], "maze": true},
        ],
        "walls": [[10, 1], [9, 1], [8, 1]],
    });
    let groups = json!([{"enemy": "e", "count": 1, "path": "side"}, {"enemy": "e", "count": 1, "start": 0}]);
    let level = merged(builds(&[(0, 0, 0.0)]), &json!({"waves": [{"target": 0, "groups": groups}]}));
    let fight = Fight::of(&field(json!([{}]), json!({"damage": 1, "range": 20}), map, level));
    assert_eq!(fight.hits()[0], (0, 1, 1.0));
}

#[test]
fn what_a_flyer_drops_lands_on_the_route() {
    let enemies = json!([{"flying": true, "hp": 1, "splits": [{"enemy": "grub", "count": 1}]}, {"id": "grub"}]);
    let gun = json!({"damage": 5, "hits": "air"});
    let level = merged(builds(&[(5, 0, 0.0)]), &json!({"waves": [{"target": 0, "groups": file(1, 1.0)}]}));
    let fight = Fight::of(&field(enemies, gun, json!({"walls": [[4, 1], [5, 1], [6, 1]]}), level));
    // It dies over the wall at [5, 1], and the grub has 6 tiles to go from [5, 2].
    assert!(fight.events().any(|(tick, event)| tick == 300 && matches!(event, Event::Died { .. })));
    assert_eq!(fight.end().2, 300 + 6 * 60);
}

#[test]
fn no_enemy_is_ever_inside_a_wall_or_a_tower() {
    let (mut sightings, mut on_detours, mut in_swarms) = (0, 0, 0);
    for seed in 0..500 {
        let stage = Stage::new(&Dice::new(seed).project(Field::Maze, seed % 2 == 0), 0).unwrap();
        let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
        let (player, script, compiled) = (&players[seed as usize % players.len()], stage.script(), &stage.compiled);
        // A tougher wave meets the same builds in other places.
        let multiplier = [1.0, 3.0][seed as usize / 2 % 2];
        let mut play = Playthrough::new(&stage, player, Run::new(&stage, player.dice), &script);
        (1..stage.level.waves.len()).for_each(|_| play.next_wave().unwrap());
        let (history, toughened) =
            (play.history_when_multiplied(multiplier), Some((stage.level.waves.len() - 1, multiplier)));
        let start = World::new(compiled, player.dice);
        let mut replay = Replay::record(compiled.clone(), script.clone(), start, history, toughened, || false).unwrap();
        for tick in (0..replay.end.0).step_by(3) {
            let world = replay.scene_at(Ticks(tick)).world;
            for enemy in world.enemies_seen().filter(|enemy| world.routes()[RoadIndex::of(enemy.along)].is_in_maze()) {
                let cell = enemy.at.cell();
                let is_free = !stage.level.map.walls.contains(&cell.into()) && world.tower_at(cell.into()).is_none();
                assert!(
                    is_free && compiled.contains(enemy.at) && !compiled[enemy.kind].flying,
                    "seed {seed}, tick {tick}"
                );
                sightings += 1;
                on_detours += u32::from(RoadIndex::of(enemy.along).0 >= world.routes().lanes);
                in_swarms += u32::from(compiled[enemy.kind].swarm.is_some());
            }
        }
    }
    assert!(sightings > 300_000 && on_detours > 3_000 && in_swarms > 3_000, "{sightings}, {on_detours}, {in_swarms}");
}

/// The mean final route of the weak third of the crowd and of the strong, over the empty one.
fn stretch_by_skill(project: &Project) -> [f64; 2] {
    let stage = Stage::new(project, 0).unwrap();
    let mut players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    players.sort_by(|a, b| a.character().unwrap().0.total_cmp(&b.character().unwrap().0));
    let stretch = |player: &Builder| {
        let run = Run::new(&stage, player.dice).finish(&stage, player, &stage.script(), &mut (), &false.into());
        run.unwrap().world.routes().maze_length() / stage.compiled.routes.maze_length()
    };
    let third = players.len() / 3;
    [&players[..third], &players[players.len() - third..]]
        .map(|own| own.iter().map(stretch).sum::<f64>() / third as f64)
}

fn generated(recipe: Recipe, seed: u32) -> Map {
    let tiles = Rules::new(tile_file::terrain(&Project::default())).unwrap();
    mapgen::generate(&Map::bare(1, 1), recipe, &tiles, seed, &AtomicBool::new(false)).unwrap()
}

fn open_field(width: u32, height: u32, roads: usize, walls: f64) -> Recipe {
    Recipe { width, height, length: Span(1, 1), roads, slots: 0.0, walls: Some(walls) }
}

#[test]
fn strong_players_at_least_double_the_route_and_weak_ones_do_less() {
    let mut project = project_file::load("preset:labyrinth".as_ref()).unwrap();
    project.levels[0].player = serde_json::from_value(json!({"kind": "crowd", "size": 21})).unwrap();
    let [weak, strong] = stretch_by_skill(&project);
    assert!(strong >= 2.0 && strong > weak * 1.3, "{weak}, {strong}");
    project.levels[0].replace_map(generated(open_field(18, 14, 2, 0.15), 5));
    let [weak, strong] = stretch_by_skill(&project);
    assert!(strong >= 2.0 && strong > weak * 1.3, "on a generated field: {weak}, {strong}");
}

/// What 15 players of one skill lose in all, against eight waves that grow.
fn lives_lost(enemy: &Value, towers: &Value, level: &Value, skill: f64) -> u64 {
    let waves = (1..=8).map(|wave| json!({"target": 0, "groups": file(12, 0.6), "hp_scale": wave}));
    let crowd = json!({"kind": "crowd", "size": 15, "skill": skill, "spread": 0});
    let level = merged(json!({"gold": 300, "player": crowd, "waves": Vec::from_iter(waves)}), level);
    let stage = Stage::new(&straight(json!([enemy]), towers.clone(), level), 0).unwrap();
    let play = |player| Run::new(&stage, 0).finish(&stage, player, &stage.script(), &mut (), &false.into()).unwrap();
    Builder::draw(&stage, &stage.level.player, Draw::Reported)
        .iter()
        .map(|player| play(player).world.lives_lost())
        .sum()
}

#[test]
fn a_skilled_player_does_about_as_well_in_a_maze_as_beside_a_road_when_mazing_cannot_pay() {
    let gun = json!({"range": 2.5, "cost": 30});
    let (with_blocks, walker) =
        (json!([gun, {"id": "block", "damage": 0, "range": 0, "cost": 3}]), json!({"speed": 2}));
    let far_off = Vec::from_iter((8..14).map(|x| [x, 0]));
    let on_the_route = Vec::from_iter((0..4).map(|step| [4 + 4 * step, 5]));
    for (name, enemy, towers, level, slots) in [
        ("dear walls", &walker, json!([gun]), json!({}), None),
        ("few towers", &walker, with_blocks.clone(), json!({"max_towers": 8}), None),
        ("flyers", &json!({"speed": 2, "flying": true}), with_blocks, json!({}), None),
        ("far slots", &walker, json!([{"range": 9, "cost": 30}]), json!({}), Some(far_off)),
        ("slots on the route", &walker, json!([gun]), json!({}), Some(on_the_route)),
    ] {
        let [maze, road] = [true, false].map(|is_maze| {
            let roadside = || (0..21).flat_map(|x| [[x, 4], [x, 6]]).filter(|_| !is_maze).collect();
            let path = json!({"id": "road", "points": [[0, 5], [20, 5]], "maze": is_maze});
            let map =
                json!({"width": 21, "height": 11, "paths": [path], "slots": slots.clone().unwrap_or_else(roadside)});
            lives_lost(enemy, &towers, &merged(json!({"map": map}), &level), 1.0)
        });
        assert!(road > 0 && maze as f64 <= 1.1 * road as f64, "{name}: {maze} against {road}");
    }
}

#[test]
fn in_a_generated_field_every_spawn_reaches_the_base() {
    for seed in 0..60 {
        let (width, height) = [(3, 3), (8, 20), (24, 14)][seed as usize % 3];
        let share = [0.0, 0.1, 0.3, 0.5][seed as usize % 4];
        let map = generated(open_field(width, height, 1 + seed as usize % 8, share), seed);
        let mut project = straight(json!([{}]), json!([{}]), json!({}));
        assert!(width < 24 || (map.walls.len() as f64 / f64::from(width * height) - share).abs() < 0.05, "seed {seed}");
        assert!(map.is_open() && map.paths.len() == 1 + seed as usize % 8);
        project.levels[0].replace_map(map);
        assert_eq!(problems(&project), "", "seed {seed}");
    }
}

#[test]
fn a_mistake_in_a_maze_is_named() {
    let named = |map: Value, level: Value| problems(&field(json!([{}]), json!({}), map, level));
    let path = |points: Value| json!({"paths": [{"id": "road", "points": points, "maze": true}]});
    for (map, message) in [
        (
            json!({"walls": [[4, 0], [4, 1], [4, 2]]}),
            "paths[0].points[1] is [10, 1], but the walls leave \"road\" no route there from [0, 1]",
        ),
        (path(json!([[0, 1], [9.5, 1]])), "paths[0].points[1] is [9.5, 1], between cells"),
        (path(json!([[-1, 1], [9, 1]])), "paths[0].points[0] is [-1, 1], outside the 11x3 map"),
        (path(json!([[2, 1], [2, 1]])), "it needs two different points"),
        (json!({"walls": [[10, 1]]}), "paths[0].points[1] is [10, 1], inside a wall"),
        (json!({"walls": [[1, 0.5]]}), "walls[0] is [1, 0.5], between cells"),
        (json!({"width": 1000, "height": 1000}), "their product is at most 262144"),
        (json!({"width": 4_000_000_000_u32}), "map.width is 4000000000"),
    ] {
        assert!(named(map.clone(), json!({})).contains(message), "{}", named(map, json!({})));
    }
    let in_a_wall = named(json!({"walls": [[3, 1]]}), builds(&[(3, 1, 0.0)]));
    assert!(in_a_wall.contains("builds[0].at is [3, 1], where \"t\" would stand in a wall"), "{in_a_wall}");
}

#[test]
fn a_maze_goes_to_tiled_and_back_and_into_the_export() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("map preset:labyrinth --level labyrinth --size 20x12 --maze --roads 2 --out maze.json").status,
        0
    );
    let map = project_file::load(&folder.path("maze.json")).unwrap().levels.remove(0).map;
    for name in ["maze.tmx", "maze.tmj"] {
        assert_eq!(folder.run(&format!("export maze.json --out {name}")).status, 0);
        let mut back = tiled_map(&folder.text(name)).unwrap().0;
        back.walls.sort_by_key(|wall| wall.key());
        assert_eq!((&back.paths, &back.walls, back.is_open()), (&map.paths, &map.walls, true));
    }
    folder.run("export maze.json --out waves.json");
    let exported = &folder.json("waves.json")["levels"][0]["map"];
    let points =
        |spots: &[Spot]| Value::from_iter(spots.iter().map(|spot| json!({"x": spot.tile().0, "y": spot.tile().1})));
    assert_eq!((&exported["walls"], &exported["paths"][1]["maze"]), (&points(&map.walls), &json!(true)));
    assert_eq!(exported["paths"][1]["route"], points(map.walks([])[1].as_ref().unwrap()));
}

#[test]
fn a_maze_drawn_in_tiled_is_read() {
    let drawn = r#"<map width="4" height="3" tilewidth="10" tileheight="10">
        <layer name="Obstacles (no towers)"><data encoding="csv">0,7,0,0, 0,0,0,0, 0,0,0,0</data></layer>
        <objectgroup name="Things">
            <object class="Wall" x="20" y="10" width="10" height="20"/>
            <object name="way" x="3" y="2"><properties><property name="Maze" type="bool" value="true"/></properties>
                <polyline points="0,0 33,24"/></object>
        </objectgroup></map>"#;
    let road = tiled_map(&drawn.replace("true", "false").replace(" (no towers)", "")).unwrap().0;
    assert_eq!((road.walls.len(), road.slots.len()), (1, 0), "where walls do nothing, an object is left out");
    let fenced = drawn.replace(r#"width="10" height="20"/>"#, r#"><polyline points="5,5 5,15"/></object>"#);
    let map = tiled_map(drawn).unwrap().0;
    assert_eq!(tiled_map(&fenced).unwrap().0, map);
    assert_eq!(json!(map.walls), json!([[1.0, 0.0], [2.0, 1.0], [2.0, 2.0]]));
    assert_eq!(json!(map.paths), json!([{"id": "way", "points": [[0.0, 0.0], [3.0, 2.0]], "maze": true}]));
}
