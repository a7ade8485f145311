//! The fast engine against the one that runs every tick, mazes against roads, abilities against none, and long
//! levels against short.
//! `cargo bench --bench engines`

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde_json::{from_value, json};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::gallery::GALLERY;
use wavewright::unstable::model::{
    Build, BuildTime, DelayFrom, Group, Map, Metric, Owner, Path, Player, Project, Spot,
};
use wavewright::unstable::player::{Builder, Draw, Playthrough, Run, Simulator, Stage, measure};
use wavewright::unstable::sim::{Script, Tally, World};

/// Name, towers and enemies.
const SIZES: [(&str, usize, u32); 3] = [("small", 8, 20), ("typical", 20, 45), ("large", 100, 1_000)];

/// One wave against towers that already stand.
struct Fight {
    stage: Stage,
    player: Builder,
    script: Script,
}

fn main() {
    // Handing work to other threads would add the same to both sides of a ratio.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let tables = [
        ("paper's", include_str!("../tests/fixtures/published.json")),
        ("all", include_str!("../tests/fixtures/every-rule.json")),
    ];
    println!("| Rules | Fight | Leaks | Every tick | Fast | Ratio |\n|---|---|---|---|---|---|");
    let projects = tables.map(|(rules, text)| (rules, project_file::parse(text).unwrap()));
    for (rules, project) in &projects {
        for (size, towers, enemies) in SIZES {
            let fight = Fight::new(project, towers, enemies, 1);
            let [plain, fast] = [fight.start(World::running_every_tick), fight.start(|world| world)];
            assert_eq!(fight.run(&plain), fight.run(&fast));
            let [slow, quick] = microseconds([&|| _ = fight.run(&plain), &|| _ = fight.run(&fast)]);
            let leaks = fight.run(&fast).leaks;
            println!("| {rules} | {size} | {leaks} | {slow:.0} µs | {quick:.1} µs | {:.1} |", slow / quick);
        }
    }
    println!();
    for (rules, project) in &projects {
        let [short, long] = [10, 100].map(|repeats| Fight::new(project, 20, 45, repeats));
        let starts = [&short, &long].map(|fight| fight.start(|world| world));
        let [short, long] = microseconds([&|| _ = short.run(&starts[0]), &|| _ = long.run(&starts[1])]);
        println!("With {rules} rules, a wave ten times as long costs {:.1} times as much.", long / short);
    }
    mazes(&projects[1].1);
    abilities();
    swarms();
    for delay_from in [DelayFrom::Clear, DelayFrom::LastSpawn, DelayFrom::FirstSpawn] {
        for metric in [Metric::Leaks, Metric::Load] {
            let [short, long] = [100, 1_000].map(|waves| level(waves, delay_from, metric));
            let [short, long] = microseconds([&|| measure_once(&short), &|| measure_once(&long)]);
            println!("From {delay_from:?}, in {metric:?}: 1,000 waves cost {:.1} times as much as 100.", long / short);
        }
    }
}

/// Levels full of abilities against their twins, which have the same waves, and no ability and nothing hidden.
fn abilities() {
    println!("| Level | Abilities | Its crowd | 8 fixed towers | 24 fixed towers |\n|---|---|---|---|---|");
    let own = ("its own", (|_| {}) as fn(&mut Project));
    let mixes =
        [("auras and marks", give_auras_and_marks as fn(&mut Project)), ("the gallery's", give_ready_abilities)];
    let others = ["outpost", "frontier", "garrison", "siege"].into_iter().flat_map(|name| mixes.map(|mix| (name, mix)));
    for (name, (mix, change)) in [("coven", own)].into_iter().chain(others) {
        let mut full = project_file::load(format!("preset:{name}").as_ref()).unwrap();
        change(&mut full);
        let mut twin = full.clone();
        twin.enemies.iter_mut().for_each(|enemy| (enemy.abilities, enemy.hidden) = (Vec::new(), false));
        twin.towers.iter_mut().for_each(|tower| tower.abilities.clear());
        let ratios = [0, 8, 24].map(|towers| {
            let [twin, full] = [&twin, &full].map(|project| {
                let mut project = project.clone();
                if towers > 0 {
                    let slots = project.levels[0].map.slots.len();
                    stand(&mut project, slots.min(towers));
                }
                Stage::new(&project, 0).unwrap()
            });
            let [plain, able] = microseconds([&|| measure_once(&twin), &|| measure_once(&full)]);
            format!("{:.2}×", able / plain)
        });
        println!("| {name} | {mix} | {} |", ratios.join(" | "));
    }
    println!();
}

/// Each in turn, to every row.
fn give_ready_abilities(project: &mut Project) {
    for (owner, rows) in [(Owner::Enemy, project.enemies.len()), (Owner::Tower, project.towers.len())] {
        let ready = GALLERY.iter().filter(|ready| ready.owner == owner).cycle();
        (0..rows).zip(ready).for_each(|(row, ready)| (ready.add)(project, row));
    }
}

