//! How talking to a game can fail.

use std::fmt::Display;
use std::process::ExitStatus;
use std::sync::Arc;

use crate::player::Halt;

pub const HOW_TO_MOVE: &str = "protocol 1, of single fights, is gone: answer each \"play\" request with {\"id\": ..., \
    \"waves\": [{\"leaks\": ..., \"gold\": ...}, ...]}, as \"Moving from protocol 1\" in docs/your-game.md shows";

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("the game's command is empty, or has an open quote")]
    NoCommand,
    #[error("the game \"{program}\" cannot be started: {cause}")]
    NotStarted { program: String, cause: std::io::Error },
    #[error("no loopback socket can be opened for the game: {0}")]
    NoSocket(std::io::Error),
    #[error("the game {how}{}{}", clause("; it last printed: ", .last_words), clause("; ", .passed_over))]
    NoAnswer { how: Silence, last_words: Option<String>, passed_over: Option<Box<Misprint>> },
    /// A game that knows no `play` request ends, or keeps silent, at the first.
    #[error("{0}. It has answered no request; if it was written for \"fight\" requests, {HOW_TO_MOVE}")]
    NeverAnswered(Box<GameError>),
    #[error("the game answered {line}, which makes no sense: {cause}")]
    Nonsense { line: String, cause: Nonsense },
    #[error("the game was cancelled")]
    Cancelled,
}

fn clause(opening: &str, rest: &Option<impl Display>) -> String {
    rest.as_ref().map(|rest| format!("{opening}{rest}")).unwrap_or_default()
}

/// A line that was taken for the game's log, but may be an answer gone wrong.
#[derive(Debug, thiserror::Error)]
#[error("its line {line} was taken as a log, since it makes no sense as an answer: {cause}")]
pub struct Misprint {
    pub line: String,
    pub cause: Nonsense,
}

#[derive(Debug, thiserror::Error)]
pub enum Silence {
    #[error("gave no answer in {seconds} s, but printed {lines} lines that are not JSON objects")]
    Chatter { seconds: u64, lines: u64 },
    #[error("gave no answer in {0} s (does it flush its output?)")]
    Timeout(u64),
    #[error("did not connect in {0} s (does it send WAVEWRIGHT_TOKEN as its first line to WAVEWRIGHT_PORT?)")]
    NotConnected(u64),
    #[error("stopped before it answered{}", .0.map(|status| format!(" ({status})")).unwrap_or_default())]
    Stopped(Option<ExitStatus>),
}

#[derive(Debug, thiserror::Error)]
pub enum Nonsense {
    #[error(transparent)]
    Unreadable(#[from] serde_json::Error),
    #[error("it is the answer to one fight, and {HOW_TO_MOVE}")]
    SingleFight,
    #[error("the play's id was {0}")]
    WrongId(u64),
    #[error("a number is negative or absurdly large")]
    OutOfBounds,
    #[error("it has {given} waves, and {sent} were sent")]
    WrongLength { given: usize, sent: usize },
    #[error(
        "it has more leaks than enemies by the end of wave {by_wave}: {given}, where at most {most} can get through \
         (if your game adds enemies of its own, give their number as \"added\")"
    )]
    TooManyLeaks { by_wave: usize, given: f64, most: f64 },
}

impl From<GameError> for Halt {
    fn from(error: GameError) -> Self {
        match error {
            GameError::Cancelled => Self::Cancelled,
            error => Self::Judge(Arc::new(error)),
        }
    }
}
