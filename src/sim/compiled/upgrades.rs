//! Which towers a level sells, what each is an upgrade of, and what it takes to get one.

use crate::model::Action;
use crate::sim::{CompiledLevel, Gold, Placed, TowerKind, TowerStats};

impl CompiledLevel {
    /// The towers that the level lets a player buy.
    pub fn tower_pool(&self) -> impl Iterator<Item = TowerKind> {
        (0..self.towers.len()).map(TowerKind).filter(|&kind| self[kind].is_in_pool)
    }

    /// Those of the pool.
    pub fn upgrades_of(&self, base: TowerKind) -> impl Iterator<Item = TowerKind> {
        self.tower_pool().filter(move |&kind| self.is_upgrade(Some(base), kind))
    }

    /// Whether this is bought at one step on what stands there.
    pub fn is_upgrade(&self, standing: Option<TowerKind>, kind: TowerKind) -> bool {
        self[kind].upgrades_from == standing || standing.is_some_and(|base| self[kind].track_bases.contains(&base))
    }

    /// Whether upgrades lead from the one to the other, or they are the same.
    #[inline(always)]
    pub fn leads_to(&self, base: TowerKind, kind: TowerKind) -> bool {
        match self[base].tracks_of {
            None => self.lineage(kind).any(|step| step == base),
            Some(_) => self.leads_by_tracks(base, kind),
        }
    }

    #[inline(never)]
    fn leads_by_tracks(&self, base: TowerKind, kind: TowerKind) -> bool {
        self.way_down(kind, Some(base)).any(|step| step == base)
    }

    /// As [`Self::lineage`], but by way of `base` if tracks allow it.
    fn way_down(&self, kind: TowerKind, base: Option<TowerKind>) -> impl Iterator<Item = TowerKind> {
        let (rows, wanted) = (&self.towers, base.map(|base| &self[base]).filter(|base| base.tracks_of.is_some()));
        std::iter::successors(Some(kind), move |&step| {
            let keeps = |other: &TowerKind| wanted.is_some_and(|wanted| rows[other.0].has_steps_of(wanted));
            rows[step.0].track_bases.iter().copied().rfind(keeps).or(rows[step.0].upgrades_from)
        })
    }

    /// What the step from what stands there costs, before any growth.
    pub fn step_cost(&self, standing: Option<TowerKind>, kind: TowerKind) -> Gold {
        match standing.filter(|base| self[kind].track_bases.contains(base)) {
            Some(base) => self.price_with_bases(kind) - self.price_with_bases(base),
            None => self[kind].cost,
        }
    }

    /// What the copies among these standing towers add to a tower's cost.
    #[inline]
    pub fn surcharge(&self, kind: TowerKind, standing: impl Iterator<Item = TowerKind>) -> Gold {
        let stats = &self[kind];
        if stats.cost_growth == 0.0 {
            return Gold::ZERO;
        }
        let copies = standing.filter(|&other| self.leads_to(kind, other)).count();
        stats.cost.scaled(libm::pow(1.0 + stats.cost_growth, copies as f64) - 1.0).min(Gold::MOST_PRICE)
    }

    /// What selling a tower of this kind returns.
    pub fn refund(&self, kind: TowerKind) -> Gold {
        self.price_with_bases(kind).scaled(self.terms.refund)
    }

    pub fn price_with_bases(&self, kind: TowerKind) -> Gold {
        self.lineage(kind).fold(Gold::ZERO, |sum, step| sum + self[step].cost)
    }

    /// This tower, what it is an upgrade of, and so on.
    pub fn lineage(&self, kind: TowerKind) -> impl Iterator<Item = TowerKind> {
        std::iter::successors(Some(kind), |&step| self[step].upgrades_from)
    }

    /// A family is a tower with all its upgrades, and goes by that tower.
    pub fn family_of(&self, kind: TowerKind) -> TowerKind {
        self.lineage(kind).last().unwrap_or(kind)
    }

    /// Those of the pool.
    pub fn families(&self) -> impl Iterator<Item = TowerKind> {
        self.tower_pool().filter(|&kind| self[kind].upgrades_from.is_none())
    }

    /// Those that can be bought.
    pub fn members_of(&self, family: TowerKind) -> impl Iterator<Item = TowerKind> {
        self.buyable().filter(move |&kind| self.family_of(kind) == family)
    }

    /// The towers of the pool whose every base is in it too.
    pub fn buyable(&self) -> impl Iterator<Item = TowerKind> {
        self.tower_pool().filter(|&kind| self.lineage(kind).all(|step| self[step].is_in_pool))
    }

    /// The same in an order that no id or row bears on.
    pub fn catalogue(&self) -> Vec<TowerKind> {
        let mut kinds = Vec::from_iter(self.buyable());
        kinds.sort_by_cached_key(|&kind| {
            Vec::from_iter(self.lineage(kind).map(|step| (self[step].key, self[step].cost)))
        });
        kinds
    }

    /// The families that the start gold can buy or, if there are none, the cheapest.
    pub fn first_towers(&self) -> Vec<TowerKind> {
        let gold = self.families().map(|kind| self[kind].cost).min().unwrap_or_default().max(self.terms.gold);
        self.catalogue()
            .into_iter()
            .filter(|&kind| self[kind].upgrades_from.is_none() && self[kind].cost <= gold)
            .collect()
    }

    /// What turns `standing` into `tower`: upgrades if they lead there, or else a sale, a build and upgrades.
    pub fn steps_to(&self, standing: Option<TowerKind>, tower: Placed) -> Vec<(Action, Placed)> {
        let step = |kind: TowerKind| {
            (if self[kind].upgrades_from.is_some() { Action::Upgrade } else { Action::Build }, Placed { kind, ..tower })
        };
        let mut steps =
            Vec::from_iter(self.way_down(tower.kind, standing).take_while(|&kind| Some(kind) != standing).map(step));
        if let (Some(kind), Some((Action::Build, _))) = (standing, steps.last()) {
            steps.push((Action::Sell, Placed { kind, ..tower }));
        }
        steps.reverse();
        steps
    }
}

impl TowerStats {
    /// Whether the two are mixes of one tower's tracks, and this has all that the other has.
    fn has_steps_of(&self, other: &Self) -> bool {
        self.tracks_of == other.tracks_of
            && self.track_steps.iter().zip(&other.track_steps).all(|(these, those)| these >= those)
    }
}
