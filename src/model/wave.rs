//! A wave: how hard it should be, and the groups of enemies that it sends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::fields;
use super::omit::{self, is_default};
use super::{Bounds, CandidateWave, Custom, EnemyId, Field, PathId, Span, StatusId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wave {
    /// In the level's metric.
    pub target: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    /// The search leaves a locked wave as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub hp_scale: f64,
    #[serde(default = "omit::wave_delay", skip_serializing_if = "omit::is_wave_delay")]
    pub delay: f64,
    /// The delay that a search gave it. Any other is the designer's own, and stays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paced_delay: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bonus: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bonus_lives: u32,
    /// Overrides the level's size rule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Span<u32>>,
    /// Overrides the level's duration rule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<Span<f64>>,
    /// Enemies that the search must send in this wave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub require: Vec<EnemyId>,
    /// Enemies that the search may not send in this wave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ban: Vec<EnemyId>,
    /// The enemies that this wave may use, in place of the level's pool.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: Vec<EnemyId>,
    /// The enemy that the wave is about: taking its groups out cuts the wave's load by at least a quarter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feature: Option<EnemyId>,
    /// Enemies that go with the feature, woven into its group and on its path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub escort: Vec<EnemyId>,
    /// The search keeps the groups as they are, and fits only their counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_groups: bool,
    /// The rest of its pool: waves that a game may send in its place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<CandidateWave>,
    /// Anything of the designer's own. It is kept, and exported as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub custom: Custom,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub enemy: EnemyId,
    pub count: u32,
    /// The map's first path if unset.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Option<PathId>,
    /// Seconds; overrides the enemy's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: Option<f64>,
    /// Seconds into the wave; after the group before it if unset.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<f64>,
    /// Woven evenly into the group before it, instead of following it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mix: bool,
    /// Multiplies the wave's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hp_scale: Option<f64>,
    /// Each of its enemies enters with this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<StatusId>,
}

impl Wave {
    pub const FIELDS: &[Field<Self>] = fields! {
        hp_scale, "HP scale", Factor, Basics, Bounds::HP_SCALE, "Multiplies the HP and shield of this wave's enemies.";
        delay, "Delay", Seconds, Basics, Bounds::SECONDS, "The wait before this wave, from the moment that the level's Delay from names.";
        bonus, "Bonus", Gold, Basics, Bounds::AMOUNT, "Paid when this wave ends, on top of the level's wave bonus.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        bonus_lives, "Lives given", Count, Basics, Bounds(0.0, 1e6), "Given when this wave ends, to a player who has any left.";
    };

    pub fn new(target: f64) -> Self {
        Self {
            target,
            groups: Vec::new(),
            locked: false,
            hp_scale: 1.0,
            delay: omit::wave_delay(),
            paced_delay: None,
            bonus: 0.0,
            bonus_lives: 0,
            custom: Custom::new(),
            size: None,
            duration: None,
            require: Vec::new(),
            ban: Vec::new(),
            only: Vec::new(),
            feature: None,
            escort: Vec::new(),
            keep_groups: false,
            alternatives: Vec::new(),
        }
    }

    /// All that bears on playing it, and nothing of the designer's aims.
    pub fn as_played(&self) -> Self {
        let Self { hp_scale, delay, bonus, bonus_lives, .. } = *self;
        Self {
            groups: self.groups.clone(),
            hp_scale,
            delay,
            bonus,
            bonus_lives,
            custom: self.custom.clone(),
            ..Self::new(0.0)
        }
    }

    /// Takes the groups that a search found.
    pub fn send(&mut self, found: &CandidateWave) {
        self.groups.clone_from(&found.groups);
        self.hp_scale = found.hp_scale;
    }

    pub fn sends_the_same(&self, other: &Self) -> bool {
        self.groups == other.groups && self.hp_scale == other.hp_scale
    }

    /// Whether it sends no enemy.
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.count == 0)
    }
}

impl Group {
    pub fn new(enemy: &str, count: u32) -> Self {
        Self { enemy: enemy.into(), count, ..Self::default() }
    }
}

/// Groups on one line, such as `S2×12 N×2`. A `+` joins woven groups and an `@` names a path. A group's own scale and status are in brackets.
pub fn describe_groups(groups: &[Group]) -> String {
    let mut text = String::new();
    for group in groups {
        if !text.is_empty() {
            text.push(if group.mix { '+' } else { ' ' });
        }
        text += &format!("{}×{}", group.enemy, group.count);
        if let Some(path) = &group.path {
            text += &format!("@{path}");
        }
        let scale = group.hp_scale.map(|scale| format!("HP ×{scale}"));
        let marks = Vec::from_iter(scale.into_iter().chain(group.status.iter().map(ToString::to_string)));
        if !marks.is_empty() {
            text += &format!("({})", marks.join(", "));
        }
    }
    text
}
