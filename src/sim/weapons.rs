//! The rules for choosing a target, firing and hitting. Both engines call these.

use super::battle::{Battle, Engine, Event, Observer, Setup};
use super::body::{Body, BodyId};
use super::defence::Gun;
use super::{Distance, Hp, Point, Ticks, TowerStats};
use crate::model::Targeting;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub gun: usize,
    pub target: BodyId,
    pub lands: Ticks,
}

/// How much a tower wants an enemy. The least is chosen, and a tie goes to the earlier spawn.
pub type Rank = (i64, BodyId);

impl TowerStats {
    #[inline]
    pub(super) fn can_hit(&self, body: &Body) -> bool {
        body.alive && self.hits.reaches(body.flying)
    }
}

impl Battle {
    /// The target that a locking tower keeps if it is still in range.
    #[inline]
    pub fn locked_target(&self, stats: &TowerStats, gun: usize) -> Option<BodyId> {
        self.locks[gun].filter(|&id| stats.targeting == Targeting::Locked && self.bodies[id].alive)
    }

    #[inline]
    pub fn rank(&self, setup: &Setup, engine: &impl Engine, gun: &Gun, id: BodyId, along: Distance) -> Rank {
        let body = &self.bodies[id];
        let health = || (body.hp_at(self.now) + body.shield).0;
        let score = match setup.arena[gun.kind].targeting {
            Targeting::Locked | Targeting::First => (body.road_end - along).0,
            Targeting::Last => (along - body.road_end).0,
            Targeting::Strongest => -health(),
            Targeting::Weakest => health(),
            Targeting::Closest => gun.at.squared_distance(engine.position(setup, self, id)),
        };
        // No score reaches 2^61 either way, so every taunter comes before every other enemy.
        (score - (i64::from(body.taunt) << 62), id)
    }

    /// A ready gun fires at a target in its range.
    #[inline]
    pub fn fire(&mut self, setup: &Setup, engine: &mut impl Engine, index: usize, target: BodyId) {
        let gun = &setup.defence.guns[index];
        let stats = &setup.arena[gun.kind];
        self.ready_at[index] = self.now + stats.interval;
        self.locks[index] = Some(target);
        let mut lands = self.now;
        if stats.projectile_step > Distance::ZERO && !stats.aura {
            lands += Ticks::to_cover(gun.at.distance(engine.position(setup, self, target)).0, stats.projectile_step.0);
        }
        engine.observer().see(self.now, || Event::Fired { tower: gun.tower, target, lands });
        if lands == self.now {
            self.strike(setup, engine, gun, target);
        } else {
            self.shots.push(Shot { gun: index, target, lands });
            self.next_landing = self.next_landing.min(lands);
        }
    }

    #[inline]
    pub fn land_due_shots(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.next_landing > self.now {
            return;
        }
        self.next_landing = Ticks::NEVER;
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain(|shot| {
            if shot.lands > self.now {
                self.next_landing = self.next_landing.min(shot.lands);
            } else {
                self.strike(setup, engine, &setup.defence.guns[shot.gun], shot.target);
            }
            shot.lands > self.now
        });
        self.shots = shots;
    }

    #[inline]
    fn strike(&mut self, setup: &Setup, engine: &mut impl Engine, gun: &Gun, target: BodyId) {
        let stats = &setup.arena[gun.kind];
        if stats.hits_several() {
            self.strike_many(setup, engine, gun, target);
        } else if self.bodies[target].alive {
            self.hit(setup, engine, gun, target, gun.damage);
        }
    }

    /// A shot whose target has gone still bursts where it went, but starts no chain.
    fn strike_many(&mut self, setup: &Setup, engine: &mut impl Engine, gun: &Gun, target: BodyId) {
        let stats = &setup.arena[gun.kind];
        let starts_chain = self.bodies[target].alive && !stats.aura;
        let mut centre = if stats.aura { gun.at } else { engine.position(setup, self, target) };
        let radius = if stats.aura { gun.range } else { stats.splash };
        let mut victims = std::mem::take(&mut self.victims);
        victims.clear();
        if stats.aura || radius > Distance::ZERO {
            engine.find_near(setup, self, centre, radius, &mut victims);
            victims.retain(|&id| stats.can_hit(&self.bodies[id]));
        } else if starts_chain {
            victims.push(target);
        }
        for &id in &victims {
            self.hit(setup, engine, gun, id, gun.damage);
        }
        let mut damage = gun.damage;
        for _ in 0..if starts_chain { stats.chain } else { 0 } {
            let Some(next) = self.next_in_chain(setup, engine, stats, centre, &victims) else { break };
            (centre, damage) = (engine.position(setup, self, next), damage.scaled(stats.chain_factor));
            victims.push(next);
            self.hit(setup, engine, gun, next, damage);
        }
        self.victims = victims;
    }

    fn next_in_chain(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        stats: &TowerStats,
        from: Point,
        already_hit: &[BodyId],
    ) -> Option<BodyId> {
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.clear();
        engine.find_near(setup, self, from, stats.chain_range, &mut nearby);
        let next = (nearby.iter().copied())
            .filter(|id| stats.can_hit(&self.bodies[*id]) && !already_hit.contains(id))
            .min_by_key(|&id| (from.squared_distance(engine.position(setup, self, id)), id));
        self.nearby = nearby;
        next
    }

    /// The type multiplier, then the shield, then flat and percentage armour, and last the hit's effects.
    #[inline]
    fn hit(&mut self, setup: &Setup, engine: &mut impl Engine, gun: &Gun, id: BodyId, damage: Hp) {
        let (now, body) = (self.now, &mut self.bodies[id]);
        let (tower, enemy) = (&setup.arena[gun.kind], &setup.arena[body.kind]);
        body.catch_up(now);
        let multiplier = enemy.multiplier(tower);
        let damage = if multiplier == 1.0 { damage } else { damage.scaled(multiplier) };
        let absorbed = damage.min(body.shield);
        let stripped = if body.strip.until >= now { body.strip.strength } else { Hp::ZERO };
        let wound = enemy.after_armour(damage - absorbed, stripped).min(body.hp);
        body.shield -= absorbed;
        body.hp -= wound;
        engine.observer().see(now, || Event::Hit { tower: gun.tower, body: id, damage: absorbed + wound });
        if body.hp == Hp::ZERO {
            body.alive = false;
            self.fallen.push(id);
            return;
        }
        if multiplier > 0.0 {
            if tower.slow > 0.0 && !enemy.slow_immune {
                body.slow.apply(body.step.scaled(tower.slow), now, tower.slow_time);
            }
            if tower.dot > Hp::ZERO && body.burn.apply(tower.dot.scaled(multiplier), now, tower.dot_time) {
                body.burned_by = gun.tower;
            }
            if tower.strip > Hp::ZERO {
                body.strip.apply(tower.strip, now, tower.strip_time);
            }
        }
        engine.hurt(id, body);
    }
}
