//! Cells and their faces. A cell's index runs along a row, then down the rows, then up the layers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Face {
    North,
    East,
    South,
    West,
    Up,
    Down,
}

impl Face {
    pub const ALL: [Self; 6] = [Self::North, Self::East, Self::South, Self::West, Self::Up, Self::Down];

    pub fn opposite(self) -> Self {
        [Self::South, Self::West, Self::North, Self::East, Self::Down, Self::Up][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west", "up", "down"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
    pub layers: u32,
}

impl Size {
    pub const MOST_CELLS: u64 = 1 << 20;

    pub fn flat(width: u32, height: u32) -> Self {
        Self { width, height, layers: 1 }
    }

    pub fn cells(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize).saturating_mul(self.layers as usize)
    }

    pub fn cell(self, [x, y, z]: [u32; 3]) -> Option<usize> {
        (x < self.width && y < self.height && z < self.layers)
            .then(|| ((z * self.height + y) * self.width + x) as usize)
    }

    #[inline]
    pub fn place(self, cell: usize) -> [u32; 3] {
        let (x, rows) = (cell as u32 % self.width, cell as u32 / self.width);
        [x, rows % self.height, rows / self.height]
    }

    /// By [`Face`].
    #[inline]
    pub fn neighbours(self, cell: usize) -> [Option<usize>; 6] {
        let ([x, y, z], row) = (self.place(cell), self.width as usize);
        let layer = row * self.height as usize;
        [
            (y > 0).then(|| cell - row),
            (x + 1 < self.width).then_some(cell + 1),
            (y + 1 < self.height).then_some(cell + row),
            (x > 0).then(|| cell - 1),
            (z + 1 < self.layers).then_some(cell + layer),
            (z > 0).then(|| cell - layer),
        ]
    }

    /// The cells within so many columns, rows and layers of one, in order.
    pub fn around(self, centre: usize, reach: [u32; 3]) -> impl Iterator<Item = usize> {
        let (centre, sides) = (self.place(centre), [self.width, self.height, self.layers]);
        let along = move |axis: usize| {
            centre[axis].saturating_sub(reach[axis])..(centre[axis] + reach[axis] + 1).min(sides[axis])
        };
        let rows = along(2).flat_map(move |z| along(1).map(move |y| z * self.height + y));
        rows.flat_map(move |row| along(0).map(move |x| (row * self.width + x) as usize))
    }

    pub fn describe(self, cell: usize) -> String {
        let [x, y, z] = self.place(cell);
        if self.layers == 1 { format!("[{x}, {y}]") } else { format!("[{x}, {y}, {z}]") }
    }
}

/// [`Size::neighbours`] with no division, for the solver's inner loops.
pub struct Neighbours {
    /// By face: from a cell to its neighbour there.
    steps: [isize; 6],
    /// By cell: a bit for each face that has a neighbour.
    inner_faces: Vec<u8>,
}

impl Neighbours {
    pub fn of(size: Size) -> Self {
        let (row, layer) = (size.width as isize, size.width as isize * size.height as isize);
        let inner_faces = |cell| size.neighbours(cell).iter().rfold(0, |bits, own| bits << 1 | u8::from(own.is_some()));
        Self { steps: [-row, 1, row, -1, layer, -layer], inner_faces: (0..size.cells()).map(inner_faces).collect() }
    }

    #[inline]
    pub fn beside(&self, cell: usize, face: Face) -> Option<usize> {
        (self.inner_faces[cell] >> face as u8 & 1 == 1).then(|| cell.wrapping_add_signed(self.steps[face as usize]))
    }
}

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides: Option<Vec<u32>> =
            text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok().filter(|&side| side > 0)).collect();
        match sides.as_deref() {
            Some(&[width, height]) => Ok(Self::flat(width, height)),
            Some(&[width, height, layers]) => Ok(Self { width, height, layers }),
            _ => Err("expected whole numbers above 0, such as 24x16 or 8x8x5".to_owned()),
        }
    }
}
