//! What an empty project says.

use egui::Ui;

use super::command::Command;
use super::menu_bar::presets_ui;
use super::view::{Tab, View};
use super::widgets::{inputs, layout};
use crate::model::Project;

pub fn ui(ui: &mut Ui, project: &Project, view: &mut View) {
    let advice = "A level needs enemies to send and towers to stop them. Then you draw its curve, and press Generate.";
    layout::work_area(ui, |ui| {
        layout::empty_state(ui, "Three steps to your first waves", advice, |ui| {
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.spacing_mut().interact_size.y = 30.0;
            let steps = [
                (project.enemies.is_empty(), "1. Add an enemy", Tab::Enemies, Command::AddRow),
                (project.towers.is_empty(), "2. Add a tower", Tab::Towers, Command::AddRow),
                (true, "3. Add a level", Tab::Waves, Command::AddLevel),
            ];
            let next = steps.iter().position(|step| step.0);
            for (index, (is_open, label, tab, command)) in steps.into_iter().enumerate() {
                let label = if is_open { label.to_owned() } else { format!("{label} ✔") };
                if if next == Some(index) { inputs::primary(ui, &label) } else { ui.button(label) }.clicked() {
                    view.tab = tab;
                    view.commands.push(command);
                }
            }
            ui.add_space(16.0);
            ui.weak("Or bring your own spreadsheets, or start from a preset:");
            ui.spacing_mut().interact_size.y = 22.0;
            Command::Import.button_ui(ui, &mut view.commands);
            presets_ui(ui, &mut view.commands);
        });
    });
}
