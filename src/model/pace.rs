//! A level's pace: where its curve rests, and the pauses that follow from it.

use super::{DelayFrom, Level, Method, Wave};

/// Seconds before a wave that is harder than the last, and before a rest, a finale or a wave with a feature.
const PRESSING: f64 = 6.0;
const BEFORE_A_REST: f64 = 18.0;
const BEFORE_AN_EVENT: f64 = 14.0;

impl Level {
    /// Whether the drawn curve dips at this wave, by as much as a player would notice.
    pub fn is_rest(&self, wave: usize) -> bool {
        wave > 0 && self.waves[wave - 1].target - self.waves[wave].target >= self.metric.step() - 1e-9
    }

    /// Gives the waves pauses that follow the curve. A delay that the designer has set stays, and a level whose delays
    /// were all set before any search is left alone.
    pub fn set_pauses(&mut self) {
        let usual = Wave::new(0.0).delay;
        let is_timed_by_hand = self.waves.iter().any(|wave| wave.paced_delay.is_none() && wave.delay != usual);
        let is_wanted = self.rules.shape && self.rules.pauses && self.search.method == Method::Evolve;
        if is_timed_by_hand || !is_wanted || self.delay_from != DelayFrom::Clear {
            return;
        }
        for index in 1..self.waves.len() {
            let pause = match index {
                _ if self.is_rest(index) => BEFORE_A_REST,
                _ if index + 1 == self.waves.len() || self.features(index).next().is_some() => BEFORE_AN_EVENT,
                _ if self.waves[index].target > self.waves[index - 1].target => PRESSING,
                _ => usual,
            };
            let wave = &mut self.waves[index];
            if !wave.locked && wave.paced_delay.is_none_or(|paced| paced == wave.delay) {
                (wave.delay, wave.paced_delay) = (pause, Some(pause));
            }
        }
    }
}
