//! The state of the field, and what the rules need from an engine.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::bolts::{Bolt, Corpse};
use super::defence::Coverage;
use super::enemy::{Change, EnemyIndex, EnemyState};
use super::firing::{Actor, Firing};
use super::soldier::Troops;
use super::statuses::Statuses;
use super::timers::Timers;
use super::waves::Waves;
use super::weapons::{Shot, Turret};
use super::zones::Zones;
use crate::sim::dice::Dice;
use crate::sim::{
    AbilityKind, AbilityStats, CompiledLevel, Distance, Gold, Observer, Point, Routes, Script, Tally, Ticks,
};

/// What stays the same while an engine runs.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub compiled: &'a CompiledLevel,
    pub script: &'a Script,
    pub routes: &'a Routes,
    pub coverage: &'a Coverage,
}

/// An engine runs until a wave ends, a tower is destroyed, or one of these is reached.
#[derive(Clone, Copy)]
pub struct Limit {
    /// The first tick that is not run.
    pub before: Ticks,
    pub rewards: Gold,
    pub leaks: u64,
}

/// What the rules need from the engine that drives them.
pub trait Engine {
    type Observer: Observer;

    fn observer(&mut self) -> &mut Self::Observer;

    /// Where a body is at `battle.now`, or where it was when it died or leaked.
    fn position(&self, setup: &Setup, battle: &Battle, body: EnemyIndex) -> Point;

    /// Adds the living bodies that reach to within `radius` of `centre` to the empty `found`, in the order they entered.
    fn find_near(
        &mut self,
        setup: &Setup,
        battle: &Battle,
        centre: Point,
        radius: Distance,
        found: &mut Vec<EnemyIndex>,
    );

    /// No later than the first tick at which an ability that fires from `centre` could reach an enemy. That holds until
    /// a body has `changed`, or the engine hands back.
    fn first_chance_to_reach(&mut self, setup: &Setup, battle: &Battle, centre: Point, ability: &AbilityStats)
    -> Ticks;

    /// Whether no body has entered or `changed` in that tick or since, so that what was foreseen then still holds.
    fn is_calm_since(&self, tick: Ticks) -> bool;

    fn entered(&mut self, setup: &Setup, id: EnemyIndex, body: &mut EnemyState);

    /// It was hit or given a status, and may be dead.
    fn hurt(&mut self, id: EnemyIndex, body: &EnemyState);

    /// It must be caught up. Says whether any `first_chance_to_reach` has come nearer.
    fn changed(&mut self, setup: &Setup, id: EnemyIndex, body: &mut EnemyState, change: Change) -> bool;

    /// A soldier has taken hold of it.
    fn held(&mut self, id: EnemyIndex);

    /// It has been disabled, or its statuses have changed.
    fn gun_changed(&mut self, gun: usize);

    /// It has fallen, or is ready at another time.
    fn soldier_changed(&mut self, now: Ticks, soldier: usize);
}

#[derive(Clone, Debug, Default)]
pub struct Battle {
    /// The tick that is being run or, between two, the next.
    pub now: Ticks,
    /// When the field was last reset. Swarms count their steps from it.
    pub epoch: Ticks,
    pub dice: Dice,
    pub waves: Waves,
    pub bodies: Vec<EnemyState>,
    /// The bodies on the field in the order they entered, with most of those that fell in this tick.
    pub field: Vec<EnemyIndex>,
    /// Those that died or leaked in this tick.
    pub fallen: Vec<EnemyIndex>,
    /// In flight, in the order they were fired.
    pub shots: Vec<Shot>,
    /// Those that hit whatever they touch.
    pub bolts: Vec<Bolt>,
    pub corpses: Vec<Corpse>,
    pub next_landing: Ticks,
    /// When swarms next choose their headings.
    pub next_steering: Ticks,
    /// By gun.
    pub turrets: Vec<Turret>,
    pub troops: Troops,
    pub timers: Timers,
    /// The abilities that have been set off, and have yet to fire in this tick.
    pub pending: VecDeque<Firing>,
    pub zones: Zones,
    /// The statuses that abilities have given to towers and soldiers.
    pub defender_statuses: FxHashMap<Actor, Statuses>,
    /// When each ability that has been used is ready again.
    pub cooldowns: Vec<(Actor, AbilityKind, Ticks)>,
    /// The rewards, the ended waves and the sites of destroyed towers that the world has yet to take.
    pub rewards: Gold,
    pub ended: Vec<Tally>,
    pub destroyed: Vec<Point>,
    /// Over the whole level.
    pub leaks: u64,
    pub lives_lost: u64,
    pub shots_fired: u64,
    /// Spare room for the victims of one shot.
    pub victims: Vec<EnemyIndex>,
    /// Spare room for the neighbours of one body.
    pub nearby: Vec<EnemyIndex>,
    /// Spare room for those that one ability reaches.
    pub reached: Vec<Actor>,
}

impl Battle {
    /// For a wave that has the field to itself: no shot is in the air, and every tower is ready.
    pub fn reset(&mut self) {
        self.epoch = self.now;
        self.next_steering = Ticks::NEVER;
        self.shots.clear();
        self.bolts.clear();
        self.corpses.clear();
        self.turrets.iter_mut().for_each(Turret::reset);
    }

    /// Drops the fallen that no shot is flying at, so that a world late in a level is as small as one early in it.
    pub fn forget_the_fallen(&mut self) {
        if self.field.is_empty() && self.shots.is_empty() {
            // Their room goes too, since a search keeps a world for every player and wave.
            (self.bodies, self.field) = Default::default();
            self.timers.renumber(|_| None);
            return self.turrets.iter_mut().for_each(|turret| turret.lock = None);
        }
        let mut kept = self.field.clone();
        kept.extend(self.shots.iter().map(|shot| shot.target));
        kept.sort_unstable();
        kept.dedup();
        kept.iter().enumerate().for_each(|(place, &id)| self.bodies.swap(place, id));
        self.bodies.truncate(kept.len());
        for id in self.field.iter_mut().chain(self.shots.iter_mut().map(|shot| &mut shot.target)) {
            *id = kept.partition_point(|other| other < id);
        }
        for turret in &mut self.turrets {
            turret.lock = turret.lock.and_then(|id| kept.binary_search(&id).ok());
        }
        self.timers.renumber(|id| kept.binary_search(&id).ok());
    }

    /// Call before an engine runs.
    pub fn resume(&mut self, setup: &Setup) {
        self.waves.look_ahead(setup.compiled, setup.script);
        self.timers.wake_all();
        let to_come = self.waves.active.iter().map(|own| setup.script[own.tally.wave].spawns.len() - own.spawned).sum();
        self.bodies.reserve(to_come);
        self.field.reserve(to_come);
    }

    /// For all that went to sleep not knowing that a body would be where it is, or as it is. It must be caught up.
    #[inline]
    pub fn tell_change(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex, change: Change) {
        if engine.changed(setup, id, &mut self.bodies[id], change) {
            self.timers.wake_all();
        }
    }

    /// Call after a tick. Says whether the engine should hand back to the world.
    #[inline]
    pub fn has_reached(&self, limit: &Limit) -> bool {
        !self.ended.is_empty()
            || !self.destroyed.is_empty()
            || self.rewards >= limit.rewards
            || self.leaks >= limit.leaks
    }
}
