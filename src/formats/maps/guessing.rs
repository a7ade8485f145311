//! What the names in a drawing suggest that each part is, and how surely.

use std::collections::HashSet;

use super::clues::{self, Clue};
use crate::formats::drawing::{Drawing, Form, Part};
use crate::model::{Role, limits};

/// A layer with more tiles than this marks no spawn or base: `Base` is then the ground.
const MOST_MARKER_TILES: usize = 36;
/// A line with no name is a road if one of its ends is within this many tiles of a named road's.
const SAME_END: f64 = 1.5;

/// Of the parts with one role, only the surest are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    Chosen,
    Named,
    Hidden,
    Perhaps,
    /// No name suggests anything.
    Unmarked,
}

pub type Guess = (Role, Sureness);

pub struct Guessing<'a> {
    drawing: &'a Drawing,
    /// By layer: what its name, or else its groups', suggests.
    layers: Vec<Option<Clue>>,
    /// On a map with a maze or free placement. Elsewhere, objects are no walls.
    walls_matter: bool,
}

impl<'a> Guessing<'a> {
    pub fn new(drawing: &'a Drawing) -> Self {
        let mut tiles = vec![0; drawing.layers.len()];
        drawing.parts.iter().for_each(|part| tiles[part.likeness.layer] += part.cells.len());
        let layers = drawing.layers.iter().zip(tiles).map(|(layer, tiles)| {
            let fits = |clue: &Clue| tiles <= MOST_MARKER_TILES || !matches!(clue, Clue::Spawn | Clue::Base);
            layer.clues.iter().rev().filter_map(|names| clues::of(names, true)).find(fits)
        });
        let walls_matter =
            drawing.ground.free_placement || drawing.parts.iter().any(|part| part.likeness.form == Form::Maze);
        Self { drawing, layers: layers.collect(), walls_matter }
    }

    /// One for each part, by its names alone.
    pub fn guesses(&self) -> Vec<Guess> {
        self.drawing.parts.iter().map(|part| self.role(part)).collect()
    }

    /// A class is surer than a layer, and a layer than a name. A tile's class is about its picture, so it comes last,
    /// but the name of a value in LDtk is about the game.
    fn clue(&self, part: &Part) -> Option<Clue> {
        let (own, layer) = (&part.likeness, self.layers[part.likeness.layer]);
        let (class, name) = (clues::of(&own.class, true), clues::of(&own.name, false));
        let is_a_wall = |clue: &Clue| self.walls_matter && *clue == Clue::Wall;
        match own.form {
            Form::Maze => Some(Clue::Road),
            Form::Tiles => {
                // A road's middle is found from all the tiles that it touches, but a tower needs a whole one.
                let fringe = clues::names_a_road(&own.fringe).then_some(Clue::Road);
                let (name, class) = (clues::of_tile(&own.name), clues::of_tile(&own.class));
                let class = class.or(fringe).or(clues::of_tile(&own.terrain));
                let is_an_end = |own: &Clue| layer == Some(Clue::Road) && matches!(own, Clue::Spawn | Clue::Base);
                name.or(class.filter(is_an_end)).or(layer).or(class)
            }
            Form::Line => {
                let telling = [class, name.filter(|own| is_a_wall(own) || *own == Clue::Road), layer, name];
                telling
                    .into_iter()
                    .flatten()
                    .find(|own| !matches!(own, Clue::Slots | Clue::PerhapsSlots | Clue::Spawn | Clue::Base))
            }
            _ => {
                let overrules = |own: &Clue| match layer {
                    Some(Clue::Road) => matches!(own, Clue::Spawn | Clue::Base | Clue::Slots) || is_a_wall(own),
                    Some(Clue::Slots) => matches!(own, Clue::Spawn | Clue::NoSlots) || is_a_wall(own),
                    Some(Clue::Scenery | Clue::NoSlots) => false,
                    _ => *own != Clue::PerhapsSlots,
                };
                // On a layer of slots, a `base` or a `platform` is a tower's.
                let class = class.filter(|own| {
                    !matches!(
                        (layer, own),
                        (Some(Clue::NoSlots), Clue::Slots) | (Some(Clue::Slots), Clue::Base | Clue::PerhapsSlots)
                    )
                });
                class.or(name.filter(overrules)).or(layer).or(name)
            }
        }
    }

    fn role(&self, part: &Part) -> Guess {
        let form = part.likeness.form;
        // A hidden line is a road that is not in use yet, and comes last.
        let named = if part.likeness.is_hidden && !part.is_a_line() { Sureness::Hidden } else { Sureness::Named };
        match self.clue(part) {
            Some(Clue::Road) => (Role::Road, named),
            Some(Clue::Slots) => (Role::Slots, named),
            Some(Clue::PerhapsSlots) => (Role::Slots, Sureness::Perhaps),
            Some(Clue::Spawn) => (Role::Spawn, named),
            Some(Clue::Base) => (Role::Base, named),
            Some(Clue::NoSlots) if form != Form::Line => (Role::NoSlots, named),
            Some(Clue::Wall | Clue::Solid) if self.walls_matter => (Role::Walls, named),
            Some(Clue::Wall) if form == Form::Tiles && self.layers[part.likeness.layer] == Some(Clue::Wall) => {
                (Role::Walls, named)
            }
            None if form == Form::Line => (Role::Road, Sureness::Unmarked),
            None => (Role::Nothing, Sureness::Unmarked),
            _ => (Role::Nothing, named),
        }
    }

    /// Lines with no name are roads where no line has one, beside those that have, or if they share an end with one.
    pub fn raise_lines(&self, guesses: &mut [Guess]) {
        let lines =
            || self.drawing.parts.iter().zip(guesses.iter()).filter(|own| own.0.is_a_line() && own.1.0 == Role::Road);
        let ends = |part: &'a Part| {
            part.shapes.iter().flat_map(|shape| shape.points.first().into_iter().chain(shape.points.last()))
        };
        let named = Vec::from_iter(lines().filter(|own| own.1.1 < Sureness::Unmarked).map(|own| own.0));
        let layers: HashSet<_> = named.iter().map(|part| part.likeness.layer).collect();
        let named_ends = Vec::from_iter(named.iter().flat_map(|part| ends(part)).take(2 * limits::PATHS));
        for (part, guess) in
            self.drawing.parts.iter().zip(guesses).filter(|own| *own.1 == (Role::Road, Sureness::Unmarked))
        {
            let meets = || ends(part).any(|end| named_ends.iter().any(|other| end.distance(**other) <= SAME_END));
            if named.is_empty() || layers.contains(&part.likeness.layer) || meets() {
                guess.1 = Sureness::Named;
            }
        }
    }
}
