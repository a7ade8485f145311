//! People's results by wave, and what they built where.

use egui::{Align2, Color32, FontId, Panel, Ui, vec2};
use egui_plot::{Bar, BarChart, FilledArea, Line, LineStyle, PlotUi, Points};

use crate::editor::Reading;
use crate::gui::board::Board;
use crate::gui::theme::palette;
use crate::gui::widgets::plot::{by_wave, legend, wave_plot};
use crate::gui::widgets::{glyph, layout};
use crate::runs::{Summary, Version};

pub const PEOPLE: &str = "People: median and 10–90%";
const LOSSES_HEIGHT: f32 = 92.0;
/// The band is cut off at this many times the highest line, so that one wild run does not flatten the curve.
const MOST_BAND: f64 = 1.7;
/// How strongly a site that one run in many used is drawn.
const FAINTEST: f32 = 0.25;

pub fn draw_people(plot: &mut PlotUi, summary: &Summary, colour: Color32) {
    let numbers = Vec::from_iter((1..=summary.waves.len()).map(|number| number as f64));
    let [low, high] = [0, 1].map(|end| Vec::from_iter(summary.waves.iter().map(|wave| wave.band[end])));
    plot.add(FilledArea::new("People's band", &numbers, &low, &high).fill_color(colour.gamma_multiply(0.18)));
    let medians = by_wave(summary.waves.iter().map_while(|wave| wave.median));
    plot.line(Line::new("People", medians.clone()).color(colour).width(2.5));
    plot.points(Points::new("People", medians).radius(3.0).color(colour));
}

pub fn waves_ui(ui: &mut Ui, version: &Version, reading: Option<&Reading>) {
    let (level, summary, colours) = (&version.stage.level, &version.summary, palette(ui));
    let reading = reading.filter(|own| version.is(&own.stage.level));
    let waves = 0.5..=level.waves.len() as f64 + 0.5;
    let size = ui.available_size() - vec2(0.0, LOSSES_HEIGHT);
    let others = reading.iter().flat_map(|own| &own.assessment.report.waves).map(|own| own.target.max(own.measured));
    let lines = others.fold(summary.highest_median().max(level.metric.step()), f64::max);
    let band = summary.waves.iter().map(|wave| wave.band[1]).fold(lines, f64::max);
    let top = band.min(lines * MOST_BAND) * 1.15;
    let plot = wave_plot("people", level.metric.name()).height(size.y).show(ui, |plot| {
        plot.set_plot_bounds_x(waves.clone());
        plot.set_plot_bounds_y(-0.05 * top..=top);
        if let Some(report) = reading.map(|own| &own.assessment.report) {
            plot.line(
                Line::new("Target", by_wave(report.waves.iter().map(|own| own.target)))
                    .color(colours.accent)
                    .width(2.0),
            );
            let crowd = Line::new("Simulated", by_wave(report.waves.iter().map(|own| own.measured)));
            plot.line(crowd.color(colours.measured).width(2.0).style(LineStyle::dashed_loose()));
        }
        draw_people(plot, summary, colours.playtest);
    });
    plot.response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "People's curve"));
    let hovered = plot.response.hover_pos().map(|at| plot.transform.value_from_position(at).x - 0.5);
    if let Some(text) = hovered.and_then(|wave| summary.wave_in_words(wave as usize, level.metric)) {
        plot.response.on_hover_text_at_pointer(text);
    }
    let people = format!("— {PEOPLE}");
    let entries =
        [(people.as_str(), colours.playtest), ("— Target", colours.accent), ("- - Simulated", colours.measured)];
    legend(ui, plot.transform.frame(), &entries[..if reading.is_some() { 3 } else { 1 }]);

    let differs = summary.differences.iter().any(|&count| count > 0);
    let most = summary.lost.iter().chain(&summary.differences).fold(1, |most, &own| own.max(most)) as f64;
    let plot = wave_plot("lost", "runs").y_axis_formatter(|mark, _| match mark.value.fract() {
        0.0 => mark.value.to_string(),
        _ => String::new(),
    });
    let plot = plot.show(ui, |plot| {
        plot.set_plot_bounds_x(waves);
        plot.set_plot_bounds_y(0.0..=most * 1.45);
        let shift = if differs { 0.18 } else { 0.0 };
        for (counts, shift, colour) in
            [(&summary.lost, -shift, colours.bad), (&summary.differences, shift, colours.warning)]
        {
            let counts = by_wave(counts.iter().map(|&own| own as f64)).into_iter().filter(|own| own[1] > 0.0);
            let bars = counts.map(|[number, count]| Bar::new(number + shift, count).width(0.34).fill(colour));
            plot.bar_chart(BarChart::new("", bars.collect()).color(colour).allow_hover(false));
        }
    });
    let lost = if summary.lost.iter().all(|&count| count == 0) { "Nobody lost" } else { "Where they lost" };
    let entries = [(lost, colours.bad), ("Where a run first differs from our replay", colours.warning)];
    legend(ui, plot.transform.frame(), &entries[..1 + usize::from(differs)]);
}

pub fn built_ui(ui: &mut Ui, Version { stage, summary, .. }: &Version) {
    let rows = &stage.compiled.tower_rows;
    Panel::right("towers built")
        .frame(egui::Frame::new())
        .show_separator_line(false)
        .resizable(false)
        .exact_size(220.0)
        .show(ui, |ui| {
            ui.strong("Towers at a run's end");
            layout::scrolled(ui, |ui| {
                let most = summary.towers.first().map_or(1.0, |own| own.standing);
                for tower in &summary.towers {
                    let (row, colour) = (&rows[tower.kind.0], glyph::tower_colour(ui.ctx(), tower.kind.0));
                    ui.horizontal(|ui| {
                        glyph::tower_ui(ui, tower.kind.0, &row.id.0);
                        layout::meter(
                            ui,
                            tower.standing / most,
                            colour,
                            row.title(),
                            &format!("{:.1}", tower.standing),
                        );
                    });
                }
                layout::hint(
                    ui,
                    "Means. The map has each tile's commonest tower, and the share of runs that built there.",
                );
            });
        });
    let mut board = Board::show(ui, "Where they built", ui.available_size() - vec2(8.0, 0.0), &stage.level.map, None);
    let most = summary.sites.iter().map(|site| site.share).fold(f64::MIN_POSITIVE, f64::max);
    for site in &summary.sites {
        board.painter.set_opacity(FAINTEST + (1.0 - FAINTEST) * (site.share / most) as f32);
        board.tower(site.kind.0, &rows[site.kind.0], site.at);
    }
    board.painter.set_opacity(1.0);
    let pointed = board.pointer().and_then(|at| summary.sites.iter().find(|site| site.at.tile() == at.tile()));
    for site in summary.sites.iter().filter(|site| site.share * 2.0 >= most && board.tile >= 20.0) {
        let corner = board.square(site.at, 1.0).center_bottom();
        let text = format!("{:.0}%", 100.0 * site.share);
        let galley = board.painter.layout_no_wrap(text, FontId::proportional(9.5), Color32::WHITE);
        let place = Align2::CENTER_BOTTOM.anchor_size(corner + vec2(0.0, 3.0), galley.size());
        board.painter.rect_filled(place.expand2(vec2(1.5, 0.0)), 3, Color32::from_black_alpha(190));
        board.painter.galley(place.min, galley, Color32::WHITE);
    }
    if let Some(site) = pointed {
        let text =
            format!("{:.0}% of the runs built here, most often {}", 100.0 * site.share, rows[site.kind.0].title());
        board.response.on_hover_text_at_pointer(text);
    }
}
