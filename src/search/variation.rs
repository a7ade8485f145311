//! A wave's genes, and the mutations and crossover that vary them.

use rand::RngExt;

use super::brief::{Brief, Briefs};
use crate::model::{Lanes, Span};
use crate::seed::Rng;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad, Ticks};

/// The most groups in a wave's genes, besides one for each required enemy.
const GROUPS: usize = 5;

/// A lineup before it is mirrored onto every lane.
#[derive(Clone, Debug, PartialEq)]
pub struct Genes(Lineup);

impl Genes {
    pub fn key(&self) -> (Vec<Squad>, u64) {
        (self.0.squads.clone(), self.0.hp_scale.to_bits())
    }
}

pub struct Variation<'a> {
    briefs: &'a Briefs<'a>,
    brief: &'a Brief,
    /// A single value unless `hp_scale` is a gene.
    pub hp_scale: Span<f64>,
}

impl<'a> Variation<'a> {
    pub fn new(briefs: &'a Briefs<'a>, brief: &'a Brief, previous: Option<&Lineup>) -> Self {
        let (rules, own) = (briefs.rules(), briefs.stage.level.waves[brief.index].hp_scale);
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
        Self { briefs, brief, hp_scale }
    }

    pub fn express(&self, Genes(genes): &Genes) -> Lineup {
        let mut lineup = genes.clone();
        for road in (1..self.briefs.copies as usize).map(RoadIndex) {
            let start = |index, squad: &Squad| if index == 0 { Some(Ticks::ZERO) } else { squad.start };
            let copies = genes.squads.iter().enumerate();
            lineup.squads.extend(copies.map(|(index, squad)| Squad { road, start: start(index, squad), ..*squad }));
        }
        lineup
    }

    /// The nearest genes to a wave that may have been made by hand.
    pub fn genes_of(&self, lineup: &Lineup) -> Genes {
        let mut genes = lineup.clone();
        genes.squads.retain(|squad| self.briefs.copies == 1 || squad.road == RoadIndex(0));
        self.repaired(genes)
    }

    pub fn random(&self, rng: &mut Rng) -> Genes {
        let Span(least, most) = self.size();
        let size = f64::from(least) * libm::pow(f64::from(most) / f64::from(least), rng.random());
        let groups = rng.random_range(1..=3);
        let squads = (0..groups).map(|_| self.squad(rng, size / f64::from(groups))).collect();
        self.repaired(Lineup { squads, hp_scale: between(rng, self.hp_scale) })
    }

    /// The head of one wave and the tail of the other.
    pub fn cross(&self, Genes(head): &Genes, Genes(tail): &Genes, rng: &mut Rng) -> Genes {
        let (cut, resume) = (rng.random_range(1..=head.squads.len()), rng.random_range(0..tail.squads.len()));
        let squads = [&head.squads[..cut], &tail.squads[resume..]].concat();
        self.repaired(Lineup { squads, hp_scale: head.hp_scale })
    }

    pub fn mutate(&self, Genes(parent): &Genes, rng: &mut Rng) -> Genes {
        let mut child = parent.clone();
        let (at, other) = (rng.random_range(0..child.squads.len()), rng.random_range(0..child.squads.len()));
        let count = child.squads[at].count;
        match rng.random_range(0..20) {
            0..4 => child.squads[at].count = if rng.random() { count + 1 } else { count - 1 },
            4..7 => child.squads[at].count = scaled(count, factor(rng, 0.6)),
            7 => {
                let factor = factor(rng, 0.4);
                child.squads.iter_mut().for_each(|squad| squad.count = scaled(squad.count, factor));
            }
            8 => {
                let moved = rng.random_range(1..=count.div_ceil(3));
                child.squads[at].count -= moved;
                child.squads[other].count += moved;
            }
            9 | 10 => child.squads[at].enemy = self.enemy(rng),
            11 => child.squads[at] = self.squad(rng, parent.size().into()),
            12 | 13 => {
                let squad = self.squad(rng, f64::from(parent.size()) / 2.0);
                child.squads.insert(rng.random_range(0..=child.squads.len()), squad);
            }
            14 => child.squads[at].count = 0,
            15 => child.squads.swap(at, other),
            _ => self.mutate_optional_gene(&mut child, at, rng),
        }
        self.repaired(child)
    }

    fn mutate_optional_gene(&self, child: &mut Lineup, at: usize, rng: &mut Rng) {
        let (rules, arena) = (self.briefs.rules(), &self.briefs.stage.arena);
        let lead =
            child.squads[..at].iter().fold(Ticks::ZERO, |sum, own| sum + own.gap(arena) * Ticks(own.count.into()));
        let squad = &mut child.squads[if rules.one_gap { 0 } else { at }];
        match rng.random_range(0..6) {
            0 | 1 if rules.spacing.is_some() => squad.spacing = Some(squad.gap(arena).scaled(factor(rng, 0.5))),
            2 if rules.lanes == Lanes::Any => child.squads[at].road = self.road(rng),
            3 if rules.overlap => {
                let start = Ticks::from_seconds((lead.seconds() * rng.random::<f64>()).floor());
                squad.start = rng.random_bool(0.7).then_some(start);
            }
            4 if rules.interleave => child.squads[at].mix ^= true,
            _ if rules.hp_scale.is_some() => child.hp_scale *= factor(rng, 0.08),
            _ => child.squads[at].count = scaled(child.squads[at].count, factor(rng, 0.2)),
        }
    }

