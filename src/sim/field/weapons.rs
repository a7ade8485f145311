//! The rules for choosing a target and firing.

use std::f64::consts::TAU;

use super::battle::{Battle, Engine, Setup};
use super::damage;
use super::defence::Gun;
use super::defenders::Reload;
use super::enemy::{EnemyIndex, EnemyState};
use super::firing::Wielder;
use super::statuses::Arms;
use crate::model::Targeting;
use crate::sim::dice::{Dice, Roll};
use crate::sim::{CompiledLevel, Distance, Event, Gold, Hp, Interval, Observer, Point, Ticks, TowerStats};

/// A hundred tiles.
const LONGEST_LEAD: Distance = Distance(100 * Distance::TILE.0);

/// A chase is worked out in at most so many straight legs.
const LEGS_OF_A_CHASE: usize = 24;

/// What one gun is doing. An upgrade keeps that of the tower's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turret {
    pub ready_at: Ticks,
    pub(super) reload: Reload,
    pub lock: Option<EnemyIndex>,
    /// It has chosen `lock`, and has yet to fire at it.
    pub is_winding_up: bool,
    /// If it takes time to turn: the share of a full turn, from the right, at which it has last aimed.
    facing: Option<f32>,
    /// Shots in a row at `lock`.
    pub streak: u32,
    /// Shots since the latest wave started.
    pub shots: u32,
    /// The damage that its tower has taken since it was bought or upgraded, less any repairs, and the most that was.
    pub wear: Hp,
    pub most_wear: Hp,
    pub disabled_until: Ticks,
    /// It is never ready again.
    pub is_jammed: bool,
    /// What was paid for its tower beyond the listed prices.
    pub surcharge: Gold,
}

impl Turret {
    /// For a wave that has the field to itself. What enemies have done to it stays, and so does a jam.
    pub fn reset(&mut self) {
        *self = Self {
            ready_at: if self.is_jammed { Ticks::NEVER } else { self.disabled_until },
            reload: Reload::default(),
            lock: None,
            is_winding_up: false,
            facing: None,
            streak: 0,
            shots: 0,
            ..*self
        };
    }

    #[inline]
    pub fn is_cooling_down(&self, now: Ticks) -> bool {
        self.ready_at > now && !self.is_winding_up && !self.is_jammed
    }

    pub fn jam(&mut self) {
        self.is_jammed = true;
        self.reset();
    }

    /// For a gun that chooses its target while it cools down.
    pub fn aim_at(&mut self, target: Option<EnemyIndex>) {
        if std::mem::replace(&mut self.lock, target) != target {
            self.streak = 0;
        }
    }
}

/// It carries all that it needs, so that selling or upgrading its tower leaves it unchanged.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub by: Wielder,
    pub damage: Hp,
    pub range: Distance,
    pub target: EnemyIndex,
    /// Where it bursts or, if it collides, flies to. `None` if it follows its target.
    pub aimed_at: Option<Point>,
    pub fired: Ticks,
    pub lands: Ticks,
    pub streak: u32,
    pub dice: Dice,
}

/// How much a tower wants an enemy. The least is chosen, and a tie goes to the earlier spawn.
pub type Rank = (i64, EnemyIndex);

/// For an enemy that is `at` some way off the `middle` of its road: where it is when that is further ahead.
fn beside(middle: Point, at: Point) -> impl Fn(Point) -> Point {
    move |ahead| Point { x: ahead.x + at.x - middle.x, y: ahead.y + at.y - middle.y }
}

impl TowerStats {
    /// Whether its shots can hurt that one, which they may without it being seen.
    #[inline]
    pub(in crate::sim) fn can_hit(&self, body: &EnemyState) -> bool {
        body.alive && self.hits.reaches(body.flying)
    }

    #[inline]
    fn flight(&self, from: Point, to: Point) -> Ticks {
        Ticks::to_cover((from.distance(to) - self.muzzle).0.max(0), self.projectile_step.0)
    }
}

impl Battle {
    /// The target that a gun keeps if it is still in range: always, or while it winds up.
    #[inline]
    pub fn locked_target(&self, stats: &TowerStats, arms: &Arms, gun: usize) -> Option<EnemyIndex> {
        let turret = &self.turrets[gun];
        turret.lock.filter(|&id| (stats.keeps_target || turret.is_winding_up) && arms.can_choose(&self.bodies[id]))
    }

