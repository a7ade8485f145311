//! Pictures of solved grids: tiles from above, and blocks shaded in the round.

use super::{Colour, Quad, Rules, Size, Solution};
use crate::seed::mix;

/// Row after row of RGBA.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

/// In radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub turn: f32,
    pub tilt: f32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { turn: 0.6, tilt: 0.5 }
    }
}

fn opaque(Colour([red, green, blue]): Colour, light: f32) -> [u8; 4] {
    let lit = |part: u8| (f32::from(part) * light) as u8;
    [lit(red), lit(green), lit(blue), 255]
}

impl Colour {
    /// A steady, soft colour for a name.
    pub fn of_name(name: &str) -> Self {
        let hash = name.bytes().fold(1, |hash, byte| mix(hash ^ u64::from(byte)));
        Self([0, 8, 16].map(|shift| 70 + (hash >> shift) as u8 % 160))
    }
}

impl Picture {
    pub fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> Option<Colour>) -> Self {
        let pixels =
            (0..width * height).map(|at| pixel(at % width, at / width).map_or([0; 4], |colour| opaque(colour, 1.0)));
        Self { width, height, pixels: pixels.collect() }
    }

    fn rearranged(&self, width: usize, height: usize, source: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let places = (0..width * height).map(|at| source(at % width, at / width));
        Self { width, height, pixels: places.map(|(x, y)| self.pixels[y * self.width + x]).collect() }
    }

    /// By quarter turns anticlockwise.
    pub fn turned(self, turns: usize) -> Self {
        (0..turns).fold(self, |own, _| own.rearranged(own.height, own.width, |x, y| (own.width - 1 - y, x)))
    }

    /// From left to right.
    pub fn mirrored(&self) -> Self {
        self.rearranged(self.width, self.height, |x, y| (self.width - 1 - x, y))
    }

    /// As a square of this side, each pixel the mean of those that it covers.
    fn fitted(&self, side: usize) -> Self {
        let covered =
            |at: usize, length: usize| at * length / side..((at + 1) * length / side).max(at * length / side + 1);
        let mean = |at: usize| {
            let (rows, columns) = (covered(at / side, self.height), covered(at % side, self.width));
            let pixels = rows.flat_map(|y| &self.pixels[y * self.width..][columns.clone()]);
            std::array::from_fn(|part| {
                (pixels.clone().map(|pixel| usize::from(pixel[part])).sum::<usize>() / pixels.clone().count()) as u8
            })
        };
        Self { width: side, height: side, pixels: (0..side * side).map(mean).collect() }
    }

    /// By variant: a square of this side that shows its image or, with none, its colour or, with neither, its sockets.
    pub fn of_variants(rules: &Rules, images: &[Option<Self>], side: usize) -> Vec<Self> {
        let plain = |variant: usize| {
            let sockets = &rules.variants[variant].sockets;
            let colours =
                [0, 1, 2, 3].map(|face| rules.tile(variant).colour.unwrap_or_else(|| Colour::of_name(&sockets[face])));
            Self::from_fn(side, side, |u, v| {
                Some(colours[[[3, 2], [0, 1]][usize::from(u >= v)][usize::from(u + v >= side)]])
            })
        };
        let square = |(variant, image): (usize, &Option<Self>)| {
            image.as_ref().map_or_else(|| plain(variant), |own| own.fitted(side))
        };
        images.iter().enumerate().map(square).collect()
    }

    /// `squares` are those of [`Self::of_variants`].
    pub fn of_tiles(squares: &[Self], solution: &Solution, is_shown: impl Fn(usize) -> bool) -> Self {
        let (side, size) = (squares[0].width, solution.size);
        let mut picture = Self::from_fn(size.width as usize * side, size.height as usize * side, |_, _| None);
        for (cell, &variant) in solution.variants.iter().enumerate().filter(|own| is_shown(own.0)) {
            let [left, top, _] = size.place(cell).map(|along| along as usize * side);
            for (y, line) in squares[usize::from(variant)].pixels.chunks(side).enumerate() {
                picture.pixels[(top + y) * picture.width + left..][..side].copy_from_slice(line);
            }
        }
        picture
    }

    /// The pixels a tile at which these images lose nothing, if there are any, but within `most` pixels for the grid.
    pub fn natural_side(images: &[Option<Self>], size: Size, most: usize) -> Option<usize> {
        let largest = images.iter().flatten().map(|image| image.width.max(image.height)).max()?;
        Some(largest.min(most / size.width.max(size.height) as usize).max(1))
    }

    /// The blocks on a lawn, with nothing behind them.
    pub fn of_blocks(quads: &[Quad], size: Size, viewpoint: Viewpoint, [width, height]: [usize; 2]) -> Self {
        let extent = [size.width, size.layers, size.height].map(|side| side as f32);
        let ((sin, cos), (rise, run)) = (libm::sincosf(viewpoint.turn), libm::sincosf(viewpoint.tilt));
        // To the right, up, and towards the eye.
        let view = |[x, y, z]: [f32; 3]| {
            [x * cos - z * sin, y * run - (x * sin + z * cos) * rise, y * rise + (x * sin + z * cos) * run]
        };
        let across = libm::hypotf(extent[0] + 1.0, extent[2] + 1.0);
        let scale = (width as f32 / across).min(height as f32 / (across * rise + extent[1] * run));
        let lawn = [[-0.5, -0.5], [-0.5, extent[2] + 0.5], [extent[0] + 0.5, extent[2] + 0.5], [extent[0] + 0.5, -0.5]];
        let lawn = Quad { corners: lawn.map(|[x, z]| [x, -0.01, z]), colour: 0x6c9a5b.into() };

        let mut picture = Self::from_fn(width, height, |_, _| None);
        let mut nearest = vec![f32::MIN; width * height];
        for quad in quads.iter().chain([&lawn]) {
            let facing = view(quad.normal());
            if facing[2] <= 0.0 {
                continue;
            }
            let [a, b, c, d] = quad.corners.map(|corner| {
                let [x, y, depth] = view(std::array::from_fn(|axis| corner[axis] - extent[axis] / 2.0));
                [width as f32 / 2.0 + x * scale, height as f32 / 2.0 - y * scale, depth]
            });
            let colour = opaque(quad.colour, 0.62 + 0.42 * (-0.5 * facing[0] + 0.65 * facing[1] + 0.55 * facing[2]));
            picture.fill([a, b, c], colour, &mut nearest);
            picture.fill([a, c, d], colour, &mut nearest);
        }
        picture
    }

    fn fill(&mut self, [a, b, c]: [[f32; 3]; 3], colour: [u8; 4], nearest: &mut [f32]) {
        let edge = |from: [f32; 3], to: [f32; 3], x: f32, y: f32| {
            (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0])
        };
        let span = |axis: usize, most: usize| {
            a[axis].min(b[axis]).min(c[axis]) as usize..(a[axis].max(b[axis]).max(c[axis]) as usize + 1).min(most)
        };
        let area = edge(a, b, c[0], c[1]);
        for row in span(1, self.height).filter(|_| area.abs() > 1e-3) {
            for column in span(0, self.width) {
                let (x, y, at) = (column as f32 + 0.5, row as f32 + 0.5, row * self.width + column);
                let (u, v, w) = (edge(b, c, x, y) / area, edge(c, a, x, y) / area, edge(a, b, x, y) / area);
                let depth = u * a[2] + v * b[2] + w * c[2];
                if u.min(v).min(w) >= -1e-4 && depth > nearest[at] + 1e-4 {
                    (nearest[at], self.pixels[at]) = (depth, colour);
                }
            }
        }
    }
}
