//! Whether players who share no code with the crowd meet the curve: the better of many random build orders.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::player::{Builder, Judge, Run, Simulator, Stage, Step, grade};
use wavewright::unstable::search::{Progress, feel};
use wavewright::unstable::sim::Placed;

use super::{best, mean, median, stage};

const ORDERS: usize = 100;
const KEPT: usize = 41;
const PURCHASES: usize = 150;

pub fn run() {
    let project = project_file::load("preset:outpost".as_ref()).unwrap();
    let figures = (101..=108).map(|seed| {
        let before = stage(&project, "outpost", |level| (level.search.seed, level.search.candidates) = (seed, 1));
        let found = best(&before, &Progress::default()).candidates.remove(0);
        let stage = stage(&project, "outpost", |level| level.apply(&found));
        let (loads, targets) = (loads_of_the_better(&stage, seed), stage.level.targets());
        let errors =
            targets.iter().enumerate().map(|(wave, target)| (median(loads.iter().map(|it| it[wave])) - target).abs());
        let felt = feel(&stage, &false.into()).unwrap().and_then(|feel| feel.felt).unwrap();
        [median(loads.iter().map(|loads| rank_correlation(loads, &targets))), mean(errors), felt]
    });
    let figures = Vec::from_iter(figures);
    let [correlation, error, felt] = [0, 1, 2].map(|part| mean(figures.iter().map(|figures| figures[part])));
    println!(
        "outpost: rank correlation {correlation:.2}, median load off by {error:.2}; felt by {felt:.2} of our crowd"
    );
}

/// By player and wave. The better are those that lose the fewest lives.
fn loads_of_the_better(stage: &Stage, seed: u32) -> Vec<Vec<f64>> {
    let (script, mut rng) = (stage.script(), Rng::seed_from_u64(seed.into()));
    let mut players = Vec::from_iter((0..ORDERS).map(|_| Builder::planned(random_order(stage, &mut rng))));
    players.sort_by_cached_key(|player| {
        Run::new(stage, player.dice).finish(stage, player, &script, &mut (), &false.into()).unwrap().world.lives_lost()
    });
    let loads = players[..KEPT].iter().map(|player| {
        let mut play = Simulator.play(stage, player, &Run::new(stage, player.dice), &script).unwrap();
        script.0.iter().map(|_| (grade(&mut *play, stage.level.metric).unwrap().1, play.next_wave()).0).collect()
    });
    loads.collect()
}

/// Any tower on any site, and any upgrade, with its own liking for upgrades.
fn random_order(stage: &Stage, rng: &mut Rng) -> Vec<Step> {
    let (compiled, mut sites, mut built, mut steps) =
        (&stage.compiled, stage.sites().to_vec(), Vec::<Placed>::new(), Vec::new());
    sites.shuffle(rng);
    let liking = rng.random_range(0.2..0.7);
    for _ in 0..PURCHASES {
        let upgrades = built
            .iter()
            .enumerate()
            .flat_map(|(place, old)| compiled.upgrades_of(old.kind).map(move |kind| (place, kind)));
        let upgrade =
            Vec::from_iter(upgrades).choose(rng).copied().filter(|_| sites.is_empty() || rng.random_bool(liking));
        if let Some((place, kind)) = upgrade {
            built[place].kind = kind;
            steps.push(built[place].into());
        } else if let Some(at) = sites.pop() {
            built.push(Placed { kind: *compiled.first_towers().choose(rng).unwrap(), at });
            steps.push(built[built.len() - 1].into());
        }
    }
    steps
}

/// Spearman's.
fn rank_correlation(a: &[f64], b: &[f64]) -> f64 {
    let centred_ranks = |values: &[f64]| {
        let rank = |value: &f64| values.iter().map(|other| f64::from(value.total_cmp(other) as i8)).sum::<f64>();
        Vec::from_iter(values.iter().map(rank))
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}
