//! The tower family that is the best answer to a wave, by the players' practice fights. It should keep changing.

use crate::player::Stage;
use crate::search::rules::Constraints;
use crate::sim::{Lineup, TowerKind};

/// Of a larger table, only so many are compared.
const MOST_FAMILIES: usize = 12;

/// Each by its first tower. There are none where the level does not resist cheap play.
pub fn compared_families(stage: &Stage) -> Vec<TowerKind> {
    let families = stage.compiled.first_towers().into_iter().filter(|&family| !stage.is_mere_wall(family));
    families.take(if stage.level.resists_cheap_play() { MOST_FAMILIES } else { 0 }).collect()
}

pub struct Answers {
    /// By family, and by enemy kind: the gold that it takes to stop one. There are none where the rule is off.
    prices: Vec<Vec<f64>>,
    /// By wave so far.
    given: Vec<Option<usize>>,
}

impl Answers {
    pub fn new(constraints: &Constraints) -> Self {
        let stage = constraints.stage;
        let prices = compared_families(stage).into_iter().map(|family| {
            let mut prices = vec![0.0; constraints.families.len()];
            for &enemy in &constraints.cast {
                prices[enemy.0] =
                    constraints.families[enemy.0].hp / stage.playbook().value_for_gold(family, enemy).max(1e-9);
            }
            prices
        });
        Self { prices: prices.collect(), given: Vec::new() }
    }

    pub fn add(&mut self, lineup: &Lineup) {
        self.given.push(self.best_against(lineup));
    }

    /// From 0 to 1: half if the last wave had the same answer, and half by how many of all have had it.
    pub fn sameness(&self, lineup: &Lineup) -> f64 {
        let (Some(answer), Some(&last)) = (self.best_against(lineup), self.given.last()) else { return 0.0 };
        let share = self.given.iter().filter(|&&given| given == Some(answer)).count() as f64 / self.given.len() as f64;
        share.midpoint(f64::from(last == Some(answer)))
    }

    fn best_against(&self, lineup: &Lineup) -> Option<usize> {
        let price = |family: usize| {
            lineup.squads.iter().map(|squad| self.prices[family][squad.enemy.0] * f64::from(squad.count)).sum::<f64>()
        };
        (0..self.prices.len()).min_by(|&a, &b| price(a).total_cmp(&price(b)))
    }
}
