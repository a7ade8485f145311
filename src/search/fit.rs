//! The genetic search for one wave, against the defences that the waves before it have paid for.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::brief::{Brief, Briefs};
use super::closeness;
use super::cost::{Aim, Calibration, Cost};
use super::estimate::Yardstick;
use super::rehearsal::{LaterWaves, Party, Rehearsal, Turn};
use super::shape::{History, Outlook};
use super::understudy::Understudy;
use super::variation::{Genes, Variation, difference};
use crate::player::{Halt, Judge};
use crate::seed::Rng;
use crate::sim::{Lineup, Schedule, Script, Squad};

const POPULATION: usize = 5;
/// Fights without a better wave after which an island starts from a random one.
const RESTART_AFTER: usize = 7;
/// Mutations screened by the yardstick to turn a random wave into a plausible one.
const RESTART_STEPS: usize = 160;

/// A round runs its islands side by side. Each breeds against the scouts, then shows its best to the whole party.
struct Effort {
    rounds: usize,
    /// After this many rounds, a wave without faults will do.
    enough_rounds: usize,
    islands: usize,
    children: usize,
}

const FOR_ONE_PLAYER: Effort = Effort { rounds: 5, enough_rounds: 1, islands: 1, children: 24 };
const FOR_A_CROWD: Effort = Effort { rounds: 7, enough_rounds: 3, islands: 2, children: 12 };

/// One player's few seeds are cheap, and agree with other seeds only on a wave that sits squarely on its target.
const FOR_ONE_PLAYER_IN_A_GAME: Effort = Effort { rounds: 24, enough_rounds: 12, islands: 1, children: 16 };
const FOR_A_CROWD_IN_A_GAME: Effort = Effort { enough_rounds: 1, ..FOR_ONE_PLAYER_IN_A_GAME };

