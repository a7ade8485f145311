//! Measures one wave, on as many draws of players as it takes to settle its verdict.

use std::cmp::Ordering;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::judge::Play;
use super::report::{Standing, Verdict, WaveReport};
use super::sitting::{Answer, Sitting};
use super::stats::{REACH, Sample, Statistic};
use super::vote::{load_about, load_at, median_load};
use crate::model::Level;
use crate::player::halt::Halt;
use crate::sim::{Ticks, World};

/// A wave is taken to be on target once it is so many standard errors within the tolerance.
const CONFIDENCE: f64 = 1.0;
/// It is also taken to be so if it is within the tolerance on this many draws.
const DRAWS_FOR_A_PASS: usize = 3;
/// The shares of the players between which the band lies.
const BAND: [f64; 2] = [0.1, 0.9];
/// In a bell curve, one more per cent of the players from the median is so many per cent of the way to the band's end.
const BAND_PER_SHARE: f64 = 1.96;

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
    /// Of the first draw.
    band: [f64; 2],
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
    let side = |value: f64| if level.tolerates(value, target) { Ordering::Equal } else { value.total_cmp(&target) };
    let (mut answers, mut earlier, mut on_first_draw) = (Vec::new(), None, None);
    let (estimate, verdict) = loop {
        let sittings = draws.at(wave, answers.len() + 1)?;
        answers.push(sittings[answers.len()].answers(level.metric, cancel)?);
        let estimate = match answers[0][0].exact {
            Some(_) => of_values(&answers, Statistic::of(sittings[0].players)),
            None => by_vote(sittings, &mut answers, earlier, target, side)?,
        };
        on_first_draw.get_or_insert(estimate.measured);
        let verdict = Verdict::of(level, target, estimate.measured, estimate.interval);
        let is_on_one_side = |[low, high]: [f64; 2]| side(low) == side(high);
        let is_settled = match verdict {
            Verdict::On => is_on_one_side(estimate.likely) || answers.len() >= DRAWS_FOR_A_PASS,
            Verdict::Uncertain => false,
            Verdict::Off => is_on_one_side(estimate.interval),
        };
        if is_settled || draws.at(wave, answers.len() + 1)?.len() == answers.len() {
            break (estimate, verdict);
        }
        earlier = Some(estimate);
    };

    let sittings = draws.at(wave, answers.len())?;
    let plays = answers.iter().map(Vec::len).sum();
    let (first, answers) = (&mut sittings[0], &mut answers[0]);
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
    let witnesses = [0.9, 0.5, 0.1].map(|share| ranked[((ranked.len() - 1) as f64 * share).round() as usize]);
    let mut report = WaveReport {
        target,
        measured: estimate.measured,
        on_first_draw: on_first_draw.expect("there was a draw"),
        band: estimate.band,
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
        is_cut_short: answers[witnesses[Standing::Median as usize]].outcome.is_cut_short,
        witnesses,
    };
    let heeded = sittings.iter().flat_map(|sitting| &sitting.plays).map(|play| play.waves_heeded());
    let waves_heeded = heeded.max().unwrap_or_default().min(level.waves.len());
    let next = &draws.at(wave + 1, 1)?[0];
    report.income = over(next, &|place, world| (world.earned() - earned[place]).coins());
    Ok(MeasuredWave { report, lives_lost: answers.iter().map(|answer| answer.outcome.lives).collect(), waves_heeded })
}

/// From every player's own value.
fn of_values(answers: &[Vec<Answer>], statistic: Statistic) -> Estimate {
    let [first, all] =
        [&answers[..1], answers].map(|draws| Sample::from_iter(draws.iter().flatten().map(Answer::value)));
    let measured = all.figure(statistic);
    let around = |reach: f64| match statistic {
        Statistic::Mean => all.interval(statistic).map(|end| measured + (end - measured) * reach / REACH),
        Statistic::Median => {
            [-reach, reach].map(|reach| all.quantile(0.5 + reach * error_of_the_median(answers, measured)))
        }
    };
    Estimate {
        measured,
        band: BAND.map(|share| first.quantile(share)),
        interval: around(REACH),
        likely: around(CONFIDENCE),
    }
}

/// A crowd's load. The median and the band are exact. The ends of an interval are on their true `side` where that
/// bears on the verdict, and otherwise placed as if loads were bell-shaped, since finding them takes a third more fights.
fn by_vote(
    sittings: &mut [Sitting],
    answers: &mut [Vec<Answer>],
    earlier: Option<Estimate>,
    target: f64,
    side: impl Fn(f64) -> Ordering,
) -> Result<Estimate, Halt> {
    let voters = &mut Sitting::voters(sittings, answers);
    let (measured, band) = match earlier {
        Some(earlier) => (load_at(voters, 0.5, earlier.measured)?, earlier.band),
        None => {
            let measured = median_load(voters, target)?;
            (measured, [load_at(voters, BAND[0], measured)?, load_at(voters, BAND[1], measured)?])
        }
    };
    let error = error_of_the_median(answers, measured);
    let voters = &mut Sitting::voters(sittings, answers);
    let mut around = |reach: f64, bears_on_the_verdict: bool| {
        let mut end = |sign: f64, of_band: f64| {
            let guess = measured + (of_band - measured) * (BAND_PER_SHARE * reach * error).min(1.0);
            load_about(voters, 0.5 + sign * reach * error, guess, |load| bears_on_the_verdict.then(|| side(load)))
        };
        Ok::<_, Halt>([end(-1.0, band[0])?, end(1.0, band[1])?])
    };
    let likely = around(CONFIDENCE, true)?;
    Ok(Estimate { measured, band, interval: around(REACH, side(measured).is_ne())?, likely })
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
