//! The open project's looks and images, held where any painter can reach them.

use std::collections::HashMap;
use std::sync::Arc;

use egui::load::SizedTexture;
use egui::mutex::Mutex;
use egui::{Color32, ColorImage, Context, Id, Painter, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions};

use crate::formats::{images, tile_file};
use crate::mapgen::TerrainImages;
use crate::model::look::{self, Drawn, Glyph};
use crate::model::{Enemy, Project, Tower, limits};
use crate::wfc::{Colour, Image, Picture};

pub const WHOLE: Rect = Rect { min: Pos2::ZERO, max: Pos2 { x: 1.0, y: 1.0 } };

#[derive(Default)]
pub struct Art {
    enemies: Vec<Glyph>,
    towers: Vec<Glyph>,
    pub terrain: TerrainImages,
    /// Those of the images that have been drawn.
    textures: Mutex<HashMap<usize, (Image, Option<TextureHandle>)>>,
}

/// Call it before each frame's panels.
pub fn follow(ctx: &Context, project: &Project) {
    let (enemies, mut towers) = (look::glyphs(&project.enemies), look::glyphs(&project.towers));
    // A mix of tracks looks like the tower that has them.
    let rows =
        project.towers.iter().enumerate().flat_map(|(row, tower)| std::iter::repeat_n(row, tower.track_mixes() - 1));
    rows.take(limits::TRACKED_TOWERS).for_each(|row| towers.push(towers[row].clone()));
    let mut textures = std::mem::take(&mut *of(ctx).textures.lock());
    textures.retain(|_, (image, _)| Arc::strong_count(&image.0) > 1);
    let art = Art {
        enemies,
        towers,
        terrain: TerrainImages::of(tile_file::terrain(project)),
        textures: Mutex::new(textures),
    };
    ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(art)));
}

pub fn of(ctx: &Context) -> Arc<Art> {
    ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}

pub fn colour(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn colour_image(picture: &Picture) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([picture.width, picture.height], picture.pixels.as_flattened())
}

/// Spells and heroes deal their damage as towers past the table's end.
fn glyph<Row: Drawn>(table: &[Glyph], row: usize) -> Glyph {
    table.get(row).cloned().unwrap_or_else(|| {
        let (shape, colour) = Row::usual(row);
        Glyph { shape, colour, image: None }
    })
}

impl Art {
    pub fn enemy(&self, row: usize) -> Glyph {
        glyph::<Enemy>(&self.enemies, row)
    }

    pub fn tower(&self, row: usize) -> Glyph {
        glyph::<Tower>(&self.towers, row)
    }

    pub fn texture(&self, ctx: &Context, image: &Image) -> Option<SizedTexture> {
        let load = || {
            // Pixel art stays crisp when it is enlarged, and any image smooth in a chip.
            let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
            let options = options.with_mipmap_mode(Some(TextureFilter::Linear));
            images::picture(image).ok().map(|picture| ctx.load_texture("image", colour_image(&picture), options))
        };
        // The entry holds the image, so no other can come to have its address.
        let mut textures = self.textures.lock();
        textures
            .entry(Arc::as_ptr(&image.0).addr())
            .or_insert_with(|| (image.clone(), load()))
            .1
            .as_ref()
            .map(SizedTexture::from)
    }
}

/// As large as fits in a square of this side.
pub fn paint(painter: &Painter, image: &Image, centre: Pos2, side: f32) {
    if let Some(texture) = of(painter.ctx()).texture(painter.ctx(), image) {
        let size = texture.size;
        painter.image(texture.id, Rect::from_center_size(centre, size * side / size.max_elem()), WHOLE, Color32::WHITE);
    }
}
