//! The Campaign tab: every level's curve end to end, and the levels as rows.

use egui::{Panel, Ui};
use egui_plot::{Line, LineStyle, VLine};

use super::command::Command;
use super::theme::{self, palette};
use super::view::{Selection, Tab, View};
use super::widgets::statuses;
use super::widgets::table::{self, Cursor};
use super::widgets::{Form, inputs, layout, plot};
use crate::editor::Editor;
use crate::editor::Notice;
use crate::editor::abilities::Names;
use crate::model::{Frames, LengthUnit, Level, Metric, Project, Section, TimeUnit};

const COLUMNS: [(&str, f32, &str); 7] = [
    ("Level", 170.0, "Double-click a level to open it."),
    ("Waves", 50.0, "How many waves it has."),
    ("Metric", 54.0, "What its curve measures."),
    ("Curve", 170.0, "Its measured curve over its target."),
    ("Variance", 70.0, "The mean squared difference between target and measured."),
    ("Cleared by", 136.0, "The share of weak, median and strong simulated players that clear it."),
    ("State", 0.0, "Levels are measured again whenever a table or a map changes."),
];

pub fn ui(ui: &mut Ui, editor: &mut Editor, view: &mut View, cursor: &mut Cursor) {
    layout::side_panel(ui, "project", |ui| {
        layout::scrolled(ui, |ui| {
            project_ui(&mut Form::new(ui, Section::Project), &mut editor.document.project);
            rules_ui(ui, editor);
        });
    });
    let height = ui.available_height() * 0.45;
    Panel::top("campaign").frame(theme::canvas(ui)).resizable(false).exact_size(height).show(ui, |ui| {
        let project = &editor.document.project;
        // Counts and load share no scale.
        let kinds = [false, true]
            .into_iter()
            .filter(|&is_load| project.levels.iter().any(|level| (level.metric == Metric::Load) == is_load));
        let kinds: Vec<_> = kinds.collect();
        let height = ui.available_height() / kinds.len() as f32 - 4.0;
        kinds.into_iter().for_each(|is_load| curves_ui(ui, editor, is_load, height));
    });
    layout::work_area(ui, |ui| {
        ui.horizontal(|ui| {
            for command in [Command::AddLevel, Command::Duplicate, Command::Delete, Command::MoveUp, Command::MoveDown]
            {
                command.button_ui(ui, &mut view.commands);
            }
            if editor.document.project.levels.iter().any(|level| !editor.waves_to_refit(level).is_empty())
                && !editor.searches.is_busy()
            {
                Command::RefitAll.respond(inputs::primary(ui, Command::RefitAll.words().0), &mut view.commands);
            }
        });
        levels_ui(ui, editor, view, cursor);
    });
}

fn project_ui(form: &mut Form, project: &mut Project) {
    if let Some(name) = form.text(("name", "Project name", "What the project is called."), &project.name) {
        project.name = name;
    }
    layout::heading(form.ui, "Your game's units");
    layout::hint(form.ui, "Imports are converted from them, and the export can be written in them.");
    super::import::units_ui(form, &mut project.units);
    let options = [(LengthUnit::Tiles, "tiles"), (LengthUnit::Pixels, "pixels")];
    form.choice(
        ("", "Export length", "The unit of positions, ranges and speeds in the export."),
        &mut project.units.length,
        options,
    );
    let options =
        [(TimeUnit::Seconds, "seconds"), (TimeUnit::Milliseconds, "milliseconds"), (TimeUnit::Ticks, "ticks")];
    form.choice(
        ("", "Export time", "The unit of delays, spawn times and intervals in the export."),
        &mut project.units.time,
        options,
    );
}

/// What holds in every fight of the project.
fn rules_ui(ui: &mut Ui, editor: &mut Editor) {
    let project = &mut editor.document.project;
    layout::heading(ui, "Your game's rules");
    let mut form = Form::new(ui, Section::Project);
    form.fields(project, Project::FIELDS);
    form.flags(project, Project::FLAGS);
    let help = "Your game counts its timers in whole frames, so every interval and duration is rounded up to those.";
    if let Some(frames) = form.switched(("frames", "Whole frames", help), &mut project.frames, Frames::default) {
        form.fields_in("frames.", frames, Frames::FIELDS);
        form.fields_in("frames.", frames, Frames::COUNTS);
    }
    layout::heading(ui, "Statuses");
    let mut place = 0;
    while place < project.statuses.len() {
        if let Some(refusal) = statuses::ui(ui, project, place) {
            editor.notice = Some(Notice::error(refusal));
        }
        place += 1;
    }
    if ui
        .button("Add Status")
        .on_hover_text("Abilities and groups give statuses to enemies, towers and troops.")
        .clicked()
    {
        Names { statuses: &mut project.statuses, enemies: Vec::new() }.new_status();
    }
}