/// How a new wave should relate to the one that it replaces.
#[derive(Clone, Copy)]
pub enum Kinship<'a> {
    None,
    /// Start from it.
    Seed(&'a Lineup),
    /// Change it as little as possible.
    Near(&'a Lineup),
    Unlike(&'a Lineup),
}

pub struct Task<'a> {
    pub rehearsal: &'a Rehearsal<'a>,
    pub briefs: &'a Briefs<'a>,
    pub brief: &'a Brief,
    pub party: &'a Party,
    pub later: &'a LaterWaves,
    pub history: &'a History,
    pub outlook: Outlook,
    /// The next wave, if it is settled: this one must not make it break a rule.
    pub next: Option<&'a Lineup>,
    pub kinship: Kinship<'a>,
    /// How dearly a wave pays for the gold that it hands out. Below 0, gold is wanted.
    pub thrift: f64,
    pub aim: Aim,
}

/// A wave that the whole party has met.
#[derive(Clone)]
pub struct Fitted {
    pub lineup: Lineup,
    pub turns: Vec<Turn>,
    pub value: f64,
    pub cost: Cost,
    pub calibration: Calibration,
}

impl Task<'_> {
    /// Shows one wave to the whole party.
    pub fn try_out(&self, lineup: Lineup, calibration: Calibration, known: &[(usize, Turn)]) -> Result<Fitted, Halt> {
        let script = self.script(&lineup);
        let turns = self.party.turns(self.rehearsal, &script, self.aim.fair_hp, known)?;
        let (cost, value) = self.judge(&lineup, &script, &turns, false)?;
        Ok(Fitted { lineup, turns, value, cost, calibration })
    }

    /// `incumbent` is a wave already tried out. `report` hears the best and the mean closeness after each round.
    pub fn fit(
        &self,
        incumbent: Option<Fitted>,
        calibration: Calibration,
        rng: &mut Rng,
        report: impl Fn(f64, f64),
    ) -> Result<Fitted, Halt> {
        if self.brief.allowed.is_empty() {
            return self.try_out(Lineup::EMPTY, calibration, &[]);
        }
        let effort = match (self.rehearsal.is_judge_slow, self.rehearsal.has_many_plays()) {
            (true, _) if self.aim.is_crowd() => FOR_A_CROWD_IN_A_GAME,
            (true, _) => FOR_ONE_PLAYER_IN_A_GAME,
            (false, true) => FOR_A_CROWD,
            (false, false) => FOR_ONE_PLAYER,
        };
        let variation = Variation::new(self.briefs, self.brief, self.history.previous());
        let mut islands: Vec<_> = (0..effort.islands)
            .map(|_| Island::new(self, &variation, incumbent.as_ref(), calibration, Rng::seed_from_u64(rng.random())))
            .collect();
        if let Some(incumbent) = &incumbent {
            islands[0].heed_the_game(incumbent)?;
        }
        let mut best = incumbent;
        for round in 1.. {
            let champions = islands.par_iter_mut().map(|island| island.round(effort.children));
            let champions = champions.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
            let Some(leader) = best.into_iter().chain(champions).min_by(by_cost) else {
                return self.try_out(variation.express(&variation.random(rng)), calibration, &[]);
            };
            let near = |value| closeness(self.rehearsal.stage.level.metric, self.aim.target, value);
            let values: Vec<f64> = islands.iter().flat_map(|island| &island.population).map(|own| own.value).collect();
            report(
                near(leader.value),
                values.iter().map(|&value| near(value)).sum::<f64>() / values.len().max(1) as f64,
            );

            let hurried = matches!(self.kinship, Kinship::Near(_)) || round >= effort.enough_rounds;
            let will_do = leader.cost.is_ideal() || (hurried && leader.cost.faults() == 0.0);
            if will_do || round == effort.rounds || self.rehearsal.is_over_budget(self.brief.index) {
                return Ok(leader);
            }
            if !self.rehearsal.is_judge_slow {
                islands[0].follow(&leader);
            }
            islands[1..].iter_mut().for_each(Island::start_over);
            best = Some(leader);
        }
        unreachable!("the last round returns")
    }

    pub fn script(&self, lineup: &Lineup) -> Script {
        self.party.script(self.rehearsal.stage, lineup, self.later)
    }

    fn schedule(&self, lineup: &Lineup) -> Schedule {
        Schedule::new(&self.rehearsal.stage.arena, lineup)
    }

    /// All that can be said of a wave without fighting it.
    fn on_paper(&self, lineup: &Lineup, schedule: &Schedule) -> Cost {
        let mut cost = Cost::default();
        let (briefs, brief) = (self.briefs, self.brief);
        self.history
            .check(briefs, brief, (lineup, schedule), &self.outlook, |breach, excess| cost.charge(breach, excess));
        cost.polish = self.history.oddness(briefs, brief, lineup);
        if let Some(next) = self.next {
            let (after, wave) = (self.history.after(lineup), (next, &self.schedule(next)));
            after.check(briefs, &briefs.waves[brief.index + 1], wave, &Outlook::open(briefs), |breach, _| {
                cost.polish += if breach.is_variety() { 2.0 } else { 0.0 };
            });
        }
        match self.kinship {
            Kinship::Near(old) => cost.polish = 0.3 * cost.polish + 4.0 * difference(old, lineup),
            Kinship::Unlike(old) if old == lineup => cost.rules += 100.0,
            Kinship::Unlike(old) => cost.polish += 6.0 * (0.7 - difference(old, lineup)).max(0.0),
            Kinship::None | Kinship::Seed(_) => {}
        }
        cost
    }

    fn judge(&self, lineup: &Lineup, script: &Script, turns: &[Turn], are_scouts: bool) -> Result<(Cost, f64), Halt> {
        let mut cost = self.on_paper(lineup, &script[self.brief.index]);
        let value = self.aim.judge(&mut cost, turns, are_scouts && self.rehearsal.has_many_plays());
        let bounty = self.briefs.total(lineup, |family| family.reward);
        let gold = turns.iter().map(|turn| turn.outcome.map_or(bounty, |outcome| outcome.gold.coins())).sum::<f64>();
        cost.economy = self.charge_for(gold / turns.len() as f64);
        if let Some(lead) = self.party.rivals.lead(self.rehearsal.stage, &self.rehearsal.judge, script)? {
            cost.charge_for_cheap_play(lead.steps);
        }
        Ok((cost, value))
    }

    /// By how much the gold grows the player's means. It stays below the cost of a miss.
    fn charge_for(&self, gold: f64) -> f64 {
        let means = self.party.gold_earned(self.rehearsal.players.len() / 2).max(1.0);
        self.thrift * gold / (gold + means)
    }
}

