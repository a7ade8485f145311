//! The rules for choosing a target and firing. Both engines call these.

use super::battle::{Battle, Engine, Setup};
use super::body::{Body, BodyId};
use super::defence::Gun;
use super::dice::{Dice, Roll};
use super::{Distance, Event, Hp, Interval, Observer, Placed, Point, Ticks, TowerStats, damage};
use crate::model::Targeting;

/// What one tower is doing. An upgrade keeps it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turret {
    pub ready_at: Ticks,
    carried: Interval,
    pub lock: Option<BodyId>,
    /// It has chosen `lock`, and has yet to fire at it.
    pub is_winding_up: bool,
    /// Shots in a row at `lock`.
    pub streak: u32,
    /// Shots since the latest wave started.
    pub shots: u32,
    /// The damage that it has taken since it was bought or upgraded.
    pub wear: Hp,
    pub disabled_until: Ticks,
}

impl Turret {
    /// For a wave that has the field to itself. What enemies have done to it stays.
    pub fn reset(&mut self) {
        *self = Self {
            ready_at: self.disabled_until,
            wear: self.wear,
            disabled_until: self.disabled_until,
            ..Self::default()
        };
    }
}

/// It carries all that it needs, so that selling or upgrading its tower leaves it unchanged.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub tower: Placed,
    pub damage: Hp,
    pub target: BodyId,
    /// Where it bursts, if it does not follow its target.
    pub aimed_at: Option<Point>,
    pub fired: Ticks,
    pub lands: Ticks,
    pub streak: u32,
    pub dice: Dice,
}

/// How much a tower wants an enemy. The least is chosen, and a tie goes to the earlier spawn.
pub type Rank = (i64, BodyId);

impl TowerStats {
    #[inline]
    pub(super) fn can_hit(&self, body: &Body) -> bool {
        body.alive && self.hits.reaches(body.flying)
    }
}

impl Battle {
    /// The target that a tower keeps if it is still in range: one that locks always, and any while it winds up.
    #[inline]
    pub fn locked_target(&self, stats: &TowerStats, gun: usize) -> Option<BodyId> {
        let turret = &self.turrets[gun];
        let keeps = stats.targeting == Targeting::Locked || turret.is_winding_up;
        turret.lock.filter(|&id| keeps && stats.can_hit(&self.bodies[id]))
    }

    #[inline(always)]
    pub fn rank(&self, setup: &Setup, engine: &impl Engine, index: usize, id: BodyId, along: Distance) -> Rank {
        let gun = &setup.coverage.guns[index];
        let body = &self.bodies[id];
        let health = || (body.hp_at(self.now) + body.shield).0;
        let score = match setup.arena[gun.kind].targeting {
            Targeting::Locked | Targeting::First => (body.road_end - along).0,
            Targeting::Last => (along - body.road_end).0,
            Targeting::Strongest => -health(),
            Targeting::Weakest => health(),
            Targeting::Closest => gun.at.squared_distance(engine.position(setup, self, id)),
            Targeting::Fastest => -body.step_after(self.now).0,
            Targeting::Random => {
                (self.dice_of_shot(gun, index).with(body.dice_key).with(Roll::Target as u64).0 >> 4) as i64
            }
        };
        // No score reaches 2^61 either way, so every taunter comes before every other enemy.
        (score - (i64::from(body.taunt) << 62), id)
    }

    /// For the shot that this tower fires next.
    fn dice_of_shot(&self, gun: &Gun, index: usize) -> Dice {
        self.dice.with(gun.dice_key).with((self.waves.started as u64) << 32 | u64::from(self.turrets[index].shots))
    }

    /// A ready tower takes on a target in its range: it fires, unless it must first wind up on a new one.
    #[inline]
    pub fn engage(&mut self, setup: &Setup, engine: &mut impl Engine, index: usize, target: BodyId) {
        let gun = &setup.coverage.guns[index];
        let wind_up = setup.arena[gun.kind].wind_up;
        let turret = &mut self.turrets[index];
        let is_new = turret.lock.replace(target) != Some(target);
        turret.streak = if is_new { 0 } else { turret.streak };
        turret.is_winding_up = is_new && wind_up > Ticks::ZERO;
        if !turret.is_winding_up {
            return self.fire(setup, engine, index, target);
        }
        let fires = self.now + wind_up;
        turret.ready_at = fires;
        engine.observer().see(self.now, || Event::WoundUp {
            tower: gun.placed(),
            target: self.bodies[target].tag,
            fires,
        });
    }

    #[inline]
    fn fire(&mut self, setup: &Setup, engine: &mut impl Engine, index: usize, target: BodyId) {
        let gun = &setup.coverage.guns[index];
        let stats = &setup.arena[gun.kind];
        let mut shot = Shot {
            tower: gun.placed(),
            damage: gun.damage,
            target,
            aimed_at: None,
            fired: self.now,
            lands: self.now,
            streak: self.turrets[index].streak,
            dice: Dice::default(),
        };
        let mut cooldown = stats.interval;
        if setup.arena.has_chance {
            shot.dice = self.dice_of_shot(gun, index);
            cooldown = cooldown.scaled(shot.dice.factor(Roll::Cooldown, stats.interval_spread)).max(Interval(1));
        }
        if stats.ramp > 0.0 {
            shot.damage = shot.damage.scaled(damage::ramp(stats, shot.streak.into()));
        }
        if stats.projectile_step > Distance::ZERO && !stats.aura {
            let there = engine.position(setup, self, target);
            shot.lands += Ticks::to_cover(gun.at.distance(there).0, stats.projectile_step.0);
            shot.aimed_at = (!stats.homing).then_some(there);
        }
        let turret = &mut self.turrets[index];
        turret.ready_at = self.now + cooldown.wait(&mut turret.carried);
        turret.streak += 1;
        turret.shots += 1;
        self.shots_fired += 1;
        let tag = self.bodies[target].tag;
        engine.observer().see(self.now, || Event::Fired { tower: shot.tower, target: tag, lands: shot.lands });
        if shot.lands == self.now {
            self.strike(setup, engine, &shot);
        } else {
            self.shots.push(shot);
            self.next_landing = self.next_landing.min(shot.lands);
        }
    }

    #[inline]
    pub fn land_due_shots(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.next_landing > self.now {
            return;
        }
        let (now, mut shots) = (self.now, std::mem::take(&mut self.shots));
        for shot in shots.extract_if(.., |shot| shot.lands <= now) {
            self.strike(setup, engine, &shot);
        }
        self.next_landing = shots.iter().map(|shot| shot.lands).min().unwrap_or(Ticks::NEVER);
        self.shots = shots;
    }
}
