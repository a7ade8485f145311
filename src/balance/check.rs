//! The searches of one check, and the figures that come of them.

use std::sync::Arc;

use super::figures::{Balance, Branch, Family};
use super::limits::{self, Limit, Plays, WITHOUT};
use super::matchups::Matchups;
use super::shares::{Account, Spending};
use super::{level_faults, tower_faults};
use crate::expert::{Effort, Offer, Watch, best_play};
use crate::player::{Halt, Stage};
use crate::sim::TowerKind;

/// The share of the full effort that a check spends.
#[derive(Clone, Copy)]
pub struct Depth(f64);

impl Depth {
    pub const FULL: Self = Self(1.0);
    pub const QUICK: Self = Self(0.2);

    /// All that a check of this level spends.
    pub fn effort(self, stage: &Stage) -> Effort {
        let limits = limits::of(&stage.compiled, &Vec::from_iter(stage.compiled.buyable()));
        let others =
            [Effort::GLANCE, Effort::FULL, WITHOUT, limits::effort_of_relying(stage.compiled.families().count())];
        limits.into_iter().map(|(_, effort)| effort).chain(others).sum::<Effort>().times(self.0)
    }
}

impl Balance {
    pub fn check(stage: Arc<Stage>, depth: Depth, watch: Watch) -> Result<Self, Halt> {
        let offer = Offer::of(&stage, watch)?;
        // Towers that nobody can afford need no search.
        (watch.spent)(Effort((depth.effort(&stage).0 - depth.effort(&offer.stage).0).max(0.0)));
        let matchups = Matchups::of(&stage, &offer, watch)?;
        let walls = Vec::from_iter(offer.families().filter(|&family| matchups.is_mere_wall(&stage.compiled, family)));

        let glance = best_play(&offer, Effort::GLANCE.times(depth.0), &[], watch)?;
        let first = best_play(&offer, Effort::FULL.times(depth.0), &[&glance.plan], watch)?;
        let mut limits = limits::of(&offer.stage.compiled, &offer.towers);
        limits.iter_mut().for_each(|(_, effort)| *effort = effort.times(depth.0));
        let mut plays = Plays::search(&offer, &walls, first, &limits, watch)?;
        plays.rely_on_the_neglected(limits::effort_of_relying(offer.families().count()).times(depth.0))?;

        let best = plays.best();
        let account = Account::of(&stage, &best, watch)?;
        let good = plays.good().map(|play| Spending::of(&stage, play, watch)).collect::<Result<Vec<_>, _>>()?;
        let compiled = &stage.compiled;
        let most_gold = |tower| good.iter().map(|spending| spending.share_of(compiled, tower)).fold(0.0, f64::max);
        let family = |tower: TowerKind| {
            let [gold, damage] = account.shares(compiled, tower);
            let (alone, without) = (plays.best_within(Limit::Alone(tower))?, plays.best_within(Limit::Without(tower))?);
            Ok(Family { tower, alone, without, gold, damage, most_gold: most_gold(tower) })
        };
        let branch = |(base, tower): (TowerKind, TowerKind)| {
            let (only, gold) =
                (plays.best_within(Limit::OnlyBranch(tower))?, account.spending.share_of(compiled, tower));
            Ok(Branch { tower, base, only, gold, most_gold: most_gold(tower) })
        };
        let upgrades = compiled.buyable().flat_map(|base| compiled.upgrades_of(base).map(move |tower| (base, tower)));
        let branches = upgrades.filter(|&(_, tower)| limits::is_a_branch(compiled, tower)).map(branch);
        let branches = branches.collect::<Result<_, Halt>>()?;
        let families = compiled.families().map(family).collect::<Result<_, Halt>>()?;

        let mut balance = Self { stage, offer, best, families, branches, matchups, findings: Vec::new() };
        balance.findings = tower_faults::of(&balance);
        balance.findings.extend(level_faults::about_gold(&balance.offer, watch)?);
        balance.findings.extend(level_faults::about_a_slot(&balance, &account, WITHOUT.times(depth.0), watch)?);
        Ok(balance)
    }
}
