//! New waves for a whole level: several candidates, side by side, all measured on players that none was bred on.

use rayon::prelude::*;

use super::clear_rate::{self, Scaled};
use super::mending::{Mending, verdicts_to_accept};
use crate::model::{Candidate, Method};
use crate::player::{Builder, Counted, Draw, Figures, Halt, Judge, Ledger, LevelReport, Stage, figures, variance};
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::{Draft, Order, Walk};
use crate::search::rules::{Constraints, Leaning, SEEDS_TO_A_LEANING, review};
use crate::search::{Progress, paper};
use crate::seed::{self, Purpose};
use crate::sim::{Lineup, Script};

/// How long it takes to breed a candidate, to measure it, and to report on the best in full, against each other.
const WORK: [f64; 3] = [3.0, 1.0, 2.5];
/// If even the best candidate has a wave far off, it is walked once more, so many times as boldly.
const LAST_RETRY: f64 = 2.0;

pub struct Found {
    /// By variance, then by shape. Never empty.
    pub candidates: Vec<Candidate>,
    /// Of the first.
    pub lineups: Vec<Lineup>,
    /// Of the first. Its `fights` are all that were run, for every candidate.
    pub report: LevelReport,
}

struct Entrant {
    slot: usize,
    seed: u32,
    found: Scaled,
    fights: u64,
    /// Once it has been measured.
    candidate: Option<Candidate>,
    /// Once it has been the best.
    report: Option<LevelReport>,
}

struct Contest<'a> {
    stage: &'a Stage,
    judge: &'a Counted<'a>,
    ledger: &'a Ledger,
    progress: &'a Progress,
    /// The share of all the work that one unit of [`WORK`] is.
    unit: f64,
}

/// Searches by the `judge`, with the level's own settings. The best is then measured in the `ledger`, and so in our
/// simulator. It is cancelled only if it was stopped before it had one wave.
pub fn generate(stage: &Stage, judge: &dyn Judge, ledger: &Ledger, progress: &Progress) -> Result<Found, Halt> {
    let (count, judge) = (stage.level.search.candidates as usize, &Counted::new(judge));
    progress.begin(count);
    let unit = 1.0 / (count as f64 * (WORK[0] + WORK[1]) + WORK[2]);
    let contest = Contest { stage, judge, ledger, progress, unit };
    let entrants = (0..count).into_par_iter().with_max_len(1).map(|slot| {
        let Some(mut entrant) = contest.breed(slot)? else { return Ok(None) };
        if count == 1 { contest.finish(&mut entrant) } else { contest.measure(&mut entrant) }.map(|()| Some(entrant))
    });
    let mut all: Vec<Entrant> = Vec::new();
    for entrant in entrants.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten() {
        if all.iter().all(|kept| kept.found.draft.lineups != entrant.found.draft.lineups) {
            all.push(entrant);
        }
    }
    loop {
        let rank = |entrant: &Entrant| entrant.candidate.as_ref().map(|it| (it.variance, -it.shape));
        all.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("figures are numbers"));
        let best = all.first_mut().ok_or(Halt::Cancelled)?;
        if let Some(report) = best.report.take() {
            let (lineups, report) =
                (best.found.draft.lineups.clone(), LevelReport { fights: judge.fights(), ..report });
            return Ok(Found { candidates: all.into_iter().filter_map(|it| it.candidate).collect(), lineups, report });
        }
        progress.favour(best.slot);
        contest.finish(best)?;
    }
}

/// The first candidate has the level's seed, and each of the others one with the next leaning.
fn seed_of(first: u32, slot: usize) -> u32 {
    let leaning = (first / SEEDS_TO_A_LEANING + slot as u32) % Leaning::COUNT;
    let rest = seed::derive(first.into(), Purpose::Candidate, &[slot as u64]) % u64::from(SEEDS_TO_A_LEANING);
    if slot == 0 { first } else { leaning * SEEDS_TO_A_LEANING + rest as u32 }
}

