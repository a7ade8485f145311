//! What happens on the field, for whoever watches.

use super::{Arena, EnemyKind, Hp, Placed, Point, Ticks};

/// Names one enemy for the whole level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag {
    /// The wave that sent it or its ancestor, counted from 0.
    pub wave: u32,
    /// Counts that wave's enemies from 0, in the order they entered.
    pub number: u32,
}

/// A part of a whole, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share(u32);

impl Share {
    const WHOLE: f64 = 1e6;

    pub(super) fn of(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * Self::WHOLE) as u32)
    }

    pub fn fraction(self) -> f64 {
        f64::from(self.0) / Self::WHOLE
    }
}

/// How a hit came to its victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    /// The target, or one caught in a splash or an aura.
    Direct,
    /// By a jump or a pierce from there.
    Onward(Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    WoundUp {
        tower: Placed,
        target: Tag,
        fires: Ticks,
    },
    Fired {
        tower: Placed,
        target: Tag,
        lands: Ticks,
    },
    /// `streak` counts the tower's earlier shots in a row at the same enemy.
    Landed {
        tower: Placed,
        at: Point,
        is_instant: bool,
        misses: bool,
        streak: u32,
    },
    Hit {
        tower: Placed,
        body: Tag,
        at: Point,
        damage: Hp,
        via: Via,
        is_critical: bool,
    },
    Dodged {
        body: Tag,
        at: Point,
    },
    Ignited {
        tower: Placed,
        body: Tag,
        per_tick: Hp,
        until: Ticks,
    },
    KnockedBack {
        body: Tag,
        from: Point,
        to: Point,
    },
    Healed {
        body: Tag,
        hp: Hp,
    },
    Died {
        body: Tag,
        enemy: EnemyKind,
        at: Point,
    },
    /// `health` is the share of its HP and shield that it has left, counting what it would have split into.
    Leaked {
        body: Tag,
        enemy: EnemyKind,
        at: Point,
        health: Share,
    },
    Attacked {
        body: Tag,
        enemy: EnemyKind,
        from: Point,
        to: Point,
    },
    SoldierFell {
        at: Point,
    },
    Destroyed {
        tower: Placed,
    },
    /// A tower has paid what it earns in a wave.
    Earned {
        tower: Placed,
    },
}

pub trait Observer {
    /// `event` is a closure so that nobody pays for what nobody watches.
    fn see(&mut self, now: Ticks, event: impl FnOnce() -> Event);

    /// An [`Event::Leaked`] comes this way, so that it can be told from the rest without working them out.
    #[inline]
    fn see_leak(&mut self, now: Ticks, event: impl FnOnce() -> Event) {
        self.see(now, event);
    }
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

/// Keeps the leaks, and only counts all else.
#[derive(Default)]
pub struct Leaks {
    pub seen: Vec<Leak>,
    /// Leaks included.
    pub events: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Leak {
    pub enemy: EnemyKind,
    pub health: Share,
}

impl Leak {
    /// The lives that it takes. One that is nearly dead counts for less, so that coming closer shows.
    pub fn loss(self, arena: &Arena) -> f64 {
        f64::from(arena[self.enemy].lives) * (0.5 + 0.5 * self.health.fraction())
    }
}

impl Observer for Leaks {
    #[inline]
    fn see(&mut self, _: Ticks, _: impl FnOnce() -> Event) {
        self.events += 1;
    }

    fn see_leak(&mut self, _: Ticks, event: impl FnOnce() -> Event) {
        self.events += 1;
        if let Event::Leaked { enemy, health, .. } = event() {
            self.seen.push(Leak { enemy, health });
        }
    }
}
