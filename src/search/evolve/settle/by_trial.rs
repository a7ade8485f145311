//! Leaks, lives, and one player's load. Each size that is tried is played by everyone, and the next lies between the
//! nearest that were too easy and too hard.

use super::{Brief, Correction, Fitted, Resize};
use crate::model::Metric;
use crate::player::Halt;
use crate::search::evaluator::Forecast;
use crate::search::evolve::brief::Likeness;
use crate::sim::Lineup;

/// The most sizes of one wave that are tried: on many plays, on one play or in the designer's game, and there for a wave
/// whose groups should stay.
const TRIES: [usize; 3] = [4, 7, 24];
/// It stops at so many that are on target, though none is squarely so.
const ENOUGH_HITS: usize = 2;
/// Each step that falls short makes the next one so many times bolder.
const BOLDER: f64 = 1.7;

pub fn settle(
    brief: &Brief,
    forecast: &mut Forecast,
    first: &Lineup,
    correction: Correction,
    resize: Resize,
) -> Result<Fitted, Halt> {
    let training = &brief.evaluator.training;
    let read = |lineup: Lineup, correction: f64| {
        let peak = forecast.peak(&lineup);
        let reading = brief.evaluator.play_out(&lineup, &brief.aim, (peak.load + correction, peak.enemies))?;
        Ok::<_, Halt>(brief.judge(forecast, lineup, reading))
    };
    let mut tries = vec![read(first.clone(), correction.load)?];
    let stays = resize == Resize::Never || (resize == Resize::IfOff && tries[0].cost.plays_as_drawn());
    let keeps_groups = matches!(brief.likeness, Likeness::Near(old) if old == first);
    let is_erratic = training.players.len() == 1 || training.is_in_game;
    let most = if stays { 1 } else { TRIES[usize::from(is_erratic) + usize::from(is_erratic && keeps_groups)] };
    while tries.len() < most && !tries[tries.len() - 1].is_centred {
        let hits = tries.iter().filter(|tried| tried.cost.faults() == 0.0).count();
        if hits == ENOUGH_HITS
            || (!is_erratic && stays_unfair(&tries))
            || tries.iter().any(|tried| brief.has_tried_enough(&tried.cost))
        {
            break;
        }
        let Some((next, correction)) = next_size(brief, forecast, &tries, correction.left) else { break };
        tries.push(read(next, correction)?);
    }
    let rank = |tried: &Fitted| (tried.cost.faults(), tried.excess.abs());
    Ok(tries
        .into_iter()
        .min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("costs are numbers"))
        .expect("there is a first"))
}

/// Whether a smaller size was no fairer and leaked no less, so that it is not the numbers that are too much.
fn stays_unfair(tries: &[Fitted]) -> bool {
    let [.., larger, last] = tries else { return false };
    larger.cost.unfair > 0.0 && last.cost.unfair >= larger.cost.unfair && last.reading.value >= larger.reading.value
}

/// With how far above the forecast its load seems to be. `None` if no other size promises to be nearer.
fn next_size(brief: &Brief, forecast: &Forecast, tries: &[Fitted], left: f64) -> Option<(Lineup, f64)> {
    let foreseen = |lineup: &Lineup| brief.aim.excess(&forecast.peak(lineup));
    // Of two that leak the same, the later is nearer to the edge.
    let nearest = |side: f64| {
        tries
            .iter()
            .rev()
            .filter(|tried| tried.excess * side > 0.0)
            .min_by(|a, b| a.excess.abs().total_cmp(&b.excess.abs()))
    };
    let (correction, from) = match (nearest(-1.0), nearest(1.0)) {
        (Some(easy), Some(hard)) => {
            let share = (easy.excess / (easy.excess - hard.excess)).clamp(0.15, 0.85);
            let [low, high] = [easy, hard].map(|tried| foreseen(&tried.lineup));
            (-(low + share * (high - low)), if share < 0.5 { easy } else { hard })
        }
        _ => {
            let last = &tries[tries.len() - 1];
            (last.excess * libm::pow(BOLDER, (tries.len() - 1) as f64) - foreseen(&last.lineup), last)
        }
    };
    let (genome, resized) =
        (brief.genome, brief.resized(forecast, &from.lineup, Correction { load: correction, left }));
    let error = |lineup: &Lineup| (foreseen(lineup) + correction).abs();
    // One enemy more or less can change whole leaks in ways that no forecast foresees.
    let is_one_off = brief.evaluator.training.is_in_game && (from.reading.value - brief.aim.target).abs() <= 1.0;
    let within = match brief.aim.metric {
        Metric::Load => error(&from.lineup) * 0.8,
        _ => (error(&from.lineup) * if is_one_off { 1.05 } else { 0.8 }).max(0.3),
    };
    let is_worth_it = |lineup: &Lineup| error(lineup) < within && tries.iter().all(|tried| tried.lineup != *lineup);
    let neighbour = || {
        let around =
            tries.iter().map(|tried| &tried.lineup).chain([&resized]).filter(|lineup| error(lineup) < 2.0 * within);
        let neighbours =
            around.flat_map(|lineup| genome.neighbours(&genome.genes_of(lineup))).map(|genes| genome.express(&genes));
        neighbours.filter(is_worth_it).min_by(|a, b| error(a).total_cmp(&error(b)))
    };
    // The designer's game may go by other things than the forecast does, but more enemies are harder there too.
    let blindly = || {
        let lineup = genome.express(
            &genome.scaled(&genome.genes_of(&from.lineup), if from.excess > 0.0 { 1.0 / BOLDER } else { BOLDER }),
        );
        Some(lineup)
            .filter(|lineup| brief.evaluator.training.is_in_game && tries.iter().all(|tried| tried.lineup != *lineup))
    };
    Some((Some(resized.clone()).filter(is_worth_it).or_else(blindly).or_else(neighbour)?, correction))
}
