//! Scales the drawn curve by one factor, until the wanted share of the crowd clears the level.

use crate::model::Metric;
use crate::player::{Halt, Stage};
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::{Draft, Order};
use crate::sim::{Lineup, Squad};

/// A rate is met within so many standard errors of the training players' own.
const NEAR_ENOUGH: f64 = 1.3;
/// One that is so many times as far off still leaves room for other players, so it is not worth other waves.
const STILL_MET: f64 = 1.5;
/// Waves are only resized for a factor that is this near, as a logarithm, and blended between two tries that are.
const NEARBY: f64 = 0.15;
const MOST_TRIES: usize = 10;
/// How often Generate starts anew for a rate that no factor has met.
const OTHER_WAVES: u32 = 4;
/// Easing is given up after so many tries that fewer players cleared: it starves them of the gold that a boss needs.
const VAIN_EASINGS: usize = 3;
/// By how much the logarithm of the factor moves the logit of the clear rate, until tries lie on each side of it: for
/// load, and for leaks or lives.
const SLOPES: [f64; 2] = [7.0, 1.5];
/// The most that one try moves that logit by, and the least and most that the factor can be.
const LONGEST_STEP: f64 = 2.5;
const FACTORS: [f64; 2] = [0.005, 200.0];

/// A level's waves for one factor.
#[derive(Clone)]
pub struct Scaled {
    pub factor: f64,
    pub draft: Draft,
}

/// A factor to start from, for a level that has no waves to go by.
pub fn first_factor(stage: &Stage) -> f64 {
    let level = &stage.level;
    let drawn = level.waves.iter().map(|wave| wave.target);
    rounded(match level.metric {
        _ if level.wanted_clear_rate().is_none() => 1.0,
        Metric::Load => 1.0 / drawn.fold(1.0, f64::max),
        _ => f64::from(level.lives) / drawn.sum::<f64>().max(1e-9),
    })
}

/// The same waves, each put squarely on its target.
pub fn rescale(training: Training, seed: u32, lineups: &[Lineup]) -> Result<Draft, Halt> {
    walk(training, (seed, 0), lineups.iter().map(Order::Centre))
}

/// Waves keep their gold, since easier ones that paid less could make the level harder.
fn walk<'a>(training: Training, dice: (u32, usize), orders: impl Iterator<Item = Order<'a>>) -> Result<Draft, Halt> {
    Draft::of(training, dice, &Vec::from_iter(orders), |walk| walk.keeps_its_gold = true)
}

/// The same waves, on the curve that gives the level its clear rate if it has one.
pub fn refit_to(training: Training, seed: u32, lineups: &[Lineup]) -> Result<Scaled, Halt> {
    meet_from(training, seed, lineups, rescale(training, seed, lineups)?)
}

/// The waves as they are, with the share of the players who clear them.
fn passed(training: Training, lineups: &[Lineup]) -> Result<Draft, Halt> {
    walk(training, (0, 0), lineups.iter().map(Order::Pass))
}

/// Has `mend` go through the `best` waves with a seed, and meets the rate again. That is undone if it loses the rate.
pub fn mend_keeping_the_rate(
    training: Training,
    seed: u32,
    best: &mut Scaled,
    mend: impl Fn(u32, &Scaled) -> Result<Vec<Lineup>, Halt>,
) -> Result<(), Halt> {
    let mended = mend(seed, best)?;
    if mended == best.draft.lineups {
        return Ok(());
    }
    let training = Training { stage: &training.stage.with_curve_scale(best.factor), ..training };
    let refitted = meet_from(training, seed, &mended, passed(training, &mended)?)?;
    if loses_the_rate(training, &best.draft, &refitted.draft) {
        return Ok(());
    }
    *best = refitted;
    // Meeting the rate again can undo what was mended.
    if best.draft.lineups != mended {
        let mended = mend(seed.wrapping_add(1), best)?;
        take_if_met(training, best, &mended)?;
    }
    Ok(())
}

