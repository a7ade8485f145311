//! Measures one wave, on as many draws of players as it takes to settle its verdict.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::judge::Play;
use super::report::{Verdict, WaveReport};
use super::sitting::{Answer, Sitting};
use super::stats::{REACH, Sample, Statistic};
use super::vote::{load_at, median_load};
use crate::model::Level;
use crate::player::halt::Halt;
use crate::sim::{Ticks, World};

/// A wave is taken to be on target once it is so many standard errors within the tolerance.
const CONFIDENCE: f64 = 1.0;
/// It is also taken to be so if it is within the tolerance on this many draws.
const DRAWS_FOR_A_PASS: usize = 3;

/// All that a level's report needs of one wave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasuredWave {
    pub report: WaveReport,
    /// By player of the first draw.
    pub lives_lost: Vec<f64>,
    /// How many of the level's waves bore on it.
    pub waves_heeded: usize,
}

/// The draws of one level's players. The first is the level's own.
pub trait Draws<'a> {
    /// So many of them, all at this wave, or fewer if there are no more.
    fn at(&mut self, wave: usize, count: usize) -> Result<&mut [Sitting<'a>], Halt>;
}

/// The figure over all the players so far.
struct Estimate {
    measured: f64,
    /// At 95%, and as far as [`CONFIDENCE`] reaches.
    interval: [f64; 2],
    likely: [f64; 2],
}

/// It leaves the first draw at the next wave.
pub fn measure_wave<'a>(
    level: &Level,
    wave: usize,
    draws: &mut impl Draws<'a>,
    cancel: &AtomicBool,
) -> Result<MeasuredWave, Halt> {
    let target = level.target(wave);
    let (mut answers, mut near) = (Vec::new(), target);
    let (estimate, verdict) = loop {
        let sittings = draws.at(wave, answers.len() + 1)?;
        answers.push(sittings[answers.len()].answers(level.metric, cancel)?);
        let estimate = estimate(sittings, &mut answers, near)?;
        let verdict = Verdict::of(level, target, estimate.measured, estimate.interval);
        let sides = estimate.likely.map(|value| level.tolerates(value, target));
        let is_settled = match verdict {
            Verdict::On => sides == [true; 2] || answers.len() >= DRAWS_FOR_A_PASS,
            Verdict::Uncertain => false,
            Verdict::Off => !sides.contains(&true) && !(estimate.likely[0]..=estimate.likely[1]).contains(&target),
        };
        near = estimate.measured;
        if is_settled || draws.at(wave, answers.len() + 1)?.len() == answers.len() {
            break (estimate, verdict);
        }
    };

    let sittings = draws.at(wave, answers.len())?;
    let plays = answers.iter().map(Vec::len).sum();
    let (first, answers) = (&mut sittings[0], &mut answers[0]);
    let band = [0.1, 0.9].map(|share| match answers[0].exact {
        Some(_) => Ok(Sample::from_iter(answers.iter().map(Answer::value)).quantile(share)),
        None => load_at(&mut Vec::from_iter(first.voters(answers)), share, near),
    });
    let [low, high] = band;
    let held = level.fair_hp().map(|hp| share_holding(&mut first.plays, answers, hp)).transpose()?;

    let statistic = Statistic::of(first.players);
    let over = |sitting: &Sitting, part: &dyn Fn(usize, &World) -> f64| {
        Sample::from_iter(sitting.plays.iter().enumerate().map(|(place, play)| part(place, play.opening())))
            .figure(statistic)
    };
    let earned = Vec::from_iter(first.plays.iter().map(|play| play.opening().earned()));
    let mut ranked = Vec::from_iter(0..answers.len());
    let lost = |place: usize| first.plays[place].opening().lives_lost() as f64 + answers[place].outcome.lives;
    ranked.sort_by(|&a, &b| answers[a].value().total_cmp(&answers[b].value()).then(lost(a).total_cmp(&lost(b))));
    let mut report = WaveReport {
        target,
        measured: estimate.measured,
        band: [low?, high?],
        interval: estimate.interval,
        verdict,
        plays,
        held,
        gold: over(first, &|_, world| world.earned().coins()),
        income: 0.0,
        unspent: over(first, &|_, world| world.gold().coins()),
        towers: over(first, &|_, world| world.towers().len() as f64),
        start: over(first, &|_, world| world.now().seconds()),
        end: over(first, &|place, world| Ticks::seconds(world.now() + answers[place].outcome.duration)),
        witnesses: [0.9, 0.5, 0.1].map(|share| ranked[((ranked.len() - 1) as f64 * share).round() as usize]),
    };
    let heeded = sittings.iter().flat_map(|sitting| &sitting.plays).map(|play| play.waves_heeded());
    let waves_heeded = heeded.max().unwrap_or_default().min(level.waves.len());
    let next = &draws.at(wave + 1, 1)?[0];
    report.income = over(next, &|place, world| (world.earned() - earned[place]).coins());
    Ok(MeasuredWave { report, lives_lost: answers.iter().map(|answer| answer.outcome.lives).collect(), waves_heeded })
}

