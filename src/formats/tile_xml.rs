//! The simple tiled model of mxgmn/WaveFunctionCollapse: tiles with a symmetry, and pairs that may stand side by side.
//!
//! Every orientation becomes a tile of ours, and faces that take the same neighbours share a socket.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use roxmltree::Node;

use super::tile_images::Source;
use super::{number, xml};
use crate::wfc::{Colour, Face, Tile, TileSet};

const MOST_TILES: usize = 512;

/// For each orientation of a symmetry: the one that a quarter turn anticlockwise gives, and its mirror image from left to right.
fn symmetry(letter: &str) -> Option<&'static [(usize, usize)]> {
    Some(match letter.trim().to_uppercase().as_str() {
        "X" => &[(0, 0)],
        "I" => &[(1, 0), (0, 1)],
        "\\" => &[(1, 1), (0, 0)],
        "L" => &[(1, 1), (2, 0), (3, 3), (0, 2)],
        "T" => &[(1, 0), (2, 3), (3, 2), (0, 1)],
        "F" => &[(1, 4), (2, 5), (3, 6), (0, 7), (7, 0), (4, 1), (5, 2), (6, 3)],
        _ => return None,
    })
}

/// With the source of each tile's image.
pub fn parse(text: &str, name: &str, subset: Option<&str>) -> Result<(TileSet, Vec<Source>), String> {
    let document = xml::parse(text)?;
    let list = |outer: &'static str, inner: &'static str| {
        xml::children(document.root_element(), outer).flat_map(move |own| xml::children(own, inner))
    };
    let kept = subset.map(|wanted| members_of(list("subsets", "subset").collect(), wanted)).transpose()?;

    // A unique set has an image for each orientation, and any other turns one image.
    let is_unique =
        document.root_element().attribute("unique").is_some_and(|own| own.trim().eq_ignore_ascii_case("true"));
    let mut sources = Vec::new();
    // By tile of ours: what turning and mirroring make of it. By name: its orientations, or none if the subset drops it.
    let (mut tiles, mut moves, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for node in list("tiles", "tile") {
        let (name, letter) = (xml::required(node, "name")?, node.attribute("symmetry").unwrap_or("X"));
        let orientations = symmetry(letter)
            .ok_or_else(|| xml::at(node, format_args!("the symmetry \"{letter}\" is none of X, I, \\, L, T and F")))?;
        let weight = node.attribute("weight").map_or(Ok(1.0), number::parse).map_err(|cause| xml::at(node, cause))?;
        let (first, is_kept) = (tiles.len(), kept.as_ref().is_none_or(|kept| kept.contains(name)));
        for (index, (turned, mirrored)) in orientations.iter().enumerate().filter(|_| is_kept) {
            tiles.push(Tile {
                weight,
                colour: Some(Colour::of_name(name)),
                ..Tile::new(if index == 0 { name.to_owned() } else { format!("{name} {index}") }, Vec::new())
            });
            let (stem, orientation) = if is_unique { (format!("{name} {index}"), 0) } else { (name.to_owned(), index) };
            sources.push(Source { stem, orientation });
            moves.push((first + turned, first + mirrored));
        }
        if known.insert(name, is_kept.then_some(first)).is_some() || tiles.len() > MOST_TILES {
            return Err(xml::at(
                node,
                format_args!("tile \"{name}\" is a duplicate, or past the limit of {MOST_TILES} with their turns"),
            ));
        }
    }
    if tiles.is_empty() {
        return Err("there is no <tile> in <tiles>".to_owned());
    }

    let mut touching = BTreeSet::new();
    for node in list("neighbors", "neighbor") {
        let side = |attribute: &str| {
            let written = xml::required(node, attribute)?.trim();
            let numbered = written
                .rsplit_once(' ')
                .and_then(|(name, index)| Some((name.trim_end(), index.parse().ok().filter(|&own| own < 8)?)));
            let (name, index) = numbered.unwrap_or((written, 0_usize));
            let first =
                known.get(name).ok_or_else(|| xml::at(node, format_args!("\"{written}\" is not one of the tiles")))?;
            // 0 to 3 are turns, and 4 to 7 their mirror images.
            let turned = first.map(|first| (0..index % 4).fold(first, |own, _| moves[own].0));
            Ok::<_, String>(turned.map(|own| if index >= 4 { moves[own].1 } else { own }))
        };
        let (Some(left), Some(right)) = (side("left")?, side("right")?) else { continue };
        for (mut own, mut other) in [(left, right), (moves[right].1, moves[left].1)] {
            for face in [Face::East, Face::North, Face::West, Face::South] {
                touching.extend([(own, face, other), (other, face.opposite(), own)]);
                (own, other) = (moves[own].0, moves[other].0);
            }
        }
    }
    let fits = give_sockets(&mut tiles, &touching);
    Ok((TileSet { name: name.to_owned(), tiles, fits, ..TileSet::default() }, sources))
}

fn members_of<'a>(subsets: Vec<Node<'a, 'a>>, wanted: &str) -> Result<BTreeSet<&'a str>, String> {
    let names = || subsets.iter().filter_map(|own| own.attribute("name")).collect::<Vec<_>>().join(", ");
    let subset = subsets.iter().find(|own| own.attribute("name").is_some_and(|name| name.eq_ignore_ascii_case(wanted)));
    let subset = subset.ok_or_else(|| format!("there is no subset \"{wanted}\"; the subsets are: {}", names()))?;
    xml::children(*subset, "tile").map(|tile| xml::required(tile, "name")).collect()
}

fn give_sockets(tiles: &mut [Tile], touching: &BTreeSet<(usize, Face, usize)>) -> Vec<[String; 2]> {
    let mut sockets = BTreeMap::new();
    for (index, tile) in tiles.iter_mut().enumerate() {
        for &face in &Face::ALL[..4] {
            let partners = Vec::from_iter(touching.range((index, face, 0)..(index, face, usize::MAX)).map(|own| own.2));
            tile.sockets.push(
                sockets.entry((face, partners)).or_insert_with(|| format!("{}/{}", tile.name, face.name())).clone(),
            );
        }
    }
    let pairs = touching.iter().filter(|own| matches!(own.1, Face::East | Face::South));
    let pairs = pairs.map(|&(own, face, other)| {
        [&tiles[own].sockets[face as usize], &tiles[other].sockets[face.opposite() as usize]]
    });
    pairs.collect::<BTreeSet<_>>().into_iter().map(|pair| pair.map(String::clone)).collect()
}
