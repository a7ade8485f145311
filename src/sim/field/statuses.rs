//! The statuses that one enemy, tower or soldier has, and what they come to together.

use smallvec::SmallVec;

use super::enemy::{EnemyState, Lasting};
use crate::model::{Hits, limits};
use crate::sim::compiled::abilities::{StatusStats, aspect};
use crate::sim::{CompiledLevel, Distance, Hp, Interval, StatusKind, Ticks, TowerStats};

/// The most HP that is burnt, and regained, in a tick. More could overflow.
const MOST_BURN: f64 = 1e14;
const MOST_REGEN: f64 = 1e12;

/// It covers the ticks up to and including `until`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held {
    pub status: StatusKind,
    pub stacks: u16,
    /// It came from the player to an enemy that cannot be slowed.
    pub cannot_slow: bool,
    pub until: Ticks,
    /// Of one stack, for the type of damage that gave it.
    pub burn: Hp,
}

impl Held {
    #[inline]
    pub fn new(status: StatusKind, until: Ticks) -> Self {
        Self { status, stacks: 1, cannot_slow: false, until: until.min(Ticks::NEVER), burn: Hp::ZERO }
    }

    /// A factor, once for each stack.
    #[inline]
    fn times(&self, factor: f64) -> f64 {
        let all = match self.stacks {
            1 => return factor,
            2..=8 => (1..self.stacks).fold(factor, |all, _| all * factor),
            stacks => libm::pow(factor, stacks.into()),
        };
        all.min(f64::from(f32::MAX))
    }

    #[inline]
    fn speed(&self, status: &StatusStats) -> f64 {
        if self.cannot_slow && status.row.speed < 1.0 { 1.0 } else { self.times(status.row.speed) }
    }
}

/// At most one of each group. Those that have run out stay until their place is needed.
#[derive(Debug, Default)]
pub struct Statuses(SmallVec<[Held; 2]>);

/// Several times as quick as the derived one, which copies one at a time.
impl Clone for Statuses {
    #[inline(always)]
    fn clone(&self) -> Self {
        if self.is_empty() { Self::default() } else { Self(SmallVec::from_slice(&self.0)) }
    }
}

impl Statuses {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that cover this tick.
    #[inline]
    pub fn at<'a>(
        &'a self,
        compiled: &'a CompiledLevel,
        tick: Ticks,
    ) -> impl Iterator<Item = (&'a Held, &'a StatusStats)> + Clone {
        self.0.iter().filter(move |held| held.until >= tick).map(|held| (held, &compiled[held.status]))
    }

    /// The same status refreshes and stacks. Of others in its group, an equal one is refreshed, a weaker one gives
    /// way, and a stronger one stays. Says which aspects may have changed, or `None` if it was ignored.
    #[inline]
    pub fn add(&mut self, compiled: &CompiledLevel, new: Held, now: Ticks) -> Option<u8> {
        let stats = &compiled[new.status];
        let Some(old) =
            self.0.iter_mut().find(|held| held.status == new.status || compiled[held.status].group == stats.group)
        else {
            match self.0.iter_mut().find(|held| held.until < now) {
                Some(spent) => *spent = new,
                None => self.0.push(new),
            }
            return Some(stats.aspects);
        };
        let aspects = stats.aspects | compiled[old.status].aspects;
        let strength =
            |held: &Held| (compiled[held.status].strength + held.burn.points() * 60.0) * f64::from(held.stacks);
        if old.status == new.status && old.until >= now {
            *old = Held {
                stacks: old.stacks.saturating_add(new.stacks).min(stats.row.stacks as u16),
                until: old.until.max(new.until),
                ..new
            };
        } else if old.until <= now || strength(&new) > strength(old) {
            *old = new;
        } else if strength(&new) == strength(old) {
            old.until = old.until.max(new.until);
        } else {
            return None;
        }
        Some(aspects)
    }

    /// The usual case of that, in short: it has every stack already, covers this tick, and only lasts longer. If that
    /// was so, says how long.
    #[inline(always)]
    pub fn prolong(&mut self, status: &StatusStats, new: Held, tick: Ticks) -> Option<Ticks> {
        let held = self.0.iter_mut().find(|held| held.status == new.status)?;
        let is_same = *held == Held { until: held.until, stacks: status.row.stacks as u16, ..new };
        (is_same && held.until >= tick).then(|| {
            held.until = held.until.max(new.until);
            held.until
        })
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Held) -> bool) {
        self.0.retain(|held| keeps(held));
    }

    /// The last tick of the one that runs out first, or has run out.
    #[inline]
    pub fn first_end(&self) -> Ticks {
        self.0.iter().fold(Ticks::NEVER, |first, held| first.min(held.until))
    }

    #[inline(never)]
    fn guard(&self, compiled: &CompiledLevel, mut armour: Hp, tick: Ticks) -> Guard {
        let mut taken = 1.0;
        for (held, status) in self.at(compiled, tick) {
            armour.0 = armour.0.saturating_add(status.armour.0 * i64::from(held.stacks));
            taken = times(taken, held.times(status.row.damage_taken));
        }
        Guard { damage_taken: taken.min(limits::STATUS_FACTOR), armour: armour.clamp(Hp::ZERO, Hp::MOST) }
    }
}