impl Contest<'_> {
    /// `None` if it was stopped too soon.
    fn breed(&self, slot: usize) -> Result<Option<Entrant>, Halt> {
        let (level, progress) = (&self.stage.level, self.progress);
        // Even getting a crowd ready takes a while.
        if progress.is_stopped() && slot > 0 {
            return Ok(None);
        }
        let (seed, is_paper) = (seed_of(level.search.seed, slot), level.search.method == Method::Paper);
        let factor = clear_rate::first_factor(self.stage);
        let (stage, judge) = (&self.stage.with_curve_scale(factor), &Counted::new(self.judge));
        let players = match is_paper {
            true => Builder::draw(stage, &level.player, Draw::Training),
            false => {
                training_players(stage, if level.wanted_clear_rate().is_some() { Fit::Rough } else { Fit::Close }, seed)
            }
        };
        let training = Training { slot, share: self.unit * WORK[0], ..Training::new(stage, &players, judge, progress) };
        let search =
            |training: Training| if is_paper { paper::search(&training, seed) } else { evolve(training, seed) };
        let draft = search(training)?;
        if draft.lineups.len() < level.waves.len() && (draft.lineups.is_empty() || !progress.finished().is_empty()) {
            return Ok(None);
        }
        // The waves that a stopped search did not get to stay as they are.
        let draft = draft.completed(stage.lineups());
        let found = clear_rate::meet(training, Scaled { factor, draft }, |training, from| match from {
            Some(from) if !is_paper => clear_rate::rescale(training, seed, from),
            _ => search(training).and_then(|draft| progress.go_on().map(|()| draft)),
        })?;
        Ok(Some(Entrant { slot, seed, found, fights: judge.fights(), candidate: None, report: None }))
    }

    fn measure(&self, entrant: &mut Entrant) -> Result<(), Halt> {
        let stage = &self.stage.with_curve_scale(entrant.found.factor);
        let (players, script) = (
            Builder::draw(stage, &stage.level.player, Draw::Reported),
            Script::new(&stage.compiled, &entrant.found.draft.lineups),
        );
        self.enter(entrant, figures(stage, self.judge, &players, &script, &self.progress.abandoned)?);
        self.progress.advance(self.unit * WORK[1]);
        Ok(())
    }

    /// Improves it, and gives it a full report. A search that is stopped meanwhile keeps what it had.
    fn finish(&self, entrant: &mut Entrant) -> Result<(), Halt> {
        let (judge, seed, share) = (&Counted::new(self.judge), entrant.seed, self.unit * WORK[2]);
        let stage = &self.stage.with_curve_scale(entrant.found.factor);
        let players = training_players(stage, Fit::Close, seed);
        let training = Training {
            slot: entrant.slot,
            fights_elsewhere: entrant.fights,
            ..Training::new(stage, &players, judge, self.progress)
        };
        let may_go_on = stage.level.search.method == Method::Evolve
            && training.is_crowd()
            && !(stage.level.search.budget.is_some() && self.progress.has_run_out(entrant.slot))
            && !self.progress.is_stopped();
        match may_go_on.then(|| self.improve(Training { share, ..training }, seed, &mut entrant.found)) {
            None | Some(Ok(()) | Err(Halt::Cancelled)) => {}
            Some(Err(failure)) => return Err(failure),
        }
        let (stage, draft) = (&self.stage.with_curve_scale(entrant.found.factor), &entrant.found.draft);
        let report = self.ledger.measure(stage, &draft.lineups, usize::MAX, &self.progress.abandoned)?;
        entrant.fights = training.fights();
        self.judge.add(report.fights);
        let values = report.waves.iter().map(|wave| wave.on_first_draw).collect();
        self.enter(entrant, Figures { values, cleared: report.clear_rate() });
        entrant.report = Some(report);
        self.progress.advance(share);
        Ok(())
    }

    /// Brings it closer to the curve or to any clear rate, and mends what is off for the reported players.
    fn improve(&self, training: Training, seed: u32, found: &mut Scaled) -> Result<(), Halt> {
        let quietly = Training { share: 0.0, ..training };
        let mend = |seed: u32, found: &Scaled| self.mended(quietly, seed, found);
        if self.stage.level.wanted_clear_rate().is_some() {
            *found = clear_rate::refit_to(training, seed, &found.draft.lineups)?;
            clear_rate::breed_while_missed(quietly, found, |training, attempt| {
                evolve(training, seed.wrapping_add(attempt))
            })?;
            return clear_rate::mend_keeping_the_rate(quietly, seed, found, mend);
        }
        if found.draft.is_nearly_met() {
            let given = self.stage.lineups();
            found.draft.retry(quietly, seed.wrapping_add(1), &orders_for(self.stage, &given), LAST_RETRY)?;
        }
        found.draft.lineups = mend(seed, found)?;
        Ok(())
    }

    fn mended(&self, training: Training, seed: u32, found: &Scaled) -> Result<Vec<Lineup>, Halt> {
        let training = Training { stage: &self.stage.with_curve_scale(found.factor), ..training };
        let (will_do, lineups) =
            (verdicts_to_accept(&found.draft, self.stage.level.metric), found.draft.lineups.clone());
        Mending { training, ledger: self.ledger, will_do, fit: Fit::Close, lineups }.finish(seed)
    }

    fn enter(&self, entrant: &mut Entrant, Figures { values, cleared }: Figures) {
        let (stage, lineups) = (&self.stage.with_curve_scale(entrant.found.factor), &entrant.found.draft.lineups);
        let mut waves =
            Vec::from_iter(lineups.iter().zip(&values).map(|(lineup, &value)| lineup.saved(&stage.compiled, value)));
        // A locked wave keeps the designer's own spelling of its groups.
        for (found, wave) in waves.iter_mut().zip(&stage.level.waves).filter(|(_, wave)| wave.locked) {
            found.groups.clone_from(&wave.groups);
        }
        let candidate = Candidate {
            seed: entrant.seed,
            method: stage.level.search.method,
            variance: variance(stage.level.targets().into_iter().zip(values)),
            shape: review(stage, lineups).score,
            simulations: entrant.fights,
            basis: self.stage.basis,
            curve_scale: entrant.found.factor,
            sample: None,
            cleared,
            out_of_budget: self.progress.has_run_out(entrant.slot),
            waves,
        };
        self.progress.finish(entrant.slot, candidate.clone());
        entrant.candidate = Some(candidate);
    }
}

/// The waves, which are only the first ones if it was stopped.
fn evolve(training: Training, seed: u32) -> Result<Draft, Halt> {
    let (constraints, given) = (&Constraints::new(training.stage), training.stage.lineups());
    let orders = orders_for(training.stage, &given);
    let mut first = Walk::new(training, constraints, seed, 0);
    let ended = first.finish(&orders);
    let mut best = first.draft;
    match ended.and_then(|()| best.retry(training, seed, &orders, 1.0)).and_then(|()| best.sweep(training, seed)) {
        Ok(()) | Err(Halt::Cancelled) => Ok(best),
        Err(failure) => Err(failure),
    }
}

fn orders_for<'a>(stage: &Stage, given: &'a [Lineup]) -> Vec<Order<'a>> {
    let waves = stage.level.waves.iter().zip(given);
    waves.map(|(wave, lineup)| if wave.locked { Order::Keep(lineup) } else { Order::Breed }).collect()
}
