//! Finds a level's difficulties and pools, and how far simulated players get in its endless play.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::Progress;
use super::clear_rate::{self, Scaled, Start};
use super::evolve::{Breeder, Draft, Order};
use super::fit::{Likeness, Task};
use super::training::{Training, training_players};
use super::variation::difference;
use crate::model::{CandidateWave, CrowdReport, Difficulty, Falls, Level, Project};
use crate::player::{Builder, Counted, Draw, Halt, Ledger, LevelReport, Run, Sample, Simulator, Stage};
use crate::sim::Lineup;

/// A pool gets this many tries for each wave that it lacks.
const TRIES: u32 = 8;
/// A wave with less [`difference`] than this from one in its pool adds nothing.
const LEAST_DIFFERENCE: f64 = 0.15;
/// Endless play is followed for this many waves past the last.
const ENDLESS_WAVES: usize = 200;

pub struct Variants {
    difficulties: Vec<Difficulty>,
    /// By wave.
    alternatives: Vec<Vec<CandidateWave>>,
    falls: Option<Falls>,
    pub fights: u64,
}

impl Variants {
    /// Gives them to the level that they were found for.
    pub fn keep(self, project: &mut Project, index: usize) {
        let level = &mut project.levels[index];
        level.difficulties = self.difficulties;
        level.waves.iter_mut().zip(self.alternatives).for_each(|(wave, found)| wave.alternatives = found);
        if let Some(endless) = &mut level.endless {
            endless.falls = self.falls;
        }
        let level = &project.levels[index];
        project.levels[index].variants_basis = if level.has_variants() { project.basis_of_variants(level) } else { 0 };
    }
}

/// All that the level asks for, from its waves as they stand. `stage` is that level of the project.
pub fn find_variants(project: &Project, stage: &Stage, ledger: &Ledger, progress: &Progress) -> Result<Variants, Halt> {
    let (level, judge) = (&stage.level, Counted::new(&Simulator));
    progress.begin(level.difficulties.len() + usize::from(level.pool_size > 1));
    let players = training_players(stage);
    let difficulties = level.difficulties.par_iter().enumerate().with_max_len(1).map(|(slot, wanted)| {
        if !level.player.is_crowd() {
            return Ok(Difficulty::new(&wanted.name, wanted.clear_rate));
        }
        let own_count = Counted::new(&judge);
        difficulty(Training { slot, ..Training::new(stage, &players, &own_count, progress) }, wanted, ledger, &judge)
    });
    let difficulties = difficulties.collect::<Result<_, _>>()?;
    let own_count = Counted::new(&judge);
    let training = Training { slot: level.difficulties.len(), ..Training::new(stage, &players, &own_count, progress) };
    let alternatives = if level.pool_size > 1 { pools(training, ledger)? } else { vec![Vec::new(); level.waves.len()] };
    let falls = endless_falls(project, stage, &progress.abandoned)?;
    Ok(Variants { difficulties, alternatives, falls, fights: judge.fights() })
}

fn difficulty(training: Training, wanted: &Difficulty, ledger: &Ledger, total: &Counted) -> Result<Difficulty, Halt> {
    let (level, lineups) = (&training.stage.level, training.stage.lineups());
    let stage = &training.stage.with_clear_rate(wanted.clear_rate);
    let training = Training { stage, ..training };
    let survivors = clear_rate::clear_rate(&training, training.players, &lineups)?;
    let first = Scaled { factor: level.target_factor(), chosen_for: level.target_factor(), lineups, survivors };
    let refit = |training: Training, start: Start| clear_rate::refit_all(training, level.search.seed, start);
    let Scaled { factor, lineups, .. } = clear_rate::meet(training, wanted.clear_rate, first, refit)?;
    training.progress.go_on()?;
    let report = ledger.measure(&stage.with_curve_scale(factor), &lineups, usize::MAX, &training.progress.abandoned)?;
    total.add(report.fights);
    let waves = lineups.iter().zip(&report.waves).map(|(lineup, wave)| lineup.saved(&stage.arena, wave.measured));
    Ok(Difficulty { curve_scale: factor, cleared: report.clear_rate(), waves: waves.collect(), ..wanted.clone() })
}

