//! The patches that abilities leave on the ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::battle::{Battle, Engine, Setup};
use super::firing::{Actor, Firing, Wielder};
use crate::model::{Trigger, limits};
use crate::sim::dice::Dice;
use crate::sim::{AbilityKind, CompiledLevel, Point, Ticks, ZoneKind};

/// The older zone has the lesser id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId {
    /// Counts the level's zones in the order they were left.
    number: u64,
    /// Where it is kept. A later zone may take that over.
    slot: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Patch {
    id: ZoneId,
    pub kind: ZoneKind,
    pub at: Point,
    /// Whose damage it deals, unless an enemy left it.
    pub wielder: Option<Wielder>,
    /// How often its abilities have reached anyone.
    uses: u32,
    dice: Dice,
}

impl Patch {
    #[inline]
    pub fn firing(&self, ability: AbilityKind, now: Ticks) -> Firing {
        let (owner, dice) = (Actor::Zone(self.id), self.dice.with(now.0 as u64));
        Firing { ability, owner, wielder: self.wielder, at: Some(self.at), target: None, dice }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Zones {
    slots: Vec<Option<Patch>>,
    left: u64,
    /// The last tick of each. Some have gone sooner.
    ends: BinaryHeap<Reverse<(Ticks, ZoneId)>>,
}

impl Zones {
    pub fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.slots.iter().flatten()
    }

    #[inline]
    pub fn get(&self, id: ZoneId) -> Option<&Patch> {
        self.slots[id.slot].as_ref().filter(|patch| patch.id.number == id.number)
    }

    fn expect_end(&mut self, last: Ticks, id: ZoneId) {
        let mut ends = std::mem::take(&mut self.ends);
        if ends.len() > 2 * limits::ZONES {
            ends.retain(|Reverse((_, id))| self.get(*id).is_some());
        }
        ends.push(Reverse((last, id)));
        self.ends = ends;
    }

    /// At the limit, it is that of the oldest.
    fn free_slot(&mut self) -> usize {
        if let Some(slot) = self.slots.iter().position(Option::is_none) {
            return slot;
        }
        if self.slots.len() < limits::ZONES {
            self.slots.push(None);
            return self.slots.len() - 1;
        }
        self.patches().map(|patch| patch.id).min().map_or(0, |oldest| oldest.slot)
    }
}

impl Battle {
    pub fn leave_zone(&mut self, compiled: &CompiledLevel, kind: ZoneKind, at: Point, maker: &Firing) {
        let (zones, stats, now) = (&mut self.zones, &compiled[kind], self.now);
        zones.left += 1;
        let id = ZoneId { number: zones.left, slot: zones.free_slot() };
        let last = (now + stats.duration).min(Ticks::NEVER);
        let patch = Patch { id, kind, at, wielder: maker.wielder, uses: 0, dice: self.dice.with(!id.number) };
        zones.slots[id.slot] = Some(patch);
        zones.expect_end(last, id);
        self.pending.extend(stats.abilities.on(Trigger::Spawn).map(|ability| patch.firing(ability, now)));
        self.timers.start(compiled, Actor::Zone(id), &stats.abilities, [now, last]);
        self.timers.expect_end_of_zone(last);
    }

    /// The oldest ends first. Says the last tick of the next to end.
    pub fn end_due_zones(&mut self, setup: &Setup, engine: &mut impl Engine) -> Ticks {
        while let Some(&Reverse((last, id))) = self.zones.ends.peek() {
            if last > self.now && self.zones.get(id).is_some() {
                return last;
            }
            self.zones.ends.pop();
            self.end_zone(setup.compiled, id);
            self.fire_pending(setup, engine);
        }
        Ticks::NEVER
    }

    /// One of its abilities has reached somebody.
    pub fn spend_charge(&mut self, compiled: &CompiledLevel, id: ZoneId) {
        let Some(patch) = self.zones.slots[id.slot].as_mut().filter(|patch| patch.id == id) else { return };
        patch.uses = patch.uses.saturating_add(1);
        if patch.uses == compiled[patch.kind].charges {
            self.end_zone(compiled, id);
        }
    }

    fn end_zone(&mut self, compiled: &CompiledLevel, id: ZoneId) {
        if let Some(patch) = self.zones.slots[id.slot].take_if(|patch| patch.id == id) {
            let now = self.now;
            self.pending
                .extend(compiled[patch.kind].abilities.on(Trigger::Death).map(|ability| patch.firing(ability, now)));
        }
    }
}
