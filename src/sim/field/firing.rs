//! An ability fires: whether it does, and whom it reaches.
//!
//! What its effects set off in turn waits in a queue, so a chain of triggers is a loop. Each link of one uses up an
//! enemy or a threshold, since an effect's damage is no `hit`, and a wave can only have so many enemies.

use super::battle::{Battle, Engine, Setup};
use super::enemy::{EnemyIndex, Fate};
use super::soldier::SoldierId;
use super::subject::Reached;
use super::zones::ZoneId;
use crate::model::effects::Subject;
use crate::model::{Reach, Trigger, limits};
use crate::sim::compiled::abilities::Abilities;
use crate::sim::dice::Dice;
use crate::sim::{AbilityKind, AbilityStats, CompiledLevel, Event, Hp, Interval, Observer, Placed, Point};

/// With more wounded than this, a healer asks the engine who is near instead of looking at each of them.
const FEW_WOUNDED: usize = 64;

/// Anything that can have an ability, or be reached by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Actor {
    Enemy(EnemyIndex),
    /// The one on that site.
    Tower(Point),
    Soldier(SoldierId),
    Zone(ZoneId),
}

/// A weapon of the player's, with the soldier whose it is, if any.
#[derive(Clone, Copy, Debug)]
pub struct Wielder {
    pub weapon: Placed,
    pub soldier: Option<SoldierId>,
}

impl Wielder {
    #[inline]
    pub fn actor(self) -> Actor {
        self.soldier.map_or(Actor::Tower(self.weapon.at), Actor::Soldier)
    }

    #[inline]
    pub fn firing(self, ability: AbilityKind, target: Option<EnemyIndex>, dice: Dice) -> Firing {
        let (owner, target) = (self.actor(), target.map(Actor::Enemy));
        Firing { ability, owner, wielder: Some(self), at: Some(self.weapon.at), target, dice }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Firing {
    pub ability: AbilityKind,
    pub owner: Actor,
    /// `None` if it is the enemies'.
    pub wielder: Option<Wielder>,
    /// Where the owner is. An enemy's place is worked out only if it is needed.
    pub at: Option<Point>,
    pub target: Option<Actor>,
    pub dice: Dice,
}

impl Abilities {
    /// Those that a fall from `before` to `after` sets off. `before` is the least that the HP had ever been.
    pub(super) fn crossed<'a>(
        &self,
        compiled: &'a CompiledLevel,
        full: Hp,
        [before, after]: [Hp; 2],
    ) -> impl Iterator<Item = AbilityKind> + use<'a> {
        self.on(Trigger::HpBelow)
            .filter(move |&kind| (after + Hp(1)..=before).contains(&full.scaled(compiled[kind].share)))
    }
}

impl Battle {
    /// Whether its wave has met a limit. Its abilities then rest, while the wave waits for its last spawn.
    #[inline]
    pub fn is_overrun(&self, id: EnemyIndex) -> bool {
        self.waves.find(self.bodies[id].serial.wave as usize).is_some_and(|wave| self.waves.active[wave].is_overrun)
    }

    /// Queues these abilities of an enemy's.
    #[inline]
    pub fn set_off(
        &mut self,
        compiled: &CompiledLevel,
        id: EnemyIndex,
        abilities: impl Iterator<Item = AbilityKind>,
        target: Option<Actor>,
    ) {
        for ability in abilities {
            if self.is_overrun(id) {
                return;
            }
            let firing = self.firing_of_enemy(compiled, id, ability, target);
            self.pending.push_back(firing);
        }
    }

    #[inline]
    fn firing_of_enemy(
        &mut self,
        compiled: &CompiledLevel,
        id: EnemyIndex,
        ability: AbilityKind,
        target: Option<Actor>,
    ) -> Firing {
        let (body, mut dice) = (&mut self.bodies[id], Dice::default());
        if compiled[ability].chance < 1.0 {
            body.rolls += 1;
            dice = self.dice.with(body.dice_key).with(!u64::from(body.rolls));
        }
        Firing { ability, owner: Actor::Enemy(id), wielder: None, at: None, target, dice }
    }

    /// The same for a tower's or a soldier's that no shot has set off.
    pub fn set_off_for_player(&mut self, wielder: Wielder, abilities: impl Iterator<Item = AbilityKind>) {
        let dice = self.dice_of(wielder, Interval::TICK * self.now);
        self.pending.extend(abilities.map(|ability| wielder.firing(ability, None, dice)));
    }

    fn dice_of(&self, wielder: Wielder, moment: Interval) -> Dice {
        let Point { x, y } = wielder.weapon.at;
        self.dice.with(wielder.soldier.map_or(x.0 as u64, SoldierId::dice_key)).with(y.0 as u64).with(!moment.0 as u64)
    }

