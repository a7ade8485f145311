//! The waves that a simulated player practises against, and how much of each its towers would stop.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::Stage;
use super::outlook::Threat;
use crate::sim::{
    Arena, EnemyKind, Event, Lineup, Observer, Placed, Practice, RoadIndex, Schedule, Script, Squad, Ticks,
};

/// A wave is cut down to about this many enemies, and one type on its own comes in at most half as many.
const DRILL_SIZE: f64 = 20.0;
/// A drill is made so tough that about this share of its health gets through, since only then does a tower show all
/// that it can do. Between the other two shares it is left as it is.
const AIMED_LEAK: f64 = 0.25;
const USEFUL_LEAKS: [f64; 2] = [0.1, 0.42];
/// Less than this says nothing of how much more the towers could stop.
const TELLING_LEAK: f64 = 0.02;
const TOUGHENING: f64 = 2.0;
const MOST_ADJUSTMENTS: usize = 8;
/// It is never made weaker than this share of what is expected.
const WEAKEST: f64 = 0.6;
const MOST_HP_SCALE: f64 = 1e5;
const FIGHTS_RECALLED: usize = 24;
/// A wave that a player is afraid of is practised with this much more HP, to be on the safe side.
const SAFETY: f64 = 1.03;

pub struct Drill {
    script: Script,
    /// The health of all that it sends, at an HP scale of 1.
    bulk: f64,
    /// The HP multiplier at which it is as hard as the player expects the next wave to be.
    expected: f64,
    /// The one at which it is fought.
    multiplier: f64,
    /// How many times what is expected the towers stop.
    pub stopped: f64,
    /// The towers, the multiplier and the leak of its latest fights: what is bought has mostly just been tried.
    fought: RefCell<VecDeque<(Vec<Placed>, f64, f64)>>,
}

/// Adds up the health that gets through.
struct Through<'a>(&'a Arena, f64);

impl Observer for Through<'_> {
    #[inline]
    fn see(&mut self, _: Ticks, event: impl FnOnce() -> Event) {
        if let Event::Leaked { enemy, health, .. } = event() {
            self.1 += self.0[enemy].bulk * health.fraction();
        }
    }
}

impl Drill {
    /// A shortened copy of a wave, which is expected to come again `growth` times as strong.
    pub fn like(arena: &Arena, wave: &Schedule, growth: f64) -> Self {
        let share = (DRILL_SIZE / wave.spawns.len() as f64).min(1.0);
        let squads = wave.squads.iter().map(|squad| Squad {
            count: (f64::from(squad.count) * share).round().max(1.0) as u32,
            start: squad.start.map(|start| start.scaled(share)),
            ..*squad
        });
        let lineup = Lineup { squads: squads.collect(), hp_scale: wave.hp_scale };
        // A shorter wave is easier, though not in proportion.
        let shortening = bulk_of(arena, &wave.squads) / bulk_of(arena, &lineup.squads);
        Self::new(arena, &lineup, growth * libm::pow(shortening, 0.35))
    }

    /// One type alone, on every path. `menace` is the [`menace_of`] the wave that it stands for.
    pub fn of_one(arena: &Arena, enemy: EnemyKind, menace: f64) -> Self {
        let paths = arena.paths.len().min(DRILL_SIZE as usize);
        let one = Squad { enemy, count: 1, mix: true, ..Squad::default() };
        let count = (menace / menace_of(arena, &[one])).clamp(2.0, DRILL_SIZE / 2.0);
        let count = (count / paths as f64).ceil() as u32;
        let squads = Vec::from_iter((0..paths).map(|path| Squad { count, road: RoadIndex(path), ..one }));
        let expected = menace / menace_of(arena, &squads);
        Self::new(arena, &Lineup { squads, hp_scale: 1.0 }, expected)
    }

    fn new(arena: &Arena, lineup: &Lineup, expected: f64) -> Self {
        let script = Script::new(arena, std::slice::from_ref(lineup));
        let expected = expected.min(MOST_HP_SCALE / lineup.hp_scale);
        Self {
            script,
            bulk: bulk_of(arena, &lineup.squads),
            expected,
            multiplier: 2.0 * expected,
            stopped: 0.0,
            fought: RefCell::default(),
        }
    }

    pub fn threats(&self, arena: &Arena, weight: f64) -> impl Iterator<Item = Threat> {
        threats_of(arena, &self.script[0].squads, weight)
    }

    /// Makes it as tough as these towers call for, and finds how much they stop.
    pub fn fit(&mut self, arena: &Arena, towers: &Practice) {
        let (weakest, [least, most]) = (WEAKEST * self.expected, USEFUL_LEAKS);
        for left in (0..MOST_ADJUSTMENTS).rev() {
            let leak = self.leak(arena, towers, self.multiplier);
            self.stopped = self.multiplier * (1.0 - leak) / self.expected;
            if left == 0 || (least..=most).contains(&leak) || (leak > most && self.multiplier <= weakest) {
                return;
            }
            let change = if leak < TELLING_LEAK { TOUGHENING } else { (1.0 - leak) / (1.0 - AIMED_LEAK) };
            self.multiplier = (self.multiplier * change).max(weakest);
        }
    }

