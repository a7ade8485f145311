//! Flags for messages to suggest, which work as they are typed.

use clap::ValueEnum;

use super::clues::{self, Typo};
use super::{Roles, roads};
use crate::formats::drawing::Part;
use crate::formats::notes::{Notes, flags, quoted, with_value};
use crate::model::{Role, length_of};

/// In looking for the road: how many names are tried, and how many tiles or objects one may stand for.
const MOST_TRIES: usize = 24;
const LARGEST_TRY: usize = 4_096;

pub fn layer_flag(name: &str, role: Role) -> String {
    with_value("--layer", &format!("{name}={}", role.to_possible_value().as_ref().map_or("", |own| own.get_name())))
}

fn size(part: &Part) -> usize {
    part.cells.len() + part.shapes.len()
}

impl Roles<'_> {
    /// In a part's own names, or else in its layer's.
    pub(super) fn typo(&self, at: usize) -> Option<Typo> {
        let own = &self.drawing.parts[at].likeness;
        let names = [&own.class, &own.name, &own.terrain, &own.fringe];
        names.into_iter().chain(&self.drawing.layers[own.layer].clues).find_map(|names| clues::typo(names))
    }

    /// Asks which layer has this role, with a flag for the likeliest.
    pub(super) fn advice(&self, role: Role, what: &str) -> String {
        let unused = Vec::from_iter((0..self.roles.len()).filter(|&at| self.is_left_out(at)));
        let mistyped = unused.iter().find_map(|&at| Some((at, self.typo(at).filter(|own| own.role == role)?)));
        let hint = mistyped.as_ref().map(|own| own.1.to_string()).unwrap_or_default();
        let parts = || unused.iter().map(|&at| &self.drawing.parts[at]);
        let mistyped = mistyped.map(|own| &self.drawing.parts[own.0]);
        let likeliest = match role {
            Role::Road => self.likeliest_road(mistyped.into_iter()).or_else(|| self.likeliest_road(parts())),
            _ => {
                let smallest = || parts().filter(|part| !part.is_a_line()).min_by_key(|part| part.cells.len());
                mistyped.or_else(smallest).map(|part| self.drawing.full_label(part))
            }
        };
        let Some(name) = likeliest else { return format!("{hint} The layers are {}", self.drawing.layer_names()) };
        let (flag, layers) = (layer_flag(&name, role), self.drawing.layer_names());
        let how =
            format!("{flag}, if that is it; the layers are {layers}, with the unused parts {}", self.names(parts()));
        format!("{hint} Say which layer or tile is the {what}{}", flags(how))
    }

    /// Of these parts, their terrains and their layers, the name of the one that would give the longest and narrowest road.
    fn likeliest_road<'a>(&self, parts: impl Iterator<Item = &'a Part>) -> Option<String> {
        let mut names = Vec::new();
        for part in parts {
            let (own, layer) = (&part.likeness, &self.drawing.layers[part.likeness.layer].name);
            let terrains = [&own.terrain, &own.fringe].into_iter().flat_map(|own| own.split(", "));
            let terrains = terrains.filter(|own| !own.is_empty()).map(|own| format!("{layer}/{own}"));
            for name in [layer.clone()].into_iter().chain(terrains).chain([self.drawing.full_label(part)]) {
                names.extend((names.len() < MOST_TRIES && !names.contains(&name)).then_some(name));
            }
        }
        let ground = self.drawing.ground.width as usize * self.drawing.ground.height as usize;
        let fit = |name: &String| {
            let mut choices = self.choices.clone();
            choices.set_layer(name, Role::Road);
            let roles = self.drawing.roles(&choices);
            let size = roles.with(Role::Road).map(size).sum::<usize>();
            let paths = (size <= LARGEST_TRY && size < ground).then(|| roads::paths(&roles, &mut Notes::default()))?;
            paths.ok()?.first().map(|path| length_of(&path.points).powi(2) / size as f64)
        };
        let fits = names.into_iter().rev().filter_map(|name| Some((fit(&name)?, name)));
        fits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    }

    /// Of choices that were remembered for layers that the map no longer has.
    pub(super) fn stale_choices(&self) -> Option<String> {
        let stale = Vec::from_iter(self.choices.layers.keys().filter(|name| !self.drawing.has_layer(name)));
        let hint = self.drawing.nearest_layer(stale.first()?);
        Some(format!(
            "A role was chosen for {}, which the map does not have.{hint} The choices can be forgotten{}.",
            quoted(stale),
            flags("--afresh")
        ))
    }
}