/// Puts other waves for the same factor in the place of the `best`, unless that loses the rate.
fn take_if_met(training: Training, best: &mut Scaled, lineups: &[Lineup]) -> Result<(), Halt> {
    if lineups != best.draft.lineups {
        let draft = passed(Training { stage: &training.stage.with_curve_scale(best.factor), ..training }, lineups)?;
        if !loses_the_rate(training, &best.draft, &draft) {
            best.draft = draft;
        }
    }
    Ok(())
}

fn loses_the_rate(training: Training, before: &Draft, now: &Draft) -> bool {
    let is_lost = |wanted| !is_still_met(training, now, wanted) && error(now, wanted) > error(before, wanted);
    training.stage.level.wanted_clear_rate().is_some_and(is_lost)
}

fn is_still_met(training: Training, draft: &Draft, wanted: f64) -> bool {
    error(draft, wanted) <= STILL_MET * near_enough(training, wanted)
}

fn meet_from(training: Training, seed: u32, lineups: &[Lineup], draft: Draft) -> Result<Scaled, Halt> {
    let first = Scaled { factor: training.stage.level.target_factor(), draft };
    meet(training, first, |training, from| rescale(training, seed, from.unwrap_or(lineups)))
}

/// A few players find the way, so that the `training` ones need not go far.
pub fn refit_in_two_steps(training: Training, seed: u32, lineups: &[Lineup]) -> Result<Scaled, Halt> {
    let players = &training_players(training.stage, Fit::Rough, seed);
    let factor = refit_to(Training { players, share: training.share / 8.0, ..training }, seed, lineups)?.factor;
    refit_to(Training { stage: &training.stage.with_curve_scale(factor), ..training }, seed, lineups)
}

/// Where no factor has met the rate, other waves for the nearest one may, since they pay other gold. If too few
/// clear the level, the best paying waves of old and new are tried as well, which can afford an easier curve.
pub fn breed_while_missed(
    training: Training,
    best: &mut Scaled,
    breed: impl Fn(Training, u32) -> Result<Draft, Halt>,
) -> Result<(), Halt> {
    let Some(wanted) = training.stage.level.wanted_clear_rate() else { return Ok(()) };
    let is_met = |found: &Scaled| is_still_met(training, &found.draft, wanted);
    for attempt in 1..=OTHER_WAVES {
        if is_met(best) || training.is_over_budget(training.stage.level.waves.len() - 1) {
            break;
        }
        let training = Training { stage: &training.stage.with_curve_scale(best.factor), ..training };
        let bred = Scaled { factor: best.factor, draft: breed(training, attempt)? };
        training.progress.go_on()?;
        let wants_gold = !is_met(&bred) && best.draft.survivors < wanted;
        let crossed = wants_gold.then(|| refit_to(training, attempt, &richer(&best.draft, &bred.draft))).transpose()?;
        for found in [bred].into_iter().chain(crossed) {
            if error(&found.draft, wanted) < error(&best.draft, wanted) {
                *best = found;
            }
        }
    }
    Ok(())
}

/// In each place, whichever wave multiplies the gold that was earned before it by more.
fn richer(one: &Draft, other: &Draft) -> Vec<Lineup> {
    let growth = |draft: &Draft, wave: usize| {
        draft.earned[wave] / wave.checked_sub(1).map_or(1.0, |before| draft.earned[before])
    };
    let pick = |wave| if growth(other, wave) > growth(one, wave) { other } else { one }.lineups[wave].clone();
    (0..one.lineups.len()).map(pick).collect()
}

fn error(draft: &Draft, wanted: f64) -> f64 {
    (draft.survivors - wanted).abs()
}

fn near_enough(training: Training, wanted: f64) -> f64 {
    let players = training.players.len() as f64;
    NEAR_ENOUGH * (wanted * (1.0 - wanted) / players).sqrt().max(1.0 / players)
}

