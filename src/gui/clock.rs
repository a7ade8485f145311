//! The time of a level that is being watched or played, and its controls.

use egui::{Slider, Ui};

use super::widgets::inputs;
use crate::sim::Ticks;

const SPEEDS: [u32; 4] = [1, 2, 4, 8];
/// A frame that took longer than this, in seconds, counts as this long, so that a stall skips nothing.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Speed(pub u32);

impl Speed {
    pub fn ui(&mut self, ui: &mut Ui) {
        inputs::segments(ui, &mut self.0, SPEEDS.map(|speed| (speed, format!("{speed}×"))));
    }

    /// From the fastest, back to the slowest.
    pub fn step_up(&mut self) {
        self.0 = SPEEDS.into_iter().find(|&speed| speed > self.0).unwrap_or(SPEEDS[0]);
    }

    /// The level's seconds in this frame. It asks for another frame.
    pub fn frame_seconds(self, ui: &Ui) -> f64 {
        ui.ctx().request_repaint();
        f64::from(ui.input(|input| input.stable_dt).min(LONGEST_FRAME)) * f64::from(self.0)
    }
}

/// What a clock runs through: from one tick to another.
pub type Stretch = [Ticks; 2];

pub struct Clock {
    pub seconds: f64,
    pub speed: Speed,
    /// Where it will stop by itself, if it is playing.
    plays_until: Option<Ticks>,
}

impl Clock {
    pub fn new(speed: Speed) -> Self {
        Self { seconds: 0.0, speed, plays_until: None }
    }

    pub fn is_playing(&self) -> bool {
        self.plays_until.is_some()
    }

    pub fn play(&mut self, [start, end]: Stretch) {
        self.seconds = start.seconds();
        self.plays_until = Some(end);
    }

    /// Moves on by one frame. It stops at the end, so that an idle window does not repaint.
    pub fn advance(&mut self, ui: &Ui, [start, end]: Stretch) -> Ticks {
        if let Some(until) = self.plays_until.map(|until| until.min(end).seconds()) {
            self.seconds = (self.seconds + self.speed.frame_seconds(ui)).min(until);
            self.plays_until.take_if(|_| self.seconds >= until);
        }
        self.seconds = self.seconds.clamp(start.seconds(), end.seconds());
        Ticks::from_seconds(self.seconds)
    }

    pub fn play_button_ui(&mut self, ui: &mut Ui, stretch: Stretch) {
        let (symbol, name) = if self.is_playing() { ("⏸", "Pause") } else { ("⏵", "Play") };
        if ui.button(symbol).accessible_name(name).on_hover_text(name).clicked() {
            self.plays_until = self.plays_until.xor(Some(stretch[1]));
            if self.seconds >= stretch[1].seconds() {
                self.play(stretch);
            }
        }
    }

    /// Leaves `room` to its right.
    pub fn scrubber_ui(&mut self, ui: &mut Ui, [start, end]: Stretch, room: f32) -> egui::Response {
        ui.spacing_mut().slider_width = (ui.available_width() - room).max(40.0);
        let slider = Slider::new(&mut self.seconds, start.seconds()..=end.seconds()).show_value(false).smart_aim(false);
        let response = ui.add(slider).accessible_name("Time");
        self.plays_until.take_if(|_| response.dragged());
        response
    }
}
