//! What the waves before and after one wave send, and the part that it plays among them.

use super::constraints::{Constraints, WaveConstraints};
use crate::sim::{EnemyKind, Lineup, RoadIndex};

/// Of the [`difference`] between two waves, the part that is their counts. The rest is the order and timing.
const COUNTS_IN_DIFFERENCE: f64 = 0.8;

/// The part that a wave plays in its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Opening,
    /// It brings in a new enemy.
    Debut(EnemyKind),
    /// It sends that enemy for the second time.
    Test(EnemyKind),
    Mix,
    Rest,
    Finale,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Debut(_) => "debut",
            Self::Test(_) => "test",
            Self::Mix => "mix",
            Self::Rest => "rest",
            Self::Finale => "finale",
        }
    }
}

/// What the waves before this one have sent.
#[derive(Clone)]
pub struct History {
    /// By enemy kind, and by road: how many waves have used it.
    pub(super) kind_uses: Vec<u32>,
    pub(super) road_uses: Vec<u32>,
    /// By enemy kind: how many of the latest waves in a row have sent it.
    pub(super) streaks: Vec<u32>,
    /// The enemies that have had a debut and nothing since, the earliest first.
    pub(super) untested: Vec<EnemyKind>,
    /// How many had the same most numerous enemy as the wave before.
    pub(super) repeats: u32,
    /// The most HP of any.
    pub(super) most_hp: f64,
    pub previous: Option<Lineup>,
}

impl History {
    pub fn new(constraints: &Constraints) -> Self {
        Self {
            kind_uses: vec![0; constraints.families.len()],
            road_uses: vec![0; constraints.stage.compiled.paths.len()],
            streaks: vec![0; constraints.families.len()],
            untested: Vec::new(),
            repeats: 0,
            most_hp: 0.0,
            previous: None,
        }
    }

    pub fn has_seen(&self, kind: EnemyKind) -> bool {
        self.kind_uses[kind.0] > 0
    }

    pub fn add(&mut self, constraints: &Constraints, lineup: &Lineup) {
        self.untested.retain(|&kind| lineup.count_of(kind) == 0);
        for kind in lineup.kinds() {
            if !self.has_seen(kind) && !constraints.allowances[kind.0].is_boss() {
                self.untested.push(kind);
            }
            self.kind_uses[kind.0] += 1;
        }
        for (kind, streak) in self.streaks.iter_mut().enumerate() {
            *streak = if lineup.count_of(EnemyKind(kind)) > 0 { *streak + 1 } else { 0 };
        }
        for (road, uses) in self.road_uses.iter_mut().enumerate() {
            *uses += u32::from(takes(lineup, RoadIndex(road)));
        }
        self.repeats += u32::from(self.has_same_leader(lineup, |_| 1.0));
        self.most_hp = self.most_hp.max(constraints.total(&lineup.squads, |family| family.hp) * lineup.hp_scale);
        self.previous = Some(lineup.clone());
    }

    /// That of the next wave, if it sends this. The first wave's enemies are no surprise to anyone.
    pub fn role(&self, constraints: &Constraints, wave: &WaveConstraints, lineup: &Lineup) -> Role {
        let new = lineup.squads.iter().map(|squad| squad.enemy).find(|&kind| !self.has_seen(kind));
        let tested = self.untested.iter().find(|&&kind| lineup.count_of(kind) > 0);
        match (new, tested) {
            _ if wave.index == 0 => Role::Opening,
            _ if wave.index + 1 == constraints.waves.len() => Role::Finale,
            (Some(kind), _) => Role::Debut(kind),
            _ if wave.is_rest => Role::Rest,
            (_, Some(&kind)) => Role::Test(kind),
            _ => Role::Mix,
        }
    }

