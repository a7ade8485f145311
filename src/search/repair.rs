//! Makes a wave's genes keep every rule that can be kept by construction.

use super::shape::{LEAST_GROUP, is_token};
use super::variation::{Freedom, Variation, scaled};
use crate::model::Span;
use crate::sim::{EnemyKind, Lineup, Squad, Ticks};

/// The most groups in a wave's genes, besides one for each required enemy.
const GROUPS: usize = 5;
/// Spacings that the search sets are whole multiples of a second over this.
const SPACINGS_A_SECOND: f64 = 20.0;

impl Variation<'_> {
    /// Genes that had a group still have one afterwards, and so do any that are free to change.
    pub(super) fn repair(&self, genes: &mut Lineup) {
        if self.freedom == Freedom::Counts {
            genes.squads.iter_mut().for_each(|squad| squad.count = squad.count.max(1));
        } else {
            self.repair_enemies(&mut genes.squads);
            self.place_escorts(&mut genes.squads);
            self.repair_counts(genes);
            self.repair_timing(&mut genes.squads);
            genes.hp_scale = ((genes.hp_scale * 100.0).round() / 100.0).clamp(self.hp_scale.0, self.hp_scale.1);
        }
        self.constraints.keep_within_limits(&mut genes.squads, self.copies);
    }

    fn repair_enemies(&self, squads: &mut Vec<Squad>) {
        let wave = &self.wave;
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
        for squad in squads {
            let roads = self.roads(squad.enemy);
            if self.copies > 1 || !roads.contains(&squad.road) {
                squad.road = roads[0];
            }
        }
    }

    /// One group of each escort is woven into the first group of a feature.
    fn place_escorts(&self, squads: &mut Vec<Squad>) {
        for &escort in self.wave.escorts.iter().rev() {
            let groups = Vec::from_iter(squads.extract_if(.., |squad| squad.enemy == escort));
            let leader = squads.iter().position(|squad| self.wave.features.contains(&squad.enemy));
            let leader = leader.expect("an escort has a feature, and both are required");
            let road = Some(squads[leader].road).filter(|road| self.roads(escort).contains(road));
            let count = groups.iter().map(|squad| squad.count).sum();
            squads.insert(leader + 1, Squad { count, road: road.unwrap_or(groups[0].road), mix: true, ..groups[0] });
        }
    }

    fn repair_counts(&self, genes: &mut Lineup) {
        let (Span(least, most), size) = (self.size(), genes.size());
        let wanted = size.clamp(least, most);
        if wanted != size {
            genes.squads.iter_mut().for_each(|own| own.count = scaled(own.count, f64::from(wanted) / f64::from(size)));
        }
        for at in 0..genes.squads.len() {
            while genes.squads[at].count < LEAST_GROUP && is_token(self.constraints, &genes.squads[at], &genes.squads) {
                genes.squads[at].count += 1;
            }
        }
        let size = genes.size();
        if let Some(largest) = genes.squads.iter_mut().max_by_key(|squad| squad.count) {
            largest.count = (largest.count + size.clamp(least, most)).saturating_sub(size).max(1);
        }
        for at in (0..genes.squads.len()).rev() {
            let Squad { enemy, count, .. } = genes.squads[at];
            genes.squads[at].count -= genes.count_of(enemy).saturating_sub(self.cap(enemy)).min(count);
        }
        genes.squads.retain(|squad| squad.count > 0);
        genes.squads.dedup_by(|next, kept| {
            let alike = (next.enemy, next.road) == (kept.enemy, kept.road);
            kept.count += if alike { next.count } else { 0 };
            alike
        });
    }

    fn cap(&self, enemy: EnemyKind) -> u32 {
        let lanes = if self.copies > 1 { self.roads(enemy).len() as u32 } else { 1 };
        (self.constraints.allowances[enemy.0].cap / lanes).max(1)
    }

    fn repair_timing(&self, squads: &mut [Squad]) {
        let (rules, arena) = (self.constraints.rules(), &self.constraints.stage.arena);
        let (mut lead, mut first_gap) = (Ticks::ZERO, None);
        for (index, squad) in squads.iter_mut().enumerate() {
            let mut gap = squad.gap(arena);
            if let Some(Span(least, most)) = self.constraints.spacing(squad.enemy) {
                let rounded = (gap.seconds() * SPACINGS_A_SECOND).round() / SPACINGS_A_SECOND;
                gap = Ticks::from_seconds(rounded.clamp(least, most));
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
