//! How talking to a game can fail.

use std::process::ExitStatus;
use std::sync::Arc;

use crate::player::Halt;

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("the game's command is empty, or has an open quote")]
    NoCommand,
    #[error("the game \"{program}\" cannot be started: {cause}")]
    NotStarted { program: String, cause: std::io::Error },
    #[error("no loopback socket can be opened for the game: {0}")]
    NoSocket(std::io::Error),
    #[error(
        "level \"{0}\" has waves that overlap, building during waves, soldiers, spells or attacks on towers, which \
         single fights cannot show; use protocol 2 (--game-protocol 2)"
    )]
    NeedsWholeLevels(crate::model::LevelId),
    #[error("the game {how}{}", .last_words.as_ref().map(|line| format!("; it last printed: {line:.200}")).unwrap_or_default())]
    NoAnswer { how: Silence, last_words: Option<String> },
    #[error("the game answered {line:.200}, which makes no sense: {cause}")]
    Nonsense { line: String, cause: Nonsense },
}

#[derive(Debug, thiserror::Error)]
pub enum Silence {
    #[error("printed {0} lines that are not JSON objects")]
    Chatter(usize),
    #[error("gave no answer in {0} s (does it flush its output?)")]
    Timeout(u64),
    #[error("did not connect in {0} s (does it send WAVEWRIGHT_TOKEN as its first line to WAVEWRIGHT_PORT?)")]
    NotConnected(u64),
    #[error("stopped before it answered{}", .0.map(|status| format!(" ({status})")).unwrap_or_default())]
    Stopped(Option<ExitStatus>),
}

#[derive(Debug, thiserror::Error)]
pub enum Nonsense {
    #[error("{cause}, for an answer in protocol {protocol}")]
    Unreadable { protocol: u32, cause: serde_json::Error },
    #[error("the {what}'s id was {id}")]
    WrongId { what: &'static str, id: u64 },
    #[error("a number is negative or absurdly large")]
    OutOfBounds,
    #[error("it has {given} waves, and {sent} were sent")]
    WrongLength { given: usize, sent: usize },
}

impl From<GameError> for Halt {
    fn from(error: GameError) -> Self {
        Self::Judge(Arc::new(error))
    }
}
