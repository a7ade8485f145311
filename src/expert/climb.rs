//! Improves one plan by small changes: first so that it loses few lives, and then against ever tougher waves.

use std::cmp::Ordering;

use rand::RngExt;

use super::effort::Effort;
use super::plan::Plan;
use super::toughness::{LEAST_MULTIPLIER, in_hundredths, toughened};
use super::trial::{Course, Limit, Trial};
use super::work::Work;
use crate::player::Halt;
use crate::seed::Rng;
use crate::sim::Script;

/// A plan is improved against waves this much tougher than the toughest that it has cleared.
const NEXT_RUNG: f64 = 1.01;
/// What a plan clears is found to within this share. `proof` finds it exactly.
const RESOLUTION: f64 = 0.025;
/// As a climb starts, it takes a change that loses up to about this share more. That falls to nothing as it ends.
const LENIENCE: f64 = 0.015;
/// For more headroom, a plan may lose this many more lives than the safest, or one more for each so many of those.
const SPARE_LIVES: u64 = 1;
const LIVES_TO_A_SPARE: u64 = 10;

#[derive(Clone)]
pub struct Climber {
    /// The plan that cleared the toughest waves, and their multiplier.
    pub best: Plan,
    pub headroom: f64,
    /// The plan that lost the fewest lives to the waves as they stand, and those lives.
    pub safest: Plan,
    pub lives_lost: u64,
    pub plans_tried: usize,
}

/// The effort of one climb, as it is used up.
struct Budget<'a> {
    course: &'a Course<'a>,
    all: f64,
    spent: f64,
    work: Work,
}

impl Budget<'_> {
    fn charge_for_a_plan(&mut self) {
        let charge = std::mem::take(&mut self.work).effort_of_a_plan().0;
        (self.course.watch.spent)(Effort(charge.min(self.all - self.spent).max(0.0)));
        self.spent += charge;
    }

    fn share_spent(&self) -> f64 {
        self.spent / self.all
    }
}

/// A plan with its trial on the waves that it is being improved against.
struct Foothold {
    plan: Plan,
    script: Script,
    trial: Trial,
}

impl Foothold {
    fn new(course: &Course, plan: Plan, multiplier: f64, work: &mut Work) -> Result<Self, Halt> {
        let script = toughened(&course.script, multiplier);
        Ok(Self { trial: course.play_out(&plan, &script, work)?, plan, script })
    }

    /// A changed plan, if it does about as well or loses fewer than `lives`.
    fn neighbour(&self, budget: &mut Budget, lives: u64, rng: &mut Rng) -> Result<Option<(Plan, Trial)>, Halt> {
        let plan = budget.course.variation.change(&self.plan, self.trial.steps_taken, rng);
        let common = plan.common_with(&self.plan);
        let lenience = LENIENCE * (1.0 - budget.share_spent()) * -libm::log(1.0 - rng.random::<f64>());
        let limit = Limit { loss: self.trial.loss * (1.0 + lenience), lives };
        let trial = budget.course.play(&plan, &self.script, Some((&self.trial, common)), limit, &mut budget.work)?;
        budget.charge_for_a_plan();
        let trial = trial.filter(|trial| budget.course.offer.is_met_by(&plan.steps[..trial.steps_taken]));
        Ok(trial.map(|trial| (plan, trial)))
    }
}

impl Climber {
    pub fn new(course: &Course, plan: Plan) -> Result<Self, Halt> {
        let work = &mut Work::default();
        let lives_lost = course.play_out(&plan, &course.script, work)?.lives_lost;
        let cleared = if lives_lost < course.lives() { 1.0 } else { 0.0 };
        let headroom = toughest_cleared(course, &plan, cleared, 1.0, work)?;
        Ok(Self { best: plan.clone(), headroom, safest: plan, lives_lost, plans_tried: 1 })
    }

    /// The better first: by headroom, among those that lose about as few lives as any does.
    pub fn rank(climbers: &mut [Self]) {
        let least = climbers.iter().map(|climber| climber.lives_lost).min().unwrap_or_default();
        let is_wasteful = |climber: &Self| climber.lives_lost > least + SPARE_LIVES.max(least / LIVES_TO_A_SPARE);
        let some_clear = climbers.iter().any(|climber| climber.headroom >= 1.0 && !is_wasteful(climber));
        climbers.sort_by(|a, b| {
            let waste = if some_clear { is_wasteful(a).cmp(&is_wasteful(b)) } else { Ordering::Equal };
            waste.then(b.headroom.total_cmp(&a.headroom)).then(a.lives_lost.cmp(&b.lives_lost))
        });
    }

