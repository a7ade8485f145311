//! Finds the images of a tile set's tiles, laid out as in mxgmn/WaveFunctionCollapse.

use std::path::{Component, Path, PathBuf};

use super::images;
use crate::wfc::{Picture, TileSet};

/// The image file that shows a tile, and what is done to it first.
pub struct Source {
    /// The file's name without its ending.
    pub stem: String,
    /// 0 to 3 are quarter turns anticlockwise, and 4 to 7 their mirror images.
    pub orientation: usize,
}

/// The folder named after the file. In that project's older layout, the images lie beside a `data.xml`.
pub fn folder(file: &Path) -> PathBuf {
    let named = file.with_extension("");
    if file.ends_with("data.xml") && !named.is_dir() { file.with_file_name(".") } else { named }
}

/// Gives each tile that has no image the one from its source. Says which could not be had, if any.
pub fn attach(set: &mut TileSet, sources: &[Source], folder: &Path) -> Option<String> {
    if !folder.is_dir() {
        return Some(format!(
            "There is no folder {} with the tiles' images, so they are drawn in colours.",
            folder.display()
        ));
    }
    let mut faults = Vec::new();
    for (tile, source) in set.tiles.iter_mut().zip(sources).filter(|own| own.0.image.is_none()) {
        match load(folder, source) {
            Ok(picture) => tile.image = Some(images::embed(&picture)),
            Err(fault) => faults.push(fault),
        }
    }
    faults.dedup();
    let others = if faults.len() > 1 {
        format!(" Of the other images, {} failed too.", faults.len() - 1)
    } else {
        String::new()
    };
    Some(format!("A tile with no image is drawn in a colour. {}.{others}", faults.first()?))
}

fn load(folder: &Path, Source { stem, orientation }: &Source) -> Result<Picture, String> {
    // A tile set from someone else must not draw other files of the designer's into the project.
    if !Path::new(stem).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(format!("\"{stem}\" names a file outside {}", folder.display()));
    }
    let paths = Vec::from_iter(images::EXTENSIONS.iter().map(|ending| folder.join(format!("{stem}.{ending}"))));
    let path = paths.iter().find(|path| path.is_file()).ok_or_else(|| format!("{} is missing", paths[0].display()))?;
    let turned = images::load(path).map_err(|error| error.to_string())?.turned(orientation % 4);
    Ok(if *orientation >= 4 { turned.mirrored() } else { turned })
}