    /// Of the genes, which mirroring multiplies.
    fn size(&self) -> Span<u32> {
        let least = self.brief.size.0.div_ceil(self.briefs.copies).max(1);
        Span(least, (self.brief.size.1 / self.briefs.copies).max(least))
    }

    fn enemy(&self, rng: &mut Rng) -> EnemyKind {
        self.brief.allowed[rng.random_range(0..self.brief.allowed.len())]
    }

    fn road(&self, rng: &mut Rng) -> RoadIndex {
        let roads = if self.briefs.rules().lanes == Lanes::Any { self.briefs.stage.arena.paths.len() } else { 1 };
        RoadIndex(rng.random_range(0..roads))
    }

    fn squad(&self, rng: &mut Rng, most: f64) -> Squad {
        let count = libm::pow(most.max(1.0) * 1.5, rng.random()) as u32;
        Squad { enemy: self.enemy(rng), count, road: self.road(rng), ..Squad::default() }
    }

    /// Makes the genes keep every rule that can be kept by construction. They are never empty afterwards.
    fn repaired(&self, mut genes: Lineup) -> Genes {
        let (brief, squads) = (self.brief, &mut genes.squads);
        let mut kinds = brief.required.clone();
        squads.retain(|squad| {
            let is_wanted = squad.count > 0 && brief.allowed.contains(&squad.enemy);
            if is_wanted && !kinds.contains(&squad.enemy) && kinds.len() < brief.max_types {
                kinds.push(squad.enemy);
            }
            is_wanted && kinds.contains(&squad.enemy)
        });
        squads.truncate(GROUPS + brief.required.len());
        if kinds.is_empty() {
            kinds.push(brief.allowed[0]);
        }
        for enemy in if squads.is_empty() { &kinds } else { &brief.required } {
            if squads.iter().all(|squad| squad.enemy != *enemy) {
                squads.push(Squad { enemy: *enemy, count: 1, ..Squad::default() });
            }
        }
        self.repair_counts(&mut genes);
        self.repair_timing(&mut genes.squads);
        genes.hp_scale = ((genes.hp_scale * 100.0).round() / 100.0).clamp(self.hp_scale.0, self.hp_scale.1);
        Genes(genes)
    }

    fn repair_counts(&self, genes: &mut Lineup) {
        let (Span(least, most), size) = (self.size(), genes.size());
        let wanted = size.clamp(least, most);
        if wanted != size {
            genes.squads.iter_mut().for_each(|own| own.count = scaled(own.count, f64::from(wanted) / f64::from(size)));
            let size = genes.size();
            if let Some(largest) = genes.squads.iter_mut().max_by_key(|squad| squad.count) {
                largest.count = (largest.count + wanted).saturating_sub(size).max(1);
            }
        }
        for at in (0..genes.squads.len()).rev() {
            let Squad { enemy, count, .. } = genes.squads[at];
            let cap = (self.briefs.caps[enemy.0] / self.briefs.copies).max(1);
            genes.squads[at].count -= genes.count_of(enemy).saturating_sub(cap).min(count);
        }
        genes.squads.retain(|squad| squad.count > 0);
        genes.squads.dedup_by(|next, kept| {
            let alike = (next.enemy, next.road) == (kept.enemy, kept.road);
            kept.count += if alike { next.count } else { 0 };
            alike
        });
    }

    fn repair_timing(&self, squads: &mut [Squad]) {
        let (rules, arena) = (self.briefs.rules(), &self.briefs.stage.arena);
        let (mut lead, mut first_gap) = (Ticks::ZERO, None);
        for (index, squad) in squads.iter_mut().enumerate() {
            let mut gap = squad.gap(arena);
            if let Some(Span(least, most)) = rules.spacing {
                gap = Ticks::from_seconds(((gap.seconds() * 20.0).round() / 20.0).clamp(least, most));
            }
            if rules.one_gap {
                gap = *first_gap.get_or_insert(gap);
            }
            squad.spacing = (gap != arena[squad.enemy].spacing).then_some(gap);
            squad.mix &= index > 0;
            squad.start.take_if(|start| *start >= lead || squad.mix || rules.one_gap);
            lead = squad.start.unwrap_or(lead) + gap * Ticks(squad.count.into());
        }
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
    let without_count = |squad: &Squad| Squad { count: 0, ..*squad };
    let rearranged = !a.squads.iter().map(without_count).eq(b.squads.iter().map(without_count));
    let counts = kinds.iter().map(change).sum::<f64>() / kinds.len().max(1) as f64;
    0.8 * counts + 0.2 * f64::from(rearranged) + libm::log(a.hp_scale / b.hp_scale).abs()
}

fn factor(rng: &mut Rng, reach: f64) -> f64 {
    libm::exp(between(rng, Span(-reach, reach)))
}

fn between(rng: &mut Rng, Span(least, most): Span<f64>) -> f64 {
    least + (most - least) * rng.random::<f64>()
}

fn scaled(count: u32, factor: f64) -> u32 {
    ((f64::from(count) * factor).round() as u32).max(1)
}
