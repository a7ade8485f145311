//! How a simulated player makes a maze: in straight walls across the route, each with a way round its end.
//!
//! It takes the wall that adds most to the route for its length, and likes one that leaves a lane beside another.
//! Skill is how many places it tries, how long a wall it can picture, and how well it compares them.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::persona::blur;
use super::{Run, Stage};
use crate::model::{Action, Cell, Maze};
use crate::seed::Rng;
use crate::sim::{Arena, Distance, Gold, Point, RoadIndex, TowerKind};

/// The share of its gold that goes on walls that do no harm, for a skill of 0 and of 1.
const WALL_SHARE: [f64; 2] = [0.04, 0.42];
/// How much of the rest goes on walls too, if they are the best guns for their price.
const GUN_WALL_SHARE: f64 = 0.8;
/// The places on the route that it tries for each wall, and the cells of the longest wall, for a skill of 0 and of 1.
const TRIES: [f64; 2] = [2.0, 40.0];
const LONGEST_WALL: [f64; 2] = [2.0, 48.0];
/// A wall's gain is divided by its cells to this power, so that one long wall beats several stubs.
const LENGTH_AVERSION: f64 = 0.7;
/// What a lane's width from another tower, all along it, adds to a wall's appeal.
const LANE_BONUS: f64 = 0.5;
/// The least tiles of route that each cell of a wall must add, for a skill of 1.
const LEAST_GAIN: f64 = 0.6;
const WALLS_A_TURN: usize = 24;

fn by_skill([least, most]: [f64; 2], skill: f64) -> f64 {
    least + (most - least) * skill * skill
}

/// What walls are made of: the cheapest tower that goes on an empty cell. `None` unless the level is a maze.
pub fn wall_kind(arena: &Arena) -> Option<TowerKind> {
    let bases = arena.tower_pool().filter(|&kind| arena.maze.is_some() && arena[kind].upgrades_from.is_none());
    bases.min_by_key(|&kind| arena[kind].cost)
}

