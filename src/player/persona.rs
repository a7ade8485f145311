//! A simulated member of a crowd. It buys what looks best to it; skill is how well it sees, taste is what it likes.

use rand::{RngExt, SeedableRng};

use super::outlook::Outlook;
use super::{Run, Stage};
use crate::model::{Action, Crowd};
use crate::seed::{self, Purpose, Rng};
use crate::sim::{EnemyKind, Gold, Lineup, Point, TowerKind, TowerStats};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Taste {
    Value,
    Spam,
    Upgrades,
    Control,
    Counter,
    Careless,
}

impl Taste {
    /// Each with its share of a crowd.
    const SHARES: [(Self, f64); 6] = [
        (Self::Value, 0.40),
        (Self::Spam, 0.10),
        (Self::Upgrades, 0.12),
        (Self::Control, 0.14),
        (Self::Counter, 0.14),
        (Self::Careless, 0.10),
    ];

    pub fn describe(self) -> &'static str {
        match self {
            Self::Value => "value for gold",
            Self::Spam => "cheap spam",
            Self::Upgrades => "few upgraded towers",
            Self::Control => "splash and slow",
            Self::Counter => "counters the next wave",
            Self::Careless => "careless",
        }
    }

    fn at(mut share: f64) -> Self {
        let found = Self::SHARES.into_iter().find(|(_, own)| {
            share -= own;
            share < 0.0
        });
        found.map_or(Self::Value, |(taste, _)| taste)
    }

    /// The power of the price by which a gain is divided.
    fn price_sensitivity(self) -> f64 {
        match self {
            Self::Spam => 2.2,
            Self::Upgrades => 0.5,
            _ => 1.0,
        }
    }

    fn liking(self, tower: &TowerStats) -> f64 {
        match self {
            Self::Upgrades if tower.upgrades_from.is_some() => 2.5,
            Self::Spam if tower.upgrades_from.is_some() => 0.4,
            Self::Control if tower.slow > 0.0 || tower.hits_several() => 2.0,
            _ => 1.0,
        }
    }
}

pub struct Persona {
    pub skill: f64,
    pub taste: Taste,
    seed: u64,
    /// By surveyed slot: how much better or worse it looks to this player than it is.
    slot_bias: Vec<f64>,
    /// By tower kind: its taste and habits, over the price.
    appeal: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Offer {
    score: f64,
    action: Action,
    kind: TowerKind,
    at: Point,
}

impl Persona {
    /// Skills and tastes are dealt out evenly rather than at random, so that two draws differ as little as they can.
    pub fn draw(stage: &Stage, crowd: &Crowd, size: usize, seed: u64) -> Vec<Self> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let mut rng = Rng::seed_from_u64(seed);
        let first_taste: f64 = rng.random();
        let personas = (0..size).map(|index| {
            let rank = (index as f64 + rng.random::<f64>()) / size as f64;
            let skill = (crowd.skill + crowd.spread * (2.0 * rank - 1.0)).clamp(0.0, 1.0);
            Self::new(stage, skill, Taste::at((first_taste + index as f64 * GOLDEN_RATIO).fract()), &mut rng)
        });
        personas.collect()
    }

    fn new(stage: &Stage, skill: f64, taste: Taste, rng: &mut Rng) -> Self {
        let skill = if taste == Taste::Careless { skill * 0.3 } else { skill };
        let slot_bias = stage.survey().slots.iter().map(|_| blur(rng, 0.03 + 0.6 * (1.0 - skill))).collect();
        let appeal = stage.arena.towers.iter().map(|tower| {
            let price = libm::pow(tower.cost.coins().max(0.001), taste.price_sensitivity());
            taste.liking(tower) * blur(rng, 0.05 + 0.4 * (1.0 - skill)) / price
        });
        Self { skill, taste, appeal: appeal.collect(), slot_bias, seed: rng.random() }
    }

