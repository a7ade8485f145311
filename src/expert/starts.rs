//! The plans that a search starts from: one tower over and over, what skilled players do, and the level's own layouts.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::climb::Climber;
use super::effort::Effort;
use super::plan::{Plan, every_call};
use super::toughness::toughened;
use super::trial::Course;
use super::work::Work;
use crate::player::{Builder, Halt, PLAYTEST_DICE, Run, Taste};
use crate::seed::{self, Purpose};
use crate::sim::{Placed, TowerKind};

const SKILLED_PLAYERS: [Taste; 2] = [Taste::Value, Taste::Upgrades];
/// They play twice more, against waves this much tougher than the best plan so far has cleared.
const CHALLENGES: [f64; 2] = [1.0, 1.15];
/// Their rehearsals are as much work as hundreds of plans, so they hold none in a search of fewer than this.
const REHEARSING: f64 = 800.0;
/// Where rehearsals are no more work than this, even the shortest search holds them.
const ALWAYS_AFFORDED: Effort = Effort(1600.0);
/// In a large table, only this many towers get a plan of their own, the cheapest first.
const MOST_ONE_TOWER_PLANS: usize = 24;
/// To meet a quota, a family takes these of a plan's sites: from the first, second or third, every second or third.
const REPLACED_SITES: [(usize, usize); 5] = [(0, 2), (1, 2), (0, 3), (1, 3), (2, 3)];

/// Each round has other players.
pub fn skilled_players(round: usize) -> Vec<Builder> {
    let players = SKILLED_PLAYERS
        .into_iter()
        .zip(0..)
        .map(|(taste, index)| Builder::skilled(taste, seed::derive(0, Purpose::Specialist, &[round as u64, index])));
    players.collect()
}

pub fn climbers(course: &Course, effort: Effort, hints: &[&Plan]) -> Result<Vec<Climber>, Halt> {
    if let Some(quota) = course.offer.quota {
        return relying_on(course, quota.family, hints);
    }
    let stage = course.stage;
    let played = |player: &Builder, multiplier: f64, is_hasty: bool| {
        let (script, run) =
            (toughened(&course.script, multiplier), Run::new(stage, PLAYTEST_DICE).with_haste(is_hasty));
        Ok::<_, Halt>(Plan::from_history(
            stage,
            &run.finish(stage, player, &script, &mut (), course.watch.cancel)?.history,
        ))
    };
    let mut work = Work::default();
    course.play_out(&played(&skilled_players(0)[0], 1.0, true)?, &course.script, &mut work)?;
    let is_hasty = work.effort_of_a_plan().times(REHEARSING).0 > effort.0.max(ALWAYS_AFFORDED.0);
    let skilled = |round: usize, multiplier: f64| {
        let climbers = skilled_players(round).into_par_iter().map(|player| {
            let mut plan = played(&player, multiplier, is_hasty)?;
            // Borrowed orders find the same rally points, and new ones as the plan changes.
            plan.steps.retain(|step| step.rally.is_none());
            Climber::new(course, plan)
        });
        climbers.collect::<Result<Vec<_>, Halt>>()
    };

    let layouts = stage.level.player.layouts().iter().map(|layout| played(&Builder::fixed(stage, layout), 1.0, false));
    let known = hints.iter().map(|&hint| Ok(hint.clone())).chain(layouts).collect::<Result<Vec<_>, Halt>>()?;
    let mut plans = Vec::from_iter(known.iter().flat_map(|plan| with_stand_ins(course, plan)));
    let alone = cheapest(course, |_| true).into_iter().map(|kind| one_tower(course, kind));
    plans.extend(alone.filter(|plan| !plan.steps.is_empty()));

    let climbers = plans.into_par_iter().map(|plan| Climber::new(course, plan));
    let mut climbers = climbers.collect::<Result<Vec<_>, _>>()?;
    climbers.extend(skilled(0, 1.0)?);
    for (round, challenge) in CHALLENGES.into_iter().enumerate() {
        let cleared = climbers.iter().map(|climber| climber.headroom).fold(0.0, f64::max);
        if cleared > 0.0 && cleared < course.highest {
            climbers.extend(skilled(round + 1, (cleared * challenge).min(course.highest))?);
        }
    }
    if stage.compiled.terms.early_bonus.is_some() {
        Climber::rank(&mut climbers);
        let leader = climbers[0].best.clone();
        for calls in [Vec::new(), every_call(stage)].into_iter().filter(|calls| *calls != leader.calls) {
            climbers.push(Climber::new(course, Plan { calls, ..leader.clone() })?);
        }
    }
    Ok(climbers)
}

