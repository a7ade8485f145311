//! Who builds the towers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::is_default;
use super::{Spot, TowerId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "PlayerFields", into = "PlayerFields")]
pub enum Player {
    /// Buys `order` in a cycle and builds at the bends first.
    Corners {
        order: Vec<TowerId>,
    },
    Fixed {
        builds: Vec<Build>,
        calls: Vec<Call>,
    },
    Crowd(Crowd),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// The tower to build, to upgrade into, or to sell.
    pub tower: TowerId,
    pub at: Spot,
    /// The wave, counted from 1, at whose start it is due.
    pub wave: u32,
    /// It is due this many seconds after that, or when that wave ends, if that is sooner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub action: Action,
}

/// A wave that the player calls before it is due.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// Counted from 1.
    pub wave: u32,
    /// Seconds. No more than the wave's delay is ever skipped.
    pub early: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    #[default]
    Build,
    Upgrade,
    Sell,
}

/// Simulated players of mixed skill and taste.
#[derive(Clone, Debug, PartialEq)]
pub struct Crowd {
    /// Chooses the draw that figures are reported on and, separately, the one that the search trains on.
    pub seed: u32,
    /// Players in the reported draw.
    pub size: u32,
    /// The median player's skill, from 0 to 1.
    pub skill: f64,
    /// How far skill reaches to either side of the median.
    pub spread: f64,
    /// The designer's own layouts, each one more player in every draw.
    pub layouts: Vec<Layout>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { seed: 0, size: 101, skill: 0.6, spread: 0.4, layouts: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub builds: Vec<Build>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub calls: Vec<Call>,
}

impl Player {
    /// One who calls no wave early.
    pub fn fixed(builds: Vec<Build>) -> Self {
        Self::Fixed { builds, calls: Vec::new() }
    }

    /// A fixed player's own, or the last of a crowd's.
    pub fn last_layout(&self) -> Option<Layout> {
        match self {
            Self::Corners { .. } => None,
            Self::Fixed { builds, calls } => {
                Some(Layout { name: String::new(), builds: builds.clone(), calls: calls.clone() })
            }
            Self::Crowd(crowd) => crowd.layouts.last().cloned(),
        }
    }

    /// Every list of builds that this player holds.
    pub fn layouts(&self) -> Vec<&Vec<Build>> {
        match self {
            Self::Corners { .. } => Vec::new(),
            Self::Fixed { builds, .. } => vec![builds],
            Self::Crowd(crowd) => crowd.layouts.iter().map(|layout| &layout.builds).collect(),
        }
    }

    pub fn layouts_mut(&mut self) -> Vec<&mut Vec<Build>> {
        match self {
            Self::Corners { .. } => Vec::new(),
            Self::Fixed { builds, .. } => vec![builds],
            Self::Crowd(crowd) => crowd.layouts.iter_mut().map(|layout| &mut layout.builds).collect(),
        }
    }
}

/// The file's form. A tagged enum would lose the place of an error inside the player.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PlayerFields {
    kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    order: Option<Vec<TowerId>>,
    #[serde(default, skip_serializing_if = "is_default")]
    builds: Option<Vec<Build>>,
    #[serde(default, skip_serializing_if = "is_default")]
    calls: Option<Vec<Call>>,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    size: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    skill: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    spread: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    layouts: Option<Vec<Layout>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Corners,
    Fixed,
    #[default]
    Crowd,
}

impl TryFrom<PlayerFields> for Player {
    type Error = String;

    fn try_from(fields: PlayerFields) -> Result<Self, String> {
        let given = [
            ("order", Kind::Corners, fields.order.is_some()),
            ("builds", Kind::Fixed, fields.builds.is_some()),
            ("calls", Kind::Fixed, fields.calls.is_some()),
            ("seed", Kind::Crowd, fields.seed.is_some()),
            ("size", Kind::Crowd, fields.size.is_some()),
            ("skill", Kind::Crowd, fields.skill.is_some()),
            ("spread", Kind::Crowd, fields.spread.is_some()),
            ("layouts", Kind::Crowd, fields.layouts.is_some()),
        ];
        if let Some((name, ..)) = given.iter().find(|(_, owner, is_given)| *is_given && *owner != fields.kind) {
            return Err(format!("field `{name}` does not belong to this kind of player"));
        }
        let usual = Crowd::default();
        Ok(match fields.kind {
            Kind::Corners => Self::Corners { order: fields.order.ok_or("missing field `order`")? },
            Kind::Fixed => Self::Fixed {
                builds: fields.builds.ok_or("missing field `builds`")?,
                calls: fields.calls.unwrap_or_default(),
            },
            Kind::Crowd => Self::Crowd(Crowd {
                seed: fields.seed.unwrap_or(usual.seed),
                size: fields.size.unwrap_or(usual.size),
                skill: fields.skill.unwrap_or(usual.skill),
                spread: fields.spread.unwrap_or(usual.spread),
                layouts: fields.layouts.unwrap_or_default(),
            }),
        })
    }
}

impl From<Player> for PlayerFields {
    fn from(player: Player) -> Self {
        fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
            (value != usual).then_some(value)
        }
        let usual = Crowd::default();
        match player {
            Player::Corners { order } => Self { kind: Kind::Corners, order: Some(order), ..Self::default() },
            Player::Fixed { builds, calls } => {
                Self { kind: Kind::Fixed, builds: Some(builds), calls: unless(calls, Vec::new()), ..Self::default() }
            }
            Player::Crowd(crowd) => Self {
                seed: unless(crowd.seed, usual.seed),
                size: unless(crowd.size, usual.size),
                skill: unless(crowd.skill, usual.skill),
                spread: unless(crowd.spread, usual.spread),
                layouts: unless(crowd.layouts, usual.layouts),
                ..Self::default()
            },
        }
    }
}