fn curves(editor: &Editor, level: &Level) -> [Vec<f64>; 2] {
    let reading = editor.readings.current(&level.id).filter(|_| level.has_groups());
    let measured = reading.iter().flat_map(|reading| &reading.assessment.report.waves).map(|wave| wave.measured);
    [level.targets(), measured.collect()]
}

fn curves_ui(ui: &mut Ui, editor: &Editor, is_load: bool, height: f32) {
    let (levels, colours, unit) =
        (&editor.document.project.levels, palette(ui), if is_load { "load" } else { "leaks or lives" });
    let (total, weak) =
        (levels.iter().map(|level| level.waves.len()).sum::<usize>() as f64, ui.visuals().weak_text_color());
    let mut starts = Vec::new();
    let shown = plot::wave_plot(unit, unit)
        .height(height)
        .include_y(0.0)
        .set_margin_fraction([0.0, 0.15].into())
        .include_x(0.5)
        .include_x(total + 0.5)
        .show(ui, |plot| {
            let mut before = 0.0;
            for level in levels {
                starts.push(before + 0.5);
                plot.vline(VLine::new("", before + 0.5).color(weak.gamma_multiply(0.5)));
                if (level.metric == Metric::Load) == is_load {
                    let shifted = |values: Vec<f64>| {
                        Vec::from_iter(plot::by_wave(values.into_iter()).into_iter().map(|[x, y]| [x + before, y]))
                    };
                    let [targets, measured] = curves(editor, level).map(shifted);
                    plot.line(Line::new("Target", targets).color(colours.accent).width(3.0));
                    plot.line(
                        Line::new("Measured", measured)
                            .color(colours.measured)
                            .width(2.0)
                            .style(LineStyle::dashed_loose()),
                    );
                }
                before += level.waves.len() as f64;
            }
        });
    for (level, start) in levels.iter().zip(starts) {
        let [left, right] = [start, start + level.waves.len() as f64].map(|x| shown.transform.position_from_point_x(x));
        let room = egui::Rect::from_x_y_ranges(left..=right, shown.transform.frame().y_range());
        ui.painter_at(room).text(
            room.center_top(),
            egui::Align2::CENTER_TOP,
            level.title(),
            egui::FontId::proportional(12.0),
            weak,
        );
    }
}

fn levels_ui(ui: &mut Ui, editor: &mut Editor, view: &mut View, cursor: &mut Cursor) {
    let (mut selection, levels, colours) = (Selection::one(editor.level), &editor.document.project.levels, palette(ui));
    let table = table::with_columns(cursor.table(ui, "levels", levels.len(), &mut selection), &COLUMNS);
    table.body(|body| {
        body.rows(34.0, levels.len(), |mut row| {
            let level = &levels[row.index()];
            let (reading, [targets, measured]) = (editor.readings.current(&level.id), curves(editor, level));
            let report = reading.map(|reading| &reading.assessment.report).filter(|_| level.has_groups());
            row.set_selected(row.index() == editor.level);
            for text in [level.title(), &level.waves.len().to_string(), level.metric.name()] {
                row.col(|ui| drop(ui.label(text)));
            }
            row.col(|ui| plot::sparkline_ui(ui, egui::vec2(150.0, 30.0), &targets, &measured));
            row.col(|ui| drop(report.map(|report| ui.label(format!("{:.3}", report.variance())))));
            let rates = report
                .and_then(|report| report.crowd.as_ref())
                .map(|crowd| crowd.clear_rates.map(|share| format!("{:.0}%", share * 100.0)));
            row.col(|ui| drop(ui.label(rates.map_or("–".to_owned(), |rates| rates.join(" · ")))));
            row.col(|ui| {
                let uncertain = report.map_or(0, |report| report.count(crate::player::Verdict::Uncertain));
                match reading.map(|reading| reading.drifted_waves().len()) {
                    _ if !editor.readings.is_current(&level.id) => ui.weak("Measuring…"),
                    None => ui.colored_label(colours.bad, "⚠ Has errors"),
                    _ if !level.has_groups() => ui.weak("No waves generated"),
                    Some(0) if reading.is_some_and(|reading| reading.misses_its_clear_rate()) => {
                        ui.colored_label(colours.bad, "⚠ Off its clear rate")
                    }
                    Some(0) if uncertain > 0 => {
                        ui.colored_label(colours.warning, format!("Uncertain in {uncertain} of its waves"))
                    }
                    Some(0) if level.fatal_curve(&editor.document.project.enemies).is_some() => {
                        ui.colored_label(colours.warning, "⚠ Its curve costs every life")
                    }
                    Some(0) => ui.colored_label(colours.good, "✔ On target"),
                    Some(drifted) => ui.colored_label(colours.bad, format!("⚠ Drifted in {drifted} of its waves")),
                };
            });
            table::select_on_click(&row, &mut selection);
            if row.response().double_clicked() {
                view.tab = Tab::Waves;
            }
        });
    });
    editor.level = selection.head;
}
