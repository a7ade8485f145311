//! Our simulator standing in for a slow game, with enemies made as much tougher as they proved to be there.

use crate::player::{Builder, Halt, Judge, Play, Playthrough, Run, Stage};
use crate::sim::Script;

/// The HP multiplier is looked for in steps of 3%, up to this many from the last.
const STEPS: usize = 48;
/// How far apart the biases of neighbours on the panel are.
const DOUBT: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Surrogate {
    pub bias: f64,
}

impl Surrogate {
    /// For one of a panel. Its members meet it at biases on both sides of its own, since it is only roughly the game,
    /// and a wave that is on target at one exact bias is seldom on target there.
    pub fn for_panelist(self, place: usize, panel: usize) -> Self {
        Self { bias: self.bias * (1.0 + DOUBT * (place as f64 - (panel - 1) as f64 / 2.0)) }
    }

    /// The least change of bias after which `measure` gives what the game gave, or passes it.
    pub fn matching<E>(self, in_game: f64, measure: impl Fn(&Self) -> Result<f64, E>) -> Result<Self, E> {
        let (mut own, first) = (self, measure(&self)?);
        let (step, mut value) = (if first < in_game { 1.03 } else { 1.0 / 1.03 }, first);
        for _ in 0..STEPS {
            if (value - in_game) * (first - in_game) <= 0.0 {
                break;
            }
            own.bias = (own.bias * step).clamp(1.0 / 16.0, 16.0);
            value = measure(&own)?;
        }
        Ok(own)
    }
}

impl Judge for Surrogate {
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt> {
        Ok(Box::new(Playthrough::new(stage, player, from.clone(), script).biased(self.bias)))
    }
}
