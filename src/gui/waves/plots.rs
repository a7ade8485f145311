//! The plots that only show: the economy and the search's fitness.

use egui::Ui;
use egui_plot::{Bar, BarChart, Line, LineStyle};

use crate::editor::Editor;
use crate::gui::theme::palette;
use crate::gui::widgets::plot::{by_wave, legend, still_plot, wave_plot, whole_numbers_along};
use crate::gui::widgets::{inputs, layout};
use crate::search::{Parts, Progress};

/// More bars than a small plot has pixels only cost time.
const MOST_BARS: usize = 100;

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

#[derive(Default)]
pub struct Fitness {
    shows_wave: bool,
}

impl Fitness {
    /// With no `wave`, the one that is being bred can be shown.
    pub fn ui(&mut self, ui: &mut Ui, progress: &Progress, wave: Option<usize>) {
        let colours = palette(ui);
        let Some((wave, costs)) = progress.with_trace(|trace| {
            let wave = wave.unwrap_or(trace.current);
            (wave, if self.shows_wave { trace.of_wave(wave) } else { trace.of_level() })
        }) else {
            return;
        };
        ui.horizontal(|ui| {
            ui.strong("Fitness").on_hover_text(
                "The cost by generation, where less is better. The bars are the best wave's, in its parts, and the \
                 line is the population's mean. For the level, both are means over the waves bred so far.",
            );
            inputs::segments(
                ui,
                &mut self.shows_wave,
                [(false, "Level".to_owned()), (true, format!("Wave {}", wave + 1))],
            );
            layout::to_the_right(ui, |ui| drop(ui.weak(format!("{} fights", progress.fights()))));
        });
        let stride = costs.len() / MOST_BARS + 1;
        let costs =
            Vec::from_iter(costs.into_iter().zip(1..).step_by(stride).map(|(own, number)| (f64::from(number), own)));
        type BaseAndHeight = fn(&Parts) -> [f64; 2];
        let parts: [(&str, _, BaseAndHeight); 3] = [
            ("curve", colours.accent, |own| [0.0, own.curve]),
            ("fairness", colours.bad, |own| [own.curve, own.fairness]),
            ("shape", colours.good, |own| [own.curve + own.fairness, own.shape]),
        ];
        let top = costs.iter().map(|own| own.1[1].total()).fold(1.0, f64::max);
        let plot =
            whole_numbers_along(still_plot("fitness")).y_axis_min_width(24.0).include_y(0.0).include_y(top * 1.3);
        let plot = plot.show(ui, |plot| {
            for (name, colour, part) in parts {
                let bars = costs.iter().map(|(generation, [best, _])| {
                    let [base, height] = part(best);
                    Bar::new(*generation, height)
                        .base_offset(base)
                        .width(0.7 * stride as f64)
                        .fill(colour)
                        .stroke(egui::Stroke::NONE)
                });
                plot.bar_chart(BarChart::new(name, bars.collect()).allow_hover(false));
            }
            let mean = Vec::from_iter(costs.iter().map(|(generation, [_, mean])| [*generation, mean.total()]));
            plot.line(Line::new("mean", mean).color(colours.measured).width(1.5).style(LineStyle::dashed_dense()));
        });
        let entries = parts.iter().map(|own| (own.0, own.1)).chain([("- - mean", colours.measured)]);
        legend(ui, plot.transform.frame(), &Vec::from_iter(entries));
    }
}
