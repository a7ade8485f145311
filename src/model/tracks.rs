//! Upgrades that are bought apart from each other. Each mix of steps is a tower of its own, which nobody has to list.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{fields, flags};
use super::omit::{self, is_default};
use super::{Ability, Bounds, Field, Project, Tower, TowerId, limits};

/// Its steps are bought in order, whatever has been bought of the tower's other tracks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Track {
    pub id: String,
    pub steps: Vec<TrackStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrackStep {
    pub cost: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub damage: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub fire_rate: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub range: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub detects: bool,
    /// The tower gains these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Vec<Ability>,
}

impl TrackStep {
    pub const FIELDS: &[Field<Self>] = fields! {
        cost, "Cost", Gold, Basics, Bounds::AMOUNT, "The price of this step.";
        damage, "Damage", Factor, Basics, Bounds(0.0, 100.0), "Multiplies the tower's damage.";
        fire_rate, "Fire rate", Factor, Basics, Bounds(0.01, 100.0), "Divides its interval.";
        range, "Range", Factor, Basics, Bounds(0.0, 10.0), "Multiplies its range.";
    };
    pub const FLAGS: &[Field<Self, bool>] = flags! {
        detects, "Detects", Basics, "From this step on, it can target hidden enemies.";
    };

    pub fn new(cost: f64) -> Self {
        Self { cost, damage: 1.0, fire_rate: 1.0, range: 1.0, detects: false, abilities: Vec::new() }
    }
}

/// A tower with some steps of its tracks.
pub struct Tracked {
    /// It is an upgrade of the one with a step less of its last track that has any.
    pub tower: Tower,
    /// The row of the table that has the tracks.
    pub row: usize,
    /// All that it is one step on from, each with the cost of that step.
    pub bases: Vec<(TowerId, f64)>,
    /// By track.
    pub steps: Vec<usize>,
}

impl Tower {
    /// How many mixes of steps it has, none at all included.
    pub fn track_mixes(&self) -> usize {
        self.tracks.iter().fold(1, |mixes, track| mixes.saturating_mul(track.steps.len() + 1))
    }

    /// The steps that each has taken of each track, from none at all.
    fn mixes(&self) -> impl Iterator<Item = Vec<usize>> {
        (0..self.track_mixes()).map(|mut mix| {
            let taken = self.tracks.iter().map(|track| {
                let steps = mix % (track.steps.len() + 1);
                mix /= track.steps.len() + 1;
                steps
            });
            taken.collect()
        })
    }

    /// Its own first. There are none if they are more than the limit.
    pub(super) fn mix_ids(&self) -> Vec<TowerId> {
        let is_within = self.track_mixes() - 1 <= limits::TRACKED_TOWERS;
        self.mixes().take_while(|_| is_within).map(|taken| self.id_with(&taken)).collect()
    }

    /// An id that is empty or taken would merge two mixes, and is refused.
    pub fn rename_track(&mut self, old: &str, id: String) {
        if !id.is_empty() && self.tracks.iter().all(|track| track.id != id) {
            self.tracks.iter_mut().find(|track| track.id == old).into_iter().for_each(|track| track.id.clone_from(&id));
        }
    }

    /// Such as `archer+power2+reach1`.
    fn id_with(&self, taken: &[usize]) -> TowerId {
        let parts = self.tracks.iter().zip(taken).filter(|(_, steps)| **steps > 0);
        TowerId(parts.fold(self.id.0.clone(), |id, (track, steps)| format!("{id}+{}{steps}", track.id)))
    }

    fn with_steps(&self, row: usize, taken: &[usize]) -> Tracked {
        let mut tower = Self { id: self.id_with(taken), tracks: Vec::new(), cost_growth: 0.0, ..self.clone() };
        let (mut names, mut bases) = (Vec::new(), Vec::new());
        for (place, (track, &steps)) in self.tracks.iter().zip(taken).enumerate().filter(|(_, (_, steps))| **steps > 0)
        {
            for step in &track.steps[..steps] {
                tower.cost = step.cost;
                tower.damage *= step.damage;
                tower.interval /= step.fire_rate;
                tower.range *= step.range;
                tower.detects |= step.detects;
                tower.abilities.extend_from_slice(&step.abilities);
            }
            let mut before = taken.to_vec();
            before[place] -= 1;
            bases.push((self.id_with(&before), tower.cost));
            names.push(format!("{} {steps}", track.id));
        }
        tower.name = format!("{} ({})", self.title(), names.join(", "));
        tower.upgrades_from = bases.last().map(|(id, _)| id.clone());
        Tracked { tower, row, bases, steps: taken.to_vec() }
    }
}

impl Project {
    /// Every mix of steps of every tower, unless there are more than the limit.
    pub fn tracked_towers(&self) -> Vec<Tracked> {
        if self.tracked_count() > limits::TRACKED_TOWERS {
            return Vec::new();
        }
        let rows = self.towers.iter().enumerate();
        rows.flat_map(|(row, tower)| tower.mixes().skip(1).map(move |taken| tower.with_steps(row, &taken))).collect()
    }

    /// A row or a mix of its tracks, with the place of that row.
    pub fn tower_or_mix(&self, id: &TowerId) -> Option<(usize, Cow<'_, Tower>)> {
        let mix = || {
            let mut rows = self.towers.iter().enumerate().filter(|(_, tower)| id.0.starts_with(&tower.id.0));
            rows.find_map(|(row, tower)| {
                let taken = tower.mixes().take(limits::TRACKED_TOWERS + 1).find(|taken| tower.id_with(taken) == *id)?;
                Some((row, Cow::Owned(tower.with_steps(row, &taken).tower)))
            })
        };
        self.tower_index(id).map(|row| (row, Cow::Borrowed(&self.towers[row]))).or_else(mix)
    }

    pub(super) fn tracked_count(&self) -> usize {
        self.towers.iter().fold(0, |count, tower| count.saturating_add(tower.track_mixes() - 1))
    }
}
