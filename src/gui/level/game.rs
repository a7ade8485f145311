//! The designer's own game as the judge. Its command is this computer's setting, and runs only at a press of a button.

use crate::editor::Editor;
use crate::gui::widgets::{Form, layout};
use crate::model::Bounds;

pub fn ui(form: &mut Form, editor: &mut Editor) {
    let game = &mut editor.preferences.game;
    let help = "Runs your game headless, as in: python3 game.py. It is kept on this computer, never in the project.";
    if let Some(command) = form.text(("", "Command", help), &game.command) {
        game.command = command;
    }
    form.number(
        ("", "Game seeds", "Each fight is averaged over this many seeds."),
        &mut game.seeds,
        Bounds(1.0, 1e3),
        "",
    );
    form.number(("", "Timeout", "How long to wait for one fight."), &mut game.patience, Bounds(1.0, 3_600.0), "s");
    form.number(
        ("", "Game crowd", "A crowd is cut to this many simulated players."),
        &mut game.players,
        Bounds(3.0, 2_001.0),
        "players",
    );
    if game.command.is_empty() {
        return layout::hint(form.ui, "Give a command, and your game can judge the waves.");
    }
    form.ui.add_enabled_ui(!editor.searches.is_busy(), |ui| {
        if ui
            .button("Measure in Game")
            .on_hover_text("Draw what your game makes of these waves on the curve.")
            .clicked()
        {
            editor.try_in_game(false);
        }
        if ui.button("Fit to Game").on_hover_text("Change the waves until they meet the curve in your game.").clicked()
        {
            editor.try_in_game(true);
        }
    });
}
