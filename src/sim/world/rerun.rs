//! A world in which a player's commands are done again as they fell, whatever the gold.

use crate::sim::{CompiledLevel, Observer, RecordedCommand, Script, Stop, Ticks, Wake, World};

#[derive(Clone, Debug)]
pub struct Rerun {
    pub world: World,
    /// How far it has got in the commands: with the purchases and calls, and with the orders, which nothing holds up.
    done: [usize; 2],
}

impl Rerun {
    /// With this many of the commands behind it.
    pub fn new(world: World, done: usize) -> Self {
        Self { world, done: [done; 2] }
    }

    /// For a player who gives its orders anew.
    pub fn leave_out_orders(&mut self) {
        self.done[1] = usize::MAX;
    }

    /// As [`World::advance`], but it may also stop as woken where a command is due.
    pub fn advance(
        &mut self,
        compiled: &CompiledLevel,
        script: &Script,
        history: &[RecordedCommand],
        wake: Wake,
        observer: &mut impl Observer,
    ) -> Stop {
        let next = self.catch_up(compiled, history);
        self.world.advance(compiled, script, wake.or(Wake::at(next)), observer)
    }

    /// Does the commands that are due, and says when the next is, if that is before another wave starts.
    pub fn catch_up(&mut self, compiled: &CompiledLevel, history: &[RecordedCommand]) -> Ticks {
        self.do_due(compiled, history, false).min(self.do_due(compiled, history, true))
    }

    fn do_due(&mut self, compiled: &CompiledLevel, history: &[RecordedCommand], are_orders: bool) -> Ticks {
        let (world, done) = (&mut self.world, &mut self.done[usize::from(are_orders)]);
        while let Some(recorded) = history.get(*done).filter(|recorded| recorded.started <= world.waves_started()) {
            if recorded.command.is_order() == are_orders {
                if recorded.tick > world.now() {
                    return recorded.tick;
                }
                // Tougher enemies get to other places. A build waits for them to pass, and all else is skipped.
                if world.force(compiled, recorded.command).is_err_and(|refusal| refusal.is_passing()) {
                    return world.now() + Ticks::ONE;
                }
            }
            *done += 1;
        }
        Ticks::NEVER
    }
}
