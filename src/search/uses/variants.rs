//! Finds a level's difficulties and pools, and how far simulated players get in its endless play.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::clear_rate::{self, Scaled};
use super::forms::{forms_of, measure_in_place};
use crate::model::{CandidateWave, CrowdReport, Difficulty, EnemyRule, Falls, Group, Level, Metric, Project};
use crate::player::{Builder, Counted, Draw, Halt, Ledger, Run, Sample, Simulator, Stage};
use crate::search::Progress;
use crate::search::evaluator::{Fit, Training, training_players};
use crate::sim::Lineup;

/// Endless play is followed for this many waves past the last.
const ENDLESS_WAVES: usize = 200;
/// A difficulty that so much more of the crowd clears than should needs other enemies.
const FAR_FROM_ITS_RATE: f64 = 0.06;
/// The share of a wave's health that goes to an enemy which only one difficulty has, and in one of how many waves.
const NEWCOMER_SHARE: f64 = 0.25;
const NEWCOMER_EVERY: usize = 3;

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
    let (slots, seed) = (level.difficulties.len() + usize::from(level.pool_size > 1), level.search.seed);
    progress.begin(slots);
    let share = 1.0 / slots as f64;
    let difficulties = level.difficulties.par_iter().enumerate().with_max_len(1).map(|(slot, wanted)| {
        if !level.player.is_crowd() {
            return Ok(Difficulty::new(&wanted.name, wanted.clear_rate));
        }
        let mut stage = stage.with_clear_rate(wanted.clear_rate);
        for rule in stage.level.admit_enemies_of(&wanted.name) {
            bring_in(&mut stage, &rule);
        }
        let (stage, judge) = (&stage, &Counted::new(&judge));
        let players = &training_players(stage, Fit::Close, seed);
        difficulty(
            Training { slot, share: share / 2.0, ..Training::new(stage, players, judge, progress) },
            wanted,
            ledger,
        )
    });
    let difficulties = difficulties.collect::<Result<_, _>>()?;
    let mut alternatives = vec![Vec::new(); level.waves.len()];
    if level.pool_size > 1 {
        let (players, judge) = (&training_players(stage, Fit::Close, seed), &Counted::new(&judge));
        let training = Training { slot: slots - 1, share, ..Training::new(stage, players, judge, progress) };
        alternatives =
            forms_of(training, ledger, &stage.lineups(), 0..level.waves.len(), level.pool_size as usize - 1)?;
    }
    let falls = endless_falls(project, stage, &progress.abandoned)?;
    Ok(Variants { difficulties, alternatives, falls, fights: judge.fights() })
}

/// An enemy that only this difficulty has takes over a share of the waves that name it, and of every few from its first on.
fn bring_in(stage: &mut Stage, rule: &EnemyRule) {
    let (lineups, compiled, level) = (stage.lineups(), &stage.compiled, &mut stage.level);
    let open_path = |wave: usize| {
        let mut open = compiled.paths.iter().filter(move |path| path.is_open_in(wave));
        open.find(|path| rule.paths.contains(&path.id)).map(|path| path.id.clone())
    };
    let first = rule.debut.or(rule.first_wave).map_or(lineups.len() / 3, |wave| wave as usize - 1);
    let usual = (first..lineups.len()).filter(|&wave| rule.paths.is_empty() || open_path(wave).is_some());
    let usual = Vec::from_iter(usual.step_by(NEWCOMER_EVERY).filter(|_| !rule.only_where_named));
    for (index, lineup) in lineups.iter().enumerate() {
        let is_due = usual.contains(&index) || level.named_in(index).any(|id| *id == rule.enemy);
        let wave = &mut level.waves[index];
        if !is_due || wave.locked || wave.ban.contains(&rule.enemy) {
            continue;
        }
        let health: f64 = lineup.squads.iter().map(|squad| compiled[squad.enemy].bulk * f64::from(squad.count)).sum();
        let count = (NEWCOMER_SHARE * health / compiled[compiled.enemy_kind(&rule.enemy)].bulk).round() as u32;
        let count = count.min(lineup.size()).max(1).min(rule.cap.unwrap_or(u32::MAX));
        let path = open_path(index).or_else(|| wave.groups.last()?.path.clone());
        wave.groups
            .iter_mut()
            .for_each(|group| group.count = (f64::from(group.count) * (1.0 - NEWCOMER_SHARE)).ceil() as u32);
        wave.groups.push(Group { path, ..Group::new(&rule.enemy.0, count) });
        wave.require.push(rule.enemy.clone());
    }
}

fn difficulty(training: Training, wanted: &Difficulty, ledger: &Ledger) -> Result<Difficulty, Halt> {
    let Training { stage, progress, .. } = training;
    let refit = |may_fall_short| {
        let training = Training { may_fall_short, ..training };
        clear_rate::refit_in_two_steps(training, stage.level.search.seed, &stage.lineups())
    };
    // It is the rate that counts, so other waves may make up for one that falls short.
    let same = refit(true)?;
    let is_too_easy =
        stage.level.metric == Metric::Load && same.draft.survivors > wanted.clear_rate + FAR_FROM_ITS_RATE;
    let Scaled { factor, draft } = if is_too_easy { refit(false)? } else { same };
    progress.go_on()?;
    let report = ledger.measure(&stage.with_curve_scale(factor), &draft.lineups, usize::MAX, &progress.abandoned)?;
    training.judge.add(report.fights);
    let waves =
        draft.lineups.iter().zip(&report.waves).map(|(lineup, wave)| lineup.saved(&stage.compiled, wave.measured));
    Ok(Difficulty { curve_scale: factor, cleared: report.clear_rate(), waves: waves.collect(), ..wanted.clone() })
}

/// The level with what the pools of its first `count` waves measure now, each after the level's own earlier waves.
pub fn with_pools_measured(stage: &Stage, ledger: &Ledger, count: usize, progress: &Progress) -> Result<Level, Halt> {
    let (mut level, current) = (stage.level.clone(), &stage.lineups());
    for (index, wave) in level.waves.iter_mut().enumerate().take(count) {
        for other in &mut wave.alternatives {
            let lineup = Lineup::of_groups(&stage.compiled, &other.groups, other.hp_scale);
            other.measured = measure_in_place(stage, ledger, current, (index, lineup), progress)?.0.measured;
        }
    }
    Ok(level)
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
