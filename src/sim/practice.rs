//! Fights that do not count: a world's towers against any wave, on a clear field.

use super::soldier::Source;
use super::weapons::Turret;
use super::{Arena, Command, Observer, Placed, Refusal, Script, Stop, Tally, Wake, World};
use crate::model::Action;

/// Towers come and go at no cost. Heroes stand where they start, and no spell is cast.
#[derive(Clone, Debug)]
pub struct Practice {
    world: World,
}

impl Practice {
    /// With the towers of `real`, whole, and their soldiers at their posts.
    pub fn new(arena: &Arena, real: &World, dice: u64) -> Self {
        let mut world = World::new(arena, dice);
        world.defence = real.defence.clone();
        world.battle.turrets.resize(real.towers().len(), Turret::default());
        for &tower in real.towers().iter().filter(|tower| arena[tower.kind].troop.is_some()) {
            let source = Source::Tower(tower.at);
            world.battle.field_soldiers(arena, real.routes(), tower);
            if let Some(soldier) = real.battle.squad(source).find(|soldier| soldier.is_rallied) {
                world.battle.send(arena, source, soldier.post, true);
            }
        }
        Self { world }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn after(&self, arena: &Arena, steps: &[(Action, Placed)]) -> Result<Self, Refusal> {
        let mut world = self.world.clone();
        for &(action, tower) in steps {
            world.force(arena, Command::Tower(action, tower))?;
        }
        Ok(Self { world })
    }

    /// Against the script's first wave.
    pub fn fight(&self, arena: &Arena, script: &Script, hp_multiplier: f64, observer: &mut impl Observer) -> Tally {
        let mut world = self.world.clone();
        world.start_lone_wave();
        world.multiply_hp(hp_multiplier);
        loop {
            if let Stop::WaveEnded(tally) = world.advance(arena, script, Wake::NEVER, observer) {
                return tally;
            }
        }
    }
}
