//! What effects can do to an enemy, a tower or a soldier. The effects themselves are in `model::effects`.

use super::battle::{Battle, Engine, Setup};
use super::damage;
use super::enemy::{Change, EnemyIndex};
use super::firing::{Actor, Firing, Wielder};
use super::statuses::Held;
use crate::model::effects::Subject;
use crate::sim::compiled::abilities::aspect;
use crate::sim::{Distance, EnemyKind, Event, Gold, Hp, Observer, Point, StatusKind, Via, ZoneKind};

/// One that an ability has reached.
pub struct Reached<'a, E> {
    pub battle: &'a mut Battle,
    pub setup: &'a Setup<'a>,
    pub engine: &'a mut E,
    pub firing: &'a Firing,
    pub who: Actor,
    /// Where a zone goes, if not where `who` is.
    pub place: Option<Point>,
}

impl<E: Engine> Reached<'_, E> {
    /// Itself, if it is an enemy that lives and is not immune to the weapon whose ability it is.
    #[inline(always)]
    fn affected_enemy(&self) -> Option<EnemyIndex> {
        let Actor::Enemy(id) = self.who else { return None };
        (self.battle.bodies[id].alive && self.multiplier(id) > 0.0).then_some(id)
    }

    /// The same, caught up.
    #[inline(always)]
    fn living_enemy(&mut self) -> Option<EnemyIndex> {
        self.affected_enemy().inspect(|&id| self.battle.bodies[id].catch_up(self.battle.now))
    }

    #[inline(always)]
    fn multiplier(&self, id: EnemyIndex) -> f64 {
        let (compiled, kind) = (self.setup.compiled, self.battle.bodies[id].kind);
        self.firing.wielder.map_or(1.0, |by| damage::multiplier(&compiled[by.weapon.kind], kind, &compiled[kind]))
    }

    /// The enemy whose ability it is, or else the one that was reached, unless it left the field before this tick.
    fn one_enemy(&mut self) -> Option<EnemyIndex> {
        let ((Actor::Enemy(id), _) | (_, Actor::Enemy(id))) = (self.firing.owner, self.who) else { return None };
        let (now, body) = (self.battle.now, &mut self.battle.bodies[id]);
        if body.alive {
            body.catch_up(now);
        }
        (body.as_of == now && body.along < body.road_end).then_some(id)
    }

    /// Whether it can happen any number of times for one enemy that a wave sends.
    fn repeats(&self) -> bool {
        self.firing.wielder.is_some() || self.setup.compiled[self.firing.ability].when.repeats()
    }

    fn gun(&self) -> Option<usize> {
        if let Actor::Tower(site) = self.who { self.setup.coverage.find(site) } else { None }
    }

    fn soldier(&self) -> Option<usize> {
        let (Actor::Soldier(id), troops) = (self.who, &self.battle.troops) else { return None };
        troops.find(id).filter(|&index| troops.soldiers[index].is_present(self.battle.now))
    }

    fn attacker(&self) -> Option<EnemyIndex> {
        if let Actor::Enemy(id) = self.firing.owner { Some(id) } else { None }
    }
}

