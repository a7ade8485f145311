//! A small fight that shows off one row of a table while it is being edited.

use std::sync::Arc;

use crate::model::{
    Action, Bounds, Build, Enemy, Group, Layout, Level, Map, Metric, Path, Player, Project, Spot, Tower, Wave, limits,
};
use crate::player::{Builder, Draw, Halt, Play, Playthrough, Run, Stage};
use crate::search::Progress;
use crate::sim::{Replay, World, load};

const ROAD: [[f64; 2]; 4] = [[-0.5, 0.0], [6.0, 0.0], [6.0, 3.0], [-0.5, 3.0]];
const SITES: [[f64; 2]; 3] = [[3.0, 1.0], [4.0, 2.0], [5.0, 1.0]];
/// The wave is made this share as tough as the towers can hold, so that its enemies last, and then die.
const TOUGHNESS: f64 = 0.9;
const LONGEST_SECONDS: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Star {
    Enemy(usize),
    Tower(usize),
}

pub struct Show {
    pub stage: Stage,
    pub replay: Replay,
}

/// The project's tables with the one level that shows the row: among plain others, if there are any.
pub fn level_for(project: &Project, star: Star) -> Project {
    let mut tables = project.with_levels(Vec::new());
    if tables.enemies.is_empty() {
        tables.enemies.push(Enemy::new("enemy"));
    }
    let for_sale = || project.towers.iter().filter(|tower| tower.weapon_of.is_empty() && tower.upgrades_from.is_none());
    let gun = for_sale().filter(|tower| tower.damage > 0.0).min_by_key(|tower| tower.traits().len());
    let plain = tables.enemies.iter().min_by_key(|enemy| enemy.traits().len()).expect("there is an enemy");
    let (towers, middle): (Vec<Option<&Tower>>, &Enemy) = match star {
        Star::Enemy(row) => {
            let enemy = &tables.enemies[row];
            let can_hit = |tower: &&Tower| {
                tower.damage > 0.0 && tower.hits.reaches(enemy.flying) && (tower.detects || !enemy.hidden)
            };
            (vec![gun, for_sale().find(can_hit).or(gun), gun], enemy)
        }
        Star::Tower(row) => {
            let tower = &project.towers[row];
            let bearer = tower
                .weapon_of
                .first()
                .and_then(|id| project.tower_index(id))
                .map_or(tower, |row| &project.towers[row]);
            let is_its_prey =
                |enemy: &&Enemy| (enemy.hidden && tower.detects) || !tower.hits.reaches(plain.flying) && enemy.flying;
            (vec![Some(bearer), gun], tables.enemies.iter().find(is_its_prey).unwrap_or(plain))
        }
    };
    let builds =
        towers.into_iter().flatten().zip(SITES).flat_map(|(tower, site)| builds_of(project, tower, site.into()));
    let groups = [(plain, 2), (middle, 1), (plain, 2)]
        .map(|(enemy, count)| Group { spacing: Some(0.7 / plain.speed), ..Group::new(&enemy.id.0, count) });
    let level = Level {
        map: Map {
            paths: vec![Path::new("road", ROAD.map(Spot::from).into())],
            slots: SITES.map(Spot::from).into(),
            ..Map::bare(7, 4)
        },
        gold: Bounds::AMOUNT.1,
        metric: Metric::Leaks,
        time_limit: Some(LONGEST_SECONDS),
        player: Player::Fixed(Layout { builds: builds.collect(), ..Layout::default() }.borrowing_orders(1.0)),
        waves: vec![Wave { groups: groups.into(), delay: 0.0, ..Wave::new(0.0) }],
        ..Level::new("arena")
    };
    tables.levels.push(level);
    tables
}

/// The tower, after all that it is an upgrade of.
fn builds_of(project: &Project, tower: &Tower, at: Spot) -> Vec<Build> {
    let steps = project.lineage(tower).map(|step| {
        let action = if step.upgrades_from.is_some() { Action::Upgrade } else { Action::Build };
        Build { action, ..Build::new(step.id.clone(), at, 1) }
    });
    Vec::from_iter(steps).into_iter().rev().collect()
}

/// Plays what [`level_for`] gave. `None` if the tables have errors.
pub fn play(mut project: Project, progress: &Progress) -> Result<Option<Show>, Halt> {
    let Ok(stage) = Stage::new(&project, 0) else { return Ok(None) };
    let player = &Builder::draw(&stage, &stage.level.player, Draw::Reported)[0];
    let script = stage.script();
    let mut trial = Playthrough::new(&stage, player, Run::new(&stage, player.dice), &script);
    let load = load(|multiplier| Halt::if_set(&progress.abandoned).and_then(|()| trial.holds(multiplier)))?;
    project.levels[0].waves[0].hp_scale = if (0.01..limits::LOAD).contains(&load) { TOUGHNESS / load } else { 1.0 };

    let Ok(stage) = Stage::new(&project, 0) else { return Ok(None) };
    let script = stage.script();
    let run = Run::new(&stage, player.dice).finish(&stage, player, &script, &mut (), &progress.abandoned)?;
    let start = World::new(&stage.compiled, player.dice);
    let replay = Replay::record(Arc::clone(&stage.compiled), script, start, run.history, None, || {
        Halt::if_set(&progress.abandoned).is_err()
    });
    Ok(replay.map(|replay| Show { stage, replay }))
}
