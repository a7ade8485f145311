//! The table of towers against enemies, and what it says of each tower's value for gold.

use std::sync::atomic::AtomicBool;

use crate::expert::{Offer, Watch};
use crate::player::{Halt, Stage};
use crate::sim::{CompiledLevel, EnemyKind, Gold, TowerKind};

#[derive(Clone, Debug)]
pub struct Matchups {
    /// Those that the waves send, as they first come.
    pub enemies: Vec<EnemyKind>,
    /// By enemy: its share of all the HP that they send.
    weights: Vec<f64>,
    /// Each tower that can be bought, and by enemy the HP that it stops for one gold.
    pub towers: Vec<(TowerKind, Vec<f64>)>,
    /// Only these are held against another.
    affordable: Vec<TowerKind>,
}

impl Matchups {
    pub const MEANING: &str = "What each tower stops for its price, with the towers that it is an upgrade of, as a \
                               share of the best against that enemy. From practice fights on this map.";

    pub(super) fn of(stage: &Stage, offer: &Offer, watch: Watch) -> Result<Self, Halt> {
        let (mut enemies, mut sent) = (Vec::new(), Vec::new());
        for wave in stage.lineups() {
            for squad in wave.squads.iter().filter(|squad| squad.count > 0) {
                let index = enemies.iter().position(|&enemy| enemy == squad.enemy).unwrap_or_else(|| {
                    enemies.push(squad.enemy);
                    sent.push(0.0);
                    sent.len() - 1
                });
                sent[index] +=
                    f64::from(squad.count) * stage.compiled[squad.enemy].bulk * wave.hp_scale * squad.hp_scale.factor();
            }
        }
        let mut towers = worths(&offer.stage, &enemies, watch.cancel)?;
        if stage.compiled.buyable().any(|kind| !offer.has(kind)) {
            towers.extend(worths(stage, &enemies, watch.cancel)?.into_iter().filter(|(kind, _)| !offer.has(*kind)));
        }
        towers.sort_by_key(|(kind, _)| *kind);
        let all: f64 = sent.iter().sum();
        Ok(Self {
            enemies,
            weights: sent.iter().map(|hp| hp / all).collect(),
            towers,
            affordable: offer.towers.clone(),
        })
    }

    /// For each tower, by enemy: from 0 to 1 for the best.
    pub fn rows(&self) -> Vec<(TowerKind, Vec<f64>)> {
        let best = self.best_affordable(|_| true);
        let relative =
            |worths: &[f64]| worths.iter().zip(&best).map(|(worth, &best)| ratio(*worth, best).min(1.0)).collect();
        self.towers.iter().map(|(kind, worths)| (*kind, relative(worths))).collect()
    }

    /// By enemy, of the chosen towers.
    fn best(&self, is_chosen: impl Fn(TowerKind) -> bool) -> Vec<f64> {
        let chosen = Vec::from_iter(self.towers.iter().filter(|(kind, _)| is_chosen(*kind)));
        (0..self.enemies.len())
            .map(|enemy| chosen.iter().map(|(_, worths)| worths[enemy]).fold(0.0, f64::max))
            .collect()
    }

    fn best_affordable(&self, is_chosen: impl Fn(TowerKind) -> bool) -> Vec<f64> {
        self.best(|kind| self.affordable.contains(&kind) && is_chosen(kind))
    }

    /// Over all that the level sends.
    pub(super) fn value_of(&self, tower: TowerKind) -> f64 {
        self.best(|kind| kind == tower).iter().zip(&self.weights).map(|(worth, weight)| worth * weight).sum()
    }

    /// The value of the best of these towers over that of the best other, against only the enemies that these can hurt.
    /// 0 if those are a small part of what the level sends.
    pub(super) fn lead_where_it_can_hit(&self, is_chosen: impl Fn(TowerKind) -> bool) -> f64 {
        const LEAST_PART: f64 = 0.3;
        let hurt = self.best_affordable(&is_chosen).into_iter().map(|worth| f64::from(worth > 0.0));
        let weights = Vec::from_iter(hurt.zip(&self.weights).map(|(is_hurt, weight)| is_hurt * weight));
        let (is_enough, narrowed) = (weights.iter().sum::<f64>() >= LEAST_PART, Self { weights, ..self.clone() });
        if is_enough { narrowed.value(&is_chosen) / narrowed.value(|kind| !is_chosen(kind)).max(1e-12) } else { 0.0 }
    }

    /// Of the best of the chosen towers that somebody could afford.
    pub(super) fn value(&self, is_chosen: impl Fn(TowerKind) -> bool) -> f64 {
        self.affordable.iter().filter(|&&kind| is_chosen(kind)).map(|&kind| self.value_of(kind)).fold(0.0, f64::max)
    }

    /// How a tower compares with the best of `rivals`, against the enemy for which that is most in its favour. Each
    /// stands for itself and all that it leads to.
    pub(super) fn best_case(&self, compiled: &CompiledLevel, tower: TowerKind, rivals: &[TowerKind]) -> f64 {
        let leads_to = |kind| compiled.lineage(kind).any(|base| base == tower);
        let its = if self.affordable.contains(&tower) { self.best_affordable(leads_to) } else { self.best(leads_to) };
        let theirs = self.best_affordable(|kind| compiled.lineage(kind).any(|base| rivals.contains(&base)));
        its.into_iter().zip(theirs).map(|(its, theirs)| ratio(its, theirs)).fold(0.0, f64::max)
    }

    /// The enemies that no other family hurts.
    pub(super) fn left_to(&self, compiled: &CompiledLevel, family: TowerKind) -> Vec<EnemyKind> {
        let [its, others] = [true, false]
            .map(|is_member| self.best_affordable(|kind| (compiled.family_of(kind) == family) == is_member));
        let left = (0..its.len()).filter(|&enemy| its[enemy] > 0.0 && others[enemy] == 0.0);
        left.map(|enemy| self.enemies[enemy]).collect()
    }

    /// Whether it stops nothing and earns nothing, but can stand in the way.
    pub(super) fn is_mere_wall(&self, compiled: &CompiledLevel, family: TowerKind) -> bool {
        let mut members = self.affordable.iter().filter(|&&kind| compiled.family_of(kind) == family);
        let can_stand = compiled.maze.is_some() && self.affordable.contains(&family);
        can_stand && members.all(|&kind| compiled[kind].earns == Gold::ZERO && self.value_of(kind) == 0.0)
    }
}

fn ratio(worth: f64, other: f64) -> f64 {
    worth / other.max(1e-12)
}

/// For each tower that can be bought, and each of `enemies`: the HP that it stops for one gold.
fn worths(stage: &Stage, enemies: &[EnemyKind], cancel: &AtomicBool) -> Result<Vec<(TowerKind, Vec<f64>)>, Halt> {
    let row = |kind| {
        Watch::silent(cancel).check()?;
        Ok((kind, enemies.iter().map(|&enemy| stage.playbook().value_for_gold(kind, enemy)).collect()))
    };
    stage.compiled.buyable().map(row).collect()
}
