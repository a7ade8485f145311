//! The ways to get a tower: on a free site, by upgrading one that stands, or in the place of one that is sold.

use super::prospects::Prospects;
use crate::model::Action;
use crate::sim::{CompiledLevel, Gold, Placed, TowerKind, World};

/// A tower is sold only for one that costs this many times as much.
const STEP_UP: f64 = 1.3;

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub tower: Placed,
    pub site: usize,
    /// With every upgrade on the way, less any refund.
    pub cost: Gold,
    /// As [`Prospects::gain`], as the player sees it.
    pub gain: f64,
    /// Whether nothing stands there yet.
    pub takes_a_site: bool,
}

pub struct Market<'a> {
    pub compiled: &'a CompiledLevel,
    pub world: &'a World,
    pub prospects: &'a Prospects<'a>,
    /// By site: how much better or worse it looks than it is.
    pub looks: &'a [f64],
    /// Whether this tower may be sold for a dearer one, and whether for any other.
    pub may_sell: &'a dyn Fn(Placed) -> bool,
    pub may_swap: &'a dyn Fn(Placed) -> bool,
}

impl Market<'_> {
    /// For each way, the site on which it gains most for the gold, at a cost within the budget.
    pub fn offers(&self, kind: TowerKind, budget: Gold) -> impl Iterator<Item = Offer> {
        let (compiled, prospects) = (self.compiled, self.prospects);
        let price_of = |kind: TowerKind| self.world.price_from_scratch(compiled, kind);
        let (price, has_room) = (price_of(kind), self.world.has_room(compiled));
        let (most_gain, least_outlay) = (prospects.most_gains(kind), price.scaled(0.2).max(Gold(1)));
        let mut best = [None::<(f64, Offer)>; 3];
        // From the site with most cover, so that few of the others need to be worked out.
        for &site in &prospects.survey.cover(compiled, kind).ranked {
            let standing = prospects.standing[site];
            let tower = Placed { kind, at: prospects.survey.sites[site] };
            let (way, cost) = match standing {
                None if has_room => (0, price),
                Some(old) if old != kind && compiled.leads_to(old, kind) => (1, price - price_of(old)),
                Some(old) if self.may_replace(Placed { kind: old, ..tower }, kind) => {
                    (2, price - self.world.refund(compiled, Placed { kind: old, ..tower }))
                }
                _ => continue,
            };
            let (to_beat, outlay) = (best[way].map_or(0.0, |(value, _)| value), cost.max(least_outlay).0 as f64);
            if cost > budget || most_gain(site) * self.looks[site] <= to_beat * outlay {
                continue;
            }
            let gain = prospects.gain(site, kind) * self.looks[site];
            let value = gain / outlay;
            if value > to_beat && self.has_place(tower, standing) {
                best[way] = Some((value, Offer { tower, site, cost, gain, takes_a_site: standing.is_none() }));
            }
        }
        best.into_iter().flatten().map(|(_, offer)| offer)
    }

    fn may_replace(&self, old: Placed, new: TowerKind) -> bool {
        let compiled = self.compiled;
        let is_step_up = || compiled.price_with_bases(new) > compiled.price_with_bases(old.kind).scaled(STEP_UP);
        (self.may_sell)(old) && (is_step_up() || (self.may_swap)(old)) && !compiled.leads_to(new, old.kind)
    }

    fn has_place(&self, tower: Placed, standing: Option<TowerKind>) -> bool {
        let base = Placed { kind: self.compiled.family_of(tower.kind), ..tower };
        let is_open = || standing.is_some() || self.world.preview(self.compiled, Action::Build, base).is_ok();
        (base == tower && standing.is_none() || self.world.check_ground(self.compiled, tower).is_ok()) && is_open()
    }
}
