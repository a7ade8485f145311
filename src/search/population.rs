//! The genetic algorithm for one wave. Each generation adds one child, and the worst member makes way.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::cost::{Cost, typical_load};
use super::crowd::{LEAST_LOAD, PlayerResult};
use super::fit::{Fitted, Likeness, Task};
use super::progress::Generation;
use super::queue_model::{Calibration, QueueModel};
use super::surrogate::Surrogate;
use super::variation::{Freedom, Genes, Variation};
use super::{feature, knob};
use crate::player::{Halt, Judge};
use crate::seed::Rng;
use crate::sim::{Lineup, Script, Squad};

const MEMBERS: usize = 5;
/// Generations without a better wave after which a child is a random one.
const RESTART_AFTER: usize = 7;
/// Mutations that the queue model screens: of a random wave, of the latest child, and of another parent.
const RESTART_STEPS: usize = 160;
const LATEST_STEPS: std::ops::Range<usize> = 8..40;
const PARENT_STEPS: std::ops::Range<usize> = 4..24;
const CROSSOVER: f64 = 0.2;
/// A random wave is also drawn around each of so many types that are due to appear, and this favours it.
const DUE_TYPES_TRIED: usize = 2;
const DUE_TYPE_BONUS: f64 = 0.5;
/// For each share of its load that the model leaves a wave without its feature, beyond this share of what may be left.
const WEAK_FEATURE: f64 = 30.0;
const FEATURE_MARGIN: f64 = 0.85;
/// After a vote, the panel's word is taken for a change of amounts that moves the load by no more than this logarithm.
const TRUSTED_CHANGE: f64 = 0.15;

/// A wave that the panel has met.
#[derive(Clone)]
struct Member {
    genes: Genes,
    results: Vec<PlayerResult>,
    value: f64,
    cost: Cost,
    calibration: Calibration,
}

