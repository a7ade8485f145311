//! Proposes tower costs that bring the families close together.
//!
//! Prices that are far from what a tower does in practice fights are mended first. Then whole families are made dearer
//! or cheaper by what quick checks show, and the table that did best is checked in full.

use std::sync::Arc;

use super::{Balance, Depth, Fault};
use crate::expert::{Effort, Watch};
use crate::model::{Project, TowerId};
use crate::player::{Halt, Stage};
use crate::sim::{Gold, TowerKind};

const ROUNDS: usize = 5;
/// A tower whose value for gold is this many times the usual, or as far below it, is priced to give the usual.
const OUTLIER: f64 = 2.5;
/// Families are close enough once none takes this share of the headroom with it, and each gets this share of the gold.
const MOST_MISSED: f64 = 0.12;
const LEAST_GOLD: f64 = 0.03;
/// In one round: the least and the most by which a family gets dearer, and by which one gets cheaper.
const DEARER: [f64; 2] = [1.08, 1.8];
const CHEAPER: [f64; 2] = [0.88, 0.5];

#[derive(Clone, Debug, PartialEq)]
pub struct PriceChange {
    pub tower: TowerId,
    pub before: f64,
    pub after: f64,
}

pub struct Suggestion {
    /// Empty if no better prices were found.
    pub changes: Vec<PriceChange>,
    /// For each level: with the prices as they were, and as they are proposed.
    pub levels: Vec<[Arc<Balance>; 2]>,
}

impl Suggestion {
    pub const NO_CHANGE: &str = "No prices were found that bring the families closer together.";

    /// The most that [`suggest`] spends on a level.
    pub fn effort(stage: &Stage) -> Effort {
        Effort(Depth::QUICK.effort(stage).0 * ROUNDS as f64 + Depth::FULL.effort(stage).0)
    }

    pub fn apply(&self, project: &mut Project) {
        for change in &self.changes {
            project.tower_index(&change.tower).inspect(|&row| project.towers[row].cost = change.after);
        }
    }
}

/// `before` are full checks of some of the project's levels, which share its towers.
pub fn suggest(project: &Project, before: &[Arc<Balance>], watch: Watch) -> Result<Suggestion, Halt> {
    let check = |costs: &[f64], depth: Depth| {
        let mut project = project.clone();
        project.towers.iter_mut().zip(costs).for_each(|(tower, &cost)| tower.cost = cost);
        let levels = before.iter().map(|own| {
            let level = project.levels.iter().position(|level| level.id == own.stage.level.id);
            let stage = level.and_then(|level| Stage::new(&project, level).ok()).expect("only the prices have changed");
            Balance::check(Arc::new(stage), depth, watch).map(Arc::new)
        });
        levels.collect::<Result<Vec<_>, _>>()
    };
    let unevenness = |levels: &[Arc<Balance>]| levels.iter().map(|level| unevenness(level)).sum::<f64>();

    let old = Vec::from_iter(project.towers.iter().map(|tower| tower.cost));
    let are_whole = old.iter().all(|cost| cost.fract() == 0.0);
    let (mut costs, mut levels, mut best) = (old.clone(), before.to_vec(), None::<(f64, Vec<f64>)>);
    for round in 0..ROUNDS {
        let mended =
            (round == 0).then(|| agreed(&costs, &levels, mend_outliers, are_whole)).filter(|own| *own != costs);
        let next = mended.unwrap_or_else(|| agreed(&costs, &levels, even_out, are_whole));
        if next == costs {
            break;
        }
        (levels, costs) = (check(&next, Depth::QUICK)?, next);
        if best.as_ref().is_none_or(|own| unevenness(&levels) < own.0) {
            best = Some((unevenness(&levels), costs.clone()));
        }
    }

    let checked = best.map(|(_, costs)| check(&costs, Depth::FULL).map(|after| (costs, after))).transpose()?;
    let (costs, after) =
        checked.filter(|own| unevenness(&own.1) < unevenness(before)).unwrap_or((old, before.to_vec()));
    let changes = project.towers.iter().zip(costs).filter(|(tower, cost)| tower.cost != *cost);
    Ok(Suggestion {
        changes: changes
            .map(|(tower, after)| PriceChange { tower: tower.id.clone(), before: tower.cost, after })
            .collect(),
        levels: before.iter().cloned().zip(after).map(Into::into).collect(),
    })
}

/// 0 when the families are close. A finding weighs more than all else.
fn unevenness(balance: &Balance) -> f64 {
    let findings = balance.findings.iter().map(|finding| match finding.fault {
        Fault::Dominant(_) | Fault::Useless(_) => 10.0,
        Fault::Compulsory(_) => 3.0,
        Fault::IdleGold(_) | Fault::DecisiveSlot(_) => 0.0,
    });
    let families = balance.families.iter().map(|family| {
        let missed = 1.0 - family.without.headroom / balance.best.headroom.max(0.01);
        5.0 * (missed - MOST_MISSED).max(0.0) + 0.3 * f64::from(family.gold.overall < LEAST_GOLD)
    });
    findings.chain(families).sum()
}

