//! What comes of each enemy: all that it splits into, summons and becomes.

use rustc_hash::FxHashSet;

use super::abilities::{AbilityStats, Offspring};
use crate::model::Trigger;
use crate::seed::branch;
use crate::sim::{CompiledLevel, Distance, EnemyKind, EnemyStats};

/// For a guess at what a summoner brings: the share of the road that it walks, and the hits that it takes.
const SHARE_WALKED: f64 = 0.5;
const HITS_TAKEN: f64 = 5.0;

/// A value for each enemy kind, made from the values and counts of its children.
pub fn over_families<T: Clone>(enemies: &[EnemyStats], make: impl Fn(EnemyKind, &[(T, f64)]) -> T) -> Vec<T> {
    let mut values: Vec<Option<T>> = vec![None; enemies.len()];
    // Validation has refused cycles of children, so every pass settles at least one more kind.
    while values.iter().any(Option::is_none) {
        for kind in (0..values.len()).map(EnemyKind) {
            if values[kind.0].is_none() {
                let child = |&(child, count): &(EnemyKind, f64)| Some((values[child.0].clone()?, count));
                let children: Option<Vec<_>> = enemies[kind.0].children.iter().map(child).collect();
                values[kind.0] = children.map(|children| make(kind, &children));
            }
        }
    }
    values.into_iter().flatten().collect()
}

impl EnemyStats {
    /// Every kind that it can bring at one step, with repeats.
    pub fn leads_to(&self) -> impl Iterator<Item = EnemyKind> {
        self.abilities.offspring.iter().map(|offspring| offspring.enemy)
    }
}

impl CompiledLevel {
    /// Whether the one leads to the other, in any number of steps.
    pub fn can_bring(&self, first: EnemyKind, wanted: EnemyKind) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::default(), Vec::from_iter(self[first].leads_to()));
        while let Some(kind) = waiting.pop() {
            if seen.insert(kind) {
                waiting.extend(self[kind].leads_to());
            }
        }
        seen.contains(&wanted)
    }
}

/// Fills in all that an enemy has by way of others. `road` is the longest.
pub(super) fn link(enemies: &mut [EnemyStats], abilities: &[AbilityStats], road: Distance) {
    let ability_of = |offspring: &Offspring| &abilities[offspring.ability.0 as usize];
    for enemy in enemies.iter_mut() {
        let ticks = SHARE_WALKED * road.0 as f64 / enemy.step.0 as f64;
        let child = |offspring: &Offspring| {
            let ability = ability_of(offspring);
            let firings = match (ability.when, offspring.count) {
                (Trigger::Every, None) => return None,
                (Trigger::Every, _) => ability.chance * ticks / 60.0 / ability.interval.seconds(),
                (Trigger::Hit, Some(_)) => ability.chance * HITS_TAKEN,
                _ => 1.0,
            };
            Some((
                offspring.enemy,
                (firings * f64::from(offspring.count.unwrap_or(1))).min(crate::model::limits::WAVE_BODIES as f64),
            ))
        };
        enemy.children = enemy.abilities.offspring.iter().filter_map(child).collect();
        enemy.brings_any_number =
            enemy.abilities.offspring.iter().any(|offspring| ability_of(offspring).when.repeats());
    }
    pass_to_parents(enemies, |enemy| &mut enemy.brings_swarm);
    pass_to_parents(enemies, |enemy| &mut enemy.brings_chance);
    pass_to_parents(enemies, |enemy| &mut enemy.brings_siege);
    pass_to_parents(enemies, |enemy| &mut enemy.brings_any_number);
    pass_to_parents(enemies, |enemy| &mut enemy.abilities.lingers);

    // The HP at which it changes form never has to be taken off it.
    let skipped = |enemy: &EnemyStats| {
        let changes = enemy.abilities.offspring.iter().filter(|offspring| offspring.count.is_none()).map(ability_of);
        enemy.hp.points()
            * changes
                .filter(|ability| ability.when == Trigger::HpBelow)
                .map(|ability| ability.share)
                .fold(0.0, f64::max)
    };
    let bulks = over_families(enemies, |kind, children: &[(f64, f64)]| {
        let own = (enemies[kind.0].hp + enemies[kind.0].shield).points() - skipped(&enemies[kind.0]);
        (own + children.iter().map(|(bulk, count)| bulk * count).sum::<f64>()).min(f64::from(f32::MAX))
    });
    let keys = over_families(enemies, |kind, children: &[(u64, f64)]| {
        children.iter().fold(enemies[kind.0].key, |key, &(child, count)| branch(branch(key, child), count as u64))
    });
    for (kind, enemy) in enemies.iter_mut().enumerate() {
        let sure = enemy.abilities.offspring.iter().filter(|offspring| !ability_of(offspring).when.repeats());
        let to_come: f64 =
            sure.map(|offspring| bulks[offspring.enemy.0] * f64::from(offspring.count.unwrap_or(1))).sum();
        enemy.bulk_to_come = to_come - skipped(enemy);
        enemy.bulk = bulks[kind];
        enemy.key = keys[kind];
    }
}

/// Sets a flag on every enemy that leads, however many steps later, to one that has it.
fn pass_to_parents(enemies: &mut [EnemyStats], flag: impl Fn(&mut EnemyStats) -> &mut bool) {
    let mut marked: Vec<usize> = (0..enemies.len()).filter(|&kind| *flag(&mut enemies[kind])).collect();
    while let Some(child) = marked.pop() {
        for (kind, parent) in enemies.iter_mut().enumerate() {
            if parent.leads_to().any(|led| led.0 == child) && !std::mem::replace(flag(parent), true) {
                marked.push(kind);
            }
        }
    }
}
