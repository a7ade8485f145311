//! Measures a level's waves as they stand, and explains what is wrong with them.

use std::sync::atomic::AtomicBool;

use super::{Note, explain};
use crate::player::{Builder, Draw, Halt, LevelReport, Stage, measure};
use crate::sim::{Counted, Fighter};

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// Its `fights` include those that the notes took.
    pub report: LevelReport,
    pub notes: Vec<Note>,
}

pub fn assess(stage: &Stage, fighter: &dyn Fighter, cancel: &AtomicBool) -> Result<Assessment, Halt> {
    let players = Builder::draw(stage, &stage.level.player, Draw::Reported);
    let report = measure(stage, fighter, &players, &stage.lineups(), cancel)?;
    Assessment::of(stage, fighter, &players, report)
}

impl Assessment {
    /// `report` is what the reported `players` measured on the stage's waves.
    pub fn of(
        stage: &Stage,
        fighter: &dyn Fighter,
        players: &[Builder],
        mut report: LevelReport,
    ) -> Result<Self, Halt> {
        let fighter = Counted::new(fighter);
        let notes = explain(stage, &fighter, players, &stage.lineups(), &report)?;
        report.fights += fighter.fights();
        Ok(Self { report, notes })
    }
}
