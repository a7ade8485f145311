//! The top of the window: menus, tabs and Generate.

use egui::{MenuBar, Panel, Ui};

use super::command::Command;
use super::theme;
use super::view::{Tab, View};
use super::widgets::{inputs, layout};
use crate::editor::{Appearance, Editor};
use crate::formats::presets;

pub fn ui(ui: &mut Ui, editor: &mut Editor, view: &mut View) {
    Panel::top("menus").frame(theme::side(ui).inner_margin(egui::Margin::symmetric(10, 6))).show(ui, |ui| {
        let style = ui.style().clone();
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| file_ui(ui, editor, &mut view.commands));
            ui.menu_button("Edit", |ui| edit_ui(ui, editor, view));
            ui.menu_button("View", |ui| view_ui(ui, editor, view));
            ui.menu_button("Help", |ui| Command::Help.menu_item_ui(ui, true, &mut view.commands));
            ui.set_style(style);
            ui.add_space(24.0);
            ui.spacing_mut().button_padding = egui::vec2(9.0, 4.0);
            let tabs = Tab::ALL.into_iter().filter(|&tab| tab != Tab::Runs || editor.runs.are_open());
            inputs::segments(ui, &mut view.tab, tabs.map(|tab| (tab, tab.label())));
            layout::to_the_right(ui, |ui| {
                ui.add_enabled_ui(editor.current().is_some(), |ui| {
                    Command::Export.button_ui(ui, &mut view.commands);
                    ui.add_enabled_ui(!editor.searches.is_generating(), |ui| {
                        Command::Generate.respond(inputs::primary(ui, "Generate"), &mut view.commands)
                    });
                });
                let mark = if editor.document.is_modified() { " • unsaved" } else { "" };
                ui.add(egui::Label::new(egui::RichText::new(editor.document.title() + mark).weak()).truncate());
            });
        });
    });
}

fn file_ui(ui: &mut Ui, editor: &Editor, queue: &mut Vec<Command>) {
    Command::New.menu_item_ui(ui, true, queue);
    Command::Open.menu_item_ui(ui, true, queue);
    ui.add_enabled_ui(!editor.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Open Recent", |ui| {
            let chosen =
                editor.preferences.recent.iter().filter(|path| ui.button(path.display().to_string()).clicked());
            queue.extend(chosen.cloned().map(Command::OpenPath));
        });
    });
    ui.menu_button("Open Preset", |ui| presets_ui(ui, queue));
    ui.separator();
    Command::Save.menu_item_ui(ui, true, queue);
    Command::SaveAs.menu_item_ui(ui, true, queue);
    ui.separator();
    Command::Import.menu_item_ui(ui, true, queue);
    Command::ImportAgain.menu_item_ui(ui, !editor.imported.is_empty(), queue);
    Command::Export.menu_item_ui(ui, editor.current().is_some(), queue);
    ui.menu_button("Export Other", |ui| {
        for command in crate::formats::sheets::Kind::ALL
            .map(Command::ExportTable)
            .into_iter()
            .chain([Command::ExportMap, Command::ExportReport])
        {
            command.menu_item_ui(ui, editor.current().is_some(), queue);
        }
    });
    Command::ExportAgain.menu_item_ui(ui, editor.current().is_some(), queue);
    ui.separator();
    Command::MakePlaytest.menu_item_ui(ui, editor.current().is_some(), queue);
    Command::OpenRuns.menu_item_ui(ui, editor.current().is_some(), queue);
    ui.separator();
    Command::Quit.menu_item_ui(ui, true, queue);
}

pub fn presets_ui(ui: &mut Ui, queue: &mut Vec<Command>) {
    let chosen = presets::ALL.iter().filter(|preset| ui.button(preset.name).on_hover_text(preset.summary).clicked());
    queue.extend(chosen.map(|preset| Command::OpenPath(format!("preset:{}", preset.name).into())));
}

fn edit_ui(ui: &mut Ui, editor: &Editor, view: &mut View) {
    let (queue, has_rows) =
        (&mut view.commands, matches!(view.tab, Tab::Waves | Tab::Enemies | Tab::Towers | Tab::Campaign));
    Command::Undo.menu_item_ui(ui, editor.document.can_undo(), queue);
    Command::Redo.menu_item_ui(ui, editor.document.can_redo(), queue);
    ui.separator();
    for command in
        [Command::Copy, Command::Paste, Command::Duplicate, Command::Delete, Command::MoveUp, Command::MoveDown]
    {
        command.menu_item_ui(ui, has_rows, queue);
    }
    ui.separator();
    Command::Generate.menu_item_ui(ui, editor.current().is_some(), queue);
    Command::RefitAll.menu_item_ui(ui, editor.current().is_some(), queue);
}

fn view_ui(ui: &mut Ui, editor: &mut Editor, view: &mut View) {
    let preferences = &mut editor.preferences;
    for (appearance, label) in
        [(Appearance::System, "System Theme"), (Appearance::Light, "Light Theme"), (Appearance::Dark, "Dark Theme")]
    {
        ui.radio_value(&mut preferences.appearance, appearance, label);
    }
    ui.separator();
    ui.checkbox(&mut view.shows_problems, "Problems");
    ui.checkbox(&mut preferences.typed_paths, "Type File Names")
        .on_hover_text("Ask for paths in this window, not with the system's dialog.");
    ui.separator();
    egui::gui_zoom::zoom_menu_buttons(ui);
}
