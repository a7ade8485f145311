//! Mazes that can be built on a level's map, wall by wall.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::survey::Survey;
use super::walls::Planner;
use crate::model::{Cell, Map, Maze};
use crate::sim::{CompiledLevel, Point, Routes};

/// The most cells in one wall, in each design. A maze of short walls suits a poor player.
const WALL_LENGTHS: [usize; 2] = [usize::MAX, 7];
/// With more slots than this, they are walled as an open field is.
const MOST_SLOTS: usize = 400;
/// Beside the walls, guns are considered for this many sites for each road, and for the second number once those are
/// nearly all taken. They are chosen from about so many, and those beside a route.
const FREE_SITES: [usize; 2] = [24, 600];
const NEARLY_ALL: f64 = 0.7;
const SITES_SEEN: usize = 800;

pub struct Design {
    /// In the order to build them in.
    pub walls: Vec<Point>,
    /// The first has no wall.
    pub phases: Vec<Phase>,
    sites: Arc<[Point]>,
}

/// The design with its first so many walls, which end on a whole one.
pub struct Phase {
    pub walls: usize,
    routes: Arc<Routes>,
    surveys: [OnceLock<Survey>; 2],
}

impl Design {
    /// The first builds nothing. None has more than `most` walls.
    pub fn all(map: &Map, compiled: &CompiledLevel, maze: &Maze, sites: &[Point], most: usize) -> Vec<Self> {
        let cells = FxHashSet::from_iter(sites.iter().map(|site| site.cell()));
        let drawn = WALL_LENGTHS.map(|longest| {
            let longest = longest.min(map.width.max(map.height) as usize).min(most);
            let (mut planner, mut count) = (Planner::new(&compiled.paths, &cells, maze.clone(), longest), 0);
            let fits = |wall: &Vec<Cell>| {
                count += wall.len();
                count - wall.len() < most
            };
            Vec::from_iter(std::iter::from_fn(|| planner.next_wall()).take_while(fits))
        });
        let filled = (!map.is_open() && sites.len() <= MOST_SLOTS).then(|| every_slot(compiled, maze, sites));
        let mut designs = vec![Vec::new()];
        for walls in drawn.into_iter().chain(filled) {
            designs.extend((!designs.contains(&walls)).then_some(walls));
        }
        let sites = Arc::from(sites);
        designs.into_iter().map(|walls| Self::new(compiled, maze, &walls, &sites)).collect()
    }

    fn new(compiled: &CompiledLevel, maze: &Maze, walls: &[Vec<Cell>], sites: &Arc<[Point]>) -> Self {
        let cells = walls.concat();
        let ends = walls.iter().scan(0, |count, wall| Some(std::mem::replace(count, *count + wall.len())));
        let phases = ends.chain([cells.len()]).map(|walls| {
            let routes = routes_with(compiled, maze, &cells[..walls]).expect("no wall closes a route").into();
            Phase { walls, routes, surveys: Default::default() }
        });
        Self { phases: phases.collect(), walls: cells.into_iter().map(Point::from).collect(), sites: sites.clone() }
    }

    /// The sites for guns in a phase, for a player with so many towers: its walls, and others that lie on no route
    /// from then on.
    pub fn survey(&self, compiled: &CompiledLevel, phase: usize, towers: usize) -> &Survey {
        let (few, walls) = (self.survey_of_size(compiled, phase, 0), self.phases[phase].walls);
        let has_room = (towers.saturating_sub(walls) as f64) < NEARLY_ALL * (few.sites.len() - walls) as f64;
        if has_room { few } else { self.survey_of_size(compiled, phase, 1) }
    }

    fn survey_of_size(&self, compiled: &CompiledLevel, phase: usize, size: usize) -> &Survey {
        let Phase { walls, routes, surveys } = &self.phases[phase];
        surveys[size].get_or_init(|| {
            let walked = self.phases[phase..]
                .iter()
                .flat_map(|later| later.routes.maze_paths().flat_map(|path| later.routes.cells(path)));
            let taken = FxHashSet::from_iter(walked.chain(self.walls[..*walls].iter().map(|wall| wall.cell())));
            let mut free = Vec::from_iter(self.sites.iter().copied().filter(|site| !taken.contains(&site.cell())));
            if free.len() > SITES_SEEN {
                let beside = |(x, y): Cell| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
                let stride = free.len() / SITES_SEEN;
                let is_near = |site: &Point| beside(site.cell()).iter().any(|cell| taken.contains(cell));
                let seen = free.iter().enumerate().filter(|(place, site)| place % stride == 0 || is_near(site));
                free = seen.map(|(_, &site)| site).collect();
            }
            let mut sites = self.walls[..*walls].to_vec();
            sites.extend(Survey::shortlist(compiled, routes, &free, FREE_SITES[size]));
            // Where every site is on a route, a gun has to turn it.
            Survey::new(compiled, routes.clone(), if sites.is_empty() { self.sites.to_vec() } else { sites })
        })
    }
}

fn routes_with(compiled: &CompiledLevel, maze: &Maze, walls: &[Cell]) -> Option<Routes> {
    Routes::new(&compiled.paths, Some(&mut maze.clone().with(walls.iter().copied()).router())).ok()
}

/// Fills the slots, and then takes the maze down again by what is missed least. Building it is the reverse.
fn every_slot(compiled: &CompiledLevel, maze: &Maze, slots: &[Point]) -> Vec<Vec<Cell>> {
    let length = |walls: &[Cell]| routes_with(compiled, maze, walls).map(|routes| routes.maze_length());
    let without = |walls: &[Cell], place: usize| [&walls[..place], &walls[place + 1..]].concat();
    let mut standing = Vec::new();
    for slot in slots {
        standing.push(slot.cell());
        if length(&standing).is_none() {
            standing.pop();
        }
    }
    let mut walls: Vec<Vec<Cell>> = Vec::new();
    loop {
        let now = length(&standing);
        for place in (0..standing.len()).rev() {
            if length(&without(&standing, place)) == now {
                let idle = standing.remove(place);
                walls.last_mut().into_iter().for_each(|wall| wall.push(idle));
            }
        }
        let lengths = (0..standing.len()).map(|place| (place, length(&without(&standing, place)).unwrap_or(0.0)));
        let Some((place, _)) = lengths.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        walls.push(vec![standing.remove(place)]);
    }
    walls.reverse();
    walls
}
