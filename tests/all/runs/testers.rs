//! Simulated testers that share no code with the product's crowd. They build on slots, between waves.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::model::{Action, Recording, Spot};
use wavewright::unstable::player::{Builder, Play, Playthrough, Run, Stage, layout_of};
use wavewright::unstable::sim::TowerKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Buys much damage for its gold, on spots near much road, as it misjudges them.
    Thrifty,
    /// Saves for the tower that hits hardest.
    Saver,
    /// Buys anything that it can afford, anywhere.
    Random,
    /// Sticks to a favourite tower, glances at a few spots, and often forgets to build.
    Idle,
}

/// With `stops`, it ends when its lives do.
pub fn play(stage: &Stage, kind: Kind, seed: u64, stops: bool) -> Recording {
    let (mut run, mut dice) = (Run::new(stage, 0), Rng::seed_from_u64(seed));
    let (idle, script) = (Builder::fixed(stage, &Default::default()), stage.script());
    let blur = 0.15 + 0.4 * dice.random::<f64>();
    let favourite = TowerKind(dice.random_range(0..stage.compiled.table_length));
    let (mut history, mut leaks) = (Vec::new(), Vec::new());
    for wave in 0..stage.level.waves.len() {
        let forgets = kind == Kind::Idle && wave > 0 && dice.random_bool(0.35);
        while let Some((tower, at)) = choose(stage, &run, (kind, blur, favourite), &mut dice).filter(|_| !forgets) {
            if run.act(stage, Action::Build, tower, at.into()).is_err() {
                break;
            }
        }
        history.append(&mut run.history);
        leaks.push(Playthrough::new(stage, &idle, run.clone(), &script).outcome().unwrap().leaks);
        run.go_to_next_wave(stage, &idle, &script);
        if stops && stage.lives_left(&run.world) == 0 {
            break;
        }
    }
    Recording::new(stage.level.id.clone(), layout_of(stage, &history), leaks)
}

fn choose(
    stage: &Stage,
    run: &Run,
    (kind, blur, favourite): (Kind, f64, TowerKind),
    dice: &mut Rng,
) -> Option<(TowerKind, Spot)> {
    let saves = kind == Kind::Saver && run.world.towers().len() >= 3;
    let means = if saves { run.world.gold() + run.last_income } else { run.world.gold() };
    let free = Vec::from_iter(stage.level.map.slots.iter().filter(|&&at| run.world.tower_at(at.into()).is_none()));
    let towers = stage.compiled.tower_pool().filter(|&own| stage.compiled[own].upgrades_from.is_none());
    let offers = towers.filter(|&own| stage.compiled[own].cost <= means && !free.is_empty()).map(|own| {
        let tower = &stage.compiled[own];
        let glances = match kind {
            Kind::Thrifty | Kind::Saver => free.clone(),
            Kind::Random => vec![free[dice.random_range(0..free.len())]],
            Kind::Idle => (0..2).map(|_| free[dice.random_range(0..free.len())]).collect(),
        };
        let seen = glances
            .into_iter()
            .map(|&at| (road_near(stage, at, tower.range.tiles()) * (1.0 - blur * dice.random::<f64>()), at));
        let (road, at) = seen.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let power = tower.damage.points() / tower.interval.seconds() * (1.0 + 0.5 * tower.splash.tiles()) * road;
        let appeal = match kind {
            Kind::Thrifty => power / tower.cost.coins() * (1.0 - blur * dice.random::<f64>()),
            Kind::Saver => power * (1.0 - blur * dice.random::<f64>()),
            Kind::Random => dice.random(),
            Kind::Idle => dice.random::<f64>() + if own == favourite && power > 0.0 { 0.4 } else { 0.0 },
        };
        (appeal, own, at)
    });
    offers.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tower, at)| (tower, at))
}

/// In tiles, counted at four points a tile.
fn road_near(stage: &Stage, at: Spot, range: f64) -> f64 {
    let points = stage.level.map.paths.iter().flat_map(|path| path.segments()).flat_map(|(from, to)| {
        let steps = (from.distance(to) * 4.0).round();
        (0..steps as u32).map(move |step| {
            let share = f64::from(step) / steps;
            Spot { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
        })
    });
    points.filter(|point| point.distance(at) <= range + 1e-9).count() as f64 / 4.0
}

/// The mean distance from the curve of the median leaks of these testers, who play on past their last life.
pub fn error(stage: &Stage, kind: Kind, seeds: std::ops::Range<u64>) -> f64 {
    let runs = Vec::from_iter(seeds.map(|seed| play(stage, kind, seed, false)));
    let errors = stage.level.waves.iter().enumerate().map(|(index, wave)| {
        let mut leaks = Vec::from_iter(runs.iter().map(|run| run.leaks[index]));
        leaks.sort_by(f64::total_cmp);
        (leaks[(leaks.len() - 1) / 2].midpoint(leaks[leaks.len() / 2]) - wave.target).abs()
    });
    errors.sum::<f64>() / stage.level.waves.len() as f64
}