/// `refit` makes waves for a stage with another factor, from those of a try that had nearly the same if there is one.
/// A search that is stopped gives the best that it has.
pub fn meet(
    training: Training,
    first: Scaled,
    refit: impl Fn(Training, Option<&[Lineup]>) -> Result<Draft, Halt>,
) -> Result<Scaled, Halt> {
    let (stage, players) = (training.stage, training.players.len() as f64);
    let Some(wanted) = stage.level.wanted_clear_rate() else { return Ok(first) };
    let error = |tried: &Scaled| error(&tried.draft, wanted);
    let mut tries = vec![first];
    while tries.len() < MOST_TRIES && tries.iter().all(|tried| error(tried) > near_enough(training, wanted)) {
        let factor = next_factor(&tries, wanted, SLOPES[usize::from(stage.level.metric != Metric::Load)], players);
        let is_stuck = FACTORS.contains(&factor) && tries.iter().any(|tried| tried.factor == factor);
        let best = (0..tries.len()).min_by(|&a, &b| error(&tries[a]).total_cmp(&error(&tries[b]))).unwrap_or(0);
        let is_one_sided =
            tries.iter().all(|tried| tried.draft.survivors < wanted) && tries[best].draft.survivors > 0.0;
        if is_stuck
            || (is_one_sided && tries.len() - best > VAIN_EASINGS)
            || training.is_over_budget(stage.level.waves.len() - 1)
        {
            break;
        }
        let distance = |tried: &&Scaled| libm::log(tried.factor / factor).abs();
        let nearest = tries.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let from = nearest.filter(|nearest| distance(nearest) < NEARBY).map(|nearest| &nearest.draft.lineups[..]);
        let training = Training { stage: &stage.with_curve_scale(factor), share: training.share / 4.0, ..training };
        let sides = [1.0, -1.0].map(|side| {
            let on_it = |tried: &&Scaled| {
                (tried.draft.survivors - wanted) * side > 0.0 && (factor - tried.factor) * side >= 0.0
            };
            tries
                .iter()
                .rev()
                .filter(on_it)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .filter(|it| distance(it) < NEARBY / 2.0)
        });
        let draft = match sides {
            [Some(easy), Some(hard)] => blend(training, [easy, hard], wanted, tries.len()),
            _ => refit(training, from),
        };
        match draft {
            Ok(draft) => tries.push(Scaled { factor, draft }),
            Err(Halt::Cancelled) => break,
            Err(failure) => return Err(failure),
        }
    }
    // Of those that are as near, the first keeps closest to the drawn curve.
    Ok(tries.into_iter().min_by(|a, b| error(a).total_cmp(&error(b))).expect("there was a first"))
}

/// Between the last try and the latest on the other side of the rate, or else onwards by the usual `slope`.
fn next_factor(tries: &[Scaled], wanted: f64, slope: f64, players: f64) -> f64 {
    // Rates of 0 and 1 have no logit.
    let logit = |rate: f64| libm::log((rate + 0.5 / players) / (1.0 - rate + 0.5 / players));
    let ease = |tried: &Scaled| logit(tried.draft.survivors) - logit(wanted);
    let last = &tries[tries.len() - 1];
    let is_across = |other: &&Scaled| ease(other) * ease(last) < 0.0 && (other.factor - last.factor) * ease(last) > 0.0;
    rounded(match tries.iter().rfind(is_across) {
        Some(other) => {
            let share = (ease(last) / (ease(last) - ease(other))).clamp(0.2, 0.8);
            last.factor * libm::pow(other.factor / last.factor, share)
        }
        None => {
            let nearest = tries.iter().rev().min_by(|a, b| ease(a).abs().total_cmp(&ease(b).abs())).unwrap_or(last);
            let step = ease(nearest).clamp(-LONGEST_STEP, LONGEST_STEP) / slope;
            // After a step that led further off, a shorter one from the nearest may not.
            let vain = tries.iter().rev().take_while(|tried| !std::ptr::eq(*tried, nearest)).count();
            nearest.factor * libm::exp(step * [1.0, 0.5, 1.6][vain % 3])
        }
    })
}

