//! A crowd's median load in few fights: a player who holds a wave at some HP is taken to hold it at any less.
//!
//! That is nearly always so, but not quite. A report therefore finds every player's own load.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{Builder, Halt, Judge, Play, Run, Sample, Stage, Statistic, grade};
use crate::model::Metric;
use crate::sim::{Script, load, multipliers_around};

struct Vote<'v, 'a> {
    voters: Vec<Voter<'v, 'a>>,
}

struct Voter<'v, 'a> {
    play: &'v mut (dyn Play + 'a),
    /// The highest multiplier known to be held, and the lowest known to leak.
    held: f64,
    leaked: f64,
}

impl Voter<'_, '_> {
    fn ask(&mut self, multiplier: f64) -> Result<(), Halt> {
        if self.held < multiplier && multiplier < self.leaked {
            *if self.play.holds(multiplier)? { &mut self.held } else { &mut self.leaked } = multiplier;
        }
        Ok(())
    }
}

impl<'v, 'a> Vote<'v, 'a> {
    fn new(plays: &'v mut [Box<dyn Play + 'a>]) -> Self {
        Self { voters: plays.iter_mut().map(|play| Voter { play: &mut **play, held: 0.0, leaked: f64::MAX }).collect() }
    }

    /// Finds who holds at each multiplier, the lower first. A weak player's first answer mostly settles the other.
    fn ask_between(&mut self, [low, high]: [f64; 2], is_weak: impl Fn(usize) -> bool + Sync) -> Result<(), Halt> {
        self.voters.par_iter_mut().enumerate().try_for_each(|(player, voter)| {
            let order = if is_weak(player) { [low, high] } else { [high, low] };
            order.into_iter().try_for_each(|multiplier| voter.ask(multiplier))
        })
    }

    fn known_to_hold(&self, multiplier: f64) -> usize {
        self.voters.iter().filter(|voter| voter.held >= multiplier).count()
    }

    fn most_hold(&mut self, multiplier: f64) -> Result<bool, Halt> {
        let half = self.voters.len() / 2;
        let known_to_leak = self.voters.iter().filter(|voter| voter.leaked <= multiplier).count();
        if self.known_to_hold(multiplier) <= half && known_to_leak <= half {
            self.voters.par_iter_mut().try_for_each(|voter| voter.ask(multiplier))?;
        }
        Ok(self.known_to_hold(multiplier) > half)
    }
}

/// What a report would measure for the wave that these players' plays are at. `near` only saves time.
pub fn figure(stage: &Stage, players: &[Builder], plays: &mut [Box<dyn Play + '_>], near: f64) -> Result<f64, Halt> {
    let (metric, statistic) = (stage.level.metric, Statistic::of(players));
    if (metric, statistic) != (Metric::Load, Statistic::Median) {
        let values = plays.par_iter_mut().map(|play| Ok(grade(&mut **play, metric)?.1));
        return Ok(Sample::from_iter(values.collect::<Result<Vec<_>, Halt>>()?).figure(statistic));
    }
    let mut vote = Vote::new(plays);
    vote.ask_between(multipliers_around(near), |player| players[player].presumed_weakness() > 0.5)?;
    load(|multiplier| vote.most_hold(multiplier))
}

/// The [`figure`] of each wave of the level.
pub fn figures(
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    script: &Script,
    cancel: &AtomicBool,
) -> Result<Vec<f64>, Halt> {
    let plays = players.par_iter().map(|player| judge.play(stage, player, &Run::new(stage, player.dice), script));
    let mut plays = plays.collect::<Result<Vec<_>, _>>()?;
    let figures = stage.level.targets().into_iter().enumerate().map(|(wave, target)| {
        if cancel.load(Ordering::Relaxed) {
            return Err(Halt::Cancelled);
        }
        if wave > 0 {
            plays.par_iter_mut().try_for_each(|play| play.next_wave())?;
        }
        figure(stage, players, &mut plays, target)
    });
    figures.collect()
}
