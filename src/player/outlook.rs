//! What a formula makes of one more tower on each slot.

use std::cell::OnceCell;

use super::Stage;
use super::survey::Survey;
use crate::sim::{Distance, EnemyKind, Hp, RoadIndex, TowerKind, World};

/// An enemy that a player expects on a path, and how much it minds it.
#[derive(Clone, Copy)]
pub struct Threat {
    pub enemy: EnemyKind,
    pub path: RoadIndex,
    pub weight: f64,
}

/// What one more tower would add, given those that stand. Enemies and roads that are poorly covered count for more.
pub struct Outlook<'a> {
    stage: &'a Stage,
    survey: &'a Survey,
    /// By surveyed slot.
    pub standing: Vec<Option<TowerKind>>,
    /// By tower kind and road.
    need: Vec<f64>,
    /// The standing towers, each with its slot and the worth of its damage.
    neighbours: Vec<(usize, TowerKind, f64)>,
    /// By tower kind and slot.
    support: Vec<OnceCell<Vec<Support>>>,
}

/// What a supporting tower on one slot would do for those around it.
#[derive(Clone, Copy)]
struct Support {
    boosted: f64,
    helped: f64,
    /// It shares the help with those that do the same.
    rivals: f64,
}

impl<'a> Outlook<'a> {
    /// The more `skill`, the more the player minds its weakest point.
    pub fn new(stage: &'a Stage, survey: &'a Survey, world: &World, threats: &[Threat], skill: f64) -> Self {
        let (arena, routes) = (&stage.arena, world.routes());
        let towers: Vec<_> = world.towers().iter().map(|own| (survey.slot_index[&own.at], own.kind)).collect();
        let roads = routes.lanes;
        let mut need = vec![0.0; arena.towers.len() * roads];
        for &Threat { enemy, path, weight } in threats {
            let one_tower = arena.tower_pool().map(|kind| survey.bite(kind, enemy)).fold(1e-9, f64::max) * 2.0;
            let road = routes.road_for(path, arena[enemy].flying).0;
            let cover = towers.iter().map(|&(slot, kind)| survey.bite(kind, enemy) * survey.reach(slot, kind)[road]);
            let shortage = weight / one_tower / libm::pow(1.0 + cover.sum::<f64>() / one_tower, 1.0 + 2.0 * skill);
            arena.tower_pool().for_each(|kind| need[kind.0 * roads + road] += shortage * survey.bite(kind, enemy));
        }
        let standing = vec![None; survey.slots.len()];
        let support = vec![OnceCell::new(); arena.table_length];
        let mut outlook = Self { stage, survey, standing, need, neighbours: Vec::new(), support };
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

    pub fn worth(&self, slot: usize, kind: TowerKind) -> f64 {
        let tower = &self.stage.arena[kind];
        let supports = tower.strengths.hindrance > 0.0 || tower.strengths.strip > Hp::ZERO || tower.boosts();
        self.damage_worth(slot, kind) + if supports { self.support_worth(slot, kind) } else { 0.0 }
    }

    /// The share by which it would improve each tower around it.
    fn support_worth(&self, slot: usize, kind: TowerKind) -> f64 {
        let road = self.survey.reach(slot, kind).iter().sum::<f64>();
        let presence = (road / 4.0).min(1.0) * if self.stage.arena[kind].hits_several() { 1.3 } else { 1.0 };
        let Support { boosted, helped, rivals } = self.support[kind.0].get_or_init(|| self.support_by_slot(kind))[slot];
        boosted + helped * presence / rivals
    }

    fn support_by_slot(&self, kind: TowerKind) -> Vec<Support> {
        let (arena, slots) = (&self.stage.arena, &self.survey.slots);
        let tower = &arena[kind];
        let mut all = vec![Support { boosted: 0.0, helped: 0.0, rivals: 1.0 }; slots.len()];
        for &(other_slot, other_kind, worth) in &self.neighbours {
            let (other, there) = (&arena[other_kind], slots[other_slot]);
            let of_a_hit = |extra: Hp| extra.points() / other.damage.points().max(1e-9);
            let boost = worth * (tower.boost + of_a_hit(tower.boost_flat));
            let (own, theirs) = (tower.strengths, other.strengths);
            let help = worth * (0.25 * own.hindrance + 0.15 * of_a_hit(own.strip).min(1.0));
            let does_the_same = theirs.hindrance * own.hindrance > 0.0 || theirs.strip.min(own.strip) > Hp::ZERO;
            let shared = Distance((tower.range + other.range).0 * 2 / 3);
            for slot in self.survey.slots_around(other_slot, shared.max(tower.range)) {
                // A tower that deals no damage gains none from a boost.
                if other.damage > Hp::ZERO && slots[slot].is_within(tower.range, there) {
                    all[slot].boosted += boost;
                }
                if slots[slot].is_within(shared, there) {
                    all[slot].helped += help;
                    all[slot].rivals += if does_the_same { 6.0 } else { 0.0 };
                }
            }
        }
        all
    }
}
