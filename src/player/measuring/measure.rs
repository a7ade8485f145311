//! Plays a level through with every player, and sums up what each wave did.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{
    Builder, Counted, Halt, Judge, LevelReport, Run, Sample, Source, Stage, Statistic, Verdict, WaveReport, grade,
};
use crate::model::CrowdReport;
use crate::sim::{Lineup, Script, Ticks};

/// One wave of one player's level.
struct Entry {
    value: f64,
    held: bool,
    gold: f64,
    income: f64,
    unspent: f64,
    towers: f64,
    /// Seconds.
    start: f64,
    end: f64,
    /// To this wave and those before it.
    lives_lost: f64,
}

pub fn measure(
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    lineups: &[Lineup],
    cancel: &AtomicBool,
) -> Result<LevelReport, Halt> {
    measure_first(stage.level.waves.len(), stage, judge, players, lineups, cancel)
}

/// Only so many waves, each as in the whole level. The figures for the level are of those alone.
pub fn measure_first(
    count: usize,
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    lineups: &[Lineup],
    cancel: &AtomicBool,
) -> Result<LevelReport, Halt> {
    let judge = Counted::new(judge);
    let script = Script::new(&stage.arena, lineups);
    let levels = players.par_iter().map(|player| play_level(count, stage, &judge, player, &script, cancel));
    let levels = levels.collect::<Result<Vec<_>, _>>()?;

    let statistic = Statistic::of(players);
    let waves = stage.level.targets().into_iter().take(count).enumerate().map(|(index, target)| {
        report_wave(stage, statistic, target, &Vec::from_iter(levels.iter().map(|level| &level[index])))
    });
    let lives_lost: Vec<_> = levels.iter().map(|level| level.last().map_or(0.0, |last| last.lives_lost)).collect();
    Ok(LevelReport {
        waves: waves.collect(),
        lives_lost: Sample::from_iter(lives_lost.iter().copied()).figure(statistic),
        crowd: report_crowd(stage, players, &lives_lost),
        members: players.iter().filter(|player| player.character().is_some()).count(),
        plays: players.len(),
        source: Source::Simulator,
        game_failed: false,
        fights: judge.fights(),
    })
}

fn play_level(
    count: usize,
    stage: &Stage,
    judge: &dyn Judge,
    player: &Builder,
    script: &Script,
    cancel: &AtomicBool,
) -> Result<Vec<Entry>, Halt> {
    let level = &stage.level;
    let mut play = judge.play(stage, player, &Run::new(stage, player.dice), script)?;
    let mut lives_lost = 0.0;
    let entries = level.waves.iter().take(count).map(|_| {
        if cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }
        let earned = play.opening().earned();
        let unspent = play.opening().gold().coins();
        let towers = play.opening().towers().len() as f64;
        let start = play.opening().now();
        let (outcome, value) = grade(&mut *play, level.metric)?;
        let held = level.fair_hp().map_or(Ok(true), |hp| play.holds(hp))?;
        lives_lost += outcome.lives;
        play.next_wave()?;
        let income = (play.opening().earned() - earned).coins();
        let [start, end] = [start, start + outcome.duration].map(Ticks::seconds);
        Ok(Entry { value, held, gold: earned.coins(), income, unspent, towers, start, end, lives_lost })
    });
    entries.collect()
}

fn report_wave(stage: &Stage, statistic: Statistic, target: f64, entries: &[&Entry]) -> WaveReport {
    let sample = |part: fn(&Entry) -> f64| entries.iter().map(|entry| part(entry)).collect::<Sample>();
    let values = sample(|entry| entry.value);
    let measured = values.figure(statistic);
    let interval = values.interval(statistic);
    let held = entries.iter().filter(|entry| entry.held).count() as f64 / entries.len() as f64;
    let mut ranked: Vec<usize> = (0..entries.len()).collect();
    ranked.sort_by(|&a, &b| {
        entries[a].value.total_cmp(&entries[b].value).then(entries[a].lives_lost.total_cmp(&entries[b].lives_lost))
    });
    WaveReport {
        target,
        measured,
        band: [values.quantile(0.1), values.quantile(0.9)],
        interval,
        verdict: Verdict::of(&stage.level, target, measured, interval),
        held: stage.level.fair_hp().map(|_| held),
        gold: sample(|entry| entry.gold).figure(statistic),
        income: sample(|entry| entry.income).figure(statistic),
        unspent: sample(|entry| entry.unspent).figure(statistic),
        towers: sample(|entry| entry.towers).figure(statistic),
        start: sample(|entry| entry.start).figure(statistic),
        end: sample(|entry| entry.end).figure(statistic),
        witnesses: [0.9, 0.5, 0.1].map(|share| ranked[values.rank(share)]),
    }
}

fn report_crowd(stage: &Stage, players: &[Builder], lives_lost: &[f64]) -> Option<CrowdReport> {
    let mut by_skill: Vec<_> =
        players.iter().zip(lives_lost).filter_map(|(player, &lost)| Some((player.character()?.0, lost))).collect();
    by_skill.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = by_skill.len();
    let mean_by_third = |value: &dyn Fn(f64) -> f64| {
        [0, 1, 2].map(|third| {
            let members = &by_skill[CrowdReport::third(third, count)];
            members.iter().map(|&(_, lost)| value(lost)).sum::<f64>() / members.len() as f64
        })
    };
    (count >= 3).then(|| CrowdReport {
        clear_rates: mean_by_third(&|lost| f64::from(lost < f64::from(stage.level.lives))),
        lives_lost: mean_by_third(&|lost| lost),
        best_tenth_lives_lost: Sample::from_iter(lives_lost.iter().copied()).quantile(0.1),
    })
}

/// This player's run as a wave starts, once it has acted.
pub fn run_before(
    stage: &Stage,
    judge: &dyn Judge,
    player: &Builder,
    script: &Script,
    wave: usize,
) -> Result<Run, Halt> {
    let start = Run::new(stage, player.dice);
    let mut run = (0..wave).try_fold(start, |run, _| judge.run_after(stage, player, &run, script, None))?;
    run.take_turn(stage, player, script);
    Ok(run)
}
