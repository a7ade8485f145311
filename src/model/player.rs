//! Who builds the towers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::is_default;
use super::{FittedTaste, Spot, TowerId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "PlayerFields", into = "PlayerFields")]
pub enum Player {
    /// Buys `order` in a cycle and builds at the bends first.
    Corners {
        order: Vec<TowerId>,
    },
    /// Its layout has no name.
    Fixed(Layout),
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
    /// Where its soldiers stand from then on. If unset, a new tower's go to the nearest point of a road.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rally: Option<Spot>,
}

impl Build {
    /// Due as a wave starts.
    pub fn new(tower: TowerId, at: Spot, wave: u32) -> Self {
        Self { tower, at, wave, time: 0.0, action: Action::Build, rally: None }
    }
}

/// A hero is moved, or a spell or an ability is cast. One that cannot be done when it is due is skipped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub action: OrderKind,
    /// The hero's, or the spell's or ability's.
    pub id: String,
    /// An ability needs none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Spot>,
    /// It is due as a build is.
    pub wave: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OrderKind {
    Move,
    Cast,
    /// The `use` abilities of the hero or the spell's soldiers with that id, or of the tower `at` that place.
    Use,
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
    /// Moves its soldiers: to the build's `rally`, or else back to the nearest point of a road.
    Rally,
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
    /// If set, the players buy by this, except in a maze.
    pub taste: Option<FittedTaste>,
    /// The designer's own layouts, each one more player in every draw.
    pub layouts: Vec<Layout>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { seed: 0, size: 101, skill: 0.6, spread: 0.4, taste: None, layouts: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub builds: Vec<Build>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub calls: Vec<Call>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub orders: Vec<Order>,
    /// In place of `orders`: the skill, from 0 to 1, at which a simulated player moves its heroes, casts its spells and
    /// sets the rally points that its builds do not give.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0, max = 1))]
    pub borrowed_orders: Option<f64>,
}

impl Layout {
    /// The sites whose soldiers its builds send somewhere.
    pub fn rallied_sites(&self) -> impl Iterator<Item = Spot> {
        self.builds.iter().filter(|build| build.rally.is_some() || build.action == Action::Rally).map(|build| build.at)
    }

    /// With a simulated player's orders in place of any that it has.
    pub fn borrowing_orders(&self, skill: f64) -> Self {
        Self { orders: Vec::new(), borrowed_orders: Some(skill), ..self.clone() }
    }
}

impl Player {
    /// One who only builds.
    pub fn fixed(builds: Vec<Build>) -> Self {
        Self::Fixed(Layout { builds, ..Layout::default() })
    }

    pub fn is_crowd(&self) -> bool {
        matches!(self, Self::Crowd(_))
    }

    /// A fixed player's own, or those of a crowd.
    pub fn layouts(&self) -> &[Layout] {
        match self {
            Self::Corners { .. } => &[],
            Self::Fixed(layout) => std::slice::from_ref(layout),
            Self::Crowd(crowd) => &crowd.layouts,
        }
    }

    pub fn layouts_mut(&mut self) -> &mut [Layout] {
        match self {
            Self::Corners { .. } => &mut [],
            Self::Fixed(layout) => std::slice::from_mut(layout),
            Self::Crowd(crowd) => &mut crowd.layouts,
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
    orders: Option<Vec<Order>>,
    /// A fixed player's, in place of `orders`: the skill, from 0 to 1, at which a simulated player moves its heroes,
    /// casts its spells and sets the rally points that its builds do not give.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0, max = 1))]
    borrowed_orders: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    size: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    skill: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    spread: Option<f64>,
    /// A crowd's, from `calibrate`.
    #[serde(default, skip_serializing_if = "is_default")]
    taste: Option<FittedTaste>,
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
            ("orders", Kind::Fixed, fields.orders.is_some()),
            ("borrowed_orders", Kind::Fixed, fields.borrowed_orders.is_some()),
            ("seed", Kind::Crowd, fields.seed.is_some()),
            ("size", Kind::Crowd, fields.size.is_some()),
            ("skill", Kind::Crowd, fields.skill.is_some()),
            ("spread", Kind::Crowd, fields.spread.is_some()),
            ("taste", Kind::Crowd, fields.taste.is_some()),
            ("layouts", Kind::Crowd, fields.layouts.is_some()),
        ];
        if let Some((name, ..)) = given.iter().find(|(_, owner, is_given)| *is_given && *owner != fields.kind) {
            return Err(format!("field `{name}` does not belong to this kind of player"));
        }
        let usual = Crowd::default();
        Ok(match fields.kind {
            Kind::Corners => Self::Corners { order: fields.order.ok_or("missing field `order`")? },
            Kind::Fixed => Self::Fixed(Layout {
                name: String::new(),
                builds: fields.builds.ok_or("missing field `builds`")?,
                calls: fields.calls.unwrap_or_default(),
                orders: fields.orders.unwrap_or_default(),
                borrowed_orders: fields.borrowed_orders,
            }),
            Kind::Crowd => Self::Crowd(Crowd {
                seed: fields.seed.unwrap_or(usual.seed),
                size: fields.size.unwrap_or(usual.size),
                skill: fields.skill.unwrap_or(usual.skill),
                spread: fields.spread.unwrap_or(usual.spread),
                taste: fields.taste,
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
            Player::Fixed(Layout { builds, calls, orders, borrowed_orders, .. }) => Self {
                kind: Kind::Fixed,
                builds: Some(builds),
                calls: unless(calls, Vec::new()),
                orders: unless(orders, Vec::new()),
                borrowed_orders,
                ..Self::default()
            },
            Player::Crowd(crowd) => Self {
                seed: unless(crowd.seed, usual.seed),
                size: unless(crowd.size, usual.size),
                skill: unless(crowd.skill, usual.skill),
                spread: unless(crowd.spread, usual.spread),
                taste: crowd.taste,
                layouts: unless(crowd.layouts, usual.layouts),
                ..Self::default()
            },
        }
    }
}
