//! What each part of a drawing is taken for: what the designer has said, or else what its names suggest.

use std::collections::HashMap;

use super::advice::layer_flag;
use super::guessing::{Guess, Guessing, Sureness};
use super::{clues, roads};
use crate::formats::drawing::{Drawing, Form, Part};
use crate::formats::notes::flags;
use crate::model::{Choices, Role};

pub struct Roles<'a> {
    pub drawing: &'a Drawing,
    /// One for each part.
    pub roles: Vec<Role>,
    pub(super) choices: Choices,
    /// For each part: what it would be if no other were surer, what the designer has said, and whether it has its
    /// role on a guess.
    pub(super) guesses: Vec<Guess>,
    pub(super) chosen: Vec<Option<Role>>,
    is_doubtful: Vec<bool>,
    /// The parts that show a road, whether or not the paths are made from them.
    showing_roads: Vec<usize>,
}

/// How a choice can mean a part, in lower case.
struct Names {
    /// With its layer's name and without, the most exact first.
    full: Vec<String>,
    own: Vec<String>,
    /// Its layer and that layer's groups.
    outer: Vec<String>,
    /// Terrains that cover only some of a tile, with the layer's name and without.
    fringe: Vec<String>,
}

impl Names {
    fn all(self) -> impl Iterator<Item = String> {
        [self.outer, self.full, self.own, self.fringe].into_iter().flatten()
    }
}

impl Drawing {
    fn names_of(&self, part: &Part) -> Names {
        let layer = self.layers[part.likeness.layer].name.to_lowercase();
        let groups = layer.rmatch_indices('/').map(|(at, _)| layer[..at].to_owned());
        let outer = [layer.clone()]
            .into_iter()
            .chain(layer.rsplit_once('/').map(|own| own.1.to_owned()))
            .chain(groups)
            .collect();
        let each = |names: &str| Vec::from_iter(names.split(", ").filter(|own| !own.is_empty()).map(str::to_lowercase));
        let in_layer = |names: &[String]| Vec::from_iter(names.iter().map(|name| format!("{layer}/{name}")));
        let (label, fringe) = (part.label(), each(&part.likeness.fringe));
        let own = [vec![label.to_lowercase()], each(&label), each(&part.likeness.terrain)].concat();
        Names { full: in_layer(&own), own, outer, fringe: [in_layer(&fringe), fringe].concat() }
    }

    /// Whether a choice by this name would mean anything.
    pub fn has_layer(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        self.parts.iter().any(|part| self.names_of(part).all().any(|own| own.trim() == name))
    }

