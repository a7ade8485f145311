//! How an enemy leaves the field: it is hurt and dies, it leaks, or its wave is cut short.

use super::battle::{Battle, Engine, Setup};
use super::bolts::Corpse;
use super::damage;
use super::enemy::{Change, EnemyIndex, Fate};
use super::firing::Wielder;
use super::waves::{Active, MOST_LOOKS};
use crate::model::Trigger;
use crate::sim::compiled::tower::Penetration;
use crate::sim::event::Share;
use crate::sim::{CompiledLevel, Event, Hp, Observer, Tally, Ticks};

impl Battle {
    /// Time passes for one body. It may reach the end of its road, or else burn, or see a status end.
    #[inline]
    pub fn age(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex, elapsed: Ticks) {
        let body = &mut self.bodies[id];
        body.pass(elapsed);
        if body.along >= body.road_end {
            body.alive = false;
            self.jam_guns_on(setup, engine, id);
            return self.fallen.push(id);
        }
        if body.hp <= body.alarm_hp {
            let by = body.burner;
            self.pass_alarm(setup.compiled, id, by);
        }
        if self.bodies[id].review_at <= self.now {
            self.review(setup, engine, id);
        }
    }

    /// Works out anew all that its statuses do. That changes nothing unless one has ended. It must be caught up.
    #[cold]
    pub fn review(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex) {
        let body = &mut self.bodies[id];
        body.review_at = Ticks::NEVER;
        if body.alive && body.restate(setup.compiled, body.aspects) {
            self.tell_change(setup, engine, id, Change::Sooner);
        }
    }

    /// Takes a hit off its shield and HP, and says how much that was. It must be caught up.
    #[inline(always)]
    pub fn take_off(
        &mut self,
        compiled: &CompiledLevel,
        id: EnemyIndex,
        damage: Hp,
        factor: f64,
        penetration: Penetration,
    ) -> Hp {
        let body = &mut self.bodies[id];
        let enemy = &compiled[body.kind];
        let wound = damage::wound(
            enemy,
            damage,
            factor,
            penetration,
            body.shield,
            body.guard(compiled, enemy.armour, self.now),
        );
        let lost = wound.to_hp.min(body.hp);
        body.shield -= wound.to_shield;
        body.hp -= lost;
        wound.to_shield + lost
    }

    /// What follows from that, but for telling the engine.
    #[inline(always)]
    pub fn feel_wound(&mut self, compiled: &CompiledLevel, id: EnemyIndex, by: Option<Wielder>) {
        if self.bodies[id].hp <= self.bodies[id].alarm_hp {
            self.pass_alarm(compiled, id, by);
        }
        if self.bodies[id].alive {
            self.note_wounded(compiled, id);
        }
    }

    /// Its HP has fallen to a threshold, or to nothing. Even a killing blow sets off `hp_below`.
    #[inline]
    fn pass_alarm(&mut self, compiled: &CompiledLevel, id: EnemyIndex, by: Option<Wielder>) {
        let body = &mut self.bodies[id];
        let (abilities, is_dead) = (&compiled[body.kind].abilities, body.hp <= Hp::ZERO);
        if abilities.has(Trigger::HpBelow) {
            let crossed = abilities.crossed(compiled, body.max_hp, [body.alarm_hp + Hp(1), body.hp]);
            body.set_alarm(compiled);
            self.set_off(compiled, id, crossed, None);
        }
        if !is_dead {
            return;
        }
        self.bodies[id].alive = false;
        self.fallen.push(id);
        if let Some(killer) = by.filter(|killer| compiled[killer.weapon.kind].abilities.has(Trigger::Kill)) {
            let dice = self.dice.with(self.bodies[id].dice_key).with(Trigger::Kill as u64);
            let abilities = compiled[killer.weapon.kind].abilities.on(Trigger::Kill);
            self.pending.extend(abilities.map(|ability| killer.firing(ability, Some(id), dice)));
        }
    }

