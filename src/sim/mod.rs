//! A level being played: one [`World`], on one clock.
//!
//! Each folder uses only those before it: `ground` has the roads, `compiled` the level and its waves in integers,
//! `field` the rules of a fight, `engines` the two ways to run those rules, `world` the clock, the gold and the
//! player's commands, and `viewing` what is drawn.

mod command;
mod compiled;
mod dice;
mod engines;
mod event;
mod field;
mod ground;
mod load;
mod units;
mod viewing;
mod world;

pub use command::{Command, RecordedCommand, Refusal, Source};
pub use compiled::abilities::{AbilityKind, AbilityStats};
pub use compiled::enemy::EnemyStats;
pub use compiled::families::over_families;
pub use compiled::level::CompiledLevel;
pub use compiled::schedule::{Lineup, Schedule, Script, Squad};
pub use compiled::stats::{HeroKind, Placed, SpellKind, TowerKind, TroopKind, TroopStats};
pub use compiled::tower::TowerStats;
pub use event::{Event, Leak, Leaks, Observer, Serial, Via};
pub use field::damage;
pub use field::soldier::Soldier;
pub use field::waves::Tally;
pub use ground::cover::{ground_in_range, road_covered, road_in_range, stretches_in_range};
pub use ground::road::{RoadIndex, Routes};
pub use load::{Rung, load, load_near};
pub use units::{Distance, Gold, Hp, Interval, Point, Ratio, Ticks};
pub use viewing::replay::{Dealer, Replay, WaveRecord};
pub use viewing::scene::{Recent, Scene, SceneEnemy, SceneShot, SceneSoldier, SceneTower, SceneZone};
pub use world::{Practice, Rerun, SeenEnemy, Stop, Usable, Wake, World};

pub use crate::model::{EnemyKind, StatusKind, ZoneKind};
