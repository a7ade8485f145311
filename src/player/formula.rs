//! What a player expects to meet.

use super::Stage;
use super::outlook::Threat;
use crate::sim::{EnemyKind, RoadIndex, Squad};

/// The level's enemy pool on every path, and far more so what is being `sent`.
pub(super) fn expected_threats(stage: &Stage, sent: &[Squad]) -> Vec<Threat> {
    let menace = |enemy: EnemyKind| (stage.arena[enemy].hp.points() * stage.arena[enemy].step.tiles()).sqrt();
    let all: f64 = stage.pool.iter().map(|&enemy| menace(enemy)).sum();
    let mut threats: Vec<_> = stage.pool.iter().map(|&enemy| (enemy, menace(enemy) / all)).collect();
    let bulk = |enemy: EnemyKind, count: u32| stage.arena[enemy].hp.points() * f64::from(count);
    let total: f64 = sent.iter().map(|squad| bulk(squad.enemy, squad.count)).sum();
    threats.extend(sent.iter().map(|squad| (squad.enemy, 3.0 * bulk(squad.enemy, squad.count) / total.max(1e-9))));
    let on_every_path =
        |(enemy, weight)| (0..stage.arena.paths.len()).map(move |path| Threat { enemy, path: RoadIndex(path), weight });
    threats.into_iter().flat_map(on_every_path).collect()
}
