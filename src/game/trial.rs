//! A level tried in the game: measured there, and corrected first if asked.

use super::fights::FightJudge;
use super::levels::LevelJudge;
use super::line::Line;
use super::{GameError, GameSettings, Protocol};
use crate::model::{Player, Project};
use crate::player::{Builder, Draw, Halt, Judge, LevelReport, Source, Stage, measure};
use crate::search::{self, Progress};
use crate::sim::Lineup;

pub struct Trial {
    /// The best waves found, whatever became of the game.
    pub lineups: Vec<Lineup>,
    /// What they measure in the game, or what stopped it.
    pub report: Result<LevelReport, Halt>,
    pub fights_in_game: u64,
}

impl Trial {
    /// Gives the level, which `stage` was made from, its new waves and the game's figures. Counts the waves changed.
    pub fn keep(&self, stage: &Stage, project: &mut Project, level: usize) -> usize {
        let changed = stage.store(&self.lineups, &mut project.levels[level]);
        if let Ok(report) = &self.report {
            project.levels[level].judgement = report.judgement(project.basis_of_play(&project.levels[level]));
        }
        changed
    }
}

/// Fails only if the game cannot be started, or its protocol cannot show this level.
pub fn trial(
    settings: &GameSettings,
    project: &Project,
    stage: &Stage,
    corrects: bool,
    progress: &Progress,
) -> Result<Trial, GameError> {
    settings.suit(&stage.level)?;
    let line = Line::open(settings, project, stage)?;
    let judge = |draw| -> Box<dyn Judge> {
        match settings.protocol {
            Protocol::Fights => Box::new(FightJudge(&line, draw)),
            Protocol::Levels => Box::new(LevelJudge(&line, draw)),
        }
    };
    let (lineups, halt) = match corrects {
        true => search::correct(stage, &players(settings, stage, Draw::Training), &*judge(Draw::Training), progress),
        false => (stage.lineups(), None),
    };
    let reported = players(settings, stage, Draw::Reported);
    let report = halt.map_or_else(|| measure(stage, &*judge(Draw::Reported), &reported, &lineups, &progress.abandoned), Err);
    let source = Source::Game { protocol: settings.protocol as u32, seeds: settings.seeds };
    let report = report.map(|report| LevelReport { source, fights: line.fights(), ..report });
    Ok(Trial { lineups, report, fights_in_game: line.fights() })
}

/// A smaller crowd, or one player once, since the game rolls its own dice.
fn players(settings: &GameSettings, stage: &Stage, draw: Draw) -> Vec<Builder> {
    match stage.level.player.clone() {
        Player::Crowd(mut crowd) => {
            crowd.size = crowd.size.min(settings.players.max(3));
            Builder::draw(stage, &Player::Crowd(crowd), draw)
        }
        one => Builder::draw(stage, &one, Draw::Reported).into_iter().take(1).collect(),
    }
}
