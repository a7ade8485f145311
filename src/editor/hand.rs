//! What the designer has in hand in a playtest, and what a click would do with it.

use super::Playtest;
use crate::model::{Action, Spot};
use crate::sim::{Command, HeroKind, Placed, Refusal, Routes, SpellKind, TowerKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    Tower(TowerKind),
    /// The rally point of this tower.
    Rally(Placed),
    Hero(HeroKind),
    Spell(SpellKind),
}

pub struct Intent {
    pub command: Command,
    /// Why it would be refused, the gold and the moment aside. Or else the new roads, if it would change them.
    pub outcome: Result<Option<Routes>, Refusal>,
}

impl Playtest {
    /// The tower under the pointer.
    pub fn tower_near(&self, pointer: Spot) -> Option<Placed> {
        let (map, compiled) = (&self.stage.level.map, &self.stage.compiled);
        let site = map.site_near(pointer).map(Into::into);
        self.world().towers().iter().copied().find(|tower| match compiled.ground.is_free() {
            true => pointer.distance(tower.at.into()) < compiled[tower.kind].footprint,
            false => Some(tower.at) == site,
        })
    }

    /// In a maze, a drag builds on each of its cells that allows it.
    pub fn build_along(&mut self, hand: Hand, from: Spot, to: Spot) {
        for cell in from.tiles_to(to) {
            if let Some(intent) = self.intent(hand, cell.into()).filter(|_| self.stage.compiled.maze.is_some()) {
                let _ = self.act(intent.command);
            }
        }
    }

    /// `None` if a click there would do nothing, or only select a tower.
    pub fn intent(&self, hand: Hand, pointer: Spot) -> Option<Intent> {
        let (compiled, world, at) = (&self.stage.compiled, self.world(), pointer.rounded().into());
        let (command, outcome) = match hand {
            Hand::Tower(_) if self.tower_near(pointer).is_some() => return None,
            Hand::Tower(kind) => {
                let tower = Placed { kind, at: self.stage.level.map.site_near(pointer)?.into() };
                (Command::Tower(Action::Build, tower), world.preview(compiled, Action::Build, tower))
            }
            _ if !compiled.contains(at) => return None,
            Hand::Rally(tower) => (Command::Rally(tower, at), world.check_rally(compiled, tower, at).map(|()| None)),
            Hand::Hero(hero) => (Command::Move(hero, at), Ok(None)),
            Hand::Spell(spell) => (Command::Cast(spell, Some(at)), world.place_of_cast(compiled, spell).map(|_| None)),
        };
        Some(Intent { command, outcome })
    }
}
