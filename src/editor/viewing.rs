//! Sets up the replay of a level as one of the players that it was measured on played it.

use std::sync::Arc;

use super::Reading;
use crate::model::Player;
use crate::player::{Builder, Draw, Halt, Play, Playthrough, Run, Stage, Standing, grade};
use crate::search::Progress;
use crate::sim::{Replay, Tally, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    Ranked(Standing),
    /// One of the crowd's own layouts.
    Layout(usize),
    /// The one player, with the dice that a playtest rolls.
    FirstPlay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The wave by which the opponent is ranked, and whose result is given.
    pub wave: usize,
    pub opponent: Opponent,
    /// For the load metric: scale the wave to the HP at which it starts to leak.
    pub at_the_edge: bool,
}

pub struct Viewing {
    pub choice: Choice,
    pub stage: Arc<Stage>,
    pub replay: Replay,
    /// This player's own result in the chosen wave, in the level's metric.
    pub value: f64,
    pub player: String,
}

impl Viewing {
    /// What the chosen wave did.
    pub fn tally(&self) -> Tally {
        self.replay.waves[&self.choice.wave].tally
    }
}

/// `choice.wave` must be one of the reading's.
pub fn prepare(reading: &Reading, choice: Choice, progress: &Progress) -> Result<Viewing, Halt> {
    let stage = &reading.stage;
    let players = Builder::draw(stage, &stage.level.player, Draw::Reported);
    let index = match choice.opponent {
        Opponent::Ranked(standing) => reading.assessment.report.waves[choice.wave].witnesses[standing as usize],
        Opponent::Layout(layout) => {
            (players.len() - stage.level.player.layouts().len() + layout).min(players.len() - 1)
        }
        Opponent::FirstPlay => 0,
    };
    let (player, script) = (&players[index], stage.script());
    let mut play = Playthrough::new(stage, player, Run::new(stage, player.dice), &script);
    (0..choice.wave).try_for_each(|_| play.next_wave())?;
    let (_, value) = grade(&mut play, stage.level.metric)?;
    let toughened = (choice.at_the_edge && value > 0.0).then(|| (choice.wave, 1.0 / value));
    let deeds = match toughened {
        Some((_, multiplier)) => play.deeds_when_multiplied(multiplier),
        None => play.run().clone().finish(stage, player, &script, &mut (), &progress.abandoned)?.deeds,
    };
    let start = World::new(&stage.arena, player.dice);
    let replay = Replay::record(stage.arena.clone(), script.clone(), start, deeds, toughened, || progress.is_stopped());
    let mut name = match (player.character(), &stage.level.player) {
        (Some((skill, taste)), _) => format!("Simulated player: skill {skill:.2}, {}", taste.describe()),
        (None, Player::Corners { .. }) => "The corners player".to_owned(),
        (None, _) => "A fixed layout".to_owned(),
    };
    if players.len() > 1 && !matches!(stage.level.player, Player::Crowd(_)) {
        name += &format!(", play {} of {}", index + 1, players.len());
    }
    Ok(Viewing { choice, stage: stage.clone(), replay: replay.ok_or(Halt::Cancelled)?, value, player: name })
}
