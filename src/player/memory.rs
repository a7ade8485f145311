//! What a simulated player keeps in mind between its turns.

use std::sync::Arc;

use super::playbook::Sightings;
use crate::sim::{EnemyKind, Gold, Ticks, TowerKind};

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub sightings: Sightings,
    pub approach: Approach,
    /// When it will get round to what it has noticed.
    pub reacts_at: Option<Ticks>,
    /// It holds no rehearsal, since this is one, or a search is only trying a wave out.
    pub is_hasty: bool,
    /// When it will next think the fight through.
    pub rehearses_at: Ticks,
    /// In all its rehearsals.
    pub shots_imagined: u64,
    /// How many of its maze's walls it has dealt with.
    pub walls_built: usize,
    /// How each site looks to it, with the numbers of walls and of sites that there were when it looked.
    pub looks: Option<([usize; 2], Arc<[f64]>)>,
    /// The gold in hand at which a player with a fitted taste chooses again.
    pub thinks_again_with: Gold,
}

/// How it means to spend its gold for now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Approach {
    #[default]
    Usual,
    /// It buys nothing, for the sake of the interest.
    Saving,
    /// It buys at once, against one enemy above all, and perhaps only of one family. It may sell so many more towers
    /// for ones that are no dearer.
    Against { enemy: EnemyKind, family: Option<TowerKind>, whim: u64, swaps: u32 },
}
