//! The genetic algorithm of Cho and Kang (2011), section 5: one chromosome a wave, fitted one wave after another.

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::evaluator::{Evaluator, Reading, Training};
use super::evolve::{Draft, Parts};
use super::progress::Generation;
use super::rules::Constraints;
use crate::model::PaperSettings;
use crate::player::Halt;
use crate::seed::{self, Purpose, Rng};
use crate::sim::{CompiledLevel, EnemyKind, Lineup, Squad};

/// Each block is a run of one enemy type.
type Chromosome = Vec<Squad>;

/// Where waves overlap: the most passes after the first, each with the later waves that the one before it found.
const SWEEPS: u64 = 3;

/// If the search is stopped, the result is only the waves that were finished.
pub(super) fn search(training: &Training, seed: u32) -> Result<Draft, Halt> {
    let mut draft = Draft::default();
    for pass in 0..=if training.stage.level.waves_overlap() { SWEEPS } else { 0 } {
        let before = draft.lineups.clone();
        match search_waves(training, u64::from(seed) | pass << 32, &mut draft) {
            Ok(()) if draft.lineups != before => {}
            Ok(()) | Err(Halt::Cancelled) => break,
            Err(failure) => return Err(failure),
        }
    }
    Ok(draft)
}

/// A wave that the draft already has is kept unless a better one is needed and found.
fn search_waves(training: &Training, seed: u64, draft: &mut Draft) -> Result<(), Halt> {
    let (stage, constraints, lineups) = (training.stage, &Constraints::new(training.stage), &mut draft.lineups);
    let mut evaluator = Evaluator::new(*training, constraints);
    for (index, (wave, rules)) in stage.level.waves.iter().zip(&constraints.waves).enumerate() {
        evaluator.expect((index + 1..constraints.waves.len()).map(|later| lineups.get(later)));
        let try_out = |mut lineup: Lineup| {
            constraints.keep_within_limits(&mut lineup.squads, 1);
            let reading = evaluator.play_plainly(&lineup, rules.target)?;
            Ok(Tried { error: (reading.value - rules.target).abs(), lineup, reading })
        };
        let is_fixed = wave.locked || rules.kept.is_some() || rules.allowed.is_empty();
        let given = if wave.locked || rules.kept.is_some() { Lineup::of(&stage.compiled, wave) } else { Lineup::EMPTY };
        let incumbent = is_fixed.then_some(given).or(lineups.get(index).cloned()).map(try_out).transpose()?;
        let Tried { lineup, reading, .. } = match incumbent {
            Some(tried) if is_fixed || tried.error <= stage.level.tolerance() + 1e-9 => tried,
            _ => {
                let rng = seed::rng(seed, Purpose::Paper, &[index as u64]);
                let genetics = Genetics {
                    compiled: &stage.compiled,
                    settings: &stage.level.search.paper,
                    pool: &rules.allowed,
                    rng,
                };
                fit_wave(training, index, genetics, incumbent, try_out)?
            }
        };
        training.progress.show(training.slot, index, lineup.saved(&stage.compiled, reading.value));
        training.progress.advance(training.share / constraints.waves.len() as f64);
        evaluator.send(&lineup, Some(&reading))?;
        lineups.splice(index..lineups.len().min(index + 1), [lineup]);
    }
    draft.survivors = evaluator.survivors();
    Ok(())
}

struct Tried {
    /// The distance from the target.
    error: f64,
    lineup: Lineup,
    reading: Reading,
}

fn fit_wave(
    training: &Training,
    index: usize,
    mut genetics: Genetics,
    mut best: Option<Tried>,
    try_out: impl Fn(Lineup) -> Result<Tried, Halt>,
) -> Result<Tried, Halt> {
    let (level, settings) = (&training.stage.level, genetics.settings);
    let (wave, target) = (&level.waves[index], level.target(index));
    training.progress.restart_wave(training.slot, index);
    // A chromosome that comes up again is not fought again.
    let mut values: FxHashMap<Chromosome, f64> = FxHashMap::default();
    let mut population: Vec<_> = (0..settings.population).map(|_| genetics.chromosome()).collect();
    for _ in 0..settings.generations {
        for chromosome in &population {
            if !values.contains_key(chromosome) {
                let tried = try_out(Lineup { squads: chromosome.clone(), hp_scale: wave.hp_scale })?;
                values.insert(chromosome.clone(), tried.reading.value);
                if best.as_ref().is_none_or(|best| tried.error < best.error) {
                    best = Some(tried);
                }
            }
        }
        let error = |chromosome: &Chromosome| (values[chromosome] - target).abs();
        population.sort_by(|a, b| error(a).total_cmp(&error(b)));
        let costs = population.iter().map(|own| Parts { curve: error(own) / level.metric.step(), ..Parts::default() });
        let (fights, leader) = (training.fights(), costs.clone().next().unwrap_or_default());
        training.progress.record(training.slot, index, Generation { fights, best: leader, mean: Parts::mean(costs) });
        if error(&population[0]) <= level.tolerance() + 1e-9 || training.is_over_budget(index) {
            break;
        }
        training.progress.go_on()?;
        population.truncate(settings.parents as usize);
        let children: Vec<_> = (settings.parents..settings.population).map(|_| genetics.child(&population)).collect();
        population.extend(children);
    }
    best.ok_or(Halt::Cancelled)
}

struct Genetics<'a> {
    compiled: &'a CompiledLevel,
    settings: &'a PaperSettings,
    pool: &'a [EnemyKind],
    rng: Rng,
}

impl Genetics<'_> {
    fn block(&mut self) -> Squad {
        let enemy = self.pool[self.rng.random_range(0..self.pool.len())];
        Squad { enemy, count: self.rng.random_range(1..=self.settings.block_size), ..Squad::default() }
    }

    fn chromosome(&mut self) -> Chromosome {
        (0..self.rng.random_range(1..=self.settings.blocks)).map(|_| self.block()).collect()
    }

    fn child(&mut self, parents: &[Chromosome]) -> Chromosome {
        let first = self.rng.random_range(0..parents.len());
        let second = (first + self.rng.random_range(1..parents.len().max(2))) % parents.len();
        let mut child = self.cross(&parents[first], &parents[second]);
        for block in &mut child {
            if self.rng.random_bool(self.settings.mutation) {
                *block = self.block();
            }
        }
        child
    }

    /// Uniform by block. A block that only one parent has is passed on half the time.
    fn cross(&mut self, first: &[Squad], second: &[Squad]) -> Chromosome {
        let blocks = (0..first.len().max(second.len())).filter_map(|at| match (first.get(at), second.get(at)) {
            (Some(a), Some(b)) => {
                let (higher, lower) = if self.parameter_sum(a) >= self.parameter_sum(b) { (a, b) } else { (b, a) };
                Some(*if self.rng.random_bool(self.settings.mask_bias) { higher } else { lower })
            }
            (a, b) => a.or(b).copied().filter(|_| self.rng.random()),
        });
        blocks.collect()
    }

    fn parameter_sum(&self, block: &Squad) -> f64 {
        let enemy = &self.compiled[block.enemy];
        enemy.hp.points() + enemy.step.tiles() * 60.0 + enemy.reward.coins() + enemy.spacing.seconds()
    }
}
