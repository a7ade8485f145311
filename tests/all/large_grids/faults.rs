//! Finds what is wrong with a grid or a map, from the tile set as it is written. It uses nothing of the solver's.

use std::collections::{HashMap, HashSet};

use wavewright::unstable::mapgen::Recipe;
use wavewright::unstable::model::Map;
use wavewright::unstable::wfc::{Face, Size, TileSet};

type Place = [i32; 3];

/// North, east, south, west, up and down, each with the index of its opposite.
const STEPS: [(Place, usize); 6] =
    [([0, -1, 0], 2), ([1, 0, 0], 3), ([0, 1, 0], 0), ([-1, 0, 0], 1), ([0, 0, 1], 5), ([0, 0, -1], 4)];

fn beside(place: Place, face: usize) -> Place {
    std::array::from_fn(|axis| place[axis] + STEPS[face].0[axis])
}

struct Placed<'a> {
    tile: &'a str,
    turn: usize,
    sockets: Vec<&'a str>,
}

/// `names` run along each row, down the rows and up the layers.
pub fn in_grid(set: &TileSet, size: Size, names: &[&str]) -> Vec<String> {
    let mut kinds = HashMap::new();
    for (tile, turn) in set.tiles.iter().flat_map(|tile| (0..usize::from(tile.turns)).map(move |turn| (tile, turn))) {
        let socket = |face: usize| &*tile.sockets[if face < 4 { (face + turn) % 4 } else { face }];
        let name = if turn == 0 { tile.name.clone() } else { format!("{} {turn}", tile.name) };
        kinds.insert(name, Placed { tile: &tile.name, turn, sockets: (0..tile.sockets.len()).map(socket).collect() });
    }
    let [width, height, layers] = [size.width, size.height, size.layers].map(|side| side as i32);
    let places = (0..layers).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
    let grid: HashMap<Place, &Placed> = places.zip(names.iter().map(|&name| &kinds[name])).collect();
    assert_eq!((grid.len(), names.len()), (size.cells(), size.cells()));

    let fits: HashSet<(&str, &str)> = set.fits.iter().flat_map(|[a, b]| [(&**a, &**b), (&**b, &**a)]).collect();
    let mut faults = Vec::new();
    for (&place, own) in &grid {
        for (face, &near) in own.sockets.iter().enumerate() {
            let is_legal = match grid.get(&beside(place, face)) {
                Some(other) => {
                    let far = other.sockets[STEPS[face].1];
                    let must_align = face >= 4 && near.ends_with('*') && far.ends_with('*');
                    fits.contains(&(near, far)) && (!must_align || own.turn == other.turn)
                }
                None => set.borders.get(&Face::ALL[face]).is_none_or(|outside| fits.contains(&(near, outside))),
            };
            faults.extend((!is_legal).then(|| format!("an illegal pair at {place:?}")));
        }
    }
    let holding = |tiles: &[String]| -> HashSet<Place> {
        grid.iter().filter(|own| tiles.iter().any(|tile| tile == own.1.tile)).map(|own| *own.0).collect()
    };
    let mut demand = |holds: bool, fault: &str| faults.extend((!holds).then(|| fault.to_owned()));
    for pin in &set.pins {
        demand(holding(&pin.tiles).contains(&pin.at.map(|along| along as i32)), "a pin is broken");
    }
    for count in &set.counts {
        let held = holding(&count.tiles).len() as u32;
        demand((count.min..=count.max.unwrap_or(u32::MAX)).contains(&held), "a count is broken");
    }
    for spacing in &set.spacing {
        let (held, reach) = (holding(&spacing.tiles), spacing.distance as i32 - 1);
        let around =
            |[x, y, z]: Place| (-reach..=reach).flat_map(move |a| (-reach..=reach).map(move |b| [x + a, y + b, z]));
        let is_alone = |&place: &Place| around(place).all(|other| other == place || !held.contains(&other));
        demand(held.iter().all(is_alone), "a spacing is broken");
    }
    demand(is_one_network(set, &grid), "the network is in parts");
    faults
}

fn is_one_network(set: &TileSet, grid: &HashMap<Place, &Placed>) -> bool {
    let is_open = |place: Place, face: usize| {
        let socket = grid.get(&place).and_then(|own| own.sockets.get(face));
        socket.is_some_and(|socket| set.connected.iter().any(|own| own == socket))
    };
    let mut unreached: HashSet<Place> =
        grid.keys().copied().filter(|&place| (0..6).any(|face| is_open(place, face))).collect();
    let mut stack = Vec::from_iter(unreached.iter().copied().next());
    while let Some(place) = stack.pop() {
        if unreached.remove(&place) {
            let joined = (0..6).filter(|&face| is_open(place, face) && is_open(beside(place, face), STEPS[face].1));
            stack.extend(joined.map(|face| beside(place, face)));
        }
    }
    unreached.is_empty()
}

/// Of a map with roads, whose terrain is of `set`.
pub fn in_map(set: &TileSet, recipe: Recipe, map: &Map) -> Vec<String> {
    let terrain = (0..map.height).flat_map(|y| (0..map.width).map(move |x| map.terrain_at(x, y).name()));
    let mut faults = in_grid(set, Size::flat(recipe.width, recipe.height), &Vec::from_iter(terrain));
    let mut demand = |holds: bool, fault: &str| faults.extend((!holds).then(|| fault.to_owned()));
    let (mut onward, mut spawns) = (HashMap::new(), HashSet::new());
    for path in &map.paths {
        let mut tiles = Vec::from_iter(path.segments().flat_map(|(from, to)| from.tiles_to(to)));
        tiles.dedup();
        let (x, y) = tiles[0];
        demand(x == 0 || y == 0 || x == map.width as i32 - 1 || y == map.height as i32 - 1, "a spawn lies inland");
        demand((recipe.length.0..=recipe.length.1).contains(&(tiles.len() as u32 - 1)), "a road has another length");
        demand(path.points.last() == map.paths[0].points.last(), "a road misses the base");
        spawns.insert(tiles[0]);
        for (at, &tile) in tiles.iter().enumerate() {
            let next = tiles.get(at + 1).copied();
            demand(*onward.entry(tile).or_insert(next) == next, "roads cross");
        }
    }
    demand(spawns.len() == recipe.roads, "a spawn is missing");
    // Roads that only ever join form a tree, which has one pair of neighbours fewer than it has tiles.
    let pairs = onward.keys().flat_map(|&(x, y)| [(x + 1, y), (x, y + 1)]).filter(|tile| onward.contains_key(tile));
    demand(pairs.count() + 1 == onward.len(), "roads touch");
    demand(onward.keys().all(|&tile| map.terrain_under(tile.into()).is_buildable()), "a road is on bad ground");
    faults
}
