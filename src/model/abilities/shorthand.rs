//! The flat fields of a row, such as `slow` and `splits`, as the abilities that they are short for.

use super::{Ability, Reach, Status, Trigger};
use crate::model::{Enemy, Tower, limits};

/// Half a tick. A shorter time is none.
const INSTANT: f64 = 1.0 / 120.0;

/// An ability, and the status that was made for it.
pub struct LongForm {
    pub ability: Ability,
    pub status: Option<Status>,
}

impl From<Ability> for LongForm {
    fn from(ability: Ability) -> Self {
        Self { ability, status: None }
    }
}

impl LongForm {
    fn giving(status: Status, ability: Ability) -> Self {
        Self { ability: Ability { apply: Some(status.id.clone()), ..ability }, status: Some(status) }
    }
}

impl Tower {
    /// What its flat fields stand for, in the order that they take effect, which is before its `abilities`.
    pub fn long_forms(&self) -> Vec<LongForm> {
        let on_hit = || Ability::new(Trigger::Hit, Reach::Target);
        let grouped = |id: &str, group: &str, duration| Status { group: group.to_owned(), ..Status::new(id, duration) };
        let slow = (self.slow > 0.0 && self.slow_time >= INSTANT)
            .then(|| Status { speed: 1.0 - self.slow, ..grouped("slowed", "slow", Some(self.slow_time)) });
        let burn = (self.dot > 0.0 && self.dot_time >= INSTANT)
            .then(|| Status { dot: self.dot, ..grouped("burning", "dot", Some(self.dot_time)) });
        let strip = (self.strip > 0.0).then(|| Status {
            armour: -self.strip,
            ..grouped("stripped", "strip", Some(self.strip_time).filter(|&time| time > 0.0))
        });
        let stun = (self.stun >= INSTANT && self.stun_chance > 0.0).then(|| {
            let status = Status { stunned: true, ..Status::new("stunned", Some(self.stun)) };
            LongForm::giving(status, Ability { chance: self.stun_chance, ..on_hit() })
        });
        let knockback = (self.knockback > 0.0).then(|| Ability { knockback: Some(self.knockback), ..on_hit() }.into());
        let boost = (self.boost > 0.0 || self.boost_flat > 0.0).then(|| {
            let (boost, boost_flat, stacks) = (self.boost, self.boost_flat, limits::STANDING_TOWERS as u32);
            let status = Status { boost, boost_flat, stacks, ..Status::new("boosted", None) };
            LongForm::giving(status, Ability::new(Trigger::Standing, Reach::Towers))
        });
        let earns = (self.earns > 0.0)
            .then(|| Ability { gold: Some(self.earns), ..Ability::new(Trigger::WaveEnd, Reach::Itself) }.into());
        let lasting = [slow, burn, strip].into_iter().flatten().map(|status| LongForm::giving(status, on_hit()));
        lasting.chain([stun, knockback, boost, earns].into_iter().flatten()).collect()
    }
}

impl Enemy {
    /// As for a tower.
    pub fn long_forms(&self) -> Vec<LongForm> {
        let heal = (self.heal > 0.0).then(|| Ability {
            radius: self.heal_range,
            heal: Some(self.heal),
            ..Ability::every(self.heal_interval, Reach::Enemies)
        });
        let splits = (!self.splits.is_empty())
            .then(|| Ability { spawn: Some(self.splits.clone()), ..Ability::new(Trigger::Death, Reach::Itself) });
        [heal, splits].into_iter().flatten().map(LongForm::from).collect()
    }
}
