//! The plots that only show: the economy and the search's fitness.

use egui::Ui;
use egui_plot::{Bar, BarChart, Line, LineStyle};

use crate::editor::Editor;
use crate::gui::theme::palette;
use crate::gui::widgets::layout;
use crate::gui::widgets::plot::{by_wave, legend, still_plot, wave_plot};
use crate::search::Progress;

/// More points than a small plot has pixels only cost time.
const TRACE_POINTS: usize = 200;

pub fn economy_ui(ui: &mut Ui, editor: &Editor) {
    let Some(reading) = editor.reading() else { return layout::hint(ui, "This level has not been measured.") };
    let (waves, colours) = (&reading.assessment.report.waves, palette(ui));
    let bars =
        |values: Vec<[f64; 2]>| values.into_iter().map(|[number, value]| Bar::new(number, value).width(0.7)).collect();
    ui.columns_const(|[left, right]| {
        let gold = wave_plot("gold", "gold").include_y(0.0).show(left, |plot| {
            plot.bar_chart(
                BarChart::new("Earned until the next wave", bars(by_wave(waves.iter().map(|wave| wave.income))))
                    .color(colours.measured),
            );
            plot.line(
                Line::new("Earned before it", by_wave(waves.iter().map(|wave| wave.gold)))
                    .color(colours.good)
                    .width(2.0),
            );
            let unspent = by_wave(waves.iter().map(|wave| wave.unspent));
            plot.line(Line::new("Unspent", unspent).color(colours.playtest).width(2.0));
        });
        legend(
            left,
            gold.transform.frame(),
            &[
                ("— Earned", colours.good),
                ("— Unspent", colours.playtest),
                ("Bars: each wave's income", colours.measured),
            ],
        );
        wave_plot("towers", "towers").include_y(0.0).show(right, |plot| {
            plot.bar_chart(
                BarChart::new("Towers standing", bars(by_wave(waves.iter().map(|wave| wave.towers))))
                    .color(colours.accent),
            );
        });
    });
}

pub fn fitness_ui(ui: &mut Ui, progress: &Progress) {
    let colours = palette(ui);
    ui.horizontal(|ui| {
        ui.strong("Fitness").on_hover_text(
            "The share of the curve reached, in percent, by fights run. Each candidate has a pair of lines.",
        );
        ui.colored_label(colours.good, "— best");
        ui.colored_label(colours.measured, "- - mean");
        layout::to_the_right(ui, |ui| drop(ui.weak(format!("{} fights", progress.fights()))));
    });
    still_plot("fitness").show_axes([false, true]).y_axis_min_width(24.0).include_y(0.0).include_y(105.0).show(
        ui,
        |plot| {
            for trace in progress.traces() {
                let thinned = || trace.iter().step_by(trace.len() / TRACE_POINTS + 1).chain(trace.last());
                let best = Vec::from_iter(thinned().map(|point| [point.fights as f64, point.best * 100.0]));
                let mean = Vec::from_iter(thinned().map(|point| [point.fights as f64, point.mean * 100.0]));
                plot.line(
                    Line::new("", mean).color(colours.measured.gamma_multiply(0.7)).style(LineStyle::dashed_dense()),
                );
                plot.line(Line::new("", best).color(colours.good).width(1.5));
            }
        },
    );
}
