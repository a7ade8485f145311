//! A fight that can be watched, paused and scrubbed.

use std::sync::Arc;

use super::battle::{Event, Setup};
use super::reference::Stepper;
use super::{Arena, Defence, EnemyKind, Hp, Outcome, Schedule, Ticks};
use crate::model::Spot;

/// The most saved states kept, however long the fight.
const CHECKPOINTS: usize = 64;

pub struct Replay {
    pub arena: Arc<Arena>,
    pub defence: Arc<Defence>,
    wave: Schedule,
    pub outcome: Outcome,
    /// Everything but hits and heals, in order.
    events: Vec<(Ticks, Event)>,
    /// By tower: the damage that it dealt, burns included.
    pub damage: Vec<f64>,
    checkpoints: Vec<Stepper>,
    current: Stepper,
}

/// The field at the end of one tick.
pub struct Scene<'a> {
    pub now: Ticks,
    pub enemies: Vec<SceneEnemy>,
    /// Shots, deaths and leaks up to now.
    pub events: &'a [(Ticks, Event)],
    pub so_far: Outcome,
    stepper: &'a Stepper,
}

pub struct SceneEnemy {
    pub kind: EnemyKind,
    pub at: Spot,
    /// Shares of its full HP.
    pub hp: f64,
    pub shield: f64,
    pub slowed: bool,
    pub burning: bool,
}

impl Scene<'_> {
    /// Where a body that has entered is, or where it fell.
    pub fn position(&self, body: usize) -> Spot {
        self.stepper.positions[body].into()
    }
}

impl Replay {
    pub fn record(arena: Arc<Arena>, wave: Schedule, defence: Arc<Defence>) -> Self {
        let setup = Setup { arena: &arena, wave: &wave, defence: &defence, hp_multiplier: 1.0 };
        let mut stepper = Stepper::new(&setup);
        let (mut checkpoints, mut checkpoint_gap) = (Vec::new(), 120);
        let (mut events, mut this_tick) = (Vec::new(), Vec::new());
        let mut damage = vec![0.0; defence.towers().len()];
        let outcome = loop {
            if (stepper.battle.now.0 + 1) % checkpoint_gap == 0 {
                checkpoints.push(stepper.clone());
            }
            if checkpoints.len() > CHECKPOINTS {
                checkpoints = checkpoints.into_iter().step_by(2).collect();
                checkpoint_gap *= 2;
            }
            for body in stepper.battle.field.iter().map(|&id| &stepper.battle.bodies[id]) {
                if body.burn.until > stepper.battle.now {
                    damage[body.burned_by] += body.burn.strength.min(body.hp).points();
                }
            }
            let ending = stepper.tick(&setup, &mut this_tick);
            for (now, event) in this_tick.drain(..) {
                match event {
                    Event::Hit { tower, damage: dealt, .. } => damage[tower] += dealt.points(),
                    Event::Healed { .. } => {}
                    _ => events.push((now, event)),
                }
            }
            if let Some(outcome) = ending {
                break outcome;
            }
        };
        Self { arena, defence, wave, outcome, events, damage, checkpoints, current: stepper }
    }

    pub fn events(&self) -> &[(Ticks, Event)] {
        &self.events
    }

    pub fn scene_at(&mut self, tick: Ticks) -> Scene<'_> {
        let now = tick.clamp(Ticks::ZERO, self.outcome.duration);
        let checkpoint = &self.checkpoints[self.checkpoints.partition_point(|saved| saved.battle.now <= now) - 1];
        if !(checkpoint.battle.now..=now).contains(&self.current.battle.now) {
            self.current.clone_from(checkpoint);
        }
        let setup = Setup { arena: &self.arena, wave: &self.wave, defence: &self.defence, hp_multiplier: 1.0 };
        while self.current.battle.now < now {
            self.current.tick(&setup, &mut ());
        }

        let Stepper { battle, positions, .. } = &self.current;
        let enemies = battle.field.iter().map(|&id| {
            let body = &battle.bodies[id];
            let share = |amount: Hp| amount.points() / body.max_hp.points();
            SceneEnemy {
                kind: body.kind,
                at: positions[id].into(),
                hp: share(body.hp),
                shield: share(body.shield),
                slowed: body.slow.until > now,
                burning: body.burn.until > now,
            }
        });
        Scene {
            now,
            enemies: enemies.collect(),
            events: &self.events[..self.events.partition_point(|(tick, _)| *tick <= now)],
            so_far: battle.outcome,
            stepper: &self.current,
        }
    }
}
