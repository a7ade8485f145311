//! Sets up the replay of one wave against one of the players that it was measured on.

use std::sync::Arc;

use super::Reading;
use crate::model::Player;
use crate::player::{Builder, Draw, Halt, Stage, Standing, defence_before, grade};
use crate::sim::{Fast, Replay, Schedule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    Ranked(Standing),
    /// One of the crowd's own layouts.
    Layout(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub wave: usize,
    pub opponent: Opponent,
    /// For the load metric: scale the wave to the HP at which it starts to leak.
    pub at_the_edge: bool,
}

pub struct Viewing {
    pub choice: Choice,
    pub stage: Arc<Stage>,
    pub replay: Replay,
    /// This player's own result, in the level's metric.
    pub value: f64,
    pub player: String,
}

/// `choice.wave` must be one of the reading's.
pub fn prepare(reading: &Reading, choice: Choice) -> Result<Viewing, Halt> {
    let (stage, engine) = (&reading.stage, Fast(&reading.stage.arena));
    let players = Builder::draw(stage, &stage.level.player, Draw::Reported);
    let index = match choice.opponent {
        Opponent::Ranked(standing) => reading.assessment.report.waves[choice.wave].witnesses[standing as usize],
        Opponent::Layout(layout) => {
            (players.len() - stage.level.player.layouts().len() + layout).min(players.len() - 1)
        }
    };
    let lineups = stage.lineups();
    let defence = defence_before(stage, &engine, &players[index], &lineups[..=choice.wave])?;
    let mut schedule = Schedule::new(&stage.arena, &lineups[choice.wave]);
    let (_, value) = grade(&engine, stage.level.metric, &schedule, &defence)?;
    if choice.at_the_edge && value > 0.0 {
        schedule.hp_scale /= value;
    }
    let player = match (players[index].character(), &stage.level.player) {
        (Some((skill, taste)), _) => format!("Simulated player: skill {skill:.2}, {}", taste.describe()),
        (None, Player::Corners { .. }) => "The corners player".to_owned(),
        (None, _) => "A fixed layout".to_owned(),
    };
    Ok(Viewing {
        choice,
        stage: stage.clone(),
        replay: Replay::record(stage.arena.clone(), schedule, defence),
        value,
        player,
    })
}
