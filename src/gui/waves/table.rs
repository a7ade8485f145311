//! The waves as rows: target, groups, and what was measured.

use egui::{Button, Ui};
use egui_extras::TableRow;

use super::intent;
use crate::editor::intent::marks;
use crate::editor::{Editor, Reading};
use crate::gui::command::Command;
use crate::gui::theme::palette;
use crate::gui::view::{BesideWaves, View};
use crate::gui::widgets::table::{self, Cursor, ROW_HEIGHT};
use crate::gui::widgets::{glyph, inputs, jump, layout};
use crate::model::{Bounds, Metric, Section};
use crate::player::Verdict;
use crate::search::{Feel, Role};

/// Of the table's width. The column is there only in a level that uses it.
const INTENT_SHARE: f32 = 0.17;
/// A narrower table leaves out the gold and the towers: one without that column, and one with it.
const ROOM_FOR_ALL: [f32; 2] = [650.0, 900.0];
const COLUMNS: [(&str, f32, &str); 8] = [
    ("Wave", 34.0, "Click a row to watch it, and double-click to edit it. Shift selects several."),
    ("Target", 58.0, "How hard the wave should be, in the level's metric."),
    (
        "Measured",
        104.0,
        "What the wave does to the level's player; for a crowd, to its median. With chance, a mean and its 95% interval.",
    ),
    (
        "Role",
        66.0,
        "The part that it plays. Beside a debut is what it measures for players who did not prepare for the new enemy.",
    ),
    ("Groups", 0.0, "The enemies, in the order they enter."),
    ("Gold", 38.0, "The gold that the player has earned before this wave."),
    ("Towers", 40.0, "The towers that stand as this wave starts."),
    ("", 48.0, ""),
];

/// The columns that come and go.
#[derive(Clone, Copy)]
struct Shown {
    marks: bool,
    economy: bool,
}

pub fn ui(ui: &mut Ui, editor: &mut Editor, view: &mut View, cursor: &mut Cursor, feel: Option<&Feel>) {
    let (reading, rows) = (editor.reading(), editor.current().map_or(0, |level| level.waves.len()));
    ui.horizontal(|ui| {
        Command::AddRow.respond(ui.button("Add Wave"), &mut view.commands);
        for command in [Command::Duplicate, Command::Delete, Command::MoveUp, Command::MoveDown] {
            command.button_ui(ui, &mut view.commands);
        }
        intent::menu_ui(ui, editor, view.waves.rows(rows));
    });
    let has_groups = editor.current().is_some_and(|level| level.has_groups());
    let current = editor.current_reading().filter(|_| has_groups);
    let shown = current.as_ref().and_then(|reading| reading.note_for(view.waves.head));
    if let Some(note) = shown {
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
        egui::Panel::bottom("note").frame(frame).show(ui, |ui| {
            layout::coloured(ui, if note.is_a_miss() { palette(ui).bad } else { palette(ui).warning }, note);
        });
    }
    let has_marks = editor.current().is_some_and(|level| (0..rows).any(|wave| !marks(level, wave).is_empty()));
    let shown = Shown { marks: has_marks, economy: ui.available_width() >= ROOM_FOR_ALL[usize::from(has_marks)] };
    let mut columns = COLUMNS.to_vec();
    columns.retain(|column| shown.economy || !["Gold", "Towers"].contains(&column.0));
    if has_marks {
        let help = "What you have said that the wave is about. Set it with Intent, above.";
        columns.insert(4, ("Intent", (ui.available_width() * INTENT_SHARE).round(), help));
    }
    let table = table::with_columns(cursor.table(ui, "waves", rows, &mut view.waves), &columns);
    table.body(|body| {
        body.rows(ROW_HEIGHT, rows, |mut row| {
            row_ui(&mut row, editor, (reading.as_deref(), feel), (view, cursor), shown)
        })
    });
}

