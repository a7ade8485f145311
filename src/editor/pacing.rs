//! A level laid out in time, as it goes for its median player.

use super::Reading;
use crate::sim::{EnemyKind, RoadIndex};

/// Its times are seconds into the level.
pub struct PacedWave {
    pub start: f64,
    /// When its last enemy goes.
    pub end: f64,
    /// For how long before it the field is empty.
    pub lull: f64,
    pub groups: Vec<PacedGroup>,
}

pub struct PacedGroup {
    pub enemy: EnemyKind,
    pub count: u32,
    pub road: RoadIndex,
    /// Seconds into its wave of its first spawn and its last.
    pub spawns: [f64; 2],
}

pub fn timeline(Reading { stage, assessment, .. }: &Reading) -> Vec<PacedWave> {
    let mut clear_from = 0.0_f64;
    let waves = stage.lineups().into_iter().zip(&assessment.report.waves).map(|(lineup, wave)| {
        let groups = lineup.squads.iter().zip(lineup.spans(&stage.compiled)).map(|(squad, span)| PacedGroup {
            enemy: squad.enemy,
            count: squad.count,
            road: squad.road,
            spawns: span.map(|tick| tick.seconds()),
        });
        let lull = (wave.start - clear_from).max(0.0);
        clear_from = clear_from.max(wave.end);
        PacedWave { start: wave.start, end: wave.end, lull, groups: groups.collect() }
    });
    waves.collect()
}

/// As in `12:05`.
pub fn clock_time(seconds: f64) -> String {
    format!("{}:{:02}", seconds.round() as u64 / 60, seconds.round() as u64 % 60)
}
