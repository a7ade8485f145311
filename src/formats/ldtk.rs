//! A level of the LDtk editor as a drawing. Lengths are in pixels.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::drawing::{self, Drawing, Form, Likeness, Property, Shape, Traits, listed, shortened};
use super::maps::names_a_road;
use super::notes::with_value;
use super::notes::{flags, quoted};
use super::words::squash;
use super::{files, project_file};
use crate::model::{Cell, Spot};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Root {
    defs: Definitions,
    levels: Vec<Level>,
    worlds: Vec<Root>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<TileSet>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    int_grid_values: Vec<GridValue>,
    int_grid_values_groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GridValue {
    value: u32,
    identifier: Option<String>,
    group_uid: Option<i64>,
}

#[derive(Deserialize)]
struct Group {
    uid: i64,
    identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TileSet {
    uid: i64,
    enum_tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: f64,
    px_hei: f64,
    /// Unset where each level has a file of its own.
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    width: u32,
    #[serde(rename = "__gridSize")]
    side: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tile_set: Option<i64>,
    layer_def_uid: i64,
    visible: Option<bool>,
    int_grid_csv: Vec<u32>,
    grid_tiles: Vec<Tile>,
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: [f64; 2],
    #[serde(default)]
    t: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    kind: String,
    #[serde(rename = "__pivot")]
    pivot: [f64; 2],
    #[serde(rename = "__tags")]
    tags: Vec<String>,
    iid: String,
    px: [f64; 2],
    width: f64,
    height: f64,
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

/// The level that is `chosen`, or else one with one of the `likely` names, or else the first.
pub fn drawing(
    text: &str,
    folder: &Path,
    chosen: Option<&str>,
    likely: &[&str],
    most_bytes: u64,
) -> Result<Drawing, String> {
    let Root { defs, mut levels, worlds } = project_file::from_json(text)?;
    levels.extend(worlds.into_iter().flat_map(|world| world.levels));
    let names = Vec::from_iter(levels.iter().map(|level| level.identifier.clone()));
    let find = |wanted: &str| names.iter().position(|name| squash(name) == squash(wanted));
    let found = match chosen {
        Some(name) => Some(
            find(name)
                .ok_or_else(|| format!("there is no level \"{name}\" in it; the levels are: {}", quoted(&names)))?,
        ),
        None => likely.iter().find_map(|name| find(name)),
    };
    let mut level = levels.into_iter().nth(found.unwrap_or(0)).ok_or("it has no level")?;
    let mut linked = Vec::new();
    if let (None, Some(path)) = (&level.layer_instances, level.external_rel_path.as_ref().map(|own| folder.join(own))) {
        let file = Some(&path)
            .filter(|own| own.is_file())
            .ok_or_else(|| format!("its level's file {} is not there", path.display()))?;
        let text = files::read_text_within(file, most_bytes, None).map_err(|error| error.to_string())?;
        level = project_file::from_json(&text).map_err(|cause| format!("{}: {cause}", path.display()))?;
        linked.push(path);
    }

    let layers = level.layer_instances.unwrap_or_default();
    let legends = Vec::from_iter(layers.iter().map(|layer| Legend::of(layer, &defs)));
    // The game's own grid is that of its road, or else of its values, where it has any.
    let rank = |(layer, legend): &(&Layer, &Legend)| {
        (!legend.paints_a_road(layer), layer.values().next().is_none(), layer.grid_tiles.is_empty(), layer.is_empty())
    };
    let (grid, legend) = layers.iter().zip(&legends).min_by_key(rank).ok_or("its level has no layer")?;
    let mut drawing = Drawing::new(grid.side)?;
    drawing.resize((level.px_wid / grid.side).ceil() as i64, (level.px_hei / grid.side).ceil() as i64)?;
    drawing.set_up(&properties(&level.field_instances))?;
    drawing.linked = linked;
    layers.iter().zip(&legends).try_for_each(|(layer, legend)| add_layer(&mut drawing, layer, legend))?;
    if layers.iter().any(|layer| layer.side != grid.side && !layer.is_empty()) {
        let said =
            format!("The layers' grids differ. A tile is taken to be {} pixels, as on \"{}\".", grid.side, grid.name);
        if legend.paints_a_road(grid) { &mut drawing.notes.facts } else { &mut drawing.notes.warnings }.push(said);
    }
    if names.len() > 1 {
        let others = || names.iter().filter(|name| **name != level.identifier);
        let said = format!(
            "Read the level \"{}\", and not {}. Another can be chosen{}.",
            level.identifier,
            quoted(others()),
            flags(with_value("--sheet", others().next().unwrap_or(&level.identifier)))
        );
        if found.is_some() { &mut drawing.notes.facts } else { &mut drawing.notes.warnings }.push(said);
        drawing.levels = names;
    }
    drawing.level = level.identifier;
    Ok(drawing)
}

impl Layer {
    /// Each cell that has a value, by its place in the list.
    fn values(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.int_grid_csv.iter().copied()).filter(|own| own.1 != 0)
    }

    fn is_empty(&self) -> bool {
        self.values().next().is_none() && self.grid_tiles.is_empty() && self.entity_instances.is_empty()
    }
}

/// The names of one layer's values, each with its group's, and the tags of its tiles.
#[derive(Default)]
struct Legend {
    values: HashMap<u32, String>,
    tags: HashMap<u32, String>,
}

impl Legend {
    fn of(layer: &Layer, defs: &Definitions) -> Self {
        let mut legend = Self::default();
        for definition in defs.layers.iter().filter(|own| own.uid == layer.layer_def_uid) {
            for value in &definition.int_grid_values {
                let group = definition.int_grid_values_groups.iter().find(|own| Some(own.uid) == value.group_uid);
                let name = value.identifier.clone().unwrap_or_else(|| format!("value {}", value.value));
                let names = [&name].into_iter().chain(group.and_then(|own| own.identifier.as_ref()));
                legend.values.insert(value.value, listed(names));
            }
        }
        for tag in defs.tilesets.iter().filter(|own| Some(own.uid) == layer.tile_set).flat_map(|own| &own.enum_tags) {
            for &id in &tag.tile_ids {
                let tags = legend.tags.entry(id).or_default();
                *tags = listed([tags, &tag.enum_value_id]);
            }
        }
        legend
    }

    fn paints_a_road(&self, layer: &Layer) -> bool {
        let values: HashSet<_> = layer.values().map(|own| self.values.get(&own.1)).collect();
        let tags: HashSet<_> = layer.grid_tiles.iter().map(|tile| self.tags.get(&tile.t)).collect();
        values.union(&tags).any(|names| names.is_some_and(|own| names_a_road(own)) || names_a_road(&layer.name))
    }
}

/// A layer on a finer grid than the map's paints each tile that it touches.
fn add_layer(drawing: &mut Drawing, layer: &Layer, legend: &Legend) -> Result<(), String> {
    let (name, offset) =
        (shortened(&layer.name), [layer.offset_x, layer.offset_y].map(|pixels| pixels / drawing.tile_size).into());
    let side = layer.side.max(drawing.tile_size);
    let scale = side / drawing.tile_size;
    let index = drawing.add_layer(drawing::Layer { clues: vec![name.clone()], name, offset, scale, order: 0 })?;
    let likeness = Likeness { layer: index, is_hidden: layer.visible == Some(false), ..Likeness::default() };

    let width = layer.width.max(1);
    let values = layer.values().map(|(at, value)| {
        let name = legend.values.get(&value).cloned().unwrap_or_else(|| format!("value {value}"));
        ([at % width, at / width].map(|own| f64::from(own) * layer.side), Likeness { name, ..likeness.clone() })
    });
    let tiles = layer.grid_tiles.iter().map(|tile| match legend.tags.get(&tile.t) {
        Some(tags) => (tile.px, Likeness { class: tags.clone(), ..likeness.clone() }),
        None => (tile.px, Likeness { name: format!("tile {}", tile.t), ..likeness.clone() }),
    });
    let mut seen = HashSet::new();
    for (corner, likeness) in values.chain(tiles) {
        let cell: Cell = corner.map(|pixels| ((pixels + layer.side / 2.0) / side).floor() as i32).into();
        let part = drawing.part(likeness)?;
        drawing.parts[part].cells.extend(seen.insert((part, cell)).then_some(cell));
    }
    layer.entity_instances.iter().try_for_each(|entity| add_entity(drawing, entity, layer, &likeness))
}

/// One for each item of an array, unless it is of points.
fn properties(fields: &[Field]) -> Vec<Property> {
    let mut all = Vec::new();
    for field in fields {
        for item in field.value.as_array().map_or(std::slice::from_ref(&field.value), Vec::as_slice) {
            let reference = item.get("entityIid");
            let value = match reference.unwrap_or(item) {
                Value::Null => continue,
                Value::Object(_) if field.value.is_array() => continue,
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            all.push(Property { name: field.name.clone(), value, is_reference: reference.is_some() });
        }
    }
    all
}

/// An entity is a box, and each of its lists of points is a line from it.
fn add_entity(drawing: &mut Drawing, entity: &Entity, layer: &Layer, likeness: &Likeness) -> Result<(), String> {
    let Traits { class, ties, .. } = Traits::of(properties(&entity.field_instances));
    let spot = |drawing: &Drawing, x: f64, y: f64| drawing.spot(x + layer.offset_x, y + layer.offset_y);
    let corners = Shape::CORNERS.map(|[u, v]| {
        spot(
            drawing,
            entity.px[0] + (u - entity.pivot[0]) * entity.width,
            entity.px[1] + (v - entity.pivot[1]) * entity.height,
        )
    });
    let shape =
        Shape { name: shortened(&entity.kind), points: corners.into(), ties, id: shortened(&entity.iid), order: 0 };
    let start = shape.centre();
    let class =
        [drawing::split_number(&shape.name).0.to_owned()].into_iter().chain(class).chain(entity.tags.iter().cloned());
    drawing.add_shape(Likeness { form: Form::Box, class: listed(class), ..likeness.clone() }, shape)?;
    for field in &entity.field_instances {
        let point = |own: &Value| {
            Some(spot(drawing, (own["cx"].as_f64()? + 0.5) * layer.side, (own["cy"].as_f64()? + 0.5) * layer.side))
        };
        let points: Option<Vec<Spot>> = field.value.as_array().and_then(|list| list.iter().map(point).collect());
        let Some(mut points) = points.filter(|points| !points.is_empty()) else { continue };
        points.splice(..0, Some(start).filter(|start| start.tile() != points[0].tile()));
        let line = Shape { name: shortened(&field.name), points, ..Shape::default() };
        drawing.add_shape(Likeness { form: Form::Line, ..likeness.clone() }, line)?;
    }
    Ok(())
}
