//! When each soldier, and each enemy that attacks, could next do anything.

use std::cell::LazyCell;

use super::sight::ROUNDING;
use super::watch::{Circles, whole_ticks};
use super::{Agenda, Arrival, Lazy, heed_surprises};
use crate::sim::field::battle::{Battle, Engine, Setup};
use crate::sim::field::enemy::{EnemyIndex, EnemyState};
use crate::sim::{EnemyStats, Observer, Soldier, Ticks};

#[derive(Default)]
pub struct Alarms {
    /// The least of them all, and of the casts.
    pub next: Ticks,
    /// By soldier.
    soldiers: Vec<Ticks>,
    /// In the order they entered. Some may have fallen.
    attackers: Vec<(EnemyIndex, Ticks)>,
}

impl Alarms {
    pub fn reset(&mut self, battle: &Battle) {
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
    pub(super) fn alert_soldiers(&mut self, setup: &Setup, circles: &mut Circles, soldiers: &[Soldier], body: Arrival) {
        for (soldier, alarm) in soldiers.iter().zip(&mut self.soldiers) {
            let range = setup.compiled[setup.compiled[soldier.troop].weapon].range;
            let wait = circles.watch(setup, soldier.post, range).wait_for(body.along, body.pace);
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
            engine.agenda.alarms.soldiers[index] = next_of_soldier(setup, battle, &mut engine.agenda.circles, index);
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
pub(super) fn heed_releases(setup: &Setup, battle: &mut Battle, agenda: &mut Agenda) {
    if !battle.troops.released.is_empty() {
        wake_for_releases(setup, battle, agenda);
    }
}

#[inline(never)]
fn wake_for_releases(setup: &Setup, battle: &mut Battle, Agenda { alarms, circles, .. }: &mut Agenda) {
    while let Some((holder, id)) = battle.troops.released.pop() {
        alarms.soldiers[battle.troops.index_of(holder)] = battle.now;
        alarms.next = alarms.next.min(battle.now);
        if battle.bodies[id].alive {
            alarms.alert_soldiers(setup, circles, &battle.troops.soldiers, Arrival::of(&battle.bodies[id]));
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
    let detects = LazyCell::new(|| battle.arms_of_soldier(setup.compiled, index).sees.is_hidden());
    let is_seen = |body: &EnemyState| !body.class.is_hidden() || *detects;
    if weapon.fires() && soldier.ready_at > battle.now {
        next = next.min(soldier.ready_at);
    } else if weapon.fires() {
        let wants = |enemy: &EnemyStats| weapon.hits.reaches(enemy.flying);
        next = circles.watch(setup, soldier.post, weapon.range).first_near(setup, battle, next, wants, is_seen);
    }
    if soldier.holding < troop.holds {
        let wants = |enemy: &EnemyStats| enemy.can_be_held;
        next = circles
            .watch(setup, soldier.post, troop.reach)
            .first_near(setup, battle, next, wants, |own| own.holder.is_none() && is_seen(own));
    }
    next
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
