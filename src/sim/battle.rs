//! The state of the field, and the rules for entering, leaking and dying. Both engines call these.

use super::body::{Body, BodyId, Lasting, SegmentHint};
use super::defence::Coverage;
use super::dice::Dice;
use super::event::Share;
use super::healing::Healing;
use super::soldier::Troops;
use super::swarm::Member;
use super::waves::{Active, MOST_LOOKS, Waves};
use super::weapons::{Shot, Turret};
use super::{Arena, Distance, EnemyKind, Event, Gold, Hp, Observer, Point, RoadIndex, Routes, Script, Tag, Tally};
use super::{Interval, Ticks};

/// What stays the same while an engine runs.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub arena: &'a Arena,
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
    fn position(&self, setup: &Setup, battle: &Battle, body: BodyId) -> Point;

    /// Adds the living bodies within `radius` of `centre` to the empty `found`, in the order they entered.
    fn find_near(&mut self, setup: &Setup, battle: &Battle, centre: Point, radius: Distance, found: &mut Vec<BodyId>);

    fn entered(&mut self, setup: &Setup, id: BodyId, body: &mut Body);

    /// A living body was hit.
    fn hurt(&mut self, id: BodyId, body: &Body);

    fn pushed_back(&mut self, setup: &Setup, id: BodyId, body: &mut Body);

    /// A soldier has taken hold of it.
    fn held(&mut self, id: BodyId);
}

/// Where a new body stands, and whose it is.
#[derive(Clone, Copy)]
struct Origin {
    /// A place among the active waves.
    wave: usize,
    along: Distance,
    segment: u32,
    dice_key: u64,
}

