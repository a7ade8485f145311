//! A guess at a wave's result, far cheaper than a fight. It only chooses which waves are worth fighting.
//!
//! Each road is one queue: the defence serves enemies in turn, and one that is not served in time leaks.

use super::constraints::Constraints;
use crate::model::{Metric, limits};
use crate::sim::damage::{MeanShot, victims};
use crate::sim::{Distance, Hp, RoadIndex, Schedule, Ticks, World, over_families, road_covered};

/// Factors on toughness that stand for the players around the median, and for the guess's own error.
pub const NEAR_MEDIAN: [f64; 3] = [0.93, 1.0, 1.07];
/// Guessed loads are kept within these, which leave a slope to climb beyond any load that can be measured.
const LOADS: [f64; 2] = [0.01, 100.0];
const TOUGHNESSES: [f64; 2] = [0.02, 50.0];
/// The most that one fight changes the toughness by.
const MOST_CORRECTION: f64 = 3.0;
/// To match a count of leaks, toughness moves in steps of this share until the guess is this near.
const TOUGHNESS_STEP: f64 = 0.025;
const NEAR_ENOUGH: f64 = 0.17;
const MOST_STEPS: usize = 30;
/// Caution starts at the first, stays within the others, and moves by the factors as waves prove unfair or fair.
const CAUTION: [f64; 3] = [1.1, 1.0, 1.3];
const CAUTION_FACTORS: [f64; 2] = [1.04, 0.99];
const MOST_PASSES: usize = 8;

/// What the model has learnt from fights.
#[derive(Clone)]
pub struct Calibration {
    /// How many times as hard to kill every enemy is as the tables suggest.
    toughness: f64,
    /// Grows when a wave that was guessed fair was not.
    pub caution: f64,
}

impl Calibration {
    pub const UNTAUGHT: Self = Self { toughness: 1.0, caution: CAUTION[0] };
}

/// Seconds, for one enemy kind on one road.
#[derive(Clone, Copy)]
struct Service {
    to_kill: f64,
    under_fire: f64,
}

/// One player's towers, by enemy kind and road.
type Services = Vec<Vec<Service>>;

pub struct QueueModel<'a> {
    constraints: &'a Constraints<'a>,
    /// Leaks are guessed for the first, and loads for all.
    defences: Vec<Services>,
    hp_scale: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Guess {
    /// Leaks, or lives where that is the metric.
    pub lost: f64,
    pub gold: f64,
}

/// Over the defences.
pub struct Loads {
    pub typical: f64,
    /// Of their logarithm.
    pub deviation: f64,
}

impl<'a> QueueModel<'a> {
    /// `hp_scale` should be near that of the waves to be guessed, since overkill depends on it.
    pub fn new(constraints: &'a Constraints<'a>, worlds: impl Iterator<Item = World>, hp_scale: f64) -> Self {
        Self { constraints, defences: worlds.map(|world| services(constraints, &world, hp_scale)).collect(), hp_scale }
    }

    /// With every enemy tougher by `factor`.
    pub fn guess(&self, wave: &Schedule, calibration: &Calibration, factor: f64) -> Guess {
        let stage = self.constraints.stage;
        let toughness = factor * calibration.toughness * wave.hp_scale / self.hp_scale;
        let (mut busy_until, mut guess) = ([0.0_f64; limits::PATHS], Guess::default());
        for spawn in &wave.spawns {
            let (service, busy_until) = (self.defences[0][spawn.enemy.0][spawn.road.0], &mut busy_until[spawn.road.0]);
            let arrival = seconds(spawn.tick);
            let killed = busy_until.max(arrival) + service.to_kill * toughness;
            let escaped = arrival + service.under_fire;
            if killed <= escaped {
                *busy_until = killed;
                guess.gold += self.constraints.families[spawn.enemy.0].reward;
            } else {
                *busy_until = busy_until.max(escaped);
                let in_lives = stage.level.metric == Metric::Lives;
                guess.lost += if in_lives { stage.arena[spawn.enemy].lives.into() } else { 1.0 };
            }
        }
        guess
    }

    pub fn loads(&self, wave: &Schedule, calibration: &Calibration) -> Loads {
        let toughness = calibration.toughness * wave.hp_scale / self.hp_scale;
        let (mut sum, mut squares) = (0.0, 0.0);
        for services in &self.defences {
            let roads = (0..self.constraints.stage.arena.paths.len()).map(RoadIndex);
            let roads = roads.filter(|&road| wave.squads.iter().any(|squad| squad.road == road));
            let load = roads.map(|road| load_on(road, services, wave)).fold(0.0, f64::max);
            let logarithm = libm::log((load * toughness).clamp(LOADS[0], LOADS[1]));
            (sum, squares) = (sum + logarithm, squares + logarithm * logarithm);
        }
        let count = self.defences.len() as f64;
        let mean = sum / count;
        Loads { typical: libm::exp(mean), deviation: (squares / count - mean * mean).max(0.0).sqrt() }
    }

