//! What the play window's screens share.

use egui::{Button, Context, FontId, Frame, Id, Key, Modal, Modifiers, Response, RichText, TextStyle, Ui, vec2};

use crate::gui::theme::{self, palette};

pub const PRIVACY: &str = "Each game is saved as a file on this computer: what you built, how it went, and any answers. It holds no name, no date and nothing about your computer, and nothing is sent anywhere.";

/// The editor's dark look, a size larger.
pub fn install_style(ctx: &Context) {
    theme::install(ctx);
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut_of(egui::Theme::Dark, |style| {
        let sizes =
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.5), (TextStyle::Heading, 19.0)];
        style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
        (style.spacing.button_padding, style.spacing.interact_size.y) = (vec2(11.0, 5.0), 27.0);
    });
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(26.0).strong());
}

pub fn card(ui: &Ui) -> Frame {
    theme::side(ui).corner_radius(10).inner_margin(14)
}

pub fn modal<T>(ctx: &Context, name: &str, width: f32, add: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = Frame::window(&ctx.global_style()).corner_radius(12).inner_margin(22);
    let shown = Modal::new(Id::unique(name)).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing = vec2(8.0, 10.0);
        add(ui)
    });
    shown.inner
}

pub fn is_dismissed(ui: &Ui) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
}

pub fn large_button(ui: &mut Ui, label: &str) -> Response {
    let text = RichText::new(label).size(16.0).color(ui.visuals().extreme_bg_color);
    ui.add(
        Button::new((egui::Atom::grow(), text, egui::Atom::grow()))
            .fill(palette(ui).accent)
            .min_size(vec2(130.0, 34.0)),
    )
}

/// Whether Enter was pressed for the screen, and not for a button that has the focus.
pub fn is_entered(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none())
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
}

pub fn quit_ui(ui: &mut Ui) {
    if ui.button("Quit").clicked() {
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
    }
}
