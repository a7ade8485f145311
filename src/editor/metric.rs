//! Changing what a level's curve measures. Its numbers mean something else then, so the designer picks new ones.

use std::sync::Arc;

use super::curve::{snap, usual_span};
use super::{Editor, Job, Lane};
use crate::model::{Enemy, Level, Metric, Project, Wave};
use crate::player::{Builder, Draw, Halt, Simulator, Stage, measure};
use crate::search::Progress;

/// A curve that comes from load costs at most this share of the level's lives.
const SHARE_OF_LIVES: f64 = 0.75;
/// It is lowered in this many steps until it does.
const LOWERINGS: u32 = 120;

/// The level in view as each way of converting its curve would leave it.
pub struct Offer {
    snapshot: Arc<Project>,
    level: usize,
    pub same_shape: Level,
    pub same_numbers: Level,
    /// Once it is known, if the level has waves and no errors.
    pub as_measured: Option<Level>,
    measuring: Option<Job<Option<Level>>>,
}

impl Offer {
    /// Changes the metric of the level in view at once if there is nothing to convert.
    pub fn or_change(editor: &mut Editor, metric: Metric) -> Option<Self> {
        editor.document.observe();
        let (snapshot, index) = (editor.document.snapshot().clone(), editor.level);
        let level = snapshot.levels.get(index)?;
        let (same_shape, same_numbers) = (same_shape(level, &snapshot.enemies, metric), same_numbers(level, metric));
        if same_shape == same_numbers && is_count(level.metric) == is_count(metric) {
            *editor.current_mut()? = same_shape;
            return None;
        }
        let measuring = level.has_groups().then(|| {
            let project = snapshot.with_levels(vec![same_shape.clone()]);
            editor.workers.spawn(Lane::Quick, move |progress| as_measured(project, progress))
        });
        Some(Self { snapshot, level: index, same_shape, same_numbers, as_measured: None, measuring })
    }

    /// Takes in the measurement, and starts again if the project has changed. It lapses if the level leaves the view.
    pub fn updated(mut self, editor: &mut Editor) -> Option<Self> {
        if editor.level != self.level || editor.current()?.id != self.same_shape.id {
            return None;
        } else if !Arc::ptr_eq(&self.snapshot, editor.document.snapshot()) {
            return Self::or_change(editor, self.same_shape.metric);
        }
        if let Some(result) = self.measuring.as_ref().and_then(Job::poll) {
            (self.as_measured, self.measuring) = (result.ok().flatten(), None);
        }
        Some(self)
    }

    pub fn is_measuring(&self) -> bool {
        self.measuring.is_some()
    }
}

fn is_count(metric: Metric) -> bool {
    metric != Metric::Load
}

fn same_numbers(level: &Level, metric: Metric) -> Level {
    let mut new = Level { metric, ..level.clone() };
    if is_count(level.metric) != is_count(metric) {
        (new.tolerance, new.curve_scale) = (None, 1.0);
    }
    new
}

/// Between leaks and lives, by what each wave's enemies cost. To and from load, stretched over the usual heights, as
/// far as the level's lives allow.
pub fn same_shape(level: &Level, enemies: &[Enemy], metric: Metric) -> Level {
    let old = Vec::from_iter(level.waves.iter().map(|wave| wave.target));
    let costs = Vec::from_iter(level.waves.iter().map(|wave| lives_a_leak(level, wave, enemies)));
    let by_cost = |convert: fn(f64, f64) -> f64| {
        let each = |(&old, &cost)| if cost == 1.0 { old } else { snap(metric, convert(old, cost)) };
        Vec::from_iter(old.iter().zip(&costs).map(each))
    };
    let [low, high] = usual_span(metric);
    let targets = match (level.metric, metric) {
        (Metric::Leaks, Metric::Lives) => by_cost(|leaks, cost| leaks * cost),
        (Metric::Lives, Metric::Leaks) => by_cost(|lives, cost| lives / cost),
        (from, to) if from == to => old,
        (_, Metric::Load) => stretched(&old, metric, [low, high]),
        _ => {
            let cost = |(target, cost): (&f64, &f64)| if metric == Metric::Leaks { target * cost } else { *target };
            let tops = (0..=LOWERINGS).rev().map(|step| high * f64::from(step) / f64::from(LOWERINGS));
            tops.map(|top| stretched(&old, metric, [low, top]))
                .find(|own| own.iter().zip(&costs).map(cost).sum::<f64>() <= SHARE_OF_LIVES * f64::from(level.lives))
                .expect("the last curve is all zeros")
        }
    };
    let mut new = same_numbers(level, metric);
    new.waves.iter_mut().zip(targets).for_each(|(wave, target)| wave.target = target);
    new
}

/// A flat curve goes to the middle.
fn stretched(values: &[f64], metric: Metric, [low, high]: [f64; 2]) -> Vec<f64> {
    let (least, most) = values.iter().fold((f64::MAX, f64::MIN), |ends, &own| (ends.0.min(own), ends.1.max(own)));
    let height = |value: f64| if most > least { (value - least) / (most - least) } else { 0.5 };
    values.iter().map(|&value| snap(metric, low + (high - low) * height(value))).collect()
}

/// The mean over the wave's enemies or, if it has none yet, the least in the pool. It is never less than 1.
fn lives_a_leak(level: &Level, wave: &Wave, enemies: &[Enemy]) -> f64 {
    let sent = wave.groups.iter().filter_map(|group| {
        Some((f64::from(group.count), f64::from(enemies.iter().find(|enemy| enemy.id == group.enemy)?.lives)))
    });
    let (count, lives) = sent.fold((0.0, 0.0), |sum, (count, each)| (sum.0 + count, sum.1 + count * each));
    let mean = if count > 0.0 { lives / count } else { level.cheapest_leak(enemies).unwrap_or(1).into() };
    mean.max(1.0)
}

/// The project's only level, with what each wave that has enemies measures as its target.
fn as_measured(mut project: Project, progress: &Progress) -> Result<Option<Level>, Halt> {
    let Ok(stage) = Stage::new(&project, 0) else { return Ok(None) };
    let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    let report = measure(&stage, &Simulator, &players, &stage.lineups(), &progress.abandoned)?;
    let mut level = Level { curve_scale: 1.0, ..project.levels.remove(0) };
    for (wave, result) in level.waves.iter_mut().zip(&report.waves).filter(|(wave, _)| !wave.is_empty()) {
        wave.target = snap(level.metric, result.measured);
    }
    Ok(Some(level))
}

/// What speaks against a level's curve.
pub fn flaw(level: &Level, enemies: &[Enemy]) -> Option<String> {
    let count = |test: fn(f64) -> bool| level.waves.iter().filter(|wave| test(wave.target)).count();
    let of_the_waves = |count, what| (count > 0).then(|| format!("{count} of {} targets {what}.", level.waves.len()));
    if !is_count(level.metric) {
        return of_the_waves(count(|load| load > 1.0), "are above 1, where leaking starts");
    }
    let fatal = level
        .fatal_curve(enemies)
        .map(|lost| format!("It costs {} lives, and the level has {}.", Metric::Lives.format(lost), level.lives));
    of_the_waves(count(|own| own.fract() != 0.0), "are not whole numbers").or(fatal)
}