    /// Up to the share `steadying` of the effort goes on losing fewer lives.
    pub fn climb(&mut self, course: &Course, effort: Effort, steadying: f64, rng: &mut Rng) -> Result<(), Halt> {
        let mut budget = Budget { course, all: effort.0, spent: 0.0, work: Work::default() };
        if effort.0 > 0.0 && course.variation.has_choices() {
            self.steady(&mut budget, steadying, rng)?;
            if steadying < 1.0 {
                self.toughen(&mut budget, rng)?;
            }
        }
        (course.watch.spent)(Effort((budget.all - budget.spent).max(0.0)));
        Ok(())
    }

    fn steady(&mut self, budget: &mut Budget, share: f64, rng: &mut Rng) -> Result<(), Halt> {
        let course = budget.course;
        let mut now = Foothold::new(course, self.safest.clone(), 1.0, &mut budget.work)?;
        let lost_before = self.lives_lost;
        while self.lives_lost > 0 && budget.share_spent() < share {
            self.plans_tried += 1;
            if let Some((plan, trial)) = now.neighbour(budget, self.lives_lost, rng)? {
                if trial.lives_lost < self.lives_lost {
                    (self.safest, self.lives_lost) = (plan.clone(), trial.lives_lost);
                }
                (now.plan, now.trial) = (plan, trial);
            }
        }
        if self.lives_lost < lost_before.min(course.lives()) {
            self.best = self.safest.clone();
            self.headroom = toughest_cleared(course, &self.best, 1.0, 1.0, &mut budget.work)?;
        }
        Ok(())
    }

    fn toughen(&mut self, budget: &mut Budget, rng: &mut Rng) -> Result<(), Halt> {
        let course = budget.course;
        let next_rung =
            |cleared: f64| in_hundredths(cleared * NEXT_RUNG).max(cleared + LEAST_MULTIPLIER).min(course.highest);
        let mut now = Foothold::new(course, self.best.clone(), next_rung(self.headroom), &mut budget.work)?;
        while budget.share_spent() < 1.0 && self.headroom < course.highest {
            self.plans_tried += 1;
            let Some((plan, trial)) = now.neighbour(budget, course.lives(), rng)? else { continue };
            // Headroom is not bought with lives that the waves as they stand need not cost.
            let as_safe = Limit::of_lives(self.lives_lost + 1);
            let is_new = self.headroom >= 1.0 && trial.loss != now.trial.loss;
            if is_new && course.play(&plan, &course.script, None, as_safe, &mut budget.work)?.is_none() {
                continue;
            }
            if trial.lives_lost >= course.lives() {
                (now.plan, now.trial) = (plan, trial);
                continue;
            }
            self.headroom = toughest_cleared(course, &plan, next_rung(self.headroom), RESOLUTION, &mut budget.work)?;
            let lives_lost = course.play_out(&plan, &course.script, &mut budget.work)?.lives_lost;
            if lives_lost <= self.lives_lost {
                (self.safest, self.lives_lost) = (plan.clone(), lives_lost);
            }
            self.best = plan.clone();
            now = Foothold::new(course, plan, next_rung(self.headroom), &mut budget.work)?;
        }
        Ok(())
    }
}

/// Goes up from a multiplier that the plan has `cleared`, first by this share, and then narrows the gap by halves.
fn toughest_cleared(
    course: &Course,
    plan: &Plan,
    mut cleared: f64,
    mut stride: f64,
    work: &mut Work,
) -> Result<f64, Halt> {
    let mut failed = if cleared == 0.0 { 1.0 } else { f64::INFINITY };
    loop {
        let next = if failed.is_finite() { (cleared + failed) / 2.0 } else { cleared * (1.0 + stride) };
        let next = in_hundredths(next).max(in_hundredths(cleared + LEAST_MULTIPLIER)).min(course.highest);
        if next <= cleared || next >= failed || failed < cleared * (1.0 + RESOLUTION) {
            return Ok(cleared);
        }
        *if course.clears(plan, next, work)? { &mut cleared } else { &mut failed } = next;
        stride *= 2.0;
    }
}
