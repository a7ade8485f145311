//! The map editor's tools.

use crate::model::{Action, Build, Map, Path, Spot, Terrain, Tower, unused_id};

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

/// Slots and terrain outside the new size go, and path points that were on the map are pulled in.
pub fn resize(map: &mut Map, width: u32, height: u32) {
    let old = map.clone();
    (map.width, map.height) = (width, height);
    map.slots = old.slots.iter().copied().filter(|&slot| map.contains(slot)).collect();
    map.terrain =
        old.terrain.iter().take(height as usize).map(|row| row.chars().take(width as usize).collect()).collect();
    let bounds = Map::bare(width, height);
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
    map.paths.push(Path { id: id.as_str().into(), points: Vec::new() });
}

/// Puts a point into the leg that `near` is on, or else at the end, and gives its index.
pub fn add_point(path: &mut Path, near: Spot, point: Spot) -> usize {
    let leg = path.segments().position(|(from, to)| near.distance_to_segment(from, to) < 0.4);
    let index = leg.map_or(path.points.len(), |leg| leg + 1);
    path.points.insert(index, point);
    index
}

/// What a list of builds leaves standing, if gold never runs short, before this wave, counted from 1.
pub fn standing(builds: &[Build], wave: u32) -> Vec<&Build> {
    let mut towers: Vec<&Build> = Vec::new();
    for build in builds.iter().take_while(|build| build.wave <= wave) {
        towers.retain(|tower| tower.at.key() != build.at.key());
        towers.extend((build.action != Action::Sell).then_some(build));
    }
    towers
}

/// Adds a build or an upgrade after the others that are due by then, or says why it cannot go there.
pub fn place(builds: &mut Vec<Build>, tower: &Tower, at: Spot, wave: u32, time: f64) -> Result<(), String> {
    let index = builds.iter().take_while(|build| (build.wave, build.time) <= (wave, time)).count();
    let base = standing(&builds[..index], wave).into_iter().find(|own| own.at.key() == at.key()).map(|own| &own.tower);
    let action = match (&tower.upgrades_from, base) {
        (None, None) => Action::Build,
        (Some(needed), Some(base)) if needed == base => Action::Upgrade,
        (Some(needed), _) => return Err(format!("{} goes on a standing {needed}.", tower.title())),
        (None, Some(base)) => return Err(format!("A {base} stands there; right-click to remove it.")),
    };
    builds.insert(index, Build { tower: tower.id.clone(), at, wave, time, action });
    Ok(())
}
