//! Measures a level's waves as they stand, and explains what is wrong with them.

use std::sync::atomic::AtomicBool;

use super::reasons::{Concern, Note, clear_rate_note, doubts, explain};
use crate::model::{Level, Player, Project};
use crate::player::{Builder, Counted, Draw, Halt, Ledger, LevelReport, Simulator, Stage};

/// A clear rate is missed if it is this far from the wanted one, beyond two standard errors.
const CLEAR_RATE_TOLERANCE: f64 = 0.03;

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// Its `fights` include those that the notes took.
    pub report: LevelReport,
    pub notes: Vec<Note>,
}

pub fn assess(stage: &Stage, ledger: &Ledger, cancel: &AtomicBool) -> Result<Assessment, Halt> {
    let report = ledger.measure(stage, &stage.lineups(), usize::MAX, cancel)?;
    Assessment::of(stage, &Builder::draw(stage, &stage.level.player, Draw::Reported), report, cancel)
}

impl Assessment {
    /// `report` is what the reported `players` measured on the stage's waves.
    pub fn of(stage: &Stage, players: &[Builder], mut report: LevelReport, cancel: &AtomicBool) -> Result<Self, Halt> {
        let judge = Counted::new(&Simulator);
        let notes = explain(stage, &judge, players, &stage.lineups(), &report, cancel)?;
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
        let mut notes = Vec::from_iter(misses.chain(doubts(level, &report)).chain(clear_rate_note(level, &report)));
        notes.sort_by_key(|note| note.wave);
        Self { notes, report }
    }
}

pub struct ClearRateMiss {
    pub wanted: f64,
    pub cleared: f64,
    members: usize,
}

impl ClearRateMiss {
    /// `None` if so many simulated players cannot tell the two shares apart.
    pub fn between(wanted: f64, cleared: f64, members: usize) -> Option<Self> {
        let error = (wanted * (1.0 - wanted) / members as f64).sqrt();
        ((cleared - wanted).abs() > 2.0 * error + CLEAR_RATE_TOLERANCE).then_some(Self { wanted, cleared, members })
    }
}

impl std::fmt::Display for ClearRateMiss {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (cleared, wanted) = (100.0 * self.cleared, 100.0 * self.wanted);
        write!(f, "{cleared:.0}% of {} simulated players clear it, where {wanted:.0}% should", self.members)
    }
}

pub fn missed_clear_rate(level: &Level, report: &LevelReport) -> Option<ClearRateMiss> {
    let cleared = report.clear_rate().filter(|_| level.has_groups())?;
    ClearRateMiss::between(level.wanted_clear_rate()?, cleared, report.members)
}

/// What is wrong with the variants that a level asks for.
pub fn faults_of_variants(project: &Project, level: &Level) -> Vec<String> {
    if project.variants_are_stale(level) {
        let state = if level.variants_basis == 0 { "missing" } else { "out of date" };
        return vec![format!("its variants (difficulties, pools or endless play) are {state}; `generate` finds them")];
    }
    let members = if let Player::Crowd(crowd) = &level.player { crowd.size as usize } else { 1 };
    let misses = level.difficulties.iter().filter_map(|difficulty| {
        let miss = ClearRateMiss::between(difficulty.clear_rate, difficulty.cleared?, members)?;
        Some(format!("difficulty {}: {miss}", difficulty.name))
    });
    misses.collect()
}
