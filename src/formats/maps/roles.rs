//! What each part of a drawing is taken for: what the designer has said, or else what its names suggest.

use std::collections::{HashMap, HashSet};

use super::clues::{self, Clue};
use super::roads;
use crate::formats::drawing::{Drawing, Form, Part, split_number};
use crate::model::{Choices, Role};

/// A layer with more tiles than this marks no spawn or base: `Base` is then the ground.
const MOST_MARKER_TILES: usize = 36;
/// A line with no name is a road if one of its ends is within this many tiles of a named road's.
const SAME_END: f64 = 1.5;

/// Of the parts with one role, only the surest are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sureness {
    Chosen,
    Named,
    Hidden,
    Perhaps,
    Unmarked,
}

pub struct Roles<'a> {
    pub drawing: &'a Drawing,
    /// One for each part.
    pub roles: Vec<Role>,
    pub(super) is_reversed: bool,
    /// Nothing was named as a slot, so all objects that are nothing else are slots.
    pub(super) are_slots_unmarked: bool,
    pub(super) warnings: Vec<String>,
    /// The parts that show a road, whether or not the paths are made from them.
    showing_roads: Vec<usize>,
}

struct Guessing<'a> {
    drawing: &'a Drawing,
    /// By layer: what its name, or else its groups', suggests.
    layers: Vec<Option<Clue>>,
    /// On a map with a maze or free placement. Elsewhere, `Wall mounts` may be slots like any others.
    walls_matter: bool,
}

impl<'a> Guessing<'a> {
    fn new(drawing: &'a Drawing) -> Self {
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

    /// A class is surer than a layer, and a layer than a name. A tile's class is about its picture, so it comes last,
    /// but the name of a value in LDtk is about the game.
    fn clue(&self, part: &Part) -> Option<Clue> {
        let (own, layer) = (&part.likeness, self.layers[part.likeness.layer]);
        let (class, name) = (clues::of(&own.class, true), clues::of(&own.name, false));
        let is_a_wall = |clue: &Clue| self.walls_matter && *clue == Clue::Wall;
        match own.form {
            Form::Maze => Some(Clue::Road),
            Form::Tiles => {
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
                let matters = |own: &Clue| *own != Clue::Wall || self.walls_matter;
                let class = class.filter(|own| layer != Some(Clue::NoSlots) || *own != Clue::Slots);
                [class, name.filter(overrules), layer, name].into_iter().flatten().find(matters)
            }
        }
    }

    fn role(&self, part: &Part) -> (Role, Sureness) {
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
            None if matches!(form, Form::Box | Form::Picture) => (Role::Slots, Sureness::Unmarked),
            _ => (Role::Nothing, named),
        }
    }

    /// Lines with no name are roads where no line has one, beside those that have, or if they share an end with one.
    fn raise_lines(&self, guesses: &mut [(Role, Sureness)]) {
        let lines =
            || self.drawing.parts.iter().zip(guesses.iter()).filter(|own| own.0.is_a_line() && own.1.0 == Role::Road);
        let ends = |part: &'a Part| {
            part.shapes.iter().flat_map(|shape| shape.points.first().into_iter().chain(shape.points.last()))
        };
        let named = Vec::from_iter(lines().filter(|own| own.1.1 < Sureness::Unmarked).map(|own| own.0));
        let layers: HashSet<_> = named.iter().map(|part| part.likeness.layer).collect();
        let named_ends = Vec::from_iter(named.iter().flat_map(|part| ends(part)).take(2 * crate::model::limits::PATHS));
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

impl Drawing {
    /// The names by which a choice can mean this part, the most exact first. The rest name its layer or a group.
    fn names_of(&self, part: &Part) -> ([String; 2], Vec<String>) {
        let layer = self.layers[part.likeness.layer].name.to_lowercase();
        let groups = layer.rmatch_indices('/').map(|(at, _)| layer[..at].to_owned());
        let outer = [layer.clone()]
            .into_iter()
            .chain(layer.rsplit_once('/').map(|own| own.1.to_owned()))
            .chain(groups)
            .collect();
        ([self.full_label(part), part.label()].map(|name| name.to_lowercase()), outer)
    }