fn by_cost(a: &Fitted, b: &Fitted) -> std::cmp::Ordering {
    a.cost.total().total_cmp(&b.cost.total())
}

/// A wave that the scouts have met.
#[derive(Clone)]
struct Individual {
    genes: Genes,
    turns: Vec<Turn>,
    value: f64,
    cost: Cost,
    calibration: Calibration,
}

struct Island<'a> {
    task: &'a Task<'a>,
    variation: &'a Variation<'a>,
    yardstick: Yardstick<'a>,
    rng: Rng,
    scouts: Vec<usize>,
    /// Best first.
    population: Vec<Individual>,
    /// The wave to breed from next, however it did, since its calibration is the freshest.
    latest: Option<Genes>,
    calibration: Calibration,
    tried: FxHashSet<(Vec<Squad>, u64)>,
    stalled: usize,
    understudy: Option<Understudy>,
}

impl<'a> Island<'a> {
    fn new(
        task: &'a Task<'a>,
        variation: &'a Variation<'a>,
        incumbent: Option<&Fitted>,
        calibration: Calibration,
        rng: Rng,
    ) -> Self {
        let scouts = task.party.scouts(incumbent.map(|fitted| fitted.turns.as_slice()));
        let opening = task.party.opening(task.rehearsal, scouts[scouts.len() / 2]);
        let yardstick = Yardstick::new(task.briefs, &opening, variation.hp_scale.1);
        let (population, tried) = (Vec::new(), FxHashSet::default());
        let understudy = task.rehearsal.is_judge_slow.then_some(Understudy { bias: 1.0 });
        let mut island = Self {
            task,
            variation,
            yardstick,
            rng,
            scouts,
            population,
            latest: None,
            calibration,
            tried,
            stalled: 0,
            understudy,
        };
        incumbent.inspect(|fitted| island.follow(fitted));
        island
    }

    /// Breeds on from a wave that the whole party has met, against the players who were in the middle for it.
    fn follow(&mut self, leader: &Fitted) {
        let genes = self.variation.genes_of(&leader.lineup);
        if self.task.rehearsal.has_many_plays() {
            self.population.clear();
        }
        self.scouts = self.task.party.scouts(Some(&leader.turns));
        let turns: Vec<Turn> = self.scouts.iter().map(|&scout| leader.turns[scout]).collect();
        self.calibration = self.learn(&self.task.schedule(&leader.lineup), leader.calibration, &turns, &leader.cost);
        if self.variation.express(&genes) == leader.lineup {
            self.tried.insert(genes.key());
        }
        self.latest = Some(genes);
    }

    fn start_over(&mut self) {
        self.population.clear();
        if !matches!(self.task.kinship, Kinship::Near(_)) {
            self.latest = None;
        }
    }

    /// Breeds until the scouts are satisfied, and tries the best out on everyone.
    fn round(&mut self, children: usize) -> Result<Option<Fitted>, Halt> {
        for _ in 0..children {
            let Some((genes, calibration)) = self.breed() else { continue };
            if self.scout(genes, calibration)?.is_ideal() {
                break;
            }
        }
        let champion = self.population.first().map(|best| {
            let known: Vec<_> = self
                .scouts
                .iter()
                .copied()
                .zip(best.turns.iter().copied())
                .filter(|_| self.understudy.is_none())
                .collect();
            self.task.try_out(self.variation.express(&best.genes), best.calibration, &known)
        });
        let champion = champion.transpose()?;
        champion.iter().try_for_each(|champion| self.heed_the_game(champion))?;
        Ok(champion)
    }

    /// Tunes the understudy to agree with the game on this wave, and breeds on from it.
    fn heed_the_game(&mut self, judged: &Fitted) -> Result<(), Halt> {
        let Some(understudy) = self.understudy else { return Ok(()) };
        self.follow(judged);
        self.population.clear();
        let script = self.task.script(&judged.lineup);
        let total = |own: &Understudy| {
            self.scouts_turns(Some(*own), &script, None).map(|turns| turns.iter().map(|turn| turn.value).sum())
        };
        self.understudy =
            Some(understudy.matching(self.scouts.iter().map(|&scout| judged.turns[scout].value).sum(), total)?);
        Ok(())
    }

