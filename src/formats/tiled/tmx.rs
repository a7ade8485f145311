//! Reads the XML form.

use std::str::FromStr;

use roxmltree::Node;
use serde_json::json;

use super::document::{Data, Document, Layer, Object, Point, Properties, TileSet};
use crate::formats::xml;

pub fn parse(text: &str) -> Result<Document, String> {
    let document = xml::parse(text)?;
    let map = document.root_element();
    xml::required(map, "tilewidth")?;
    let tile_set = |node| {
        Ok(TileSet {
            name: get(node, "name")?,
            firstgid: get(node, "firstgid")?,
            objectalignment: get(node, "objectalignment")?,
        })
    };
    Ok(Document {
        width: get(map, "width")?,
        height: get(map, "height")?,
        tilewidth: get(map, "tilewidth")?,
        tileheight: get(map, "tileheight")?,
        orientation: get(map, "orientation")?,
        infinite: get::<u8>(map, "infinite")? != 0,
        layers: layers(map)?,
        tilesets: xml::children(map, "tileset").map(tile_set).collect::<Result<_, String>>()?,
        properties: properties(map),
    })
}

fn properties(owner: Node) -> Properties {
    let all = xml::children(owner, "properties").flat_map(|list| xml::children(list, "property"));
    Properties(all.map(|own| json!({"name": own.attribute("name"), "value": own.attribute("value")})).collect())
}

/// An attribute that is left out has its type's default, as in Tiled.
fn get<T: FromStr + Default>(node: Node, name: &str) -> Result<T, String> {
    node.attribute(name).map_or(Ok(T::default()), |text| read(node, name, text))
}

fn read<T: FromStr>(node: Node, what: &str, text: &str) -> Result<T, String> {
    text.trim()
        .parse()
        .map_err(|_| xml::at(node, format_args!("{what} holds \"{text:.40}\", which is not a fitting number")))
}

fn layers(parent: Node) -> Result<Vec<Layer>, String> {
    let layer = |node: Node| {
        let data = xml::children(node, "data").next();
        Ok(Layer {
            name: get(node, "name")?,
            class: get(node, "class")?,
            visible: node.attribute("visible").map(|own| own != "0"),
            offsetx: get(node, "offsetx")?,
            offsety: get(node, "offsety")?,
            data: data.map(tiles).transpose()?,
            compression: data.map_or(Ok(String::new()), |data| get(data, "compression"))?,
            objects: xml::children(node, "object").map(object).collect::<Result<_, _>>()?,
            layers: layers(node)?,
        })
    };
    parent
        .children()
        .filter(|node| matches!(node.tag_name().name(), "layer" | "objectgroup" | "group"))
        .map(layer)
        .collect()
}

fn tiles(data: Node) -> Result<Data, String> {
    let text = data.text().unwrap_or_default();
    match data.attribute("encoding") {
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
        name: get(node, "name")?,
        kind: get(node, if node.has_attribute("class") { "class" } else { "type" })?,
        visible: node.attribute("visible").map(|own| own != "0"),
        x: get(node, "x")?,
        y: get(node, "y")?,
        width: get(node, "width")?,
        height: get(node, "height")?,
        rotation: get(node, "rotation")?,
        gid: node.has_attribute("gid").then(|| get(node, "gid")).transpose()?,
        polyline: points("polyline").transpose()?,
        polygon: points("polygon").transpose()?,
        text: xml::children(node, "text").next().map(|_| serde::de::IgnoredAny),
        template: node.attribute("template").map(str::to_owned),
        properties: properties(node),
    })
}
