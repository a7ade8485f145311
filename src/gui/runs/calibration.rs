//! The fitted crowd, for the designer to take or leave.

use egui::{Context, Id, Modal};

use crate::editor::Editor;
use crate::gui::view::{Tab, View};
use crate::gui::widgets::{inputs, layout};

pub fn ui(ctx: &Context, editor: &mut Editor, view: &mut View) {
    let Some((_, found)) = editor.runs.calibration.clone() else { return };
    let modal = Modal::new(Id::unique("calibration")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(480.0);
        ui.heading(format!("A crowd for these {} runs", found.runs));
        if found.after.is_some() {
            layout::before_and_after(ui, "", found.changes());
        }
        ui.add_space(4.0);
        found.in_words().into_iter().for_each(|text| drop(ui.label(text)));
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if found.result().is_some() {
                let help = "The level takes this crowd, and its waves are brought back to the curve.";
                if inputs::primary(ui, "Take It and Refit").on_hover_text(help).clicked() {
                    editor.take_calibration(true);
                    view.tab = Tab::Waves;
                }
                if ui.button("Take It").on_hover_text("The waves stay as they are.").clicked() {
                    editor.take_calibration(false);
                }
            }
            if ui.button("Keep the Old Crowd").clicked() {
                ui.close();
            }
        });
    });
    if modal.should_close() {
        editor.runs.calibration = None;
    }
}