impl<E: Engine> Subject for Reached<'_, E> {
    fn full_hp(&self) -> f64 {
        let (compiled, battle) = (self.setup.compiled, &self.battle);
        let of_tower = self.gun().map(|gun| compiled[self.setup.coverage.guns[gun].kind].durability);
        match self.who {
            Actor::Enemy(id) => battle.bodies[id].max_hp,
            _ => of_tower
                .or_else(|| Some(compiled[battle.troops.soldiers[self.soldier()?].troop].hp))
                .unwrap_or_default(),
        }
        .points()
    }

    fn hurt(&mut self, points: f64) {
        let (setup, amount, by) = (self.setup, Hp::from_points(points), self.attacker());
        if let Some(id) = self.living_enemy() {
            let (wielder, compiled) = (self.firing.wielder, setup.compiled);
            let penetration = wielder.map_or(compiled.penetration, |by| compiled[by.weapon.kind].penetration);
            let dealt = self.battle.take_off(compiled, id, amount, self.multiplier(id), penetration);
            let (body, now) = (&self.battle.bodies[id], self.battle.now);
            if let Some(Wielder { weapon: tower, .. }) = wielder {
                let at = || body.position(setup.routes, now);
                self.engine.observer().see(now, || Event::Hit {
                    tower,
                    body: body.serial,
                    at: at(),
                    damage: dealt,
                    via: Via::Ability,
                    is_critical: false,
                });
            }
            self.battle.feel_wound(setup.compiled, id, wielder);
            self.engine.hurt(id, &self.battle.bodies[id]);
        } else if let Some(gun) = self.gun() {
            self.battle.harm_tower(setup, self.engine, gun, amount, by);
        } else if let Some(index) = self.soldier() {
            self.battle.harm_soldier(setup, self.engine, index, amount, by);
        }
    }

    fn mend(&mut self, points: f64) {
        let (compiled, amount, now) = (self.setup.compiled, Hp::from_points(points), self.battle.now);
        if let Some(id) = self.living_enemy() {
            let body = &mut self.battle.bodies[id];
            if body.hp < body.max_hp && (self.who == self.firing.owner || !compiled[body.kind].heal_immune) {
                body.hp = (body.hp + amount).min(body.max_hp);
                self.engine.observer().see(now, || Event::Healed { body: body.serial, hp: body.hp });
            }
        } else if let Some(gun) =
            self.gun().filter(|&gun| !self.battle.destroyed.contains(&self.setup.coverage.guns[gun].at))
        {
            let turret = &mut self.battle.turrets[gun];
            turret.wear = (turret.wear - amount).max(Hp::ZERO);
        } else if let Some(index) = self.soldier() {
            let soldier = &mut self.battle.troops.soldiers[index];
            soldier.mend(&compiled[soldier.troop], amount);
        }
    }

    fn raise_shield_to(&mut self, points: f64) {
        let Some(id) = self.living_enemy() else { return };
        let body = &mut self.battle.bodies[id];
        body.shield = body.shield.max(Hp::from_points(points * body.hp_scale).min(Hp::MOST));
    }

    fn push_back(&mut self, tiles: f64) {
        let Some(id) = self.living_enemy() else { return };
        let (setup, now, body) = (self.setup, self.battle.now, &mut self.battle.bodies[id]);
        let along = body.along;
        if self.firing.wielder.is_none() || !setup.compiled[body.kind].knockback_immune {
            body.push_back(setup.routes, Distance::from_tiles(tiles));
        }
        if body.along < along {
            self.battle.tell_change(setup, self.engine, id, Change::MovedBack);
            let body = &self.battle.bodies[id];
            let (from, to) = (|| setup.routes.point_at(along), || body.position(setup.routes, now));
            self.engine.observer().see(now, || Event::KnockedBack { body: body.serial, from: from(), to: to() });
            self.battle.release(setup.compiled, id);
        }
    }

    #[inline(always)]
    fn give(&mut self, status: StatusKind) {
        if let Some(id) = self.affected_enemy() {
            self.battle.give_enemy(self.setup, self.engine, id, status, self.firing.wielder);
        } else if matches!(self.who, Actor::Tower(_)) || self.soldier().is_some() {
            self.battle.give_defender(self.setup, self.engine, self.who, status);
        }
    }

    fn summon(&mut self, enemy: EnemyKind, count: u32) {
        if let Some(id) = self.one_enemy() {
            let repeats = self.repeats();
            self.battle.summon(self.setup, self.engine, id, (enemy, count), repeats);
        }
    }

    fn turn_into(&mut self, enemy: EnemyKind) {
        if let Some(id) = self.one_enemy() {
            let repeats = self.repeats();
            self.battle.change_form(self.setup, self.engine, id, enemy, repeats);
        }
    }

    fn leave(&mut self, zone: ZoneKind) {
        let of_other =
            || self.battle.place_of(self.setup, self.engine, self.who).filter(|_| self.who != self.firing.owner);
        let at = self
            .place
            .or_else(of_other)
            .unwrap_or_else(|| self.battle.place_of_owner(self.setup, self.engine, self.firing));
        self.battle.leave_zone(self.setup.compiled, zone, at, self.firing);
    }

    /// It counts for the wave of the enemy that it has to do with, or else for the latest.
    fn pay(&mut self, coins: f64) {
        let (gold, firing) = (Gold::from_coins(coins), self.firing);
        let (tower, at) =
            (firing.wielder.map(|wielder| wielder.weapon), self.battle.place_of_owner(self.setup, self.engine, firing));
        let (battle, enemy) = (
            &mut *self.battle,
            firing.target.filter(|target| matches!(target, Actor::Enemy(_))).unwrap_or(firing.owner),
        );
        let own_wave =
            if let Actor::Enemy(id) = enemy { battle.waves.find(battle.bodies[id].serial.wave as usize) } else { None };
        if let Some(wave) = own_wave.or(battle.waves.active.len().checked_sub(1)) {
            battle.waves.active[wave].tally.gold.earn(gold);
        }
        battle.rewards.earn(gold);
        self.engine.observer().see(battle.now, || Event::Earned { tower, at, gold });
    }
}

