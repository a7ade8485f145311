//! The plans that a search starts from: one tower over and over, what skilled players do, and the level's own layouts.

use std::sync::Arc;

use rayon::prelude::*;

use super::climb::Climber;
use super::proof::toughened;
use super::trial::Course;
use crate::player::{Builder, Halt, PLAYTEST_DICE, Run, Stage, Step, Taste};
use crate::seed::{self, Purpose};
use crate::sim::{Placed, TowerKind};

const SKILLED_PLAYERS: [Taste; 2] = [Taste::Value, Taste::Upgrades];
/// They play twice more, against waves this much tougher than the best plan so far has cleared.
const CHALLENGES: [f64; 2] = [1.0, 1.15];
/// In a large table, only this many towers get a plan of their own.
const MOST_ONE_TOWER_PLANS: usize = 24;

pub fn climbers(course: &Course, stage: &Arc<Stage>, hints: &[&[Step]]) -> Result<Vec<Climber>, Halt> {
    let arena = &stage.arena;
    let played = |player: &Builder, multiplier: f64| {
        let script = toughened(&course.script, multiplier);
        let run = Run::new(stage, PLAYTEST_DICE).finish(stage, player, &script, &mut (), course.watch.cancel)?;
        Ok::<_, Halt>(Step::from_deeds(&run.deeds))
    };
    let skilled = |round: usize, multiplier: f64| {
        let players = SKILLED_PLAYERS.into_par_iter().enumerate().map(|(index, taste)| {
            Builder::skilled(taste, seed::derive(0, Purpose::Specialist, &[round as u64, index as u64]))
        });
        players.map(|player| Climber::new(course, played(&player, multiplier)?)).collect::<Result<Vec<_>, Halt>>()
    };

    let layouts = stage.level.player.layouts().iter().map(|layout| played(&Builder::fixed(stage, layout), 1.0));
    let known = hints.iter().map(|hint| Ok(hint.to_vec())).chain(layouts).collect::<Result<Vec<_>, Halt>>()?;
    let mut plans = Vec::from_iter(known.into_iter().flat_map(|plan| within_the_offer(course, plan)));
    let guns = arena.buyable().filter(|&kind| arena[kind].fires() || arena[kind].troop.is_some());
    plans.extend(guns.take(MOST_ONE_TOWER_PLANS).map(|kind| one_tower(course, kind)).filter(|plan| !plan.is_empty()));

    let climbers = plans.into_par_iter().map(|plan| Climber::new(course, plan));
    let mut climbers = climbers.collect::<Result<Vec<_>, _>>()?;
    climbers.extend(skilled(0, 1.0)?);
    for (round, challenge) in CHALLENGES.into_iter().enumerate() {
        let cleared = climbers.iter().map(|own| own.headroom).fold(0.0, f64::max);
        if cleared > 0.0 && cleared < course.highest {
            climbers.extend(skilled(round + 1, (cleared * challenge).min(course.highest))?);
        }
    }
    Ok(climbers)
}

/// The plan without what the stage lacks, and with each tower on offer in the place of those that are not.
fn within_the_offer(course: &Course, mut plan: Vec<Step>) -> Vec<Vec<Step>> {
    let (stage, arena) = (course.stage, &course.stage.arena);
    plan.retain(|step| stage.level.map.is_open() || stage.is_site(step.tower.at));
    let is_lacking = |tower: Placed| arena.lineage(tower.kind).any(|kind| !arena[kind].is_in_pool);
    let stand_ins = arena.buyable().filter(|&kind| arena.upgrades_of(kind).next().is_none());
    let stand_ins = stand_ins.filter(|_| plan.iter().any(|step| is_lacking(step.tower))).take(MOST_ONE_TOWER_PLANS);
    let mut plans = Vec::from_iter(stand_ins.map(|kind| {
        let mut plan = plan.clone();
        course.variation.retype(&mut plan, kind, is_lacking);
        plan
    }));
    plan.retain(|step| !is_lacking(step.tower));
    plans.push(plan);
    plans
}

fn one_tower(course: &Course, kind: TowerKind) -> Vec<Step> {
    let sites = course.variation.sites_for(kind).iter().take(course.stage.level.tower_limit());
    sites.map(|&at| Placed { kind, at }.into()).collect()
}
