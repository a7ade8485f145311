//! A level of the LDtk editor as a drawing. Lengths are in pixels.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::drawing::{self, Drawing, Form, Likeness, Shape, Traits, shortened};
use super::notes::{flags, quoted};
use super::words::squash;
use super::{files, project_file};
use crate::model::Spot;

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
}

#[derive(Deserialize)]
struct GridValue {
    value: u32,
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
    if let (None, Some(path)) = (&level.layer_instances, level.external_rel_path.as_ref().map(|own| folder.join(own))) {
        let file = Some(&path)
            .filter(|own| own.is_file())
            .ok_or_else(|| format!("its level's file {} is not there", path.display()))?;
        let text = files::read_text_within(file, most_bytes, None).map_err(|error| error.to_string())?;
        level = project_file::from_json(&text).map_err(|cause| format!("{}: {cause}", path.display()))?;
    }

    let layers = level.layer_instances.unwrap_or_default();
    // The game's own grid is that of its values, where it has any.
    let grid = layers
        .iter()
        .min_by_key(|own| (own.int_grid_csv.is_empty(), own.grid_tiles.is_empty()))
        .ok_or("its level has no layer")?;
    let mut drawing = Drawing::new(grid.side)?;
    drawing.resize((level.px_wid / grid.side).ceil() as i64, (level.px_hei / grid.side).ceil() as i64)?;
    layers.iter().try_for_each(|layer| add_layer(&mut drawing, layer, &defs))?;
    if names.len() > 1 {
        let others = quoted(names.iter().filter(|name| **name != level.identifier));
        let said = format!(
            "Read the level \"{}\", and not {others}. Another can be chosen{}.",
            level.identifier,
            flags("--sheet NAME")
        );
        if found.is_some() { &mut drawing.notes.facts } else { &mut drawing.notes.warnings }.push(said);
        drawing.levels = names;
    }
    drawing.level = level.identifier;
    Ok(drawing)
}

fn add_layer(drawing: &mut Drawing, layer: &Layer, defs: &Definitions) -> Result<(), String> {
    let (name, offset) =
        (shortened(&layer.name), [layer.offset_x, layer.offset_y].map(|pixels| pixels / drawing.tile_size).into());
    let index = drawing.add_layer(drawing::Layer { clues: vec![name.clone()], name, offset, order: 0 })?;
    let likeness = Likeness {
        layer: index,
        form: Form::Tiles,
        name: String::new(),
        class: String::new(),
        is_hidden: layer.visible == Some(false),
    };
    let values = defs.layers.iter().filter(|own| own.uid == layer.layer_def_uid).flat_map(|own| &own.int_grid_values);
    let values: HashMap<_, _> = values.filter_map(|own| Some((own.value, own.identifier.as_deref()?))).collect();
    let tags = defs.tilesets.iter().filter(|own| Some(own.uid) == layer.tile_set).flat_map(|own| &own.enum_tags);
    let tags: HashMap<_, _> =
        tags.flat_map(|tag| tag.tile_ids.iter().map(|&id| (id, tag.enum_value_id.as_str()))).collect();

    let width = layer.width.max(1);
    let filled = layer.int_grid_csv.iter().zip(0..).filter(|own| *own.0 != 0);
    let cells = filled
        .map(|(value, at)| ([at % width, at / width].map(|own| f64::from(own) * layer.side), "value", value, &values));
    for ([x, y], what, id, classes) in
        cells.chain(layer.grid_tiles.iter().map(|tile| (tile.px, "tile", &tile.t, &tags)))
    {
        let class = shortened(classes.get(id).copied().unwrap_or_default());
        let (name, class) = match what {
            _ if class.is_empty() => (format!("{what} {id}"), class),
            "value" => (class, String::new()),
            _ => (String::new(), class),
        };
        let (part, cell) = (
            drawing.part(Likeness { name, class, ..likeness.clone() })?,
            drawing.spot(x + layer.side / 2.0, y + layer.side / 2.0).tile(),
        );
        drawing.parts[part].cells.push(cell);
    }
    layer.entity_instances.iter().try_for_each(|entity| add_entity(drawing, entity, layer, &likeness))
}

/// An entity is a box, and each of its lists of points is a line from it.
fn add_entity(drawing: &mut Drawing, entity: &Entity, layer: &Layer, likeness: &Likeness) -> Result<(), String> {
    let text = |value: &Value| {
        value.get("entityIid").unwrap_or(value).as_str().map_or_else(|| value.to_string(), str::to_owned)
    };
    let plain = entity.field_instances.iter().filter(|field| !field.value.is_array() && !field.value.is_null());
    let Traits { class, number, lane, next, .. } =
        Traits::of(plain.map(|field| (field.name.as_str(), text(&field.value))));
    let spot = |drawing: &Drawing, x: f64, y: f64| drawing.spot(x + layer.offset_x, y + layer.offset_y);
    let corners = Shape::CORNERS.map(|[u, v]| {
        spot(
            drawing,
            entity.px[0] + (u - entity.pivot[0]) * entity.width,
            entity.px[1] + (v - entity.pivot[1]) * entity.height,
        )
    });
    let shape = Shape {
        name: shortened(&entity.kind),
        points: corners.into(),
        number,
        lane,
        id: shortened(&entity.iid),
        next,
        order: 0,
    };
    let start = shape.centre();
    let class = [drawing::split_number(&shape.name).0.to_owned()].into_iter().chain(class);
    drawing.add_shape(
        Likeness { form: Form::Box, class: shortened(&Vec::from_iter(class).join(", ")), ..likeness.clone() },
        shape,
    )?;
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
