//! What a running search shows to whoever waits for it, and how they stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Parts;
use crate::expert::{Effort, Watch};
use crate::model::{Candidate, CandidateWave};
use crate::player::Halt;

/// The population that is bred for one wave, after one generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    /// Run for this candidate so far.
    pub fights: u64,
    /// What the best member measures.
    pub value: f64,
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
    pub settled: Vec<CandidateWave>,
    done: f64,
    fights: u64,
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
        let state = self.state();
        state.traces.iter().map(|trace| trace.done).sum::<f64>() / state.traces.len().max(1) as f64
    }

    pub fn fights(&self) -> u64 {
        self.state().traces.iter().map(|trace| trace.fights).sum()
    }

    /// Looks at the trace of the first candidate that is still being searched for, or else of the very first.
    pub fn with_trace<T>(&self, look: impl FnOnce(&Trace) -> T) -> Option<T> {
        let traces = &self.state().traces;
        traces.iter().find(|trace| trace.done < 1.0 && !trace.waves.is_empty()).or(traces.first()).map(look)
    }

    /// One of the first candidate's waves, if the search has got that far.
    pub fn settled(&self, wave: usize) -> Option<CandidateWave> {
        self.state().traces.first()?.settled.get(wave).cloned()
    }

    /// The candidates that are complete, in the order they finished.
    pub fn finished(&self) -> Vec<Candidate> {
        self.state().finished.clone()
    }

    /// Shows how far work has got that spends `all` this effort, and lets it be abandoned.
    pub fn follow<T>(&self, all: Effort, work: impl FnOnce(Watch) -> T) -> T {
        self.begin(1);
        let spent = |effort: Effort| {
            let done = &mut self.state().traces[0].done;
            *done = (*done + effort.0 / all.0).min(1.0);
        };
        work(Watch { cancel: &self.abandoned, spent: &spent })
    }

    pub(super) fn begin(&self, candidates: usize) {
        *self.state() = State { traces: vec![Trace::default(); candidates], finished: Vec::new() };
    }

    pub(super) fn go_on(&self) -> Result<(), Halt> {
        if self.is_stopped() { Err(Halt::Cancelled) } else { Ok(()) }
    }

    pub(super) fn has_finished_any(&self) -> bool {
        !self.state().finished.is_empty()
    }

    pub(super) fn finish(&self, slot: usize, candidate: Candidate) {
        let mut state = self.state();
        state.traces[slot].done = 1.0;
        state.finished.push(candidate);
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

    pub(super) fn settle(&self, slot: usize, wave: usize, found: CandidateWave, (done, fights): (f64, u64)) {
        let trace = &mut self.state().traces[slot];
        let known = trace.settled.len();
        trace.settled.splice(wave.min(known)..known.min(wave + 1), [found]);
        (trace.done, trace.fights) = (trace.done.max(done), fights);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
