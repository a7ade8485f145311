//! Random changes to a plan. Any list of steps can be followed, so no change needs repair.

use std::sync::OnceLock;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rustc_hash::FxHashMap;

use super::offer::Offer;
use super::plan::Plan;
use crate::model::Call;
use crate::player::{Stage, Step};
use crate::seed::Rng;
use crate::sim::{Distance, Placed, Point, TowerKind};

/// A plan keeps this many steps beyond those that there was gold for.
const SPARE_STEPS: usize = 4;
const ANOTHER_CHANGE: f64 = 0.35;
/// Where waves can be called, this share of the changes is to a call.
const CALL_CHANGE: f64 = 0.1;
/// Within this many tiles, a site is near another.
const NEAR: f64 = 2.3;
/// How far up or down the list a step usually moves.
const USUAL_SHIFT: usize = 4;

#[derive(Clone, Copy)]
enum Change {
    /// To a free site, or in exchange with another tower.
    Move,
    /// Another family on one site.
    Retype,
    /// Another family wherever one stands.
    RetypeAll,
    Reorder,
    Add,
    Upgrade,
    /// Sells a tower for another, or puts up a stopgap to be sold.
    Replace,
    Drop,
    /// A step waits for a wave, to earn interest.
    Delay,
}

const CHANGES: [(Change, u32); 9] = [
    (Change::Move, 22),
    (Change::Retype, 18),
    (Change::RetypeAll, 1),
    (Change::Reorder, 20),
    (Change::Add, 10),
    (Change::Upgrade, 10),
    (Change::Replace, 5),
    (Change::Drop, 10),
    (Change::Delay, 4),
];

pub struct Variation<'a> {
    stage: &'a Stage,
    offer: &'a Offer,
    /// By tower kind: the sites from which it covers most, best first.
    sites: Vec<OnceLock<Vec<Point>>>,
}

impl<'a> Variation<'a> {
    pub fn new(offer: &'a Offer) -> Self {
        Self { stage: &offer.stage, offer, sites: vec![OnceLock::new(); offer.stage.compiled.table_length] }
    }

    pub fn has_choices(&self) -> bool {
        !self.offer.towers.is_empty() && !self.stage.sites().is_empty()
    }

    pub fn sites_for(&self, kind: TowerKind) -> &[Point] {
        self.sites[kind.0].get_or_init(|| self.stage.sites_by_cover(kind))
    }

    /// `taken` of the plan's steps were reached when it was last played.
    pub fn change(&self, plan: &Plan, taken: usize, rng: &mut Rng) -> Plan {
        let mut old = plan.clone();
        old.steps.truncate(taken + SPARE_STEPS);
        let mut plan = old.clone();
        let terms = &self.stage.compiled.terms;
        let can_call = terms.early_bonus.is_some() && terms.delays.len() > 1;
        // With one site and one tower there may be nothing new to find.
        for _ in 0..16 {
            if can_call && rng.random_bool(CALL_CHANGE) {
                self.change_a_call(&mut plan.calls, rng);
            } else {
                let change = CHANGES.choose_weighted(rng, |&(_, weight)| weight).expect("the weights are positive").0;
                self.apply(if plan.steps.is_empty() { Change::Add } else { change }, &mut plan.steps, rng);
                self.drop_idle_steps(&mut plan.steps);
            }
            if plan != old && !rng.random_bool(ANOTHER_CHANGE) {
                break;
            }
        }
        plan
    }

    /// One wave is called as soon as it can be, at some moment after that, or not at all.
    fn change_a_call(&self, calls: &mut Vec<Call>, rng: &mut Rng) {
        let delays = &self.stage.compiled.terms.delays;
        let index = rng.random_range(1..delays.len());
        let share = [1.0, rng.random(), 0.0][rng.random_range(0..3)];
        let call = Call { wave: index as u32 + 1, early: delays[index].scaled(share).short_seconds() };
        calls.retain(|other| other.wave != call.wave);
        if call.early > 0.0 {
            calls.insert(calls.partition_point(|other| other.wave < call.wave), call);
        }
    }

