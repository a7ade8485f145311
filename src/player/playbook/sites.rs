//! The places where a player would think of putting a tower.

use std::collections::BTreeSet;

use crate::model::{Map, Path, Spot};
use crate::sim::{CompiledLevel, Point, RoadIndex};

/// On open ground, sites lie in this many rows on either side of a road, and this many tiles apart.
const ROWS: u32 = 6;
const PITCH: f64 = 0.5;
/// Along very long roads they lie further apart, so that a row has no more than this.
const LONGEST_ROW: f64 = 1_000.0;
/// More tiles than `Spot::rounded` moves a site.
const SPARE: f64 = 0.04;

/// In a fixed order, each once: the slots, a maze's cells, or points along the roads. Each has room for some tower.
pub fn sites_of(map: &Map, compiled: &CompiledLevel) -> Vec<Point> {
    let mut footprints: Vec<f64> = compiled.first_towers().into_iter().map(|kind| compiled[kind].footprint).collect();
    footprints.sort_by(f64::total_cmp);
    footprints.dedup();
    let spots = match (map.is_open(), map.has_maze()) {
        (false, _) => map.slots.clone(),
        (true, true) => {
            (0..map.width as i32).flat_map(|x| (0..map.height as i32).map(move |y| (x, y).into())).collect()
        }
        (true, false) => {
            // Rows start at the road's edge for the smallest, the middling and the largest tower.
            let mut sizes = Vec::from_iter([0, footprints.len() / 2, footprints.len().saturating_sub(1)]);
            sizes.dedup();
            sizes
                .into_iter()
                .filter_map(|size| footprints.get(size))
                .flat_map(|&size| roadside(map, compiled, size))
                .collect()
        }
    };
    let smallest = footprints.first().copied().unwrap_or_default();
    let clear = spots.into_iter().filter(|&spot| compiled.ground.obstacle(spot, smallest).is_none()).map(Point::from);
    clear.map(|at| (at.x, at.y)).collect::<BTreeSet<_>>().into_iter().map(|(x, y)| Point { x, y }).collect()
}

fn roadside(map: &Map, compiled: &CompiledLevel, footprint: f64) -> Vec<Spot> {
    let pitch = PITCH.max(map.paths.iter().map(Path::length).sum::<f64>() / LONGEST_ROW);
    let legs = (0..map.paths.len()).map(|path| compiled.routes.corners(RoadIndex(path)));
    let mut spots = Vec::new();
    for leg in legs.collect::<Vec<_>>().iter().flat_map(|corners| corners.windows(2)) {
        let (from, length) = (leg[0], leg[0].distance(leg[1]));
        let [dx, dy] = [leg[1].x - from.x, leg[1].y - from.y].map(|delta| delta / length);
        let edge = map.road_width / 2.0 + footprint;
        // From one tower's width before the leg, which takes in the outside of the bend.
        let places = (0..=((length + 2.0 * edge) / pitch) as u32).map(|step| f64::from(step) * pitch - edge);
        for (along, row, side) in places.flat_map(|at| (0..ROWS).flat_map(move |row| [(at, row, 1.0), (at, row, -1.0)]))
        {
            let site = |spare: f64| {
                let across = side * (edge + spare + f64::from(row) * PITCH);
                Spot { x: from.x + dx * along - dy * across, y: from.y + dy * along + dx * across }.rounded()
            };
            spots.extend(
                [site(0.0), site(SPARE)].into_iter().find(|&spot| compiled.ground.obstacle(spot, footprint).is_none()),
            );
        }
    }
    spots
}
