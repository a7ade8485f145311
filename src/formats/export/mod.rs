//! What a game loads. It has no maps keyed by id, no arrays of arrays and no nulls, which Unity's `JsonUtility`
//! cannot read, and it leaves no field out.

mod tables;

use schemars::JsonSchema;
use serde::Serialize;

pub use tables::Tables;

use super::json;
use crate::model::{self, EnemyId, LengthUnit, LevelId, Metric, PathId, Project, Spot, Unit, Units};
use crate::player::{LevelReport, Stage};
use crate::sim::{Arena, Schedule, Ticks};

/// The waves of a Wavewright project. A game needs only each wave's `delay` and `spawns`.
#[derive(Serialize, JsonSchema)]
pub struct Export<'a> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    tables: Tables,
    levels: Vec<Level<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Level<'a> {
    id: &'a LevelId,
    name: &'a str,
    metric: Metric,
    gold: f64,
    lives: u32,
    /// Gold for each unit of time.
    income: f64,
    map: Map,
    waves: Vec<Wave<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Map {
    /// In tiles, whatever the units.
    width: u32,
    height: u32,
    paths: Vec<Path>,
    slots: Vec<Point>,
    /// One string a row: . grass, : sand, t tree, F forest, ~ sea, # rock.
    terrain: Vec<String>,
    buildings: Vec<Building>,
}

#[derive(Serialize, JsonSchema)]
struct Path {
    id: PathId,
    points: Vec<Point>,
}

/// In tiles, 0 is the centre of the first tile. In pixels, 0 is its top left corner.
#[derive(Serialize, JsonSchema)]
pub struct Point {
    x: f64,
    y: f64,
}

#[derive(Serialize, JsonSchema)]
struct Building {
    at: Point,
    is_base: bool,
    storeys: Vec<String>,
    tile_set: String,
    layers: u32,
    seed: u32,
}

#[derive(Serialize, JsonSchema)]
struct Wave<'a> {
    number: usize,
    /// The break before this wave, from the end of the last.
    delay: f64,
    target: f64,
    measured: f64,
    hp_scale: f64,
    /// Gold paid when it ends.
    bonus: f64,
    groups: Vec<Group<'a>>,
    /// Sorted by time.
    spawns: Vec<Spawn<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Group<'a> {
    enemy: &'a EnemyId,
    count: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Spawn<'a> {
    /// From the start of the wave.
    time: f64,
    enemy: &'a EnemyId,
    path: &'a PathId,
    /// With the wave's `hp_scale` applied.
    hp: f64,
}

/// Each level's waves as they stand, with the report measured on them.
pub fn to_text<'a>(project: &Project, levels: impl IntoIterator<Item = (&'a Stage, &'a LevelReport)>) -> String {
    let levels = levels.into_iter().map(|(stage, report)| level(stage, report, &project.units)).collect();
    json::to_text(&Export { format: "wavewright-waves", version: 1, tables: Tables::of(project), levels })
}

fn level<'a>(stage: &'a Stage, report: &LevelReport, units: &Units) -> Level<'a> {
    let level = &stage.level;
    let waves = level.waves.iter().zip(&report.waves).zip(1..).map(|((wave, report), number)| Wave {
        number,
        delay: time(Ticks::from_seconds(wave.delay), units),
        target: wave.target,
        measured: report.measured,
        hp_scale: wave.hp_scale,
        bonus: level.wave_bonus + wave.bonus,
        groups: wave.groups.iter().map(|group| Group { enemy: &group.enemy, count: group.count }).collect(),
        spawns: spawns(&stage.arena, &Schedule::of(&stage.arena, wave), 1.0, units),
    });
    let (id, name, income) = (&level.id, level.title(), units.exported(level.income, Unit::GoldPerSecond));
    Level {
        id,
        name,
        metric: level.metric,
        gold: level.gold,
        lives: level.lives,
        income,
        map: Map::of(&level.map, units),
        waves: waves.collect(),
    }
}

fn time(ticks: Ticks, units: &Units) -> f64 {
    (units.exported(ticks.seconds(), Unit::Seconds) * 1e6).round() / 1e6
}

pub fn spawns<'a>(arena: &'a Arena, schedule: &Schedule, hp_multiplier: f64, units: &Units) -> Vec<Spawn<'a>> {
    let spawns = schedule.spawns.iter().map(|spawn| Spawn {
        time: time(spawn.tick, units),
        enemy: &arena[spawn.enemy].id,
        path: &arena[spawn.road].id,
        hp: schedule.hp(arena, spawn.enemy, hp_multiplier).points(),
    });
    spawns.collect()
}

impl Point {
    pub fn of(spot: Spot, units: &Units) -> Self {
        let corner = if units.length == LengthUnit::Pixels { 0.5 } else { 0.0 };
        Self { x: units.exported(spot.x + corner, Unit::Tiles), y: units.exported(spot.y + corner, Unit::Tiles) }
    }
}

impl Map {
    pub fn of(map: &model::Map, units: &Units) -> Self {
        let points = |spots: &[Spot]| spots.iter().map(|&spot| Point::of(spot, units)).collect();
        let buildings =
            map.buildings.iter().cloned().map(|model::Building { at, storeys, is_base, tile_set, layers, seed }| {
                Building { at: Point::of(at, units), is_base, storeys, tile_set, layers, seed }
            });
        Self {
            width: map.width,
            height: map.height,
            paths: map.paths.iter().map(|path| Path { id: path.id.clone(), points: points(&path.points) }).collect(),
            slots: points(&map.slots),
            terrain: (0..map.height)
                .map(|row| (0..map.width).map(|column| map.terrain_at(column, row).symbol()).collect())
                .collect(),
            buildings: buildings.collect(),
        }
    }
}
