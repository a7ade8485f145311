//! One wave to be found, against the defences that the waves before it have paid for.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::character::Leaning;
use super::constraints::{Constraints, WaveConstraints};
use super::cost::{Aim, Cost, Parts};
use super::crowd::{CrowdState, LaterWaves, PlayerResult};
use super::feature;
use super::poll::{Estimate, Poll};
use super::population::Population;
use super::progress::Generation;
use super::queue_model::Calibration;
use super::shape::{Breach, History, LaterSends};
use super::training::Training;
use super::variation::{Variation, difference};
use crate::model::{Metric, Span};
use crate::player::{Halt, Judge, Simulator};
use crate::seed::Rng;
use crate::sim::{Lineup, Schedule, Script};

/// A round breeds its populations side by side against the panel, and shows the best of each to the whole crowd.
struct Effort {
    rounds: usize,
    /// After this many rounds, a wave without faults will do.
    enough_rounds: usize,
    /// All but the first start afresh in each round.
    populations: usize,
    generations: usize,
}

const FOR_ONE_PLAYER: Effort = Effort { rounds: 5, enough_rounds: 1, populations: 1, generations: 24 };
const FOR_A_CROWD: Effort = Effort { rounds: 7, enough_rounds: 3, populations: 2, generations: 12 };
const FOR_A_POLL: Effort = Effort { rounds: 4, enough_rounds: 1, populations: 1, generations: 14 };
/// One player's few seeds are cheap, and agree with other seeds only on a wave that sits squarely on its target.
const FOR_ONE_PLAYER_IN_A_GAME: Effort = Effort { rounds: 24, enough_rounds: 12, populations: 1, generations: 16 };
const FOR_A_CROWD_IN_A_GAME: Effort = Effort { enough_rounds: 1, ..FOR_ONE_PLAYER_IN_A_GAME };

/// The search gives up on a wave that is this many of the metric's steps off, once two rounds bring it no nearer.
const HOPELESS_STEPS: f64 = 3.0;
const FRUITLESS_ROUNDS: usize = 2;
const LEAST_GAIN: f64 = 0.2;
/// What may be left of a wave's load without its feature, for one player and for a sample of so many of a crowd.
/// Both are below [`feature::MOST_LEFT`], to leave room for the error in finding it.
const LEFT_FOR_ONE: f64 = 0.7;
const LEFT_FOR_A_CROWD: f64 = 0.62;
const FEATURE_SAMPLE: usize = 21;
/// For each rule of variety that the next wave would break because of this one.
const SPOILS_THE_NEXT: f64 = 2.0;
/// Against the [`difference`] from the wave that is replaced, the looks of a changed wave count for little.
const CHANGE: f64 = 4.0;
const LOOKS_OF_A_CHANGE: f64 = 0.3;
/// On top of that, for each type that comes or goes. Two cost less than a miss.
const OTHER_TYPE: f64 = 2.8;
/// For each share by which a wave that should be unlike others falls short of this difference.
const LIKENESS: f64 = 6.0;
const UNLIKE: f64 = 0.7;
const THE_SAME_AGAIN: f64 = 100.0;
/// For paying e times what the wave that it stands in for pays.
const OTHER_BOUNTY: f64 = 12.0;
/// For a wave e times below its largest size, at a load of e.
const TOO_FEW_TO_HURT: f64 = 12.0;
/// For paying e times less than a later wave needs, or e times more than it can bear, up to so many times e.
const UNWANTED_BOUNTY: f64 = 3.0;
const MOST_SURPLUS: f64 = 1.5;

