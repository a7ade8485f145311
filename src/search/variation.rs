//! A wave's genes, and the mutations that vary them.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::constraints::{Constraints, WaveConstraints};
use crate::model::{Lanes, Span};
use crate::seed::Rng;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad, Ticks};

/// How far, as a logarithm, one mutation may scale a group, a whole wave, a spacing, and the HP.
const GROUP_REACH: f64 = 0.6;
const FINE_REACH: f64 = 0.2;
const WAVE_REACH: f64 = 0.4;
const SPACING_REACH: f64 = 0.5;
const HP_REACH: f64 = 0.08;
/// Of the [`difference`] between two waves, the part that is their counts. The rest is the order and timing.
const COUNTS_IN_DIFFERENCE: f64 = 0.8;

/// A lineup before it is mirrored onto every lane.
#[derive(Clone, Debug, PartialEq)]
pub struct Genes(Lineup);

impl Genes {
    pub fn key(&self) -> (Vec<Squad>, u64) {
        (self.0.squads.clone(), self.0.hp_scale.to_bits())
    }
}

/// What may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    Counts,
    All,
}

#[derive(Clone, Copy)]
enum Mutation {
    CountByOne,
    ScaleGroup,
    ScaleWave,
    MoveEnemies,
    /// A spacing or the HP, if that is a gene.
    Amount,
    ChangeEnemy,
    ReplaceGroup,
    AddGroup,
    RemoveGroup,
    SwapGroups,
    /// A lane, a start or a weave, if that is a gene.
    Arrangement,
}

/// Each with its odds. Those of counts alone come first.
const MUTATIONS: [(Mutation, u32); 11] = [
    (Mutation::CountByOne, 4),
    (Mutation::ScaleGroup, 3),
    (Mutation::ScaleWave, 1),
    (Mutation::MoveEnemies, 1),
    (Mutation::Amount, 2),
    (Mutation::ChangeEnemy, 2),
    (Mutation::ReplaceGroup, 1),
    (Mutation::AddGroup, 2),
    (Mutation::RemoveGroup, 1),
    (Mutation::SwapGroups, 1),
    (Mutation::Arrangement, 2),
];

#[derive(Clone)]
pub struct Variation<'a> {
    pub constraints: &'a Constraints<'a>,
    pub wave: WaveConstraints,
    /// A single value unless `hp_scale` is a gene.
    pub hp_scale: Span<f64>,
    pub freedom: Freedom,
    /// How many times the genes are sent.
    pub copies: u32,
}

impl<'a> Variation<'a> {
    pub fn new(constraints: &'a Constraints<'a>, wave: &WaveConstraints, previous: Option<&Lineup>) -> Self {
        let (rules, own) = (constraints.rules(), constraints.stage.level.waves[wave.index].hp_scale);
        let hp_scale = match (rules.hp_scale, previous) {
            (None, _) => Span(own, own),
            // The first wave starts at the enemies' own HP, or as near as the rule lets it.
            (Some(Span(least, most)), _) => {
                let before = previous.map_or(1.0, |lineup| lineup.hp_scale);
                let hundredths = |factor: f64, round: fn(f64) -> f64| round(before * factor * 100.0) / 100.0;
                let low = hundredths(1.0 - rules.hp_step, f64::ceil).min(before).clamp(least, most);
                Span(low, hundredths(1.0 + rules.hp_step, f64::floor).clamp(low, most))
            }
        };
        Self { constraints, wave: wave.clone(), hp_scale, freedom: Freedom::All, copies: constraints.copies }
    }

    /// One that changes only this wave's counts, and on every lane alike if its lanes mirror each other.
    pub fn of_counts(self, lineup: &Lineup) -> Self {
        let own = Self { freedom: Freedom::Counts, hp_scale: Span(lineup.hp_scale, lineup.hp_scale), ..self };
        if own.express(&own.genes_of(lineup)) == *lineup { own } else { Self { copies: 1, ..own } }
    }

    pub fn requiring(&self, enemy: EnemyKind) -> Self {
        let mut own = self.clone();
        own.wave.required.push(enemy);
        own
    }

    pub fn express(&self, Genes(genes): &Genes) -> Lineup {
        if self.copies == 1 {
            return genes.clone();
        }
        let mut squads = Vec::new();
        for road in (0..self.copies as usize).map(RoadIndex) {
            let lane = squads.len();
            let admitted = genes.squads.iter().filter(|squad| self.roads(squad.enemy).contains(&road));
            squads.extend(admitted.map(|squad| Squad { road, ..*squad }));
            if let Some(first) = squads.get_mut(lane) {
                first.mix = false;
                first.start = if lane > 0 { Some(Ticks::ZERO) } else { first.start };
            }
        }
        Lineup { squads, hp_scale: genes.hp_scale }
    }

    /// The nearest genes to a wave that may have been made by hand.
    pub fn genes_of(&self, lineup: &Lineup) -> Genes {
        let mut genes = lineup.clone();
        if self.copies > 1 {
            genes.squads.retain(|squad| squad.road == self.roads(squad.enemy)[0]);
        }
        self.genes(genes)
    }

    pub fn random(&self, rng: &mut Rng) -> Genes {
        let Span(least, most) = self.size();
        let least = self.wave.usual_least.div_ceil(self.copies).clamp(least, most);
        let size = f64::from(least) * libm::pow(f64::from(most) / f64::from(least), rng.random());
        let groups = rng.random_range(1..=3);
        let squads = (0..groups).map(|_| self.squad(rng, size / f64::from(groups))).collect();
        self.genes(Lineup { squads, hp_scale: between(rng, self.hp_scale) })
    }

