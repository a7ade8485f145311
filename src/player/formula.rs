//! How a player of the first crowd model chooses: by what a formula over the tables makes of each purchase.

use std::cell::OnceCell;

use super::outlook::{Outlook, Threat};
use super::persona::{Persona, Sites, blur, for_sale};
use super::{Run, Stage, Taste};
use crate::model::Action;
use crate::sim::{EnemyKind, Gold, Placed, Point, RoadIndex, Squad, TowerKind};

#[derive(Clone, Copy)]
struct Offer {
    score: f64,
    action: Action,
    /// A wall stands there, and is sold first.
    replaces: bool,
    kind: TowerKind,
    at: Point,
}

/// The level's enemy pool on every path, and far more so what is being `sent`.
pub(super) fn expected_threats(stage: &Stage, sent: &[Squad]) -> Vec<Threat> {
    let menace = |enemy: EnemyKind| (stage.arena[enemy].hp.points() * stage.arena[enemy].step.tiles()).sqrt();
    let all: f64 = stage.pool.iter().map(|&enemy| menace(enemy)).sum();
    let mut threats: Vec<_> = stage.pool.iter().map(|&enemy| (enemy, menace(enemy) / all)).collect();
    let bulk = |enemy: EnemyKind, count: u32| stage.arena[enemy].hp.points() * f64::from(count);
    let total: f64 = sent.iter().map(|squad| bulk(squad.enemy, squad.count)).sum();
    threats.extend(sent.iter().map(|squad| (squad.enemy, 3.0 * bulk(squad.enemy, squad.count) / total.max(1e-9))));
    let on_every_path =
        |(enemy, weight)| (0..stage.arena.paths.len()).map(move |path| Threat { enemy, path: RoadIndex(path), weight });
    threats.into_iter().flat_map(on_every_path).collect()
}

impl Persona {
    /// Gives the gold in hand at which it would look again.
    pub(super) fn buy_by_formula<'a>(
        &'a self,
        stage: &'a Stage,
        run: &mut Run,
        sites: &OnceCell<Sites<'a>>,
        wave: &[Squad],
    ) -> Option<Gold> {
        let sent = if self.taste == Taste::Counter { wave } else { &[] };
        let threats = expected_threats(stage, sent);
        while let Some(offer) = self.choose(stage, run, sites, &threats) {
            if offer.replaces {
                run.act(stage, Action::Sell, offer.kind, offer.at).ok()?;
            }
            run.act(stage, offer.action, offer.kind, offer.at).ok()?;
            run.cursor += 1;
        }
        let purse = self.purse(stage, run);
        let next_price = for_sale(stage, run).map(|kind| stage.arena[kind].cost).filter(|&cost| cost > purse).min()?;
        Some(next_price + self.forgotten(stage, run))
    }

    /// What a slot is worth in gold. A skilled player sees that slots will run out before gold does.
    fn slot_rent(&self, stage: &Stage, run: &Run) -> f64 {
        let free = stage.level.tower_limit().min(stage.sites().len()).saturating_sub(run.world.towers().len());
        let to_come = run.world.gold().coins()
            + run.last_income.coins() * (stage.level.waves.len().saturating_sub(run.world.wave()) as f64).min(3.0);
        if self.taste == Taste::Spam { 0.0 } else { self.skill * to_come / free.max(1) as f64 }
    }

    /// The best offer within its means, unless a much better one is worth saving for.
    fn choose<'a>(
        &'a self,
        stage: &'a Stage,
        run: &Run,
        sites: &OnceCell<Sites<'a>>,
        threats: &[Threat],
    ) -> Option<Offer> {
        let arena = &stage.arena;
        let for_sale: Vec<_> = for_sale(stage, run).collect();
        let purse = self.purse(stage, run);
        if !for_sale.iter().any(|&kind| arena[kind].cost <= purse) {
            return None;
        }

        let Sites { survey, bias } = sites.get_or_init(|| self.sites(stage, run));
        let outlook = Outlook::new(stage, survey, &run.world, threats, self.skill);
        let rent = self.slot_rent(stage, run);
        let horizon = purse + run.last_income.scaled(2.0).max(Gold::from_coins(stage.level.gold / 3.0));
        let mut dice = self.dice(&[run.cursor as u64]);
        let whims: Vec<f64> = arena.towers.iter().map(|_| blur(&mut dice, 0.05 + 0.8 * (1.0 - self.skill))).collect();
        let (mut best_now, mut best_later) = (None::<Offer>, 0.0_f64);
        for kind in for_sale.into_iter().filter(|&kind| arena[kind].cost <= horizon) {
            let (base, cost) = (arena[kind].upgrades_from, arena[kind].cost.coins().max(0.001));
            let uses_up_a_slot = base.is_none() && arena.upgrades_of(kind).next().is_none();
            let appeal = self.appeal[kind.0] * whims[kind.0] * if uses_up_a_slot { cost / (cost + rent) } else { 1.0 };
            let wall = stage.wall.filter(|&wall| base.is_none() && wall != kind);
            let is_affordable = arena[kind].cost <= purse;
            for (slot, &standing) in outlook.standing.iter().enumerate() {
                let replaces = standing.is_some() && standing == wall;
                if standing != base && !replaces {
                    continue;
                }
                let gain = outlook.worth(slot, kind) - standing.map_or(0.0, |old| outlook.worth(slot, old));
                let score = gain * bias[slot] * appeal;
                let action = if base.is_some() { Action::Upgrade } else { Action::Build };
                let (at, to_beat) = (
                    survey.slots[slot],
                    if is_affordable { best_now.map_or(0.0, |own| own.score) } else { best_later },
                );
                if score > to_beat && (replaces || run.world.preview(arena, action, Placed { kind, at }).is_ok()) {
                    if is_affordable {
                        best_now = Some(Offer { score, action, replaces, kind, at });
                    } else {
                        best_later = score;
                    }
                }
            }
        }
        let patience = if run.world.towers().is_empty() { 0.0 } else { 0.3 + 0.3 * self.skill };
        best_now.filter(|offer| offer.score >= patience * best_later)
    }
}
