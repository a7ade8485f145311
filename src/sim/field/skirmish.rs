//! The rules for soldiers that hold and strike, and for enemies that attack. Both engines call these.

use super::battle::{Battle, Engine, Setup};
use super::enemy::EnemyIndex;
use super::firing::{Actor, Wielder};
use super::weapons::Shot;
use crate::model::Trigger;
use crate::sim::compiled::enemy::Attack;
use crate::sim::{CompiledLevel, Distance, Event, Hp, Observer, Placed, Point, Ticks};

/// Whom an enemy attacks: a place among the soldiers, or in the firing order. At one distance, the least is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Victim {
    Soldier(usize),
    Tower(usize),
}

/// A possible victim.
pub struct Mark {
    pub victim: Victim,
    pub at: Point,
    /// The most that it moves in a tick.
    pub step: Distance,
    /// The first tick at which an attack could do anything to it.
    pub from: Ticks,
}

impl Battle {
    pub fn land_due_casts(&mut self, setup: &Setup, engine: &mut impl Engine) {
        while let Some(index) = self.troops.casts.iter().position(|cast| cast.lands <= self.now) {
            let cast = self.troops.casts.remove(index);
            self.strike(setup, engine, &cast);
        }
    }

    /// It takes hold of the enemies in reach that it has room for, nearest to the end first. Then it strikes one that
    /// it holds, or else helps with the first in its range.
    pub fn soldier_acts(&mut self, setup: &Setup, engine: &mut impl Engine, index: usize) {
        let (now, soldier) = (self.now, &self.troops.soldiers[index]);
        if now >= soldier.leaves_at {
            return self.release_all(setup.compiled, index, now);
        }
        let (id, post, troop) = (soldier.id, soldier.post, &setup.compiled[soldier.troop]);
        let weapon = &setup.compiled[troop.weapon];
        let strikes = soldier.ready_at <= now && weapon.fires();
        if now < soldier.able_from() || (soldier.holding >= troop.holds && !strikes) {
            return;
        }
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.clear();
        let arms = self.arms_of_soldier(setup.compiled, index);
        engine.find_near(setup, self, post, arms.range.max(troop.reach), &mut nearby);
        nearby.sort_by_key(|&body| self.bodies[body].road_end - self.bodies[body].along_at(now));
        for &near in &nearby {
            let body = &self.bodies[near];
            let is_free = body.can_be_held(setup.compiled) && (arms.sees.is_hidden() || !body.class.is_hidden());
            let has_room = self.troops.soldiers[index].holding < troop.holds;
            if is_free && has_room && post.is_within(troop.reach + body.radius, engine.position(setup, self, near)) {
                self.bodies[near].set_holder(now, Some(id));
                self.troops.soldiers[index].holding += 1;
                self.troops.soldiers[index].fight(troop, now);
                engine.held(near);
            }
        }
        let targets = nearby.iter().copied().filter(|&near| strikes && arms.can_choose(&self.bodies[near]));
        let target = targets.min_by_key(|&near| self.bodies[near].holder != Some(id));
        self.nearby = nearby;
        let Some(target) = target else { return };

        let soldier = &mut self.troops.soldiers[index];
        soldier.ready_at = now + soldier.reload.start(arms.interval, &arms);
        soldier.fight(troop, now);
        let blow = Shot {
            by: Wielder { weapon: Placed { kind: troop.weapon, at: post }, soldier: Some(id) },
            damage: arms.damage,
            range: arms.range,
            target,
            aimed_at: None,
            fired: now,
            lands: now,
            streak: 0,
            dice: self.dice.with(id.dice_key()).with(now.0 as u64),
        };
        self.strike(setup, engine, &blow);
        if self.troops.soldiers[index].ready_at == now {
            self.soldier_acts(setup, engine, index);
        }
    }

    /// Lets go of all that this soldier holds. They walk on after `now`.
    pub fn release_all(&mut self, compiled: &CompiledLevel, index: usize, now: Ticks) {
        let soldier = &mut self.troops.soldiers[index];
        if std::mem::take(&mut soldier.holding) > 0 {
            soldier.fight(&compiled[soldier.troop], now);
            for &id in &self.field {
                if self.bodies[id].holder == Some(soldier.id) {
                    self.bodies[id].set_holder(now, None);
                    self.troops.released.push((soldier.id, id));
                }
            }
        }
    }

