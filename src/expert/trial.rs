//! Plays one plan through a level, from the last wave's start that a change to it leaves alone.

use std::sync::Arc;

use super::effort::Watch;
use super::offer::Offer;
use super::plan::{Common, Plan};
use super::toughness::{highest_multiplier, toughened};
use super::variation::Variation;
use super::work::Work;
use crate::player::{Halt, PLAYTEST_DICE, Run, Stage};
use crate::sim::{Leaks, Script, Stop, Ticks};

/// All that the climbers of one search share.
pub struct Course<'a> {
    pub offer: &'a Offer,
    /// One of the offer's.
    pub stage: &'a Arc<Stage>,
    /// The waves as they stand.
    pub script: Script,
    pub highest: f64,
    pub variation: Variation<'a>,
    pub watch: Watch<'a>,
}

/// A run as a wave starts, and its loss so far.
struct Checkpoint {
    run: Run,
    loss: f64,
}

#[derive(Clone)]
pub struct Trial {
    /// The lives lost, with those that were nearly saved counting for less.
    pub loss: f64,
    pub lives_lost: u64,
    pub steps_taken: usize,
    checkpoints: Vec<Arc<Checkpoint>>,
}

/// When a play is given up.
#[derive(Clone, Copy)]
pub struct Limit {
    pub loss: f64,
    /// Past `loss`, it goes on while it has lost fewer lives than this.
    pub lives: u64,
}

impl Limit {
    pub const NONE: Self = Self { loss: f64::INFINITY, lives: 0 };

    pub fn of_lives(lives: u64) -> Self {
        Self { loss: -1.0, lives }
    }
}

impl<'a> Course<'a> {
    pub fn new(offer: &'a Offer, stage: &'a Arc<Stage>, watch: Watch<'a>) -> Self {
        let script = stage.script();
        Self { offer, stage, highest: highest_multiplier(&script), script, variation: Variation::new(offer), watch }
    }

    pub fn lives(&self) -> u64 {
        self.stage.level.lives.into()
    }

    pub fn clears(&self, plan: &Plan, multiplier: f64, work: &mut Work) -> Result<bool, Halt> {
        Ok(self.play(plan, &toughened(&self.script, multiplier), None, Limit::of_lives(self.lives()), work)?.is_some())
    }

    pub fn play_out(&self, plan: &Plan, script: &Script, work: &mut Work) -> Result<Trial, Halt> {
        Ok(self.play(plan, script, None, Limit::NONE, work)?.expect("nothing is past no limit"))
    }

    /// `parent` is the trial, on the same script, of a plan that has this much in common with this one.
    pub fn play(
        &self,
        plan: &Plan,
        script: &Script,
        parent: Option<(&Trial, Common)>,
        limit: Limit,
        work: &mut Work,
    ) -> Result<Option<Trial>, Halt> {
        let (stage, player) = (&**self.stage, plan.player(self.stage));
        let mut checkpoints = parent.map_or_else(Vec::new, |(trial, common)| {
            // A run has looked at the step that it waits for, so that one must be the same too.
            let is_unchanged =
                |run: &Run| run.steps_taken() < common.steps && run.world.waves_started() <= common.waves;
            trial.checkpoints[..trial.checkpoints.partition_point(|checkpoint| is_unchanged(&checkpoint.run))].to_vec()
        });
        let start = checkpoints.last().map(|checkpoint| (checkpoint.run.clone(), checkpoint.loss));
        let (mut run, mut loss) = start.unwrap_or_else(|| (Run::new(stage, PLAYTEST_DICE), 0.0));
        loop {
            self.watch.check()?;
            let mut leaks = Leaks::default();
            let stop = run.step(stage, &player, script, Ticks::NEVER, &mut leaks);
            work.count(stage, script, &run, stop, leaks.events);
            run.history.clear();
            leaks.seen.iter().for_each(|leak| loss += leak.loss(&stage.compiled));
            let lives_lost = run.world.deepest_loss();
            match stop {
                _ if loss > limit.loss && lives_lost >= limit.lives => return Ok(None),
                Stop::WaveStarted => checkpoints.push(Arc::new(Checkpoint { run: run.clone(), loss })),
                Stop::Over => return Ok(Some(Trial { loss, lives_lost, steps_taken: run.steps_taken(), checkpoints })),
                Stop::Woken | Stop::WaveEnded(_) => {}
            }
        }
    }
}