    /// Whether this gun is to choose a target at the end of the tick, though it cannot fire yet.
    #[inline]
    pub fn aims_early(&self, compiled: &CompiledLevel, gun: &Gun, index: usize) -> bool {
        let turret = &self.turrets[index];
        compiled[gun.kind].aims_early && gun.fires && turret.is_cooling_down(self.now)
    }

    /// For a body that has just reached the end of its road. Its sway does not count, or the one enemy that strays
    /// furthest would decide the rest of the level.
    #[inline(never)]
    pub(super) fn jam_guns_on(&mut self, setup: &Setup, engine: &mut impl Engine, id: EnemyIndex) {
        for (index, gun) in setup.coverage.guns.iter().enumerate() {
            let body = &self.bodies[id];
            if self.turrets[index].lock == Some(id)
                && setup.compiled[gun.kind].jams
                && gun.reaches(&self.arms(setup.compiled, gun), body, setup.routes.point_at(body.road_end))
            {
                self.turrets[index].jam();
                engine.gun_changed(index);
            }
        }
    }

    #[inline(always)]
    pub fn rank(&self, setup: &Setup, engine: &impl Engine, index: usize, id: EnemyIndex, along: Distance) -> Rank {
        let gun = &setup.coverage.guns[index];
        let body = &self.bodies[id];
        let health = || (body.hp_at(self.now) + body.shield).0.min(Hp::MOST.0);
        let score = match setup.compiled[gun.kind].targeting {
            Targeting::Locked | Targeting::First => (body.road_end - along).0,
            Targeting::Last => (along - body.road_end).0,
            Targeting::Strongest => -health(),
            Targeting::Weakest => health(),
            Targeting::Closest => gun.at.squared_distance(engine.position(setup, self, id)),
            Targeting::Fastest => -body.step_after(self.now).0,
            Targeting::Oldest => 0,
            Targeting::Random => {
                (self.dice_of_shot(gun, index).with(body.dice_key).with(Roll::Target as u64).0 >> 4) as i64
            }
        };
        // No score reaches 2^61 either way, so every taunter comes before every other enemy.
        (score - (i64::from(body.taunt) << 62), id)
    }

    /// For the shot that this gun fires next.
    fn dice_of_shot(&self, gun: &Gun, index: usize) -> Dice {
        self.dice.with(gun.dice_key).with((self.waves.started as u64) << 32 | u64::from(self.turrets[index].shots))
    }

    /// A ready gun takes on a target in its range: it fires, unless it must first wind up on a new one.
    #[inline]
    pub fn engage(&mut self, setup: &Setup, engine: &mut impl Engine, index: usize, arms: &Arms, target: EnemyIndex) {
        let gun = &setup.coverage.guns[index];
        let stats = &setup.compiled[gun.kind];
        let mut wind_up = stats.wind_up;
        if stats.turn_time > Ticks::ZERO {
            wind_up = wind_up.max(self.turn(setup, engine, index, arms, target));
        }
        let turret = &mut self.turrets[index];
        let is_new = turret.lock.replace(target) != Some(target);
        turret.streak = if is_new { 0 } else { turret.streak };
        turret.is_winding_up = is_new && wind_up > Ticks::ZERO;
        if !turret.is_winding_up {
            return self.fire(setup, engine, index, arms, target);
        }
        let fires = self.now + wind_up;
        turret.ready_at = fires;
        engine.observer().see(self.now, || Event::WoundUp {
            tower: gun.placed(),
            target: self.bodies[target].serial,
            fires,
        });
    }

    /// Makes the gun face its target, and says how much longer that takes. It starts a quarter of a turn off.
    #[inline(never)]
    fn turn(&mut self, setup: &Setup, engine: &impl Engine, index: usize, arms: &Arms, target: EnemyIndex) -> Ticks {
        let (gun, at) = (&setup.coverage.guns[index], engine.position(setup, self, target));
        let facing = (libm::atan2((at.y - gun.at.y).0 as f64, (at.x - gun.at.x).0 as f64) / TAU) as f32;
        let turret = &mut self.turrets[index];
        let off = turret.facing.replace(facing).map_or(0.25, |before| (facing - before).abs());
        let has_just_cooled = turret.shots > 0 && turret.ready_at == self.now && !turret.is_winding_up;
        let head_start = if has_just_cooled { arms.interval.ticks() } else { Ticks::ZERO };
        setup.compiled[gun.kind].turn_time.scaled(off.min(1.0 - off).into()) - head_start
    }

