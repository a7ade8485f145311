//! Paints aiming, shots, and what has just happened.

use egui::{Align2, Color32, FontId, Shape, Stroke, Vec2, vec2};

use super::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::glyph::{self, OUTLINE};
use crate::model::{Spot, Trigger};
use crate::sim::{
    AbilityStats, CompiledLevel, Distance, Event, Placed, Recent, Scene, SceneShot, Ticks, TowerStats, Via,
};

/// How long a hit, and a death or a leak, stay visible. Words stay for as long as events are kept.
const FLASH: Ticks = Ticks(9);
const RIPPLE: Ticks = Ticks(30);
/// Tiles smaller than this, in points, get no words.
const LEGIBLE_TILE: f32 = 20.0;
/// The shots in a row after which a ramping beam is drawn no wider.
const WIDEST_STREAK: u32 = 12;

impl Board {
    pub(super) fn gunfire(&self, compiled: &CompiledLevel, scene: &Scene) {
        for &(tower, target, done) in &scene.aims {
            let (from, colour) = (self.screen(tower.at.into()), glyph::tower_colour(self.painter.ctx(), tower.kind.0));
            self.painter.extend(Shape::dashed_line(&[from, self.screen(target)], Stroke::new(1.0, colour), 3.0, 4.0));
            self.painter.circle_stroke(
                self.screen(target),
                self.tile * (0.6 - 0.35 * done as f32),
                Stroke::new(1.5, colour),
            );
        }
        scene.shots.iter().for_each(|shot| self.flight(shot, &compiled[shot.tower.kind]));
        scene.events.iter().for_each(|&(age, event)| self.event(compiled, event, age));
    }

    /// A shot that does not follow its target is lobbed at a mark on the ground.
    fn flight(&self, shot: &SceneShot, tower: &TowerStats) {
        let (to, flown, colour) =
            (self.screen(shot.to), shot.flown as f32, glyph::tower_colour(self.painter.ctx(), shot.tower.kind.0));
        let mut at = self.screen(shot.tower.at.into()).lerp(to, flown);
        if shot.is_lobbed {
            let radius = (tower.splash.tiles() as f32).max(0.15) * self.tile;
            self.painter.circle_stroke(to, radius, Stroke::new(1.0, colour.gamma_multiply(0.3 + 0.5 * flown)));
            at.y -= self.tile * 3.0 * flown * (1.0 - flown);
        }
        self.painter.circle(at, self.tile * 0.09, colour, Stroke::new(1.0, OUTLINE));
    }

    fn event(&self, compiled: &CompiledLevel, event: Event, age: Ticks) {
        let through = |span: Ticks| Some(age.0 as f32 / span.0 as f32).filter(|&share| share < 1.0);
        match (event, through(FLASH), through(RIPPLE)) {
            (Event::Landed { at, misses: true, .. }, ..) => self.word(at.into(), "miss", rgb(0xd5dae2), age),
            (Event::Landed { tower, at, is_instant, streak, .. }, Some(faded), _) => {
                self.landing(tower, &compiled[tower.kind], at.into(), is_instant.then_some(streak), faded);
            }
            (Event::Hit { tower, at, damage, via, is_critical, .. }, flash, _) => {
                if let Some(faded) = flash {
                    // Its size shows how the damage was rolled, or how much of a splash it took.
                    let force = (damage.points() / compiled[tower.kind].damage.points().max(1e-9)).min(3.0) as f32;
                    let colour = glyph::tower_colour(self.painter.ctx(), tower.kind.0).gamma_multiply(1.0 - faded);
                    self.painter.circle_filled(self.screen(at.into()), self.tile * 0.11 * force.sqrt(), colour);
                    if let Via::Onward(from) = via {
                        self.painter
                            .line_segment([from, at].map(|end| self.screen(end.into())), Stroke::new(2.0, colour));
                    }
                }
                if is_critical {
                    self.word(at.into(), &format!("{:.0}!", damage.points()), rgb(0xffd24d), age);
                }
            }
            (Event::Dodged { at, .. }, ..) => self.word(at.into(), "dodge", rgb(0xbfeaff), age),
            (Event::Earned { at, gold, .. }, ..) => {
                self.word(at.into(), &format!("+{}", gold.coins()), rgb(0xffd24d), age)
            }
            (Event::Used { ability, at }, _, ripple) => self.ability(&compiled[ability], at.into(), ripple, age),
            (Event::Became { enemy, at, .. }, _, Some(faded)) => {
                self.ripple(at.into(), 0.3 + 0.7 * faded, faded, glyph::enemy_colour(self.painter.ctx(), enemy.0));
            }
            (Event::KnockedBack { from, to, .. }, _, Some(faded)) => {
                let from = self.screen(from.into());
                let stroke = Stroke::new(2.0, Color32::WHITE.gamma_multiply(1.0 - faded));
                self.painter.arrow(from, self.screen(to.into()) - from, stroke);
            }
            (Event::Died { enemy, at, .. }, _, Some(faded)) => {
                self.ripple(at.into(), 0.2 + 0.25 * faded, faded, glyph::enemy_colour(self.painter.ctx(), enemy.0));
            }
            (Event::Attacked { enemy, from, to, .. }, _, Some(faded)) => {
                let Some(attack) = &compiled[enemy].attack else { return };
                let is_hex = attack.disable > Ticks::ZERO;
                let colour = if is_hex { rgb(0xc77dff) } else { rgb(0xff5a4d) }.gamma_multiply(1.0 - faded);
                let [from, to] = [from, to].map(|end| self.screen(end.into()));
                // In a melee the soldier is drawn nearer than its post.
                let to = if attack.range > Distance::ZERO { to } else { from.lerp(to, 0.5) };
                self.painter.line_segment([from.lerp(to, faded), to], Stroke::new(2.0, colour));
            }
            (Event::SoldierFell { at }, _, Some(faded)) => {
                self.ripple(at.into(), 0.2 + 0.3 * faded, faded, rgb(0x6fa3ff))
            }
            (Event::Destroyed { tower }, ..) => self.word(tower.at.into(), "destroyed", rgb(0xff8f85), age),
            (Event::Leaked { at, .. }, _, Some(faded)) => {
                self.ripple(at.into(), 0.5 + 0.6 * faded, faded, rgb(0xff3b30))
            }
            _ => {}
        }
    }

