//! The `load` metric: one over the HP multiplier at which a wave starts to leak.

use std::sync::LazyLock;

/// Rungs on each side of 1. `1.01^279` is just past 16.
const SIDE: usize = 279;
const TOP: usize = 2 * SIDE;

/// Multipliers from 1/16 to 16, each 1% above the last, with 1 in the middle.
static LADDER: LazyLock<[f64; TOP + 1]> = LazyLock::new(|| {
    let mut ladder = [1.0; TOP + 1];
    for step in 1..=SIDE {
        ladder[SIDE + step] = f64::min(ladder[SIDE + step - 1] * 1.01, 16.0);
        ladder[SIDE - step] = 1.0 / ladder[SIDE + step];
    }
    ladder
});

/// A place on the ladder of multipliers. The two past its ends stand for a wave that leaks at all of them, or at none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rung(pub i32);

impl Rung {
    pub const BELOW: Self = Self(-1);
    pub const ONE: Self = Self(SIDE as i32);
    pub const ABOVE: Self = Self(TOP as i32 + 1);

    /// The first at which a wave of this load leaks.
    pub fn of_load(load: f64) -> Self {
        Self(LADDER.partition_point(|multiplier| multiplier * load < 1.0).min(TOP) as i32)
    }

    pub fn multiplier(self) -> f64 {
        LADDER.get(self.0 as usize).copied().unwrap_or(if self.0 < 0 { 0.0 } else { f64::INFINITY })
    }

    /// That of a wave which first leaks here.
    pub fn load(self) -> f64 {
        1.0 / self.multiplier()
    }
}

/// The metric's definition. `holds` says whether nothing leaks at a multiplier, and is first asked about 1.
pub fn load<E>(mut holds: impl FnMut(f64) -> Result<bool, E>) -> Result<f64, E> {
    let (held, leaked) = bisect(&mut holds, 0, TOP, 1)?;
    // The ends are only assumed until the bisection runs into one.
    Ok(if leaked == TOP && holds(LADDER[TOP])? {
        0.0
    } else if held == 0 && !holds(LADDER[0])? {
        16.0
    } else {
        1.0 / LADDER[leaked]
    })
}

/// The load to within about 2%, in half the fights when it is near `guess`. For guiding a search, never for a report.
pub fn load_near<E>(guess: f64, mut holds: impl FnMut(f64) -> Result<bool, E>) -> Result<f64, E> {
    let mut rung = Rung::of_load(guess).0 as usize;
    let climbing = holds(LADDER[rung])?;
    let mut stride = 8;
    loop {
        let next = if climbing { (rung + stride).min(TOP) } else { rung.saturating_sub(stride) };
        if next == rung {
            return Ok(if climbing { 0.0 } else { 16.0 });
        }
        if holds(LADDER[next])? != climbing {
            let (held, leaked) = bisect(&mut holds, rung.min(next), rung.max(next), (stride / 4).max(4))?;
            return Ok(1.0 / LADDER[(held + leaked).div_ceil(2)]);
        }
        (rung, stride) = (next, stride * 2);
    }
}

fn bisect<E>(
    holds: &mut impl FnMut(f64) -> Result<bool, E>,
    mut held: usize,
    mut leaked: usize,
    width: usize,
) -> Result<(usize, usize), E> {
    while leaked - held > width {
        let middle = (held + leaked) / 2;
        if holds(LADDER[middle])? {
            held = middle;
        } else {
            leaked = middle;
        }
    }
    Ok((held, leaked))
}