    pub fn mutate(&self, Genes(parent): &Genes, rng: &mut Rng) -> Genes {
        let mut child = parent.clone();
        let at = rng.random_range(0..child.squads.len());
        let other = rng.random_range(0..child.squads.len());
        let count = child.squads[at].count;
        let choices = match self.freedom {
            Freedom::Counts => &MUTATIONS[..4],
            Freedom::All => &MUTATIONS,
        };
        match choices.choose_weighted(rng, |own| own.1).expect("the odds are positive").0 {
            Mutation::CountByOne => child.squads[at].count = if rng.random() { count + 1 } else { count - 1 },
            Mutation::ScaleGroup => child.squads[at].count = scaled(count, factor(rng, GROUP_REACH)),
            Mutation::ScaleWave => {
                let factor = factor(rng, WAVE_REACH);
                child.squads.iter_mut().for_each(|squad| squad.count = scaled(squad.count, factor));
            }
            Mutation::MoveEnemies => {
                let moved = rng.random_range(1..=count.div_ceil(3));
                child.squads[at].count -= moved;
                child.squads[other].count += moved;
            }
            Mutation::Amount => self.mutate_amount(&mut child, at, rng),
            Mutation::ChangeEnemy => child.squads[at].enemy = self.enemy(rng),
            Mutation::ReplaceGroup => child.squads[at] = self.squad(rng, parent.size().into()),
            Mutation::AddGroup => {
                let squad = self.squad(rng, f64::from(parent.size()) / 2.0);
                child.squads.insert(rng.random_range(0..=child.squads.len()), squad);
            }
            Mutation::RemoveGroup => child.squads[at].count = 0,
            Mutation::SwapGroups => child.squads.swap(at, other),
            Mutation::Arrangement => self.mutate_arrangement(&mut child, at, rng),
        }
        self.genes(child)
    }

    fn mutate_amount(&self, child: &mut Lineup, at: usize, rng: &mut Rng) {
        let (rules, arena) = (self.constraints.rules(), &self.constraints.stage.arena);
        if rules.spacing.is_some() && (rules.hp_scale.is_none() || rng.random()) {
            let squad = &mut child.squads[if rules.one_gap { 0 } else { at }];
            squad.spacing = Some(squad.gap(arena).scaled(factor(rng, SPACING_REACH)));
        } else if rules.hp_scale.is_some() {
            child.hp_scale *= factor(rng, HP_REACH);
        } else {
            child.squads[at].count = scaled(child.squads[at].count, factor(rng, FINE_REACH));
        }
    }

    fn mutate_arrangement(&self, child: &mut Lineup, at: usize, rng: &mut Rng) {
        let (rules, arena) = (self.constraints.rules(), &self.constraints.stage.arena);
        let lead = child.squads[..at].iter().map(|own| own.gap(arena).seconds() * f64::from(own.count)).sum::<f64>();
        let squad = &mut child.squads[at];
        match rng.random_range(0..3) {
            0 if rules.lanes == Lanes::Any && arena.paths.len() > 1 => squad.road = self.road(squad.enemy, rng),
            1 if rules.overlap => {
                let start = Ticks::from_seconds((lead * rng.random::<f64>()).floor());
                squad.start = (squad.start.is_none() || rng.random()).then_some(start);
            }
            2 if rules.interleave => squad.mix ^= true,
            _ => self.mutate_amount(child, at, rng),
        }
    }

    fn genes(&self, mut lineup: Lineup) -> Genes {
        self.repair(&mut lineup);
        Genes(lineup)
    }

    /// Of the genes, which mirroring multiplies.
    pub fn size(&self) -> Span<u32> {
        let least = self.wave.size.0.div_ceil(self.copies).max(1);
        Span(least, (self.wave.size.1 / self.copies).max(least))
    }

    pub fn roads(&self, enemy: EnemyKind) -> &[RoadIndex] {
        &self.constraints.allowances[enemy.0].roads
    }

    fn enemy(&self, rng: &mut Rng) -> EnemyKind {
        *self.wave.allowed.choose(rng).expect("a wave with no enemy is not bred")
    }

    fn road(&self, enemy: EnemyKind, rng: &mut Rng) -> RoadIndex {
        let roads = self.roads(enemy);
        roads[if self.constraints.rules().lanes == Lanes::Any { rng.random_range(0..roads.len()) } else { 0 }]
    }

    fn squad(&self, rng: &mut Rng, most: f64) -> Squad {
        let count = libm::pow(most.max(1.0) * 1.5, rng.random()) as u32;
        let enemy = self.enemy(rng);
        Squad { enemy, count, road: self.road(enemy, rng), ..Squad::default() }
    }
}

/// From 0 for the same wave to about 1 for one that shares no enemy with it.
pub fn difference(a: &Lineup, b: &Lineup) -> f64 {
    let mut kinds = [a.kinds(), b.kinds()].concat();
    kinds.sort();
    kinds.dedup();
    let change = |&kind: &EnemyKind| {
        let (here, there) = (a.count_of(kind), b.count_of(kind));
        f64::from(here.abs_diff(there)) / f64::from(here.max(there))
    };
    let rearranged = f64::from(!a.has_groups_of(b));
    let counts = kinds.iter().map(change).sum::<f64>() / kinds.len().max(1) as f64;
    COUNTS_IN_DIFFERENCE * counts + (1.0 - COUNTS_IN_DIFFERENCE) * rearranged + libm::log(a.hp_scale / b.hp_scale).abs()
}

fn factor(rng: &mut Rng, reach: f64) -> f64 {
    libm::exp(between(rng, Span(-reach, reach)))
}

fn between(rng: &mut Rng, Span(least, most): Span<f64>) -> f64 {
    least + (most - least) * rng.random::<f64>()
}

pub fn scaled(count: u32, factor: f64) -> u32 {
    ((f64::from(count) * factor).round() as u32).max(1)
}
