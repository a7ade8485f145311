//! Reads the XML forms of a map, a tile set and a template.

use std::str::FromStr;

use roxmltree::Node;
use serde_json::{Value, json};

use super::document::{
    Chunk, Data, Document, Layer, Object, Point, Template, Terrain, TerrainSet, TerrainTile, Tile, TileSet, Tiles,
};
use super::properties::Properties;
use crate::formats::xml;

pub fn map(map: Node) -> Result<Document, String> {
    xml::required(map, "tilewidth")?;
    Ok(Document {
        width: get(map, "width")?,
        height: get(map, "height")?,
        tilewidth: get(map, "tilewidth")?,
        tileheight: get(map, "tileheight")?,
        orientation: get(map, "orientation")?,
        infinite: get::<u8>(map, "infinite")? != 0,
        layers: layers(map)?,
        tilesets: xml::children(map, "tileset").map(tile_set).collect::<Result<_, _>>()?,
        properties: properties(map),
    })
}

pub fn tile_set(node: Node) -> Result<TileSet, String> {
    let inside = |outer, inner| xml::children(node, outer).flat_map(move |own| xml::children(own, inner));
    let offset = |own| Ok::<_, String>(Point { x: get(own, "x")?, y: get(own, "y")? });
    Ok(TileSet {
        name: get(node, "name")?,
        firstgid: get(node, "firstgid")?,
        source: optional(node, "source")?,
        objectalignment: get(node, "objectalignment")?,
        tilewidth: get(node, "tilewidth")?,
        tileheight: get(node, "tileheight")?,
        tileoffset: xml::children(node, "tileoffset").next().map(offset).transpose()?.unwrap_or_default(),
        wangsets: inside("wangsets", "wangset").map(terrain_set).collect::<Result<_, _>>()?,
        terrains: inside("terraintypes", "terrain").map(terrain).collect(),
        tiles: Tiles::Listed(xml::children(node, "tile").map(tile).collect::<Result<_, String>>()?),
        ..TileSet::default()
    })
}

fn tile(node: Node) -> Result<Tile, String> {
    let of_image = |name| xml::children(node, "image").next().map_or(Ok(None), |image| optional(image, name));
    Ok(Tile {
        id: get(node, "id")?,
        kind: class(node).unwrap_or_default(),
        properties: properties(node),
        terrain: terrain_numbers(node, "terrain"),
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
    })
}

fn terrain_set(node: Node) -> Result<TerrainSet, String> {
    let tile = |own| Ok(TerrainTile { tileid: get(own, "tileid")?, wangid: terrain_numbers(own, "wangid") });
    Ok(TerrainSet {
        name: get(node, "name")?,
        colors: xml::children(node, "wangcolor").map(terrain).collect(),
        wangtiles: xml::children(node, "wangtile").map(tile).collect::<Result<_, String>>()?,
    })
}

fn terrain(node: Node) -> Terrain {
    let text = |name| node.attribute(name).unwrap_or_default().to_owned();
    Terrain { name: text("name"), class: text("class"), properties: properties(node) }
}

/// A corner with no terrain may have no number.
fn terrain_numbers(node: Node, name: &str) -> Value {
    let numbers = node.attribute(name).into_iter().flat_map(|list| list.split(','));
    numbers.take(8).map(|own| own.trim().parse::<u32>().ok()).collect()
}

pub fn template(node: Node) -> Result<Template, String> {
    Ok(Template {
        object: object(xml::children(node, "object").next().ok_or_else(|| xml::at(node, "it has no object"))?)?,
        tileset: xml::children(node, "tileset").next().map(tile_set).transpose()?,
    })
}

fn class(node: Node) -> Option<String> {
    node.attribute("class").or(node.attribute("type")).map(str::to_owned)
}

fn properties(owner: Node) -> Properties {
    Properties(members(owner))
}

