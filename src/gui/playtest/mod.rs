//! The Playtest tab: the designer plays the level.

mod board;
mod controls;
mod orders;
mod shop;

use std::sync::Arc;

use egui::{Panel, Ui};

use super::board::Camera;
use super::clock::Speed;
use super::theme::{self, palette};
use super::view::View;
use super::widgets::{glyph, layout, status};
use crate::editor::{Derived, Editor, Ending, Hand, Notice, Playtest};
use crate::model::{Layout, Player};
use crate::sim::{Command, Placed, Point, Tally};

pub struct PlaytestTab {
    game: Option<Playtest>,
    /// The tower that a click on a free slot builds, by its place in the shop.
    tower: usize,
    /// What the next click uses instead.
    hand: Option<Hand>,
    selected: Option<Point>,
    speed: Speed,
    is_paused: bool,
    camera: Camera,
    /// By the waves that have ended.
    results: Derived<Vec<Tally>, Vec<f64>>,
}

impl Default for PlaytestTab {
    fn default() -> Self {
        Self {
            game: None,
            tower: 0,
            hand: None,
            selected: None,
            speed: Speed(1),
            is_paused: false,
            camera: Camera::default(),
            results: Derived::default(),
        }
    }
}

impl PlaytestTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View) {
        let stage = editor.reading().map(|reading| reading.stage.clone()).filter(|stage| stage.level.has_groups());
        // A game that has begun goes on with the level as it was then.
        self.game.take_if(|game| {
            let is_outdated = stage.as_ref().is_none_or(|stage| !Arc::ptr_eq(stage, &game.stage));
            editor.current().is_none_or(|level| level.id != game.stage.level.id) || (game.is_untouched() && is_outdated)
        });
        // It may name a hero or a spell that the level no longer has.
        self.hand.take_if(|_| self.game.is_none());
        let Some(mut game) = self.game.take().or_else(|| stage.map(Playtest::new)) else {
            let advice = "A playtest needs waves, and a level with no errors. Press Generate first.";
            return layout::work_area(ui, |ui| layout::empty_state(ui, "Nothing to play yet", advice, |_| {}));
        };
        if !self.is_paused && !game.is_waiting() && game.ending().is_none() {
            game.pass(self.speed.frame_seconds(ui));
        }
        let results = self.results.get(&editor.workers, game.ended().to_vec(), game.results());
        let results = results.and_then(|own| own.as_ref().ok()).filter(|_| !game.ended().is_empty()).cloned();

        let mut restarts = false;
        layout::side_panel(ui, "playtest", |ui| {
            let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
            Panel::bottom("keep").frame(frame).show(ui, |ui| {
                last_result_ui(ui, &game, results.as_deref().unwrap_or_default());
                ui.horizontal(|ui| {
                    let help = "Play the level as it is now, from its first wave.";
                    restarts = ui.button("Start Over").on_hover_text(help).clicked();
                    ui.add_enabled_ui(game.has_deeds(), |ui| keep_ui(ui, &game, editor));
                });
            });
            layout::scrolled(ui, |ui| {
                coming_wave_ui(ui, &game, editor);
                self.orders_ui(ui, &mut game, editor);
                self.shop_ui(ui, &mut game, editor);
            });
        });
        layout::work_area(ui, |ui| {
            status::ui(ui, &game.stage, game.world());
            Panel::bottom("controls").frame(theme::canvas(ui)).show(ui, |ui| self.controls_ui(ui, &mut game, editor));
            self.board_ui(ui, &mut game, editor);
        });
        if let Some(results) = results.filter(|own| !own.is_empty()) {
            view.playtest_results = Some((game.stage.clone(), results));
        }
        if restarts {
            *self = Self { speed: self.speed, camera: self.camera, ..Self::default() };
            ui.ctx().request_repaint();
        } else {
            self.game = Some(game);
        }
    }

    /// The selected tower.
    fn standing(&self, game: &Playtest) -> Option<Placed> {
        self.selected.and_then(|at| Some(Placed { kind: game.world().tower_at(at)?, at }))
    }
}

/// Says whether it was done.
fn act(game: &mut Playtest, editor: &mut Editor, command: Command) -> bool {
    editor.notice = game.act(command).err().map(|refusal| Notice::error(format_args!("Not done: {refusal}.")));
    editor.notice.is_none()
}

fn coming_wave_ui(ui: &mut Ui, game: &Playtest, editor: &Editor) {
    let (level, world) = (&game.stage.level, game.world());
    let Some(wave) = game.coming_wave() else {
        ui.heading(match game.ending() {
            Some(Ending::Won) => "You won".to_owned(),
            Some(Ending::Lost) => format!("You lost at wave {}", world.wave() + 1),
            None => "The last wave is on".to_owned(),
        });
        return;
    };
    ui.horizontal(|ui| {
        ui.heading(format!("Next: wave {}", wave + 1));
        let wait = world.next_start().map(|due| (due - world.now()).seconds().ceil());
        layout::to_the_right(ui, |ui| match wait {
            _ if game.is_waiting() => drop(ui.colored_label(palette(ui).good, "waits for you")),
            Some(seconds) => drop(ui.colored_label(palette(ui).warning, format!("in {seconds} s"))),
            None => drop(ui.weak("after this one")),
        });
    });
    glyph::all_chips_ui(ui, &editor.document.project, &level.waves[wave]);
}

fn last_result_ui(ui: &mut Ui, game: &Playtest, results: &[f64]) {
    let level = &game.stage.level;
    if let Some((value, target)) = results.iter().zip(level.targets()).next_back() {
        let [value, target] = [*value, target].map(|value| level.metric.format(value));
        layout::hint(ui, format!("Wave {}: {value} {}, for a target of {target}.", results.len(), level.metric.name()));
    }
}

fn keep_ui(ui: &mut Ui, game: &Playtest, editor: &mut Editor) {
    ui.menu_button("Keep as Player", |ui| {
        let Some(level) = editor.current_mut() else { return };
        let layout = game.layout();
        if let Player::Crowd(crowd) = &mut level.player
            && ui.button("Add to the Crowd").on_hover_text("Your run becomes one more player in the crowd.").clicked()
        {
            crowd.layouts.push(Layout { name: format!("Playtest {}", crowd.layouts.len() + 1), ..layout });
            editor.notice = Some(Notice::info("Your run has joined the crowd. Replay can show it."));
        } else if ui
            .button("Make It the Only Player")
            .on_hover_text("Waves will be measured and generated against your run.")
            .clicked()
        {
            level.player = Player::Fixed(layout);
            let dice = if game.stage.has_chance { " Its figures are means; the first play has your dice." } else { "" };
            editor.notice = Some(Notice::info(format_args!("Your run is now this level's fixed player.{dice}")));
        }
    });
}
