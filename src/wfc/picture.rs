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

    /// A tile with no colour of its own shows its sockets, one on each side.
    pub fn of_tiles(rules: &Rules, solution: &Solution, side: usize, is_shown: impl Fn(usize) -> bool) -> Self {
        let colours_of = |(index, own): (usize, &super::Variant)| {
            [0, 1, 2, 3].map(|face| rules.tile(index).colour.unwrap_or_else(|| Colour::of_name(&own.sockets[face])))
        };
        let (colours, columns): (Vec<_>, _) =
            (rules.variants.iter().enumerate().map(colours_of).collect(), solution.size.width as usize);
        Self::from_fn(columns * side, solution.size.height as usize * side, |x, y| {
            let (cell, (u, v)) = (y / side * columns + x / side, (x % side, y % side));
            let face = [[3, 2], [0, 1]][usize::from(u >= v)][usize::from(u + v >= side)];
            is_shown(cell).then(|| colours[usize::from(solution.variants[cell])][face])
        })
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
