//! An enemy has one colour and one shape everywhere, and a tower one colour and its initials.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, TextStyle, Ui, Vec2, vec2};

use crate::formats::colours;
use crate::gui::theme::rgb;
use crate::model::{Group, Project};

pub const OUTLINE: Color32 = rgb(0x1a1d23);

pub fn enemy_colour(row: usize) -> Color32 {
    rgb(colours::enemy(row))
}

pub fn tower_colour(row: usize) -> Color32 {
    rgb(colours::enemy(row * 3 + 1)).lerp_to_gamma(Color32::WHITE, 0.25)
}

/// Seven shapes against ten colours, so that the first seventy enemies all differ.
pub fn enemy(painter: &Painter, row: usize, centre: Pos2, radius: f32) {
    let (corners, turn, stretch) = [
        (16, 0.0, 1.0),
        (3, 0.75, 1.25),
        (4, 0.125, 1.15),
        (4, 0.0, 1.2),
        (6, 0.0, 1.05),
        (3, 0.25, 1.25),
        (5, 0.75, 1.1),
    ][row % 7];
    let corner = |index| centre + Vec2::angled((index as f32 / corners as f32 + turn) * TAU) * radius * stretch;
    painter.add(Shape::convex_polygon(
        (0..corners).map(corner).collect(),
        enemy_colour(row),
        Stroke::new(1.0, OUTLINE),
    ));
}

pub fn tower(painter: &Painter, row: usize, id: &str, centre: Pos2, side: f32) {
    let rect = Rect::from_center_size(centre, Vec2::splat(side));
    painter.rect_filled(rect.translate(vec2(0.0, side * 0.09)), side * 0.22, OUTLINE.gamma_multiply(0.6));
    painter.rect(rect, side * 0.22, tower_colour(row), Stroke::new(1.0, OUTLINE), StrokeKind::Inside);
    if side >= 11.0 {
        let mut letters = id.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let second = letters.clone().next_back().filter(char::is_ascii_digit).or(letters.next());
        let font = FontId::proportional((side * 0.5).round());
        painter.text(centre, Align2::CENTER_CENTER, String::from_iter(first.chain(second)), font, OUTLINE);
    }
}

pub fn enemy_ui(ui: &mut Ui, row: usize) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
    enemy(ui.painter(), row, rect.center(), 5.5);
}

pub fn tower_ui(ui: &mut Ui, row: usize, id: &str) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(19.0), Sense::hover());
    tower(ui.painter(), row, id, rect.center(), 19.0);
}

/// A wave's groups on one line, as many as fit.
pub fn chips_ui(ui: &mut Ui, project: &Project, groups: &[Group]) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (font, ink) = (TextStyle::Body.resolve(ui.style()), ui.visuals().text_color());
    for (index, group) in groups.iter().enumerate() {
        let (woven, path) = (if group.mix { "+" } else { "" }, group.path.as_ref().map(|path| format!(" @{path}")));
        let text = format!("{woven}{} ×{}{}", group.enemy, group.count, path.unwrap_or_default());
        let galley = ui.painter().layout_no_wrap(text, font.clone(), ink);
        let (size, left) = (vec2(galley.size().x + 26.0, 19.0), groups.len() - index);
        if size.x + if left > 1 { 26.0 } else { 0.0 } > ui.available_width() {
            ui.weak(format!("+{left}")).on_hover_text(crate::model::describe_groups(groups));
            break;
        }
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let row = project.enemy_index(&group.enemy);
        ui.painter().rect_filled(rect, 9, row.map_or(ui.visuals().error_fg_color, enemy_colour).gamma_multiply(0.22));
        row.inspect(|&row| enemy(ui.painter(), row, rect.left_center() + vec2(11.0, 0.0), 4.5));
        ui.painter().galley(rect.left_center() + vec2(20.0, -galley.size().y / 2.0), galley, ink);
    }
}