impl Battle {
    /// `from` is `None` for what comes from the enemies' own side, which nothing resists.
    #[inline(always)]
    pub fn give_enemy(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        id: EnemyIndex,
        status: StatusKind,
        from: Option<Wielder>,
    ) {
        self.add_status(setup, engine, id, status, from);
        let body = &mut self.bodies[id];
        if body.is_changing() {
            body.catch_up(self.now);
            engine.hurt(id, body);
        }
    }

    /// The same, for a caller that goes on to tell the engine that it was hurt.
    #[inline(always)]
    pub fn add_status(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        id: EnemyIndex,
        status: StatusKind,
        from: Option<Wielder>,
    ) {
        let (compiled, now, body) = (setup.compiled, self.now, &mut self.bodies[id]);
        let (stats, enemy) = (&compiled[status], &compiled[body.kind]);
        let mut new =
            Held { cannot_slow: enemy.slow_immune && from.is_some(), ..Held::new(status, now + stats.duration) };
        let cannot_stun = enemy.stun_immune && from.is_some();
        let resisted = if new.cannot_slow && stats.row.speed < 1.0 { aspect::SPEED } else { 0 };
        if stats.aspects & !resisted == 0 && (cannot_stun || !stats.row.stunned) {
            return;
        }
        if stats.burn > Hp::ZERO {
            new.burn = stats
                .burn
                .scaled(from.map_or(1.0, |from| damage::multiplier(&compiled[from.weapon.kind], body.kind, enemy)));
        }
        if !body.prolong(compiled, stats, new, now) {
            body.catch_up(now);
            let Some(is_sooner) = body.take_on(compiled, new, stats.row.stunned && !cannot_stun) else { return };
            if is_sooner {
                self.tell_change(setup, engine, id, Change::Sooner);
            }
        }
        if new.burn > Hp::ZERO {
            let body = &mut self.bodies[id];
            body.burner = from;
            if let Some(Wielder { weapon: tower, .. }) = from {
                let held = || {
                    body.statuses
                        .at(compiled, now)
                        .find(|(_, other)| other.group == stats.group)
                        .map_or(new, |(held, _)| *held)
                };
                engine.observer().see(now, || {
                    let Held { burn, stacks, until, .. } = held();
                    Event::Ignited {
                        tower,
                        group: stats.group,
                        body: body.serial,
                        per_tick: burn.scaled(stacks.into()),
                        until,
                    }
                });
            }
            self.note_wounded(compiled, id);
        }
    }
}
