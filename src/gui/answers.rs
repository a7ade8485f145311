//! What testers said in blind comparisons, for a side panel.

use egui::{Align2, FontId, Label, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::theme::palette;
use super::widgets::layout;
use crate::comparison::{Analysis, Comparison, Counts, Question};
use crate::model::Answers;
use crate::play::briefing::counted;

/// In points.
const BAR_HEIGHT: f32 = 22.0;
const COUNT_HEIGHT: f32 = 13.0;
const INTERVAL_HEIGHT: f32 = 12.0;
/// The share of an answer's column that its bar fills.
const BAR_WIDTH: f32 = 0.6;

/// It takes the width that it is given and does not scroll by itself. With no comparison, it shows nothing.
pub fn ui(ui: &mut Ui, analysis: &Analysis) {
    for (index, comparison) in analysis.comparisons.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        let (versions, people) = (comparison.versions.len(), comparison.people);
        ui.horizontal(|ui| {
            ui.strong("Blind comparison");
            let size = format!("{}, {}", counted(versions, "version", "versions"), counted(people, "person", "people"));
            layout::to_the_right(ui, |ui| {
                ui.weak(size).on_hover_text("Each opening of the playtest counts as one person.");
            });
        });
        Question::ALL.into_iter().for_each(|question| question_ui(ui, comparison, question));
    }
}

fn question_ui(ui: &mut Ui, comparison: &Comparison, question: Question) {
    let ratings = comparison.ratings(question);
    layout::heading(ui, question.name());
    match ratings.verdict.leads.is_empty() {
        true => layout::hint(ui, comparison.describe(question)),
        false => layout::coloured(ui, palette(ui).accent, comparison.describe(question)),
    }
    // One scale for all, so that bars of the same height are as many people.
    let tallest = ratings.counts.iter().flat_map(|counts| counts.0).max().unwrap_or(0).max(1);
    for (version, counts) in comparison.versions.iter().zip(&ratings.counts) {
        ui.add_space(4.0);
        let figures = counts.mean().zip(counts.interval());
        let text =
            figures.map_or("no answers".to_owned(), |(mean, [low, high])| format!("{mean:.1} ({low:.1}–{high:.1})"));
        egui::Sides::new().shrink_left().show(
            ui,
            |ui| ui.add(Label::new(&version.name).truncate()),
            |ui| ui.weak(text).on_hover_text("The mean, and its 95% interval."),
        );
        if figures.is_some() {
            bars_ui(ui, question, counts, tallest);
        }
    }
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), COUNT_HEIGHT), Sense::hover());
    let [low, _, middle, _, high] = question.scale();
    for (align, text) in [(Align2::LEFT_TOP, low), (Align2::CENTER_TOP, middle), (Align2::RIGHT_TOP, high)] {
        ui.painter().text(
            align.pos_in_rect(&rect),
            align,
            text,
            FontId::proportional(11.0),
            ui.visuals().weak_text_color(),
        );
    }
}

/// A bar for each answer, over the mean and its interval on the same axis.
fn bars_ui(ui: &mut Ui, question: Question, counts: &Counts, tallest: usize) {
    let size = vec2(ui.available_width(), COUNT_HEIGHT + BAR_HEIGHT + INTERVAL_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let lines = question.scale().into_iter().zip(counts.0).map(|(answer, count)| format!("{answer}: {count}"));
    let text = Vec::from_iter(lines).join("\n");
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Label, true, &text));
    response.on_hover_text(text);

    let (painter, colours, weak) = (ui.painter(), palette(ui), ui.visuals().weak_text_color());
    let (column, floor) = (rect.width() / Answers::TOP as f32, rect.bottom() - INTERVAL_HEIGHT);
    let x_of = |answer: f64| rect.left() + (answer as f32 - 0.5) * column;
    painter.hline(rect.x_range(), floor, ui.visuals().widgets.noninteractive.bg_stroke);
    for (count, answer) in counts.0.into_iter().zip(1..).filter(|own| own.0 > 0) {
        let top = pos2(x_of(answer.into()), floor - (BAR_HEIGHT * count as f32 / tallest as f32).max(1.0));
        let bar: Rect = Align2::CENTER_TOP.anchor_size(top, vec2(column * BAR_WIDTH, floor - top.y));
        painter.rect_filled(bar, 2, colours.playtest.gamma_multiply(0.6));
        painter.text(top, Align2::CENTER_BOTTOM, count, FontId::proportional(11.0), weak);
    }
    if let Some((mean, [low, high])) = counts.mean().zip(counts.interval()) {
        let y = floor + INTERVAL_HEIGHT / 2.0 + 1.0;
        painter.hline(x_of(low)..=x_of(high), y, Stroke::new(2.0, colours.measured));
        painter.circle_filled(pos2(x_of(mean), y), 3.5, colours.measured);
    }
}
