//! The patches that abilities leave on the ground.

use super::battle::{Battle, Engine, Setup};
use super::firing::{Actor, Firing, Wielder};
use crate::model::{Trigger, limits};
use crate::sim::dice::Dice;
use crate::sim::{AbilityKind, CompiledLevel, Point, Ticks, ZoneKind};

/// Counts the level's zones in the order they were left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(u64);

#[derive(Clone, Copy, Debug)]
pub struct Patch {
    id: ZoneId,
    pub kind: ZoneKind,
    pub at: Point,
    /// The last tick in which it is there.
    last: Ticks,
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
    /// The oldest first.
    pub patches: Vec<Patch>,
    left: u64,
}

impl Zones {
    #[inline]
    pub fn find(&self, id: ZoneId) -> Option<usize> {
        // They mostly go in the order they came, and then the numbers have no gaps.
        let guess = self.patches.len().wrapping_sub((self.left - id.0) as usize + 1);
        if self.patches.get(guess).is_some_and(|patch| patch.id == id) {
            return Some(guess);
        }
        self.patches.binary_search_by_key(&id, |patch| patch.id).ok()
    }
}

impl Battle {
    pub fn leave_zone(&mut self, compiled: &CompiledLevel, kind: ZoneKind, at: Point, maker: &Firing) {
        let (zones, stats, now) = (&mut self.zones, &compiled[kind], self.now);
        if zones.patches.len() == limits::ZONES {
            zones.patches.remove(0);
        }
        zones.left += 1;
        let id = ZoneId(zones.left);
        let last = (now + stats.duration).min(Ticks::NEVER);
        let patch = Patch { id, kind, at, last, wielder: maker.wielder, uses: 0, dice: self.dice.with(!id.0) };
        zones.patches.push(patch);
        self.pending.extend(stats.abilities.on(Trigger::Spawn).map(|ability| patch.firing(ability, now)));
        self.timers.start(compiled, Actor::Zone(id), &stats.abilities, [now, last]);
        self.timers.expect_end_of_zone(last);
    }

    /// Says the last tick of the next to end.
    pub fn end_due_zones(&mut self, setup: &Setup, engine: &mut impl Engine) -> Ticks {
        while let Some(id) = self.zones.patches.iter().find(|patch| patch.last <= self.now).map(|patch| patch.id) {
            self.end_zone(setup.compiled, id);
            self.fire_pending(setup, engine);
        }
        self.zones.patches.iter().fold(Ticks::NEVER, |first, patch| first.min(patch.last))
    }

    /// One of its abilities has reached somebody.
    pub fn spend_charge(&mut self, compiled: &CompiledLevel, id: ZoneId) {
        let Some(patch) = self.zones.find(id).map(|index| &mut self.zones.patches[index]) else { return };
        patch.uses = patch.uses.saturating_add(1);
        if patch.uses == compiled[patch.kind].charges {
            self.end_zone(compiled, id);
        }
    }

    fn end_zone(&mut self, compiled: &CompiledLevel, id: ZoneId) {
        if let Some(patch) = self.zones.find(id).map(|index| self.zones.patches.remove(index)) {
            let now = self.now;
            self.pending
                .extend(compiled[patch.kind].abilities.on(Trigger::Death).map(|ability| patch.firing(ability, now)));
        }
    }
}
