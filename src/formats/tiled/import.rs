//! Turns a Tiled map into ours: polylines into paths, and objects or a layer into slots or walls.

use std::collections::HashSet;

use super::document::{Document, Layer, Object, Point};
use super::{EXTENSIONS, TILE_SET, tmx};
use crate::formats::{FileError, files, number, project_file};
use crate::model::{Map, Path, Project, Spot, Terrain, limits, unused_id};

const MOST_BYTES: u64 = 8 << 20;
/// A layer or an object with one of these in its name or class marks slots, or else walls.
const SLOT_WORDS: [&str; 4] = ["slot", "tower", "build", "spot"];
const WALL_WORDS: [&str; 2] = ["wall", "obstacle"];
/// Where nothing is so marked, every object is a slot unless it has one of these.
const OTHER_WORDS: [&str; 8] = ["spawn", "start", "base", "goal", "exit", "end", "waypoint", "deco"];

/// What a layer's or an object's names say that it is.
#[derive(Clone, Copy, PartialEq)]
enum Marks {
    Nothing,
    Slots,
    Walls,
}

pub struct Imported {
    pub map: Map,
    pub tile_size: f64,
    pub notes: Vec<String>,
}

impl Imported {
    /// The map's tile size becomes the project's, unless that has one.
    pub fn apply(self, project: &mut Project, level: usize) -> Vec<String> {
        project.units.tile_size.get_or_insert(self.tile_size);
        project.levels[level].replace_map(self.map);
        self.notes
    }
}

pub fn load(path: &std::path::Path) -> Result<Imported, FileError> {
    let is_xml = files::expect_extension(path, EXTENSIONS)? == "tmx";
    parse(&files::read_text_within(path, MOST_BYTES)?, is_xml)
        .map_err(|cause| FileError::Content { path: path.to_owned(), cause })
}

pub fn parse(text: &str, is_xml: bool) -> Result<Imported, String> {
    let document: Document = if is_xml { tmx::parse(text)? } else { project_file::from_json(text)? };
    let Document { width, height, tilewidth, tileheight, .. } = document;
    let faults = [
        (
            !["", "orthogonal"].contains(&document.orientation.as_str()),
            format!("it is {}, but only orthogonal maps can be read", document.orientation),
        ),
        (document.infinite, "it is infinite; untick Infinite in Tiled's map properties".to_owned()),
        (
            width.min(height) == 0 || width.max(height) > limits::MAP_SIDE,
            format!("it is {width}x{height}, but a side runs from 1 to the limit of {}", limits::MAP_SIDE),
        ),
        (
            tilewidth != tileheight || !(1.0..=1e5).contains(&tilewidth),
            format!("its tiles are {tilewidth}x{tileheight} pixels, but ranges need square ones"),
        ),
    ];
    if let Some((_, cause)) = faults.into_iter().find(|fault| fault.0) {
        return Err(cause);
    }
    let mut reading = Reading {
        document: &document,
        map: Map::bare(width, height),
        walls_matter: document.properties.is_set("free_placement") || document.layers.iter().any(has_maze),
        hidden_paths: Vec::new(),
        unmarked: Vec::new(),
        left_out: 0,
    };
    document.layers.iter().try_for_each(|layer| reading.layer(layer, Point { x: 0.0, y: 0.0 }, Marks::Nothing))?;

    let Reading { mut map, hidden_paths, mut unmarked, left_out, .. } = reading;
    let hidden = Vec::from_iter(hidden_paths.into_iter().rev().map(|index| map.paths.remove(index)));
    map.paths.extend(hidden.into_iter().rev());
    if map.paths.is_empty() {
        return Err("it has no polyline; draw one from the spawn to the base, on an object layer".to_owned());
    }
    map.free_placement = document.properties.is_set("free_placement");
    if let Some(width) = document.properties.get("road_width") {
        map.road_width = number::parse(&width).map_err(|cause| format!("the map's property road_width: {cause}"))?;
    }
    if map.slots.is_empty() && !map.is_open() {
        std::mem::swap(&mut map.slots, &mut unmarked);
    }
    let mut seen = HashSet::new();
    map.slots.retain(|slot| seen.insert(slot.key()));
    seen.clear();
    map.walls = map.walls.iter().copied().filter(|&wall| map.contains(wall) && seen.insert(wall.key())).collect();
    let walls = if map.walls.is_empty() { String::new() } else { format!(" Walls: {}.", map.walls.len()) };
    let mut notes =
        vec![format!("Read a {width}x{height} map. Paths: {}. Slots: {}.{walls}", map.paths.len(), map.slots.len())];
    let left_out = left_out + unmarked.len();
    notes.extend(
        (left_out > 0).then(|| format!("Left out {left_out} objects that are neither polylines nor named as slots.")),
    );
    notes.extend(
        (map.slots.is_empty() && !map.is_open())
            .then(|| "For slots, put \"slot\" in the name of a layer or in the class of objects.".to_owned()),
    );
    Ok(Imported { map, tile_size: tilewidth, notes })
}

