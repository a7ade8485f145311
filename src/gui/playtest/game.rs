//! A game on screen, as both the Playtest tab and the play window show it.

use egui::Ui;

use crate::editor::{Hand, Playtest};
use crate::gui::board::Camera;
use crate::gui::clock::Speed;
use crate::gui::theme::palette;
use crate::gui::widgets::layout;
use crate::model::{Ending, Wave};
use crate::sim::{Placed, Point};

pub struct GameView {
    /// The tower that a click on a free slot builds, by its place in the shop.
    pub(super) tower: usize,
    /// What the next click uses instead.
    pub(super) hand: Option<Hand>,
    pub(super) selected: Option<Point>,
    pub(super) speed: Speed,
    pub(super) is_paused: bool,
    pub(super) camera: Camera,
    pub(super) hides_coordinates: bool,
}

impl Default for GameView {
    fn default() -> Self {
        Self {
            tower: 0,
            hand: None,
            selected: None,
            speed: Speed(1),
            is_paused: false,
            camera: Camera::default(),
            hides_coordinates: false,
        }
    }
}

impl GameView {
    pub fn for_a_tester() -> Self {
        Self { hides_coordinates: true, ..Self::default() }
    }

    pub(super) fn for_another_game(&self) -> Self {
        Self { speed: self.speed, camera: self.camera, ..Self::default() }
    }

    /// The place in the shop of the tower that a click would build.
    pub fn tower_in_hand(&self) -> Option<usize> {
        self.hand.is_none().then_some(self.tower)
    }

    pub fn pass_frame(&self, ui: &Ui, game: &mut Playtest) {
        if !self.is_paused && !game.is_waiting() && game.ending().is_none() {
            game.pass(self.speed.frame_seconds(ui));
        }
    }

    /// The selected tower.
    pub(super) fn standing(&self, game: &Playtest) -> Option<Placed> {
        self.selected.and_then(|at| Some(Placed { kind: game.world().tower_at(at)?, at }))
    }
}

/// The heading over the wave to get ready for. Gives that wave, if there is one.
pub fn coming_wave_ui<'a>(ui: &mut Ui, game: &'a Playtest) -> Option<&'a Wave> {
    let world = game.world();
    let Some(wave) = game.coming_wave() else {
        ui.heading(match game.ending() {
            Some(Ending::Won) => "You won".to_owned(),
            Some(Ending::Lost) => format!("You lost at wave {}", world.wave() + 1),
            Some(Ending::Left) | None => "The last wave is on".to_owned(),
        });
        return None;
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
    Some(&game.stage.level.waves[wave])
}
