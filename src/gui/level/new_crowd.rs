//! How a level's figures moved when it took the new crowd.

use egui::{Context, Id, Modal, vec2};

use crate::editor::Editor;
use crate::gui::widgets::{inputs, layout, plot};

pub fn ui(ctx: &Context, editor: &mut Editor) {
    let Some([before, after]) = editor.crowd_change() else { return };
    let (old, new) = (&before.assessment.report, &after.assessment.report);
    let modal = Modal::new(Id::unique("new crowd")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(440.0);
        ui.heading("The new crowd");
        layout::hint(ui, "Its simulated players judge each purchase in practice fights. The waves have not changed.");
        let targets = Vec::from_iter(new.waves.iter().map(|wave| wave.target));
        ui.columns(2, |columns| {
            for (ui, (title, report)) in columns.iter_mut().zip([("Curve before", old), ("Curve after", new)]) {
                ui.weak(title);
                let measured = Vec::from_iter(report.waves.iter().map(|wave| wave.measured));
                plot::sparkline_ui(ui, vec2(ui.available_width(), 70.0), &targets, &measured);
            }
        });
        layout::before_and_after(ui, "", old.compared_with(new));
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if new.misses() > 0 && inputs::primary(ui, "Keep and Refit").clicked() {
                editor.refit([editor.level]);
                ui.close();
            }
            if ui.button("Keep").clicked() {
                ui.close();
            }
            if ui.button("Go Back").clicked() {
                editor.set_crowd_model(crate::model::CrowdModel::Formula);
            }
        });
    });
    if modal.should_close() {
        editor.before_the_new_crowd = None;
    }
}
