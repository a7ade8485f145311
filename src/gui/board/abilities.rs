//! Paints zones and statuses.

use egui::{Pos2, Stroke, Ui, vec2};

use super::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::glyph::{self, OUTLINE};
use crate::gui::widgets::statuses;
use crate::sim::{CompiledLevel, SceneZone, StatusKind};

impl Board {
    pub(super) fn zone(&self, compiled: &CompiledLevel, zone: &SceneZone) {
        let colour = zone.maker.map_or(rgb(0xc77dff), |weapon| glyph::tower_colour(self.painter.ctx(), weapon.0));
        let (at, radius) = (self.screen(zone.at), (compiled[zone.kind].radius.tiles() as f32).max(0.1) * self.tile);
        self.painter.circle(at, radius, colour.gamma_multiply(0.28), Stroke::new(1.0, colour.gamma_multiply(0.8)));
        self.painter.circle(at, self.tile * 0.07, colour, Stroke::new(1.0, OUTLINE));
    }

    /// A dot for each of the project's own, under something of this radius. Those of flat fields have their own looks.
    pub(super) fn statuses(&self, compiled: &CompiledLevel, at: Pos2, radius: f32, all: &[StatusKind]) {
        let named = Vec::from_iter(all.iter().filter(|&&status| !compiled[status].is_shorthand));
        let size = (self.tile * 0.075).max(2.0);
        for (place, status) in named.iter().enumerate() {
            let across = (place as f32 - (named.len() - 1) as f32 / 2.0) * size * 2.2;
            let colour = statuses::colour(status.0 as usize);
            self.painter.circle(at + vec2(across, radius + size * 1.4), size, colour, Stroke::new(0.8, OUTLINE));
        }
    }
}

/// For a tooltip.
pub(super) fn statuses_ui(ui: &mut Ui, compiled: &CompiledLevel, all: &[StatusKind]) {
    for &status in all {
        let row = &compiled[status].row;
        ui.label(format!("{}: {}", row.title(), row.summary()));
    }
}
