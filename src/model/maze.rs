//! The routes that ground enemies take through a maze.

use rustc_hash::FxHashMap;

use super::{Map, Path, Spot};
use crate::seed::branch;

/// A column and a row.
pub type Cell = (i32, i32);

/// The order in which the search visits a cell's neighbours: left, up, right, down. It decides between equal routes.
const NEIGHBOURS: [Cell; 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Blocked,
    Open,
    Goal,
    /// First reached from the cell that has it as this neighbour.
    Reached(u8),
}

/// Which cells can be walked on.
#[derive(Clone, Debug)]
pub struct Maze {
    /// Row by row, with a blocked rim so that no step needs a test for the edge.
    marks: Vec<Mark>,
    stride: i32,
}

impl Maze {
    /// With the map's walls, and no tower. `None` unless the map has a maze path.
    pub fn of(map: &Map) -> Option<Self> {
        map.has_maze().then(|| {
            let (width, stride) = (map.width as usize, map.width as usize + 2);
            let mut marks = vec![Mark::Blocked; stride * (map.height as usize + 2)];
            marks.chunks_mut(stride).skip(1).take(map.height as usize).for_each(|row| row[1..=width].fill(Mark::Open));
            Self { marks, stride: stride as i32 }.with(map.walls.iter().map(|wall| wall.tile()))
        })
    }

    /// With these cells blocked too.
    pub fn with(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        for cell in cells {
            if let Some(index) = self.index(cell) {
                self.marks[index] = Mark::Blocked;
            }
        }
        self
    }

    fn index(&self, (x, y): Cell) -> Option<usize> {
        let is_inside =
            (0..self.stride - 2).contains(&x) && (0..self.marks.len() as i32 / self.stride - 2).contains(&y);
        is_inside.then(|| ((y + 1) * self.stride + x + 1) as usize)
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.marks[index] == Mark::Open)
    }

    pub fn router(&self) -> Router<'_> {
        Router { maze: self, searches: Vec::new(), distances: Vec::new() }
    }

    /// Breadth first, so that each cell points along a shortest route. Also gives the cells in the order they were reached.
    fn search_from(&self, goal: Cell) -> (Vec<Mark>, Vec<i32>) {
        let mut marks = self.marks.clone();
        let mut queue = Vec::with_capacity(marks.len());
        if let Some(index) = self.index(goal).filter(|_| self.is_open(goal)) {
            marks[index] = Mark::Goal;
            queue.push(index as i32);
        }
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            done += 1;
            for (side, (dx, dy)) in NEIGHBOURS.into_iter().enumerate() {
                let neighbour = index + dx + dy * self.stride;
                if marks[neighbour as usize] == Mark::Open {
                    marks[neighbour as usize] = Mark::Reached(side as u8);
                    queue.push(neighbour);
                }
            }
        }
        (marks, queue)
    }

    /// By cell: the steps to the goal, or the most where it cannot be reached.
    fn distances_to(&self, goal: Cell) -> Vec<u32> {
        let ((marks, order), mut steps) = (self.search_from(goal), vec![u32::MAX; self.marks.len()]);
        for index in order {
            steps[index as usize] = match marks[index as usize] {
                Mark::Reached(side) => {
                    let (dx, dy) = NEIGHBOURS[usize::from(side)];
                    steps[(index - dx - dy * self.stride) as usize] + 1
                }
                _ => 0,
            };
        }
        steps
    }
}

/// Every cell of a walk, both ends included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub cells: Vec<Cell>,
    /// For each point after the first, its place among the cells.
    pub stops: Vec<usize>,
}

impl Route {
    /// In tiles.
    pub fn length(&self) -> usize {
        self.cells.len() - 1
    }

    /// Its ends, and the cells at which it turns.
    pub fn corners(&self) -> Vec<Spot> {
        let is_turn =
            |three: &&[Cell]| (three[0].0 + three[2].0, three[0].1 + three[2].1) != (2 * three[1].0, 2 * three[1].1);
        let turns = self.cells.windows(3).filter(is_turn).map(|three| three[1]);
        [self.cells[0]].into_iter().chain(turns).chain([self.cells[self.length()]]).map(Spot::from).collect()
    }
}