/// How a new wave should relate to the one that it replaces.
#[derive(Clone, Copy)]
pub enum Likeness<'a> {
    Any,
    /// Start from it.
    From(&'a Lineup),
    /// Change only its counts, and those as little as possible.
    SameGroups(&'a Lineup),
    /// Change it as little as possible.
    Near(&'a Lineup),
    Unlike(&'a Lineup),
    /// Unlike all of them, but paying what the first pays, and with no enemy that is new but for the first's.
    InPool(&'a [Lineup]),
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub training: Training<'a>,
    pub constraints: &'a Constraints<'a>,
    pub wave: &'a WaveConstraints,
    pub crowd: &'a CrowdState,
    pub later_waves: &'a LaterWaves,
    pub history: &'a History,
    pub later_sends: &'a LaterSends,
    /// The next wave, if it is settled: this one must not make it break a rule.
    pub next: Option<(&'a Lineup, &'a Schedule)>,
    pub likeness: Likeness<'a>,
    pub leaning: Leaning,
    /// How dearly a wave pays for the gold that it hands out. Below 0, gold is wanted.
    pub gold_penalty: f64,
    /// What its kills should pay, for the sake of a later wave.
    pub wanted_bounty: Span<f64>,
    pub aim: Aim,
}

/// A wave whose results on the whole crowd are known.
#[derive(Clone)]
pub struct Fitted {
    pub lineup: Lineup,
    pub results: Vec<PlayerResult>,
    /// If the crowd was polled. Then the results only follow from it.
    pub estimate: Option<Estimate>,
    pub value: f64,
    pub cost: Cost,
    pub calibration: Calibration,
}

impl Task<'_> {
    /// Shows one wave to the whole crowd.
    pub fn try_out(
        &self,
        lineup: Lineup,
        calibration: &Calibration,
        known: &[(usize, PlayerResult)],
    ) -> Result<Fitted, Halt> {
        if self.training.polls() {
            let poll = &mut Poll::new(&self.training, self.crowd);
            return self.settle(lineup, poll, Estimate::guess(self.aim.target), calibration);
        }
        let script = self.script(&lineup);
        let results = self.crowd.results(&self.training, &script, self.aim.fair_hp, known)?;
        let (cost, value) = self.judge(&lineup, &script, (&results, None), None)?;
        Ok(Fitted { lineup, results, estimate: None, value, cost, calibration: calibration.clone() })
    }

    /// Polls the crowd on a wave until its load is sure.
    pub fn settle(
        &self,
        lineup: Lineup,
        poll: &mut Poll,
        known: Estimate,
        calibration: &Calibration,
    ) -> Result<Fitted, Halt> {
        let script = self.script(&lineup);
        let estimate = Some(poll.settle(&script, known)?);
        let (cost, value) = self.judge(&lineup, &script, (&[], estimate), None)?;
        let results = poll.results(value, self.aim.fair_hp);
        Ok(Fitted { lineup, results, estimate, value, cost, calibration: calibration.clone() })
    }

    /// `incumbent` is a wave already tried out. There must be one if only counts may change.
    pub fn fit(&self, incumbent: Option<Fitted>, calibration: &Calibration, rng: &mut Rng) -> Result<Fitted, Halt> {
        if self.wave.allowed.is_empty() {
            return self.try_out(Lineup::EMPTY, calibration, &[]);
        }
        let effort = match (self.training.is_judge_slow, self.training.has_many_plays()) {
            (true, _) if self.aim.is_crowd() => FOR_A_CROWD_IN_A_GAME,
            (true, _) => FOR_ONE_PLAYER_IN_A_GAME,
            _ if self.training.polls() => FOR_A_POLL,
            (false, true) => FOR_A_CROWD,
            (false, false) => FOR_ONE_PLAYER,
        };
        let mut variation = Variation::new(self.constraints, self.wave, self.history.previous());
        if let Likeness::SameGroups(lineup) = self.likeness {
            variation = variation.of_counts(lineup);
        }
        let populations = (0..effort.populations).map(|_| {
            Population::new(self, &variation, incumbent.as_ref(), calibration, Rng::seed_from_u64(rng.random()))
        });
        let mut populations = populations.collect::<Result<Vec<_>, _>>()?;
        let (mut best, mut fruitless) = (incumbent, 0);
        for round in 1.. {
            let before = best.as_ref().map_or(f64::MAX, |own| own.cost.faults());
            let champions = populations.par_iter_mut().map(|own| own.round(effort.generations));
            let mut champions = champions.collect::<Result<Vec<_>, _>>()?;
            // Where our simulator and the game part, only the game can tell which neighbour is better.
            let is_stuck = self.training.is_judge_slow && fruitless >= FRUITLESS_ROUNDS;
            if let Some(leader) = best.as_ref().filter(|own| is_stuck && !own.cost.plays_as_drawn()) {
                champions.push(populations[0].blind_try(leader)?);
            }
            let champions = champions.into_iter().flatten();
            let leader = best.into_iter().chain(champions).min_by(|a, b| a.cost.total().total_cmp(&b.cost.total()));
            let leader = leader.expect("a first round always has a child");
            let generations = Vec::from_iter(populations.iter_mut().map(Population::take_generations));
            generations[0].iter().for_each(|&own| self.training.record(self.wave.index, own));

            let changes_little = matches!(self.likeness, Likeness::Near(_) | Likeness::SameGroups(_));
            let is_hurried = changes_little || round >= effort.enough_rounds;
            let will_do = leader.cost.is_ideal() || (is_hurried && leader.cost.faults() == 0.0);
            fruitless = if leader.cost.faults() < before - LEAST_GAIN { 0 } else { fruitless + 1 };
            let is_hopeless = fruitless >= FRUITLESS_ROUNDS && self.is_far_off(&leader) && !self.training.is_judge_slow;
            if will_do || is_hopeless || round == effort.rounds || self.training.is_over_budget(self.wave.index) {
                return Ok(leader);
            }
            populations[0].follow(&leader)?;
            populations[1..].iter_mut().for_each(Population::start_over);
            best = Some(leader);
        }
        unreachable!("the last round returns")
    }

    fn is_far_off(&self, wave: &Fitted) -> bool {
        let level = &self.training.stage.level;
        (wave.value - self.aim.target).abs() > level.tolerance().max(HOPELESS_STEPS * level.metric.step())
    }

    /// `costs` are a population's, the best first.
    pub fn generation(&self, costs: impl Iterator<Item = Cost> + Clone, value: f64) -> Generation {
        let mut parts = costs.map(|cost| cost.parts());
        let mean = Parts::mean(parts.clone());
        Generation { fights: self.training.fights(), value, best: parts.next().unwrap_or_default(), mean }
    }

    pub fn script(&self, lineup: &Lineup) -> Script {
        self.crowd.script(self.training.stage, lineup, self.later_waves)
    }

    pub fn schedule(&self, lineup: &Lineup) -> Schedule {
        Schedule::new(&self.training.stage.arena, lineup)
    }

    pub fn bounty(&self, lineup: &Lineup) -> f64 {
        self.constraints.total(&lineup.squads, |family| family.reward)
    }

    /// All that can be said of a wave without fighting it.
    pub fn on_paper(&self, lineup: &Lineup, schedule: &Schedule) -> Cost {
        let (mut cost, Self { constraints, wave, history, .. }) = (Cost::default(), *self);
        history.check(constraints, wave, (lineup, schedule), self.later_sends, |breach, by| cost.charge(breach, by));
        cost.style =
            history.oddness(constraints, wave, lineup) + self.leaning.cost(constraints, wave, lineup, schedule);
        if let Some(next) = self.next {
            let (following, later) = (&constraints.waves[wave.index + 1], LaterSends::filled(constraints, true));
            history.after(lineup).check(constraints, following, next, &later, |breach, _| {
                cost.style += SPOILS_THE_NEXT * f64::from(breach.is_variety());
            });
        }
        let others = match self.likeness {
            Likeness::Any | Likeness::From(_) => &[],
            Likeness::Near(old) | Likeness::SameGroups(old) => {
                let looks = cost.style + std::mem::take(&mut cost.variety);
                let lost = |a: &Lineup, b: &Lineup| a.kinds().into_iter().filter(|&own| b.count_of(own) == 0).count();
                let other_types = (lost(old, lineup) + lost(lineup, old)) as f64;
                cost.style = LOOKS_OF_A_CHANGE * looks + CHANGE * difference(old, lineup) + OTHER_TYPE * other_types;
                &[]
            }
            Likeness::Unlike(old) => std::slice::from_ref(old),
            Likeness::InPool(pool) => {
                cost.style +=
                    OTHER_BOUNTY * libm::log((self.bounty(lineup) + 1.0) / (self.bounty(&pool[0]) + 1.0)).abs();
                for squad in
                    lineup.squads.iter().filter(|own| !history.has_seen(own.enemy) && pool[0].count_of(own.enemy) == 0)
                {
                    cost.charge(Breach::NotAllowed(squad.enemy), 0.0);
                }
                pool
            }
        };
        cost.style += self.lack_of_numbers(lineup);
        for other in others {
            cost.rules += THE_SAME_AGAIN * f64::from(other == lineup);
            cost.style += LIKENESS * (UNLIKE - difference(other, lineup)).max(0.0) / (others.len() as f64).sqrt();
        }
        cost
    }

    /// Where a clear rate has raised a load until most players leak, it is lives that are wanted, and few enemies take few.
    fn lack_of_numbers(&self, lineup: &Lineup) -> f64 {
        let level = &self.training.stage.level;
        if level.metric != Metric::Load {
            return 0.0;
        }
        let excess = libm::log(level.target(self.wave.index).min(level.target_factor()).max(1.0));
        let room = libm::log(f64::from(self.wave.size.1) / f64::from(lineup.size().max(1))).max(0.0);
        TOO_FEW_TO_HURT * excess * room
    }

    /// `results` are those of the `panel`, or else of the whole crowd. A poll gives an estimate in their place.
    pub fn judge(
        &self,
        lineup: &Lineup,
        script: &Script,
        (results, estimate): (&[PlayerResult], Option<Estimate>),
        panel: Option<&[usize]>,
    ) -> Result<(Cost, f64), Halt> {
        let training = &self.training;
        let mut cost = self.on_paper(lineup, &script[self.wave.index]);
        let value = match estimate {
            Some(estimate) => self.aim.judge_estimate(&mut cost, estimate, estimate.is_sure(training)),
            None => self.aim.judge(&mut cost, results, panel.is_some() && training.has_many_plays()),
        };
        let gold = Vec::from_iter(results.iter().filter_map(|own| Some(own.outcome?.gold.coins())));
        let mean = (!gold.is_empty()).then(|| gold.iter().sum::<f64>() / gold.len() as f64);
        cost.gold = self.charge_for(mean.unwrap_or_else(|| self.bounty(lineup)));

        let judge: &dyn Judge = if training.is_judge_slow { &Simulator } else { training.judge };
        let sample = panel.map_or_else(|| feature::spread_over(training.players.len(), FEATURE_SAMPLE), <[_]>::to_vec);
        for &enemy in self.wave.features.iter().filter(|&&enemy| lineup.count_of(enemy) > 0) {
            let loads = sample.par_iter().map(|&player| {
                let player = (&training.players[player], self.crowd.run(player));
                feature::loads(training.stage, judge, player, script, enemy)
            });
            let left = feature::cautious_share_left(&loads.collect::<Result<Vec<_>, _>>()?);
            if left > self.most_left() {
                cost.charge(Breach::Feature(enemy), left - self.most_left());
            }
        }
        // It takes fights, and cannot outweigh a fault.
        if cost.faults() == 0.0
            && let Some(lead) = self.crowd.rivals.lead(training.stage, training.judge, script)?
        {
            cost.charge_for_cheap_play(lead.steps);
        }
        Ok((cost, value))
    }

    pub fn most_left(&self) -> f64 {
        let is_shared = self.wave.features.len() > 1;
        if self.training.has_many_plays() && !is_shared { LEFT_FOR_A_CROWD } else { LEFT_FOR_ONE }
    }

    /// The logarithm of how many times this gold is less than later waves need, or 0.
    pub fn shortfall(&self, gold: f64) -> f64 {
        libm::log((self.wanted_bounty.0 + 1.0) / (gold + 1.0)).max(0.0)
    }

    /// By how much the gold grows the player's means, or fails to.
    pub fn charge_for(&self, gold: f64) -> f64 {
        let means = self.crowd.gold_earned(self.training.players.len() / 2).max(1.0);
        let shortfall = self.shortfall(gold).min(1.0);
        let surplus = libm::log((gold + 1.0) / self.wanted_bounty.1).clamp(0.0, MOST_SURPLUS);
        self.gold_penalty * gold / (gold + means) - self.gold_penalty.min(0.0) + UNWANTED_BOUNTY * (shortfall + surplus)
    }
}