    fn apply(&self, change: Change, plan: &mut Vec<Step>, rng: &mut Rng) {
        let compiled = &self.stage.compiled;
        let index = rng.random_range(0..plan.len().max(1));
        let any_kind = *self.offer.towers.choose(rng).expect("there are choices");
        let Some(&Step { tower, .. }) = plan.get(index) else {
            return plan.push(Placed { kind: any_kind, at: self.site(any_kind, plan, true, rng) }.into());
        };
        let later = rng.random_range(index + 1..=plan.len());
        match change {
            Change::Move => {
                let to = match rng.random_range(0..3) {
                    0 => self.near(tower.at, rng),
                    1 => self.site(tower.kind, plan, true, rng),
                    _ => self.site(tower.kind, plan, false, rng),
                };
                for step in plan.iter_mut().filter(|step| step.tower.at == tower.at || step.tower.at == to) {
                    (step.tower.at, step.rally) = (if step.tower.at == to { tower.at } else { to }, None);
                }
            }
            Change::Retype => self.retype(plan, any_kind, |other| other.at == tower.at),
            Change::RetypeAll => {
                self.retype(plan, any_kind, |other| compiled.family_of(other.kind) == compiled.family_of(tower.kind));
            }
            Change::Reorder => {
                let reach = if rng.random_bool(0.7) { USUAL_SHIFT } else { plan.len() };
                let step = plan.remove(index);
                plan.insert(rng.random_range(index.saturating_sub(reach)..=plan.len().min(index + reach)), step);
            }
            Change::Add => {
                // More of what it has is the likelier to help.
                let kind = if rng.random() { any_kind } else { compiled.family_of(tower.kind) };
                let step = Placed { kind, at: self.site(kind, plan, true, rng) }.into();
                plan.insert(if rng.random() { index } else { later }, step);
            }
            Change::Upgrade => {
                if let Some(kind) = self.offer.upgrades_of(tower.kind).choose(rng) {
                    // Another branch further on would have it sold.
                    let is_other_branch = |other: Placed| {
                        compiled.lineage(other.kind).all(|base| base != kind) && other.kind != tower.kind
                    };
                    let rest = plan.split_off(index + 1);
                    plan.extend(
                        rest.into_iter().filter(|other| other.tower.at != tower.at || !is_other_branch(other.tower)),
                    );
                    plan.insert(later.min(plan.len()), Placed { kind, ..tower }.into());
                }
            }
            Change::Replace => {
                let place = if rng.random() { later } else { rng.random_range(0..=index) };
                plan.insert(place, Placed { kind: any_kind, ..tower }.into());
            }
            Change::Drop if rng.random() => plan.retain(|step| step.tower.at != tower.at),
            Change::Drop => drop(plan.remove(index)),
            Change::Delay if compiled.terms.interest > 0.0 => {
                plan[index].wave =
                    if plan[index].wave > 0 && rng.random() { 0 } else { rng.random_range(0..compiled.wave_count()) };
            }
            Change::Delay => {}
        }
    }

    /// Each chosen step becomes the tower nearest to it in price, of those on the way to `kind` and beyond it.
    pub fn retype(&self, plan: &mut [Step], kind: TowerKind, is_chosen: impl Fn(Placed) -> bool) {
        let compiled = &self.stage.compiled;
        let top = std::iter::successors(Some(kind), |&base| self.offer.upgrades_of(base).next()).last().unwrap_or(kind);
        for step in plan.iter_mut().filter(|step| is_chosen(step.tower)) {
            let gap = |other: &TowerKind| {
                (compiled.price_with_bases(*other) - compiled.price_with_bases(step.tower.kind)).0.abs()
            };
            (step.tower.kind, step.rally) = (compiled.lineage(top).min_by_key(gap).unwrap_or(kind), None);
        }
    }

    /// The better ones are the likelier. In a maze it is one near a tower of the plan.
    fn site(&self, kind: TowerKind, plan: &[Step], must_be_free: bool, rng: &mut Rng) -> Point {
        let is_allowed = |at: &&Point| !must_be_free || plan.iter().all(|step| step.tower.at != **at);
        let ranked = Vec::from_iter(self.sites_for(kind).iter().filter(is_allowed));
        let rank = (ranked.len() as f64 * libm::pow(rng.random(), 2.5)) as usize;
        match (ranked.get(rank), plan.choose(rng)) {
            (Some(&&at), _) => at,
            (None, Some(step)) if must_be_free => self.near(step.tower.at, rng),
            (None, Some(step)) => step.tower.at,
            (None, None) => *self.stage.sites().choose(rng).expect("there are choices"),
        }
    }

    fn near(&self, centre: Point, rng: &mut Rng) -> Point {
        let (sites, reach) = (self.stage.sites(), Distance::from_tiles(NEAR));
        let column = &sites
            [sites.partition_point(|at| at.x < centre.x - reach)..sites.partition_point(|at| at.x <= centre.x + reach)];
        let near = Vec::from_iter(column.iter().filter(|at| at.is_within(reach, centre)));
        near.choose(rng).map_or(centre, |at| **at)
    }

    /// Those for a tower that stands there by then anyway. Where towers fall, such a step puts one up again.
    fn drop_idle_steps(&self, plan: &mut Vec<Step>) {
        let compiled = &self.stage.compiled;
        let mut standing = FxHashMap::<Point, TowerKind>::default();
        plan.retain(|step| {
            let Placed { kind, at } = step.tower;
            let is_idle = standing.get(&at).is_some_and(|&other| compiled.lineage(other).any(|base| base == kind));
            if !is_idle {
                standing.insert(at, kind);
            }
            !is_idle || step.rally.is_some() || (self.stage.is_besieged && compiled[kind].durability.0 > 0)
        });
    }
}
