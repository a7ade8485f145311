//! Two candidates side by side.

use egui::{Context, Id, Modal, ScrollArea, Ui, vec2};

use crate::editor::Editor;
use crate::gui::widgets::{glyph, inputs, layout, plot};
use crate::model::{Candidate, Level, Project};

/// Says whether it stays open.
pub fn ui(ctx: &Context, editor: &mut Editor, compared: &mut [usize; 2]) -> bool {
    let Some(level) = editor.current().filter(|level| !level.candidates.is_empty()) else { return false };
    let (mut chosen, room) = (None, ctx.content_rect().size());
    let modal = Modal::new(Id::unique("compare")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width((room.x * 0.8).min(1_200.0));
        ui.horizontal(|ui| {
            ui.heading("Compare candidates");
            layout::to_the_right(ui, |ui| {
                if ui.button("Close").clicked() {
                    ui.close();
                }
            });
        });
        ScrollArea::vertical().min_scrolled_height(room.y * 0.75).max_height(room.y * 0.75).show(ui, |ui| {
            ui.columns(2, |columns| {
                for ((ui, index), side) in columns.iter_mut().zip(compared).zip(["Left", "Right"]) {
                    *index = (*index).min(level.candidates.len() - 1);
                    ui.horizontal(|ui| {
                        inputs::choice(
                            ui,
                            side,
                            index,
                            level.candidates.iter().map(|own| format!("Seed {}", own.seed)).enumerate(),
                        );
                        let candidate = &level.candidates[*index];
                        ui.weak(format!("variance {:.3} · shape {:.0}", candidate.variance, candidate.shape));
                        if level.uses(candidate) {
                            ui.strong("In use");
                        } else if ui.button(format!("Use Seed {}", candidate.seed)).clicked() {
                            chosen = Some(candidate.clone());
                        }
                    });
                    waves_ui(ui, &editor.document.project, level, &level.candidates[*index]);
                }
            });
        });
    });
    if let Some((level, chosen)) = editor.current_mut().zip(chosen) {
        level.apply(&chosen);
    }
    !modal.should_close()
}

fn waves_ui(ui: &mut Ui, project: &Project, level: &Level, candidate: &Candidate) {
    let targets = candidate.targets(level);
    let measured: Vec<_> = candidate.waves.iter().map(|wave| wave.measured).collect();
    plot::sparkline_ui(ui, vec2(ui.available_width() - 12.0, 80.0), &targets, &measured);
    for (index, wave) in candidate.waves.iter().enumerate() {
        ui.horizontal(|ui| {
            ui.add_sized([24.0, 19.0], egui::Label::new(egui::RichText::new((index + 1).to_string()).weak()));
            ui.add_sized([36.0, 19.0], egui::Label::new(level.metric.format(wave.measured)));
            glyph::chips_ui(ui, project, &wave.groups, glyph::Detail::Count);
        });
    }
}
