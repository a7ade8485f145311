//! What the last refit changed.

use egui::{Button, ScrollArea, Ui};

use crate::editor::Editor;
use crate::gui::widgets::{glyph, layout};

/// Says whether there was anything to show.
pub fn ui(ui: &mut Ui, editor: &mut Editor) -> bool {
    let (Some(level), Some(changes)) = (editor.current(), &editor.searches.changes) else { return false };
    let (standing, mut taken_back, mut is_done) = (changes.standing(level), None, false);
    if standing.is_empty() {
        return false;
    }
    ui.horizontal(|ui| {
        ui.strong(format!("Refit changed {} of {} waves", standing.len(), level.waves.len()));
        layout::to_the_right(ui, |ui| is_done = ui.button("Done").clicked());
    });
    ScrollArea::vertical().id_salt("changes").auto_shrink(false).show(ui, |ui| {
        for change in standing {
            let number = change.index + 1;
            ui.separator();
            ui.horizontal(|ui| {
                ui.label(format!("Wave {number}"));
                layout::to_the_right(ui, |ui| {
                    let back =
                        ui.add(Button::new("Take Back").small()).accessible_name(format!("Take back wave {number}"));
                    taken_back = taken_back.or(back.clicked().then_some(change.index));
                });
            });
            for (when, wave) in [("was", &change.before), ("now", &level.waves[change.index])] {
                ui.horizontal_top(|ui| {
                    ui.add_sized([28.0, 19.0], egui::Label::new(egui::RichText::new(when).weak()));
                    glyph::wrapped_chips_ui(
                        ui,
                        &editor.document.project,
                        wave,
                        wave.hp_scale != 1.0,
                        glyph::Detail::Spacing,
                    );
                });
            }
        }
    });
    if let Some(index) = taken_back {
        editor.take_back(index);
    }
    editor.searches.changes.take_if(|_| is_done);
    true
}
