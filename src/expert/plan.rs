//! What the search changes: the towers to get, and the waves to call early.

use crate::model::{Call, Layout};
use crate::player::{Builder, Stage, Step, layout_of};
use crate::sim::RecordedCommand;

/// The expert's heroes, spells and rally points are left to a simulated player of this skill.
pub const SKILL: f64 = 1.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// In the order of their waves.
    pub calls: Vec<Call>,
}

/// How much of one plan is the same in another.
#[derive(Clone, Copy)]
pub struct Common {
    pub steps: usize,
    /// So many waves, from the first, are called alike.
    pub waves: usize,
}

impl Plan {
    /// The one that leads to the same towers and calls as these commands.
    pub fn from_history(stage: &Stage, history: &[RecordedCommand]) -> Self {
        Self { steps: Step::from_history(history), calls: layout_of(stage, history).calls }
    }

    pub fn player(&self, stage: &Stage) -> Builder {
        let commands = Layout { calls: self.calls.clone(), borrowed_orders: Some(SKILL), ..Layout::default() };
        Builder::planned_with(stage, self.steps.clone(), &commands)
    }

    pub fn common_with(&self, other: &Self) -> Common {
        let calls = self.calls.iter().zip(&other.calls).take_while(|(a, b)| a == b).count();
        let first_apart = [self, other].into_iter().filter_map(|plan| plan.calls.get(calls));
        Common {
            steps: self.steps.iter().zip(&other.steps).take_while(|(a, b)| a == b).count(),
            waves: first_apart.map(|call| call.wave as usize - 1).min().unwrap_or(usize::MAX),
        }
    }
}

/// Each wave as soon as it can be called.
pub fn every_call(stage: &Stage) -> Vec<Call> {
    let delays = stage.compiled.terms.delays.iter().zip(1..).skip(1);
    delays.map(|(delay, wave)| Call { wave, early: delay.short_seconds() }).filter(|call| call.early > 0.0).collect()
}
