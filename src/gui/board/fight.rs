//! Paints towers, enemies, shots, deaths and leaks at one moment of a fight.

use egui::{Color32, Rect, Stroke, vec2};

use super::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::glyph::{self, OUTLINE};
use crate::model::Spot;
use crate::sim::{Arena, Distance, EnemyStats, Event, Placed, Replay, Scene, SceneEnemy, Ticks};

/// How long a shot, a death and a leak stay visible.
const FLASH: Ticks = Ticks(9);
const RIPPLE: Ticks = Ticks(30);
/// No projectile older than this is looked for.
const LONGEST_FLIGHT: Ticks = Ticks(300);

impl Board {
    /// The tower under the pointer shows its range.
    pub fn towers(&self, arena: &Arena, towers: &[Placed]) {
        for tower in towers {
            let at = Spot::from(tower.at);
            self.tower(tower.kind.0, &arena[tower.kind].id.0, at);
            if self.pointer().is_some_and(|pointer| pointer.distance(at) < 0.5) {
                self.range(at, arena[tower.kind].range.tiles());
            }
        }
    }

    /// Gives the leaks so far.
    pub fn fight(&self, replay: &mut Replay, now: Ticks) -> u32 {
        let (arena, defence) = (replay.arena.clone(), replay.defence.clone());
        let scene = replay.scene_at(now);
        self.towers(&arena, defence.towers());
        scene.enemies.iter().rev().for_each(|enemy| self.enemy(enemy, &arena[enemy.kind]));
        for &(tick, event) in scene.events.iter().rev().take_while(|(tick, _)| scene.now - *tick <= LONGEST_FLIGHT) {
            let age = (scene.now - tick).0 as f32 / RIPPLE.0 as f32;
            match event {
                Event::Fired { tower, target, lands } => {
                    self.shot(&arena, &scene, defence.towers()[tower], target, [tick, lands])
                }
                Event::Died { enemy, at, .. } if age < 1.0 => {
                    self.ripple(at.into(), 0.2 + 0.25 * age, age, glyph::enemy_colour(enemy.0))
                }
                Event::Leaked { body, .. } if age < 1.0 => {
                    self.ripple(scene.position(body), 0.5 + 0.6 * age, age, rgb(0xff3b30))
                }
                _ => {}
            }
        }
        scene.so_far.leaks
    }

    fn enemy(&self, enemy: &SceneEnemy, stats: &EnemyStats) {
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

    fn shot(&self, arena: &Arena, scene: &Scene, tower: Placed, target: usize, [fired, lands]: [Ticks; 2]) {
        let (stats, colour) = (&arena[tower.kind], glyph::tower_colour(tower.kind.0));
        let (from, to) = (self.screen(tower.at.into()), scene.position(target));
        let age = (scene.now - lands).0 as f32 / FLASH.0 as f32;
        if age < 0.0 {
            let flown = (scene.now - fired).0 as f32 / (lands - fired).0 as f32;
            self.painter.circle(from.lerp(self.screen(to), flown), self.tile * 0.08, colour, Stroke::new(1.0, OUTLINE));
        } else if age < 1.0 && stats.aura {
            self.ripple(tower.at.into(), stats.range.tiles() as f32, age, colour);
        } else if age < 1.0 {
            if fired == lands {
                self.painter.line_segment([from, self.screen(to)], Stroke::new(2.0, colour.gamma_multiply(1.0 - age)));
            }
            if stats.splash > Distance::ZERO {
                self.ripple(to, stats.splash.tiles() as f32, age, colour);
            }
        }
    }

    fn ripple(&self, centre: Spot, tiles: f32, age: f32, colour: Color32) {
        let colour = colour.gamma_multiply(1.0 - age);
        self.painter.circle(
            self.screen(centre),
            tiles * self.tile,
            colour.gamma_multiply(0.2),
            Stroke::new(2.0, colour),
        );
    }
}
