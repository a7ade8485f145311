//! Proposes tower costs that bring the families close together.
//!
//! Each round changes prices by what `repricing` makes of the last check, and checks them quickly. The table that did
//! best is checked in full.

use std::sync::Arc;

use super::check::Depth;
use super::figures::Balance;
use super::repricing::{self, Factors};
use crate::expert::{Effort, Watch};
use crate::model::{Bounds, Project, TowerId};
use crate::player::{Halt, Stage};
use crate::sim::TowerKind;

/// The most quick checks before each full one. A further attempt is made only while a tower is dominant or useless.
const ROUNDS: [usize; 2] = [4, 2];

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
        let attempt = |rounds| [Depth::QUICK.effort(stage).times(rounds as f64), Depth::FULL.effort(stage)];
        ROUNDS.into_iter().flat_map(attempt).sum()
    }

    pub fn apply(&self, project: &mut Project) {
        for change in &self.changes {
            if let Some(row) = project.tower_index(&change.tower) {
                project.towers[row].cost = change.after;
            }
        }
    }
}

/// A cost for each row of the tower table, and how the levels play at those.
#[derive(Clone)]
struct PriceList {
    costs: Vec<f64>,
    levels: Vec<Arc<Balance>>,
}

impl PriceList {
    fn unevenness(&self) -> f64 {
        self.levels.iter().map(|level| repricing::unevenness(level)).sum()
    }

    fn has_a_mispriced_family(&self) -> bool {
        self.levels.iter().any(|level| repricing::has_a_mispriced_family(level))
    }
}

/// `before` are full checks of some of the project's levels, which share its towers. Where a family is dominant or
/// useless, only such families and weak branches get new prices.
pub fn suggest(project: &Project, before: &[Arc<Balance>], watch: Watch) -> Result<Suggestion, Halt> {
    let check = |costs: Vec<f64>, depth: Depth| {
        let mut project = project.clone();
        project.towers.iter_mut().zip(&costs).for_each(|(tower, &cost)| tower.cost = cost);
        let levels = before.iter().map(|own| {
            let level = project.levels.iter().position(|level| level.id == own.stage.level.id);
            let stage = level.and_then(|level| Stage::new(&project, level).ok()).expect("only the prices have changed");
            Balance::check(Arc::new(stage), depth, watch).map(Arc::new)
        });
        Ok::<_, Halt>(PriceList { costs, levels: levels.collect::<Result<_, _>>()? })
    };

    let mut best = PriceList { costs: project.towers.iter().map(|own| own.cost).collect(), levels: before.to_vec() };
    let are_whole = best.costs.iter().all(|cost| cost.fract() == 0.0);
    let mends = best.has_a_mispriced_family();
    let factors = |(now, first): (&Arc<Balance>, &Arc<Balance>)| match mends {
        true => repricing::mend(now, first),
        false => repricing::even_out(now),
    };
    let mut latest = best.clone();
    for rounds in ROUNDS {
        let mut tried = Vec::new();
        for _ in 0..rounds {
            let costs = agreed(&latest, latest.levels.iter().zip(before).flat_map(factors).collect(), are_whole);
            if costs == latest.costs {
                break;
            }
            latest = check(costs, Depth::QUICK)?;
            tried.push((latest.unevenness(), latest.costs.clone()));
        }
        let Some((_, costs)) = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        latest = check(costs, Depth::FULL)?;
        if latest.unevenness() < best.unevenness() {
            best = latest.clone();
        }
        if !best.has_a_mispriced_family() {
            break;
        }
    }

    let changes = project.towers.iter().zip(best.costs).filter(|(tower, cost)| tower.cost != *cost);
    Ok(Suggestion {
        changes: changes
            .map(|(tower, after)| PriceChange { tower: tower.id.clone(), before: tower.cost, after })
            .collect(),
        levels: before.iter().cloned().zip(best.levels).map(Into::into).collect(),
    })
}

/// Each cost by the geometric mean of what the levels that offer the tower want, rounded.
fn agreed(list: &PriceList, factors: Factors, are_whole: bool) -> Vec<f64> {
    let cost = |(row, &cost): (usize, &f64)| {
        let offers = list.levels.iter().filter(|level| level.stage.compiled[TowerKind(row)].is_in_pool).count().max(1);
        let factor = factors.iter().filter(|own| own.0.0 == row).map(|own| libm::log(own.1)).sum::<f64>();
        if factor == 0.0 { cost } else { rounded(cost * libm::exp(factor / offers as f64), are_whole) }
    };
    list.costs.iter().enumerate().map(cost).collect()
}

/// To two figures, or to fives between 100 and 200.
fn rounded(cost: f64, is_whole: bool) -> f64 {
    let cost = cost.clamp(if is_whole { 1.0 } else { 0.01 }, Bounds::AMOUNT.1);
    let step = if (100.0..200.0).contains(&cost) { 5.0 } else { libm::pow(10.0, libm::floor(libm::log10(cost)) - 1.0) };
    let step = step.max(if is_whole { 1.0 } else { 0.01 });
    ((cost / step).round() * step * 100.0).round() / 100.0
}
