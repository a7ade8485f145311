//! Paints soldiers, heroes, rally points and spells on their way.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Shape, Stroke, Vec2, vec2};

use super::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::glyph::OUTLINE;
use crate::model::Spot;
use crate::sim::{CompiledLevel, Placed, Scene, SceneSoldier, Source};

/// Those who share a post are drawn on a ring of this many tiles around it, and this far from whom they hold.
const FORMATION: f32 = 0.28;
const ARMS_LENGTH: f32 = 0.4;

impl Board {
    /// From a soldier's true place to where it is drawn. Whom it holds moves with it.
    pub(super) fn formation(&self, compiled: &CompiledLevel, own: &SceneSoldier) -> Vec2 {
        let count = compiled[own.soldier.troop].count;
        let ring = if count > 1 { FORMATION * (count as f32 / 3.0).sqrt() } else { 0.0 };
        Vec2::angled((own.soldier.place as f32 / count as f32 + 0.08) * TAU) * ring * self.tile
    }

    pub(super) fn soldiers(&self, compiled: &CompiledLevel, scene: &Scene) {
        for (index, own) in scene.soldiers.iter().enumerate() {
            let mut at = self.screen(own.at);
            if let Some(held) = scene.enemies.iter().find(|enemy| enemy.holder == Some(index)) {
                let enemy = self.screen(held.at);
                at = enemy + (at - enemy).normalized() * ARMS_LENGTH * self.tile;
            }
            at += self.formation(compiled, own);
            let radius = match own.soldier.source {
                Source::Hero(_) => self.hero(at),
                Source::Tower(_) => self.shield(at, 0.17, rgb(0x3f74d6)),
                Source::Spell(_) => self.shield(at, 0.15, rgb(0x9b7242)),
            };
            self.statuses(compiled, at, radius, &own.statuses);
            if own.disabled {
                self.disabled(at, radius * 1.5);
            }
            if own.hp < 1.0 || matches!(own.soldier.source, Source::Hero(_)) {
                self.health_bar(at, radius, own.hp, 0.0);
            }
        }
    }

    /// Gives its radius.
    pub fn hero(&self, at: Pos2) -> f32 {
        let gold = rgb(0xffd24d);
        self.painter.circle(at, self.tile * 0.36, gold.gamma_multiply(0.25), Stroke::new(1.5, gold));
        self.shield(at, 0.24, rgb(0xe0a020))
    }

    /// Gives its radius.
    fn shield(&self, at: Pos2, tiles: f32, colour: Color32) -> f32 {
        let radius = (self.tile * tiles).max(2.5);
        let outline = [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.2], [0.55, 0.8], [0.0, 1.15], [-0.55, 0.8], [-0.9, 0.2]];
        let corners = outline.map(|[x, y]| at + vec2(x, y) * radius);
        self.painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::new(1.0, OUTLINE)));
        let cross = Stroke::new(radius * 0.25, Color32::from_white_alpha(230));
        self.painter.line_segment([at + vec2(0.0, -0.65) * radius, at + vec2(0.0, 0.75) * radius], cross);
        self.painter.line_segment([at + vec2(-0.6, -0.15) * radius, at + vec2(0.6, -0.15) * radius], cross);
        radius
    }

    /// A flag, and a faint line from whoever it is for.
    pub fn rally_point(&self, owner: Spot, post: Spot) {
        let (foot, faint) = (self.screen(post), Stroke::new(1.0, Color32::from_white_alpha(130)));
        self.painter.extend(Shape::dashed_line(&[self.screen(owner), foot], faint, 3.0, 4.0));
        let top = foot - vec2(0.0, self.tile * 0.62);
        self.painter.line_segment([foot, top], Stroke::new(1.5, OUTLINE));
        let cloth = vec![top, top + vec2(0.32, 0.11) * self.tile, top + vec2(0.0, 0.24) * self.tile];
        self.painter.add(Shape::convex_polygon(cloth, rgb(0x6fa3ff), Stroke::new(1.0, OUTLINE)));
    }

    /// A mark on the ground, and what is falling on it.
    pub(super) fn cast(&self, compiled: &CompiledLevel, cast: Placed, done: f32) {
        let (at, radius) = (self.screen(cast.at.into()), compiled[cast.kind].range.tiles() as f32 * self.tile);
        let colour = rgb(0xff8a3c);
        self.painter.circle(at, radius, colour.gamma_multiply(0.1 + 0.2 * done), Stroke::new(2.0, colour));
        let fall = vec2(-1.4, -2.6) * self.tile * (1.0 - done);
        for (trail, size) in [(1.45, 0.1), (1.3, 0.14), (1.15, 0.19)] {
            self.painter.circle_filled(at + fall * trail, self.tile * size, colour.gamma_multiply(0.55));
        }
        self.painter.circle(at + fall, self.tile * 0.24, rgb(0xffe08a), Stroke::new(2.0, colour));
    }

    pub(super) fn disabled(&self, at: Pos2, radius: f32) {
        let hex = rgb(0xc77dff);
        self.painter.circle(at, radius, rgb(0x2a1040).gamma_multiply(0.6), Stroke::new(2.0, hex));
        let slash = vec2(radius, -radius) * std::f32::consts::FRAC_1_SQRT_2;
        self.painter.line_segment([at - slash, at + slash], Stroke::new(2.0, hex));
    }
}
