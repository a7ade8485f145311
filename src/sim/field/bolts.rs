//! Shots that fly straight, and hit the first body that they touch.

use super::battle::{Battle, Engine, Setup};
use super::weapons::Shot;
use crate::sim::{Distance, EnemyKind, Observer, Point, Ticks, TowerStats};

/// Among more enemies than this, it costs less to look around a bolt in each tick than to foresee what it touches.
const CROWDED: usize = 128;
/// More than the rounding of positions can add to a distance.
const ROUNDING: Distance = Distance(6_000);

#[derive(Clone, Copy, Debug)]
pub struct Bolt {
    pub shot: Shot,
    /// As things stood in the first of these ticks, it touches nothing before the second.
    looked: Ticks,
    next_look: Ticks,
}

/// It stops bolts up to and in the tick `until`.
#[derive(Clone, Copy, Debug)]
pub struct Corpse {
    pub at: Point,
    pub kind: EnemyKind,
    pub until: Ticks,
}

impl From<Shot> for Bolt {
    fn from(shot: Shot) -> Self {
        Self { shot, looked: shot.fired, next_look: shot.fired }
    }
}

impl Battle {
    /// Each hits the first body that it touches in this tick's part of its way.
    #[inline(never)]
    pub(super) fn fly_bolts(&mut self, setup: &Setup, engine: &mut impl Engine) {
        let (now, mut bolts, mut nearby) = (self.now, std::mem::take(&mut self.bolts), Vec::new());
        self.corpses.retain(|corpse| corpse.until >= now);
        bolts.retain_mut(|Bolt { shot, looked, next_look }| {
            if *next_look > now && engine.is_calm_since(*looked) {
                return true;
            }
            let stats = &setup.compiled[shot.by.weapon.kind];
            let (from, to) = (shot.place_at(stats, now - Ticks::ONE), shot.place_at(stats, now));
            let reach = stats.projectile_step.min(from.distance(to)) + Distance(2) + stats.shot_radius;
            nearby.clear();
            engine.find_near(setup, self, to, reach, &mut nearby);
            let touched = nearby.iter().filter_map(|&id| {
                let (body, at) = (&self.bodies[id], engine.position(setup, self, id));
                let is_touched = at.distance_to_segment(from, to) <= stats.shot_radius + body.radius;
                (is_touched && stats.can_hit(body)).then(|| (from.squared_distance(at), Some(id)))
            });
            let blocked = self.corpses.iter().filter(|corpse| {
                let enemy = &setup.compiled[corpse.kind];
                stats.hits.reaches(enemy.flying)
                    && corpse.at.distance_to_segment(from, to) <= stats.shot_radius + enemy.radius
            });
            let blocked = blocked.map(|corpse| (from.squared_distance(corpse.at), None));
            if let Some((_, target)) = touched.chain(blocked).min() {
                if let Some(target) = target {
                    self.strike(setup, engine, &Shot { target, aimed_at: None, ..*shot });
                }
                return false;
            }
            let can_foresee = engine.is_calm_since(now) && self.field.len() + self.corpses.len() <= CROWDED;
            let wait = if can_foresee {
                engine.observer().see_work(self.field.len() + self.corpses.len());
                self.least_wait(setup, shot, to)
            } else {
                Ticks::ONE
            };
            (*looked, *next_look) = (now, (now + wait).min(shot.lands));
            shot.lands > now
        });
        self.next_landing = bolts.iter().map(|bolt| bolt.next_look).fold(self.next_landing, Ticks::min);
        self.bolts = bolts;
    }

    /// Before a shot that is `at` this point could touch anyone, whichever way the roads turn.
    fn least_wait(&self, setup: &Setup, shot: &Shot, at: Point) -> Ticks {
        let (stats, from) = (&setup.compiled[shot.by.weapon.kind], shot.by.weapon.at);
        let goal = shot.aimed_at.unwrap_or(from);
        if goal == from {
            return Ticks::ONE;
        }
        let length = from.distance(goal).0 as f64;
        let (dx, dy) = ((goal.x - from.x).0 as f64 / length, (goal.y - from.y).0 as f64 / length);
        let mut least = (shot.lands - self.now).0 as f64;
        let mut heed = |there: Point, size: Distance, pace: f64, top_step: Distance| {
            let (x, y) = ((there.x - at.x).0 as f64, (there.y - at.y).0 as f64);
            let reach = (stats.shot_radius + size + ROUNDING).0 as f64;
            let (ahead, aside) = (x * dx + y * dy, x * dy - y * dx);
            let into_line = ((if -ahead > aside.abs() { -ahead } else { aside.abs() }) - reach) * pace;
            if into_line < least {
                least = least.min(into_line.max((ahead - reach) / (stats.projectile_step + top_step).0 as f64));
            }
        };
        // One that has just fallen may yet leave a corpse.
        for body in self.field.iter().map(|&id| &self.bodies[id]) {
            let there = body.point_at(&setup.routes.segments, body.along_at(self.now));
            heed(there, body.radius + setup.compiled[body.kind].astray, body.pace, body.top_step);
        }
        for corpse in self.corpses.iter().filter(|corpse| corpse.until > self.now) {
            heed(corpse.at, setup.compiled[corpse.kind].radius, 1.0, Distance::ZERO);
        }
        Ticks(least as i64).max(Ticks::ONE)
    }
}

impl Shot {
    /// Where one that flies straight is.
    pub fn place_at(&self, stats: &TowerStats, tick: Ticks) -> Point {
        let (from, to) = (self.by.weapon.at, self.aimed_at.unwrap_or(self.by.weapon.at));
        let flown = stats.muzzle + stats.projectile_step * (tick - self.fired);
        from.towards(to, (flown.0 as f64 / from.distance(to).0.max(1) as f64).min(1.0))
    }
}
