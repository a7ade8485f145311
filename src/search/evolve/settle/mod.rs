//! Shows a wave to all the players, and changes its counts until it is on target.
//!
//! A crowd's load is found `by_poll`, a few players at a time. All else is played out in full, `by_trial`.

mod by_poll;
mod by_trial;

use super::brief::{Brief, Correction};
use super::cost::Cost;
use crate::player::Halt;
use crate::search::evaluator::{Forecast, Reading};
use crate::sim::Lineup;

/// When a wave's counts may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resize {
    Never,
    IfOff,
    UntilCentred,
}

/// A wave whose results on all the players are known.
#[derive(Clone)]
pub struct Fitted {
    pub lineup: Lineup,
    pub reading: Reading,
    pub cost: Cost,
    /// The logarithm of how many times too hard it is.
    pub excess: f64,
    is_centred: bool,
}

impl Brief<'_> {
    /// The best wave with these groups. The forecast learns from it.
    pub fn settle(
        &self,
        forecast: &mut Forecast,
        lineup: &Lineup,
        correction: Correction,
        resize: Resize,
    ) -> Result<Fitted, Halt> {
        let brief = Brief { genome: self.genome.keeping_groups_of(lineup), ..*self };
        let is_polled = self.aim.load.is_some() && self.evaluator.training.is_crowd();
        let settle = if is_polled { by_poll::settle } else { by_trial::settle };
        let mut fitted = settle(&brief, forecast, lineup, correction, resize)?;
        forecast.learn(&fitted.lineup, fitted.reading.load);
        if resize == Resize::UntilCentred || fitted.lineup != *lineup {
            self.charge_for_features(&mut fitted.cost, &fitted.lineup)?;
        }
        Ok(fitted)
    }

    /// The wave with these groups that is forecast to be on target.
    fn resized(&self, forecast: &Forecast, lineup: &Lineup, correction: Correction) -> Lineup {
        let genome = self.genome;
        genome.express(&genome.sized(&genome.genes_of(lineup), |lineup| self.excess(forecast, lineup, correction)))
    }

    fn judge(&self, forecast: &Forecast, lineup: Lineup, reading: Reading) -> Fitted {
        let peak = forecast.peak(&lineup);
        let mut cost = self.on_paper(forecast, &lineup, &peak);
        let is_centred = cost.charge_reading(&self.evaluator.training, &self.aim, &reading);
        let excess = reading.load - self.aim.wanted_load(peak.enemies);
        // An unfair wave is too hard, however little it leaks.
        let excess = if cost.unfair > 0.0 { excess.max(0.05) } else { excess };
        Fitted { lineup, reading, cost, excess, is_centred }
    }
}
