//! A Tiled map as a drawing.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::document::{Data, Document, Layer, Object, Point};
use super::linked::{self, Linked, Palettes};
use super::palette::class_of;
use super::{TILE_SET, tmx};
use crate::formats::drawing::{self, Drawing, Form, Likeness, MOST_TILES, Shape, Traits, listed, shortened};
use crate::model::{Cell, Spot, Terrain};

/// `folder` is where its tile sets and templates are looked for.
pub fn drawing(text: &str, folder: &Path) -> Result<Drawing, String> {
    let Document { width, height, tilewidth, tileheight, orientation, infinite, layers, tilesets, properties } =
        linked::parse(text, tmx::map)?;
    if !["", "orthogonal"].contains(&orientation.as_str()) {
        return Err(format!("it is {orientation}, but only orthogonal maps can be read"));
    }
    if tilewidth != tileheight {
        return Err(format!("its tiles are {tilewidth}x{tileheight} pixels, but ranges need square ones"));
    }
    let (mut drawing, mut linked) = (Drawing::new(tilewidth)?, Linked::new());
    if !infinite {
        drawing.resize(width.into(), height.into())?;
    }
    drawing.set_up(&properties.all())?;
    let palettes = linked.palettes(tilesets, folder)?;
    let mut reading = Reading { drawing, linked, palettes, folder, infinite, tiles: 0 };
    layers.iter().try_for_each(|layer| reading.layer(layer, &drawing::Layer::default(), false))?;
    let Reading { mut drawing, linked, .. } = reading;
    drawing.linked = linked.files();
    drawing.notes.warnings.extend(linked.warnings);
    if infinite {
        crop(&mut drawing, [width, height])?;
    }
    Ok(drawing)
}

/// An infinite map keeps its stated size if all is within that. Otherwise it is cut to what is drawn.
fn crop(drawing: &mut Drawing, stated: [u32; 2]) -> Result<(), String> {
    let bounds = |with_lines: bool| {
        let spots = drawing.parts.iter().flat_map(|part| {
            let is_line = part.is_a_line();
            let points = part
                .shapes
                .iter()
                .filter(move |_| is_line && with_lines)
                .flat_map(|shape| shape.points.iter().copied());
            drawing.spots(part).chain(points).chain(part.shapes.iter().filter(move |_| !is_line).map(Shape::centre))
        });
        let cells = spots.map(Spot::tile).map(|(x, y)| [x, y, x, y].map(i64::from));
        cells.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    };
    let whole = [0, 0, i64::from(stated[0]) - 1, i64::from(stated[1]) - 1];
    let fits = bounds(false).is_none_or(|own| own[0].min(own[1]) >= 0 && own[2] <= whole[2] && own[3] <= whole[3]);
    let [left, top, right, bottom] = bounds(true).filter(|_| !fits).unwrap_or(whole);
    drawing.resize(right - left + 1, bottom - top + 1)?;
    let points = drawing.parts.iter_mut().flat_map(|part| &mut part.shapes).flat_map(|shape| &mut shape.points);
    for spot in points.chain(drawing.layers.iter_mut().map(|layer| &mut layer.offset)) {
        (spot.x, spot.y) = (spot.x - left as f64, spot.y - top as f64);
    }
    let moved =
        format!("The map is infinite, so it is cut to what is drawn: Tiled's tile [{left}, {top}] is [0, 0] here.");
    drawing.notes.facts.extend(((left, top) != (0, 0)).then_some(moved));
    Ok(())
}

/// Of an object's box, from its position and before it is turned. One that shows a tile is where Tiled draws that.
fn corners(size: [Option<f64>; 2], tile: Option<(&Palettes, u32)>) -> [Point; 4] {
    let (anchor, offset, image) = match tile.map(|(sets, id)| sets.find(id)) {
        Some(Some((set, id))) => (set.anchor, [set.offset.x, set.offset.y], set.size(id)),
        Some(None) => ([0.0, 1.0], [0.0; 2], [0.0; 2]),
        None => Default::default(),
    };
    let along = |axis: usize, share: f64| {
        let length = size[axis].filter(|&own| own != 0.0).unwrap_or(image[axis]);
        let stretch = if image[axis] > 0.0 { length / image[axis] } else { 1.0 };
        (share - anchor[axis]) * length + offset[axis] * stretch
    };
    Shape::CORNERS.map(|[u, v]| Point { x: along(0, u), y: along(1, v) })
}

struct Reading<'a> {
    drawing: Drawing,
    linked: Linked,
    palettes: Palettes,
    folder: &'a Path,
    infinite: bool,
    tiles: usize,
}