struct Reading<'a> {
    document: &'a Document,
    map: Map,
    /// Where they do not, "Wall mounts" is a layer of slots like any other.
    walls_matter: bool,
    /// They go last, since the first path is the one that groups take by default.
    hidden_paths: Vec<usize>,
    unmarked: Vec<Spot>,
    left_out: usize,
}

fn mentions(words: &[&str], names: [&String; 2]) -> bool {
    // "Buildings" is scenery, though "Buildable" is not.
    names.iter().any(|name| words.iter().any(|word| name.to_lowercase().replace("building", "").contains(word)))
}

fn is_maze(object: &Object) -> bool {
    object.kind.trim().eq_ignore_ascii_case("maze") || object.properties.is_set("maze")
}

fn has_maze(layer: &Layer) -> bool {
    layer.objects.iter().any(is_maze) || layer.layers.iter().any(has_maze)
}

impl Reading<'_> {
    /// For something with these names, inside a layer that marks `outer`.
    fn marks(&self, outer: Marks, names: [&String; 2], is_tiles: bool) -> Marks {
        match outer {
            _ if self.walls_matter && mentions(&WALL_WORDS, names) => Marks::Walls,
            _ if mentions(&SLOT_WORDS, names) => Marks::Slots,
            Marks::Nothing if is_tiles && mentions(&WALL_WORDS, names) => Marks::Walls,
            _ => outer,
        }
    }

    fn spot(&self, x: f64, y: f64) -> Spot {
        [x, y].map(|pixels| ((pixels / self.document.tilewidth - 0.5) * 1e4).round() / 1e4 + 0.0).into()
    }

    fn layer(&mut self, layer: &Layer, offset: Point, outer: Marks) -> Result<(), String> {
        let offset = Point { x: offset.x + layer.offsetx, y: offset.y + layer.offsety };
        let marks = self.marks(outer, [&layer.name, &layer.class], layer.data.is_some());
        let (width, side) = (self.map.width as usize, self.document.tilewidth);
        let ours = self
            .document
            .tilesets
            .iter()
            .find(|set| set.name == TILE_SET)
            .filter(|_| layer.name == "terrain" && self.map.terrain.is_empty());
        if layer.data.is_some() && (marks != Marks::Nothing || ours.is_some()) {
            for (at, id) in
                layer.tiles(width * self.map.height as usize)?.into_iter().enumerate().filter(|own| own.1 != 0)
            {
                let (column, row) = ((at % width) as f64, (at / width) as f64);
                match ours {
                    Some(set) => self.map.set_terrain(
                        [column, row].into(),
                        Terrain::ALL.get(id.wrapping_sub(set.firstgid) as usize).copied().unwrap_or_default(),
                    ),
                    None => {
                        self.add(marks, [self.spot((column + 0.5) * side + offset.x, (row + 0.5) * side + offset.y)])
                    }
                }
            }
        }
        self.check_limits()?;
        let first_path = self.map.paths.len();
        for object in &layer.objects {
            self.object(object, layer, offset, marks)?;
            self.check_limits()?;
        }
        layer.layers.iter().try_for_each(|inner| self.layer(inner, offset, marks))?;
        if layer.visible == Some(false) {
            self.hidden_paths.retain(|&index| index < first_path);
            self.hidden_paths.extend(first_path..self.map.paths.len());
        }
        Ok(())
    }

    fn add(&mut self, marks: Marks, spots: impl IntoIterator<Item = Spot>) {
        match marks {
            Marks::Walls => self.map.walls.extend(spots.into_iter().map(|spot| Spot::from(spot.tile()))),
            _ => self.map.slots.extend(spots),
        }
    }

    /// An object's top left corner, from its position.
    fn corner(&self, object: &Object) -> [f64; 2] {
        let Some(id) = object.gid else { return [0.0; 2] };
        let set =
            self.document.tilesets.iter().filter(|set| set.firstgid <= id & 0x0fff_ffff).max_by_key(|set| set.firstgid);
        let anchor = set
            .map(|set| set.objectalignment.as_str())
            .filter(|own| !["", "unspecified"].contains(own))
            .unwrap_or("bottomleft");
        let share = |near, far| {
            if anchor.contains(near) {
                0.0
            } else if anchor.contains(far) {
                1.0
            } else {
                0.5
            }
        };
        [-share("left", "right") * object.width, -share("top", "bottom") * object.height]
    }

    fn check_limits(&self) -> Result<(), String> {
        let is_past = self.map.slots.len() > limits::SLOTS
            || self.map.paths.len() > limits::PATHS
            || self.map.walls.len() > limits::WALLS;
        if is_past {
            Err(format!(
                "it is past the limit of {} slots, {} paths or {} walls",
                limits::SLOTS,
                limits::PATHS,
                limits::WALLS
            ))
        } else {
            Ok(())
        }
    }

    fn object(&mut self, object: &Object, layer: &Layer, offset: Point, outer: Marks) -> Result<(), String> {
        let (sin, cos) = libm::sincos(object.rotation.to_radians());
        let place = |x: f64, y: f64| {
            self.spot(offset.x + object.x + x * cos - y * sin, offset.y + object.y + x * sin + y * cos)
        };
        let names = [&object.name, &object.kind];
        let marks = self.marks(outer, names, false);
        let [left, top] = self.corner(object);
        let outline = object.polygon.as_ref().map(|points| [&points[..], &points[..points.len().min(1)]].concat());
        if let Some(line) =
            outline.as_ref().or(object.polyline.as_ref()).filter(|_| marks == Marks::Walls && !is_maze(object))
        {
            let spots = Vec::from_iter(line.iter().map(|point| place(point.x, point.y)));
            let cells = spots.windows(2).flat_map(|leg| leg[0].tiles_to(leg[1])).take(limits::WALLS + 1);
            self.add(marks, cells.map(Spot::from));
        } else if let Some(points) = &object.polyline {
            let wanted = Some(object.name.trim()).filter(|name| !name.is_empty()).unwrap_or("road");
            let id = unused_id(wanted, self.map.paths.iter().map(|path| path.id.as_ref()));
            let maze = is_maze(object);
            // A maze's point means the cell that it is in.
            let points = points.iter().map(|point| place(point.x, point.y));
            let points = points.map(|point| if maze { point.tile().into() } else { point }).collect();
            self.map.paths.push(Path { maze, ..Path::new(&id, points) });
            self.hidden_paths.extend((object.visible == Some(false)).then_some(self.map.paths.len() - 1));
        } else if let Some(template) =
            object.template.as_ref().filter(|own| marks == Marks::Slots || mentions(&SLOT_WORDS, [own, own]))
        {
            return Err(format!(
                "a slot comes from the template \"{template}\", whose size is not in the map; detach it in Tiled"
            ));
        } else if object.polygon.is_some() || object.text.is_some() || object.template.is_some() {
            self.left_out += 1;
        } else if marks != Marks::Nothing {
            // A rectangle of wall, or one more than two tiles long, is an area, with one on each tile.
            let counts = [object.width, object.height]
                .map(|pixels| (pixels / self.document.tilewidth).round().clamp(1.0, limits::MAP_SIDE.into()) as u32);
            let [across, down] =
                if marks == Marks::Walls || (object.gid.is_none() && counts.iter().any(|&count| count > 2)) {
                    counts
                } else {
                    [1, 1]
                };
            let middle = |index: u32, count: u32, length: f64| (f64::from(index) + 0.5) * length / f64::from(count);
            let spots = Vec::from_iter((0..across * down).map(|at| {
                place(left + middle(at % across, across, object.width), top + middle(at / across, down, object.height))
            }));
            self.add(marks, spots);
        } else if mentions(&OTHER_WORDS, names) || mentions(&OTHER_WORDS, [&layer.name, &layer.class]) {
            self.left_out += 1;
        } else {
            self.unmarked.push(place(left + object.width / 2.0, top + object.height / 2.0));
        }
        Ok(())
    }
}
