//! The designer plays the level: builds in each break, then sends the wave.

use std::sync::Arc;

use crate::model::{Action, Build, Spot};
use crate::player::{Refusal, Run, Stage, grade};
use crate::sim::{Fast, FightError, Replay, Schedule, TowerKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    Lost,
}

pub struct Playtest {
    pub stage: Arc<Stage>,
    pub run: Run,
    /// A `fixed` player with these does just what the designer did.
    pub builds: Vec<Build>,
    /// For each wave played, in the level's metric.
    pub results: Vec<f64>,
    /// The wave under way, and the result that it will have.
    pub fight: Option<(Replay, f64)>,
}

impl Playtest {
    pub fn new(stage: Arc<Stage>) -> Self {
        Self { run: Run::new(&stage), stage, builds: Vec::new(), results: Vec::new(), fight: None }
    }

    pub fn ending(&self) -> Option<Ending> {
        if self.run.is_lost(&self.stage) {
            Some(Ending::Lost)
        } else {
            (self.run.wave == self.stage.level.waves.len()).then_some(Ending::Won)
        }
    }

    pub fn is_in_break(&self) -> bool {
        self.fight.is_none() && self.ending().is_none()
    }

    /// Only in a break.
    pub fn act(&mut self, action: Action, kind: TowerKind, at: Spot) -> Result<(), Refusal> {
        self.run.act(&self.stage, action, kind, at.into())?;
        self.builds.push(Build {
            tower: self.stage.arena[kind].id.clone(),
            at,
            wave: self.run.wave as u32 + 1,
            action,
        });
        Ok(())
    }

    /// Only in a break.
    pub fn send_wave(&mut self) -> Result<(), FightError> {
        let (stage, defence) = (&self.stage, self.run.defence(&self.stage));
        let schedule = Schedule::of(&stage.arena, &stage.level.waves[self.run.wave]);
        let (_, value) = grade(&Fast(&stage.arena), stage.level.metric, &schedule, defence)?;
        self.fight = Some((Replay::record(stage.arena.clone(), schedule, defence.clone()), value));
        Ok(())
    }

    pub fn finish_wave(&mut self) {
        if let Some((replay, value)) = self.fight.take() {
            self.run.finish_wave(&self.stage, &replay.outcome);
            self.results.push(value);
        }
    }
}
