//! A level's difficulties side by side, its pools, and its endless play.

use egui::{Button, Color32, Panel, Ui};
use egui_plot::{Line, LineStyle};

use crate::editor::Editor;
use crate::gui::theme::palette;
use crate::gui::view::View;
use crate::gui::widgets::plot::{by_wave, legend, wave_plot};
use crate::gui::widgets::table::{self, Cursor};
use crate::gui::widgets::{Form, glyph, inputs, layout};
use crate::model::{Bounds, CandidateWave, Difficulty, Endless, Level, Section, limits};

const SETTINGS_WIDTH: f32 = 290.0;
const LINE_HEIGHT: f32 = 22.0;

fn colour(ui: &Ui, difficulty: usize) -> Color32 {
    let colours = palette(ui);
    [colours.good, colours.measured, colours.bad, colours.playtest, colours.expert][difficulty % 5]
}

pub fn overview_ui(ui: &mut Ui, editor: &mut Editor) {
    let frame = egui::Frame::new().inner_margin(egui::Margin { left: 10, ..Default::default() });
    Panel::right("variants").frame(frame).resizable(false).exact_size(SETTINGS_WIDTH).show(ui, |ui| {
        layout::scrolled(ui, |ui| settings_ui(ui, editor));
    });
    let Some(level) = editor.current() else { return };
    layout::fade_if(ui, editor.document.project.variants_are_stale(level));
    let found = level.difficulties.iter().enumerate().filter(|own| !own.1.waves.is_empty());
    let lines = Vec::from_iter(found.map(|(at, own)| (format!("— {}", own.name), colour(ui, at), own)));
    let accent = palette(ui).accent;
    let plot = wave_plot("variants", level.metric.name()).include_y(0.0).set_margin_fraction(egui::vec2(0.03, 0.15));
    let plot = plot.show(ui, |plot| {
        plot.line(Line::new("", by_wave(level.targets().into_iter())).color(accent).style(LineStyle::dashed_loose()));
        for (_, colour, own) in &lines {
            plot.line(Line::new("", by_wave(own.waves.iter().map(|wave| wave.measured))).color(*colour).width(2.0));
        }
    });
    let entries = lines.iter().map(|own| (own.0.as_str(), own.1));
    legend(ui, plot.transform.frame(), &Vec::from_iter([("- - This level", accent)].into_iter().chain(entries)));
}

fn settings_ui(ui: &mut Ui, editor: &mut Editor) {
    let is_stale = editor.current().is_some_and(|level| editor.document.project.variants_are_stale(level));
    let (section, is_busy) = (Section::Level(editor.level), editor.searches.is_busy());
    let Some(level) = editor.current_mut() else { return };
    let mut form = Form::new(ui, section);
    let mut has_difficulties = !level.difficulties.is_empty();
    let help = "The same waves, refitted so that other shares of the crowd clear the level. They are exported with it.";
    form.flag(("difficulties", "Difficulties", help), &mut has_difficulties);
    if has_difficulties == level.difficulties.is_empty() {
        level.difficulties = if has_difficulties { Difficulty::usual() } else { Vec::new() };
    }
    for own in &mut level.difficulties {
        form.row(("", &format!("  {}", own.name), "The share of the crowd that should clear it."), |ui| {
            let input = inputs::number(ui, &format!("Clear rate of {}", own.name), &mut own.clear_rate, Bounds::SHARE);
            own.cleared
                .into_iter()
                .filter(|_| !is_stale)
                .for_each(|share| drop(ui.weak(format!("{:.0}% cleared it", 100.0 * share))));
            input
        });
    }
    let help = "How many interchangeable waves to find for each place, for a game to draw from.";
    form.number(("pool_size", "Pool", help), &mut level.pool_size, Bounds(1.0, limits::POOL.into()), "waves a place");
    let help = "After the last wave, the last few come round again and again, tougher each time.";
    if let Some(endless) = form.switched(("endless", "Endless", help), &mut level.endless, Endless::default) {
        let help = "How many of the last waves come round.";
        form.number(
            ("endless.repeat", "  Repeat", help),
            &mut endless.repeat,
            Bounds(1.0, limits::WAVES as f64),
            "waves",
        );
        let help = "The share by which HP grows with each wave.";
        form.number(("endless.hp_growth", "  HP growth", help), &mut endless.hp_growth, Bounds::SHARE, "a wave");
    }
    let can_find = level.has_variants() && level.has_groups() && !is_busy;
    ui.horizontal(|ui| {
        if ui.add_enabled(can_find, Button::new("Find Variants")).on_hover_text("Generate does this too.").clicked() {
            editor.find_variants();
        }
        if is_stale && !is_busy {
            ui.colored_label(palette(ui).warning, "not up to date");
        }
    });
}

