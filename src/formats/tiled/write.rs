//! Our map as a Tiled map, with the image of its tiles beside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::TILE_SET;
use crate::formats::{FileKind, colours, files, grid_output, xml};
use crate::model::{Cell, Map, Spot, Terrain};
use crate::wfc::Picture;

/// The ids of the tiles that follow the kinds of terrain.
const ROAD: usize = Terrain::ALL.len() + 1;
const WALL: usize = ROAD + 1;

/// A map with no walls has no tile for them.
fn tile_count(map: &Map) -> usize {
    if map.walls.is_empty() { ROAD } else { WALL }
}

pub fn image_beside(map: &Path) -> PathBuf {
    map.with_file_name(format!("{}-tiles.png", map.file_stem().unwrap_or_default().to_string_lossy()))
}

/// Each file's path, kind and contents.
pub fn files(path: &Path, map: &Map, tile_size: Option<f64>) -> Vec<(PathBuf, FileKind, Vec<u8>)> {
    let side = tile_size.unwrap_or(32.0).round().clamp(1.0, 512.0) as usize;
    let image = image_beside(path);
    let document = document(map, side, &image.file_name().unwrap_or_default().to_string_lossy());
    let text = if files::extension(path) == "tmx" { tmx(&document) } else { document.to_string() };
    vec![
        (path.to_owned(), FileKind::Map, text.into_bytes()),
        (image, FileKind::Picture, grid_output::png(&tile_image(side, tile_count(map)))),
    ]
}

fn tile_image(side: usize, tiles: usize) -> Picture {
    Picture::from_fn(side * tiles, side, |x, y| {
        let from_centre = |along: usize| ((along % side) as f64 + 0.5) / side as f64 - 0.5;
        let is_within = |radius: f64| from_centre(x).powi(2) + from_centre(y).powi(2) < radius * radius;
        let colour = match Terrain::ALL.get(x / side) {
            None if x / side + 1 == WALL => colours::WALL,
            None => colours::ROAD,
            Some(Terrain::Tree) if is_within(0.3) => 0x35663b,
            Some(Terrain::Forest) if is_within(0.46) => 0x27522f,
            Some(&terrain) => colours::terrain(terrain),
        };
        Some(colour.into())
    })
}

