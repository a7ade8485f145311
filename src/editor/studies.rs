//! What the expert and the balance check have found for each level, and the work towards that.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Job, JobError, Lane, Reading, Workers};
use crate::balance::{self, Balance, Depth, Suggestion};
use crate::expert::{BestPlay, Effort, Offer, Watch, best_play};
use crate::model::{LevelId, Player, Project};
use crate::player::{Builder, Draw, Halt, Simulator, Stage, measure};
use crate::search::Progress;

pub struct Expert {
    pub best: BestPlay,
    /// By wave: what it measures on the waves as they stand, in the level's metric.
    pub values: Vec<f64>,
    /// Whether it is a balance check's, and not a first answer.
    pub is_thorough: bool,
}

impl Expert {
    fn new(stage: &Stage, best: BestPlay, is_thorough: bool, watch: Watch) -> Result<Self, Halt> {
        let players = Builder::draw(stage, &Player::Fixed(best.safest.clone()), Draw::Reported);
        let report = measure(stage, &Simulator, &players, &stage.lineups(), watch.cancel)?;
        Ok(Self { best, values: report.waves.iter().map(|wave| wave.measured).collect(), is_thorough })
    }
}

/// A level as it played at one time.
#[derive(Clone, PartialEq, Eq)]
struct Subject {
    level: LevelId,
    basis: u32,
}

impl Subject {
    fn of(reading: &Reading) -> Self {
        Self { level: reading.stage.level.id.clone(), basis: reading.basis_of_play }
    }
}

enum Product {
    Check(Box<Expert>, Arc<Balance>),
    Prices(Suggestion),
}

#[derive(Default)]
pub struct Studies {
    experts: HashMap<LevelId, (u32, Option<Expert>)>,
    checks: HashMap<LevelId, (u32, Arc<Balance>)>,
    suggestion: Option<(Subject, Suggestion)>,
    glance: Option<(Subject, Job<Expert>)>,
    running: Option<(Subject, &'static str, Job<Product>)>,
}

impl Studies {
    pub fn expert(&self, reading: &Reading) -> Option<&Expert> {
        self.experts.get(&reading.stage.level.id).filter(|own| own.0 == reading.basis_of_play)?.1.as_ref()
    }

    /// The level's last check, which may be out of date.
    pub fn last_check(&self, level: &LevelId) -> Option<&Arc<Balance>> {
        Some(&self.checks.get(level)?.1)
    }

    pub fn check(&self, reading: &Reading) -> Option<&Arc<Balance>> {
        Some(&self.checks.get(&reading.stage.level.id).filter(|own| own.0 == reading.basis_of_play)?.1)
    }

    pub fn suggestion(&self, reading: &Reading) -> Option<&Suggestion> {
        Some(&self.suggestion.as_ref().filter(|own| own.0 == Subject::of(reading))?.1)
    }

    pub fn drop_suggestion(&mut self) {
        self.suggestion = None;
    }

    /// Its check of the new prices becomes the level's.
    pub fn apply_suggestion(&mut self, project: &mut Project) {
        let Some((Subject { level: id, .. }, suggestion)) = self.suggestion.take() else { return };
        suggestion.apply(project);
        if let Some(level) = project.levels.iter().find(|level| level.id == id) {
            self.checks.insert(id, (project.basis_of_play(level), suggestion.levels[0][1].clone()));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.glance.is_some()
    }

    /// What was asked for and is going on, in a few words, and how far it has got.
    pub fn activity(&self) -> Option<(&'static str, &Progress)> {
        self.running.as_ref().map(|(_, verb, job)| (*verb, &*job.progress))
    }

    pub fn cancel(&mut self) {
        self.running = None;
    }

    pub fn start_check(&mut self, workers: &Workers, reading: &Reading) {
        let stage = reading.stage.clone();
        let job = workers.spawn(Lane::Search, move |progress| {
            progress.follow(Depth::FULL.effort(&stage), |watch| {
                let balance = Balance::check(stage.clone(), Depth::FULL, watch)?;
                Ok(Product::Check(Expert::new(&stage, balance.best.clone(), true, watch)?.into(), balance.into()))
            })
        });
        self.running = Some((Subject::of(reading), "Checking the balance", job));
    }

    /// `project` is the one that was read. It does nothing until the level has been checked.
    pub fn start_suggestion(&mut self, workers: &Workers, project: Arc<Project>, reading: &Reading) {
        let Some(check) = self.check(reading).cloned() else { return };
        let job = workers.spawn(Lane::Search, move |progress| {
            let effort = Suggestion::effort(&check.stage);
            progress.follow(effort, |watch| balance::suggest(&project, &[check], watch)).map(Product::Prices)
        });
        self.running = Some((Subject::of(reading), "Trying prices", job));
    }

    /// Takes finished work, and has the expert look at the level that is `wanted`. Says whether there is anything new.
    pub(super) fn update(&mut self, workers: &Workers, wanted: Option<&Reading>) -> Result<bool, JobError> {
        let lacks_an_expert = |reading: &&Reading| {
            self.experts.get(&reading.stage.level.id).is_none_or(|own| own.0 != reading.basis_of_play)
        };
        let wanted = wanted.filter(lacks_an_expert);
        self.glance.take_if(|own| wanted.is_none_or(|reading| own.0 != Subject::of(reading)));
        if let (Some(reading), None) = (wanted, &self.glance) {
            let (stage, known) = (reading.stage.clone(), self.check(reading).map(|own| own.best.clone()));
            let job = workers.spawn(Lane::Search, move |progress| {
                let (watch, is_thorough) = (Watch::silent(&progress.abandoned), known.is_some());
                let best =
                    known.map_or_else(|| best_play(&Offer::of(&stage, watch)?, Effort::GLANCE, &[], watch), Ok)?;
                Expert::new(&stage, best, is_thorough, watch)
            });
            self.glance = Some((Subject::of(reading), job));
        }

        if let Some((Subject { level, basis }, result)) =
            self.glance.as_ref().and_then(|own| Some((own.0.clone(), own.1.poll()?)))
        {
            // A failure is kept too, so that it is not tried for ever.
            let failure = result.as_ref().err().cloned();
            self.glance = None;
            self.experts.insert(level, (basis, result.ok()));
            return failure.map_or(Ok(true), Err);
        }
        let Some(result) = self.running.as_ref().and_then(|own| own.2.poll()) else { return Ok(false) };
        let (subject, ..) = self.running.take().expect("it has just been polled");
        match result? {
            Product::Check(expert, balance) => {
                self.experts.insert(subject.level.clone(), (subject.basis, Some(*expert)));
                self.checks.insert(subject.level, (subject.basis, balance));
            }
            Product::Prices(suggestion) => self.suggestion = Some((subject, suggestion)),
        }
        Ok(true)
    }
}
