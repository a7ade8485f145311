//! What a game loads. It has no maps keyed by id and no arrays of arrays, which Unity's `JsonUtility` cannot read.

use serde::Serialize;

use super::json;
use crate::model::{EnemyId, LevelId, Metric, PathId};
use crate::player::{LevelReport, Stage};
use crate::sim::{Arena, Lineup, Schedule, Ticks};

#[derive(Serialize)]
struct Export<'a> {
    format: &'static str,
    version: u32,
    levels: Vec<Level<'a>>,
}

#[derive(Serialize)]
struct Level<'a> {
    id: &'a LevelId,
    name: &'a str,
    metric: Metric,
    gold: f64,
    lives: u32,
    waves: Vec<Wave<'a>>,
}

#[derive(Serialize)]
struct Wave<'a> {
    number: usize,
    delay: f64,
    target: f64,
    measured: f64,
    hp_scale: f64,
    bonus: f64,
    groups: Vec<Group<'a>>,
    spawns: Vec<Spawn<'a>>,
}

#[derive(Serialize)]
struct Group<'a> {
    enemy: &'a EnemyId,
    count: u32,
}

#[derive(Serialize)]
struct Spawn<'a> {
    time: f64,
    enemy: &'a EnemyId,
    path: &'a PathId,
    hp: f64,
}

/// Each level's waves as they stand, with the report measured on them.
pub fn to_text<'a>(levels: impl IntoIterator<Item = (&'a Stage, &'a LevelReport)>) -> String {
    let levels = levels.into_iter().map(|(stage, report)| level(stage, report)).collect();
    json::to_text(&Export { format: "wavewright-waves", version: 1, levels })
}

fn level<'a>(stage: &'a Stage, report: &LevelReport) -> Level<'a> {
    let level = &stage.level;
    let waves = level.waves.iter().zip(&report.waves).zip(1..).map(|((wave, report), number)| Wave {
        number,
        delay: Ticks::from_seconds(wave.delay).short_seconds(),
        target: wave.target,
        measured: report.measured,
        hp_scale: wave.hp_scale,
        bonus: level.wave_bonus + wave.bonus,
        groups: wave.groups.iter().map(|group| Group { enemy: &group.enemy, count: group.count }).collect(),
        spawns: spawns(&stage.arena, &Lineup::of(&stage.arena, wave)),
    });
    let (id, name, metric) = (&level.id, level.title(), level.metric);
    Level { id, name, metric, gold: level.gold, lives: level.lives, waves: waves.collect() }
}

fn spawns<'a>(arena: &'a Arena, lineup: &Lineup) -> Vec<Spawn<'a>> {
    let schedule = Schedule::new(arena, lineup);
    let spawns = schedule.spawns.iter().map(|spawn| Spawn {
        time: (spawn.tick.seconds() * 1e6).round() / 1e6,
        enemy: &arena[spawn.enemy].id,
        path: &arena[spawn.road].id,
        hp: schedule.hp(arena, spawn.enemy, 1.0).points(),
    });
    spawns.collect()
}
