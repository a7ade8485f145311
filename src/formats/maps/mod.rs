//! Maps from other editors.
//!
//! A reader gives a [`Drawing`]. `clues` says what one name suggests, `guessing` what all of a part's do, and `roles`
//! what it is taken for. `roads` and `tracing` make the paths, and this file the rest of the map.

mod clues;
mod guessing;
mod roads;
mod roles;
mod tracing;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

pub use roles::Roles;

use super::drawing::{Drawing, Form, MOST_TILES, Part, Shape};
use super::notes::{Notes, flags, quoted};
use super::{FileError, files, ldtk, tiled};
use crate::model::{Cell, Choices, Map, Project, Role, Spot, limits};

pub const EXTENSIONS: &[&str] = &["tmx", "tmj", "json", "ldtk"];
const MOST_BYTES: u64 = 8 << 20;
/// An LDtk project holds all of a game's levels.
const MOST_LDTK_BYTES: u64 = 64 << 20;
/// A rectangle of slots that is more tiles long than this is an area, with a slot on each tile.
const LONGEST_SLOT: u32 = 2;

/// Whether JSON is a map, and not a table.
pub fn is_a_map(text: &str) -> bool {
    is_ldtk(text) || (text.contains("\"tilewidth\"") && text.contains("\"layers\""))
}

fn is_ldtk(text: &str) -> bool {
    !text.trim_start().starts_with('<') && text.contains("\"layerInstances\"")
}

/// Of a file's several levels, one with a `likely` name is read unless another is chosen.
pub fn load(path: &Path, choices: &Choices, likely: &[&str]) -> Result<Drawing, FileError> {
    let is_named_ldtk = files::expect_extension(path, EXTENSIONS)? == "ldtk";
    let limit = if is_named_ldtk { MOST_LDTK_BYTES } else { MOST_BYTES };
    let (text, folder) = (files::read_text_within(path, limit, choices.encoding.as_deref())?, path.with_file_name(""));
    let drawing = match is_named_ldtk || is_ldtk(&text) {
        true => ldtk::drawing(&text, &folder, choices.sheet.as_deref(), likely, limit),
        false => tiled::drawing(&text, &folder),
    };
    drawing.map_err(FileError::of(path))
}

