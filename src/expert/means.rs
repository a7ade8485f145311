//! How much gold a level can pay, found by playing it.

use super::effort::Watch;
use super::plan::{Plan, every_call};
use super::toughness::{LEAST_MULTIPLIER, toughened};
use crate::player::{Builder, Halt, PLAYTEST_DICE, Run, Stage, Step};
use crate::sim::{Gold, Leaks, Placed, Point, TowerKind, road_in_range};

/// All that a player earns in the level if every enemy pays, or else enough for the dearest tower.
///
/// It is the most that a player earns who follows one of the level's layouts, builds nothing, or builds one tower over
/// and over, with every wave called early or none, against waves so weak that what splits does split. Each tower that
/// those earnings bring within reach is tried in its turn.
pub fn of(stage: &Stage, watch: Watch) -> Result<Gold, Halt> {
    let (compiled, script) = (&stage.compiled, toughened(&stage.script(), LEAST_MULTIPLIER));
    let earned_by = |player: Builder| {
        let mut leaks = Leaks::default();
        let run = Run::new(stage, PLAYTEST_DICE).finish(stage, &player, &script, &mut leaks, watch.cancel)?;
        let mut earned = run.world.earned();
        leaks.seen.iter().for_each(|leak| earned.earn(compiled[leak.enemy].reward));
        Ok::<_, Halt>(earned)
    };
    let earnings = |steps: Vec<Step>| {
        let hurried = compiled.terms.early_bonus.map(|_| Plan { steps: steps.clone(), calls: every_call(stage) });
        let by_calls = hurried.map_or(Ok(Gold::ZERO), |plan| earned_by(plan.player(stage)))?;
        Ok::<_, Halt>(earned_by(Builder::planned(steps))?.max(by_calls))
    };
    let mut towers = Vec::from_iter(compiled.buyable().map(|kind| (compiled.price_with_bases(kind), kind)));
    towers.sort();
    let dearest = towers.last().map_or(Gold::ZERO, |&(price, _)| price);
    let mut means = earnings(Vec::new())?;
    for layout in stage.level.player.layouts() {
        means = means.max(earned_by(Builder::fixed(stage, layout))?);
    }
    for (price, kind) in towers {
        if means >= dearest || price > means {
            break;
        }
        let sites = sites_for(stage, kind).into_iter().take(stage.level.tower_limit());
        means = means.max(earnings(sites.map(|at| Placed { kind, at }.into()).collect())?);
    }
    Ok(means)
}

/// In a maze, those beside the routes as they first run.
fn sites_for(stage: &Stage, kind: TowerKind) -> Vec<Point> {
    let compiled = &stage.compiled;
    if compiled.maze.is_none() {
        return stage.sites_by_cover(kind);
    }
    let is_beside = |&at: &Point| {
        !compiled.routes.cross(at)
            && road_in_range(&compiled.routes, at, compiled[kind].range).iter().any(|&tiles| tiles > 0.0)
    };
    stage.sites().iter().copied().filter(is_beside).collect()
}
