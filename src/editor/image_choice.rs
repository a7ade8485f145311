//! Gives a row or a tile the image in a file.

use std::path::Path;

use crate::formats::{FileError, images};
use crate::model::Project;
use crate::wfc::TileSet;

/// What the image is for.
#[derive(Clone, Debug, PartialEq)]
pub enum ImageOwner {
    Enemy(usize),
    Tower(usize),
    /// With its set, which may be a built-in one that the project does not hold yet.
    Tile(Box<TileSet>, usize),
}

impl ImageOwner {
    pub fn give_image(&self, project: &mut Project, path: &Path) -> Result<(), FileError> {
        let image = images::embed(&images::load(path)?);
        let place = match self {
            Self::Enemy(row) => project.enemies.get_mut(*row).map(|enemy| &mut enemy.look.image),
            Self::Tower(row) => project.towers.get_mut(*row).map(|tower| &mut tower.look.image),
            Self::Tile(set, tile) => {
                project.tile_sets.retain(|other| other.name != set.name);
                project.tile_sets.push_mut((**set).clone()).tiles.get_mut(*tile).map(|tile| &mut tile.image)
            }
        };
        if let Some(place) = place {
            *place = Some(image);
        }
        Ok(())
    }
}
