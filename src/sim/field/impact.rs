//! The rules for a shot that lands: whom it reaches, and what each of them suffers.

use smallvec::SmallVec;

use super::battle::{Battle, Engine, Setup};
use super::damage;
use super::enemy::{EnemyIndex, EnemyState};
use super::firing::Actor;
use super::weapons::Shot;
use crate::model::{Hits, Trigger};
use crate::sim::dice::{Dice, Roll};
use crate::sim::{Distance, Event, Hp, Observer, Point, Via};

impl Battle {
    #[inline(always)]
    pub fn strike(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot) {
        let stats = &setup.compiled[shot.by.weapon.kind];
        let fizzles = stats.fizzles && shot.aimed_at.is_none() && !self.bodies[shot.target].alive;
        let misses = fizzles || shot.dice.happens(Roll::Miss, stats.miss_chance);
        engine.observer().see(self.now, || Event::Landed {
            tower: shot.by.weapon,
            at: shot.aimed_at.unwrap_or_else(|| self.bodies[shot.target].position(setup.routes, self.now)),
            is_instant: shot.fired == shot.lands,
            misses,
            streak: shot.streak,
        });
        if misses {
            return;
        }
        if stats.hits_several || shot.aimed_at.is_some() {
            self.strike_many(setup, engine, shot);
        } else {
            self.hit(setup, engine, shot, shot.target, shot.damage, Via::Direct);
        }
        if stats.abilities.has(Trigger::Shot) {
            self.fire_on_landing(setup, engine, shot);
        }
    }

    #[inline(never)]
    fn fire_on_landing(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot) {
        let abilities = setup.compiled[shot.by.weapon.kind].abilities.on(Trigger::Shot);
        self.pending.extend(abilities.map(|ability| shot.by.firing(ability, Some(shot.target), shot.dice)));
        self.fire_pending(setup, engine);
    }

    /// A shot whose target has gone still bursts and pierces, but starts no chain.
    fn strike_many(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot) {
        let stats = &setup.compiled[shot.by.weapon.kind];
        let mut victims = std::mem::take(&mut self.victims);
        victims.clear();
        if stats.aura {
            engine.find_near(setup, self, shot.by.weapon.at, shot.range, &mut victims);
            let is_too_near = |id: EnemyIndex| {
                stats.min_range > Distance::ZERO
                    && shot.by.weapon.at.squared_distance(engine.position(setup, self, id)) < stats.min_range.0.pow(2)
            };
            if stats.hits != Hits::Both || stats.min_range > Distance::ZERO {
                victims.retain(|&id| stats.can_hit(&self.bodies[id]) && !is_too_near(id));
            }
            victims.iter().for_each(|&id| self.hit(setup, engine, shot, id, shot.damage, Via::Direct));
        } else {
            let centre = shot.aimed_at.unwrap_or_else(|| engine.position(setup, self, shot.target));
            self.burst(setup, engine, shot, centre, &mut victims);
            if stats.cone > 0.0 || stats.beam > Distance::ZERO {
                self.sweep(setup, engine, shot, centre, &mut victims);
            }
            if stats.chain > 0 && victims.contains(&shot.target) {
                self.chain(setup, engine, shot, centre, &mut victims);
            }
            if stats.pierce > 0 {
                self.pierce(setup, engine, shot, centre, &victims);
            }
        }
        self.victims = victims;
    }