/// Builds walls for as much of `purse` as it thinks right. `dice` gives the throws for a purchase, by its number.
pub fn lengthen_route(stage: &Stage, run: &mut Run, skill: f64, mut purse: Gold, dice: impl Fn(usize) -> Rng) {
    let Some(kind) = stage.wall else { return };
    let price = stage.arena[kind].cost.max(Gold(1));
    let budget = run.world.earned().scaled(wall_share(stage, kind, skill));
    let longest = (by_skill(LONGEST_WALL, skill) as usize).min((budget.0 / price.0) as usize);
    for _ in 0..WALLS_A_TURN {
        let affordable = ((budget - run.spent_on_walls).min(purse).0 / price.0).max(0) as usize;
        if affordable == 0 || !run.world.has_room(&stage.arena) {
            return;
        }
        let Some(wall) = Planner::new(stage, run, longest).best_wall(skill, &mut dice(run.cursor)) else { return };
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

fn wall_share(stage: &Stage, wall: TowerKind, skill: f64) -> f64 {
    let (arena, survey) = (&stage.arena, stage.survey());
    let value = |kind: TowerKind| {
        let bite: f64 = stage.pool.iter().map(|&enemy| survey.bite(kind, enemy)).sum();
        bite * arena[kind].range.tiles() / arena[kind].cost.coins().max(0.001)
    };
    let best = arena.tower_pool().filter(|&kind| arena[kind].upgrades_from.is_none()).map(value).fold(1e-9, f64::max);
    let share = by_skill(WALL_SHARE, skill.sqrt());
    share + (1.0 - share) * GUN_WALL_SHARE * skill * value(wall) / best
}

struct Planner<'a> {
    stage: &'a Stage,
    maze: Maze,
    towers: FxHashSet<Cell>,
    /// Each step of each route, as a cell and the way that it is left.
    steps: Vec<(Cell, Cell)>,
    longest: usize,
}

impl<'a> Planner<'a> {
    fn new(stage: &'a Stage, run: &Run, longest: usize) -> Self {
        let (world, routes) = (&run.world, run.world.routes());
        let steps = routes.maze_paths().flat_map(|path| {
            let cells = routes.cells(path);
            Vec::from_iter(cells.windows(2).map(|two| (two[0], (two[1].0 - two[0].0, two[1].1 - two[0].1))))
        });
        Self {
            stage,
            maze: world.maze(&stage.arena).expect("only a maze has walls"),
            towers: world.towers().iter().map(|tower| tower.at.cell()).collect(),
            steps: steps.collect(),
            longest,
        }
    }

    /// Its cells, in the order to build them.
    fn best_wall(&self, skill: f64, dice: &mut Rng) -> Option<Vec<Cell>> {
        let (mut best, mut best_score, mut seen) = (None, 0.0, FxHashSet::default());
        let tries = (by_skill(TRIES, skill) as usize).min(self.steps.len());
        let first = dice.random_range(0..self.steps.len() as u32) as usize;
        for (cell, ahead) in
            (0..tries).map(|turn| self.steps[(first + turn * self.steps.len() / tries) % self.steps.len()])
        {
            for wall in self.walls_across(cell, (ahead.1, ahead.0)) {
                let Some(gain) = seen.insert((wall[0], wall[wall.len() - 1])).then(|| self.gain(&wall)).flatten()
                else {
                    continue;
                };
                let cells = wall.len() as f64;
                let lined = wall.iter().filter(|&&cell| self.lines_a_lane(cell, ahead)).count() as f64 / cells;
                let score = gain / libm::pow(cells, LENGTH_AVERSION)
                    * (1.0 + LANE_BONUS * lined)
                    * blur(dice, 0.03 + 0.7 * (1.0 - skill));
                if score > best_score && gain >= LEAST_GAIN * skill * cells {
                    (best, best_score) = (Some(wall), score);
                }
            }
        }
        best
    }

    fn can_build(&self, cell: Cell) -> bool {
        self.maze.is_open(cell) && self.stage.is_site(cell.into())
    }

    /// Those through `cell`. Each starts at whatever ends the open ground on one side, and stops short of the other.
    fn walls_across(&self, cell: Cell, (dx, dy): Cell) -> Vec<Vec<Cell>> {
        if !self.can_build(cell) {
            return Vec::new();
        }
        let at = |offset: i32| (cell.0 + dx * offset, cell.1 + dy * offset);
        let longest = self.longest as i32;
        let room = |side: i32| (1..=longest).take_while(|&step| self.can_build(at(side * step))).count() as i32;
        let mut walls = Vec::new();
        for side in [1, -1] {
            let (behind, before) = (room(-side), room(side));
            // With nothing near enough to start from, it stands free, and reaches as far to either side.
            let start = if behind < longest { -behind } else { -(longest / 2) };
            let ends = [before - 1, before].map(|end| end.min(start + longest - 1));
            walls.extend(
                ends.into_iter().filter(|&end| end >= 0).map(|end| (start..=end).map(|step| at(side * step)).collect()),
            );
        }
        walls
    }

    /// The tiles that it adds to the routes, unless it closes one.
    fn gain(&self, wall: &[Cell]) -> Option<f64> {
        let maze = self.maze.clone().with(wall.iter().copied());
        let mut router = maze.router();
        let paths = self.stage.arena.paths.iter().filter(|path| path.maze);
        let length = paths.map(|path| router.route_of(path).ok().map(|route| route.length())).sum::<Option<usize>>()?;
        Some((length - self.steps.len()) as f64)
    }

    fn lines_a_lane(&self, cell: Cell, (dx, dy): Cell) -> bool {
        [-2, 2].iter().any(|side| self.towers.contains(&(cell.0 + side * dx, cell.1 + side * dy)))
    }
}

/// The cells that guns are considered for: those of the towers that stand, and the best of the rest that no route crosses.
pub fn gun_sites(stage: &Stage, run: &Run) -> Vec<Point> {
    const FREE_SITES: usize = 24;
    /// Sites are ranked by the route within this many tiles, or the usual range if that is less.
    const FURTHEST: Distance = Distance(4 * Distance::TILE.0);
    let (world, routes) = (&run.world, run.world.routes());
    let maze = world.maze(&stage.arena).expect("only a maze has walls");
    let range = stage.usual_range().clamp(Distance::TILE, FURTHEST).tiles();
    let side = -(range as i32)..=range as i32;
    let around = side.clone().flat_map(|x| side.clone().map(move |y| (x, y)));
    let around = Vec::from_iter(around.filter(|&(x, y)| f64::from(x * x + y * y) <= range * range));
    let walked = Vec::from_iter((0..routes.paths).flat_map(|path| routes.cells(RoadIndex(path))));
    let mut near = Vec::from_iter(
        walked
            .iter()
            .flat_map(|cell| around.iter().map(move |own| (cell.0 + own.0, cell.1 + own.1)))
            .filter(|&cell| maze.is_open(cell)),
    );
    near.sort_unstable();
    let mut ranked = Vec::from_iter(near.chunk_by(|a, b| a == b).map(|same| (std::cmp::Reverse(same.len()), same[0])));
    ranked.sort_unstable();
    let free = ranked.into_iter().map(|own| Point::from(own.1)).filter(|&at| stage.is_site(at) && !routes.cross(at));
    world.towers().iter().map(|tower| tower.at).chain(free.take(FREE_SITES)).collect()
}