/// One to every row.
fn give_auras_and_marks(project: &mut Project) {
    let statuses = json!([
        {"id": "marked", "duration": 3, "damage_taken": 1.25},
        {"id": "chilled", "duration": 2, "speed": 0.8, "stacks": 2},
        {"id": "hasted", "duration": 1.5, "speed": 1.2},
        {"id": "plated", "duration": 1.5, "armour": 1},
        {"id": "enraged", "speed": 1.5},
        {"id": "roused", "duration": 2, "fire_rate": 1.2},
    ]);
    let of_enemies = [
        json!({"when": "every", "interval": 1, "to": "enemies", "radius": 1.5, "apply": "hasted"}),
        json!({"when": "hp_below", "share": 0.5, "apply": "enraged"}),
        json!({"when": "every", "interval": 1, "to": "enemies", "radius": 1.5, "apply": "plated"}),
        json!({"when": "every", "interval": 5, "spawn": [{"enemy": "summoned", "count": 1}]}),
        json!({"when": "death", "to": "enemies", "radius": 2, "heal_share": 0.1}),
    ];
    let of_towers = [
        json!({"when": "hit", "to": "target", "apply": "marked"}),
        json!({"when": "hit", "to": "target", "apply": "chilled"}),
        json!({"when": "every", "interval": 2, "to": "towers", "radius": 3, "apply": "roused"}),
        json!({"when": "kill", "gold": 1}),
    ];
    let enemies = project.enemies.iter_mut().map(|enemy| &mut enemy.abilities).zip(of_enemies.iter().cycle());
    let towers = project.towers.iter_mut().map(|tower| &mut tower.abilities).zip(of_towers.iter().cycle());
    enemies.chain(towers).for_each(|(list, ability)| list.push(from_value(ability.clone()).unwrap()));
    let hp = project.enemies.iter().map(|enemy| enemy.hp).fold(f64::MAX, f64::min) / 2.0;
    project
        .enemies
        .push(from_value(json!({"id": "summoned", "hp": hp, "speed": 1.5, "reward": 0, "spacing": 1})).unwrap());
    project.statuses = from_value(statuses).unwrap();
}

/// The whole of `preset:hive`, in either engine.
fn swarms() {
    let hive = Fight::of(&project_file::load("preset:hive".as_ref()).unwrap());
    let whole = |change: fn(World) -> World| {
        black_box(hive.start(change).finish(&hive.stage, &hive.player, &hive.script, &mut (), &false.into()).is_ok());
    };
    let [slow, quick] = microseconds([&|| whole(World::running_every_tick), &|| whole(|world| world)]);
    println!("With swarms in every wave, the fast engine is {:.1} times as quick.\n", slow / quick);
}

/// Winding mazes against fixed roads with the same routes and towers.
fn mazes(project: &Project) {
    println!(
        "\n| Maze | Towers | Route | Enemies | Leaks | Fixed road | Maze | Ratio | With the building | Built in the wave |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (width, height, towers, enemies) in [(12, 8, 21, 20), (35, 24, 92, 100), (100, 100, 1_000, 1_000)] {
        let maze = winding(project, width, height, towers, enemies);
        let mut road = maze.clone();
        let (level, map) = (&maze.levels[0], &mut road.levels[0].map);
        let cells = level.player.layouts()[0].builds.iter().map(|build| build.at.tile());
        map.paths = vec![Path::new("road", level.map.walks(cells).remove(0).unwrap())];
        let route = map.paths[0].length();
        // One tower a tenth of a second, so that each changes the route of those on the field.
        let mut timed = maze.clone();
        timed.levels[0].building = BuildTime::AnyTime;
        (timed.levels[0].player.layouts_mut()[0].builds.iter_mut().zip(0..))
            .for_each(|(build, at)| build.time = f64::from(at) / 10.0);

        let [road, maze, timed] = [road, maze, timed].map(|project| Fight::of(&project));
        let starts = [&road, &maze].map(|fight| fight.start(|world| world));
        assert_eq!(road.run(&starts[0]), maze.run(&starts[1]));
        let [fixed, routed] = microseconds([&|| _ = road.run(&starts[0]), &|| _ = maze.run(&starts[1])]);
        let whole = |fight: &Fight| _ = fight.run(&fight.start(|world| world));
        let [built_on_road, built] = microseconds([&|| whole(&road), &|| whole(&maze)]);
        let [built_late, _] = microseconds([&|| whole(&timed), &|| {}]);
        println!(
            "| {width}×{height} | {towers} | {route} | {enemies} | {} | {fixed:.0} µs | {routed:.0} µs | {:.2} | {built:.0} µs, {:.2} | {built_late:.0} µs |",
            maze.run(&starts[1]).leaks,
            routed / fixed,
            built / built_on_road,
        );
    }
    println!();
}

