//! Makes a wave's genes keep every rule that can be kept by construction.

use super::genome::{Freedom, Genes, Genome};
use crate::model::Span;
use crate::search::rules::{duration, least_count};
use crate::sim::{EnemyKind, Lineup, Squad, Ticks};

/// The most groups in a wave's genes, besides one for each required enemy.
const GROUPS: usize = 5;
/// Spacings that the search sets are whole multiples of a second over this.
const SPACINGS_A_SECOND: f64 = 20.0;

impl Genome<'_> {
    /// Genes that had a group still have one afterwards, and so do any that are free to change.
    pub(super) fn repaired(&self, mut genes: Lineup) -> Genes {
        if self.freedom == Freedom::All {
            self.repair_enemies(&mut genes.squads);
            self.repair_order(&mut genes.squads);
        }
        self.repair_amounts(genes)
    }

    pub(super) fn repair_amounts(&self, mut genes: Lineup) -> Genes {
        self.repair_counts(&mut genes);
        if self.freedom != Freedom::Counts {
            self.repair_timing(&mut genes.squads);
            self.repair_duration(&mut genes);
            genes.hp_scale = ((genes.hp_scale * 100.0).round() / 100.0).clamp(self.hp_scale.0, self.hp_scale.1);
        }
        self.constraints.keep_within_limits(&mut genes.squads, self.copies);
        Genes(genes)
    }

    fn repair_enemies(&self, squads: &mut Vec<Squad>) {
        let wave = self.wave;
        let mut kinds = wave.required.clone();
        squads.retain(|squad| {
            let is_wanted = squad.count > 0 && wave.allowed.contains(&squad.enemy);
            if is_wanted && !kinds.contains(&squad.enemy) && kinds.len() < wave.max_types {
                kinds.push(squad.enemy);
            }
            is_wanted && kinds.contains(&squad.enemy)
        });
        squads.truncate(GROUPS + wave.required.len());
        if kinds.is_empty() {
            kinds.push(wave.allowed[0]);
        }
        for &enemy in if squads.is_empty() { &kinds } else { &wave.required } {
            if squads.iter().all(|squad| squad.enemy != enemy) {
                squads.push(Squad { enemy, count: 1, ..Squad::default() });
            }
        }
        // Each of an enemy's groups has at least one of it.
        for at in (1..squads.len()).rev() {
            let earlier = squads[..at].iter().filter(|other| other.enemy == squads[at].enemy).count();
            if earlier as u32 >= self.cap(squads[at].enemy) {
                squads.remove(at);
            }
        }
        for squad in squads {
            let roads = self.roads(squad.enemy);
            if self.copies > 1 || !roads.contains(&squad.road) {
                squad.road = roads[0];
            }
        }
    }

    /// One group of each escort is woven into the first group of a feature, a boss follows what it can, and neighbours
    /// that are alike become one.
    fn repair_order(&self, squads: &mut Vec<Squad>) {
        let leader = |squads: &[Squad]| squads.iter().position(|squad| self.wave.features.contains(&squad.enemy));
        for &escort in self.wave.escorts.iter().rev() {
            let last = squads.iter().rposition(|squad| squad.enemy == escort).expect("an escort is required");
            let group = squads.remove(last);
            let leader = leader(squads).expect("an escort has a feature, which is required");
            let road = Some(squads[leader].road).filter(|road| self.roads(escort).contains(road));
            squads.insert(leader + 1, Squad { road: road.unwrap_or(group.road), mix: true, ..group });
        }
        squads[0].mix = false;
        if self.constraints.allowances[squads[0].enemy.0].is_boss() {
            let party = squads.iter().skip(1).take_while(|squad| squad.mix).count() + 1;
            if party == squads.len() && party > 1 {
                squads[1].count = squads[1].count.div_ceil(2);
                squads.push(Squad { mix: false, ..squads[1] });
            }
            squads.rotate_left(party);
        }
        squads.dedup_by(|next, kept| {
            let alike = (next.enemy, next.road, next.hp_scale, next.status)
                == (kept.enemy, kept.road, kept.hp_scale, kept.status);
            kept.count += if alike { next.count } else { 0 };
            alike
        });
    }

    fn repair_counts(&self, genes: &mut Lineup) {
        let Span(least, most) = self.size();
        set_size(&mut genes.squads, |size| size.clamp(least, most));
        for at in (0..genes.squads.len()).filter(|_| self.wave.kept.is_none()) {
            let squad = genes.squads[at];
            genes.squads[at].count = squad.count.max(least_count(self.constraints, self.wave, &squad, &genes.squads));
        }
        for at in (0..genes.squads.len()).rev() {
            let Squad { enemy, count, .. } = genes.squads[at];
            genes.squads[at].count -= genes.count_of(enemy).saturating_sub(self.cap(enemy)).min(count - 1);
        }
        // The largest group that can makes up for what tokens and caps have done to the size.
        let (size, has_room) = (genes.size(), |squad: &Squad| genes.count_of(squad.enemy) < self.cap(squad.enemy));
        let free = genes.squads.iter().enumerate().filter(|(_, squad)| size >= least || has_room(squad));
        if let Some((at, &Squad { enemy, count, .. })) = free.max_by_key(|(_, squad)| squad.count) {
            let room = self.cap(enemy).saturating_sub(genes.count_of(enemy) - count);
            genes.squads[at].count = (count + size.clamp(least, most)).saturating_sub(size).min(room).max(1);
        }
    }

    fn cap(&self, enemy: EnemyKind) -> u32 {
        let lanes = if self.copies > 1 { self.roads(enemy).len() as u32 } else { 1 };
        (self.constraints.allowances[enemy.0].cap / lanes).max(1)
    }

    fn repair_timing(&self, squads: &mut [Squad]) {
        let (rules, compiled) = (self.constraints.rules(), &self.constraints.stage.compiled);
        let (mut lead, mut first_gap) = (Ticks::ZERO, None);
        for squad in squads {
            let mut gap = squad.gap(compiled);
            if let Some(Span(least, most)) = self.constraints.spacing(squad.enemy) {
                let rounded = (gap.seconds() * SPACINGS_A_SECOND).round() / SPACINGS_A_SECOND;
                gap = Ticks::from_seconds(rounded.clamp(least, most));
            }
            if rules.one_gap {
                gap = *first_gap.get_or_insert(gap);
            }
            squad.spacing = (gap != compiled[squad.enemy].spacing).then_some(gap);
            if self.freedom == Freedom::All {
                squad.start.take_if(|start| *start >= lead || squad.mix || rules.one_gap);
            }
            lead = squad.start.unwrap_or(lead) + gap * Ticks(squad.count.into());
        }
    }

    /// By its spacings if those are genes, and then by its counts.
    fn repair_duration(&self, genes: &mut Lineup) {
        let Some(Span(least, most)) = self.duration else { return };
        let compiled = &self.constraints.stage.compiled;
        // It aims a little within, since both are rounded.
        let margin = (most - least).min(least.max(1.0)) / 10.0;
        let stretch = |squads: &[Squad]| {
            let seconds = duration(compiled, squads);
            (!(least..=most).contains(&seconds))
                .then(|| seconds.clamp(least + margin, most - margin) / seconds.max(0.5))
        };
        if let Some(factor) = stretch(&genes.squads).filter(|_| self.constraints.rules().spacing.is_some()) {
            genes.squads.iter_mut().for_each(|squad| squad.spacing = Some(squad.gap(compiled).scaled(factor)));
            self.repair_timing(&mut genes.squads);
        }
        if let Some(factor) = stretch(&genes.squads) {
            let round = if factor > 1.0 { f64::ceil } else { f64::floor };
            set_size(&mut genes.squads, |size| round(f64::from(size - 1) * factor) as u32 + 1);
            self.repair_counts(genes);
        }
    }
}

/// Keeps the groups' shares as nearly as it can, and at least one enemy in each.
pub(super) fn set_size(squads: &mut [Squad], new_size: impl Fn(u32) -> u32) {
    let size: u32 = squads.iter().map(|squad| squad.count).sum();
    let factor = f64::from(new_size(size)) / f64::from(size.max(1));
    let (mut exact, mut dealt) = (0.0, 0);
    for squad in squads {
        exact += f64::from(squad.count) * factor;
        squad.count = (exact.round() as u32).saturating_sub(dealt).max(1);
        dealt += squad.count;
    }
}
