//! Goes through a level, and breeds each wave against the defences that the waves before it have paid for.

use rand::RngExt;

use super::character::Leaning;
use super::cheap_play::Rivals;
use super::constraints::Constraints;
use super::cost::{Aim, Cost};
use super::crowd::{CrowdState, LaterWaves};
use super::fit::{Fitted, Likeness, Task};
use super::funding::{ANY_BOUNTY, pays_too_little, wanted_bounty};
use super::queue_model::Calibration;
use super::shape::{History, LaterSends};
use super::training::Training;
use crate::player::Halt;
use crate::seed::{self, Purpose, Rng};
use crate::sim::{Lineup, Schedule};

/// The most times that earlier waves are bred again for the sake of one that has a fault, and of all.
const RETRIES_A_WAVE: usize = 4;
const RETRIES: usize = 12;
/// Retries end once they have taken this share of the fights so far, or this many if that is more.
const RETRY_SHARE: f64 = 0.4;
const LEAST_RETRY_FIGHTS: f64 = 3_000.0;
/// Where waves overlap: the most times that a level is played through again to mend what later waves did to earlier ones.
const SWEEPS: usize = 4;
const POLLED_SWEEPS: usize = 2;
/// To start with: for leaks and lives, and for a crowd's load, which grows with every enemy and so runs away sooner.
const USUAL_GOLD_PENALTY: f64 = 0.6;
const POLLED_GOLD_PENALTY: f64 = 4.0;
/// For a fitted crowd, whose poorer players fall ever further behind the more gold there is to spend well.
const FITTED_GOLD_PENALTY: f64 = 3.0;
const GOLD_PENALTY_STEP: f64 = 3.0;
/// Below the cost of a miss, so that no wave gives up its own target to save gold.
const MOST_GOLD_PENALTY: f64 = 5.5;
/// A rescaled wave keeps its enemies if they come within so many tolerances.
const RESCALED_TOLERANCES: f64 = 1.6;
/// The share of a search that going through its waves once is shown as.
const FIRST_PASS: f64 = 0.85;

