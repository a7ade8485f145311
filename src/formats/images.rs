//! Images for tiles, enemies and towers. Each is kept inside the project as a small PNG, so it goes wherever that goes.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbaImage};

use super::{FileError, files, grid_output};
use crate::wfc::{Image, Picture, Rules};

pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg"];
/// In pixels. A larger image is scaled down to this.
pub const KEPT_SIDE: u32 = 64;
const MOST_SIDE: u32 = 8_192;
const MOST_BYTES: u64 = 16 << 20;
const PREFIX: &str = "data:image/png;base64,";

#[derive(Debug, thiserror::Error)]
pub enum BadImage {
    #[error("an image is kept in the file itself, as text that starts with {PREFIX}")]
    NotEmbedded,
    #[error("the image is larger than the limit of {0} pixels a side")]
    TooLarge(u32),
    #[error("this is not a whole PNG or JPEG image: {0}")]
    Unreadable(String),
}

fn unreadable(cause: impl ToString) -> BadImage {
    BadImage::Unreadable(cause.to_string())
}

fn decode(bytes: &[u8], most_side: u32) -> Result<DynamicImage, BadImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(unreadable)?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(most_side), Some(most_side));
    reader.limits(limits);
    let upright = reader.into_decoder().and_then(|mut decoder| {
        let (orientation, mut image) = (decoder.orientation()?, DynamicImage::from_decoder(decoder)?);
        image.apply_orientation(orientation);
        Ok(image)
    });
    upright.map_err(|error| match error {
        ImageError::Limits(_) => BadImage::TooLarge(most_side),
        other => unreadable(other),
    })
}

fn to_picture(image: &RgbaImage) -> Picture {
    let pixels = image.pixels().map(|pixel| pixel.0).collect();
    Picture { width: image.width() as usize, height: image.height() as usize, pixels }
}

/// Reads a PNG or JPEG file.
pub fn load(path: &Path) -> Result<Picture, FileError> {
    let image = decode(&files::read_bytes(path, MOST_BYTES)?, MOST_SIDE)
        .map_err(|cause| FileError::of(path)(cause.to_string()))?;
    let is_large = image.width().max(image.height()) > KEPT_SIDE;
    let small = if is_large { image.resize(KEPT_SIDE, KEPT_SIDE, FilterType::Triangle) } else { image };
    Ok(to_picture(&small.into_rgba8()))
}

pub fn embed(picture: &Picture) -> Image {
    Image(Arc::new(PREFIX.to_owned() + &BASE64_STANDARD.encode(grid_output::png(picture))))
}

pub fn picture(image: &Image) -> Result<Picture, BadImage> {
    let text = image.0.strip_prefix(PREFIX).ok_or(BadImage::NotEmbedded)?;
    Ok(to_picture(&decode(&BASE64_STANDARD.decode(text).map_err(unreadable)?, KEPT_SIDE)?.into_rgba8()))
}

/// By variant: its tile's image, turned as it is.
pub fn of_variants(rules: &Rules) -> Vec<Option<Picture>> {
    let of = |variant: usize| {
        Some(picture(rules.tile(variant).image.as_ref()?).ok()?.turned(rules.variants[variant].turn.into()))
    };
    (0..rules.variants.len()).map(of).collect()
}

/// So a file with a broken image is refused where it is read, with the image's place in it.
impl TryFrom<String> for Image {
    type Error = BadImage;

    fn try_from(text: String) -> Result<Self, BadImage> {
        let image = Self(Arc::new(text));
        picture(&image).map(|_| image)
    }
}