/// A product that stays finite, so that a factor of nothing still makes it nothing.
#[inline(always)]
fn times(all: f64, factor: f64) -> f64 {
    if all * factor < 1e100 { all * factor } else { 1e100 }
}

/// What stands between a hit and an enemy's HP, beside its shield and its `resist`.
#[derive(Clone, Copy)]
pub struct Guard {
    pub armour: Hp,
    pub damage_taken: f64,
}

impl EnemyState {
    #[inline(always)]
    pub fn guard(&self, compiled: &CompiledLevel, armour: Hp, now: Ticks) -> Guard {
        if self.aspects & aspect::GUARD == 0 {
            Guard { armour, damage_taken: 1.0 }
        } else {
            self.statuses.guard(compiled, armour, now)
        }
    }

    /// What these aspects of a status come to for this one.
    #[inline]
    fn bearing_of(&self, aspects: u8) -> u8 {
        let scales_a_burn = aspects & aspect::TAKEN != 0 && self.aspects & aspect::HEALTH != 0;
        if scales_a_burn { aspects | aspect::HEALTH } else { aspects }
    }

    pub fn is_burning(&self, now: Ticks) -> bool {
        self.statuses.0.iter().any(|held| held.burn > Hp::ZERO && held.until > now)
    }

    /// It must be caught up. Says what [`Self::restate`] does, or `None` if the status was ignored.
    #[inline(never)]
    pub fn take_on(&mut self, compiled: &CompiledLevel, new: Held, stuns: bool) -> Option<bool> {
        let aspects = self.statuses.add(compiled, new, self.as_of)?;
        if stuns {
            self.stun(new.until);
        }
        Some(self.restate(compiled, aspects))
    }

    /// The usual case of that, in short: a status only lasts longer, and shares its span of speed or health with no
    /// other. Says whether that was so. It need not be caught up, since nothing changes before the old end.
    #[inline(always)]
    pub fn prolong(&mut self, compiled: &CompiledLevel, status: &StatusStats, new: Held, now: Ticks) -> bool {
        let spans = self.bearing_of(status.aspects) & (aspect::SPEED | aspect::HEALTH);
        let shares_a_span = |held: &Held| {
            held.status != new.status
                && (self.as_of..Ticks::NEVER).contains(&held.until)
                && self.bearing_of(compiled[held.status].aspects) & spans != 0
        };
        if new.until == Ticks::NEVER || status.row.stunned || (spans != 0 && self.statuses.0.iter().any(shares_a_span))
        {
            return false;
        }
        let Some(until) = self.statuses.prolong(status, new, now + Ticks::ONE) else { return false };
        if spans & aspect::SPEED != 0 {
            self.slow.until = until;
        }
        if spans & aspect::HEALTH != 0 {
            self.burn.until = until;
        }
        true
    }

