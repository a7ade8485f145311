//! What a hit does besides damage. Each effect is one type, listed in `effects!` below.

use super::body::Body;
use super::dice::{Dice, Roll};
use super::{Distance, EnemyStats, Hp, Interval, Routes, Ticks};
use crate::model::{Tower, Troop};

/// Tiles a second that an enemy is taken to walk, when a knockback is compared with a slow.
const USUAL_SPEED: f64 = 2.0;
/// Enemies that are taken to be under fire at once, when holding some of them is compared with a slow.
const USUAL_CROWD: f64 = 3.0;

/// A hit that its victim has survived.
pub struct Contact<'a> {
    pub routes: &'a Routes,
    pub enemy: &'a EnemyStats,
    pub now: Ticks,
    /// The enemy's multiplier for the tower's type of damage.
    pub multiplier: f64,
    pub dice: Dice,
}

/// A tower's effects in the few numbers by which they are judged before any fight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strengths {
    /// The share of its headway that an enemy under fire loses.
    pub hindrance: f64,
    pub strip: Hp,
    /// HP a tick, and the ticks of it that one shot adds.
    pub burn: Hp,
    pub burn_ticks: f64,
}

impl Strengths {
    pub(super) fn of(effects: &[Effect], interval: Interval, soldiers: Option<&Troop>) -> Self {
        let held = soldiers.map_or(0, |troop| troop.count * troop.holds);
        let mut strengths = Self { hindrance: f64::from(held) / USUAL_CROWD, ..Self::default() };
        effects.iter().for_each(|effect| effect.add_to(&mut strengths, interval));
        strengths.hindrance = strengths.hindrance.min(1.0);
        strengths
    }
}

trait Rule: Sized {
    /// `None` if this tower does not have it.
    fn of(tower: &Tower) -> Option<Self>;
    fn apply(&self, contact: &Contact, body: &mut Body);
    fn add_to(&self, strengths: &mut Strengths, interval: Interval);
}

macro_rules! effects {
    ($($name:ident),*) => {
        #[derive(Clone, Debug)]
        pub enum Effect {
            $($name($name)),*
        }

        impl Effect {
            pub fn all_of(tower: &Tower) -> Vec<Self> {
                [$($name::of(tower).map(Self::$name)),*].into_iter().flatten().collect()
            }

            #[inline]
            pub fn apply(&self, contact: &Contact, body: &mut Body) {
                match self {
                    $(Self::$name(own) => own.apply(contact, body)),*
                }
            }

            fn add_to(&self, strengths: &mut Strengths, interval: Interval) {
                match self {
                    $(Self::$name(own) => own.add_to(strengths, interval)),*
                }
            }
        }
    };
}

effects!(Slow, Burn, Strip, Stun, Knockback);

#[derive(Clone, Debug)]
pub struct Slow {
    share: f64,
    time: Ticks,
}

impl Rule for Slow {
    fn of(tower: &Tower) -> Option<Self> {
        let time = Ticks::from_seconds(tower.slow_time);
        (tower.slow > 0.0 && time > Ticks::ZERO).then_some(Self { share: tower.slow, time })
    }

    fn apply(&self, contact: &Contact, body: &mut Body) {
        if !contact.enemy.slow_immune {
            body.slow.apply(body.step.scaled(self.share), contact.now, self.time);
        }
    }

    fn add_to(&self, strengths: &mut Strengths, _: Interval) {
        strengths.hindrance += self.share;
    }
}

#[derive(Clone, Debug)]
pub struct Burn {
    per_tick: Hp,
    time: Ticks,
}

impl Rule for Burn {
    fn of(tower: &Tower) -> Option<Self> {
        let own = Self { per_tick: Hp::from_points(tower.dot / 60.0), time: Ticks::from_seconds(tower.dot_time) };
        (own.per_tick > Hp::ZERO && own.time > Ticks::ZERO).then_some(own)
    }

    fn apply(&self, contact: &Contact, body: &mut Body) {
        body.burn.apply(self.per_tick.scaled(contact.multiplier), contact.now, self.time);
    }

    fn add_to(&self, strengths: &mut Strengths, interval: Interval) {
        strengths.burn = self.per_tick;
        strengths.burn_ticks = (self.time.0 as f64).min(interval.0 as f64 / Interval::TICK.0 as f64);
    }
}

#[derive(Clone, Debug)]
pub struct Strip {
    armour: Hp,
    time: Ticks,
}

impl Rule for Strip {
    fn of(tower: &Tower) -> Option<Self> {
        let time = if tower.strip_time > 0.0 { Ticks::from_seconds(tower.strip_time) } else { Ticks::NEVER };
        Some(Self { armour: Hp::from_points(tower.strip), time }).filter(|own| own.armour > Hp::ZERO)
    }

    fn apply(&self, contact: &Contact, body: &mut Body) {
        body.strip.apply(self.armour, contact.now, self.time);
    }

    fn add_to(&self, strengths: &mut Strengths, _: Interval) {
        strengths.strip = self.armour;
    }
}

#[derive(Clone, Debug)]
pub struct Stun {
    time: Ticks,
    chance: f64,
}

impl Rule for Stun {
    fn of(tower: &Tower) -> Option<Self> {
        let time = Ticks::from_seconds(tower.stun);
        (time > Ticks::ZERO && tower.stun_chance > 0.0).then_some(Self { time, chance: tower.stun_chance })
    }

    fn apply(&self, contact: &Contact, body: &mut Body) {
        if !contact.enemy.stun_immune && contact.dice.happens(Roll::Stun, self.chance) {
            body.stun(contact.now + self.time);
        }
    }

    fn add_to(&self, strengths: &mut Strengths, interval: Interval) {
        strengths.hindrance += self.chance * self.time.seconds() / interval.seconds();
    }
}

#[derive(Clone, Debug)]
pub struct Knockback(Distance);

impl Rule for Knockback {
    fn of(tower: &Tower) -> Option<Self> {
        Some(Self(Distance::from_tiles(tower.knockback))).filter(|own| own.0 > Distance::ZERO)
    }

    fn apply(&self, contact: &Contact, body: &mut Body) {
        if !contact.enemy.knockback_immune {
            body.push_back(contact.routes, self.0);
        }
    }

    fn add_to(&self, strengths: &mut Strengths, interval: Interval) {
        strengths.hindrance += self.0.tiles() / USUAL_SPEED / interval.seconds();
    }
}
