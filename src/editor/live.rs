//! Waves that follow the pen. A moved target is looked up in the level's responses at once, and confirmed when the pen lifts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::readings::Source;
use super::searches::Request;
use super::{Job, JobError, Lane, Reading, Workers};
use crate::model::{LevelId, Project, Wave};
use crate::player::Verdict;
use crate::search::{Responses, responses};

#[derive(Default)]
pub struct Live {
    /// The latest that were found. They are still good after waves have followed the pen, until fresh ones come.
    responses: Option<(Source, Responses)>,
    finding: Option<(Source, Job<Responses>)>,
    /// The serial of the reading that they were last asked for.
    asked_for: u64,
    stroke: Option<Stroke>,
}

/// From the first move of a target until its waves are confirmed.
struct Stroke {
    level: LevelId,
    before: Vec<Wave>,
    moved: BTreeSet<usize>,
    /// By wave, as it began. What missed its target already is the designer's to refit.
    verdicts: Vec<Verdict>,
    /// By wave: what it is expected to measure.
    provisional: BTreeMap<usize, f64>,
    is_being_confirmed: bool,
}

impl Live {
    /// Whether there are waves that have yet to be confirmed.
    pub fn is_under_way(&self) -> bool {
        self.stroke.is_some()
    }

    /// What a wave that has followed the pen is expected to measure, until it is confirmed.
    pub fn provisional(&self, level: &LevelId, wave: usize) -> Option<f64> {
        self.stroke.as_ref().filter(|stroke| stroke.level == *level)?.provisional.get(&wave).copied()
    }

    /// Resizes the waves of this level whose targets differ from those that were `seen`, if nothing else of it does.
    /// `reading` is its latest. Says whether any did.
    pub(super) fn follow(
        &mut self,
        seen: &Project,
        project: &mut Project,
        index: usize,
        reading: Option<&Reading>,
    ) -> bool {
        let (Some(before), Some(now)) = (seen.levels.get(index), project.levels.get(index)) else { return false };
        let waves = || before.waves.iter().zip(&now.waves).enumerate();
        let moved = Vec::from_iter(waves().filter(|(_, (old, new))| old.target != new.target).map(|(wave, _)| wave));
        let is_same_level = (&before.id, before.metric, before.waves.len()) == (&now.id, now.metric, now.waves.len());
        let is_of_the_pen = is_same_level && waves().all(|(_, (old, new))| old.sends_the_same(new));
        if !is_of_the_pen || moved.iter().all(|&wave| now.waves[wave].is_empty()) {
            return false;
        }
        if self.stroke.as_ref().is_none_or(|stroke| stroke.level != now.id || stroke.before.len() != now.waves.len()) {
            self.finding = None;
            self.responses.take_if(|(source, _)| source.find_with_other_sizes(project) != Some(index));
            self.stroke = Some(Stroke {
                level: now.id.clone(),
                before: before.waves.clone(),
                moved: BTreeSet::new(),
                verdicts: reading.iter().flat_map(|it| &it.assessment.report.waves).map(|wave| wave.verdict).collect(),
                provisional: BTreeMap::new(),
                is_being_confirmed: false,
            });
        }
        let (stroke, level) = (self.stroke.as_mut().expect("one has begun"), &mut project.levels[index]);
        stroke.moved.extend(moved);
        stroke.is_being_confirmed = false;
        let found = self.responses.as_ref().map(|(_, found)| found.look_up(level, |wave| stroke.moved.contains(&wave)));
        for (wave, size) in found.into_iter().flatten() {
            level.waves[wave].send(&size);
            stroke.provisional.insert(wave, size.measured);
        }
        true
    }

    /// The work that confirms the stroke, once.
    pub(super) fn lift_the_pen(&mut self) -> Option<(LevelId, Request)> {
        let stroke = self.stroke.as_mut().filter(|stroke| !stroke.is_being_confirmed)?;
        stroke.is_being_confirmed = true;
        let first = *stroke.moved.first()?;
        let will_do = (0..stroke.before.len()).map(|wave| match stroke.verdicts.get(wave) {
            _ if wave < first => Verdict::Off,
            Some(&verdict) if !stroke.moved.contains(&wave) => verdict,
            _ => Verdict::On,
        });
        Some((stroke.level.clone(), Request::Confirm { before: stroke.before.clone(), will_do: will_do.collect() }))
    }

    /// Call when no confirmation is waiting or running.
    pub(super) fn end_a_confirmed_stroke(&mut self) {
        self.stroke.take_if(|stroke| stroke.is_being_confirmed);
    }

    pub(super) fn end_the_stroke(&mut self) {
        self.stroke = None;
    }

    /// Keeps the responses up with the `wanted` reading, which is that of this level of the project.
    pub(super) fn update(
        &mut self,
        workers: &Workers,
        (project, level): (&Arc<Project>, usize),
        wanted: Option<Arc<Reading>>,
    ) -> Result<(), JobError> {
        let Some(reading) = wanted else {
            // One that was cut short is asked for again.
            self.asked_for = if self.finding.take().is_some() { 0 } else { self.asked_for };
            return Ok(());
        };
        if std::mem::replace(&mut self.asked_for, reading.serial) != reading.serial {
            let job =
                workers.spawn(Lane::Search, move |progress| responses(&reading.stage, &reading.simulated, progress));
            self.finding = Some((Source { project: project.clone(), level }, job));
        }
        if let Some(found) = self.finding.as_ref().and_then(|(_, job)| job.poll()) {
            let (source, _) = self.finding.take().expect("it was polled");
            self.responses = Some((source, found?));
        }
        Ok(())
    }
}
