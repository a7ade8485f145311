//! The Tiles tab: a tile set's tiles and rules, and a grid solved with them.

mod constraints;
mod stage;
mod tile_list;

use egui::{Panel, Ui};

use super::command::Command;
use super::theme;
use super::view::{Tab, View};
use super::widgets::{Form, inputs, layout};
use crate::editor::{Editor, Notice};
use crate::formats::tile_file;
use crate::mapgen;
use crate::model::{Project, Section};
use crate::wfc::TileSet;

#[derive(Default)]
pub struct TilesTab {
    tile: usize,
    stage: stage::Stage,
}

/// The project's own sets, and the built-in ones that it has not replaced.
fn sets(project: &Project) -> impl Iterator<Item = &TileSet> {
    let is_kept = |set: &&TileSet| project.tile_sets.iter().all(|own| own.name != set.name);
    tile_file::built_in().iter().filter(is_kept).chain(&project.tile_sets)
}

impl TilesTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View) {
        let project = &mut editor.document.project;
        let before =
            sets(project).find(|set| set.name == view.tile_set).or(sets(project).next()).cloned().unwrap_or_default();
        let (mut set, mut is_removed) = (before.clone(), false);
        view.tile_set.clone_from(&set.name);
        Panel::left("tiles").frame(theme::side(ui)).resizable(false).exact_size(270.0).show(ui, |ui| {
            let options = sets(project).map(|set| (set.name.clone(), &set.name));
            let help = "Edits are kept in the project. Maps are made of the set called terrain.";
            Form::new(ui, Section::Project).choice(("", "Tile set", help), &mut view.tile_set, options);
            ui.horizontal(|ui| {
                Command::OpenTiles.button_ui(ui, &mut view.commands);
                Command::SaveTiles(Box::new(before.clone())).button_ui(ui, &mut view.commands);
                let remove = ui
                    .add_enabled(project.tile_sets.iter().any(|own| own.name == set.name), egui::Button::new("Remove"));
                is_removed = remove
                    .on_hover_text("Take this set out of the project. A built-in one returns to how it was.")
                    .clicked();
            });
            ui.separator();
            layout::scrolled(ui, |ui| tile_list::ui(ui, &mut set, &mut self.tile, &mut view.commands));
        });
        layout::side_panel(ui, "tile rules", |ui| {
            layout::scrolled(ui, |ui| {
                self.stage.settings_ui(ui, &mut set);
                self.output_ui(ui, editor, view);
                ui.separator();
                constraints::ui(ui, &mut set);
            });
        });
        layout::work_area(ui, |ui| self.stage.ui(ui, &editor.workers, &mut set, self.tile));
        if is_removed || set != before {
            let own = &mut editor.document.project.tile_sets;
            own.retain(|other| other.name != set.name);
            own.extend((!is_removed).then_some(set));
        }
    }

    fn output_ui(&self, ui: &mut Ui, editor: &mut Editor, view: &mut View) {
        let Some(solved) = self.stage.solved() else { return };
        Command::ExportGrid(solved.clone()).button_ui(ui, &mut view.commands);
        let Some(level) = editor.current_mut().filter(|_| solved.rules.set.is_3d()) else { return };
        let (building, mut notice) = (|| mapgen::footprint(&solved.rules, &solved.solution, solved.seed), None);
        ui.horizontal(|ui| {
            let base = level.map.paths.first().and_then(|path| path.points.last().copied());
            if let Some(at) = base.filter(|_| {
                ui.button("Use as Base")
                    .on_hover_text("Put it at the end of this level's first road. Slots under it are removed.")
                    .clicked()
            }) {
                let base = crate::model::Building { at, is_base: true, ..building() };
                notice = mapgen::place(&mut level.map, base).map(Notice::info);
                view.tab = Tab::Map;
            }
            if inputs::primary(ui, "Place as Scenery")
                .on_hover_text("Then click where it goes on this level's map.")
                .clicked()
            {
                (view.building_in_hand, view.tab) = (Some(building()), Tab::Map);
                notice = Some(Notice::info("Click the map to place the building, or right-click to put it away."));
            }
        });
        editor.notice = notice.or(editor.notice.take());
    }
}
