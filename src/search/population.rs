//! The genetic algorithm for one wave. Each generation adds one child, and the worst member makes way.
//!
//! A child meets a panel of players. Where the crowd is polled instead, it inherits its parent's estimate as far as
//! the two are alike, so that a line that does well is known ever more surely.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::cost::Cost;
use super::crowd::PlayerResult;
use super::feature;
use super::fit::{Fitted, Likeness, Task};
use super::funding::pull_to_gold;
use super::poll::{Estimate, Poll};
use super::progress::Generation;
use super::queue_model::{Calibration, QueueModel};
use super::surrogate::Surrogate;
use super::variation::{Freedom, Genes, Variation, difference};
use crate::player::{Halt, Judge};
use crate::seed::Rng;
use crate::sim::{Lineup, Script, Squad};

const MEMBERS: usize = 5;
/// For a poll, the queue model guesses loads for so many players, who are neither the best nor the worst.
const MODELLED_DEFENCES: usize = 7;
/// Generations without a better wave after which a child is a random one.
const RESTART_AFTER: usize = 7;
/// Mutations that the queue model screens: of a random wave, of the latest child, of another parent, and of a polled one.
const RESTART_STEPS: usize = 160;
const LATEST_STEPS: std::ops::Range<usize> = 8..40;
const PARENT_STEPS: std::ops::Range<usize> = 4..24;
const POLLED_STEPS: usize = 60;
/// The most [`difference`] of a blind try from its parent.
const BLIND_REACH: f64 = 0.25;
/// A round polls no more than this many children that are expected to miss.
const MOST_ASTRAY: usize = 3;
/// A random wave is also drawn around each of so many types that are due to appear, and this favours it.
const DUE_TYPES_TRIED: usize = 2;
const DUE_TYPE_BONUS: f64 = 0.5;
/// For each share of its load that the model leaves a wave without its feature, beyond this share of what may be left.
const WEAK_FEATURE: f64 = 100.0;
const FEATURE_MARGIN: f64 = 0.85;

/// What fights have shown of a wave, and so suggest of its children.
#[derive(Clone)]
struct Knowledge {
    calibration: Calibration,
    polled: Option<(Lineup, Estimate)>,
}

#[derive(Clone)]
struct Member {
    genes: Genes,
    /// The panel's.
    results: Vec<PlayerResult>,
    value: f64,
    cost: Cost,
    knowledge: Knowledge,
}

/// A wave that is yet to be fought.
struct Child {
    genes: Genes,
    guess: Cost,
    knowledge: Knowledge,
}

pub struct Population<'a> {
    task: &'a Task<'a>,
    variation: Variation<'a>,
    model: QueueModel<'a>,
    rng: Rng,
    panel: Vec<usize>,
    poll: Option<Poll<'a>>,
    /// Best first.
    members: Vec<Member>,
    /// The wave to breed from next, however it did, since what is known of it is the freshest.
    latest: Option<Genes>,
    knowledge: Knowledge,
    /// A child that has such faults before any fight cannot beat the best wave so far.
    too_faulty: f64,
    tried: FxHashSet<(Vec<Squad>, u64)>,
    tried_blindly: FxHashSet<(Vec<Squad>, u64)>,
    stalled: usize,
    surrogate: Option<Surrogate>,
    generations: Vec<Generation>,
}

impl<'a> Population<'a> {
    pub fn new(
        task: &'a Task<'a>,
        variation: &Variation<'a>,
        incumbent: Option<&Fitted>,
        calibration: &Calibration,
        rng: Rng,
    ) -> Result<Self, Halt> {
        let training = &task.training;
        let panel = task.crowd.panel(incumbent.map(|fitted| fitted.results.as_slice()));
        let ranked = task.crowd.ranked(|_| 0.0);
        let wide = Vec::from_iter(
            feature::spread_over(ranked.len(), MODELLED_DEFENCES + 2).into_iter().map(|own| ranked[own]),
        );
        let modelled = if training.polls() { &wide[1..wide.len() - 1] } else { &panel[panel.len() / 2..][..1] };
        let worlds = modelled.iter().map(|&player| task.crowd.opening(training, player));
        let mut own = Self {
            task,
            model: QueueModel::new(task.constraints, worlds, variation.hp_scale.1),
            variation: variation.clone(),
            rng,
            panel,
            poll: training.polls().then(|| Poll::new(training, task.crowd)),
            members: Vec::new(),
            latest: None,
            knowledge: Knowledge { calibration: calibration.clone(), polled: None },
            too_faulty: f64::MAX,
            tried: FxHashSet::default(),
            tried_blindly: FxHashSet::default(),
            stalled: 0,
            surrogate: training.is_judge_slow.then_some(Surrogate { bias: 1.0 }),
            generations: Vec::new(),
        };
        incumbent.into_iter().try_for_each(|fitted| own.start_from(fitted))?;
        Ok(own)
    }

