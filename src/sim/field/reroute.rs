//! Puts the enemies in a maze on new roads, when a tower comes or goes.

use rustc_hash::FxHashMap;

use super::battle::Battle;
use super::enemy::EnemyIndex;
use crate::model::{Cell, Maze};
use crate::sim::{CompiledLevel, Distance, Refusal, RoadIndex, Routes, Ticks};

/// All that decides the rest of an enemy's walk through a maze.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    entry: RoadIndex,
    leaving: Cell,
    entering: Cell,
    /// The path's points that it has yet to reach.
    stops_left: usize,
}

impl Routes {
    /// The step at `along`, which must be in a maze, and how far into it that is.
    fn step_at(&self, along: Distance) -> (Step, Distance) {
        let road = &self[RoadIndex::of(along)];
        let into = Distance((along - road.start).0 % Distance::TILE.0);
        let [leaving, entering] = [along - into, along - into + Distance::TILE].map(|at| self.point_at(at).cell());
        let stops_left = road.stops.len() - road.stops.partition_point(|stop| stop.0 <= along);
        (Step { entry: road.entry, leaving, entering, stops_left }, into)
    }

    fn steps_of(&self, road: RoadIndex) -> impl Iterator<Item = (Step, Distance)> {
        let places = (self[road].start.0..self[road].end.0).step_by(Distance::TILE.0 as usize).map(Distance);
        places.map(|along| (self.step_at(along).0, along))
    }
}

/// New roads, and where on them each enemy in the maze is.
pub(in crate::sim) struct Rerouting {
    pub routes: Routes,
    places: Vec<(EnemyIndex, Distance)>,
}

impl Battle {
    /// Those on the ground in a maze, the latest first.
    fn walkers<'a>(&'a self, routes: &'a Routes) -> impl Iterator<Item = (EnemyIndex, Step, Distance)> + 'a {
        self.field.iter().rev().filter_map(|&id| {
            let along = self.bodies[id].along_at(self.now - Ticks::ONE);
            let (step, into) = routes[RoadIndex::of(along)].is_in_maze().then(|| routes.step_at(along))?;
            Some((id, step, into))
        })
    }

    pub(in crate::sim) fn is_anyone_on(&self, routes: &Routes, cell: Cell) -> bool {
        self.walkers(routes).any(|(_, step, _)| step.leaving == cell || step.entering == cell)
    }

    /// Each enemy finishes its step, and goes on by the shortest route through `maze`.
    pub(in crate::sim) fn plan_routes(
        &self,
        compiled: &CompiledLevel,
        old: &Routes,
        maze: &Maze,
    ) -> Result<Rerouting, Refusal> {
        let mut router = maze.router();
        let mut routes = Routes::new(&compiled.paths, Some(&mut router)).map_err(|_| Refusal::ClosesRoute)?;
        let mut known = FxHashMap::default();
        let mut places = Vec::new();
        for (id, step, into) in self.walkers(old) {
            if known.is_empty() {
                let entries = (0..routes.entries).map(RoadIndex).filter(|&road| routes[road].is_in_maze());
                known.extend(entries.flat_map(|road| routes.steps_of(road)));
            }
            if !known.contains_key(&step) {
                let detour = routes.add_detour(&mut router, step.entry, [step.leaving, step.entering], step.stops_left);
                let detour = detour.map_err(|_| Refusal::TrapsEnemy)?;
                let fresh: Vec<_> = routes.steps_of(detour).take_while(|own| !known.contains_key(&own.0)).collect();
                known.extend(fresh);
            }
            places.push((id, known[&step] + into));
        }
        Ok(Rerouting { routes, places })
    }

    pub(in crate::sim) fn take_routes(&mut self, old: &Routes, Rerouting { routes, places }: Rerouting) -> Routes {
        let now = self.now - Ticks::ONE;
        // A shot may still be flying at one that has fallen, on a road that is about to go.
        for shot in &self.shots {
            let body = &mut self.bodies[shot.target];
            if !body.alive {
                body.at = body.position(old, now);
                (body.is_off_road, body.aside) = (true, None);
            }
        }
        for &id in &self.field {
            let body = &mut self.bodies[id];
            body.catch_up(now);
            if !old[RoadIndex::of(body.along)].is_in_maze() {
                body.put_at(&routes, body.along);
            }
        }
        for (id, along) in places {
            self.bodies[id].put_at(&routes, along);
            self.bodies[id].least_left = None;
        }
        routes
    }
}