/// Each tower of the family alone, and in the place of some of a hint's towers. Those that meet the quota, if any do.
fn relying_on(course: &Course, family: TowerKind, hints: &[&Plan]) -> Result<Vec<Climber>, Halt> {
    let members = cheapest(course, |kind| course.stage.compiled.family_of(kind) == family);
    let mut plans = Vec::from_iter(members.iter().map(|&kind| one_tower(course, kind)));
    for hint in hints.iter().map(|hint| on_offer(course, hint)) {
        let mut seen = FxHashSet::default();
        let sites = Vec::from_iter(hint.steps.iter().map(|step| step.tower.at).filter(|&at| seen.insert(at)));
        for &kind in members.iter().filter(|&&kind| kind == family || course.offer.upgrades_of(kind).next().is_none()) {
            for (first, stride) in REPLACED_SITES {
                let (mut plan, replaced) =
                    (hint.clone(), FxHashSet::from_iter(sites.iter().skip(first).step_by(stride)));
                course.variation.retype(&mut plan.steps, kind, |tower| replaced.contains(&tower.at));
                plans.push(plan);
            }
        }
    }
    let climbers = plans.into_par_iter().map(|plan| {
        let climber = Climber::new(course, plan)?;
        let trial =
            course.play_out(&climber.best, &toughened(&course.script, climber.headroom), &mut Work::default())?;
        Ok((course.offer.is_met_by(&climber.best.steps[..trial.steps_taken]), climber))
    });
    let climbers = climbers.collect::<Result<Vec<_>, Halt>>()?;
    let any_meets_it = climbers.iter().any(|&(meets_it, _)| meets_it);
    Ok(climbers.into_iter().filter(|&(meets_it, _)| meets_it == any_meets_it).map(|(_, climber)| climber).collect())
}

/// The plan without the towers and sites that the offer lacks.
pub fn on_offer(course: &Course, plan: &Plan) -> Plan {
    let is_site = |at| course.stage.level.map.is_open() || course.stage.is_site(at);
    let steps = plan.steps.iter().filter(|step| course.offer.has(step.tower.kind) && is_site(step.tower.at));
    Plan { steps: steps.copied().collect(), calls: plan.calls.clone() }
}

/// The plan with each tower on offer in the place of those that are not, and with none there.
fn with_stand_ins(course: &Course, plan: &Plan) -> Vec<Plan> {
    let offer = course.offer;
    let is_lacking = |tower: Placed| !offer.has(tower.kind);
    let lacks_any = plan.steps.iter().any(|step| is_lacking(step.tower));
    let stand_ins = cheapest(course, |kind| lacks_any && offer.upgrades_of(kind).next().is_none());
    let retyped = stand_ins.into_iter().map(|kind| {
        let mut plan = plan.clone();
        course.variation.retype(&mut plan.steps, kind, is_lacking);
        on_offer(course, &plan)
    });
    retyped.chain([on_offer(course, plan)]).collect()
}

fn cheapest(course: &Course, is_wanted: impl Fn(TowerKind) -> bool) -> Vec<TowerKind> {
    let mut towers = Vec::from_iter(course.offer.towers.iter().copied().filter(|&kind| is_wanted(kind)));
    towers.sort_by_key(|&kind| course.stage.compiled.price_with_bases(kind));
    towers.truncate(MOST_ONE_TOWER_PLANS);
    towers
}

fn one_tower(course: &Course, kind: TowerKind) -> Plan {
    let sites = course.variation.sites_for(kind).iter().take(course.stage.level.tower_limit());
    Plan { steps: sites.map(|&at| Placed { kind, at }.into()).collect(), calls: Vec::new() }
}
