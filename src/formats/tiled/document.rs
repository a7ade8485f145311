//! The part of a Tiled map that matters here. Lengths are in pixels.

use std::io::Read;

use base64::Engine;
use serde::Deserialize;
use serde_json::Value;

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

/// Those that the designer has added.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Properties(pub Value);

impl Properties {
    /// As text, whatever its type and the case of its name.
    pub fn get(&self, name: &str) -> Option<String> {
        let is_it = |own: &&Value| own["name"].as_str().is_some_and(|own| own.trim().eq_ignore_ascii_case(name));
        let value = &self.0.as_array()?.iter().find(is_it)?["value"];
        Some(value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase()))
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| ["true", "yes", "1"].contains(&value.as_str()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileSet {
    pub name: String,
    pub firstgid: u32,
    /// Which point of a tile object its position gives; the bottom left unless set.
    pub objectalignment: String,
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
    pub compression: String,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub name: String,
    /// Tiled 1.9 calls it `class`.
    #[serde(rename = "type", alias = "class")]
    pub kind: String,
    pub visible: Option<bool>,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// In degrees, clockwise about `x` and `y`.
    pub rotation: f64,
    /// Set for an object that shows a tile, whose `y` is its bottom.
    pub gid: Option<u32>,
    pub polyline: Option<Vec<Point>>,
    pub polygon: Option<Vec<Point>>,
    pub text: Option<serde::de::IgnoredAny>,
    pub template: Option<String>,
    pub properties: Properties,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Layer {
    /// Each tile's id, without the bits that flip it.
    pub fn tiles(&self, count: usize) -> Result<Vec<u32>, String> {
        let ids = match &self.data {
            None => Ok(Vec::new()),
            Some(Data::Ids(ids)) => Ok(ids.clone()),
            Some(Data::Base64(text)) => {
                self.unpack(text, count).map_err(|cause| format!("layer \"{}\": {cause}", self.name))
            }
        }?;
        if ids.len() != count {
            return Err(format!("layer \"{}\" does not have the map's {count} tiles", self.name));
        }
        Ok(ids.into_iter().map(|id| id & 0x0fff_ffff).collect())
    }

    fn unpack(&self, text: &str, count: usize) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
        let (packed, mut bytes) = (base64::prelude::BASE64_STANDARD.decode(text.trim())?, Vec::new());
        let reader: Box<dyn Read> = match self.compression.as_str() {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
            other => return Err(format!("the compression \"{other}\" is unknown").into()),
        };
        reader.take(count as u64 * 4 + 4).read_to_end(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}
