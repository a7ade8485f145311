//! When a wave's groups enter, without listing its spawns.

use std::ops::Range;

use crate::sim::{CompiledLevel, Squad, Ticks};

/// One group, with any that are woven into it.
pub struct Stretch {
    pub groups: Range<usize>,
    /// Seconds into the wave of its first spawn and its last.
    pub first: f64,
    pub last: f64,
}

pub fn stretches<'a>(compiled: &'a CompiledLevel, squads: &'a [Squad]) -> impl Iterator<Item = Stretch> + 'a {
    squads.chunk_by(|_, next| next.mix).scan((0, None), |(from, previous), woven| {
        let gap = woven[0].gap(compiled);
        let first = woven[0].start.unwrap_or(previous.map_or(Ticks::ZERO, |tick| tick + gap));
        let last = woven.iter().fold(first - gap, |tick, squad| tick + squad.gap(compiled) * Ticks(squad.count.into()));
        let groups = *from..*from + woven.len();
        (*from, *previous) = (groups.end, Some(last));
        Some(Stretch { groups, first: first.seconds(), last: last.seconds() })
    })
}

/// Seconds from the first spawn to the last.
pub fn duration(compiled: &CompiledLevel, squads: &[Squad]) -> f64 {
    let ends = stretches(compiled, squads).map(|stretch| (stretch.first, stretch.last));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map_or(0.0, |(first, last)| last - first)
}