impl Reading<'_> {
    fn layer(&mut self, layer: &Layer, group: &drawing::Layer, is_hidden: bool) -> Result<(), String> {
        let (name, side, is_hidden) =
            (shortened(&layer.name), self.drawing.tile_size, is_hidden || layer.visible == Some(false));
        let clue = format!("{name}, {}", class_of(&layer.class, &layer.properties));
        let own = drawing::Layer {
            name: if group.name.is_empty() { name } else { shortened(&format!("{}/{name}", group.name)) },
            clues: group.clues.iter().cloned().chain([clue]).collect(),
            offset: Spot { x: group.offset.x + layer.offsetx / side, y: group.offset.y + layer.offsety / side },
            ..drawing::Layer::default()
        };
        let index = self.drawing.add_layer(own.clone())?;
        let likeness = Likeness { layer: index, is_hidden, ..Likeness::default() };
        let (ground, mut parts) = (&self.drawing.ground, HashMap::new());
        // Our terrain is the lowest layer, whatever it has been renamed to.
        let is_terrain = index == 0 || layer.name.eq_ignore_ascii_case("terrain");
        let whole =
            layer.data.iter().filter(|_| !self.infinite).map(|data| ((0, 0), [ground.width, ground.height], data));
        let chunks = layer
            .chunks
            .iter()
            .map(|own| ((own.x.into(), own.y.into()), [own.width, own.height].map(u32::from), &own.data));
        for (corner, size, data) in Vec::from_iter(whole.chain(chunks)) {
            let tiles = self
                .tiles(corner, size, data, &layer.compression)
                .map_err(|cause| format!("layer \"{}\": {cause}", own.name))?;
            for (cell, id) in tiles {
                let ours = self.palettes.find(id).filter(|(set, _)| is_terrain && set.name == TILE_SET);
                let terrain = ours.and_then(|(_, kind)| Terrain::ALL.get(kind as usize));
                if let Some(&terrain) = terrain.filter(|_| self.drawing.ground.contains(cell.into())) {
                    self.drawing.ground.set_terrain(cell.into(), terrain);
                    continue;
                }
                let part = match parts.get(&id) {
                    Some(&part) => part,
                    None => {
                        let mut own = likeness.clone();
                        if let Some(tile) = self.palettes.tile(id) {
                            (own.class, own.terrain, own.fringe) =
                                (tile.class.clone(), tile.terrain.clone(), tile.fringe.clone());
                        }
                        own.name = if own.class.is_empty() { format!("tile {id}") } else { String::new() };
                        *parts.entry(id).or_insert(self.drawing.part(own)?)
                    }
                };
                self.drawing.parts[part].cells.push(cell);
            }
        }
        layer.objects.iter().try_for_each(|object| self.object(object, &likeness, own.offset))?;
        layer.layers.iter().try_for_each(|inner| self.layer(inner, &own, is_hidden))
    }

    /// The cells that are painted, with their tiles' ids.
    fn tiles(
        &mut self,
        corner: Cell,
        [width, height]: [u32; 2],
        data: &Data,
        compression: &str,
    ) -> Result<impl Iterator<Item = (Cell, u32)> + use<>, String> {
        let count = width as usize * height as usize;
        self.tiles += count;
        if self.tiles > MOST_TILES {
            return Err(format!("the layers are past the limit of {MOST_TILES} tiles"));
        }
        let cell = move |at: u32| (corner.0 + (at % width) as i32, corner.1 + (at / width) as i32);
        Ok(data
            .ids(compression, count)?
            .into_iter()
            .zip(0..)
            .filter(|own| own.0 != 0)
            .map(move |(id, at)| (cell(at), id)))
    }

    fn object(&mut self, own: &Object, layer: &Likeness, offset: Spot) -> Result<(), String> {
        let template = match &own.template {
            Some(source) => self.linked.template(self.folder.join(source.replace('\\', "/")))?,
            None => Some(Default::default()),
        };
        let Some((base, its_palettes)) = template.as_deref().filter(|base| own.text.or(base.0.text).is_none()) else {
            return Ok(());
        };
        let tile = own.gid.map(|id| (&self.palettes, id)).or(base.gid.map(|id| (its_palettes, id)));
        let rotation = own.rotation.or(base.rotation).unwrap_or_default();
        let corners = corners([own.width.or(base.width), own.height.or(base.height)], tile);

        let (mut properties, mut inherited) = (own.properties.all(), base.properties.all());
        let overridden: HashSet<_> = properties.iter().map(|own| own.name.to_lowercase()).collect();
        inherited.retain(|own| !overridden.contains(&own.name.to_lowercase()));
        properties.extend(inherited);
        let Traits { class, unset, ties } = Traits::of(properties);
        let kind =
            [&own.kind, &base.kind].into_iter().flatten().map(String::as_str).find(|kind| !kind.trim().is_empty());
        let is_maze = class.iter().map(String::as_str).chain(kind).any(|word| word.trim().eq_ignore_ascii_case("maze"));
        let flags = class.into_iter().chain(unset.into_iter().map(|name| format!("not {name}")));
        let kind = kind.or(tile.and_then(|(sets, id)| Some(sets.tile(id)?.class.as_str())));
        let class = listed(kind.map(str::to_owned).into_iter().chain(flags));
        let (form, points) =
            match (own.polyline.as_ref().or(base.polyline.as_ref()), own.polygon.as_ref().or(base.polygon.as_ref())) {
                (Some(line), _) => (if is_maze { Form::Maze } else { Form::Line }, &line[..]),
                (_, Some(outline)) => (Form::Polygon, &outline[..]),
                _ => (if tile.is_some() { Form::Picture } else { Form::Box }, &corners[..]),
            };
        let (sin, cos) = libm::sincos(rotation.to_radians());
        let place = |&Point { x, y }: &Point| {
            let spot = self.drawing.spot(own.x + x * cos - y * sin, own.y + x * sin + y * cos);
            Spot { x: spot.x + offset.x, y: spot.y + offset.y }
        };
        let name = shortened(own.name.as_ref().or(base.name.as_ref()).map_or("", String::as_str));
        let shape = Shape { name, points: points.iter().map(place).collect(), ties, id: own.id.to_string(), order: 0 };
        let is_hidden = layer.is_hidden || own.visible.or(base.visible) == Some(false);
        self.drawing.add_shape(Likeness { form, class, is_hidden, ..layer.clone() }, shape)
    }
}
