//! Colours and spacing, for the light and the dark look.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, Ui, vec2};

pub const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

#[derive(Clone, Copy)]
pub struct Palette {
    /// The target curve, and whatever is the next thing to press.
    pub accent: Color32,
    pub measured: Color32,
    pub playtest: Color32,
    pub expert: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
    text: Color32,
    weak_text: Color32,
    panel: Color32,
    canvas: Color32,
    stripe: Color32,
    control: Color32,
    hover: Color32,
    line: Color32,
    selection: Color32,
}

const DARK: Palette = Palette {
    accent: rgb(0x5aa9ff),
    measured: rgb(0xffb454),
    playtest: rgb(0xd792ff),
    expert: rgb(0x4fd6d0),
    good: rgb(0x66d19e),
    warning: rgb(0xf2cc60),
    bad: rgb(0xff7b72),
    text: rgb(0xdde2ea),
    weak_text: rgb(0x939cab),
    panel: rgb(0x1e222a),
    canvas: rgb(0x15181e),
    stripe: rgb(0x1b1f26),
    control: rgb(0x2d333e),
    hover: rgb(0x3b4351),
    line: rgb(0x323844),
    selection: rgb(0x27456b),
};

const LIGHT: Palette = Palette {
    accent: rgb(0x1667d1),
    measured: rgb(0xc96a00),
    playtest: rgb(0x8d3fc9),
    expert: rgb(0x0b7f86),
    good: rgb(0x187a48),
    warning: rgb(0x8f6700),
    bad: rgb(0xc7302a),
    text: rgb(0x1d232c),
    weak_text: rgb(0x5d6775),
    panel: rgb(0xf1f3f6),
    canvas: rgb(0xffffff),
    stripe: rgb(0xf6f8fa),
    control: rgb(0xe0e4ea),
    hover: rgb(0xd0d6df),
    line: rgb(0xd3d8e0),
    selection: rgb(0xc9dffb),
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// The frame of a side panel.
pub fn side(ui: &Ui) -> Frame {
    Frame::new().fill(palette(ui).panel).inner_margin(10)
}

/// The frame of the work area between the panels.
pub fn canvas(ui: &Ui) -> Frame {
    side(ui).fill(palette(ui).canvas)
}

pub fn install(ctx: &Context) {
    // An edit is kept when the pointer goes down elsewhere, before the click changes what is selected.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    for (theme, colours) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            let sizes = [
                (TextStyle::Body, 13.0),
                (TextStyle::Button, 13.0),
                (TextStyle::Small, 11.0),
                (TextStyle::Heading, 17.0),
            ];
            style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
            style.interaction.selectable_labels = false;
            let spacing = &mut style.spacing;
            (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 3.0));
            (spacing.interact_size, spacing.indent, spacing.tooltip_width) = (vec2(52.0, 21.0), 14.0, 340.0);
            (spacing.window_margin, spacing.scroll) = (Margin::same(14), egui::style::ScrollStyle::thin());

            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill) = (colours.panel, colours.panel);
            (visuals.extreme_bg_color, visuals.faint_bg_color) = (colours.canvas, colours.stripe);
            (visuals.text_edit_bg_color, visuals.weak_text_color) = (Some(colours.control), Some(colours.weak_text));
            (visuals.warn_fg_color, visuals.error_fg_color) = (colours.warning, colours.bad);
            (visuals.hyperlink_color, visuals.window_stroke) = (colours.accent, Stroke::new(1.0, colours.line));
            (visuals.selection.bg_fill, visuals.selection.stroke) = (colours.selection, Stroke::new(1.0, colours.text));
            (visuals.indent_has_left_vline, visuals.slider_trailing_fill) = (false, true);
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.bg_stroke.color = colours.line;
            for (state, fill) in [
                (&mut widgets.noninteractive, colours.panel),
                (&mut widgets.inactive, colours.control),
                (&mut widgets.hovered, colours.hover),
                (&mut widgets.active, colours.hover),
                (&mut widgets.open, colours.hover),
            ] {
                (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, CornerRadius::same(4));
                state.fg_stroke.color = colours.text;
            }
        });
    }
}

impl Palette {
    /// With the lines of what was measured faded.
    pub fn with_stale_figures(&self) -> Self {
        let [measured, expert] =
            [self.measured, self.expert].map(|colour| colour.gamma_multiply(super::widgets::layout::STALE));
        Self { measured, expert, ..*self }
    }
}
