//! Healers and their patients. While nobody is hurt, a healer costs no time, however often it would heal.

use super::battle::{Battle, Engine, Setup};
use super::body::BodyId;
use super::{Event, Interval, Observer, Ticks};

/// With more wounded than this, a healer asks the engine who is near instead of looking at each of them.
const FEW_WOUNDED: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Healing {
    /// In the order they entered, each with a moment at which it heals. That falls behind while nobody is hurt.
    healers: Vec<(BodyId, Interval)>,
    /// All who lack HP and can be healed, and some who no longer do.
    wounded: Vec<BodyId>,
    /// No healer heals before this.
    earliest: Ticks,
}

impl Healing {
    pub fn add_healer(&mut self, id: BodyId, first_heal: Interval) {
        self.healers.push((id, first_heal));
        self.earliest = self.earliest.min(first_heal.ticks());
    }

    #[inline]
    pub fn add_wounded(&mut self, id: BodyId) {
        self.wounded.push(id);
    }

    /// No later than the next heal that does anything.
    #[inline]
    pub fn next(&self) -> Ticks {
        if self.healers.is_empty() || self.wounded.is_empty() { Ticks::NEVER } else { self.earliest }
    }

    pub fn renumber(&mut self, new: impl Fn(BodyId) -> Option<BodyId>) {
        self.healers = self.healers.iter().filter_map(|&(id, due)| Some((new(id)?, due))).collect();
        self.wounded = self.wounded.iter().filter_map(|&id| new(id)).collect();
    }
}

impl Battle {
    /// Each healer whose time has come heals the others around it.
    #[inline]
    pub fn heal_if_due(&mut self, setup: &Setup, engine: &mut impl Engine) {
        if self.healing.next() <= self.now {
            self.let_healers_act(setup, engine);
        }
    }

    #[inline(never)]
    fn let_healers_act(&mut self, setup: &Setup, engine: &mut impl Engine) {
        let mut healers = std::mem::take(&mut self.healing.healers);
        healers.retain(|&(id, _)| self.bodies[id].alive);
        self.healing.earliest = Ticks::NEVER;
        self.discharge_the_healthy();
        for (healer, due) in &mut healers {
            let interval = setup.arena[self.bodies[*healer].kind].heal_interval;
            let missed = Interval::TICK * self.now - Interval::TICK.scaled(0.5) - *due;
            if missed > Interval::ZERO {
                *due += interval * Ticks::to_cover(missed.0, interval.0);
            }
            while due.ticks() == self.now {
                *due += interval;
                self.heal_around(setup, engine, *healer);
            }
            self.healing.earliest = self.healing.earliest.min(due.ticks());
        }
        self.healing.healers = healers;
    }

    fn heal_around(&mut self, setup: &Setup, engine: &mut impl Engine, healer: BodyId) {
        if self.healing.wounded.is_empty() {
            return;
        }
        let (stats, centre) = (&setup.arena[self.bodies[healer].kind], engine.position(setup, self, healer));
        let mut patients = std::mem::take(&mut self.nearby);
        patients.clear();
        if self.healing.wounded.len() > FEW_WOUNDED {
            engine.find_near(setup, self, centre, stats.heal_range, &mut patients);
        } else {
            let is_near = |id: &&BodyId| centre.is_within(stats.heal_range, engine.position(setup, self, **id));
            patients.extend(self.healing.wounded.iter().filter(is_near));
            patients.sort_unstable();
        }
        let mut has_cured = false;
        for &id in &patients {
            let body = &mut self.bodies[id];
            if id != healer && body.is_wounded && body.hp_at(self.now) < body.max_hp {
                body.catch_up(self.now);
                body.hp = (body.hp + stats.heal).min(body.max_hp);
                has_cured |= body.hp == body.max_hp;
                engine.observer().see(self.now, || Event::Healed { body: body.tag, hp: body.hp });
            }
        }
        self.nearby = patients;
        if has_cured {
            self.discharge_the_healthy();
        }
    }

    /// One that burns stays on the list, since it loses HP without another hit.
    fn discharge_the_healthy(&mut self) {
        self.healing.wounded.retain(|&id| {
            let body = &mut self.bodies[id];
            body.is_wounded = body.alive && (body.burn.until > self.now || body.hp_at(self.now) < body.max_hp);
            body.is_wounded
        });
    }
}
