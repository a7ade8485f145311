//! One opening of the play window: its levels in their order, and the game that is on.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::Recorder;
use crate::editor::Playtest;
use crate::model::{Answers, Ending, Playlist, Project, Recording, Sitting};
use crate::player::Stage;
use crate::seed::Rng;

pub struct Visit {
    /// In the order of play.
    pub list: Playlist,
    pub recorder: Recorder,
    pub attempt: Option<Attempt>,
    /// By entry: how its last run ended.
    endings: Vec<Option<Ending>>,
}

/// One game, from its start until its result is put away.
pub struct Attempt {
    pub entry: usize,
    pub game: Playtest,
    pub answers: Answers,
    played: Arc<Project>,
    has_left: bool,
    /// Set once the game is a run, with how far it had got when it was last written.
    kept: Option<(Sitting, Milestone)>,
}

/// A run is written again whenever this changes.
#[derive(PartialEq)]
struct Milestone {
    waves_started: usize,
    waves_ended: usize,
    is_waiting: bool,
    ending: Option<Ending>,
    answers: Answers,
}

impl Attempt {
    /// Unset while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        self.game.ending().or(self.has_left.then_some(Ending::Left))
    }

    fn milestone(&self) -> Milestone {
        Milestone {
            waves_started: self.game.world().waves_started(),
            waves_ended: self.game.ended().len(),
            is_waiting: self.game.is_waiting(),
            ending: self.ending(),
            answers: self.answers,
        }
    }
}

impl Visit {
    /// `list` has been checked. `seed` shuffles a comparison.
    pub fn new(mut list: Playlist, recorder: Recorder, seed: u64) -> Self {
        if list.is_blind() {
            list.entries.shuffle(&mut Rng::seed_from_u64(seed));
        }
        Self { endings: vec![None; list.entries.len()], list, recorder, attempt: None }
    }

    /// A version's letter is its place in this sitting's order, and so says nothing about it.
    pub fn title_of(&self, entry: usize) -> String {
        match self.list.is_blind() {
            true => format!("Version {}", char::from(b'A' + entry as u8)),
            false => self.list.entries[entry].level.title().to_owned(),
        }
    }

    pub fn ending_of(&self, entry: usize) -> Option<Ending> {
        self.endings[entry]
    }

    /// The first that has not been played.
    pub fn next(&self) -> Option<usize> {
        self.endings.iter().position(Option::is_none)
    }

    /// A comparison is played in its order, and each version once before any is played again.
    pub fn may_start(&self, entry: usize) -> bool {
        !self.list.is_blind() || self.next().is_none_or(|next| next == entry)
    }

    pub fn start(&mut self, entry: usize) {
        self.put_away();
        let project = self.list.project_of(&self.list.entries[entry]);
        let game = Playtest::new(Stage::new(&project, 0).expect("a playlist's levels are valid").into());
        let played = project.as_played(&project.levels[0]).into();
        self.attempt = Some(Attempt { entry, game, answers: Answers::default(), played, has_left: false, kept: None });
    }

    /// Call it after anything is done. A run that goes on is written as left, which is what a crash makes it.
    pub fn record(&mut self) {
        let Some(attempt) = self.attempt.as_mut().filter(|own| !own.game.is_untouched()) else { return };
        let milestone = attempt.milestone();
        let sitting = match &attempt.kept {
            Some((_, kept)) if *kept == milestone => return,
            Some((sitting, _)) => *sitting,
            None => self.recorder.next_run(),
        };
        attempt.kept = Some((sitting, milestone));
        let (entry, game) = (&self.list.entries[attempt.entry], &attempt.game);
        let mut run = Recording::new(entry.level.id.clone(), game.layout(), game.leaks());
        run.ending = Some(attempt.ending().unwrap_or(Ending::Left));
        (run.sitting, run.played) = (Some(sitting), Some(attempt.played.clone()));
        (run.compared_as, run.answers) = (entry.compared_as.clone(), attempt.answers);
        self.endings[attempt.entry] = run.ending;
        self.recorder.keep(sitting, run);
    }

    /// Stops the game, which can still be asked about. An untouched one is no run, and is dropped.
    pub fn leave(&mut self) {
        self.attempt.take_if(|own| own.game.is_untouched());
        self.attempt.iter_mut().for_each(|own| own.has_left = true);
        self.record();
    }

    pub fn put_away(&mut self) {
        self.leave();
        self.attempt = None;
    }
}
