//! What a running search shows to whoever waits for it, and how they stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::expert::{Effort, Watch};
use crate::model::{Candidate, Metric};

/// A longer trace is thinned by half.
const TRACE_POINTS: usize = 2_000;

/// Fitness is the share of the curve reached: the mean of [`closeness`] over the waves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracePoint {
    pub fights: u64,
    pub best: f64,
    pub mean: f64,
}

/// 1 on the target, falling to 0 when the difference is as large as the target.
pub fn closeness(metric: Metric, target: f64, value: f64) -> f64 {
    (1.0 - (value - target).abs() / target.max(metric.step())).max(0.0)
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
    traces: Vec<Vec<TracePoint>>,
    done: Vec<f64>,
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
        state.done.iter().sum::<f64>() / state.done.len().max(1) as f64
    }

    pub fn fights(&self) -> u64 {
        self.state().traces.iter().filter_map(|trace| trace.last()).map(|point| point.fights).sum()
    }

    /// One trace for each candidate.
    pub fn traces(&self) -> Vec<Vec<TracePoint>> {
        self.state().traces.clone()
    }

    /// The candidates that are complete, in the order they finished.
    pub fn finished(&self) -> Vec<Candidate> {
        self.state().finished.clone()
    }

    /// Shows how far work has got that spends `all` this effort, and lets it be abandoned.
    pub fn follow<T>(&self, all: Effort, work: impl FnOnce(Watch) -> T) -> T {
        self.begin(1);
        let spent = |effort: Effort| {
            let done = &mut self.state().done[0];
            *done = (*done + effort.0 / all.0).min(1.0);
        };
        work(Watch { cancel: &self.abandoned, spent: &spent })
    }

    pub(super) fn begin(&self, candidates: usize) {
        *self.state() =
            State { traces: vec![Vec::new(); candidates], done: vec![0.0; candidates], finished: Vec::new() };
    }

    pub(super) fn has_finished_any(&self) -> bool {
        !self.state().finished.is_empty()
    }

    pub(super) fn finish(&self, slot: usize, candidate: Candidate) {
        let mut state = self.state();
        state.done[slot] = 1.0;
        state.finished.push(candidate);
    }

    /// The best fitness never falls, since the best level so far is kept.
    pub(super) fn record(&self, slot: usize, done: f64, mut point: TracePoint) {
        let mut state = self.state();
        state.done[slot] = state.done[slot].max(done);
        let trace = &mut state.traces[slot];
        point.best = trace.last().map_or(point.best, |last| last.best.max(point.best));
        if trace.len() >= TRACE_POINTS {
            *trace = trace.iter().copied().step_by(2).collect();
        }
        trace.push(point);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
