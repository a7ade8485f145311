//! The Waves tab: the curve, the waves that answer it, and the candidates to choose from.

mod candidates;
mod changes;
mod compare;
mod curve;
mod forms;
mod inspector;
mod intent;
mod pacing;
mod plots;
mod table;
mod tools;
mod variants;

use egui::{Panel, Ui};

use super::replay_view::ReplayView;
use super::theme;
use super::view::{BesideWaves, View};
use super::widgets::{inputs, layout, table::Cursor};
use crate::editor::{Derived, Editor, Forms};
use crate::search::{Feel, feel};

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
    forms: Forms,
    /// By the serial of the reading.
    feel: Derived<u64, Option<Feel>>,
}

impl WavesTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View, replay_view: &mut ReplayView) {
        layout::side_panel(ui, "waves", |ui| self.side_ui(ui, editor, view, replay_view));
        let (height, feel) = (ui.available_height(), self.feel_of(editor));
        Panel::top("curve").frame(theme::canvas(ui)).resizable(false).exact_size(height * 0.46).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                inputs::segments(ui, &mut self.page, PAGES);
                ui.separator();
                tools::curve_tools_ui(ui, editor, &mut self.shapes);
            });
            tools::verdict_ui(ui, editor, feel.as_ref());
            layout::fade_if(ui, matches!(self.page, Page::Pacing | Page::Economy) && editor.is_reading_stale());
            match self.page {
                Page::Curve => self.pen.ui(ui, editor, view),
                Page::Pacing => pacing::overview_ui(ui, editor, view),
                Page::Variants => variants::overview_ui(ui, editor),
                Page::Economy => plots::economy_ui(ui, editor),
            }
        });
        // The table then shows the waves for where the pen is in this very frame.
        if matches!(self.page, Page::Curve) && ui.ctx().dragged_id().is_some() && editor.update(true) {
            ui.ctx().request_repaint();
        }
        layout::work_area(ui, |ui| match self.page {
            Page::Pacing => pacing::table_ui(ui, editor, view, &mut self.cursor),
            Page::Variants => variants::table_ui(ui, editor, view, &mut self.cursor),
            Page::Curve | Page::Economy => table::ui(ui, editor, view, &mut self.cursor, feel.as_ref()),
        });
        if self.browser.is_comparing {
            self.browser.is_comparing = compare::ui(ui.ctx(), editor, &mut self.browser.compared);
        }
    }

    fn feel_of(&mut self, editor: &Editor) -> Option<Feel> {
        let reading = editor.current_reading()?;
        self.feel.get(&editor.workers, reading.serial, move |progress| feel(&reading.stage, &progress.abandoned));
        self.feel.fresh()?.clone().ok()?
    }

    fn side_ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View, replay_view: &mut ReplayView) {
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
        let height = ui.available_width() * 0.63 + 36.0;
        Panel::bottom("preview")
            .frame(frame)
            .resizable(false)
            .exact_size(height)
            .show(ui, |ui| replay_view.preview_ui(ui, editor, view));
        let selected = view.waves.rows(editor.current().map_or(0, |level| level.waves.len()));
        ui.horizontal(|ui| {
            let wave = match selected.len() {
                0 | 1 => format!("Edit Wave {}", view.waves.head + 1),
                _ => format!("Edit {}–{}", selected.start + 1, selected.end),
            };
            let pages =
                [(BesideWaves::Candidates, "Candidates"), (BesideWaves::Forms, "Forms"), (BesideWaves::Wave, &wave)];
            inputs::segments(ui, &mut view.beside_waves, pages);
        });
        match view.beside_waves {
            BesideWaves::Wave => {
                return layout::scrolled(ui, |ui| inspector::ui(ui, editor, view.waves.head, selected));
            }
            BesideWaves::Forms => {
                return layout::scrolled(ui, |ui| forms::ui(ui, editor, &mut self.forms, view.waves.head));
            }
            BesideWaves::Candidates => {}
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
