//! When each soldier, and each enemy that attacks, could next do anything.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::sight::{ROUNDING, Watch, whole_ticks};
use super::{Arrival, Lazy, heed_surprises};
use crate::sim::field::battle::{Battle, Engine, Setup};
use crate::sim::field::enemy::{EnemyIndex, EnemyState};
use crate::sim::ground::cover::{Stretch, add_stretches};
use crate::sim::{Distance, EnemyStats, Observer, Point, Soldier, Ticks};

#[derive(Default)]
pub struct Alarms {
    /// The least of them all, and of the casts.
    pub next: Ticks,
    /// By soldier.
    soldiers: Vec<Ticks>,
    /// In the order they entered. Some may have fallen.
    attackers: Vec<(EnemyIndex, Ticks)>,
    circles: Circles,
}

/// The stretches of road around each post. Posts and roads stay as they are while the engine runs.
#[derive(Default)]
struct Circles {
    known: FxHashMap<(Point, Distance), Range<usize>>,
    stretches: Vec<Stretch>,
}

impl Circles {
    fn watch(&mut self, setup: &Setup, centre: Point, radius: Distance) -> Watch<'_> {
        let own = self.known.entry((centre, radius)).or_insert_with(|| {
            let first = self.stretches.len();
            let furthest = radius.times(setup.compiled.most_range_factor.unwrap_or(1.0)) + setup.compiled.slack;
            add_stretches(setup.routes, centre, furthest, furthest, &mut self.stretches);
            first..self.stretches.len()
        });
        Watch { stretches: &self.stretches[own.clone()], lead: Distance::ZERO }
    }
}

impl Alarms {
    pub fn reset(&mut self, battle: &Battle) {
        self.circles.known.clear();
        self.circles.stretches.clear();
        self.soldiers.clear();
        self.soldiers.resize(battle.troops.soldiers.len(), battle.now);
        let first = if self.soldiers.is_empty() { Ticks::NEVER } else { battle.now };
        self.next = battle.troops.casts.iter().map(|cast| cast.lands).fold(first, Ticks::min);
        self.attackers.clear();
        battle.field.iter().for_each(|&id| self.note(id, &battle.bodies[id]));
    }

    #[inline]
    pub fn note(&mut self, id: EnemyIndex, body: &EnemyState) {
        if body.next_attack < Ticks::NEVER {
            self.attackers.push((id, body.as_of));
            self.next = self.next.min(body.as_of);
        }
    }

    /// Soldiers went to sleep not knowing that `body` would be where it is, and free.
    pub(super) fn alert_soldiers(&mut self, setup: &Setup, soldiers: &[Soldier], body: Arrival) {
        for (soldier, alarm) in soldiers.iter().zip(&mut self.soldiers) {
            let range = setup.compiled[setup.compiled[soldier.troop].weapon].range;
            let wait = self.circles.watch(setup, soldier.post, range).wait_for(body.along, body.pace);
            *alarm = (body.since + wait).min(*alarm);
            self.next = self.next.min(*alarm);
        }
    }

    /// It may act sooner than was foreseen, or come back somewhere else.
    pub fn ring_soldier(&mut self, now: Ticks, soldier: usize) {
        self.soldiers[soldier] = now;
        self.attackers.iter_mut().for_each(|attacker| attacker.1 = now);
        self.next = self.next.min(now);
    }

    pub fn ring_attacker(&mut self, id: EnemyIndex) {
        if let Ok(index) = self.attackers.binary_search_by_key(&id, |attacker| attacker.0) {
            self.attackers[index].1 = Ticks::ZERO;
            self.next = Ticks::ZERO;
        }
    }
}