pub fn table_ui(ui: &mut Ui, editor: &Editor, view: &mut View, cursor: &mut Cursor) {
    let (Some(level), project) = (editor.current(), &editor.document.project) else { return };
    let is_stale = project.variants_are_stale(level);
    let falls = level.endless.as_ref().and_then(|endless| endless.falls.as_ref());
    let falls = falls.map(|falls| format!("In simulated endless play, {falls}."));
    let pools = level.describe_pools();
    falls.into_iter().chain(pools).filter(|_| !is_stale).for_each(|line| drop(ui.add(egui::Label::new(line).wrap())));
    let columns = [("Wave", 34.0, ""), ("Variant", 70.0, ""), ("Measured", 62.0, ""), ("Groups", 0.0, "")];
    let table = table::with_columns(cursor.table(ui, "variants", level.waves.len(), &mut view.waves), &columns);
    let heights = (0..level.waves.len()).map(|wave| (variants_of(level, wave).len() + 1) as f32 * LINE_HEIGHT + 4.0);
    let reading = editor.current_reading();
    table.body(|body| {
        body.heterogeneous_rows(heights, |mut row| {
            let (index, wave) = (row.index(), &level.waves[row.index()]);
            let measured = reading.iter().filter_map(|own| own.assessment.report.waves.get(index)).next();
            let own = CandidateWave {
                measured: measured.map_or(0.0, |own| own.measured),
                groups: wave.groups.clone(),
                hp_scale: wave.hp_scale,
            };
            let all = [vec![("this level", &own)], variants_of(level, index)].concat();
            row.set_selected(view.waves.rows(usize::MAX).contains(&index));
            row.col(|ui| drop(ui.label((index + 1).to_string())));
            row.col(|ui| lines_ui(ui, &all, |ui, own| drop(ui.weak(own.0))));
            let figures = all.iter().enumerate().map(|(place, (_, wave))| {
                let is_known = if place == 0 { measured.is_some() } else { !is_stale };
                if is_known { level.metric.format(wave.measured) } else { "–".to_owned() }
            });
            row.col(|ui| lines_ui(ui, &Vec::from_iter(figures), |ui, figure| drop(ui.label(figure))));
            row.col(|ui| {
                lines_ui(ui, &all, |ui, own| {
                    glyph::scaled_chips_ui(ui, project, &own.1.groups, own.1.hp_scale, glyph::Detail::Count)
                })
            });
            table::select_on_click(&row, &mut view.waves);
        })
    });
}

fn variants_of(level: &Level, wave: usize) -> Vec<(&str, &CandidateWave)> {
    let difficulties = level.difficulties.iter().filter_map(|own| Some((own.name.as_str(), own.waves.get(wave)?)));
    level.waves[wave].alternatives.iter().map(|own| ("or", own)).chain(difficulties).collect()
}

fn lines_ui<T>(ui: &mut Ui, lines: &[T], line_ui: impl Fn(&mut Ui, &T)) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        lines.iter().for_each(|line| drop(ui.horizontal(|ui| line_ui(ui, line))));
    });
}
