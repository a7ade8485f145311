//! The table of towers against enemies, and what it says of each family's value for gold.

use std::collections::BTreeMap;

use crate::expert::Watch;
use crate::player::{Halt, Stage, worths};
use crate::sim::{Arena, EnemyKind, TowerKind};

#[derive(Clone, Debug)]
pub struct Matchups {
    /// Those that the waves send.
    pub enemies: Vec<EnemyKind>,
    /// By enemy: its share of all the HP that they send.
    weights: Vec<f64>,
    /// Each tower on offer, and by enemy the HP that it stops for one gold.
    pub towers: Vec<(TowerKind, Vec<f64>)>,
}

impl Matchups {
    pub const MEANING: &str = "What each tower stops for its price, with the towers that it is an upgrade of, as a \
                               share of the best against that enemy. From practice fights on this map.";

    pub(super) fn of(stage: &Stage, watch: Watch) -> Result<Self, Halt> {
        let mut sent = BTreeMap::<EnemyKind, f64>::new();
        for wave in stage.lineups() {
            for squad in wave.squads.iter().filter(|squad| squad.count > 0) {
                *sent.entry(squad.enemy).or_default() +=
                    f64::from(squad.count) * stage.arena[squad.enemy].bulk * wave.hp_scale;
            }
        }
        let (enemies, all) = (Vec::from_iter(sent.keys().copied()), sent.values().sum::<f64>());
        let towers = worths(stage, &enemies, watch.cancel)?;
        Ok(Self { enemies, weights: sent.values().map(|hp| hp / all).collect(), towers })
    }

    /// For each tower, by enemy: from 0 to 1 for the best.
    pub fn rows(&self) -> Vec<(TowerKind, Vec<f64>)> {
        let best = self.best(|_| true);
        let relative = |worth: &[f64]| worth.iter().zip(&best).map(|(own, best)| own / best.max(1e-12)).collect();
        self.towers.iter().map(|(kind, worth)| (*kind, relative(worth))).collect()
    }

    /// By enemy, of the chosen towers.
    fn best(&self, is_chosen: impl Fn(TowerKind) -> bool) -> Vec<f64> {
        let chosen = Vec::from_iter(self.towers.iter().filter(|own| is_chosen(own.0)));
        (0..self.enemies.len()).map(|enemy| chosen.iter().map(|own| own.1[enemy]).fold(0.0, f64::max)).collect()
    }

    /// Of the best of the chosen towers, over all that the level sends.
    pub(super) fn value(&self, is_chosen: impl Fn(TowerKind) -> bool) -> f64 {
        let chosen = self.towers.iter().filter(|own| is_chosen(own.0));
        chosen
            .map(|own| own.1.iter().zip(&self.weights).map(|(worth, weight)| worth * weight).sum())
            .fold(0.0, f64::max)
    }

    /// How a family compares with the best of `rivals`, against the enemy for which that is most in its favour.
    pub(super) fn best_case(&self, arena: &Arena, family: TowerKind, rivals: &[TowerKind]) -> f64 {
        let own = self.best(|kind| arena.family_of(kind) == family);
        let theirs = self.best(|kind| rivals.contains(&arena.family_of(kind)));
        own.iter().zip(theirs).map(|(own, theirs)| own / theirs.max(1e-12)).fold(0.0, f64::max)
    }

    /// The enemies that no other family hurts.
    pub(super) fn left_to(&self, arena: &Arena, family: TowerKind) -> Vec<EnemyKind> {
        let [own, others] = [true, false].map(|is_own| self.best(|kind| (arena.family_of(kind) == family) == is_own));
        (0..own.len())
            .filter(|&enemy| own[enemy] > 0.0 && others[enemy] == 0.0)
            .map(|enemy| self.enemies[enemy])
            .collect()
    }
}
