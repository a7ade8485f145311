//! The level in time: all of it on one line for each lane, and then wave by wave.

use egui::{Align2, FontId, Rect, Response, Sense, Ui, pos2, vec2};

use crate::editor::pacing::{PacedGroup, PacedWave, clock_time, timeline};
use crate::editor::{Editor, Reading};
use crate::gui::theme::palette;
use crate::gui::view::{Selection, View};
use crate::gui::widgets::table::{self, Cursor, ROW_HEIGHT};
use crate::gui::widgets::{glyph, layout};

const LANE_NAMES: f32 = 56.0;
const AXIS: f32 = 16.0;
/// A wave's number and a group's label need this much room.
const NUMBER_ROOM: f32 = 15.0;
const LABEL_ROOM: f32 = 6.0;
const COLUMNS: [(&str, f32, &str); 5] = [
    ("Wave", 34.0, ""),
    ("Starts", 44.0, "Minutes and seconds into the level."),
    ("Lull", 36.0, "For how long the field is empty before it."),
    ("Length", 44.0, "From its start until its last enemy has gone."),
    (
        "Groups, as they enter",
        0.0,
        "Each bar runs from a group's first enemy to its last. The pale one is the whole wave.",
    ),
];

pub fn overview_ui(ui: &mut Ui, editor: &Editor, view: &mut View) {
    let Some(reading) = editor.reading() else { return layout::hint(ui, "This level has not been measured.") };
    let (waves, minutes, compiled) = (timeline(&reading), reading.assessment.report.minutes(), &reading.stage.compiled);
    let lulls = waves.iter().map(|wave| wave.lull).sum::<f64>() / 60.0;
    ui.horizontal(|ui| {
        ui.strong(format!("{minutes:.1} minutes"));
        ui.weak(format!("for the median simulated player, of which {lulls:.1} are lulls"));
    });
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
    let frame = Rect::from_min_max(whole.min + vec2(LANE_NAMES, AXIS), whole.max - vec2(12.0, AXIS));
    let x = |seconds: f64| frame.left() + frame.width() * (seconds / (60.0 * minutes).max(1.0)) as f32;
    let (painter, font, ink) = (ui.painter_at(whole), FontId::proportional(11.0), ui.visuals().weak_text_color());
    let lane_height = frame.height() / compiled.paths.len() as f32;
    let lane =
        |road: usize| frame.top() + lane_height * road as f32..=frame.top() + lane_height * (road + 1) as f32 - 4.0;
    for (road, path) in reading.stage.level.map.paths.iter().enumerate() {
        painter.text(
            pos2(whole.left(), lane(road).start() + lane_height / 2.0),
            Align2::LEFT_CENTER,
            &path.id,
            font.clone(),
            ink,
        );
    }
    for minute in (0..=minutes as usize).step_by((minutes / 12.0).ceil().max(1.0) as usize) {
        let at = pos2(x(60.0 * minute as f64), whole.bottom());
        painter.text(at, Align2::CENTER_BOTTOM, format!("{minute} min"), font.clone(), ink);
    }
    let mut free_from = f32::MIN;
    for (index, wave) in waves.iter().enumerate() {
        let (span, is_selected) = (x(wave.start)..=x(wave.end), view.waves.rows(usize::MAX).contains(&index));
        let shade = palette(ui).accent.gamma_multiply(if is_selected { 0.35 } else { 0.12 });
        for road in 0..compiled.paths.len() {
            painter.rect_filled(Rect::from_x_y_ranges(span.clone(), lane(road)), 2, shade);
        }
        if *span.start() >= free_from {
            painter.text(
                pos2(*span.start(), whole.top()),
                Align2::LEFT_TOP,
                index + 1,
                font.clone(),
                ui.visuals().text_color(),
            );
            free_from = span.start() + NUMBER_ROOM;
        }
        for (at, group) in wave.groups.iter().enumerate() {
            let beside = |others: &[PacedGroup]| others.iter().filter(|other| other.road == group.road).count() as f32;
            let height = ((lane_height - 10.0) / beside(&wave.groups)).min(26.0);
            let top = lane(group.road.0).start() + 4.0 + height * beside(&wave.groups[..at]);
            let [from, to] = group.spawns.map(|seconds| x(wave.start + seconds));
            let bar = Rect::from_x_y_ranges(from..=to.max(from + 3.0), top..=top + height * 0.85);
            painter.rect_filled(bar, 2, glyph::enemy_colour(painter.ctx(), group.enemy.0));
        }
        if response.clicked() && response.interact_pointer_pos().is_some_and(|at| span.contains(&at.x)) {
            view.waves = Selection::one(index);
        }
    }
}

pub fn table_ui(ui: &mut Ui, editor: &Editor, view: &mut View, cursor: &mut Cursor) {
    let Some(reading) = editor.reading() else { return };
    layout::fade_if(ui, editor.is_reading_stale());
    let waves = timeline(&reading);
    let longest = waves.iter().map(|wave| wave.end - wave.start).fold(1.0, f64::max);
    let table = table::with_columns(cursor.table(ui, "pacing", waves.len(), &mut view.waves), &COLUMNS);
    let heights = waves.iter().map(|wave| (wave.groups.len().min(8) as f32 * 15.0 + 6.0).max(ROW_HEIGHT));
    table.body(|body| {
        body.heterogeneous_rows(heights, |mut row| {
            let (index, wave) = (row.index(), &waves[row.index()]);
            row.set_selected(view.waves.rows(usize::MAX).contains(&index));
            let figures = [format!("{:.0} s", wave.lull), format!("{:.0} s", wave.end - wave.start)];
            for text in [(index + 1).to_string(), clock_time(wave.start)].into_iter().chain(figures) {
                row.col(|ui| drop(ui.label(text)));
            }
            row.col(|ui| drop(groups_ui(ui, &reading, wave, longest)));
            table::select_on_click(&row, &mut view.waves);
        })
    });
}

fn groups_ui(ui: &mut Ui, reading: &Reading, wave: &PacedWave, longest: f64) -> Response {
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let (painter, frame, compiled) = (ui.painter_at(whole), whole.shrink(2.0), &reading.stage.compiled);
    let x = |seconds: f64| frame.left() + frame.width() * (seconds / longest) as f32;
    painter.rect_filled(frame.with_max_x(x(wave.end - wave.start)), 2, palette(ui).accent.gamma_multiply(0.12));
    let height = frame.height() / wave.groups.len().max(1) as f32;
    for (at, group) in wave.groups.iter().enumerate() {
        let (middle, [from, to]) = (frame.top() + height * (at as f32 + 0.5), group.spawns.map(x));
        let bar = Rect::from_x_y_ranges(from..=to.max(from + 4.0), middle - height * 0.3..=middle + height * 0.3);
        painter.rect_filled(bar, 3, glyph::enemy_colour(painter.ctx(), group.enemy.0));
        let lane = if compiled.paths.len() > 1 { format!(" @{}", compiled.path_id(group.road)) } else { String::new() };
        let text = format!("{} ×{}{lane}", compiled[group.enemy].id, group.count);
        let ink = ui.visuals().text_color();
        let text = painter.layout_no_wrap(text, FontId::proportional(11.0), ink);
        let left = (bar.right() + LABEL_ROOM).min(frame.right() - text.size().x);
        if height >= text.size().y * 0.8 {
            painter.galley(pos2(left, middle - text.size().y / 2.0), text, ink);
        }
    }
    response
}
