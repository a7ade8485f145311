//! The gold that a wave should pay. It buys the towers that later waves face, so too much puts their targets out of
//! reach, and too little makes a boss too hard even alone.

use crate::model::Span;
use crate::search::evaluator::{Aim, Evaluator, Forecast, Means, spread_over};
use crate::search::genes::Genome;
use crate::search::rules::{History, WaveConstraints};
use crate::sim::{EnemyKind, Lineup, Squad};

/// For making the defence e times too strong or too weak.
const OFF_COURSE: f64 = 30.0;
/// The most that this costs, which is less than a miss. On an eased curve, gold for a boss comes first.
const MOST_COST: [f64; 2] = [8.0, 16.0];
/// No wave is asked to grow the gold by more than this logarithm, which few could.
const MOST_ASKED: f64 = 0.17;
/// Too weak counts so many times over, since a wave can always be made larger but a boss never smaller.
const STARVING: f64 = 2.0;
/// For making it e times as strong at all, where it can outgrow a later wave.
const THRIFT: f64 = 10.0;
/// Gold can never be taken back, so none is paid early that later waves could make up for by this logarithm each.
const CATCHING_UP: f64 = 0.17;
/// A later wave's hardest form should be this many times too hard, which leaves a choice. For a boss the second will do.
const HARDEST: [f64; 2] = [1.7, 0.75];
/// One of an enemy that it must send should have at most this share of its load.
const EASIEST: f64 = 0.85;
/// How much harder it is for weaker players: the logarithm of their load, for each unit of the logit of their rank.
const WEAKER: f64 = 0.6;
/// So many later waves are looked at, and as many again that name enemies, each with so many of its toughest types.
const LOOKED_AT: usize = 4;

#[derive(Clone, Copy)]
pub struct Purse {
    /// Before this wave.
    earned: f64,
    /// The logarithm of what its kills should multiply that by.
    growth: Span<f64>,
    weight: f64,
    thrift: f64,
    most_cost: f64,
    /// Whether a later wave must send an enemy that would be too hard for today's towers.
    pub awaits_a_boss: bool,
}

impl Purse {
    /// For a wave that should pay this much, so that nothing after it changes.
    pub fn paying(bounty: f64, means: Means, weight: f64) -> Self {
        let growth = libm::log1p(bounty.max(0.0) / means.earned);
        let (earned, growth) = (means.earned, Span(growth, growth));
        Self { earned, growth, weight, thrift: 0.0, most_cost: MOST_COST[0], awaits_a_boss: false }
    }

    /// For a new wave. Above 0, `caution` says that the last try paid too much, and below 0 too little.
    pub fn for_later_waves(outlook: &Outlook, means: Means, caution: f64) -> Self {
        let index = outlook.evaluator.wave();
        let (waves, level) =
            (&outlook.evaluator.constraints.waves[index + 1..], &outlook.evaluator.training.stage.level);
        let mut growth = Span(f64::MIN, f64::MAX);
        if !means.is_spending() || waves.is_empty() {
            return Self { growth, ..Self::paying(0.0, means, 0.0) };
        }
        let named =
            Vec::from_iter(waves.iter().filter(|wave| !wave.required.is_empty() || level.waves[wave.index].locked));
        let named = named.iter().take(LOOKED_AT).chain(named.last()).copied();
        let others = spread_over(waves.len(), LOOKED_AT).into_iter().map(|place| &waves[place]).chain(waves.last());
        // A curve that is eased for a clear rate leaves its waves little to pay with, and one that most are to clear may be.
        let is_eased = level.target_factor() < 1.0 || level.wanted_clear_rate().is_some_and(|rate| rate > 0.5);
        let catching_up = if is_eased { CATCHING_UP / 4.0 } else { CATCHING_UP };
        let mut awaits_a_boss = false;
        let room = libm::log(outlook.most_spendable() / means.spent);
        for later in named.chain(others).filter(|wave| !wave.allowed.is_empty()) {
            let (Span(least, most), waves_until) = (outlook.growth_for(later, index), (later.index - index) as f64);
            awaits_a_boss |= least > 0.0;
            // A wave that cannot be outgrown was not what the last try paid too much for, so it keeps its gold.
            let (least, most) = match most - caution < room {
                true => (least - caution, most - caution),
                false => (least - caution.min(0.0), f64::MAX),
            };
            growth = Span(growth.0.max(least - catching_up * (waves_until - 1.0)), growth.1.min(most / waves_until));
        }
        let by_bonuses = libm::log1p((level.wave_bonus + level.waves[index].bonus) / means.earned);
        let thrift = if growth.1 < room && growth.0 < by_bonuses { THRIFT } else { 0.0 };
        let growth = Span((growth.0 - by_bonuses).min(MOST_ASKED), growth.1.max(growth.0) - by_bonuses);
        let (thrift, most_cost) =
            (thrift + THRIFT * caution.max(0.0), MOST_COST[usize::from(is_eased && awaits_a_boss)]);
        Self { earned: means.earned, growth, weight: 1.0, thrift, most_cost, awaits_a_boss }
    }

