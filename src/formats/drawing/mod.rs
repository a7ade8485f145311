//! A map as an editor of maps holds it: layers of tiles and shapes, with nothing yet taken for a road or a slot.

mod traits;

use std::collections::HashMap;
use std::path::PathBuf;

pub use traits::{BACKWARD, Link, ONWARD, Property, Ties, Traits};

use super::notes::{Notes, quoted};
use super::number;
use super::words::{squash, words};
use crate::model::{Cell, Map, Spot, limits};

/// In all the layers of one map.
pub const MOST_TILES: usize = 1 << 24;
const MOST_POINTS: usize = 400_000;
const MOST_PARTS: usize = 50_000;
/// Characters of a name that are kept.
const LONGEST_NAME: usize = 200;

pub struct Drawing {
    /// Its size, its terrain and its own settings.
    pub ground: Map,
    /// In pixels.
    pub tile_size: f64,
    pub layers: Vec<Layer>,
    pub parts: Vec<Part>,
    pub notes: Notes,
    /// The file's levels, if it has several, and which of them this is.
    pub levels: Vec<String>,
    pub level: String,
    /// The other files that the map needs, even those that are missing: tile sets, templates and an LDtk level's own.
    pub linked: Vec<PathBuf>,
    index: HashMap<Likeness, usize>,
    points: usize,
    added: usize,
}

#[derive(Clone)]
pub struct Layer {
    /// With its groups', as in `Logic/Slots`.
    pub name: String,
    /// The names, classes and flags of its groups and then its own.
    pub clues: Vec<String>,
    /// Of its tiles, in tiles.
    pub offset: Spot,
    /// How many of the map's tiles one of its own is across; at least 1.
    pub scale: f64,
    /// Its place among the layers and the shapes of the file.
    pub order: usize,
}

impl Default for Layer {
    fn default() -> Self {
        Self { name: String::new(), clues: Vec::new(), offset: Spot::default(), scale: 1.0, order: 0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    #[default]
    Tiles,
    Line,
    /// A line that enemies follow by a shortest route.
    Maze,
    Polygon,
    /// A point, a rectangle or an ellipse.
    Box,
    /// A tile that is placed as an object.
    Picture,
}

/// What the members of a part have in common.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Likeness {
    pub layer: usize,
    pub form: Form,
    /// Without its number.
    pub name: String,
    /// With the flags that are set, and those of its tile or template.
    pub class: String,
    /// Of a tile: the terrains that cover all of it, and those that cover only some.
    pub terrain: String,
    pub fringe: String,
    pub is_hidden: bool,
}

/// The tiles or the shapes of one layer that are alike, and so stand for the same thing.
pub struct Part {
    pub likeness: Likeness,
    pub cells: Vec<Cell>,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Default)]
pub struct Shape {
    pub name: String,
    /// A box has its [`Self::CORNERS`].
    pub points: Vec<Spot>,
    pub ties: Ties,
    /// Its own in the file.
    pub id: String,
    pub order: usize,
}

/// A name without the number at its end, and that number.
pub fn split_number(name: &str) -> (&str, Option<f64>) {
    let Some(last) = name.rfind(|own: char| own.is_ascii_digit()).filter(|&last| words(&name[last + 1..]).is_empty())
    else {
        return (name.trim(), None);
    };
    let stem = name[..last].trim_end_matches(|own: char| own.is_ascii_digit());
    (stem.trim_end_matches(|own: char| !own.is_alphanumeric()), name[stem.len()..=last].parse().ok())
}

pub fn shortened(name: &str) -> String {
    format!("{:.LONGEST_NAME$}", name.trim())
}

/// One thing's several names, each once, with commas between them.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut all = Vec::new();
    for names in names {
        for name in names.as_ref().split(", ").map(shortened).filter(|name| !name.is_empty()) {
            all.extend((all.len() < LONGEST_NAME && !all.contains(&name)).then_some(name));
        }
    }
    shortened(&all.join(", "))
}

/// To a ten-thousandth of a tile, which takes out the noise of dividing pixels.
pub fn exact(spot: Spot) -> Spot {
    [spot.x, spot.y].map(|tiles| (tiles * 1e4).round() / 1e4 + 0.0).into()
}

