//! What a play costs to simulate. It is counted from what happens in it, so that every machine agrees.

use super::effort::Effort;
use crate::player::{Run, Stage};
use crate::sim::{Command, Script, Stop};

/// What each thing costs, in about a microsecond of one core. First, anything that an observer could see.
const EVENT: f64 = 0.055;
/// A stop of the world, and each soldier that it then has to set going again.
const STOP: f64 = 1.5;
const SOLDIER: f64 = 0.3;
/// An enemy, and each tower that it walks past.
const ENEMY: f64 = 0.2;
const TOWER_PASSED: f64 = 0.017;
/// Each tick of a wave that flocks, for each of its enemies.
const FLOCKING_TICK: f64 = 0.033;
/// When a maze changes: each cell that is searched, and each tower whose view of the route is found anew.
const CELL: f64 = 0.01;
const TOWER_IN_A_MAZE: f64 = 0.05;
/// So much work uses up one plan's share of the effort.
const PLAN: f64 = 900.0;

#[derive(Default)]
pub struct Work(f64);

impl Work {
    /// Counts what has happened since the stop before: so many events, and the run's commands.
    pub fn count(&mut self, stage: &Stage, script: &Script, run: &Run, stop: Stop, events: usize) {
        let towers = run.world.towers().len() as f64;
        self.0 += EVENT * events as f64 + STOP + SOLDIER * run.world.soldiers().len() as f64;
        if stage.compiled.maze.is_some() {
            let changes = run.history.iter().filter(|recorded| matches!(recorded.command, Command::Tower(..))).count();
            let cells = f64::from(stage.level.map.width) * f64::from(stage.level.map.height);
            self.0 += changes as f64 * (CELL * cells + TOWER_IN_A_MAZE * towers);
        }
        if let Stop::WaveEnded(tally) = stop {
            let flocking_ticks = if script[tally.wave].has_swarm { (tally.end - tally.start).0 } else { 0 };
            self.0 +=
                f64::from(tally.entered) * (ENEMY + TOWER_PASSED * towers + FLOCKING_TICK * flocking_ticks as f64);
        }
    }

    /// However little it was, trying a plan counts as one.
    pub fn effort_of_a_plan(self) -> Effort {
        Effort((self.0 / PLAN).max(1.0))
    }
}
