//! Heat maps laid over the board.

use egui::{Color32, Ui};

use crate::editor::heat::{self, Heat};
use crate::editor::{Derived, Editor};
use crate::gui::board::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::{inputs, layout};
use crate::model::Spot;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Off,
    Coverage,
    Deaths,
}

#[derive(Default)]
pub struct Overlay {
    kind: Kind,
    /// By kind, reading and tower range.
    heat: Derived<(Kind, u64, f64), Heat>,
    peak: f64,
}

impl Overlay {
    pub fn settings_ui(&mut self, ui: &mut Ui) {
        layout::heading(ui, "Heat map");
        ui.horizontal(|ui| {
            inputs::segments(
                ui,
                &mut self.kind,
                [(Kind::Off, "Off"), (Kind::Coverage, "Coverage"), (Kind::Deaths, "Deaths")],
            )
        });
        match self.kind {
            Kind::Off => {}
            Kind::Coverage => layout::hint(
                ui,
                format!("Tiles of road that the chosen tower would reach from each tile: up to {:.1}.", self.peak),
            ),
            Kind::Deaths => layout::hint(
                ui,
                format!("Enemies that the median player kills on each tile, over the level: up to {:.0}.", self.peak),
            ),
        }
    }

    pub fn paint(&mut self, board: &Board, editor: &Editor, range: f64) {
        let (kind, Some(reading)) = (self.kind, editor.reading().filter(|_| self.kind != Kind::Off)) else { return };
        let heat = self.heat.get(&editor.workers, (kind, reading.serial, range), move |progress| match kind {
            Kind::Deaths => heat::deaths(&reading, progress),
            _ => heat::coverage(&reading.stage, range, progress),
        });
        let Some(Ok(heat)) = heat else { return };
        if std::mem::replace(&mut self.peak, heat.peak()) != self.peak {
            board.painter.ctx().request_repaint();
        }
        let strength = if editor.is_reading_stale() { layout::STALE } else { 1.0 };
        for (&(column, row), &value) in &heat.0 {
            let (share, rect) =
                ((value / self.peak) as f32, board.square(Spot { x: column.into(), y: row.into() }, 1.0));
            if board.painter.clip_rect().intersects(rect) {
                board.painter.rect_filled(
                    rect,
                    0,
                    rgb(0xffe066).lerp_to_gamma(rgb(0xd7192d), share).gamma_multiply((0.3 + 0.5 * share) * strength),
                );
                if board.tile >= 24.0 {
                    let font = egui::FontId::proportional(11.0);
                    board.painter.text(
                        rect.center(),
                        egui::Align2::CENTER_CENTER,
                        format!("{value:.0}"),
                        font,
                        Color32::BLACK.gamma_multiply(strength),
                    );
                }
            }
        }
    }
}