    pub fn build(&self, stage: &Stage, run: &mut Run, next: &Lineup) {
        let distracted = self.taste == Taste::Careless && self.dice(&[u64::MAX, run.wave as u64]).random_bool(0.25);
        if distracted && run.wave > 0 {
            return;
        }
        let sent = if self.taste == Taste::Counter { next.squads.as_slice() } else { &[] };
        let menace = |enemy: EnemyKind| (stage.arena[enemy].hp.points() * stage.arena[enemy].step.tiles()).sqrt();
        let all: f64 = stage.pool.iter().map(|&enemy| menace(enemy)).sum();
        let mut threats: Vec<_> = stage.pool.iter().map(|&enemy| (enemy, menace(enemy) / all)).collect();
        let bulk = |enemy: EnemyKind, count: u32| stage.arena[enemy].hp.points() * f64::from(count);
        let total: f64 = sent.iter().map(|squad| bulk(squad.enemy, squad.count)).sum();
        threats.extend(sent.iter().map(|squad| (squad.enemy, 3.0 * bulk(squad.enemy, squad.count) / total.max(1e-9))));
        while let Some(offer) = self.choose(stage, run, &threats) {
            if run.act(stage, offer.action, offer.kind, offer.at).is_err() {
                return;
            }
            run.cursor += 1;
        }
    }

    /// Chance depends on which purchase this is and not on when it is made, so a little more gold changes little.
    fn dice(&self, path: &[u64]) -> Rng {
        seed::rng(self.seed, Purpose::Purchase, path)
    }

    /// What a slot is worth in gold. A skilled player sees that slots will run out before gold does.
    fn slot_rent(&self, stage: &Stage, run: &Run) -> f64 {
        let free = stage.level.tower_limit().min(stage.survey().slots.len()).saturating_sub(run.towers().len());
        let to_come = run.gold.coins()
            + run.last_income.coins() * (stage.level.waves.len().saturating_sub(run.wave) as f64).min(3.0);
        if self.taste == Taste::Spam { 0.0 } else { self.skill * to_come / free.max(1) as f64 }
    }

    /// The best offer within its means, unless a much better one is worth saving for.
    fn choose(&self, stage: &Stage, run: &Run, threats: &[(EnemyKind, f64)]) -> Option<Offer> {
        let (arena, survey) = (&stage.arena, stage.survey());
        let is_for_sale = |kind: &TowerKind| match arena[*kind].upgrades_from {
            Some(base) => run.towers().iter().any(|own| own.kind == base),
            None => run.has_room(stage),
        };
        let for_sale: Vec<_> = arena.tower_kinds().filter(is_for_sale).collect();
        // Novices forget to spend part of what they earn.
        let forgotten =
            (run.earned - Gold::from_coins(stage.level.gold)).scaled(0.6 * (1.0 - self.skill) * (1.0 - self.skill));
        let purse = (run.gold - forgotten).max(Gold::ZERO);
        if !for_sale.iter().any(|&kind| arena[kind].cost <= purse) {
            return None;
        }

        let outlook = Outlook::new(stage, run, threats, self.skill);
        let rent = self.slot_rent(stage, run);
        let horizon = purse + run.last_income.scaled(2.0).max(Gold::from_coins(stage.level.gold / 3.0));
        let mut dice = self.dice(&[run.cursor as u64]);
        let whims: Vec<f64> = arena.towers.iter().map(|_| blur(&mut dice, 0.05 + 0.8 * (1.0 - self.skill))).collect();
        let (mut best_now, mut best_later) = (None::<Offer>, 0.0_f64);
        for kind in for_sale.into_iter().filter(|&kind| arena[kind].cost <= horizon) {
            let (base, cost) = (arena[kind].upgrades_from, arena[kind].cost.coins().max(0.001));
            let uses_up_a_slot = base.is_none() && arena.upgrades_of(kind).next().is_none();
            let appeal = self.appeal[kind.0] * whims[kind.0] * if uses_up_a_slot { cost / (cost + rent) } else { 1.0 };
            for slot in (0..survey.slots.len()).filter(|&slot| outlook.standing[slot] == base) {
                let gain = outlook.worth(slot, kind) - base.map_or(0.0, |base| outlook.worth(slot, base));
                let score = gain * self.slot_bias[slot] * appeal;
                if arena[kind].cost > purse {
                    best_later = best_later.max(score);
                } else if score > best_now.map_or(0.0, |offer| offer.score) {
                    let action = if base.is_some() { Action::Upgrade } else { Action::Build };
                    best_now = Some(Offer { score, action, kind, at: survey.slots[slot] });
                }
            }
        }
        let patience = if run.towers().is_empty() { 0.0 } else { 0.3 + 0.3 * self.skill };
        best_now.filter(|offer| offer.score >= patience * best_later)
    }
}

/// A factor near 1 whose logarithm is bell-shaped with this standard deviation.
fn blur(rng: &mut Rng, deviation: f64) -> f64 {
    let bell = (0..3).map(|_| rng.random::<f64>()).sum::<f64>() * 2.0 - 3.0;
    libm::exp(bell * deviation)
}