/// The point with this index cannot be reached from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CutOff(pub usize);

/// What a route that wanders chooses by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Luck {
    pub number: u64,
    pub is_backwards: bool,
}

/// How many routes have taken each step from one cell to the next.
type Trodden = FxHashMap<[Cell; 2], u32>;

/// Finds routes, with one search for each goal.
pub struct Router<'a> {
    maze: &'a Maze,
    searches: Vec<(Cell, Vec<Mark>)>,
    /// By goal: the steps from each cell, for routes that wander.
    distances: Vec<(Cell, Vec<u32>)>,
}

impl Router<'_> {
    pub fn route_of(&mut self, path: &Path) -> Result<Route, CutOff> {
        let mut points = path.points.iter().map(|point| point.tile());
        self.go_on(vec![points.next().ok_or(CutOff(0))?], points, path.luck(0))
    }

    /// For a path that wanders. They split evenly wherever they can, so that a few stand for all that there are.
    pub fn ways_of(&mut self, path: &Path, count: usize) -> Result<Vec<(Luck, Route)>, CutOff> {
        let (start, mut trodden) = (path.points.first().ok_or(CutOff(0))?.tile(), Trodden::default());
        let ways = (0..count as u64).filter_map(|number| path.luck(number)).map(|luck| {
            let goals = path.points[1..].iter().map(|point| point.tile());
            Ok((luck, self.wander(vec![start], goals, luck, &mut trodden)?))
        });
        ways.collect()
    }

    /// Goes on from the last of `cells` to each of `goals` in turn. With a `luck`, it wanders.
    pub fn go_on(
        &mut self,
        cells: Vec<Cell>,
        goals: impl Iterator<Item = Cell>,
        luck: Option<Luck>,
    ) -> Result<Route, CutOff> {
        match luck {
            Some(luck) => self.wander(cells, goals, luck, &mut Trodden::default()),
            None => self.extend(cells, goals),
        }
    }

    pub fn extend(&mut self, cells: Vec<Cell>, goals: impl Iterator<Item = Cell>) -> Result<Route, CutOff> {
        let (maze, mut route) = (self.maze, Route { cells, stops: Vec::new() });
        for (goal, number) in goals.zip(1..) {
            let (marks, mut cell) = (self.towards(goal), route.cells[route.length()]);
            loop {
                match maze.index(cell).map(|index| marks[index]) {
                    Some(Mark::Goal) => break,
                    Some(Mark::Reached(side)) => {
                        let (dx, dy) = NEIGHBOURS[usize::from(side)];
                        cell = (cell.0 - dx, cell.1 - dy);
                        route.cells.push(cell);
                    }
                    _ => return Err(CutOff(number)),
                }
            }
            route.stops.push(route.length());
        }
        Ok(route)
    }

    fn wander(
        &mut self,
        cells: Vec<Cell>,
        goals: impl Iterator<Item = Cell>,
        luck: Luck,
        trodden: &mut Trodden,
    ) -> Result<Route, CutOff> {
        let mut route = Route { cells, stops: Vec::new() };
        for (goal, number) in goals.zip(1..) {
            let start = route.cells[route.length()];
            let ends = if luck.is_backwards { [goal, start] } else { [start, goal] };
            let mut leg = self.random_leg(ends, luck.number, trodden).ok_or(CutOff(number))?;
            if luck.is_backwards {
                leg.reverse();
            }
            route.cells.extend(&leg[1..]);
            route.stops.push(route.length());
        }
        Ok(route)
    }

    /// With both ends. Each choice between equally short ways goes to the least trodden, and else by `luck` and the cell.
    fn random_leg(&mut self, [mut cell, goal]: [Cell; 2], luck: u64, trodden: &mut Trodden) -> Option<Vec<Cell>> {
        let maze = self.maze;
        let known = self.distances.iter().position(|(known, _)| *known == goal).unwrap_or_else(|| {
            self.distances.push((goal, maze.distances_to(goal)));
            self.distances.len() - 1
        });
        let steps_from = |cell: Cell| maze.index(cell).map_or(u32::MAX, |index| self.distances[known].1[index]);
        let mut leg = (steps_from(cell) < u32::MAX).then(|| vec![cell])?;
        while cell != goal {
            let nearer = NEIGHBOURS.map(|(dx, dy)| (cell.0 + dx, cell.1 + dy));
            // The least wins, so that closing a way that it does not take changes nothing.
            let roll = |next: &Cell| {
                [cell.0, cell.1, next.0, next.1].iter().fold(luck, |roll, &part| branch(roll, part as u64))
            };
            let nearer = nearer.into_iter().filter(|&next| steps_from(next) < steps_from(cell));
            let taken = |next: &Cell| trodden.get(&[cell, *next]).copied();
            let next = nearer.min_by_key(|next| (taken(next), roll(next))).expect("the goal can be reached from here");
            *trodden.entry([cell, next]).or_default() += 1;
            cell = next;
            leg.push(cell);
        }
        Some(leg)
    }

    fn towards(&mut self, goal: Cell) -> &[Mark] {
        let known = self.searches.iter().position(|search| search.0 == goal).unwrap_or_else(|| {
            self.searches.push((goal, self.maze.search_from(goal).0));
            self.searches.len() - 1
        });
        &self.searches[known].1
    }
}

