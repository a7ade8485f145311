//! A level being played: one [`World`], on one clock.
//!
//! [`Arena`] and [`Script`] compile the model into integers. `world` keeps the clock and the gold, and `actions`
//! carries out commands. `battle`, `weapons`, `impact`, `effects` and `skirmish` hold the rules of the field. `fast`
//! runs those rules at the ticks at which something can happen. `every_tick` runs them at all ticks, for swarms and as
//! the tests' oracle.

mod actions;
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
mod foe;
mod healing;
mod impact;
mod load;
mod practice;
mod purse;
mod replay;
mod reroute;
mod rerun;
mod road;
mod scene;
mod schedule;
mod skirmish;
mod soldier;
mod stats;
mod swarm;
mod units;
mod waves;
mod weapons;
mod world;

pub use arena::{Arena, over_families};
pub use command::{Command, Deed, Refusal};
pub use cover::{ground_in_range, road_covered, road_in_range, stretches_in_range};
pub use defence::Placed;
pub use event::{Event, Leak, Leaks, Observer, Tag, Via};
pub use foe::Foe;
pub use load::{Rung, load, load_near};
pub use practice::Practice;
pub use replay::{Dealer, Replay, WaveRecord};
pub use rerun::Rerun;
pub use road::{RoadIndex, Routes};
pub use scene::{Recent, Scene, SceneEnemy, SceneShot, SceneSoldier, SceneTower};
pub use schedule::{Lineup, Schedule, Script, Squad};
pub use soldier::{Soldier, Source};
pub use stats::{EnemyKind, EnemyStats, HeroKind, SpellKind, TowerKind, TowerStats, TroopKind, TroopStats};
pub use units::{Distance, Gold, Hp, Interval, Point, Ticks};
pub use waves::Tally;
pub use world::{Stop, Wake, World};
