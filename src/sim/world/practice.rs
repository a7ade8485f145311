//! Fights that do not count: some towers against any wave, on a clear field.

use crate::sim::field::battle::Battle;
use crate::sim::{Command, CompiledLevel, Observer, Placed, Refusal, Script, Ticks, Wake, World};

/// Towers come and go at no cost. Heroes stand where they start, no spell is cast, and abilities are used as soon as they are ready.
#[derive(Clone, Debug)]
pub struct Practice {
    world: World,
}

impl Practice {
    /// With no tower.
    pub fn new(compiled: &CompiledLevel) -> Self {
        let mut battle = Battle::default();
        battle.timers.uses_freely = true;
        Self { world: World::with_battle(compiled, battle) }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Makes a site hold this tower, or says why it cannot.
    pub fn put(&mut self, compiled: &CompiledLevel, tower: Placed) -> Result<(), Refusal> {
        self.world.check_ground(compiled, tower)?;
        let steps = compiled.steps_to(self.world.tower_at(tower.at), tower);
        steps
            .into_iter()
            .try_for_each(|(action, step)| self.world.force(compiled, Command::Tower(action, step)).map(drop))
    }

    /// Against the script's first wave, for no longer than `limit`.
    pub fn fight(
        &self,
        compiled: &CompiledLevel,
        script: &Script,
        hp_multiplier: f64,
        limit: Ticks,
        observer: &mut impl Observer,
    ) {
        let mut world = self.world.clone();
        world.start_lone_wave();
        world.multiply_hp(hp_multiplier);
        world.advance(compiled, script, Wake::at(limit), observer);
    }
}