/// The properties of a thing or of a class, or the items of a list, in their JSON form.
fn members(owner: Node) -> Value {
    let named = xml::children(owner, "properties").flat_map(|list| xml::children(list, "property"));
    let member = |own: Node| {
        let value = match own.attribute("type") {
            Some("class" | "list") => members(own),
            _ => own.attribute("value").or(own.text()).into(),
        };
        json!({"name": own.attribute("name"), "type": own.attribute("type"), "value": value})
    };
    named.chain(xml::children(owner, "item")).map(member).collect()
}

fn optional<T: FromStr>(node: Node, name: &str) -> Result<Option<T>, String> {
    node.attribute(name).map(|text| read(node, name, text)).transpose()
}

/// An attribute that is left out has its type's default, as in Tiled.
fn get<T: FromStr + Default>(node: Node, name: &str) -> Result<T, String> {
    optional(node, name).map(Option::unwrap_or_default)
}

fn read<T: FromStr>(node: Node, what: &str, text: &str) -> Result<T, String> {
    text.trim()
        .parse()
        .map_err(|_| xml::at(node, format_args!("{what} holds \"{text:.40}\", which is not a fitting number")))
}

fn visible(node: Node) -> Option<bool> {
    node.attribute("visible").map(|own| !["0", "false"].contains(&own))
}

fn layers(parent: Node) -> Result<Vec<Layer>, String> {
    let layer = |node: Node| {
        let data = xml::children(node, "data").next();
        let encoding = data.and_then(|data| data.attribute("encoding"));
        let chunk = |own| {
            let (x, y, width, height) = (get(own, "x")?, get(own, "y")?, get(own, "width")?, get(own, "height")?);
            Ok(Chunk { x, y, width, height, data: tiles(own, encoding)? })
        };
        let chunks: Vec<_> =
            data.into_iter().flat_map(|data| xml::children(data, "chunk")).map(chunk).collect::<Result<_, String>>()?;
        Ok(Layer {
            name: get(node, "name")?,
            class: get(node, "class")?,
            visible: visible(node),
            offsetx: get(node, "offsetx")?,
            offsety: get(node, "offsety")?,
            data: data.filter(|_| chunks.is_empty()).map(|data| tiles(data, encoding)).transpose()?,
            chunks,
            compression: data.map_or(Ok(String::new()), |data| get(data, "compression"))?,
            objects: xml::children(node, "object").map(object).collect::<Result<_, _>>()?,
            layers: layers(node)?,
            properties: properties(node),
        })
    };
    parent
        .children()
        .filter(|node| matches!(node.tag_name().name(), "layer" | "objectgroup" | "group"))
        .map(layer)
        .collect()
}

fn tiles(data: Node, encoding: Option<&str>) -> Result<Data, String> {
    let text = data.text().unwrap_or_default();
    match encoding {
        Some("base64") => Ok(Data::Base64(text.to_owned())),
        Some(_) => text
            .split(',')
            .filter(|id| !id.trim().is_empty())
            .map(|id| read(data, "a tile", id))
            .collect::<Result<_, _>>()
            .map(Data::Ids),
        None => xml::children(data, "tile").map(|tile| get(tile, "gid")).collect::<Result<_, _>>().map(Data::Ids),
    }
}

fn object(node: Node) -> Result<Object, String> {
    let points = |tag| {
        let shape = xml::children(node, tag).next()?;
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
            Ok(Point { x: read(shape, "points", x)?, y: read(shape, "points", y)? })
        };
        Some(
            shape
                .attribute("points")
                .unwrap_or_default()
                .split_whitespace()
                .map(point)
                .collect::<Result<Vec<_>, String>>(),
        )
    };
    Ok(Object {
        id: get(node, "id")?,
        name: optional(node, "name")?,
        kind: class(node),
        visible: visible(node),
        x: get(node, "x")?,
        y: get(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        rotation: optional(node, "rotation")?,
        gid: optional(node, "gid")?,
        polyline: points("polyline").transpose()?,
        polygon: points("polygon").transpose()?,
        text: xml::children(node, "text").next().map(|_| serde::de::IgnoredAny),
        template: optional(node, "template")?,
        properties: properties(node),
    })
}
