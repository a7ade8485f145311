//! What a tile set says of its tiles.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Point, Terrain, Tile, TileSet, Tiles};
use super::properties::Properties;
use crate::formats::drawing::{Traits, listed};

#[derive(Default)]
pub struct Palette {
    pub name: String,
    /// The point of a tile object that its position gives, as shares of its width and height.
    pub anchor: [f64; 2],
    /// How far a tile is drawn from its place, in pixels of its image.
    pub offset: Point,
    size: [f64; 2],
    /// By their ids within the set.
    tiles: HashMap<u32, Known>,
}

#[derive(Default)]
pub struct Known {
    /// With its flags.
    pub class: String,
    /// The terrains that cover all of it, and those that cover only some.
    pub terrain: String,
    pub fringe: String,
    size: Option<[f64; 2]>,
}

/// A class or a name, with the flags that are set.
pub fn class_of(kind: &str, properties: &Properties) -> String {
    listed([kind.to_owned()].into_iter().chain(Traits::of(properties.all()).class))
}

impl Palette {
    pub fn tile(&self, id: u32) -> Option<&Known> {
        self.tiles.get(&id)
    }

    /// Of a tile's image, in pixels; 0 if the set does not say.
    pub fn size(&self, id: u32) -> [f64; 2] {
        self.tile(id).and_then(|tile| tile.size).unwrap_or(self.size)
    }
}

impl Known {
    fn of(tile: &Tile, terrains: &[String]) -> Self {
        let size = [tile.width.or(tile.imagewidth), tile.height.or(tile.imageheight)];
        let size = size[0].zip(size[1]).map(<[f64; 2]>::from);
        let mut known = Self { class: class_of(&tile.kind, &tile.properties), size, ..Self::default() };
        known.paint(&named(&tile.terrain, terrains, 0));
        known
    }

    /// With the terrain at each corner, or at each side, or at both in turn.
    fn paint(&mut self, around: &[Option<&String>]) {
        let all = Vec::from_iter(around.iter().flatten().copied());
        let covers = |first: usize| around.iter().skip(first).step_by(around.len().div_ceil(4)).all(Option::is_some);
        let is_whole = all.len() >= 4 && all.iter().all(|own| *own == all[0]) && (covers(0) || covers(1));
        let names = if is_whole { &mut self.terrain } else { &mut self.fringe };
        *names = listed([&*names].into_iter().chain(all));
    }
}

/// The terrains that a list of numbers names, where the `first` number means the first of them.
fn named<'a>(numbers: &Value, terrains: &'a [String], first: u64) -> Vec<Option<&'a String>> {
    let terrain = |number: &Value| terrains.get(usize::try_from(number.as_u64()?.checked_sub(first)?).ok()?);
    numbers.as_array().into_iter().flatten().take(8).map(terrain).collect()
}

impl From<TileSet> for Palette {
    fn from(set: TileSet) -> Self {
        let alignment =
            Some(set.objectalignment.as_str()).filter(|own| !["", "unspecified"].contains(own)).unwrap_or("bottomleft");
        let share = |near, far| f64::midpoint(f64::from(!alignment.contains(near)), f64::from(alignment.contains(far)));
        let name = |own: &Terrain| listed([&own.name, &class_of(&own.class, &own.properties)]);
        let terrains = Vec::from_iter(set.terrains.iter().map(name));
        let mut tiles: HashMap<_, _> = match &set.tiles {
            Tiles::Listed(tiles) => tiles.iter().map(|tile| (tile.id, Known::of(tile, &terrains))).collect(),
            Tiles::Keyed(tiles) => {
                tiles.iter().filter_map(|(id, tile)| Some((id.parse().ok()?, Known::of(tile, &terrains)))).collect()
            }
        };
        for (&id, properties) in &set.tileproperties {
            let tile = tiles.entry(id).or_default();
            tile.class = class_of(&tile.class, properties);
        }
        for brushes in &set.wangsets {
            let mut terrains = Vec::from_iter(brushes.colors.iter().map(name));
            // The only terrain of a set is what the set is named after.
            if let [only] = &mut terrains[..] {
                *only = listed([only, &brushes.name]);
            }
            for tile in &brushes.wangtiles {
                tiles.entry(tile.tileid).or_default().paint(&named(&tile.wangid, &terrains, 1));
            }
        }
        let (anchor, size) = ([share("left", "right"), share("top", "bottom")], [set.tilewidth, set.tileheight]);
        Self { name: set.name, anchor, offset: set.tileoffset, size, tiles }
    }
}
