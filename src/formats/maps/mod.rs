//! Maps from other editors.
//!
//! A reader gives a [`Drawing`]. `clues` says what one name suggests, `guessing` what all of a part's do, and `roles`
//! what it is taken for. `roads`, `waypoints` and `tracing` make the paths, and this file the rest of the map.
//! `leftovers` warns of what has no role, and `advice` finds the flag that would give it one.

mod advice;
mod clues;
mod guessing;
mod leftovers;
mod roads;
mod roles;
mod tracing;
mod waypoints;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

pub(super) use clues::names_a_road;
pub use roles::Roles;

use super::drawing::{Drawing, Form, MOST_TILES, Part, Shape};
use super::notes::{Notes, quoted};
use super::{FileError, files, ldtk, tiled};
use crate::model::{Cell, Choices, Level, Map, Project, Role, Spot, limits};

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

/// Gives a level its new map, with all of the old one that still fits, and warns of the rest.
fn replace_map(level: &mut Level, mut map: Map, warnings: &mut Vec<String>) {
    let is_kept = |id: &str| map.paths.iter().any(|path| path.id.0 == id);
    for at in 0..level.map.paths.len() {
        // An import once made ids such as `Roads/North`, and groups still name them.
        let (old, new) = (&level.map.paths[at].id.0, waypoints::node_name(&level.map.paths[at].id.0));
        if !is_kept(old) && is_kept(&new) {
            level.rename_path(at, new.as_str().into());
        }
    }
    let named = level.waves.iter().flat_map(|wave| &wave.groups).filter_map(|group| group.path.as_ref());
    let named = named.chain(level.rules.enemies.iter().flat_map(|rule| &rule.paths));
    let gone = BTreeSet::from_iter(named.map(|id| id.0.as_str()).filter(|id| !is_kept(id)));
    warnings.extend((!gone.is_empty()).then(|| {
        format!(
            "The map has no path {}. Groups that took it now take \"{}\", and rules no longer name it.",
            quoted(gone),
            map.paths[0].id
        )
    }));
    // Tiled has no place for these, so they stay where the ground under them comes back as it was.
    let old = &level.map;
    let is_alike = |(x, y)| old.terrain_at(x, y) == map.terrain_at(x, y);
    if (old.width, old.height) == (map.width, map.height)
        && (0..map.height).flat_map(|y| (0..map.width).map(move |x| (x, y))).all(is_alike)
    {
        (map.buildings, map.pinned) = (old.buildings.clone(), old.pinned.clone());
    } else if !old.buildings.is_empty() {
        warnings
            .push("The level's buildings are removed, since the map's size or terrain is not as it was.".to_owned());
    }
    level.replace_map(map);
}

impl Roles<'_> {
    /// Gives the level its map. The map's tile size becomes the project's, unless that has one.
    pub fn apply(&self, project: &mut Project, level: usize) -> Result<Notes, String> {
        let ((map, mut notes), own) = (self.map()?, self.drawing.tile_size);
        let kept = *project.units.tile_size.get_or_insert(own);
        notes
            .facts
            .extend((kept != own).then(|| format!("Its tiles are {own} pixels wide, and the project's stay {kept}.")));
        replace_map(&mut project.levels[level], map, &mut notes.warnings);
        Ok(notes)
    }

    pub fn map(&self) -> Result<(Map, Notes), String> {
        let (mut map, mut notes) = (self.drawing.ground.clone(), self.drawing.notes.clone());
        map.paths = roads::paths(self, &mut notes)?;
        if map.paths.is_empty() {
            // A missing tile set, or the wrong level, may be why.
            let causes = String::from_iter(
                self.drawing.notes.warnings.iter().map(|own| format!(". {}", own.trim_end_matches('.'))),
            );
            let advice = self.advice(Role::Road, "road");
            return Err(format!(
                "it has no polyline, waypoints or painted tiles that are named as a road.{advice}{causes}"
            ));
        }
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
        notes.facts.insert(0, format!("Read a {size} map. Paths: {paths}. Slots: {slots}.{walls}"));
        notes.warnings.extend(self.doubt(Role::Road, "road").into_iter().chain(self.doubt(Role::Slots, "slots")));
        self.note_leftovers(&map, &mut notes);
        notes.warnings.extend(self.stale_choices());
        notes.warnings.extend(
            (map.slots.is_empty() && !map.is_open())
                .then(|| format!("No slot was found.{}.", self.advice(Role::Slots, "slots"))),
        );
        Ok((map, notes))
    }

    fn slots(&self, notes: &mut Notes) -> Result<Vec<Spot>, String> {
        let is_an_area = |part: &Part, shape: &Shape| {
            part.likeness.form == Form::Box && shape.extent().iter().any(|&own| own > LONGEST_SLOT)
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
            format!("Removed {} slots under {}.", before - slots.len(), self.names(self.with(Role::NoSlots)))
        }));
        // Grass can be built on, but not where a road is painted over it.
        let painted: HashSet<_> =
            self.painted_roads().flat_map(|part| self.drawing.spots(part)).map(Spot::tile).collect();
        let mut seen = HashSet::new();
        slots.retain(|(part, slot)| {
            ((part.likeness.class.is_empty() && part.likeness.terrain.is_empty())
                || part.cells.is_empty()
                || !painted.contains(&slot.tile()))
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
            // A cell of a coarser grid is one slot, but as many tiles of anything else as it covers.
            let tiles = self.drawing.spots(part).zip(&part.cells).flat_map(|(centre, &(x, y))| {
                let (slot, under) =
                    (Some(centre).filter(|_| role == Role::Slots), self.drawing.tiles_under(part, centre));
                let spots = slot.into_iter().chain(under.take_while(move |_| slot.is_none()));
                spots.map(move |spot| ((order, y, x), part, spot))
            });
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
}
