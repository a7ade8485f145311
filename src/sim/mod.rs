//! A level being played: one [`World`], on one clock.
//!
//! [`Arena`] and [`Script`] compile the model into integers. `world` keeps the clock and the gold, and `battle`,
//! `weapons`, `impact` and `effects` hold the rules of the field. `fast` runs those rules at the ticks at which
//! something can happen. `every_tick` runs them at all ticks, for swarms and as the tests' oracle.

mod arena;
mod battle;
mod body;
mod command;
mod cover;
pub mod damage;
mod defence;
mod dice;
mod effects;
mod event;
mod every_tick;
mod fast;
mod impact;
mod load;
mod purse;
mod replay;
mod rerun;
mod road;
mod scene;
mod schedule;
mod stats;
mod swarm;
mod units;
mod waves;
mod weapons;
mod world;

pub use arena::Arena;
pub use command::{Command, Deed, Refusal};
pub use cover::{road_covered, road_in_range};
pub use defence::Placed;
pub use event::{Event, Observer, Tag, Via};
pub use load::{load, load_near};
pub use replay::{Replay, WaveRecord};
pub use rerun::Rerun;
pub use road::RoadIndex;
pub use scene::{Recent, Scene, SceneEnemy, SceneShot};
pub use schedule::{Lineup, Schedule, Script, Squad};
pub use stats::{EnemyKind, EnemyStats, TowerKind, TowerStats};
pub use units::{Distance, Gold, Hp, Point, Ticks};
pub use waves::Tally;
pub use world::{Stop, Wake, World};