impl Drawing {
    pub fn new(tile_size: f64) -> Result<Self, String> {
        if !(1.0..=1e5).contains(&tile_size) {
            return Err(format!("its tiles are {tile_size} pixels wide, but they run from 1 to the limit of 100000"));
        }
        let (layers, parts, notes, levels, level, linked, index) = Default::default();
        Ok(Self {
            ground: Map::bare(1, 1),
            tile_size,
            layers,
            parts,
            notes,
            levels,
            level,
            linked,
            index,
            points: 0,
            added: 0,
        })
    }

    pub fn resize(&mut self, width: i64, height: i64) -> Result<(), String> {
        if width.min(height) < 1 || width.max(height) > limits::MAP_SIDE.into() {
            return Err(format!("it is {width}x{height}, but a side runs from 1 to the limit of {}", limits::MAP_SIDE));
        }
        (self.ground.width, self.ground.height) = (width as u32, height as u32);
        Ok(())
    }

    /// From the map's own properties.
    pub fn set_up(&mut self, properties: &[Property]) -> Result<(), String> {
        const SETTINGS: [&str; 2] = ["free_placement", "road_width"];
        for property in properties {
            let name = shortened(&property.name);
            let slips = SETTINGS.map(|known| strsim::osa_distance(&squash(&name), &squash(known)));
            match slips {
                [0, _] => self.ground.free_placement = property.is_set(),
                [_, 0] => {
                    self.ground.road_width =
                        number::parse(&property.value).map_err(|cause| format!("the map's property {name}: {cause}"))?
                }
                _ => self.notes.warnings.extend(SETTINGS.iter().zip(slips).find(|own| own.1 <= 2).map(|(known, _)| {
                    format!("Left out the map's property \"{name}\". Is it meant to be \"{known}\"?")
                })),
            }
        }
        Ok(())
    }

    /// From pixels, counted from the map's corner.
    pub fn spot(&self, x: f64, y: f64) -> Spot {
        [x, y].map(|pixels| pixels / self.tile_size - 0.5).into()
    }

    pub fn add_layer(&mut self, layer: Layer) -> Result<usize, String> {
        self.added += 1;
        self.layers.push(Layer { order: self.added, ..layer });
        self.check_size().map(|()| self.layers.len() - 1)
    }

    /// The part of this likeness, which is new if there was none.
    pub fn part(&mut self, likeness: Likeness) -> Result<usize, String> {
        let part = *self.index.entry(likeness.clone()).or_insert(self.parts.len());
        self.parts.extend((part == self.parts.len()).then(|| Part { likeness, cells: Vec::new(), shapes: Vec::new() }));
        self.check_size().map(|()| part)
    }

    pub fn add_shape(&mut self, likeness: Likeness, shape: Shape) -> Result<(), String> {
        (self.points, self.added) = (self.points + shape.points.len(), self.added + 1);
        if shape.points.iter().any(|point| !(point.x + point.y).is_finite()) {
            return Err(format!(
                "an object of the layer \"{}\" is at no finite place",
                self.layers[likeness.layer].name
            ));
        }
        let part = self.part(Likeness { name: split_number(&shape.name).0.to_owned(), ..likeness })?;
        self.parts[part].shapes.push(Shape { order: self.added, ..shape });
        Ok(())
    }

    fn check_size(&self) -> Result<(), String> {
        if self.points > MOST_POINTS || self.parts.len() + self.layers.len() > MOST_PARTS {
            return Err(format!(
                "it is past the limit of {MOST_POINTS} points, or of {MOST_PARTS} layers and kinds of tile or object"
            ));
        }
        Ok(())
    }

    /// The centres of a part's tiles.
    pub fn spots(&self, part: &Part) -> impl Iterator<Item = Spot> {
        let layer = &self.layers[part.likeness.layer];
        part.cells.iter().map(|&cell| layer.place(cell.into()))
    }

    /// The centres of the map's tiles under one of a part's, which may be on a coarser grid.
    pub fn tiles_under(&self, part: &Part, centre: Spot) -> impl Iterator<Item = Spot> + use<> {
        let across = self.layers[part.likeness.layer].scale.round().min(limits::MAP_SIDE.into()) as u32;
        let shift = move |index: u32| f64::from(index) - f64::from(across - 1) / 2.0;
        (0..across * across).map(move |at| [centre.x + shift(at % across), centre.y + shift(at / across)].into())
    }

