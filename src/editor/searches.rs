//! The one search that may run at a time, and those waiting behind it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::readings::Source;
use super::{Changes, Job, JobError, Lane, Notice, Workers};
use crate::game::{GameSettings, Trial, trial};
use crate::model::{Candidate, CandidateWave, LevelId, Project, Wave};
use crate::player::{Halt, Ledger, Simulator, Stage, Verdict};
use crate::search::{self, Mended, Progress, Variants};
use crate::sim::Lineup;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    Generate,
    Variants,
    Refit(BTreeSet<usize>),
    /// Of waves that have followed the pen. It joins the undo step of the stroke, and changes only those
    /// whose verdicts are worse than `will_do`.
    Confirm {
        before: Vec<Wave>,
        will_do: Vec<Verdict>,
    },
    Reroll {
        wave: usize,
        seed: u32,
    },
    InGame {
        settings: GameSettings,
        corrects: bool,
    },
}

enum Product {
    Candidates(Vec<Candidate>),
    Variants(Variants),
    Waves(Box<Stage>, Mended),
    Trial(Box<Stage>, Trial),
}

struct Running {
    source: Source,
    request: Request,
    job: Job<Product>,
}

#[derive(Default)]
pub struct Searches {
    waiting: VecDeque<(LevelId, Request)>,
    running: Option<Running>,
    /// The last search for candidates, for its fitness plot.
    last: Option<(LevelId, Arc<Progress>)>,
    /// Of the last refit, until the designer is done with them.
    pub changes: Option<Changes>,
}

impl Searches {
    pub fn is_busy(&self) -> bool {
        self.running.is_some() || !self.waiting.is_empty()
    }

    pub fn is_generating(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.request == Request::Generate)
    }

    pub fn is_confirming(&self) -> bool {
        let requests = self.running.iter().map(|running| &running.request).chain(self.waiting.iter().map(|own| &own.1));
        requests.into_iter().any(|request| matches!(request, Request::Confirm { .. }))
    }

    /// What is going on, in a word, and how far it has got.
    pub fn activity(&self) -> Option<(&'static str, &Progress)> {
        let Running { request, job, .. } = self.running.as_ref()?;
        let verb = match request {
            _ if job.progress.is_stopped() => "Measuring the best so far",
            Request::Generate => "Searching",
            Request::Variants => "Finding variants",
            Request::Refit(_) => "Refitting",
            Request::Confirm { .. } => "Confirming",
            Request::Reroll { .. } => "Rerolling",
            Request::InGame { .. } => "Playing in your game",
        };
        Some((verb, &job.progress))
    }

    pub fn last_progress(&self, level: &LevelId) -> Option<&Progress> {
        self.last.as_ref().filter(|(id, _)| id == level).map(|(_, progress)| &**progress)
    }

    /// The wave as far as a running search for the level's candidates has got with it.
    pub fn preview(&self, level: &LevelId, wave: usize) -> Option<CandidateWave> {
        self.last_progress(level).filter(|_| self.is_generating())?.shown(wave)
    }

    /// A search for candidates keeps its best so far, unless it is cancelled a second time.
    pub fn cancel(&mut self) {
        self.waiting.clear();
        let keeps_its_best =
            |request: &Request| matches!(request, Request::Generate | Request::InGame { corrects: true, .. });
        self.running.take_if(|running| !keeps_its_best(&running.request) || running.job.progress.is_stopped());
        self.running.iter().for_each(|running| running.job.progress.stop());
    }

    /// As when the pen moves on, or the stroke is undone.
    pub(super) fn stop_confirming(&mut self) {
        self.waiting.retain(|(_, request)| !matches!(request, Request::Confirm { .. }));
        self.running.take_if(|running| matches!(running.request, Request::Confirm { .. }));
    }

    pub(super) fn request(&mut self, level: LevelId, request: Request) {
        self.waiting.push_back((level, request));
    }

    /// Applies a finished search to `project`. The outer option says whether one finished.
    pub(super) fn harvest(&mut self, project: &mut Project) -> Option<Option<Notice>> {
        let result = self.running.as_ref()?.job.poll()?;
        let Running { source, request, job } = self.running.take()?;
        let notice = match result {
            Ok(Product::Candidates(found)) => {
                let wants_variants = source.find_unchanged(project).is_some_and(|at| project.levels[at].has_variants());
                if wants_variants && !job.progress.is_stopped() {
                    self.request(source.id().clone(), Request::Variants);
                }
                Some(keep_candidates(&source, found, project))
            }
            Ok(Product::Variants(found)) => Some(keep_variants(&source, found, project)),
            Ok(Product::Waves(stage, mended)) => {
                let notice = keep_waves(&source, &request, &stage, &mended, project);
                let level = project.levels.iter().find(|level| level.id == *source.id());
                if let Some(level) = level.filter(|_| !matches!(request, Request::Reroll { .. })) {
                    let before =
                        if let Request::Confirm { before, .. } = &request { before } else { &stage.level.waves };
                    self.changes = Some(Changes::between(before, level));
                }
                notice
            }
            Ok(Product::Trial(stage, trial)) => Some(keep_trial(&source, &stage, trial, project)),
            Err(JobError::Halted(Halt::Cancelled)) => None,
            Err(error) => Some(Notice::error(error)),
        };
        let cut_short = if job.progress.is_out_of_budget() {
            " The search was cut short. A larger budget lets it go on."
        } else {
            ""
        };
        Some(notice.map(|notice| Notice { text: notice.text + cut_short, ..notice }))
    }

    pub(super) fn start_next(&mut self, workers: &Workers, project: &Arc<Project>) -> Option<Notice> {
        if self.running.is_some() {
            return None;
        }
        let (id, request) = self.waiting.pop_front()?;
        let level = project.levels.iter().position(|level| level.id == id)?;
        // A stroke names its waves by their places, which are others once one is added or deleted.
        if matches!(&request, Request::Confirm { before, .. } if before.len() != project.levels[level].waves.len()) {
            return None;
        }
        let stage = match Stage::new(project, level) {
            Ok(stage) => stage,
            Err(invalid) => return Some(Notice::error(format_args!("Fix this first: {}", invalid.0[0]))),
        };
        if let Some((wave, cause)) = stage.level.impossible_target() {
            return Some(Notice::error(format_args!("Fix this first: wave {}'s target {cause}", wave + 1)));
        }
        let (asked, snapshot, ledger) = (request.clone(), project.clone(), workers.ledger.clone());
        let job =
            workers.spawn(Lane::Search, move |progress| run(&snapshot, Box::new(stage), &asked, &ledger, progress));
        if request == Request::Generate {
            (self.last, self.changes) = (Some((id, job.progress.clone())), None);
        }
        self.running = Some(Running { source: Source { project: project.clone(), level }, request, job });
        None
    }
}