/// The towers that a level wants at other prices, each with the factor.
type Wishes = Vec<(TowerKind, f64)>;

/// Each cost by the geometric mean of what the levels that offer the tower want, rounded.
fn agreed(costs: &[f64], levels: &[Arc<Balance>], wishes: fn(&Balance) -> Wishes, are_whole: bool) -> Vec<f64> {
    let wishes = Vec::from_iter(levels.iter().flat_map(|level| wishes(level)));
    let cost = |(row, &cost): (usize, &f64)| {
        let offers = levels.iter().filter(|level| level.stage.arena[TowerKind(row)].is_in_pool).count().max(1);
        let factor = wishes.iter().filter(|own| own.0.0 == row).map(|own| libm::log(own.1)).sum::<f64>();
        if factor == 0.0 { cost } else { rounded(cost * libm::exp(factor / offers as f64), are_whole) }
    };
    costs.iter().enumerate().map(cost).collect()
}

/// To two figures, or to fives between 100 and 200.
fn rounded(cost: f64, is_whole: bool) -> f64 {
    let cost = cost.clamp(if is_whole { 1.0 } else { 0.01 }, crate::model::Bounds::AMOUNT.1);
    let step = if (100.0..200.0).contains(&cost) { 5.0 } else { libm::pow(10.0, libm::floor(libm::log10(cost)) - 1.0) };
    let step = step.max(if is_whole { 1.0 } else { 0.01 });
    ((cost / step).round() * step * 100.0).round() / 100.0
}

fn mend_outliers(balance: &Balance) -> Wishes {
    let (arena, matchups) = (&balance.stage.arena, &balance.matchups);
    let Some(usual) = usual_value(balance) else { return Wishes::new() };
    let mut towers = Vec::from_iter(arena.buyable());
    towers.sort_by_key(|&kind| arena.lineage(kind).count());
    let mut wishes = Wishes::new();
    for kind in towers.into_iter().filter(|&kind| arena[kind].cost > Gold::ZERO) {
        let factor = |own: TowerKind| wishes.iter().find(|wish| wish.0 == own).map_or(1.0, |wish| wish.1);
        let bases: f64 = arena.lineage(kind).skip(1).map(|base| arena[base].cost.coins() * factor(base)).sum();
        let (cost, earnings) = (arena[kind].cost.coins(), arena[kind].earns.coins() * arena.wave_count() as f64);
        let fair = matchups.value(|own| own == kind) * arena.price_with_bases(kind).coins() / usual + earnings / 3.0;
        if fair > bases && !(1.0 / OUTLIER..=OUTLIER).contains(&(fair / (bases + cost))) {
            wishes.push((kind, (fair - bases) / cost));
        }
    }
    wishes
}

/// The value for gold of the middle family. Of two, it is the poorer, unless the start gold cannot buy that.
fn usual_value(balance: &Balance) -> Option<f64> {
    let arena = &balance.stage.arena;
    let values = arena.families().map(|family| (family, balance.matchups.value(|own| arena.family_of(own) == family)));
    let mut values = Vec::from_iter(values.filter(|own| own.1 > 0.0));
    values.sort_by(|a, b| a.1.total_cmp(&b.1));
    let [poorer, richer] = [values.get(values.len().checked_sub(1)? / 2)?, &values[values.len() / 2]];
    Some(if arena[poorer.0].cost <= arena.terms.gold { poorer.1 } else { richer.1 })
}

fn even_out(balance: &Balance) -> Wishes {
    let (arena, best) = (&balance.stage.arena, balance.best.headroom);
    let has = |fault: Fault| balance.findings.iter().any(|finding| finding.fault == fault);
    let wishes = balance.families.iter().filter(|_| balance.families.len() > 1).filter_map(|family| {
        let (tower, without) = (family.tower, family.without.headroom);
        let is_dominant = has(Fault::Dominant(tower));
        // No price makes up for being the only answer to an enemy.
        let has_rivals = balance.matchups.left_to(arena, tower).is_empty() && !balance.stage.is_mere_wall(tower);
        let factor = match () {
            _ if is_dominant || (has_rivals && without < (1.0 - MOST_MISSED) * best) => {
                (best / without.max(0.01)).clamp(DEARER[0], DEARER[1])
            }
            _ if has(Fault::Useless(tower)) => CHEAPER[1],
            _ if family.gold.overall < LEAST_GOLD => CHEAPER[0],
            _ => return None,
        };
        Some(arena.buyable().filter(move |&kind| arena.family_of(kind) == tower).map(move |kind| (kind, factor)))
    });
    wishes.flatten().collect()
}
