//! The state of a fight, and the rules for entering, healing, leaking and dying. Both engines call these.

use std::cell::Cell;

use super::body::{Body, BodyId, Effect};
use super::weapons::Shot;
use super::{Arena, Defence, Distance, EnemyKind, Hp, Outcome, Point, RoadIndex, Schedule, Ticks};

/// What stays the same through a fight.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub arena: &'a Arena,
    pub wave: &'a Schedule,
    pub defence: &'a Defence,
    pub hp_multiplier: f64,
}

impl Setup<'_> {
    pub fn deadline(&self) -> Ticks {
        self.wave.last_spawn() + self.arena.time_limit
    }
}

/// Towers are indices into [`Defence::towers`], and bodies count spawns from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Fired { tower: usize, target: BodyId, lands: Ticks },
    Hit { tower: usize, body: BodyId, damage: Hp },
    Healed { body: BodyId, hp: Hp },
    Died { body: BodyId, enemy: EnemyKind, at: Point },
    Leaked { body: BodyId, enemy: EnemyKind },
}

pub trait Observer {
    /// `event` is a closure so that nobody pays for what nobody watches.
    fn see(&mut self, now: Ticks, event: impl FnOnce() -> Event);
}

impl Observer for () {
    #[inline]
    fn see(&mut self, _: Ticks, _: impl FnOnce() -> Event) {}
}

impl Observer for Vec<(Ticks, Event)> {
    fn see(&mut self, now: Ticks, event: impl FnOnce() -> Event) {
        self.push((now, event()));
    }
}

/// What the rules need from the engine that drives them.
pub trait Engine {
    type Observer: Observer;

    fn observer(&mut self) -> &mut Self::Observer;

    /// Where a body is at `battle.now`, or where it was when it died or leaked.
    fn position(&self, setup: &Setup, battle: &Battle, body: BodyId) -> Point;

    /// The same, if the engine has it at hand.
    fn kept_position(&self, _: BodyId) -> Option<Point> {
        None
    }

    /// Adds the living bodies within `radius` of `centre` to the empty `found`, in the order they entered.
    fn find_near(&mut self, setup: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>);

    fn entered(&mut self, setup: &Setup, id: BodyId, body: &Body);

    /// A living body was hit.
    fn hurt(&mut self, id: BodyId, body: &Body);
}

#[derive(Clone, Debug, Default)]
pub struct Battle {
    pub now: Ticks,
    pub bodies: Vec<Body>,
    /// The bodies on the field in the order they entered, with those that fell in this tick.
    pub field: Vec<BodyId>,
    /// Those that died or leaked in this tick.
    pub fallen: Vec<BodyId>,
    pub spawned: usize,
    /// In flight, in the order they were fired.
    pub shots: Vec<Shot>,
    pub next_landing: Ticks,
    /// By gun.
    pub ready_at: Vec<Ticks>,
    /// By gun.
    pub locks: Vec<Option<BodyId>>,
    pub outcome: Outcome,
    /// Spare room for the victims of one shot.
    pub victims: Vec<BodyId>,
    /// Spare room for the neighbours of one body.
    pub nearby: Vec<BodyId>,
}

impl Battle {
    /// Starts over, and keeps the memory.
    pub fn reset(&mut self, setup: &Setup) {
        (self.now, self.spawned, self.next_landing, self.outcome) = (Ticks::ZERO, 0, Ticks::NEVER, Outcome::default());
        self.bodies.clear();
        self.field.clear();
        self.fallen.clear();
        self.shots.clear();
        self.ready_at.clear();
        self.ready_at.resize(setup.defence.guns.len(), Ticks::ZERO);
        self.locks.clear();
        self.locks.resize(setup.defence.guns.len(), None);
    }

    /// Time passes for one body. It may reach the end of its road, or else burn to death.
    #[inline]
    pub fn age(&mut self, id: BodyId, elapsed: Ticks) {
        let body = &mut self.bodies[id];
        body.pass(elapsed);
        if body.along >= body.road_end || body.hp <= Hp::ZERO {
            body.alive = false;
            self.fallen.push(id);
        }
    }

    #[inline]
    pub fn next_spawn(&self, setup: &Setup) -> Ticks {
        setup.wave.spawns.get(self.spawned).map_or(Ticks::NEVER, |spawn| spawn.tick)
    }

