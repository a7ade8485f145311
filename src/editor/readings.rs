//! Keeps every level measured, in the background.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Job, JobError, Lane, Workers};
use crate::model::{LevelId, Project};
use crate::player::Stage;
use crate::search::{Assessment, Concern, Note, Role, assess, roles};

/// An outdated measurement younger than this is left to finish, so that figures keep coming during a drag.
const NEARLY_DONE: Duration = Duration::from_millis(250);

pub struct Reading {
    pub stage: Arc<Stage>,
    /// That of the designer's game, if it has judged the level as it stands.
    pub assessment: Assessment,
    /// By wave: what our simulator measures.
    pub simulated: Vec<f64>,
    pub roles: Vec<Role>,
    /// [`Project::basis_of_play`] of the level.
    pub basis_of_play: u32,
    /// No other reading has the same.
    pub serial: u64,
}

impl Reading {
    pub fn notes_of(&self, wave: usize) -> impl Iterator<Item = &Note> {
        self.assessment.notes.iter().filter(move |note| note.wave == wave && !note.is_of_the_level())
    }

    /// The one to show while this wave is selected: its own, or else one about the whole level.
    pub fn note_for(&self, wave: usize) -> Option<&Note> {
        self.notes_of(wave).chain(self.assessment.notes.iter().filter(|note| note.is_of_the_level())).next()
    }

    /// The waves that go against what the designer has said of them.
    pub fn waves_against_intent(&self) -> impl Iterator<Item = usize> {
        self.assessment.notes.iter().filter(|note| note.concern == Concern::Intent).map(|note| note.wave)
    }

    pub fn misses_its_clear_rate(&self) -> bool {
        self.assessment.notes.iter().any(|note| note.concern == Concern::ClearRate)
    }

    /// Far enough to be worth a refit, though so few players may not prove it missed.
    pub fn is_far_from_its_clear_rate(&self) -> bool {
        let rates = self.stage.level.wanted_clear_rate().zip(self.assessment.report.clear_rate());
        self.stage.level.has_groups() && rates.is_some_and(|(wanted, cleared)| (wanted - cleared).abs() > 0.05)
    }

    /// The waves that have enemies and miss their targets.
    pub fn drifted_waves(&self) -> Vec<usize> {
        let waves = self.stage.level.waves.iter().zip(&self.assessment.report.waves).enumerate();
        waves.filter(|(_, (wave, report))| report.misses() && !wave.groups.is_empty()).map(|(index, _)| index).collect()
    }
}

/// One level of one snapshot.
#[derive(Clone)]
pub(super) struct Source {
    pub project: Arc<Project>,
    pub level: usize,
}

impl Source {
    pub fn id(&self) -> &LevelId {
        &self.project.levels[self.level].id
    }

    /// Where this level is in `project`, if all that bears on its figures is still the same there.
    pub fn find_unchanged(&self, project: &Project) -> Option<usize> {
        let level = project.levels.iter().position(|level| level.id == *self.id())?;
        let same_tables = self.project.has_tables_of(project);
        (same_tables && self.project.levels[self.level].plays_like(&project.levels[level])).then_some(level)
    }

    /// The same, whatever its waves' targets and groups are now.
    pub fn find_with_other_sizes(&self, project: &Project) -> Option<usize> {
        let mut level = self.project.levels[self.level].clone();
        for (then, now) in level.waves.iter_mut().zip(&project.levels.iter().find(|it| it.id == *self.id())?.waves) {
            (then.target, then.groups, then.hp_scale) = (now.target, now.groups.clone(), now.hp_scale);
        }
        Self { project: Arc::new(self.project.with_levels(vec![level])), level: 0 }.find_unchanged(project)
    }

