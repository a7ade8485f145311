//! The best play that a search can find for a level, and how much tougher the waves could be before it fails.
//!
//! A plan is a list of [`Step`]s. `starts` makes the first plans, `variation` changes one, `trial` plays one on clones
//! of the world, `climb` keeps what does better, and `proof` turns the best into builds and checks them.

mod climb;
mod proof;
mod starts;
mod trial;
mod variation;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::model::Build;
use crate::player::{Halt, Stage, Step};
use crate::seed::{self, Purpose};
use climb::Climber;
pub use proof::{lives_lost, toughened};
use trial::Course;

/// Each round: how many of the best plans climb on, and the share of the effort that they spend.
const ROUNDS: [(usize, f64); 3] = [(4, 0.3), (2, 0.35), (2, 0.35)];
/// At most this share of a climb's effort goes on losing fewer lives to the waves as they stand.
const STEADYING: f64 = 0.5;

/// How many plans a search tries, on a level of ordinary size. On a large one it tries fewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort(pub f64);

impl Effort {
    pub const GLANCE: Self = Self(1_200.0);
    pub const FULL: Self = Self(12_000.0);

    pub fn times(self, share: f64) -> Self {
        Self(self.0 * share)
    }
}

impl std::iter::Sum for Effort {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Self(parts.map(|part| part.0).sum())
    }
}

/// How long work is followed and stopped.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub cancel: &'a AtomicBool,
    /// Hears of effort as it is spent.
    pub spent: &'a (dyn Fn(Effort) + Sync),
}

impl<'a> Watch<'a> {
    pub fn silent(cancel: &'a AtomicBool) -> Self {
        Self { cancel, spent: &|_| {} }
    }

    pub fn check(self) -> Result<(), Halt> {
        if self.cancel.load(Ordering::Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BestPlay {
    /// The highest multiplier on every wave's HP scale at which a fixed player with `builds` clears the level, in
    /// hundredths. 0 if there is none.
    pub headroom: f64,
    /// The HP scale can go no higher, so the true headroom may be more.
    pub is_at_the_limit: bool,
    pub builds: Vec<Build>,
    /// What those builds lose to the waves as they stand.
    pub lives_lost: f64,
    pub plan: Vec<Step>,
    pub plans_tried: usize,
}

impl BestPlay {
    /// The one to watch it at: its headroom, if it has any.
    pub fn multiplier_shown(&self) -> f64 {
        if self.headroom > 0.0 { self.headroom } else { 1.0 }
    }
}

/// Its headroom.
impl std::fmt::Display for BestPlay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}×{:.2}", if self.is_at_the_limit { "≥ " } else { "" }, self.headroom)
    }
}

/// `hints` are plans to start from, beside its own. They may use towers and sites that the stage does not offer.
pub fn best_play(stage: &Arc<Stage>, effort: Effort, hints: &[&[Step]], watch: Watch) -> Result<BestPlay, Halt> {
    let climbers = search(stage, effort, hints, STEADYING, watch)?;
    let plans_tried = climbers.iter().map(|own| own.plans_tried).sum();
    let proofs =
        climbers[..climbers.len().min(2)].par_iter().map(|own| proof::of(stage, &own.best, own.headroom, watch));
    let proofs = proofs.collect::<Result<Vec<_>, _>>()?.into_iter().rev();
    let best = proofs.max_by(|a, b| a.headroom.total_cmp(&b.headroom)).expect("there is always a plan");
    Ok(BestPlay { plans_tried, ..best })
}

/// The builds that lose the fewest lives to the waves as they stand, whatever their headroom.
pub fn safest_builds(stage: &Arc<Stage>, effort: Effort, watch: Watch) -> Result<Vec<Build>, Halt> {
    let climbers = search(stage, effort, &[], 1.0, watch)?;
    let safest = climbers.iter().min_by_key(|own| own.lives_lost).expect("there is always a plan");
    proof::builds_of(stage, &safest.safest, 1.0, watch)
}

/// Best first.
fn search(
    stage: &Arc<Stage>,
    effort: Effort,
    hints: &[&[Step]],
    steadying: f64,
    watch: Watch,
) -> Result<Vec<Climber>, Halt> {
    let course = Course::new(stage, watch);
    let mut climbers = starts::climbers(&course, stage, hints)?;
    for (round, (count, share)) in ROUNDS.into_iter().enumerate() {
        Climber::rank(&mut climbers);
        let count = count.min(climbers.len());
        if round + 1 == ROUNDS.len() {
            // The last effort all goes on the leader.
            let leader = climbers[0].clone();
            climbers[1..count]
                .iter_mut()
                .for_each(|own| *own = Climber { plans_tried: own.plans_tried, ..leader.clone() });
        }
        climbers[..count].par_iter_mut().enumerate().try_for_each(|(place, climber)| {
            let mut rng = seed::rng(0, Purpose::Expert, &[round as u64, place as u64]);
            climber.climb(&course, effort.times(share / count as f64), steadying, &mut rng)
        })?;
    }
    Climber::rank(&mut climbers);
    Ok(climbers)
}