    fn burst(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        shot: &Shot,
        centre: Point,
        victims: &mut Vec<EnemyIndex>,
    ) {
        let stats = &setup.compiled[shot.by.weapon.kind];
        if stats.splash > Distance::ZERO {
            engine.find_near(setup, self, centre, stats.splash, victims);
            if stats.hits != Hits::Both {
                victims.retain(|&id| stats.can_hit(&self.bodies[id]));
            }
        } else if self.bodies[shot.target].alive
            && centre.is_within(self.bodies[shot.target].radius, engine.position(setup, self, shot.target))
        {
            victims.push(shot.target);
        }
        let splashed = if stats.splash_factor == 1.0 { shot.damage } else { shot.damage.scaled(stats.splash_factor) };
        for &id in &*victims {
            let mut damage = if id == shot.target { shot.damage } else { splashed };
            if stats.splash_fades {
                let gap = centre.distance(engine.position(setup, self, id)) - self.bodies[id].radius;
                damage = damage.scaled((1.0 - gap.0 as f64 / stats.splash.0.max(1) as f64).clamp(0.0, 1.0));
            }
            self.hit(setup, engine, shot, id, damage, Via::Direct);
        }
    }

    /// All in range that are in its cone or its beam, from the tower through `centre`, and have not been hit yet.
    #[inline(never)]
    fn sweep(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        shot: &Shot,
        centre: Point,
        victims: &mut Vec<EnemyIndex>,
    ) {
        let (stats, tower) = (&setup.compiled[shot.by.weapon.kind], shot.by.weapon.at);
        let (aim, mut nearby) = (offset(tower, centre), Vec::new());
        engine.find_near(setup, self, tower, shot.range, &mut nearby);
        nearby.retain(|&id| {
            let (body, at) = (&self.bodies[id], engine.position(setup, self, id));
            let [ahead, aside] = turned(offset(tower, at), aim).map(|part| part as f64);
            let in_cone = stats.cone > 0.0 && libm::atan2(aside.abs(), ahead) <= stats.cone + 1e-9;
            let half_width = (stats.beam.0 as f64 / 2.0 + body.radius.0 as f64) * tower.distance(centre).0 as f64;
            let in_beam = stats.beam > Distance::ZERO && ahead >= 0.0 && aside.abs() <= half_width;
            let is_too_near = tower.squared_distance(at) < stats.min_range.0.pow(2);
            (in_cone || in_beam) && !is_too_near && stats.can_hit(body) && !victims.contains(&id)
        });
        nearby.iter().for_each(|&id| self.hit(setup, engine, shot, id, shot.damage, Via::Direct));
        victims.extend(nearby);
    }

    /// Each jump goes from all that the one before reached, to the nearest that have not been hit and can be seen.
    fn chain(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        shot: &Shot,
        centre: Point,
        victims: &mut Vec<EnemyIndex>,
    ) {
        let stats = &setup.compiled[shot.by.weapon.kind];
        let (mut nearby, mut starts) = (std::mem::take(&mut self.nearby), SmallVec::<[Point; 4]>::from_elem(centre, 1));
        let mut damage = shot.damage;
        for _ in 0..stats.chain {
            damage = if stats.chain_fades_once { shot.damage } else { damage }.scaled(stats.chain_factor);
            for from in std::mem::take(&mut starts) {
                nearby.clear();
                engine.find_near(setup, self, from, stats.chain_range, &mut nearby);
                for _ in 0..stats.chain_branches {
                    let can_take =
                        |body: &EnemyState| stats.can_hit(body) && (stats.detects || !body.class.is_hidden());
                    let next = (nearby.iter().copied())
                        .filter(|id| can_take(&self.bodies[*id]) && !victims.contains(id))
                        .min_by_key(|&id| (from.squared_distance(engine.position(setup, self, id)), id));
                    let Some(next) = next else { break };
                    starts.push(engine.position(setup, self, next));
                    victims.push(next);
                    self.hit(setup, engine, shot, next, damage, Via::Onward(from));
                }
            }
        }
        self.nearby = nearby;
    }

