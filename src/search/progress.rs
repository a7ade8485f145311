//! What a running search shows to whoever waits for it, and how they stop it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::evolve::Parts;
use crate::expert::{Effort, Watch};
use crate::model::{Candidate, CandidateWave};
use crate::player::Halt;

/// Less of the work than this says too little of how long it will take.
const TELLING_SHARE: f64 = 0.03;
/// Work that proves longer than was planned goes on nearing the end from this share, and never gets there.
const NEARLY_DONE: f64 = 0.9;

/// The population that is bred for one wave, after one generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    /// Run for this candidate so far.
    pub fights: u64,
    pub best: Parts,
    pub mean: Parts,
}

/// One candidate's search.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// By wave: the generations of its latest breeding.
    pub waves: Vec<Vec<Generation>>,
    /// The wave that was bred last.
    pub current: usize,
    /// The waves as far as they have got, with what they measure for the training players.
    shown: BTreeMap<usize, CandidateWave>,
    fights: u64,
    is_finished: bool,
    is_out_of_budget: bool,
}

impl Trace {
    /// By generation: the best and the mean cost of a wave, over those bred so far. One that needed fewer generations
    /// counts as it ended.
    pub fn of_level(&self) -> Vec<[Parts; 2]> {
        let bred = self.waves.iter().filter(|own| !own.is_empty());
        let at = |generation: usize| {
            let each = bred.clone().map(move |own| own[generation.min(own.len() - 1)]);
            [Parts::mean(each.clone().map(|own| own.best)), Parts::mean(each.map(|own| own.mean))]
        };
        (0..bred.clone().map(Vec::len).max().unwrap_or(0)).map(at).collect()
    }

    /// By generation: the best and the mean cost.
    pub fn of_wave(&self, wave: usize) -> Vec<[Parts; 2]> {
        self.waves.get(wave).into_iter().flatten().map(|own| [own.best, own.mean]).collect()
    }
}

#[derive(Default)]
pub struct Progress {
    /// Stop searching, and measure the best so far.
    stop: AtomicBool,
    /// Stop measuring too.
    pub abandoned: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By candidate.
    traces: Vec<Trace>,
    finished: Vec<Candidate>,
    /// The candidate whose waves are on view.
    favourite: usize,
    done: f64,
    began: Option<Instant>,
}

impl Progress {
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    pub fn abandon(&self) {
        self.stop();
        self.abandoned.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        self.state().done
    }

    /// If the rest goes as fast as what is done. `None` until that can be told.
    pub fn time_left(&self) -> Option<Duration> {
        let State { done, began, .. } = *self.state();
        began.filter(|_| done >= TELLING_SHARE).map(|began| began.elapsed().mul_f64((1.0 - done) / done))
    }

    /// The same in words, as in "about 12 s left".
    pub fn describe_time_left(&self) -> Option<String> {
        self.time_left().map(|left| match left.as_secs() + 1 {
            seconds @ ..100 => format!("about {seconds} s left"),
            seconds => format!("about {} min left", (seconds + 30) / 60),
        })
    }

    /// Whether the level's `budget`, or the limit that holds without one, has cut any search short.
    pub fn is_out_of_budget(&self) -> bool {
        self.state().traces.iter().any(|trace| trace.is_out_of_budget)
    }

    pub fn fights(&self) -> u64 {
        self.state().traces.iter().map(|trace| trace.fights).sum()
    }

    /// Looks at the trace of the first candidate that is still being searched for, or else of the very first.
    pub fn with_trace<T>(&self, look: impl FnOnce(&Trace) -> T) -> Option<T> {
        let traces = &self.state().traces;
        traces.iter().find(|trace| !trace.is_finished && !trace.waves.is_empty()).or(traces.first()).map(look)
    }

    /// One wave of the candidate on view, if the search has got that far.
    pub fn shown(&self, wave: usize) -> Option<CandidateWave> {
        let state = self.state();
        state.traces.get(state.favourite)?.shown.get(&wave).cloned()
    }

    /// The candidates that are complete, in the order they finished.
    pub fn finished(&self) -> Vec<Candidate> {
        self.state().finished.clone()
    }

    /// Shows how far work has got that spends `all` this effort, and lets it be abandoned.
    pub fn follow<T>(&self, all: Effort, work: impl FnOnce(Watch) -> T) -> T {
        self.begin(1);
        let spent = |effort: Effort| {
            let done = &mut self.state().done;
            *done = (*done + effort.0 / all.0).min(1.0);
        };
        work(Watch { cancel: &self.abandoned, spent: &spent })
    }

    pub(super) fn begin(&self, candidates: usize) {
        let began = Some(Instant::now());
        *self.state() = State { traces: vec![Trace::default(); candidates], began, ..State::default() };
    }

    pub(super) fn go_on(&self) -> Result<(), Halt> {
        if self.is_stopped() { Err(Halt::Cancelled) } else { Ok(()) }
    }

    pub(super) fn advance(&self, share: f64) {
        let done = &mut self.state().done;
        *done += share.min(1.0) * ((1.0 - *done) / (1.0 - NEARLY_DONE)).min(1.0);
        *done = done.min(1.0 - (1.0 - NEARLY_DONE) / 10.0);
    }

    pub(super) fn finish(&self, slot: usize, candidate: Candidate) {
        let mut state = self.state();
        state.traces[slot].is_finished = true;
        state.finished.retain(|earlier| earlier.seed != candidate.seed);
        state.finished.push(candidate);
    }

    pub(super) fn favour(&self, slot: usize) {
        self.state().favourite = slot;
    }

    pub(super) fn run_out_of_budget(&self, slot: usize) {
        self.state().traces[slot].is_out_of_budget = true;
    }

    pub(super) fn has_run_out(&self, slot: usize) -> bool {
        self.state().traces[slot].is_out_of_budget
    }

    pub(super) fn restart_wave(&self, slot: usize, wave: usize) {
        self.state().traces[slot].waves.get_mut(wave).into_iter().for_each(Vec::clear);
    }

    pub(super) fn record(&self, slot: usize, wave: usize, generation: Generation) {
        let trace = &mut self.state().traces[slot];
        trace.waves.resize(trace.waves.len().max(wave + 1), Vec::new());
        trace.waves[wave].push(generation);
        (trace.current, trace.fights) = (wave, generation.fights);
    }

    pub(super) fn show(&self, slot: usize, wave: usize, found: CandidateWave) {
        self.state().traces[slot].shown.insert(wave, found);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