fn document(map: &Map, side: usize, image: &str) -> Value {
    let (road, pixels) = (map.road_tiles(), |spot: Spot| {
        [spot.x, spot.y].map(|tiles| ((tiles + 0.5) * side as f64 * 1e4).round() / 1e4)
    });
    let tiles = || (0..map.height).flat_map(|row| (0..map.width).map(move |column| (column, row)));
    let terrain = Vec::from_iter(tiles().map(|(column, row)| map.terrain_at(column, row) as usize + 1));
    let painted = |cells: &HashSet<Cell>, id: usize| {
        Vec::from_iter(tiles().map(|(column, row)| usize::from(cells.contains(&(column as i32, row as i32))) * id))
    };
    let (roads, tile_count) = (painted(&road, ROAD), tile_count(map));
    let paths = map.paths.iter().zip(1..).map(|(path, id)| {
        let points =
            Vec::from_iter(path.points.iter().map(|&point| pixels(point)).map(|[x, y]| json!({"x": x, "y": y})));
        let class = if path.maze { "maze" } else { "path" };
        json!({"id": id, "name": path.id, "type": class, "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0,
            "visible": true, "polyline": points})
    });
    let slots = map.slots.iter().zip(map.paths.len() + 1..).map(|(&slot, id)| {
        let [x, y] = pixels(slot).map(|centre| centre - side as f64 / 2.0);
        json!({"id": id, "name": "", "type": "slot", "x": x, "y": y, "width": side, "height": side, "rotation": 0,
            "visible": true})
    });
    let mut layers = vec![
        json!({"type": "tilelayer", "name": "terrain", "width": map.width, "height": map.height, "data": terrain}),
        json!({"type": "tilelayer", "name": "road", "width": map.width, "height": map.height, "data": roads}),
        json!({"type": "objectgroup", "name": "paths", "draworder": "topdown", "objects": Vec::from_iter(paths)}),
        json!({"type": "objectgroup", "name": "slots", "draworder": "topdown", "objects": Vec::from_iter(slots)}),
    ];
    if !map.walls.is_empty() {
        let walls = painted(&map.walls.iter().map(|wall| wall.tile()).collect(), WALL);
        layers.insert(
            2,
            json!({"type": "tilelayer", "name": "walls", "width": map.width, "height": map.height, "data": walls}),
        );
    }
    for (layer, id) in layers.iter_mut().zip(1..) {
        (layer["id"], layer["opacity"], layer["visible"], layer["x"], layer["y"]) =
            (json!(id), json!(1), json!(true), json!(0), json!(0));
    }
    let mut document = json!({
        "type": "map", "version": "1.8", "tiledversion": "1.8.2", "compressionlevel": -1,
        "orientation": "orthogonal", "renderorder": "right-down", "infinite": false,
        "width": map.width, "height": map.height, "tilewidth": side, "tileheight": side,
        "nextlayerid": layers.len() + 1, "nextobjectid": map.paths.len() + map.slots.len() + 1, "layers": layers,
        "tilesets": [{
            "firstgid": 1, "name": TILE_SET, "tilewidth": side, "tileheight": side,
            "tilecount": tile_count, "columns": tile_count,
            "image": image, "imagewidth": side * tile_count, "imageheight": side, "margin": 0, "spacing": 0,
        }],
    });
    if map.free_placement || map.road_width != 1.0 {
        document["properties"] = json!([
            {"name": "free_placement", "type": "bool", "value": map.free_placement},
            {"name": "road_width", "type": "float", "value": map.road_width},
        ]);
    }
    document
}

fn tmx(map: &Value) -> String {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let element = |tag: &str, source: &Value, keys: &str, inside: String| {
        let attribute = |key| {
            let value = match &source[key] {
                Value::Null => return None,
                Value::String(text) => xml::escape(text),
                // Tiled spells a property's value as a word, and its own flags as digits.
                Value::Bool(flag) if key != "value" => u8::from(*flag).to_string(),
                other => other.to_string(),
            };
            Some(format!(" {key}=\"{value}\""))
        };
        format!("<{tag}{}>{inside}</{tag}>\n", String::from_iter(keys.split(' ').filter_map(attribute)))
    };
    let object = |own: &Value| {
        let points =
            Vec::from_iter(items(&own["polyline"]).iter().map(|point| format!("{},{}", point["x"], point["y"])));
        let shape =
            if points.is_empty() { String::new() } else { format!("<polyline points=\"{}\"/>", points.join(" ")) };
        element("object", own, "id name type x y width height rotation", shape)
    };
    let layer = |own: &Value| match own["data"].is_array() {
        true => element(
            "layer",
            own,
            "id name width height",
            format!("<data encoding=\"csv\">{}</data>", own["data"].to_string().trim_matches(['[', ']'])),
        ),
        false => element("objectgroup", own, "id name draworder", items(&own["objects"]).iter().map(object).collect()),
    };
    let set = &map["tilesets"][0];
    let image = element(
        "image",
        &json!({"source": set["image"], "width": set["imagewidth"], "height": set["imageheight"]}),
        "source width height",
        String::new(),
    );
    let property = |own: &Value| element("property", own, "name type value", String::new());
    let properties =
        map["properties"].as_array().map(|all| element("properties", map, "", all.iter().map(property).collect()));
    let inside = properties.unwrap_or_default()
        + &element("tileset", set, "firstgid name tilewidth tileheight tilecount columns", image)
        + &String::from_iter(items(&map["layers"]).iter().map(layer));
    let keys = "version tiledversion orientation renderorder width height tilewidth tileheight infinite nextlayerid nextobjectid";
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", element("map", map, keys, format!("\n{inside}")))
}
