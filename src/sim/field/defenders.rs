//! The statuses that abilities give to towers and soldiers, and what those do to their weapons.

use super::battle::{Battle, Engine, Setup};
use super::defence::Gun;
use super::firing::Actor;
use super::statuses::{Arms, Held, Statuses};
use crate::model::effects::Linked;
use crate::model::{Reach, Trigger};
use crate::sim::{CompiledLevel, Interval, Placed, StatusKind, Ticks, TowerKind};

/// The wait of one weapon for its next shot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reload {
    /// What is left over of a tick.
    carried: Interval,
    /// The factor on its fire rate that the wait was worked out for.
    fire_rate: f32,
}

impl Reload {
    #[inline]
    pub fn start(&mut self, interval: Interval, arms: &Arms) -> Ticks {
        self.fire_rate = arms.fire_rate;
        interval.wait(&mut self.carried)
    }

    /// What is `left` of the wait, at a new rate.
    fn go_on(&mut self, left: Ticks, arms: &Arms) -> Ticks {
        if left <= Ticks::ZERO || self.fire_rate == arms.fire_rate {
            return left;
        }
        let left = Interval::TICK * left + std::mem::take(&mut self.carried);
        self.start(left.scaled(f64::from(self.fire_rate) / f64::from(arms.fire_rate)).max(Interval::TICK), arms)
    }
}

impl Battle {
    /// With all its statuses.
    pub fn arms(&self, compiled: &CompiledLevel, gun: &Gun) -> Arms {
        let Some(given) = self.defender_statuses.get(&Actor::Tower(gun.at)) else { return gun.arms };
        let given = given.at(compiled, self.now);
        let Some(mut all) = gun.standing.as_deref().cloned() else { return Arms::of(&compiled[gun.kind], given) };
        given.for_each(|(held, _)| _ = all.add(compiled, *held, self.now));
        Arms::of(&compiled[gun.kind], all.at(compiled, self.now))
    }

    pub fn arms_of_soldier(&self, compiled: &CompiledLevel, index: usize) -> Arms {
        let soldier = &self.troops.soldiers[index];
        let weapon = &compiled[compiled[soldier.troop].weapon];
        let with = |statuses: &Statuses| Arms::of(weapon, statuses.at(compiled, self.now));
        self.defender_statuses.get(&Actor::Soldier(soldier.id)).map_or_else(|| Arms::plain(weapon), with)
    }

    #[inline(never)]
    pub fn give_defender(&mut self, setup: &Setup, engine: &mut impl Engine, who: Actor, status: StatusKind) {
        let (stats, now) = (&setup.compiled[status], self.now);
        let (new, statuses) = (Held::new(status, now + stats.duration), self.defender_statuses.entry(who).or_default());
        if statuses.prolong(stats, new, now).is_none() {
            if statuses.add(setup.compiled, new, now).is_none() {
                return;
            }
            self.timers.expect_review(new.until + Ticks::ONE);
            self.follow_statuses(setup, engine, who);
        }
        match who {
            _ if !stats.row.stunned => {}
            Actor::Tower(site) => {
                _ = setup.coverage.find(site).inspect(|&gun| self.disable_tower(setup, engine, gun, new.until))
            }
            Actor::Soldier(id) => self.disable_soldier(setup.compiled, self.troops.index_of(id), new.until),
            _ => {}
        }
    }

    /// Takes away the statuses that have ended, and says when the next has.
    pub fn review_defenders(&mut self, setup: &Setup, engine: &mut impl Engine) -> Ticks {
        let (now, mut first_end, mut changed) = (self.now, Ticks::NEVER, std::mem::take(&mut self.reached));
        changed.clear();
        self.defender_statuses.retain(|&who, statuses| {
            if statuses.first_end() < now {
                statuses.retain(|held| held.until >= now);
                changed.push(who);
            }
            first_end = first_end.min(statuses.first_end());
            !statuses.is_empty()
        });
        changed.iter().for_each(|&who| self.follow_statuses(setup, engine, who));
        self.reached = changed;
        (first_end + Ticks::ONE).min(Ticks::NEVER)
    }

    /// The rest of a reload passes at the rate that now holds. A wind-up, or the wait for a stun to end, is no reload.
    fn follow_statuses(&mut self, setup: &Setup, engine: &mut impl Engine, who: Actor) {
        let (compiled, now) = (setup.compiled, self.now);
        if let Actor::Soldier(id) = who {
            let index = self.troops.index_of(id);
            let arms = self.arms_of_soldier(compiled, index);
            let soldier = &mut self.troops.soldiers[index];
            soldier.ready_at = now + soldier.reload.go_on(soldier.ready_at - now, &arms);
            return engine.soldier_changed(now, index);
        }
        for (index, gun) in setup.coverage.guns.iter().enumerate().filter(|(_, gun)| who == Actor::Tower(gun.at)) {
            let turret = self.turrets[index];
            if turret.is_cooling_down(turret.disabled_until.max(now)) {
                let (arms, turret) = (self.arms(compiled, gun), &mut self.turrets[index]);
                turret.ready_at = turret.disabled_until.max(now + turret.reload.go_on(turret.ready_at - now, &arms));
            }
            engine.gun_changed(index);
        }
    }

    /// For a tower or a soldier that has gone, or starts anew.
    pub fn forget_actor(&mut self, who: Actor) {
        self.timers.stop_abilities(who);
        self.defender_statuses.remove(&who);
        self.cooldowns.retain(|(owner, ..)| *owner != who);
    }

    /// An upgrade keeps the cooldowns of the tower before it, and its statuses but for those it gave itself when built.
    pub fn start_tower(&mut self, compiled: &CompiledLevel, tower: Placed, before: Option<TowerKind>) {
        let who = Actor::Tower(tower.at);
        let on =
            |kind: TowerKind, when| compiled.weapons_of(kind).flat_map(move |own| compiled[own].abilities.on(when));
        if let Some(before) = before {
            self.timers.stop_abilities(who);
            for (_, used, _) in self.cooldowns.iter_mut().filter(|(owner, ..)| *owner == who) {
                let mut pairs = on(before, Trigger::Use).zip(on(tower.kind, Trigger::Use));
                *used = pairs.find(|(old, _)| old == used).map_or(*used, |(_, new)| new);
            }
            if let Some(statuses) = self.defender_statuses.get_mut(&who) {
                let own = on(before, Trigger::Spawn).map(|kind| &compiled[kind]).filter(|own| own.to == Reach::Itself);
                for effect in own.flat_map(|own| &own.on_each) {
                    if let Linked::Apply(status) = effect {
                        statuses.retain(|held| held.status != *status);
                    }
                }
            }
        }
        for weapon in compiled.weapons_of(tower.kind) {
            self.timers.start_with_spawn(compiled, who, &compiled[weapon].abilities, self.now);
        }
    }
}