    /// A sentence to follow another, if some layer or part has nearly this name.
    pub fn nearest_layer(&self, name: &str) -> String {
        const ALIKE: f64 = 0.7;
        let (name, all) = (name.to_lowercase(), self.parts.iter().flat_map(|part| self.names_of(part).all()));
        let scored = all.map(|own| (strsim::normalized_damerau_levenshtein(&name, &own), own));
        let nearest = scored.filter(|own| own.0 >= ALIKE).max_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|own| format!(" Is \"{}\" meant?", own.1)).unwrap_or_default()
    }

    /// What the designer has said of a part.
    fn choice(&self, part: &Part, guess: Guess, chosen: &HashMap<String, Role>) -> Option<Role> {
        let Names { full, own, outer, fringe } = self.names_of(part);
        let find = |names: &[String]| names.iter().find_map(|name| chosen.get(name.trim())).copied();
        // A layer of road may also hold its own ends, and slots.
        let is_its_own = guess.1 <= Sureness::Hidden
            && matches!(guess.0, Role::Spawn | Role::Base | Role::Slots)
            && [&part.likeness.name, &part.likeness.class].iter().any(|name| clues::of(name, false).is_some());
        let (of_layer, of_fringe) = (find(&outer), fringe.iter().any(|name| chosen.get(name) == Some(&Role::Road)));
        find(&full[..1])
            .or(of_fringe.then_some(Role::Road))
            .or(find(&full))
            .or(of_layer.filter(|&own| own != Role::Road || !is_its_own))
            .or(find(&own).filter(|_| of_layer.is_none()))
            // A line covers no tile.
            .filter(|role| !part.is_a_line() || !matches!(role, Role::Slots | Role::NoSlots))
    }

    /// Puts what the designer has said in the place of the guesses, and gives it.
    fn choose(&self, choices: &Choices, guesses: &mut [Guess]) -> Vec<Option<Role>> {
        let by_name: HashMap<_, _> =
            choices.layers.iter().map(|(name, &role)| (name.trim().to_lowercase(), role)).collect();
        let mut chosen = vec![None; guesses.len()];
        for (at, part) in self.parts.iter().enumerate().filter(|_| !by_name.is_empty()) {
            chosen[at] = self.choice(part, guesses[at], &by_name);
            if let Some(role) = chosen[at] {
                // More lines, slots or markers add to those that are named, but another form of road replaces them.
                guesses[at] = (role, if role == Role::Road { Sureness::Chosen } else { Sureness::Named });
            }
        }
        if self.parts.iter().zip(&*guesses).any(|own| own.0.is_a_line() && own.1.1 == Sureness::Chosen) {
            guesses.iter_mut().filter(|own| own.1 == Sureness::Chosen).for_each(|own| own.1 = Sureness::Named);
        }
        chosen
    }

    /// Where nothing is a road, the only series of numbered points is taken for one.
    fn take_numbered_points(&self, guesses: &mut [Guess]) {
        let is_numbered = |part: &Part| {
            matches!(part.likeness.form, Form::Box | Form::Picture)
                && part.shapes.len() > 1
                && part.shapes.iter().all(|own| own.place_in_line().is_some())
        };
        let numbered =
            (0..guesses.len()).filter(|&at| guesses[at].1 == Sureness::Unmarked && is_numbered(&self.parts[at]));
        if let (&[only], false) = (&Vec::from_iter(numbered)[..], guesses.iter().any(|own| own.0 == Role::Road)) {
            guesses[only].0 = Role::Road;
        }
    }

    pub fn roles(&self, choices: &Choices) -> Roles<'_> {
        let guessing = Guessing::new(self);
        let mut guesses = guessing.guesses();
        let is_doubtful = guesses.iter().map(|own| own.1 >= Sureness::Perhaps).collect();
        guessing.raise_lines(&mut guesses);
        let showing_roads = Vec::from_iter((0..guesses.len()).filter(|&at| guesses[at].0 == Role::Road));
        let chosen = self.choose(choices, &mut guesses);
        self.take_numbered_points(&mut guesses);

        let roads =
            Vec::from_iter(self.parts.iter().zip(&guesses).filter(|own| own.1.0 == Role::Road).map(|own| own.0));
        let mut ways = roads::ways(&roads).into_iter();
        let ranked = Vec::from_iter(
            guesses.iter().map(|&(role, sureness)| (role, (sureness, (role == Role::Road).then(|| ways.next())))),
        );
        let mut best = HashMap::new();
        for &(role, rank) in &ranked {
            best.entry(role).and_modify(|own| *own = rank.min(*own)).or_insert(rank);
        }
        let used = |(role, rank)| if role == Role::NoSlots || best[&role] == rank { role } else { Role::Nothing };
        let roles = ranked.into_iter().map(used).collect();
        Roles { drawing: self, roles, choices: choices.clone(), guesses, chosen, is_doubtful, showing_roads }
    }
}

impl<'a> Roles<'a> {
    pub(super) fn with(&self, role: Role) -> impl Iterator<Item = &'a Part> {
        self.drawing.parts.iter().zip(&self.roles).filter(move |own| *own.1 == role).map(|own| own.0)
    }

    /// Of the parts that have this role though no name says so.
    pub(super) fn doubt(&self, role: Role, what: &str) -> Option<String> {
        let guessed = (0..self.roles.len())
            .filter(|&at| self.roles[at] == role && self.is_doubtful[at] && self.chosen[at].is_none());
        let parts = Vec::from_iter(guessed.map(|at| &self.drawing.parts[at]));
        let first = self.drawing.full_label(parts.first()?);
        Some(format!(
            "Took {} for {what}, which is a guess. Say whether it is right{}.",
            self.names(parts.into_iter()),
            flags([role, Role::Nothing].map(|role| layer_flag(&first, role)).join(" or "))
        ))
    }

    pub(super) fn painted_roads(&self) -> impl Iterator<Item = &'a Part> {
        self.showing_roads.iter().map(|&at| &self.drawing.parts[at]).chain(self.with(Role::Road))
    }
}
