//! What a simulated player knows from earlier games: how each tower does against every enemy that the level may send.
//!
//! Practice fights tell what a purchase does against the latest waves. This keeps a player from staking all on those.

use std::sync::atomic::AtomicBool;

use super::survey::Survey;
use super::{Stage, appraisal};
use crate::sim::TowerKind;

/// Of a larger pool it knows this many enemy types, evenly spread.
const ENEMIES_KNOWN: usize = 8;
/// It takes this much to be stopped of each enemy anyway, in towers of the best kind against it.
const CUSHION: f64 = 0.5;
/// It minds an enemy by this power of how little the towers stop of it.
const WORRY: f64 = 4.0;

pub struct Experience {
    /// By tower kind and known enemy: what it stops for its [`cover`], where the best tower on its best site stops 1.
    stops: Vec<Vec<f64>>,
}

fn cover(survey: &Survey, slot: usize, kind: TowerKind) -> f64 {
    survey.reach(slot, kind).iter().sum::<f64>().sqrt()
}

impl Experience {
    pub fn new(stage: &Stage) -> Self {
        let (arena, stride) = (&stage.arena, stage.pool.len().div_ceil(ENEMIES_KNOWN).max(1));
        let enemies = Vec::from_iter(stage.pool.iter().copied().step_by(stride));
        let mut stops = vec![vec![0.0; enemies.len()]; arena.table_length];
        for (kind, worth) in appraisal::worths(stage, &enemies, &AtomicBool::new(false)).unwrap_or_default() {
            stops[kind.0] = worth.iter().map(|own| own * arena.price_with_bases(kind).coins().max(1e-3)).collect();
        }
        let best =
            Vec::from_iter((0..enemies.len()).map(|enemy| stops.iter().map(|own| own[enemy]).fold(1e-9, f64::max)));
        let survey = appraisal::first_survey(stage);
        for (row, own) in stops.iter_mut().enumerate() {
            let most = (0..survey.slots.len()).map(|slot| cover(&survey, slot, TowerKind(row))).fold(1e-9, f64::max);
            own.iter_mut().zip(&best).for_each(|(stop, best)| *stop /= best * most);
        }
        Self { stops }
    }

    /// By what share the defence would grow, over all those enemies, with a tower on a slot in place of what is there.
    pub fn growth(&self, survey: &Survey, standing: &[Option<TowerKind>]) -> impl Fn(usize, TowerKind) -> f64 {
        let stops = move |slot, kind: TowerKind, enemy: usize| self.stops[kind.0][enemy] * cover(survey, slot, kind);
        let towers = Vec::from_iter(standing.iter().enumerate().filter_map(|(slot, kind)| Some((slot, (*kind)?))));
        let defence = (0..self.stops.first().map_or(0, Vec::len))
            .map(|enemy| CUSHION + towers.iter().map(|&(slot, kind)| stops(slot, kind, enemy)).sum::<f64>());
        let defence = Vec::from_iter(defence);
        let minding = |all: &f64| libm::pow(*all, -WORRY);
        move |slot, kind| {
            let gain = |enemy| stops(slot, kind, enemy) - standing[slot].map_or(0.0, |old| stops(slot, old, enemy));
            let shares = defence.iter().enumerate().map(|(enemy, all)| minding(all) * gain(enemy) / all);
            shares.sum::<f64>() / defence.iter().map(minding).sum::<f64>().max(1e-12)
        }
    }
}
