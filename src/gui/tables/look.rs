//! Choosing a row's shape, colour and image.

use egui::{Color32, Response, Sense, Stroke, StrokeKind, Ui, Vec2};

use crate::editor::ImageOwner;
use crate::gui::command::Command;
use crate::gui::theme::palette;
use crate::gui::widgets::{Form, art, glyph};
use crate::model::look::{self, Drawn, Look, PALETTE, Shape};

const SHAPE_SIDE: f32 = 22.0;
const SWATCH_SIDE: f32 = 16.0;

pub fn ui<Row: Drawn>(form: &mut Form, table: &mut [Row], row: usize, owner: ImageOwner, commands: &mut Vec<Command>) {
    let before = look::glyphs(table).swap_remove(row);
    let mut chosen = before.clone();
    form.row(("look.shape", "Shape", "How it is drawn, unless it has an image."), |ui| {
        options_ui(
            ui,
            SHAPE_SIDE,
            &mut chosen.shape,
            Shape::ALL.map(|own| (own, format!("{own:?}"))),
            |ui, shape, centre| {
                glyph::shape(ui.painter(), shape, art::colour(before.colour), centre, SHAPE_SIDE * 0.3);
            },
        )
    });
    form.row(("look.colour", "Colour", "Its colour on the map, in chips and in charts."), |ui| {
        ui.color_edit_button_srgb(&mut chosen.colour.0).accessible_name("Colour")
    });
    form.row(("", "", "The colours that rows get by themselves."), |ui| {
        let swatches = (0..PALETTE.len()).map(|number| (Row::usual(number).1, format!("Colour {}", number + 1)));
        options_ui(ui, SWATCH_SIDE, &mut chosen.colour, swatches, |ui, colour, centre| {
            ui.painter().circle_filled(centre, SWATCH_SIDE * 0.36, art::colour(colour));
        })
    });
    form.image("It is drawn in the place of the shape.", &mut chosen.image, || owner, commands);
    if chosen != before {
        look::choose(table, row, Look { shape: Some(chosen.shape), colour: Some(chosen.colour), image: chosen.image });
    }
}

/// A line of small painted buttons, of which one is ringed.
fn options_ui<T: Copy + PartialEq>(
    ui: &mut Ui,
    side: f32,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
    paint: impl Fn(&Ui, T, egui::Pos2),
) -> Response {
    ui.spacing_mut().item_spacing.x = 1.0;
    for (option, name) in options {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
        if response.clicked() {
            *value = option;
        }
        let is_pointed_at = response.hovered() || response.has_focus();
        let fill = if is_pointed_at { ui.visuals().widgets.hovered.bg_fill } else { Color32::TRANSPARENT };
        let ring = if *value == option { Stroke::new(1.5, palette(ui).accent) } else { Stroke::NONE };
        ui.painter().rect(rect, 4, fill, ring, StrokeKind::Inside);
        paint(ui, option, rect.center());
    }
    ui.response()
}
