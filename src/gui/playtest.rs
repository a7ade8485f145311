//! The Playtest tab: the designer plays the level.

use std::sync::Arc;

use egui::{Button, Color32, Ui};

use super::board::{Board, Camera};
use super::clock::Clock;
use super::theme::palette;
use super::view::View;
use super::widgets::{glyph, inputs, layout};
use crate::editor::{Editor, Ending, Notice, Playtest};
use crate::model::{Action, Layout, Player, Spot};
use crate::player::Run;
use crate::sim::TowerKind;

pub struct PlaytestTab {
    game: Option<Playtest>,
    /// The tower that a click on a free slot builds.
    in_hand: TowerKind,
    selected: Option<Spot>,
    clock: Clock,
    camera: Camera,
}

impl Default for PlaytestTab {
    fn default() -> Self {
        Self { game: None, in_hand: TowerKind(0), selected: None, clock: Clock::new(2), camera: Camera::default() }
    }
}

impl PlaytestTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View) {
        let stage = editor.reading().map(|reading| reading.stage.clone()).filter(|stage| stage.level.has_groups());
        // A game that has begun goes on with the level as it was then.
        self.game.take_if(|game| {
            let is_untouched = game.builds.is_empty() && game.results.is_empty() && game.fight.is_none();
            let is_outdated = stage.as_ref().is_none_or(|stage| !Arc::ptr_eq(stage, &game.stage));
            editor.current().is_none_or(|level| level.id != game.stage.level.id) || (is_untouched && is_outdated)
        });
        let Some(mut game) = self.game.take().or_else(|| stage.map(Playtest::new)) else {
            let advice = "A playtest needs waves, and a level with no errors. Press Generate first.";
            return layout::work_area(ui, |ui| layout::empty_state(ui, "Nothing to play yet", advice, |_| {}));
        };
        let mut restarts = false;
        layout::side_panel(ui, "playtest", |ui| {
            layout::scrolled(ui, |ui| {
                self.status_ui(ui, &mut game, editor);
                ui.add_enabled_ui(game.is_in_break(), |ui| self.shop_ui(ui, &mut game, editor));
                ui.separator();
                ui.horizontal(|ui| {
                    restarts = ui
                        .button("Start Over")
                        .on_hover_text("Play the level as it is now, from its first wave.")
                        .clicked();
                    ui.add_enabled_ui(!game.builds.is_empty(), |ui| keep_ui(ui, &game, editor));
                });
            });
        });
        layout::work_area(ui, |ui| self.board_ui(ui, &mut game, editor));
        if !game.results.is_empty() {
            view.playtest_results = Some((game.stage.level.id.clone(), game.results.clone()));
        }
        self.game = (!restarts).then_some(game);
    }

    fn status_ui(&mut self, ui: &mut Ui, game: &mut Playtest, editor: &mut Editor) {
        let (stage, colours) = (game.stage.clone(), palette(ui));
        let (level, lives) = (&stage.level, u64::from(stage.level.lives).saturating_sub(game.run.lives_lost));
        ui.heading(match game.ending() {
            Some(Ending::Won) => "You won".to_owned(),
            Some(Ending::Lost) => format!("You lost at wave {}", game.run.wave),
            None => format!("Wave {} of {}", game.run.wave + 1, level.waves.len()),
        });
        layout::meter(
            ui,
            lives as f64 / f64::from(level.lives),
            colours.good,
            "Lives",
            &format!("{lives} of {}", level.lives),
        );
        let (gold, earned) = (game.run.gold.coins(), game.run.earned.coins());
        layout::meter(ui, gold / earned.max(1.0), colours.warning, "Gold", &gold.floor().to_string());
        let (towers, most) = (game.run.towers().len(), level.tower_limit().min(level.map.slots.len()));
        layout::meter(ui, towers as f64 / most.max(1) as f64, colours.accent, "Towers", &format!("{towers} of {most}"));
        if let Some((value, wave)) = game.results.iter().zip(&level.waves).next_back() {
            let (metric, number) = (level.metric, game.results.len());
            layout::hint(
                ui,
                format!(
                    "Wave {number}: {} {}, for a target of {}.",
                    metric.format(*value),
                    metric.name(),
                    metric.format(wave.target)
                ),
            );
        }
        let Some(wave) = level.waves.get(game.run.wave).filter(|_| game.ending().is_none()) else { return };
        ui.horizontal(|ui| glyph::chips_ui(ui, &editor.document.project, &wave.groups));
        ui.horizontal(|ui| {
            if game.fight.is_some() {
                if ui.button("Skip").on_hover_text("Go to the end of this wave.").clicked() {
                    game.finish_wave();
                }
            } else if inputs::primary(ui, "Send Wave").clicked() {
                editor.notice = game.send_wave().err().map(Notice::error);
                self.clock.restart();
            }
            self.clock.speed_ui(ui);
        });
    }

    fn shop_ui(&mut self, ui: &mut Ui, game: &mut Playtest, editor: &mut Editor) {
        let (stage, gold) = (game.stage.clone(), game.run.gold);
        let arena = &stage.arena;
        let offer = |ui: &mut Ui, kind: TowerKind, label: String, is_held: bool| {
            let tower = &arena[kind];
            let help = format!(
                "{} HP every {:.2} s, within {} tiles",
                tower.damage.points(),
                tower.interval.seconds(),
                tower.range.tiles()
            );
            let button = Button::selectable(is_held, label).right_text(format!("{} gold", tower.cost.coins()));
            let row = ui.horizontal(|ui| {
                glyph::tower_ui(ui, kind.0, &tower.id.0);
                ui.add_enabled(tower.cost <= gold, button.min_size([ui.available_width(), 0.0].into()))
            });
            row.inner.on_hover_text(help).clicked()
        };
        if let Some((at, kind)) = self.selected.and_then(|at| Some((at, game.run.tower_at(at.into())?))) {
            layout::heading(ui, &format!("{} at {at}", arena[kind].id));
            for upgrade in arena.upgrades_of(kind) {
                if offer(ui, upgrade, format!("Upgrade to {}", arena[upgrade].id), false) {
                    act(game, editor, Action::Upgrade, upgrade, at);
                }
            }
            if ui.button(format!("Sell for {} gold", Run::refund(&stage, kind).coins())).clicked() {
                act(game, editor, Action::Sell, kind, at);
            }
        }
        layout::heading(ui, "Build");
        layout::hint(ui, "Choose a tower and click a slot. Click a standing tower to upgrade or sell it.");
        for kind in arena.tower_kinds().filter(|&kind| arena[kind].upgrades_from.is_none()) {
            if offer(ui, kind, arena[kind].id.to_string(), self.in_hand == kind) {
                self.in_hand = kind;
            }
        }
    }

    fn board_ui(&mut self, ui: &mut Ui, game: &mut Playtest, editor: &mut Editor) {
        let stage = game.stage.clone();
        let board = Board::show(ui, "Playtest map", ui.available_size(), &stage.level.map, Some(&mut self.camera));
        if let Some((replay, _)) = &mut game.fight {
            let now = self.clock.advance(ui, replay.outcome.duration);
            board.fight(replay, now);
            if !self.clock.is_playing {
                game.finish_wave();
            }
            return;
        }
        board.towers(&stage.arena, game.run.towers());
        self.selected
            .filter(|&at| game.run.tower_at(at.into()).is_some())
            .inspect(|&at| board.outline(at, Color32::WHITE));
        let near = |slot: &&Spot| board.pointer().is_some_and(|pointer| pointer.distance(**slot) < 0.6);
        let Some(&slot) = stage.level.map.slots.iter().find(near).filter(|_| game.is_in_break()) else { return };
        let in_hand = stage.arena.towers.get(self.in_hand.0).filter(|_| game.run.tower_at(slot.into()).is_none());
        in_hand.inspect(|tower| board.range(slot, tower.range.tiles()));
        if board.response.clicked() {
            self.selected = Some(slot);
            if in_hand.is_some() {
                act(game, editor, Action::Build, self.in_hand, slot);
            }
        }
    }
}

fn act(game: &mut Playtest, editor: &mut Editor, action: Action, kind: TowerKind, at: Spot) {
    editor.notice = game.act(action, kind, at).err().map(|refusal| Notice::error(format_args!("Not done: {refusal}.")));
}

fn keep_ui(ui: &mut Ui, game: &Playtest, editor: &mut Editor) {
    ui.menu_button("Keep as Player", |ui| {
        let Some(level) = editor.current_mut() else { return };
        let builds = game.builds.clone();
        if let Player::Crowd(crowd) = &mut level.player
            && ui.button("Add to the Crowd").on_hover_text("Your run becomes one more player in the crowd.").clicked()
        {
            crowd.layouts.push(Layout { name: format!("Playtest {}", crowd.layouts.len() + 1), builds });
            editor.notice = Some(Notice::info("Your run has joined the crowd."));
        } else if ui
            .button("Make It the Only Player")
            .on_hover_text("Waves will be measured and generated against your run.")
            .clicked()
        {
            level.player = Player::Fixed { builds };
            editor.notice = Some(Notice::info("Your run is now this level's fixed player."));
        }
    });
}
