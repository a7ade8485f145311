//! All that a project file holds, in the designer's units: tiles, seconds and gold.

mod building;
mod enemy;
mod field;
mod ids;
mod level;
pub mod limits;
mod map;
mod omit;
mod player;
mod project;
mod references;
mod rules;
mod search;
mod swarm;
mod tower;
mod units;
mod validate;
mod wave;

pub use building::Building;
pub use enemy::{Enemy, Split};
pub use field::{Bounds, Field, Topic, Unit};
pub use ids::{DamageType, EnemyId, LevelId, PathId, TowerId, unused_id};
pub use level::{Level, Metric};
pub use map::{Map, Path, Spot, Terrain};
pub use player::{Action, Build, Crowd, Layout, Player};
pub use project::{FORMAT, Project, VERSION};
pub use rules::{EnemyRule, Lanes, Rules, Span};
pub use search::{Candidate, CandidateWave, Method, PaperSettings, SearchSettings};
pub use swarm::Swarm;
pub use tower::{Hits, Targeting, Tower};
pub use units::{LengthUnit, TimeUnit, Units};
pub use validate::{Invalid, Problem, Section, Severity};
pub use wave::{Group, Wave, describe_groups};
