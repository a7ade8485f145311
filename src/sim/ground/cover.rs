//! The stretches of road that lie within a circle.

use super::road::Segment;
use crate::model::floor;
use crate::sim::{Distance, Point, RoadIndex, Routes};

/// More than a position's rounding can move it.
const MARGIN: f64 = 3.0;

/// Nothing outside `first..=last` is in range, and everything in `sure_first..=sure_last` is.
/// The slivers between are left to the exact test.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub first: Distance,
    pub last: Distance,
    pub sure_first: Distance,
    pub sure_last: Distance,
}

impl Stretch {
    /// What lies ahead of an enemy that has passed the last stretch.
    pub const BEYOND: Self =
        Self { first: Distance(1 << 60), last: Distance(1 << 60), sure_first: Distance(1), sure_last: Distance(0) };

    #[inline(always)]
    pub fn is_sure_at(&self, along: Distance) -> bool {
        (self.sure_first..=self.sure_last).contains(&along)
    }
}

/// Appends the stretches in the order of the axis. What is within `sure` is surely in range.
pub fn add_stretches(routes: &Routes, centre: Point, radius: Distance, sure: Distance, stretches: &mut Vec<Stretch>) {
    let own = stretches.len();
    for stretch in around(routes, centre, radius, sure) {
        match stretches[own..].last_mut() {
            Some(before) if before.sure_last + Distance(1) == stretch.sure_first => {
                (before.last, before.sure_last) = (stretch.last, stretch.sure_last);
            }
            _ => stretches.push(stretch),
        }
    }
}

/// No enemy walks less than this before it is on one of them.
pub fn lead_to(routes: &Routes, stretches: &[Stretch]) -> Distance {
    let walks = stretches.iter().map(|own| own.first - routes[RoadIndex::of(own.first)].start);
    walks.min().unwrap_or(Stretch::BEYOND.first)
}

/// The stretches before they are joined: at most one on each segment, and no two overlapping.
#[inline]
pub fn around(
    routes: &Routes,
    centre: Point,
    radius: Distance,
    sure: Distance,
) -> impl DoubleEndedIterator<Item = Stretch> {
    // As `chord`, with its first test kept out of floating point. Auras in a crowd spend much of their time here.
    let reach = radius + Distance(2 * MARGIN as i64 + 1);
    let near = routes.segments.iter().filter(move |segment| segment.may_be_within(reach, centre));
    near.filter_map(move |segment| {
        let (first, last) = chord_of_near(segment, centre, radius.0 as f64 + MARGIN)?;
        let (sure_first, sure_last) =
            chord_of_near(segment, centre, sure.0 as f64 - MARGIN).unwrap_or((last + Distance(1), last));
        Some(Stretch { first, last, sure_first, sure_last })
    })
}

#[inline]
fn chord(segment: &Segment, centre: Point, radius: f64) -> Option<(Distance, Distance)> {
    segment.may_be_within(Distance((radius + MARGIN) as i64), centre).then(|| chord_of_near(segment, centre, radius))?
}

#[inline(always)]
fn chord_of_near(segment: &Segment, centre: Point, radius: f64) -> Option<(Distance, Distance)> {
    let [dx, dy] = segment.direction();
    let (x, y) = ((centre.x - segment.from.x).0 as f64, (centre.y - segment.from.y).0 as f64);
    let (squared_length, across) = (dx * dx + dy * dy, x * dy - y * dx);
    let room = radius * radius * squared_length - across * across;
    if radius < 0.0 || room < 0.0 {
        return None;
    }
    let (middle, half) = ((x * dx + y * dy) / squared_length, room.sqrt() / squared_length);
    let first = segment.start + Distance(-floor(half - middle)).max(Distance::ZERO);
    let last = (segment.start + Distance(floor(middle + half))).min(segment.end - Distance(1));
    (first <= last).then_some((first, last))
}

/// The pieces of the paths' own roads that lie within `radius` of `centre`.
pub fn ground_in_range(routes: &Routes, centre: Point, radius: Distance) -> impl Iterator<Item = (Distance, Distance)> {
    routes.segments_of(0..routes.paths).iter().filter_map(move |segment| chord(segment, centre, radius.0 as f64))
}

/// The same of all roads but detours.
pub fn stretches_in_range(
    routes: &Routes,
    centre: Point,
    radius: Distance,
) -> impl Iterator<Item = (Distance, Distance)> {
    routes.segments_of(0..routes.lanes).iter().filter_map(move |segment| chord(segment, centre, radius.0 as f64))
}

/// Tiles of each road, detours aside, that lie within `radius` of `centre`. For a path that wanders, the mean.
pub fn road_in_range(routes: &Routes, centre: Point, radius: Distance) -> Vec<f64> {
    let mut tiles = vec![0.0; routes.lanes];
    for (first, last) in stretches_in_range(routes, centre, radius) {
        tiles[RoadIndex::of(first).0] += (last - first).tiles();
    }
    for (tiles, path) in tiles.iter_mut().zip(&routes.roads).filter(|(_, path)| !path.ways.is_empty()) {
        let chords =
            routes.segments_of(path.ways.clone()).iter().filter_map(|segment| chord(segment, centre, radius.0 as f64));
        *tiles = chords.map(|(first, last)| (last - first).tiles()).sum::<f64>() / path.ways.len() as f64;
    }
    tiles
}

/// Tiles of each road that a tower could shoot at from there.
pub fn road_covered(routes: &Routes, at: Point, range: Distance, min_range: Distance) -> Vec<f64> {
    let mut tiles = road_in_range(routes, at, range);
    if min_range > Distance::ZERO {
        let too_near = road_in_range(routes, at, min_range);
        tiles.iter_mut().zip(too_near).for_each(|(tiles, too_near)| *tiles = (*tiles - too_near).max(0.0));
    }
    tiles
}
