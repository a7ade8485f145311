//! Proposed prices, with the level before and after them.

use egui::{Context, Id, Modal, Ui};

use crate::balance::Suggestion;
use crate::editor::Editor;
use crate::gui::theme::palette;
use crate::gui::widgets::{inputs, layout};

pub fn ui(ctx: &Context, editor: &mut Editor) {
    let Some(suggestion) = editor.current_reading().and_then(|reading| editor.studies.suggestion(&reading)) else {
        return;
    };
    let modal = Modal::new(Id::unique("prices")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(640.0);
        ui.heading("Suggested prices");
        if suggestion.changes.is_empty() {
            ui.label(Suggestion::NO_CHANGE);
        } else {
            changes_ui(ui, suggestion, editor.document.project.levels.len());
        }
        ui.add_space(6.0);
        let buttons = ui.horizontal(|ui| {
            let applies = !suggestion.changes.is_empty() && inputs::primary(ui, "Apply Prices").clicked();
            if ui.button("Close").clicked() {
                ui.close();
            }
            applies
        });
        buttons.inner
    });
    if modal.inner {
        editor.apply_suggested_prices();
    } else if modal.should_close() {
        editor.studies.drop_suggestion();
    }
}

fn changes_ui(ui: &mut Ui, Suggestion { changes, levels }: &Suggestion, level_count: usize) {
    let [before, after] = &levels[0];
    egui::ScrollArea::vertical().max_height(440.0).min_scrolled_height(440.0).show(ui, |ui| {
        ui.columns_const(|[left, right]| {
            let prices =
                changes.iter().map(|own| [own.tower.to_string(), own.before.to_string(), own.after.to_string()]);
            layout::before_and_after(left, "Cost", prices);
            layout::before_and_after(right, "This level", before.compared_with(after));
        });
    });
    for text in before.left_in(after) {
        layout::coloured(ui, palette(ui).warning, text);
    }
    let others = if level_count > 1 { " Your other levels share these towers, and were not checked." } else { "" };
    layout::hint(ui, format!("The waves were fitted to the old prices, so refit them afterwards.{others}"));
}