    /// The logarithm of how many times too strong or too weak this bounty makes the defence.
    pub fn distance(&self, bounty: f64) -> f64 {
        let growth = libm::log1p(bounty / self.earned);
        (growth - self.growth.1.max(0.0)).max(STARVING * (self.growth.0 - growth)).max(0.0)
    }

    pub fn cost(&self, bounty: f64) -> f64 {
        let thrift = self.thrift * libm::log1p(bounty / self.earned);
        let cost = (self.weight * OFF_COURSE * self.distance(bounty) + thrift).max(0.0);
        self.most_cost * libm::tanh(cost / self.most_cost)
    }
}

/// Later waves, as today's towers would find them.
pub struct Outlook<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub forecast: &'a Forecast<'a>,
    pub history: &'a History,
}

impl Outlook<'_> {
    /// With every place taken by a middling one of the towers that are not upgraded further.
    fn most_spendable(&self) -> f64 {
        let stage = self.evaluator.training.stage;
        let (compiled, places) = (&stage.compiled, stage.level.tower_limit().min(stage.sites().len()));
        let last = compiled.tower_pool().filter(|&kind| compiled.upgrades_of(kind).next().is_none());
        let prices = Vec::from_iter(last.map(|kind| compiled.price_with_bases(kind).coins()));
        (places as f64 * prices.iter().sum::<f64>() / prices.len().max(1) as f64).max(1.0)
    }

    /// The logarithms of the least and the most by which the defence may grow before this wave.
    fn growth_for(&self, wave: &WaveConstraints, now: usize) -> Span<f64> {
        let (constraints, aim) = (self.evaluator.constraints, Aim::new(&self.evaluator.training, wave.index));
        let (stage, rules) = (constraints.stage, constraints.rules());
        let excess = |lineup: &Lineup| aim.excess(&self.forecast.peak(lineup));
        if stage.level.waves[wave.index].locked {
            let growth = excess(&Lineup::of(&stage.compiled, &stage.level.waves[wave.index]));
            return Span(growth, growth);
        }
        let mut genome = Genome::new(constraints, wave, [self.history.previous.as_ref(), None]);
        if let Some(Span(_, most)) = rules.hp_scale {
            genome.hp_scale.1 =
                most.min(genome.hp_scale.1 * libm::pow(1.0 + rules.hp_step, (wave.index - now) as f64 / 2.0));
        }
        let is_boss = |enemy: &EnemyKind| constraints.allowances[enemy.0].is_boss();
        let leaders = if wave.features.is_empty() { &wave.allowed } else { &wave.features };
        let hardest = leaders.iter().rev().take(LOOKED_AT).map(|enemy| {
            excess(&genome.hardest(*enemy))
                - libm::log(HARDEST[usize::from(is_boss(enemy) && !wave.features.is_empty())])
        });
        // The last wave is the last chance for an enemy that has yet to appear.
        let is_last_chance = wave.index + 1 == constraints.waves.len() && constraints.whole_pool;
        let unseen = wave.allowed.iter().rev().find(|&&enemy| is_last_chance && !self.history.has_seen(enemy));
        let easiest = wave.required.iter().chain(unseen).map(|&enemy| {
            let (count, road) = (constraints.copies, genome.roads(enemy)[0]);
            let squads = vec![Squad { enemy, count, road, ..Squad::default() }];
            let alone = Lineup { squads, hp_scale: genome.hp_scale.0 };
            // The weakest of those who are to clear the level must be able to kill it too.
            let for_the_weak = stage
                .level
                .wanted_clear_rate()
                .filter(|&rate| rate > 0.5)
                .map(|rate| self.forecast.peak(&alone).load + WEAKER * libm::log(rate / (1.0 - rate).max(0.01)));
            (excess(&alone) - libm::log(EASIEST)).max(for_the_weak.unwrap_or(f64::MIN))
        });
        Span(easiest.fold(f64::MIN, f64::max), hardest.fold(f64::MIN, f64::max))
    }
}
