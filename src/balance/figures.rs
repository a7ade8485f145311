//! What a check of one level has found.

use std::sync::Arc;

use super::finding::{Fault, Finding};
use super::matchups::Matchups;
use super::shares::Shares;
use crate::expert::{BestPlay, Offer};
use crate::player::Stage;
use crate::sim::TowerKind;

/// A play is good if it reaches this share of the best one's headroom. What it does without is not missed.
pub(super) const GOOD: f64 = 0.97;
/// Less than this share of a play's gold is next to none.
pub(super) const LEAST_GOLD: f64 = 0.03;
/// A play relies on a family that gets this share of its gold. Less may be only what was left over at the end.
pub(super) const RELIED_ON: f64 = 0.15;

/// A tower with all its upgrades.
#[derive(Clone, Debug)]
pub struct Family {
    pub tower: TowerKind,
    pub alone: BestPlay,
    pub without: BestPlay,
    /// In the best play.
    pub gold: Shares,
    pub damage: Shares,
    /// The greatest share of its gold that any good play puts into it.
    pub most_gold: f64,
}

/// One of two or more upgrades of the same tower, with all that it leads to.
#[derive(Clone, Debug)]
pub struct Branch {
    pub tower: TowerKind,
    pub base: TowerKind,
    /// With no other upgrade of its base.
    pub only: BestPlay,
    /// Its share of the gold in the best play, and the greatest in any good one.
    pub gold: f64,
    pub most_gold: f64,
}

impl Branch {
    pub const MEANING: &str = "Where a tower has several upgrades: each one's share of the best play's gold, and the \
                               headroom if it were the only one.";
}

#[derive(Clone)]
pub struct Balance {
    pub stage: Arc<Stage>,
    /// The towers that somebody could afford. The others bear on no figure but their own.
    pub offer: Offer,
    pub best: BestPlay,
    /// These two are in the table's order, with the branches of one tower together.
    pub families: Vec<Family>,
    pub branches: Vec<Branch>,
    pub matchups: Matchups,
    pub findings: Vec<Finding>,
}

impl Balance {
    /// What the figures rest on.
    pub const CAVEAT: &str = "Headroom is how many times their HP the waves could have before the best play found loses \
                              the level. It comes from a search in Wavewright's simulator, so better play may exist.";

    /// What to say if there is no finding about a tower, unless no play was found to judge them by. It names each family
    /// that the best play leaves alone and another good play relies on.
    pub fn all_is_well(&self) -> Option<String> {
        if self.best.headroom == 0.0 || self.findings.iter().any(|finding| finding.fault.is_of_a_tower()) {
            return None;
        }
        let spare =
            self.families.iter().filter(|family| family.gold.overall < LEAST_GOLD && family.most_gold >= RELIED_ON);
        let notes = spare.map(|family| {
            let (name, percent) = (self.name(family.tower), 100.0 * family.most_gold);
            format!(" The best play leaves {name} alone, but one about as good puts {percent:.0}% of its gold into it.")
        });
        Some(format!("No tower was found to be dominant, useless, compulsory or unused.{}", String::from_iter(notes)))
    }

    /// What is still wrong with the towers in `other`, which has other prices.
    pub fn left_in(&self, other: &Self) -> Vec<String> {
        let left =
            other.findings.iter().filter(|finding| finding.fault.is_of_a_tower()).map(|finding| match finding.fault {
                Fault::Unused(tower) if self.offer.has(tower) && !other.offer.has(tower) => format!(
                    "At a fair price nobody can afford {}. To keep it in this level, weaken it instead.",
                    self.name(tower)
                ),
                _ => format!("Still: {}.", finding.title),
            });
        left.collect()
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.findings.iter().any(|finding| finding.fault == fault)
    }

    pub fn name(&self, tower: TowerKind) -> &str {
        self.stage.compiled.tower_rows[tower.0].title()
    }

    /// The other upgrades of its base.
    pub(super) fn siblings_of(&self, branch: &Branch) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|other| other.base == branch.base && other.tower != branch.tower)
    }

    /// Rows of what is compared, its figure here, and its figure in `other`, which has other prices.
    pub fn compared_with(&self, other: &Self) -> Vec<[String; 3]> {
        let row = |what: String, figure: &dyn Fn(&Self) -> String| [what, figure(self), figure(other)];
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let faults = |check: &Self| check.findings.iter().filter(|finding| finding.fault.is_of_a_tower()).count();
        let mut rows = vec![
            row("Headroom".into(), &|check| check.best.to_string()),
            row("Findings about towers".into(), &|check| faults(check).to_string()),
        ];
        for (index, name) in self.families.iter().map(|family| self.name(family.tower)).enumerate() {
            rows.push(row(format!("{name}: gold"), &|check| percent(check.families[index].gold.overall)));
            rows.push(row(format!("{name}: alone"), &|check| check.families[index].alone.to_string()));
            rows.push(row(format!("{name}: without"), &|check| check.families[index].without.to_string()));
        }
        for (index, name) in self.branches.iter().map(|branch| self.name(branch.tower)).enumerate() {
            rows.push(row(format!("{name}: only branch"), &|check| check.branches[index].only.to_string()));
        }
        rows
    }
}
