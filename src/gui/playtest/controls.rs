//! The strip below the playtest's map, and its keys.

use egui::{Button, Key, Label, Modifiers, Response, RichText, Ui};

use super::game::GameView;
use crate::editor::Playtest;
use crate::gui::theme::palette;
use crate::gui::widgets::{inputs, layout};
use crate::sim::Command;

/// Whether the key was pressed for the game, and not for a field or a dialog.
pub fn is_pressed(ui: &Ui, key: Key) -> bool {
    let is_free = !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.top_modal_layer().is_none());
    is_free && ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key))
}

/// The column of keys before a list of choices.
pub fn key_ui(ui: &mut Ui, key: Option<Key>) {
    ui.add_sized([13.0, 19.0], Label::new(RichText::new(key.map_or("", Key::name)).weak()));
}

/// Gives a button its key, and says whether either was used.
pub fn is_used(ui: &Ui, button: Response, help: &str, key: Key) -> bool {
    let is_keyed = button.enabled() && is_pressed(ui, key);
    let help = format!("{help}  {}", key.name());
    let is_used = button.on_hover_text(&help).on_disabled_hover_text(help).clicked() || is_keyed;
    if is_used {
        ui.ctx().request_repaint();
    }
    is_used
}

impl GameView {
    /// `add` puts more buttons to the left of Skip.
    pub fn controls_ui(&mut self, ui: &mut Ui, game: &mut Playtest, add: impl FnOnce(&mut Ui, &mut Playtest)) {
        let is_running = !game.is_waiting() && game.ending().is_none();
        ui.horizontal(|ui| {
            let (symbol, name) = if self.is_paused || !is_running { ("⏵", "Resume") } else { ("⏸", "Pause") };
            let pause = ui.add_enabled(is_running, Button::new(symbol)).accessible_name(name);
            self.is_paused ^= is_used(ui, pause, "Stop or start the clock. You can build while it stands.", Key::P);
            self.speed.ui(ui);
            if is_pressed(ui, Key::F) {
                self.speed.step_up();
            }
            layout::to_the_right(ui, |ui| {
                self.next_wave_ui(ui, game);
                let skip = ui.add_enabled(is_running, Button::new("Skip"));
                if is_used(ui, skip, "Let the clock run to the start of the next wave.", Key::K) {
                    game.skip();
                }
                add(ui, game);
                if let Some(refusal) = game.refusal() {
                    ui.add(
                        Label::new(RichText::new(format!("Not done: {refusal}.")).color(palette(ui).bad)).truncate(),
                    );
                }
            });
        });
    }

    fn next_wave_ui(&mut self, ui: &mut Ui, game: &mut Playtest) {
        if game.is_waiting() {
            let send = inputs::primary(ui, "Send Wave");
            if is_used(ui, send, "Start the clock.", Key::N) {
                game.send_wave();
                self.is_paused = false;
            }
        } else if game.stage.level.early_bonus.is_some() {
            let bonus = game.world().call_bonus(&game.stage.compiled).filter(|_| game.ending().is_none());
            let label =
                bonus.map_or("Call Early".to_owned(), |bonus| format!("Call Early +{:.0}", bonus.coins().floor()));
            let call = ui.add_enabled(bonus.is_some(), Button::new(label).min_size([104.0, 0.0].into()));
            if is_used(ui, call, "Once its countdown runs, start the next wave now, for gold.", Key::N) {
                _ = game.act(Command::CallWave);
            }
        }
    }
}
