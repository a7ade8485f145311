//! How much of a maze a simulated player builds, and where it looks for a gun's place in one.

use super::firepower::{Firepower, Prices};
use super::walls::{Planner, by_skill};
use super::{Run, Stage};
use crate::model::Action;
use crate::seed::Rng;
use crate::sim::{Arena, Distance, Gold, Point, RoadIndex, TowerKind, World, road_in_range};

/// The share of its gold that goes on walls that do no harm, for a skill of 0 and of 1.
const WALL_SHARE: [f64; 2] = [0.04, 0.42];
/// How much of the rest goes on walls too, if they are the best guns for their price.
const GUN_WALL_SHARE: f64 = 0.8;
/// The cells of the longest wall, for a skill of 0 and of 1. On a larger map the second is the map's side.
const LONGEST_WALL: [f64; 2] = [2.0, 48.0];
const WALLS_A_TURN: usize = 24;
/// A gun is considered for this many free cells by the usual range, and as many by the longest.
const FREE_SITES: usize = 16;
/// On a large map they are chosen from this many cells all over it, and from those around this many of the route.
const CELLS_SEEN: usize = 600;
const STEPS_SEEN: usize = 100;

/// What walls are made of: the cheapest tower that goes on an empty cell. `None` unless the level is a maze.
pub fn wall_kind(arena: &Arena) -> Option<TowerKind> {
    let bases = arena.tower_pool().filter(|&kind| arena.maze.is_some() && arena[kind].upgrades_from.is_none());
    bases.min_by_key(|&kind| arena[kind].cost)
}

/// Builds walls for as much of `purse` as it thinks right. `dice` gives the throws for a purchase, by its number.
pub fn lengthen_route(stage: &Stage, run: &mut Run, skill: f64, mut purse: Gold, dice: impl Fn(usize) -> Rng) {
    let Some(kind) = stage.wall else { return };
    let price = stage.arena[kind].cost.max(Gold(1));
    let prices = Prices::of(stage, kind);
    let (budget, longest) = means(stage, &run.world, prices, skill);
    for _ in 0..WALLS_A_TURN {
        let affordable = ((budget - run.spent_on_walls).min(purse).0 / price.0).max(0) as usize;
        if affordable == 0 || !run.world.has_room(&stage.arena) {
            return;
        }
        let firepower = Firepower::new(stage, run, kind, prices);
        let Some(wall) = Planner::new(stage, &run.world, longest, &firepower).next_cells(skill, &mut dice(run.cursor))
        else {
            return;
        };
        for cell in wall.into_iter().take(affordable) {
            // An enemy may be in the way. The gap is then the next wall to be seen.
            if run.act(stage, Action::Build, kind, cell.into()).is_err() {
                return;
            }
            run.cursor += 1;
            run.spent_on_walls += price;
            purse -= price;
        }
    }
}

/// The gold that it would have spent on walls by now, and the cells of the longest that it can picture.
fn means(stage: &Stage, world: &World, prices: Prices, skill: f64) -> (Gold, usize) {
    let harmless = by_skill(WALL_SHARE, skill.sqrt());
    let share = harmless + (1.0 - harmless) * GUN_WALL_SHARE * skill * prices.wall_use;
    let budget = world.earned().scaled(share * walking_share(stage));
    let side = f64::from(stage.level.map.width.max(stage.level.map.height));
    let pictured = by_skill([LONGEST_WALL[0], LONGEST_WALL[1].max(side)], skill);
    (budget, pictured.min(budget.coins() / prices.wall) as usize)
}

/// Of the level's enemy types.
fn walking_share(stage: &Stage) -> f64 {
    stage.pool.iter().filter(|&&enemy| !stage.arena[enemy].flying).count() as f64 / stage.pool.len() as f64
}

/// The cells that guns are considered for: first those of the towers that stand, and then the best free ones.
pub fn gun_sites(stage: &Stage, world: &World) -> Vec<Point> {
    let (arena, routes, sites) = (&stage.arena, world.routes(), stage.sites());
    let maze = world.maze(arena).expect("only a maze has walls");
    let mut seen = Vec::from_iter(sites.iter().copied().step_by(sites.len().div_ceil(CELLS_SEEN).max(1)));
    if seen.len() < sites.len() {
        let walked = Vec::from_iter((0..routes.lanes).flat_map(|lane| routes.cells(RoadIndex(lane))));
        let around = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(Point::from);
        seen.extend(
            walked.iter().step_by(walked.len().div_ceil(STEPS_SEEN)).flat_map(around).filter(|&at| stage.is_site(at)),
        );
    }
    // In an open field it is for walls to cross the route. Slots are too few to leave any out.
    seen.retain(|&at| maze.is_open(at.cell()) && !(stage.level.map.is_open() && routes.cross(at)));

    let mut traffic = vec![0.0; routes.lanes];
    for (path, enemy) in (0..routes.paths).flat_map(|path| stage.pool.iter().map(move |&enemy| (path, enemy))) {
        traffic[routes.road_for(RoadIndex(path), arena[enemy].flying).0] += 1.0;
    }
    let mut chosen = Vec::from_iter(world.towers().iter().map(|tower| tower.at));
    let longest_range = arena.tower_pool().map(|kind| arena[kind].range).max().unwrap_or_default();
    for range in [stage.usual_range().max(Distance::TILE), longest_range] {
        let cover =
            |at| road_in_range(routes, at, range).iter().zip(&traffic).map(|(tiles, uses)| tiles * uses).sum::<f64>();
        let mut ranked = Vec::from_iter(seen.iter().map(|&at| (at, cover(at))));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (at, _) in ranked.into_iter().take(FREE_SITES) {
            if !chosen.contains(&at) {
                chosen.push(at);
            }
        }
    }
    chosen
}
