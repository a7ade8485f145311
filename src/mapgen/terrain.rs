//! Fills a part of a map with terrain, around all that must stay.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use crate::model::{Map, Spot, Terrain};
use crate::seed::mix;
use crate::wfc::{Image, Request, Rules, Size, Tile, TileSet, Unsolved, solve};

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub least: (i32, i32),
    pub most: (i32, i32),
}

impl Region {
    pub fn between(a: Spot, b: Spot) -> Self {
        let (a, b) = (a.tile(), b.tile());
        Self { least: (a.0.min(b.0), a.1.min(b.1)), most: (a.0.max(b.0), a.1.max(b.1)) }
    }

    fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.least.0..=self.most.0).contains(&x) && (self.least.1..=self.most.1).contains(&y)
    }
}

/// New terrain for the region. Pinned tiles stay, and the ground stays buildable under roads, slots and buildings,
/// and all over a maze but for its walls.
pub fn reroll(map: &mut Map, region: Region, tiles: &Rules, seed: u32, cancel: &AtomicBool) -> Result<(), Unsolved> {
    // The tile set's own pins are for its own grid; a map has its own.
    let mut unpinned = tiles.clone();
    unpinned.set.pins.clear();
    let (tiles, kinds) = (&unpinned, terrain_of_variants(tiles)?);
    let those =
        |test: &dyn Fn(Terrain) -> bool| Vec::from_iter((0..kinds.len()).filter(|&variant| test(kinds[variant])));
    // With a rim of the tiles around it, so that the new terrain meets the old.
    let (left, top) = ((region.least.0 - 1).max(0), (region.least.1 - 1).max(0));
    let (right, bottom) =
        ((region.most.0 + 1).min(map.width as i32 - 1), (region.most.1 + 1).min(map.height as i32 - 1));
    if left > right || top > bottom {
        return Ok(());
    }
    let size = Size::flat((right - left + 1) as u32, (bottom - top + 1) as u32);
    let tile_of = |cell: usize| (left + size.place(cell)[0] as i32, top + size.place(cell)[1] as i32);
    let pinned: HashSet<_> = map.pinned.iter().map(|tile| tile.tile()).collect();
    let mut in_use = map.road_tiles();
    in_use.extend(
        map.slots.iter().map(|slot| slot.tile()).chain(map.buildings.iter().flat_map(|building| building.tiles())),
    );
    if map.has_maze() {
        let walls: HashSet<_> = map.walls.iter().map(|wall| wall.tile()).collect();
        in_use.extend((0..size.cells()).map(tile_of).filter(|tile| !walls.contains(tile)));
    }
    let stays = |cell: usize| !region.contains(tile_of(cell)) || pinned.contains(&tile_of(cell));
    let present = |cell: usize| those(&|kind| kind == map.terrain_under(tile_of(cell).into()));
    // Terrain painted by hand may break the tile set's rules. Where it does, it stays but binds nothing.
    let is_lawful = |cell: usize| {
        let mut sides = size.neighbours(cell).into_iter().enumerate().filter_map(|(face, other)| Some((face, other?)));
        sides.all(|(face, other)| {
            let binds = stays(other) || !region.contains(tile_of(cell));
            !binds
                || present(other).is_empty()
                || present(cell)
                    .iter()
                    .any(|&own| present(other).iter().any(|far| tiles.partners[face][own].contains(far)))
        })
    };
    let pins = (0..size.cells()).filter_map(|cell| match stays(cell) {
        true => Some((cell, present(cell))).filter(|pin| !pin.1.is_empty() && is_lawful(cell)),
        false => in_use.contains(&tile_of(cell)).then(|| (cell, those(&Terrain::is_buildable))),
    });
    let solution = solve(&Request { rules: tiles, size, seed, pins: pins.collect() }, cancel)?;
    for cell in (0..size.cells()).filter(|&cell| !stays(cell)) {
        map.set_terrain(tile_of(cell).into(), kinds[usize::from(solution.variants[cell])]);
    }
    Ok(())
}

fn terrain_of_variants(tiles: &Rules) -> Result<Vec<Terrain>, Unsolved> {
    let kind = |variant: usize| {
        let (name, known) = (&tiles.tile(variant).name, Terrain::ALL.map(Terrain::name).join(", "));
        terrain_of(tiles.tile(variant)).ok_or_else(|| {
            Unsolved::Refused(format!(
                "terrain tile \"{name}\" cannot go on a map: its name must start with one of {known}"
            ))
        })
    };
    (0..tiles.variants.len()).map(kind).collect()
}

fn terrain_of(tile: &Tile) -> Option<Terrain> {
    Terrain::ALL.into_iter().find(|kind| tile.name.to_lowercase().starts_with(kind.name()))
}

/// By kind of terrain: the images that a tile set has for it, each with its tile's weight.
#[derive(Default)]
pub struct TerrainImages([Vec<(Image, f64)>; Terrain::ALL.len()]);

impl TerrainImages {
    pub fn of(set: &TileSet) -> Self {
        let mut images = Self::default();
        for tile in &set.tiles {
            if let Some((kind, image)) = terrain_of(tile).zip(tile.image.clone()) {
                images.0[kind as usize].push((image, tile.weight));
            }
        }
        images
    }

    /// A map holds only each tile's kind. Of several images for it, the place picks one, by their weights.
    pub fn at(&self, kind: Terrain, column: u32, row: u32) -> Option<&Image> {
        let images = &self.0[kind as usize];
        let share = f64::from(mix(u64::from(column) << 32 | u64::from(row)) as u32) / f64::from(u32::MAX);
        let mut left = share * images.iter().map(|own| own.1).sum::<f64>();
        let drawn = images.iter().find(|own| {
            left -= own.1;
            left < 0.0
        });
        drawn.or(images.first()).map(|own| &own.0)
    }
}
