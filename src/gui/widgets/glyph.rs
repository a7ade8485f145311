//! Enemies and towers as their looks say, the same everywhere. A tower also has its initials.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::{Align2, Color32, Context, FontId, Galley, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind};
use egui::{TextStyle, Ui, Vec2, vec2};

use super::art;
use crate::gui::theme::rgb;
use crate::model::look::{Glyph, Shape};
use crate::model::{Group, Project, Wave};

pub const OUTLINE: Color32 = rgb(0x1a1d23);

/// An enemy's image is this many of its radii wide, since a figure fills less of its square than a shape does.
const IMAGE_RADII: f32 = 3.0;
/// Initials are white on a colour darker than this.
const DARK: f32 = 0.4;

pub fn enemy_colour(ctx: &Context, row: usize) -> Color32 {
    art::colour(art::of(ctx).enemy(row).colour)
}

pub fn tower_colour(ctx: &Context, row: usize) -> Color32 {
    art::colour(art::of(ctx).tower(row).colour)
}

fn corners(shape: Shape, centre: Pos2, radius: f32) -> Vec<Pos2> {
    let (corners, turn, stretch) = match shape {
        Shape::Circle => (20, 0.0, 1.0),
        Shape::Triangle => (3, 0.75, 1.25),
        Shape::Square => (4, 0.125, 1.15),
        Shape::Diamond => (4, 0.0, 1.2),
        Shape::Hexagon => (6, 0.0, 1.05),
        Shape::Wedge => (3, 0.25, 1.25),
        Shape::Pentagon => (5, 0.75, 1.1),
    };
    let corner = |index| centre + Vec2::angled((index as f32 / corners as f32 + turn) * TAU) * radius * stretch;
    (0..corners).map(corner).collect()
}

pub fn shape(painter: &Painter, shape: Shape, fill: Color32, centre: Pos2, radius: f32) {
    painter.add(egui::Shape::convex_polygon(corners(shape, centre, radius), fill, Stroke::new(1.0, OUTLINE)));
}

pub fn enemy(painter: &Painter, row: usize, centre: Pos2, radius: f32) {
    match art::of(painter.ctx()).enemy(row) {
        Glyph { image: Some(image), .. } => art::paint(painter, &image, centre, radius * IMAGE_RADII),
        glyph => shape(painter, glyph.shape, art::colour(glyph.colour), centre, radius),
    }
}

pub fn tower(painter: &Painter, row: usize, id: &str, centre: Pos2, side: f32) {
    let glyph = art::of(painter.ctx()).tower(row);
    if let Some(image) = &glyph.image {
        return art::paint(painter, image, centre, side);
    }
    let (fill, shadow, drop) = (art::colour(glyph.colour), OUTLINE.gamma_multiply(0.6), vec2(0.0, side * 0.09));
    if glyph.shape == Shape::Square {
        let rect = Rect::from_center_size(centre, Vec2::splat(side));
        painter.rect_filled(rect.translate(drop), side * 0.22, shadow);
        painter.rect(rect, side * 0.22, fill, Stroke::new(1.0, OUTLINE), StrokeKind::Inside);
    } else {
        let radius = side * 0.53;
        painter.add(egui::Shape::convex_polygon(corners(glyph.shape, centre + drop, radius), shadow, Stroke::NONE));
        shape(painter, glyph.shape, fill, centre, radius);
    }
    if side >= 11.0 {
        let mut letters = id.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let second = letters.clone().next_back().filter(char::is_ascii_digit).or(letters.next());
        let font = FontId::proportional((side * 0.5).round());
        let ink = if fill.intensity() < DARK { Color32::WHITE } else { OUTLINE };
        painter.text(centre, Align2::CENTER_CENTER, String::from_iter(first.chain(second)), font, ink);
    }
}

/// A tower that only stands in the way is a plain block, so that the guns in a maze stand out.
pub fn block(painter: &Painter, row: usize, centre: Pos2, side: f32) {
    let (glyph, rect) = (art::of(painter.ctx()).tower(row), Rect::from_center_size(centre, Vec2::splat(side)));
    if let Some(image) = &glyph.image {
        return art::paint(painter, image, centre, side);
    }
    let stone = art::colour(glyph.colour).lerp_to_gamma(rgb(0xb9b4aa), 0.8);
    painter.rect_filled(rect, side * 0.1, stone.lerp_to_gamma(OUTLINE, 0.45));
    painter.rect_filled(rect.shrink(side * 0.03).with_max_y(rect.bottom() - side * 0.16), side * 0.1, stone);
}

