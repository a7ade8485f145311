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

/// The slots under it go, and a building that stands on the same spot. Says so, if there were any.
pub fn place(map: &mut Map, building: Building) -> Option<String> {
    let (covered, noun) = (building.tiles(), if building.is_base { "base" } else { "building" });
    let slots = Vec::from_iter(map.slots.extract_if(.., |slot| covered.contains(&slot.tile())));
    let replaced = map.buildings.extract_if(.., |other| other.at == building.at).count();
    map.buildings.push(building);
    let slots = match slots[..] {
        [] => None,
        [only] => Some(format!("the slot at {only}")),
        _ => Some(format!("{} slots", slots.len())),
    };
    let gone =
        Vec::from_iter(slots.into_iter().chain((replaced > 0).then(|| "the building that stood there".to_owned())));
    (!gone.is_empty())
        .then(|| format!("Removed {} to make room for the {noun}. Undo takes this back.", gone.join(" and ")))
}
