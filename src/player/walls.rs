//! Where a simulated player puts a maze's next wall: straight across the route, with a way round its end.
//!
//! It takes the wall that adds most to the route for its length, and likes one that leaves a lane beside another.
//! Skill is how many places it tries, and how well it compares them.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::Stage;
use super::firepower::Firepower;
use super::persona::blur;
use crate::model::{Cell, Maze};
use crate::seed::Rng;
use crate::sim::World;

/// The places on the route that it tries for each wall, for a skill of 0 and of 1.
const TRIES: [f64; 2] = [2.0, 40.0];
/// When no wall gains enough alone: how many it tries as the first of two,
/// and the share of its skill that goes on the second.
const FIRST_OF_A_PAIR: [f64; 2] = [0.0, 6.0];
const SECOND_LOOK: f64 = 0.7;
/// The deviation of the blur on a wall's appeal, for a skill of 1 and of 0.
const DOUBT: [f64; 2] = [0.02, 0.7];
/// A wall's gain is divided by its cells to this power, so that one long wall beats several stubs.
const LENGTH_AVERSION: f64 = 0.7;
/// What a lane's width from another tower, all along it, adds to a wall's appeal.
const LANE_BONUS: f64 = 0.8;
/// The least tiles of route that each cell of a wall must add, for a skill of 1.
const LEAST_GAIN: f64 = 0.6;
/// The cells across the widest gap that it thinks of closing along with a wall, and how many such gaps it tries.
const WIDEST_GAP: i32 = 4;
const GAPS_TRIED: usize = 3;
/// The share of its firepower that it will give up for a longer route.
const SACRIFICE: f64 = 0.04;

/// Between the values for a skill of 0 and of 1. It is the last of skill that counts most.
pub fn by_skill([least, most]: [f64; 2], skill: f64) -> f64 {
    least + (most - least) * skill * skill
}

/// A cell of a route, and the way that it is left.
type Step = (Cell, Cell);

fn steps_of(cells: &[Cell]) -> impl Iterator<Item = Step> {
    cells.windows(2).map(|two| (two[0], (two[1].0 - two[0].0, two[1].1 - two[0].1)))
}

/// Cells to build on, in order, and the steps of every route once they are built.
struct Plan {
    cells: Vec<Cell>,
    steps: Vec<Step>,
}

pub struct Planner<'a> {
    stage: &'a Stage,
    maze: Maze,
    towers: FxHashSet<Cell>,
    /// Of every route, as it is.
    steps: Vec<Step>,
    /// In cells.
    longest: usize,
    firepower: &'a Firepower,
}

impl<'a> Planner<'a> {
    pub fn new(stage: &'a Stage, world: &World, longest: usize, firepower: &'a Firepower) -> Self {
        let routes = world.routes();
        Self {
            stage,
            maze: world.maze(&stage.arena).expect("only a maze has walls"),
            towers: world.towers().iter().map(|tower| tower.at.cell()).collect(),
            steps: routes.maze_paths().flat_map(|path| Vec::from_iter(steps_of(&routes.cells(path)))).collect(),
            longest,
            firepower,
        }
    }

    /// The best single wall or, if none is worth building, a pair in which the first only prepares for the second.
    pub fn next_cells(&self, skill: f64, dice: &mut Rng) -> Option<Vec<Cell>> {
        let mut walls = self.walls(skill, dice);
        self.best(&walls, skill).or_else(|| {
            let promise = |wall: &(Plan, f64)| wall.1 * wall.0.cells.len() as f64;
            walls.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
            let mut pairs = Vec::new();
            for (first, appeal) in walls.iter().take(by_skill(FIRST_OF_A_PAIR, skill) as usize) {
                for (second, own) in self.after(first).walls(skill * SECOND_LOOK, dice) {
                    pairs.push((Plan { cells: [&first.cells[..], &second.cells].concat(), ..second }, appeal * own));
                }
            }
            self.best(&pairs, skill)
        })
    }

    /// Those that it thinks of, each with how much it likes the look of it.
    fn walls(&self, skill: f64, dice: &mut Rng) -> Vec<(Plan, f64)> {
        let (mut walls, mut seen) = (Vec::new(), FxHashSet::default());
        let count = self.steps.len();
        let sees_short_cuts = dice.random_bool(skill);
        let tries = (by_skill(TRIES, skill) as usize).min(count);
        let first = dice.random_range(0..count as u32) as usize;
        for (cell, ahead) in (0..tries).map(|turn| self.steps[(first + turn * count / tries) % count]) {
            let mut across = self.walls_across(cell, ahead);
            across.retain(|wall| seen.insert((wall[0], wall[wall.len() - 1])));
            for wall in across {
                let lined = wall.iter().filter(|&&cell| self.lines_a_lane(cell, ahead)).count();
                let neatness = 1.0 + LANE_BONUS * (lined as f64 / wall.len() as f64);
                let appeal = neatness * blur(dice, by_skill(DOUBT, 1.0 - skill));
                let Some(plan) = self.plan(wall) else { continue };
                walls.push((if sees_short_cuts { self.plugged(plan) } else { plan }, appeal));
            }
        }
        walls
    }