    /// For an enemy that has gone, or been knocked away.
    #[inline]
    pub fn release(&mut self, compiled: &CompiledLevel, id: EnemyIndex) {
        if let Some(holder) = self.bodies[id].holder {
            self.release_from(compiled, id, self.troops.index_of(holder));
        }
    }

    #[cold]
    fn release_from(&mut self, compiled: &CompiledLevel, id: EnemyIndex, index: usize) {
        self.bodies[id].set_holder(self.now, None);
        let soldier = &mut self.troops.soldiers[index];
        soldier.holding -= 1;
        soldier.fight(&compiled[soldier.troop], self.now);
        self.troops.released.push((soldier.id, id));
    }

    /// All that this attack could be made on from a distance, now or later. One that only disables waits for the
    /// last to wear off.
    pub fn marks<'a>(&'a self, setup: &'a Setup, attack: &'a Attack) -> impl Iterator<Item = Mark> + 'a {
        let is_ranged = attack.range > Distance::ZERO;
        let soldiers = self.troops.soldiers.iter().take_while(move |_| is_ranged && attack.prey.takes_soldiers());
        let soldiers = soldiers.enumerate().filter(|(_, own)| self.now < own.leaves_at).map(|(index, own)| Mark {
            victim: Victim::Soldier(index),
            at: own.position(self.now),
            step: if own.is_walking(self.now) { setup.compiled[own.troop].step } else { Distance::ZERO },
            from: match attack.damage > setup.compiled[own.troop].armour {
                true => own.back_at,
                false if attack.disable > Ticks::ZERO => own.back_at.max(own.disabled_until),
                false => Ticks::NEVER,
            },
        });
        let guns = setup.coverage.guns.iter().take_while(move |_| is_ranged && attack.prey.takes_towers());
        let towers = guns.zip(&self.turrets).enumerate().filter(|(_, (gun, _))| gun.is_main).filter_map(
            |(index, (gun, turret))| {
                let durability = setup.compiled[gun.kind].durability;
                let from = match durability > Hp::ZERO {
                    true if turret.wear >= durability => return None,
                    true if attack.damage > Hp::ZERO => Ticks::ZERO,
                    _ if attack.disable > Ticks::ZERO && gun.can_be_disabled => turret.disabled_until,
                    _ => return None,
                };
                Some(Mark { victim: Victim::Tower(index), at: gun.at, step: Distance::ZERO, from })
            },
        );
        soldiers.chain(towers)
    }

    /// If its time has come, it attacks the soldier that holds it, or else the nearest victim in range. Says whether it did.
    pub fn enemy_attacks(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex) -> bool {
        let (now, body) = (self.now, &self.bodies[id]);
        let Some(attack) =
            setup.compiled[body.kind].attack.as_ref().filter(|_| body.alive && body.attacks_from() <= now)
        else {
            return false;
        };
        let from = engine.position(setup, self, id);
        let holder = body.holder.filter(|_| attack.prey.takes_soldiers()).map(|own| self.troops.index_of(own));
        let chosen = holder.map(|index| (Victim::Soldier(index), self.troops.soldiers[index].post)).or_else(|| {
            let marks = self.marks(setup, attack).filter(|own| own.from <= now && from.is_within(attack.range, own.at));
            marks.min_by_key(|own| (from.squared_distance(own.at), own.victim)).map(|own| (own.victim, own.at))
        });
        let Some((victim, to)) = chosen else { return false };
        let body = &mut self.bodies[id];
        body.next_attack = now + attack.interval.wait(&mut body.carried);
        body.pause(now, attack.pause);
        let (serial, enemy) = (body.serial, body.kind);
        engine.observer().see(now, || Event::Attacked { body: serial, enemy, from, to });
        let until = now + attack.disable;
        match victim {
            Victim::Soldier(index) => {
                if self.harm_soldier(setup, engine, index, attack.damage, Some(id)) && until > now {
                    self.disable_soldier(setup.compiled, index, until);
                }
            }
            Victim::Tower(gun) => {
                if until > now {
                    self.disable_tower(setup, engine, gun, until);
                }
                self.harm_tower(setup, engine, gun, attack.damage, Some(id));
            }
        }
        self.fire_pending(setup, engine);
        true
    }

    /// Says whether it lives.
    pub fn harm_soldier(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        index: usize,
        damage: Hp,
        by: Option<EnemyIndex>,
    ) -> bool {
        let (compiled, now, soldier) = (setup.compiled, self.now, &mut self.troops.soldiers[index]);
        let (troop, at, id) = (&compiled[soldier.troop], soldier.position(now), soldier.id);
        let fall = soldier.wound(troop, now, damage);
        let wielder = Wielder { weapon: Placed { kind: troop.weapon, at }, soldier: Some(id) };
        if self.feel_harm(compiled, wielder, troop.hp, fall, by) {
            return true;
        }
        self.release_all(compiled, index, now);
        let soldier = &mut self.troops.soldiers[index];
        soldier.fall(troop, now);
        let back_at = soldier.back_at;
        self.forget_actor(Actor::Soldier(id));
        self.timers.start_with_spawn(compiled, Actor::Soldier(id), &compiled[troop.weapon].abilities, back_at);
        engine.soldier_changed(now, index);
        engine.observer().see(now, || Event::SoldierFell { at });
        false
    }

    pub fn disable_soldier(&mut self, compiled: &CompiledLevel, index: usize, until: Ticks) {
        self.release_all(compiled, index, self.now);
        let soldier = &mut self.troops.soldiers[index];
        soldier.disabled_until = soldier.disabled_until.max(until);
    }

    /// `gun` is its main one. Nothing harms a tower that has no durability.
    pub fn harm_tower(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        gun: usize,
        damage: Hp,
        by: Option<EnemyIndex>,
    ) {
        let (tower, turret) = (setup.coverage.guns[gun].placed(), &mut self.turrets[gun]);
        let durability = setup.compiled[tower.kind].durability;
        if turret.wear >= durability {
            return;
        }
        turret.wear += damage;
        let fall = [turret.most_wear, turret.wear].map(|wear| durability - wear);
        turret.most_wear = turret.most_wear.max(turret.wear);
        if !self.feel_harm(setup.compiled, Wielder { weapon: tower, soldier: None }, durability, fall, by) {
            self.destroyed.push(tower.at);
            engine.observer().see(self.now, || Event::Destroyed { tower });
        }
    }

    /// Sets off what a tower's or a soldier's fall from its least HP so far to its present does. Says whether it lives.
    fn feel_harm(
        &mut self,
        compiled: &CompiledLevel,
        victim: Wielder,
        full: Hp,
        fall: [Hp; 2],
        by: Option<EnemyIndex>,
    ) -> bool {
        let (abilities, lives) = (&compiled[victim.weapon.kind].abilities, fall[1] > Hp::ZERO);
        let last = abilities.on(Trigger::Death).filter(|_| !lives);
        if !abilities.is_empty() {
            self.set_off_for_player(victim, abilities.crossed(compiled, full, fall).chain(last));
        }
        if let Some(killer) = by.filter(|_| !lives) {
            self.set_off(
                compiled,
                killer,
                compiled[self.bodies[killer].kind].abilities.on(Trigger::Kill),
                Some(victim.actor()),
            );
        }
        lives
    }

    /// All its weapons do nothing up to that tick, and then look again. `gun` is its main one.
    pub fn disable_tower(&mut self, setup: &Setup, engine: &mut impl Engine, gun: usize, until: Ticks) {
        for index in gun..=gun + setup.compiled[setup.coverage.guns[gun].kind].weapons.len() {
            let turret = &mut self.turrets[index];
            turret.disabled_until = turret.disabled_until.max(until);
            turret.ready_at = turret.ready_at.max(turret.disabled_until);
            engine.gun_changed(index);
        }
    }
}