fn estimate(sittings: &mut [Sitting], answers: &mut [Vec<Answer>], near: f64) -> Result<Estimate, Halt> {
    let values = |answers: &[Vec<Answer>]| Sample::from_iter(answers.iter().flatten().map(Answer::value));
    if Statistic::of(sittings[0].players) == Statistic::Mean {
        let (measured, interval) = (values(answers).mean(), values(answers).interval(Statistic::Mean));
        return Ok(Estimate {
            measured,
            interval,
            likely: interval.map(|end| measured + (end - measured) * CONFIDENCE / REACH),
        });
    }
    let (is_exact, is_first) = (answers[0][0].exact.is_some(), answers.len() == 1);
    let mut value_at = |answers: &mut [Vec<Answer>], share: f64, near: f64| {
        if is_exact {
            return Ok(values(answers).quantile(share));
        }
        let mut voters =
            Vec::from_iter(sittings.iter_mut().zip(answers).flat_map(|(sitting, answers)| sitting.voters(answers)));
        if is_first && share == 0.5 { median_load(&mut voters, near) } else { load_at(&mut voters, share, near) }
    };
    let measured = value_at(answers, 0.5, near)?;
    let error = error_of_the_median(answers, measured);
    let mut around = |reach: f64| {
        Ok::<_, Halt>([
            value_at(answers, 0.5 - reach * error, measured)?,
            value_at(answers, 0.5 + reach * error, measured)?,
        ])
    };
    Ok(Estimate { measured, interval: around(REACH)?, likely: around(CONFIDENCE)? })
}

/// The standard error of the share of players who are above it. Skills are dealt out evenly, so what is left to chance
/// shows in how often two neighbours in a draw fall on different sides.
fn error_of_the_median(draws: &[Vec<Answer>], median: f64) -> f64 {
    let count: usize = draws.iter().map(Vec::len).sum();
    let changes = |is_above: &dyn Fn(f64) -> bool| {
        let pairs = draws.iter().flat_map(|answers| answers.windows(2));
        pairs.filter(|pair| is_above(pair[0].value()) != is_above(pair[1].value())).count()
    };
    let changes = changes(&|value| value > median).max(changes(&|value| value >= median)) + 1;
    (changes as f64 / 2.0).sqrt() / count as f64
}

fn share_holding(plays: &mut [Box<dyn Play + '_>], answers: &[Answer], hp: f64) -> Result<f64, Halt> {
    let holds = plays.par_iter_mut().zip(answers).map(|(play, answer)| {
        let known = answer.bracket.holds(hp).or((answer.outcome.is_held() && hp <= 1.0).then_some(true));
        known.map_or_else(|| play.holds(hp), Ok).map(usize::from)
    });
    Ok(holds.sum::<Result<usize, Halt>>()? as f64 / answers.len() as f64)
}
