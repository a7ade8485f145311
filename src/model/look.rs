//! How an enemy or a tower is drawn. It bears on no fight.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Enemy, Tower};
use crate::wfc::{Colour, Image};

/// What is left out follows from the row's place in its table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    /// It is drawn in the place of the shape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Circle,
    Triangle,
    Square,
    Diamond,
    Hexagon,
    Wedge,
    Pentagon,
}

impl Shape {
    pub const ALL: [Self; 7] =
        [Self::Circle, Self::Triangle, Self::Square, Self::Diamond, Self::Hexagon, Self::Wedge, Self::Pentagon];
}

/// A look with nothing left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Glyph {
    pub shape: Shape,
    pub colour: Colour,
    pub image: Option<Image>,
}

pub const PALETTE: [u32; 10] =
    [0xf2635c, 0x56b4e9, 0xf5c542, 0xb58cf0, 0x3fd0b0, 0xff9a4d, 0xf08cc0, 0xb5dc5a, 0x7f8ff4, 0xc9ced6];
/// Each pair of a shape and a colour of the palette comes once in this many usual looks.
const PAIRS: usize = Shape::ALL.len() * PALETTE.len();

/// A row that has a look.
pub trait Drawn {
    fn look(&self) -> &Look;
    fn look_mut(&mut self) -> &mut Look;
    /// An endless series of different looks.
    fn usual(number: usize) -> (Shape, Colour);
}

fn usual_colour(number: usize) -> Colour {
    if number < PAIRS { PALETTE[number % PALETTE.len()].into() } else { Colour::of_name(&number.to_string()) }
}

impl Drawn for Enemy {
    fn look(&self) -> &Look {
        &self.look
    }

    fn look_mut(&mut self) -> &mut Look {
        &mut self.look
    }

    fn usual(number: usize) -> (Shape, Colour) {
        (Shape::ALL[number % Shape::ALL.len()], usual_colour(number))
    }
}

impl Drawn for Tower {
    fn look(&self) -> &Look {
        &self.look
    }

    fn look_mut(&mut self) -> &mut Look {
        &mut self.look
    }

    /// Square until the colours run out, and paler than enemies, so that its initials can be read.
    fn usual(number: usize) -> (Shape, Colour) {
        use Shape::{Circle, Diamond, Hexagon, Pentagon, Square, Triangle, Wedge};
        let shapes = [Square, Hexagon, Circle, Pentagon, Diamond, Triangle, Wedge];
        let Colour(parts) = usual_colour(if number < PAIRS { (number * 3 + 1) % PAIRS } else { number });
        (shapes[number / PALETTE.len() % shapes.len()], Colour(parts.map(|part| part + (u8::MAX - part) / 4)))
    }
}

/// By row. A row gets the usual look of its place or, if another has that, one in a colour that is least used.
pub fn glyphs<Row: Drawn>(table: &[Row]) -> Vec<Glyph> {
    let filled = |row: usize, number: usize| {
        let (look, (shape, colour)) = (table[row].look(), Row::usual(number));
        (look.shape.unwrap_or(shape), look.colour.unwrap_or(colour))
    };
    let is_chosen = |row: usize| table[row].look().shape.is_some() && table[row].look().colour.is_some();
    let mut pairs = Vec::from_iter((0..table.len()).map(|row| filled(row, row)));
    let mut taken = BTreeSet::from_iter((0..table.len()).filter(|&row| is_chosen(row)).map(|row| pairs[row]));
    let clashing = Vec::from_iter((0..table.len()).filter(|&row| !is_chosen(row) && !taken.insert(pairs[row])));
    let mut uses = BTreeMap::<Colour, usize>::new();
    taken.iter().for_each(|pair| *uses.entry(pair.1).or_default() += 1);
    for row in clashing {
        // Those of the palette come first, and then some that belong to no row's place.
        let free = |numbers: std::ops::Range<usize>| {
            let free = numbers.map(|number| filled(row, number)).filter(|pair| !taken.contains(pair));
            free.min_by_key(|pair| uses.get(&pair.1).copied())
        };
        let spare = PAIRS * (table.len() + row);
        pairs[row] = free(0..PAIRS).or_else(|| free(spare..spare + PAIRS)).unwrap_or(pairs[row]);
        taken.insert(pairs[row]);
        *uses.entry(pairs[row].1).or_default() += 1;
    }
    let glyph = |(row, (shape, colour)): (&Row, _)| Glyph { shape, colour, image: row.look().image.clone() };
    table.iter().zip(pairs).map(glyph).collect()
}

/// Writes into each row the look that it is `wanted` to have, where it would otherwise get another.
pub fn keep<Row: Drawn>(table: &mut [Row], wanted: &[Option<&Glyph>]) {
    // A look that is written down can take the one that another row had.
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (row, glyph) in glyphs(table).into_iter().enumerate() {
            if let Some(wanted) = wanted[row].filter(|own| (own.shape, own.colour) != (glyph.shape, glyph.colour)) {
                let look = table[row].look_mut();
                (look.shape, look.colour, is_settled) = (Some(wanted.shape), Some(wanted.colour), false);
            }
        }
    }
}

/// Gives one row a look, and leaves the others as they appear.
pub fn choose<Row: Drawn>(table: &mut [Row], row: usize, look: Look) {
    let before = glyphs(table);
    *table[row].look_mut() = look;
    let others = before.iter().enumerate().map(|(other, glyph)| (other != row).then_some(glyph));
    keep(table, &Vec::from_iter(others));
}