pub fn enemy_ui(ui: &mut Ui, row: usize) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
    enemy(ui.painter(), row, rect.center(), 5.5);
}

pub fn tower_ui(ui: &mut Ui, row: usize, id: &str) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(19.0), Sense::hover());
    tower(ui.painter(), row, id, rect.center(), 19.0);
}

/// Points that a chip takes besides its text, and that the count of chips left out takes.
const CHIP_MARGIN: f32 = 26.0;

/// What a chip says of its group.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Count,
    /// Also the seconds between its enemies, if it sets them. A refit may change nothing else.
    Spacing,
}

/// A wave's groups on one line, as many as fit.
pub fn chips_ui(ui: &mut Ui, project: &Project, groups: &[Group], detail: Detail) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (index, group) in groups.iter().enumerate() {
        let (text, left) = (chip_text(ui, project, group, detail), groups.len() - index);
        if text.size().x + CHIP_MARGIN + if left > 1 { CHIP_MARGIN } else { 0.0 } > ui.available_width() {
            let all = || Vec::from_iter(groups.iter().map(|group| chip_words(project, group, detail))).join(", ");
            ui.weak(format!("+{left}")).on_hover_ui(|ui| drop(ui.label(all())));
            break;
        }
        chip_ui(ui, project, group, text);
    }
}

/// The same, after the wave's HP scale if it has one.
pub fn scaled_chips_ui(ui: &mut Ui, project: &Project, groups: &[Group], hp_scale: f64, detail: Detail) {
    if hp_scale != 1.0 {
        ui.weak(format!("HP ×{hp_scale:.2}"));
    }
    chips_ui(ui, project, groups, detail);
}

/// Every group of a wave, on as many lines as it takes, and its HP scale.
pub fn all_chips_ui(ui: &mut Ui, project: &Project, wave: &Wave) {
    wrapped_chips_ui(ui, project, wave, wave.hp_scale != 1.0, Detail::Count);
}

/// A chip's tooltip has its enemy's scaled HP, whether or not the scale is shown.
pub fn wrapped_chips_ui(ui: &mut Ui, project: &Project, wave: &Wave, shows_scale: bool, detail: Detail) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for group in wave.groups.iter().filter(|group| group.count > 0) {
            let text = chip_text(ui, project, group, detail);
            let chip = chip_ui(ui, project, group, text);
            if let Some(enemy) = project.enemy_index(&group.enemy).map(|row| &project.enemies[row]) {
                let numbers = [format!("{:.0} HP", enemy.hp * wave.hp_scale), format!("{} tiles/s", enemy.speed)];
                chip.on_hover_text(format!(
                    "{}: {}",
                    enemy.title(),
                    [&numbers[..], &enemy.traits()].concat().join(", ")
                ));
            }
        }
        if shows_scale {
            ui.add(egui::Label::new(egui::RichText::new(format!("HP ×{:.2}", wave.hp_scale)).weak()).extend());
        }
    });
}

fn chip_words(project: &Project, group: &Group, detail: Detail) -> String {
    let (woven, path) = (if group.mix { "+" } else { "" }, group.path.as_ref().map(|path| format!(" @{path}")));
    let spacing = group.spacing.filter(|_| detail == Detail::Spacing).map(|seconds| format!(" · {seconds:.2} s"));
    let [spacing, path] = [spacing, path].map(Option::unwrap_or_default);
    format!("{woven}{} ×{}{spacing}{path}", project.enemy_title(&group.enemy), group.count)
}

fn chip_text(ui: &Ui, project: &Project, group: &Group, detail: Detail) -> Arc<Galley> {
    let text = chip_words(project, group, detail);
    ui.painter().layout_no_wrap(text, TextStyle::Body.resolve(ui.style()), ui.visuals().text_color())
}

fn chip_ui(ui: &mut Ui, project: &Project, group: &Group, text: Arc<Galley>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + CHIP_MARGIN, 19.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, text.text()));
    let row = project.enemy_index(&group.enemy);
    let colour = row.map_or(ui.visuals().error_fg_color, |row| enemy_colour(ui.ctx(), row));
    ui.painter().rect_filled(rect, 9, colour.gamma_multiply(0.22));
    if let Some(row) = row {
        enemy(ui.painter(), row, rect.left_center() + vec2(11.0, 0.0), 4.5);
    }
    ui.painter().galley(rect.left_center() + vec2(20.0, -text.size().y / 2.0), text, ui.visuals().text_color());
    response
}