    /// If this wave has the same most numerous enemy as the last: the share of the repeats allowed so far that are used up.
    pub fn repeats_used(&self, constraints: &Constraints, wave: &WaveConstraints, lineup: &Lineup) -> f64 {
        let rules = constraints.rules();
        let is_a_repeat = rules.shape && wave.allowed.len() > 1 && self.has_same_leader(lineup, |_| 1.0);
        let allowed = (rules.max_repeats * wave.index as f64).max(1.0);
        if is_a_repeat { (f64::from(self.repeats) / allowed).min(1.0) } else { 0.0 }
    }

    pub(super) fn has_same_types(&self, lineup: &Lineup) -> bool {
        self.previous.as_ref().is_some_and(|before| has_same_types(before, lineup))
    }

    /// Whether a type that leads this wave, by count times `weight`, also led the one before.
    pub(super) fn has_same_leader(&self, lineup: &Lineup, weight: impl Fn(EnemyKind) -> f64) -> bool {
        let leads = |lineup: &Lineup, kind: EnemyKind| {
            let mass = |kind| f64::from(lineup.count_of(kind)) * weight(kind);
            let its_mass = mass(kind);
            its_mass > 0.0 && lineup.squads.iter().all(|other| mass(other.enemy) <= its_mass)
        };
        let mut kinds = lineup.squads.iter().map(|squad| squad.enemy);
        self.previous.as_ref().is_some_and(|before| kinds.any(|kind| leads(before, kind) && leads(lineup, kind)))
    }
}

pub(super) fn takes(lineup: &Lineup, road: RoadIndex) -> bool {
    lineup.squads.iter().any(|squad| squad.road == road)
}

pub fn has_same_types(a: &Lineup, b: &Lineup) -> bool {
    let has_all = |a: &Lineup, b: &Lineup| b.squads.iter().all(|squad| a.count_of(squad.enemy) > 0);
    has_all(a, b) && has_all(b, a)
}

/// From 0 for the same wave to about 1 for one that shares no enemy with it.
pub fn difference(a: &Lineup, b: &Lineup) -> f64 {
    let mut kinds = [a.kinds(), b.kinds()].concat();
    kinds.sort();
    kinds.dedup();
    let change = |&kind: &EnemyKind| {
        let (here, there) = (a.count_of(kind), b.count_of(kind));
        f64::from(here.abs_diff(there)) / f64::from(here.max(there))
    };
    let rearranged = f64::from(!a.has_groups_of(b));
    let counts = kinds.iter().map(change).sum::<f64>() / kinds.len().max(1) as f64;
    COUNTS_IN_DIFFERENCE * counts + (1.0 - COUNTS_IN_DIFFERENCE) * rearranged + libm::log(a.hp_scale / b.hp_scale).abs()
}

/// What the waves after this one are sure to send.
#[derive(Clone)]
pub struct LaterSends {
    /// By enemy kind, and by road.
    pub(super) kinds: Vec<bool>,
    pub(super) roads: Vec<bool>,
    pub(super) free_waves: usize,
}

impl LaterSends {
    /// `later` has an entry for each wave from `first` on: its lineup, if that is settled.
    pub fn new<'a>(constraints: &Constraints, first: usize, later: impl Iterator<Item = Option<&'a Lineup>>) -> Self {
        let mut sends = Self::filled(constraints, false);
        for (lineup, wave) in later.zip(&constraints.waves[first..]) {
            match lineup.or(wave.kept.as_ref()) {
                Some(lineup) => {
                    for squad in &lineup.squads {
                        (sends.kinds[squad.enemy.0], sends.roads[squad.road.0]) = (true, true);
                    }
                }
                None => {
                    let is_open = wave.features.is_empty() && constraints.stage.level.waves[wave.index].only.is_empty();
                    sends.free_waves += usize::from(is_open);
                    wave.required.iter().for_each(|kind| sends.kinds[kind.0] = true);
                }
            }
        }
        sends
    }

    /// With `true`, it leaves the rules for the whole pool and every lane to be judged elsewhere.
    pub fn filled(constraints: &Constraints, is_sent: bool) -> Self {
        let roads = vec![is_sent; constraints.stage.compiled.paths.len()];
        Self { kinds: vec![is_sent; constraints.families.len()], roads, free_waves: 0 }
    }
}
