//! Judges a level's towers by how the best play changes with and without each, and proposes better prices.

mod findings;
mod matchups;
mod prices;
mod repricing;
mod shares;

use std::sync::Arc;

use rayon::prelude::*;

use crate::expert::{BestPlay, Effort, Watch, best_play};
use crate::player::{Halt, Stage};
use crate::sim::TowerKind;
pub use findings::{Fault, Finding, Proof};
pub use matchups::Matchups;
pub use prices::{PriceChange, Suggestion, suggest};
pub use shares::Shares;

/// The effort of the search with one family alone, without one, and without a slot.
const ALONE: Effort = Effort(900.0);
const WITHOUT: Effort = Effort(1_900.0);
/// With more families than this, each gets less.
const FAMILIES_AT_FULL_EFFORT: usize = 8;

/// The share of the full effort that a check spends.
#[derive(Clone, Copy)]
pub struct Depth(f64);

impl Depth {
    pub const FULL: Self = Self(1.0);
    pub const QUICK: Self = Self(0.2);

    fn for_a_family(self, stage: &Stage) -> f64 {
        self.0 * (FAMILIES_AT_FULL_EFFORT as f64 / stage.arena.families().count() as f64).min(1.0)
    }

    /// All that a check of this level spends.
    pub fn effort(self, stage: &Stage) -> Effort {
        let families = stage.arena.families().count() as f64 * self.for_a_family(stage) * (ALONE.0 + WITHOUT.0);
        Effort(families + self.0 * (Effort::GLANCE.0 + Effort::FULL.0 + WITHOUT.0))
    }
}

/// A tower with all its upgrades.
#[derive(Clone, Debug)]
pub struct Family {
    pub tower: TowerKind,
    pub alone: BestPlay,
    pub without: BestPlay,
    /// In the best play.
    pub gold: Shares,
    pub damage: Shares,
}

#[derive(Clone)]
pub struct Balance {
    pub stage: Arc<Stage>,
    pub best: BestPlay,
    pub families: Vec<Family>,
    pub matchups: Matchups,
    pub findings: Vec<Finding>,
}

impl Balance {
    pub const ALL_IS_WELL: &str = "No tower was found to be dominant, useless or compulsory.";

    pub fn check(stage: Arc<Stage>, depth: Depth, watch: Watch) -> Result<Self, Halt> {
        let glance = best_play(&stage, Effort::GLANCE.times(depth.0), &[], watch)?;
        let mut best = best_play(&stage, Effort::FULL.times(depth.0), &[&glance.plan], watch)?;

        let (arena, share) = (&stage.arena, depth.for_a_family(&stage));
        let search = |narrowed: Stage, effort: Effort| {
            // Towers that the best play does without cannot be missed.
            if best.plan.iter().all(|step| narrowed.arena[step.tower.kind].is_in_pool) {
                (watch.spent)(effort);
                return Ok(best.clone());
            }
            best_play(&Arc::new(narrowed), effort, &[&best.plan], watch)
        };
        let plays = Vec::from_iter(arena.families()).into_par_iter().map(|family| {
            let alone = search(stage.with_only(family), ALONE.times(share))?;
            Ok((family, alone, search(stage.keeping(|own| own != family), WITHOUT.times(share))?))
        });
        let plays = plays.collect::<Result<Vec<_>, Halt>>()?;

        // Each play also counts wherever else its towers are allowed, so that no figure contradicts another.
        let all = Vec::from_iter(plays.iter().flat_map(|own| [&own.1, &own.2]).chain([&best]));
        let best_with = |allows: &dyn Fn(TowerKind) -> bool| {
            let is_allowed = |play: &&&BestPlay| {
                play.builds.iter().all(|build| allows(arena.family_of(arena.tower_kind(&build.tower))))
            };
            let best = all.iter().filter(is_allowed).max_by(|a, b| a.headroom.total_cmp(&b.headroom));
            BestPlay::clone(best.expect("its own search is among them"))
        };
        let plays = Vec::from_iter(plays.iter().map(|&(family, ..)| {
            (family, best_with(&|own| own == family || stage.is_mere_wall(own)), best_with(&|own| own != family))
        }));
        best = best_with(&|_| true);

        let account = shares::Account::of(&stage, &best, watch)?;
        let families = Vec::from_iter(plays.into_iter().map(|(tower, alone, without)| {
            let [gold, damage] = account.shares(tower);
            Family { tower, alone, without, gold, damage }
        }));
        let matchups = Matchups::of(&stage, watch)?;
        let mut balance = Self { stage, best, families, matchups, findings: Vec::new() };
        balance.findings = findings::about_towers(&balance);
        balance.findings.extend(findings::about_gold(&balance.stage, watch)?);
        balance.findings.extend(findings::about_a_slot(&balance, &account, WITHOUT.times(depth.0), watch)?);
        Ok(balance)
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.findings.iter().any(|finding| finding.fault == fault)
    }

    pub fn name(&self, tower: TowerKind) -> &str {
        self.stage.arena.tower_rows[tower.0].title()
    }

    /// Rows of what is compared, its figure here, and its figure in `other`, which has other prices.
    pub fn compared_with(&self, other: &Self) -> Vec<[String; 3]> {
        let row = |what: String, figure: &dyn Fn(&Self) -> String| [what, figure(self), figure(other)];
        let faults =
            |own: &Self| own.findings.iter().filter(|finding| finding.fault.is_of_a_tower()).count().to_string();
        let mut rows =
            vec![row("Headroom".into(), &|own| own.best.to_string()), row("Findings about towers".into(), &faults)];
        for (index, name) in self.families.iter().map(|family| self.name(family.tower)).enumerate() {
            rows.push(row(format!("{name}: gold"), &|own| format!("{:.0}%", 100.0 * own.families[index].gold.overall)));
            rows.push(row(format!("{name}: alone"), &|own| own.families[index].alone.to_string()));
            rows.push(row(format!("{name}: without"), &|own| own.families[index].without.to_string()));
        }
        rows
    }

    /// What the figures rest on.
    pub fn caveat(&self) -> String {
        let orders = if self.stage.level.has_orders() { " The expert moves no hero and casts no spell." } else { "" };
        format!(
            "Headroom is how many times their HP the waves could have before the best play found loses the level. \
             It comes from a search in Wavewright's simulator, so better play may exist.{orders}"
        )
    }
}
