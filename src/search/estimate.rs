//! A guess at a wave's result, far cheaper than a fight. It only chooses which waves are worth fighting.
//!
//! Each road is one queue: the defence serves enemies in turn, and one that is not served in time leaks.

use std::convert::Infallible;

use super::brief::Briefs;
use crate::model::{Metric, limits};
use crate::sim::damage::{MeanShot, victims};
use crate::sim::over_families;
use crate::sim::{Distance, Hp, RoadIndex, Schedule, Ticks, World, load_near, road_covered};

/// Seconds, for one enemy kind on one road.
#[derive(Clone, Copy)]
struct Service {
    to_kill: f64,
    under_fire: f64,
}

pub struct Yardstick<'a> {
    briefs: &'a Briefs<'a>,
    /// By enemy kind and road.
    services: Vec<Vec<Service>>,
    hp_scale: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Guess {
    /// Leaks, or lives where that is the metric.
    pub lost: f64,
    pub gold: f64,
}

impl<'a> Yardstick<'a> {
    /// `hp_scale` should be near that of the waves to be guessed, since overkill depends on it.
    pub fn new(briefs: &'a Briefs<'a>, world: &World, hp_scale: f64) -> Self {
        let (arena, routes) = (&briefs.stage.arena, world.routes());
        let soldiers = world.soldiers().iter().filter(|own| own.leaves_at == Ticks::NEVER);
        let guns = world.towers().iter().map(|own| (own.kind, own.at));
        let towers: Vec<_> = (guns.chain(soldiers.map(|own| (arena[own.troop].weapon, own.post))))
            .map(|(kind, at)| (&arena[kind], road_covered(routes, at, &arena[kind], Distance::ZERO)))
            .collect();
        let services = over_families(&arena.enemies, |kind, children: &[(Vec<Service>, f64)]| {
            let enemy = &arena[kind];
            let hp = ((enemy.hp + enemy.shield).points() * hp_scale).max(1e-9);
            let on_road = |path: usize| {
                let road = routes.road_for(RoadIndex(path), enemy.flying).0;
                let (mut kills, mut tiles) = (0.0, 0.0);
                for (tower, cover) in towers.iter().filter(|own| own.1[road] > 0.0 && own.0.hits.reaches(enemy.flying))
                {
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
        });
        Self { briefs, services, hp_scale }
    }

    /// With every enemy `toughness` times as hard to kill as the tables suggest.
    pub fn guess(&self, wave: &Schedule, toughness: f64) -> Guess {
        let (stage, toughness) = (self.briefs.stage, toughness * wave.hp_scale / self.hp_scale);
        let (mut busy_until, mut guess) = ([0.0_f64; limits::PATHS], Guess::default());
        for spawn in &wave.spawns {
            let (service, busy_until) = (self.services[spawn.enemy.0][spawn.road.0], &mut busy_until[spawn.road.0]);
            let arrival = spawn.tick.0 as f64 * (1.0 / 60.0);
            let (killed, escaped) =
                (busy_until.max(arrival) + service.to_kill * toughness, arrival + service.under_fire);
            if killed <= escaped {
                *busy_until = killed;
                guess.gold += self.briefs.families[spawn.enemy.0].reward;
            } else {
                *busy_until = busy_until.max(escaped);
                let in_lives = stage.level.metric == Metric::Lives;
                guess.lost += if in_lives { stage.arena[spawn.enemy].lives.into() } else { 1.0 };
            }
        }
        guess
    }

    /// `near` only saves time.
    pub fn load(&self, wave: &Schedule, toughness: f64, near: f64) -> f64 {
        let Ok(load) =
            load_near::<Infallible>(near, |multiplier| Ok(self.guess(wave, toughness * multiplier).lost == 0.0));
        load
    }

    /// The toughness, nearest to the one given, at which the guess for this wave is what a fight showed.
    pub fn calibrate(&self, wave: &Schedule, mut toughness: f64, shown: f64) -> f64 {
        if self.briefs.stage.level.metric == Metric::Load {
            let guessed = self.load(wave, toughness, shown);
            return (toughness * ((shown + 0.01) / (guessed + 0.01)).clamp(0.33, 3.0)).clamp(0.02, 50.0);
        }
        let excess = |toughness: f64| {
            NEAR_MEDIAN.iter().map(|factor| self.guess(wave, toughness * factor).lost).sum::<f64>() / 3.0 - shown
        };
        let sign = excess(toughness).signum();
        for _ in 0..30 {
            if excess(toughness) * sign < 0.17 {
                break;
            }
            toughness *= if sign > 0.0 { 0.975 } else { 1.025 };
        }
        toughness.clamp(0.02, 50.0)
    }
}

/// Factors on toughness that stand for the players around the median, and for the guess's own error.
pub const NEAR_MEDIAN: [f64; 3] = [0.93, 1.0, 1.07];