    /// `layer/label`.
    pub fn full_label(&self, part: &Part) -> String {
        format!("{}/{}", self.layers[part.likeness.layer].name, part.label())
    }

    /// Of those that hold anything, in quotes.
    pub fn layer_names(&self) -> String {
        let mut layers = Vec::from_iter(self.parts.iter().map(|part| &self.layers[part.likeness.layer].name));
        layers.dedup();
        quoted(layers)
    }
}

impl Layer {
    /// From its own grid to the map's.
    pub fn place(&self, spot: Spot) -> Spot {
        let scaled = |cells: f64| cells * self.scale + (self.scale - 1.0) / 2.0;
        exact([scaled(spot.x) + self.offset.x, scaled(spot.y) + self.offset.y].into())
    }
}

impl Part {
    pub fn is_a_line(&self) -> bool {
        matches!(self.likeness.form, Form::Line | Form::Maze)
    }

    /// What it is called within its layer.
    pub fn label(&self) -> String {
        let Likeness { name, class, form, .. } = &self.likeness;
        let unnamed = ["tiles", "lines", "mazes", "polygons", "shapes", "pictures"][*form as usize];
        [class, name].into_iter().find(|own| !own.is_empty()).map_or(unnamed, String::as_str).to_owned()
    }
}

impl Shape {
    /// A box's points, as shares of its width and height.
    pub const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

    /// By a property, or else by the number in its name.
    pub fn place_in_line(&self) -> Option<f64> {
        self.ties.number.or(split_number(&self.name).1)
    }

    pub fn centre(&self) -> Spot {
        let mean =
            |along: fn(&Spot) -> f64| self.points.iter().map(along).sum::<f64>() / self.points.len().max(1) as f64;
        exact(Spot { x: mean(|own| own.x), y: mean(|own| own.y) })
    }

    /// Of a box: how many tiles it is across and down, and at least one.
    pub fn extent(&self) -> [u32; 2] {
        [1, 3].map(|corner| {
            self.points[0].distance(self.points[corner]).round().clamp(1.0, limits::MAP_SIDE.into()) as u32
        })
    }

    /// Of a box: the middle of each of its tiles.
    pub fn spread(&self) -> impl Iterator<Item = Spot> {
        let ([across, down], [corner, right, below]) = (self.extent(), [0, 1, 3].map(|at| self.points[at]));
        (0..across * down).map(move |at| {
            let [u, v] = [(at % across, across), (at / across, down)]
                .map(|(index, count)| (f64::from(index) + 0.5) / f64::from(count));
            let along = |axis: fn(Spot) -> f64| {
                axis(corner) + u * (axis(right) - axis(corner)) + v * (axis(below) - axis(corner))
            };
            exact(Spot { x: along(|own| own.x), y: along(|own| own.y) })
        })
    }

    pub fn edges(&self) -> impl Iterator<Item = (Spot, Spot)> {
        self.points.iter().copied().zip(self.points.iter().copied().cycle().skip(1))
    }

    /// Of a polygon: the map's cells whose centres it encloses.
    pub fn enclosed<'a>(&'a self, map: &Map) -> impl Iterator<Item = Cell> + use<'a> {
        let (top, bottom) =
            self.points.iter().fold((f64::MAX, f64::MIN), |ends, own| (ends.0.min(own.y), ends.1.max(own.y)));
        let (width, height) = (f64::from(map.width), f64::from(map.height));
        (top.ceil().max(0.0) as i32..bottom.ceil().min(height) as i32).flat_map(move |row| {
            let y = f64::from(row);
            let crossing =
                |(a, b): (Spot, Spot)| ((a.y <= y) != (b.y <= y)).then(|| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x));
            let mut columns =
                Vec::from_iter(self.edges().filter_map(crossing).map(|x| x.ceil().clamp(0.0, width) as i32));
            columns.sort_unstable();
            Vec::from_iter(columns.chunks_exact(2).flat_map(|ends| ends[0]..ends[1]).map(|column| (column, row)))
        })
    }
}
