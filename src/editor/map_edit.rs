//! The map editor's tools.

use crate::model::{Map, Obstacle, Path, Spot, Terrain, unused_id};

pub fn tile_at(spot: Spot) -> Spot {
    spot.tile().into()
}

/// Why a brush left a tile as it was. Reads on from "Not done:".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unpainted {
    #[error("a tower there would stand {0}{advice}", advice = advice(*.0))]
    Slot(Obstacle),
    #[error("a wall cannot go on a point that a maze leads through")]
    WallOnAStop,
}

fn advice(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Terrain(_) => "; paint grass or sand there first, with Terrain",
        Obstacle::Wall => "; erase it first, with Walls",
        _ => "",
    }
}

/// What keeps a slot off a tile.
pub fn obstacle_to_slot(map: &Map, tile: Spot) -> Option<Obstacle> {
    if map.is_buildable(tile) || has_slot(map, tile) {
        return None;
    }
    let obstacles = [
        (!map.contains(tile), Obstacle::Edge),
        (map.buildings.iter().any(|building| building.tiles().contains(&tile.tile())), Obstacle::Building),
        (map.walls.contains(&tile), Obstacle::Wall),
        (!map.is_clear_of_roads(tile), Obstacle::Road),
    ];
    Some(obstacles.into_iter().find(|own| own.0).map_or(Obstacle::Terrain(map.terrain_under(tile)), |own| own.1))
}

pub fn add_slot(map: &mut Map, tile: Spot) {
    if map.is_buildable(tile) && !has_slot(map, tile) {
        map.slots.push(tile);
    }
}

/// Adds a slot, or says why it cannot.
pub fn paint_slot(map: &mut Map, tile: Spot) -> Result<(), Unpainted> {
    add_slot(map, tile);
    obstacle_to_slot(map, tile).map_or(Ok(()), |obstacle| Err(Unpainted::Slot(obstacle)))
}

fn has_slot(map: &Map, tile: Spot) -> bool {
    map.slots.iter().any(|&slot| tile_at(slot) == tile)
}

pub fn remove_slots(map: &mut Map, tile: Spot) {
    map.slots.retain(|&slot| tile_at(slot) != tile);
}

/// A wall takes the tile's slot with it. None goes on a maze's own points.
pub fn wall(map: &mut Map, tile: Spot, is_wall: bool) -> Result<(), Unpainted> {
    let is_a_stop = map.paths.iter().any(|path| path.maze && path.points.contains(&tile));
    if !is_wall {
        map.walls.retain(|&other| other != tile);
    } else if is_a_stop {
        return Err(Unpainted::WallOnAStop);
    } else if map.contains(tile) && !map.walls.contains(&tile) {
        map.walls.push(tile);
        remove_slots(map, tile);
    }
    Ok(())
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
    let stays = |&slot: &Spot| map.is_clear_of_roads(slot) || !before.is_clear_of_roads(slot);
    map.slots = map.slots.iter().copied().filter(stays).collect();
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
