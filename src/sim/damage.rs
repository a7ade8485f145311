//! What a hit does to an enemy's HP. Fights use the exact figure; players and the search use its mean.

use super::dice::{Dice, Roll};
use super::{EnemyStats, Hp, TowerStats};

/// The longest that a tower is taken to stay on one enemy, in seconds.
const LONGEST_LOCK: f64 = 4.0;

/// A hit, split between shield and HP.
#[derive(Clone, Copy)]
pub(super) struct Wound {
    pub to_shield: Hp,
    pub to_hp: Hp,
}

/// What this enemy multiplies that tower's damage by.
#[inline]
pub fn multiplier(tower: &TowerStats, enemy: &EnemyStats) -> f64 {
    enemy.multipliers.get(tower.damage_type).copied().unwrap_or(1.0)
}

/// A shot's factor after `streak` earlier ones in a row at the same enemy.
#[inline]
pub(super) fn ramp(tower: &TowerStats, streak: f64) -> f64 {
    (1.0 + tower.ramp * streak).min(tower.ramp_limit)
}

/// One hit's factor, and whether it is critical.
#[inline]
pub(super) fn roll(tower: &TowerStats, dice: Dice) -> (f64, bool) {
    let is_critical = dice.happens(Roll::Critical, tower.crit_chance);
    let critical = if is_critical { tower.crit_factor } else { 1.0 };
    (dice.factor(Roll::Damage, tower.damage_spread) * critical, is_critical)
}

/// The factor, then the shield, then flat and percentage armour.
#[inline]
pub(super) fn wound(enemy: &EnemyStats, damage: Hp, factor: f64, shield: Hp, stripped: Hp) -> Wound {
    let damage = if factor == 1.0 { damage } else { damage.scaled(factor) };
    let to_shield = damage.min(shield);
    let through = (damage - to_shield - (enemy.armour - stripped).max(Hp::ZERO)).max(Hp::ZERO);
    Wound { to_shield, to_hp: if enemy.resist > 0.0 { through.scaled(1.0 - enemy.resist) } else { through } }
}

/// What one shot does to one enemy with no shield, on average.
#[derive(Clone, Copy, Default)]
pub struct MeanShot {
    /// HP taken at once.
    pub hit: f64,
    /// HP burnt before the next shot.
    pub burn: f64,
    /// The share of the shots it has time for that are fired, land and are not dodged. `hit` and `burn` are of those.
    pub lands: f64,
}

impl MeanShot {
    /// Against an enemy that has lost `stripped` of its armour.
    pub fn of(tower: &TowerStats, enemy: &EnemyStats, stripped: Hp) -> Self {
        if !tower.hits.reaches(enemy.flying) {
            return Self::default();
        }
        let multiplier = multiplier(tower, enemy);
        let locked = (enemy.hp.points() / tower.damage.points().max(1e-9) * tower.interval.seconds()).min(LONGEST_LOCK);
        let factor = multiplier * ramp(tower, (locked / tower.interval.seconds() - 1.0).max(0.0) / 2.0);
        let with = |factor: f64| wound(enemy, tower.damage, factor, Hp::ZERO, stripped).to_hp.points();
        let locked = locked.max(tower.interval.seconds());
        let aiming = locked / (locked + tower.wind_up.seconds());
        Self {
            hit: with(factor) + tower.crit_chance * (with(factor * tower.crit_factor) - with(factor)),
            burn: tower.burn_per_shot * multiplier,
            lands: (1.0 - tower.miss_chance) * (1.0 - enemy.dodge) * aiming,
        }
    }
}
