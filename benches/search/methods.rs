//! `evolve`, `paper` and plain random search, with shape rules off and one candidate.

use std::sync::atomic::AtomicBool;

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::model::{Method, Project};
use wavewright::unstable::player::{Builder, Counted, Draw, Judge, Run, Sample, Simulator, Stage, measure};
use wavewright::unstable::search::{Found, Progress};
use wavewright::unstable::sim::{Lineup, Script, Squad};

use super::traps::on_fresh_crowd;
use super::{SEEDS, best, fixture, mean, stage};

const METHODS: [(&str, Option<Method>); 3] =
    [("evolve", Some(Method::Evolve)), ("paper", Some(Method::Paper)), ("random", None)];
/// The paper's own limit for a wave: 1,000 generations of 8.
const RANDOM_DRAWS: usize = 8_000;

struct Attempt {
    stage: Stage,
    lineups: Vec<Lineup>,
    fights: u64,
}

pub fn run() {
    let (published, traps) = (fixture("published.json"), fixture("traps.json"));
    println!("| Level | Budget | Method | Fights used | Error | Error on fresh players |");
    println!("|---|---|---|---|---|---|");
    for (project, id, budget) in [(&published, "seven", 100), (&traps, "runaway", 1_000), (&traps, "crowd", 30_000)] {
        for (name, method) in METHODS {
            let capped: Vec<_> = SEEDS.map(|seed| attempt(project, id, method, seed, Some(budget))).collect();
            let fresh =
                capped.iter().zip(SEEDS).map(|(own, seed)| on_fresh_crowd(&own.stage, &own.lineups, seed).mean_error());
            let (used, error) = (mean(capped.iter().map(|own| own.fights as f64)), mean(capped.iter().map(own_error)));
            println!("| {id} | {budget} | {name} | {used:.0} | {error:.2} | {:.2} |", mean(fresh));
        }
    }

    println!();
    for id in ["three", "five", "seven"] {
        let [evolve, paper] = [Method::Evolve, Method::Paper].map(|method| {
            let attempts: Vec<_> = SEEDS.map(|seed| attempt(&published, id, Some(method), seed, None)).collect();
            (
                mean(attempts.iter().map(|own| own.fights as f64)),
                attempts.iter().filter(|own| own_error(own) == 0.0).count(),
            )
        });
        let ratio = evolve.0 / paper.0;
        println!(
            "{id}: evolve {:.0} fights, exact in {}; paper {:.0}, exact in {}; ratio {ratio:.3}",
            evolve.0, evolve.1, paper.0, paper.1
        );
    }
}

/// On the players that it was searched against.
fn own_error(Attempt { stage, lineups, .. }: &Attempt) -> f64 {
    let players = Builder::draw(stage, &stage.level.player, Draw::Training);
    measure(stage, &Simulator, &players, lineups, &AtomicBool::new(false)).unwrap().mean_error()
}

fn attempt(project: &Project, id: &str, method: Option<Method>, seed: u32, budget: Option<u32>) -> Attempt {
    let stage = stage(project, id, |level| {
        (level.rules.shape, level.search.candidates) = (false, 1);
        (level.search.method, level.search.seed, level.search.budget) = (method.unwrap_or_default(), seed, budget);
    });
    if method.is_none() {
        return random_search(stage);
    }
    let Found { lineups, candidates, .. } = best(&stage, &Progress::default());
    Attempt { stage, lineups, fights: candidates[0].simulations }
}

/// Draws the paper's chromosomes at random, wave by wave, and keeps the nearest.
fn random_search(stage: Stage) -> Attempt {
    let level = &stage.level;
    let (judge, mut rng) = (Counted::new(&Simulator), Rng::seed_from_u64(level.search.seed.into()));
    let players = Builder::draw(&stage, &level.player, Draw::Training);
    let (mut runs, mut lineups) = (Vec::from_iter(players.iter().map(|own| Run::new(&stage, own.dice))), Vec::new());
    let count = level.waves.len();
    for (index, wave) in level.waves.iter().enumerate() {
        let allowance =
            level.search.budget.map_or(u64::MAX, |budget| u64::from(budget) * (index as u64 + 1) / count as u64);
        let mut nearest: Option<(f64, Lineup, Vec<Run>)> = None;
        for _ in 0..RANDOM_DRAWS / players.len() {
            let squads = (0..rng.random_range(1..=level.search.paper.blocks)).map(|_| Squad {
                enemy: stage.pool[rng.random_range(0..stage.pool.len())],
                count: rng.random_range(1..=level.search.paper.block_size),
                ..Squad::default()
            });
            let (lineup, mut after) = (Lineup { squads: squads.collect(), hp_scale: 1.0 }, runs.clone());
            let script = Script::new(&stage.compiled, &[&lineups[..], std::slice::from_ref(&lineup)].concat());
            let leaks = after.iter_mut().zip(&players).map(|(run, player)| {
                let outcome = judge.play(&stage, player, run, &script).unwrap().outcome().unwrap();
                *run = Simulator.run_after(&stage, player, run, &script, Some(outcome)).unwrap();
                outcome.leaks
            });
            let value = leaks.collect::<Sample>().median();
            if nearest.as_ref().is_none_or(|(old, ..)| (value - wave.target).abs() < (old - wave.target).abs()) {
                nearest = Some((value, lineup, after));
            }
            if value == wave.target || judge.fights() >= allowance {
                break;
            }
        }
        let (_, lineup, after) = nearest.unwrap();
        runs = after;
        lineups.push(lineup);
    }
    let fights = judge.fights();
    Attempt { stage, lineups, fights }
}
