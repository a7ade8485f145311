//! The colours that the editor and the pictures in exported files share, as `0xRRGGBB`.

use crate::model::Terrain;

pub const ROAD: u32 = 0xd9bf8c;
pub const ROAD_EDGE: u32 = 0xa58a58;
pub const WALL: u32 = 0x565d6b;

pub fn enemy(row: usize) -> u32 {
    [0xf2635c, 0x56b4e9, 0xf5c542, 0xb58cf0, 0x3fd0b0, 0xff9a4d, 0xf08cc0, 0xb5dc5a, 0x7f8ff4, 0xc9ced6][row % 10]
}

pub fn tower(row: usize) -> u32 {
    enemy(row * 3 + 1)
}

pub fn terrain(terrain: Terrain) -> u32 {
    match terrain {
        Terrain::Grass => 0x6c9a5b,
        Terrain::Sand => 0xc9c08e,
        Terrain::Tree => 0x5a8a50,
        Terrain::Forest => 0x3c6b42,
        Terrain::Sea => 0x4585b5,
        Terrain::Rock => 0x7d8478,
    }
}