fn row_ui(
    row: &mut TableRow,
    editor: &mut Editor,
    (reading, feel): (Option<&Reading>, Option<&Feel>),
    (view, cursor): (&mut View, &mut Cursor),
    shown: Shown,
) {
    let (index, level) = (row.index(), editor.level);
    let is_stale = editor.current().is_some_and(|level| editor.readings.is_stale_at(&level.id, index));
    let preview = editor.current().and_then(|own| editor.searches.preview(&own.id, index));
    let provisional = editor.current().and_then(|level| editor.live.provisional(&level.id, index));
    let (number, project) = (index + 1, &mut editor.document.project);
    let metric = project.levels[level].metric;
    let result = reading.and_then(|reading| reading.assessment.report.waves.get(index));
    row.set_selected(view.waves.rows(usize::MAX).contains(&index));
    row.col(|ui| drop(ui.label(number.to_string())));
    row.col(|ui| {
        let target = &mut project.levels[level].waves[index].target;
        let response = inputs::number(ui, &format!("Target of wave {number}"), target, Bounds::AMOUNT);
        if response.dragged() {
            *target = crate::editor::curve::snap(metric, *target);
        }
        cursor.cell(&response, index, "target", &mut view.waves);
        jump::anchor(&response, Section::Wave { level, wave: index }, "target");
    });
    let wave = &project.levels[level].waves[index];
    row.col(|ui| {
        if preview.is_some() {
            return drop(ui.weak("searching…"));
        }
        if let Some(value) = provisional {
            return drop(ui.weak(egui::RichText::new(format!("{} provisional", metric.format(value))).italics()));
        }
        let Some((reading, result)) = reading.zip(result).filter(|_| !wave.groups.is_empty()) else { return };
        if is_stale {
            return drop(ui.weak("measuring…"));
        }
        let notes: Vec<_> = reading.notes_of(index).map(|note| note.text.as_str()).collect();
        let report = &reading.assessment.report;
        let mut value = metric.format(result.measured);
        if report.crowd.is_none() && report.plays > 1 {
            let decimals = if metric == Metric::Load { 2 } else { 1 };
            value = format!("{:.decimals$} ±{:.decimals$}", result.measured, result.interval[1] - result.measured);
        }
        if result.target != reading.stage.level.waves[index].target {
            value += &format!(" for {}", metric.format(result.target));
        }
        let (colour, mark) = match result.verdict {
            Verdict::Off => (palette(ui).bad, "⚠ off"),
            Verdict::Uncertain => (palette(ui).warning, "uncertain"),
            Verdict::On if notes.is_empty() => return drop(ui.label(value)),
            Verdict::On => (palette(ui).warning, "ℹ"),
        };
        ui.colored_label(colour, format!("{value} {mark}")).on_hover_text(notes.join("\n"));
    });
    row.col(|ui| {
        let role =
            reading.and_then(|reading| reading.roles.get(index)).filter(|_| preview.is_none() && !wave.is_empty());
        layout::fade_if(ui, is_stale);
        match (role, feel.and_then(|feel| *feel.unprepared.get(index)?)) {
            (Some(role @ Role::Debut(_)), Some(value)) => {
                let value = metric.format(value);
                let label = ui.weak(format!("{} {value}", role.name()));
                label.on_hover_text(format!(
                    "It measures {value} for simulated players who did not prepare for the new enemy."
                ));
            }
            _ => drop(role.map(|role| ui.weak(role.name()))),
        }
    });
    if shown.marks {
        row.col(|ui| intent::marks_ui(ui, &project.levels[level], index));
    }
    row.col(|ui| {
        let (groups, hp_scale) =
            preview.as_ref().map_or((&wave.groups, wave.hp_scale), |own| (&own.groups, own.hp_scale));
        let detail = if provisional.is_some() { glyph::Detail::Spacing } else { glyph::Detail::Count };
        glyph::scaled_chips_ui(ui, project, groups, hp_scale, detail);
    });
    for value in
        [result.map(|result| result.gold), result.map(|result| result.towers)].into_iter().filter(|_| shown.economy)
    {
        row.col(|ui| {
            layout::fade_if(ui, is_stale);
            value.map(|value| ui.weak(format!("{value:.0}")));
        });
    }
    row.col(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 5.0;
        let locked = &mut editor.document.project.levels[level].waves[index].locked;
        let symbol = if *locked {
            egui::RichText::new("🔒").color(palette(ui).warning)
        } else {
            egui::RichText::new("🔓").weak()
        };
        let lock = ui.add(Button::selectable(*locked, symbol).small()).accessible_name(format!("Lock wave {number}"));
        *locked ^= lock.on_hover_text("The search and the pen leave a locked wave alone.").clicked();
        if !*locked && inputs::icon(ui, "🎲", &format!("Reroll wave {number}")).clicked() {
            editor.reroll(index);
        }
    });
    table::select_on_click(row, &mut view.waves);
    if row.response().double_clicked() {
        view.beside_waves = BesideWaves::Wave;
    }
}