    /// A tower or a soldier that is disabled misses its turn.
    pub fn fire_timed(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        owner: Actor,
        ability: AbilityKind,
        due: Interval,
    ) {
        let (stats, now) = (&setup.compiled[ability], self.now);
        let of_player = |at: Point, soldier: Option<SoldierId>, is_able: bool| {
            let wielder = Wielder { weapon: Placed { kind: stats.weapon?, at }, soldier };
            (is_able || stats.when == Trigger::Spawn).then(|| wielder.firing(ability, None, self.dice_of(wielder, due)))
        };
        let firing = match owner {
            Actor::Enemy(id) => Some(self.firing_of_enemy(setup.compiled, id, ability, None)),
            Actor::Tower(site) => of_player(
                site,
                None,
                setup.coverage.find(site).is_some_and(|gun| self.turrets[gun].disabled_until <= now),
            ),
            Actor::Soldier(id) => {
                let soldier = &self.troops.soldiers[self.troops.index_of(id)];
                of_player(soldier.position(now), Some(id), soldier.disabled_until <= now)
            }
            Actor::Zone(id) => self.zones.get(id).map(|patch| patch.firing(ability, now)),
        };
        firing.inspect(|firing| self.fire_ability(setup, engine, firing));
    }

    #[inline]
    pub fn fire_pending(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if !self.pending.is_empty() {
            self.work_off_pending(setup, engine);
        }
    }

    #[inline(never)]
    fn work_off_pending(&mut self, setup: &Setup, engine: &mut impl Engine) {
        while let Some(firing) = self.pending.pop_front() {
            // One that has changed form at a killing blow has not been killed.
            let is_spared =
                matches!(firing.target, Some(Actor::Enemy(id)) if matches!(self.bodies[id].fate, Fate::Replaced(_)));
            if !is_spared || setup.compiled[firing.ability].when != Trigger::Kill {
                self.fire_ability(setup, engine, &firing);
            }
        }
    }

    #[inline(never)]
    pub fn fire_ability(&mut self, setup: &Setup, engine: &mut impl Engine, firing: &Firing) {
        let ability = &setup.compiled[firing.ability];
        if ability.chance < 1.0 && firing.dice.share(ability.roll) >= ability.chance {
            return;
        }
        let one = match ability.to {
            Reach::Itself => Some(firing.owner),
            Reach::Target => firing.target,
            _ => return self.fire_around(setup, engine, firing),
        };
        if let Some(one) = one.filter(|&one| self.has_tag(setup, one, ability)) {
            let mut subject = Reached { battle: self, setup, engine, firing, who: one, place: None };
            ability.on_each.iter().for_each(|effect| effect.act(&mut subject));
            if ability.when != Trigger::Hit || !ability.once.is_empty() {
                self.finish_firing(setup, engine, firing, one, None);
            }
        }
    }

    #[inline(never)]
    fn fire_around(&mut self, setup: &Setup, engine: &mut impl Engine, firing: &Firing) {
        let ability = &setup.compiled[firing.ability];
        if ability.only_mends && self.timers.wounded.is_empty() {
            return;
        }
        let centre = self.place_of_owner(setup, engine, firing);
        if ability.to == Reach::Road {
            let on_road = setup.routes.point_at(setup.routes.nearest(0..setup.routes.paths, centre));
            if centre.is_within(ability.radius, on_road) {
                self.finish_firing(setup, engine, firing, firing.owner, Some(on_road));
            }
            return;
        }
        let has_reached_any = if ability.to == Reach::Enemies {
            let mut enemies = std::mem::take(&mut self.nearby);
            self.gather_enemies(setup, engine, firing, centre, &mut enemies);
            let has_reached_any = self.act_on_nearest(setup, engine, firing, centre, &mut enemies, Actor::Enemy);
            self.nearby = enemies;
            has_reached_any
        } else {
            let mut defenders = std::mem::take(&mut self.reached);
            self.gather_defenders(setup, firing, centre, &mut defenders);
            let has_reached_any = self.act_on_nearest(setup, engine, firing, centre, &mut defenders, |who| who);
            self.reached = defenders;
            has_reached_any
        };
        if ability.only_mends && has_reached_any && ability.interval < Interval::TICK {
            self.discharge_the_healthy();
        }
        if !ability.only_mends && (has_reached_any || !ability.once.is_empty()) {
            self.finish_firing(setup, engine, firing, firing.owner, Some(centre));
        }
        if let (Actor::Zone(zone), true) = (firing.owner, has_reached_any) {
            self.spend_charge(setup.compiled, zone);
        }
    }

    /// Against the limit of the wave of the first of them.
    fn count_reached(&mut self, setup: &Setup, first: EnemyIndex, count: usize) {
        let Some(wave) = self.waves.find(self.bodies[first].serial.wave as usize) else { return };
        let (active, [base, each]) = (&mut self.waves.active[wave], limits::REACHED);
        active.reached += count as u64;
        if active.reached > base + each * setup.script[active.tally.wave].spawns.len() as u64 {
            active.is_overrun = true;
            self.waves.look_ahead_to_end(wave, setup.compiled, setup.script);
        }
    }

