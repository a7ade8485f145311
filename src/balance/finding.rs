//! One thing that is wrong with a level, in plain words and with a play that shows it.

use crate::expert::{BestPlay, toughened};
use crate::model::{Layout, Spot};
use crate::player::{Builder, Run, Stage};
use crate::sim::{Stop, Ticks, TowerKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Dominant(TowerKind),
    Useless(TowerKind),
    Compulsory(TowerKind),
    /// No good play relies on the family, though it is not poor value for its price.
    Unused(TowerKind),
    /// Another upgrade of the same tower is always the better one.
    WeakBranch(TowerKind),
    /// From this wave, counted from 0.
    IdleGold(usize),
    DecisiveSlot(Spot),
}

impl Fault {
    pub fn is_of_a_tower(self) -> bool {
        !matches!(self, Self::IdleGold(_) | Self::DecisiveSlot(_))
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    pub title: String,
    pub reason: String,
    pub proof: Proof,
}

/// A fixed player's layout, and the multiplier on the waves' HP to watch it at.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    pub caption: String,
    pub layout: Layout,
    pub multiplier: f64,
    /// Where to start watching, counted from 0.
    pub wave: usize,
}

impl Proof {
    /// From the wave that costs the most lives, or else the last.
    pub(super) fn new(stage: &Stage, caption: String, play: &BestPlay, multiplier: f64) -> Self {
        let (layout, script) = (play.layout_at(multiplier), toughened(&stage.script(), multiplier));
        let player = Builder::fixed(stage, &layout);
        let mut run = Run::new(stage, player.dice);
        let stops = std::iter::repeat_with(|| run.step(stage, &player, &script, Ticks::NEVER, &mut ()));
        let tallies = stops.take_while(|&stop| stop != Stop::Over).filter_map(|stop| match stop {
            Stop::WaveEnded(tally) => Some(tally),
            _ => None,
        });
        let wave = tallies.max_by_key(|tally| (tally.lives, tally.entered > 0)).map_or(0, |tally| tally.wave);
        Self { caption, layout, multiplier, wave }
    }
}
