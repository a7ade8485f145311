//! Measures a level's waves as they stand, and explains what is wrong with them.

use std::sync::atomic::AtomicBool;

use super::reasons::doubts;
use super::{Concern, Note, explain};
use crate::model::{Level, Project};
use crate::player::{Builder, Counted, Draw, Halt, LevelReport, Simulator, Stage, measure};

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// Its `fights` include those that the notes took.
    pub report: LevelReport,
    pub notes: Vec<Note>,
}

pub fn assess(stage: &Stage, cancel: &AtomicBool) -> Result<Assessment, Halt> {
    let players = Builder::draw(stage, &stage.level.player, Draw::Reported);
    let report = measure(stage, &Simulator, &players, &stage.lineups(), cancel)?;
    Assessment::of(stage, &players, report)
}

impl Assessment {
    /// `report` is what the reported `players` measured on the stage's waves.
    pub fn of(stage: &Stage, players: &[Builder], mut report: LevelReport) -> Result<Self, Halt> {
        let judge = Counted::new(&Simulator);
        let notes = explain(stage, &judge, players, &stage.lineups(), &report)?;
        report.fights += judge.fights();
        Ok(Self { report, notes })
    }

    /// With the figures and verdicts of the designer's game in place of our simulator's, if it has judged the level
    /// as it stands.
    pub fn or_judgement(self, project: &Project, level: &Level) -> Self {
        let Some(judgement) = project.judgement(level) else { return self };
        let report = self.report.overruled_by(level, judgement);
        let waves = report.waves.iter().zip(&self.report.waves).enumerate();
        let misses = waves.filter(|(_, (game, _))| game.misses()).map(|(wave, (game, ours))| {
            let [target, game, ours] =
                [game.target, game.measured, ours.measured].map(|value| level.metric.format(value));
            let text = format!("the game measures {game} for a target of {target}, where our simulator has {ours}");
            Note { wave, concern: Concern::Miss, text }
        });
        let mut notes = Vec::from_iter(misses.chain(doubts(level, &report)));
        notes.sort_by_key(|note| note.wave);
        Self { notes, report }
    }
}