    /// All others that it is for, within its radius.
    #[inline]
    fn gather_enemies(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        firing: &Firing,
        centre: Point,
        found: &mut Vec<EnemyIndex>,
    ) {
        let ability = &setup.compiled[firing.ability];
        found.clear();
        if ability.only_mends && self.timers.wounded.len() <= FEW_WOUNDED {
            let touches = |&&id: &&EnemyIndex| {
                let body = &self.bodies[id];
                body.alive && centre.is_within(ability.radius + body.radius, engine.position(setup, self, id))
            };
            found.extend(self.timers.wounded.iter().filter(touches));
            found.sort_unstable();
        } else {
            engine.find_near(setup, self, centre, ability.radius, found);
        }
        let owner = if let Actor::Enemy(id) = firing.owner { Some(id) } else { None };
        found.retain(|&id| {
            let body = &self.bodies[id];
            let is_needed = !ability.only_mends || (body.is_wounded && body.hp_at(self.now) < body.max_hp);
            let is_for_it = ability.hits.reaches(body.flying) && self.has_tag(setup, Actor::Enemy(id), ability);
            is_needed && is_for_it && Some(id) != owner
        });
        if let (Some(&first), false) = (found.first(), ability.only_mends) {
            self.count_reached(setup, first, found.len());
        }
    }

    /// The same of towers or soldiers.
    fn gather_defenders(&self, setup: &Setup, firing: &Firing, centre: Point, found: &mut Vec<Actor>) {
        let ability = &setup.compiled[firing.ability];
        let is_near = |at: Point| centre.is_within(ability.radius, at);
        found.clear();
        if ability.to == Reach::Towers {
            let guns = setup.coverage.guns.iter().filter(|gun| gun.is_main && is_near(gun.at));
            found.extend(guns.map(|gun| Actor::Tower(gun.at)));
        } else {
            let present = self.troops.soldiers.iter().filter(|soldier| soldier.is_present(self.now));
            let soldiers = present.filter(|soldier| is_near(soldier.position(self.now)));
            found.extend(soldiers.map(|soldier| Actor::Soldier(soldier.id)));
        }
        found.retain(|&who| who != firing.owner && self.has_tag(setup, who, ability));
    }

    /// On as many of them as it can take. Says whether there were any.
    #[inline(always)]
    fn act_on_nearest<Other: Copy>(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        firing: &Firing,
        centre: Point,
        others: &mut Vec<Other>,
        actor: impl Fn(Other) -> Actor,
    ) -> bool {
        let ability = &setup.compiled[firing.ability];
        if others.len() > ability.most {
            let distance = |other| self.place_of(setup, engine, actor(other)).map(|at| centre.squared_distance(at));
            others.sort_by_cached_key(|&other| distance(other));
            others.truncate(ability.most);
        }
        for &other in &*others {
            let mut subject = Reached { battle: self, setup, engine, firing, who: actor(other), place: None };
            match ability.only_gives {
                Some(status) => subject.give(status),
                None => ability.on_each.iter().for_each(|effect| effect.act(&mut subject)),
            }
        }
        !others.is_empty()
    }

    /// The effects that happen once. `place` is where, if that is not where `who` is.
    fn finish_firing(
        &mut self,
        setup: &Setup,
        engine: &mut impl Engine,
        firing: &Firing,
        who: Actor,
        place: Option<Point>,
    ) {
        let at = || match (place.or(firing.at), firing.owner) {
            (None, Actor::Enemy(id)) => self.bodies[id].position(setup.routes, self.now),
            (at, _) => at.unwrap_or_default(),
        };
        engine.observer().see(self.now, || Event::Used { ability: firing.ability, at: at() });
        let mut subject = Reached { battle: self, setup, engine, firing, who, place };
        setup.compiled[firing.ability].once.iter().for_each(|effect| effect.act(&mut subject));
    }

    #[inline]
    fn has_tag(&self, setup: &Setup, who: Actor, ability: &AbilityStats) -> bool {
        let Some(tag) = &ability.tag else { return true };
        let compiled = setup.compiled;
        match who {
            Actor::Enemy(id) => compiled[self.bodies[id].kind].tags.contains(tag),
            Actor::Tower(site) => {
                setup.coverage.find(site).is_some_and(|gun| compiled[setup.coverage.guns[gun].kind].tags.contains(tag))
            }
            Actor::Soldier(id) => self
                .troops
                .find(id)
                .is_some_and(|index| compiled[compiled[self.troops.soldiers[index].troop].weapon].tags.contains(tag)),
            Actor::Zone(_) => false,
        }
    }

    pub fn place_of_owner(&self, setup: &Setup, engine: &impl Engine, firing: &Firing) -> Point {
        firing.at.or_else(|| self.place_of(setup, engine, firing.owner)).unwrap_or_default()
    }

    /// `None` for a soldier or a zone that has gone.
    pub fn place_of(&self, setup: &Setup, engine: &impl Engine, who: Actor) -> Option<Point> {
        match who {
            Actor::Enemy(id) => Some(engine.position(setup, self, id)),
            Actor::Tower(site) => Some(site),
            Actor::Soldier(id) => self.troops.find(id).map(|index| self.troops.soldiers[index].position(self.now)),
            Actor::Zone(id) => self.zones.get(id).map(|patch| patch.at),
        }
    }
}