/// The soldiers' and the attackers' part of a tick, for those whose time has come.
#[inline(never)]
pub(super) fn tick(setup: &Setup, battle: &mut Battle, engine: &mut Lazy<impl Observer>) {
    let now = battle.now;
    for index in 0..battle.troops.soldiers.len() {
        heed_surprises(setup, battle, engine.agenda, usize::MAX);
        if engine.agenda.alarms.soldiers[index] <= now {
            battle.soldier_acts(setup, engine, index);
            let alarms = &mut engine.agenda.alarms;
            alarms.soldiers[index] = next_of_soldier(setup, battle, &mut alarms.circles, index);
        }
    }
    engine.agenda.alarms.attackers.retain(|&(id, _)| battle.bodies[id].alive);
    for index in 0..engine.agenda.alarms.attackers.len() {
        let (id, alarm) = engine.agenda.alarms.attackers[index];
        if alarm <= now {
            while battle.enemy_attacks(setup, engine, id) {}
            engine.agenda.alarms.attackers[index].1 = next_attack(setup, battle, engine, id);
        }
    }
    let alarms = &mut engine.agenda.alarms;
    let attacks = alarms.attackers.iter().map(|attacker| attacker.1);
    let casts = battle.troops.casts.iter().map(|cast| cast.lands);
    alarms.next = alarms.soldiers.iter().copied().chain(attacks).chain(casts).min().unwrap_or(Ticks::NEVER);
}

/// The one who let go has room again, and the others have slept through an enemy that is now free.
#[inline(always)]
pub fn heed_releases(setup: &Setup, battle: &mut Battle, alarms: &mut Alarms) {
    if !battle.troops.released.is_empty() {
        wake_for_releases(setup, battle, alarms);
    }
}

#[inline(never)]
fn wake_for_releases(setup: &Setup, battle: &mut Battle, alarms: &mut Alarms) {
    while let Some((holder, id)) = battle.troops.released.pop() {
        alarms.soldiers[battle.troops.index_of(holder)] = battle.now;
        alarms.next = alarms.next.min(battle.now);
        if battle.bodies[id].alive {
            alarms.alert_soldiers(setup, &battle.troops.soldiers, Arrival::of(&battle.bodies[id]));
        }
    }
}

fn next_of_soldier(setup: &Setup, battle: &Battle, circles: &mut Circles, index: usize) -> Ticks {
    let soldier = &battle.troops.soldiers[index];
    if battle.now >= soldier.leaves_at {
        return Ticks::NEVER;
    }
    if battle.now < soldier.able_from() {
        return soldier.able_from();
    }
    let troop = &setup.compiled[soldier.troop];
    let weapon = &setup.compiled[troop.weapon];
    let mut next = soldier.leaves_at;
    if weapon.fires() && soldier.ready_at > battle.now {
        next = next.min(soldier.ready_at);
    } else if weapon.fires() {
        let wants = |enemy: &EnemyStats| weapon.hits.reaches(enemy.flying);
        next = first_near(setup, battle, circles.watch(setup, soldier.post, weapon.range), next, wants, |_| true);
    }
    if soldier.holding < troop.holds {
        let wants = |enemy: &EnemyStats| enemy.can_be_held;
        next = first_near(setup, battle, circles.watch(setup, soldier.post, troop.reach), next, wants, |own| {
            own.holder.is_none()
        });
    }
    next
}

/// The sooner of `limit` and the first tick at which a wanted enemy could be on a watched stretch.
fn first_near(
    setup: &Setup,
    battle: &Battle,
    watch: Watch,
    limit: Ticks,
    wants: impl Fn(&EnemyStats) -> bool,
    is_free: impl Fn(&EnemyState) -> bool,
) -> Ticks {
    let bodies = battle.field.iter().map(|&id| &battle.bodies[id]);
    let wanted = bodies.filter(|body| body.alive && is_free(body) && wants(&setup.compiled[body.kind]));
    let arrivals = wanted.map(|body| battle.now + watch.wait_for(body.along_at(battle.now), body.pace));
    watch.first_newcomer(setup, battle, arrivals.fold(limit, Ticks::min), wants)
}

fn next_attack(setup: &Setup, battle: &Battle, engine: &impl Engine, id: EnemyIndex) -> Ticks {
    let body = &battle.bodies[id];
    let Some(attack) = &setup.compiled[body.kind].attack else { return Ticks::NEVER };
    if body.attacks_from() > battle.now {
        return body.attacks_from();
    }
    let (at, astray) = (engine.position(setup, battle, id), setup.compiled[body.kind].astray);
    let chances = battle.marks(setup, attack).map(|mark| {
        let gap = at.distance(mark.at) - attack.range - ROUNDING - astray - astray;
        let closing = battle.now + whole_ticks(gap.0 as f64 / (body.top_step + mark.step).0 as f64);
        closing.max(mark.from)
    });
    chances.min().unwrap_or(Ticks::NEVER)
}
