//! Warnings of what a map's import leaves out.

use std::collections::BTreeSet;

use super::advice::layer_flag;
use super::guessing::Sureness;
use super::{Roles, clues};
use crate::formats::drawing::{Form, Part};
use crate::formats::notes::{Notes, flags, quoted};
use crate::model::{Map, Role};

/// Past these, one warning names the rest.
const MOST_WARNINGS: usize = 12;
/// A road that is drawn further than this from every path, in tiles, is another road.
const BESIDE_A_PATH: f64 = 3.0;
/// Distances from a tile to a leg of a path. On a map that would take more, only some of the tiles are looked at.
const MOST_DISTANCES: usize = 20_000_000;

impl Roles<'_> {
    /// Every object that has no role is warned of. So are tiles, unless they are plainly the map's artwork.
    pub(super) fn note_leftovers(&self, map: &Map, notes: &mut Notes) {
        let (drawing, stray_roads) = (self.drawing, self.stray_roads(map));
        let mut by_layer = vec![Vec::new(); drawing.layers.len()];
        drawing.parts.iter().enumerate().for_each(|(at, part)| by_layer[part.likeness.layer].push(at));
        let (mut lost, mut artwork) = (Vec::new(), Vec::new());
        for (layer, all) in drawing.layers.iter().zip(by_layer).filter(|own| !own.1.is_empty()) {
            let is_unused = all.iter().all(|&at| self.is_left_out(at));
            let tiles = all.iter().map(|&at| drawing.parts[at].cells.len()).sum::<usize>() as f64;
            let is_artwork = layer.clues.iter().any(|names| clues::names_artwork(names))
                || tiles * layer.scale * layer.scale >= f64::from(map.width) * f64::from(map.height);
            let matters = |&at: &usize| match self.guesses[at].0 {
                _ if self.is_road_in_another_form(at) => stray_roads.contains(&at),
                Role::Nothing if drawing.parts[at].likeness.form == Form::Tiles => {
                    (is_unused && !is_artwork) || self.typo(at).is_some()
                }
                _ => true,
            };
            let parts = Vec::from_iter(all.iter().copied().filter(|&at| self.is_left_out(at)).filter(matters));
            if parts.len() == all.len() && !layer.name.is_empty() {
                lost.push((layer.name.clone(), parts));
            } else if parts.is_empty() {
                artwork.extend(
                    (is_unused && !all.iter().any(|&at| self.is_road_in_another_form(at))).then_some(&layer.name),
                );
            } else {
                lost.extend(parts.into_iter().map(|at| (drawing.full_label(&drawing.parts[at]), vec![at])));
            }
        }
        let rest = lost.split_off(lost.len().min(MOST_WARNINGS));
        notes.warnings.extend(lost.iter().map(|(name, parts)| self.warning(name, parts)));
        notes
            .warnings
            .extend((!rest.is_empty()).then(|| format!("Also left out {}.", quoted(rest.iter().map(|own| &own.0)))));
        notes.facts.extend((!artwork.is_empty()).then(|| format!("Took {} for artwork.", quoted(artwork))));
    }

    /// With no word from the designer.
    pub(super) fn is_left_out(&self, at: usize) -> bool {
        self.roles[at] == Role::Nothing && self.chosen[at] != Some(Role::Nothing)
    }

    /// As the painted tiles are where a line gives the path.
    fn is_road_in_another_form(&self, at: usize) -> bool {
        let (role, sureness) = self.guesses[at];
        self.is_left_out(at) && role == Role::Road && sureness != Sureness::Unmarked
    }

    /// Those of the roads in another form that go where no path does.
    fn stray_roads(&self, map: &Map) -> BTreeSet<usize> {
        let spots = || {
            (0..self.roles.len()).filter(|&at| self.is_road_in_another_form(at)).flat_map(|at| {
                let part = &self.drawing.parts[at];
                self.drawing
                    .spots(part)
                    .chain(part.shapes.iter().flat_map(|shape| shape.points.iter().copied()))
                    .map(move |spot| (at, spot))
            })
        };
        let legs = map.paths.iter().map(|path| path.points.len()).sum::<usize>();
        let looked_at = spots().step_by(1 + spots().count().saturating_mul(legs) / MOST_DISTANCES);
        let reach = BESIDE_A_PATH + map.road_width / 2.0;
        looked_at.filter(|own| map.distance_to_road(own.1) > reach).map(|own| own.0).collect()
    }

    /// `name` is how a choice means all these parts.
    fn warning(&self, name: &str, parts: &[usize]) -> String {
        let all = || parts.iter().map(|&at| &self.drawing.parts[at]);
        let (first, typo) = (parts[0], parts.iter().find_map(|&at| self.typo(at)));
        let (tiles, objects) = all().fold((0, 0), |sum, own| (sum.0 + own.cells.len(), sum.1 + own.shapes.len()));
        let (count, noun) = if objects > 0 { (objects, "object") } else { (tiles, "tile") };
        let is_named = |part: &Part| !part.likeness.name.is_empty() || !part.likeness.class.is_empty();
        let names = if objects > 0 && all().any(is_named) { self.names(all()) } else { quoted([name]) };
        let (why, role) = match self.guesses[first] {
            _ if self.is_road_in_another_form(first) => (", where no path goes", None),
            (Role::Nothing, Sureness::Unmarked) => ("", Some(Role::Slots)),
            (Role::Nothing, _) => ("", None),
            (role, Sureness::Hidden) => (", being hidden", Some(role)),
            (role, _) => ("", Some(role)),
        };
        let (hint, role) =
            (typo.as_ref().map(ToString::to_string).unwrap_or_default(), typo.map(|own| own.role).or(role));
        let choices = Vec::from_iter(role.into_iter().chain([Role::Nothing]).map(|role| layer_flag(name, role)));
        let plural = if count == 1 { "" } else { "s" };
        format!(
            "Left out {count} {noun}{plural} of {names}{why}.{hint} Choose its role, or choose to leave it out{}.",
            flags(choices.join(" or "))
        )
    }
}
