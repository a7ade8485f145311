//! Arrangements that recur.

use egui::{
    Align, Align2, CentralPanel, Color32, Label, Layout, Panel, RichText, ScrollArea, Sense, TextStyle, Ui, vec2,
};

use crate::gui::theme;

/// How strongly a figure is drawn that is out of date.
pub const STALE: f32 = 0.45;

/// Fades all that follows in `ui`, if it shows figures that are out of date.
pub fn fade_if(ui: &mut Ui, is_stale: bool) {
    if is_stale {
        ui.multiply_opacity(STALE);
    }
}

/// The panel to the right of a tab's work area.
pub fn side_panel(ui: &mut Ui, id: &str, add: impl FnOnce(&mut Ui)) {
    let width = (ui.ctx().content_rect().width() * 0.235).clamp(280.0, 420.0);
    Panel::right(id).frame(theme::side(ui)).resizable(false).exact_size(width).show(ui, add);
}

pub fn work_area(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    CentralPanel::default().frame(theme::canvas(ui)).show(ui, add);
}

pub fn scrolled(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, add);
}

pub fn to_the_right(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), add);
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.strong(text);
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

pub fn coloured(ui: &mut Ui, colour: Color32, text: impl ToString) {
    ui.add(Label::new(RichText::new(text.to_string()).color(colour)).wrap());
}

/// Fills an area that has nothing to show yet with what to do about it.
pub fn empty_state(ui: &mut Ui, title: &str, advice: &str, add_buttons: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.25);
        ui.heading(title);
        hint(ui, advice);
        ui.add_space(8.0);
        add_buttons(ui);
    });
}

/// A bar filled to a share, with its meaning written on it.
pub fn meter(ui: &mut Ui, share: f64, colour: Color32, left: &str, right: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 19.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, format!("{left} {right}")));
    let (painter, font, ink) = (ui.painter_at(rect), TextStyle::Body.resolve(ui.style()), ui.visuals().text_color());
    painter.rect_filled(rect, 3, ui.visuals().widgets.inactive.bg_fill.gamma_multiply(0.6));
    painter.rect_filled(
        rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0) as f32),
        3,
        colour.gamma_multiply(0.4),
    );
    painter.text(rect.left_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, left, font.clone(), ink);
    painter.text(rect.right_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, right, font, ink);
}

/// A list in a menu, which scrolls when it is long.
pub fn short_list(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().max_height(320.0).show(ui, add);
}

/// Rows of what is compared and its two figures. One that has moved stands out.
pub fn before_and_after(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = [String; 3]>) {
    egui::Grid::new(title).striped(true).min_row_height(18.0).spacing([22.0, 2.0]).show(ui, |ui| {
        [title, "Before", "After"].into_iter().for_each(|label| drop(ui.weak(label)));
        ui.end_row();
        for [what, before, after] in rows {
            let colour = if before == after { ui.visuals().text_color() } else { theme::palette(ui).accent };
            ui.label(what);
            ui.label(before);
            ui.colored_label(colour, after);
            ui.end_row();
        }
    });
}
