//! What a player can do, and the record of having done it.

use super::{Placed, Ticks};
use crate::model::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Selling ignores the kind.
    Tower(Action, Placed),
    /// Starts the next wave now.
    CallWave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("not enough gold")]
    TooDear,
    #[error("the level allows no more towers")]
    TowerLimit,
    #[error("the level does not offer that tower")]
    NotInPool,
    #[error("a tower already stands there")]
    Occupied,
    #[error("no tower stands there")]
    Empty,
    #[error("that tower does not go on what stands there")]
    WrongBase,
    #[error("this level allows building only as a wave starts")]
    NotInABreak,
    #[error("no wave can be called now")]
    NothingToCall,
}

/// A command that was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub command: Command,
    pub tick: Ticks,
    /// How many waves had started, which orders the deeds of a tick in which one starts.
    pub started: usize,
    /// When a fixed player would be told to do it. For a tower, `offset` after the start of `wave`; for a call, `offset`
    /// before `wave` was due.
    pub wave: usize,
    pub offset: Ticks,
}
