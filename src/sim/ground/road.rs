//! The roads that enemies take, laid end to end on one axis, so that one number says where an enemy is.

use std::ops::{Index, Range};

use crate::model::{Cell, CutOff, Luck, Path, Route, Router, Spot};
use crate::sim::{Distance, Point};

/// Roads start this far apart on the axis: further than the longest is long.
const ROAD_PITCH: i64 = 1 << 44;
const DIRECTION_BITS: u32 = 30;
/// On a path that wanders, each enemy takes one of so many shortest routes.
const WAYS: usize = 32;

/// The first roads are the map's paths, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoadIndex(pub usize);

impl RoadIndex {
    pub fn of(along: Distance) -> Self {
        Self((along.0 / ROAD_PITCH) as usize)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Road {
    pub start: Distance,
    pub end: Distance,
    pub(in crate::sim) first_segment: u32,
    /// The path that it serves, and the road that flyers take on that path.
    path: RoadIndex,
    by_air: RoadIndex,
    /// For a path that wanders: the roads that its walkers choose among. Its own is only the one that is shown.
    pub(in crate::sim) ways: Range<usize>,
    /// The road on which those who walk it entered: itself, unless it is a detour.
    pub(in crate::sim) entry: RoadIndex,
    luck: Option<Luck>,
    /// If it runs through a maze: the path's points that it has yet to pass, each with its place on the axis.
    pub(in crate::sim) stops: Vec<(Distance, Cell)>,
}

impl Road {
    pub fn is_in_maze(&self) -> bool {
        !self.stops.is_empty()
    }

    pub fn length(&self) -> Distance {
        self.end - self.start
    }
}

/// A straight piece, which owns the axis from `start` up to but not including `end`.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub start: Distance,
    pub end: Distance,
    pub from: Point,
    /// A unit vector in fixed point.
    direction: [i64; 2],
    /// The box around it: its least and its greatest x, and then y.
    bounds: [[Distance; 2]; 2],
}

impl Segment {
    #[inline]
    pub fn point_at(&self, along: Distance) -> Point {
        let walked = (along - self.start).0;
        let offset = |direction: i64| Distance((direction * walked + (1 << (DIRECTION_BITS - 1))) >> DIRECTION_BITS);
        Point { x: self.from.x + offset(self.direction[0]), y: self.from.y + offset(self.direction[1]) }
    }

    pub fn direction(&self) -> [f64; 2] {
        self.direction.map(|component| component as f64 / f64::from(1 << DIRECTION_BITS))
    }

    /// Whether the box around it, widened by `reach`, holds `point`.
    #[inline]
    pub fn may_be_within(&self, reach: Distance, point: Point) -> bool {
        let spans = |[least, most]: [Distance; 2], at: Distance| least <= at + reach && at - reach <= most;
        spans(self.bounds[0], point.x) & spans(self.bounds[1], point.y)
    }

    /// Its place on the axis that is nearest to `point`.
    fn nearest(&self, point: Point) -> Distance {
        let [dx, dy] = self.direction();
        let ahead = (point.x - self.from.x).0 as f64 * dx + (point.y - self.from.y).0 as f64 * dy;
        (self.start + Distance(ahead as i64)).clamp(self.start, self.end - Distance(1))
    }
}

/// A road for each path, then a straight one for the flyers of each maze path, then the ways of paths that wander, and
/// last any detours: the ways on for enemies that a changed maze has left off their route.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routes {
    pub(in crate::sim) roads: Vec<Road>,
    pub(in crate::sim) segments: Vec<Segment>,
    pub paths: usize,
    /// How many of the roads are those of paths and their flyers, and how many are not detours.
    pub lanes: usize,
    pub entries: usize,
}

