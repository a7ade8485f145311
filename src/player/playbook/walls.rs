//! Draws a maze one wall at a time: straight across the route, with a way round its end.
//!
//! It takes the wall that adds most to the route for its length, and likes one that leaves a lane beside another.

use rustc_hash::FxHashSet;

use crate::model::{Cell, Maze, Path};

/// The places on the route that are tried for a wall, and for the second of a pair.
const TRIES: usize = 32;
const SECOND_TRIES: usize = 12;
/// When no wall gains enough alone, so many are tried as the first of two.
const FIRST_OF_A_PAIR: usize = 4;
/// A wall's gain is divided by its cells to this power, so that one long wall beats several stubs.
const LENGTH_AVERSION: f64 = 0.7;
/// What a lane's width from another tower, all along it, adds to a wall's appeal.
const LANE_BONUS: f64 = 0.8;
/// The least tiles of route that each cell of a wall must add.
const LEAST_GAIN: f64 = 0.6;
/// The cells across the widest gap that is closed along with a wall, and how many such gaps are tried.
const WIDEST_GAP: i32 = 4;
const GAPS_TRIED: usize = 3;

/// A cell of a route, and the way that it is left.
type Step = (Cell, Cell);

fn steps_of(cells: &[Cell]) -> impl Iterator<Item = Step> {
    cells.windows(2).map(|two| (two[0], (two[1].0 - two[0].0, two[1].1 - two[0].1)))
}

/// Cells to build on, in order, and the steps of every route once they are built.
#[derive(Clone)]
struct Plan {
    cells: Vec<Cell>,
    steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Planner<'a> {
    paths: &'a [Path],
    sites: &'a FxHashSet<Cell>,
    maze: Maze,
    built: FxHashSet<Cell>,
    /// Of every route, as it is.
    steps: Vec<Step>,
    /// The most cells in one wall.
    longest: usize,
}

impl<'a> Planner<'a> {
    pub fn new(paths: &'a [Path], sites: &'a FxHashSet<Cell>, maze: Maze, longest: usize) -> Self {
        let empty = Self { paths, sites, maze, built: FxHashSet::default(), steps: Vec::new(), longest };
        Self { steps: empty.plan(Vec::new()).expect("a valid maze has its routes").steps, ..empty }
    }

    /// Builds the best single wall or, if none is worth it, a pair in which the first only prepares for the second.
    pub fn next_wall(&mut self) -> Option<Vec<Cell>> {
        let walls = self.walls(TRIES);
        let plan = match self.best(&walls) {
            Some(plan) => plan.clone(),
            None => self.best(&self.pairs(walls))?.clone(),
        };
        *self = self.after(&plan);
        Some(plan.cells)
    }

    /// Each with how neat it looks.
    fn walls(&self, tries: usize) -> Vec<(Plan, f64)> {
        let (mut walls, mut seen) = (Vec::new(), FxHashSet::default());
        let tries = tries.min(self.steps.len());
        for (cell, ahead) in (0..tries).map(|turn| self.steps[turn * self.steps.len() / tries]) {
            let mut across = self.walls_across(cell, ahead);
            across.retain(|wall| seen.insert((wall[0], wall[wall.len() - 1])));
            for wall in across {
                let lined = wall.iter().filter(|&&cell| self.lines_a_lane(cell, ahead)).count();
                let neatness = 1.0 + LANE_BONUS * (lined as f64 / wall.len() as f64);
                walls.extend(self.plan(wall).map(|plan| (self.plugged(plan), neatness)));
            }
        }
        walls
    }

    fn pairs(&self, mut walls: Vec<(Plan, f64)>) -> Vec<(Plan, f64)> {
        let promise = |(plan, neatness): &(Plan, f64)| neatness * plan.cells.len() as f64;
        walls.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        let pairs = walls.iter().take(FIRST_OF_A_PAIR).flat_map(|(first, neatness)| {
            self.after(first).walls(SECOND_TRIES).into_iter().map(move |(second, also)| {
                (Plan { cells: [&first.cells[..], &second.cells].concat(), ..second }, neatness * also)
            })
        });
        pairs.collect()
    }

    fn after(&self, plan: &Plan) -> Self {
        let cells = || plan.cells.iter().copied();
        let built = self.built.iter().copied().chain(cells()).collect();
        Self { maze: self.maze.clone().with(cells()), built, steps: plan.steps.clone(), ..*self }
    }

    /// The one with most merit and neatness, of those that add enough to the route.
    fn best<'w>(&self, walls: &'w [(Plan, f64)]) -> Option<&'w Plan> {
        let useful = walls.iter().filter(|(plan, _)| self.gain(plan) > LEAST_GAIN * plan.cells.len() as f64);
        let scored = useful.map(|(plan, neatness)| (plan, self.merit(plan) * neatness));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(plan, _)| plan)
    }

    /// `None` if it closes a route.
    fn plan(&self, cells: Vec<Cell>) -> Option<Plan> {
        let maze = self.maze.clone().with(cells.iter().copied());
        let (mut router, mut steps) = (maze.router(), Vec::new());
        for path in self.paths.iter().filter(|path| path.maze) {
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
        self.maze.is_open(cell) && self.sites.contains(&cell)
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
        [-2, 2].iter().any(|side| self.built.contains(&(cell.0 + side * dx, cell.1 + side * dy)))
    }
}