impl Origin {
    /// In a maze, flyers and walkers have roads of their own. A child takes the nearest point of its own.
    fn changing_to(self, routes: &Routes, flying: bool) -> Self {
        let road = routes.road_for(routes.path_at(self.along), flying);
        if road == RoadIndex::of(self.along) {
            return self;
        }
        let along = routes.nearest(road.0..road.0 + 1, routes.point_at(self.along));
        Self { along, segment: routes.segment_at(along) as u32, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Battle {
    /// The tick that is being run or, between two, the next.
    pub now: Ticks,
    /// When the field was last reset. Swarms count their steps from it.
    pub epoch: Ticks,
    pub dice: Dice,
    pub waves: Waves,
    pub bodies: Vec<Body>,
    /// The bodies on the field in the order they entered, with those that fell in this tick.
    pub field: Vec<BodyId>,
    /// Those that died or leaked in this tick.
    pub fallen: Vec<BodyId>,
    /// In flight, in the order they were fired.
    pub shots: Vec<Shot>,
    pub next_landing: Ticks,
    /// By tower.
    pub turrets: Vec<Turret>,
    pub troops: Troops,
    pub healing: Healing,
    /// The rewards, the ended waves and the places of destroyed towers that the world has yet to take.
    pub rewards: Gold,
    pub ended: Vec<Tally>,
    pub destroyed: Vec<usize>,
    /// Over the whole level.
    pub leaks: u64,
    pub lives_lost: u64,
    pub shots_fired: u64,
    /// Spare room for the victims of one shot.
    pub victims: Vec<BodyId>,
    /// Spare room for the neighbours of one body.
    pub nearby: Vec<BodyId>,
}

impl Battle {
    /// For a wave that has the field to itself: no shot is in the air, and every tower is ready.
    pub fn reset(&mut self) {
        self.epoch = self.now;
        self.shots.clear();
        self.turrets.iter_mut().for_each(Turret::reset);
    }

    /// Drops the fallen that no shot is flying at, so that a world late in a level is as small as one early in it.
    pub fn forget_the_fallen(&mut self) {
        if self.field.is_empty() && self.shots.is_empty() {
            // Their room goes too, since a search keeps a world for every player and wave.
            (self.bodies, self.field, self.healing) = Default::default();
            return self.turrets.iter_mut().for_each(|turret| turret.lock = None);
        }
        let mut kept = self.field.clone();
        kept.extend(self.shots.iter().map(|shot| shot.target));
        kept.sort_unstable();
        kept.dedup();
        self.bodies = kept.iter().map(|&id| self.bodies[id].clone()).collect();
        for id in self.field.iter_mut().chain(self.shots.iter_mut().map(|shot| &mut shot.target)) {
            *id = kept.partition_point(|other| other < id);
        }
        for turret in &mut self.turrets {
            turret.lock = turret.lock.and_then(|id| kept.binary_search(&id).ok());
        }
        self.healing.renumber(|id| kept.binary_search(&id).ok());
    }

    /// Call before an engine runs.
    pub fn resume(&mut self, setup: &Setup) {
        self.waves.look_ahead(setup.arena, setup.script);
        let to_come = self.waves.active.iter().map(|own| setup.script[own.tally.wave].spawns.len() - own.spawned).sum();
        self.bodies.reserve(to_come);
        self.field.reserve(to_come);
    }

    /// Call after a tick. Says whether the engine should hand back to the world.
    #[inline]
    pub fn has_reached(&self, limit: &Limit) -> bool {
        !self.ended.is_empty()
            || !self.destroyed.is_empty()
            || self.rewards >= limit.rewards
            || self.leaks >= limit.leaks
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
    pub fn admit_due(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.waves.next_spawn > self.now {
            return;
        }
        self.waves.next_spawn = Ticks::NEVER;
        for wave in 0..self.waves.active.len() {
            while self.waves.active[wave].next_spawn(setup.script) <= self.now {
                let own = &mut self.waves.active[wave];
                let spawn = setup.script[own.tally.wave].spawns[own.spawned];
                let road = &setup.routes[setup.routes.road_for(spawn.road, setup.arena[spawn.enemy].flying)];
                let dice_key = (own.tally.wave as u64) << 32 | own.spawned as u64;
                own.spawned += 1;
                self.enter(
                    setup,
                    engine,
                    spawn.enemy,
                    Origin { wave, along: road.start, segment: road.first_segment, dice_key },
                );
            }
            self.waves.next_spawn = self.waves.next_spawn.min(self.waves.active[wave].next_spawn(setup.script));
        }
    }

    fn enter(&mut self, setup: &Setup, engine: &mut impl Engine, kind: EnemyKind, origin: Origin) {
        let stats = &setup.arena[kind];
        let wave = &mut self.waves.active[origin.wave];
        let schedule = &setup.script[wave.tally.wave];
        let hp = schedule.hp(setup.arena, kind, wave.hp_multiplier);
        let tag = Tag { wave: wave.tally.wave as u32, number: wave.tally.entered };
        wave.tally.entered += 1;
        let id = self.bodies.len();
        self.bodies.push(Body {
            as_of: self.now,
            along: origin.along,
            step: stats.step,
            slow: Lasting::default(),
            stopped_until: Ticks::ZERO,
            road_end: setup.routes[RoadIndex::of(origin.along)].end,
            alive: true,
            flying: stats.flying,
            taunt: stats.taunt,
            is_off_road: stats.swarm.is_some(),
            segment: SegmentHint::new(origin.segment),
            pace: stats.pace,
            at: Point::default(),
            kind,
            hp,
            max_hp: hp,
            shield: stats.shield.scaled(schedule.hp_scale * wave.hp_multiplier),
            regen: stats.regen,
            burn: Lasting::default(),
            strip: Lasting::default(),
            is_wounded: false,
            tag,
            dice_key: origin.dice_key,
            member: stats.swarm.as_ref().map(|swarm| Member::new(tag, swarm)),
            stunned_until: Ticks::ZERO,
            paused_until: Ticks::ZERO,
            next_attack: if stats.attack.is_some() { self.now } else { Ticks::NEVER },
            carried: Interval::ZERO,
            holder: None,
            least_left: None,
        });
        self.field.push(id);
        if stats.heal > Hp::ZERO {
            self.healing.add_healer(id, Interval::TICK * self.now + stats.heal_interval);
        }
        engine.entered(setup, id, &mut self.bodies[id]);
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
            self.release(setup.arena, id);
            let body = &self.bodies[id];
            let wave = self.waves.find(body.tag.wave as usize).expect("a wave outlasts its enemies");
            if body.along >= body.road_end {
                self.leak(setup, engine, id, wave);
            } else {
                self.die(setup, engine, id, wave);
            }
            if self.waves.active[wave].is_cleared() {
                self.waves.next_end =
                    self.waves.next_end.min(self.waves.active[wave].next_end(setup.arena, setup.script));
            }
        }
        self.fallen.clear();
    }

    fn die(&mut self, setup: &Setup, engine: &mut impl Engine, id: BodyId, wave: usize) {
        let body = &self.bodies[id];
        let stats = &setup.arena[body.kind];
        let at = || body.position(setup.routes, self.now);
        engine.observer().see(self.now, || Event::Died { body: body.tag, enemy: body.kind, at: at() });
        let parent = Origin { wave, along: body.along, segment: body.segment.get(), dice_key: body.dice_key };
        let mut dice_key = parent.dice_key;
        let tally = &mut self.waves.active[wave].tally;
        tally.killed += 1;
        tally.gold += stats.reward;
        self.rewards.earn(stats.reward);
        for &(child, count) in &stats.splits {
            let flying = setup.arena[child].flying;
            let origin = if flying == stats.flying { parent } else { parent.changing_to(setup.routes, flying) };
            for _ in 0..count {
                dice_key = crate::seed::mix(dice_key);
                self.enter(setup, engine, child, Origin { dice_key: !dice_key, ..origin });
            }
        }
    }

    fn leak(&mut self, setup: &Setup, engine: &mut impl Engine, id: BodyId, wave: usize) {
        let body = &self.bodies[id];
        let lives = setup.arena[body.kind].lives;
        let tally = &mut self.waves.active[wave].tally;
        tally.leaks += 1;
        tally.lives += lives;
        self.leaks += 1;
        self.lives_lost += u64::from(lives);
        let at = || body.position(setup.routes, self.now);
        let health = || Share::of(body.health(&setup.arena[body.kind]));
        engine.observer().see_leak(self.now, || Event::Leaked {
            body: body.tag,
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
        let is_due = |own: &Active, now| own.next_end(setup.arena, setup.script) <= now;
        while let Some(wave) = self.waves.active.iter().position(|own| is_due(own, self.now)) {
            let is_cut_short = !self.waves.active[wave].is_cleared();
            if is_cut_short && setup.arena.terms.time_limit.is_none() && self.finds_headway(wave) {
                continue;
            }
            if is_cut_short {
                self.leak_survivors(setup, engine, wave);
            }
            self.ended.push(Tally { end: self.now, is_cut_short, ..self.waves.active.remove(wave).tally });
        }
        self.waves.look_ahead(setup.arena, setup.script);
    }

    /// Looks at a wave, and says whether anything of it has made headway since the last look.
    #[cold]
    fn finds_headway(&mut self, wave: usize) -> bool {
        let active = &mut self.waves.active[wave];
        let gone = active.tally.killed + active.tally.leaks;
        let mut is_found = std::mem::replace(&mut active.gone_at_last_look, gone) != gone;
        active.looks += 1;
        for &id in &self.field {
            let body = &mut self.bodies[id];
            is_found |= body.tag.wave as usize == active.tally.wave && body.has_made_headway(self.now, MOST_LOOKS);
        }
        is_found
    }

    fn leak_survivors(&mut self, setup: &Setup, engine: &mut impl Engine, wave: usize) {
        for id in self.field.clone() {
            let body = &mut self.bodies[id];
            if body.tag.wave as usize == self.waves.active[wave].tally.wave {
                body.catch_up(self.now);
                body.alive = false;
                self.release(setup.arena, id);
                self.leak(setup, engine, id, wave);
            }
        }
        self.field.retain(|&id| self.bodies[id].alive);
    }
}
