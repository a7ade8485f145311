//! A world in which a player's deeds are done again as they fell, whatever the gold.

use super::{Arena, Deed, Observer, Script, Stop, Wake, World};

#[derive(Clone, Debug)]
pub struct Rerun {
    pub world: World,
    /// How many of the deeds are behind it.
    pub done: usize,
}

impl Rerun {
    /// As [`World::advance`], but it may also stop as woken where a deed is due.
    pub fn advance(
        &mut self,
        arena: &Arena,
        script: &Script,
        deeds: &[Deed],
        wake: Wake,
        observer: &mut impl Observer,
    ) -> Stop {
        let next = self.catch_up(arena, deeds).map_or(Wake::NEVER, |deed| Wake::at(deed.tick));
        self.world.advance(arena, script, wake.or(next), observer)
    }

    /// Does the deeds that are due, and gives the next if it comes before another wave starts.
    pub fn catch_up<'a>(&mut self, arena: &Arena, deeds: &'a [Deed]) -> Option<&'a Deed> {
        loop {
            let deed = deeds.get(self.done).filter(|deed| deed.started <= self.world.waves_started())?;
            if deed.tick > self.world.now() {
                return Some(deed);
            }
            // Only a call can be refused: when a tougher wave is still on the field, and so holds the next one back.
            let _ = self.world.force(arena, deed.command);
            self.done += 1;
        }
    }
}
