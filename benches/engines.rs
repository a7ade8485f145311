//! The fast engine against the reference, in one run. `cargo bench --bench engines`

use std::hint::black_box;
use std::time::{Duration, Instant};

use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Group, Map, Path, Project, Spot};
use wavewright::unstable::sim::{Arena, Defence, Fast, Fighter, Placed, Reference, Schedule, TowerKind};

/// Name, towers and enemies.
const SIZES: [(&str, usize, u32); 3] = [("small", 8, 20), ("typical", 20, 45), ("large", 100, 1_000)];

struct Fight {
    arena: Arena,
    wave: Schedule,
    defence: Defence,
}

fn main() {
    let tables = [
        ("paper's", include_str!("../tests/fixtures/published.json")),
        ("all", include_str!("../tests/fixtures/every-rule.json")),
    ];
    println!("| Rules | Fight | Leaks | Reference | Fast | Ratio |\n|---|---|---|---|---|---|");
    let projects = tables.map(|(rules, text)| (rules, project_file::parse(text).unwrap()));
    for (rules, project) in &projects {
        for (size, towers, enemies) in SIZES {
            let fight = Fight::new(project, towers, enemies, 1);
            let (reference, fast) = (Reference(&fight.arena), Fast(&fight.arena));
            assert_eq!(fight.run(&reference), fight.run(&fast));
            let [slow, quick] = microseconds([(&fight, &reference), (&fight, &fast)]);
            println!(
                "| {rules} | {size} | {} | {slow:.0} µs | {quick:.1} µs | {:.1} |",
                fight.run(&fast).leaks,
                slow / quick
            );
        }
    }
    for (rules, project) in &projects {
        let [short, long] = [10, 100].map(|repeats| Fight::new(project, 20, 45, repeats));
        let [short, long] = microseconds([(&short, &Fast(&short.arena)), (&long, &Fast(&long.arena))]);
        println!("\nWith {rules} rules, a wave ten times as long costs {:.1} times as much.", long / short);
    }
}

/// The least time of each, taken in turns so that a busy machine slows both alike.
fn microseconds(pair: [(&Fight, &dyn Fighter); 2]) -> [f64; 2] {
    let (mut least, started) = ([f64::MAX; 2], Instant::now());
    while started.elapsed() < Duration::from_secs(1) {
        for (least, (fight, engine)) in least.iter_mut().zip(pair) {
            let started = Instant::now();
            (0..3).for_each(|_| _ = black_box(fight.run(engine)));
            *least = least.min(started.elapsed().as_secs_f64() * 1e6 / 3.0);
        }
    }
    least
}

impl Fight {
    /// Every tower type in turn, spread along the road, against every enemy type in equal groups, `repeats` times.
    fn new(project: &Project, towers: usize, enemies: u32, repeats: usize) -> Self {
        let mut project = project.clone();
        let is_large = towers > 50;
        if is_large {
            project.levels[0].map = large_map();
        }
        let types = project.enemies.len() as u32;
        let groups = project.enemies.iter().zip(0..).map(|(enemy, index)| Group {
            spacing: is_large.then_some(enemy.spacing / 4.0),
            ..Group::new(&enemy.id.0, (enemies + index) / types)
        });
        let groups: Vec<_> = groups.collect();
        project.levels[0].waves[0].groups = groups.iter().cycle().take(groups.len() * repeats).cloned().collect();

        let (arena, level) = (Arena::compile(&project, 0).unwrap(), &project.levels[0]);
        let slots = &level.map.slots;
        let placed = (0..towers).map(|index| Placed {
            kind: TowerKind(index % arena.towers.len()),
            at: slots[index * slots.len() / towers].into(),
        });
        Self { wave: Schedule::of(&arena, &level.waves[0]), defence: Defence::new(&arena, placed.collect()), arena }
    }

    fn run(&self, engine: &dyn Fighter) -> wavewright::unstable::sim::Outcome {
        engine.fight(&self.wave, &self.defence, 1.0, 0).unwrap()
    }
}

fn large_map() -> Map {
    let points = (0..7).flat_map(|leg| {
        let (x, ends) = (f64::from(2 + 4 * leg), if leg % 2 == 0 { [1.0, 14.0] } else { [14.0, 1.0] });
        ends.map(|y| Spot { x, y })
    });
    let paths = vec![Path { id: "road".into(), points: points.collect() }];
    let mut map = Map { width: 30, height: 16, paths, slots: Vec::new(), ..Map::bare(0, 0) };
    map.slots = map.roadside_tiles();
    map
}
