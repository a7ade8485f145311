//! The part of a Tiled map that matters here. Lengths are in pixels.

use std::io::Read;

use base64::Engine;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::properties::Properties;

/// The bits of a tile's id that do not flip or turn it.
pub const ID_BITS: u32 = 0x0fff_ffff;

#[derive(Default, Deserialize)]
pub struct Document {
    pub width: u32,
    pub height: u32,
    pub tilewidth: f64,
    pub tileheight: f64,
    #[serde(default)]
    pub orientation: String,
    #[serde(default)]
    pub infinite: bool,
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub tilesets: Vec<TileSet>,
    #[serde(default)]
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileSet {
    pub name: String,
    pub firstgid: u32,
    /// The file that holds all the rest.
    pub source: Option<String>,
    /// Which point of a tile object its position gives; the bottom left unless set.
    pub objectalignment: String,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Point,
    pub tiles: Tiles,
    pub wangsets: Vec<TerrainSet>,
    /// Before Tiled 1.5, in place of `wangsets`.
    pub terrains: Vec<Terrain>,
    /// Before Tiled 1.2: by tile.
    pub tileproperties: std::collections::BTreeMap<u32, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TerrainSet {
    pub name: String,
    pub colors: Vec<Terrain>,
    pub wangtiles: Vec<TerrainTile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Terrain {
    pub name: String,
    pub class: String,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TerrainTile {
    pub tileid: u32,
    /// The terrain at each side and corner in turn, counted from 1.
    pub wangid: Value,
}

/// Before Tiled 1.2, they were an object.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Tiles {
    Listed(Vec<Tile>),
    Keyed(std::collections::BTreeMap<String, Tile>),
}

impl Default for Tiles {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    /// Tiled 1.9 calls it `class`.
    #[serde(rename = "type", alias = "class")]
    pub kind: String,
    pub properties: Properties,
    /// Before Tiled 1.5: the terrain at each corner, counted from 0.
    pub terrain: Value,
    /// Of an image of its own, and of the part of that which it shows.
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
}

/// Of tiles, of objects, or of other layers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub offsetx: f64,
    pub offsety: f64,
    pub data: Option<Data>,
    /// In an infinite map, in place of `data`.
    pub chunks: Vec<Chunk>,
    pub compression: String,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    pub properties: Properties,
}

/// Its place and size are in tiles.
#[derive(Deserialize)]
pub struct Chunk {
    pub x: i16,
    pub y: i16,
    pub width: u16,
    pub height: u16,
    pub data: Data,
}

pub enum Data {
    Ids(Vec<u32>),
    Base64(String),
}

/// By hand, because an untagged enum would hold every id as a much larger value first.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&serde_json::value::RawValue>::deserialize(deserializer)?.get();
        let data = if raw.starts_with('"') {
            serde_json::from_str(raw).map(Self::Base64)
        } else {
            serde_json::from_str(raw).map(Self::Ids)
        };
        data.map_err(serde::de::Error::custom)
    }
}

/// What it leaves unset, its template gives.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub name: Option<String>,
    #[serde(rename = "type", alias = "class")]
    pub kind: Option<String>,
    pub visible: Option<bool>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// In degrees, clockwise about `x` and `y`.
    pub rotation: Option<f64>,
    /// Set for an object that shows a tile.
    pub gid: Option<u32>,
    pub polyline: Option<Vec<Point>>,
    pub polygon: Option<Vec<Point>>,
    pub text: Option<IgnoredAny>,
    pub template: Option<String>,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
pub struct Template {
    pub object: Object,
    pub tileset: Option<TileSet>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Data {
    /// Each tile's id.
    pub fn ids(&self, compression: &str, count: usize) -> Result<Vec<u32>, String> {
        let ids = match self {
            Self::Ids(ids) => ids.clone(),
            Self::Base64(text) => unpack(text, compression, count).map_err(|cause| cause.to_string())?,
        };
        if ids.len() != count {
            return Err(format!("it does not have the {count} tiles that its size needs"));
        }
        Ok(ids.into_iter().map(|id| id & ID_BITS).collect())
    }
}

fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let (packed, mut bytes) = (base64::prelude::BASE64_STANDARD.decode(text.trim())?, Vec::new());
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("the compression \"{other}\" is unknown").into()),
    };
    reader.take(count as u64 * 4 + 4).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
