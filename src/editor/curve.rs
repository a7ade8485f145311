//! Ways to set a level's targets.

use crate::model::{Level, Metric, limits};
use crate::player::LevelReport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Ramp,
    /// Climbs for a period, then drops back.
    Sawtooth,
    /// A gentle ramp, with a spike at the end of each period.
    Boss,
}

/// The nearest value that the metric can measure.
pub fn snap(metric: Metric, value: f64) -> f64 {
    if metric == Metric::Load {
        (value.clamp(0.0, limits::LOAD) * 100.0).round() / 100.0
    } else {
        value.clamp(0.0, 1e6).round()
    }
}

/// The lowest and highest targets of a usual curve.
pub fn usual_span(metric: Metric) -> [f64; 2] {
    if metric == Metric::Load { [0.5, 0.9] } else { [0.0, 6.0] }
}

/// Locked waves keep their targets, here and in every function below.
pub fn apply_shape(level: &mut Level, shape: Shape, [low, high]: [f64; 2], period: usize) {
    let (last, period) = (level.waves.len().saturating_sub(1).max(1) as f64, period.max(2));
    set_targets(level, |index| {
        let (through, phase) = (index as f64 / last, (index % period) as f64 / (period - 1) as f64);
        let height = match shape {
            Shape::Ramp => through,
            Shape::Sawtooth => 0.5 * through + 0.5 * phase,
            Shape::Boss if phase == 1.0 => 0.6 + 0.4 * through,
            Shape::Boss => 0.45 * through,
        };
        Some(low + (high - low) * height)
    });
}

/// One stroke of the pen between two points, each a wave number and a value.
pub fn sweep(level: &mut Level, from: [f64; 2], to: [f64; 2]) {
    set_targets(level, |index| {
        let number = index as f64 + 1.0;
        let is_crossed = from[0] != to[0] && (from[0].min(to[0])..=from[0].max(to[0])).contains(&number);
        // Once the pen is past a wave it leaves it alone, so a point gets the height at which the pen crossed it.
        let is_ahead = (to[0] - number).abs() <= 0.5 && (number - to[0]) * (to[0] - from[0]) >= 0.0;
        match (is_crossed, is_ahead) {
            (true, _) => Some(from[1] + (to[1] - from[1]) * (number - from[0]) / (to[0] - from[0])),
            (_, true) => Some(to[1]),
            _ => None,
        }
    });
}

/// Makes what the waves measure their target, locked waves included, since those are often the hand-made ones.
pub fn adopt(level: &mut Level, report: &LevelReport) {
    for (wave, result) in level.waves.iter_mut().zip(&report.waves) {
        wave.target = snap(level.metric, result.measured);
    }
    level.curve_scale = 1.0;
}

/// Those of a playtest's results that still say something of the level: in its metric, and up to the first wave that
/// has changed since it was `played`.
pub fn playtest_marks<'a>(level: &Level, played: &Level, results: &'a [f64]) -> Option<&'a [f64]> {
    let unchanged = level.waves.iter().zip(&played.waves).take_while(|(now, then)| now.sends_the_same(then)).count();
    let marks = &results[..unchanged.min(results.len())];
    (level.id == played.id && level.metric == played.metric && !marks.is_empty()).then_some(marks)
}

fn set_targets(level: &mut Level, target: impl Fn(usize) -> Option<f64>) {
    for (index, wave) in level.waves.iter_mut().enumerate().filter(|(_, wave)| !wave.locked) {
        wave.target = target(index).map_or(wave.target, |value| snap(level.metric, value));
    }
}
