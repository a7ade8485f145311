use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use wavewright::unstable::editor::swarms;
use wavewright::unstable::flock::{
    Agent, Grid, Rule, Steering, Tank, TankSettings, Turner, Vector, Walls, run_experiment, sense_all_pairs,
};
use wavewright::unstable::model::{Project, Swarm};
use wavewright::unstable::player::Stage;
use wavewright::unstable::sim::{Replay, Ticks, World};

use crate::support::{Folder, straight};

const EAST: Vector = Vector { x: 1.0, y: 0.0 };

/// The wish of an agent at the origin heading east, among neighbours that head south.
fn wish(neighbours: &[[f32; 2]], goal: Option<Vector>) -> [f32; 2] {
    let others = neighbours.iter().map(|&[x, y]| Agent { at: Vector { x, y }, heading: Vector { x: 0.0, y: 1.0 } });
    let (agents, mut sensed) =
        (Vec::from_iter([Agent { at: Vector::default(), heading: EAST }].into_iter().chain(others)), Vec::new());
    sense_all_pairs(&agents, &Steering::default(), &mut sensed);
    let wish = Turner::new(&Steering::default(), 0.1).wish(EAST, &sensed[0], goal);
    [wish.x, wish.y].map(|part| (part * 100.0).round())
}

#[test]
fn the_three_rules_and_a_goal_by_hand() {
    assert_eq!(wish(&[[0.5, 0.0], [0.0, 0.9], [-1.5, 0.0]], None), [-71.0, -71.0]);
    // (1, 0) to it, (0, 1) for its heading and (1, 0) for one's own.
    assert_eq!(wish(&[[1.5, 0.0]], None), [89.0, 45.0]);
    assert_eq!(wish(&[[2.1, 0.0]], None), [100.0, 0.0]);
    assert_eq!(wish(&[], Some(Vector { x: 0.0, y: -1.0 })), [89.0, -45.0]);
    let turned = Turner::new(&Steering::default(), 0.1).turn(EAST, Vector { x: 0.0, y: -1.0 }, 1);
    assert!((turned.y.atan2(turned.x) + 0.2).abs() < 1e-5);
}

#[test]
fn the_grid_senses_exactly_what_all_pairs_do() {
    let (mut random, mut grid) = (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(3), Grid::default());
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    for case in 0..400 {
        let [width, height] = [(); 2].map(|()| 10_f32.powf(random.random_range(-1.0..3.0)));
        let steering = Steering {
            avoidance: random.random_range(0..4).into(),
            interaction: random.random_range(0..9).into(),
            ..Steering::default()
        };
        // Whole numbers put agents on one spot, on cell edges, and exactly a radius apart.
        let snap = |value: f32| if case % 2 == 0 { value.round() } else { value };
        let agents = Vec::from_iter((0..random.random_range(0..200)).map(|_| {
            let [x, y, turn]: [f32; 3] = random.random();
            Agent {
                at: Vector { x: snap(x * width - 5.0), y: snap(y * height) },
                heading: Vector::at_angle(turn * 7.0),
            }
        }));
        sense_all_pairs(&agents, &steering, &mut expected);
        grid.sense(&agents, &steering, &mut found);
        assert_eq!(found, expected, "case {case}");
    }
}

fn singles(settings: TankSettings) -> f64 {
    run_experiment(settings, 6, 1).group_sizes[0]
}

#[test]
fn single_fish_grow_rarer_as_an_independent_implementation_found() {
    for (interaction, theirs) in [(1.2, 0.89), (1.5, 0.56), (2.0, 0.31), (3.0, 0.09), (6.0, 0.04)] {
        let ours = singles(TankSettings {
            steering: Steering { interaction, ..Steering::default() },
            walls: Walls::Reflect,
            ..TankSettings::default()
        });
        assert!((ours - theirs).abs() < 0.12, "{ours} at {interaction} BL");
    }
}

#[test]
fn only_the_loop_as_printed_gives_the_papers_share_of_single_fish() {
    let steering = Steering { turn_rate: 32.0, noise: 0.0, ..Steering::default() };
    let literal = TankSettings {
        steering,
        speed: 1.25 / 4.0,
        group_distance: 2.0,
        walls: Walls::Reflect,
        ..TankSettings::default()
    };
    let (printed, summed) = (singles(TankSettings { rule: Rule::Printed, ..literal }), singles(literal));
    assert!(printed > 0.7 && summed < 0.6, "{printed} as printed, {summed} summed");
}

#[test]
fn fish_turn_from_smooth_walls_no_faster_than_the_cap() {
    let mut tank = Tank::new(TankSettings::default(), 4);
    (0..100).for_each(|_| tank.step());
    for _ in 0..20_000 {
        let before = tank.fish.clone();
        tank.step();
        assert!(before.iter().zip(&tank.fish).all(|(old, new)| old.heading.dot(new.heading) > 0.201_f32.cos()));
    }
}

