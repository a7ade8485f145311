//! Adding, moving and removing the points of roads. Roads that meet stay together, unless one is edited alone.

use super::map_edit::nearest_cell;
use crate::model::{Map, Path, Spot};

/// A point is picked up from this many tiles away, and a leg from this many.
const POINT_REACH: f64 = 0.45;
const LEG_REACH: f64 = 0.4;

/// One point of one of a map's paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub path: usize,
    point: usize,
}

/// Which roads an edit is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Shared,
    Alone,
}

impl Handle {
    /// The `selected` road is looked at first.
    pub fn near(map: &Map, selected: usize, spot: Spot) -> Option<Self> {
        [selected].into_iter().chain(0..map.paths.len()).find_map(|path| {
            let point = map.paths.get(path)?.points.iter().position(|point| point.distance(spot) < POINT_REACH)?;
            Some(Self { path, point })
        })
    }

    pub fn spot(self, map: &Map) -> Spot {
        map.paths[self.path].points[self.point]
    }
}

/// The points that move with this one.
pub fn take_hold(map: &mut Map, handle: Handle, scope: Scope) -> Vec<Handle> {
    if scope == Scope::Alone {
        return vec![handle];
    }
    let spot = handle.spot(map);
    add_junctions(map, spot);
    let handles = map.paths.iter().enumerate().flat_map(|(path, own)| {
        let points = own.points.iter().enumerate().filter(|(_, point)| point.key() == spot.key());
        points.map(move |(point, _)| Handle { path, point })
    });
    handles.collect()
}

/// A road may join another in the middle of a leg. Where moving `spot` would move that leg, it gets a point there.
fn add_junctions(map: &mut Map, spot: Spot) {
    let all = map.paths.clone();
    for (index, path) in map.paths.iter_mut().enumerate().filter(|(_, path)| !path.maze) {
        let others = all.iter().enumerate().filter(|(other, _)| *other != index).flat_map(|(_, own)| &own.points);
        for &junction in [&spot].into_iter().chain(others) {
            let is_on_it = |(from, to): (Spot, Spot)| {
                let ends = [from.key(), to.key()];
                let moves = junction == spot || ends.contains(&spot.key());
                moves && !ends.contains(&junction.key()) && junction.distance_to_segment(from, to) < Spot::ROUNDING
            };
            let leg = path.segments().position(is_on_it);
            leg.inspect(|leg| path.points.insert(leg + 1, junction));
        }
    }
}

/// A maze's points are on cells, and so are any that go with them.
pub fn move_points(map: &mut Map, held: &[Handle], to: Spot) {
    let is_in_a_maze = held.iter().any(|own| map.paths.get(own.path).is_some_and(|path| path.maze));
    let to = if is_in_a_maze { nearest_cell(map, to) } else { to };
    for handle in held {
        // An undo in the middle of the drag may have taken it.
        if let Some(point) = map.paths.get_mut(handle.path).and_then(|path| path.points.get_mut(handle.point)) {
            *point = to;
        }
    }
}

pub fn remove_point(map: &mut Map, handle: Handle, scope: Scope) {
    let gone = map.paths[handle.path].points.remove(handle.point);
    for (_, path) in map.paths.iter_mut().enumerate().filter(|own| scope == Scope::Shared && own.0 != handle.path) {
        path.points.retain(|point| point.key() != gone.key());
    }
}

/// Puts a point into the leg of this road that `near` is on, or else at its end.
pub fn add_point(map: &mut Map, index: usize, near: Spot, point: Spot, scope: Scope) {
    let path = &mut map.paths[index];
    let leg = path.segments().enumerate().find(|(_, (from, to))| near.distance_to_segment(*from, *to) < LEG_REACH);
    let Some((leg, (from, to))) = leg else { return path.points.push(point) };
    path.points.insert(leg + 1, point);
    let is_maze = path.maze;
    let shared_leg = |path: &Path| path.segments().position(|own| own == (from, to) || own == (to, from));
    for (other, path) in map.paths.iter_mut().enumerate() {
        if scope == Scope::Shared && other != index && path.maze == is_maze {
            shared_leg(path).inspect(|leg| path.points.insert(leg + 1, point));
        }
    }
}