impl Map {
    pub fn has_maze(&self) -> bool {
        self.paths.iter().any(|path| path.maze)
    }

    /// Why routes are not looked for on this map, if it is past the limits.
    pub fn maze_excess(&self) -> Option<String> {
        use super::limits::{MAP_SIDE, MAZE_CELLS, MAZE_POINTS};
        let mazes = || self.paths.iter().filter(|path| path.maze);
        let points: usize = mazes().map(|path| path.points.len()).sum();
        if points > MAZE_POINTS {
            return Some(format!("have {points} maze points, but the limit is {MAZE_POINTS}"));
        }
        let goals: std::collections::HashSet<_> =
            mazes().flat_map(|path| path.points.iter().skip(1)).map(|point| point.tile()).collect();
        let (goals, cells) = (goals.len() as u64, u64::from(self.width) * u64::from(self.height));
        let is_past = self.width.max(self.height) > MAP_SIDE || goals.max(1) * cells > MAZE_CELLS;
        (points > 0 && is_past).then(|| {
            format!(
                "lead to {goals} different maze points over {cells} cells, but their product is at most {MAZE_CELLS}"
            )
        })
    }

    /// The mean tiles of the maze paths among [`Self::walks`], if there are any and each has a route.
    pub fn maze_length(&self, walks: &[Option<Vec<Spot>>]) -> Option<f64> {
        let mazes = self.paths.iter().zip(walks).filter(|own| own.0.maze);
        let lengths = mazes.map(|own| own.1.as_deref().map(super::length_of)).collect::<Option<Vec<_>>>()?;
        (!lengths.is_empty()).then(|| lengths.iter().sum::<f64>() / lengths.len() as f64)
    }

    /// By path: where ground enemies walk with towers on these cells. `None` for a maze path that has no route.
    pub fn walks(&self, towers: impl IntoIterator<Item = Cell>) -> Vec<Option<Vec<Spot>>> {
        let can_route =
            self.paths.iter().any(|path| path.maze && path.points.len() > 1) && self.maze_excess().is_none();
        let maze = can_route.then(|| Maze::of(self)).flatten().map(|maze| maze.with(towers));
        let mut router = maze.as_ref().map(Maze::router);
        let walk = |path: &Path| match path.maze {
            true => Some(router.as_mut()?.route_of(path).ok()?.corners()),
            false => Some(path.points.clone()),
        };
        self.paths.iter().map(walk).collect()
    }
}
