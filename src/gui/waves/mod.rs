//! The Waves tab: the curve, the waves that answer it, and the candidates to choose from.

mod candidates;
mod changes;
mod compare;
mod curve;
mod inspector;
mod intent;
mod pacing;
mod plots;
mod table;
mod tools;
mod variants;

use egui::{Panel, Ui};

use super::theatre::Theatre;
use super::theme;
use super::view::View;
use super::widgets::{inputs, layout, table::Cursor};
use crate::editor::Editor;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Curve,
    Pacing,
    Variants,
    Economy,
}

const PAGES: [(Page, &str); 4] =
    [(Page::Curve, "Curve"), (Page::Pacing, "Pacing"), (Page::Variants, "Variants"), (Page::Economy, "Economy")];

#[derive(Default)]
pub struct WavesTab {
    page: Page,
    fitness: plots::Fitness,
    pen: curve::Pen,
    shapes: tools::Shapes,
    cursor: Cursor,
    browser: candidates::Browser,
}

impl WavesTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View, theatre: &mut Theatre) {
        layout::side_panel(ui, "waves", |ui| self.side_ui(ui, editor, view, theatre));
        let height = ui.available_height();
        Panel::top("curve").frame(theme::canvas(ui)).resizable(false).exact_size(height * 0.46).show(ui, |ui| {
            ui.horizontal(|ui| {
                inputs::segments(ui, &mut self.page, PAGES);
                ui.separator();
                tools::curve_tools_ui(ui, editor, &mut self.shapes);
            });
            tools::verdict_ui(ui, editor);
            layout::fade_if(ui, matches!(self.page, Page::Pacing | Page::Economy) && editor.is_reading_stale());
            match self.page {
                Page::Curve => self.pen.ui(ui, editor, view),
                Page::Pacing => pacing::overview_ui(ui, editor, view),
                Page::Variants => variants::overview_ui(ui, editor),
                Page::Economy => plots::economy_ui(ui, editor),
            }
        });
        layout::work_area(ui, |ui| match self.page {
            Page::Pacing => pacing::table_ui(ui, editor, view, &mut self.cursor),
            Page::Variants => variants::table_ui(ui, editor, view, &mut self.cursor),
            Page::Curve | Page::Economy => table::ui(ui, editor, view, &mut self.cursor),
        });
        if self.browser.is_comparing {
            self.browser.is_comparing = compare::ui(ui.ctx(), editor, &mut self.browser.compared);
        }
    }

    fn side_ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View, theatre: &mut Theatre) {
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
        let height = ui.available_width() * 0.63 + 36.0;
        Panel::bottom("preview")
            .frame(frame)
            .resizable(false)
            .exact_size(height)
            .show(ui, |ui| theatre.preview_ui(ui, editor, view));
        let selected = view.waves.rows(editor.current().map_or(0, |level| level.waves.len()));
        ui.horizontal(|ui| {
            let wave = match selected.len() {
                0 | 1 => format!("Edit Wave {}", view.waves.head + 1),
                _ => format!("Edit {}–{}", selected.start + 1, selected.end),
            };
            inputs::segments(ui, &mut view.inspects_wave, [(false, "Candidates"), (true, wave.as_str())]);
            if !view.inspects_wave && editor.current().is_some_and(|level| level.candidates.len() > 1) {
                layout::to_the_right(ui, |ui| {
                    self.browser.is_comparing |=
                        ui.button("Compare").on_hover_text("See two candidates side by side.").clicked();
                });
            }
        });
        if view.inspects_wave {
            return layout::scrolled(ui, |ui| inspector::ui(ui, editor, view.waves.head, selected));
        }
        if changes::ui(ui, editor) {
            return;
        }
        if let Some(progress) = editor.current().and_then(|level| editor.searches.last_progress(&level.id)) {
            let height = (ui.available_height() * 0.44).min(240.0);
            Panel::bottom("fitness").frame(frame).resizable(false).exact_size(height).show(ui, |ui| {
                self.fitness.ui(ui, progress, (!editor.searches.is_generating()).then_some(view.waves.head))
            });
        }
        self.browser.ui(ui, editor);
    }
}