    #[inline]
    fn fire(&mut self, setup: &Setup, engine: &mut impl Engine, index: usize, arms: &Arms, target: EnemyIndex) {
        let gun = &setup.coverage.guns[index];
        let stats = &setup.compiled[gun.kind];
        let mut shot = Shot {
            by: Wielder { weapon: gun.placed(), soldier: None },
            damage: arms.damage,
            range: arms.range,
            target,
            aimed_at: None,
            fired: self.now,
            lands: self.now,
            streak: self.turrets[index].streak,
            dice: Dice::default(),
        };
        let mut cooldown = arms.interval;
        if setup.compiled.has_chance {
            shot.dice = self.dice_of_shot(gun, index);
            cooldown = cooldown.scaled(shot.dice.factor(Roll::Cooldown, stats.interval_spread)).max(Interval(1));
        }
        if stats.ramp > 0.0 {
            shot.damage = shot.damage.scaled(damage::ramp(stats, shot.streak.into()));
        }
        let others = (stats.targets > 1 && !stats.ring).then(|| self.other_targets(setup, engine, index, arms, target));
        let turret = &mut self.turrets[index];
        turret.ready_at = self.now + turret.reload.start(cooldown, arms);
        turret.streak += 1;
        turret.shots += 1;
        if stats.ring {
            return self.launch_ring(setup, engine, stats, shot);
        }
        self.launch(setup, engine, stats, &mut shot);
        if let Some(others) = others {
            self.launch_at_others(setup, engine, Shot { damage: arms.damage, streak: 0, ..shot }, others);
        }
    }

    #[inline(never)]
    fn launch_at_others(&mut self, setup: &Setup, engine: &mut impl Engine, mut shot: Shot, others: Vec<Rank>) {
        for (_, target) in others {
            shot = Shot { target, aimed_at: None, lands: self.now, dice: shot.dice.with(Roll::Target as u64), ..shot };
            self.launch(setup, engine, &setup.compiled[shot.by.weapon.kind], &mut shot);
        }
    }

    #[inline(never)]
    fn launch_ring(&mut self, setup: &Setup, engine: &mut impl Engine, stats: &TowerStats, mut shot: Shot) {
        let (from, reach) = (shot.by.weapon.at, shot.range + stats.overshoot);
        for place in 0..stats.targets {
            let (down, across) = libm::sincos(TAU * f64::from(place) / f64::from(stats.targets));
            let there = Point { x: from.x + reach.scaled(across), y: from.y + reach.scaled(down) };
            let (lands, dice) = (self.now + stats.flight(from, there), shot.dice.with(Roll::Target as u64));
            shot = Shot { aimed_at: Some(there), lands, dice, ..shot };
            self.let_fly(setup, engine, stats, &shot);
        }
    }

    /// The best but for `first`, as many as the gun has room for.
    #[inline(never)]
    fn other_targets(
        &self,
        setup: &Setup,
        engine: &mut impl Engine,
        index: usize,
        arms: &Arms,
        first: EnemyIndex,
    ) -> Vec<Rank> {
        let (gun, mut nearby) = (&setup.coverage.guns[index], Vec::new());
        engine.find_near(setup, self, gun.at, arms.range, &mut nearby);
        let others = nearby.into_iter().filter(|&id| {
            let body = &self.bodies[id];
            id != first && arms.can_choose(body) && gun.reaches(arms, body, engine.position(setup, self, id))
        });
        let mut ranks =
            Vec::from_iter(others.map(|id| self.rank(setup, engine, index, id, self.bodies[id].along_at(self.now))));
        ranks.sort_unstable();
        ranks.truncate(setup.compiled[gun.kind].targets as usize - 1);
        ranks
    }

    #[inline(always)]
    fn launch(&mut self, setup: &Setup, engine: &mut impl Engine, stats: &TowerStats, shot: &mut Shot) {
        if stats.projectile_step > Distance::ZERO && !stats.aura {
            self.plan_flight(setup, engine, stats, shot);
        }
        self.let_fly(setup, engine, stats, shot);
    }

