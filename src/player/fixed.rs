//! The designer's own layout, or a recorded playtest.

use super::{Refusal, Run, Stage};
use crate::model::{Action, Build};
use crate::sim::{Point, TowerKind};

pub struct Fixed {
    /// Each with its first wave, counted from 0.
    steps: Vec<(usize, Action, TowerKind, Point)>,
}

impl Fixed {
    pub fn new(stage: &Stage, builds: &[Build]) -> Self {
        let step = |build: &Build| {
            (build.wave as usize - 1, build.action, stage.arena.tower_kind(&build.tower), build.at.into())
        };
        Self { steps: builds.iter().map(step).collect() }
    }

    /// A step that must wait for its wave or for gold holds up the rest. One past the tower limit is skipped.
    pub fn build(&self, stage: &Stage, run: &mut Run) {
        while let Some(&(wave, action, kind, at)) = self.steps.get(run.cursor) {
            if wave > run.wave || run.act(stage, action, kind, at) == Err(Refusal::TooDear) {
                return;
            }
            run.cursor += 1;
        }
    }
}