    /// Leaks are counted, and the dead pay their reward and fire their last abilities, which may fell more.
    #[inline]
    pub fn remove_fallen(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.fallen.is_empty() {
            return;
        }
        self.fallen.sort_unstable();
        let mut done = 0;
        while let Some(&id) = self.fallen.get(done) {
            done += 1;
            self.release(setup.compiled, id);
            let body = &mut self.bodies[id];
            let wave = self.waves.find(body.serial.wave as usize).expect("a wave outlasts its enemies");
            if let Fate::Replaced(new) = body.fate {
                self.follow_to(id, new);
                continue;
            }
            body.fate = Fate::Counted;
            self.waves.active[wave].has_lost_any |= !body.is_summoned;
            if body.along >= body.road_end {
                self.leak(setup, engine, id, wave);
            } else {
                self.die(setup, engine, id, wave);
            }
            if self.waves.active[wave].is_cleared() {
                self.waves.look_ahead_to_end(wave, setup.compiled, setup.script);
            }
        }
        self.field.retain(|&id| self.bodies[id].alive);
        self.fallen.clear();
    }

    /// Shots and towers stay on one that has changed form.
    #[cold]
    fn follow_to(&mut self, old: EnemyIndex, new: EnemyIndex) {
        let locks = self.turrets.iter_mut().filter_map(|turret| turret.lock.as_mut());
        locks
            .chain(self.shots.iter_mut().map(|shot| &mut shot.target))
            .filter(|id| **id == old)
            .for_each(|id| *id = new);
    }

    fn die(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex, wave: usize) {
        let body = &self.bodies[id];
        let stats = &setup.compiled[body.kind];
        let at = || body.position(setup.routes, self.now);
        engine.observer().see_death(self.now, || Event::Died { body: body.serial, enemy: body.kind, at: at() });
        if stats.corpse_time > Ticks::ZERO {
            self.corpses.retain(|corpse| corpse.until > self.now);
            self.corpses.push(Corpse { at: at(), kind: body.kind, until: self.now + stats.corpse_time });
        }
        let tally = &mut self.waves.active[wave].tally;
        tally.killed += 1;
        tally.gold += stats.reward;
        self.rewards.earn(stats.reward);
        self.set_off(setup.compiled, id, stats.abilities.on(Trigger::Death), None);
        self.fire_pending(setup, engine);
    }

    fn leak(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex, wave: usize) {
        let body = &self.bodies[id];
        let lives = setup.compiled[body.kind].lives;
        let tally = &mut self.waves.active[wave].tally;
        tally.leaks += 1;
        tally.lives += lives;
        self.leaks += 1;
        self.lives_lost += u64::from(lives);
        let at = || body.position(setup.routes, self.now);
        let health = || Share::of(body.health(&setup.compiled[body.kind]));
        engine.observer().see_leak(self.now, || Event::Leaked {
            body: body.serial,
            enemy: body.kind,
            at: at(),
            health: health(),
        });
    }

    /// Ends the waves that have nothing left, and those that have stalled or whose time is up, when survivors count as leaks.
    #[inline]
    pub fn end_due_waves(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.waves.next_end > self.now {
            return;
        }
        let is_due = |own: &Active, now| own.next_end(setup.compiled, setup.script) <= now;
        while let Some(wave) = self.waves.active.iter().position(|own| is_due(own, self.now)) {
            let is_overrun = self.waves.active[wave].is_overrun;
            let is_cut_short = is_overrun || !self.waves.active[wave].is_cleared();
            if is_cut_short && !is_overrun && setup.compiled.terms.time_limit.is_none() && self.finds_headway(wave) {
                continue;
            }
            if is_cut_short {
                self.leak_survivors(setup, engine, wave);
            }
            self.ended.push(Tally { end: self.now, is_cut_short, ..self.waves.active.remove(wave).tally });
        }
        self.waves.look_ahead(setup.compiled, setup.script);
    }

    /// Looks at a wave, and says whether anything of it has made headway since the last look.
    #[cold]
    fn finds_headway(&mut self, wave: usize) -> bool {
        let active = &mut self.waves.active[wave];
        let mut is_found = std::mem::take(&mut active.has_lost_any);
        active.looks += 1;
        for &id in &self.field {
            let body = &mut self.bodies[id];
            is_found |= body.serial.wave as usize == active.tally.wave && body.has_made_headway(self.now, MOST_LOOKS);
        }
        is_found
    }

    fn leak_survivors(&mut self, setup: &Setup, engine: &mut impl Engine, wave: usize) {
        for id in self.field.clone() {
            let body = &mut self.bodies[id];
            if body.serial.wave as usize == self.waves.active[wave].tally.wave {
                body.catch_up(self.now);
                (body.alive, body.fate) = (false, Fate::Counted);
                self.release(setup.compiled, id);
                self.leak(setup, engine, id, wave);
            }
        }
        self.field.retain(|&id| self.bodies[id].alive);
    }
}