impl Routes {
    /// A maze path needs the router.
    pub fn new(paths: &[Path], mut router: Option<&mut Router>) -> Result<Self, CutOff> {
        let mut routes = Self { paths: paths.len(), ..Self::default() };
        for (index, path) in paths.iter().enumerate() {
            match router.as_mut().filter(|_| path.maze) {
                Some(router) => routes.add_way(RoadIndex(index), &router.route_of(path)?, path.luck(0)),
                None => routes.add(RoadIndex(index), &path.points),
            };
        }
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| path.maze) {
            routes.roads[index].by_air = routes.add(RoadIndex(index), &path.points);
        }
        routes.lanes = routes.roads.len();
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| path.maze && path.wanders) {
            let Some(router) = router.as_mut() else { break };
            routes.roads[index].ways = routes.roads.len()..routes.roads.len() + WAYS;
            for (luck, route) in router.ways_of(path, WAYS)? {
                routes.add_way(RoadIndex(index), &route, Some(luck));
            }
        }
        routes.entries = routes.roads.len();
        Ok(routes)
    }

    fn add_way(&mut self, path: RoadIndex, route: &Route, luck: Option<Luck>) -> RoadIndex {
        let road = self.add_walk(path, route);
        self.roads[road.0].luck = luck;
        road
    }

    /// For one who entered on `entry`, is between these two cells, and has yet to reach so many of its path's points.
    pub(in crate::sim) fn add_detour(
        &mut self,
        router: &mut Router,
        entry: RoadIndex,
        step: [Cell; 2],
        stops_left: usize,
    ) -> Result<RoadIndex, CutOff> {
        let Road { stops, luck, path, .. } = &self[entry];
        let route = router.go_on(step.into(), stops[stops.len() - stops_left..].iter().map(|stop| stop.1), *luck)?;
        let detour = self.add_walk(*path, &route);
        self.roads[detour.0].entry = entry;
        Ok(detour)
    }

    fn add(&mut self, path: RoadIndex, points: &[Spot]) -> RoadIndex {
        let index = RoadIndex(self.roads.len());
        let start = Distance(index.0 as i64 * ROAD_PITCH);
        let (first_segment, mut end) = (self.segments.len() as u32, start);
        for pair in points.windows(2) {
            let (from, to) = (Point::from(pair[0]), Point::from(pair[1]));
            let length = from.distance(to);
            if length > Distance::ZERO {
                let direction = [to.x - from.x, to.y - from.y].map(|delta| (delta.0 << DIRECTION_BITS) / length.0);
                let bounds = [(from.x, to.x), (from.y, to.y)].map(|(one, other)| [one.min(other), one.max(other)]);
                self.segments.push(Segment { start: end, end: end + length, from, direction, bounds });
                end += length;
            }
        }
        self.roads.push(Road {
            start,
            end,
            first_segment,
            path,
            by_air: index,
            ways: 0..0,
            entry: index,
            luck: None,
            stops: Vec::new(),
        });
        index
    }

    fn add_walk(&mut self, path: RoadIndex, route: &Route) -> RoadIndex {
        let index = self.add(path, &route.corners());
        let road = &mut self.roads[index.0];
        road.stops = route.stops.iter().map(|&at| (road.start + Distance::tiles_of(at), route.cells[at])).collect();
        index
    }

    /// The road on which such an enemy enters this path.
    #[inline]
    pub fn road_for(&self, path: RoadIndex, flying: bool) -> RoadIndex {
        if flying { self[path].by_air } else { path }
    }

    /// The same for one enemy. `roll` is from 0 up to 1.
    #[inline]
    pub(in crate::sim) fn way_for(&self, path: RoadIndex, flying: bool, roll: impl FnOnce() -> f64) -> RoadIndex {
        let road = self.road_for(path, flying);
        let ways = &self[road].ways;
        if ways.is_empty() { road } else { RoadIndex(ways.start + (roll() * ways.len() as f64) as usize) }
    }

    /// The path that the road at `along` serves.
    pub fn path_at(&self, along: Distance) -> RoadIndex {
        self[RoadIndex::of(along)].path
    }

    /// The index of the segment that `along` is on.
    pub(in crate::sim) fn segment_at(&self, along: Distance) -> usize {
        self.segments.partition_point(|segment| segment.end <= along)
    }

    /// Past its road's end, the end.
    pub fn point_at(&self, along: Distance) -> Point {
        let along = along.min(self[RoadIndex::of(along)].end - Distance(1));
        self.segments[self.segment_at(along)].point_at(along)
    }

    /// Of several roads that follow one another.
    pub(in crate::sim) fn segments_of(&self, roads: Range<usize>) -> &[Segment] {
        let first = |road: usize| self.roads.get(road).map_or(self.segments.len(), |own| own.first_segment as usize);
        &self.segments[first(roads.start)..first(roads.end)]
    }

    /// The place on these roads that is nearest to `point`.
    pub fn nearest(&self, roads: Range<usize>, point: Point) -> Distance {
        self.nearest_of(roads.map(RoadIndex), point)
    }

    pub fn nearest_of(&self, roads: impl Iterator<Item = RoadIndex>, point: Point) -> Distance {
        let places = roads
            .flat_map(|road| self.segments_of(road.0..road.0 + 1))
            .map(|segment| (segment, segment.nearest(point)));
        let nearest = places.min_by_key(|(segment, along)| point.squared_distance(segment.point_at(*along)));
        nearest.expect("a road has a segment").1
    }

    /// Where it starts, turns and ends.
    pub fn corners(&self, road: RoadIndex) -> Vec<Spot> {
        let segments = self.segments_of(road.0..road.0 + 1);
        let end = segments.last().map(|last| last.point_at(last.end));
        segments.iter().map(|segment| segment.from).chain(end).map(Spot::from).collect()
    }

    /// The cell at each whole tile from its start.
    pub fn cells(&self, road: RoadIndex) -> Vec<Cell> {
        let places = (self[road].start.0..=self[road].end.0).step_by(Distance::TILE.0 as usize);
        places.map(|along| self.point_at(Distance(along)).cell()).collect()
    }

    /// The roads of the paths that are mazes.
    pub fn maze_paths(&self) -> impl Iterator<Item = RoadIndex> {
        (0..self.paths).map(RoadIndex).filter(|&path| self[path].is_in_maze())
    }

    /// The mean tiles of their routes.
    pub fn maze_length(&self) -> f64 {
        self.maze_paths().map(|path| self[path].length().tiles()).sum::<f64>() / self.maze_paths().count().max(1) as f64
    }

    /// Whether any road through a maze, detours included, passes over this cell.
    pub fn cross(&self, cell: Point) -> bool {
        let in_maze = (0..self.roads.len()).filter(|&road| self.roads[road].is_in_maze());
        let mut segments = in_maze.flat_map(|road| self.segments_of(road..road + 1));
        segments.any(|segment| segment.may_be_within(Distance::ZERO, cell))
    }
}

impl Index<RoadIndex> for Routes {
    type Output = Road;

    #[inline]
    fn index(&self, index: RoadIndex) -> &Road {
        &self.roads[index.0]
    }
}
