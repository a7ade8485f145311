//! A level tried in the game: measured there, and corrected first if asked.

use super::{Game, GameSettings};
use crate::model::{Player, Project};
use crate::player::{Builder, Draw, Halt, LevelReport, Stage, measure};
use crate::search::{self, Progress};
use crate::sim::{Fast, FightError, Lineup};

pub struct Trial {
    /// The best waves found, whatever became of the game.
    pub lineups: Vec<Lineup>,
    /// What they measure in the game, or what stopped it.
    pub report: Result<LevelReport, Halt>,
    pub fights_in_game: u64,
}

/// Fails only if the game cannot be started.
pub fn trial(
    settings: &GameSettings,
    project: &Project,
    stage: &Stage,
    corrects: bool,
    progress: &Progress,
) -> Result<Trial, FightError> {
    let game = Game::start(settings, project, stage)?;
    let mut player = stage.level.player.clone();
    if let Player::Crowd(crowd) = &mut player {
        crowd.size = crowd.size.min(settings.players.max(3));
    }
    let reported = Builder::draw(stage, &player, Draw::Reported);
    let (lineups, halt) = match corrects {
        true => {
            search::correct(stage, &Builder::draw(stage, &player, Draw::Training), &game, &Fast(&stage.arena), progress)
        }
        false => (stage.lineups(), None),
    };
    let report = halt.map_or_else(|| measure(stage, &game, &reported, &lineups, &progress.abandoned), Err);
    Ok(Trial { lineups, report, fights_in_game: game.played() })
}