    /// The nearest calibration at which the guess for this wave is what fights showed.
    pub fn learn(&self, wave: &Schedule, before: &Calibration, shown: f64, was_unfair: bool) -> Calibration {
        let caution = (before.caution * CAUTION_FACTORS[usize::from(!was_unfair)]).clamp(CAUTION[1], CAUTION[2]);
        Calibration { toughness: self.toughness_for(wave, before, shown), caution }
    }

    fn toughness_for(&self, wave: &Schedule, calibration: &Calibration, shown: f64) -> f64 {
        let mut factor = 1.0;
        if self.constraints.stage.level.metric == Metric::Load {
            let guessed = self.loads(wave, calibration).typical.min(limits::LOAD);
            factor = (shown.max(LOADS[0]) / guessed).clamp(1.0 / MOST_CORRECTION, MOST_CORRECTION);
        } else {
            let excess = |factor: f64| {
                let lost = NEAR_MEDIAN.iter().map(|near| self.guess(wave, calibration, factor * near).lost);
                lost.sum::<f64>() / NEAR_MEDIAN.len() as f64 - shown
            };
            let sign = excess(factor).signum();
            for _ in 0..MOST_STEPS {
                if excess(factor) * sign < NEAR_ENOUGH {
                    break;
                }
                factor *= 1.0 - sign * TOUGHNESS_STEP;
            }
        }
        (calibration.toughness * factor).clamp(TOUGHNESSES[0], TOUGHNESSES[1])
    }
}

fn seconds(tick: Ticks) -> f64 {
    tick.0 as f64 * (1.0 / 60.0)
}

/// The highest ratio, over all runs of enemies, of the time that killing them takes to the time that there is. Each
/// pass finds the run that is latest at the load so far, which gives a higher load until none is late.
fn load_on(road: RoadIndex, services: &Services, wave: &Schedule) -> f64 {
    let squads = wave.squads.iter().filter(|squad| squad.road == road);
    let alone = squads.map(|squad| {
        let service = services[squad.enemy.0][road.0];
        let load = service.to_kill / service.under_fire;
        if load.is_finite() { load } else { f64::INFINITY }
    });
    let mut load = alone.fold(1e-9, f64::max);
    for _ in 0..if load.is_finite() { MOST_PASSES } else { 0 } {
        let (mut run_start, mut work, pace) = (0.0, 0.0, 1.0 / load);
        let (mut most_late, mut worst) = (1e-6, None);
        for spawn in wave.spawns.iter().filter(|spawn| spawn.road == road) {
            let (service, arrival) = (services[spawn.enemy.0][road.0], seconds(spawn.tick));
            if run_start + work * pace <= arrival {
                (run_start, work) = (arrival, 0.0);
            }
            work += service.to_kill;
            let time = arrival + service.under_fire - run_start;
            if work * pace - time > most_late {
                (most_late, worst) = (work * pace - time, Some((work, time)));
            }
        }
        let Some((work, time)) = worst else { break };
        load = work / time;
    }
    load
}

fn services(constraints: &Constraints, world: &World, hp_scale: f64) -> Services {
    let (arena, routes) = (&constraints.stage.arena, world.routes());
    let soldiers = world.soldiers().iter().filter(|own| own.leaves_at == Ticks::NEVER);
    let guns = world.towers().iter().map(|own| (own.kind, own.at));
    let towers: Vec<_> = (guns.chain(soldiers.map(|own| (arena[own.troop].weapon, own.post))))
        .map(|(kind, at)| (&arena[kind], road_covered(routes, at, &arena[kind], Distance::ZERO)))
        .collect();
    over_families(&arena.enemies, |kind, children: &[(Vec<Service>, f64)]| {
        let enemy = &arena[kind];
        let hp = ((enemy.hp + enemy.shield).points() * hp_scale).max(1e-9);
        let on_road = |path: usize| {
            let road = routes.road_for(RoadIndex(path), enemy.flying).0;
            let (mut kills, mut tiles) = (0.0, 0.0);
            for (tower, cover) in towers.iter().filter(|own| own.1[road] > 0.0 && own.0.hits.reaches(enemy.flying)) {
                let shot = MeanShot::of(tower, enemy, Hp::ZERO);
                let share = ((shot.hit + shot.burn) / hp).min(1.0) * shot.lands;
                let rate = share * victims(tower, enemy).sqrt() / tower.interval.seconds();
                kills += rate;
                tiles += rate * cover[road];
            }
            let offspring: f64 = children.iter().map(|(child, count)| child[path].to_kill * count).sum();
            Service { to_kill: 1.0 / kills + offspring, under_fire: tiles / kills / (enemy.step.tiles() * 60.0) }
        };
        (0..routes.paths).map(on_road).collect()
    })
}
