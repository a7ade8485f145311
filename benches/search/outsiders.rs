//! Simulated players that share no code with the product's crowd, to see whether waves hold for other ways to play.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::model::{Action, Spot};
use wavewright::unstable::player::{Builder, PLAYTEST_DICE, Playthrough, Run, Stage, grade};
use wavewright::unstable::sim::{Lineup, Script, TowerKind};

const PLAYERS: u64 = 61;

#[derive(Clone, Copy, Debug)]
pub enum School {
    /// Buys the most damage times road covered for its gold, seen through noise.
    Optimisers,
    /// Draws each tower at random, by damage for gold, and puts it on one of the best few spots.
    Shoppers,
    /// Saves for the tower that does the most, whatever it costs, if a wave or two will pay for it.
    Savers,
}

pub const SCHOOLS: [School; 3] = [School::Optimisers, School::Shoppers, School::Savers];

/// The mean distance from the curve of the school's median.
pub fn error(stage: &Stage, lineups: &[Lineup], school: School) -> f64 {
    let cover = cover(stage);
    let results: Vec<Vec<f64>> = (0..PLAYERS).map(|seed| play(stage, lineups, school, &cover, seed)).collect();
    let waves = stage.level.waves.iter().enumerate();
    super::mean(waves.map(|(index, wave)| (super::median(results.iter().map(|own| own[index])) - wave.target).abs()))
}

/// By tower and slot: tiles of road in range, counted at four points a tile.
fn cover(stage: &Stage) -> Vec<Vec<f64>> {
    let map = &stage.level.map;
    let road: Vec<Spot> = (map.paths.iter().flat_map(|path| path.segments()))
        .flat_map(|(from, to)| {
            let steps = (from.distance(to) * 4.0).round();
            (0..steps as u32).map(move |step| {
                let share = f64::from(step) / steps;
                Spot { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
            })
        })
        .collect();
    let seen = |slot: &Spot, range: f64| {
        road.iter().filter(|point| point.distance(*slot) <= range + 1e-9).count() as f64 / 4.0
    };
    stage
        .compiled
        .towers
        .iter()
        .map(|tower| map.slots.iter().map(|slot| seen(slot, tower.range.tiles())).collect())
        .collect()
}

fn play(stage: &Stage, lineups: &[Lineup], school: School, cover: &[Vec<f64>], seed: u64) -> Vec<f64> {
    let (mut run, mut rng) = (Run::new(stage, PLAYTEST_DICE), Rng::seed_from_u64(seed));
    let noise = 0.1 + 0.6 * rng.random::<f64>();
    // It buys for itself, so the player that the run is given has no orders.
    let (idle, script) = (Builder::fixed(stage, &Default::default()), Script::new(&stage.compiled, lineups));
    let turns = lineups.iter().map(|_| {
        while let Some((kind, slot)) = choose(stage, &run, school, cover, noise, &mut rng) {
            if run.act(stage, Action::Build, kind, slot.into()).is_err() {
                break;
            }
        }
        let (_, value) = grade(&mut Playthrough::new(stage, &idle, run.clone(), &script), stage.level.metric).unwrap();
        run.go_to_next_wave(stage, &idle, &script);
        value
    });
    turns.collect()
}

fn choose(
    stage: &Stage,
    run: &Run,
    school: School,
    cover: &[Vec<f64>],
    noise: f64,
    rng: &mut Rng,
) -> Option<(TowerKind, Spot)> {
    let slots = &stage.level.map.slots;
    let means = match school {
        School::Savers if run.world.towers().len() >= 3 => run.world.gold() + run.last_income,
        _ => run.world.gold(),
    };
    let offers = stage.compiled.tower_pool().filter(|&kind| stage.compiled[kind].cost <= means).filter_map(|kind| {
        let tower = &stage.compiled[kind];
        let free = (0..slots.len()).filter(|&slot| run.world.tower_at(slots[slot].into()).is_none());
        let looks = free.map(|slot| (slot, cover[kind.0][slot] * (1.0 - noise * rng.random::<f64>())));
        let (slot, _) = looks.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let power = tower.damage.points() / tower.interval.seconds() * (1.0 + 0.5 * tower.splash.tiles())
            + 10.0 * stage.compiled.tower_rows[kind.0].slow;
        let (cost, road) = (tower.cost.coins(), cover[kind.0][slot]);
        let score = match school {
            School::Optimisers => power * road / cost * (1.0 - noise * rng.random::<f64>()),
            School::Shoppers => rng.random::<f64>().powf(cost / (power * road.max(0.1))),
            School::Savers => power * road * (1.0 - noise * rng.random::<f64>()),
        };
        Some((score, kind, slots[slot]))
    });
    offers.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, kind, slot)| (kind, slot))
}
