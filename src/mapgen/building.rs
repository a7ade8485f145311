//! Puts a solved building on a map.

use crate::model::{Building, Map, Spot};
use crate::wfc::{Rules, Solution};

/// The building seen from above, with its centre at the origin. A block counts as a storey if it is part of the
/// tile set's network or, with no network, if it has any shape.
pub fn footprint(rules: &Rules, solution: &Solution, seed: u32) -> Building {
    let size = solution.size;
    let is_storey = |cell: usize| {
        let (tile, connected) = (rules.tile(solution.variants[cell].into()), &rules.set.connected);
        if connected.is_empty() {
            tile.colour.is_some() || !tile.solids.is_empty()
        } else {
            tile.sockets.iter().any(|own| connected.contains(own))
        }
    };
    let symbol =
        |x, y| match (0..size.layers).filter_map(|z| size.cell([x, y, z])).filter(|&cell| is_storey(cell)).count() {
            0 => '.',
            storeys => char::from(b'0' + storeys.min(9) as u8),
        };
    let storeys = (0..size.height).map(|y| (0..size.width).map(|x| symbol(x, y)).collect()).collect();
    Building {
        at: Spot::default(),
        storeys,
        is_base: false,
        tile_set: rules.set.name.clone(),
        layers: size.layers,
        seed,
    }
}

/// The slots under it go. A new base takes the place of one that stands there.
pub fn place(map: &mut Map, building: Building) {
    let covered = building.tiles();
    map.slots.retain(|slot| !covered.contains(&slot.tile()));
    map.buildings.retain(|other| other.at != building.at);
    map.buildings.push(building);
}
