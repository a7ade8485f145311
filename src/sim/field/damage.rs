//! What a hit does to an enemy's HP. Fights use the exact figure; players and the search use its mean.

use super::statuses::Guard;
use crate::sim::compiled::tower::Penetration;
use crate::sim::dice::{Dice, Roll};
use crate::sim::{EnemyKind, EnemyStats, Hp, TowerStats};

/// The longest that a tower is taken to stay on one enemy, in seconds.
const LONGEST_LOCK: f64 = 4.0;

/// A hit, split between shield and HP.
#[derive(Clone, Copy)]
pub(super) struct Wound {
    pub to_shield: Hp,
    pub to_hp: Hp,
}

/// What that tower's damage is multiplied by against this enemy, by its type and by the enemy's tags.
#[inline]
pub fn multiplier(tower: &TowerStats, kind: EnemyKind, enemy: &EnemyStats) -> f64 {
    enemy.multipliers.get(tower.damage_type).copied().unwrap_or(1.0) * tower.bonus.get(kind.0).copied().unwrap_or(1.0)
}

/// A shot's factor after `streak` earlier ones in a row at the same enemy.
#[inline]
pub(in crate::sim) fn ramp(tower: &TowerStats, streak: f64) -> f64 {
    (1.0 + tower.ramp * streak).min(tower.ramp_limit)
}

/// One hit's factor, and whether it is critical.
#[inline]
pub(in crate::sim) fn roll(tower: &TowerStats, dice: Dice) -> (f64, bool) {
    let is_critical = dice.happens(Roll::Critical, tower.crit_chance);
    let critical = if is_critical { tower.crit_factor } else { 1.0 };
    (dice.factor(Roll::Damage, tower.damage_spread) * critical, is_critical)
}

/// The factor, then the shield, then flat armour, and last the shares. The shield too takes `damage_taken` times as much.
#[inline(always)]
pub(super) fn wound(
    enemy: &EnemyStats,
    damage: Hp,
    factor: f64,
    penetration: Penetration,
    shield: Hp,
    guard: Guard,
) -> Wound {
    let times = |amount: Hp, factor: f64| if factor == 1.0 { amount } else { amount.scaled(factor) };
    let (damage, taken) = (times(damage, factor), guard.damage_taken);
    let (mut to_shield, mut rest) = (Hp::ZERO, damage);
    if shield > Hp::ZERO {
        to_shield = times(damage, taken).min(shield);
        rest = if to_shield < shield { Hp::ZERO } else { damage - times(shield, 1.0 / taken).min(damage) };
    }
    let mut through = rest;
    if guard.armour > Hp::ZERO {
        through = (rest - times(guard.armour, 1.0 - penetration.ignored)).max(rest.scaled(penetration.least));
        if penetration.is_whole {
            through = Hp::from_points(through.points().ceil());
        }
    }
    Wound { to_shield, to_hp: times(through, (1.0 - enemy.resist) * taken) }
}

/// The HP that one shot takes at once off one enemy with no shield and no status, on average.
pub fn mean_hit(tower: &TowerStats, kind: EnemyKind, enemy: &EnemyStats) -> f64 {
    if !tower.hits.reaches(enemy.flying) {
        return 0.0;
    }
    let locked = (enemy.hp.points() / tower.damage.points().max(1e-9) * tower.interval.seconds()).min(LONGEST_LOCK);
    let factor = multiplier(tower, kind, enemy) * ramp(tower, (locked / tower.interval.seconds() - 1.0).max(0.0) / 2.0);
    let guard = Guard { armour: enemy.armour, damage_taken: 1.0 };
    let with = |factor: f64| wound(enemy, tower.damage, factor, tower.penetration, Hp::ZERO, guard).to_hp.points();
    with(factor) + tower.crit_chance * (with(factor * tower.crit_factor) - with(factor))
}
