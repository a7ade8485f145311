//! Paints the towers and enemies of one moment.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Rect, Stroke, Vec2, vec2};

use super::Board;
use super::abilities::statuses_ui;
use crate::gui::theme::rgb;
use crate::gui::widgets::card;
use crate::gui::widgets::glyph::{self, OUTLINE};
use crate::model::{Spot, Tower};
use crate::player::Stage;
use crate::sim::{CompiledLevel, Scene, SceneEnemy, SceneTower, Source};

/// Turns a second of the stars around a stunned enemy.
const STAR_SPEED: f32 = 1.5;
/// Tiles smaller than this, in points, get no health bars.
const BARRED_TILE: f32 = 14.0;

impl Board {
    /// The tower under the pointer shows its range and its numbers.
    pub fn fight(&self, stage: &Stage, scene: &Scene) {
        let compiled = &stage.compiled;
        self.routes(&stage.level.map, scene.world.routes());
        for soldier in scene.world.soldiers().iter().filter(|soldier| soldier.place == 0) {
            if let Source::Tower(site) = soldier.source {
                self.rally_point(site.into(), soldier.post.into());
            }
        }
        scene.zones.iter().for_each(|zone| self.zone(compiled, zone));
        for &SceneTower { tower, health, disabled, ref statuses, .. } in &scene.towers {
            let (row, at) = (&compiled.tower_rows[tower.kind.0], tower.at.into());
            self.tower(tower.kind.0, row, at);
            self.statuses(compiled, self.screen(at), self.side_of(row) * 0.42, statuses);
            if disabled {
                self.disabled(self.screen(at), self.side_of(row) * 0.62);
            }
            if health < 1.0 {
                self.health_bar(self.screen(at), self.side_of(row) * 0.36, health, 0.0);
            }
        }
        let is_under_pointer = |at: Spot| self.pointer().is_some_and(|pointer| pointer.distance(at) < 0.5);
        if let Some(SceneTower { tower, statuses, range, .. }) =
            scene.towers.iter().find(|it| is_under_pointer(it.tower.at.into()))
        {
            let row = &compiled.tower_rows[tower.kind.0];
            self.reach(tower.at.into(), &Tower { range: *range, ..row.clone() });
            self.response.clone().on_hover_ui_at_pointer(|ui| {
                card::tower_ui(ui, row);
                statuses_ui(ui, compiled, statuses);
            });
        } else if let Some(enemy) =
            scene.enemies.iter().find(|enemy| !enemy.statuses.is_empty() && is_under_pointer(enemy.at))
        {
            self.response.clone().on_hover_ui_at_pointer(|ui| {
                ui.strong(&compiled[enemy.kind].id.0);
                statuses_ui(ui, compiled, &enemy.statuses);
            });
        }
        let seconds = scene.world.now().seconds() as f32;
        for enemy in scene.enemies.iter().rev() {
            let shift = enemy.holder.map_or(Vec2::ZERO, |holder| self.formation(compiled, &scene.soldiers[holder]));
            self.enemy(compiled, enemy, self.screen(enemy.at) + shift, seconds);
        }
        self.soldiers(compiled, scene);
        self.gunfire(compiled, scene);
        scene.casts.iter().for_each(|&(cast, done)| self.cast(compiled, cast, done as f32));
    }

    /// A tower that a click would build.
    pub fn preview(&self, row: usize, tower: &Tower, at: Spot, is_possible: bool) {
        self.reach(at, tower);
        let mut faint = self.painter.clone();
        faint.set_opacity(if is_possible { 0.75 } else { 0.3 });
        self.tower_on(&faint, row, tower, at);
    }

    fn reach(&self, at: Spot, tower: &Tower) {
        self.range(at, tower.range);
        if tower.min_range > 0.0 {
            let (radius, edge) = (tower.min_range as f32 * self.tile, Stroke::new(1.5, rgb(0xff8f85)));
            self.painter.circle(self.screen(at), radius, Color32::from_black_alpha(60), edge);
        }
    }

    fn enemy(&self, compiled: &CompiledLevel, enemy: &SceneEnemy, mut at: Pos2, seconds: f32) {
        let stats = &compiled[enemy.kind];
        let tiles =
            stats.swarm.map_or((stats.radius.tiles() as f32).max(0.2), |swarm| (swarm.body as f32 * 0.55).min(0.3));
        let radius = (self.tile * tiles).max(2.5);
        if stats.flying {
            self.painter.circle_filled(at + vec2(0.0, radius * 0.6), radius * 0.7, Color32::from_black_alpha(70));
            at.y -= radius * 1.2;
        }
        if enemy.slowed {
            self.painter.circle(at, radius * 1.55, rgb(0xbfeaff).gamma_multiply(0.5), Stroke::new(1.0, rgb(0xe6f7ff)));
        }
        let mut painter = self.painter.clone();
        if enemy.hidden {
            painter.multiply_opacity(0.35);
            let ring = Vec::from_iter((0..=24).map(|step| at + Vec2::angled(step as f32 / 24.0 * TAU) * radius * 1.45));
            self.painter.extend(egui::Shape::dashed_line(&ring, Stroke::new(1.0, Color32::WHITE), 2.0, 3.0));
        }
        glyph::enemy(&painter, enemy.kind.0, at, radius);
        self.statuses(compiled, at, radius, &enemy.statuses);
        if enemy.burning {
            self.painter.circle_filled(at + vec2(radius, -radius * 0.5), radius * 0.45, rgb(0xff6a00));
        }
        for star in (0..3).filter(|_| enemy.stunned) {
            let around = Vec2::angled((seconds * STAR_SPEED + star as f32 / 3.0) * TAU) * radius * 1.5;
            self.painter.circle(at + around, radius * 0.35, rgb(0xffe94d), Stroke::new(0.7, OUTLINE));
        }
        if stats.swarm.is_none() || enemy.hp < 1.0 {
            self.health_bar(at, radius, enemy.hp, enemy.shield);
        }
    }

    /// Above something of this radius. `hp` and `shield` are shares.
    pub(super) fn health_bar(&self, at: Pos2, radius: f32, hp: f64, shield: f64) {
        if self.tile < BARRED_TILE {
            return;
        }
        let bar = Rect::from_center_size(at - vec2(0.0, radius * 1.7), vec2(radius * 2.4, (radius * 0.3).max(2.0)));
        let part = |share: f64| bar.with_max_x(bar.left() + bar.width() * share.min(1.0) as f32);
        self.painter.rect_filled(bar.expand(0.8), 1, OUTLINE);
        self.painter.rect_filled(part(hp), 1, rgb(0xff5a4d).lerp_to_gamma(rgb(0x7dea7a), hp as f32));
        if shield > 0.0 {
            self.painter.rect_filled(part(shield).translate(vec2(0.0, -bar.height() - 1.0)), 1, rgb(0x9ad4ff));
        }
    }
}
