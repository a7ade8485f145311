//! A solved grid of blocks as flat faces.

use super::{Colour, Rules, Solid, Solution};

/// In cells, with x to the east, y up and z to the south, as in glTF. Seen from outside, the corners run anticlockwise.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// The last two are the same on the side of a pointed solid.
    pub corners: [[f32; 3]; 4],
    pub colour: Colour,
}

impl Quad {
    pub fn normal(&self) -> [f32; 3] {
        let [u, v]: [[f32; 3]; 2] =
            [1, 2].map(|corner| std::array::from_fn(|axis| self.corners[corner][axis] - self.corners[0][axis]));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let length = normal.iter().map(|part| part * part).sum::<f32>().sqrt();
        normal.map(|part| part / length)
    }
}

/// The faces of the cells that `is_shown` lets through. A block with a colour and no solids is a cube.
pub fn quads(rules: &Rules, solution: &Solution, is_shown: impl Fn(usize) -> bool) -> Vec<Quad> {
    let mut quads = Vec::new();
    for (cell, &variant) in solution.variants.iter().enumerate().filter(|own| is_shown(own.0)) {
        let (tile, turn, [column, row, layer]) =
            (rules.tile(variant.into()), rules.variants[usize::from(variant)].turn, solution.size.place(cell));
        let cube = tile.colour.filter(|_| tile.solids.is_empty()).map(|colour| Solid {
            from: [0.0; 3],
            to: [1.0; 3],
            colour,
            pointed: false,
        });
        let place = |[x, y]: [f64; 2], z: f64| {
            let [x, y] = (0..turn).fold([x, y], |[x, y], _| [y, 1.0 - x]);
            [x + f64::from(column), z + f64::from(layer), y + f64::from(row)].map(|part| part as f32)
        };
        for &Solid { from, to, colour, pointed } in tile.solids.iter().chain(&cube) {
            let outline = [[from[0], from[1]], [from[0], to[1]], [to[0], to[1]], [to[0], from[1]]];
            let middle = [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0];
            let (low, high) = (
                outline.map(|own| place(own, from[2])),
                outline.map(|own| place(if pointed { middle } else { own }, to[2])),
            );
            let sides = (0..4).map(|side| [low[side], low[(side + 1) % 4], high[(side + 1) % 4], high[side]]);
            let faces = sides.chain([[low[3], low[2], low[1], low[0]]]).chain((!pointed).then_some(high));
            quads.extend(faces.map(|corners| Quad { corners, colour }));
        }
    }
    quads
}
