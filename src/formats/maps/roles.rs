//! What each part of a drawing is taken for: what the designer has said, or else what its names suggest.

use std::collections::HashMap;

use super::guessing::{Guess, Guessing, Sureness};
use super::{clues, roads};
use crate::formats::drawing::{Drawing, Part};
use crate::model::{Choices, Role};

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

    /// Puts what the designer has said in the place of the guesses.
    fn choose(&self, choices: &Choices, guesses: &mut [Guess]) {
        let chosen: HashMap<_, _> =
            choices.layers.iter().map(|(name, &role)| (name.trim().to_lowercase(), role)).collect();
        for (part, guess) in self.parts.iter().zip(&mut *guesses).filter(|_| !chosen.is_empty()) {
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
        if self.parts.iter().zip(&*guesses).any(|own| own.0.is_a_line() && own.1.1 == Sureness::Chosen) {
            guesses.iter_mut().filter(|own| own.1 == Sureness::Chosen).for_each(|own| own.1 = Sureness::Named);
        }
    }

    /// Where nothing is a road, the only series of numbered points is taken for one. Gives the warning.
    fn take_numbered_points(&self, guesses: &mut [Guess]) -> Option<String> {
        let is_numbered =
            |part: &Part| part.shapes.len() > 1 && part.shapes.iter().all(|own| own.place_in_line().is_some());
        let numbered =
            (0..guesses.len()).filter(|&at| guesses[at].1 == Sureness::Unmarked && is_numbered(&self.parts[at]));
        let (&[only], false) = (&Vec::from_iter(numbered)[..], guesses.iter().any(|own| own.0 == Role::Road)) else {
            return None;
        };
        guesses[only].0 = Role::Road;
        let name = self.full_label(&self.parts[only]);
        Some(format!("Nothing is named as a road, so the numbered points of \"{name}\" are taken for it."))
    }

    pub fn roles(&self, choices: &Choices) -> Roles<'_> {
        let guessing = Guessing::new(self);
        let mut guesses = guessing.guesses();
        let showing_roads = Vec::from_iter((0..guesses.len()).filter(|&at| guesses[at].0 == Role::Road));
        self.choose(choices, &mut guesses);
        let warnings = Vec::from_iter(self.take_numbered_points(&mut guesses));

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
