//! Plays one plan through a level, from the last wave's start that a change to it leaves alone.

use std::sync::Arc;

use super::Watch;
use super::proof::{highest_multiplier, toughened};
use super::variation::Variation;
use crate::player::{Builder, Halt, Losses, PLAYTEST_DICE, Run, Stage, Step};
use crate::sim::{Script, Stop, Ticks};

/// A wave takes about as long to fight as its enemies times the towers plus this many, and a swarm this much longer.
const WORK_OF_AN_ENEMY: usize = 6;
const WORK_OF_A_SWARM: usize = 12;

/// All that the climbers of one search share.
pub struct Course<'a> {
    pub stage: &'a Stage,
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
    pub fn new(stage: &'a Stage, watch: Watch<'a>) -> Self {
        let script = stage.script();
        Self { stage, highest: highest_multiplier(&script), script, variation: Variation::new(stage), watch }
    }

    pub fn lives(&self) -> u64 {
        self.stage.level.lives.into()
    }

    pub fn clears(&self, plan: &[Step], multiplier: f64, work: &mut usize) -> Result<bool, Halt> {
        Ok(self.play(plan, &toughened(&self.script, multiplier), None, Limit::of_lives(self.lives()), work)?.is_some())
    }

    pub fn play_out(&self, plan: &[Step], script: &Script, work: &mut usize) -> Result<Trial, Halt> {
        Ok(self.play(plan, script, None, Limit::NONE, work)?.expect("nothing is past no limit"))
    }

    /// `parent` is the trial, on the same script, of a plan that has this many steps in common with this one.
    pub fn play(
        &self,
        plan: &[Step],
        script: &Script,
        parent: Option<(&Trial, usize)>,
        limit: Limit,
        work: &mut usize,
    ) -> Result<Option<Trial>, Halt> {
        let (stage, player) = (self.stage, Builder::planned(plan.to_vec()));
        // A run has looked at the step that it waits for, so that one must be the same too.
        let mut checkpoints = parent.map_or_else(Vec::new, |(trial, common)| {
            let unchanged = trial.checkpoints.partition_point(|own| own.run.steps_taken() < common);
            trial.checkpoints[..unchanged].to_vec()
        });
        let start = checkpoints.last().map(|own| (own.run.clone(), own.loss));
        let (mut run, loss) = start.unwrap_or_else(|| (Run::new(stage, PLAYTEST_DICE), 0.0));
        let mut losses = Losses(&stage.arena, loss);
        loop {
            self.watch.check()?;
            let stop = run.step(stage, &player, script, Ticks::NEVER, &mut losses);
            if let Stop::WaveEnded(tally) = stop {
                let has_swarm = script[tally.wave].squads.iter().any(|squad| stage.arena[squad.enemy].swarm.is_some());
                let each = (run.world.towers().len() + WORK_OF_AN_ENEMY) * if has_swarm { WORK_OF_A_SWARM } else { 1 };
                *work += tally.entered as usize * each;
            }
            let (loss, lives_lost) = (losses.1, run.world.lives_lost());
            match stop {
                _ if loss > limit.loss && lives_lost >= limit.lives => return Ok(None),
                Stop::WaveStarted => {
                    run.deeds.clear();
                    checkpoints.push(Arc::new(Checkpoint { run: run.clone(), loss }));
                }
                Stop::Over => return Ok(Some(Trial { loss, lives_lost, steps_taken: run.steps_taken(), checkpoints })),
                Stop::Woken | Stop::WaveEnded(_) => {}
            }
        }
    }
}
