//! Generated maps to pick from.

use egui::{Ui, vec2};
use rayon::prelude::*;

use crate::editor::{Derived, Editor, Notice};
use crate::formats::tile_file;
use crate::gui::board::Board;
use crate::gui::theme::palette;
use crate::gui::widgets::{Form, layout};
use crate::mapgen::{self, Recipe};
use crate::model::{Bounds, Map, Section, Span, Spot, Terrain};
use crate::wfc::{Rules, TileSet};

const COLUMNS: usize = 3;
const MAPS: u32 = 9;

/// The map with its coverage.
type Entry = Result<(Map, f64), String>;
/// All that the maps depend on: the recipe, the first seed, the pinned tiles and the tile set.
type Key = (Recipe, u32, Vec<(Spot, Terrain)>, TileSet);

#[derive(Default)]
pub struct Gallery {
    recipe: Option<Recipe>,
    first_seed: u32,
    maps: Derived<Key, Vec<(u32, Entry)>>,
}

impl Gallery {
    fn recipe(&mut self, map: &Map) -> &mut Recipe {
        let (width, height) = (map.width.clamp(8, 64), map.height.clamp(8, 64));
        let (length, roads) =
            (Span(width * height / 6, width * height / 4), map.paths.len().clamp(1, mapgen::MOST_ROADS));
        self.recipe.get_or_insert(Recipe {
            width,
            height,
            length,
            roads,
            slots: Recipe::USUAL_SLOTS,
            walls: map.has_maze().then_some(Recipe::USUAL_WALLS),
        })
    }

    pub fn settings_ui(&mut self, ui: &mut Ui, map: &Map) {
        let (recipe, mut form, side) =
            (self.recipe(map), Form::new(ui, Section::Project), Bounds(3.0, mapgen::LARGEST_SIDE.into()));
        form.number(("", "New width", "Columns of the new map."), &mut recipe.width, side, "tiles");
        form.number(("", "New height", "Rows of the new map."), &mut recipe.height, side, "tiles");
        let help = "Roads that lead to the base.";
        form.number(("", "Spawns", help), &mut recipe.roads, Bounds(1.0, mapgen::MOST_ROADS as f64), "roads");
        let help = "A field with obstacles, where the towers make the road.";
        if let Some(walls) = form.switched(("", "Open field", help), &mut recipe.walls, || Recipe::USUAL_WALLS) {
            form.number(("", "Wall share", "The share of the field that is obstacles."), walls, Recipe::WALLS, "share");
        } else {
            let help = "Tiles from each spawn to the base.";
            form.span(("", "Road length", help), &mut recipe.length, Bounds(1.0, mapgen::LONGEST_ROAD.into()));
            let help = "The share of roadside tiles that get a slot.";
            form.number(("", "Slot share", help), &mut recipe.slots, Bounds::SHARE, "share");
        }
        if ui.button("More Seeds").clicked() {
            self.first_seed = self.first_seed.wrapping_add(MAPS);
        }
    }

    /// Says whether one was picked.
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor) -> bool {
        let project = &mut editor.document.project;
        let (set, level) = (tile_file::terrain(project).clone(), &mut project.levels[editor.level]);
        let (old, recipe, first) = (level.map.clone(), *self.recipe(&level.map), self.first_seed + 1);
        let key =
            (recipe, first, old.pinned.iter().map(|&tile| (tile, old.terrain_under(tile))).collect(), set.clone());
        let maps = self.maps.get(&editor.workers, key, move |progress| {
            let tiles = Rules::new(&set);
            let make = |seed| {
                mapgen::generate(&old, recipe, tiles.as_ref()?, seed, &progress.abandoned)
                    .map_err(|own| own.to_string())
            };
            let entry = |seed| {
                (seed, make(seed).map(|map| (mapgen::coverage(&map), map)).map(|(coverage, map)| (map, coverage)))
            };
            Ok((first..first + MAPS).into_par_iter().map(entry).collect())
        });
        let (Some(Ok(maps)), height) = (maps, ui.available_height() / (MAPS as usize / COLUMNS) as f32 - 30.0) else {
            return false;
        };
        let mut picked = None;
        for row in maps.chunks(COLUMNS) {
            ui.columns(COLUMNS, |columns| {
                for (ui, (seed, entry)) in columns.iter_mut().zip(row) {
                    match entry {
                        Err(cause) => layout::coloured(ui, palette(ui).bad, format_args!("Seed {seed}: {cause}")),
                        Ok((map, coverage)) => {
                            let board =
                                Board::show(ui, &format!("Map {seed}"), vec2(ui.available_width(), height), map, None);
                            let walks = map.walks([]);
                            board.walks(map, &walks);
                            picked = picked.or(board
                                .response
                                .on_hover_cursor(egui::CursorIcon::PointingHand)
                                .clicked()
                                .then_some(map));
                            let caption = match map.maze_length(&walks) {
                                Some(route) => format!("Seed {seed} · route {route:.0} · {} walls", map.walls.len()),
                                None => {
                                    format!("Seed {seed} · road {} · coverage {coverage:.1}", map.paths[0].length())
                                }
                            };
                            ui.vertical_centered(|ui| {
                                ui.weak(caption)
                                    .on_hover_text("Coverage is the tiles of road within 2.5 tiles of the mean slot.")
                            });
                        }
                    }
                }
            });
        }
        picked
            .inspect(|&map| level.replace_map(map.clone()))
            .inspect(|_| {
                editor.notice = Some(Notice::info("This is now the level's map. Generate finds waves for it."))
            })
            .is_some()
    }
}
