//! What a hit does besides damage. Each effect is one type, listed in `effects!` below.

use super::body::Body;
use super::dice::{Dice, Roll};
use super::{Distance, EnemyStats, Hp, Routes, Ticks};
use crate::model::Tower;

/// A hit that its victim has survived.
pub struct Contact<'a> {
    pub routes: &'a Routes,
    pub enemy: &'a EnemyStats,
    pub now: Ticks,
    /// The enemy's multiplier for the tower's type of damage.
    pub multiplier: f64,
    pub dice: Dice,
}

trait Rule: Sized {
    /// `None` if this tower does not have it.
    fn of(tower: &Tower) -> Option<Self>;
    fn apply(&self, contact: &Contact, body: &mut Body);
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
}
