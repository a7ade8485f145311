//! New genes: at random, by crossover and by mutation.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::genome::{Genes, Genome, scaled};
use crate::model::{Lanes, Span};
use crate::search::rules::{History, duration};
use crate::seed::Rng;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad, Ticks};

/// How far, as a logarithm, one mutation may scale a group or its spacing.
const REACH: f64 = 0.7;
/// Of the enemies that a mutation draws, this share are ones that have been sent, or the next so many by strength.
const FAMILIAR: (f64, usize) = (0.7, 2);

#[derive(Clone, Copy)]
enum Mutation {
    ScaleGroup,
    ChangeEnemy,
    AddGroup,
    RemoveGroup,
    SwapGroups,
    /// Half of it comes elsewhere in the wave.
    SplitGroup,
    Spacing,
    Hp,
    Lane,
    Start,
    Weave,
}

pub struct Variation<'a> {
    genome: Genome<'a>,
    /// Those that the level's rules allow.
    mutations: Vec<Mutation>,
    familiar: Vec<EnemyKind>,
}

impl<'a> Variation<'a> {
    pub fn new(genome: Genome<'a>, history: &History) -> Self {
        use Mutation::*;
        let (rules, allowed) = (genome.constraints.rules(), genome.wave.allowed.iter().copied());
        let has_lanes = rules.lanes == Lanes::Any && genome.constraints.roads.len() > 1;
        let optional = [
            (Spacing, rules.spacing.is_some()),
            (Hp, rules.hp_scale.is_some()),
            (Lane, has_lanes),
            (Start, rules.overlap),
            (Weave, rules.interleave),
        ];
        let mut mutations = vec![ScaleGroup, ChangeEnemy, ChangeEnemy, AddGroup, RemoveGroup, SwapGroups, SplitGroup];
        mutations.extend(optional.into_iter().filter_map(|(mutation, is_on)| is_on.then_some(mutation)));
        let (mut familiar, new): (Vec<_>, Vec<_>) = allowed.partition(|&kind| history.has_seen(kind));
        familiar.extend(new.into_iter().take(FAMILIAR.1));
        Self { genome, mutations, familiar }
    }

    /// One to three groups, of about the usual size together.
    pub fn random(&self, rng: &mut Rng) -> Genes {
        let Genome { constraints, wave, copies, hp_scale, .. } = self.genome;
        let groups = rng.random_range(1..=3);
        let count = constraints.usual_size(wave) / f64::from(groups * copies);
        let squads = (0..groups).map(|_| self.squad(rng, count)).collect();
        self.genome.repaired(Lineup { squads, hp_scale: between(rng, hp_scale) })
    }

    /// Uniform by block, as in the paper. A block that only one parent has is passed on half the time.
    pub fn cross(&self, [Genes(first), Genes(second)]: [&Genes; 2], rng: &mut Rng) -> Genes {
        let blocks = 0..first.squads.len().max(second.squads.len());
        let squads = blocks.filter_map(|at| if rng.random() { first } else { second }.squads.get(at).copied());
        self.genome.repaired(Lineup { squads: squads.collect(), hp_scale: first.hp_scale })
    }

    pub fn mutate(&self, Genes(parent): &Genes, rng: &mut Rng) -> Genes {
        let (mut child, constraints) = (parent.clone(), self.genome.constraints);
        let compiled = &constraints.stage.compiled;
        let (at, other) = (rng.random_range(0..parent.squads.len()), rng.random_range(0..=parent.squads.len()));
        let (squad, factor) = (&mut child.squads[at], libm::exp(between(rng, Span(-REACH, REACH))));
        match self.mutations.choose(rng).expect("some are always allowed") {
            Mutation::ScaleGroup => squad.count = scaled(squad.count, factor),
            Mutation::ChangeEnemy => {
                // About as much HP as before, but nearer to the same count.
                let (enemy, hp) = (self.enemy(rng), |enemy: EnemyKind| constraints.families[enemy.0].hp);
                (squad.enemy, squad.count) = (enemy, scaled(squad.count, (hp(squad.enemy) / hp(enemy)).sqrt()));
            }
            Mutation::AddGroup => child.squads.insert(other, self.squad(rng, f64::from(parent.size()) / 2.0)),
            Mutation::RemoveGroup => squad.count = 0,
            Mutation::SwapGroups => child.squads.swap(at, other % parent.squads.len()),
            Mutation::SplitGroup => {
                squad.count = squad.count.div_ceil(2);
                let half = Squad { start: None, mix: false, ..*squad };
                child.squads.insert(other, half);
            }
            Mutation::Spacing => {
                let squad = &mut child.squads[if constraints.rules().one_gap { 0 } else { at }];
                squad.spacing = Some(squad.gap(compiled).scaled(factor));
            }
            Mutation::Hp => child.hp_scale = between(rng, self.genome.hp_scale),
            Mutation::Lane => squad.road = self.road(squad.enemy, rng),
            Mutation::Start => {
                let start =
                    Ticks::from_seconds((duration(compiled, &parent.squads[..at]) * rng.random::<f64>()).floor());
                squad.start = (squad.start.is_none() || rng.random()).then_some(start);
            }
            Mutation::Weave => squad.mix ^= true,
        }
        self.genome.repaired(child)
    }

    fn enemy(&self, rng: &mut Rng) -> EnemyKind {
        let kinds = if rng.random_bool(FAMILIAR.0) { &self.familiar } else { &self.genome.wave.allowed };
        *kinds.choose(rng).expect("a wave with no enemy is not bred")
    }

    fn road(&self, enemy: EnemyKind, rng: &mut Rng) -> RoadIndex {
        let roads = self.genome.roads(enemy);
        roads[if self.genome.constraints.rules().lanes == Lanes::Any { rng.random_range(0..roads.len()) } else { 0 }]
    }

    /// Of about so many enemies.
    fn squad(&self, rng: &mut Rng, count: f64) -> Squad {
        let (enemy, count) = (self.enemy(rng), scaled(1, count * libm::exp(between(rng, Span(-REACH, REACH)))));
        Squad { enemy, count, road: self.road(enemy, rng), ..Squad::default() }
    }
}

fn between(rng: &mut Rng, Span(least, most): Span<f64>) -> f64 {
    least + (most - least) * rng.random::<f64>()
}
