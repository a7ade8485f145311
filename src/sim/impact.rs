//! The rules for a shot that lands: whom it reaches, and what each of them suffers.

use super::battle::{Battle, Engine, Setup};
use super::body::BodyId;
use super::dice::Roll;
use super::effects::Contact;
use super::weapons::Shot;
use super::{Distance, Event, Hp, Observer, Point, Via, damage};

impl Battle {
    #[inline(always)]
    pub fn strike(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot) {
        let stats = &setup.arena[shot.tower.kind];
        let misses = shot.dice.happens(Roll::Miss, stats.miss_chance);
        engine.observer().see(self.now, || Event::Landed {
            tower: shot.tower,
            at: shot.aimed_at.unwrap_or_else(|| self.bodies[shot.target].position(setup.routes, self.now)),
            is_instant: shot.fired == shot.lands,
            misses,
            streak: shot.streak,
        });
        if misses {
            return;
        }
        if stats.hits_several() || shot.aimed_at.is_some() {
            self.strike_many(setup, engine, shot);
        } else if self.bodies[shot.target].alive {
            self.hit(setup, engine, shot, shot.target, shot.damage, Via::Direct);
        }
    }

    /// A shot whose target has gone still bursts and pierces, but starts no chain.
    fn strike_many(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot) {
        let stats = &setup.arena[shot.tower.kind];
        let mut victims = std::mem::take(&mut self.victims);
        victims.clear();
        if stats.aura {
            engine.find_near(setup, self, shot.tower.at, stats.range, &mut victims);
            let is_too_near = |id: BodyId| {
                stats.min_range > Distance::ZERO
                    && shot.tower.at.squared_distance(engine.position(setup, self, id)) < stats.min_range.0.pow(2)
            };
            victims.retain(|&id| stats.can_hit(&self.bodies[id]) && !is_too_near(id));
            victims.iter().for_each(|&id| self.hit(setup, engine, shot, id, shot.damage, Via::Direct));
        } else {
            let centre = shot.aimed_at.unwrap_or_else(|| engine.position(setup, self, shot.target));
            self.burst(setup, engine, shot, centre, &mut victims);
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
        victims: &mut Vec<BodyId>,
    ) {
        let stats = &setup.arena[shot.tower.kind];
        if stats.splash > Distance::ZERO {
            engine.find_near(setup, self, centre, stats.splash, victims);
            victims.retain(|&id| stats.can_hit(&self.bodies[id]));
        } else if self.bodies[shot.target].alive && engine.position(setup, self, shot.target) == centre {
            victims.push(shot.target);
        }
        let splashed = if stats.splash_factor == 1.0 { shot.damage } else { shot.damage.scaled(stats.splash_factor) };
        for &id in &*victims {
            self.hit(setup, engine, shot, id, if id == shot.target { shot.damage } else { splashed }, Via::Direct);
        }
    }

    fn chain(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        shot: &Shot,
        mut from: Point,
        victims: &mut Vec<BodyId>,
    ) {
        let stats = &setup.arena[shot.tower.kind];
        let mut nearby = std::mem::take(&mut self.nearby);
        let mut damage = shot.damage;
        for _ in 0..stats.chain {
            nearby.clear();
            engine.find_near(setup, self, from, stats.chain_range, &mut nearby);
            let next = (nearby.iter().copied())
                .filter(|id| stats.can_hit(&self.bodies[*id]) && !victims.contains(id))
                .min_by_key(|&id| (from.squared_distance(engine.position(setup, self, id)), id));
            let Some(next) = next else { break };
            let via = Via::Onward(std::mem::replace(&mut from, engine.position(setup, self, next)));
            damage = damage.scaled(stats.chain_factor);
            victims.push(next);
            self.hit(setup, engine, shot, next, damage, via);
        }
        self.nearby = nearby;
    }

    /// The shot flies on from `through`, straight away from its tower, to the edge of the tower's range.
    fn pierce(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot, through: Point, victims: &[BodyId]) {
        let stats = &setup.arena[shot.tower.kind];
        let offset = |from: Point, to: Point| [i128::from((to.x - from.x).0), i128::from((to.y - from.y).0)];
        let [dx, dy] = offset(shot.tower.at, through);
        let length = i128::from(shot.tower.at.distance(through).0);
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.clear();
        engine.find_near(setup, self, shot.tower.at, stats.range, &mut nearby);
        let in_line = nearby.iter().filter_map(|&id| {
            let [x, y] = offset(through, engine.position(setup, self, id));
            let ahead = x * dx + y * dy;
            let is_in_line = ahead >= 0 && 2 * (x * dy - y * dx).abs() <= i128::from(stats.pierce_width.0) * length;
            (is_in_line && stats.can_hit(&self.bodies[id]) && !victims.contains(&id)).then_some((ahead, id))
        });
        let mut in_line: Vec<_> = in_line.collect();
        in_line.sort_unstable();
        for &(_, id) in in_line.iter().take(stats.pierce as usize) {
            self.hit(setup, engine, shot, id, shot.damage, Via::Onward(through));
        }
        self.nearby = nearby;
    }

    /// The dodge, then the damage, and last the effects.
    #[inline(always)]
    fn hit(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot, id: BodyId, damage: Hp, via: Via) {
        let (arena, now) = (setup.arena, self.now);
        let body = &mut self.bodies[id];
        let tower = &arena[shot.tower.kind];
        let enemy = &arena[body.kind];
        let multiplier = damage::multiplier(tower, enemy);
        let mut contact = Contact { routes: setup.routes, enemy, now, multiplier, dice: shot.dice };
        let (mut luck, mut is_critical) = (1.0, false);
        if arena.has_chance {
            contact.dice = shot.dice.with(body.dice_key);
            if contact.dice.happens(Roll::Dodge, enemy.dodge) {
                let at = || body.position(setup.routes, now);
                return engine.observer().see(now, || Event::Dodged { body: body.tag, at: at() });
            }
            (luck, is_critical) = damage::roll(tower, contact.dice);
        }

        body.catch_up(now);
        let stripped = if body.strip.until >= now { body.strip.strength } else { Hp::ZERO };
        let wound = damage::wound(enemy, damage, luck * multiplier, body.shield, stripped);
        let lost = wound.to_hp.min(body.hp);
        body.shield -= wound.to_shield;
        body.hp -= lost;
        engine.observer().see(now, || Event::Hit {
            tower: shot.tower,
            body: body.tag,
            at: body.position(setup.routes, now),
            damage: wound.to_shield + lost,
            via,
            is_critical,
        });
        if body.hp == Hp::ZERO {
            body.alive = false;
            return self.fallen.push(id);
        }
        if !body.is_wounded && !enemy.heal_immune {
            body.is_wounded = true;
            self.healing.add_wounded(id);
        }
        if multiplier > 0.0 && !tower.effects.is_empty() {
            self.afflict(setup, engine, shot, id, &contact);
        }
        engine.hurt(id, &self.bodies[id]);
    }

    #[inline(never)]
    fn afflict(&mut self, setup: &Setup, engine: &mut impl Engine, shot: &Shot, id: BodyId, contact: &Contact) {
        let now = self.now;
        let body = &mut self.bodies[id];
        let (along, burn) = (body.along, body.burn);
        setup.arena[shot.tower.kind].effects.iter().for_each(|effect| effect.apply(contact, body));
        if body.burn != burn {
            let (tower, per_tick, until) = (shot.tower, body.burn.strength, body.burn.until);
            engine.observer().see(now, || Event::Ignited { tower, body: body.tag, per_tick, until });
        }
        if body.along < along {
            engine.pushed_back(setup, id, body);
            engine.observer().see(now, || Event::KnockedBack {
                body: body.tag,
                from: setup.routes.point_at(along),
                to: body.position(setup.routes, now),
            });
            self.release(setup.arena, id);
        }
    }
}
