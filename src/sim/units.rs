//! Fixed-point quantities. Integer state is what makes a fight the same on every platform.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use crate::model::{Bounds, Cell, Spot};

macro_rules! quantity {
    ($(#[$doc:meta])* $name:ident, $per_unit:expr, $from:ident, $to:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i64);

        impl $name {
            pub const ZERO: Self = Self(0);

            /// Rounded as `f64::round` does it, which on x86-64 is a slow call.
            #[inline]
            pub fn $from(value: f64) -> Self {
                let steps = value * $per_unit;
                Self((steps + 0.5_f64.next_down().copysign(steps)) as i64)
            }

            pub fn $to(self) -> f64 {
                self.0 as f64 / $per_unit
            }

            /// Rounded to the nearest step. Neither number may be negative.
            #[inline]
            pub fn scaled(self, factor: f64) -> Self {
                Self((self.0 as f64 * factor + 0.5) as i64)
            }
        }

        impl Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Sub for $name {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl SubAssign for $name {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                self.0 -= other.0;
            }
        }

        /// A rate per tick, kept up for some ticks.
        impl Mul<Ticks> for $name {
            type Output = Self;
            #[inline]
            fn mul(self, ticks: Ticks) -> Self {
                Self(self.0 * ticks.0)
            }
        }
    };
}

quantity!(
    /// A moment or a duration, at 60 a second.
    Ticks, 60.0, from_seconds, seconds
);
quantity!(
    /// The time between two of something, or what is left over of it, in thousandths of a tick.
    Interval, 60_000.0, from_seconds, seconds
);
quantity!(
    /// Fine enough that a speed with four decimals is a whole number a tick.
    Distance, Distance::TILE.0 as f64, from_tiles, tiles
);
quantity!(
    /// Fine enough that a rate with three decimals is a whole number a tick.
    Hp, 60_000.0, from_points, points
);
quantity!(
    /// In thousandths.
    Gold, 1_000.0, from_coins, coins
);

impl Ticks {
    pub const ONE: Self = Self(1);
    /// Later than any fight lasts, with room to add to.
    pub const NEVER: Self = Self(1 << 40);

    /// Whole ticks until `amount` is used up at `per_tick`, which must be positive.
    pub fn to_cover(amount: i64, per_tick: i64) -> Self {
        Self((amount + per_tick - 1) / per_tick)
    }
}

impl Interval {
    pub const TICK: Self = Self(1_000);
    pub const HALF_TICK: Self = Self(Self::TICK.0 / 2);
    /// The least that can be entered.
    pub const SHORTEST: Self = Self(6);

    /// Whole ticks, if it is that to four decimals: 0.6667 s is how 40 ticks are written.
    pub fn as_typed(seconds: f64) -> Self {
        let whole = Ticks::from_seconds(seconds);
        if (whole.seconds() - seconds).abs() < 0.000_05 { Self::TICK * whole } else { Self::from_seconds(seconds) }
    }

    /// To the nearest tick. It may not be below minus half a tick.
    #[inline]
    pub fn ticks(self) -> Ticks {
        Ticks((self + Self::HALF_TICK).0 / Self::TICK.0)
    }

    /// The wait until the next time, which may be none. What it differs by is carried over to the wait after it, so
    /// that the interval holds on average.
    #[inline]
    pub fn wait(self, carried: &mut Self) -> Ticks {
        let wait = (self + *carried).ticks();
        *carried += self - Self::TICK * wait;
        wait
    }
}

impl Distance {
    pub const TILE: Self = Self(600_000);

    /// For a range, which stays short enough to be squared.
    pub fn times(self, factor: f64) -> Self {
        self.scaled(factor).min(Self::from_tiles(Bounds::RADIUS.1))
    }

    pub fn tiles_of(count: usize) -> Self {
        Self(Self::TILE.0 * count as i64)
    }
}

impl Hp {
    /// The most that an enemy has of HP, or of shield. The two can be added, and compared with others.
    pub const MOST: Self = Self(1 << 60);
}

impl Gold {
    /// No price grows past this.
    pub const MOST_PRICE: Self = Self(1 << 50);

    /// Adds up to a ceiling that no purchase can dent, so that absurd rewards cannot overflow.
    pub fn earn(&mut self, income: Self) {
        self.0 = (self.0 + income.0).min(1 << 60);
    }
}

/// A factor, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ratio(u32);

impl Ratio {
    const ONE: f64 = 1e6;

    pub fn of(factor: f64) -> Self {
        Self((factor * Self::ONE).round() as u32)
    }

    #[inline]
    pub fn factor(self) -> f64 {
        f64::from(self.0) / Self::ONE
    }
}

impl Default for Ratio {
    fn default() -> Self {
        Self(Self::ONE as u32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub x: Distance,
    pub y: Distance,
}

impl Point {
    pub fn cell(self) -> Cell {
        Spot::from(self).tile()
    }

    #[inline]
    pub fn squared_distance(self, other: Self) -> i64 {
        let (dx, dy) = ((self.x - other.x).0, (self.y - other.y).0);
        dx * dx + dy * dy
    }

    /// The one range test: centre to centre, the boundary included.
    #[inline]
    pub fn is_within(self, radius: Distance, other: Self) -> bool {
        self.squared_distance(other) <= radius.0 * radius.0
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> Distance {
        Distance::from_tiles(Spot::from(self).distance_to_segment(from.into(), to.into()))
    }

    /// The point so far through the way to `to`, or past it.
    pub fn towards(self, to: Self, share: f64) -> Self {
        let part = |from: Distance, to: Distance| from + Distance(((to - from).0 as f64 * share) as i64);
        Self { x: part(self.x, to.x), y: part(self.y, to.y) }
    }

    pub fn distance(self, other: Self) -> Distance {
        Distance(((self.squared_distance(other) as f64).sqrt() + 0.5) as i64)
    }
}

impl From<Spot> for Point {
    fn from(spot: Spot) -> Self {
        Self { x: Distance::from_tiles(spot.x), y: Distance::from_tiles(spot.y) }
    }
}

impl From<Point> for Spot {
    fn from(point: Point) -> Self {
        Self { x: point.x.tiles(), y: point.y.tiles() }
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Spot::from(cell).into()
    }
}