    pub fn take_generations(&mut self) -> Vec<Generation> {
        std::mem::take(&mut self.generations)
    }

    /// Goes on from the best wave so far, unless polls have shown that its line leads nowhere. Before a slow judge it
    /// has done so from its own champion.
    pub fn follow(&mut self, leader: &Fitted) -> Result<(), Halt> {
        if self.poll.is_some() && leader.cost.faults() > 0.0 {
            self.too_faulty = leader.cost.faults();
            self.start_over();
        } else if self.surrogate.is_none() {
            self.start_from(leader)?;
        }
        Ok(())
    }

    pub fn start_over(&mut self) {
        self.members.clear();
        if !matches!(self.task.likeness, Likeness::Near(_) | Likeness::SameGroups(_)) {
            self.latest = None;
        }
    }

    /// Breeds until a child will do, and gives the best with its results on everyone.
    pub fn round(&mut self, generations: usize) -> Result<Option<Fitted>, Halt> {
        let mut astray = 0;
        for _ in 0..generations {
            let Some(child) = self.breed() else { continue };
            astray += usize::from(self.is_astray(&child));
            if child.guess.rules + child.guess.variety >= self.too_faulty || astray > MOST_ASTRAY {
                break;
            }
            let cost = self.admit(child)?;
            if cost.is_ideal() || (self.poll.is_some() && cost.is_centred && cost.rules == 0.0) {
                break;
            }
        }
        let Some(Member { genes, results, knowledge, .. }) = self.members.first() else { return Ok(None) };
        let (task, lineup) = (self.task, self.variation.express(genes));
        if let Some((poll, (_, estimate))) = self.poll.as_mut().zip(knowledge.polled.as_ref()) {
            return task.settle(lineup, poll, *estimate, &knowledge.calibration).map(Some);
        }
        let known = self.panel.iter().copied().zip(results.iter().copied()).filter(|_| self.surrogate.is_none());
        let champion = task.try_out(lineup, &knowledge.calibration, &Vec::from_iter(known))?;
        if self.surrogate.is_some() {
            self.start_from(&champion)?;
        }
        Ok(Some(champion))
    }

    /// A new neighbour of this wave that keeps the rules, whatever our simulator makes of it, with its results.
    pub fn blind_try(&mut self, leader: &Fitted) -> Result<Option<Fitted>, Halt> {
        let (task, variation) = (self.task, &self.variation);
        let parent = variation.genes_of(&leader.lineup);
        let found = (0..RESTART_STEPS).map(|_| variation.mutate(&parent, &mut self.rng)).find(|genes| {
            let lineup = variation.express(genes);
            let is_near = lineup != leader.lineup && difference(&lineup, &leader.lineup) <= BLIND_REACH;
            is_near
                && task.on_paper(&lineup, &task.schedule(&lineup)).rules == 0.0
                && self.tried_blindly.insert(genes.key())
        });
        found.map(|genes| task.try_out(variation.express(&genes), &leader.calibration, &[])).transpose()
    }

    /// Breeds on from a wave that the whole crowd has met, with a panel that agrees with the crowd on it.
    fn start_from(&mut self, fitted: &Fitted) -> Result<(), Halt> {
        let (task, genes) = (self.task, self.variation.genes_of(&fitted.lineup));
        let script = task.script(&fitted.lineup);
        self.panel = task.crowd.panel(Some(&fitted.results));
        let shown = middle_value(&Vec::from_iter(self.panel.iter().map(|&player| fitted.results[player])));
        if task.training.has_many_plays() || self.surrogate.is_some() {
            self.members.clear();
        }
        self.knowledge = Knowledge {
            calibration: self.model.learn(
                &script[task.wave.index],
                &fitted.calibration,
                shown,
                fitted.cost.unfair > 0.0,
            ),
            polled: fitted.estimate.map(|estimate| (fitted.lineup.clone(), estimate)),
        };
        if self.variation.express(&genes) == fitted.lineup && self.poll.is_none() {
            self.tried.insert(genes.key());
        }
        self.latest = Some(genes);
        if let Some(surrogate) = self.surrogate {
            let in_game = self.panel.iter().map(|&player| fitted.results[player].value).sum();
            let total = |own: &Surrogate| {
                Ok::<_, Halt>(self.panel_results(Some(*own), &script)?.iter().map(|result| result.value).sum())
            };
            self.surrogate = Some(surrogate.matching(in_game, total)?);
        }
        Ok(())
    }

