//! An enemy has one colour and one shape everywhere, and a tower one colour and its initials.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind};
use egui::{TextStyle, Ui, Vec2, vec2};

use crate::formats::colours;
use crate::gui::theme::rgb;
use crate::model::{Group, Project, Wave};

pub const OUTLINE: Color32 = rgb(0x1a1d23);

pub fn enemy_colour(row: usize) -> Color32 {
    rgb(colours::enemy(row))
}

pub fn tower_colour(row: usize) -> Color32 {
    rgb(colours::tower(row)).lerp_to_gamma(Color32::WHITE, 0.25)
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

/// A tower that only stands in the way is a plain block, so that the guns in a maze stand out.
pub fn block(painter: &Painter, row: usize, centre: Pos2, side: f32) {
    let (rect, stone) =
        (Rect::from_center_size(centre, Vec2::splat(side)), tower_colour(row).lerp_to_gamma(rgb(0xb9b4aa), 0.8));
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

/// A wave's groups on one line, as many as fit.
pub fn chips_ui(ui: &mut Ui, project: &Project, groups: &[Group]) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (index, group) in groups.iter().enumerate() {
        let (text, left) = (chip_text(ui, group), groups.len() - index);
        if text.size().x + CHIP_MARGIN + if left > 1 { CHIP_MARGIN } else { 0.0 } > ui.available_width() {
            ui.weak(format!("+{left}")).on_hover_text(crate::model::describe_groups(groups));
            break;
        }
        chip_ui(ui, project, group, text);
    }
}

/// The same, after the wave's HP scale if it has one.
pub fn scaled_chips_ui(ui: &mut Ui, project: &Project, groups: &[Group], hp_scale: f64) {
    if hp_scale != 1.0 {
        ui.weak(format!("HP ×{hp_scale:.2}"));
    }
    chips_ui(ui, project, groups);
}

/// Every group of a wave, on as many lines as it takes, and its HP scale.
pub fn all_chips_ui(ui: &mut Ui, project: &Project, wave: &Wave) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for group in wave.groups.iter().filter(|group| group.count > 0) {
            let text = chip_text(ui, group);
            let name = text.text().to_owned();
            let chip = chip_ui(ui, project, group, text);
            chip.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, &name));
            if let Some(enemy) = project.enemy_index(&group.enemy).map(|row| &project.enemies[row]) {
                let numbers = [format!("{:.0} HP", enemy.hp * wave.hp_scale), format!("{} tiles/s", enemy.speed)];
                chip.on_hover_text(format!(
                    "{}: {}",
                    enemy.title(),
                    [&numbers[..], &enemy.traits()].concat().join(", ")
                ));
            }
        }
        if wave.hp_scale != 1.0 {
            ui.add(egui::Label::new(egui::RichText::new(format!("HP ×{:.2}", wave.hp_scale)).weak()).extend());
        }
    });
}

fn chip_text(ui: &Ui, group: &Group) -> Arc<Galley> {
    let (woven, path) = (if group.mix { "+" } else { "" }, group.path.as_ref().map(|path| format!(" @{path}")));
    let text = format!("{woven}{} ×{}{}", group.enemy, group.count, path.unwrap_or_default());
    ui.painter().layout_no_wrap(text, TextStyle::Body.resolve(ui.style()), ui.visuals().text_color())
}

fn chip_ui(ui: &mut Ui, project: &Project, group: &Group, text: Arc<Galley>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + CHIP_MARGIN, 19.0), Sense::hover());
    let row = project.enemy_index(&group.enemy);
    ui.painter().rect_filled(rect, 9, row.map_or(ui.visuals().error_fg_color, enemy_colour).gamma_multiply(0.22));
    if let Some(row) = row {
        enemy(ui.painter(), row, rect.left_center() + vec2(11.0, 0.0), 4.5);
    }
    ui.painter().galley(rect.left_center() + vec2(20.0, -text.size().y / 2.0), text, ui.visuals().text_color());
    response
}