    /// Whether a choice by this name would mean anything.
    pub fn has_layer(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        self.parts
            .iter()
            .map(|part| self.names_of(part))
            .any(|(own, outer)| own.contains(&name) || outer.contains(&name))
    }

    pub fn roles(&self, choices: &Choices) -> Roles<'_> {
        let (guessing, mut warnings) = (Guessing::new(self), Vec::new());
        let chosen: HashMap<_, _> =
            choices.layers.iter().map(|(name, &role)| (name.trim().to_lowercase(), role)).collect();
        let mut guesses = Vec::from_iter(self.parts.iter().map(|part| guessing.role(part)));
        guessing.raise_lines(&mut guesses);
        let showing_roads = Vec::from_iter((0..guesses.len()).filter(|&at| guesses[at].0 == Role::Road));
        for (part, guess) in self.parts.iter().zip(&mut guesses).filter(|_| !chosen.is_empty()) {
            let ([full, label], outer) = self.names_of(part);
            // A layer of road may also hold its own ends, and slots.
            let is_its_own = guess.1 <= Sureness::Hidden
                && matches!(guess.0, Role::Spawn | Role::Base | Role::Slots)
                && [&part.likeness.name, &part.likeness.class].iter().any(|name| clues::of(name, false).is_some());
            let of_layer = outer.iter().find_map(|name| chosen.get(name));
            let role = chosen
                .get(&full)
                .or(of_layer.filter(|&&own| own != Role::Road || !is_its_own))
                .or(chosen.get(&label).filter(|_| of_layer.is_none()));
            if let Some(&role) = role {
                // More lines, slots or markers add to those that are named, but another form of road replaces them.
                *guess = (role, if role == Role::Road { Sureness::Chosen } else { Sureness::Named });
            }
        }
        if self.parts.iter().zip(&guesses).any(|own| own.0.is_a_line() && own.1.1 == Sureness::Chosen) {
            guesses.iter_mut().filter(|own| own.1 == Sureness::Chosen).for_each(|own| own.1 = Sureness::Named);
        }
        if guesses.iter().all(|own| own.0 != Role::Road) {
            let is_numbered = |part: &Part| {
                part.shapes.len() > 1
                    && part.shapes.iter().all(|own| own.number.or(split_number(&own.name).1).is_some())
            };
            let numbered = Vec::from_iter(
                (0..guesses.len()).filter(|&at| guesses[at].1 == Sureness::Unmarked && is_numbered(&self.parts[at])),
            );
            if let [only] = numbered[..] {
                guesses[only].0 = Role::Road;
                warnings.push(format!(
                    "Nothing is named as a road, so the numbered points of \"{}\" are taken for it.",
                    self.full_label(&self.parts[only])
                ));
            }
        }

        let roads =
            Vec::from_iter(self.parts.iter().zip(&guesses).filter(|own| own.1.0 == Role::Road).map(|own| own.0));
        let mut ways = roads::ways(&roads).into_iter();
        let ranked = Vec::from_iter(
            guesses.into_iter().map(|(role, sureness)| (role, (sureness, (role == Role::Road).then(|| ways.next())))),
        );
        let mut best = HashMap::new();
        for &(role, rank) in &ranked {
            best.entry(role).and_modify(|own| *own = rank.min(*own)).or_insert(rank);
        }
        let are_slots_unmarked = best.get(&Role::Slots).is_some_and(|own| own.0 == Sureness::Unmarked);
        let used = |(role, rank)| match (role, rank) {
            (Role::Slots, (Sureness::Unmarked, _)) if guessing.walls_matter => Role::Nothing,
            _ if role == Role::NoSlots || best[&role] == rank => role,
            _ => Role::Nothing,
        };
        let roles = ranked.into_iter().map(used).collect();
        Roles { drawing: self, roles, is_reversed: choices.reversed, are_slots_unmarked, warnings, showing_roads }
    }
}

impl<'a> Roles<'a> {
    pub(super) fn with(&self, role: Role) -> impl Iterator<Item = &'a Part> {
        self.drawing.parts.iter().zip(&self.roles).filter(move |own| *own.1 == role).map(|own| own.0)
    }

    pub(super) fn painted_roads(&self) -> impl Iterator<Item = &'a Part> {
        self.showing_roads.iter().map(|&at| &self.drawing.parts[at]).chain(self.with(Role::Road))
    }
}