    /// The shot flies on from `through`, straight away from its tower, to the edge of the tower's range.
    fn pierce(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot, through: Point, victims: &[EnemyIndex]) {
        let stats = &setup.compiled[shot.by.weapon.kind];
        let aim = offset(shot.by.weapon.at, through);
        let length = i128::from(shot.by.weapon.at.distance(through).0);
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.clear();
        engine.find_near(setup, self, shot.by.weapon.at, shot.range, &mut nearby);
        let in_line = nearby.iter().filter_map(|&id| {
            let [ahead, aside] = turned(offset(through, engine.position(setup, self, id)), aim);
            let width = stats.pierce_width + self.bodies[id].radius + self.bodies[id].radius;
            let is_in_line = ahead >= 0 && 2 * aside.abs() <= i128::from(width.0) * length;
            (is_in_line && stats.can_hit(&self.bodies[id]) && !victims.contains(&id)).then_some((ahead, id))
        });
        let mut in_line: Vec<_> = in_line.collect();
        in_line.sort_unstable();
        for &(_, id) in in_line.iter().take(stats.pierce as usize) {
            self.hit(setup, engine, shot, id, shot.damage, Via::Onward(through));
        }
        self.nearby = nearby;
    }

    /// The dodge, then the damage, and last the abilities: the weapon's, and then those of the enemy.
    #[inline(always)]
    fn hit(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot, id: EnemyIndex, damage: Hp, via: Via) {
        let (compiled, now, body) = (setup.compiled, self.now, &mut self.bodies[id]);
        if !body.alive {
            return;
        }
        let (tower, enemy) = (&compiled[shot.by.weapon.kind], &compiled[body.kind]);
        let multiplier = damage::multiplier(tower, body.kind, enemy);
        let (mut dice, mut luck, mut is_critical) = (shot.dice, 1.0, false);
        if tower.has_chance || enemy.dodge > 0.0 {
            dice = dice.with(body.dice_key);
            if dice.happens(Roll::Dodge, enemy.dodge) {
                let at = || body.position(setup.routes, now);
                return engine.observer().see(now, || Event::Dodged { body: body.serial, at: at() });
            }
            (luck, is_critical) = damage::roll(tower, dice);
        }

        body.catch_up(now);
        let damage = self.take_off(compiled, id, damage, luck * multiplier, tower.penetration);
        let (body, at) = (&self.bodies[id], || self.bodies[id].position(setup.routes, now));
        engine.observer().see(now, || Event::Hit {
            tower: shot.by.weapon,
            body: body.serial,
            at: at(),
            damage,
            via,
            is_critical,
        });
        self.feel_wound(compiled, id, Some(shot.by));
        if multiplier > 0.0 && tower.abilities.has(Trigger::Hit) {
            self.fire_on_hit(setup, engine, shot, id, dice);
        }
        engine.hurt(id, &self.bodies[id]);
        if enemy.abilities.has(Trigger::Hit) {
            let is_a_spell = shot.by.soldier.is_none() && shot.by.weapon.kind.0 >= compiled.table_length;
            let attacker: Option<Actor> = (!is_a_spell).then(|| shot.by.actor());
            self.set_off(compiled, id, enemy.abilities.on(Trigger::Hit), attacker);
        }
        self.fire_pending(setup, engine);
    }

    #[inline(never)]
    fn fire_on_hit(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot, id: EnemyIndex, dice: Dice) {
        for ability in setup.compiled[shot.by.weapon.kind].abilities.on(Trigger::Hit) {
            let stats = &setup.compiled[ability];
            match stats.only_gives.filter(|_| stats.is_sure_of_target) {
                Some(status) if self.bodies[id].alive => self.add_status(setup, engine, id, status, Some(shot.by)),
                Some(_) => {}
                None => self.fire_ability(setup, engine, &shot.by.firing(ability, Some(id), dice)),
            }
        }
    }
}

fn offset(from: Point, to: Point) -> [i128; 2] {
    [i128::from((to.x - from.x).0), i128::from((to.y - from.y).0)]
}

/// How far an offset goes along `aim` and beside it, both times the length of `aim`.
fn turned([x, y]: [i128; 2], [dx, dy]: [i128; 2]) -> [i128; 2] {
    [x * dx + y * dy, x * dy - y * dx]
}