    /// Works these aspects out from its statuses. It must be caught up. Says whether it may now be in a tower's
    /// sights sooner than could be foreseen.
    #[inline]
    pub fn restate(&mut self, compiled: &CompiledLevel, aspects: u8) -> bool {
        self.aspects |= aspects;
        if self.bearing_of(aspects) & aspect::HEALTH != 0 {
            self.restate_health(compiled);
        }
        let is_quicker = aspects & aspect::SPEED != 0 && self.restate_speed(compiled);
        (aspects & aspect::STEALTH != 0 && self.restate_stealth(compiled)) || is_quicker
    }

    /// What its statuses of an aspect come to, added up `with` that: in the coming ticks, and after the last of those,
    /// which it also says. The closed forms of time hold that much, so a single slow or burn needs no tick of its own.
    /// Anything more is left to a review.
    #[inline(always)]
    fn two_spans<T: Copy>(
        &mut self,
        compiled: &CompiledLevel,
        aspect: u8,
        none: T,
        with: impl Fn(T, &Held, &StatusStats) -> T,
    ) -> ([T; 2], Ticks) {
        let (mut first, mut then, mut until, mut last) = (none, none, Ticks::NEVER, Ticks::ZERO);
        for (held, status) in self.statuses.at(compiled, self.as_of + Ticks::ONE) {
            if status.aspects & aspect != 0 {
                let outlasting = if held.until > until { with(then, held, status) } else { then };
                then = if held.until < until { first } else { outlasting };
                (first, until) = (with(first, held, status), until.min(held.until));
                last = last.max(if held.until < Ticks::NEVER { held.until } else { Ticks::ZERO });
            }
        }
        if until == Ticks::NEVER {
            return ([first; 2], Ticks::ZERO);
        }
        if last > until {
            self.review_at = self.review_at.min(until + Ticks::ONE);
        }
        ([first, then], until)
    }

    #[inline]
    fn restate_health(&mut self, compiled: &CompiledLevel) {
        let stats = &compiled[self.kind];
        let own = (stats.regen.0 as f64 + stats.regen_share * self.max_hp.0 as f64, 0.0, 1.0);
        let ([first, then], until) =
            self.two_spans(compiled, aspect::HEALTH | aspect::TAKEN, own, |(regen, burn, taken), held, status| {
                let stacked = |hp: Hp| hp.0 as f64 * f64::from(held.stacks);
                let taken = times(taken, held.times(status.row.damage_taken));
                (regen + stacked(status.regen), burn + stacked(held.burn), taken)
            });
        let gain = |(regen, burn, taken): (f64, f64, f64)| {
            Hp(1).scaled(regen.min(MOST_REGEN)) - Hp(1).scaled((burn * taken.min(limits::STATUS_FACTOR)).min(MOST_BURN))
        };
        (self.burn, self.regen) = (Lasting { strength: gain(then) - gain(first), until }, gain(then));
    }

    #[inline]
    fn restate_speed(&mut self, compiled: &CompiledLevel) -> bool {
        // The hastes are also taken alone, since a slow may end before they do.
        let ([(first, hastes), (then, _)], until) =
            self.two_spans(compiled, aspect::SPEED, (1.0, 1.0), |(all, hastes), held, status| {
                let factor = held.speed(status);
                (times(all, factor), times(hastes, if factor > 1.0 { factor } else { 1.0 }))
            });
        let stride = |factor: f64| self.own_step.scaled(factor.min(limits::STATUS_FACTOR));
        let step = |factor: f64| self.aside.as_ref().map_or(stride(factor), |aside| aside.headway_of(stride(factor)));
        let (first, then, top_step) = (step(first), step(then), stride(hastes));
        (self.slow, self.step) = (Lasting { strength: then - first, until }, then);
        let is_quicker = top_step > self.top_step;
        if is_quicker {
            (self.top_step, self.pace) = (top_step, 1.0 / top_step.0 as f64);
        }
        is_quicker
    }