    fn after(&self, plan: &Plan) -> Self {
        let cells = || plan.cells.iter().copied();
        let towers = self.towers.iter().copied().chain(cells()).collect();
        Self { maze: self.maze.clone().with(cells()), towers, steps: plan.steps.clone(), ..*self }
    }

    /// The one with most merit and appeal, of those that add enough to the route and cost little firepower.
    fn best(&self, walls: &[(Plan, f64)], skill: f64) -> Option<Vec<Cell>> {
        let gains_enough = |plan: &Plan| self.gain(plan) > LEAST_GAIN * skill * plan.cells.len() as f64;
        let mut ranked = Vec::from_iter(
            walls.iter().filter(|own| gains_enough(&own.0)).map(|own| (&own.0, self.merit(&own.0) * own.1)),
        );
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let firepower = |cells: &[Cell], steps: &[Step]| self.firepower.with(cells, steps.iter().map(|step| step.0));
        let least = firepower(&[], &self.steps)? * (1.0 - SACRIFICE);
        let is_cheap = |plan: &Plan| firepower(&plan.cells, &plan.steps).is_some_and(|own| own >= least);
        ranked.into_iter().find(|own| is_cheap(own.0)).map(|own| own.0.cells.clone())
    }

    /// `None` if it closes a route.
    fn plan(&self, cells: Vec<Cell>) -> Option<Plan> {
        let maze = self.maze.clone().with(cells.iter().copied());
        let (mut router, mut steps) = (maze.router(), Vec::new());
        for path in self.stage.arena.paths.iter().filter(|path| path.maze) {
            steps.extend(steps_of(&router.route_of(path).ok()?.cells));
        }
        Some(Plan { cells, steps })
    }

    /// The tiles that it adds to the routes.
    fn gain(&self, plan: &Plan) -> f64 {
        (plan.steps.len() - self.steps.len()) as f64
    }

    fn merit(&self, plan: &Plan) -> f64 {
        self.gain(plan) / libm::pow(plan.cells.len() as f64, LENGTH_AVERSION)
    }

    /// A wall that gains little may be passed through a gap somewhere else. It is then worth closing that too.
    fn plugged(&self, plan: Plan) -> Plan {
        if self.gain(&plan) > plan.cells.len() as f64 {
            return plan;
        }
        let fresh = plan.steps.iter().filter(|step| !self.steps.iter().any(|old| old.0 == step.0));
        let gaps = fresh.filter_map(|&(cell, (dx, dy))| {
            let at = |offset: i32| (cell.0 + dy * offset, cell.1 + dx * offset);
            let room =
                |side: i32| (1..=WIDEST_GAP).take_while(|&step| self.maze.is_open(at(side * step))).count() as i32;
            let gap = Vec::from_iter((-room(-1)..=room(1)).map(at));
            (gap.len() as i32 <= WIDEST_GAP
                && gap.iter().all(|&cell| self.can_build(cell) && !plan.cells.contains(&cell)))
            .then_some(gap)
        });
        let plugged = gaps.take(GAPS_TRIED).filter_map(|gap| self.plan([gap, plan.cells.clone()].concat()));
        let best = plugged.max_by(|a, b| self.merit(a).total_cmp(&self.merit(b)));
        best.filter(|best| self.merit(best) > self.merit(&plan)).unwrap_or(plan)
    }

    fn can_build(&self, cell: Cell) -> bool {
        self.maze.is_open(cell) && self.stage.is_site(cell.into())
    }

    /// Those through `cell`. Each starts at whatever ends the open ground on one side, and goes to the other or stops
    /// one short of it.
    fn walls_across(&self, cell: Cell, (dx, dy): Cell) -> Vec<Vec<Cell>> {
        if !self.can_build(cell) {
            return Vec::new();
        }
        let at = |offset: i32| (cell.0 + dy * offset, cell.1 + dx * offset);
        let longest = self.longest as i32;
        let room = |side: i32| (1..=longest).take_while(|&step| self.can_build(at(side * step))).count() as i32;
        let mut walls = Vec::new();
        for side in [1, -1] {
            let (behind, before) = (room(-side), room(side));
            // With nothing near enough to start from, it stands free, and reaches as far to either side.
            let start = if behind < longest { -behind } else { -(longest / 2) };
            let ends = [before - 1, before].map(|end| end.min(start + longest - 1)).into_iter().filter(|&end| end >= 0);
            walls.extend(ends.map(|end| (start..=end).map(|step| at(side * step)).collect()));
        }
        walls
    }

    fn lines_a_lane(&self, cell: Cell, (dx, dy): Cell) -> bool {
        [-2, 2].iter().any(|side| self.towers.contains(&(cell.0 + side * dx, cell.1 + side * dy)))
    }
}
