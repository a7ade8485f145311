//! Makes a wave harder or easier and keeps its groups: by their counts, their spacing and their HP, in that order.

use super::genome::{Freedom, Genes, Genome, scaled};
use super::repair::set_size;
use crate::model::Span;
use crate::search::rules::duration;
use crate::sim::Lineup;

/// As a logarithm of the load: near enough, and so near that HP alone is changed, since load follows that exactly.
const NEAR_ENOUGH: f64 = 0.008;
const WITHIN_REACH_OF_HP: f64 = 0.08;
/// How often a knob is turned, and by how much the logarithm of the load is at first taken to follow it.
const TURNS: usize = 4;
const USUAL_SLOPE: f64 = 0.6;

#[derive(Clone, Copy, PartialEq)]
enum Knob {
    /// Counts and spacing together, so that it lasts as long.
    Density,
    AllCounts,
    OneCount(usize),
    Spacing,
    Hp,
}

impl Genome<'_> {
    /// The genes for which `excess`, the logarithm of how many times too hard a wave is, comes nearest to 0.
    pub fn sized(&self, genes: &Genes, excess: impl Fn(&Lineup) -> f64) -> Genes {
        let excess = |genes: &Genes| if self.copies == 1 { excess(&genes.0) } else { excess(&self.express(genes)) };
        let mut best = (genes.clone(), excess(genes));
        let has_spacing = self.freedom != Freedom::Counts && self.constraints.rules().spacing.is_some();
        let has_hp = self.hp_scale.0 < self.hp_scale.1;
        let knobs =
            (has_hp && (self.keeps_its_gold || best.1.abs() < WITHIN_REACH_OF_HP)).then_some(Knob::Hp).into_iter();
        let knobs = knobs.chain((has_spacing && self.keeps_its_gold).then_some(Knob::Spacing));
        let knobs = knobs.chain((has_spacing && self.freedom == Freedom::Amounts).then_some(Knob::Density));
        let knobs = knobs.chain([Knob::AllCounts]).chain(has_spacing.then_some(Knob::Spacing));
        let groups = if genes.0.squads.len() > 1 { genes.0.squads.len() } else { 0 };
        let knobs = knobs.chain(has_hp.then_some(Knob::Hp)).chain((0..groups).map(Knob::OneCount));

        // It goes below the usual size only when nothing else will do.
        let usual_least = self.wave.usual_least.min(genes.0.size() * self.copies).max(self.size.0);
        let usual = Self { size: Span(usual_least, self.size.1), ..*self };
        knobs.for_each(|knob| usual.turn_while_it_helps(knob, &mut best, &excess));
        if best.1 > WITHIN_REACH_OF_HP / 2.0 && usual_least > self.size.0 {
            self.turn_while_it_helps(Knob::AllCounts, &mut best, &excess);
        }
        best.0
    }

    /// With all its counts multiplied.
    pub fn scaled(&self, genes: &Genes, factor: f64) -> Genes {
        self.turned(genes, Knob::AllCounts, libm::log(factor))
    }

    /// Those with one enemy more or less, or one moved to another group.
    pub fn neighbours(&self, Genes(genes): &Genes) -> Vec<Genes> {
        let places = || (0..genes.squads.len()).map(Some).chain([None]);
        let changes = places().flat_map(|from| places().map(move |to| (from, to)));
        let changed = changes.filter(|(from, to)| from != to).map(|(from, to)| {
            let mut changed = genes.clone();
            from.into_iter().for_each(|at| changed.squads[at].count = (changed.squads[at].count - 1).max(1));
            to.into_iter().for_each(|at| changed.squads[at].count += 1);
            self.repair_amounts(changed)
        });
        changed.filter(|changed| self.keeps_its_duration(changed)).collect()
    }

    fn turn_while_it_helps(&self, knob: Knob, (best, left): &mut (Genes, f64), excess: &impl Fn(&Genes) -> f64) {
        let mut slope = if matches!(knob, Knob::Hp | Knob::Density) { 1.0 } else { USUAL_SLOPE };
        for _ in 0..TURNS {
            let turn = (-*left / slope).clamp(-1.0, 1.0);
            let Some(turned) = (left.abs() > NEAR_ENOUGH).then(|| self.turned(best, knob, turn)) else { return };
            if turned == *best {
                return;
            }
            let is_allowed = self.keeps_its_duration(&turned) || !self.keeps_its_duration(best);
            let now = if is_allowed { excess(&turned) } else { -2.0 * *left };
            let has_overshot = now * *left < 0.0;
            slope = ((now - *left) / turn).max(slope / 4.0);
            if now.abs() < left.abs() - 1e-6 {
                (*best, *left) = (turned, now);
            } else if !has_overshot {
                return;
            }
        }
    }

    /// By the factor whose logarithm is `turn`, and a count by at least one.
    fn turned(&self, Genes(genes): &Genes, knob: Knob, turn: f64) -> Genes {
        let (mut genes, factor, compiled) = (genes.clone(), libm::exp(turn), &self.constraints.stage.compiled);
        let other = |count: u32| match scaled(count, factor) {
            same if same == count => count.saturating_add_signed(turn.signum() as i32).max(1),
            other => other,
        };
        match knob {
            Knob::AllCounts => set_size(&mut genes.squads, other),
            Knob::OneCount(at) if at < genes.squads.len() => genes.squads[at].count = other(genes.squads[at].count),
            Knob::OneCount(_) => {}
            Knob::Spacing | Knob::Density => {
                if knob == Knob::Density {
                    set_size(&mut genes.squads, |size| scaled(size, factor));
                }
                genes
                    .squads
                    .iter_mut()
                    .for_each(|squad| squad.spacing = Some(squad.gap(compiled).scaled(1.0 / factor)));
            }
            Knob::Hp => genes.hp_scale *= factor,
        }
        self.repair_amounts(genes)
    }

    fn keeps_its_duration(&self, Genes(genes): &Genes) -> bool {
        let compiled = &self.constraints.stage.compiled;
        self.duration.is_none_or(|Span(least, most)| (least..=most).contains(&duration(compiled, &genes.squads)))
    }
}
