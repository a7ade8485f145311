//! A crowd's load. Each batch of players meets the wave as it has been sized by the batches before. What they said of
//! a slightly different wave still counts, for less the more it differs.

use super::{Brief, Correction, Fitted, Resize};
use crate::model::Metric;
use crate::player::Halt;
use crate::search::evaluator::{Forecast, Poll, Reading};
use crate::sim::Lineup;

/// A load is sure once its standard error is this share of the tolerance, or nearly as small as the crowd can make it.
const SURE: (f64, f64) = (0.28, 1.15);
/// The forecast of a change in the load is wrong by this share of it.
const SLOPE_ERROR: f64 = 0.5;
/// So many standard errors show that a wave is on target, or that it is not.
const CLEAR: f64 = 2.0;
/// After so many polls the median is known well enough for the next to look for a gap around it.
const BEFORE_THE_GAP: usize = 2;
const MOST_POLLS: usize = 16;

pub fn settle(
    brief: &Brief,
    forecast: &mut Forecast,
    first: &Lineup,
    mut correction: Correction,
    mut resize: Resize,
) -> Result<Fitted, Halt> {
    let (evaluator, aim) = (brief.evaluator, &brief.aim);
    let (wanted, batches) = (aim.load.expect("it is polled for a load"), evaluator.batches());
    let tolerance = if aim.metric == Metric::Load { aim.tolerance / wanted } else { 1.0 - wanted };
    let (mut lineup, mut polls) = (first.clone(), Vec::<(Lineup, Poll)>::new());
    loop {
        let guess = forecast.peak(&lineup).load + correction.load;
        let (batch, looks_for_a_gap) = (polls.len() % batches, polls.len() == BEFORE_THE_GAP);
        let poll = evaluator.poll(&lineup, batch, guess, looks_for_a_gap, &mut forecast.spread)?;
        let sure = (SURE.0 * tolerance).max(SURE.1 * poll.doubt / (batches as f64).sqrt());
        if let Some((earlier, its_poll)) = polls.last() {
            forecast.learn_slope([earlier, &lineup], poll.load - its_poll.load, 2.0 * poll.doubt * poll.doubt);
        }
        polls.push((lineup.clone(), poll));
        let (mut load, mut doubt) = pooled(forecast, &polls, batches, &lineup);
        correction.load = load - forecast.peak(&lineup).load;

        let error = |load: f64| (load - libm::log(wanted)).abs();
        let is_off = error(load) > tolerance + if doubt <= sure { 0.0 } else { CLEAR * doubt };
        resize = if resize == Resize::IfOff && is_off { Resize::UntilCentred } else { resize };
        let is_over_budget = || evaluator.training.is_over_budget(evaluator.wave());
        if resize == Resize::UntilCentred && error(load) > doubt / 2.0 {
            let resized = brief.resized(forecast, &lineup, correction);
            let (its_load, its_doubt) = pooled(forecast, &polls, batches, &resized);
            // Another wave is less well known, which it must make up for unless this one is known to miss.
            let handicap = (its_doubt - doubt).min(if is_off { tolerance } else { f64::MAX }) / 2.0;
            if error(its_load) + handicap < error(load) {
                (lineup, load, doubt) = (resized, its_load, its_doubt);
            }
        }
        let is_clearly_on = resize != Resize::UntilCentred && error(load) + CLEAR * doubt <= tolerance;
        let is_hopeless = error(load) > tolerance + CLEAR * doubt && resize != Resize::IfOff;
        // Other groups are not taken on trust. Another HP scale can be.
        let is_sure = doubt <= sure && polls[polls.len() - 1].0.squads == lineup.squads;
        if is_sure || is_clearly_on || is_hopeless || polls.len() == MOST_POLLS || is_over_budget() {
            let moves =
                polls.iter().map(|(polled, poll)| (poll, forecast.peak(&lineup).load - forecast.peak(polled).load));
            let doubt = doubt * polls.iter().map(|(_, poll)| poll.sparseness).fold(1.0, f64::max);
            let reading = Reading::of_polls(evaluator, &lineup, aim, (load, doubt), moves);
            return Ok(brief.judge(forecast, lineup, reading));
        }
    }
}

/// The logarithm of this wave's load, and its standard error, from what each batch said last.
fn pooled(forecast: &Forecast, polls: &[(Lineup, Poll)], batches: usize, lineup: &Lineup) -> (f64, f64) {
    let (foreseen, mut sum, mut weights, mut distance) = (forecast.peak(lineup).load, 0.0, 0.0, 0.0);
    let doubt = polls[polls.len() - 1].1.doubt;
    for (polled, poll) in polls.iter().rev().take(batches) {
        let change = foreseen - forecast.peak(polled).load;
        // Load follows the HP scale exactly. Moving enemies between groups may change it when the forecast sees nothing.
        let moved: u32 = polled.squads.iter().zip(&lineup.squads).map(|(a, b)| a.count.abs_diff(b.count)).sum();
        let by_groups = (change - libm::log(lineup.hp_scale / polled.hp_scale)).abs();
        let unsure = SLOPE_ERROR * by_groups.max(f64::from(moved) / f64::from(2 * lineup.size().max(1)));
        // That error is the same for every batch that met that wave, so it does not average out.
        let alike = polls.iter().rev().take(batches).filter(|(other, _)| other == polled).count();
        let weight = 1.0 / (doubt * doubt + alike as f64 * unsure * unsure);
        (sum, weights, distance) = (sum + weight * (poll.load + change), weights + weight, distance + weight * unsure);
    }
    (sum / weights, (1.0 / weights).sqrt().max(distance / weights))
}
