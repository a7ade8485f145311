//! A simulated member of a crowd. It buys what looks best to it; skill is how well it sees, taste is what it likes.

use rand::{RngExt, SeedableRng};

use super::survey::{Survey, victims};
use super::{Run, Stage};
use crate::model::{Action, Crowd};
use crate::seed::{self, Purpose, Rng};
use crate::sim::{Distance, EnemyKind, Gold, Hp, Lineup, Point, TowerKind, TowerStats};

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
            Self::Control if tower.slow > 0.0 || victims(tower) > 1.0 => 2.0,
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
        let mut threats: Vec<_> = stage.pool.iter().map(|&enemy| (enemy, 1.0 / stage.pool.len() as f64)).collect();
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

    /// The best offer within its means, unless a much better one is worth saving for.
    fn choose(&self, stage: &Stage, run: &Run, threats: &[(EnemyKind, f64)]) -> Option<Offer> {
        let (arena, survey) = (&stage.arena, stage.survey());
        let is_for_sale = |kind: &TowerKind| match arena[*kind].upgrades_from {
            Some(base) => run.towers().iter().any(|own| own.kind == base),
            None => run.has_room(stage),
        };
        let for_sale: Vec<_> = arena.tower_kinds().filter(is_for_sale).collect();
        if !for_sale.iter().any(|&kind| arena[kind].cost <= run.gold) {
            return None;
        }

        let outlook = Outlook::new(stage, run, threats);
        let horizon = run.gold + run.last_income.scaled(2.0).max(Gold::from_coins(stage.level.gold / 3.0));
        let mut dice = self.dice(&[run.cursor as u64]);
        let whims: Vec<f64> = arena.towers.iter().map(|_| blur(&mut dice, 0.05 + 0.8 * (1.0 - self.skill))).collect();
        let (mut best_now, mut best_later) = (None::<Offer>, 0.0_f64);
        for kind in for_sale.into_iter().filter(|&kind| arena[kind].cost <= horizon) {
            let base = arena[kind].upgrades_from;
            for slot in (0..survey.slots.len()).filter(|&slot| outlook.standing[slot] == base) {
                let gain = outlook.worth(slot, kind) - base.map_or(0.0, |base| outlook.worth(slot, base));
                let score = gain * self.slot_bias[slot] * self.appeal[kind.0] * whims[kind.0];
                if arena[kind].cost > run.gold {
                    best_later = best_later.max(score);
                } else if score > best_now.map_or(0.0, |offer| offer.score) {
                    let action = if base.is_some() { Action::Upgrade } else { Action::Build };
                    best_now = Some(Offer { score, action, kind, at: survey.slots[slot] });
                }
            }
        }
        let patience = if run.towers().is_empty() { 0.0 } else { 0.35 + 0.5 * self.skill };
        best_now.filter(|offer| offer.score >= patience * best_later)
    }
}

/// A factor near 1 whose logarithm is bell-shaped with this standard deviation.
fn blur(rng: &mut Rng, deviation: f64) -> f64 {
    let bell = (0..3).map(|_| rng.random::<f64>()).sum::<f64>() * 2.0 - 3.0;
    libm::exp(bell * deviation)
}

/// What one more tower would add, given those that stand. Enemies and roads that are poorly covered count for more.
struct Outlook<'a> {
    stage: &'a Stage,
    survey: &'a Survey,
    /// By surveyed slot.
    standing: Vec<Option<TowerKind>>,
    /// By tower kind and road.
    need: Vec<f64>,
    /// The standing towers, each with its slot and the worth of its damage.
    neighbours: Vec<(usize, TowerKind, f64)>,
}

impl<'a> Outlook<'a> {
    fn new(stage: &'a Stage, run: &Run, threats: &[(EnemyKind, f64)]) -> Self {
        let (arena, survey) = (&stage.arena, stage.survey());
        let towers: Vec<_> = run.towers().iter().map(|own| (survey.slot_index[&own.at], own.kind)).collect();
        let roads = arena.roads.len();
        let mut need = vec![0.0; arena.towers.len() * roads];
        for &(enemy, weight) in threats {
            let one_tower = arena.tower_kinds().map(|kind| survey.bite(kind, enemy)).fold(1e-9, f64::max) * 2.0;
            for road in 0..roads {
                let cover =
                    towers.iter().map(|&(slot, kind)| survey.bite(kind, enemy) * survey.reach(slot, kind)[road]);
                let shortage = weight / (one_tower + cover.sum::<f64>());
                arena.tower_kinds().for_each(|kind| need[kind.0 * roads + road] += shortage * survey.bite(kind, enemy));
            }
        }
        let mut outlook =
            Self { stage, survey, standing: vec![None; survey.slots.len()], need, neighbours: Vec::new() };
        for (slot, kind) in towers {
            outlook.standing[slot] = Some(kind);
            outlook.neighbours.push((slot, kind, outlook.damage_worth(slot, kind)));
        }
        outlook
    }

    fn damage_worth(&self, slot: usize, kind: TowerKind) -> f64 {
        let reach = self.survey.reach(slot, kind);
        reach.iter().zip(&self.need[kind.0 * reach.len()..]).map(|(reach, need)| reach * need).sum()
    }

    fn worth(&self, slot: usize, kind: TowerKind) -> f64 {
        let tower = &self.stage.arena[kind];
        let supports = tower.slow > 0.0 || tower.boost > 0.0 || tower.boost_flat > Hp::ZERO || tower.strip > Hp::ZERO;
        self.damage_worth(slot, kind) + if supports { self.support_worth(slot, kind) } else { 0.0 }
    }

    /// The share by which it would improve each tower around it.
    fn support_worth(&self, slot: usize, kind: TowerKind) -> f64 {
        let (arena, at) = (&self.stage.arena, self.survey.slots[slot]);
        let tower = &arena[kind];
        let road = self.survey.reach(slot, kind).iter().sum::<f64>();
        let presence = (road / 4.0).min(1.0) * victims(tower).min(2.0);
        let (mut boosted, mut helped, mut rivals) = (0.0, 0.0, 1.0);
        for &(other_slot, other_kind, worth) in self.neighbours.iter().filter(|own| own.0 != slot) {
            let (other, there) = (&arena[other_kind], self.survey.slots[other_slot]);
            let of_a_hit = |extra: Hp| extra.points() / other.damage.points().max(1e-9);
            if at.is_within(tower.range, there) {
                boosted += worth * (tower.boost + of_a_hit(tower.boost_flat));
            }
            if at.is_within(Distance((tower.range + other.range).0 * 2 / 3), there) {
                helped += worth * (0.25 * tower.slow + 0.15 * of_a_hit(tower.strip).min(1.0));
                let does_the_same = other.slow * tower.slow > 0.0 || other.strip.min(tower.strip) > Hp::ZERO;
                rivals += if does_the_same { 3.0 } else { 0.0 };
            }
        }
        boosted + helped * presence / rivals
    }
}
