//! The questions that metrics and the search ask of a game, be it our simulator or the designer's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::model::Metric;
use crate::player::builder::Builder;
use crate::player::halt::Halt;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{Gold, Script, Tally, Ticks, World, load};

/// What one wave did to one player. A judge that plays it with several seeds gives means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub leaks: f64,
    pub lives: f64,
    /// The rewards of the dead.
    pub gold: Gold,
    /// From the wave's start to its end.
    pub duration: Ticks,
    /// As [`Tally::is_cut_short`]. A game does not say.
    pub is_cut_short: bool,
}

impl Outcome {
    /// Whether nothing leaked or, of a mean, less than half an enemy.
    pub fn is_held(&self) -> bool {
        self.leaks < 0.5
    }
}

impl From<Tally> for Outcome {
    fn from(tally: Tally) -> Self {
        Self {
            leaks: tally.leaks.into(),
            lives: tally.lives.into(),
            gold: tally.gold,
            duration: tally.end - tally.start,
            is_cut_short: tally.is_cut_short,
        }
    }
}

pub trait Judge: Sync {
    /// The level from the wave that is starting in `from`.
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt>;

    /// `from` as the next wave starts, before the player has acted. `known` is this wave's outcome, if that was asked.
    fn run_after(
        &self,
        stage: &Stage,
        player: &Builder,
        from: &Run,
        script: &Script,
        known: Option<Outcome>,
    ) -> Result<Run, Halt> {
        let mut run = from.clone();
        if let Some(Outcome { leaks, lives, gold, duration, .. }) = known.filter(|_| stage.has_separate_fights) {
            run.take_turn(stage, player, script);
            run.world.skip_wave(&stage.compiled, duration, gold, leaks.round() as u32, lives.round() as u32);
        }
        run.go_to_next_wave(stage, player, script);
        Ok(run)
    }
}

/// One player's level, looked at one wave at a time. It is played only as far as the questions need.
pub trait Play: Send {
    /// The world as this wave starts, once the player has acted. After the last wave, the world at the end.
    fn opening(&self) -> &World;

    /// The run as this wave starts, before the player has acted, if the level can be taken up again from there.
    fn checkpoint(&self) -> Option<&Arc<Run>> {
        None
    }

    /// How many of the level's waves may have borne on the answers so far.
    fn waves_heeded(&self) -> usize {
        usize::MAX
    }

    /// How many shots our simulator has worked out for the answers so far.
    fn shots(&self) -> u64 {
        0
    }

    fn outcome(&mut self) -> Result<Outcome, Halt>;

    /// Whether none of this wave leaks with its HP multiplied, and the player's purchases as they fell without that.
    fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt>;

    fn next_wave(&mut self) -> Result<(), Halt>;
}

/// The unmultiplied outcome, and the wave's value in the metric.
pub fn grade(play: &mut dyn Play, metric: Metric) -> Result<(Outcome, f64), Halt> {
    let outcome = play.outcome()?;
    let value = match metric {
        Metric::Leaks => outcome.leaks,
        Metric::Lives => outcome.lives,
        Metric::Load => {
            load(|multiplier| if multiplier == 1.0 { Ok(outcome.is_held()) } else { play.holds(multiplier) })?
        }
    };
    Ok((outcome, value))
}

/// Counts fights: every time that a wave is played for an answer. It also counts the shots of plays that are over.
pub struct Counted<'a> {
    inner: &'a dyn Judge,
    fights: AtomicU64,
    shots: AtomicU64,
}

impl<'a> Counted<'a> {
    pub fn new(inner: &'a dyn Judge) -> Self {
        Self { inner, fights: AtomicU64::new(0), shots: AtomicU64::new(0) }
    }

    pub fn add(&self, fights: u64) {
        self.fights.fetch_add(fights, Ordering::Relaxed);
    }

    pub fn fights(&self) -> u64 {
        self.fights.load(Ordering::Relaxed)
    }

    pub fn shots(&self) -> u64 {
        self.shots.load(Ordering::Relaxed)
    }
}

impl Judge for Counted<'_> {
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt> {
        Ok(Box::new(CountedPlay(self.inner.play(stage, player, from, script)?, self)))
    }

    fn run_after(
        &self,
        stage: &Stage,
        player: &Builder,
        from: &Run,
        script: &Script,
        known: Option<Outcome>,
    ) -> Result<Run, Halt> {
        self.fights.fetch_add((known.is_none() || !stage.has_separate_fights).into(), Ordering::Relaxed);
        self.inner.run_after(stage, player, from, script, known)
    }
}

struct CountedPlay<'a>(Box<dyn Play + 'a>, &'a Counted<'a>);

impl Drop for CountedPlay<'_> {
    fn drop(&mut self) {
        self.1.shots.fetch_add(self.0.shots(), Ordering::Relaxed);
    }
}

impl Play for CountedPlay<'_> {
    fn opening(&self) -> &World {
        self.0.opening()
    }

    fn checkpoint(&self) -> Option<&Arc<Run>> {
        self.0.checkpoint()
    }

    fn waves_heeded(&self) -> usize {
        self.0.waves_heeded()
    }

    fn shots(&self) -> u64 {
        self.0.shots()
    }

    fn outcome(&mut self) -> Result<Outcome, Halt> {
        self.1.add(1);
        self.0.outcome()
    }

    fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt> {
        self.1.add(1);
        self.0.holds(hp_multiplier)
    }

    fn next_wave(&mut self) -> Result<(), Halt> {
        self.0.next_wave()
    }
}
