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
/// When no wall gains enough alone: how many it tries as the first of two, and the share of its skill that goes on the second.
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
        let Some(wall) = Planner::new(stage, run, longest).next_cells(skill, &mut dice(run.cursor)) else { return };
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

struct Planner<'a> {
    stage: &'a Stage,
    maze: Maze,
    towers: FxHashSet<Cell>,
    /// Of every route, as it is.
    steps: Vec<Step>,
    longest: usize,
}

impl<'a> Planner<'a> {
    fn new(stage: &'a Stage, run: &Run, longest: usize) -> Self {
        let (world, routes) = (&run.world, run.world.routes());
        Self {
            stage,
            maze: world.maze(&stage.arena).expect("only a maze has walls"),
            towers: world.towers().iter().map(|tower| tower.at.cell()).collect(),
            steps: routes.maze_paths().flat_map(|path| Vec::from_iter(steps_of(&routes.cells(path)))).collect(),
            longest,
        }
    }

    /// The best single wall or, if none is worth building, a pair in which the first only prepares for the second.
    fn next_cells(&self, skill: f64, dice: &mut Rng) -> Option<Vec<Cell>> {
        let mut walls = self.walls(skill, dice);
        if !walls.iter().any(|wall| self.is_worth_building(&wall.0, skill)) {
            walls.sort_by(|a, b| (b.1 * b.0.cells.len() as f64).total_cmp(&(a.1 * a.0.cells.len() as f64)));
            walls.truncate(by_skill(FIRST_OF_A_PAIR, skill) as usize);
            let pairs = walls.into_iter().flat_map(|(first, appeal)| {
                let seconds = self.after(&first).walls(skill * SECOND_LOOK, dice).into_iter();
                seconds.map(move |(second, own)| {
                    (Plan { cells: [&first.cells[..], &second.cells].concat(), ..second }, appeal * own)
                })
            });
            walls = pairs.collect();
        }
        walls.retain(|wall| self.is_worth_building(&wall.0, skill));
        let score = |wall: &(Plan, f64)| self.merit(&wall.0) * wall.1;
        walls.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).map(|wall| wall.0.cells)
    }

    /// Those that it thinks of, each with how much it likes the look of it.
    fn walls(&self, skill: f64, dice: &mut Rng) -> Vec<(Plan, f64)> {
        let (mut walls, mut seen) = (Vec::new(), FxHashSet::default());
        let (count, sees_short_cuts) = (self.steps.len(), dice.random_bool(skill));
        let (tries, first) =
            ((by_skill(TRIES, skill) as usize).min(count), dice.random_range(0..count as u32) as usize);
        for (cell, ahead) in (0..tries).map(|turn| self.steps[(first + turn * count / tries) % count]) {
            for wall in
                self.walls_across(cell, ahead).into_iter().filter(|wall| seen.insert((wall[0], wall[wall.len() - 1])))
            {
                let lined =
                    wall.iter().filter(|&&cell| self.lines_a_lane(cell, ahead)).count() as f64 / wall.len() as f64;
                let appeal = (1.0 + LANE_BONUS * lined) * blur(dice, by_skill(DOUBT, 1.0 - skill));
                walls.extend(
                    self.plan(wall).map(|plan| (if sees_short_cuts { self.plugged(plan) } else { plan }, appeal)),
                );
            }
        }
        walls
    }

    fn after(&self, plan: &Plan) -> Self {
        let cells = || plan.cells.iter().copied();
        let towers = self.towers.iter().copied().chain(cells()).collect();
        Self { maze: self.maze.clone().with(cells()), towers, steps: plan.steps.clone(), ..*self }
    }

    fn is_worth_building(&self, plan: &Plan, skill: f64) -> bool {
        self.gain(plan) > LEAST_GAIN * skill * plan.cells.len() as f64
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
