//! One wave against one defence.
//!
//! [`Arena`], [`Schedule`] and [`Defence`] compile the model into integers. `battle` and `weapons` hold the rules.
//! Two engines drive those rules: [`Reference`] visits every tick, and [`Fast`] only those at which something happens.

mod arena;
mod battle;
mod body;
mod cover;
mod defence;
mod fast;
mod fight;
mod load;
mod reference;
mod replay;
mod road;
mod schedule;
mod swarm;
mod units;
mod weapons;

pub use arena::{Arena, EnemyKind, EnemyStats, TowerKind, TowerStats};
pub use battle::{Event, Observer};
pub use cover::road_in_range;
pub use defence::{Defence, Placed};
pub use fast::Fast;
pub use fight::{Counted, FightError, Fighter, Outcome};
pub use load::{load, load_near};
pub use reference::Reference;
pub use replay::{Replay, Scene, SceneEnemy};
pub use road::RoadIndex;
pub use schedule::{Lineup, Schedule, Squad};
pub use units::{Distance, Gold, Hp, Point, Ticks};