    #[inline]
    pub fn admit_due(&mut self, setup: &Setup, engine: &mut impl Engine) {
        while self.next_spawn(setup) <= self.now {
            let spawn = setup.wave.spawns[self.spawned];
            let road = &setup.arena[spawn.road];
            self.spawned += 1;
            self.enter(setup, engine, spawn.enemy, road.start, road.first_segment);
        }
    }

    fn enter(&mut self, setup: &Setup, engine: &mut impl Engine, kind: EnemyKind, along: Distance, segment: u32) {
        let (stats, id) = (&setup.arena[kind], self.bodies.len());
        let hp = setup.wave.hp(setup.arena, kind, setup.hp_multiplier);
        self.bodies.push(Body {
            as_of: self.now,
            along,
            step: stats.step,
            slow: Effect::default(),
            road_end: setup.arena[RoadIndex::of(along)].end,
            alive: true,
            flying: stats.flying,
            taunt: stats.taunt,
            segment: Cell::new(segment),
            pace: stats.pace,
            kind,
            hp,
            max_hp: hp,
            shield: stats.shield.scaled(setup.wave.hp_scale * setup.hp_multiplier),
            regen: stats.regen,
            burn: Effect::default(),
            burned_by: 0,
            strip: Effect::default(),
            next_heal: if stats.heal > Hp::ZERO { self.now + stats.heal_interval } else { Ticks::NEVER },
        });
        self.field.push(id);
        engine.entered(setup, id, &self.bodies[id]);
    }

    /// If this body is a healer and its time has come, it heals the others around it.
    #[inline]
    pub fn heal_if_due(&mut self, setup: &Setup, engine: &mut impl Engine, healer: BodyId) {
        if self.bodies[healer].next_heal > self.now || !self.bodies[healer].alive {
            return;
        }
        let stats = &setup.arena[self.bodies[healer].kind];
        self.bodies[healer].next_heal += stats.heal_interval;
        let mut patients = std::mem::take(&mut self.nearby);
        patients.clear();
        engine.find_near(setup, self, engine.position(setup, self, healer), stats.heal_range, &mut patients);
        for &id in &patients {
            let body = &mut self.bodies[id];
            if id != healer && !setup.arena[body.kind].heal_immune {
                body.catch_up(self.now);
                body.hp = (body.hp + stats.heal).min(body.max_hp);
                engine.observer().see(self.now, || Event::Healed { body: id, hp: body.hp });
            }
        }
        self.nearby = patients;
    }

    /// Leaks are counted, and the dead pay their reward and split.
    #[inline]
    pub fn remove_fallen(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.fallen.is_empty() {
            return;
        }
        self.field.retain(|&id| self.bodies[id].alive);
        self.fallen.sort_unstable();
        for index in 0..self.fallen.len() {
            let id = self.fallen[index];
            let body = &self.bodies[id];
            let (enemy, along, segment) = (body.kind, body.along, body.segment.get());
            if along >= body.road_end {
                self.leak(setup, engine, id);
                continue;
            }
            let kept = engine.kept_position(id);
            let at = || kept.unwrap_or_else(|| body.point_at(&setup.arena.segments, along));
            engine.observer().see(self.now, || Event::Died { body: id, enemy, at: at() });
            self.outcome.gold += setup.arena[enemy].reward;
            for &(child, count) in &setup.arena[enemy].splits {
                (0..count).for_each(|_| self.enter(setup, engine, child, along, segment));
            }
        }
        self.fallen.clear();
    }

    fn leak(&mut self, setup: &Setup, engine: &mut impl Engine, id: BodyId) {
        let enemy = self.bodies[id].kind;
        self.outcome.leaks += 1;
        self.outcome.lives += setup.arena[enemy].lives;
        engine.observer().see(self.now, || Event::Leaked { body: id, enemy });
    }

    /// Ends the wave if the field is empty for good, or if time is up, when survivors count as leaks.
    #[inline]
    pub fn try_to_end(&mut self, setup: &Setup, engine: &mut impl Engine) -> Option<Outcome> {
        if self.spawned < setup.wave.spawns.len() || !(self.field.is_empty() || self.now >= setup.deadline()) {
            return None;
        }
        while let Some(survivor) = self.field.pop() {
            self.leak(setup, engine, survivor);
        }
        self.outcome.duration = self.now;
        Some(self.outcome)
    }
}
