//! What the waves of one place in a level may be.

use crate::model::Span;
use crate::search::rules::{Constraints, WaveConstraints, duration};
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad, Ticks};

/// A lineup before it is mirrored onto every lane.
#[derive(Clone, Debug, PartialEq)]
pub struct Genes(pub(super) Lineup);

/// What may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    Counts,
    /// Counts, and the spacings and HP if those are genes.
    Amounts,
    All,
}

#[derive(Clone, Copy)]
pub struct Genome<'a> {
    pub constraints: &'a Constraints<'a>,
    pub wave: &'a WaveConstraints,
    /// A single value unless `hp_scale` is a gene.
    pub hp_scale: Span<f64>,
    pub freedom: Freedom,
    /// Whether it is sized by its spacing and HP before its counts, so that it pays what it did.
    pub keeps_its_gold: bool,
    /// How many times the genes are sent.
    pub copies: u32,
    /// Of the wave as it is sent.
    pub(super) size: Span<u32>,
    pub(super) duration: Option<Span<f64>>,
}

impl<'a> Genome<'a> {
    /// The `neighbours` are the wave before, and the wave after if that is settled. They bound its HP scale.
    pub fn new(constraints: &'a Constraints<'a>, wave: &'a WaveConstraints, neighbours: [Option<&Lineup>; 2]) -> Self {
        let (rules, given) = (constraints.rules(), constraints.stage.level.waves[wave.index].hp_scale);
        let hp_scale = rules.hp_scale.map_or(Span(given, given), |Span(least, most)| {
            // The first wave starts at the enemies' own HP, or as near as the rule lets it.
            let before = neighbours[0].map_or(1.0, |lineup| lineup.hp_scale);
            let (down, up) = (1.0 - rules.hp_step, 1.0 + rules.hp_step);
            let low = ((before * down * 100.0).ceil() / 100.0).min(before).clamp(least, most);
            let high = ((before * up * 100.0).floor() / 100.0).clamp(low, most);
            let Some(after) = neighbours[1].map(|lineup| lineup.hp_scale * 100.0) else { return Span(low, high) };
            let low = ((after / up).ceil() / 100.0).clamp(low, high);
            Span(low, ((after / down.max(0.0)).floor() / 100.0).clamp(low, high))
        });
        let (copies, size, duration) = (constraints.copies, wave.size, wave.duration);
        Self { constraints, wave, hp_scale, freedom: Freedom::All, keeps_its_gold: false, copies, size, duration }
    }

    /// One that keeps this wave's groups, and allows the wave as it is, should a designer have made it against the rules.
    pub fn keeping_groups_of(self, lineup: &Lineup) -> Self {
        let (compiled, count, hp) = (&self.constraints.stage.compiled, lineup.size(), lineup.hp_scale);
        let (seconds, is_kept) = (duration(compiled, &lineup.squads), self.wave.kept.is_some());
        let is_hp_free = !is_kept && self.constraints.rules().hp_scale.is_some();
        let genome = Self {
            freedom: if is_kept { Freedom::Counts } else { Freedom::Amounts },
            hp_scale: if is_hp_free { Span(self.hp_scale.0.min(hp), self.hp_scale.1.max(hp)) } else { Span(hp, hp) },
            size: Span(self.size.0.min(count), self.size.1.max(count)),
            duration: self.duration.map(|span| Span(span.0.min(seconds), span.1.max(seconds))),
            ..self
        };
        if genome.express(&genome.genes_of(lineup)) == *lineup { genome } else { Self { copies: 1, ..genome } }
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

    /// Those of a wave whose groups are kept are as it stands. Otherwise they are the nearest that keep the rules.
    pub fn genes_of(&self, lineup: &Lineup) -> Genes {
        let mut genes = lineup.clone();
        if self.copies > 1 {
            genes.squads.retain(|squad| squad.road == self.roads(squad.enemy)[0]);
        }
        if self.freedom == Freedom::All { self.repaired(genes) } else { Genes(genes) }
    }

    /// Of the genes, which mirroring multiplies.
    pub fn size(&self) -> Span<u32> {
        let least = self.size.0.div_ceil(self.copies).max(1);
        Span(least, (self.size.1 / self.copies).max(least))
    }

    pub fn roads(&self, enemy: EnemyKind) -> &'a [RoadIndex] {
        self.constraints.roads_in(self.wave, enemy)
    }

    /// A wave of one type with what the rules add to it, as hard as they allow.
    pub fn hardest(&self, enemy: EnemyKind) -> Lineup {
        let spacing = self.constraints.spacing(enemy).map(|span| span.0);
        self.of_one_type(enemy, self.size().1, spacing, self.hp_scale.1)
    }

    pub fn easiest(&self, enemy: EnemyKind) -> Lineup {
        let spacing = self.constraints.spacing(enemy).map(|span| span.1);
        self.of_one_type(enemy, self.size().0, spacing, self.hp_scale.0)
    }

    /// Where the groups are kept, it is of those.
    fn of_one_type(&self, enemy: EnemyKind, count: u32, spacing: Option<f64>, hp_scale: f64) -> Lineup {
        let Some(kept) = &self.wave.kept else {
            let (spacing, road) = (spacing.map(Ticks::from_seconds), self.roads(enemy)[0]);
            let squads = vec![Squad { enemy, count, spacing, road, ..Squad::default() }];
            return self.express(&self.repaired(Lineup { squads, hp_scale }));
        };
        let genome = self.keeping_groups_of(kept);
        let (Genes(mut genes), factor) =
            (genome.genes_of(kept), f64::from(count * self.copies) / f64::from(kept.size()));
        genes.squads.iter_mut().for_each(|squad| squad.count = scaled(squad.count, factor));
        genome.express(&genome.repaired(genes))
    }
}

pub fn scaled(count: u32, factor: f64) -> u32 {
    ((f64::from(count) * factor).round() as u32).max(1)
}
