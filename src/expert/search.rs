//! The whole search: starting plans, rounds of climbing, and the proof of the best.

use rayon::prelude::*;

use super::climb::Climber;
use super::effort::{Effort, Watch};
use super::offer::Offer;
use super::plan::Plan;
use super::proof::{BestPlay, Prover};
use super::starts;
use super::trial::Course;
use crate::model::Layout;
use crate::player::Halt;
use crate::seed::{self, Purpose};

/// Each round: how many of the best plans climb on, and the share of the effort that they spend.
const ROUNDS: [(usize, f64); 3] = [(4, 0.3), (2, 0.35), (2, 0.35)];
/// At most this share of a climb's effort goes on losing fewer lives to the waves as they stand.
const STEADYING: f64 = 0.5;
/// Swarms are far quicker to fight in file. This share of the effort is kept for fitting the best plans to flocks.
const FLOCKING: f64 = 0.5;
/// So many of the best plans are proved, and fitted to flocks.
const FINALISTS: usize = 2;

/// `hints` are plans to start from, beside its own. They may use towers and sites that are not on offer.
pub fn best_play(offer: &Offer, effort: Effort, hints: &[&Plan], watch: Watch) -> Result<BestPlay, Halt> {
    search(offer, effort, hints, STEADYING, watch)
}

/// The layout that loses the fewest lives to the waves as they stand, whatever its headroom.
pub fn safest_play(offer: &Offer, effort: Effort, watch: Watch) -> Result<Layout, Halt> {
    Ok(search(offer, effort, &[], 1.0, watch)?.safest)
}

fn search(offer: &Offer, effort: Effort, hints: &[&Plan], steadying: f64, watch: Watch) -> Result<BestPlay, Halt> {
    let course = Course::new(offer, &offer.stage, watch);
    let climbers = match &offer.in_file {
        None => climb(&course, effort, hints, steadying)?,
        Some(in_file) => {
            let found = climb(&Course::new(offer, in_file, watch), effort.times(1.0 - FLOCKING), hints, steadying)?;
            fit_to_flocks(&course, &found, effort.times(FLOCKING), hints, steadying)?
        }
    };

    let prover = Prover::new(&offer.stage, watch);
    let proofs = climbers.par_iter().take(FINALISTS).map(|climber| prover.prove(&climber.best, climber.headroom));
    let proofs = proofs.collect::<Result<Vec<_>, _>>()?.into_iter().rev();
    let mut best = proofs.max_by(|a, b| a.headroom.total_cmp(&b.headroom)).expect("there is always a plan");
    let safest = climbers.iter().min_by_key(|climber| climber.lives_lost).expect("there is always a plan");
    prover.make_safe(&mut best, &safest.safest)?;
    Ok(BestPlay { plans_tried: climbers.iter().map(|climber| climber.plans_tried).sum(), ..best })
}

/// Best first.
fn climb(course: &Course, effort: Effort, hints: &[&Plan], steadying: f64) -> Result<Vec<Climber>, Halt> {
    let mut climbers = starts::climbers(course, effort, hints)?;
    Climber::rank(&mut climbers);
    for (round, (count, share)) in ROUNDS.into_iter().enumerate() {
        if round + 1 == ROUNDS.len() {
            // The last effort all goes on the leader.
            let copy = Climber { plans_tried: 0, ..climbers[0].clone() };
            climbers.splice(1..1, vec![copy; count - 1]);
        }
        climb_once(course, &mut climbers, count, effort.times(share), steadying, round)?;
    }
    Ok(climbers)
}

/// Goes on from the best of the plans that were `found` in file, and from the hints, which may have met flocks already.
fn fit_to_flocks(
    course: &Course,
    found: &[Climber],
    effort: Effort,
    hints: &[&Plan],
    steadying: f64,
) -> Result<Vec<Climber>, Halt> {
    let finalists = found.iter().take(FINALISTS).map(|climber| climber.best.clone());
    let hints = hints.iter().map(|hint| starts::on_offer(course, hint)).filter(|_| course.offer.quota.is_none());
    let plans = Vec::from_iter(finalists.chain(hints));
    let mut climbers = plans.into_par_iter().map(|plan| Climber::new(course, plan)).collect::<Result<Vec<_>, _>>()?;
    climbers[0].plans_tried += found.iter().map(|climber| climber.plans_tried).sum::<usize>();
    Climber::rank(&mut climbers);
    climb_once(course, &mut climbers, FINALISTS, effort, steadying, ROUNDS.len())?;
    Ok(climbers)
}

/// The first `count` share the effort, and then all are ranked.
fn climb_once(
    course: &Course,
    climbers: &mut [Climber],
    count: usize,
    effort: Effort,
    steadying: f64,
    round: usize,
) -> Result<(), Halt> {
    let count = count.min(climbers.len());
    climbers[..count].par_iter_mut().enumerate().try_for_each(|(place, climber)| {
        let mut rng = seed::rng(0, Purpose::Expert, &[round as u64, place as u64]);
        climber.climb(course, effort.times(1.0 / count as f64), steadying, &mut rng)
    })?;
    Climber::rank(climbers);
    Ok(())
}
