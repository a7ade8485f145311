//! A world in which a player's deeds are done again as they fell, whatever the gold.

use crate::sim::{Arena, Deed, Observer, Script, Stop, Ticks, Wake, World};

#[derive(Clone, Debug)]
pub struct Rerun {
    pub world: World,
    /// How far it has got in the deeds: with the purchases and calls, and with the orders, which nothing holds up.
    done: [usize; 2],
}

impl Rerun {
    /// With this many of the deeds behind it.
    pub fn new(world: World, done: usize) -> Self {
        Self { world, done: [done; 2] }
    }

    /// For a player who gives its orders anew.
    pub fn leave_out_orders(&mut self) {
        self.done[1] = usize::MAX;
    }

    /// As [`World::advance`], but it may also stop as woken where a deed is due.
    pub fn advance(
        &mut self,
        arena: &Arena,
        script: &Script,
        deeds: &[Deed],
        wake: Wake,
        observer: &mut impl Observer,
    ) -> Stop {
        let next = self.catch_up(arena, deeds);
        self.world.advance(arena, script, wake.or(Wake::at(next)), observer)
    }

    /// Does the deeds that are due, and says when the next is, if that is before another wave starts.
    pub fn catch_up(&mut self, arena: &Arena, deeds: &[Deed]) -> Ticks {
        self.do_due(arena, deeds, false).min(self.do_due(arena, deeds, true))
    }

    fn do_due(&mut self, arena: &Arena, deeds: &[Deed], are_orders: bool) -> Ticks {
        let (world, done) = (&mut self.world, &mut self.done[usize::from(are_orders)]);
        while let Some(deed) = deeds.get(*done).filter(|deed| deed.started <= world.waves_started()) {
            if deed.command.is_order() == are_orders {
                if deed.tick > world.now() {
                    return deed.tick;
                }
                // Tougher enemies get to other places. A build waits for them to pass, and all else is skipped.
                if world.force(arena, deed.command).is_err_and(|refusal| refusal.is_passing()) {
                    return world.now() + Ticks::ONE;
                }
            }
            *done += 1;
        }
        Ticks::NEVER
    }
}
