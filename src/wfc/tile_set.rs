//! A tile set as it is saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Face;

pub const TILES_FORMAT: &str = "wavewright-tiles";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TileSet {
    pub name: String,
    pub tiles: Vec<Tile>,
    /// The pairs of sockets that may face each other. A socket fits itself only if that is listed.
    pub fits: Vec<[String; 2]>,
    /// The socket that the outside shows on each side of the grid. A side that is left out takes any tile.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub borders: BTreeMap<Face, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pins: Vec<Pin>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<Count>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spacing: Vec<Spacing>,
    /// All the cells that have one of these sockets must form one network through them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub connected: Vec<String>,
    /// The width, in cells, of the hills and hollows that tiles with a `level` follow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patches: Option<f64>,
    /// From 0 to 1: multiplies the weights of the broken tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruin: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tile {
    pub name: String,
    /// Of each of its turns. A tile of weight 0 is left out.
    pub weight: f64,
    /// North, east, south and west; for a block, also up and down. An up or down socket that ends in `*` fits only
    /// a block that is turned the same way.
    pub sockets: Vec<String>,
    /// 1, 2 or 4: the quarter turns, anticlockwise, in which it can be placed.
    #[serde(default = "one_turn", skip_serializing_if = "is_one_turn")]
    pub turns: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    /// A flat tile is drawn as this, and not in its colour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
    /// From 0 to 1: the height at which it is likeliest, if the set has `patches`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    /// It appears only in a ruin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub broken: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub solids: Vec<Solid>,
}

fn one_turn() -> u8 {
    1
}

fn is_one_turn(turns: &u8) -> bool {
    *turns == 1
}

impl Tile {
    pub fn new(name: String, sockets: Vec<String>) -> Self {
        Self {
            name,
            weight: 1.0,
            sockets,
            turns: 1,
            colour: None,
            image: None,
            level: None,
            broken: false,
            solids: Vec::new(),
        }
    }
}

impl TileSet {
    pub fn is_3d(&self) -> bool {
        self.tiles.first().is_some_and(|tile| tile.sockets.len() == 6)
    }
}

/// A box in a block, whose sides run from 0 to 1: x to the east, y to the south, z up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Solid {
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub colour: Colour,
    /// It narrows to a point at its top.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pointed: bool,
}

/// A PNG of at most 64 pixels a side, written `data:image/png;base64,...`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Image(pub Arc<String>);

/// Written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl From<u32> for Colour {
    fn from(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(Self::from).ok_or_else(|| format!("\"{text}\" is not a colour such as \"#6c9a5b\""))
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The cell holds one of these tiles. Here and below, `road` is any turn of it, and `road 1` one turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// Column, row and layer, from 0.
    pub at: [u32; 3],
    pub tiles: Vec<String>,
}

/// How many cells may hold one of these tiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Count {
    pub tiles: Vec<String>,
    #[serde(default)]
    pub min: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<u32>,
}

/// Any two of these tiles in one layer are at least `distance` columns or rows apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spacing {
    pub tiles: Vec<String>,
    pub distance: u32,
}
