//! The menu that says what the selected waves are about, and the marks that show it in their rows.

use std::ops::Range;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Checkbox, ComboBox, Grid, Label, PopupCloseBehavior, Response, RichText, ScrollArea, Ui};

use crate::editor::Editor;
use crate::editor::intent::{self, Role};
use crate::gui::theme::palette;
use crate::gui::widgets::{glyph, layout};
use crate::model::{Enemy, Level};

/// The menu widens for each of a few paths. More are scrolled to.
const MENU_WIDTH: f32 = 480.0;
const PATH_WIDTH: f32 = 70.0;
const PATHS_SHOWN: usize = 4;
const LIST_WIDTH: f32 = 150.0;

pub fn menu_ui(ui: &mut Ui, editor: &mut Editor, waves: Range<usize>) {
    let project = &mut editor.document.project;
    let Some(level) = project.levels.get_mut(editor.level).filter(|_| !waves.is_empty()) else { return };
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::new("Intent").config(stays_open).ui(ui, |ui| {
        ui.strong(match waves.len() {
            1 => format!("What wave {} is about", waves.end),
            _ => format!("What waves {} to {} are about", waves.start + 1, waves.end),
        });
        let paths = Some(level.map.paths.len()).filter(|&count| count > 1).unwrap_or(0);
        ui.set_max_width(MENU_WIDTH + PATH_WIDTH * paths.min(PATHS_SHOWN) as f32);
        ScrollArea::both().max_height(300.0).show(ui, |ui| roles_ui(ui, level, &project.enemies, &waves));
        ui.separator();
        let kept = level.waves[waves.clone()].iter().filter(|wave| wave.keep_groups).count();
        let state = (kept == 0 || kept == waves.len()).then_some(kept > 0);
        if let Some(is_on) = tick_ui(ui, state, "Keep my groups, and fit only their counts", None) {
            level.waves[waves.clone()].iter_mut().for_each(|wave| wave.keep_groups = is_on);
        }
        layout::hint(ui, "Refit or Generate then makes the waves say so.");
    });
    button.on_hover_text("Say what the selected waves are about: a feature, a debut, a boss with an escort…");
}

fn roles_ui(ui: &mut Ui, level: &mut Level, enemies: &[Enemy], waves: &Range<usize>) {
    let paths =
        Vec::from_iter(level.map.paths.iter().filter(|_| level.map.paths.len() > 1).map(|path| path.id.clone()));
    Grid::new("roles").striped(true).min_col_width(40.0).show(ui, |ui| {
        ui.label("");
        Role::ALL.iter().for_each(|role| drop(ui.weak(role.label()).on_hover_text(role.help())));
        for path in &paths {
            ui.weak(format!("@{path}")).on_hover_text("In the whole level, it may take this path.");
        }
        ui.end_row();
        for (row, enemy) in enemies.iter().enumerate() {
            let id = &enemy.id;
            ui.horizontal(|ui| {
                glyph::enemy_ui(ui, row);
                ui.label(&id.0);
            });
            for role in Role::ALL {
                let name = format!("{} {id}", role.label());
                if let Some(is_on) = tick_ui(ui, role.is_had(level, waves.clone(), id), "", Some(name)) {
                    role.set(level, waves.clone(), id, is_on);
                }
            }
            for path in &paths {
                let name = format!("{id} takes {path}");
                if let Some(is_on) = tick_ui(ui, Some(intent::may_take(level, id, path)), "", Some(name)) {
                    intent::set_path(level, id, path, is_on);
                }
            }
            ui.end_row();
        }
    });
}

/// A drop-down list of ticks, which give enemies one role in all the waves.
pub fn role_ui(ui: &mut Ui, role: Role, level: &mut Level, enemies: &[Enemy], waves: &Range<usize>) -> Response {
    let holders = role.holders(level, waves.clone());
    let summary = match holders.as_slice() {
        [] => "none".to_owned(),
        some if some.iter().any(|id| role.is_had(level, waves.clone(), id).is_none()) => "mixed".to_owned(),
        [one] => one.to_string(),
        many => format!("{} types", many.len()),
    };
    let list = ComboBox::from_id_salt(role.label()).selected_text(summary).truncate().width(LIST_WIDTH);
    let shown = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        // One that the table has lost is listed too, so that it can be unticked.
        let lost = holders.iter().filter(|&id| enemies.iter().all(|enemy| enemy.id != *id));
        for id in enemies.iter().map(|enemy| &enemy.id).chain(lost) {
            if let Some(is_on) = tick_ui(ui, role.is_had(level, waves.clone(), id), &id.0, None) {
                role.set(level, waves.clone(), id, is_on);
            }
        }
    });
    shown.response.accessible_name(role.label())
}

/// A `state` of `None` is neither on nor off. Gives the new state, if it was clicked.
fn tick_ui(ui: &mut Ui, state: Option<bool>, label: &str, name: Option<String>) -> Option<bool> {
    let mut is_on = state == Some(true);
    let tick = ui.add(Checkbox::new(&mut is_on, label).indeterminate(state.is_none()));
    tick.accessible_name(name.unwrap_or_else(|| label.to_owned())).changed().then_some(is_on)
}

pub fn marks_ui(ui: &mut Ui, level: &Level, wave: usize) {
    let marks = intent::marks(level, wave);
    if !marks.is_empty() {
        ui.add(Label::new(RichText::new(marks.join(" · ")).color(palette(ui).playtest)).truncate().selectable(false));
    }
}
