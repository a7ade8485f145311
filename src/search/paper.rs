//! The genetic algorithm of Cho and Kang (2011), section 5: one chromosome a wave, fitted one wave after another.

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::brief::Briefs;
use super::closeness;
use super::rehearsal::{Party, Rehearsal, Turn};
use crate::model::PaperSettings;
use crate::player::{Halt, Sample};
use crate::seed::{self, Purpose, Rng};
use crate::sim::{Arena, EnemyKind, FightError, Lineup, Squad};

/// Each block is a run of one enemy type.
type Chromosome = Vec<Squad>;

/// If the search is stopped, the result is only the waves that were finished.
pub(super) fn search(rehearsal: &Rehearsal, seed: u32) -> Result<Vec<Lineup>, FightError> {
    let mut lineups = Vec::new();
    match search_waves(rehearsal, seed, &mut lineups) {
        Ok(()) | Err(Halt::Cancelled) => Ok(lineups),
        Err(Halt::Fight(error)) => Err(error),
    }
}

fn search_waves(rehearsal: &Rehearsal, seed: u32, lineups: &mut Vec<Lineup>) -> Result<(), Halt> {
    let (stage, briefs) = (rehearsal.stage, Briefs::new(rehearsal.stage));
    let (mut party, mut reached) = (Party::new(rehearsal), 0.0);
    for (index, (wave, brief)) in stage.level.waves.iter().zip(&briefs.waves).enumerate() {
        let (lineup, turns) = if wave.locked || brief.allowed.is_empty() {
            let lineup = if wave.locked { Lineup::of(&stage.arena, wave) } else { Lineup::EMPTY };
            let turns = party.turns(rehearsal, &lineup, None, &[])?;
            (lineup, turns)
        } else {
            let rng = seed::rng(seed.into(), Purpose::Paper, &[index as u64]);
            let genetics =
                Genetics { arena: &stage.arena, settings: &stage.level.search.paper, pool: &brief.allowed, rng };
            fit_wave(rehearsal, &party, index, genetics, reached)?
        };
        reached += closeness(stage.level.metric, wave.target, median(&turns));
        party = party.after(rehearsal, &lineup, &turns)?;
        lineups.push(lineup);
    }
    Ok(())
}

fn fit_wave(
    rehearsal: &Rehearsal,
    party: &Party,
    index: usize,
    mut genetics: Genetics,
    reached: f64,
) -> Result<(Lineup, Vec<Turn>), Halt> {
    let (level, settings) = (&rehearsal.stage.level, genetics.settings);
    let wave = &level.waves[index];
    let lineup = |chromosome: &Chromosome| Lineup { squads: chromosome.clone(), hp_scale: wave.hp_scale };
    // A chromosome that comes up again is not fought again.
    let mut values: FxHashMap<Chromosome, f64> = FxHashMap::default();
    let mut best: Option<(f64, Lineup, Vec<Turn>)> = None;
    let mut population: Vec<_> = (0..settings.population).map(|_| genetics.chromosome()).collect();
    for _ in 0..settings.generations {
        for chromosome in &population {
            if !values.contains_key(chromosome) {
                let turns = party.turns(rehearsal, &lineup(chromosome), None, &[])?;
                values.insert(chromosome.clone(), median(&turns));
                let error = (median(&turns) - wave.target).abs();
                if best.as_ref().is_none_or(|(least, ..)| error < *least) {
                    best = Some((error, lineup(chromosome), turns));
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
    best.map(|(_, lineup, turns)| (lineup, turns)).ok_or(Halt::Cancelled)
}

fn median(turns: &[Turn]) -> f64 {
    turns.iter().map(|turn| turn.value).collect::<Sample>().median()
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
