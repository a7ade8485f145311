//! The Playtest tab: the designer plays the level.

mod board;
mod controls;
mod game;
mod orders;
mod shop;

use std::sync::Arc;

use egui::{Button, Key, Panel, Ui};

pub use self::controls::is_pressed;
pub use self::game::{GameView, coming_wave_ui};
use super::command::Command;
use super::theme;
use super::view::View;
use super::widgets::{glyph, layout, status};
use crate::editor::{Derived, Editor, Notice, Playtest};
use crate::model::{Layout, Player};
use crate::sim::Tally;

#[derive(Default)]
pub struct PlaytestTab {
    game: Option<Playtest>,
    view: GameView,
    /// By the waves that have ended.
    results: Derived<Vec<Tally>, Vec<f64>>,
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
        self.view.hand.take_if(|_| self.game.is_none());
        let Some(mut game) = self.game.take().or_else(|| stage.map(Playtest::new)) else {
            let advice = "A playtest needs waves, and a level with no errors. Press Generate first.";
            return layout::work_area(ui, |ui| layout::empty_state(ui, "Nothing to play yet", advice, |_| {}));
        };
        self.view.pass_frame(ui, &mut game);
        let results = self.results.get(&editor.workers, game.ended().to_vec(), game.results());
        let results = results.and_then(|own| own.as_ref().ok()).filter(|_| !game.ended().is_empty()).cloned();

        let mut restarts = false;
        layout::side_panel(ui, "playtest", |ui| {
            let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
            Panel::bottom("keep").frame(frame).show(ui, |ui| {
                Command::MakePlaytest.button_ui(ui, &mut view.commands);
                last_result_ui(ui, &game, results.as_deref().unwrap_or_default());
                ui.horizontal(|ui| {
                    let help = "Play the level as it is now, from its first wave.";
                    restarts = ui.button("Start Over").on_hover_text(help).clicked();
                    ui.add_enabled_ui(game.has_history(), |ui| keep_ui(ui, &game, editor));
                });
            });
            layout::scrolled(ui, |ui| {
                if let Some(wave) = coming_wave_ui(ui, &game) {
                    glyph::all_chips_ui(ui, &editor.document.project, wave);
                }
                self.view.orders_ui(ui, &mut game);
                self.view.shop_ui(ui, &mut game);
            });
        });
        layout::work_area(ui, |ui| {
            status::ui(ui, &game.stage, game.world());
            Panel::bottom("controls")
                .frame(theme::canvas(ui))
                .show(ui, |ui| self.view.controls_ui(ui, &mut game, retry_ui));
            self.view.board_ui(ui, &mut game);
        });
        if let Some(results) = results.filter(|own| !own.is_empty()) {
            view.playtest_results = Some((game.stage.clone(), results));
        }
        if restarts {
            *self = Self { view: self.view.for_another_game(), ..Self::default() };
            ui.ctx().request_repaint();
        } else {
            self.game = Some(game);
        }
    }
}

fn retry_ui(ui: &mut Ui, game: &mut Playtest) {
    let retry = ui.add_enabled(!game.is_untouched(), Button::new("Retry Wave"));
    if controls::is_used(ui, retry, "Go back to the start of this wave. Press again for the one before.", Key::R) {
        game.retry_wave();
    }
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