/// Walls of every tower type in turn, with a gap at either end in turn, and one wave that gets far into them.
fn winding(project: &Project, width: u32, height: u32, towers: usize, enemies: u32) -> Project {
    let mut project = project.clone();
    // They would not take the route.
    project.enemies.iter_mut().for_each(|enemy| (enemy.flying, enemy.swarm) = (false, None));
    let [right, bottom] = [width, height].map(|side| side as i32 - 1);
    let cells =
        (1..right).step_by(2).flat_map(|x| (0..bottom).map(move |y| (x, if x % 4 == 1 { y } else { bottom - y })));
    let paths = vec![Path { maze: true, ..Path::new("road", vec![(0, 0).into(), (right, bottom).into()]) }];
    project.levels[0].map =
        Map { paths, slots: cells.take(towers).map(Spot::from).collect(), ..Map::bare(width, height) };
    send_every_type(&mut project, enemies, 1, enemies > 100);
    stand(&mut project, towers);
    project.levels[0].time_limit = Some(3_600.0);
    project.levels[0].waves[0].hp_scale = towers as f64 / 8.0;
    project
}

/// The first wave gets every enemy type in equal groups, `repeats` times.
fn send_every_type(project: &mut Project, enemies: u32, repeats: usize, is_dense: bool) {
    let types = project.enemies.len() as u32;
    let groups = project.enemies.iter().zip(0..).map(|(enemy, index)| Group {
        spacing: is_dense.then_some(enemy.spacing / 4.0),
        ..Group::new(&enemy.id.0, (enemies + index) / types)
    });
    let groups: Vec<_> = groups.collect();
    project.levels[0].waves[0].groups = groups.iter().cycle().take(groups.len() * repeats).cloned().collect();
}

/// The least time of each, taken in turns so that a busy machine slows both alike.
fn microseconds(pair: [&dyn Fn(); 2]) -> [f64; 2] {
    let (mut least, started) = ([f64::MAX; 2], Instant::now());
    while started.elapsed() < Duration::from_secs(2) {
        for (least, work) in least.iter_mut().zip(pair) {
            let started = Instant::now();
            (0..3).for_each(|_| work());
            *least = least.min(started.elapsed().as_secs_f64() * 1e6 / 3.0);
        }
    }
    least
}

/// `preset:frontier` with its waves over and over, for one play by a player who has built all that it will.
fn level(waves: usize, delay_from: DelayFrom, metric: Metric) -> Stage {
    let mut project = project_file::load("preset:frontier".as_ref()).unwrap();
    stand(&mut project, 12);
    let level = &mut project.levels[0];
    level.waves = level.waves[..10].iter().cycle().take(waves).cloned().collect();
    level.delay_from = delay_from;
    level.metric = metric;
    level.rolls = 1;
    Stage::new(&project, 0).unwrap()
}

fn measure_once(stage: &Stage) {
    let players = Builder::draw(stage, &stage.level.player, Draw::Reported);
    black_box(measure(stage, &Simulator, &players, &stage.lineups(), &false.into()).unwrap());
}

/// Has the first level's player build every tower type in turn, spread along the road, for nothing.
fn stand(project: &mut Project, towers: usize) {
    project.towers.iter_mut().for_each(|tower| (tower.upgrades_from, tower.cost) = (None, 0.0));
    let level = &mut project.levels[0];
    let slots = &level.map.slots;
    let builds = (0..towers).map(|index| {
        Build::new(project.towers[index % project.towers.len()].id.clone(), slots[index * slots.len() / towers], 1)
    });
    level.player = Player::fixed(builds.collect());
    level.max_towers = None;
}

impl Fight {
    fn new(project: &Project, towers: usize, enemies: u32, repeats: usize) -> Self {
        let mut project = project.clone();
        let is_large = towers > 50;
        if is_large {
            project.levels[0].map = large_map();
        }
        send_every_type(&mut project, enemies, repeats, is_large);
        stand(&mut project, towers);
        Self::of(&project)
    }

    fn of(project: &Project) -> Self {
        let stage = Stage::new(project, 0).unwrap();
        let player = Builder::draw(&stage, &stage.level.player, Draw::Reported).swap_remove(0);
        Self { script: stage.script(), player, stage }
    }

    fn start(&self, change: fn(World) -> World) -> Run {
        let mut run = Run::in_world(&self.stage, change(World::new(&self.stage.compiled, self.player.dice)));
        run.take_turn(&self.stage, &self.player, &self.script);
        run.history.clear();
        run
    }

    fn run(&self, start: &Run) -> Tally {
        black_box(Playthrough::new(&self.stage, &self.player, start.clone(), &self.script).tally())
    }
}

fn large_map() -> Map {
    let points = (0..7).flat_map(|leg| {
        let (x, ends) = (f64::from(2 + 4 * leg), if leg % 2 == 0 { [1.0, 14.0] } else { [14.0, 1.0] });
        ends.map(|y| Spot { x, y })
    });
    let paths = vec![Path::new("road", points.collect())];
    let mut map = Map { width: 30, height: 16, paths, slots: Vec::new(), ..Map::bare(0, 0) };
    map.slots = map.roadside_tiles();
    map
}
