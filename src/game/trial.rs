//! A level tried in the game: measured there, and corrected first if asked.

use super::levels::LevelJudge;
use super::line::Line;
use super::{GameError, GameSettings, MOST_SEEDS};
use crate::model::{Player, Project};
use crate::player::{Builder, Draw, Halt, LevelReport, Source, Stage, measure};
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

/// Fails only if the game cannot be started.
pub fn trial(
    settings: &GameSettings,
    project: &Project,
    stage: &Stage,
    corrects: bool,
    progress: &Progress,
) -> Result<Trial, GameError> {
    let seeds_each = if stage.level.player.is_crowd() { settings.seeds() } else { 1 };
    let line = Line::open(settings, project, stage, seeds_each, &progress.abandoned)?;
    let judge = &LevelJudge(&line);
    let (lineups, halt) = match corrects {
        true => search::correct(stage, &players(settings, stage, Draw::Training), judge, progress),
        false => (stage.lineups(), None),
    };
    let reported = players(settings, stage, Draw::Reported);
    let report = halt.map_or_else(|| measure(stage, judge, &reported, &lineups, &progress.abandoned), Err);
    let source = Source::Game { seeds: settings.seeds() };
    let report = report.map(|report| LevelReport { source, fights: line.fights(), ..report });
    Ok(Trial { lineups, report, fights_in_game: line.fights() })
}

/// Each one's dice are its first seed in the game, where fitting and reporting share none. A crowd is made smaller, and
/// each member gets all the seeds. One player plays once with each, so that its figures show their spread.
fn players(settings: &GameSettings, stage: &Stage, draw: Draw) -> Vec<Builder> {
    let first = u64::from(if draw == Draw::Training { MOST_SEEDS + 1 } else { 1 });
    match stage.level.player.clone() {
        Player::Crowd(mut crowd) => {
            crowd.size = crowd.size.min(settings.players.max(3));
            Builder::draw(stage, &Player::Crowd(crowd), draw).iter().map(|member| member.with_dice(first)).collect()
        }
        one => {
            let player = &Builder::draw(stage, &one, draw)[0];
            let plays = if settings.seeds() == 1 { 1 } else { draw.plays(settings.seeds()) };
            (0..plays).map(|play| player.with_dice(first + u64::from(play))).collect()
        }
    }
}