/// By wave: those that can take its place. Each is within the tolerance for the reported players, after the level's
/// own earlier waves.
fn pools(training: Training, ledger: &Ledger) -> Result<Vec<Vec<CandidateWave>>, Halt> {
    let (stage, judge, current) = (training.stage, training.judge, training.stage.lineups());
    let level = &stage.level;
    let (mut breeder, mut draft) = (Breeder::new(training, level.search.seed), Draft::default());
    let orders = breeder.orders(&current, |index| Order::Measure(&current[index]));
    let mut all = Vec::new();
    for (index, wave) in level.waves.iter().enumerate() {
        let (mut pool, mut found) = (vec![current[index].clone()], Vec::new());
        let is_free = !wave.locked && !wave.keep_groups && !wave.groups.is_empty();
        for _ in 0..if is_free { TRIES * (level.pool_size - 1) } else { 0 } {
            if pool.len() == level.pool_size as usize {
                break;
            }
            let other = breeder.with_task(&draft, &orders, |task, calibration, rng| {
                Task { likeness: Likeness::InPool(&pool), ..task }.fit(None, calibration, rng)
            })?;
            let is_new = pool.iter().all(|own| difference(own, &other.lineup) >= LEAST_DIFFERENCE);
            if !is_new || other.cost.rules + other.cost.unfair > 0.0 {
                continue;
            }
            let report = with_one_swapped(stage, ledger, (index, other.lineup.clone()), training.progress)?;
            judge.add(report.fights / report.waves.len() as u64);
            let measured = report.waves[index].measured;
            if level.tolerates(measured, level.target(index)) {
                found.push(other.lineup.saved(&stage.arena, measured));
                pool.push(other.lineup);
            }
        }
        all.push(found);
        breeder.step(&mut draft, &orders)?;
    }
    Ok(all)
}

/// The level with what the pools of its first `count` waves measure now, each after the level's own earlier waves.
pub fn with_pools_measured(stage: &Stage, ledger: &Ledger, count: usize, progress: &Progress) -> Result<Level, Halt> {
    let mut level = stage.level.clone();
    for (index, wave) in level.waves.iter_mut().enumerate().take(count) {
        for other in &mut wave.alternatives {
            let lineup = Lineup::of_groups(&stage.arena, &other.groups, other.hp_scale);
            other.measured = with_one_swapped(stage, ledger, (index, lineup), progress)?.waves[index].measured;
        }
    }
    Ok(level)
}

/// The level as far as this wave, with another in its place.
fn with_one_swapped(
    stage: &Stage,
    ledger: &Ledger,
    (index, lineup): (usize, Lineup),
    progress: &Progress,
) -> Result<LevelReport, Halt> {
    let mut lineups = stage.lineups();
    lineups[index] = lineup;
    ledger.measure(stage, &lineups, index + 1, &progress.abandoned)
}

/// `None` unless the level has endless play, and so many more waves are within the limits.
pub fn endless_falls(project: &Project, stage: &Stage, cancel: &AtomicBool) -> Result<Option<Falls>, Halt> {
    let halves = std::iter::successors(Some(ENDLESS_WAVES), |more| (*more > 1).then_some(more / 2));
    let mut stages = halves
        .filter(|_| stage.level.endless.is_some())
        .filter_map(|more| Stage::new(&project.with_levels(vec![stage.level.played_on(more)]), 0).ok());
    let Some(stage) = &stages.next() else { return Ok(None) };
    let (mut players, script) = (Builder::draw(stage, &stage.level.player, Draw::Reported), stage.script());
    let is_crowd = players.iter().filter(|player| player.character().is_some()).count() >= 3;
    players.retain(|player| !is_crowd || player.character().is_some());
    players.sort_by(|a, b| b.presumed_weakness().total_cmp(&a.presumed_weakness()));
    let played = stage.level.waves.len();
    let falls = players.par_iter().map(|player| {
        let mut run = Run::new(stage, player.dice);
        for number in 1..=played {
            Halt::if_set(cancel)?;
            run.go_to_next_wave(stage, player, &script);
            if stage.lives_left(&run.world) == 0 {
                return Ok(number as f64);
            }
        }
        Ok(played as f64 + 1.0)
    });
    let falls = falls.collect::<Result<Vec<_>, Halt>>()?;
    let groups = match is_crowd {
        true => Vec::from_iter((0..3).map(|third| &falls[CrowdReport::third(third, falls.len())])),
        false => vec![&falls[..]],
    };
    let waves = groups.into_iter().map(|group| Sample::from_iter(group.iter().copied()).median() as u32);
    Ok(Some(Falls { waves: waves.collect(), played: played as u32 }))
}