    /// Chooses a parent and climbs from it by the yardstick alone. `None` if that met nothing new.
    fn breed(&mut self) -> Option<(Genes, Calibration)> {
        let restart = self.stalled % RESTART_AFTER == RESTART_AFTER - 1;
        let mut calibration = self.calibration;
        let (mut genes, steps) = match self.latest.clone().filter(|_| !restart) {
            None => (self.variation.random(&mut self.rng), RESTART_STEPS),
            Some(latest) if self.population.is_empty() || self.rng.random() => (latest, self.rng.random_range(8..40)),
            Some(latest) => {
                let mut rank = || self.rng.random_range(0..self.population.len());
                let parent = &self.population[rank().min(rank())];
                calibration = parent.calibration;
                let crossed =
                    self.rng.random_bool(0.2).then(|| self.variation.cross(&parent.genes, &latest, &mut self.rng));
                (crossed.unwrap_or_else(|| parent.genes.clone()), self.rng.random_range(4..24))
            }
        };
        let mut standard = self.screen(&genes, calibration);
        let mut child = (!self.tried.contains(&genes.key())).then(|| (genes.clone(), standard));
        for _ in 0..steps {
            let mutant = self.variation.mutate(&genes, &mut self.rng);
            if mutant == genes {
                continue;
            }
            let cost = self.screen(&mutant, calibration);
            if child.as_ref().is_none_or(|(_, least)| cost < *least) && !self.tried.contains(&mutant.key()) {
                child = Some((mutant.clone(), cost));
            }
            if cost < standard {
                (genes, standard) = (mutant, cost);
            }
        }
        self.stalled += 1;
        child.map(|(genes, _)| (genes, calibration))
    }

    fn screen(&self, genes: &Genes, calibration: Calibration) -> f64 {
        let lineup = self.variation.express(genes);
        let schedule = self.task.schedule(&lineup);
        let mut cost = self.task.on_paper(&lineup, &schedule);
        let gold = self.task.aim.guess(&mut cost, &self.yardstick, &schedule, calibration);
        cost.total() + self.task.charge_for(gold)
    }

    fn scout(&mut self, genes: Genes, calibration: Calibration) -> Result<Cost, Halt> {
        let lineup = self.variation.express(&genes);
        let script = self.task.script(&lineup);
        let schedule = &script[self.task.brief.index];
        let turns = self.scouts_turns(self.understudy, &script, self.task.aim.fair_hp)?;
        let (cost, value) = self.task.judge(&lineup, &script, &turns, true)?;
        self.calibration = self.learn(schedule, calibration, &turns, &cost);
        self.tried.insert(genes.key());
        self.latest = Some(genes.clone());

        let place = self.population.partition_point(|other| other.cost.total() <= cost.total());
        if place == 0 {
            self.stalled = 0;
        }
        self.population.insert(place, Individual { genes, turns, value, cost, calibration: self.calibration });
        self.population.truncate(POPULATION);
        Ok(cost)
    }

    fn scouts_turns(
        &self,
        understudy: Option<Understudy>,
        script: &Script,
        fair_hp: Option<f64>,
    ) -> Result<Vec<Turn>, Halt> {
        let Task { rehearsal, party, .. } = self.task;
        let turns = self.scouts.iter().enumerate().map(|(place, &scout)| {
            let understudy = understudy.map(|own| own.for_scout(place, self.scouts.len()));
            let judge = understudy.as_ref().map_or(&rehearsal.judge as &dyn Judge, |own| own);
            party.turn(rehearsal, judge, scout, script, fair_hp)
        });
        turns.collect()
    }

    fn learn(&self, schedule: &Schedule, before: Calibration, turns: &[Turn], cost: &Cost) -> Calibration {
        let mut values: Vec<f64> = turns.iter().map(|turn| turn.value).collect();
        values.sort_by(f64::total_cmp);
        let middle = &values[values.len() / 4..values.len() - values.len() / 4];
        let shown = middle.iter().sum::<f64>() / middle.len() as f64;
        let caution = if cost.unfair > 0.0 { before.caution * 1.04 } else { before.caution * 0.99 };
        Calibration {
            toughness: self.yardstick.calibrate(schedule, before.toughness, shown),
            caution: caution.clamp(1.0, 1.3),
        }
    }
}
