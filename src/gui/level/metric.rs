//! The dialog that offers to convert the curve when the metric changes.

use egui::{Context, Id, Modal, Ui, vec2};

use crate::editor::Editor;
use crate::editor::metric::{self, Offer};
use crate::gui::theme::palette;
use crate::gui::widgets::{inputs, layout, plot};
use crate::model::{Enemy, Level};

const CHOICE_WIDTH: f32 = 205.0;
const CURVE_HEIGHT: f32 = 64.0;

/// A button's label, and what it does.
type Words = (&'static str, &'static str);

const SHAPE: Words = ("Convert the Curve", "The same ups and downs. Refit the waves afterwards.");
const MEASURED: Words = ("Use What Waves Measure", "The waves stay on target just as they are.");
const NUMBERS: Words = ("Keep the Numbers", "If they were meant in this metric all along.");

pub fn ui(ctx: &Context, editor: &mut Editor, open: &mut Option<Offer>) {
    *open = open.take().and_then(|offer| offer.updated(editor));
    let Some(offer) = open else { return };
    let mut choices = vec![(SHAPE, Some(&offer.same_shape)), (NUMBERS, Some(&offer.same_numbers))];
    if offer.is_measuring() || offer.as_measured.is_some() {
        choices.insert(1, (MEASURED, offer.as_measured.as_ref()));
    }
    let mut chosen = None;
    let modal = Modal::new(Id::unique("metric")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(CHOICE_WIDTH * choices.len() as f32);
        let [old, new] =
            [&editor.document.project.levels[editor.level], &offer.same_shape].map(|own| own.metric.name());
        ui.heading(format!("From {old} to {new}"));
        layout::hint(ui, format!("The curve was drawn in {old}. Choose what it becomes."));
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 16.0;
        ui.columns(choices.len(), |columns| {
            for (ui, &(words, level)) in columns.iter_mut().zip(&choices) {
                ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                    if choice_ui(ui, words, level, &editor.document.project.enemies) {
                        chosen = level.cloned();
                    }
                });
            }
        });
        ui.separator();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
    });
    if chosen.is_some() || modal.should_close() {
        *open = None;
    }
    if let Some(level) = chosen {
        editor.document.project.levels[editor.level] = level;
    }
}

/// With no `level`, it is still being worked out. Says whether it was chosen.
fn choice_ui(ui: &mut Ui, words: Words, level: Option<&Level>, enemies: &[Enemy]) -> bool {
    let targets = Vec::from_iter(level.iter().flat_map(|level| &level.waves).map(|wave| wave.target));
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(6).show(ui, |ui| {
        plot::sparkline_ui(ui, vec2(ui.available_width(), CURVE_HEIGHT), &targets, &[]);
    });
    ui.label(level.map_or("Measuring…".to_owned(), |level| {
        let [least, most] = [f64::min, f64::max].map(|end| targets.iter().copied().reduce(end).unwrap_or(0.0));
        let ([least, most], name) = ([least, most].map(|own| level.metric.format(own)), level.metric.name());
        if least == most { format!("{least} {name} throughout") } else { format!("{least} to {most} {name}") }
    }));
    let button = match words {
        SHAPE => inputs::primary(ui, words.0),
        _ => ui.add_enabled(level.is_some(), egui::Button::new(words.0)),
    };
    layout::hint(ui, words.1);
    if let Some(flaw) = level.and_then(|level| metric::flaw(level, enemies)) {
        layout::coloured(ui, palette(ui).warning, format!("⚠ {flaw}"));
    }
    button.clicked()
}