/// What to do with one wave while a level is played through.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Play it as it is, and do not measure it.
    Pass(&'a Lineup),
    Measure(&'a Lineup),
    /// Leave it if it is still on target; otherwise change it as little as possible.
    Keep(&'a Lineup),
    /// The same, but to a closer fit.
    Confirm(&'a Lineup),
    /// Fit it to a curve that has been scaled: with its own groups, unless they miss or pay too little.
    Rescale(&'a Lineup),
    Fit(Likeness<'a>),
}

#[derive(Clone)]
struct Step {
    lineup: Lineup,
    /// These two are 0 if it was not measured.
    value: f64,
    cost: Cost,
    /// As they are after the wave.
    calibration: Calibration,
    crowd: CrowdState,
    history: History,
}

/// A level's first waves, or all of them.
#[derive(Clone, Default)]
pub struct Draft {
    steps: Vec<Step>,
    /// What retries have added to the gold penalty.
    extra_penalty: f64,
}

impl Draft {
    pub fn lineups(&self) -> Vec<Lineup> {
        self.steps.iter().map(|step| step.lineup.clone()).collect()
    }

    /// As they are after its last wave.
    pub fn crowd(&self) -> Option<&CrowdState> {
        self.steps.last().map(|step| &step.crowd)
    }

    pub fn cost(&self, wave: usize) -> Cost {
        self.steps[wave].cost
    }

    fn faults(&self) -> f64 {
        self.steps.iter().map(|step| step.cost.faults()).sum()
    }
}

pub struct Breeder<'a> {
    pub training: Training<'a>,
    constraints: Constraints<'a>,
    start: CrowdState,
    leaning: Leaning,
    pub rng: Rng,
}

impl<'a> Breeder<'a> {
    pub fn new(training: Training<'a>, seed: u32) -> Self {
        Self {
            training,
            constraints: Constraints::new(training.stage),
            start: CrowdState::new(&training),
            leaning: Leaning::of(seed),
            rng: seed::rng(seed.into(), Purpose::Evolve, &[]),
        }
    }

    /// Finds new waves. If that is halted before the level is whole, `draft` has only its first waves.
    pub fn search(&mut self, draft: &mut Draft) -> Result<(), Halt> {
        self.start.rivals = Rivals::new(self.training.stage);
        let (training, current) = (self.training, self.training.stage.lineups());
        let orders = self.orders(&current, |_| Order::Fit(Likeness::Any));
        let (mut retries, mut retry_fights) = (0, 0.0);
        for wave in 0..orders.len() {
            self.step(draft, &orders)?;
            // No earlier wave can help the first.
            for _ in 0..if wave > 0 { RETRIES_A_WAVE } else { 0 } {
                let (cost, before) = (draft.steps[wave].cost, training.fights() as f64);
                // Polls are too dear to go through again for variety alone.
                let will_do = cost.faults() <= if training.polls() { cost.variety } else { 0.0 };
                let is_spent = retries == RETRIES || retry_fights >= (RETRY_SHARE * before).max(LEAST_RETRY_FIGHTS);
                if will_do || is_spent || training.is_over_budget(wave) {
                    break;
                }
                let again = self.retry(draft, &orders)?;
                if again.faults() < draft.faults() {
                    *draft = again;
                }
                (retries, retry_fights) = (retries + 1, retry_fights + training.fights() as f64 - before);
            }
        }
        self.sweep(draft, |lineup| Order::Confirm(lineup))
    }

    /// The draft bred again from some point before its last wave, which has a fault.
    fn retry(&mut self, draft: &Draft, orders: &[Order]) -> Result<Draft, Halt> {
        let trouble = draft.steps.len() - 1;
        let Step { cost, value, .. } = draft.steps[trouble];

        // A wave that stays too easy faces a defence that earlier waves paid too much for, and the other way round.
        let mut extra_penalty = draft.extra_penalty;
        let mut cut = trouble.saturating_sub(self.rng.random_range(0..3));
        if cost.miss > 0.0 && self.rng.random() {
            extra_penalty += GOLD_PENALTY_STEP.copysign(self.constraints.waves[trouble].target - value);
            cut = self.rng.random_range(0..=trouble / 2);
        }
        let mut again = Draft { steps: draft.steps[..cut].to_vec(), extra_penalty };
        (cut..=trouble).try_for_each(|_| self.step(&mut again, orders))?;
        // The gold that this wave needed would run away in later ones.
        Ok(Draft { extra_penalty: extra_penalty.max(draft.extra_penalty), ..again })
    }

    /// `order` for every wave but the locked ones.
    pub fn orders<'b>(&self, current: &'b [Lineup], order: impl Fn(usize) -> Order<'b>) -> Vec<Order<'b>> {
        let waves = self.training.stage.level.waves.iter().enumerate();
        waves.map(|(index, wave)| if wave.locked { Order::Pass(&current[index]) } else { order(index) }).collect()
    }

    /// Where waves overlap, each was fitted before those after it were known. So the whole level is played again,
    /// and mended, until a play changes nothing: that one confirms every figure.
    pub fn sweep(&mut self, draft: &mut Draft, mending: for<'b> fn(&'b Lineup) -> Order<'b>) -> Result<(), Halt> {
        if !self.training.stage.level.waves_overlap() {
            return Ok(());
        }
        let sweeps = if self.training.polls() { POLLED_SWEEPS } else { SWEEPS };
        for sweep in 0..=sweeps {
            let lineups = draft.lineups();
            let is_last = sweep == sweeps || self.training.is_over_budget(lineups.len() - 1);
            let order = |index: usize| if is_last { Order::Measure(&lineups[index]) } else { mending(&lineups[index]) };
            let mut again = Draft { steps: Vec::new(), ..*draft };
            self.play(&mut again, &self.orders(&lineups, order))?;
            *draft = again;
            if draft.lineups() == lineups {
                break;
            }
        }
        Ok(())
    }

    /// Plays on from the draft's last step to the end of the level.
    pub fn play(&mut self, draft: &mut Draft, orders: &[Order]) -> Result<(), Halt> {
        (draft.steps.len()..orders.len()).try_for_each(|_| self.step(draft, orders))
    }

    /// Adds the next wave to the draft.
    pub fn step(&mut self, draft: &mut Draft, orders: &[Order]) -> Result<(), Halt> {
        let order = orders[draft.steps.len()];
        let step = self.with_task(draft, orders, |task, calibration, rng| {
            let fitted = match order {
                Order::Pass(_) => None,
                Order::Fit(Likeness::Any) | Order::Rescale(_) => {
                    Some(carry_out(order, Task { wanted_bounty: wanted_bounty(&task)?, ..task }, calibration, rng)?)
                }
                _ => Some(carry_out(order, task, calibration, rng)?),
            };
            let lineup = fitted.as_ref().map(|own| &own.lineup).or(order.settled()).expect("one is given or found");
            let results = fitted.as_ref().map(|own| own.results.as_slice());
            let crowd = task.crowd.after(&task.training, &task.script(lineup), results, task.bounty(lineup))?;
            Ok::<_, Halt>(Step {
                value: fitted.as_ref().map_or(0.0, |own| own.value),
                cost: fitted.as_ref().map(|own| own.cost).unwrap_or_default(),
                calibration: fitted.as_ref().map_or(calibration, |own| &own.calibration).clone(),
                crowd,
                history: task.history.after(lineup),
                lineup: lineup.clone(),
            })
        })?;
        let (Training { stage, progress, slot, .. }, index) = (self.training, draft.steps.len());
        let done = FIRST_PASS * (index + 1) as f64 / orders.len() as f64;
        progress.settle(slot, index, step.lineup.saved(&stage.arena, step.value), (done, self.training.fights()));
        draft.steps.push(step);
        Ok(())
    }

    /// Does some work on the wave that follows the draft.
    pub fn with_task<T>(
        &mut self,
        draft: &Draft,
        orders: &[Order],
        work: impl FnOnce(Task, &Calibration, &mut Rng) -> T,
    ) -> T {
        let (training, constraints, index) = (self.training, &self.constraints, draft.steps.len());
        let opening = (&self.start, &History::new(constraints), &Calibration::UNTAUGHT);
        let (crowd, history, calibration) =
            draft.steps.last().map_or(opening, |step| (&step.crowd, &step.history, &step.calibration));
        let later = &orders[index + 1..];
        let next = later.first().and_then(Order::settled).map(|own| (own, Schedule::new(&training.stage.arena, own)));
        let usual_penalty = match training.stage.level.fitted_taste() {
            _ if training.polls() => POLLED_GOLD_PENALTY,
            Some(_) => FITTED_GOLD_PENALTY,
            None => USUAL_GOLD_PENALTY,
        };
        let task = Task {
            training,
            constraints,
            wave: &constraints.waves[index],
            crowd,
            later_waves: &LaterWaves::new(training.stage, later.iter().map(Order::incumbent)),
            history,
            later_sends: &LaterSends::new(constraints, index + 1, later.iter().map(Order::settled)),
            next: next.as_ref().map(|own| (own.0, &own.1)),
            likeness: Likeness::Any,
            leaning: self.leaning,
            gold_penalty: (usual_penalty + draft.extra_penalty).clamp(-MOST_GOLD_PENALTY, MOST_GOLD_PENALTY),
            wanted_bounty: ANY_BOUNTY,
            aim: Aim::new(&training, index),
        };
        work(task, calibration, &mut self.rng)
    }
}

fn carry_out(order: Order, task: Task, calibration: &Calibration, rng: &mut Rng) -> Result<Fitted, Halt> {
    let kept = task.wave.kept.as_ref();
    let old = order.incumbent().filter(|own| own.size() > 0 || order.settled().is_some()).or(kept);
    let likenesses = match (order, old) {
        (_, Some(old)) if kept.is_some() || matches!(order, Order::Fit(Likeness::SameGroups(_))) => {
            vec![Likeness::SameGroups(old)]
        }
        (Order::Fit(likeness @ (Likeness::From(_) | Likeness::Unlike(_) | Likeness::InPool(_))), _) => vec![likeness],
        // From the least change to the most.
        (_, Some(old)) if old.size() > 0 => vec![Likeness::SameGroups(old), Likeness::Near(old), Likeness::Any],
        _ => vec![Likeness::Any],
    };
    let first = Task { likeness: likenesses[0], ..task };
    let incumbent = old.map(|old| first.try_out(old.clone(), calibration, &[])).transpose()?;
    let is_stingy = |own: &Fitted| pays_too_little(&task, &own.lineup);
    if let Some(wave) = incumbent.as_ref().filter(|wave| order.lets_stand(wave, &task.aim) && !is_stingy(wave)) {
        return Ok(wave.clone());
    }
    task.training.progress.restart_wave(task.training.slot, task.wave.index);
    let mut best: Option<Fitted> = None;
    for likeness in likenesses {
        let start = incumbent.clone().filter(|_| !matches!(likeness, Likeness::Any));
        let wave = Task { likeness, ..task }.fit(start, calibration, rng)?;
        // A rescaled wave would sooner be a little off than be another wave.
        let is_close = matches!((order, likeness), (Order::Rescale(_), Likeness::Near(_)))
            && (wave.value - task.aim.target).abs() <= RESCALED_TOLERANCES * task.training.stage.level.tolerance();
        let is_met =
            wave.cost.plays_as_drawn() || task.aim.accepts(&wave.results) || (is_close && wave.cost.unfair == 0.0);
        let will_do = wave.cost.rules == 0.0 && is_met && !is_stingy(&wave);
        let gravity = |own: &Fitted| own.cost.faults() - own.cost.variety + f64::from(is_stingy(own));
        best = best.filter(|own| gravity(own) <= gravity(&wave)).or(Some(wave));
        if will_do {
            break;
        }
    }
    Ok(best.expect("there is a likeness"))
}

impl<'a> Order<'a> {
    fn settled(&self) -> Option<&'a Lineup> {
        match *self {
            Self::Pass(lineup) | Self::Measure(lineup) | Self::Keep(lineup) | Self::Confirm(lineup) => Some(lineup),
            Self::Rescale(_) | Self::Fit(_) => None,
        }
    }

    fn incumbent(&self) -> Option<&'a Lineup> {
        match *self {
            Self::Fit(Likeness::From(lineup) | Likeness::Near(lineup) | Likeness::SameGroups(lineup)) => Some(lineup),
            Self::Rescale(lineup) => Some(lineup),
            _ => self.settled(),
        }
    }

    fn lets_stand(&self, wave: &Fitted, aim: &Aim) -> bool {
        match self {
            Self::Pass(_) | Self::Measure(_) => true,
            Self::Keep(_) => aim.accepts(&wave.results),
            Self::Confirm(_) => aim.confirms(&wave.cost, wave.value),
            Self::Fit(Likeness::From(_)) => wave.cost.faults() == 0.0,
            Self::Rescale(_) | Self::Fit(_) => wave.cost.is_ideal(),
        }
    }
}