impl Roles<'_> {
    /// Gives the level its map. The map's tile size becomes the project's, unless that has one.
    pub fn apply(&self, project: &mut Project, level: usize) -> Result<Notes, String> {
        let (map, notes) = self.map()?;
        project.units.tile_size.get_or_insert(self.drawing.tile_size);
        project.levels[level].replace_map(map);
        Ok(notes)
    }

    pub fn map(&self) -> Result<(Map, Notes), String> {
        let (mut map, mut notes) = (self.drawing.ground.clone(), self.drawing.notes.clone());
        map.paths = roads::paths(self, &mut notes)?;
        map.slots = self.slots(&mut notes)?;
        let mut seen = HashSet::new();
        let walls = self.spots(Role::Walls, limits::WALLS, "walls", |part, shape| match part.likeness.form {
            Form::Box | Form::Picture => shape.spread().collect(),
            form => {
                let legs = shape.edges().take(shape.points.len().saturating_sub(usize::from(form != Form::Polygon)));
                legs.flat_map(|(from, to)| from.tiles_to(to)).take(limits::WALLS + 1).map(Spot::from).collect()
            }
        })?;
        map.walls = walls
            .into_iter()
            .map(|wall| wall.1.tile().into())
            .filter(|&wall| map.contains(wall) && seen.insert(wall.key()))
            .collect();

        let walls = if map.walls.is_empty() { String::new() } else { format!(" Walls: {}.", map.walls.len()) };
        let (size, paths, slots) = (format!("{}x{}", map.width, map.height), map.paths.len(), map.slots.len());
        let unused = Vec::from_iter(self.with(Role::Nothing).filter(|part| !part.shapes.is_empty()));
        let (count, names) =
            (unused.iter().map(|part| part.shapes.len()).sum::<usize>(), self.names(unused.into_iter()));
        let left_out = (count > 0).then(|| format!("Left out {count} objects, of {names}."));
        notes.facts.splice(
            ..0,
            [format!("Read a {size} map. Paths: {paths}. Slots: {slots}.{walls}")].into_iter().chain(left_out),
        );
        notes.warnings.extend(self.warnings.iter().cloned());
        notes.warnings.extend(
            (map.slots.is_empty() && !map.is_open()).then(|| format!("No slot was found. {}", self.advice("slots"))),
        );
        Ok((map, notes))
    }

    fn slots(&self, notes: &mut Notes) -> Result<Vec<Spot>, String> {
        let is_an_area = |part: &Part, shape: &Shape| {
            part.likeness.form == Form::Box
                && !self.are_slots_unmarked
                && shape.extent().iter().any(|&own| own > LONGEST_SLOT)
        };
        let mut slots = self.spots(Role::Slots, limits::SLOTS, "slots", |part, shape| match part.likeness.form {
            Form::Polygon => self.covered(part, shape),
            Form::Line | Form::Maze => Vec::new(),
            _ if is_an_area(part, shape) => shape.spread().collect(),
            _ => vec![shape.centre()],
        })?;
        let (before, forbidden) = (slots.len(), self.cells(Role::NoSlots, MOST_TILES, "cells without slots")?);
        slots.retain(|(_, slot)| !forbidden.contains(&slot.tile()));
        notes.facts.extend((slots.len() < before).then(|| {
            format!("Left out {} slots under {}.", before - slots.len(), self.names(self.with(Role::NoSlots)))
        }));
        // Grass can be built on, but not where a road is painted over it.
        let painted: HashSet<_> =
            self.painted_roads().flat_map(|part| self.drawing.spots(part)).map(Spot::tile).collect();
        let mut seen = HashSet::new();
        slots.retain(|(part, slot)| {
            (part.likeness.class.is_empty() || part.cells.is_empty() || !painted.contains(&slot.tile()))
                && seen.insert(slot.key())
        });
        Ok(slots.into_iter().map(|own| own.1).collect())
    }

    /// The spots of the parts with this role, in the order of the file.
    fn spots(
        &self,
        role: Role,
        limit: usize,
        what: &str,
        of_shape: impl Fn(&Part, &Shape) -> Vec<Spot>,
    ) -> Result<Vec<(&Part, Spot)>, String> {
        let mut found = Vec::new();
        for part in self.with(role) {
            let order = self.drawing.layers[part.likeness.layer].order;
            let tiles = self.drawing.spots(part).zip(&part.cells).map(|(spot, &(x, y))| ((order, y, x), part, spot));
            let shapes = part
                .shapes
                .iter()
                .flat_map(|shape| of_shape(part, shape).into_iter().map(move |spot| ((shape.order, 0, 0), part, spot)));
            found.extend(tiles.chain(shapes).take(limit + 1 - found.len()));
            if found.len() > limit {
                return Err(format!("\"{}\" takes it past the limit of {limit} {what}", self.drawing.full_label(part)));
            }
        }
        found.sort_by_key(|own| own.0);
        Ok(found.into_iter().map(|own| (own.1, own.2)).collect())
    }

    fn cells(&self, role: Role, limit: usize, what: &str) -> Result<BTreeSet<Cell>, String> {
        Ok(self
            .spots(role, limit, what, |part, shape| self.covered(part, shape))?
            .into_iter()
            .map(|own| own.1.tile())
            .collect())
    }

    /// One spot for each tile of a box or a polygon.
    fn covered(&self, part: &Part, shape: &Shape) -> Vec<Spot> {
        match part.likeness.form {
            Form::Box | Form::Picture => shape.spread().collect(),
            Form::Polygon => shape.enclosed(&self.drawing.ground).map(Spot::from).collect(),
            _ => Vec::new(),
        }
    }

    fn names<'a>(&self, parts: impl Iterator<Item = &'a Part>) -> String {
        let mut seen = HashSet::new();
        quoted(parts.map(|part| self.drawing.full_label(part)).filter(|name| seen.insert(name.clone())))
    }

    fn advice(&self, role: &str) -> String {
        let layers = self.drawing.layer_names();
        format!(
            "Say which layer or tile is the {role}{}.",
            flags(format_args!("--layer \"NAME={role}\" or \"NAME/tile 5={role}\"; the layers are {layers}"))
        )
    }
}
