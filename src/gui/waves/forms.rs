//! The selected wave's other forms, each of which a click swaps in.

use egui::{Button, Ui};

use crate::editor::{Editor, Forms};
use crate::gui::theme::palette;
use crate::gui::widgets::{glyph, layout};
use crate::model::Wave;

pub fn ui(ui: &mut Ui, editor: &mut Editor, forms: &mut Forms, index: usize) {
    let Some((level, wave)) = editor.current().and_then(|level| Some((level, level.waves.get(index)?))) else { return };
    if wave.locked || wave.keep_groups || wave.is_empty() {
        return layout::hint(
            ui,
            "A wave has other forms once it has enemies, unless it is locked or keeps its groups.",
        );
    }
    let found = match forms.of(editor, index) {
        None => return drop(ui.horizontal(|ui| (ui.weak("Finding other forms…"), ui.spinner()))),
        Some(Err(error)) => return layout::coloured(ui, palette(ui).bad, error),
        Some(Ok([_])) => return layout::hint(ui, "No other wave was found that meets this target."),
        Some(Ok(found)) => found,
    };
    layout::hint(ui, format!("Other ways to meet wave {}'s target, for about the same gold.", index + 1));
    let mut chosen = None;
    for (form, number) in found.iter().zip(1..) {
        let mut shown = Wave::new(0.0);
        shown.send(form);
        ui.separator();
        ui.horizontal(|ui| {
            ui.label(format!("Measures {}", level.metric.format(form.measured)));
            layout::to_the_right(ui, |ui| {
                if wave.sends_the_same(&shown) {
                    ui.strong("In use");
                } else if ui.add(Button::new("Use").small()).accessible_name(format!("Use form {number}")).clicked() {
                    chosen = Some(form);
                }
            });
        });
        glyph::all_chips_ui(ui, &editor.document.project, &shown);
    }
    if let Some((level, form)) = editor.current_mut().zip(chosen) {
        level.waves[index].send(form);
    }
}