    #[inline(always)]
    fn let_fly(&mut self, setup: &Setup, engine: &mut impl Engine, stats: &TowerStats, shot: &Shot) {
        self.shots_fired += 1;
        let (tower, target) = (shot.by.weapon, self.bodies[shot.target].serial);
        engine.observer().see(self.now, || Event::Fired { tower, target, lands: shot.lands });
        if shot.lands == self.now {
            self.strike(setup, engine, shot);
        } else if stats.collides {
            self.bolts.push((*shot).into());
            self.next_landing = self.next_landing.min(self.now + Ticks::ONE);
        } else {
            self.shots.push(*shot);
            self.next_landing = self.next_landing.min(shot.lands);
        }
    }

    #[inline(always)]
    fn plan_flight(&self, setup: &Setup, engine: &impl Engine, stats: &TowerStats, shot: &mut Shot) {
        let (from, mut there) = (shot.by.weapon.at, engine.position(setup, self, shot.target));
        let follows = stats.homing && !stats.collides;
        if !follows {
            there = self.aim(setup, stats, shot, there);
        }
        shot.lands +=
            if follows && stats.chases { self.chase(setup, stats, shot, there) } else { stats.flight(from, there) };
        shot.aimed_at = (!follows).then_some(there);
    }

    /// How long a shot flies after a target that is `at` that point and keeps its pace, until it has it or the road ends.
    #[inline(never)]
    fn chase(&self, setup: &Setup, stats: &TowerStats, shot: &Shot, at: Point) -> Ticks {
        let body = &self.bodies[shot.target];
        let (along, pace) = (body.along_at(self.now), body.step_after(self.now));
        let beside = beside(setup.routes.point_at(along), at);
        let (mut here, mut there, mut flown) = (shot.by.weapon.at, at, Ticks::ZERO);
        for _ in 0..LEGS_OF_A_CHASE {
            let gap = here.distance(there);
            if gap <= stats.projectile_step + pace || along + pace * flown >= body.road_end {
                break;
            }
            // The two cannot meet sooner.
            let leg = Ticks(gap.0 / (stats.projectile_step + pace).0);
            flown += leg;
            here = here.towards(there, (stats.projectile_step * leg).0 as f64 / gap.0 as f64);
            there = beside(setup.routes.point_at((along + pace * flown).min(body.road_end)));
        }
        flown + stats.flight(here, there)
    }

    /// Where a shot that does not home flies to, if its target is `at` that point.
    #[inline(never)]
    fn aim(&self, setup: &Setup, stats: &TowerStats, shot: &Shot, at: Point) -> Point {
        let (from, body, mut there) = (shot.by.weapon.at, &self.bodies[shot.target], at);
        if stats.leads || stats.leads_blindly {
            let along = body.along_at(self.now);
            let beside = beside(setup.routes.point_at(along), at);
            let walk = |step: Distance, to: Point| Distance(step.0.saturating_mul(stats.flight(from, to).0));
            if stats.leads_blindly {
                let segment = &setup.routes.segments[setup.routes.segment_at(along)];
                there = beside(segment.point_at(along + walk(body.own_step, at).min(LONGEST_LEAD)));
            } else {
                // Twice, since the flight to where it will be is another than that to where it is.
                for _ in 0..2 {
                    let walked = walk(body.step_after(self.now), there).min(body.road_end - along);
                    there = beside(setup.routes.point_at(along + walked));
                }
            }
        }
        if stats.scatter > Distance::ZERO {
            let off = |roll: Roll| stats.scatter.scaled(2.0 * shot.dice.share(roll as u64)) - stats.scatter;
            there = Point { x: there.x + off(Roll::ScatterAcross), y: there.y + off(Roll::ScatterDown) };
        }
        if stats.collides && there != from {
            let gap = from.distance(there).0 as f64;
            there = from.towards(there, ((shot.range + stats.overshoot).0 as f64 / gap).max(1.0));
        }
        there
    }

    #[inline]
    pub fn land_due_shots(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.next_landing > self.now {
            return;
        }
        let (now, mut shots) = (self.now, std::mem::take(&mut self.shots));
        for shot in shots.extract_if(.., |shot| shot.lands <= now) {
            self.strike(setup, engine, &shot);
        }
        self.next_landing = shots.iter().map(|shot| shot.lands).min().unwrap_or(Ticks::NEVER);
        self.shots = shots;
        if !self.bolts.is_empty() {
            self.fly_bolts(setup, engine);
        }
    }
}