    pub fn health_stopped(&self) -> f64 {
        self.stopped * self.expected * self.bulk
    }

    /// What `stopped` would be with other towers.
    pub fn stopped_by(&self, arena: &Arena, towers: &Practice) -> f64 {
        let mut multiplier = self.multiplier;
        let mut leak = self.leak(arena, towers, multiplier);
        for _ in 0..MOST_ADJUSTMENTS {
            if leak >= TELLING_LEAK {
                break;
            }
            multiplier *= TOUGHENING;
            leak = self.leak(arena, towers, multiplier);
        }
        multiplier * (1.0 - leak) / self.expected
    }

    fn leak(&self, arena: &Arena, towers: &Practice, multiplier: f64) -> f64 {
        if towers.world().towers().is_empty() && arena.heroes.is_empty() {
            return 1.0;
        }
        let (mut fought, standing) = (self.fought.borrow_mut(), towers.world().towers());
        if let Some(known) = fought.iter().find(|own| own.1 == multiplier && own.0 == standing) {
            return known.2;
        }
        let mut through = Through(arena, 0.0);
        towers.fight(arena, &self.script, multiplier.min(MOST_HP_SCALE / self.script[0].hp_scale), &mut through);
        let leak = (through.1 / self.bulk).min(1.0);
        fought.truncate(FIGHTS_RECALLED);
        fought.push_front((standing.to_vec(), multiplier, leak));
        leak
    }
}

/// A real wave, whole, that gets past the towers.
pub struct Failure {
    script: Script,
    /// The [`Losses`] to it.
    pub loss: f64,
}

/// Adds up the lives that are lost. One that is nearly dead counts for less, so that coming closer shows.
pub struct Losses<'a>(pub &'a Arena, pub f64);

impl Observer for Losses<'_> {
    #[inline]
    fn see(&mut self, _: Ticks, event: impl FnOnce() -> Event) {
        if let Event::Leaked { enemy, health, .. } = event() {
            self.1 += f64::from(self.0[enemy].lives) * (0.5 + 0.5 * health.fraction());
        }
    }
}

impl Failure {
    pub fn new(wave: &Arc<Schedule>) -> Self {
        Self { script: Script(vec![wave.clone()]), loss: 0.0 }
    }

    pub fn loss_with(&self, arena: &Arena, towers: &Practice) -> f64 {
        let mut losses = Losses(arena, 0.0);
        towers.fight(arena, &self.script, SAFETY, &mut losses);
        losses.1
    }

    /// The lives that it takes if nothing stops it.
    pub fn lives(&self, arena: &Arena) -> f64 {
        self.script[0].squads.iter().map(|squad| f64::from(squad.count) * f64::from(arena[squad.enemy].lives)).sum()
    }

    pub fn threats(&self, arena: &Arena, weight: f64) -> impl Iterator<Item = Threat> {
        threats_of(arena, &self.script[0].squads, weight)
    }
}

fn bulk_of(arena: &Arena, squads: &[Squad]) -> f64 {
    squads.iter().map(|squad| f64::from(squad.count) * arena[squad.enemy].bulk).sum::<f64>().max(1e-9)
}

fn threats_of(arena: &Arena, squads: &[Squad], weight: f64) -> impl Iterator<Item = Threat> {
    let all = bulk_of(arena, squads);
    squads.iter().map(move |squad| Threat {
        enemy: squad.enemy,
        path: squad.road,
        weight: weight * bulk_of(arena, &[*squad]) / all,
    })
}

/// How hard these look before any fight: their health, and more so the faster they are.
pub fn menace_of(arena: &Arena, squads: &[Squad]) -> f64 {
    squads.iter().map(|squad| bulk_of(arena, &[*squad]) * arena[squad.enemy].step.tiles().sqrt()).sum()
}

/// The enemy types of the level that none of `met` sends, those that the towers are worst at hurting first.
pub fn unmet(stage: &Stage, towers: &Practice, met: &[&Schedule]) -> Vec<EnemyKind> {
    let (arena, survey) = (&stage.arena, stage.survey());
    let is_met = |enemy: EnemyKind| met.iter().flat_map(|wave| &wave.squads).any(|squad| squad.enemy == enemy);
    let cover = |enemy: EnemyKind| {
        let best =
            arena.tower_pool().map(|kind| survey.bite(kind, enemy) / arena.price_with_bases(kind).coins().max(1.0));
        let own = towers.world().towers().iter().map(|tower| survey.bite(tower.kind, enemy));
        own.sum::<f64>() / best.fold(1e-9, f64::max)
    };
    let mut ranked = Vec::from_iter(stage.pool.iter().filter(|&&own| !is_met(own)).map(|&own| (own, cover(own))));
    let menace = |enemy: EnemyKind| arena[enemy].bulk * arena[enemy].step.tiles().sqrt();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1).then(menace(a.0).total_cmp(&menace(b.0))));
    ranked.into_iter().map(|own| own.0).collect()
}
