//! Where everyone was a moment ago, in the order of the road, so that a crowded field is not read whole.

use crate::sim::field::battle::Battle;
use crate::sim::field::enemy::{EnemyIndex, EnemyState};
use crate::sim::{Distance, Ticks};

/// Up to this many, reading the whole field is quicker.
const SMALL_FIELD: usize = 20;
/// The census is taken again when the quickest enemy may have walked this far (2 tiles), or this many have entered.
const MOST_DRIFT: Distance = Distance(1_200_000);
const MOST_NEWCOMERS: usize = 8;

#[derive(Default)]
pub struct Census {
    /// Sorted. Some may have fallen since.
    entries: Vec<(Distance, EnemyIndex)>,
    taken_at: Ticks,
    /// Bodies from this one on entered after it was taken.
    first_newcomer: EnemyIndex,
    longest_step: Distance,
    pub has_taunters: bool,
}

impl Census {
    pub fn reset(&mut self, now: Ticks) {
        self.forget();
        self.taken_at = now;
        self.longest_step = Distance(1);
        self.has_taunters = false;
    }

    /// Makes everyone a newcomer, as when someone has moved backwards.
    pub fn forget(&mut self) {
        self.entries.clear();
        self.first_newcomer = 0;
    }

    #[inline]
    pub fn note(&mut self, body: &EnemyState) {
        self.longest_step = self.longest_step.max(body.top_step);
        self.has_taunters |= body.taunt;
    }

    /// Brings the census up to date, unless the field is too small for it to pay.
    #[inline]
    pub fn prepare(&mut self, battle: &Battle) -> bool {
        let pays = battle.field.len() > SMALL_FIELD;
        if pays && (self.drift(battle) > MOST_DRIFT || self.newcomers(battle).len() > MOST_NEWCOMERS) {
            self.take(battle);
        }
        pays
    }

    fn take(&mut self, battle: &Battle) {
        self.entries.clear();
        self.entries.extend(battle.field.iter().rev().map(|&id| (battle.bodies[id].along_at(battle.now), id)));
        self.entries.sort_unstable_by_key(|entry| entry.0);
        (self.taken_at, self.first_newcomer) = (battle.now, battle.bodies.len());
    }

    /// The bodies that it does not list.
    #[inline]
    pub fn newcomers(&self, battle: &Battle) -> std::ops::Range<EnemyIndex> {
        self.first_newcomer..battle.bodies.len()
    }

    /// The listed bodies that may not have passed `last`, front first, each with the furthest that it can be now.
    #[inline]
    pub fn behind(&self, battle: &Battle, last: Distance) -> impl Iterator<Item = (Distance, EnemyIndex)> + use<'_> {
        let (end, drift) = (self.entries.partition_point(|entry| entry.0 <= last), self.drift(battle));
        self.entries[..end].iter().rev().map(move |&(along, id)| (along + drift, id))
    }

    /// No enemy takes fewer ticks to walk a distance than that distance times this.
    pub fn least_pace(&self) -> f64 {
        1.0 / self.longest_step.0 as f64
    }

    #[inline]
    fn drift(&self, battle: &Battle) -> Distance {
        self.longest_step * (battle.now - self.taken_at)
    }
}
