//! The map's paths, laid end to end on one axis, so that one number says where an enemy is.

use super::{Distance, Point};
use crate::model::{Path, PathId};

/// Roads start this far apart on the axis: further than the longest is long, or than anything walks in a fight.
const ROAD_PITCH: i64 = 1 << 46;
const DIRECTION_BITS: u32 = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoadIndex(pub usize);

impl RoadIndex {
    pub(super) fn of(along: Distance) -> Self {
        Self((along.0 / ROAD_PITCH) as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Road {
    pub id: PathId,
    pub start: Distance,
    pub end: Distance,
    pub first_segment: u32,
}

/// A straight piece, which owns the axis from `start` up to but not including `end`.
#[derive(Clone, Debug)]
pub struct Segment {
    pub start: Distance,
    pub end: Distance,
    pub from: Point,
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
}

pub fn compile(paths: &[Path]) -> (Vec<Road>, Vec<Segment>) {
    let (mut roads, mut segments) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        let start = Distance(index as i64 * ROAD_PITCH);
        let (first_segment, mut end) = (segments.len() as u32, start);
        for (from, to) in path.segments() {
            let (from, to) = (Point::from(from), Point::from(to));
            let length = from.distance(to);
            if length > Distance::ZERO {
                let direction = [to.x - from.x, to.y - from.y].map(|delta| (delta.0 << DIRECTION_BITS) / length.0);
                segments.push(Segment { start: end, end: end + length, from, direction });
                end += length;
            }
        }
        roads.push(Road { id: path.id.clone(), start, end, first_segment });
    }
    (roads, segments)
}

/// The index of the segment that `along` is on.
pub(super) fn segment_at(segments: &[Segment], along: Distance) -> usize {
    segments.partition_point(|segment| segment.end <= along)
}
