//! The map editor's tools.

use crate::model::{Map, Path, Spot, Terrain, unused_id};

pub fn tile_at(spot: Spot) -> Spot {
    spot.tile().into()
}

pub fn add_slot(map: &mut Map, tile: Spot) {
    if map.is_buildable(tile) && map.slots.iter().all(|&slot| tile_at(slot) != tile) {
        map.slots.push(tile);
    }
}

pub fn remove_slots(map: &mut Map, tile: Spot) {
    map.slots.retain(|&slot| tile_at(slot) != tile);
}

/// A wall takes the tile's slot with it. None goes on a maze's own points.
pub fn wall(map: &mut Map, tile: Spot, is_wall: bool) {
    let is_a_stop = map.paths.iter().any(|path| path.maze && path.points.contains(&tile));
    if !is_wall {
        map.walls.retain(|&other| other != tile);
    } else if map.contains(tile) && !is_a_stop && !map.walls.contains(&tile) {
        map.walls.push(tile);
        remove_slots(map, tile);
    }
}

/// A road that becomes a maze keeps only its ends, on the nearest cells.
pub fn set_maze(map: &mut Map, index: usize, is_maze: bool) {
    let ends = map.paths[index].points.first().into_iter().chain(map.paths[index].points.iter().skip(1).next_back());
    let ends = ends.map(|&end| nearest_cell(map, end)).collect();
    let path = &mut map.paths[index];
    path.maze = is_maze;
    if is_maze {
        path.points = ends;
    }
}

pub fn nearest_cell(map: &Map, spot: Spot) -> Spot {
    let (x, y) = spot.tile();
    (x.min(map.width as i32 - 1).max(0), y.min(map.height as i32 - 1).max(0)).into()
}

pub fn pin(map: &mut Map, tile: Spot, is_pinned: bool) {
    if !is_pinned {
        map.pinned.retain(|&other| other != tile);
    } else if map.contains(tile) && !map.pinned.contains(&tile) {
        map.pinned.push(tile);
    }
}

/// Terrain that cannot be built on takes the tile's slot with it.
pub fn paint(map: &mut Map, tile: Spot, terrain: Terrain) {
    if map.contains(tile) && map.terrain_under(tile) != terrain {
        map.set_terrain(tile, terrain);
    }
    if !terrain.is_buildable() {
        remove_slots(map, tile);
    }
}

/// Removes the slots that a road has covered since `before`.
pub fn remove_covered_slots(map: &mut Map, before: &Map) {
    let is_clear = |map: &Map, slot: Spot| map.distance_to_road(slot) > 0.6;
    map.slots = map.slots.iter().copied().filter(|&slot| is_clear(map, slot) || !is_clear(before, slot)).collect();
}

/// Slots, walls and terrain outside the new size go, and path points that were on the map are pulled in.
pub fn resize(map: &mut Map, width: u32, height: u32) {
    let old = map.clone();
    (map.width, map.height) = (width, height);
    map.slots = old.slots.iter().copied().filter(|&slot| map.contains(slot)).collect();
    map.terrain =
        old.terrain.iter().take(height as usize).map(|row| row.chars().take(width as usize).collect()).collect();
    let bounds = Map::bare(width, height);
    map.walls.retain(|&tile| bounds.contains(tile));
    map.pinned.retain(|&tile| bounds.contains(tile));
    for path in &mut map.paths {
        for point in path.points.iter_mut().filter(|point| old.contains(**point) && !bounds.contains(**point)) {
            *point = Spot { x: point.x.min(f64::from(width) - 1.0), y: point.y.min(f64::from(height) - 1.0) };
        }
        path.points.dedup();
    }
}

/// An empty path, for the next clicks to draw.
pub fn add_path(map: &mut Map) {
    let id = unused_id("road", map.paths.iter().map(|path| path.id.as_ref()));
    map.paths.push(Path { maze: map.has_maze(), ..Path::new(&id, Vec::new()) });
}

/// Puts a point into the leg that `near` is on, or else at the end, and gives its index.
pub fn add_point(path: &mut Path, near: Spot, point: Spot) -> usize {
    let leg = path.segments().position(|(from, to)| near.distance_to_segment(from, to) < 0.4);
    let index = leg.map_or(path.points.len(), |leg| leg + 1);
    path.points.insert(index, point);
    index
}
