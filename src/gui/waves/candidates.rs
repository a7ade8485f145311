//! The candidate browser.

use egui::{Align, Button, Frame, Layout, Panel, RichText, Sense, Ui, vec2};
use egui_extras::{Column, TableBuilder};

use crate::editor::Editor;
use crate::gui::theme::palette;
use crate::gui::widgets::{layout, plot};
use crate::model::{Candidate, Level};
use crate::search::describe_candidates;

/// Of a row, besides the words under its figures.
const ROW_HEIGHT: f32 = 25.0;
/// Of those words.
const CHARACTER_OFFSET: egui::Vec2 = vec2(4.0, 19.0);

struct Measure {
    label: &'static str,
    help: &'static str,
    width: f32,
    decimals: usize,
    of: fn(&Candidate) -> f64,
}

const MEASURES: [Measure; 4] = [
    Measure {
        label: "Seed",
        help: "Searching with this seed gives this candidate again.",
        width: 54.0,
        decimals: 0,
        of: |own| own.seed.into(),
    },
    Measure {
        label: "Variance",
        help: "The mean squared difference between target and measured.",
        width: 62.0,
        decimals: 3,
        of: |own| own.variance,
    },
    Measure {
        label: "Shape",
        help: "From 0 to 100: how much it looks like hand-made waves.",
        width: 40.0,
        decimals: 0,
        of: |own| own.shape,
    },
    Measure {
        label: "Size",
        help: "Enemies in the whole level.",
        width: 34.0,
        decimals: 0,
        of: |own| own.waves.iter().flat_map(|wave| &wave.groups).map(|group| f64::from(group.count)).sum(),
    },
];

pub struct Browser {
    /// An index into `MEASURES`.
    sorted_by: usize,
    is_reversed: bool,
    pub is_comparing: bool,
    pub compared: [usize; 2],
}

impl Default for Browser {
    fn default() -> Self {
        Self { sorted_by: 1, is_reversed: false, is_comparing: false, compared: [0, 1] }
    }
}

impl Browser {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some(level) = editor.current() else { return };
        let basis = editor.reading().map(|reading| reading.stage.basis);
        let running = editor.searches.last_progress(&level.id).filter(|_| editor.searches.is_generating());
        let found = running.map(|progress| progress.finished());
        let candidates = found.as_ref().unwrap_or(&level.candidates);
        if candidates.is_empty() {
            return layout::hint(
                ui,
                if found.is_some() {
                    "Searching…"
                } else {
                    "Generate finds several answers to the curve, and lists them here."
                },
            );
        }
        if found.is_none() && candidates.iter().any(|own| basis.is_some_and(|basis| basis != own.basis)) {
            layout::coloured(ui, palette(ui).warning, "The level has changed since these were found.");
            layout::fade_if(ui, true);
        }
        Panel::bottom("compare").frame(Frame::NONE).show_separator_line(false).resizable(false).show(ui, |ui| {
            let compare = ui.add_enabled(level.candidates.len() > 1, Button::new("Compare").small());
            self.is_comparing |= compare.on_hover_text("See two candidates side by side.").clicked();
        });
        let chosen = self
            .table_ui(ui, level, candidates, &describe_candidates(&editor.document.project.enemies, candidates))
            .cloned();
        if let Some((level, chosen)) = editor.current_mut().zip(chosen) {
            level.apply(&chosen);
        }
    }

    /// Gives the one that was clicked.
    fn table_ui<'a>(
        &mut self,
        ui: &mut Ui,
        level: &Level,
        candidates: &'a [Candidate],
        characters: &[String],
    ) -> Option<&'a Candidate> {
        let (mut sorted, of): (Vec<_>, _) = (candidates.iter().zip(characters).collect(), MEASURES[self.sorted_by].of);
        sorted.sort_by(|a, b| if self.is_reversed { of(b.0).total_cmp(&of(a.0)) } else { of(a.0).total_cmp(&of(b.0)) });
        ui.spacing_mut().item_spacing.x = 4.0;
        let (painter, ink) = (ui.painter().clone(), ui.visuals().text_color());
        let width = ui.available_width() - 4.0 * CHARACTER_OFFSET.x;
        let words = Vec::from_iter(sorted.iter().map(|(candidate, character)| {
            let cleared = candidate.cleared.map(|share| format!("{:.0}% clear it · ", 100.0 * share));
            painter.layout(cleared.unwrap_or_default() + character, egui::FontId::proportional(12.0), ink, width)
        }));
        let mut table =
            TableBuilder::new(ui).id_salt("candidates").sense(Sense::CLICK).auto_shrink(false).min_scrolled_height(0.0);
        for measure in &MEASURES {
            table = table.column(Column::exact(measure.width).clip(true));
        }
        let table = table.column(Column::remainder().clip(true)).cell_layout(Layout::left_to_right(Align::Min)).header(
            20.0,
            |mut row| {
                for (index, measure) in MEASURES.iter().enumerate() {
                    row.col(|ui| {
                        let is_sorted = self.sorted_by == index;
                        let arrow = [["", ""], ["⏶", "⏷"]][usize::from(is_sorted)][usize::from(self.is_reversed)];
                        let button = ui.add(
                            Button::new(RichText::new(format!("{}{arrow}", measure.label)).weak().size(12.0))
                                .frame(false),
                        );
                        if button
                            .accessible_name(format!("Sort by {}", measure.label))
                            .on_hover_text(measure.help)
                            .clicked()
                        {
                            (self.sorted_by, self.is_reversed) = (index, is_sorted && !self.is_reversed);
                        }
                    });
                }
            },
        );
        let mut chosen = None;
        table.body(|body| {
            body.heterogeneous_rows(words.iter().map(|words| ROW_HEIGHT + words.size().y), |mut row| {
                let candidate = sorted[row.index()].0;
                row.set_selected(level.uses(candidate));
                for measure in &MEASURES {
                    let sample = candidate.sample.filter(|_| measure.label == "Variance");
                    let text = format!(
                        "{}{:.*}",
                        if sample.is_some() { "~" } else { "" },
                        measure.decimals,
                        (measure.of)(candidate)
                    );
                    row.col(|ui| {
                        let label = ui.label(text);
                        if let Some(size) = sample {
                            label.on_hover_text(format!(
                                "On only {size} players, which makes it look higher than it is."
                            ));
                        }
                    });
                }
                let measured: Vec<_> = candidate.waves.iter().map(|wave| wave.measured).collect();
                row.col(|ui| {
                    plot::sparkline_ui(ui, vec2(ui.available_width(), 22.0), &candidate.targets(level), &measured)
                });
                let response = row.response();
                let corner = response.rect.left_top() + CHARACTER_OFFSET;
                painter.with_clip_rect(response.interact_rect).galley(corner, words[row.index()].clone(), ink);
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::accesskit::Role::Button,
                        true,
                        format!("Candidate {}", candidate.seed),
                    )
                });
                chosen = chosen.or(response.clicked().then_some(candidate));
            });
        });
        chosen
    }
}
