//! Plays a level through with some players, and sums up what each wave did.

use std::sync::atomic::AtomicBool;

use super::judge::{Counted, Judge};
use super::report::{LevelReport, Source};
use super::sitting::{Answer, Sitting};
use super::stats::{Sample, Statistic};
use super::verdict::{Draws, MeasuredWave, measure_wave};
use super::vote::{Bracket, Voter, median_load};
use crate::model::{CrowdReport, Metric};
use crate::player::builder::Builder;
use crate::player::halt::Halt;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{Lineup, Script};

struct OneDraw<'a>(Sitting<'a>, &'a AtomicBool);

impl<'a> Draws<'a> for OneDraw<'a> {
    fn at(&mut self, wave: usize, _: usize) -> Result<&mut [Sitting<'a>], Halt> {
        (self.0.wave..wave).try_for_each(|_| self.0.next_wave(self.1))?;
        Ok(std::slice::from_mut(&mut self.0))
    }
}

/// On just these players. A [`Ledger`](super::Ledger) measures on the level's own, and settles what they leave in doubt.
pub fn measure(
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    lineups: &[Lineup],
    cancel: &AtomicBool,
) -> Result<LevelReport, Halt> {
    let (judge, script) = (Counted::new(judge), Script::new(&stage.compiled, lineups));
    let mut draw = OneDraw(Sitting::new((stage, &judge, &script), players, None)?, cancel);
    let waves = (0..stage.level.waves.len()).map(|wave| measure_wave(&stage.level, wave, &mut draw, cancel));
    let waves = waves.collect::<Result<Vec<_>, _>>()?;
    Ok(sum_up(stage, players, &Vec::from_iter(&waves), judge.fights()))
}

/// The figures for the level are of these waves alone.
pub(super) fn sum_up(stage: &Stage, players: &[Builder], waves: &[&MeasuredWave], fights: u64) -> LevelReport {
    let lives_lost = Vec::from_iter(
        (0..players.len()).map(|player| waves.iter().fold(0.0, |sum, wave| sum + wave.lives_lost[player])),
    );
    let deepest =
        (0..players.len()).map(|player| stage.level.deepest_loss(waves.iter().map(|wave| wave.lives_lost[player])));
    LevelReport {
        waves: waves.iter().map(|wave| wave.report.clone()).collect(),
        lives_lost: Sample::from_iter(lives_lost.iter().copied()).figure(Statistic::of(players)),
        crowd: report_crowd(stage, players, &Vec::from_iter(lives_lost.iter().copied().zip(deepest))),
        members: players.iter().filter(|player| player.character().is_some()).count(),
        plays: players.len(),
        source: Source::Simulator,
        game_failed: false,
        fights,
    }
}

/// By player: the lives that it lost, and the most that it was ever below those that it started with.
fn report_crowd(stage: &Stage, players: &[Builder], losses: &[(f64, f64)]) -> Option<CrowdReport> {
    let mut by_skill: Vec<_> =
        players.iter().zip(losses).filter_map(|(player, &lost)| Some((player.character()?.0, lost))).collect();
    by_skill.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = by_skill.len();
    let mean_by_third = |value: &dyn Fn((f64, f64)) -> f64| {
        [0, 1, 2].map(|third| {
            let members = &by_skill[CrowdReport::third(third, count)];
            members.iter().map(|&(_, lost)| value(lost)).sum::<f64>() / members.len() as f64
        })
    };
    (count >= 3).then(|| CrowdReport {
        clear_rates: mean_by_third(&|(_, deepest)| f64::from(deepest < f64::from(stage.level.lives))),
        lives_lost: mean_by_third(&|(lost, _)| lost),
        best_tenth_lives_lost: Sample::from_iter(losses.iter().map(|&(lost, _)| lost)).quantile(0.1),
    })
}

/// This player's run as a wave starts, once it has acted.
pub fn run_before(
    stage: &Stage,
    judge: &dyn Judge,
    player: &Builder,
    script: &Script,
    wave: usize,
) -> Result<Run, Halt> {
    let start = Run::new(stage, player.dice);
    let mut run = (0..wave).try_fold(start, |run, _| judge.run_after(stage, player, &run, script, None))?;
    run.take_turn(stage, player, script);
    Ok(run)
}

/// A level's figures, with no verdicts.
pub struct Figures {
    /// By wave.
    pub values: Vec<f64>,
    /// The share of a crowd's simulated players who clear it.
    pub cleared: Option<f64>,
}

pub fn figures(
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    script: &Script,
    cancel: &AtomicBool,
) -> Result<Figures, Halt> {
    let mut draw = OneDraw(Sitting::new((stage, judge, script), players, None)?, cancel);
    let targets = stage.level.targets().into_iter().enumerate();
    let values = targets.map(|(wave, target)| figure_of(stage, &mut draw.at(wave, 1)?[0], target, cancel));
    let values = values.collect::<Result<Vec<_>, _>>()?;
    let ends = draw.at(values.len(), 1)?[0]
        .plays
        .iter()
        .map(|play| (play.opening().lives_lost() as f64, play.opening().deepest_loss() as f64));
    let members = players.iter().filter(|player| player.character().is_some()).count();
    let crowd = report_crowd(stage, players, &Vec::from_iter(ends));
    Ok(Figures { values, cleared: crowd.map(|crowd| CrowdReport::overall(crowd.clear_rates, members)) })
}

fn figure_of(stage: &Stage, sitting: &mut Sitting, near: f64, cancel: &AtomicBool) -> Result<f64, Halt> {
    let (metric, statistic) = (stage.level.metric, Statistic::of(sitting.players));
    if (metric, statistic) != (Metric::Load, Statistic::Median) {
        return Ok(Sample::from_iter(sitting.answers(metric, cancel)?.iter().map(Answer::value)).figure(statistic));
    }
    let mut brackets = vec![Bracket::UNKNOWN; sitting.plays.len()];
    let voters =
        sitting.plays.iter_mut().zip(&mut brackets).map(|(play, bracket)| Voter { play: &mut **play, bracket });
    median_load(&mut Vec::from_iter(voters), near)
}