fn run(
    project: &Project,
    stage: Box<Stage>,
    request: &Request,
    ledger: &Ledger,
    progress: &Progress,
) -> Result<Product, Halt> {
    let mended = match request {
        Request::Generate => {
            let found = search::generate(&stage, &Simulator, ledger, progress)?;
            return Ok(Product::Candidates(found.candidates));
        }
        Request::Variants => return Ok(Product::Variants(search::find_variants(project, &stage, ledger, progress)?)),
        Request::InGame { settings, corrects } => {
            let trial = trial(settings, project, &stage, *corrects, progress)?;
            return Ok(Product::Trial(stage, trial));
        }
        Request::Refit(waves) => search::mend(&stage, ledger, &Vec::from_iter(waves.iter().copied()), progress)?,
        Request::Confirm { before, will_do } => {
            let before = Vec::from_iter(before.iter().map(|wave| Lineup::of(&stage.compiled, wave)));
            search::confirm(&stage, ledger, &before, will_do.clone(), progress)?
        }
        Request::Reroll { wave, seed } => {
            let lineups = search::reroll(&stage, &Simulator, *wave, *seed, progress)?;
            Mended { lineups, curve_scale: stage.level.curve_scale, blocked_by: None }
        }
    };
    Ok(Product::Waves(stage, mended))
}

fn keep_trial(source: &Source, stage: &Stage, trial: Trial, project: &mut Project) -> Notice {
    let Some(level) = source.find_unchanged(project) else {
        return Notice::info("The level changed meanwhile, so what the game found was dropped.");
    };
    let changed = trial.keep(stage, project, level);
    let kept = if changed > 0 { format!(" {changed} waves were changed to fit it.") } else { String::new() };
    match trial.report {
        Ok(report) => {
            let fights = trial.fights_in_game;
            Notice::info(format_args!("In your game: {}, after {fights} fights.{kept}", report.verdicts()))
        }
        Err(halt) => Notice::error(format_args!("Stopped: {halt}.{kept}")),
    }
}

fn keep_variants(source: &Source, found: Variants, project: &mut Project) -> Notice {
    let basis = source.project.basis_of_variants(&source.project.levels[source.level]);
    let level = source.find_unchanged(project).filter(|&at| project.basis_of_variants(&project.levels[at]) == basis);
    let Some(level) = level else { return Notice::info("The level changed meanwhile, so its variants were dropped.") };
    found.keep(project, level);
    Notice::info(format_args!("Found the variants of {}.", project.levels[level].title()))
}

fn keep_candidates(source: &Source, found: Vec<Candidate>, project: &mut Project) -> Notice {
    let is_unchanged = source.find_unchanged(project).is_some();
    let (Some(level), Some(best)) = (project.levels.iter_mut().find(|level| level.id == *source.id()), found.first())
    else {
        return Notice::info("The search ended before it had anything to keep.");
    };
    let text = if is_unchanged {
        level.apply(best);
        let count = if found.len() == 1 { "one candidate".to_owned() } else { format!("{} candidates", found.len()) };
        format!("Found {count} and applied the best, with variance {:.3}.", best.variance)
    } else {
        "The level changed during the search, so its candidates are listed but none is applied.".to_owned()
    };
    level.candidates = found;
    Notice::info(text)
}

fn keep_waves(
    source: &Source,
    request: &Request,
    stage: &Stage,
    mended: &Mended,
    project: &mut Project,
) -> Option<Notice> {
    let Some(level) = source.find_unchanged(project) else {
        return Some(Notice::info("The level changed meanwhile, so the new waves were dropped."));
    };
    let count = stage.store(&mended.lineups, &mut project.levels[level]);
    if let Some(number) = mended.blocked_by.map(|wave| wave + 1) {
        return Some(Notice::error(format_args!(
            "The waves stay as they were, since any refit that was found puts locked wave {number} off its target."
        )));
    }
    project.levels[level].curve_scale = mended.curve_scale;
    let text = match (request, count) {
        (Request::Confirm { .. }, _) => return None,
        (Request::Reroll { wave, .. }, 1) => format!("Rerolled wave {}.", wave + 1),
        (_, 0) => "Found nothing better than the waves that are there.".to_owned(),
        _ => format!("Refitted {count} of the waves in {}.", project.levels[level].title()),
    };
    Some(Notice::info(text))
}