    /// A ring as wide as it reaches, and its name unless it comes so often that names would pile up.
    fn ability(&self, ability: &AbilityStats, at: Spot, ripple: Option<f32>, age: Ticks) {
        let colour = rgb(0xe6c4ff);
        if let Some(faded) = ripple.filter(|_| ability.to.is_area()) {
            let ring = Stroke::new(1.5, colour.gamma_multiply(0.7 * (1.0 - faded)));
            self.painter.circle_stroke(self.screen(at), ability.radius.tiles() as f32 * self.tile, ring);
        }
        let is_often = matches!(ability.when, Trigger::Hit | Trigger::Shot | Trigger::Kill)
            || (ability.when == Trigger::Every && ability.interval.ticks() < Recent::SPAN + Recent::SPAN);
        if !is_often {
            // A form's first ability fires with the one that made it.
            let at = if ability.when == Trigger::Spawn { Spot { y: at.y + 0.9, ..at } } else { at };
            self.word(at, &ability.title, colour, age);
        }
    }

    /// `streak` is given for a shot that took no time, which is drawn as a beam.
    fn landing(&self, tower: Placed, stats: &TowerStats, at: Spot, streak: Option<u32>, faded: f32) {
        let colour = glyph::tower_colour(self.painter.ctx(), tower.kind.0);
        if stats.aura {
            return self.ripple(tower.at.into(), stats.range.tiles() as f32, faded, colour);
        }
        let from = self.screen(tower.at.into());
        let (aim, reach, wash) = (
            (self.screen(at) - from).angle(),
            stats.range.tiles() as f32 * self.tile,
            colour.gamma_multiply(0.35 * (1.0 - faded)),
        );
        if stats.cone > 0.0 {
            let rim = |step: i32| from + Vec2::angled(aim + stats.cone as f32 * step as f32 / 6.0) * reach;
            self.painter.extend(
                (-6..6).map(|step| Shape::convex_polygon(vec![from, rim(step), rim(step + 1)], wash, Stroke::NONE)),
            );
        }
        if stats.beam > Distance::ZERO {
            self.painter.line_segment(
                [from, from + Vec2::angled(aim) * reach],
                Stroke::new(stats.beam.tiles() as f32 * self.tile, wash),
            );
        }
        if let Some(streak) = streak {
            let width = 2.0 + if stats.ramp > 0.0 { 0.35 * streak.min(WIDEST_STREAK) as f32 } else { 0.0 };
            let ends = [from, self.screen(at)];
            self.painter.line_segment(ends, Stroke::new(width, colour.gamma_multiply(1.0 - faded)));
        }
        if stats.splash > Distance::ZERO {
            self.ripple(at, stats.splash.tiles() as f32, faded, colour);
        }
    }

    fn ripple(&self, centre: Spot, tiles: f32, faded: f32, colour: Color32) {
        let colour = colour.gamma_multiply(1.0 - faded);
        self.painter.circle(
            self.screen(centre),
            tiles * self.tile,
            colour.gamma_multiply(0.2),
            Stroke::new(2.0, colour),
        );
    }

    /// It rises and fades.
    fn word(&self, at: Spot, text: &str, colour: Color32, age: Ticks) {
        let faded = age.0 as f32 / Recent::SPAN.0 as f32;
        let place = self.screen(at) - vec2(0.0, self.tile * (0.5 + 0.5 * faded));
        for (offset, colour) in [(1.0, OUTLINE), (0.0, colour)].into_iter().filter(|_| self.tile >= LEGIBLE_TILE) {
            let colour = colour.gamma_multiply(1.0 - faded * faded);
            self.painter.text(
                place + vec2(offset, offset),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(12.0),
                colour,
            );
        }
    }
}
