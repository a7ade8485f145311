//! The genetic algorithm of Cho and Kang (2011), section 5: one chromosome a wave, fitted one wave after another.

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::brief::Briefs;
use super::closeness;
use super::rehearsal::{LaterWaves, Party, Rehearsal, Turn};
use crate::model::PaperSettings;
use crate::player::Halt;
use crate::seed::{self, Purpose, Rng};
use crate::sim::{Arena, EnemyKind, Lineup, Squad};

/// Each block is a run of one enemy type.
type Chromosome = Vec<Squad>;

/// Where waves overlap: the most passes after the first, each with the later waves that the one before it found.
const SWEEPS: u64 = 3;

/// If the search is stopped, the result is only the waves that were finished.
pub(super) fn search(rehearsal: &Rehearsal, seed: u32) -> Result<Vec<Lineup>, Halt> {
    let mut lineups = Vec::new();
    for pass in 0..=if rehearsal.stage.level.waves_overlap() { SWEEPS } else { 0 } {
        let before = lineups.clone();
        match search_waves(rehearsal, u64::from(seed) | pass << 32, &mut lineups) {
            Ok(()) if lineups != before => {}
            Ok(()) | Err(Halt::Cancelled) => break,
            Err(failure) => return Err(failure),
        }
    }
    Ok(lineups)
}

/// A wave that `lineups` already has is kept unless a better one is needed and found.
fn search_waves(rehearsal: &Rehearsal, seed: u64, lineups: &mut Vec<Lineup>) -> Result<(), Halt> {
    let (stage, briefs) = (rehearsal.stage, Briefs::new(rehearsal.stage));
    let (mut party, mut reached) = (Party::new(rehearsal), 0.0);
    for (index, (wave, brief)) in stage.level.waves.iter().zip(&briefs.waves).enumerate() {
        let later = LaterWaves::new(stage, (index + 1..briefs.waves.len()).map(|later| lineups.get(later)));
        let try_out = |lineup: Lineup| {
            let turns = party.turns(rehearsal, &party.script(stage, &lineup, &later), None, &[])?;
            Ok(Tried { error: (rehearsal.figure(&turns) - wave.target).abs(), lineup, turns })
        };
        let is_fixed = wave.locked || brief.allowed.is_empty();
        let given = if wave.locked { Lineup::of(&stage.arena, wave) } else { Lineup::EMPTY };
        let incumbent = is_fixed.then_some(given).or(lineups.get(index).cloned()).map(try_out).transpose()?;
        let Tried { lineup, turns, .. } = match incumbent {
            Some(own) if is_fixed || own.error <= stage.level.tolerance() + 1e-9 => own,
            _ => {
                let rng = seed::rng(seed, Purpose::Paper, &[index as u64]);
                let genetics =
                    Genetics { arena: &stage.arena, settings: &stage.level.search.paper, pool: &brief.allowed, rng };
                fit_wave(rehearsal, index, genetics, reached, incumbent, try_out)?
            }
        };
        reached += closeness(stage.level.metric, wave.target, rehearsal.figure(&turns));
        party = party.after(rehearsal, &party.script(stage, &lineup, &later), &turns)?;
        lineups.splice(index..lineups.len().min(index + 1), [lineup]);
    }
    Ok(())
}

struct Tried {
    /// The distance from the target.
    error: f64,
    lineup: Lineup,
    turns: Vec<Turn>,
}

fn fit_wave(
    rehearsal: &Rehearsal,
    index: usize,
    mut genetics: Genetics,
    reached: f64,
    mut best: Option<Tried>,
    try_out: impl Fn(Lineup) -> Result<Tried, Halt>,
) -> Result<Tried, Halt> {
    let (level, settings) = (&rehearsal.stage.level, genetics.settings);
    let wave = &level.waves[index];
    // A chromosome that comes up again is not fought again.
    let mut values: FxHashMap<Chromosome, f64> = FxHashMap::default();
    let mut population: Vec<_> = (0..settings.population).map(|_| genetics.chromosome()).collect();
    for _ in 0..settings.generations {
        for chromosome in &population {
            if !values.contains_key(chromosome) {
                let tried = try_out(Lineup { squads: chromosome.clone(), hp_scale: wave.hp_scale })?;
                values.insert(chromosome.clone(), rehearsal.figure(&tried.turns));
                if best.as_ref().is_none_or(|best| tried.error < best.error) {
                    best = Some(tried);
                }
            }
        }
        let error = |chromosome: &Chromosome| (values[chromosome] - wave.target).abs();
        population.sort_by(|a, b| error(a).total_cmp(&error(b)));
        let near = |chromosome: &Chromosome| closeness(level.metric, wave.target, values[chromosome]);
        let mean = population.iter().map(near).sum::<f64>() / population.len() as f64;
        rehearsal.record(0.9 * index as f64 / level.waves.len() as f64, reached + near(&population[0]), reached + mean);
        if error(&population[0]) <= level.tolerance() + 1e-9 || rehearsal.is_over_budget(index) {
            break;
        }
        if rehearsal.progress.is_stopped() {
            return Err(Halt::Cancelled);
        }
        population.truncate(settings.parents as usize);
        let children: Vec<_> = (settings.parents..settings.population).map(|_| genetics.child(&population)).collect();
        population.extend(children);
    }
    best.ok_or(Halt::Cancelled)
}

struct Genetics<'a> {
    arena: &'a Arena,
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
        let enemy = &self.arena[block.enemy];
        enemy.hp.points() + enemy.step.tiles() * 60.0 + enemy.reward.coins() + enemy.spacing.seconds()
    }
}
