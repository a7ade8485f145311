//! What a player can do, and the record of having done it.

use super::{HeroKind, Placed, Point, SpellKind, Ticks, TowerKind};
use crate::model::{Action, Obstacle};

/// Something of the player's, with the soldiers that it fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Hero(HeroKind),
    Tower(Point),
    Spell(SpellKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Selling and rallying ignore the kind.
    Tower(Action, Placed),
    /// Starts the next wave now.
    CallWave,
    /// Sends a tower's soldiers there.
    Rally(Placed, Point),
    Move(HeroKind, Point),
    /// An ability needs no place.
    Cast(SpellKind, Option<Point>),
    /// Sets off those of its `use` abilities that are ready. For a tower, this is the kind that stood there.
    Use(Source, Option<TowerKind>),
}

impl Command {
    /// Whether it is for a hero, a spell or an ability. Those are given at any time, and no purchase holds them up.
    pub fn is_order(self) -> bool {
        matches!(self, Self::Move(..) | Self::Cast(..) | Self::Use(..))
    }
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
    #[error("it would stand {0}")]
    Blocked(Obstacle),
    #[error("it would close the route")]
    ClosesRoute,
    #[error("an enemy is on that cell")]
    EnemyInTheWay,
    #[error("it would shut an enemy in")]
    TrapsEnemy,
    #[error("that tower has no soldiers")]
    NoSoldiers,
    #[error("that is out of the tower's reach")]
    OutOfReach,
    #[error("that is off the map")]
    OffTheMap,
    #[error("no wave is on")]
    NoWave,
    #[error("it is not ready yet")]
    NotReady,
    #[error("the hero is out of the fight")]
    HeroIsOut,
    #[error("it has no ability to use")]
    NothingToUse,
}

impl Refusal {
    /// Whether it holds only until enemies have moved on.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::EnemyInTheWay | Self::TrapsEnemy)
    }
}

/// A command that was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedCommand {
    pub command: Command,
    pub tick: Ticks,
    /// How many waves had started, which orders the commands of a tick in which one starts.
    pub started: usize,
    /// When a fixed player would be told to do it. For a call, `offset` before `wave` was due; for all else,
    /// `offset` after the start of `wave`, which may be less than nothing.
    pub wave: usize,
    pub offset: Ticks,
}
