//! What a player of the second crowd model expects: its gold, and the waves to practise against.

use std::sync::Arc;

use super::drills::{self, Drill, Failure};
use super::persona::Persona;
use super::{Run, Stage};
use crate::model::BuildTime;
use crate::sim::{Gold, Practice, Schedule, Squad};

/// For a skill of 0 and of 1: the latest waves and the other enemy types that it practises against.
const WAVES_RECALLED: [f64; 2] = [1.0, 2.4];
const TYPES_FORESEEN: [f64; 2] = [0.0, 2.4];
/// A type that the latest waves did not send is expected at this share of their strength.
const UNMET_STRENGTH: f64 = 0.6;
/// Before any wave it expects this many of the weakest type.
const FIRST_WAVE_SIZE: u32 = 12;
/// Where building goes on, this share of what a wave brings comes in time to be of use against it.
pub const INCOME_IN_TIME: f64 = 0.3;
/// It expects a wave to bring what the last did, and at least this share of the start gold.
const LEAST_INCOME: f64 = 0.2;

/// Whether this wave would get past the towers once the player has bought what it can of its list.
pub fn would_leak(stage: &Stage, persona: &Persona, run: &Run, wave: &Arc<Schedule>) -> bool {
    let arena = stage.practice_arena();
    let (mut towers, mut gold) =
        (Practice::new(arena, &run.world, persona.seed), means(stage, persona, run, INCOME_IN_TIME));
    for &tower in run.shopping_list.iter() {
        let steps = arena.steps_to(towers.world().tower_at(tower.at), tower);
        gold -= arena.cost_of(&steps);
        match towers.after(arena, &steps) {
            Ok(after) if gold >= Gold::ZERO => towers = after,
            _ => break,
        }
    }
    Failure::new(wave).loss_with(arena, &towers) > 0.0
}

/// Its gold in hand and, where building goes on, this share of what a wave brings.
pub fn means(stage: &Stage, persona: &Persona, run: &Run, share: f64) -> Gold {
    let goes_on = stage.level.building == BuildTime::AnyTime && run.world.is_wave_starting();
    persona.purse(stage, run) + if goes_on { run.last_income.scaled(share) } else { Gold::ZERO }
}

pub fn expected_income(stage: &Stage, run: &Run) -> Gold {
    run.last_income.max(stage.arena.terms.gold.scaled(LEAST_INCOME))
}

/// The latest waves, grown as its own means have grown since, and types that those did not send.
pub fn drills_for(
    stage: &Stage,
    persona: &Persona,
    run: &Run,
    towers: &Practice,
    known: &[Arc<Schedule>],
) -> Vec<Drill> {
    let arena = stage.practice_arena();
    let growth = |wave: usize| run.world.earned().coins() / run.earned_by_wave[wave].coins().max(1.0);
    let latest = known.iter().enumerate().rev().filter(|own| !own.1.spawns.is_empty());
    let latest = Vec::from_iter(latest.take(persona.by_skill(WAVES_RECALLED)));
    let menaces =
        latest.iter().map(|(index, wave)| drills::menace_of(arena, &wave.squads) * wave.hp_scale * growth(*index));
    let first_wave = |&enemy| drills::menace_of(arena, &[Squad { enemy, count: FIRST_WAVE_SIZE, ..Squad::default() }]);
    let menace = menaces.reduce(f64::max).map(|own| own * UNMET_STRENGTH);
    let menace = menace.or_else(|| stage.pool.iter().map(first_wave).reduce(f64::min)).unwrap_or(1.0);

    let unmet = drills::unmet(stage, towers, &Vec::from_iter(latest.iter().map(|own| &**own.1)));
    let foreseen = persona.by_skill(TYPES_FORESEEN) + usize::from(latest.is_empty());
    let recalled = latest.iter().map(|&(index, wave)| Drill::like(arena, wave, growth(index).max(1.0)));
    recalled.chain(unmet.into_iter().take(foreseen).map(|enemy| Drill::of_one(arena, enemy, menace))).collect()
}
