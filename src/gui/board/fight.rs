//! Paints the towers and enemies of one moment.

use std::f32::consts::TAU;

use egui::{Color32, Rect, Stroke, Vec2, vec2};

use super::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::card;
use crate::gui::widgets::glyph::{self, OUTLINE};
use crate::model::Spot;
use crate::player::Stage;
use crate::sim::{Distance, EnemyStats, Placed, Scene, SceneEnemy, TowerStats};

/// Turns a second of the stars around a stunned enemy.
const STAR_SPEED: f32 = 1.5;

impl Board {
    /// The tower under the pointer shows its range and its numbers.
    pub fn fight(&self, stage: &Stage, scene: &Scene) {
        let arena = &stage.arena;
        for tower in scene.world.towers() {
            self.tower(tower.kind.0, &arena[tower.kind].id.0, tower.at.into());
        }
        let is_under_pointer = |tower: &&Placed| self.pointer().is_some_and(|own| own.distance(tower.at.into()) < 0.5);
        if let Some(tower) = scene.world.towers().iter().find(is_under_pointer) {
            self.reach(tower.at.into(), &arena[tower.kind]);
            self.response.clone().on_hover_ui_at_pointer(|ui| card::tower_ui(ui, &stage.tower_rows[tower.kind.0]));
        }
        let seconds = scene.world.now().seconds() as f32;
        scene.enemies.iter().rev().for_each(|enemy| self.enemy(enemy, &arena[enemy.kind], seconds));
        self.gunfire(arena, scene);
    }

    /// A tower that a click would build.
    pub fn preview(&self, stage: &Stage, tower: Placed, is_affordable: bool) {
        let (at, stats) = (Spot::from(tower.at), &stage.arena[tower.kind]);
        self.reach(at, stats);
        let mut faint = self.painter.clone();
        faint.set_opacity(if is_affordable { 0.75 } else { 0.3 });
        glyph::tower(&faint, tower.kind.0, &stats.id.0, self.screen(at), self.tile * 0.74);
    }

    fn reach(&self, at: Spot, tower: &TowerStats) {
        self.range(at, tower.range.tiles());
        if tower.min_range > Distance::ZERO {
            let radius = tower.min_range.tiles() as f32 * self.tile;
            self.painter.circle(
                self.screen(at),
                radius,
                Color32::from_black_alpha(60),
                Stroke::new(1.5, rgb(0xff8f85)),
            );
        }
    }

    fn enemy(&self, enemy: &SceneEnemy, stats: &EnemyStats, seconds: f32) {
        let tiles = stats.swarm.map_or(0.2, |swarm| (swarm.body as f32 * 0.55).min(0.3));
        let (mut at, radius) = (self.screen(enemy.at), (self.tile * tiles).max(2.5));
        if stats.flying {
            self.painter.circle_filled(at + vec2(0.0, radius * 0.6), radius * 0.7, Color32::from_black_alpha(70));
            at.y -= radius * 1.2;
        }
        if enemy.slowed {
            self.painter.circle(at, radius * 1.55, rgb(0xbfeaff).gamma_multiply(0.5), Stroke::new(1.0, rgb(0xe6f7ff)));
        }
        glyph::enemy(&self.painter, enemy.kind.0, at, radius);
        if enemy.burning {
            self.painter.circle_filled(at + vec2(radius, -radius * 0.5), radius * 0.45, rgb(0xff6a00));
        }
        for star in (0..3).filter(|_| enemy.stunned) {
            let around = Vec2::angled((seconds * STAR_SPEED + star as f32 / 3.0) * TAU) * radius * 1.5;
            self.painter.circle(at + around, radius * 0.35, rgb(0xffe94d), Stroke::new(0.7, OUTLINE));
        }
        if self.tile >= 14.0 && (stats.swarm.is_none() || enemy.hp < 1.0) {
            let bar = Rect::from_center_size(at - vec2(0.0, radius * 1.7), vec2(radius * 2.4, (radius * 0.3).max(2.0)));
            let part = |share: f64| bar.with_max_x(bar.left() + bar.width() * share.min(1.0) as f32);
            self.painter.rect_filled(bar.expand(0.8), 1, OUTLINE);
            self.painter.rect_filled(part(enemy.hp), 1, rgb(0xff5a4d).lerp_to_gamma(rgb(0x7dea7a), enemy.hp as f32));
            if enemy.shield > 0.0 {
                self.painter.rect_filled(
                    part(enemy.shield).translate(vec2(0.0, -bar.height() - 1.0)),
                    1,
                    rgb(0x9ad4ff),
                );
            }
        }
    }
}
