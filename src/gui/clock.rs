//! The time of a fight that is being watched, and its controls.

use egui::{Slider, Ui};

use super::widgets::inputs;
use crate::sim::Ticks;

pub struct Clock {
    pub seconds: f64,
    pub is_playing: bool,
    speed: u32,
}

impl Clock {
    pub fn new(speed: u32) -> Self {
        Self { seconds: 0.0, is_playing: false, speed }
    }

    pub fn restart(&mut self) {
        (self.seconds, self.is_playing) = (0.0, true);
    }

    /// Moves on by one frame. It stops at `end`, so that an idle window does not repaint.
    pub fn advance(&mut self, ui: &Ui, end: Ticks) -> Ticks {
        if self.is_playing {
            self.seconds += f64::from(ui.input(|input| input.stable_dt).min(0.25)) * f64::from(self.speed);
            self.is_playing = self.seconds < end.seconds();
            ui.ctx().request_repaint();
        }
        self.seconds = self.seconds.min(end.seconds());
        Ticks::from_seconds(self.seconds)
    }

    pub fn play_button_ui(&mut self, ui: &mut Ui, end: Ticks) {
        let (symbol, name) = if self.is_playing { ("⏸", "Pause") } else { ("⏵", "Play") };
        if ui.button(symbol).accessible_name(name).on_hover_text(name).clicked() {
            self.is_playing ^= true;
            if self.seconds >= end.seconds() {
                self.restart();
            }
        }
    }

    pub fn speed_ui(&mut self, ui: &mut Ui) {
        inputs::segments(ui, &mut self.speed, [1, 2, 4, 8].map(|speed| (speed, format!("{speed}×"))));
    }

    /// Leaves `room` to its right.
    pub fn scrubber_ui(&mut self, ui: &mut Ui, end: Ticks, room: f32) -> egui::Response {
        ui.spacing_mut().slider_width = (ui.available_width() - room).max(40.0);
        let slider = Slider::new(&mut self.seconds, 0.0..=end.seconds().max(0.01)).show_value(false).smart_aim(false);
        let response = ui.add(slider).accessible_name("Time");
        self.is_playing &= !response.dragged();
        response
    }
}
