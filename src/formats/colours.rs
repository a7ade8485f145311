//! The colours that the editor and the pictures in exported files share, as `0xRRGGBB`.

use crate::model::Terrain;

pub const ROAD: u32 = 0xd9bf8c;
pub const ROAD_EDGE: u32 = 0xa58a58;
pub const WALL: u32 = 0x565d6b;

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