    /// Chooses a parent and climbs from it by the queue model alone. `None` if that met nothing new.
    fn breed(&mut self) -> Option<Child> {
        let is_free = self.variation.freedom == Freedom::All;
        let restarts = is_free && self.stalled % RESTART_AFTER == RESTART_AFTER - 1;
        self.stalled += 1;
        let Some(latest) = self.latest.clone().filter(|_| !restarts) else { return self.newcomer() };
        let (genes, knowledge, steps) = if self.poll.is_some() {
            let has_missed = self.members.iter().any(|own| own.genes == latest && !own.cost.plays_as_drawn());
            let best =
                self.members.first().filter(|_| has_missed).map(|own| (own.genes.clone(), own.knowledge.clone()));
            let (genes, knowledge) = best.unwrap_or_else(|| (latest, self.knowledge.clone()));
            (genes, knowledge, POLLED_STEPS)
        } else if self.members.is_empty() || self.rng.random() {
            (latest, self.knowledge.clone(), self.rng.random_range(LATEST_STEPS))
        } else {
            let mut rank = || self.rng.random_range(0..self.members.len());
            let parent = &self.members[rank().min(rank())];
            // Once the model has led nowhere, one player's cheap fights also try what it would not.
            let is_blind = self.stalled > RESTART_AFTER && !self.task.training.has_many_plays();
            let steps = if is_blind { 1 } else { self.rng.random_range(PARENT_STEPS) };
            (parent.genes.clone(), parent.knowledge.clone(), steps)
        };
        let child = self.climb(&self.variation.clone(), genes, steps, knowledge)?;
        if is_free && self.stalled > 1 && self.is_astray(&child) { self.newcomer() } else { Some(child) }
    }

    /// Whether the polls so far say that it will miss.
    fn is_astray(&self, child: &Child) -> bool {
        let estimate = || self.estimate(&self.variation.express(&child.genes), &child.knowledge);
        self.poll.is_some() && !self.task.aim.is_within_reach(estimate())
    }

    fn newcomer(&mut self) -> Option<Child> {
        let due = self.task.history.due(self.task.constraints, self.task.wave).into_iter().take(DUE_TYPES_TRIED);
        let starts = Vec::from_iter(due.map(|kind| (self.variation.requiring(kind), DUE_TYPE_BONUS)));
        let climbs = starts.into_iter().chain([(self.variation.clone(), 0.0)]).filter_map(|(variation, bonus)| {
            let (genes, knowledge) =
                (variation.random(&mut self.rng), Knowledge { polled: None, ..self.knowledge.clone() });
            let child = self.climb(&variation, genes, RESTART_STEPS, knowledge)?;
            Some((child.guess.total() - bonus, child))
        });
        climbs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    }

    /// The best wave met on the way that there is more to learn of.
    fn climb(&mut self, variation: &Variation, mut genes: Genes, steps: usize, knowledge: Knowledge) -> Option<Child> {
        let mut standard = self.screen(&variation.express(&genes), &knowledge);
        let mut best = (!self.tried.contains(&genes.key())).then(|| (genes.clone(), standard));
        for _ in 0..steps {
            let mutant = variation.mutate(&genes, &mut self.rng);
            if mutant == genes {
                continue;
            }
            let cost = self.screen(&variation.express(&mutant), &knowledge);
            if best.as_ref().is_none_or(|(_, least)| cost.total() < least.total())
                && !self.tried.contains(&mutant.key())
            {
                best = Some((mutant.clone(), cost));
            }
            if cost.total() < standard.total() {
                (genes, standard) = (mutant, cost);
            }
        }
        best.map(|(genes, guess)| Child { genes, guess, knowledge })
    }