    fn restate_stealth(&mut self, compiled: &CompiledLevel) -> bool {
        let said = self.statuses.at(compiled, self.as_of).filter_map(|(_, status)| status.row.hidden);
        let (stats, before) = (&compiled[self.kind], self.class);
        self.class = Class::of(stats.flying, said.clone().min().unwrap_or(stats.hidden));
        // The end of one that reveals an enemy who was never hidden needs no tick.
        if said.into_iter().any(|hidden| hidden != stats.hidden) {
            let ends = self.statuses.at(compiled, self.as_of).filter(|(_, status)| status.row.hidden.is_some());
            let first_end = ends.fold(Ticks::NEVER, |first, (held, _)| first.min(held.until));
            self.review_at = self.review_at.min(first_end + Ticks::ONE);
        }
        before.is_hidden() && !self.class.is_hidden()
    }
}

/// Ground or air, seen or hidden: one of those as a bit, or all that a weapon can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u8);

impl Class {
    #[inline]
    pub fn of(flying: bool, hidden: bool) -> Self {
        Self(1 << (u8::from(flying) + 2 * u8::from(hidden)))
    }

    #[inline]
    pub fn seen_by(hits: Hits, detects: bool) -> Self {
        let reached = [false, true].into_iter().filter(|&flying| hits.reaches(flying));
        Self(reached.map(|flying| Self::of(flying, false).0 | Self::of(flying, detects).0).sum())
    }

    /// For what a weapon can choose: whether it detects.
    #[inline]
    pub fn is_hidden(self) -> bool {
        self.0 >= Self::of(false, true).0
    }

    #[inline]
    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A tower's or a soldier's numbers, with its statuses.
#[derive(Clone, Copy, Debug)]
pub struct Arms {
    pub range: Distance,
    pub sees: Class,
    /// The factor that `interval` has been divided by.
    pub fire_rate: f32,
    pub damage: Hp,
    pub interval: Interval,
}

impl Arms {
    #[inline]
    pub fn plain(weapon: &TowerStats) -> Self {
        let TowerStats { range, damage, interval, hits, detects, .. } = *weapon;
        Self { range, sees: Class::seen_by(hits, detects), fire_rate: 1.0, damage, interval }
    }

    /// A weapon that deals no damage gains none from a boost.
    pub fn of<'a>(weapon: &TowerStats, held: impl Iterator<Item = (&'a Held, &'a StatusStats)> + Clone) -> Self {
        let product = |part: fn(&StatusStats) -> f64, most| {
            held.clone().fold(1.0, |all, (held, status)| times(all, held.times(part(status)))).min(most)
        };
        let sum = |part: fn(&StatusStats) -> f64| -> f64 {
            held.clone().map(|(held, status)| part(status) * f64::from(held.stacks)).sum()
        };
        let flat =
            if weapon.damage > Hp::ZERO { Hp::from_points(sum(|status| status.row.boost_flat)) } else { Hp::ZERO };
        let factor =
            (1.0 + sum(|status| status.row.boost)) * product(|status| status.row.damage, limits::STATUS_FACTOR);
        let fire_rate = product(|status| status.row.fire_rate, limits::STATUS_FACTOR).max(1.0 / limits::STATUS_FACTOR);
        let detects = held.clone().filter_map(|(_, status)| status.row.detects).min().unwrap_or(weapon.detects);
        Self {
            range: weapon.range.times(product(|status| status.row.range, limits::RANGE_FACTOR)),
            sees: Class::seen_by(weapon.hits, detects),
            fire_rate: fire_rate as f32,
            damage: (weapon.damage + flat).scaled(factor),
            interval: weapon.interval.scaled(1.0 / fire_rate).max(weapon.interval.min(Interval::SHORTEST)),
        }
    }

    #[inline]
    pub fn can_choose(&self, body: &EnemyState) -> bool {
        body.alive && self.sees.includes(body.class)
    }
}
