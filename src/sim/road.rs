//! The roads that enemies take, laid end to end on one axis, so that one number says where an enemy is.

use std::ops::Index;

use super::{Distance, Point};
use crate::model::{Cell, CutOff, Path, Route, Router, Spot};

/// Roads start this far apart on the axis: further than the longest is long.
const ROAD_PITCH: i64 = 1 << 44;
const DIRECTION_BITS: u32 = 30;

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
    pub(super) first_segment: u32,
    /// The path that it serves, and the road that flyers take on that path.
    path: RoadIndex,
    by_air: RoadIndex,
    /// If it runs through a maze: the path's points that it has yet to pass, each with its place on the axis.
    pub(super) stops: Vec<(Distance, Cell)>,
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
    to: Point,
    /// A unit vector in fixed point.
    direction: [i64; 2],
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
        let spans =
            |from: Distance, to: Distance, at: Distance| from.min(to) - reach <= at && at <= from.max(to) + reach;
        spans(self.from.x, self.to.x, point.x) & spans(self.from.y, self.to.y, point.y)
    }

    /// Its place on the axis that is nearest to `point`.
    fn nearest(&self, point: Point) -> Distance {
        let [dx, dy] = self.direction();
        let ahead = (point.x - self.from.x).0 as f64 * dx + (point.y - self.from.y).0 as f64 * dy;
        (self.start + Distance(ahead as i64)).clamp(self.start, self.end - Distance(1))
    }
}

/// A road for each path, then a straight one for the flyers of each maze path, and last any detours: the ways on for
/// enemies that a changed maze has left off their path's route.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routes {
    pub(super) roads: Vec<Road>,
    pub(super) segments: Vec<Segment>,
    pub paths: usize,
    /// How many of the roads are not detours.
    pub lanes: usize,
}

impl Routes {
    /// A maze path needs the router.
    pub fn new(paths: &[Path], mut router: Option<&mut Router>) -> Result<Self, CutOff> {
        let mut routes = Self { paths: paths.len(), ..Self::default() };
        for (index, path) in paths.iter().enumerate() {
            match router.as_mut().filter(|_| path.maze) {
                Some(router) => routes.add_walk(RoadIndex(index), &router.route_of(path)?),
                None => routes.add(RoadIndex(index), &path.points),
            };
        }
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| path.maze) {
            routes.roads[index].by_air = routes.add(RoadIndex(index), &path.points);
        }
        routes.lanes = routes.roads.len();
        Ok(routes)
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
                self.segments.push(Segment { start: end, end: end + length, from, to, direction });
                end += length;
            }
        }
        self.roads.push(Road { start, end, first_segment, path, by_air: index, stops: Vec::new() });
        index
    }

    pub(super) fn add_walk(&mut self, path: RoadIndex, route: &Route) -> RoadIndex {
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

    /// The path that the road at `along` serves.
    pub fn path_at(&self, along: Distance) -> RoadIndex {
        self[RoadIndex::of(along)].path
    }

    /// The index of the segment that `along` is on.
    pub(super) fn segment_at(&self, along: Distance) -> usize {
        self.segments.partition_point(|segment| segment.end <= along)
    }

    /// Past its road's end, the end.
    pub fn point_at(&self, along: Distance) -> Point {
        let along = along.min(self[RoadIndex::of(along)].end - Distance(1));
        self.segments[self.segment_at(along)].point_at(along)
    }

    /// Of several roads that follow one another.
    pub(super) fn segments_of(&self, roads: std::ops::Range<usize>) -> &[Segment] {
        let first = |road: usize| self.roads.get(road).map_or(self.segments.len(), |own| own.first_segment as usize);
        &self.segments[first(roads.start)..first(roads.end)]
    }

    /// The place on these roads that is nearest to `point`.
    pub fn nearest(&self, roads: std::ops::Range<usize>, point: Point) -> Distance {
        let places = self.segments_of(roads).iter().map(|segment| (segment, segment.nearest(point)));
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
