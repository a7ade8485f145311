//! A solved grid as the kind of file that its name asks for.

use std::path::Path;

use super::{FileError, FileKind, Replace, Target, files, gltf, images, tile_file};
use crate::wfc::{Picture, Rules, Solution, Viewpoint, quads};

/// A picture's longer side is about this many pixels, unless that would give a tile less than one.
const PICTURE_SIDE: usize = 1_024;
/// Tiles with images are drawn at the images' own size, unless that would make it longer than this.
const MOST_PICTURE_SIDE: usize = 4_096;
const MOST_SHAPED_BLOCKS: usize = 32_768;

pub fn kind_of(path: &Path, rules: &Rules) -> Result<FileKind, FileError> {
    let kinds: &[&str] = if rules.set.is_3d() { &["json", "gltf", "png"] } else { &["json", "png"] };
    Ok(match files::expect_extension(path, kinds)?.as_str() {
        "json" => FileKind::Grid,
        "png" => FileKind::Picture,
        _ => FileKind::Model,
    })
}

pub fn write(path: &Path, rules: &Rules, solution: &Solution, replace: Replace) -> Result<(), FileError> {
    let kind = kind_of(path, rules)?;
    let (size, refuse) = (solution.size, FileError::of(path));
    let bytes = match (files::extension(path).as_str(), rules.set.is_3d()) {
        ("json", _) => tile_file::solution_text(rules, solution).into_bytes(),
        (_, false) => {
            let images = images::of_variants(rules);
            let plain = (PICTURE_SIDE / size.width.max(size.height) as usize).clamp(1, 32);
            let side = Picture::natural_side(&images, size, MOST_PICTURE_SIDE).unwrap_or(plain);
            png(&Picture::of_tiles(&Picture::of_variants(rules, &images, side), solution, |_| true))
        }
        _ if size.cells() > MOST_SHAPED_BLOCKS => {
            return Err(refuse(format!("a model has at most {MOST_SHAPED_BLOCKS} blocks; write JSON instead")));
        }
        ("png", true) => {
            png(&Picture::of_blocks(&quads(rules, solution, |_| true), size, Viewpoint::default(), [PICTURE_SIDE; 2]))
        }
        _ => (gltf::to_text(&rules.set.name, &quads(rules, solution, |_| true)))
            .ok_or_else(|| refuse("no block has a colour or solids, so there is no model".to_owned()))?
            .into_bytes(),
    };
    Target::new(path, kind, replace).write(bytes).map(drop)
}

pub fn png(picture: &Picture) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(picture.pixels.as_flattened()));
    written.expect("a picture has pixels, and memory takes every write");
    bytes
}