    fn screen(&self, lineup: &Lineup, knowledge: &Knowledge) -> Cost {
        let (task, schedule, calibration) = (self.task, self.task.schedule(lineup), &knowledge.calibration);
        let mut cost = task.on_paper(lineup, &schedule);
        let doubt = |load| knowledge.estimate(task, lineup, load).standard_error() * f64::from(self.poll.is_some());
        let gold = task.aim.guess(&mut cost, &self.model, &schedule, calibration, doubt);
        for &enemy in &task.wave.features {
            let rest = self.model.loads(&task.schedule(&feature::without(lineup, enemy)), calibration);
            let left = rest.typical / self.model.loads(&schedule, calibration).typical;
            cost.style += WEAK_FEATURE * (left - FEATURE_MARGIN * task.most_left()).max(0.0);
        }
        let gold = gold.unwrap_or_else(|| task.bounty(lineup));
        Cost { gold: task.charge_for(gold) + pull_to_gold(task, gold), ..cost }
    }

    fn estimate(&self, lineup: &Lineup, knowledge: &Knowledge) -> Estimate {
        let load = self.model.loads(&self.task.schedule(lineup), &knowledge.calibration).typical;
        knowledge.estimate(self.task, lineup, load)
    }

    /// Shows a child to the panel or polls the crowd on it, and gives it its place among the members.
    fn admit(&mut self, Child { genes, knowledge, .. }: Child) -> Result<Cost, Halt> {
        let (task, lineup) = (self.task, self.variation.express(&genes));
        let (script, guess) = (task.script(&lineup), self.estimate(&lineup, &knowledge));
        let schedule = &script[task.wave.index];
        let estimate = self.poll.as_mut().map(|poll| poll.improve(&script, guess)).transpose()?;
        let results = if estimate.is_some() { Vec::new() } else { self.panel_results(self.surrogate, &script)? };
        let (mut cost, value) = task.judge(&lineup, &script, (&results, estimate), Some(&self.panel))?;
        if estimate.is_some() {
            cost.charge_for_spread(&self.model.loads(schedule, &knowledge.calibration));
            self.members.retain(|own| own.genes != genes);
        } else {
            self.tried.insert(genes.key());
        }
        let shown = if estimate.is_some() { value } else { middle_value(&results) };
        let calibration = self.model.learn(schedule, &knowledge.calibration, shown, cost.unfair > 0.0);
        self.knowledge = Knowledge { calibration, polled: estimate.map(|estimate| (lineup, estimate)) };
        self.latest = Some(genes.clone());

        let place = self.members.partition_point(|other| other.cost.total() <= cost.total());
        let is_progress = if estimate.is_some() { cost.plays_as_drawn() } else { place == 0 };
        if is_progress {
            self.stalled = 0;
        }
        self.members.insert(place, Member { genes, results, value, cost, knowledge: self.knowledge.clone() });
        self.members.truncate(MEMBERS);
        self.generations.push(task.generation(self.members.iter().map(|own| own.cost), self.members[0].value));
        Ok(cost)
    }

    fn panel_results(&self, surrogate: Option<Surrogate>, script: &Script) -> Result<Vec<PlayerResult>, Halt> {
        let Task { training, crowd, aim, .. } = self.task;
        let results = self.panel.iter().enumerate().map(|(place, &player)| {
            let surrogate = surrogate.map(|own| own.for_panelist(place, self.panel.len()));
            let judge = surrogate.as_ref().map_or(training.judge as &dyn Judge, |own| own);
            crowd.result(training, judge, player, script, aim.fair_hp)
        });
        results.collect()
    }
}

impl Knowledge {
    /// For a wave whose load the queue model puts at this.
    fn estimate(&self, task: &Task, lineup: &Lineup, load: f64) -> Estimate {
        let inherited = |(parent, own): &(Lineup, Estimate)| own.inherited(task.constraints, [parent, lineup], load);
        self.polled.as_ref().map_or(Estimate::guess(load), inherited)
    }
}

/// The mean of the middle half.
fn middle_value(results: &[PlayerResult]) -> f64 {
    let mut values = Vec::from_iter(results.iter().map(|result| result.value));
    values.sort_by(f64::total_cmp);
    let middle = &values[values.len() / 4..values.len() - values.len() / 4];
    middle.iter().sum::<f64>() / middle.len() as f64
}