pub struct Population<'a> {
    task: &'a Task<'a>,
    variation: Variation<'a>,
    model: QueueModel<'a>,
    rng: Rng,
    panel: Vec<usize>,
    /// Where the crowd votes: its median load over the panel's, for the last wave that both have met.
    panel_bias: f64,
    /// By place on the panel: its last load over the panel's, which says where to look for the next.
    panel_shares: Vec<f64>,
    /// The wave that the crowd last voted on, for as long as only its amounts are being bred.
    voted: Option<Fitted>,
    /// Best first.
    members: Vec<Member>,
    /// The wave to breed from next, however it did, since its calibration is the freshest.
    latest: Option<Genes>,
    calibration: Calibration,
    tried: FxHashSet<(Vec<Squad>, u64)>,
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
        let panel = task.crowd.panel(training, incumbent.map(|fitted| fitted.results.as_slice()));
        let modelled = if training.votes() && knob("MODELS", 1.0) > 0.0 { &panel[..] } else { &panel[panel.len() / 2..][..1] };
        let worlds = modelled.iter().map(|&player| task.crowd.opening(training, player));
        let mut own = Self {
            task,
            model: QueueModel::new(task.constraints, worlds, variation.hp_scale.1),
            variation: variation.clone(),
            rng,
            panel_bias: 1.0,
            panel_shares: vec![1.0; panel.len()],
            panel,
            voted: None,
            members: Vec::new(),
            latest: None,
            calibration: calibration.clone(),
            tried: FxHashSet::default(),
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

    /// Goes on from the best wave so far. Before a slow judge it has done so from its own champion.
    pub fn follow(&mut self, leader: &Fitted) -> Result<(), Halt> {
        if self.surrogate.is_some() {
            return Ok(());
        }
        // Where changing its amounts has not mended a wave, another wave may do.
        let was_refining = self.variation.freedom == Freedom::Amounts;
        if was_refining && leader.cost.faults() > 0.0 {
            (self.variation.freedom, self.voted) = (Freedom::All, None);
            self.start_over();
            return Ok(());
        }
        if self.task.training.votes() && self.variation.freedom == Freedom::All && leader.cost.rules == 0.0 {
            self.variation.freedom = Freedom::Amounts;
        }
        self.start_from(leader)
    }

    pub fn start_over(&mut self) {
        self.members.clear();
        if !matches!(self.task.likeness, Likeness::Near(_) | Likeness::SameGroups(_)) {
            self.latest = None;
        }
    }

    /// Breeds until the panel is satisfied, and gives the best with its results on everyone.
    pub fn round(&mut self, generations: usize) -> Result<Option<Fitted>, Halt> {
        for _ in 0..generations {
            let Some((genes, calibration)) = self.breed() else { continue };
            let cost = self.admit(genes, &calibration)?;
            let will_be_refined = self.task.training.votes() && self.voted.is_none() && knob("HASTY", 1.0) > 0.0;
            if cost.is_ideal() || (will_be_refined && cost.faults() == 0.0) {
                break;
            }
        }
        let Some(best) = self.members.first() else { return Ok(None) };
        let (task, lineup) = (self.task, self.variation.express(&best.genes));
        let voted = self.voted.as_ref().filter(|_| self.variation.freedom != Freedom::All);
        if let Some(voted) = voted.filter(|own| libm::log(best.value / own.value).abs() <= knob("TRUST", TRUSTED_CHANGE)) {
            let results = voted.results.iter().map(|own| own.with_load_times(best.value / voted.value, task.aim.fair_hp));
            return task.with_results(lineup, results.collect(), &best.calibration).map(Some);
        }
        let known = self.panel.iter().copied().zip(best.results.iter().copied()).filter(|_| self.surrogate.is_none());
        let champion = task.try_out((lineup, best.value), &best.calibration, &Vec::from_iter(known))?;
        if self.surrogate.is_some() {
            self.start_from(&champion)?;
        }
        Ok(Some(champion))
    }

    /// Breeds on from a wave that the whole crowd has met, with a panel that agrees with the crowd on it.
    fn start_from(&mut self, fitted: &Fitted) -> Result<(), Halt> {
        let (task, genes) = (self.task, self.variation.genes_of(&fitted.lineup));
        let script = task.script(&fitted.lineup);
        let shown = if task.training.votes() {
            let met = self.members.iter().find(|own| self.variation.express(&own.genes) == fitted.lineup);
            let results = met.map(|own| Ok(own.results.clone()));
            let results = results.unwrap_or_else(|| self.panel_results(None, &script, fitted.value))?;
            self.panel_bias *= fitted.value.max(LEAST_LOAD) / typical_load(&results);
            self.voted = Some(fitted.clone());
            fitted.value
        } else {
            self.panel = task.crowd.panel(&task.training, Some(&fitted.results));
            middle_value(&Vec::from_iter(self.panel.iter().map(|&player| fitted.results[player])))
        };
        if task.training.has_many_plays() || self.surrogate.is_some() {
            self.members.clear();
        }
        self.calibration = self.model.learn(&script[task.wave.index], &fitted.calibration, shown, fitted.cost.unfair > 0.0);
        if self.variation.express(&genes) == fitted.lineup {
            self.tried.insert(genes.key());
        }
        self.latest = Some(genes);
        if let Some(surrogate) = self.surrogate {
            let in_game = self.panel.iter().map(|&player| fitted.results[player].value).sum();
            let total = |own: &Surrogate| {
                let results = self.panel_results(Some(*own), &script, fitted.value)?;
                Ok::<_, Halt>(results.iter().map(|result| result.value).sum())
            };
            self.surrogate = Some(surrogate.matching(in_game, total)?);
        }
        Ok(())
    }

    /// Chooses a parent and climbs from it by the queue model alone. `None` if that met nothing new.
    fn breed(&mut self) -> Option<(Genes, Calibration)> {
        let restarts = self.variation.freedom == Freedom::All && self.stalled % RESTART_AFTER == RESTART_AFTER - 1;
        self.stalled += 1;
        let mut calibration = self.calibration.clone();
        let (genes, steps) = match self.latest.clone().filter(|_| !restarts) {
            None => return Some((self.newcomer()?, calibration)),
            Some(latest) if self.members.is_empty() || self.rng.random() => (latest, LATEST_STEPS),
            Some(latest) => {
                let mut rank = || self.rng.random_range(0..self.members.len());
                let parent = &self.members[rank().min(rank())];
                calibration = parent.calibration.clone();
                let crosses = self.rng.random_bool(knob("CROSSOVER", CROSSOVER));
                let crossed = crosses.then(|| self.variation.cross(&parent.genes, &latest, &mut self.rng));
                (crossed.unwrap_or_else(|| parent.genes.clone()), PARENT_STEPS)
            }
        };
        let steps = self.rng.random_range(steps);
        let (child, _) = self.climb(&self.variation.clone(), genes, steps, &calibration)?;
        Some((child, calibration))
    }

    fn newcomer(&mut self) -> Option<Genes> {
        let due = self.task.history.due(self.task.constraints, self.task.wave).into_iter().take(knob("DUE", DUE_TYPES_TRIED as f64) as usize);
        let starts = Vec::from_iter(due.map(|kind| (self.variation.requiring(kind), DUE_TYPE_BONUS)));
        let (free, calibration) = ((self.variation.clone(), 0.0), self.calibration.clone());
        let climbs = starts.into_iter().chain([free]).filter_map(|(variation, bonus)| {
            let genes = variation.random(&mut self.rng);
            let (child, cost) = self.climb(&variation, genes, knob("RESTART_STEPS", RESTART_STEPS as f64) as usize, &calibration)?;
            Some((child, cost - bonus))
        });
        climbs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    }

    /// The best wave met on the way that has not been fought, and its guessed cost.
    fn climb(&mut self, variation: &Variation, mut genes: Genes, steps: usize, calibration: &Calibration) -> Option<(Genes, f64)> {
        let mut standard = self.screen(&variation.express(&genes), calibration);
        let mut child = (!self.tried.contains(&genes.key())).then(|| (genes.clone(), standard));
        for _ in 0..steps {
            let mutant = variation.mutate(&genes, &mut self.rng);
            if mutant == genes {
                continue;
            }
            let cost = self.screen(&variation.express(&mutant), calibration);
            if child.as_ref().is_none_or(|(_, least)| cost < *least) && !self.tried.contains(&mutant.key()) {
                child = Some((mutant.clone(), cost));
            }
            if cost < standard {
                (genes, standard) = (mutant, cost);
            }
        }
        child
    }

    fn screen(&self, lineup: &Lineup, calibration: &Calibration) -> f64 {
        let (task, schedule) = (self.task, self.task.schedule(lineup));
        let mut cost = task.on_paper(lineup, &schedule);
        let gold = task.aim.guess(&mut cost, &self.model, &schedule, calibration);
        for &enemy in &task.wave.features {
            let rest = self.model.loads(&task.schedule(&feature::without(lineup, enemy)), calibration);
            let left = rest.typical / self.model.loads(&schedule, calibration).typical;
            cost.style += WEAK_FEATURE * (left - FEATURE_MARGIN * task.most_left()).max(0.0);
        }
        cost.total() + task.charge_for(gold.unwrap_or_else(|| task.bounty(lineup)))
    }

    /// Shows a child to the panel, and gives it its place among the members.
    fn admit(&mut self, genes: Genes, calibration: &Calibration) -> Result<Cost, Halt> {
        let (task, lineup) = (self.task, self.variation.express(&genes));
        let script = task.script(&lineup);
        let schedule = &script[task.wave.index];
        let near = if task.training.votes() { self.model.loads(schedule, calibration).typical } else { task.aim.target };
        let results = self.panel_results(self.surrogate, &script, near)?;
        let (cost, value) = task.judge(&lineup, &script, &results, Some(&self.panel))?;
        let shown = if task.training.votes() { value } else { middle_value(&results) };
        if task.training.votes() {
            self.panel_shares = results.iter().map(|own| own.value.max(LEAST_LOAD) / value).collect();
        }
        self.calibration = self.model.learn(schedule, calibration, shown, cost.unfair > 0.0);
        self.tried.insert(genes.key());
        self.latest = Some(genes.clone());

        let place = self.members.partition_point(|other| other.cost.total() <= cost.total());
        if place == 0 {
            self.stalled = 0;
        }
        self.members.insert(place, Member { genes, results, value, cost, calibration: self.calibration.clone() });
        self.members.truncate(knob("MEMBERS", MEMBERS as f64) as usize);
        self.generations.push(task.generation(self.members.iter().map(|own| own.cost), self.members[0].value));
        Ok(cost)
    }

    /// `near` is about what the wave should measure. Loads are corrected for the panel's bias.
    fn panel_results(&self, surrogate: Option<Surrogate>, script: &Script, near: f64) -> Result<Vec<PlayerResult>, Halt> {
        let Task { training, crowd, aim, .. } = self.task;
        let results = self.panel.iter().enumerate().map(|(place, &player)| {
            let surrogate = surrogate.map(|own| own.for_panelist(place, self.panel.len()));
            let judge = surrogate.as_ref().map_or(training.judge as &dyn Judge, |own| own);
            let near = near * self.panel_shares.get(place).unwrap_or(&1.0) / self.panel_bias;
            let result = crowd.result(training, judge, (player, near), script, aim.fair_hp)?;
            Ok(if training.votes() { result.with_load_times(self.panel_bias, aim.fair_hp) } else { result })
        });
        results.collect()
    }
}

/// The mean of the middle half.
fn middle_value(results: &[PlayerResult]) -> f64 {
    let mut values = Vec::from_iter(results.iter().map(|result| result.value));
    values.sort_by(f64::total_cmp);
    let middle = &values[values.len() / 4..values.len() - values.len() / 4];
    middle.iter().sum::<f64>() / middle.len() as f64
}