/// Waves that lie between the two as the `wanted` rate does: in their counts where they have the same groups, and
/// otherwise as one or the other. Each `attempt` rounds them another way. One that this puts off target is refitted.
fn blend(training: Training, [easy, hard]: [&Scaled; 2], wanted: f64, attempt: usize) -> Result<Draft, Halt> {
    let share = (easy.draft.survivors - wanted) / (easy.draft.survivors - hard.draft.survivors);
    let waves = easy.draft.lineups.iter().zip(&hard.draft.lineups).enumerate().map(|(index, (from, to))| {
        let rounding = ((index + attempt) as f64 * std::f64::consts::SQRT_2).fract();
        if from.hp_scale != to.hp_scale || !from.has_groups_of(to) {
            return if share + rounding < 1.0 { from } else { to }.clone();
        }
        let squads = from.squads.iter().zip(&to.squads).map(|(from, to)| {
            let [start, end] = [from.count, to.count].map(f64::from);
            Squad { count: (start + (end - start) * share + rounding) as u32, ..*from }
        });
        Lineup { squads: squads.collect(), ..*from }
    });
    walk(training, (0, attempt), Vec::from_iter(waves).iter().map(Order::Keep))
}

fn rounded(factor: f64) -> f64 {
    (factor.clamp(FACTORS[0], FACTORS[1]) * 1e3).round() / 1e3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Project;
    use crate::player::{Counted, Ledger, Simulator};
    use crate::search::Progress;

    #[test]
    fn a_blend_of_two_tries_is_on_target_even_where_the_waves_between_them_are_not() {
        let mut project: Project = serde_json::from_str(include_str!("../../../presets/labyrinth.json")).unwrap();
        project.levels[0].waves.truncate(2);
        let (stage, progress) = (&Stage::new(&project, 0).unwrap(), &Progress::default());
        let (players, judge) = (&training_players(stage, Fit::Close, 1), &Counted::new(&Simulator));
        let [easy, hard] = [(1, 1.0), (5, 0.0)].map(|(times, survivors)| {
            let mut lineups = stage.lineups();
            lineups[1].squads.iter_mut().for_each(|squad| squad.count *= times);
            Scaled { factor: 1.0, draft: Draft { lineups, survivors, ..Draft::default() } }
        });
        progress.begin(1);
        let blended = blend(Training::new(stage, players, judge, progress), [&easy, &hard], 0.5, 1).unwrap();
        assert_eq!(Ledger::default().measure(stage, &blended.lineups, 2, &false.into()).unwrap().misses(), 0);
    }

    #[test]
    fn the_wave_that_pays_more_for_its_place_is_taken_from_either_level() {
        let draft = |hp_scale: f64, earned: [f64; 3]| {
            let lineups = vec![Lineup { hp_scale, ..Lineup::EMPTY }; 3];
            Draft { lineups, earned: earned.to_vec(), ..Draft::default() }
        };
        let crossed = richer(&draft(1.0, [200.0, 260.0, 520.0]), &draft(2.0, [100.0, 150.0, 160.0]));
        assert_eq!(Vec::from_iter(crossed.iter().map(|wave| wave.hp_scale)), [1.0, 2.0, 1.0]);
    }

    #[test]
    fn mended_waves_are_taken_only_if_they_keep_the_rate() {
        let mut project: Project = serde_json::from_str(include_str!("../../../presets/labyrinth.json")).unwrap();
        project.levels[0].waves.truncate(2);
        project.levels[0].clear_rate = Some(0.95);
        let (stage, progress) = (&Stage::new(&project, 0).unwrap(), &Progress::default());
        let (players, judge) = (&training_players(stage, Fit::Rough, 1), &Counted::new(&Simulator));
        progress.begin(1);
        let is_taken = |count: u32, hp_scale: f64| {
            let draft = Draft { lineups: stage.lineups(), survivors: 0.95, ..Draft::default() };
            let (mut mended, mut best) = (stage.lineups(), Scaled { factor: 1.0, draft });
            mended.iter_mut().flat_map(|wave| &mut wave.squads).for_each(|squad| squad.count = count);
            mended[1].hp_scale = hp_scale;
            take_if_met(Training::new(stage, players, judge, progress), &mut best, &mended).unwrap();
            best.draft.lineups == mended
        };
        assert_eq!([is_taken(1, 1.0), is_taken(30, 100.0)], [true, false]);
    }
}