#[test]
fn the_flock_command_is_the_same_on_any_number_of_threads() {
    let [one, two] = [1, 2]
        .map(|threads| Folder::new().run_on_threads("flock --interaction 3 --runs 3 --seed 5 --json", threads).json());
    let shares: Vec<f64> = serde_json::from_value(one["group_sizes"].clone()).unwrap();
    assert!(one == two && shares.len() == 10 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    assert_eq!(Folder::new().run("flock --interaction=-1").status, 2);
}

fn swarm_project(swarm: Value, tower: Value) -> Project {
    let map =
        json!({"width": 30, "height": 9, "paths": [{"id": "road", "points": [[0, 0], [20, 0], [20, 8]]}], "slots": []});
    let level = json!({"map": map, "waves": [{"target": 0, "groups": [{"enemy": "e", "count": 40}]}]});
    straight(json!([{"speed": 2, "spacing": 0.1, "swarm": swarm}]), json!([tower]), level)
}

fn replay(project: &Project, towers: &[[f64; 2]]) -> Replay {
    let mut project = project.clone();
    let builds = towers.iter().map(|at| json!({"tower": "t", "at": at, "wave": 1}));
    project.levels[0].player =
        serde_json::from_value(json!({"kind": "fixed", "builds": Vec::from_iter(builds)})).unwrap();
    let (stage, fight) = (Stage::new(&project, 0).unwrap(), crate::fights::Fight::of(&project));
    let start = World::new(&stage.compiled, 0);
    let replay =
        Replay::record(stage.compiled.clone(), stage.script(), start, fight.story.run.history, None, || false).unwrap();
    assert_eq!(replay.waves[&0].tally, fight.outcome);
    replay
}

#[test]
fn a_tight_swarm_loses_more_to_splash_than_a_loose_one() {
    let mortar = json!({"damage": 30, "interval": 2, "range": 3, "splash": 0.6});
    let [tight, loose] = [
        json!({"avoidance": 0.8, "interaction": 10, "corridor": 3}),
        json!({"avoidance": 5, "interaction": 5, "corridor": 3}),
    ]
    .map(|swarm| 40 - replay(&swarm_project(swarm, mortar.clone()), &[[15.0, 2.0]]).waves[&0].tally.leaks);
    assert!(loose > 0 && tight >= 2 * loose, "{tight} tight, {loose} loose");
}

#[test]
fn a_tower_that_cannot_reach_the_road_hits_those_that_stray() {
    let leaks = |swarm| {
        replay(&swarm_project(swarm, json!({"damage": 30, "interval": 0.1, "range": 1})), &[[12.0, 1.4]]).waves[&0]
            .tally
            .leaks
    };
    assert_eq!(leaks(Value::Null), 40);
    assert!(leaks(json!({"avoidance": 5, "corridor": 3})) < 40);
}

#[test]
fn members_stay_in_the_corridor_and_all_arrive_whatever_the_settings() {
    for swarm in
        [json!({}), json!({"goal_weight": 0, "noise": 3, "turn_rate": 32}), json!({"avoidance": 20, "turn_rate": 0.1})]
    {
        let project = swarm_project(swarm, json!({}));
        let mut replay = replay(&project, &[]);
        let wave = replay.waves[&0].tally;
        assert!(wave.leaks == 40 && wave.end - wave.start < Ticks::from_seconds(4.0 + 14.0 / 0.35));
        for tick in (wave.start.0..wave.end.0).step_by(10) {
            assert!(
                replay
                    .scene_at(Ticks(tick))
                    .enemies
                    .iter()
                    .all(|enemy| project.levels[0].map.distance_to_road(enemy.at) <= 0.601)
            );
        }
    }
}

#[test]
fn evolve_meets_the_curve_of_the_swarm_preset() {
    let folder = Folder::new();
    let ran = folder.run("generate preset:hive --seed 9 --candidates 2 --export waves.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert!(folder.text("waves.json").contains("\"enemy\": \"midge\""));
}

/// A second after the last has entered: the share of members with another beside them, more across the road than along.
fn share_abreast(project: &Project) -> f64 {
    let mut replay = replay(project, &[]);
    let seconds = project.levels[0].waves[0].groups[0].spacing.unwrap_or(project.enemies[0].spacing) * 19.0 + 1.0;
    let start = replay.waves[&0].tally.start;
    let spots = Vec::from_iter(replay.scene_at(start + Ticks::from_seconds(seconds)).enemies.iter().map(|own| own.at));
    let abreast = spots.iter().filter(|a| spots.iter().any(|b| (a.y - b.y).abs() > (a.x - b.x).abs()));
    abreast.count() as f64 / spots.len() as f64
}

#[test]
fn a_walker_made_a_swarm_flocks_and_an_old_file_is_left_as_it_is() {
    for speed in [0.8, 2.0, 4.0] {
        let mut project = swarm_project(json!({}), json!({}));
        (project.enemies[0].speed, project.enemies[0].spacing) = (speed, 1.0);
        let map = &mut project.levels[0].map;
        (map.width, map.paths[0].points) = (200, vec![(0, 0).into(), (199, 0).into()]);
        let group = &mut project.levels[0].waves[0].groups[0];
        (group.count, group.spacing) = (20, Some(1.5));
        swarms::make(&mut project, 0, Swarm::default());
        assert_eq!(share_abreast(&project), 0.0);

        project.enemies[0].swarm = None;
        swarms::make(&mut project, 0, Swarm::default());
        assert!(share_abreast(&project) > 0.8, "{} at {speed}", share_abreast(&project));
    }
}

#[test]
fn a_search_that_sets_spacings_does_not_string_a_swarm_out() {
    let level = json!({"rules": {"spacing": [0.4, 2]}, "waves": [{"target": 12}]});
    let folder = Folder::saved(&straight(json!([{"spacing": 0.05, "swarm": {}}]), json!([{}]), level));
    assert_eq!(folder.run("generate in.json --candidates 1 --out out.json").status, 0);
    assert_eq!(folder.json("out.json")["levels"][0]["waves"][0]["groups"], json!([{"enemy": "e", "count": 12}]));
}