    fn standing_in(&self, project: &Project) -> Standing {
        if self.find_unchanged(project).is_some() {
            return Standing::Current;
        }
        // Where waves overlap, a later one bears on the earlier ones too.
        let then = &self.project.levels[self.level];
        let Some(now) = self.find_with_other_sizes(project).filter(|_| !then.waves_overlap()) else {
            return Standing::StaleFrom(0);
        };
        let waves = then.waves.iter().zip(&project.levels[now].waves);
        let unchanged = waves.take_while(|(then, now)| then.target == now.target && then.sends_the_same(now));
        Standing::StaleFrom(unchanged.count())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Current,
    /// The figures of the waves before this one still hold.
    StaleFrom(usize),
}

struct Entry {
    source: Source,
    /// `None` if the level cannot be measured.
    reading: Option<Arc<Reading>>,
    standing: Standing,
}

#[derive(Default)]
pub struct Readings {
    entries: HashMap<LevelId, Entry>,
    running: Option<(Source, Instant, Job<Option<Reading>>)>,
    serial: u64,
}

impl Readings {
    /// The last reading, which may be out of date.
    pub fn latest(&self, level: &LevelId) -> Option<&Arc<Reading>> {
        self.entries.get(level)?.reading.as_ref()
    }

    /// The reading, once it is up to date.
    pub fn current(&self, level: &LevelId) -> Option<&Arc<Reading>> {
        self.latest(level).filter(|_| self.is_current(level))
    }

    pub fn is_current(&self, level: &LevelId) -> bool {
        self.entries.get(level).is_some_and(|entry| entry.standing == Standing::Current)
    }

    /// Whether this wave may play otherwise than the last reading says.
    pub fn is_stale_at(&self, level: &LevelId, wave: usize) -> bool {
        let entry = self.entries.get(level).filter(|entry| entry.reading.is_some());
        entry.is_some_and(|entry| matches!(entry.standing, Standing::StaleFrom(first) if wave >= first))
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Drops the measurement that is running. The next [`Self::update`] takes it up again.
    pub(super) fn pause(&mut self) {
        self.running = None;
    }

    pub(super) fn project_changed(&mut self, project: &Project) {
        self.entries.retain(|id, _| project.levels.iter().any(|level| level.id == *id));
        self.entries.values_mut().for_each(|entry| entry.standing = entry.source.standing_in(project));
    }

    /// Takes a finished measurement and starts the next, that of level `first` before any other.
    /// Says whether there is anything new to show.
    pub(super) fn update(&mut self, workers: &Workers, project: &Arc<Project>, first: usize) -> Result<bool, JobError> {
        let mut finished = Ok(false);
        if let Some((source, started, job)) = self.running.take() {
            if let Some(result) = job.poll() {
                finished = result.as_ref().map(|_| true).map_err(Clone::clone);
                let (reading, standing) = (result.ok().flatten().map(Arc::new), source.standing_in(project));
                self.entries.insert(source.id().clone(), Entry { source, reading, standing });
            } else {
                let gives_way =
                    project.levels.get(first).is_some_and(|own| own.id != *source.id() && !self.is_current(&own.id));
                if !gives_way && (started.elapsed() < NEARLY_DONE || source.find_unchanged(project).is_some()) {
                    self.running = Some((source, started, job));
                    return Ok(false);
                }
            }
        }
        let is_due = |&index: &usize| {
            // Of two levels with one id, only the first has an entry.
            let is_first = |id: &LevelId| project.levels[..index].iter().all(|other| other.id != *id);
            project.levels.get(index).is_some_and(|own| !self.is_current(&own.id) && is_first(&own.id))
        };
        if let Some(level) = [first].into_iter().chain(0..project.levels.len()).find(is_due) {
            self.start(workers, Source { project: project.clone(), level });
        }
        finished
    }

    fn start(&mut self, workers: &Workers, source: Source) {
        self.serial += 1;
        let (Source { project, level }, serial) = (source.clone(), self.serial);
        let ledger = workers.ledger.clone();
        let job = workers.spawn(Lane::Quick, move |progress| {
            let Ok(stage) = Stage::new(&project, level) else { return Ok(None) };
            let ours = assess(&stage, &ledger, &progress.abandoned)?;
            let simulated = ours.report.waves.iter().map(|wave| wave.measured).collect();
            let assessment = ours.or_judgement(&project, &stage.level);
            let basis_of_play = project.basis_of_play(&stage.level);
            let roles = roles(&stage, &stage.lineups());
            Ok(Some(Reading { stage: Arc::new(stage), assessment, simulated, roles, basis_of_play, serial }))
        });
        self.running = Some((source, Instant::now(), job));
    }
}
