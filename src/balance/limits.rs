//! The best plays with fewer towers: one family alone, all but one, and one branch in place of its siblings. And the
//! best that rely on a family which the best of all leaves alone.

use rayon::prelude::*;

use super::figures::{GOOD, LEAST_GOLD, RELIED_ON};
use super::shares::Spending;
use crate::expert::{BestPlay, Effort, Offer, Quota, Watch, best_play};
use crate::model::Layout;
use crate::player::Halt;
use crate::sim::{CompiledLevel, TowerKind};

/// The effort of each search. With more families or branches than `AT_FULL_EFFORT`, each gets less.
const ALONE: Effort = Effort(900.0);
pub const WITHOUT: Effort = Effort(1_900.0);
const ONLY_BRANCH: Effort = Effort(900.0);
const RELYING: Effort = Effort(1_200.0);
const AT_FULL_EFFORT: f64 = 8.0;
/// With this many times the headroom, a play that had to rely on some family is the better one.
const BETTER: f64 = 1.01;

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    /// Any walls are allowed too.
    Alone(TowerKind),
    Without(TowerKind),
    OnlyBranch(TowerKind),
}

/// Whether the tower is one of several upgrades of its base that shut each other out. Steps of tracks do not.
pub fn is_a_branch(compiled: &CompiledLevel, kind: TowerKind) -> bool {
    let base = compiled[kind].upgrades_from.filter(|_| compiled[kind].tracks_of.is_none());
    base.is_some_and(|base| compiled.upgrades_of(base).nth(1).is_some())
}

/// Each limit that bears on these towers, with the effort of its search in a full check.
pub fn of(compiled: &CompiledLevel, towers: &[TowerKind]) -> Vec<(Limit, Effort)> {
    let families = Vec::from_iter(towers.iter().copied().filter(|&kind| compiled[kind].upgrades_from.is_none()));
    let branches = Vec::from_iter(towers.iter().copied().filter(|&kind| is_a_branch(compiled, kind)));
    let shared = |effort: Effort, among: &[TowerKind]| effort.times((AT_FULL_EFFORT / among.len() as f64).min(1.0));
    let of_families = families.iter().flat_map(|&family| {
        [(Limit::Alone(family), shared(ALONE, &families)), (Limit::Without(family), shared(WITHOUT, &families))]
    });
    of_families.chain(branches.iter().map(|&kind| (Limit::OnlyBranch(kind), shared(ONLY_BRANCH, &branches)))).collect()
}

/// The most that a full check spends on plays that rely on one of so many families.
pub fn effort_of_relying(families: usize) -> Effort {
    RELYING.times(AT_FULL_EFFORT.min(families as f64))
}

/// All the plays of one check. Each counts wherever its towers are allowed, so that no figure contradicts another.
pub struct Plays<'a> {
    offer: &'a Offer,
    /// The families that are good only for standing in the way.
    walls: &'a [TowerKind],
    /// The first had every tower.
    all: Vec<BestPlay>,
    /// Those that had to rely on some family, and did no better for it. They only show whether it can be done.
    forced: Vec<BestPlay>,
    watch: Watch<'a>,
}

impl<'a> Plays<'a> {
    /// Searches within each limit, starting from the `best` play.
    pub fn search(
        offer: &'a Offer,
        walls: &'a [TowerKind],
        best: BestPlay,
        limits: &[(Limit, Effort)],
        watch: Watch<'a>,
    ) -> Result<Self, Halt> {
        let mut plays = Self { offer, walls, all: vec![best], forced: Vec::new(), watch };
        let found = limits.par_iter().map(|&(limit, effort)| {
            // Towers that the best play does without cannot be missed.
            if plays.best_of(|kind| plays.allows(limit, kind)).is_some() {
                (watch.spent)(effort);
                return Ok(None);
            }
            plays.search_within(limit, effort).map(Some)
        });
        let found = found.collect::<Result<Vec<_>, Halt>>()?;
        plays.all.extend(found.into_iter().flatten());
        Ok(plays)
    }

    /// A family may be left alone only because the search never gave it a chance. Each such gets one, and `effort` is
    /// for all the families.
    pub fn rely_on_the_neglected(&mut self, effort: Effort) -> Result<(), Halt> {
        let (stage, best, families) = (&self.offer.stage, self.best(), Vec::from_iter(self.offer.families()));
        let (spending, effort) = (Spending::of(stage, &best, self.watch)?, effort.times(1.0 / families.len() as f64));
        let found = families.par_iter().map(|&family| {
            if spending.share_of(&stage.compiled, family) >= LEAST_GOLD {
                (self.watch.spent)(effort);
                return Ok(None);
            }
            best_play(&self.offer.with_quota(Quota { family, share: RELIED_ON }), effort, &[&best.plan], self.watch)
                .map(Some)
        });
        for play in found.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten() {
            if play.headroom > BETTER * best.headroom { &mut self.all } else { &mut self.forced }.push(play);
        }
        Ok(())
    }

    pub fn best(&self) -> BestPlay {
        self.best_of(|_| true).expect("there is always a play")
    }

    /// A limit that is about a tower that nobody can afford has had no search, and may have to do with starting plans.
    pub fn best_within(&self, limit: Limit) -> Result<BestPlay, Halt> {
        self.best_of(|kind| self.allows(limit, kind)).map_or_else(|| self.search_within(limit, Effort(0.0)), Ok)
    }

    /// Those that are about as good as the best.
    pub fn good(&self) -> impl Iterator<Item = &BestPlay> {
        let best = self.all.iter().map(|play| play.headroom).fold(0.0, f64::max);
        self.all.iter().chain(&self.forced).filter(move |play| play.headroom >= GOOD * best)
    }

    fn search_within(&self, limit: Limit, effort: Effort) -> Result<BestPlay, Halt> {
        best_play(&self.offer.keeping(|kind| self.allows(limit, kind)), effort, &[&self.all[0].plan], self.watch)
    }

    fn allows(&self, limit: Limit, kind: TowerKind) -> bool {
        let compiled = &self.offer.stage.compiled;
        let family = compiled.family_of(kind);
        match limit {
            Limit::Alone(only) => family == only || self.walls.contains(&family),
            Limit::Without(banned) => family != banned,
            Limit::OnlyBranch(only) => compiled
                .lineage(kind)
                .all(|step| step == only || compiled[step].upgrades_from != compiled[only].upgrades_from),
        }
    }

    /// The most headroom and the fewest lives lost, which may be those of two plays.
    fn best_of(&self, allows: impl Fn(TowerKind) -> bool) -> Option<BestPlay> {
        let compiled = &self.offer.stage.compiled;
        let is_allowed = |layout: &Layout| layout.builds.iter().all(|build| allows(compiled.tower_kind(&build.tower)));
        let toughest = self.all.iter().rev().filter(|play| is_allowed(&play.layout));
        let toughest = toughest.max_by(|a, b| a.headroom.total_cmp(&b.headroom))?;
        let safest = [toughest].into_iter().chain(&self.all).filter(|play| is_allowed(&play.safest));
        let safest = safest.min_by(|a, b| a.lives_lost.total_cmp(&b.lives_lost))?;
        Some(BestPlay { safest: safest.safest.clone(), lives_lost: safest.lives_lost, ..toughest.clone() })
    }
}
